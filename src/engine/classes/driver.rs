//! Runs searches to their end: starts threads, and forgets lemmas when memory is short.

use std::num::NonZeroUsize;
use std::sync::Arc;
use std::time::Duration;

use super::broadening::Breadth;
use super::lemma::Lemma;
use super::node::Question;
use super::prove::{Failure, Prover, Proving};
use super::refiner::{Context, Refiner, ThreadState};
use super::table::ClassTable;
use super::written::Written;
use crate::budget::Budget;
use crate::certificate::Writer;
use crate::engine::cegar::memory::Allowance;
use crate::engine::cegar::setting::Setting;
use crate::engine::options::Options;
use crate::engine::parallel::peers::Peers;
use crate::engine::parallel::team::{Searched, Stop, Team, escort, race, with_stack};
use crate::error::{Halt, Result};

/// If memory fills up again within this many positions, forgetting is not enough.
const FEWEST_POSITIONS: u64 = 500;
/// A position on a large board can take a millisecond, so a thread is alone for no longer than this.
const SOLO_TIME: Duration = Duration::from_millis(5);

pub(super) struct Driver<const W: usize> {
    pub(super) classes: ClassTable<W>,
    pub(super) allowance: Allowance,

    threads: NonZeroUsize,
    pub(super) peers: Option<Arc<Peers>>,

    /// Never empty. The first also works alone.
    pub(super) thread_states: Vec<ThreadState<W>>,
    positions_at_forgetting: u64,
    last_need: u32,
    /// The last question, if a limit cut it short.
    unanswered: Option<Question<W>>,
}

/// What the other threads do while one writes a proof.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Meanwhile {
    Rest,
    /// They go on with the unanswered question, so that a checkpoint costs the time of one thread.
    Search,
}

impl<const W: usize> Context<'_, W> {
    /// One thread's search, until it has the answer or has passed its `quota`.
    fn search(
        self,
        team: Option<&Team>,
        quota: Option<(u64, Duration)>,
        thread: &mut ThreadState<W>,
        question: &Question<W>,
    ) -> Searched<Lemma<W>> {
        let context = Context {
            is_proving: false,
            team,
            quota,
            ..self
        };
        let mut refiner = Refiner::new(context, thread);
        let node = question.node(&refiner.enter(question.arena)?);
        refiner.root_need = node.need;
        let root = refiner.stack_mark();
        let mut passes = Breadth::passes(refiner.setting).iter();
        refiner.breadth = passes.next().copied().unwrap_or_default();
        loop {
            let outcome = match refiner.stored_defence(node, question.claims) {
                Some(refutation) => Ok(Lemma::Refutation(refutation)),
                None => refiner.blue(node, question.claims),
            };
            match outcome {
                Err(Stop::Overtaken) if !refiner.handle.is_dismissed() => refiner.rewind(root),
                Ok(lemma) if !lemma.is_proved() => {
                    refiner.breadth = passes.next().copied().unwrap_or_default()
                }
                outcome => return outcome,
            }
        }
    }
}

impl<const W: usize> Driver<W> {
    pub(super) fn new(setting: Setting<W>, options: &Options, budget: &Budget) -> Self {
        Self {
            classes: ClassTable::new(setting, budget),
            allowance: Allowance::new(budget),

            threads: options.threads,
            peers: options.peers.clone(),

            thread_states: vec![ThreadState::default()],
            positions_at_forgetting: 0,
            last_need: 0,
            unanswered: None,
        }
    }

    pub(super) fn total(&self, count: impl Fn(&ThreadState<W>) -> u64) -> u64 {
        self.thread_states.iter().map(count).sum()
    }

