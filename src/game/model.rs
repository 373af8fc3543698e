//! A game with its targets and forbidden sets at hand.

use std::sync::OnceLock;

use super::cell_set::CellSet;
use super::family::Family;
use super::position::{Move, Position};
use crate::spec::{Board, Cell, Game, Rules};

/// Cell `c` goes to the cell at `c.index()`.
pub(crate) type CellPermutation = Box<[Cell]>;

/// A game made ready to be played. Its rules are in `play.rs`.
pub(crate) struct Model {
    pub(super) game: Game,
    pub(super) board: CellSet,
    pub(super) start: Position,
    pub(super) targets: Family,
    pub(super) forbidden: Family,
    /// Only where they differ from Red's.
    pub(super) blue_targets: Option<Family>,
    /// The length of each turn, where the game lists them.
    pub(super) listed_turns: Option<Vec<u32>>,
    pub(super) automorphisms: OnceLock<Vec<CellPermutation>>,
}

impl Model {
    pub fn game(&self) -> &Game {
        &self.game
    }

    pub fn rules(&self) -> Rules {
        self.game.rules()
    }

    /// The cells that exist.
    pub fn board(&self) -> &CellSet {
        &self.board
    }

    /// The number of vertices, on a graph board.
    pub fn vertices(&self) -> Option<usize> {
        match self.game.board() {
            Board::Graph { n, .. } => Some(*n),
            _ => None,
        }
    }

    /// On a graph board these are the copies in all of K_n, whatever the host.
    pub fn targets(&self) -> &Family {
        &self.targets
    }

    pub fn forbidden(&self) -> &Family {
        &self.forbidden
    }

    /// The sets with which Blue wins under maker-maker, or loses under avoider-avoider.
    pub fn blue_targets(&self) -> &Family {
        self.blue_targets.as_ref().unwrap_or(&self.targets)
    }

    /// A move as the user types it.
    pub fn move_name(&self, step: Move) -> String {
        match step {
            Move::Claim(cell) => self.game.board().cell_name(cell),
            Move::EndTurn => "end".to_owned(),
        }
    }
}
