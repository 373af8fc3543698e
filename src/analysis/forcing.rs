//! Which moves of a line leave the mover no choice.

use super::move_values::keeps_value;
use crate::bounds::Score;
use crate::budget::{Budget, PollCounter};
use crate::error::Result;
use crate::game::orbits::move_classes;
use crate::game::{Model, Move, Position, cells_of};
use crate::solve::Session;
use crate::spec::{Cell, Player, Rules};

/// In a game that a whole target wins: the target that the opponent would have completed with the
/// cell of `step`, and whether the mover can stop every such threat in this turn.
pub(crate) fn block(
    model: &Model,
    position: &Position,
    step: Move,
    poll: &mut PollCounter,
) -> Result<Option<(Vec<Cell>, bool)>> {
    let targets = |player| match player {
        Player::Red => model.targets(),
        Player::Blue => model.blue_targets(),
    };
    let (mover, opponent) = (position.mover, position.mover.opponent());
    let can_win = |player| match model.rules() {
        Rules::MakerMaker => true,
        rules => (rules, player) == (Rules::MakerBreaker, Player::Red),
    };
    let Move::Claim(cell) = step else {
        return Ok(None);
    };
    if !can_win(opponent)
        || model.quota(position.turn + 1).is_none()
        || can_win(mover) && targets(mover).try_completes(position.held(mover), cell, poll)?
    {
        return Ok(None);
    }
    let (targets, held) = (targets(opponent), position.held(opponent));
    let threats = (model.try_legal(position, opponent, poll)?)
        .try_filter(|cell| targets.try_completes(held, Cell::new(cell), poll))?;
    if !cells_of(&threats).any(|threat| threat == cell) {
        return Ok(None);
    }
    let suffices = threats.len() <= position.left as usize;
    let target = targets.member_through(held, cell, poll)?;
    Ok(target.map(|target| (target, suffices)))
}

/// If there are other moves and each is worse for the mover: the number of moves that a symmetry
/// makes like `step`, itself included. `value` must be the value of `position`.
pub(crate) fn only_best(
    session: &mut Session,
    position: &Position,
    step: Move,
    value: Score,
    budget: &Budget,
) -> Result<Option<usize>> {
    let classes = move_classes(session.model(), position, &mut PollCounter::new(budget))?;
    let (own, others): (Vec<_>, Vec<_>) = classes.iter().partition(|class| class.contains(&step));
    for other in &others {
        if keeps_value(session, position, other[0], value, budget)? {
            return Ok(None);
        }
    }
    Ok((!others.is_empty()).then(|| own[0].len()))
}
