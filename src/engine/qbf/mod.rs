//! The engine `qbf`: a general QBF solver, run on the written-out formula.

mod definitions;
mod exists;
mod forall;
mod images;
mod matrix;
mod order;
mod plan;
mod refine;
mod strategy;
mod symmetry;
#[cfg(test)]
mod tests;

use super::tuning::QbfTuning;
use crate::budget::Budget;
use crate::error::Halt;
use crate::formula::{Aig, Formula, GameQbf, Qbf};
use crate::sat::Backend;
use refine::Extra;
pub(crate) use refine::QbfAnswer;
use strategy::Record;
pub(crate) use symmetry::Symmetry;

pub(crate) fn solve(qbf: &Qbf, tuning: QbfTuning, budget: &Budget) -> Result<QbfAnswer, Halt> {
    refine::solve(qbf, tuning, backend(qbf), Extra::Nothing, budget)
}

/// The same for a game's formula, with its moves in a good order and the images of its lemmas.
pub(crate) fn solve_game(
    game: &GameQbf,
    symmetry: Option<&Symmetry>,
    tuning: QbfTuning,
    budget: &Budget,
) -> Result<QbfAnswer, Halt> {
    let extra = Extra::Game(game, symmetry);
    refine::solve(&game.qbf, tuning, backend(&game.qbf), extra, budget)
}

/// The same with the winner's Skolem or Herbrand functions.
pub(crate) fn solve_with_strategy(
    formula: &Formula,
    tuning: QbfTuning,
    budget: &Budget,
) -> Result<(QbfAnswer, Aig), Halt> {
    let (qbf, mut record) = (&formula.qbf, Record::default());
    let answer = refine::solve(
        qbf,
        tuning,
        backend(qbf),
        Extra::Record(&mut record),
        budget,
    )?;
    let strategy = record.strategy(formula, answer.is_true, &answer.witness, budget)?;
    Ok((answer, strategy))
}

fn backend(qbf: &Qbf) -> Backend {
    // Few blocks mean few and hard SAT calls, where CaDiCaL is faster. Many blocks mean many easy
    // ones, where BatSat is.
    match qbf.prefix.blocks().len() {
        ..=3 => Backend::STRONGEST,
        _ => Backend::Batsat,
    }
}
