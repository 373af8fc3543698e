//! A table's games as a family of formulas with known answers.

use std::io::Write;
use std::path::{Path, PathBuf};

use serde_json::json;

use super::columns::Keys;
use super::file_name::stem;
use super::games::{Question, Table};
use super::records::optional;
use super::row::gravest;
use super::store::create;
use crate::bounds::Score;
use crate::budget::halt_of;
use crate::encode::FormulaFormat;
use crate::error::{Error, Halt, Result, refuse};
use crate::files::AtomicFile;
use crate::game::Model;
use crate::report::escape::csv_record;
use crate::solve::Solver;
use crate::spec::Game;

const COLUMNS: [&str; 7] = [
    "file", "expected", "at_least", "encoding", "value", "lower", "upper",
];

/// The formulas that [`Table::export`] wrote.
#[derive(Clone, Debug, Default)]
pub struct Benchmarks {
    files: Vec<(PathBuf, Option<bool>)>,
    halt: Option<Halt>,
}

impl Benchmarks {
    /// Each file with its truth value, if that is proved.
    pub fn files(&self) -> &[(PathBuf, Option<bool>)] {
        &self.files
    }

    /// What stopped the work on any game or formula.
    pub fn halt(&self) -> Option<Halt> {
        self.halt
    }
}

struct Exporter<'a> {
    solver: &'a Solver,
    folder: &'a Path,
    format: FormulaFormat,
    at_least: Option<Score>,
    written: Benchmarks,
    manifest: String,
}

impl Exporter<'_> {
    fn note(&mut self, halt: Option<Halt>) {
        self.written.halt = gravest(self.written.halt, halt);
    }

    fn export(&mut self, game: &Game, conventions: &[String]) -> Result<()> {
        let solver = self.solver;
        let model = Model::try_new(game, &solver.budget())?;
        let encoding = solver.options.recipe.encoding_for(&model)?;
        drop(model);
        let asked = self.at_least.or(game.rules().is_win_or_lose().then_some(1));
        let solution = match asked {
            Some(k) => solver.at_least(game, k)?,
            None => solver.solve(game)?,
        };
        self.note(solution.halt());
        let (bounds, record) = (solution.bounds, json!(game));
        let ending = match self.format {
            FormulaFormat::Qdimacs => "qdimacs",
            FormulaFormat::Qcir => "qcir",
            FormulaFormat::Dimacs => "cnf",
        };
        for k in asked.map_or(bounds.lower..=bounds.lower + 1, |k| k..=k) {
            // An inexact formula is true if Red reaches k, and else may be either.
            let expected = (bounds.reaches(k)).filter(|&reached| reached || encoding.is_exact());
            let answer = expected.map_or("unknown".to_owned(), |truth| truth.to_string());
            let name = format!("{}-k{k}-{encoding}.{ending}", stem(&record, &record));
            let path = self.folder.join(&name);
            let mut file = AtomicFile::create(&path)?;
            let remark = Some(format!("expected: {answer}"));
            solver.export_with(game, k, self.format, remark, &mut file)?;
            file.commit()?;
            self.written.files.push((path, expected));
            let fields = [
                name,
                optional(expected),
                k.to_string(),
                encoding.to_string(),
                optional(bounds.value()),
                bounds.lower.to_string(),
                optional(bounds.upper),
            ];
            self.manifest += &csv_record(fields.iter().chain(conventions));
        }
        Ok(())
    }
}

impl Table {
    /// Solves each game, and writes into `folder` its formulas at the value g and at g + 1, with
    /// the expected answers in their comments and in `manifest.csv`. A win-or-lose game gets the
    /// one formula at 1, and with `at_least` every game gets the one at that score.
    ///
    /// The limits hold for each game and each formula. Where the value is not found, its lower
    /// bound stands in for g, and an answer that is not proved is left open. The manifest lists what
    /// was written, also after an interrupt or an error.
    pub fn export(
        &self,
        solver: &Solver,
        folder: impl AsRef<Path>,
        format: FormulaFormat,
        at_least: Option<u64>,
    ) -> Result<Benchmarks> {
        if self.question != Question::Value {
            refuse!("a formula is about one board, and so about no least n");
        }
        let (folder, keys) = (folder.as_ref(), Keys::of(self));
        create(folder)?;
        let mut manifest = AtomicFile::create(folder.join("manifest.csv"))?;
        let keys = Vec::from_iter(keys.shown.iter().chain(&keys.shared));
        let names = keys.iter().map(|key| key.name.as_str());
        let mut exporter = Exporter {
            solver,
            folder,
            format,
            at_least,
            written: Benchmarks::default(),
            manifest: csv_record(COLUMNS.into_iter().chain(names)),
        };
        let mut failure = None;
        for (row, game) in self.games().enumerate() {
            let conventions = Vec::from_iter(keys.iter().map(|key| key.values[row].clone()));
            match halt_of(exporter.export(game, &conventions)) {
                Ok(halt) => exporter.note(halt),
                Err(error) => failure = Some(error.at(game)),
            }
            if failure.is_some() || exporter.written.halt == Some(Halt::Interrupted) {
                break;
            }
        }
        if failure.is_none() || !exporter.written.files.is_empty() {
            (manifest.write_all(exporter.manifest.as_bytes())).map_err(Error::failed)?;
            manifest.commit()?;
        }
        failure.map_or(Ok(exporter.written), Err)
    }
}
