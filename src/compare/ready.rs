//! Formulas that are in files already, with what the manifests beside them say.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::row::Choices;
use crate::error::{Result, quoted, refuse};
use crate::files::{files_in, note_input};
use crate::table::manifest::{Entry, MANIFEST, read_csv};

#[derive(Default)]
pub(super) struct Ready {
    pub file: PathBuf,
    pub expected: Option<bool>,
    pub k: Option<u64>,
    pub choices: Choices,
}

/// A manifest needs only the columns `file` and `expected`.
fn listed_in(folder: &Path) -> Result<HashMap<PathBuf, Entry>> {
    let path = folder.join(MANIFEST);
    if !path.is_file() {
        return Ok(HashMap::new());
    }
    note_input(&path)?;
    let by_file = |entry: Entry| (folder.join(entry.field("file").trim()), entry);
    Ok(read_csv(&path)?.1.into_iter().map(by_file).collect())
}

fn is_formula(path: &Path) -> bool {
    let name = path.to_string_lossy().to_lowercase();
    let endings = [".qdimacs", ".qcir", ".dimacs", ".cnf"];
    endings
        .iter()
        .any(|end| name.trim_end_matches(".gz").ends_with(end))
}

/// A folder stands for the formulas under it.
pub(super) fn describe(paths: &[PathBuf]) -> Result<Vec<Ready>> {
    let expand = |path: &PathBuf| match path.is_dir() {
        true => files_in(path, "QDIMACS or QCIR", is_formula),
        false => Ok(vec![path.clone()]),
    };
    let files: Vec<PathBuf> = paths.iter().map(expand).flatten_ok().try_collect()?;
    let (mut manifests, mut all) = (HashMap::new(), Vec::new());
    for file in files.iter().unique() {
        note_input(file)?;
        let folder = file.parent().unwrap_or(Path::new(""));
        if !manifests.contains_key(folder) {
            manifests.insert(folder, listed_in(folder)?);
        }
        // A family may have been compressed since.
        let unpacked = file
            .extension()
            .filter(|&end| end == "gz")
            .map(|_| file.with_extension(""));
        let listed = &manifests[folder];
        let entry = listed.get(file).or_else(|| listed.get(&unpacked?));
        let field = |name| entry.map_or("", |entry| entry.field(name).trim());
        let expected = match &*field("expected").to_ascii_lowercase() {
            "true" => Some(true),
            "false" => Some(false),
            "" | "unknown" => None,
            other => refuse!(
                "{}: the expected answer for {} is {}; write true, false or nothing",
                folder.join(MANIFEST).display(),
                file.display(),
                quoted(other)
            ),
        };
        all.push(Ready {
            file: file.clone(),
            expected,
            k: field("at_least").parse().ok(),
            choices: Choices {
                encoding: field("encoding").parse().ok(),
                counter: field("counter").parse().ok(),
                break_symmetry: field("break_symmetry").parse().ok(),
                real_turns: field("real_turns").parse().ok(),
            },
        });
    }
    Ok(all)
}
