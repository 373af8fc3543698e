//! The lemmas of one class, bucketed by their value.

use std::cmp::Reverse;

use super::broadening::Breadth;
use super::embedding::StoredFigure;
use super::lemma::{Lemma, Plan, Refutation};
use crate::cells::Mask;
use crate::engine::cegar::set_index::SetIndex;

/// The lemmas of one kind with one value.
pub(super) struct Bucket<const W: usize> {
    pub(super) value: u32,
    /// The claims that its plans withstand.
    withstands: u16,
    /// That of its refutations.
    breadth: Breadth,
    /// Each zone with its opening move, or each core.
    pub(super) sets: SetIndex<W, Option<u16>>,
    /// Only with a large group.
    pub(super) figures: Vec<(StoredFigure, Lemma<W>)>,
}

impl<const W: usize> Bucket<W> {
    #[inline(always)]
    pub(super) fn plan(&self, zone: Mask<W>, opening: Option<u16>) -> Plan<W> {
        Plan {
            zone,
            least: self.value,
            withstands: self.withstands,
            opening,
        }
    }

    #[inline(always)]
    pub(super) fn refutation(&self, core: Mask<W>) -> Refutation<W> {
        Refutation {
            core,
            most: self.value,
            breadth: self.breadth,
        }
    }
}

#[derive(Default)]
pub(super) struct Store<const W: usize> {
    /// In order of value, as are `refutations`.
    plans: Vec<Bucket<W>>,
    refutations: Vec<Bucket<W>>,
    /// The positions searched to find the lemmas.
    pub(super) work: u64,
    pub(super) bytes: usize,
    /// How many lemmas it has been given.
    pub(super) learned: u32,
}

impl<const W: usize> Store<W> {
    #[inline(always)]
    pub(super) fn plans_for(&self, need: u32, claims: usize) -> impl Iterator<Item = &Bucket<W>> {
        let enough = self
            .plans
            .iter()
            .rev()
            .take_while(move |bucket| bucket.value >= need);
        enough.filter(move |bucket| usize::from(bucket.withstands) == claims)
    }

    /// How many of those plans are stored as figures.
    pub(super) fn figures_for(&self, need: u32, claims: usize) -> usize {
        let buckets = self.plans_for(need, claims);
        buckets.map(|bucket| bucket.figures.len()).sum()
    }

    #[inline(always)]
    pub(super) fn refutations_for(
        &self,
        need: u32,
        breadth: Breadth,
    ) -> impl Iterator<Item = &Bucket<W>> {
        let enough = (self.refutations.iter()).take_while(move |bucket| bucket.value < need);
        enough.filter(move |bucket| bucket.breadth >= breadth)
    }

    pub(super) fn bucket_for(&mut self, lemma: &Lemma<W>, cells: usize) -> &mut Bucket<W> {
        let (buckets, value, withstands, breadth) = match *lemma {
            Lemma::Plan(plan) => (&mut self.plans, plan.least, plan.withstands, Breadth::FULL),
            Lemma::Refutation(Refutation { most, breadth, .. }) => {
                (&mut self.refutations, most, 0, breadth)
            }
        };
        let at = buckets
            .binary_search_by_key(&(value, withstands, Reverse(breadth)), |bucket| {
                (bucket.value, bucket.withstands, Reverse(bucket.breadth))
            })
            .unwrap_or_else(|at| {
                self.bytes += size_of::<Bucket<W>>();
                buckets.reserve_exact(1);
                buckets.insert(
                    at,
                    Bucket {
                        value,
                        withstands,
                        breadth,
                        sets: SetIndex::new(cells),
                        figures: Vec::new(),
                    },
                );
                at
            });
        &mut buckets[at]
    }
}
