//! The ten rule sets, written once and plainly.

use super::cell_set::{CellSet, cells_of};
use super::model::Model;
use super::position::{Move, Position};
use crate::bounds::{Bounds, Score};
use crate::budget::PollCounter;
use crate::error::Halt;
use crate::spec::{Cell, Game, Player, Rules};

impl Model {
    /// The start position, with a stuck first player's pass already made.
    pub fn start(&self) -> Position {
        self.start
    }

    /// Whose turn this is. Turns count from 0 and always alternate.
    pub fn mover(&self, turn: u32) -> Player {
        let first = self.game.first();
        [first, first.opponent()][turn as usize % 2]
    }

    /// The number of turns, of both players, after which the game stops.
    pub fn turn_limit(&self) -> Option<u32> {
        match &self.listed_turns {
            Some(turns) => Some(turns.len() as u32),
            None => self.game.rounds().map(|rounds| {
                let red_starts = u32::from(self.game.first() == Player::Red);
                rounds.saturating_mul(2).saturating_sub(red_starts)
            }),
        }
    }

    /// The claims that make up a turn, or `None` if the game stops before it.
    pub fn quota(&self, turn: u32) -> Option<u32> {
        match &self.listed_turns {
            Some(turns) => turns.get(turn as usize).copied(),
            None if self.turn_limit().is_some_and(|limit| turn >= limit) => None,
            None => Some(self.game.bias().of(self.mover(turn))),
        }
    }

    /// Red's turns from here on, the current one included, if the game bounds them.
    pub fn rounds_left(&self, position: &Position) -> Option<u32> {
        if let Some(rounds) = self.game.rounds() {
            return Some(rounds.saturating_sub(self.rounds_ended(position.turn)));
        }
        let turns = self.turn_limit()?.saturating_sub(position.turn);
        Some(position.mover.select(turns.div_ceil(2), turns / 2))
    }

    /// Red's turns before this turn.
    pub fn rounds_ended(&self, turn: u32) -> u32 {
        (turn + u32::from(self.game.first() == Player::Red)) / 2
    }

    pub fn free(&self, position: &Position) -> CellSet {
        self.board - position.union()
    }

    /// The cells that `player` must keep free of forbidden sets, if the ban binds that player.
    pub fn ban(&self, position: &Position, player: Player) -> Option<CellSet> {
        match self.rules() {
            Rules::Saturation | Rules::SharedBan | Rules::LastMove => Some(position.union()),
            Rules::OwnBan => Some(*position.held(player)),
            _ => (player == Player::Red).then_some(position.red),
        }
    }

    /// The cells among which targets count for Red, or against him as Avoider.
    pub fn scoring(&self, position: &Position) -> Option<CellSet> {
        match self.rules() {
            Rules::LastMove => None,
            Rules::Saturation | Rules::OwnBan => Some(position.union()),
            _ => Some(position.red),
        }
    }

    /// The cells that `player` could claim if it were their move.
    pub fn try_legal(
        &self,
        position: &Position,
        player: Player,
        poll: &mut PollCounter,
    ) -> Result<CellSet, Halt> {
        let ban = self.ban(position, player);
        self.free(position)
            .try_filter(|cell| self.allows(ban.as_ref(), Cell::new(cell), poll))
    }

    fn allows(
        &self,
        ban: Option<&CellSet>,
        cell: Cell,
        poll: &mut PollCounter,
    ) -> Result<bool, Halt> {
        match ban.filter(|_| !self.forbidden.is_empty()) {
            Some(held) => Ok(!self.forbidden.try_completes(held, cell, poll)?),
            None => Ok(true),
        }
    }

