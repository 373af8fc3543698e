//! Runs searches to their end: starts threads, and forgets lemmas when memory is short.

use std::num::NonZeroUsize;
use std::thread;

use super::atlas::Atlas;
use super::board::Board;
use super::class::Arena;
use super::lemma::Lemma;
use super::memory::Allowance;
use super::prove::{Failure, Prover, Proving, Written};
use super::search::{Node, Search, Searched, Shared, Stop, Worker};
use super::team::Team;
use crate::budget::Budget;
use crate::cells::Mask;
use crate::certificate::Writer;
use crate::engine::{Abstraction, Options};
use crate::error::{Error, Halt, Result};

/// A search shorter than this is over before another thread could help.
const SOLO_POSITIONS: u64 = 2000;
/// If memory fills up again within this many positions, forgetting is not enough.
const FEWEST_POSITIONS: u64 = 500;

/// A position, as the engine sees it.
#[derive(Clone, Copy)]
pub(super) struct Question<const W: usize> {
    /// Blue's cells count as live, so that his openings share their lemmas.
    pub(super) arena: Arena<W>,
    pub(super) blue: Mask<W>,
    /// The claims that Blue makes before Red moves.
    pub(super) claims: usize,
    pub(super) need: u32,
}

pub(super) struct Driver<const W: usize> {
    pub(super) atlas: Atlas<W>,
    pub(super) allowance: Allowance,
    abstraction: Abstraction,
    threads: NonZeroUsize,
    pub(super) solo_positions: u64,
    /// Never empty. The first also works alone.
    pub(super) workers: Vec<Worker<W>>,
    positions_at_forgetting: u64,
}

/// Starts a thread with room for a search as deep as the board is large.
pub(super) fn spawn<'scope, const W: usize, T: Send + 'scope>(
    scope: &'scope thread::Scope<'scope, '_>,
    work: impl FnOnce() -> T + Send + 'scope,
) -> Result<thread::ScopedJoinHandle<'scope, T>> {
    let builder = thread::Builder::new().stack_size((8 * W) << 20);
    builder
        .spawn_scoped(scope, work)
        .map_err(|cause| Error::failed(format_args!("cannot start a thread: {cause}")))
}

