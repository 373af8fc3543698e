//! Iterative broadening (Ginsberg and Harvey, 1992): Red first tries to win with only his few most
//! promising moves in each position.
//!
//! On a sparse board, to refute one bad move of his can take longer than all the rest of a win. A narrow
//! search gives such a move up early. Its plans are true, since leaving moves out never helps him. Its
//! refutations are not, so each carries the breadth for which it holds, and no broader search reads it.

use serde::{Deserialize, Serialize};

use crate::engine::cegar::setting::Setting;

/// How many of Red's moves are searched in a position.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug, Serialize, Deserialize)]
pub(super) struct Breadth(u8);

impl Breadth {
    pub(super) const FULL: Self = Self(u8::MAX);

    /// The searches of one question, the narrowest first. The narrow ones pay only in a sparse game.
    pub(super) fn passes<const W: usize>(setting: &Setting<W>) -> &'static [Self] {
        match setting.tuning.broadening && setting.is_sparse() {
            true => &[Self(2), Self(4), Self::FULL],
            false => &[Self::FULL],
        }
    }

    /// How many of so many `moves` it takes.
    #[inline(always)]
    pub(super) fn of(self, moves: usize) -> usize {
        match self {
            Self::FULL => moves,
            Self(most) => moves.min(most.into()),
        }
    }
}

impl Default for Breadth {
    fn default() -> Self {
        Self::FULL
    }
}
