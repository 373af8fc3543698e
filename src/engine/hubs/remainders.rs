//! What is known of the empty boards, on which Red may start again.

use crate::bounds::Score;
use crate::spec::MAX_ORDER;

/// For each n, bounds on what Red forces on an empty K_n when he moves first. All rise with n,
/// since he can ignore a vertex.
pub(super) struct Restarts {
    /// By play around hubs.
    lower: Vec<Score>,
    upper: Vec<Score>,
    /// By the exact engines.
    floor: Vec<Score>,
    /// A larger board than this is not searched for a restart's sake, and is taken to give no
    /// more than is known. Below the largest board, that makes Blue's cones provisional.
    pub largest_restart: usize,
}

impl Restarts {
    pub fn new(hubs: usize) -> Self {
        let mut upper = vec![Score::MAX; MAX_ORDER + 1];
        upper[..hubs].fill(0);
        Self {
            lower: vec![0; MAX_ORDER + 1],
            upper,
            floor: vec![0; MAX_ORDER + 1],
            largest_restart: MAX_ORDER,
        }
    }

    /// The bounds for play around hubs alone.
    pub fn around_hubs(&self, n: usize) -> (Score, Score) {
        (self.lower[n], self.upper[n])
    }

    pub fn at_least(&self, n: usize) -> Score {
        self.lower[n].max(self.floor[n])
    }

    pub fn at_most(&self, n: usize) -> Score {
        self.upper[n.min(self.largest_restart)].max(self.at_least(n))
    }

    /// The smallest board that is known to give `k`.
    pub fn smallest_with(&self, k: Score) -> usize {
        below(&self.lower, k).min(below(&self.floor, k))
    }

    /// The largest board that is known to give less than `k`, which is positive.
    pub fn largest_without(&self, k: Score) -> usize {
        match below(&self.upper, k) {
            decided if decided > self.largest_restart => self.smallest_with(k) - 1,
            decided => decided.min(self.smallest_with(k)) - 1,
        }
    }

    pub fn raise_lower(&mut self, n: usize, k: Score) {
        self.lower[n..].iter_mut().for_each(|s| *s = k.max(*s));
    }

    pub fn cut_upper(&mut self, n: usize, k: Score) {
        self.upper[..=n].iter_mut().for_each(|s| *s = k.min(*s));
    }

    /// The boards that have room for a restart on `n` vertices lose their upper bounds.
    pub fn raise_floor(&mut self, n: usize, k: Score, hubs: usize) {
        self.floor[n..].iter_mut().for_each(|s| *s = k.max(*s));
        self.upper[n + hubs..].fill(Score::MAX);
    }
}

/// The number of scores below `k`.
fn below(scores: &[Score], k: Score) -> usize {
    scores.partition_point(|&score| score < k)
}
