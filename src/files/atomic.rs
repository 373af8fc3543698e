//! Writing files so that a failure leaves the old one whole.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tempfile::TempPath;

use super::uses::{FileUse, descriptor, resolved, start_checking};
use crate::error::{Error, Result};

/// A file that appears at its destination whole or not at all.
///
/// Create it before the work that fills it, so that an unwritable path is found early. Dropping
/// it without [`commit`](Self::commit) leaves the destination as it was. A device, a named pipe or
/// an open descriptor such as `/dev/stdout` cannot be replaced, so it is written directly.
#[derive(Debug)]
pub struct AtomicFile {
    writer: BufWriter<File>,
    /// What is replaced, links resolved.
    target: Option<PathBuf>,
    temporary: Option<TempPath>,
    path: PathBuf,
    reservation: Arc<FileUse>,
}

impl AtomicFile {
    /// From now on, refuses an output that is the same file as an input of this process or as another
    /// open output, under any name or link. It is for a program that makes one run and exits.
    pub fn protect_inputs() {
        start_checking();
    }

    /// Opens a temporary file beside `path`.
    pub fn create(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        Self::open(path, FileUse::output(path)?).map_err(|e| write_error(path, &e))
    }

    /// One that is only for [`again`](Self::again). It leaves nothing behind if the run is killed.
    pub(crate) fn reserve(path: &Path) -> Result<Self> {
        let mut file = Self::create(path)?;
        file.temporary = None;
        Ok(file)
    }

    /// Another version of the same output.
    pub(crate) fn again(&self) -> Result<Self> {
        let reservation = Arc::clone(&self.reservation);
        Self::open(&self.path, reservation).map_err(|e| write_error(&self.path, &e))
    }

    fn open(path: &Path, reservation: Arc<FileUse>) -> io::Result<Self> {
        let existing = fs::metadata(path).ok();
        let (file, target, temporary) = match descriptor(path) {
            // Opening it by name would not share the stream's place in a file.
            #[cfg(unix)]
            Some(number) => {
                // SAFETY: `descriptor` has found it open, and it is only duplicated.
                let stream = unsafe { std::os::fd::BorrowedFd::borrow_raw(number) };
                (stream.try_clone_to_owned()?.into(), None, None)
            }
            _ if existing.as_ref().is_some_and(|old| !old.is_file()) => {
                (File::options().write(true).open(path)?, None, None)
            }
            _ => {
                if existing.is_some() {
                    // Renaming would replace a read-only file, which its owner does not expect.
                    File::options().append(true).open(path)?;
                }
                let target = resolved(path);
                let names_folder = path.to_string_lossy().ends_with(std::path::is_separator);
                let folder = target.parent().filter(|_| !names_folder);
                let folder = folder.ok_or(io::ErrorKind::IsADirectory)?;
                let (file, temporary) = tempfile::Builder::new()
                    .prefix(".cbsolve-")
                    .make_in(folder, |name| File::create_new(name))?
                    .into_parts();
                if let Some(old) = existing {
                    file.set_permissions(old.permissions())?;
                }
                (file, Some(target), Some(temporary))
            }
        };
        Ok(Self {
            writer: BufWriter::with_capacity(1 << 16, file),
            target,
            temporary,
            path: path.to_owned(),
            reservation,
        })
    }

    /// Puts what was written in the destination's place.
    pub fn commit(mut self) -> Result<()> {
        let failed = |e| write_error(&self.path, &e);
        self.writer.flush().map_err(failed)?;
        if let Some((temporary, target)) = self.temporary.zip(self.target) {
            self.writer.get_ref().sync_all().map_err(failed)?;
            drop(self.writer);
            temporary.persist(target).map_err(|e| failed(e.error))?;
        }
        Ok(())
    }

    /// The folder that it is written in, unless it is written directly.
    pub(crate) fn folder(&self) -> Option<&Path> {
        self.target.as_ref()?.parent()
    }

    fn named(&self, error: io::Error) -> io::Error {
        io::Error::new(error.kind(), write_error(&self.path, &error))
    }
}

/// Its errors name the destination.
impl Write for AtomicFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer.write(bytes).map_err(|e| self.named(e))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush().map_err(|e| self.named(e))
    }
}

/// Replaces the file at `path` by `text`, whole or not at all.
pub(crate) fn write_file(path: &Path, text: &str) -> Result<()> {
    let mut file = AtomicFile::create(path)?;
    file.write_all(text.as_bytes()).map_err(Error::failed)?;
    file.commit()
}

pub(crate) fn create_folder(folder: &Path) -> Result<()> {
    fs::create_dir_all(folder)
        .map_err(|e| Error::failed(format_args!("cannot create {}: {e}", folder.display())))
}

fn write_error(path: &Path, cause: &io::Error) -> Error {
    Error::failed(format_args!("cannot write {}: {cause}", path.display()))
}
