//! Between the engine's lemmas, and the positions, verdicts and files outside it.

use crate::bounds::{Score, Verdict};
use crate::cells::Mask;
use crate::certificate::StatedSet;
use crate::game::{Model, Position};
use crate::spec::Player;

/// A lemma that took this many positions is worth a place in a checkpoint.
pub(crate) const MILESTONE: u64 = 500;

/// How a position with Blue to move ends.
pub(crate) enum Outcome<Plans, Refutation> {
    /// She cannot touch all of these.
    RedWins(Plans),
    /// She completes this.
    BlueWins(Refutation),
}

/// The claims that Blue makes before Red next moves.
pub(crate) fn claims_before_red(position: &Position) -> usize {
    match position.mover {
        Player::Red => 0,
        Player::Blue => position.left as usize,
    }
}

/// The verdict when Red gets this many targets.
pub(crate) fn verdict_at_least(model: &Model, targets: Score) -> Verdict {
    Verdict::AtLeast(if model.rules().is_win_or_lose() {
        1
    } else {
        targets
    })
}

pub(crate) fn cell_set<const W: usize>(cells: Mask<W>) -> StatedSet {
    StatedSet::from_words(cells.words())
}
