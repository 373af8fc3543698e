//! The bounds that a position shows without a move.

use super::flaw::Checked;
use super::list::SetList;
use super::rules::Referee;
use crate::certificate::{Bound, CellSet, Clock, State};
use crate::spec::{Player, Rules};

/// A whole target, in the shares of fact 4.
const WHOLE: u64 = 720_720;

/// Settles positions that are `origin` or come after it, listing its targets at most once.
pub(super) struct Judge<'a> {
    referee: &'a Referee,
    origin: &'a State,
    /// The cells outside the origin's score of each target that may yet join it.
    unfinished: Option<SetList>,
}

impl<'a> Judge<'a> {
    pub(super) fn new(referee: &'a Referee, origin: &'a State) -> Self {
        Self {
            referee,
            origin,
            unfinished: None,
        }
    }

    pub(super) fn settles(&mut self, state: &State, bound: Bound) -> Checked<bool> {
        let (referee, rules) = (self.referee, self.referee.game.rules());
        let red_wins = match bound {
            Bound::AtLeast(0) => return Ok(true),
            Bound::Below(0) => return Ok(false),
            _ if !rules.is_win_or_lose() => return self.bounds_targets(state, bound),
            Bound::AtLeast(2..) => return Ok(false),
            Bound::Below(2..) => return Ok(true),
            _ => bound == Bound::AtLeast(1),
        };
        match rules {
            Rules::LastMove => {
                let loser = if red_wins { Player::Blue } else { Player::Red };
                Ok(referee.mover(state.clock) == Some(loser) && referee.moves(state)?.is_empty())
            }
            Rules::AvoiderEnforcer | Rules::AvoiderEnforcerMonotone => {
                let targets = if red_wins {
                    Bound::Below(1)
                } else {
                    Bound::AtLeast(1)
                };
                self.bounds_targets(state, targets)
            }
            _ if referee.has_won_race(state, Player::Blue)? => Ok(!red_wins),
            _ => self.bounds_targets(state, bound),
        }
    }

    /// Whether `bound` holds of the final number of targets in the cells that count.
    fn bounds_targets(&mut self, state: &State, bound: Bound) -> Checked<bool> {
        let (Bound::AtLeast(k) | Bound::Below(k)) = bound;
        let score = self
            .referee
            .board
            .targets
            .count_in(&self.scored(state), k)?;
        Ok(match bound {
            Bound::AtLeast(_) => score >= k,
            Bound::Below(_) => score < k && self.reach(state)? < k - score,
        })
    }

    fn counts_union(&self) -> bool {
        matches!(self.referee.game.rules(), Rules::Saturation | Rules::OwnBan)
    }

    fn scored(&self, state: &State) -> CellSet {
        if self.counts_union() {
            &state.red | &state.blue
        } else {
            state.red.clone()
        }
    }

    /// The most claims that can still count, when `cells` cells are in play.
    fn claims_left(&self, mut clock: Clock, mut cells: usize) -> usize {
        let mut claims = 0;
        while let Some(mover) = self.referee.mover(clock).filter(|_| cells > 0) {
            let taken = match clock {
                Clock::Turn { due, .. } => cells.min(due as usize),
                Clock::Time(_) => 1,
            };
            cells -= taken;
            if mover == Player::Red || self.counts_union() {
                claims += taken;
            }
            clock = self.referee.after_turn(clock);
        }
        claims
    }

    /// The most targets that can still be completed (fact 4).
    fn reach(&mut self, state: &State) -> Checked<u64> {
        let board = &self.referee.board;
        let open = self.referee.in_play(state, &state.free)?;
        let claims = self.claims_left(state.clock, open.len());
        if claims == 0 {
            return Ok(0);
        }
        let (scored, scored_before) = (self.scored(state), self.scored(self.origin));
        let unfinished = match &mut self.unfinished {
            Some(list) => list,
            none => {
                none.insert(
                    board.unfinished_targets(&scored_before, &self.origin.free, |_| Ok(true))?,
                )
            }
        };
        board.effort.spend(unfinished.size())?;
        let (mut targets, mut shares) = (0, vec![0; open.end()]);
        for target in unfinished.avoiding(&(&(&self.origin.free - &open) - &scored)) {
            let missing = &target - &scored;
            if (1..=claims).contains(&missing.len()) {
                let share = WHOLE.div_ceil(missing.len() as u64);
                missing.iter().for_each(|cell| shares[cell] += share);
                targets += 1;
            }
        }
        shares.sort_unstable();
        Ok(targets.min(shares.iter().rev().take(claims).sum::<u64>() / WHOLE))
    }
}
