//! The one error type of the crate.

use std::any::Any;
use std::fmt::Display;
use std::sync::Arc;

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// Why an operation gave no answer. It displays as a message that names the cause.
///
/// The message does not assume a command line. [`Error::command_line_message`] does.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    kind: ErrorKind,
    message: String,
    /// The same message with options for settings, if it names any.
    with_options: Option<String>,
    unsaved: Option<Arc<dyn Any + Send + Sync>>,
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
    // Whoever sets one of these three deals with it, so no caller of the library meets them.
    #[doc(hidden)]
    #[error("a time slice ended")]
    SliceEnd,
    #[doc(hidden)]
    #[error("a step budget was spent")]
    Steps,
    /// Another rank has made the question needless.
    #[doc(hidden)]
    #[error("the search was cut off")]
    Cutoff,
}

impl Error {
    fn new(kind: ErrorKind, message: impl Display) -> Self {
        let message = message.to_string();
        Self {
            kind,
            message,
            with_options: None,
            unsaved: None,
        }
    }

    /// An error with two wordings. [`naming!`] makes both from one text.
    pub(crate) fn worded(kind: ErrorKind, message: String, with_options: String) -> Self {
        Self {
            with_options: Some(with_options),
            ..Self::new(kind, message)
        }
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
        Self {
            message: format!("{place}: {}", self.message),
            with_options: (self.with_options).map(|message| format!("{place}: {message}")),
            ..self
        }
    }

    pub(crate) fn at_line(self, number: impl Display) -> Self {
        self.at(format_args!("line {number}"))
    }

    /// Puts a setting in front of the message, by its name or as the option that sets it.
    pub(crate) fn at_setting(self, name: impl Display, option: impl Display) -> Self {
        let with_options = format!("{option}: {}", self.command_line_message());
        Self::worded(self.kind, format!("{name}: {self}"), with_options)
    }

    /// This failure to write a proof, with the `result` that it is about, in short `found`.
    pub(crate) fn with_unsaved(self, result: impl Any + Send + Sync, found: impl Display) -> Self {
        Self {
            unsaved: Some(Arc::new(result)),
            ..self.at(format_args!("{found} was found and not saved"))
        }
    }

    /// What the call would have returned, if all that failed was writing its proof or checkpoint.
    pub fn unsaved<T: Any>(&self) -> Option<&T> {
        self.unsaved.as_ref()?.downcast_ref()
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

    /// The message as the `cbsolve` program prints it, with each setting called by its option:
    /// "leave out --rounds" for "leave out the rounds".
    pub fn command_line_message(&self) -> &str {
        self.with_options.as_ref().unwrap_or(&self.message)
    }
}

impl PartialEq for Error {
    fn eq(&self, other: &Self) -> bool {
        (self.kind, &self.message) == (other.kind, &other.message)
    }
}

impl Eq for Error {}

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

/// An error of the given [`ErrorKind`] whose message names settings.
///
/// Each `{}` takes a pair: the words for a caller of the library, `=>`, and those for the command
/// line. Everything else is captured by name. The text is formatted once for each, and nothing is
/// searched or replaced, so a user's text stays as it is.
///
/// ```text
/// return Err(naming!(BadInput, "{rules} has no end; leave out {}", "the rounds" => "--rounds"));
/// ```
macro_rules! naming {
    ($kind:ident, $text:literal, $($name:expr => $option:expr),+ $(,)?) => {
        $crate::error::Error::worded(
            $crate::error::ErrorKind::$kind,
            format!($text, $($name),+),
            format!($text, $($option),+),
        )
    };
}
pub(crate) use naming;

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
