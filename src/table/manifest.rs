//! `manifest.csv`, which lists the formulas of a family.

use std::path::Path;

use itertools::Itertools;

use crate::error::{Error, Result, refuse};
use crate::files::{Lock, write_file};
use crate::report::escape::csv_record;

pub(crate) const MANIFEST: &str = "manifest.csv";

/// The first columns, which tell a family's manifest from any other file.
pub(super) const COLUMNS: [&str; 7] = [
    "file", "expected", "at_least", "encoding", "value", "lower", "upper",
];

/// A formula's line: the columns with their fields.
pub(crate) struct Entry(pub(super) Vec<(String, String)>);

impl Entry {
    /// It is empty if there is no such column.
    pub(crate) fn field(&self, name: &str) -> &str {
        let found = self.0.iter().find(|(column, _)| column == name);
        found.map_or("", |(_, field)| field)
    }
}

/// The columns and the lines of any CSV file.
pub(crate) fn read_csv(path: &Path) -> Result<(csv::StringRecord, Vec<Entry>)> {
    let failed = |e| Error::failed(e).at(path.display());
    let mut reader = csv::Reader::from_path(path).map_err(failed)?;
    let names = reader.headers().map_err(failed)?.clone();
    let named = |fields: csv::StringRecord| {
        Entry(Vec::from_iter(
            (names.iter().map_into()).zip(fields.iter().map_into()),
        ))
    };
    let entries = reader
        .records()
        .map_ok(named)
        .try_collect()
        .map_err(failed)?;
    Ok((names, entries))
}

pub(super) fn read_manifest(path: &Path) -> Result<Vec<Entry>> {
    if !path.exists() {
        return Ok(Vec::new());
    }
    let (names, entries) = read_csv(path)?;
    if !names.iter().take(COLUMNS.len()).eq(COLUMNS) {
        let path = path.display();
        refuse!("{path} is not the manifest of a family; move it, or name another folder");
    }
    Ok(entries)
}

/// Adds to the manifest, which other runs may have done in the meantime.
pub(super) fn extend_manifest(path: &Path, new: Vec<Entry>) -> Result<()> {
    let _lock = Lock::wait(path).map_err(|e| Error::failed(e).at(path.display()))?;
    let all = read_manifest(path)?.into_iter().chain(new);
    let newest = all.rev().unique_by(|entry| entry.field("file").to_owned());
    let entries = newest.collect_vec();
    let columns = entries.iter().rev().flat_map(|entry| &entry.0);
    let names = columns.map(|(name, _)| name.as_str());
    let names = COLUMNS.into_iter().chain(names).unique().collect_vec();
    let mut text = csv_record(&names);
    for entry in entries.iter().rev() {
        text += &csv_record(names.iter().map(|name| entry.field(name)));
    }
    write_file(path, &text)
}
