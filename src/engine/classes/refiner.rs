//! One thread's state while it searches. The two blocks are in `red` and `blue`.

use std::time::Duration;

use rustc_hash::FxHashMap;

use super::broadening::Breadth;
use super::class::{Class, ClassId};
use super::lemma::{Lemma, Plan, Refutation};
use super::node::Choice;
use super::shared::{Finding, SharedLemma};
use super::table::{ClassTable, Reached, Scratch};
use super::truth_table::Tile;
use crate::budget::Budget;
use crate::engine::cegar::abstraction::SatBlock;
use crate::engine::cegar::arena::Arena;
use crate::engine::cegar::memory::Allowance;
use crate::engine::cegar::outcome::MILESTONE;
use crate::engine::cegar::setting::Setting;
use crate::engine::tuning::CegarTuning;

use crate::engine::order::Rank;
use crate::engine::parallel::handle::{Depth, WorkerHandle};
use crate::engine::parallel::peers::Peers;
use crate::engine::parallel::team::{Searched, Stop, Team};

/// The positions and like steps between two looks at the budget and the other threads.
const POLL: u64 = 16;

/// What the threads of one search share.
#[derive(Clone, Copy)]
pub(super) struct Context<'a, const W: usize> {
    pub(super) classes: &'a ClassTable<W>,
    pub(super) budget: &'a Budget,
    pub(super) allowance: &'a Allowance,
    /// A proof must list the lemmas that a result rests on. The SAT solver and tablebases do not.
    pub(super) is_proving: bool,
    pub(super) team: Option<&'a Team>,
    pub(super) peers: Option<&'a Peers>,
    /// The positions, and the time on the budget's clock, after which a lone thread stops as `Outgrown`.
    pub(super) quota: Option<(u64, Duration)>,
}

/// What a thread leaves behind, and the buffers that it would only allocate again.
#[derive(Default)]
pub(super) struct ThreadState<const W: usize> {
    ticks: u64,
    pub(super) positions: u64,
    pub(super) sat_calls: u64,
    /// The classes searched for a ceiling.
    pub(super) solo_steps: u64,
    /// The work that went into positions with a handicap, and found no plan.
    pub(super) lost_to_handicaps: u64,
    /// Costly lemmas that no checkpoint holds yet.
    pub(super) milestones: Vec<(Arena<W>, Lemma<W>)>,
    /// Made for the first tablebase.
    pub(super) tile: Option<Box<Tile>>,

    // The rest are by cell. Each is filled and read within one call that searches nothing, so
    // none holds anything between uses.
    /// How much Red's claim raises the potential.
    pub(super) rises: Vec<u64>,
    /// The stored cores that lack little, and hold the cell.
    pub(super) nearly: Vec<u32>,
    /// The witnesses that use one of Blue's cells, or a count of the plans that do without a free one.
    pub(super) uses: Vec<u32>,
    /// Why the move fails, in the labels of the class at hand. See `shrink`.
    pub(super) witnesses: Vec<Refutation<W>>,
}

impl<const W: usize> ThreadState<W> {
    #[inline(always)]
    pub(super) fn work(&self) -> u64 {
        self.positions + self.solo_steps
    }
}

/// How far a thread's stacks reach.
#[derive(Clone, Copy)]
pub(super) struct StackMark {
    pub(super) plans: usize,
    replies: usize,
    choices: usize,
    pub(super) depth: Depth,
}

pub(super) struct Refiner<'a, const W: usize> {
    pub(super) context: Context<'a, W>,
    pub(super) setting: &'a Setting<W>,
    pub(super) tuning: &'a CegarTuning,
    pub(super) thread: &'a mut ThreadState<W>,
    pub(super) scratch: Scratch,
    /// A stack, with a run of untouched plans for each of Blue's open blocks.
    pub(super) plans: Vec<Plan<W>>,
    /// A stack, with a run of ranked cells for each of Blue's open blocks.
    pub(super) replies: Vec<Rank>,
    /// A stack, with a run for each of Red's open blocks.
    pub(super) choices: Vec<Choice<'a, W>>,
    /// One SAT problem per class, need and number of claims.
    pub(super) blocks: FxHashMap<(ClassId, u32, usize), SatBlock<W>>,
    pub(super) breadth: Breadth,
    /// That of the question, or 1 in a proof.
    pub(super) root_need: u32,
    /// Whether the last position with Red to move was refuted.
    pub(super) has_just_lost: bool,
    pub(super) handle: WorkerHandle<'a>,
    /// The [`work`](ThreadState::work) after which a try with a handicap stops as `Outgrown`.
    pub(super) most_work: u64,
    started_at: u64,
    /// The positions that `poll` has reported.
    reported: u64,
    /// What it has yet to report.
    new_lemmas: u64,
    pub(super) new_bytes: usize,
}

