//! Finds the files of one kind under a folder.

use std::fs;
use std::path::{Path, PathBuf};

use itertools::Itertools;

use crate::error::{Error, Result, refuse};

/// The `.cert` files under a folder, in order. It is an error if there are none.
pub fn certificates_in(folder: &Path) -> Result<Vec<PathBuf>> {
    files_in(folder, ".cert", |path| {
        path.extension().is_some_and(|end| end == "cert")
    })
}

/// The same for any `kind` of file.
pub(crate) fn files_in(
    folder: &Path,
    kind: &str,
    is_wanted: fn(&Path) -> bool,
) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    gather(folder, is_wanted, &mut files)?;
    if files.is_empty() {
        refuse!("there is no {kind} file under {}", folder.display());
    }
    Ok(files)
}

/// Links to folders are not followed, since they may lead in a circle.
fn gather(folder: &Path, is_wanted: fn(&Path) -> bool, files: &mut Vec<PathBuf>) -> Result<()> {
    let unreadable = |e| Error::bad_input(format_args!("cannot read {}: {e}", folder.display()));
    let entries: Result<Vec<_>, _> = fs::read_dir(folder).and_then(Iterator::collect);
    let entries = entries.map_err(unreadable)?.into_iter();
    for entry in entries.sorted_by_key(fs::DirEntry::file_name) {
        let path = entry.path();
        if entry.file_type().map_err(unreadable)?.is_dir() {
            gather(&path, is_wanted, files)?;
        } else if is_wanted(&path) {
            files.push(path);
        }
    }
    Ok(())
}
