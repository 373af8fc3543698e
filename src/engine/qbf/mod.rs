//! The engine `qbf`: a general QBF solver, run on the written-out formula.

mod definitions;
mod exists;
mod forall;
mod matrix;
mod plan;
mod refine;
#[cfg(test)]
mod tests;

use super::tuning::QbfTuning;
use crate::budget::Budget;
use crate::error::Halt;
use crate::formula::Qbf;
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
