//! Steps that version 1 of the format has, but accepts in fewer cases than version 2 does.

use super::step::{NodeReason, Step};
use crate::spec::{Board, Game, Rules};

/// Those of one game.
#[derive(Default)]
pub(super) struct Novelties {
    wide_refutations: bool,
    /// They may cite past sure or finished cells, or past the targets that Blue has no time for.
    positions: bool,
    /// Positions that list moves, since they may leave out dominated ones.
    moves: bool,
    /// Positions that are the same as another, since that may have fewer rounds.
    citations: bool,
}

impl Novelties {
    pub(super) fn of(game: &Game) -> Self {
        let is_listed_with_ban = game
            .hypergraph()
            .is_some_and(|board| !board.forbidden.is_empty());
        Self {
            wide_refutations: game.rules() == Rules::MakerMaker
                || game.rounds().is_some()
                || game.script().is_some(),
            positions: matches!(
                game.rules(),
                Rules::Saturation | Rules::LastMove | Rules::MakerMaker
            ) || is_listed_with_ban,
            moves: game.rules().is_avoidance() || !matches!(game.board(), Board::Graph { .. }),
            citations: game.rules() == Rules::MakerBreaker,
        }
    }

    pub(super) fn include(&self, step: &Step) -> bool {
        match step {
            Step::RelevanceRefutation(_) => self.wide_refutations,
            Step::Node(node) => match node.reason {
                NodeReason::Moves { .. } => self.positions || self.moves,
                NodeReason::Same(_) => self.positions || self.citations,
                _ => self.positions,
            },
            _ => false,
        }
    }
}
