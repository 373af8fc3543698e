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

use rustc_hash::FxHashMap;

use super::destination::Destination;
use super::session::{Goal, Session};
use super::solution::Solution;
use super::solver::Solver;
use crate::bounds::Bounds;
use crate::budget::{Budget, halt_of, is_out_of_memory};
use crate::certificate::{Record, Step};
use crate::check::{Certified, replay};
use crate::error::{Error, Halt, Result, refuse};
use crate::game::Position;
use crate::spec::Game;

/// Saves are an eighth of the time so far apart, within these limits.
const SHORTEST: Duration = Duration::from_millis(250);
const LONGEST: Duration = Duration::from_secs(60);
/// The records that go at once from the thread that checks a file to the one that learns from it.
const BATCH: usize = 256;
/// As much as a main thread has.
const CHECKER_STACK: usize = 8 << 20;

pub(super) struct Checkpoint {
    /// Its proof has every step so far, so that a save has only the new ones to work out.
    pub file: Destination,
    /// What stopped the loading. The file is then left as it is, since it holds more than was read.
    halt: Option<Halt>,
    /// Whether a bound came from the file.
    is_resumed: bool,
    loaded_steps: Option<u32>,
}

impl Checkpoint {
    pub fn open(path: &Path) -> Result<Self> {
        Ok(Self {
            file: Destination::open(path)?,
            halt: None,
            is_resumed: false,
            loaded_steps: None,
        })
    }

    /// Whether a bound came from the file, and the proof still holds it.
    pub fn is_resumed_whole(&self) -> bool {
        self.is_resumed && self.file.status.is_ok()
    }

    /// Drops the proof so far. The next save will weigh the new one against the file.
    pub fn start_afresh(&mut self, game: &Game) {
        self.file.take();
        self.file.write(|proof| proof.game(game));
    }

    /// Checks the file, if there is one, and has the session learn from it.
    pub fn load(
        &mut self,
        session: &mut Session,
        position: &Position,
        budget: &Budget,
    ) -> Result<()> {
        self.file.proof.game(session.model().game())?;
        let mut loaded = self.read(session, position, true, budget);
        if is_out_of_memory(&loaded) {
            // The lemmas do not fit, so the run is over. The file's bounds may still be checked.
            session.restart()?;
            self.start_afresh(session.model().game());
            let grace = budget.grace_period(Duration::ZERO);
            loaded = self.read(session, position, false, &grace).and(loaded);
        }
        self.halt = halt_of(loaded).map_err(|error| error.at(self.file.path.display()))?;
        Ok(())
    }

    fn read(
        &mut self,
        session: &mut Session,
        position: &Position,
        restores: bool,
        budget: &Budget,
    ) -> Result<()> {
        let file = match File::open(&self.file.path) {
            Err(cause) if cause.kind() == NotFound => return Ok(()),
            opened => opened.map_err(Error::bad_input)?,
        };
        let evident = session.evident_bounds(position, budget)?;
        self.file.absorbed = file.metadata().ok().map(Into::into);
        let (proof, game) = (&mut self.file.proof, session.model().game().clone());
        // The steps that are about the opening, and what those that the file marks come to.
        let (mut verdicts, mut opening) = (FxHashMap::default(), proof.bounds());
        let learn = |record| match record {
            Record::Game(_) => Ok(()),
            Record::Step(step) => {
                let number = proof.out.copy(&step, proof.out.steps())?;
                if let Step::Node(node) = &step
                    && proof.opening.as_ref() == Some(&node.state)
                {
                    verdicts.insert(number, node.bound);
                }
                match restores {
                    true => session.restore(number, &step, budget),
                    false => Ok(()),
                }
            }
            Record::Claim(node) => proof.out.claim(node),
            Record::Opening(node) => {
                let verdict = verdicts.get(&node.number());
                opening = verdict.map_or(opening, |&bound| opening.with(bound));
                proof.out.opening(node)
            }
        };
        let (sender, batches) = sync_channel::<Vec<Record>>(4);
        let certified = thread::scope(|scope| {
            let checker = thread::Builder::new().stack_size(CHECKER_STACK);
            let checker = checker.spawn_scoped(scope, move || check(file, &game, budget, &sender));
            let checker =
                checker.map_err(|e| Error::failed(format_args!("cannot start a thread: {e}")))?;
            // An error here drops the receiver, which ends the checker.
            batches.into_iter().flatten().try_for_each(learn)?;
            checker.join().unwrap_or_else(|panic| resume_unwind(panic))
        })?;
        let proved = (proof.opening.as_ref()).map_or(certified.bounds(), |_| opening);
        for verdict in proved.beyond(proof.bounds()) {
            proof.note(verdict);
        }
        self.is_resumed = !proved.contains(evident);
        self.loaded_steps = Some(proof.out.steps());
        Ok(())
    }

    /// Works on `position` in time slices, with a save between them. A save that fails ends the
    /// work, with the bounds so far.
    pub fn solve(
        &mut self,
        session: &mut Session,
        position: &Position,
        goal: Goal,
        budget: &Budget,
        solver: &Solver,
    ) -> Result<Solution> {
        let evident = session.evident_bounds(position, budget);
        let saved = self.file.proof.bounds();
        self.halt = self.halt.or(evident.err());
        let (model, mut bounds) = (session.model(), saved.and(evident.unwrap_or(saved)));
        if self.halt.is_some() {
            let is_done = self.is_resumed && goal.is_met(bounds);
            return Ok(session.solution(bounds, self.halt.filter(|_| !is_done), budget));
        }
        self.file.write(|proof| {
            bounds.beyond(saved).try_for_each(|verdict| {
                let node = proof.out.add(model.settled(position, verdict))?;
                proof.claim(node, verdict)
            })
        });
        bounds = session.capped(position, bounds);
        self.file
            .write(|proof| session.claim_invariant(bounds, proof));
        if !goal.is_met(bounds) {
            session.prepare(budget)?;
        }
        let mut copying = Duration::ZERO;
        while self.file.status.is_ok() {
            let length = (budget.elapsed() / 8).clamp(SHORTEST, LONGEST);
            let slice = budget.slice(length.max(10 * copying));
            match halt_of(session.narrow(position, &mut bounds, goal, &slice))? {
                Some(Halt::SliceEnd) => {}
                halt => return Ok(session.solution(bounds, halt, budget)),
            }
            // The steps written before a halt are still worth having.
            let proving = solver.budget_for_proofs(budget);
            (self.file)
                .write(|proof| halt_of(session.save(position, bounds, proof, &proving)).map(drop));
            let before = budget.elapsed();
            _ = self.file.save(solver, budget);
            copying = budget.elapsed() - before;
        }
        Ok(session.solution(bounds, None, budget))
    }

    /// The last save. Gives the halt that kept any of `bounds` out of the proof.
    pub fn finish(
        &mut self,
        session: &mut Session,
        position: &Position,
        bounds: Bounds,
        search: &Budget,
        solver: &Solver,
    ) -> Option<Halt> {
        let (budget, mut halt) = (solver.budget_for_proofs(search), None);
        if self.halt.is_none() {
            self.file.write(|proof| {
                halt_of(session.save(position, bounds, proof, &budget))?;
                halt = session.claim_all(position, bounds, proof, &budget)?;
                Ok(())
            });
            if self.loaded_steps != Some(self.file.proof.out.steps()) {
                _ = self.file.save(solver, search);
            }
        }
        halt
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
    let certified = replay(file, budget, |record| {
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
