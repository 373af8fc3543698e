//! One question about game after game, under one budget and with one certificate.

use std::collections::BTreeMap;

use super::destination::Destination;
use super::session::Goal;
use super::solution::Solution;
use super::solver::Solver;
use crate::bounds::Score;
use crate::budget::Budget;
use crate::error::{Result, naming};
use crate::spec::Game;

/// Refuses a score that every game of these rules reaches, or none.
pub(crate) fn check_score(game: &Game, k: Score) -> Result<()> {
    let rules = game.rules();
    if k == 0 {
        Err(
            naming!(BadInput, "every game reaches a score of 0; {} must be 1 or more",
            "the score" => "--at-least"),
        )
    } else if k > 1 && rules.is_win_or_lose() {
        Err(
            naming!(BadInput, "{rules} is won or lost, so no score is above 1; leave out {}",
            "the score" => "--at-least"),
        )
    } else {
        Ok(())
    }
}

/// Asks of each game whether Red reaches `k`.
pub(super) struct Scanner<'a> {
    solver: &'a Solver,
    k: Score,
    budget: Budget,
    certificate: Option<Destination>,
    totals: BTreeMap<&'static str, u64>,
}

impl<'a> Scanner<'a> {
    /// `game` is any of the games.
    pub fn new(solver: &'a Solver, game: &Game, k: Score) -> Result<Self> {
        check_score(game, k)?;
        Ok(Self {
            solver,
            k,
            budget: solver.budget(),
            certificate: solver.open_certificate()?,
            totals: BTreeMap::new(),
        })
    }

    /// The solution has the time and the statistics of all the games so far.
    pub fn ask(&mut self, game: &Game) -> Result<Solution> {
        let (goal, certificate) = (Goal::Threshold(self.k), self.certificate.as_mut());
        let mut solution =
            (self.solver).run(game, (goal, false), &self.budget, certificate, None)?;
        for &(name, count) in &solution.stats {
            *self.totals.entry(name).or_default() += count;
        }
        solution.stats = self.totals.clone().into_iter().collect();
        Ok(solution)
    }

    /// Saves the certificate. If that fails, the error holds the `result`, and says what was `found`.
    pub fn finish<T: Clone + Send + Sync + 'static>(self, result: T, found: String) -> Result<T> {
        let save = |mut file: Destination| file.save(self.solver, &self.budget);
        let saved = self.certificate.map_or(Ok(()), save);
        saved.map_err(|error| error.with_unsaved(result.clone(), found))?;
        Ok(result)
    }
}
