//! A folder that keeps each row's result beside its certificate.
//!
//! A result is sealed with a digest of itself and of the certificate. One that is damaged, edited
//! or parted from its certificate therefore counts as missing, and its row is solved again.

use std::fs::{self, File};
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};
use std::time::Duration;

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::file_name::{digest, stem};
use super::games::{Table, TableEntry};
use crate::bounds::{Bounds, Score};
use crate::engine::hubs::HubStage;
use crate::error::{Error, Halt, Result, refuse};
use crate::files::{check_output, create_folder, write_file};
use crate::solve::LowerBound;

const VERSION: u64 = 1;

/// What is known of a row's value or least n.
#[derive(Clone, Debug, Default)]
pub(super) struct Answer {
    pub(super) bounds: Bounds,
    /// What stopped this run's work.
    pub(super) halt: Option<Halt>,
    /// Whether the search came to its end, in this run or in the one that stored it.
    pub(super) is_finished: bool,
    pub(super) engine: Option<String>,
    pub(super) elapsed: Duration,
    /// Whether the checker accepted a certificate of these bounds.
    pub(super) is_verified: bool,
    /// How the lower bound is reached, if it comes from play around hubs.
    pub(super) around_hubs: Option<LowerBound>,
    /// The row's place in a store, and whether the answer was simply taken from there.
    pub(super) stored: Option<StoredRow>,
    pub(super) is_reused: bool,
    /// The extremal or Rado number, if the store has it.
    pub(super) extremal: Option<Score>,
}

#[derive(Serialize, Deserialize)]
struct StoredResult {
    lower: Score,
    upper: Option<Score>,
    finished: bool,
    engine: Option<String>,
    /// A whole number, since a fraction might not read back to the same digits.
    microseconds: u64,
    extremal: Option<Score>,
    /// For play around hubs: whether restarts were allowed, and the final graph.
    construction: Option<(bool, Vec<HubStage>)>,
}

/// The files of one row.
#[derive(Clone, Debug)]
pub(super) struct StoredRow {
    stem: PathBuf,
    /// All that decides the row's answer.
    asked: Value,
}

impl StoredRow {
    pub(super) fn new(folder: &Path, table: &Table, entry: &TableEntry) -> Result<Self> {
        create_folder(folder)?;
        let hubs = (table.hubs).map(|n| json!({ "count": n, "restart": !table.no_restart }));
        let question = if table.least_n { "least-n" } else { "value" };
        let mut asked = json!({ "question": question, "game": entry.game, "hubs": hubs });
        if table.least_n {
            // How far the scan may go makes no difference to a least n that it finds.
            asked["game"]["n"] = Value::Null;
        }
        if entry.score() > 1 {
            asked["at_least"] = json!(entry.score());
        }
        let stem = folder.join(stem(&asked["game"], &asked));
        Ok(Self { stem, asked })
    }

    pub(super) fn check_paths(&self) -> Result<()> {
        let check = |ending| check_output(&self.stem.with_extension(ending));
        check("cert").and(check("checkpoint")).and(check("json"))
    }

    pub(super) fn certificate(&self) -> PathBuf {
        self.stem.with_extension("cert")
    }

    pub(super) fn checkpoint(&self) -> PathBuf {
        self.stem.with_extension("checkpoint")
    }

    fn seal(&self, result: &Value) -> io::Result<String> {
        let bytes = BufReader::new(File::open(self.certificate())?).bytes();
        bytes.process_results(|bytes| digest(&json!([self.asked, result]), bytes))
    }

    pub(super) fn load(&self) -> Result<Option<Answer>> {
        let path = self.stem.with_extension("json");
        let bytes = fs::read(&path).unwrap_or_default();
        let record: Value = serde_json::from_slice(&bytes).unwrap_or_default();
        if let Some(version) = record["version"].as_u64().filter(|&v| v > VERSION) {
            let path = path.display();
            refuse!("{path} has version {version}, and this release reads version {VERSION}");
        }
        let is_sealed = (self.seal(&record["result"])).is_ok_and(|seal| record["seal"] == seal);
        let result = StoredResult::deserialize(&record["result"]);
        Ok(result.ok().filter(|_| is_sealed).map(|stored| Answer {
            bounds: Bounds::new(stored.lower, stored.upper),
            is_finished: stored.finished,
            engine: stored.engine,
            elapsed: Duration::from_micros(stored.microseconds),
            around_hubs: (stored.construction)
                .map(|(restarts, stages)| LowerBound::recalled(stored.lower, stages, restarts)),
            extremal: stored.extremal,
            is_reused: true,
            ..Answer::default()
        }))
    }

    /// The certificate must be in its place already.
    pub(super) fn save(&self, answer: &Answer) -> Result<()> {
        let construction = |bound: &LowerBound| (bound.restarts(), bound.stages.clone());
        let result = json!(StoredResult {
            lower: answer.bounds.lower,
            upper: answer.bounds.upper,
            finished: answer.is_finished,
            engine: answer.engine.clone(),
            microseconds: answer.elapsed.as_micros() as u64,
            extremal: answer.extremal,
            construction: answer.around_hubs.as_ref().map(construction),
        });
        let seal = self.seal(&result).map_err(|e| {
            let path = self.certificate();
            Error::failed(format_args!("cannot read {}: {e}", path.display()))
        })?;
        let record =
            json!({ "version": VERSION, "asked": self.asked, "result": result, "seal": seal });
        write_file(&self.stem.with_extension("json"), &format!("{record}\n"))
    }

    pub(super) fn save_extremal(&self, number: Score) -> Result<()> {
        let (stored, extremal) = (self.load()?, Some(number));
        stored.map_or(Ok(()), |answer| self.save(&Answer { extremal, ..answer }))
    }
}
