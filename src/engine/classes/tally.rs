//! Adding up the targets that are alive in an arena.

use std::ops::AddAssign;

use super::potential::Sets;
use crate::engine::cegar::setting::Setting;
use crate::engine::weights::{ONE, Weights};

/// The targets through a cell and its images under swaps of twins.
#[derive(Clone, Copy, Default)]
pub(super) struct Tally {
    /// Those that lack one cell.
    pub(super) finishes: u32,
    /// Positive if and only if there are any.
    pub(super) weight: f32,
}

impl AddAssign for Tally {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        self.weight += other.weight;
        // Only a live cell's count is read, and it is at most the number of targets.
        self.finishes = self.finishes.wrapping_add(other.finishes);
    }
}

pub(super) struct Tallies<'a> {
    weights: &'a Weights,
    /// Only leading cells have theirs.
    pub(super) by_cell: Vec<Tally>,
    pub(super) alive: u64,
    /// The most unfinished targets that count as few, if the potential is small and if it is not.
    most_weighed: [u64; 2],
    small_potential: f32,
    /// The targets that lack two cells or more.
    unfinished: u64,
    /// The potential when Blue holds nothing.
    pub(super) potential: f32,
    /// The exact weight of the unfinished.
    pub(super) unfinished_weight: u64,
    /// What each of the unfinished lacks, if they are few.
    pub(super) sets: Sets,
}

impl<'a> Tallies<'a> {
    pub(super) fn new<const W: usize>(
        cells: usize,
        setting: &'a Setting<W>,
        is_spread: bool,
    ) -> Self {
        let (weights, tuning) = (&setting.weights, &setting.tuning);
        let usual = match setting.is_small_and_biased {
            true => tuning.biased_most_weighed,
            false => tuning.most_weighed,
        };
        let most = match is_spread {
            // Sets are left out while they are many, so they must never become few again.
            true => tuning.most_weighed_if_sparse.min(usual),
            false => usual,
        };
        Self {
            weights,
            by_cell: vec![Tally::default(); cells],
            alive: 0,
            most_weighed: [usual, most],
            small_potential: tuning.small_potential,
            unfinished: 0,
            potential: 0.0,
            unfinished_weight: 0,
            sets: Sets::default(),
        }
    }

    pub(super) fn are_few(&self) -> bool {
        self.unfinished <= self.most_weighed[usize::from(self.potential > self.small_potential)]
    }

    /// Counts `images` targets that lack `missing` cells. What it gives is to be added to the
    /// leading cells of one of them.
    #[inline(always)]
    pub(super) fn add(&mut self, missing: usize, images: u64) -> Tally {
        let weight = images as i64 as f32 * (self.weights.of(missing) as i64 as f32 / ONE as f32);
        let finishes = if missing == 1 { images } else { 0 };
        self.potential += weight;
        self.alive += images;
        self.unfinished += images - finishes;
        self.unfinished_weight += (images - finishes) * self.weights.of(missing);
        Tally {
            finishes: finishes as u32,
            weight,
        }
    }

    /// Whether a target that lacks this many cells may be wanted in `sets`.
    #[inline(always)]
    pub(super) fn wants(&self, missing: usize) -> bool {
        missing > 1 && self.are_few()
    }
}
