//! One thread's state while it searches. The two blocks are in `red` and `blue`.

use rustc_hash::FxHashMap;

use super::abstraction::SatBlock;
use super::atlas::{Atlas, Scout};
use super::class::{Arena, Class, ClassId};
use super::embedding::Embedder;
use super::lemma::{Lemma, Plan, Refutation};
use super::memory::Allowance;
use super::red::Choice;
use super::team::{Key, Team};
use crate::budget::Budget;
use crate::cells::Mask;
use crate::engine::Abstraction;
use crate::error::Halt;
use crate::spec::Player;

/// The positions and like steps between two looks at the budget and the other threads.
const POLL: u64 = 16;
/// A lemma that took this many positions is worth a place in a checkpoint.
pub(super) const MILESTONE: u64 = 500;

/// Why a search was abandoned. Its lemmas stay, so starting again loses little.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Stop {
    Halted(Halt),
    /// Lemmas must be forgotten first.
    Crowded,
    /// It has gone on long enough to be worth more threads.
    Outgrown,
    /// Another thread has settled a position above this one, or has stopped.
    Overtaken,
}

impl From<Halt> for Stop {
    fn from(halt: Halt) -> Self {
        Self::Halted(halt)
    }
}

pub(super) type Searched<T> = Result<T, Stop>;

/// What the threads of one search share.
#[derive(Clone, Copy)]
pub(super) struct Shared<'a, const W: usize> {
    pub(super) atlas: &'a Atlas<W>,
    pub(super) budget: &'a Budget,
    pub(super) allowance: &'a Allowance,
    /// With none, the SAT solver is never asked.
    pub(super) abstraction: Option<Abstraction>,
    pub(super) team: Option<&'a Team>,
    /// The positions after which a lone thread stops as `Outgrown`.
    pub(super) quota: u64,
}

/// What a thread leaves behind, and the buffers that it would only allocate again.
#[derive(Default)]
pub(super) struct Worker<const W: usize> {
    ticks: u64,
    pub(super) positions: u64,
    pub(super) sat_calls: u64,
    /// Costly lemmas that no checkpoint holds yet.
    pub(super) milestones: Vec<(Arena<W>, Lemma<W>)>,
    pub(super) embedder: Embedder,
    /// By cell, for whoever has just filled it.
    pub(super) rises: Vec<u64>,
    pub(super) nearly: Vec<f32>,
    /// By cell, why the move fails, in the labels of the class at hand. See `shrink`.
    pub(super) witnesses: Vec<Refutation<W>>,
}

/// Blue's position: his cells that are live in `class`, and the gain that Red needs, at least 1.
#[derive(Clone, Copy)]
pub(super) struct Node<'a, const W: usize> {
    pub(super) class: &'a Class<W>,
    pub(super) blue: Mask<W>,
    pub(super) need: u32,
}

impl<const W: usize> Node<'_, W> {
    #[inline(always)]
    pub(super) fn free(&self) -> Mask<W> {
        self.class.arena.live - self.blue
    }
}

/// A small number with a merit that is not negative. Sorting puts the greatest merit first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Rank(u64);

impl Rank {
    #[inline(always)]
    pub(super) fn new(merit: f32, item: usize) -> Self {
        Self(u64::from(!merit.to_bits()) << 32 | item as u64)
    }

    #[inline(always)]
    pub(super) fn item(self) -> usize {
        self.0 as u32 as usize
    }
}

pub(super) struct Search<'a, const W: usize> {
    pub(super) shared: Shared<'a, W>,
    pub(super) worker: &'a mut Worker<W>,
    pub(super) scout: Scout,
    /// A stack, with a run of untouched plans for each of Blue's open blocks.
    pub(super) plans: Vec<Plan<W>>,
    /// A stack, with a run of ranked cells for each of Blue's open blocks.
    pub(super) replies: Vec<Rank>,
    /// A stack, with a run for each of Red's open blocks.
    pub(super) choices: Vec<Choice<'a, W>>,
    /// One SAT problem per class, need and number of claims.
    pub(super) blocks: FxHashMap<(ClassId, u32, usize), SatBlock<W>>,
    /// Whether the last position with Red to move was refuted.
    pub(super) has_just_lost: bool,
    /// The open positions, kept only in a team.
    path: Vec<Key>,
    started_at: u64,
    /// The positions that `poll` has reported.
    reported: u64,
    /// What it has yet to report.
    new_lemmas: u64,
    new_bytes: usize,
}

