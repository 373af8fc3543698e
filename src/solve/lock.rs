//! Lets one run at a time look at a file and replace it.

use std::fs::{self, File, Metadata};
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use fs4::fs_std::FileExt;

/// Tells a file from one that has taken its place.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Stamp {
    inode: u64,
    length: u64,
    modified: Option<SystemTime>,
}

impl From<Metadata> for Stamp {
    fn from(file: Metadata) -> Self {
        #[cfg(unix)]
        let inode = std::os::unix::fs::MetadataExt::ino(&file);
        #[cfg(not(unix))]
        let inode = 0;
        Self {
            inode,
            length: file.len(),
            modified: file.modified().ok(),
        }
    }
}

/// The lock is on a file beside the guarded one, which is itself replaced and may not exist yet.
/// The system releases it when its holder dies, so a killed run blocks nobody.
pub(crate) struct Lock {
    path: PathBuf,
    _held: File,
}

impl Lock {
    /// Waits until no other run holds the lock of `guarded`.
    pub fn wait(guarded: &Path) -> io::Result<Self> {
        let guarded = fs::canonicalize(guarded).or_else(|_| std::path::absolute(guarded))?;
        let name = guarded.file_name().unwrap_or_default().to_string_lossy();
        let path = guarded.with_file_name(format!(".{name}.lock"));
        loop {
            let file = File::options().create(true).append(true).open(&path)?;
            if let Err(cause) = file.lock_exclusive() {
                let _ = fs::remove_file(&path);
                return Err(cause);
            }
            // The last holder removes the file, and a lock on that one excludes no newcomer.
            let held = Stamp::from(file.metadata()?);
            if fs::metadata(&path).is_ok_and(|named| Stamp::from(named) == held) {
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
