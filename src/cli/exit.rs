//! Exit codes, and the error message that goes with them.

use std::io::{self, Write};

use cbsolve::{ErrorKind, Halt};
use itertools::Itertools;

use super::output::clear_progress;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    Answered = 0,
    Failed = 1,
    BadInput = 2,
    Limit = 3,
    /// The answers of `qbf`, as QBF solvers give them.
    True = 10,
    False = 20,
    Interrupted = 130,
}

impl Exit {
    /// The code of a command that has worked on several files.
    pub fn gravest(exits: &[Self]) -> Self {
        let by_gravity = [Self::Interrupted, Self::Failed, Self::BadInput, Self::Limit];
        let gravest = by_gravity.into_iter().find(|exit| exits.contains(exit));
        gravest.unwrap_or(Self::Answered)
    }
}

impl From<Option<Halt>> for Exit {
    fn from(halt: Option<Halt>) -> Self {
        match halt {
            None => Self::Answered,
            Some(Halt::Interrupted) => Self::Interrupted,
            Some(_) => Self::Limit,
        }
    }
}

impl From<ErrorKind> for Exit {
    fn from(kind: ErrorKind) -> Self {
        match kind {
            ErrorKind::BadInput | ErrorKind::TooLarge => Self::BadInput,
            ErrorKind::Halted(halt) => Some(halt).into(),
            _ => Self::Failed,
        }
    }
}

/// Bad input that the command line itself finds.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Usage(pub String);

/// Returns a [`Usage`] error with a formatted message.
macro_rules! refuse {
    ($($message:tt)*) => {
        return Err($crate::cli::exit::Usage(format!($($message)*)).into())
    };
}
pub(super) use refuse;

/// An error and its causes in one line, with the library's settings called by their options.
pub fn message(error: &anyhow::Error) -> String {
    let worded = |cause: &(dyn std::error::Error + 'static)| match cause.downcast_ref() {
        Some(error) => cbsolve::Error::command_line_message(error).to_owned(),
        None => cause.to_string(),
    };
    error.chain().map(worded).join(": ")
}

/// Prints an error and gives its exit code. A closed pipe is no error: the reader has had enough.
pub fn report(error: &anyhow::Error) -> Exit {
    clear_progress();
    if error.downcast_ref().map(io::Error::kind) == Some(io::ErrorKind::BrokenPipe) {
        return Exit::Answered;
    }
    // If standard error is broken as well, the exit code is all that is left.
    let _ = writeln!(io::stderr(), "error: {}", message(error));
    match error.downcast_ref().map(cbsolve::Error::kind) {
        _ if error.is::<Usage>() => Exit::BadInput,
        kind => kind.map_or(Exit::Failed, Exit::from),
    }
}
