//! A position, and the lemmas that follow from those about the positions after it.

use super::lemma::{Cited, Lemma, Reason};
use crate::bounds::Score;
use crate::budget::Budget;
use crate::cells::Mask;

#[derive(Clone, Copy)]
pub(super) struct Node<'a, const W: usize> {
    pub(super) red: Mask<W>,
    pub(super) blue: Mask<W>,
    /// Includes every target that Blue has not touched.
    pub(super) targets: &'a [Mask<W>],
    pub(super) k: Score,
    pub(super) budget: &'a Budget,
}

impl<const W: usize> Node<'_, W> {
    /// The cells that Red lacks of each target that Blue has not touched.
    #[inline(always)]
    pub(super) fn missing(self) -> impl Iterator<Item = Mask<W>> + Clone {
        let alive = (self.targets.iter()).filter(move |target| !target.meets(&self.blue));
        alive.map(move |&target| target - self.red)
    }

    /// Whether `lemma` decides this position, with Red to move.
    pub(super) fn is_settled_by(&self, lemma: &Lemma<W>) -> bool {
        let (winner, loser, is_enough) = match lemma.is_plan() {
            true => (self.red, self.blue, lemma.value >= self.k),
            false => (self.blue, self.red, lemma.value < self.k),
        };
        is_enough && lemma.needs.is_subset(&winner) && !lemma.zone.meets(&loser)
    }
}

/// The cell of each target that lacks only one, in order.
#[inline(always)]
pub(super) fn last_cells<const W: usize>(node: Node<W>) -> Vec<usize> {
    let threats = node.missing().filter(|missing| missing.len() == 1);
    let mut last_cells: Vec<usize> = threats.filter_map(|missing| missing.first()).collect();
    last_cells.sort_unstable();
    last_cells
}

/// The plan of one claim that brings Red from `held` targets to the threshold.
#[inline(always)]
pub(super) fn finishing_move<const W: usize>(
    node: Node<W>,
    held: Score,
    last_cells: &[usize],
) -> Option<Lemma<W>> {
    let cell = last_cells
        .chunk_by(|a, b| a == b)
        .find(|run| held + run.len() as Score >= node.k)?[0];
    let finished = node
        .targets
        .iter()
        .filter(|target| target.is_subset(&node.red.with(cell)));
    let zone = finished
        .take(node.k as usize)
        .fold(Mask::EMPTY, |all, &target| all | target);
    Some(plan(node, cell, zone, Vec::new()))
}

/// The plan that claims `cell` and then, unless that is enough, relies on `plans`.
#[inline(always)]
pub(super) fn plan<const W: usize>(
    node: Node<W>,
    cell: usize,
    zone: Mask<W>,
    plans: Vec<Cited<W>>,
) -> Lemma<W> {
    Lemma {
        needs: zone & node.red,
        zone,
        value: node.k,
        reason: Reason::Move(Some(cell), plans),
    }
}

/// The refutation made of `refutations`, of which no free cell touches all.
#[inline(always)]
pub(super) fn by_replies<const W: usize>(node: Node<W>, refutations: Vec<Cited<W>>) -> Lemma<W> {
    let (mut needs, mut zone, mut common, mut value) = (Mask::EMPTY, Mask::EMPTY, node.blue, 0);
    for refutation in &refutations {
        needs |= refutation.needs & node.blue;
        zone |= refutation.zone;
        common &= refutation.zone;
        value = value.max(refutation.value);
    }
    Lemma {
        needs: needs | common,
        zone,
        value,
        reason: Reason::Replies(refutations),
    }
}
