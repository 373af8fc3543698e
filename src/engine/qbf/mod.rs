//! The engine `qbf`: a general QBF solver, run on the written-out formula.

mod definitions;
mod exists;
mod forall;
mod matrix;
mod plan;
mod refine;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use super::external::OutsideSolver;
use super::tuning::QbfTuning;
use super::{Decider, Options};
use crate::bounds::{Score, Verdict};
use crate::budget::Budget;
use crate::encode::{Question, Recipe};
use crate::error::{Halt, Result};
use crate::formula::{Census, Qbf, Source};
use crate::game::{Model, Position};
use crate::sat::Backend;
pub(crate) use refine::QbfAnswer;

pub(crate) fn solve(qbf: &Qbf, tuning: QbfTuning, budget: &Budget) -> Result<QbfAnswer, Halt> {
    // Few blocks mean few and hard SAT calls, where CaDiCaL is faster. Many blocks mean many easy
    // ones, where varisat is.
    let backend = match qbf.prefix.blocks().len() {
        ..=3 => Backend::STRONGEST,
        _ => Backend::Varisat,
    };
    refine::solve(qbf, tuning, backend, budget)
}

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
