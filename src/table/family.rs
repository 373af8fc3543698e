//! A table's games as a family of formulas with known answers.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use itertools::{Itertools, chain, iproduct};
use serde::Serialize;
use serde_json::json;

use super::columns::Keys;
use super::file_name::stem;
use super::games::Table;
use super::layout::optional;
use super::manifest::{COLUMNS, Entry, MANIFEST, extend_manifest, read_manifest};
use super::row::gravest;
use crate::bounds::Bounds;
use crate::budget::halt_of;
use crate::encode::{Encoding, FormulaFormat, Recipe};
use crate::error::{Error, Halt, Result, refuse};
use crate::files::{AtomicFile, check_output, create_folder};
use crate::formula::{self, Outline};
use crate::game::Model;
use crate::solve::Solver;
use crate::spec::Game;

/// A formula that [`Table::export`] has written.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Benchmark {
    /// The formula's file.
    pub file: PathBuf,
    /// Its truth value, if that is proved.
    pub expected: Option<bool>,
    /// The winner's strategy in AIGER, if it has one.
    pub strategy: Option<PathBuf>,
}

impl Table {
    /// Solves each game, and writes into `folder` its formulas at the value g and at g + 1, by
    /// each of the `recipes` that is sound for it. The expected answers are in their comments and
    /// in `manifest.csv`. A win-or-lose game is asked only about 1, and with `at_least` every game
    /// is asked only about that. With `strategies`, each formula that is solved within the limits
    /// gets its winner's strategy. It gives the formulas, and what stopped the work on any.
    ///
    /// The limits hold for each game, formula and strategy. Where the value is not found, its lower
    /// bound stands in for g, and an answer that is not proved is left open. What was written joins
    /// the families that are in the folder already, also after an interrupt or an error.
    pub fn export(
        &self,
        solver: &Solver,
        folder: impl AsRef<Path>,
        at_least: Option<u64>,
        recipes: &[Recipe],
        strategies: bool,
    ) -> Result<(Vec<Benchmark>, Option<Halt>)> {
        if self.least_n {
            refuse!("a formula is about one board, and so about no least n");
        }
        let (folder, keys) = (folder.as_ref(), Keys::of(self));
        let manifest = folder.join(MANIFEST);
        create_folder(folder)?;
        AtomicFile::create(&manifest)?;
        let by_name = |entry: Entry| (entry.field("file").to_owned(), entry);
        let mut family = Family {
            solver,
            folder,
            at_least,
            recipes,
            strategies,
            earlier: read_manifest(&manifest)?.into_iter().map(by_name).collect(),
            entries: Vec::new(),
            written: Vec::new(),
            halt: None,
        };
        self.check_outputs(folder)?;
        let mut failure = None;
        for (row, game) in self.games().enumerate() {
            let outcome = family.add_game(game, &Vec::from_iter(keys.fields(row)));
            failure = family.note_halt(outcome).err().map(|error| error.at(game));
            if failure.is_some() || family.halt == Some(Halt::Interrupted) {
                break;
            }
        }
        if failure.is_none() || !family.entries.is_empty() {
            extend_manifest(&manifest, family.entries)?;
        }
        failure.map_or(Ok((family.written, family.halt)), Err)
    }

    /// Refuses now the files in the folder that would be refused when their turn comes.
    fn check_outputs(&self, folder: &Path) -> Result<()> {
        let stems: HashSet<_> = self.games().map(game_stem).collect();
        for old in folder.read_dir().into_iter().flatten().flatten() {
            let name = old.file_name().to_string_lossy().into_owned();
            let mut prefixes = name.match_indices("-k").map(|(end, _)| &name[..end]);
            if prefixes.any(|prefix| stems.contains(prefix)) {
                check_output(&old.path())?;
            }
        }
        Ok(())
    }
}

fn game_stem(game: &Game) -> String {
    let record = json!(game);
    stem(&record, &record)
}

/// The end of a file's name: the encoding, the other choices if they are unusual, and the format.
fn name_ending(recipe: &Recipe) -> String {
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
    let choices = (words(recipe).iter().filter(|word| !usual.contains(word))).join("");
    let extension = match recipe.format {
        FormulaFormat::Qdimacs => "qdimacs",
        FormulaFormat::Qcir => "qcir",
        FormulaFormat::Dimacs => "cnf",
    };
    format!("{}{choices}.{extension}", optional(recipe.encoding))
}

/// One run of [`Table::export`].
struct Family<'a> {
    solver: &'a Solver,
    folder: &'a Path,
    at_least: Option<u64>,
    recipes: &'a [Recipe],
    strategies: bool,
    /// The manifest's lines from before, by their files.
    earlier: HashMap<String, Entry>,
    entries: Vec<Entry>,
    written: Vec<Benchmark>,
    halt: Option<Halt>,
}

/// A game, what is proved of its value, and its columns of the manifest.
struct Solved<'a> {
    game: &'a Game,
    bounds: Bounds,
    conventions: &'a [(String, String)],
}

