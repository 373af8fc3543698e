//! What a formula asks.

use crate::bounds::Score;
use crate::budget::PollCounter;
use crate::error::Halt;
use crate::game::{Model, Position};
use crate::spec::Rules;

/// Can Red force a final score of `k` or more from `position`?
#[derive(Clone, Copy)]
pub(crate) struct Question<'a> {
    pub model: &'a Model,
    pub position: Position,
    pub k: Score,
}

impl<'a> Question<'a> {
    pub(crate) fn new(model: &'a Model, position: Position, k: Score) -> Self {
        Self { model, position, k }
    }

    /// Whether play can only raise the score, so that k once reached is reached for good.
    pub(super) fn score_only_grows(&self) -> bool {
        let rules = self.model.rules();
        !rules.is_avoidance() && rules != Rules::LastMove
    }

    /// The answer at a position, if no further play can change it.
    pub(super) fn settled(
        &self,
        position: &Position,
        poll: &mut PollCounter,
    ) -> Result<Option<bool>, Halt> {
        if self.k == 0 || self.k > 1 && self.model.rules().is_win_or_lose() {
            return Ok(Some(self.k == 0));
        }
        let reached = self.model.try_score(position, poll)? >= self.k;
        let is_final =
            reached && self.score_only_grows() || self.model.try_is_over(position, poll)?;
        Ok(is_final.then_some(reached))
    }
}
