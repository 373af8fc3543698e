//! Writing files without losing any.

mod atomic;
mod lock;
mod uses;

pub use atomic::AtomicFile;
pub(crate) use atomic::{create_folder, write_file};
pub(crate) use lock::Lock;
pub(crate) use uses::{Stamp, check_output, note_input, resolved};
