//! The figures that the search has met, how they grow, and what is known of each.

use std::sync::{Arc, Mutex, OnceLock, PoisonError, RwLock};

use rustc_hash::FxHashMap;
use smallvec::smallvec;

use super::bucket::{Cone, ConeBucket};
use super::figure::{HubFigure, HubSet, MAX_HUBS, Renaming, rename_pair, rename_set, renamings};
use super::layout::{Counts, EdgeClaim, NOWHERE, TypeLayout, TypeSlot};
use super::measures::Lanes;
use super::scope::{Patterns, Pool, Scope};
use crate::bounds::Score;
use crate::budget::locked;
use crate::engine::tuning::HubTuning;
use crate::spec::{MAX_ORDER, Player};

/// The size of the pools of untouched and of clean vertices. What a board lacks of it counts as
/// vertices without a free edge, so that a cone is the same on every board.
const CAPACITY: i16 = MAX_ORDER as i16;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct FigureId(usize);

/// Who is to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Turn {
    Red,
    /// She has made so many claims in this turn.
    Blue(u32),
}

impl Turn {
    pub fn mover(self) -> Player {
        match self {
            Self::Red => Player::Red,
            Self::Blue(_) => Player::Blue,
        }
    }

    /// The turn after one claim, if Blue has `bias` of them in a round.
    pub fn next(self, bias: u32) -> Self {
        match self {
            Self::Red => Self::Blue(0),
            Self::Blue(made) if made + 1 < bias => Self::Blue(made + 1),
            Self::Blue(_) => Self::Red,
        }
    }

    /// Its place in a round, from 0.
    pub fn number(self) -> u32 {
        match self {
            Self::Red => 0,
            Self::Blue(made) => 1 + made,
        }
    }

    fn bucket(self, winner: Player) -> usize {
        2 * self.number() as usize + usize::from(winner == Player::Blue)
    }
}

/// A figure with its layout and its cones.
pub(super) struct Entry {
    pub id: FigureId,
    pub figure: HubFigure,
    /// Its copies of H, or the largest score if they are more.
    pub score: Score,
    pub layout: Arc<TypeLayout>,
    pub degrees: [u16; MAX_HUBS],
    growths: Box<[OnceLock<Option<Growth>>]>,
    buckets: RwLock<Vec<ConeBucket>>,
}

impl Entry {
    pub fn find(&self, turn: Turn, winner: Player, measures: &[Lanes], k: Score) -> Option<Cone> {
        let buckets = self.buckets.read().unwrap_or_else(PoisonError::into_inner);
        buckets.get(turn.bucket(winner))?.find(winner, measures, k)
    }

    pub fn learn(&self, turn: Turn, cone: &Cone) {
        let mut buckets = self.buckets.write().unwrap_or_else(PoisonError::into_inner);
        let (bucket, length) = (turn.bucket(cone.winner), buckets.len());
        buckets.resize_with(length.max(bucket + 1), ConeBucket::default);
        buckets[bucket].insert(cone);
    }
}

/// Where a claim of Red's leads.
pub(super) struct Growth {
    pub to: FigureId,
    /// Takes the hubs here to those there.
    pub renaming: Renaming,
    /// For each slot here, where its vertices go, and where the one at the claimed edge does.
    slots: Box<[[u8; 2]]>,
    takes_clean: bool,
}

impl Growth {
    /// The counts after `claim`, in the layout that it leads to.
    #[inline]
    pub fn apply(&self, claim: &EdgeClaim, counts: &[i16], layout: &TypeLayout) -> Counts {
        let mut after: Counts = smallvec![0; layout.types.len()];
        let slots = &mut after[..];
        for (&count, &[slot, _]) in counts.iter().zip(&self.slots) {
            slots[TypeSlot::from(slot)] = slots[TypeSlot::from(slot)].wrapping_add(count);
        }
        let [left, reached] = self.slots[claim.from].map(TypeSlot::from);
        slots[left] = slots[left].wrapping_sub(1);
        slots[reached] = slots[reached].wrapping_add(1);
        if self.takes_clean && slots[TypeLayout::CLEAN] > 0 {
            slots[TypeLayout::CLEAN] -= 1;
            slots[TypeLayout::SPOILT] += 1;
        }
        slots[NOWHERE] = 0;
        after
    }
}

#[derive(Default)]
struct Indexes {
    ids: FxHashMap<HubFigure, FigureId>,
    /// By figures whose counts are capped.
    layouts: FxHashMap<HubFigure, Arc<TypeLayout>>,
    by_scopes: FxHashMap<Vec<Scope>, Arc<TypeLayout>>,
}

pub(super) struct FigureTable {
    pub hubs: usize,
    pub tuning: HubTuning,
    pub patterns: Patterns,
    cap: u16,
    renamings: Vec<Renaming>,
    entries: boxcar::Vec<Entry>,
    indexes: Mutex<Indexes>,
}

impl FigureTable {
    pub fn new(patterns: Patterns, tuning: HubTuning) -> Self {
        let hubs = patterns.hubs;
        let mut renamings = renamings(hubs);
        if !tuning.symmetry {
            renamings.truncate(1);
        }
        Self {
            hubs,
            tuning,
            cap: patterns.forbidden.cap(),
            patterns,
            renamings,
            entries: boxcar::Vec::new(),
            indexes: Mutex::default(),
        }
    }

