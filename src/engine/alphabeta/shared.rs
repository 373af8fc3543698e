//! What a search has found about one position, for its table and for those of other ranks.

use serde::{Deserialize, Serialize};

use super::keys::Key;
use crate::bounds::Verdict;
use crate::game::Move;
use crate::spec::Cell;

#[derive(Serialize, Deserialize)]
#[serde(remote = "Move")]
enum MoveForm {
    Claim(#[serde(with = "CellForm")] Cell),
    EndTurn,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Cell")]
struct CellForm(#[serde(getter = "index_of")] usize);

fn index_of(cell: &Cell) -> usize {
    cell.index()
}

impl From<CellForm> for Cell {
    fn from(cell: CellForm) -> Self {
        Self::new(cell.0)
    }
}

/// A move in the labels of a key.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Best(#[serde(with = "MoveForm")] pub(super) Move);

/// A key is a whole position, so this means the same wherever the game is the same.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct SharedBounds<const W: usize> {
    pub(super) key: Key<W>,
    pub(super) verdict: Verdict,
    /// The move that attains the verdict, if that favours the mover.
    pub(super) best: Option<Best>,
    /// The positions that it took.
    pub(super) work: u64,
}