    /// A plan or a refutation. Only its value has a meaning outside the search.
    pub(super) fn decide(&mut self, question: &Question<W>, budget: &Budget) -> Result<Lemma<W>> {
        let solo = (
            self.classes.setting.tuning.solo_positions,
            budget.elapsed() + SOLO_TIME,
        );
        let quota = (self.threads.get() > 1).then_some(solo);
        let mut is_alone = self.peers.is_none();
        self.unanswered = Some(*question);
        // The tablebases for another need are of little use.
        if std::mem::replace(&mut self.last_need, question.need) != question.need
            && self.classes.room.is_cluttered()
        {
            self.classes.drop_tablebases();
        }
        loop {
            if !is_alone {
                (self.thread_states).resize_with(self.threads.get(), ThreadState::default);
            }
            let (context, threads) = self.parts(budget);
            let outcome = match is_alone {
                true => with_stack(W, || context.search(None, quota, &mut threads[0], question))?,
                false => race(W, threads, |team, thread| {
                    context.search(Some(team), None, thread, question)
                })?,
            };
            match outcome {
                Ok(lemma) => {
                    self.unanswered = None;
                    return Ok(lemma);
                }
                Err(stop) => self.recover(stop, budget)?,
            }
            is_alone &= self.threads.get() == 1;
        }
    }

    /// Takes in what other ranks have sent.
    pub(super) fn listen(&mut self, budget: &Budget) -> Result<()> {
        let (context, threads) = self.parts(budget);
        let outcome = Refiner::new(context, &mut threads[0]).poll();
        outcome.or_else(|stop| self.recover(stop, budget))
    }

    /// Runs a prover to its end.
    pub(super) fn prove<T: Send>(
        &mut self,
        written: &mut Written<W>,
        out: &mut Writer,
        budget: &Budget,
        meanwhile: Meanwhile,
        work: impl Fn(&mut Prover<W>) -> Proving<T> + Sync,
    ) -> Result<T> {
        loop {
            written.follow_forgetting(self.classes.forgettings);
            let unanswered = self.unanswered.filter(|_| meanwhile == Meanwhile::Search);
            let (context, threads) = self.parts(budget);
            let (first, others) = threads.split_at_mut(1);
            let prove = || {
                let refiner = &mut Refiner::new(context, &mut first[0]);
                work(&mut Prover {
                    refiner,
                    written,
                    out,
                })
            };
            let outcome = match unanswered.filter(|_| !others.is_empty()) {
                // Whatever stops the others will stop the next search too, and is dealt with there.
                Some(question) => escort(W, prove, others, |team, thread| {
                    _ = context.search(Some(team), None, thread, &question);
                })?,
                None => with_stack(W, prove)?,
            };
            match outcome {
                Ok(result) => return Ok(result),
                Err(Failure::Stopped(stop)) => self.recover(stop, budget)?,
                Err(Failure::Failed(error)) => return Err(error),
            }
        }
    }

    /// The context of a lone thread that writes proofs, and the state of each thread.
    fn parts<'a>(&'a mut self, budget: &'a Budget) -> (Context<'a, W>, &'a mut [ThreadState<W>]) {
        let context = Context {
            classes: &self.classes,
            budget,
            allowance: &self.allowance,
            is_proving: true,
            team: None,
            peers: self.peers.as_deref(),
            quota: None,
        };
        (context, &mut self.thread_states)
    }

    /// Deals with what stopped a search, so that it can start again.
    fn recover(&mut self, stop: Stop, budget: &Budget) -> Result<()> {
        match stop {
            Stop::Halted(halt) => Err(halt.into()),
            Stop::Outgrown | Stop::Overtaken => Ok(()),
            Stop::Crowded => {
                // What other ranks send takes memory too, and stands for their positions.
                let heard = self.peers.as_ref().map_or(0, |peers| peers.facts_taken());
                let positions = self.total(|thread| thread.positions) + heard;
                let since =
                    positions - std::mem::replace(&mut self.positions_at_forgetting, positions);
                // Tablebases fill memory in few positions, so it first tries without them.
                if self.classes.forgettings > 0
                    && since < FEWEST_POSITIONS
                    && !self.classes.room.close()
                {
                    return Err(Halt::Memory.into());
                }
                self.classes
                    .forget_down_to(self.allowance.make_room(budget));
                Ok(())
            }
        }
    }
}