impl<'a, const W: usize> Search<'a, W> {
    pub(super) fn new(shared: Shared<'a, W>, worker: &'a mut Worker<W>) -> Self {
        worker.rises.resize(64 * W, 0);
        worker.nearly.resize(64 * W, 0.0);
        worker.witnesses.resize(64 * W, Refutation::default());
        Self {
            shared,
            started_at: worker.positions,
            reported: worker.positions,
            worker,
            scout: Scout::new(shared.budget),
            plans: Vec::new(),
            replies: Vec::new(),
            choices: Vec::new(),
            blocks: FxHashMap::default(),
            has_just_lost: false,
            path: Vec::new(),
            new_lemmas: 0,
            new_bytes: 0,
        }
    }

    /// Readies the search to start from the root again.
    pub(super) fn rewind(&mut self) {
        self.plans.clear();
        self.replies.clear();
        self.choices.clear();
        self.path.clear();
    }

    /// Counts a position.
    #[inline(always)]
    pub(super) fn tick(&mut self) -> Searched<()> {
        self.worker.positions += 1;
        self.poll_seldom()
    }

    #[inline(always)]
    pub(super) fn poll_seldom(&mut self) -> Searched<()> {
        self.worker.ticks += 1;
        if self.worker.ticks.is_multiple_of(POLL) {
            self.poll()
        } else {
            Ok(())
        }
    }

    #[inline(never)]
    fn poll(&mut self) -> Searched<()> {
        let Shared {
            atlas,
            budget,
            allowance,
            team,
            quota,
            ..
        } = self.shared;
        let before = std::mem::replace(&mut self.reported, self.worker.positions);
        budget.add_work(self.reported - before, std::mem::take(&mut self.new_lemmas));
        let bytes = atlas.grow(std::mem::take(&mut self.new_bytes));
        if allowance.is_spent(bytes, budget) {
            return Err(Stop::Crowded);
        }
        budget.check()?;
        match team {
            Some(team)
                if team.is_dismissed() || self.path.iter().any(|&key| team.is_finished(key)) =>
            {
                Err(Stop::Overtaken)
            }
            None if self.worker.positions - self.started_at > quota => Err(Stop::Outgrown),
            _ => Ok(()),
        }
    }

    /// Whether another thread is searching this position.
    #[inline(always)]
    pub(super) fn is_taken(&self, node: Node<W>, mover: Player) -> bool {
        self.shared
            .team
            .is_some_and(|team| team.is_busy(Key::new(node.class.id, node.blue, mover)))
    }

    /// Tells the other threads that this one has begun on a position.
    #[inline(always)]
    pub(super) fn open(&mut self, node: Node<W>, mover: Player) {
        if let Some(team) = self.shared.team {
            let key = Key::new(node.class.id, node.blue, mover);
            team.start(key);
            self.path.push(key);
        }
    }

    /// Tells them that it has settled the last position that it opened.
    #[inline(always)]
    pub(super) fn close(&mut self) {
        if let (Some(team), Some(key)) = (self.shared.team, self.path.pop()) {
            team.finish(key);
        }
    }

    /// Stores a lemma that took `work` positions to find.
    #[inline(always)]
    pub(super) fn learn(&mut self, class: &Class<W>, lemma: Lemma<W>, work: u64) {
        self.new_lemmas += 1;
        self.new_bytes += class.learn(lemma, work, &mut self.worker.embedder);
        if work >= MILESTONE {
            self.worker.milestones.push((class.arena, lemma));
        }
    }
}
