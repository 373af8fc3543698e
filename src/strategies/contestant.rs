//! The built-in players.

use std::str::FromStr;

use crate::error::{Error, Result};
use crate::parse::keyword;

/// Who plays one side of a [duel](crate::Solver::duel).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Contestant {
    /// The strategy in the paper's proof.
    Paper,
    /// Claims the edge that would score most for Constructor at once, from a shortlist.
    Greedy,
    /// Claims a uniformly random edge.
    Random,
    /// The best response to the paper's strategy or the sharp one, by trying every move. For small boards.
    Best,
    /// The strategy that proves the constant of g(n, P4, P5), for that game only.
    Sharp,
}

impl Contestant {
    const NAMES: [(&str, Self); 5] = [
        ("paper", Self::Paper),
        ("greedy", Self::Greedy),
        ("random", Self::Random),
        ("best", Self::Best),
        ("sharp", Self::Sharp),
    ];

    /// Whether a proof says what it scores.
    pub(super) fn is_proved(self) -> bool {
        matches!(self, Self::Paper | Self::Sharp)
    }

    pub(super) fn name(self) -> &'static str {
        Self::NAMES[self as usize].0
    }
}

impl FromStr for Contestant {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        keyword("player", text, &Self::NAMES)
    }
}
