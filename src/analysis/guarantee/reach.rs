//! The scores that any play at all can still end with, whatever the strategy does.

use std::sync::Arc;

use crate::bounds::Score;
use crate::budget::{Budget, PollCounter};
use crate::engine::Engine;
use crate::error::Result;
use crate::game::{CellSet, Model, Position};
use crate::solve::{Session, Solver};
use crate::spec::{Player, Rules};

pub(super) struct Reach {
    model: Arc<Model>,
    /// The game in which Red has one long turn and no opponent.
    solo: Option<Session>,
}

impl Reach {
    pub fn new(model: &Arc<Model>) -> Self {
        let (model, solo) = (Arc::clone(model), None);
        Self { model, solo }
    }

    /// Whether some play from `position` might end with `k` or more.
    ///
    /// Under these rules the cells that score only grow, by free cells, and never hold a forbidden
    /// set. So the solver's value for a Red who adds as many cells with no opponent is a bound.
    pub fn may_rise_to(&mut self, position: &Position, k: Score, budget: &Budget) -> Result<bool> {
        let (red, blue) = match self.model.rules() {
            rules if rules.is_win_or_lose() && k > 1 => return Ok(false),
            Rules::Saturation => (position.union(), CellSet::EMPTY),
            Rules::ConstructorBlocker
            | Rules::SharedBan
            | Rules::MakerBreaker
            | Rules::MakerMaker => (position.red, position.blue),
            _ => return Ok(true),
        };
        let left = self.scoring_claims(position);
        let alone = Position {
            red,
            blue,
            mover: Player::Red,
            left,
            // Turn 1 is past the end of the game.
            turn: u32::from(left == 0),
        };
        let options = Solver::new().engine(Engine::Search).options;
        let solo = match &mut self.solo {
            Some(solo) => solo,
            none => none.insert(Session::new(&self.model.game().solo(), &options, budget)?),
        };
        solo.reaches(&alone, k, budget)
    }

    /// The most cells that can still be added to those that score. Under the rules above nobody
    /// passes, and a turn has a fixed length.
    fn scoring_claims(&self, position: &Position) -> u32 {
        let model = &self.model;
        let (mut free, mut claims) = (model.free(position).len() as u32, 0);
        let (mut turn, mut quota) = (position.turn, Some(position.left));
        while let Some(taken) = quota.filter(|_| free > 0).map(|quota| quota.min(free)) {
            if model.mover(turn) == Player::Red || model.rules() == Rules::Saturation {
                claims += taken;
            }
            (free, turn) = (free - taken, turn + 1);
            quota = model.quota(turn);
        }
        claims
    }

    /// Whether some play from `position` might end with less than `k`. `least` is the evident
    /// lower bound, which holds for every play. Avoider cannot lose if he could take all the rest.
    pub fn may_stay_below(
        &self,
        position: &Position,
        least: Score,
        k: Score,
        poll: &mut PollCounter,
    ) -> Result<bool> {
        let (model, rest) = (&self.model, *self.model.board() - position.blue);
        Ok(least < k
            && (!model.rules().is_avoider_enforcer()
                || model.targets().try_any_within(&rest, poll)?))
    }
}
