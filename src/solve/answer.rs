//! Solves one game, with its checkpoint and its certificate.

use std::path::Path;

use super::certify::Certifier;
use super::checkpoint::Checkpoint;
use super::session::{Goal, Session};
use super::solution::Solution;
use super::solver::Solver;
use crate::budget::Budget;
use crate::error::Result;
use crate::spec::Game;

impl Solver {
    /// The value of `game`. If a limit or an interrupt stops the work, the solution holds the
    /// bounds proved so far.
    pub fn solve(&self, game: &Game) -> Result<Solution> {
        self.answer(game, Goal::Value)
    }

    /// Just enough of the value to tell whether Red [reaches](Solution::reaches) `k`.
    pub fn at_least(&self, game: &Game, k: u64) -> Result<Solution> {
        self.answer(game, Goal::Threshold(k))
    }

    pub(super) fn certifier(&self) -> Result<Option<Certifier>> {
        self.certificate
            .as_deref()
            .map(Certifier::create)
            .transpose()
    }

    pub(super) fn session(&self, game: &Game, budget: &Budget) -> Result<Session> {
        let session = Session::new(game, &self.options, budget)?;
        Ok(session.among(self.transport.clone()))
    }

    pub(super) fn discard(&self, session: Session) {
        if self.leaks {
            std::mem::forget(session);
        }
    }

    pub(super) fn answer(&self, game: &Game, goal: Goal) -> Result<Solution> {
        let mut certifier = self.certifier()?;
        let checkpoint = self.checkpoint.as_deref();
        let mut solution =
            self.run_certified(game, goal, &self.budget(), certifier.as_mut(), checkpoint)?;
        if let Some(certifier) = certifier {
            certifier.finish(&mut solution, self);
        }
        self.deliver(solution)
    }

    /// The solution, or the failure of a write if the caller wants that as an error.
    pub(crate) fn deliver(&self, solution: Solution) -> Result<Solution> {
        self.check_written(solution.write_error(), &solution.bounds.relate("value"))?;
        Ok(solution)
    }

    pub(super) fn run_certified(
        &self,
        game: &Game,
        goal: Goal,
        budget: &Budget,
        mut certifier: Option<&mut Certifier>,
        checkpoint: Option<&Path>,
    ) -> Result<Solution> {
        if let Some(certifier) = &mut certifier {
            certifier.start_game(game);
        }
        let mut session = match self.session(game, budget) {
            Ok(session) => session,
            Err(error) => return Solution::unstarted(error, game, &self.options, budget),
        };
        if certifier.is_some() {
            Certifier::accepts(&session)?;
        }
        let start = session.model().start();
        let (mut solution, resumed) = match checkpoint {
            Some(path) => Checkpoint::solve(path, &mut session, goal, budget, self)?,
            None => (session.solve(&start, goal, budget)?, None),
        };
        if let Some(transport) = &self.transport {
            transport.disband(None, &mut solution.stats);
            let idle = if session.can_share() {
                0
            } else {
                transport.ranks() as u64 - 1
            };
            (solution.stats).extend([("ranks", transport.ranks() as u64), ("idle_ranks", idle)]);
        }
        match (certifier, resumed) {
            (Some(certifier), Some(proof)) => certifier.adopt(proof, &mut solution, budget),
            (Some(certifier), None) => {
                let budget = self.budget_for_proofs(budget);
                certifier.prove(&start, &mut session, &mut solution, &budget);
            }
            (None, _) => {}
        }
        self.discard(session);
        Ok(solution)
    }
}
