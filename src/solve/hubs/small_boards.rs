//! Exact values of the small boards, for the last restart.
//!
//! The work is capped by a count of steps on one thread, so that a bound is the same on every
//! machine and in every run.

use super::reduction::Reduction;
use crate::bounds::{Bounds, Score, Verdict};
use crate::budget::{Budget, StepBudget, halt_of};
use crate::engine::Options;
use crate::engine::hubs::HubEngine;
use crate::engine::tuning::HubTuning;
use crate::error::{Error, Result};
use crate::solve::proof::Proof;
use crate::solve::session::{Goal, Session};

/// The boards that have been solved, one size after another.
pub(super) struct SmallBoards {
    next: usize,
    largest: usize,
    lower: Score,
    step_budget: StepBudget,
}

impl SmallBoards {
    /// Steps get slower as Blue's `bias` rises, so there are fewer of them.
    pub fn new(bias: u32, tuning: &HubTuning) -> Self {
        Self {
            next: 2,
            largest: tuning.largest_small_board,
            lower: 0,
            step_budget: StepBudget::new(tuning.small_board_steps / u64::from(bias).pow(2)),
        }
    }

    /// Solves the boards that serve one of `n` vertices, and tells `engine` what they give. A
    /// small `n` is settled at once, and is not kept waiting for boards nearly as large.
    pub fn solve(
        &mut self,
        n: usize,
        reduction: &Reduction,
        engine: &mut HubEngine,
        budget: &Budget,
    ) -> Result<()> {
        let last = (6 + n / 8).min(n - reduction.rules.hubs).min(self.largest);
        while self.next <= last && !self.step_budget.is_spent() {
            let Some(game) = reduction.remainder(self.next)? else {
                break;
            };
            let aside = budget.aside(&self.step_budget);
            let mut bounds = Bounds::new(self.lower, None);
            let solved = Session::new(&game, &Options::default().for_proofs(), &aside).and_then(
                |mut session| {
                    session.narrow(&session.model().start(), &mut bounds, Goal::Value, &aside)
                },
            );
            halt_of(solved)?;
            budget.check()?;
            if bounds.lower > self.lower {
                engine.raise_floor(self.next, bounds.lower);
            }
            (self.next, self.lower) = (self.next + 1, bounds.lower);
        }
        Ok(())
    }
}

/// Adds a game to `proof`: the board of `n` vertices, on which Red is known to reach `k`.
pub(super) fn prove_floor(
    reduction: &Reduction,
    (n, k): (usize, Score),
    proof: &mut Proof,
    budget: &Budget,
) -> Result<()> {
    let game = reduction.remainder(n)?;
    let game = game.ok_or_else(|| Error::failed(format_args!("K{n} no longer gives {k}")))?;
    let mut session = Session::new(&game, &Options::default().for_proofs(), budget)?;
    proof.game(&game)?;
    session.solve_and_claim(&session.model().start(), Verdict::AtLeast(k), proof, budget)
}
