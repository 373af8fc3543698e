//! Runs encodings against solvers.

use std::time::Duration;

use itertools::iproduct;

use super::report::{ComparisonReport, Row, RunOutcome};
use crate::budget::{Budget, halt_of};
use crate::encode::{Counter, Encoder, Encoding, Question, Recipe, expand};
use crate::engine::external::OutsideSolver;
use crate::engine::{self, Options, qbf};
use crate::error::{ErrorKind, Halt, Result};
use crate::formula::{Census, Size, Source};
use crate::game::Model;
use crate::solve::{Goal, Session, Solver};
use crate::spec::Game;

/// Runs every chosen encoding, counter and solver on some games.
///
/// ```
/// use cbsolve::study::Comparison;
/// use cbsolve::{Game, Solver};
///
/// let game = Game::builder().n(4).count("P3".parse()?).build()?;
/// let report = Comparison::new([game]).run(&Solver::new())?;
/// report.check()?;
/// # Ok::<(), cbsolve::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Comparison {
    games: Vec<Game>,
    at_least: Option<u64>,
    encodings: Vec<Encoding>,
    counters: Vec<Counter>,
    solvers: Vec<String>,
}

enum Contender {
    Qbf,
    Expand,
    Outside(OutsideSolver),
}

impl Comparison {
    /// Asks each game about its value g and about g + 1, with every sound encoding, every
    /// counter, and the solvers `qbf` and `expand`.
    pub fn new(games: impl IntoIterator<Item = Game>) -> Self {
        Self {
            games: games.into_iter().collect(),
            at_least: None,
            encodings: Vec::new(),
            counters: Vec::new(),
            solvers: Vec::new(),
        }
    }

    /// Asks about this score only.
    pub fn at_least(mut self, k: u64) -> Self {
        self.at_least = Some(k);
        self
    }

    /// Adds an encoding to the chosen ones. It must be sound for every game.
    pub fn encoding(mut self, encoding: Encoding) -> Self {
        self.encodings.push(encoding);
        self
    }

    /// Adds a counter to the chosen ones.
    pub fn counter(mut self, counter: Counter) -> Self {
        self.counters.push(counter);
        self
    }

    /// Adds a solver to the chosen ones: `qbf`, `expand`, or the command of an outside one.
    pub fn solver(mut self, solver: &str) -> Self {
        self.solvers.push(solver.to_owned());
        self
    }

    /// Makes the runs, each under the limits of `solver` and with the rest of its recipe.
    /// An interrupt gives the rows so far.
    pub fn run(&self, solver: &Solver) -> Result<ComparisonReport> {
        let built_in = ["qbf", "expand"].map(String::from);
        let contender = |name: &String| match name.trim() {
            "qbf" => Ok((name.clone(), Contender::Qbf)),
            "expand" => Ok((name.clone(), Contender::Expand)),
            _ => {
                OutsideSolver::new(name).map(|outside| (name.clone(), Contender::Outside(outside)))
            }
        };
        let contenders = or_all(&self.solvers, &built_in)
            .iter()
            .map(contender)
            .collect::<Result<Vec<_>>>()?;
        let mut report = ComparisonReport {
            rows: Vec::new(),
            halt: None,
        };
        let outcome = self.check_encodings(solver).and_then(|()| {
            let mut games = self.games.iter();
            games.try_for_each(|game| self.run_game(game, &contenders, solver, &mut report.rows))
        });
        report.halt = halt_of(outcome)?;
        Ok(report)
    }

    fn check_encodings(&self, solver: &Solver) -> Result<()> {
        for game in self.games.iter().filter(|_| !self.encodings.is_empty()) {
            let model = Model::try_new(game, &solver.budget())?;
            (self.encodings.iter()).try_for_each(|encoding| encoding.accepts(&model))?;
        }
        Ok(())
    }

    fn run_game(
        &self,
        game: &Game,
        contenders: &[(String, Contender)],
        solver: &Solver,
        rows: &mut Vec<Row>,
    ) -> Result<()> {
        // The default engine shares no encoding with the contenders, so it is their referee.
        let budget = solver.budget();
        let mut referee = Session::new(game, &Options::default(), &budget)?;
        let goal = self.at_least.map_or(Goal::Value, Goal::Threshold);
        let model = referee.model().clone();
        let known = referee.solve(&model.start(), goal, &budget)?.bounds;
        drop(referee);
        let most = if game.rules().is_win_or_lose() {
            1
        } else {
            u64::MAX
        };
        let thresholds = match self.at_least {
            Some(k) => k..=k,
            None => known.lower.max(1)..=(known.lower + 1).min(most),
        };
        for (k, (name, contender)) in iproduct!(thresholds, contenders) {
            let question = Question {
                model: &model,
                position: model.start(),
                k,
            };
            let recipes = match contender {
                Contender::Expand => vec![None],
                _ => iproduct!(
                    or_all(&self.encodings, Encoding::ALL),
                    or_all(&self.counters, Counter::ALL)
                )
                .filter(|(encoding, _)| encoding.accepts(&model).is_ok())
                .map(|(&encoding, &counter)| Some((encoding, counter)))
                .collect(),
            };
            for choice in recipes {
                let (encoding, counter) = choice.unzip();
                let recipe = Recipe {
                    encoding,
                    counter: counter.unwrap_or_default(),
                    ..solver.options.recipe
                };
                let budget = solver.budget();
                budget.show_bounds(known);
                let (outcome, size, time) = contender.run(&question, &recipe, &budget)?;
                let (game, solver, expected) = (game.clone(), name.clone(), known.reaches(k));
                rows.push(Row {
                    game,
                    k,
                    encoding,
                    counter,
                    solver,
                    size,
                    time,
                    outcome,
                    expected,
                });
            }
        }
        Ok(())
    }
}

fn or_all<'a, T>(chosen: &'a [T], all: &'a [T]) -> &'a [T] {
    if chosen.is_empty() { all } else { chosen }
}

impl Contender {
    /// One run. Whatever goes wrong is its outcome, except an interrupt.
    fn run(
        &self,
        question: &Question,
        recipe: &Recipe,
        budget: &Budget,
    ) -> Result<(RunOutcome, Option<Size>, Duration)> {
        let mut size = None;
        let outcome = match self.decide(question, recipe, &mut size, budget) {
            Ok(verdict) => RunOutcome::Verdict(verdict),
            Err(error) => match error.kind() {
                ErrorKind::Halted(Halt::Interrupted) => return Err(error),
                ErrorKind::Halted(halt) => RunOutcome::Halted(halt),
                ErrorKind::TooLarge => RunOutcome::TooLarge,
                _ => RunOutcome::Failed(error),
            },
        };
        Ok((outcome, size, budget.elapsed()))
    }

    fn decide(
        &self,
        question: &Question,
        recipe: &Recipe,
        size: &mut Option<Size>,
        budget: &Budget,
    ) -> Result<bool> {
        budget.check()?;
        if let Contender::Expand = self {
            let cnf = expand(question, recipe, budget)?;
            let (variables, clauses) = (cnf.variables as u64, cnf.clauses.len() as u64);
            *size = Some(Size {
                variables,
                clauses,
                alternations: 0,
            });
            return engine::expand::solve(&cnf, budget);
        }
        let encoder = Encoder::new(*question, recipe, budget)?;
        let census = Census::take(&encoder, budget)?;
        *size = Some(census.size());
        match self {
            Contender::Outside(solver) => solver.solve(&census, budget),
            _ => Ok(qbf::solve(&encoder.to_qbf(budget)?, budget)?.is_true),
        }
    }
}
