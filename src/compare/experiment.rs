//! Runs encodings against solvers.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use itertools::Itertools;

use super::contender::{Contender, Preprocessor, Program, timed};
use super::instance::Instance;
use super::ready::{self, Ready};
use super::report::Comparison;
use super::row::{Choices, Question, Row, Run};
use crate::budget::halt_of;
use crate::encode::{self, Encoding, FormulaFormat, Recipe};
use crate::engine::{self, Engine, Options};
use crate::error::{Halt, Result, naming, refuse};
use crate::formula::{Fingerprint, Fingerprinter, Size};
use crate::game::Model;
use crate::solve::{Goal, Session, Solver};
use crate::spec::Game;

/// What `cbsolve compare` runs: each solver on each formula.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Experiment {
    /// The games, each with the file that it came from, if that is to be shown.
    pub games: Vec<(Game, Option<PathBuf>)>,
    /// The score to ask about, in place of each game's value g and g + 1.
    pub at_least: Option<u64>,
    /// The ways to write each game's formula. Those that are unsound for it are left out.
    pub recipes: Vec<Recipe>,
    /// Ready files in QDIMACS or QCIR, or folders of them. A `manifest.csv` beside them gives the
    /// expected answers.
    pub formulas: Vec<PathBuf>,
    /// `builtin`, the engines `qbf` and `expand`, or commands that read QDIMACS. With no solver
    /// of either kind, they are `builtin` and `expand`.
    pub solvers: Vec<String>,
    /// `builtin`, or commands that read QCIR.
    pub qcir_solvers: Vec<String>,
    /// Commands that simplify QDIMACS for the solvers, or `none`.
    pub preprocessors: Vec<String>,
}

impl Experiment {
    /// Each run has the limits of `solver`, and so has the building of each formula. An interrupt
    /// gives the rows so far.
    pub fn run(&self, solver: &Solver) -> Result<Comparison> {
        let mut contenders = Contender::all(&self.solvers, &self.qcir_solvers)?;
        if self.games.is_empty() {
            if self.solvers.iter().any(|name| name.trim() == "expand") {
                refuse!("the engine expand needs a game, and takes no ready formula");
            }
            // With no game, the engine qbf is its solver and no more.
            for contender in &mut contenders {
                if let Program::Engine = contender.program {
                    *contender = Contender::builtin();
                }
            }
        }
        let mut runner = Runner {
            solver,
            preprocessors: &Preprocessor::all(&self.preprocessors, &contenders)?,
            contenders: &contenders,
            rows: Vec::new(),
            done: HashMap::new(),
        };
        let formulas = ready::describe(&self.formulas)?;
        let mut run = || {
            let sound = |(game, _): &(Game, _)| {
                let model = Model::try_new(game, &solver.budget())?;
                Recipe::sound_among(&self.recipes, &model)
            };
            let recipes: Vec<_> = self.games.iter().map(sound).try_collect()?;
            for ((game, file), recipes) in self.games.iter().zip(recipes) {
                runner.game(game, file, self.at_least, &recipes)?;
            }
            formulas.iter().try_for_each(|ready| runner.ready(ready))
        };
        let halt = halt_of(run())?;
        if halt.is_none() && runner.rows.is_empty() {
            return Err(
                naming!(BadInput, "no solver reads any of these formulas; {}", "add builtin" => "--solver takes QDIMACS, and --qcir-solver takes QCIR"),
            );
        }
        Ok(Comparison {
            rows: runner.rows,
            halt,
            time_limit: solver.limits.time,
        })
    }
}

struct Runner<'a> {
    solver: &'a Solver,
    contenders: &'a [Contender],
    preprocessors: &'a [Option<Preprocessor>],
    rows: Vec<Row>,
    done: HashMap<RunKey, Run>,
}

/// A formula, a preprocessor and a solver.
type RunKey = (Fingerprint, Option<String>, String);

