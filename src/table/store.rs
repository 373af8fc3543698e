//! A folder that keeps each row's result beside its certificate.
//!
//! A result is sealed with a digest of itself and of the certificate. One that is damaged, edited
//! or parted from its certificate therefore counts as missing, and its row is solved again.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::file_name::{Digest, stem};
use super::games::{Question, Table};
use crate::bounds::Score;
use crate::engine::hubs::HubStage;
use crate::error::{Error, Result, refuse};
use crate::files::AtomicFile;
use crate::spec::Game;

const VERSION: u64 = 1;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct StoredResult {
    pub(super) lower: Score,
    pub(super) upper: Option<Score>,
    /// Whether no limit or interrupt stopped the work.
    pub(super) finished: bool,
    pub(super) engine: Option<String>,
    /// A whole number, since a fraction might not read back to the same digits.
    pub(super) microseconds: u64,
    pub(super) extremal: Option<Score>,
    /// For play around hubs: whether restarts were allowed, and the final graph.
    pub(super) construction: Option<(bool, Vec<HubStage>)>,
}

/// The files of one row.
#[derive(Clone, Debug)]
pub(super) struct StoredRow {
    stem: PathBuf,
    /// All that decides the row's answer.
    asked: Value,
}

pub(super) fn create(folder: &Path) -> Result<()> {
    fs::create_dir_all(folder)
        .map_err(|e| Error::failed(format_args!("cannot create {}: {e}", folder.display())))
}

impl StoredRow {
    pub(super) fn new(folder: &Path, table: &Table, game: &Game) -> Result<Self> {
        create(folder)?;
        let hubs =
            (table.hubs).map(|h| json!({ "count": h.count(), "restart": h.allows_restart() }));
        let mut asked = json!({ "question": table.question, "game": game, "hubs": hubs });
        if table.question == Question::LeastN {
            // How far the scan may go makes no difference to a least n that it finds.
            asked["game"]["n"] = Value::Null;
        }
        let stem = folder.join(stem(&asked["game"], &asked));
        Ok(Self { stem, asked })
    }

    pub(super) fn certificate(&self) -> PathBuf {
        self.stem.with_extension("cert")
    }

    pub(super) fn checkpoint(&self) -> PathBuf {
        self.stem.with_extension("checkpoint")
    }

    fn seal(&self, result: &Value) -> io::Result<String> {
        let mut digest = Digest::of(&json!([self.asked, result]));
        let mut file = BufReader::new(File::open(self.certificate())?);
        while let bytes @ [_, ..] = file.fill_buf()? {
            let length = bytes.len();
            digest = digest.and(bytes);
            file.consume(length);
        }
        Ok(digest.hex())
    }

    pub(super) fn load(&self) -> Result<Option<StoredResult>> {
        let path = self.stem.with_extension("json");
        let bytes = fs::read(&path).unwrap_or_default();
        let record: Value = serde_json::from_slice(&bytes).unwrap_or_default();
        if let Some(version) = record["version"].as_u64().filter(|&v| v > VERSION) {
            let path = path.display();
            refuse!("{path} has version {version}, and this release reads version {VERSION}");
        }
        let is_sealed = (self.seal(&record["result"])).is_ok_and(|seal| record["seal"] == seal);
        let result = StoredResult::deserialize(&record["result"]);
        Ok(result.ok().filter(|_| is_sealed))
    }

    /// The certificate must be in its place already.
    pub(super) fn save(&self, result: &StoredResult) -> Result<()> {
        let result = json!(result);
        let seal = self.seal(&result).map_err(|e| {
            let path = self.certificate();
            Error::failed(format_args!("cannot read {}: {e}", path.display()))
        })?;
        let record =
            json!({ "version": VERSION, "asked": self.asked, "result": result, "seal": seal });
        let mut file = AtomicFile::create(self.stem.with_extension("json"))?;
        writeln!(file, "{record}").map_err(Error::failed)?;
        file.commit()
    }

    pub(super) fn save_extremal(&self, extremal: Option<Score>) -> Result<()> {
        match self.load()?.filter(|_| extremal.is_some()) {
            Some(result) => self.save(&StoredResult { extremal, ..result }),
            None => Ok(()),
        }
    }
}
