//! Runs searches to their end: starts threads, and forgets lemmas when memory is short.

use std::num::NonZeroUsize;
use std::sync::Arc;

use super::lemma::Lemma;
use super::node::{Node, Question};
use super::prove::{Failure, Prover, Proving};
use super::refiner::{Context, Refiner, ThreadState};
use super::table::ClassTable;
use super::written::Written;
use crate::budget::Budget;
use crate::certificate::Writer;
use crate::engine::cegar::memory::Allowance;
use crate::engine::cegar::setting::Setting;
use crate::engine::options::{Abstraction, Options};
use crate::engine::parallel::peers::Peers;
use crate::engine::parallel::team::{SOLO_POSITIONS, Searched, Stop, escort, race, with_stack};
use crate::error::{Halt, Result};

/// If memory fills up again within this many positions, forgetting is not enough.
const FEWEST_POSITIONS: u64 = 500;

pub(super) struct Driver<const W: usize> {
    pub(super) classes: ClassTable<W>,
    pub(super) allowance: Allowance,
    abstraction: Abstraction,
    threads: NonZeroUsize,
    pub(super) peers: Option<Arc<Peers>>,
    pub(super) solo_positions: u64,
    /// Never empty. The first also works alone.
    pub(super) thread_states: Vec<ThreadState<W>>,
    positions_at_forgetting: u64,
    /// The last question, if a limit cut it short.
    unanswered: Option<Question<W>>,
}

/// What the other threads do while one writes a proof.
#[derive(Clone, Copy)]
pub(super) enum Meanwhile {
    Rest,
    /// They go on with the unanswered question, so that a checkpoint costs the time of one thread.
    Search,
}

impl<'a, const W: usize> Refiner<'a, W> {
    fn answer(&mut self, question: &Question<W>) -> Searched<Lemma<W>> {
        let step = self
            .context
            .classes
            .enter(question.arena, &mut self.scratch)?;
        let node = Node {
            class: step.class,
            blue: step.carry(question.blue),
            need: question.need,
        };
        let root = self.mark();
        loop {
            if let Some(refutation) = self.stored_defence(node, question.claims) {
                return Ok(Lemma::Refutation(refutation));
            }
            match self.blue(node, question.claims) {
                Err(Stop::Overtaken) if !self.handle.is_dismissed() => self.rewind(root),
                outcome => return outcome,
            }
        }
    }
}

impl<const W: usize> Driver<W> {
    pub(super) fn new(setting: Setting<W>, options: &Options, budget: &Budget) -> Self {
        Self {
            classes: ClassTable::new(setting),
            allowance: Allowance::new(budget),
            abstraction: options.abstraction,
            threads: options.threads,
            peers: options.peers.clone(),
            solo_positions: SOLO_POSITIONS,
            thread_states: vec![ThreadState::default()],
            positions_at_forgetting: 0,
            unanswered: None,
        }
    }

    pub(super) fn total(&self, count: impl Fn(&ThreadState<W>) -> u64) -> u64 {
        self.thread_states.iter().map(count).sum()
    }

    /// A plan or a refutation. Only its value has a meaning outside the search.
    pub(super) fn decide(&mut self, question: &Question<W>, budget: &Budget) -> Result<Lemma<W>> {
        let quota = if self.threads.get() > 1 {
            self.solo_positions
        } else {
            u64::MAX
        };
        let mut is_alone = self.peers.is_none();
        self.unanswered = Some(*question);
        loop {
            let outcome = if is_alone {
                let answer = |refiner: &mut Refiner<W>| refiner.answer(question);
                self.alone(Some(self.abstraction), quota, budget, answer)?
            } else {
                self.together(question, budget)?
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
        let outcome = self.alone(None, u64::MAX, budget, |refiner| refiner.poll())?;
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
            let prove = |refiner: &mut Refiner<W>| {
                work(&mut Prover {
                    refiner,
                    written,
                    out,
                })
            };
            let outcome = match (meanwhile, self.unanswered) {
                (Meanwhile::Search, Some(question)) if self.thread_states.len() > 1 => {
                    self.beside_search(&question, budget, prove)?
                }
                _ => self.alone(None, u64::MAX, budget, prove)?,
            };
            match outcome {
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
        work: impl FnOnce(&mut Refiner<W>) -> T + Send,
    ) -> Result<T> {
        let context = Context {
            classes: &self.classes,
            budget,
            allowance: &self.allowance,
            abstraction,
            team: None,
            peers: self.peers.as_deref(),
            quota,
        };
        let thread = &mut self.thread_states[0];
        with_stack(W, move || work(&mut Refiner::new(context, thread)))
    }

    fn together(&mut self, question: &Question<W>, budget: &Budget) -> Result<Searched<Lemma<W>>> {
        self.thread_states
            .resize_with(self.threads.get(), ThreadState::default);
        race(W, &mut self.thread_states, |team, thread| {
            let context = Context {
                classes: &self.classes,
                budget,
                allowance: &self.allowance,
                abstraction: Some(self.abstraction),
                team: Some(team),
                peers: self.peers.as_deref(),
                quota: u64::MAX,
            };
            Refiner::new(context, thread).answer(question)
        })
    }

    /// Runs `work` at the first thread state. The others search until it ends, and keep what they learn.
    fn beside_search<T: Send>(
        &mut self,
        question: &Question<W>,
        budget: &Budget,
        work: impl FnOnce(&mut Refiner<W>) -> T + Send,
    ) -> Result<T> {
        let alone = Context {
            classes: &self.classes,
            budget,
            allowance: &self.allowance,
            abstraction: None,
            team: None,
            peers: self.peers.as_deref(),
            quota: u64::MAX,
        };
        let abstraction = Some(self.abstraction);
        let (first, others) = self.thread_states.split_at_mut(1);
        escort(
            W,
            || work(&mut Refiner::new(alone, &mut first[0])),
            others,
            |team, thread| {
                let context = Context {
                    abstraction,
                    team: Some(team),
                    ..alone
                };
                // Whatever stops them will stop the next search too, and is dealt with there.
                _ = Refiner::new(context, thread).answer(question);
            },
        )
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
                if self.classes.forgettings > 0 && since < FEWEST_POSITIONS {
                    return Err(Halt::Memory.into());
                }
                self.classes
                    .forget_down_to(self.allowance.make_room(budget));
                Ok(())
            }
        }
    }
}