/// A row that has yet to be given its solver.
fn blank(question: &Arc<Question>, choices: Choices) -> Row {
    Row {
        question: Arc::clone(question),
        choices,
        is_exact: choices.encoding.is_none_or(Encoding::is_exact),
        format: None,
        fingerprint: None,
        preprocessor: None,
        solver: String::new(),
        building: None,
        run: Run::instant(Err(Halt::Interrupted.into())),
        is_repeat: false,
    }
}

impl Runner<'_> {
    fn push(&mut self, row: Row) -> Result<()> {
        match &row.run.outcome {
            Err(error) if error.halt() == Some(Halt::Interrupted) => return Err(error.clone()),
            _ => self.rows.push(row),
        }
        Ok(())
    }

    /// The run, and whether it had been made before.
    fn once(&mut self, key: RunKey, run: impl FnOnce() -> Run) -> (Run, bool) {
        let is_repeat = self.done.contains_key(&key);
        (self.done.entry(key).or_insert_with(run).clone(), is_repeat)
    }

    fn game(
        &mut self,
        game: &Game,
        file: &Option<PathBuf>,
        at_least: Option<u64>,
        recipes: &[Recipe],
    ) -> Result<()> {
        // The default engine shares no encoding with the contenders, so it is their referee.
        let budget = self.solver.budget();
        let mut referee = Session::new(game, &Options::default(), &budget)?;
        let goal = at_least.map_or(Goal::Value, Goal::Threshold);
        let model = referee.model().clone();
        let known = referee.solve(&model.start(), goal, &budget)?.bounds;
        drop(referee);
        let thresholds = match at_least.or(game.rules().is_win_or_lose().then_some(1)) {
            Some(k) => k..=k,
            None => known.lower.max(1)..=known.lower + 1,
        };
        for k in thresholds {
            let question = &Arc::new(Question {
                game: Some(game.clone()),
                file: file.clone(),
                k: Some(k),
                expected: known.reaches(k),
            });
            for &recipe in recipes {
                self.recipe(&blank(question, recipe.into()), game, k, recipe)?;
            }
            for contender in self.contenders {
                if let Program::Expand = contender.program {
                    let asked = encode::Question::new(&model, model.start(), k);
                    self.expansions(question, contender, &asked, recipes)?;
                }
            }
        }
        Ok(())
    }

    /// Writes the formula in each format that a solver wants, and runs those solvers.
    fn recipe(&mut self, row: &Row, game: &Game, k: u64, recipe: Recipe) -> Result<()> {
        for format in [FormulaFormat::Qdimacs, FormulaFormat::Qcir] {
            let wants = |contender: &&Contender| {
                contender.wants_qcir == (format == FormulaFormat::Qcir)
                    && !matches!(contender.program, Program::Expand)
            };
            let contenders = self.contenders.iter().filter(wants);
            let (readers, engines): (Vec<_>, Vec<_>) = contenders.partition(|c| c.reads_files());
            if readers.is_empty() && engines.is_empty() {
                continue;
            }
            let solver = self.solver.clone().recipe(Recipe { format, ..recipe });
            let mut building = None;
            let instance = Instance::new(|file| {
                let (written, time) = timed(|| solver.export(game, k, file));
                building = Some(time);
                written
            });
            let built = Row {
                building,
                ..row.clone()
            };
            self.instance(&built, &instance, format == FormulaFormat::Qcir, &readers)?;
            for contender in engines {
                let decide = || {
                    let solution = solver.clone().engine(Engine::Qbf).at_least(game, k)?;
                    let halt = solution.halt().unwrap_or(Halt::Time);
                    solution.reaches(k).ok_or(halt.into())
                };
                let size = instance.as_ref().ok().map(|instance| instance.outline.size);
                self.push(Row {
                    is_exact: true,
                    solver: contender.name.clone(),
                    run: Run::new(size, timed(decide)),
                    ..row.clone()
                })?;
            }
        }
        Ok(())
    }

    /// The expansion depends on no choice but the depth.
    fn expansions(
        &mut self,
        question: &Arc<Question>,
        contender: &Contender,
        asked: &encode::Question,
        recipes: &[Recipe],
    ) -> Result<()> {
        for claims in recipes.iter().map(|recipe| recipe.opening).unique() {
            let recipe = Recipe::new().break_symmetry(claims);
            let solver = self.solver;
            let (cnf, building) = timed(|| encode::expand(asked, &recipe, &solver.budget()));
            let (run, is_repeat) = match cnf {
                Err(error) => (Run::instant(Err(error)), false),
                Ok(cnf) => {
                    let mut fingerprint = Fingerprinter::new();
                    cnf.clauses
                        .iter()
                        .for_each(|clause| fingerprint.add(clause));
                    let size = Size {
                        variables: cnf.variables as u64,
                        clauses: cnf.clauses.len() as u64,
                        alternations: 0,
                    };
                    let solve = || engine::expand::solve(&cnf, &solver.budget());
                    let key = (fingerprint.finish(), None, contender.name.clone());
                    self.once(key, || Run::new(Some(size), timed(solve)))
                }
            };
            let choices = Choices {
                break_symmetry: Some(claims),
                ..Choices::default()
            };
            self.push(Row {
                solver: contender.name.clone(),
                building: Some(building),
                run,
                is_repeat,
                ..blank(question, choices)
            })?;
        }
        Ok(())
    }

    fn ready(&mut self, ready: &Ready) -> Result<()> {
        let question = Arc::new(Question {
            game: None,
            file: Some(ready.file.clone()),
            k: ready.k,
            expected: ready.expected,
        });
        let instance = Instance::read(&ready.file, &self.solver.budget());
        let is_qcir = instance.as_ref().ok().map(|it| it.outline.is_qcir);
        let reads = |contender: &&Contender| match contender.program {
            Program::Builtin => true,
            Program::Outside(_) => is_qcir.is_none_or(|is_qcir| is_qcir == contender.wants_qcir),
            Program::Engine | Program::Expand => false,
        };
        let readers = self.contenders.iter().filter(reads);
        let readers = readers.unique_by(|contender| &contender.name).collect_vec();
        if readers.is_empty() {
            let format = if is_qcir == Some(true) {
                "QCIR"
            } else {
                "QDIMACS"
            };
            let file = ready.file.display();
            self.solver.note(&format!(
                "{file} is left out: none of the solvers reads {format}"
            ));
        }
        // The question is whether the formula is true, whatever that says of a game.
        let row = Row {
            is_exact: true,
            ..blank(&question, ready.choices)
        };
        self.instance(&row, &instance, is_qcir == Some(true), &readers)
    }

    /// Runs each preprocessor once, and each of the `readers` after it.
    fn instance(
        &mut self,
        row: &Row,
        instance: &Result<Instance>,
        is_qcir: bool,
        readers: &[&Contender],
    ) -> Result<()> {
        let preprocessors = if is_qcir { &[None] } else { self.preprocessors };
        for preprocessor in preprocessors {
            let preprocessed = OnceCell::new();
            for contender in readers {
                let mut row = Row {
                    format: Some(if is_qcir { "qcir" } else { "qdimacs" }),
                    preprocessor: preprocessor.as_ref().map(|it| it.name.clone()),
                    solver: contender.name.clone(),
                    ..row.clone()
                };
                match instance {
                    Err(error) => row.run = Run::instant(Err(error.clone())),
                    Ok(instance) => {
                        let (fingerprint, solver) = (instance.outline.fingerprint, self.solver);
                        let key = (fingerprint, row.preprocessor.clone(), row.solver.clone());
                        row.fingerprint = Some(fingerprint);
                        (row.run, row.is_repeat) = self.once(key, || match preprocessor {
                            None => contender.solve(instance, solver),
                            Some(preprocessor) => preprocessed
                                .get_or_init(|| preprocessor.run(instance, solver))
                                .then(contender),
                        });
                    }
                }
                self.push(row)?;
            }
        }
        Ok(())
    }
}
