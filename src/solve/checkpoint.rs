//! Saving a run as it goes, and taking it up again.
//!
//! A checkpoint is a certificate of the bounds so far, with the lemmas that were
//! costly to find. It is checked when it is loaded, so it cannot lead to a wrong value.

use std::fs::File;
use std::io::ErrorKind::NotFound;
use std::panic::resume_unwind;
use std::path::Path;
use std::sync::mpsc::{SyncSender, sync_channel};
use std::thread;
use std::time::Duration;

use super::destination::Destination;
use super::proof::Proof;
use super::session::{Goal, Session};
use super::solution::Solution;
use super::solver::Solver;
use crate::bounds::Bounds;
use crate::budget::Budget;
use crate::certificate::Record;
use crate::check::{Certified, Verifier};
use crate::error::{Error, Halt, Result, refuse};
use crate::spec::Game;

/// Saves are an eighth of the time so far apart, within these limits.
const SHORTEST: Duration = Duration::from_millis(250);
const LONGEST: Duration = Duration::from_secs(60);
/// The records that go at once from the thread that checks a file to the one that learns from it.
const BATCH: usize = 256;
/// As much as a main thread has.
const CHECKER_STACK: usize = 8 << 20;

pub(super) struct Checkpoint {
    destination: Destination,
    /// Every step so far, so that a save has only the new ones to work out.
    proof: Proof,
}

impl Checkpoint {
    /// Works on the start position, from the checkpoint at `path` if there is one. A save that
    /// fails ends the work, with the bounds so far.
    ///
    /// If a bound came from the file, it also gives the file's proof: the engine could prove that
    /// bound only by solving it again.
    pub fn solve(
        path: &Path,
        session: &mut Session,
        goal: Goal,
        budget: &Budget,
        solver: &Solver,
    ) -> Result<(Solution, Option<Proof>)> {
        session.require_proofs("keeps no checkpoint")?;
        let (start, (destination, proof)) = (session.model().start(), Destination::open(path)?);
        let mut checkpoint = Self { destination, proof };
        checkpoint.proof.game(session.model().game())?;
        let mut evident = checkpoint.proof.bounds();
        let loaded = session
            .evident_bounds(&start, budget)
            .map_err(Error::from)
            .and_then(|bounds| {
                evident = bounds;
                checkpoint.load(path, session, budget)
            });
        if let Err(error) = loaded {
            // The file is left as it is: what has been read of it is less than it holds.
            let halt = error.halt().ok_or_else(|| error.at(path.display()))?;
            return Ok((session.solution(evident, Some(halt), budget), None));
        }
        let (mut bounds, mut copying) = (evident.and(checkpoint.proof.bounds()), Duration::ZERO);
        let is_resumed = bounds != evident;
        if !goal.is_met(bounds) {
            session.prepare(budget)?;
        }
        loop {
            let length = (budget.elapsed() / 8).clamp(SHORTEST, LONGEST);
            let slice = session.solve_from(
                &start,
                bounds,
                goal,
                &budget.slice(length.max(10 * copying)),
            )?;
            bounds = slice.bounds;
            let for_proofs = solver.budget_for_proofs(budget);
            let learned = checkpoint.learn(session, bounds, evident, &for_proofs);
            let (is_whole, before) = (learned.is_ok(), budget.elapsed());
            let saved =
                learned.and_then(|()| checkpoint.destination.save(&mut checkpoint.proof, solver));
            copying = budget.elapsed() - before;
            // A time slice that has had its time says nothing about the limits of the whole run.
            let halt = match slice.halt {
                Some(Halt::Time) => budget.check().err(),
                halt => halt,
            };
            if goal.is_met(bounds) || halt.is_some() || saved.is_err() {
                let mut solution = session.solution(bounds, halt, budget);
                solution.write_error = saved.err();
                return Ok((
                    solution,
                    (is_resumed && is_whole).then_some(checkpoint.proof),
                ));
            }
        }
    }

    fn load(&mut self, path: &Path, session: &mut Session, budget: &Budget) -> Result<()> {
        let file = match File::open(path) {
            Err(cause) if cause.kind() == NotFound => return Ok(()),
            opened => opened.map_err(Error::bad_input)?,
        };
        self.destination.absorbed = file.metadata().ok().map(Into::into);
        let (out, game) = (&mut self.proof.out, session.model().game().clone());
        let (sender, batches) = sync_channel::<Vec<Record>>(4);
        let certified = thread::scope(|scope| {
            let checker = thread::Builder::new().stack_size(CHECKER_STACK);
            let checker = checker.spawn_scoped(scope, move || check(file, &game, budget, &sender));
            let checker =
                checker.map_err(|e| Error::failed(format_args!("cannot start a thread: {e}")))?;
            // An error here drops the receiver, which ends the checker.
            batches
                .into_iter()
                .flatten()
                .try_for_each(|record| match record {
                    Record::Game(_) => Ok(()),
                    Record::Step(step) => {
                        session.restore(out.copy(&step, out.steps())?, &step, budget)
                    }
                    Record::Claim(node) => out.claim(node),
                    Record::Opening(node) => out.opening(node),
                })?;
            checker.join().unwrap_or_else(|panic| resume_unwind(panic))
        })?;
        let proved = Bounds::new(certified.last().lower(), certified.last().upper());
        for verdict in proved.beyond(self.proof.bounds()) {
            self.proof.note(None, verdict);
        }
        Ok(())
    }

    /// Adds the new bounds and lemmas to the proof.
    fn learn(
        &mut self,
        session: &mut Session,
        bounds: Bounds,
        evident: Bounds,
        budget: &Budget,
    ) -> Result<()> {
        let verdicts = bounds.beyond(self.proof.bounds());
        match session.save(verdicts, evident, &mut self.proof, budget) {
            // The steps written before a halt are still worth having.
            Err(error) if error.halt().is_some() => Ok(()),
            outcome => outcome,
        }
    }
}

/// Checks a checkpoint of `game`, and sends on the records that it accepts.
fn check(
    file: File,
    game: &Game,
    budget: &Budget,
    sender: &SyncSender<Vec<Record>>,
) -> Result<Certified> {
    let (mut batch, mut games) = (Vec::new(), 0);
    let certified = Verifier::new().replay(file, budget, |record| {
        if let Record::Game(stated) = &record {
            games += 1;
            if games > 1 || **stated != *game {
                refuse!("this checkpoint is for another game ({stated}); name another file");
            }
        }
        batch.push(record);
        if batch.len() == BATCH {
            let full = std::mem::replace(&mut batch, Vec::with_capacity(BATCH));
            sender.send(full).map_err(Error::failed)?;
        }
        Ok(())
    })?;
    sender.send(batch).map_err(Error::failed)?;
    Ok(certified)
}
