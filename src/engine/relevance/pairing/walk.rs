//! Pairings by local search, in the manner of WalkSAT, with weights and a short tabu list.
//!
//! No cell ever has too many partners. A step takes a target that holds no pair and gives it the pair
//! that gains the most, less what the pairs that must make room for it were alone in serving.

use rand::Rng;
use rand::rngs::SmallRng;
use smallvec::SmallVec;

use super::problem::{Pair, Problem};
use crate::cells::bits;

pub(super) struct Walk<'a> {
    problem: &'a Problem,
    partners: Vec<SmallVec<[u16; 4]>>,
    /// For each target, the pairs that it holds.
    counts: Vec<u16>,
    /// It grows while the target is bare, so that the walk leaves a local optimum.
    weights: Vec<i32>,
    /// A bit for each target that holds no pair, and for each that holds one.
    bare: Vec<u64>,
    once: Vec<u64>,
}

impl<'a> Walk<'a> {
    /// Starts from those of `pairs` that fit and are of use.
    #[inline(always)]
    pub(super) fn new(problem: &'a Problem, pairs: &[Pair]) -> Self {
        let (targets, words) = (problem.targets().len(), problem.words);
        let mut walk = Self {
            problem,
            partners: vec![SmallVec::new(); problem.joker + 1],
            counts: vec![0; targets],
            weights: vec![1; targets],
            bare: (0..words)
                .map(|word| u64::MAX >> (64 * word + 64).saturating_sub(targets))
                .collect(),
            once: vec![0; words],
        };
        for &pair @ (a, b) in pairs {
            if walk.worth(pair, &walk.bare) > 0 && !walk.is_full(a) && !walk.is_full(b) {
                walk.join(pair);
            }
        }
        walk
    }

    /// The weight of the targets `among` those that hold a pair.
    #[inline(always)]
    fn worth(&self, pair: Pair, among: &[u64]) -> i32 {
        let mut total = 0;
        for (index, (served, among)) in self.problem.served(pair).zip(among).enumerate() {
            bits(served & among).for_each(|bit| total += self.weights[64 * index + bit]);
        }
        total
    }

    #[inline(always)]
    fn is_full(&self, cell: usize) -> bool {
        self.partners[cell].len() == self.problem.capacity(cell)
    }

    #[inline(always)]
    fn recount(&mut self, pair: Pair, change: i16) {
        self.problem.each_served(pair, |target| {
            let (before, word, bit) = (self.counts[target], target / 64, target % 64);
            let now = before.wrapping_add_signed(change);
            self.counts[target] = now;
            self.bare[word] ^= u64::from((before == 0) != (now == 0)) << bit;
            self.once[word] ^= u64::from((before == 1) != (now == 1)) << bit;
        });
    }

    #[inline(always)]
    fn join(&mut self, pair @ (a, b): Pair) {
        self.partners[a].push(b as u16);
        self.partners[b].push(a as u16);
        self.recount(pair, 1);
    }

    #[inline(always)]
    fn part(&mut self, pair @ (a, b): Pair) {
        self.partners[a].retain(|other| usize::from(*other) != b);
        self.partners[b].retain(|other| usize::from(*other) != a);
        self.recount(pair, -1);
    }

    /// If a cell is full, the partner that it would miss least, after the weight that this would bare.
    #[inline(always)]
    fn weakest(&self, cell: usize) -> Option<(i32, usize)> {
        let partners = self.partners[cell].iter().map(|&other| usize::from(other));
        let losses = partners.map(|other| (self.worth((cell, other), &self.once), other));
        self.is_full(cell).then(|| losses.min()).flatten()
    }

    #[inline(always)]
    fn bare_target(&self, rng: &mut SmallRng) -> Option<usize> {
        let count: u32 = self.bare.iter().map(|word| word.count_ones()).sum();
        let mut skipped = (count > 0).then(|| rng.random_range(0..count))?;
        for (index, &word) in self.bare.iter().enumerate() {
            match skipped.checked_sub(word.count_ones()) {
                Some(rest) => skipped = rest,
                None => return bits(word).nth(skipped as usize).map(|bit| 64 * index + bit),
            }
        }
        None
    }

    /// Whether every target holds a pair within so many steps. Each target has two cells or more.
    #[inline(always)]
    pub(super) fn run(&mut self, steps: usize, rng: &mut SmallRng) -> bool {
        let mut losses = SmallVec::<[i32; 16]>::new();
        // The pairs that the last step broke may not come straight back.
        let mut broken = [None; 2];
        for _ in 0..steps {
            let Some(target) = self.bare_target(rng) else {
                return true;
            };
            let cells = self.problem.target(target);
            losses.clear();
            losses.extend(
                cells
                    .iter()
                    .map(|&cell| self.weakest(cell).map_or(0, |(loss, _)| loss)),
            );
            let (mut best, mut dice) = (None, rng.random::<u64>());
            for (j, &b) in cells.iter().enumerate() {
                for (i, &a) in cells[..j].iter().enumerate() {
                    dice = dice.rotate_left(7).wrapping_mul(0x9e37_79b9_7f4a_7c15);
                    let gain = self.worth((a, b), &self.bare) - losses[i] - losses[j];
                    if !broken.contains(&Some((a, b))) {
                        best =
                            best.max(Some((i64::from(gain) << 32 | (dice >> 32) as i64, (a, b))));
                    }
                }
            }
            broken = [None; 2];
            let Some((_, pair)) = best else {
                continue;
            };
            self.weights[target] += 1;
            for (cell, broken) in [pair.0, pair.1].into_iter().zip(&mut broken) {
                if let Some((_, other)) = self.weakest(cell) {
                    self.part((cell, other));
                    *broken = Some((cell.min(other), cell.max(other)));
                }
            }
            self.join(pair);
        }
        self.bare.iter().all(|&word| word == 0)
    }

    /// The pairs, less those that no target needs. The joker's go last, so that a cell which Blue
    /// claims is in no other pair.
    #[inline(always)]
    pub(super) fn needed(mut self) -> Vec<Pair> {
        let mut needed = Vec::new();
        for b in 0..self.partners.len() {
            for a in self.partners[b]
                .clone()
                .into_iter()
                .map(usize::from)
                .filter(|&a| a < b)
            {
                match self.worth((a, b), &self.once) {
                    0 => self.part((a, b)),
                    _ => needed.push((a, b)),
                }
            }
        }
        needed
    }
}