    fn is_stuck(
        &self,
        position: &Position,
        player: Player,
        poll: &mut PollCounter,
    ) -> Result<bool, Halt> {
        let ban = self.ban(position, player);
        for cell in cells_of(&self.free(position)) {
            if self.allows(ban.as_ref(), cell, poll)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The cells that the mover is limited to: a `.pg` game may restrict its very first claim.
    pub fn first_moves(&self, position: &Position) -> Option<&[Cell]> {
        self.first_moves_at(position.turn, position.left)
    }

    /// The same for a position with this `turn` and `left`.
    #[inline]
    pub fn first_moves_at(&self, turn: u32, left: u32) -> Option<&[Cell]> {
        let listed = &self.game.script()?.first_moves;
        let is_first = turn == 0 && Some(left) == self.quota(0);
        (is_first && !listed.is_empty()).then_some(listed)
    }

    /// The mover's choices. There are none exactly when the game is over.
    pub fn try_moves(
        &self,
        position: &Position,
        poll: &mut PollCounter,
    ) -> Result<Vec<Move>, Halt> {
        if self.try_is_over(position, poll)? {
            return Ok(Vec::new());
        }
        let listed = self.first_moves(position);
        Ok(cells_of(&self.try_legal(position, position.mover, poll)?)
            .filter(|cell| listed.is_none_or(|listed| listed.contains(cell)))
            .map(Move::Claim)
            .chain((position.left == 0).then_some(Move::EndTurn))
            .collect())
    }

    /// The position after one of the mover's choices, and after any pass that it forces.
    pub fn try_play(
        &self,
        position: &Position,
        step: Move,
        poll: &mut PollCounter,
    ) -> Result<Position, Halt> {
        let Move::Claim(cell) = step else {
            return Ok(self.next_turn(*position));
        };
        let mut next = *position;
        next.give(next.mover, cell);
        next.left = next.left.saturating_sub(1);
        if next.left == 0 && self.rules() != Rules::AvoiderEnforcerMonotone {
            next = self.next_turn(next);
        }
        self.pass_if_stuck(next, poll)
    }

    fn next_turn(&self, mut position: Position) -> Position {
        position.mover = position.mover.opponent();
        position.turn += 1;
        position.left = self.quota(position.turn).unwrap_or(0);
        position
    }

    pub(super) fn pass_if_stuck(
        &self,
        position: Position,
        poll: &mut PollCounter,
    ) -> Result<Position, Halt> {
        if self.rules() == Rules::OwnBan
            && self.is_stuck(&position, position.mover, poll)?
            && !self.try_is_over(&position, poll)?
        {
            return Ok(self.next_turn(position));
        }
        Ok(position)
    }

    pub fn try_is_over(&self, position: &Position, poll: &mut PollCounter) -> Result<bool, Halt> {
        let mut is_stuck = |player| self.is_stuck(position, player, poll);
        Ok(self.quota(position.turn).is_none()
            || match self.rules() {
                Rules::OwnBan => is_stuck(Player::Red)? && is_stuck(Player::Blue)?,
                Rules::LastMove => is_stuck(position.mover)?,
                // A stuck Red stays stuck, and Blue is then stuck too or cannot alter the result.
                rules => {
                    is_stuck(Player::Red)?
                        || rules.is_win_or_lose() && self.is_decided(position, poll)?
                }
            })
    }

    fn is_decided(&self, position: &Position, poll: &mut PollCounter) -> Result<bool, Halt> {
        Ok(self.targets.try_any_within(&position.red, poll)?
            || self.blue_targets().try_any_within(&position.blue, poll)?)
    }

    /// The result if the game ended here. Play can only raise it, except under the
    /// avoider-enforcer rules, where play can only lower it, and under last-move.
    pub fn try_score(&self, position: &Position, poll: &mut PollCounter) -> Result<Score, Halt> {
        let Some(held) = self.scoring(position) else {
            return Ok((position.mover == Player::Blue).into());
        };
        Ok(match self.rules() {
            Rules::AvoiderAvoider => (!self.targets.try_any_within(&held, poll)?
                && self.targets.try_any_within(&position.blue, poll)?)
            .into(),
            rules if rules.is_avoidance() => (!self.targets.try_any_within(&held, poll)?).into(),
            rules if rules.is_win_or_lose() => (self.targets.try_any_within(&held, poll)?
                && !self.blue_targets().try_any_within(&position.blue, poll)?)
            .into(),
            _ => self.targets.try_count(&held, poll)?,
        })
    }

    /// The bounds on a position's value that need no look at any move.
    pub fn evident_bounds(
        &self,
        position: &Position,
        poll: &mut PollCounter,
    ) -> Result<Bounds, Halt> {
        let is_over = self.try_is_over(position, poll)?;
        if self.rules().is_win_or_lose() && !is_over {
            return Ok(trivial_bounds(&self.game));
        }
        let score = self.try_score(position, poll)?;
        Ok(Bounds::new(score, is_over.then_some(score)))
    }
}

/// The bounds that hold in every position of a game.
pub(crate) fn trivial_bounds(game: &Game) -> Bounds {
    Bounds::new(0, game.rules().is_win_or_lose().then_some(1))
}
