//! What the games of one certificate prove together: a least n, or a least bias.
//!
//! A file does not say which score was asked about, so that is read off its claims.

use std::collections::BTreeMap;

use super::certified::Certified;
use crate::bounds::{Bounds, Score};
use crate::spec::{Player, Rules};

impl Certified {
    /// The score that [`least_n`](Self::least_n) is about. If the file is one game at each size in
    /// turn, that is the least score which they are all proved to miss, but perhaps the last.
    /// Otherwise it is 1.
    pub fn scanned_score(&self) -> u64 {
        let uppers = self.earlier.iter().map(|proved| proved.bounds().upper);
        let uppers: Option<Vec<_>> = uppers.collect();
        let is_scan = self.sizes().count() == self.games().count();
        let Some(uppers) = uppers.filter(|_| is_scan && !self.game().rules().is_win_or_lose())
        else {
            return 1;
        };
        let k = (uppers.into_iter().max()).map_or(1, |most| most.saturating_add(1));
        match (self.bounds().reaches(k), self.bounds().upper) {
            (None, Some(most)) => most.saturating_add(1),
            _ => k,
        }
    }

    /// The least n at which Red reaches that score or wins, or as Avoider loses, if the file proves
    /// that for this n and the opposite for every smaller n that can hold the start position.
    pub fn least_n(&self) -> Option<usize> {
        (self.least_n_reaching(self.scanned_score()).upper).map(|n| n as usize)
    }

    /// The largest n up to which the file decides that question for every n.
    pub fn searched_to(&self) -> Option<usize> {
        self.scan(self.scanned_score()).last().map(|(n, _)| n)
    }

    /// What the file proves about the least n for the score `k`.
    pub(crate) fn least_n_reaching(&self, k: Score) -> Bounds {
        match self.scan(k).find(|&(_, is_found)| is_found) {
            Some((n, _)) => Bounds::new(n as Score, n as Score),
            None => Bounds::new(self.scan(k).last().map_or(0, |(n, _)| n as Score) + 1, None),
        }
    }

    /// The leading games that are one game at each size in turn.
    fn sizes(&self) -> impl Iterator<Item = (usize, &Self)> {
        let last = self.game();
        (last.least_size()..)
            .zip(self.games())
            .take_while(|&(n, proved)| {
                proved.game().n() == Some(n) && last.is_resized(proved.game())
            })
    }

    /// Those of them that are decided.
    fn scan(&self, k: Score) -> impl Iterator<Item = (usize, bool)> {
        let is_sought = !self.game().rules().is_avoider_enforcer();
        (self.sizes())
            .map_while(move |(n, proved)| Some((n, proved.bounds().reaches(k)? == is_sought)))
    }

    /// A bias b and a score k, if the file proves that 1:b is the least bias at which Blue holds
    /// Red below k. It must show that he reaches k at each smaller b or, where the bias fact
    /// applies, at b - 1.
    pub fn least_bias(&self) -> Option<(u32, u64)> {
        use Rules::*;
        let (last, mut known) = (self.game(), BTreeMap::<u32, Bounds>::new());
        for proved in self
            .games()
            .filter(|proved| last.is_rebiased(proved.game()))
        {
            let bias = proved.game().bias();
            if bias.of(Player::Red) == 1 {
                let bounds = known.entry(bias.of(Player::Blue)).or_default();
                *bounds = bounds.and(proved.bounds());
            }
        }
        let is_monotone = matches!(last.rules(), ConstructorBlocker | MakerBreaker | MakerMaker);
        known.iter().rev().find_map(|(&b, bounds)| {
            let k = bounds.upper?.checked_add(1)?;
            let reaches = |smaller| known.get(&smaller).is_some_and(|known| known.lower >= k);
            let first = if is_monotone { b.max(2) - 1 } else { 1 };
            let is_question = k == 1 || !last.rules().is_win_or_lose();
            (is_question && (first..b).all(reaches)).then_some((b, k))
        })
    }
}
