//! The extremal number as an upper bound on a value that was not found in time.

use std::time::Duration;

use crate::budget::Interrupt;
use crate::solve::Solver;
use crate::spec::{Game, Player, Rules};

/// The search gets a tenth of the time that went into the game, within these limits.
const SHORTEST: Duration = Duration::from_millis(300);
const LONGEST: Duration = Duration::from_secs(2);

/// Whether the cells that score are always a set that [`Solver::extremal`] considers.
pub(super) fn is_bounded(game: &Game) -> bool {
    match game.rules() {
        Rules::ConstructorBlocker | Rules::SharedBan => true,
        // Blue's cells score too, so none may be excluded, and Red's turns do not limit them.
        Rules::Saturation => {
            game.start(Player::Blue).is_empty()
                && game.rounds().is_none()
                && game.script().is_none()
        }
        _ => false,
    }
}

impl Solver {
    /// An upper bound on the value of `game` from its [extremal number](Self::extremal), if the
    /// rules allow one and it is cheap beside the time already `spent` on the game. It takes 2 s at
    /// most and no longer than the time limit, also after an interrupt. No certificate proves it.
    pub fn extremal_bound(&self, game: &Game, spent: Duration) -> Option<u64> {
        let time = (spent / 10).clamp(SHORTEST, LONGEST);
        let time = self.limits.time.map_or(time, |limit| limit.min(time));
        if !is_bounded(game) || time.is_zero() {
            return None;
        }
        let mut brief = self.clone().time_limit(time).interrupt(Interrupt::new());
        brief.limits.reporter = None;
        brief.extremal(game).ok()?.bounds.upper
    }
}
