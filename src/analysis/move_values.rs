//! What each move from a position is worth.

use std::cmp::Reverse;
use std::fmt;

use serde::Serialize;

use crate::bounds::{Bounds, Score};
use crate::budget::{Budget, PollCounter};
use crate::error::{Halt, Result};
use crate::game::orbits::move_classes;
use crate::game::{Model, Move, Position, trivial_bounds};
use crate::report::escape::{list, plain};
use crate::solve::{Goal, Session};
use crate::spec::{Player, Rules};

/// Moves that a symmetry of the position makes alike, with the final score that they lead to.
#[derive(Clone, Debug, Serialize)]
struct MoveClass {
    #[serde(rename = "move")]
    name: String,
    #[serde(flatten)]
    bounds: Bounds,
    optimal: Option<bool>,
    /// The names of the other moves.
    equivalent: Vec<String>,
    #[serde(skip)]
    moves: Vec<Move>,
    #[serde(skip)]
    next: Position,
}

/// The mover's choices with the final scores that they lead to. It displays as a table.
#[derive(Clone, Debug, Serialize)]
pub struct MoveValues {
    /// None if the game is over, or if the moves are not listed.
    mover: Option<Player>,
    moves: Vec<MoveClass>,
    #[serde(skip)]
    is_listed: bool,
    #[serde(skip)]
    pub(crate) halt: Option<Halt>,
    #[serde(skip)]
    rules: Rules,
}

impl MoveValues {
    /// The moves in classes up to symmetry, best first, each with what is proved about the final
    /// score. There are none if the game is over, or if the work was stopped before they were listed.
    pub fn classes(&self) -> impl ExactSizeIterator<Item = (&[Move], Bounds)> {
        (self.moves.iter()).map(|class| (&class.moves[..], class.bounds))
    }

    /// What stopped the work early.
    pub fn halt(&self) -> Option<Halt> {
        self.halt
    }

    pub(crate) fn unlisted(rules: Rules) -> Self {
        Self {
            mover: None,
            moves: Vec::new(),
            is_listed: false,
            halt: None,
            rules,
        }
    }

    /// Lists the choices at `position`, and then finds their evident bounds.
    pub(super) fn list(
        &mut self,
        model: &Model,
        position: &Position,
        budget: &Budget,
    ) -> Result<()> {
        let (poll, mut classes) = (&mut PollCounter::new(budget), Vec::new());
        for moves in move_classes(model, position, poll)? {
            let mut names = moves.iter().map(|&step| model.move_name(step));
            classes.push(MoveClass {
                name: names.next().unwrap_or_default(),
                bounds: trivial_bounds(model.game()),
                optimal: None,
                equivalent: names.collect(),
                next: model.try_play(position, moves[0], poll)?,
                moves,
            });
        }
        self.mover = (!classes.is_empty()).then_some(position.mover);
        (self.moves, self.is_listed) = (classes, true);
        for class in &mut self.moves {
            class.bounds = model.evident_bounds(&class.next, poll)?;
        }
        Ok(())
    }

    /// Solves each choice. The position's `value`, if it is known, bounds them all on one side.
    /// What is proved before a halt stays.
    pub(crate) fn compute(
        &mut self,
        session: &mut Session,
        value: Option<Score>,
        budget: &Budget,
    ) -> Result<()> {
        let red_moves = self.mover == Some(Player::Red);
        for MoveClass { bounds, .. } in &mut self.moves {
            match value {
                Some(value) if red_moves => bounds.upper = Some(bounds.top().min(value)),
                Some(value) => bounds.lower = bounds.lower.max(value),
                None => {}
            }
        }
        let outcome = (self.moves.iter_mut())
            .try_for_each(|c| session.narrow(&c.next, &mut c.bounds, Goal::Value, budget));
        match red_moves {
            true => self.moves.sort_by_key(|c| Reverse(c.bounds.lower)),
            false => self.moves.sort_by_key(|c| c.bounds.top()),
        }
        let first = self.moves.first().and_then(|choice| choice.bounds.value());
        let best = value.or(first.filter(|_| outcome.is_ok()));
        for choice in &mut self.moves {
            let own = choice.bounds.value();
            choice.optimal = best.zip(own).map(|(best, own)| best == own);
        }
        outcome
    }
}

