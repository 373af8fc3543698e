//! A table's games as a family of formulas with known answers.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use itertools::Itertools;
use serde_json::json;

use super::columns::Keys;
use super::file_name::stem;
use super::games::Table;
use super::layout::optional;
use super::row::gravest;
use crate::budget::halt_of;
use crate::encode::{FormulaFormat, Recipe};
use crate::error::{Error, Halt, Result, refuse};
use crate::files::{AtomicFile, Lock, check_output, create_folder, write_file};
use crate::game::Model;
use crate::report::escape::csv_record;
use crate::solve::Solver;
use crate::spec::Game;

const COLUMNS: [&str; 7] = [
    "file", "expected", "at_least", "encoding", "value", "lower", "upper",
];

/// A formula's line of a manifest: the columns with their fields, the file's name first.
type Entry = Vec<(String, String)>;

fn read_manifest(path: &Path) -> Result<Vec<Entry>> {
    if !path.exists() {
        return Ok(Vec::new());
    }
    let failed = |e| Error::failed(e).at(path.display());
    let mut reader = csv::Reader::from_path(path).map_err(failed)?;
    let names = reader.headers().map_err(failed)?.clone();
    if !names.iter().take(COLUMNS.len()).eq(COLUMNS) {
        let path = path.display();
        refuse!("{path} is not the manifest of a family; move it, or name another folder");
    }
    let named = |fields: csv::StringRecord| {
        Vec::from_iter((names.iter().map_into()).zip(fields.iter().map_into()))
    };
    let entries: Result<_, _> = reader.records().map_ok(named).collect();
    entries.map_err(failed)
}

/// Adds to the manifest, which other runs may have done in the meantime.
fn extend_manifest(path: &Path, new: Vec<Entry>) -> Result<()> {
    let _lock = Lock::wait(path).map_err(|e| Error::failed(e).at(path.display()))?;
    let all = read_manifest(path)?.into_iter().chain(new);
    let newest = all.rev().unique_by(|entry| entry[0].clone()).collect_vec();
    let entries = newest.iter().rev();
    let names = entries.clone().flatten().map(|(name, _)| name.as_str());
    let names = COLUMNS.into_iter().chain(names).unique().collect_vec();
    let mut text = csv_record(&names);
    for entry in entries {
        let field = |name| entry.iter().find(|(column, _)| column == name);
        text += &csv_record((names.iter()).map(|name| optional(field(name).map(|f| &f.1))));
    }
    write_file(path, &text)
}

/// The choices other than the encoding that shape a formula, for its file's name.
fn unusual_choices(recipe: &Recipe) -> String {
    let words = |recipe: &Recipe| {
        let Recipe {
            encoding: _,
            format: _,
            counter,
            opening,
            real_turns: turns,
        } = recipe;
        let (opening, turns) = (format!("-sym{opening}"), format!("-turns{turns}"));
        [format!("-{counter}"), opening, turns]
    };
    let usual = words(&Recipe::default());
    (words(recipe).iter().filter(|word| !usual.contains(word))).join("")
}

impl Table {
    /// Solves each game, and writes into `folder` its formulas at the value g and at g + 1, with
    /// the expected answers in their comments and in `manifest.csv`. A win-or-lose game gets the
    /// one formula at 1, and with `at_least` every game gets the one at that score. It gives those
    /// answers, and what stopped the work on any game or formula.
    ///
    /// The limits hold for each game and each formula. Where the value is not found, its lower
    /// bound stands in for g, and an answer that is not proved is left open. What was written joins
    /// the families that are in the folder already, also after an interrupt or an error.
    pub fn export(
        &self,
        solver: &Solver,
        folder: impl AsRef<Path>,
        at_least: Option<u64>,
    ) -> Result<(Vec<Option<bool>>, Option<Halt>)> {
        if self.least_n {
            refuse!("a formula is about one board, and so about no least n");
        }
        let (folder, keys, recipe) = (folder.as_ref(), Keys::of(self), &solver.options.recipe);
        let manifest = folder.join("manifest.csv");
        create_folder(folder)?;
        AtomicFile::create(&manifest)?;
        let proved = |entry: Entry| Some((entry[0].1.clone(), entry[1].1.parse::<bool>().ok()?));
        let earlier = read_manifest(&manifest)?.into_iter().filter_map(proved);
        let earlier: HashMap<_, _> = earlier.collect();
        let ending = match recipe.format {
            FormulaFormat::Qdimacs => "qdimacs",
            FormulaFormat::Qcir => "qcir",
            FormulaFormat::Dimacs => "cnf",
        };
        let records = self.games().map(|game| json!(game));
        let stems: HashSet<_> = records.map(|record| stem(&record, &record)).collect();
        for old in folder.read_dir().into_iter().flatten().flatten() {
            let name = old.file_name().to_string_lossy().into_owned();
            let mut prefixes = name.match_indices("-k").map(|(end, _)| &name[..end]);
            if prefixes.any(|prefix| stems.contains(prefix)) {
                check_output(&old.path())?;
            }
        }
        let (mut entries, mut answers, mut halt) = (Vec::<Entry>::new(), Vec::new(), None);
        let mut export = |row: usize, game: &Game, halt: &mut Option<Halt>| {
            let encoding = recipe.encoding_for(&Model::try_new(game, &solver.budget())?)?;
            let asked = at_least.or(game.rules().is_win_or_lose().then_some(1));
            let solution = match asked {
                Some(k) => solver.at_least(game, k)?,
                None => solver.solve(game)?,
            };
            *halt = gravest(*halt, solution.halt());
            let (bounds, record, choices) = (solution.bounds, json!(game), unusual_choices(recipe));
            let stem = stem(&record, &record);
            for k in asked.map_or(bounds.lower..=bounds.lower + 1, |k| k..=k) {
                let name = format!("{stem}-k{k}-{encoding}{choices}.{ending}");
                // An inexact formula is true if Red reaches k, and else may be either.
                let found = (bounds.reaches(k)).filter(|&reached| reached || encoding.is_exact());
                let expected = found.or(earlier.get(&name).copied());
                let answer = expected.map_or("unknown".to_owned(), |truth| truth.to_string());
                let mut file = AtomicFile::create(folder.join(&name))?;
                let remark = Some(format!("expected: {answer}"));
                solver.export_with(game, k, remark, &mut file)?;
                file.commit()?;
                answers.push(expected);
                if expected != found {
                    // The earlier line says more.
                    continue;
                }
                let ends = [bounds.value(), Some(bounds.lower), bounds.upper].map(optional);
                let fields = [name, optional(found), k.to_string(), format!("{encoding}")];
                let own =
                    (COLUMNS.map(String::from).into_iter()).zip(fields.into_iter().chain(ends));
                entries.push(own.chain(keys.fields(row)).collect());
            }
            Ok(())
        };
        let mut failure = None;
        for (row, game) in self.games().enumerate() {
            match halt_of(export(row, game, &mut halt)) {
                Ok(stop) => halt = gravest(halt, stop),
                Err(error) => failure = Some(error.at(game)),
            }
            if failure.is_some() || halt == Some(Halt::Interrupted) {
                break;
            }
        }
        if failure.is_none() || !entries.is_empty() {
            extend_manifest(&manifest, entries)?;
        }
        failure.map_or(Ok((answers, halt)), Err)
    }
}
