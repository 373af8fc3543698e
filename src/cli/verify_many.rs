//! Finds the files that `cbsolve verify` checks, when it is given several or a folder.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use itertools::Itertools;

use super::exit::{Usage, refuse};

/// The files among `paths`, and the `.cert` files under the folders among them.
pub fn certificates(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for path in paths {
        let before = files.len();
        match path.is_dir() {
            true => gather(path, &mut files)?,
            false => files.push(path.clone()),
        }
        if files.len() == before {
            refuse!("there is no .cert file under {}", path.display());
        }
    }
    Ok(files.into_iter().unique().collect())
}

/// Links to folders are not followed, since they may lead in a circle.
fn gather(folder: &Path, files: &mut Vec<PathBuf>) -> Result<()> {
    let unreadable = |e| Usage(format!("cannot read {}: {e}", folder.display()));
    let entries: Result<Vec<_>, _> = fs::read_dir(folder).and_then(Iterator::collect);
    let entries = entries.map_err(unreadable)?.into_iter();
    for entry in entries.sorted_by_key(fs::DirEntry::file_name) {
        let path = entry.path();
        if entry.file_type().map_err(unreadable)?.is_dir() {
            gather(&path, files)?;
        } else if path.extension().is_some_and(|end| end == "cert") {
            files.push(path);
        }
    }
    Ok(())
}
