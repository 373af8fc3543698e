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
    /// The best response to the paper's strategy, by trying every move. For small boards.
    Best,
}

impl Contestant {
    const NAMES: [(&str, Self); 4] = [
        ("paper", Self::Paper),
        ("greedy", Self::Greedy),
        ("random", Self::Random),
        ("best", Self::Best),
    ];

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
