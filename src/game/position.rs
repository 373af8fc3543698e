//! Positions and moves.

use super::cell_set::CellSet;
use crate::spec::{Cell, Player};

/// A moment in a game, possibly in the middle of a turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Position {
    pub red: CellSet,
    pub blue: CellSet,
    pub mover: Player,
    /// The claims that the mover still owes in this turn. It is 0 only when the turns have run
    /// out, or when a monotone turn has reached the bias and may end or go on.
    pub left: u32,
    /// The turns that both players together have finished, passes included.
    pub turn: u32,
}

impl Position {
    pub fn held(&self, player: Player) -> &CellSet {
        player.select(&self.red, &self.blue)
    }

    /// Adds to the player's cells, and leaves the turn as it is.
    pub fn give(&mut self, player: Player, cell: Cell) {
        let held = player.select(&mut self.red, &mut self.blue);
        held.insert(cell.index());
    }

    /// The cells of both players.
    pub fn union(&self) -> CellSet {
        self.red | self.blue
    }
}

/// One step of a turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Move {
    /// The mover takes this cell.
    Claim(Cell),
    /// Ends a turn that may run over, under avoider-enforcer-monotone.
    /// Every other turn ends by itself.
    EndTurn,
}

impl Move {
    pub(crate) fn cell(self) -> Option<Cell> {
        match self {
            Self::Claim(cell) => Some(cell),
            Self::EndTurn => None,
        }
    }
}