    #[inline]
    pub fn entry(&self, id: FigureId) -> &Entry {
        &self.entries[id.0]
    }

    /// The empty board on `n` vertices, which are no fewer than the hubs.
    pub fn start(&self, n: usize, restarts: bool) -> (&Entry, Counts) {
        let (entry, outer) = (self.intern(HubFigure::default()), (n - self.hubs) as i16);
        let layout = &entry.layout;
        let mut counts: Counts = smallvec![0; layout.types.len()];
        let mut fill = |pool, count, capacity: i16| {
            counts[layout.slot(pool, HubSet::MAX)] = count;
            counts[layout.slot(pool, 0)] = capacity - count;
        };
        if restarts {
            fill(Pool::Clean, outer, CAPACITY);
        }
        fill(Pool::Outer(0), outer, CAPACITY);
        (0..self.hubs * (self.hubs - 1) / 2).for_each(|pair| fill(Pool::Pair(pair), 1, 1));
        counts[NOWHERE] = 0;
        (entry, counts)
    }

    /// Where a claim of Red's leads, unless it is illegal.
    #[inline]
    pub fn growth<'a>(&self, entry: &'a Entry, claim: &EdgeClaim) -> Option<&'a Growth> {
        let growth = entry.growths[claim.growth].get_or_init(|| self.grow(entry, claim));
        growth.as_ref()
    }

    #[cold]
    fn grow(&self, entry: &Entry, claim: &EdgeClaim) -> Option<Growth> {
        let (pool, spoke) = (entry.layout.types[claim.from].0, 1 << claim.hub);
        let grown = match pool {
            Pool::Pair(pair) => entry.figure.with_pair(pair),
            Pool::Outer(joined) => entry.figure.with_spokes(joined, spoke),
            Pool::Clean => return None,
        };
        if !self.tuning.dead_edges && self.patterns.forbidden.occur_in(&grown) {
            return None;
        }
        // The hubs are alike on the board, so renaming them changes no value.
        let images = self.renamings.iter().map(|r| (grown.renamed(r), *r));
        let (figure, renaming) = images.min()?;
        let to = self.intern(figure);
        let rename = |set| rename_set(set, &renaming);
        let slot = |pool, free, more| match pool {
            Pool::Clean => to.layout.slot(pool, free),
            Pool::Pair(pair) => (to.layout).slot(Pool::Pair(rename_pair(pair, &renaming)), free),
            Pool::Outer(joined) => {
                (to.layout).slot(Pool::Outer(rename(joined | more)), rename(free))
            }
        };
        let slots = |&(pool, free)| [0, spoke].map(|more| slot(pool, free, more) as u8);
        Some(Growth {
            to: to.id,
            renaming,
            slots: entry.layout.types.iter().map(slots).collect(),
            takes_clean: pool == Pool::Outer(0),
        })
    }

    fn intern(&self, figure: HubFigure) -> &Entry {
        let mut indexes = locked(&self.indexes);
        if let Some(&id) = indexes.ids.get(&figure) {
            return self.entry(id);
        }
        let (id, counted) = (FigureId(indexes.ids.len()), &self.patterns.counted);
        let layout = self.layout(figure, &mut indexes);
        indexes.ids.insert(figure, id);
        self.entries.push(Entry {
            id,
            figure,
            score: counted.count_in(&figure).unwrap_or(Score::MAX),
            degrees: figure.degrees(),
            growths: (0..layout.growths).map(|_| OnceLock::new()).collect(),
            layout,
            buckets: RwLock::default(),
        });
        self.entry(id)
    }

    fn layout(&self, mut figure: HubFigure, indexes: &mut Indexes) -> Arc<TypeLayout> {
        figure.outer = figure.outer.map(|count| count.min(self.cap));
        let layout = indexes.layouts.entry(figure).or_insert_with(|| {
            let scopes = self.patterns.scopes(&figure, self.tuning);
            let new = |scopes: &Vec<_>| Arc::new(TypeLayout::new(scopes, self.tuning));
            Arc::clone(indexes.by_scopes.entry(scopes).or_insert_with_key(new))
        });
        layout.clone()
    }

    /// Drops Blue's cones, which fail once a restart is worth more.
    pub fn forget_blue(&self) {
        for (_, entry) in &self.entries {
            let mut buckets = (entry.buckets.write()).unwrap_or_else(PoisonError::into_inner);
            for bucket in buckets.iter_mut().skip(1).step_by(2) {
                *bucket = ConeBucket::default();
            }
        }
    }

    pub fn figures(&self) -> u64 {
        self.entries.count() as u64
    }

    pub fn cones(&self) -> u64 {
        let cones = |(_, entry): (_, &Entry)| {
            let buckets = entry.buckets.read().unwrap_or_else(PoisonError::into_inner);
            buckets.iter().map(ConeBucket::len).sum::<usize>() as u64
        };
        self.entries.iter().map(cones).sum()
    }
}
