//! Writing files without losing any.

mod atomic;
mod folder;
mod lock;
mod uses;

pub use atomic::AtomicFile;
pub(crate) use atomic::{create_folder, write_file};
pub use folder::certificates_in;
pub(crate) use folder::files_in;
pub(crate) use lock::Lock;
pub(crate) use uses::{Stamp, check_output, note_input, resolved};