impl fmt::Display for MoveValues {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(mover) = self.mover else {
            return f.write_str(match self.is_listed {
                true => "The game is over.",
                false => "The moves were not listed.",
            });
        };
        let role = self.rules.role(mover);
        write!(f, "{role}'s moves up to symmetry, with their values")?;
        let [one, zero] = [true, false].map(|won| self.rules.outcome(won));
        match self.rules.is_win_or_lose() {
            true => write!(f, " (* optimal; 1: {one}; 0: {zero}):")?,
            false => write!(f, " (* optimal):")?,
        }
        let names = self.moves.iter().map(|choice| choice.name.chars().count());
        let width = names.max().unwrap_or(0).min(40);
        for choice in &self.moves {
            let mark = choice.optimal.filter(|&is| is).map_or(' ', |_| '*');
            let (name, bounds) = (plain(&choice.name), choice.bounds);
            write!(f, "\n{mark} {name:width$} {bounds:>4}")?;
            match choice.equivalent.len() {
                0 => {}
                1..=6 => write!(f, "  like {}", list(&choice.equivalent))?,
                others => write!(f, "  like {others} others")?,
            }
        }
        Ok(())
    }
}

/// Whether the mover can still force `value`, or better, after `step`.
pub(crate) fn keeps_value(
    session: &mut Session,
    position: &Position,
    step: Move,
    value: Score,
    budget: &Budget,
) -> Result<bool> {
    budget.check()?;
    let poll = &mut PollCounter::new(budget);
    let next = session.model().try_play(position, step, poll)?;
    Ok(match position.mover {
        Player::Red => session.reaches(&next, value, budget)?,
        Player::Blue => !session.reaches(&next, value + 1, budget)?,
    })
}

/// Every move that keeps `value`, which must be the value of `position`, in order.
pub(crate) fn best_moves(
    session: &mut Session,
    position: &Position,
    value: Score,
    budget: &Budget,
) -> Result<Vec<Move>> {
    let mut best = Vec::new();
    for class in move_classes(session.model(), position, &mut PollCounter::new(budget))? {
        if keeps_value(session, position, class[0], value, budget)? {
            best.extend(class);
        }
    }
    best.sort_unstable();
    Ok(best)
}

/// How much a move does at once for the mover: whether Red may take its cell, and the targets
/// that it would complete for the mover and for the opponent.
fn urgency(
    model: &Model,
    position: &Position,
    step: Move,
    poll: &mut PollCounter,
) -> Result<(bool, i64, i64), Halt> {
    let Move::Claim(cell) = step else {
        return Ok((true, 0, 0));
    };
    let (targets, blue_targets) = (model.targets(), model.blue_targets());
    let for_red = targets.try_count_through(&position.red, cell, poll)? as i64;
    let for_blue = blue_targets.try_count_through(&position.blue, cell, poll)? as i64;
    let sign = if model.rules().is_avoidance() { -1 } else { 1 };
    let is_live = !model.forbidden().try_completes(&position.red, cell, poll)?;
    Ok(match position.mover {
        Player::Red => (is_live, sign * for_red, sign * for_blue),
        Player::Blue => (is_live, sign * for_blue, sign * for_red),
    })
}

/// A move that keeps `value`, which must be the value of `position`. Among such moves it prefers
/// the cells that would complete most targets, so that a lost game is still defended.
pub(crate) fn best_move(
    session: &mut Session,
    position: &Position,
    value: Score,
    budget: &Budget,
) -> Result<Option<Move>> {
    let (model, poll, mut choices) = (session.model(), &mut PollCounter::new(budget), Vec::new());
    for class in move_classes(model, position, poll)? {
        choices.push((Reverse(urgency(model, position, class[0], poll)?), class[0]));
    }
    choices.sort_by_key(|&(urgency, _)| urgency);
    let last = choices.pop();
    for (_, step) in choices {
        if keeps_value(session, position, step, value, budget)? {
            return Ok(Some(step));
        }
    }
    Ok(last.map(|(_, step)| step))
}