impl Family<'_> {
    fn note_halt(&mut self, outcome: Result<()>) -> Result<()> {
        self.halt = gravest(self.halt, halt_of(outcome)?);
        Ok(())
    }

    fn add_game(&mut self, game: &Game, conventions: &[(String, String)]) -> Result<()> {
        let model = Model::try_new(game, &self.solver.budget())?;
        let recipes = Recipe::sound_among(self.recipes, &model)?;
        let asked = (self.at_least).or(game.rules().is_win_or_lose().then_some(1));
        let solution = match asked {
            Some(k) => self.solver.at_least(game, k)?,
            None => self.solver.solve(game)?,
        };
        self.halt = gravest(self.halt, solution.halt());
        let (bounds, stem) = (solution.bounds, game_stem(game));
        let solved = Solved {
            game,
            bounds,
            conventions,
        };
        let thresholds = asked.map_or(bounds.lower..=bounds.lower + 1, |k| k..=k);
        for (k, recipe) in iproduct!(thresholds, recipes) {
            if self.halt != Some(Halt::Interrupted) {
                let name = format!("{stem}-k{k}-{}", name_ending(&recipe));
                let outcome = self.add_formula(&solved, k, recipe, name);
                self.note_halt(outcome)?;
            }
        }
        Ok(())
    }

    fn add_formula(&mut self, solved: &Solved, k: u64, recipe: Recipe, name: String) -> Result<()> {
        let (solver, bounds) = (self.solver.clone().recipe(recipe), solved.bounds);
        let strategy_name = format!("{name}.aag");
        let (file, strategy) = (self.folder.join(&name), self.folder.join(&strategy_name));
        let write = |expected: Option<bool>| {
            let answer = expected.map_or("unknown".to_owned(), |truth| truth.to_string());
            let (remark, mut out) = (format!("expected: {answer}"), AtomicFile::create(&file)?);
            solver.export_with(solved.game, k, Some(remark), &mut out)?;
            out.commit()
        };
        // An inexact formula is true if Red reaches k, and else may be either.
        let is_exact = recipe.encoding.is_none_or(Encoding::is_exact);
        let found = bounds.reaches(k).filter(|&reached| reached || is_exact);
        let earlier = self.earlier.get(&name);
        let mut expected = found.or(earlier.and_then(|entry| entry.field("expected").parse().ok()));
        let proved_before = (earlier.filter(|entry| !entry.field("strategy").is_empty()))
            .and_then(|_| Outline::of(&file).ok().filter(|_| strategy.exists()));
        write(expected)?;
        let outline = Outline::of(&file)?;
        let mut has_strategy =
            proved_before.is_some_and(|old| old.fingerprint == outline.fingerprint);
        let is_settled_earlier = expected != found;
        // The formula is listed whatever becomes of its strategy.
        let mut prove = || {
            // This run's own output does not count among its inputs.
            let text = std::fs::read_to_string(&file).map_err(|e| Error::failed(e).at(&name))?;
            let formula = formula::parse(&text, &solver.budget())?;
            drop(text);
            let (verdict, _) = solver.solve_formula_with_strategy(&formula, &strategy)?;
            match expected {
                Some(truth) if truth != verdict => {
                    let message = format!("{name} should be {truth}, and qbf finds it {verdict}");
                    return Err(Error::failed(message));
                }
                Some(_) => {}
                None => write(Some(verdict))?,
            }
            (expected, has_strategy) = (Some(verdict), true);
            Ok(())
        };
        let proved = if self.strategies { prove() } else { Ok(()) };

        let [value, lower, upper] = match earlier.filter(|_| is_settled_earlier) {
            Some(entry) => ["value", "lower", "upper"].map(|end| entry.field(end).to_owned()),
            None => [bounds.value(), Some(bounds.lower), bounds.upper].map(optional),
        };
        let (truth, encoding) = (optional(expected), optional(recipe.encoding));
        let first = [name, truth, k.to_string(), encoding, value, lower, upper];
        let rest = [
            ("counter", recipe.counter.to_string()),
            ("break_symmetry", recipe.opening.to_string()),
            (
                "real_turns",
                optional((!is_exact).then_some(recipe.real_turns)),
            ),
            ("format", recipe.format.to_string()),
            ("variables", outline.size.variables.to_string()),
            ("clauses", outline.size.clauses.to_string()),
            ("alternations", outline.size.alternations.to_string()),
            ("strategy", optional(has_strategy.then_some(strategy_name))),
        ];
        let own = chain(COLUMNS.into_iter().zip(first), rest);
        let own = own.map(|(column, field)| (column.to_owned(), field));
        (self.entries).push(Entry(chain(own, solved.conventions.to_vec()).collect()));
        self.written.push(Benchmark {
            file,
            expected,
            strategy: has_strategy.then_some(strategy),
        });
        proved
    }
}
