//! Passing a plan outwards through an existential block.
//!
//! The block must satisfy its own clauses and the plan from inside. Some of its variables are
//! *pinned* to their values to do so, and what they leave unsatisfied is needed from the outer
//! blocks: that is the new plan. The definition of a variable that is not pinned asks for nothing,
//! since that variable can always be made to fit. In a game, this turns "Red wins from this
//! position" into "Red wins if these cells are free".

use super::definitions::Definitions;
use super::matrix::{Assignment, Level, Matrix, PartId};
use crate::formula::Lit;

pub(super) struct Planner<'a> {
    matrix: &'a Matrix,
    definitions: Definitions,
    /// All false between calls.
    pinned: Vec<bool>,
    /// What the last call pinned.
    pub pins: Vec<Lit>,
}

impl<'a> Planner<'a> {
    pub(super) fn new(matrix: &'a Matrix) -> Self {
        Planner {
            matrix,
            definitions: Definitions::find(matrix),
            pinned: vec![false; matrix.variables()],
            pins: Vec::new(),
        }
    }

    pub(super) fn pass_outwards(
        &mut self,
        level: Level,
        inner: Vec<PartId>,
        assignment: &Assignment,
    ) -> Vec<PartId> {
        let (matrix, definitions, pinned) = (self.matrix, &self.definitions, &mut self.pinned);
        let is_here = |&id: &PartId| matrix.part(id).level == level;
        let (here, mut plan): (Vec<_>, Vec<_>) = inner.into_iter().partition(is_here);
        let is_true = |&&lit: &&Lit| assignment.holds(lit);
        let true_literals = |id| matrix.part(id).lits.iter().filter(is_true);
        let mut justify = |id: PartId, pinned: &mut [bool]| {
            let merit = |&&lit: &&Lit| (pinned[lit.var().index()], matrix.occurrences(lit));
            match true_literals(id).max_by_key(merit) {
                Some(lit) => pinned[lit.var().index()] = true,
                None => plan.push(matrix.part(id).outer.expect("a required part is satisfied")),
            }
        };
        // Pins that leave no choice come first, since they may serve the other parts too.
        let required = here.iter().chain(&definitions.constraints[level]);
        let (free, forced): (Vec<_>, Vec<_>) =
            required.partition(|&&id| true_literals(id).nth(1).is_some());
        for id in forced.into_iter().chain(free) {
            justify(id, pinned);
        }
        self.pins.clear();
        // A definition pins only earlier variables, so one sweep from the last is enough.
        for var in matrix.blocks[level].vars.iter().rev() {
            if pinned[var.index()] {
                for &id in definitions.of[var.index()].iter().flatten() {
                    justify(id, pinned);
                }
                pinned[var.index()] = false;
                self.pins.push(assignment.true_literal(*var));
            }
        }
        plan.sort_unstable();
        plan.dedup();
        plan
    }
}
