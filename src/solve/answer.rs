//! Solves one game, with its checkpoint and its certificate. A failure to write either never takes
//! the answer with it.

use std::path::Path;

use super::checkpoint::Checkpoint;
use super::destination::Destination;
use super::session::{Goal, Session};
use super::solution::Solution;
use super::solver::Solver;
use crate::budget::{Budget, release_free_memory};
use crate::error::{Halt, Result};
use crate::game::{Model, Position};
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

    pub(super) fn open_certificate(&self) -> Result<Option<Destination>> {
        let path = self.certificate.as_deref();
        path.map(Destination::open).transpose()
    }

    pub(super) fn session(&self, game: &Game, budget: &Budget) -> Result<Session> {
        let options = match self.certificate.is_some() || self.checkpoint.is_some() {
            true => self.options.clone().for_proofs(),
            false => self.options.clone(),
        };
        let session = Session::new(game, &options, budget)?;
        Ok(session.among(self.transport.clone()))
    }

    /// After a memory limit, whatever comes next needs the room.
    pub(super) fn discard<T>(&self, tables: T, halt: Option<Halt>) {
        if halt == Some(Halt::Memory) {
            drop(tables);
            release_free_memory();
        } else if self.leaks {
            std::mem::forget(tables);
        }
    }

    pub(super) fn answer(&self, game: &Game, goal: Goal) -> Result<Solution> {
        let (mut certificate, budget) = (self.open_certificate()?, self.budget());
        let mut checkpoint = self
            .checkpoint
            .as_deref()
            .map(Checkpoint::open)
            .transpose()?;
        let solution = self.run(
            game,
            (goal, true),
            &budget,
            certificate.as_mut(),
            checkpoint.as_mut(),
        )?;
        let saved = certificate.map_or(Ok(()), |mut file| file.save(self, &budget));
        let kept = checkpoint.map_or(Ok(()), |checkpoint| checkpoint.file.status);
        solution.unless_unsaved(kept.and(saved))
    }

    /// Leaves the certificate for the caller to save.
    pub(super) fn run(
        &self,
        game: &Game,
        (goal, takes_invariant): (Goal, bool),
        budget: &Budget,
        mut certificate: Option<&mut Destination>,
        mut checkpoint: Option<&mut Checkpoint>,
    ) -> Result<Solution> {
        if let Some(certificate) = &mut certificate {
            certificate.write(|proof| proof.game(game));
        }
        let mut session = match self.session(game, budget) {
            Ok(session) => session,
            Err(error) => return Solution::unstarted(error, game, &self.options, budget),
        };
        if certificate.is_some() {
            session.require_proofs("gives no certificate")?;
        }
        if takes_invariant {
            session.seek_invariant(budget);
        }
        let start = session.model().start();
        let mut solution = match &mut checkpoint {
            Some(checkpoint) => {
                session.require_proofs("keeps no checkpoint")?;
                checkpoint.load(&mut session, &start, budget)?;
                checkpoint.solve(&mut session, &start, goal, budget, self)?
            }
            None => session.solve(&start, goal, budget)?,
        };
        if let Some(transport) = &self.transport {
            transport.finish(None, &mut solution.stats);
            let ranks = transport.ranks() as u64;
            let idle = if session.can_share() { 0 } else { ranks - 1 };
            (solution.stats).extend([("ranks", ranks), ("idle_ranks", idle)]);
        }
        if let Some(checkpoint) = checkpoint {
            let halt = checkpoint.finish(&mut session, &start, solution.bounds, budget, self);
            // The engine could prove a bound from the file only by solving it again.
            if let Some(certificate) = certificate.take_if(|_| checkpoint.is_resumed_whole()) {
                certificate.proof = checkpoint.file.take();
                solution.shrink_to(certificate.proof.bounds(), halt);
            }
        }
        if let Some(certificate) = certificate {
            self.certify(&mut session, &start, &mut solution, certificate, budget);
        }
        self.discard(session, solution.halt);
        Ok(solution)
    }

    /// Proves the solution's bounds. If a limit stops that, they shrink to those proved.
    fn certify(
        &self,
        session: &mut Session,
        position: &Position,
        solution: &mut Solution,
        file: &mut Destination,
        search: &Budget,
    ) {
        let budget = self.budget_for_proofs(search);
        file.write(|proof| {
            let halt = session.claim_all(position, solution.bounds, proof, &budget)?;
            solution.shrink_to(proof.bounds(), halt);
            Ok(())
        });
        solution.elapsed += budget.elapsed();
    }

    /// Solves the position that `locate` finds, with one file as its checkpoint and its certificate.
    /// Unlike a user's checkpoint, a file there that is of no use is replaced.
    pub(crate) fn solve_job(
        &self,
        game: &Game,
        locate: impl FnOnce(&Model, &Budget) -> Result<Position>,
        goal: Goal,
        path: &Path,
    ) -> Result<Solution> {
        let (mut checkpoint, budget) = (Checkpoint::open(path)?, self.budget());
        let saving = self.clone().checkpoint(path);
        let prepared = saving.session(game, &budget).and_then(|session| {
            session.require_proofs("gives no certificate")?;
            Ok((locate(session.model(), &budget)?, session))
        });
        let (position, mut session) = match prepared {
            Ok(prepared) => prepared,
            Err(error) => return Solution::unstarted(error, game, &self.options, &budget),
        };
        let model = session.model();
        checkpoint.file.proof.opening = (position != model.start()).then(|| model.state(&position));
        if checkpoint.load(&mut session, &position, &budget).is_err() {
            session.restart()?;
            checkpoint.start_afresh(game);
        }
        let mut solution = checkpoint.solve(&mut session, &position, goal, &budget, self)?;
        if goal.is_met(solution.bounds) && !checkpoint.is_resumed_whole() {
            // A proof without the lemmas of dead ends is smaller, and quicker to merge.
            checkpoint.start_afresh(game);
            let file = &mut checkpoint.file;
            self.certify(&mut session, &position, &mut solution, file, &budget);
            _ = file.save(self, &budget);
        } else if let halt @ Some(_) =
            checkpoint.finish(&mut session, &position, solution.bounds, &budget, self)
        {
            solution.shrink_to(checkpoint.file.proof.bounds(), halt);
        }
        self.discard(session, solution.halt);
        solution.unless_unsaved(checkpoint.file.status)
    }
}
