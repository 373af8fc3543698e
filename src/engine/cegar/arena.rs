//! The part of a position that Blue's moves do not change.

use serde::{Deserialize, Serialize};

use crate::cells::Mask;
use crate::graph::Relabel;

/// A game in which Red holds `red` and may claim only cells of `live`.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Serialize, Deserialize)]
pub(crate) struct Arena<const W: usize> {
    pub(crate) red: Mask<W>,
    pub(crate) live: Mask<W>,
    /// Red's turns left, if they are bounded.
    pub(crate) rounds: Option<u32>,
}

impl<const W: usize> Arena<W> {
    /// The most cells that Red can still claim.
    #[inline(always)]
    pub(crate) fn most_claims(&self) -> usize {
        self.rounds.map_or(usize::MAX, |left| left as usize)
    }

    /// Whether `to` is an automorphism.
    pub(crate) fn is_kept_by(&self, to: &Relabel<W>) -> bool {
        to.set(self.red) == self.red && to.set(self.live) == self.live
    }
}
