//! The library's errors as Python's.

use cbsolve::{ErrorKind, Halt};
use pyo3::exceptions::{
    PyKeyboardInterrupt, PyMemoryError, PyOSError, PyTimeoutError, PyValueError,
};
use pyo3::prelude::*;

pub type Result<T> = std::result::Result<T, Error>;

/// An exception that an error of the library converts to.
pub struct Error(PyErr);

impl From<cbsolve::Error> for Error {
    fn from(error: cbsolve::Error) -> Self {
        let message = error.to_string();
        Self(match error.kind() {
            ErrorKind::Halted(Halt::Time) => PyTimeoutError::new_err(message),
            ErrorKind::Halted(Halt::Memory) => PyMemoryError::new_err(message),
            ErrorKind::Halted(_) => PyKeyboardInterrupt::new_err(message),
            ErrorKind::Failed => PyOSError::new_err(message),
            _ => PyValueError::new_err(message),
        })
    }
}

impl From<PyErr> for Error {
    fn from(error: PyErr) -> Self {
        Self(error)
    }
}

impl From<Error> for PyErr {
    fn from(error: Error) -> Self {
        error.0
    }
}

pub fn bad_input(message: impl ToString) -> Error {
    Error(PyValueError::new_err(message.to_string()))
}
