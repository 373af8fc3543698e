//! What the table knows of a position.

use serde::{Deserialize, Serialize};

use super::keys::Key;
use crate::bounds::{Score, Verdict};
use crate::cells::Mask;

/// `lower <= value < above`.
#[derive(Clone, Copy)]
pub(super) struct Known<const W: usize> {
    pub(super) lower: u32,
    /// `u32::MAX` if there is no upper bound.
    pub(super) above: u32,
    /// The move that attains the bound which favours the mover.
    pub(super) best: StoredMove,
    /// Where zones are used, that of the lower bound.
    pub(super) zone: Mask<W>,
}

/// A move in the labels of a key. It has no cell if it ends a turn, or if a
/// [core](super::cores) gave the verdict.
pub(super) type StoredMove = Option<u16>;

/// What a search has found about one position, for its table and for those of other ranks. A key is
/// a whole position, so this means the same wherever the game is the same.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Finding<const W: usize> {
    pub(super) key: Key<W>,
    pub(super) verdict: Verdict,
    /// The move that attains the verdict, if that favours the mover.
    pub(super) best: Option<StoredMove>,
    pub(super) zone: Mask<W>,
    /// The positions that it took.
    pub(super) work: u64,
}

impl<const W: usize> Known<W> {
    pub(super) const NOTHING: Self = Self {
        lower: 0,
        above: u32::MAX,
        best: None,
        zone: Mask::EMPTY,
    };

    #[inline(always)]
    pub(super) fn verdict(&self, k: Score) -> Option<Verdict> {
        if Score::from(self.lower) >= k {
            Some(Verdict::AtLeast(self.lower.into()))
        } else {
            let is_below = self.above != u32::MAX && Score::from(self.above) <= k;
            is_below.then_some(Verdict::Below(self.above.into()))
        }
    }

    #[inline]
    pub(super) fn with(mut self, finding: &Finding<W>) -> Self {
        let narrow = |score: Score| u32::try_from(score).unwrap_or(u32::MAX);
        match finding.verdict {
            Verdict::AtLeast(j) if narrow(j) > self.lower => {
                (self.lower, self.zone) = (narrow(j), finding.zone)
            }
            Verdict::Below(j) if narrow(j) < self.above => self.above = narrow(j),
            _ => return self,
        }
        debug_assert!(self.lower < self.above, "two verdicts on one key clash");
        self.best = finding.best.unwrap_or(self.best);
        self
    }
}
