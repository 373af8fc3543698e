//! Steps that version 1 of the format has, but accepts in fewer cases than version 2 does.

use super::step::{Clock, Step};
use crate::spec::{Game, Rules};

/// Those of one game.
#[derive(Default)]
pub(super) struct Novelties {
    wide_refutations: bool,
    /// They may cite past sure or finished cells.
    positions: bool,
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
            positions: matches!(game.rules(), Rules::Saturation | Rules::LastMove)
                || is_listed_with_ban,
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
                self.positions || self.haste && is_bounded
            }
            _ => false,
        }
    }
}
