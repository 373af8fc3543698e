//! The one error type of the crate.

use std::fmt::Display;

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// Why an operation gave no answer. It displays as a message that names the cause.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    kind: ErrorKind,
    message: String,
}

/// The classes of [`Error`] that a caller may want to tell apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The input is malformed, or asks for something that makes no sense.
    BadInput,
    /// The input is past a stated size limit.
    TooLarge,
    /// A write failed, a certificate was rejected or an outside program broke.
    Failed,
    /// The work was stopped before it was done.
    Halted(Halt),
}

/// What stopped a computation early.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error, serde::Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Halt {
    /// The time limit was reached.
    #[error("the time limit was reached")]
    Time,
    /// The memory limit was reached.
    #[error("the memory limit was reached")]
    Memory,
    /// An [`Interrupt`](crate::Interrupt) was triggered.
    #[error("interrupted")]
    Interrupted,
}

impl Error {
    fn new(kind: ErrorKind, message: impl Display) -> Self {
        let message = message.to_string();
        Self { kind, message }
    }

    pub(crate) fn bad_input(message: impl Display) -> Self {
        Self::new(ErrorKind::BadInput, message)
    }

    pub(crate) fn too_large(message: impl Display) -> Self {
        Self::new(ErrorKind::TooLarge, message)
    }

    pub(crate) fn failed(message: impl Display) -> Self {
        Self::new(ErrorKind::Failed, message)
    }

    /// Puts the place, such as a file or a line, in front of the message.
    pub(crate) fn at(self, place: impl Display) -> Self {
        Self::new(self.kind, format_args!("{place}: {}", self.message))
    }

    pub(crate) fn halt(&self) -> Option<Halt> {
        match self.kind {
            ErrorKind::Halted(halt) => Some(halt),
            _ => None,
        }
    }

    /// The class of this error.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }
}

impl From<Halt> for Error {
    fn from(halt: Halt) -> Self {
        Self::new(ErrorKind::Halted(halt), halt)
    }
}

/// Returns a bad-input error with a formatted message.
macro_rules! refuse {
    ($($message:tt)*) => {
        return Err($crate::error::Error::bad_input(format_args!($($message)*)))
    };
}
pub(crate) use refuse;

/// A user's text as messages show it: in quotes, cut short, and free of control characters.
pub(crate) fn quoted(text: &str) -> String {
    const SHOWN: usize = 60;
    let mut shown = String::from("'");
    for c in text.chars().take(SHOWN) {
        if c.is_control() {
            shown.extend(c.escape_default());
        } else {
            shown.push(c);
        }
    }
    if text.chars().nth(SHOWN).is_some() {
        shown.push_str("...");
    }
    shown + "'"
}
