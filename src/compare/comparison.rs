//! Runs encodings against solvers.

use itertools::{Itertools, iproduct};

use super::report::{Comparison, Row};
use crate::budget::{Budget, halt_of};
use crate::encode::{Counter, Encoder, Encoding, Question, expand};
use crate::engine::external::OutsideSolver;

use crate::engine::{self, Options, qbf};
use crate::error::{Halt, Result};
use crate::formula::{Census, Size, Source};
use crate::game::Model;
use crate::solve::{Goal, Session, Solver};
use crate::spec::Game;

/// What to run on each game.
struct Plan<'a> {
    at_least: Option<u64>,
    encodings: &'a [Encoding],
    counters: &'a [Counter],
    contenders: Vec<(&'a str, Contender)>,
}

enum Contender {
    Qbf,
    Expand,
    Outside(OutsideSolver),
}

impl Comparison {
    /// Asks each game about `at_least`, or else about its value g and about g + 1, with each of
    /// the encodings, counters and solvers. No encodings or counters mean all that are sound. A
    /// solver is `qbf`, `expand` or the command of an outside one, and none mean the first two.
    ///
    /// Each run has the limits of `solver` and the rest of its recipe. An interrupt gives the rows
    /// so far.
    pub fn run(
        solver: &Solver,
        games: &[&Game],
        at_least: Option<u64>,
        encodings: &[Encoding],
        counters: &[Counter],
        solvers: &[&str],
    ) -> Result<Self> {
        let contender = |name: &str| match name.trim() {
            "qbf" => Ok(Contender::Qbf),
            "expand" => Ok(Contender::Expand),
            _ => OutsideSolver::new(name).map(Contender::Outside),
        };
        let names = or_all(solvers, &["qbf", "expand"]).iter();
        let named = names.map(|&name| contender(name).map(|it| (name, it)));
        let plan = Plan {
            at_least,
            encodings: or_all(encodings, Encoding::ALL),
            counters: or_all(counters, Counter::ALL),
            contenders: named.try_collect()?,
        };
        let mut rows = Vec::new();
        let mut run = || {
            for game in games.iter().filter(|_| !encodings.is_empty()) {
                let model = Model::try_new(game, &solver.budget())?;
                (encodings.iter()).try_for_each(|encoding| encoding.accepts(&model))?;
            }
            (games.iter()).try_for_each(|game| plan.run_game(game, solver, &mut rows))
        };
        let halt = halt_of(run())?;
        Ok(Self { rows, halt })
    }
}

impl Plan<'_> {
    fn run_game(&self, game: &Game, solver: &Solver, rows: &mut Vec<Row>) -> Result<()> {
        // The default engine shares no encoding with the contenders, so it is their referee.
        let budget = solver.budget();
        let mut referee = Session::new(game, &Options::default(), &budget)?;
        let goal = self.at_least.map_or(Goal::Value, Goal::Threshold);
        let model = referee.model().clone();
        let known = referee.solve(&model.start(), goal, &budget)?.bounds;
        drop(referee);
        let is_binary = game.rules().is_win_or_lose();
        let thresholds = match self.at_least {
            Some(k) => k..=k,
            None if is_binary => 1..=1,
            None => known.lower.max(1)..=known.lower + 1,
        };
        for (k, (name, contender)) in iproduct!(thresholds, &self.contenders) {
            let question = Question::new(&model, model.start(), k);
            let recipes = match contender {
                Contender::Expand => vec![None],
                _ => iproduct!(self.encodings, self.counters)
                    .filter(|(encoding, _)| encoding.accepts(&model).is_ok())
                    .map(|(&encoding, &counter)| Some((encoding, counter)))
                    .collect(),
            };
            for choice in recipes {
                let (encoding, counter) = choice.unzip();
                let mut options = solver.options.clone();
                options.recipe.encoding = encoding;
                options.recipe.counter = counter.unwrap_or_default();
                let budget = solver.budget();
                budget.show_bounds(known);
                let mut size = None;
                let outcome = match contender.decide(&question, &options, &mut size, &budget) {
                    Err(error) if error.halt() == Some(Halt::Interrupted) => return Err(error),
                    outcome => outcome,
                };

                rows.push(Row {
                    game: game.clone(),
                    k,
                    encoding,
                    counter,
                    solver: name.to_string(),
                    size,
                    time: budget.elapsed(),
                    outcome,
                    expected: known.reaches(k),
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
    fn decide(
        &self,
        question: &Question,
        options: &Options,
        size: &mut Option<Size>,
        budget: &Budget,
    ) -> Result<bool> {
        budget.check()?;
        if let Contender::Expand = self {
            let cnf = expand(question, &options.recipe, budget)?;

            *size = Some(Size {
                variables: cnf.variables as u64,
                clauses: cnf.clauses.len() as u64,
                alternations: 0,
            });
            return engine::expand::solve(&cnf, budget);
        }
        let encoder = Encoder::new(*question, &options.recipe, budget)?;
        let census = Census::take(&encoder, budget)?;
        *size = Some(census.size());
        match self {
            Contender::Outside(solver) => solver.solve(&census, budget),
            _ => Ok(qbf::solve(&encoder.to_qbf(budget)?, options.tuning.qbf, budget)?.is_true),
        }
    }
}
