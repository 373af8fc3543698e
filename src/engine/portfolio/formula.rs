//! Decides a game by its formula, with our QBF solver or an outside one.

use std::sync::Arc;

use crate::bounds::{Score, Verdict};
use crate::budget::Budget;
use crate::encode::{Question, Recipe};
use crate::engine::external::OutsideSolver;
use crate::engine::qbf::solve;
use crate::engine::tuning::QbfTuning;
use crate::engine::{Decider, Options};
use crate::error::Result;
use crate::formula::{Census, Source};
use crate::game::{Model, Position};

/// With a `command`, that program decides the formulas.
pub(super) fn start(
    model: &Arc<Model>,
    options: &Options,
    command: Option<&str>,
) -> Result<Box<dyn Decider>> {
    options.recipe.encoding_for(model)?;
    Ok(Box::new(QbfEngine {
        model: Arc::clone(model),
        recipe: options.recipe,
        tuning: options.tuning.qbf,
        outside: command.map(OutsideSolver::new).transpose()?,
        formulas: 0,
        lemmas: 0,
    }))
}

struct QbfEngine {
    model: Arc<Model>,
    recipe: Recipe,
    tuning: QbfTuning,
    outside: Option<OutsideSolver>,
    formulas: u64,
    lemmas: u64,
}

impl Decider for QbfEngine {
    fn decide(&mut self, &position: &Position, k: Score, budget: &Budget) -> Result<Verdict> {
        let question = Question::new(&self.model, position, k);
        let reached = question.decide(&self.recipe, budget, |encoder| {
            if let Some(solver) = &self.outside {
                self.formulas += 1;
                return solver.solve(&Census::take(encoder, budget)?, budget);
            }
            let answer = solve(&encoder.to_qbf(budget)?, self.tuning, budget)?;
            self.formulas += 1;
            self.lemmas += answer.lemmas;
            Ok(answer.is_true)
        })?;
        Ok(Verdict::plain(reached, k))
    }

    fn stats(&self) -> Vec<(&'static str, u64)> {
        let mut stats = vec![("formulas", self.formulas)];
        stats.extend(self.outside.is_none().then_some(("lemmas", self.lemmas)));
        stats
    }
}