fn join<T>(handle: thread::ScopedJoinHandle<T>) -> T {
    handle
        .join()
        .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

/// Runs `work`, on a thread of its own unless the board is small enough for any stack.
pub(super) fn with_stack<const W: usize, T: Send>(work: impl FnOnce() -> T + Send) -> Result<T> {
    if W <= 2 {
        return Ok(work());
    }
    thread::scope(|scope| spawn::<W, T>(scope, work).map(join))
}

impl<'a, const W: usize> Search<'a, W> {
    fn answer(&mut self, question: &Question<W>) -> Searched<Lemma<W>> {
        let step = self.shared.atlas.enter(question.arena, &mut self.scout)?;
        let node = Node {
            class: step.class,
            blue: step.carry(question.blue),
            need: question.need,
        };
        loop {
            if let Some(refutation) = self.stored_defence(node, question.claims) {
                return Ok(Lemma::Refutation(refutation));
            }
            match self.blue(node, question.claims) {
                Err(Stop::Overtaken) if !self.shared.team.is_some_and(Team::is_dismissed) => {
                    self.rewind()
                }
                outcome => return outcome,
            }
        }
    }
}

impl<const W: usize> Driver<W> {
    pub(super) fn new(board: Board<W>, options: &Options, budget: &Budget) -> Self {
        Self {
            atlas: Atlas::new(board),
            allowance: Allowance::new(budget),
            abstraction: options.abstraction,
            threads: options.threads,
            solo_positions: SOLO_POSITIONS,
            workers: vec![Worker::default()],
            positions_at_forgetting: 0,
        }
    }

    pub(super) fn total(&self, count: impl Fn(&Worker<W>) -> u64) -> u64 {
        self.workers.iter().map(count).sum()
    }

    /// A plan or a refutation. Only its value has a meaning outside the search.
    pub(super) fn decide(&mut self, question: &Question<W>, budget: &Budget) -> Result<Lemma<W>> {
        let quota = if self.threads.get() > 1 {
            self.solo_positions
        } else {
            u64::MAX
        };
        let mut outcome = self.alone(Some(self.abstraction), quota, budget, |search| {
            search.answer(question)
        })?;
        loop {
            match outcome {
                Ok(lemma) => return Ok(lemma),
                Err(stop) => self.recover(stop, budget)?,
            }
            outcome = match self.threads.get() {
                1 => self.alone(Some(self.abstraction), quota, budget, |search| {
                    search.answer(question)
                })?,
                _ => self.together(question, budget)?,
            };
        }
    }

    /// Runs a prover to its end.
    pub(super) fn prove<T: Send>(
        &mut self,
        written: &mut Written<W>,
        out: &mut Writer,
        budget: &Budget,
        work: impl Fn(&mut Prover<W>) -> Proving<T> + Sync,
    ) -> Result<T> {
        loop {
            written.follow_forgetting(self.atlas.forgettings);
            match self.alone(None, u64::MAX, budget, |search| {
                work(&mut Prover {
                    search,
                    written,
                    out,
                })
            })? {
                Ok(result) => return Ok(result),
                Err(Failure::Stopped(stop)) => self.recover(stop, budget)?,
                Err(Failure::Failed(error)) => return Err(error),
            }
        }
    }

    fn alone<T: Send>(
        &mut self,
        abstraction: Option<Abstraction>,
        quota: u64,
        budget: &Budget,
        work: impl FnOnce(&mut Search<W>) -> T + Send,
    ) -> Result<T> {
        let shared = Shared {
            atlas: &self.atlas,
            budget,
            allowance: &self.allowance,
            abstraction,
            team: None,
            quota,
        };
        let worker = &mut self.workers[0];
        with_stack::<W, T>(move || work(&mut Search::new(shared, worker)))
    }

    fn together(&mut self, question: &Question<W>, budget: &Budget) -> Result<Searched<Lemma<W>>> {
        self.workers
            .resize_with(self.threads.get(), Worker::default);
        let team = &Team::new();
        let shared = Shared {
            atlas: &self.atlas,
            budget,
            allowance: &self.allowance,
            abstraction: Some(self.abstraction),
            team: Some(team),
            quota: u64::MAX,
        };
        let outcomes: Result<Vec<_>> = thread::scope(|scope| {
            let start = |worker| {
                let work = move || {
                    let outcome = Search::new(shared, worker).answer(question);
                    team.dismiss();
                    outcome
                };
                spawn::<W, _>(scope, work).inspect_err(|_| team.dismiss())
            };
            let handles: Result<Vec<_>> = self.workers.iter_mut().map(start).collect();
            Ok(handles?.into_iter().map(join).collect())
        });
        let telling = |outcome: &Searched<_>| match outcome {
            Ok(_) => 0,
            Err(Stop::Overtaken) => 2,
            Err(_) => 1,
        };
        Ok(outcomes?
            .into_iter()
            .min_by_key(telling)
            .unwrap_or(Err(Stop::Overtaken)))
    }

    /// Deals with what stopped a search, so that it can start again.
    fn recover(&mut self, stop: Stop, budget: &Budget) -> Result<()> {
        match stop {
            Stop::Halted(halt) => Err(halt.into()),
            Stop::Outgrown | Stop::Overtaken => Ok(()),
            Stop::Crowded => {
                let positions = self.total(|worker| worker.positions);
                let since =
                    positions - std::mem::replace(&mut self.positions_at_forgetting, positions);
                if self.atlas.forgettings > 0 && since < FEWEST_POSITIONS {
                    return Err(Halt::Memory.into());
                }
                self.atlas.forget_down_to(self.allowance.make_room(budget));
                Ok(())
            }
        }
    }
}
