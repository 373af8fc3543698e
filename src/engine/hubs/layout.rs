//! The types of vertex beside one figure, the moves between them, and their order.
//!
//! A vertex's *type* is its pool and the hubs to which it has a free edge that is in play.
//!
//! # Why more is never worse
//!
//! With the figure fixed, a further free edge never hurts Red: he can play as if it were not
//! there. That holds for every H and F, since no red edge is added or taken away. So one position
//! is at least as good as another if, pool by pool, the other's vertices can be matched to its
//! own, each to one with at least those free edges. By Hall's theorem they can, exactly if no
//! upward closed family of types has fewer vertices. Those numbers are the *measures*.
//!
//! Two hubs *exclude* each other in a pool if joining one of its vertices to both would complete
//! a forbidden graph. That stays so as the figure grows. Two vertices with an edge to one hub each
//! are then as good as one with both edges, because Red will ask for only one of the two.

use itertools::Itertools;
use smallvec::{SmallVec, smallvec};

use super::figure::{HubSet, MAX_HUBS, PairSet, SETS, members, pairs, subsets, upward_families};
use super::measures::{LANES, Lanes, Measures, add};
use super::scope::{Pool, Scope};
use crate::engine::tuning::HubTuning;

/// The number of a type in a layout.
pub(super) type TypeSlot = usize;
/// The slot of all that is out of play for good. Its count means nothing.
pub(super) const NOWHERE: TypeSlot = 0;
/// The number of vertices in each slot.
pub(super) type Counts = SmallVec<[i16; 24]>;
/// A set of slots, one bit each. Four hubs have 95.
pub(super) type Slots = u128;

#[inline]
pub(super) fn occupied(counts: &[i16]) -> Slots {
    let set = |slots: Slots, &count: &i16| slots << 1 | Slots::from(count > 0);
    counts.iter().rev().fold(0, set)
}

/// The claim of an edge at a vertex of some type.
#[derive(Clone, Debug)]
pub(super) struct EdgeClaim {
    pub from: TypeSlot,
    /// The type that the vertex has once the edge is Blue's.
    pub to: TypeSlot,
    pub hub: usize,
    /// The same number for all the claims that give Red one figure.
    pub growth: usize,
    /// The claim is no better than one at any of these types.
    yields_to: Slots,
    /// It is of use only while all the slots of one of these sets are occupied.
    hopes: SmallVec<[u16; 8]>,
}

impl EdgeClaim {
    #[inline]
    pub fn is_needed(&self, occupied: Slots) -> bool {
        occupied >> self.from & 1 != 0
            && occupied & self.yields_to == 0
            && self.hopes.iter().any(|hope| hope & !occupied as u16 == 0)
    }
}

/// A change of one or two vertices that never helps Red. Its reverse never hurts him.
#[derive(Clone, Copy, Debug)]
pub(super) struct Weakening {
    pub from: [TypeSlot; 2],
    pub to: [TypeSlot; 2],
}

#[derive(Default)]
pub(super) struct TypeLayout {
    /// Each pool, with the slot of each subset of its open hubs.
    pools: Vec<(Scope, [TypeSlot; SETS])>,
    /// The pool and the free edges of each slot.
    pub types: Vec<(Pool, HubSet)>,
    pub red_claims: Vec<EdgeClaim>,
    pub blue_claims: Vec<EdgeClaim>,
    pub growths: usize,
    /// The first spoils a clean vertex.
    pub weakenings: Vec<Weakening>,
    /// The length of the measures.
    pub width: usize,
    /// The measures of one vertex of each slot in turn.
    rows: Vec<Lanes>,
    /// The count of each slot with a free edge, as a signed sum of measures.
    inverse: Vec<(TypeSlot, Vec<(i16, usize)>)>,
}

impl TypeLayout {
    /// The slots of the clean vertices, and of those that are not.
    pub const CLEAN: TypeSlot = 2;
    pub const SPOILT: TypeSlot = 1;

    pub fn new(scopes: &[Scope], tuning: HubTuning) -> Self {
        let mut layout = Self::default();
        layout.types.push((Pool::Clean, 0));
        let mut measured = Vec::new();
        for scope in scopes {
            let mut slots = [NOWHERE; SETS];
            for free in subsets(scope.open) {
                slots[free] = layout.types.len();
                layout.types.push((scope.pool, free));
            }
            layout.add_order(scope, &slots, tuning, &mut measured);
            layout.pools.push((scope.clone(), slots));
        }
        for (scope, slots) in layout.pools.clone() {
            layout.add_claims(&scope, &slots);
        }
        layout.width = measured.len().div_ceil(LANES);
        for slot in 0..layout.types.len() {
            let entry = |i: usize| measured.get(i).map_or(0, |set| (set >> slot & 1) as i16);
            let lanes = |at| Lanes(std::array::from_fn(|i| entry(at * LANES + i)));
            layout.rows.extend((0..layout.width).map(lanes));
        }
        layout
    }

