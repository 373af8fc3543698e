//! Takes a file through the checker, and says where it fails.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::audit::Audit;
use super::certified::Certified;
use crate::budget::Budget;
use crate::certificate::{Reader, Record};
use crate::error::{Error, ErrorKind, Result};
use crate::files::note_input;

/// Opens a certificate as one of the run's inputs, and names it in any error of `work`.
pub(crate) fn with_file<T>(path: &Path, work: impl FnOnce(File) -> Result<T>) -> Result<T> {
    note_input(path)?;
    let file = File::open(path)
        .map_err(|e| Error::bad_input(format_args!("cannot read {}: {e}", path.display())))?;
    work(file).map_err(|e| e.at(path.display()))
}

/// Checks a file within `budget`, and hands each record to `receive` once it is accepted.
/// An accepted step is true of the last game received, even if the file fails later.
pub(crate) fn replay(
    source: impl Read,
    budget: &Budget,
    mut receive: impl FnMut(Record) -> Result<()>,
) -> Result<Certified> {
    replay_counting(source, budget, |record, _| receive(record))
}

/// The same, and `receive` is also told how many bytes have been read.
pub(crate) fn replay_counting(
    source: impl Read,
    budget: &Budget,
    mut receive: impl FnMut(Record, u64) -> Result<()>,
) -> Result<Certified> {
    let (mut reader, mut audit) = (Reader::new(source)?, Audit::default());
    loop {
        let checked = reader.next().and_then(|record| {
            if let Some(record) = &record {
                audit.check(record, budget)?;
            }
            Ok(record)
        });
        match checked {
            Ok(Some(record)) => receive(record, reader.bytes_read())?,
            Ok(None) => break,
            Err(error) if error.kind() == ErrorKind::Failed => {
                return Err(reader.damage_ahead().unwrap_or(error));
            }
            Err(error) => return Err(error),
        }
    }
    (audit.finish()).ok_or_else(|| Error::bad_input("the file holds no game"))
}
