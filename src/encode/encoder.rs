//! What every encoding reads.

use super::opening::Opening;
use super::question::Question;
use super::recipe::{Counter, Encoding};
use super::schedule::Turn;
use super::sets::{self, Families, Sets};
use crate::error::Result;
use crate::formula::{Bit, Circuit};

/// A question with all that it takes to build its formula.
pub(crate) struct Encoder<'a> {
    pub(super) question: Question<'a>,
    pub(super) encoding: Encoding,
    pub(super) counter: Counter,
    /// The answer, if the position gives it away. Then the formula is a constant.
    pub(super) settled: Option<bool>,
    pub(super) sets: Families<Sets>,
    pub(super) opening: Opening,
    /// The turns after the opening.
    pub(super) turns: Vec<Turn>,
    /// Whether turns were cut off for a pairing to stand in for.
    pub(super) ends_in_pairing: bool,
}

impl Encoder<'_> {
    /// The cells of each state: those that are free at the start.
    pub(super) fn state_cells(&self) -> Vec<usize> {
        let Question {
            model, position, ..
        } = self.question;
        model.free(&position).iter().collect()
    }

    /// A bit of positive polarity that says that k or more targets lie in the held cells.
    pub(super) fn reaches_k(&self, circuit: &mut Circuit, held: &[Bit]) -> Result<Bit> {
        let complete = sets::indicators(circuit, &self.sets.targets, held);
        self.counter.at_least(circuit, complete, self.question.k)
    }
}