impl<'a, const W: usize> Refiner<'a, W> {
    pub(super) fn new(context: Context<'a, W>, thread: &'a mut ThreadState<W>) -> Self {
        thread.rises.resize(64 * W, 0);
        thread.uses.resize(64 * W, 0);
        thread.nearly.resize(64 * W, 0);
        thread.witnesses.resize(64 * W, Refutation::default());
        Self {
            context,
            setting: &context.classes.setting,
            tuning: &context.classes.setting.tuning,
            started_at: thread.positions,
            reported: thread.positions,
            thread,
            scratch: Scratch::new(&context.classes.setting.tuning, context.budget),
            plans: Vec::new(),
            replies: Vec::new(),
            choices: Vec::new(),
            blocks: FxHashMap::default(),
            breadth: Breadth::FULL,
            root_need: 1,
            has_just_lost: false,
            handle: WorkerHandle::new(context.team, context.peers),
            most_work: u64::MAX,
            new_lemmas: 0,
            new_bytes: 0,
        }
    }

    /// Where Red's claim of a live cell leads.
    #[inline(always)]
    pub(super) fn step(&mut self, from: &Class<W>, cell: usize) -> Reached<'a, W> {
        self.context.classes.step(from, cell, &mut self.scratch)
    }

    pub(super) fn enter(&mut self, arena: Arena<W>) -> Reached<'a, W> {
        self.context.classes.enter(arena, &mut self.scratch)
    }

    #[inline(always)]
    pub(super) fn stack_mark(&self) -> StackMark {
        StackMark {
            plans: self.plans.len(),
            replies: self.replies.len(),
            choices: self.choices.len(),
            depth: self.handle.depth(),
        }
    }

    /// Readies the search to start again from where it was.
    pub(super) fn rewind(&mut self, to: StackMark) {
        self.plans.truncate(to.plans);
        self.replies.truncate(to.replies);
        self.choices.truncate(to.choices);
        self.handle.retreat(to.depth);
    }

    /// Counts a position.
    #[inline(always)]
    pub(super) fn tick(&mut self) -> Searched<()> {
        self.thread.positions += 1;
        self.poll_seldom()
    }

    #[inline(always)]
    pub(super) fn poll_seldom(&mut self) -> Searched<()> {
        self.thread.ticks += 1;
        if self.thread.ticks.is_multiple_of(POLL) {
            self.poll()
        } else {
            Ok(())
        }
    }

    #[inline(never)]
    pub(super) fn poll(&mut self) -> Searched<()> {
        let (classes, budget) = (self.context.classes, self.context.budget);
        self.handle.exchange(|shared: SharedLemma<W>| {
            self.new_bytes += classes.receive(shared, &mut self.scratch.embedder);
            if let Finding::Lemma { lemma, work } = shared.finding
                && work >= MILESTONE
                && lemma.is_proved()
                && classes.is_saved
            {
                self.thread.milestones.push((shared.arena, lemma));
            }
        });
        let before = std::mem::replace(&mut self.reported, self.thread.positions);
        budget.add_work(self.reported - before, std::mem::take(&mut self.new_lemmas));
        let bytes = classes.grow(std::mem::take(&mut self.new_bytes));
        if self.context.allowance.is_spent(bytes, budget) {
            return Err(Stop::Crowded);
        }
        budget.check()?;
        let is_passed = |(positions, time)| {
            self.thread.positions - self.started_at > positions || budget.elapsed() > time
        };
        match self.context.team {
            Some(team) if team.is_dismissed() || self.handle.is_overtaken(Depth::ROOT) => {
                Err(Stop::Overtaken)
            }
            None if self.context.quota.is_some_and(is_passed) => Err(Stop::Outgrown),
            _ if self.thread.work() > self.most_work => Err(Stop::Outgrown),
            _ => Ok(()),
        }
    }

    /// Stores a lemma that took this much [`work`](ThreadState::work) to find.
    #[inline(always)]
    pub(super) fn learn(&mut self, class: &Class<W>, lemma: Lemma<W>, work: u64) {
        self.new_lemmas += 1;
        class.tablebases.earn();
        self.new_bytes += class.learn(lemma, work, &mut self.scratch.embedder);
        self.handle
            .share(work, || SharedLemma::of_lemma(class, lemma, work));
        if work >= MILESTONE && lemma.is_proved() {
            self.thread.milestones.push((class.arena, lemma));
        }
    }
}
