//! The turns that a formula must spell out.
//!
//! Each turn costs a quantifier block, so the list stops as soon as the question must be settled.

use rustc_hash::FxHashSet;

use super::classes::PositionClasses;
use super::question::Question;
use crate::bounds::Score;
use crate::budget::{Budget, PollCounter};
use crate::error::Result;
use crate::game::{Position, cells_of};
use crate::spec::{Player, Rules};

/// The search for the longest useful play may look at this many positions times the board's cells.
const EFFORT: usize = 1_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Turn {
    pub player: Player,
    /// The claims that it asks for. One more than the board has left stands for any more.
    pub quota: usize,
    /// The most cells that can be free when it begins, if every turn so far was played in full.
    pub free: usize,
    /// Counted from 1, over both players.
    pub number: u32,
}

/// Enough turns to settle the question, whatever the players do.
pub(super) fn turns(question: &Question, budget: &Budget) -> Result<Vec<Turn>> {
    let Question { model, position, k } = *question;
    let free = model.free(&position).len();
    let longest = |player, goal, cap| longest_play(question, player, goal, cap, budget);
    let until = |done: &dyn Fn(usize, usize) -> bool| turns_until(question, done);
    let mut turns = match model.rules() {
        Rules::ConstructorBlocker | Rules::MakerBreaker | Rules::MakerMaker => {
            let whole = until(&|red, blue| red + blue >= free);
            let reds = whole.iter().filter(|turn| turn.player == Player::Red);
            let useful = longest(Player::Red, Some(k), reds.map(|turn| turn.quota).sum())?;
            until(&|red, blue| red >= useful || red + blue >= free)
        }
        Rules::AvoiderEnforcer | Rules::AvoiderEnforcerMonotone | Rules::AvoiderAvoider => {
            until(&|red, blue| red + blue >= free)
        }
        rules @ (Rules::Saturation | Rules::SharedBan | Rules::LastMove) => {
            let goal = (rules == Rules::Saturation).then_some(k);
            // Under last-move the formula must also hold the claim that cannot be made.
            let claims = longest(Player::Red, goal, free)? + usize::from(rules == Rules::LastMove);
            until(&|red, blue| red + blue >= claims)
        }
        Rules::OwnBan => {
            let reds = longest(Player::Red, None, free)?;
            let blues = longest(Player::Blue, None, free)?;
            until(&|red, blue| red >= reds && blue >= blues)
        }
    };
    let rules = model.rules();
    let blue_matters = matches!(
        rules,
        Rules::Saturation | Rules::OwnBan | Rules::LastMove | Rules::AvoiderAvoider
    );
    turns.pop_if(|last| last.player == Player::Blue && !blue_matters);
    Ok(turns)
}

/// The turns until the game stops or `done` accepts the claims due to Red and to Blue so far.
fn turns_until(question: &Question, done: &dyn Fn(usize, usize) -> bool) -> Vec<Turn> {
    let (model, position) = (question.model, question.position);
    let free = model.free(&position).len();
    let (mut turns, mut red, mut blue) = (Vec::new(), 0, 0);
    for turn in position.turn.. {
        let Some(quota) = model.quota(turn).filter(|_| !done(red, blue)) else {
            break;
        };
        let is_begun = turn == position.turn;
        let owed = if is_begun { position.left } else { quota };
        let (player, quota) = (model.mover(turn), (owed as usize).min(free + 1));
        turns.push(Turn {
            player,
            quota,
            free: free.saturating_sub(red + blue),
            number: turn - position.turn + 1,
        });
        *player.select(&mut red, &mut blue) += quota;
    }
    turns
}

/// The most claims that `player` can make unopposed, or with a goal, the most after which the
/// score can reach it for the first time. It is `cap` if that is less, or too hard to find.
///
/// An opponent only takes options away, so no real play is longer. Without a goal this is
/// ex(n, F) from the empty board, and a goal can only lower it.
fn longest_play(
    question: &Question,
    player: Player,
    goal: Option<Score>,
    cap: usize,
    budget: &Budget,
) -> Result<usize> {
    let model = question.model;
    let mut classes = PositionClasses::up_to_symmetry(model);
    let mut effort = EFFORT / model.board().len().max(1) / classes.cost();
    let (mut seen, mut longest) = (FxHashSet::default(), 0);
    let mut open: Vec<(Position, usize)> = vec![(question.position, 0)];
    let poll = &mut PollCounter::new(budget);
    while let Some((position, claims)) = open.pop() {
        for cell in cells_of(&model.try_legal(&position, player, poll)?) {
            if effort == 0 || claims + 1 >= cap && goal.is_none() || claims >= cap {
                return Ok(cap);
            }
            effort -= 1;
            budget.check()?;
            let mut next = position;
            next.give(player, cell);
            if seen.insert(classes.key(&next)) {
                let reached = match goal {
                    Some(k) => Some(model.try_score(&next, poll)? >= k),
                    None => None,
                };
                if reached != Some(false) {
                    longest = longest.max(claims + 1);
                }
                if reached != Some(true) {
                    open.push((next, claims + 1));
                }
            }
        }
    }
    Ok(longest)
}
