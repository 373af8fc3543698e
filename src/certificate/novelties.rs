//! Steps that version 1 of the format has, but accepts in fewer cases than version 2 does.

use super::step::{Clock, NodeReason, Step};
use crate::spec::{Board, Game, Rules};

/// Those of one game.
#[derive(Default)]
pub(super) struct Novelties {
    wide_refutations: bool,
    /// They may cite past sure or finished cells, or past the targets that Blue has no time for.
    positions: bool,
    /// Positions that list moves, since they may leave out dominated ones.
    moves: bool,
    /// Positions with a bound on rounds, where the game has none.
    haste: bool,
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
            haste: game.rounds().is_none(),
        }
    }

    pub(super) fn include(&self, step: &Step) -> bool {
        match step {
            Step::WideRefutation(_) => self.wide_refutations,
            Step::Node(node) => {
                let is_bounded = matches!(
                    node.state.clock,
                    Clock::Turn {
                        rounds: Some(_),
                        ..
                    }
                );
                let lists_moves = matches!(node.reason, NodeReason::Moves { .. });
                self.positions || self.moves && lists_moves || self.haste && is_bounded
            }
            _ => false,
        }
    }
}
