//! The lemmas of one class, shelved by their value.

use super::embedding::StoredFigure;
use super::lemma::Lemma;
use crate::engine::cegar::set_index::SetIndex;

/// The lemmas of one kind with one value.
pub(super) struct Shelf<const W: usize> {
    pub(super) value: u32,
    /// The claims that its plans withstand.
    withstands: u16,
    /// Each zone with its opening move, or each core.
    pub(super) sets: SetIndex<W, Option<u16>>,
    /// Only with a large group.
    pub(super) figures: Vec<(StoredFigure, Lemma<W>)>,
}

#[derive(Default)]
pub(super) struct Store<const W: usize> {
    /// In order of value, as are `refutations`.
    plans: Vec<Shelf<W>>,
    refutations: Vec<Shelf<W>>,
    /// The positions searched to find the lemmas.
    pub(super) work: u64,
    pub(super) bytes: usize,
    /// How many lemmas it has been given.
    pub(super) learned: u32,
}

impl<const W: usize> Store<W> {
    #[inline(always)]
    pub(super) fn plans_for(&self, need: u32, claims: usize) -> impl Iterator<Item = &Shelf<W>> {
        let enough = self
            .plans
            .iter()
            .rev()
            .take_while(move |shelf| shelf.value >= need);
        enough.filter(move |shelf| usize::from(shelf.withstands) == claims)
    }

    /// How many of those plans are stored as figures.
    pub(super) fn figures_for(&self, need: u32, claims: usize) -> usize {
        let shelves = self.plans_for(need, claims);
        shelves.map(|shelf| shelf.figures.len()).sum()
    }

    #[inline(always)]
    pub(super) fn refutations_for(&self, need: u32) -> impl Iterator<Item = &Shelf<W>> {
        self.refutations
            .iter()
            .take_while(move |shelf| shelf.value < need)
    }

    pub(super) fn shelf_for(&mut self, lemma: &Lemma<W>, cells: usize) -> &mut Shelf<W> {
        let (shelves, value, withstands) = match lemma {
            Lemma::Plan(plan) => (&mut self.plans, plan.least, plan.withstands),
            Lemma::Refutation(refutation) => (&mut self.refutations, refutation.most, 0),
        };
        let at = shelves
            .binary_search_by_key(&(value, withstands), |shelf| {
                (shelf.value, shelf.withstands)
            })
            .unwrap_or_else(|at| {
                self.bytes += size_of::<Shelf<W>>();
                shelves.reserve_exact(1);
                shelves.insert(
                    at,
                    Shelf {
                        value,
                        withstands,
                        sets: SetIndex::new(cells),
                        figures: Vec::new(),
                    },
                );
                at
            });
        &mut shelves[at]
    }
}
