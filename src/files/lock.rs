//! Lets one run at a time look at a file and replace it.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use fs4::fs_std::FileExt;

use super::uses::{Stamp, resolved};

/// The lock is on a file beside the guarded one, which is itself replaced and may not exist yet.
/// The system releases it when its holder dies, so a killed run blocks nobody.
pub(crate) struct Lock {
    path: PathBuf,
    _held: File,
}

impl Lock {
    /// Waits until no other run holds the lock of `guarded`.
    pub fn wait(guarded: &Path) -> io::Result<Self> {
        let guarded = resolved(guarded);
        let name = guarded.file_name().unwrap_or_default().to_string_lossy();
        let path = guarded.with_file_name(format!(".{name}.lock"));
        // Windows cannot lock a file that is open only for appending.
        let mut options = File::options();
        options.read(true).write(true).create(true).truncate(false);
        loop {
            let file = options.open(&path)?;
            if let Err(cause) = file.lock_exclusive() {
                let _ = fs::remove_file(&path);
                return Err(cause);
            }
            // The last holder removes the file, and a lock on that one excludes no newcomer.
            if Stamp::of(&path) == Some(file.metadata()?.into()) {
                return Ok(Self { path, _held: file });
            }
        }
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.path);
    }
}
