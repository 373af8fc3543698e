//! Where the states and the moves are in a game's formula.

use super::literal::{Bit, Lit, Var};

/// Distinct variables of one existential block, which say all that matters of the play so far.
///
/// A clause reaches inside that block if and only if
/// it was made after the state, and those clauses name no other variable from there or outside.
pub(crate) struct State {
    /// A literal for each cell, such as "it is Red's", in each of a few layers.
    pub layers: Vec<Vec<Lit>>,
    /// The literals that are about no cell.
    pub flags: Vec<Lit>,
    /// The first variable of the universal block that follows.
    pub next: Var,
}

/// What it takes to guess a good move. Cells go by their index, and side 0 is Red.
pub(crate) struct Play {
    /// For each side, whether it holds each cell before the first turn.
    pub start: [Vec<Bit>; 2],
    pub targets: [Vec<Vec<usize>>; 2],
    pub k: u64,
    /// The cells that can be claimed.
    pub cells: Vec<usize>,
    pub turns: Vec<Moves>,
}

/// The literals by which a side plays one turn.
pub(crate) struct Moves {
    pub side: usize,
    /// For each claim and each of [`Play::cells`], those that claim it.
    pub claims: Vec<Vec<Vec<Lit>>>,
    /// Those by which Red claims nothing and stops.
    pub stop: Vec<Lit>,
}
