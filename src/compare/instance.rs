//! A formula in a temporary file, as solvers are given it.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::formula::{self, Outline};
use crate::text_file::parse_file;

pub(super) struct Instance {
    folder: TempDir,
    pub outline: Outline,
}

pub(super) fn temporary_folder() -> Result<TempDir> {
    TempDir::with_prefix("cbsolve-").map_err(unwritable)
}

pub(super) fn unwritable(cause: std::io::Error) -> Error {
    Error::failed(cause).at("cannot write a temporary file for the solver")
}

impl Instance {
    pub(super) fn new(write: impl FnOnce(&mut File) -> Result<()>) -> Result<Instance> {
        let folder = temporary_folder()?;
        let path = folder.path().join("formula");
        write(&mut File::create(&path).map_err(unwritable)?)?;
        let outline = Outline::of(&path)?;
        Ok(Instance { folder, outline })
    }

    /// Unpacks and checks someone else's file, since some solvers answer even one that is cut short.
    pub(super) fn read(path: &Path, budget: &Budget) -> Result<Instance> {
        parse_file(path, formula::MAX_BYTES, budget, |text, budget| {
            formula::parse(text, budget)?;
            Instance::new(|file| file.write_all(text.as_bytes()).map_err(unwritable))
        })
    }

    pub(super) fn path(&self) -> PathBuf {
        self.folder.path().join("formula")
    }

    /// Gives an outside program a copy in a folder of its own, where it may do as it likes.
    pub(super) fn lend<T>(&self, run: impl FnOnce(&Path) -> Result<T>) -> Result<T> {
        let folder = temporary_folder()?;
        // Some solvers choose their parser by the file's extension.
        let copy = folder.path().join(match self.outline.is_qcir {
            true => "formula.qcir",
            false => "formula.qdimacs",
        });
        fs::copy(self.path(), &copy).map_err(unwritable)?;
        run(&copy)
    }
}