    fn add_claims(&mut self, scope: &Scope, slots: &[TypeSlot; SETS]) {
        for hub in members(scope.open) {
            // The edges between hubs have the slots after the clean vertices', so all are below 16.
            let free_slots = |hope: &PairSet| -> u16 {
                let needed = pairs(MAX_HUBS).filter(|(pair, _)| hope >> pair & 1 != 0);
                let slots = needed.map(|(pair, _)| self.slot(Pool::Pair(pair), 1));
                slots.fold(0, |set, slot| set | 1 << slot)
            };
            let hopes: SmallVec<_> = scope.hopes[hub].iter().map(free_slots).collect();
            for rest in subsets(scope.open & !(1 << hub)) {
                let claim = |yields_to, hopes| EdgeClaim {
                    from: slots[rest | 1 << hub],
                    to: slots[rest],
                    hub,
                    growth: self.growths,
                    yields_to,
                    hopes,
                };
                let is_last = rest & !scope.excluded[hub] == 0;
                let poorer = subsets(rest).filter(|&poorer| is_last && poorer != rest);
                let mut poorer = poorer.map(|poorer| 1 << slots[poorer | 1 << hub]);
                // If the edge is the last that the vertex can take, Red spends a poorest vertex.
                if scope.pool != Pool::Clean {
                    self.red_claims
                        .push(claim(poorer.clone().sum(), hopes.clone()));
                }
                // And Blue prefers a vertex that has no other edge. If she left it, it would
                // make up for the edge that she took.
                self.blue_claims
                    .push(claim(poorer.next().unwrap_or(0), smallvec![0]));
            }
            self.growths += 1;
        }
    }

    /// Adds the pool's measures, as the slots that each counts, and the changes that lower them.
    fn add_order(
        &mut self,
        scope: &Scope,
        slots: &[TypeSlot; SETS],
        tuning: HubTuning,
        measured: &mut Vec<Slots>,
    ) {
        let (open, first) = (scope.open, measured.len());
        let live = subsets(open).filter(|&free| free != 0);
        let merges = tuning.type_order && open.count_ones() == 2 && scope.excluded != [0; MAX_HUBS];
        let mut families = match tuning.type_order {
            true => upward_families(open),
            false => live.clone().map(|free| 1 << free).collect(),
        };
        families.retain(|&family| !merges || family != 1 << open);
        let sets = |family: u16| live.clone().filter(move |free| family >> free & 1 != 0);
        let counted = |&family| sets(family).map(|free| 1 << slots[free]).sum::<Slots>();
        measured.extend(families.iter().map(counted));

        let term = |sign, family| Some((sign, first + families.iter().position(|&f| f == family)?));
        let supersets = |set| live.clone().filter(move |s| s & set == set);
        let above = |set| supersets(set).map(|s| 1 << s).sum::<u16>();
        for free in live.clone() {
            let terms = match (merges, tuning.type_order) {
                (true, _) if free == open => {
                    let each = members(open).map(|hub| term(1, above(1 << hub)));
                    each.chain([term(-1, above(0))]).collect()
                }
                (true, _) => vec![term(1, above(0)), term(-1, above(open & !free))],
                (_, true) => vec![term(1, above(free)), term(-1, above(free) & !(1 << free))],
                (_, false) => vec![term(1, 1 << free)],
            };
            (self.inverse).push((slots[free], terms.into_iter().flatten().collect()));
        }

        let mut weaken = |from: HubSet, to: HubSet| {
            let (from, to) = ([slots[from], NOWHERE], [slots[to], NOWHERE]);
            self.weakenings.push(Weakening { from, to });
        };
        for free in live.clone() {
            weaken(free, 0);
        }
        let can_lose_one = |free: &HubSet| tuning.type_order && free.count_ones() > 1;
        for free in live.rev().filter(can_lose_one) {
            members(free).for_each(|hub| weaken(free, free & !(1 << hub)));
        }
        if let Some((g, h)) = members(open).collect_tuple().filter(|_| merges) {
            let (from, to) = ([slots[1 << g], slots[1 << h]], [slots[open], slots[0]]);
            self.weakenings.push(Weakening { from, to });
        }
    }

    /// The slot of a vertex with these free edges, of which those out of play are dropped.
    pub fn slot(&self, pool: Pool, free: HubSet) -> TypeSlot {
        let found = self.pools.iter().find(|(scope, _)| scope.pool == pool);
        found.map_or(NOWHERE, |(scope, slots)| slots[free & scope.open])
    }

    #[inline(always)]
    pub fn row(&self, slot: TypeSlot) -> &[Lanes] {
        &self.rows[slot * self.width..][..self.width]
    }

    #[inline]
    pub fn measures(&self, counts: &[i16]) -> Measures {
        let mut measures: Measures = smallvec![Lanes::default(); self.width];
        for (&count, row) in counts.iter().zip(self.rows.chunks_exact(self.width)) {
            if count != 0 {
                add(&mut measures, count, row);
            }
        }
        measures
    }

    /// The counts that have these measures, but for the vertices without a free edge.
    pub fn counts(&self, measures: &[Lanes]) -> Counts {
        let mut counts: Counts = smallvec![0; self.types.len()];
        for (slot, terms) in &self.inverse {
            let value = |&(sign, i): &(i16, usize)| sign * measures[i / LANES].0[i % LANES];
            counts[*slot] = terms.iter().map(value).sum();
        }
        counts
    }
}
