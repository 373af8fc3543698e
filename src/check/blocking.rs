//! What Blue can do against Red with a few claims a turn.

use super::effort::Effort;
use super::flaw::{Checked, Flaw, require};
use crate::certificate::{CellNumber, StatedSet};

/// No `claims` cells may touch all the zones.
pub(super) fn require_unblockable(
    zones: &mut [&StatedSet],
    claims: u32,
    effort: &Effort,
) -> Checked {
    let is_blockable = touches_all(zones, claims, StatedSet::default(), effort)?;
    require(!is_blockable, Flaw::Blockable)
}

/// Whether some do, none of them in `tried`. One of the cells must be in the smallest zone.
fn touches_all(
    zones: &mut [&StatedSet],
    claims: u32,
    mut tried: StatedSet,
    effort: &Effort,
) -> Checked<bool> {
    effort.spend(8 * zones.len())?;
    let Some(&first) = zones.first() else {
        return Ok(true);
    };
    if claims <= 1 {
        let untried = first - &tried;
        let common = zones.iter().fold(untried, |common, zone| &common & zone);
        return Ok(claims == 1 && !common.is_empty());
    }
    let untried = zones.iter().map(|&zone| zone - &tried);
    let choices = untried.min_by_key(StatedSet::len);
    for cell in choices.unwrap_or_default().iter() {
        effort.spend(zones.len())?;
        let untouched = itertools::partition(&mut *zones, |zone| !zone.contains(cell));
        if touches_all(&mut zones[..untouched], claims - 1, tried.clone(), effort)? {
            return Ok(true);
        }
        tried.insert(cell);
    }
    Ok(false)
}

/// The potential of Erdős and Selfridge, with Beck's base for a bias (the potential fact).
///
/// They show that a sum below 1 denies Red every target; here its whole part bounds his score.
/// It is in units of `2^-32`, rounded up. Lists are too short for a sum to overflow.
pub(super) struct Weights {
    /// The weight of a target by its number of missing cells. Past the end it is 1.
    by_missing: Vec<u64>,
}

const ONE: u64 = 1 << 32;

/// The potential of some targets after each move that Red might make.
pub(super) struct Potential {
    now: u64,
    rise: Vec<u64>,
}

impl Weights {
    pub(super) fn new(blue_claims: u32) -> Self {
        let base = u64::from(blue_claims) + 1;
        let powers = std::iter::successors(Some(1u64), |power| power.checked_mul(base));
        let by_missing = powers.map(|power| ONE.div_ceil(power)).collect();
        Self { by_missing }
    }

    fn of(&self, missing: usize) -> u64 {
        self.by_missing.get(missing).copied().unwrap_or(1)
    }

    /// The most of these targets, given by how many cells they miss, that Red gets if Blue moves next.
    pub(super) fn bound(&self, targets: impl Iterator<Item = usize>) -> u64 {
        targets.map(|missing| self.of(missing)).sum::<u64>() / ONE
    }

    /// The same for each move of Red's, from the missing cells themselves, on a board of `cells` cells.
    pub(super) fn potential(
        &self,
        targets: impl Iterator<Item = StatedSet>,
        cells: usize,
    ) -> Potential {
        let (mut now, mut rise) = (0, vec![0; cells]);
        for missing in targets {
            let size = missing.len();
            now += self.of(size);
            let step = self.of(size.saturating_sub(1)) - self.of(size);
            missing.iter().for_each(|cell| rise[cell] += step);
        }
        Potential { now, rise }
    }
}

impl Potential {
    pub(super) fn bound_after(&self, cell: CellNumber) -> u64 {
        (self.now + self.rise[cell]) / ONE
    }

    pub(super) fn bound_after_any_move(&self) -> u64 {
        (self.now + self.rise.iter().max().unwrap_or(&0)) / ONE
    }
}
