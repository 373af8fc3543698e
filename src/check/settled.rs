//! What a position shows without a move: bounds on its value, and cells that no longer matter.

use std::cell::OnceCell;

use super::blocking::Weights;
use super::flaw::Checked;
use super::list::SetList;
use super::rules::Referee;
use crate::bounds::Verdict;
use crate::certificate::{Clock, State, StatedSet};
use crate::spec::Player::{self, Blue, Red};
use crate::spec::Rules;

/// A whole target, in the shares of the reach fact.
const WHOLE: u64 = 720_720;

/// Judges `origin` and positions that come after it, listing its targets at most once.
pub(super) struct Judge<'a> {
    referee: &'a Referee,
    weights: &'a Weights,
    origin: &'a State,
    /// For Red and for Blue, the targets inside the origin's scored and free cells.
    targets: [OnceCell<SetList>; 2],
}

impl<'a> Judge<'a> {
    pub(super) fn new(referee: &'a Referee, weights: &'a Weights, origin: &'a State) -> Self {
        Self {
            referee,
            weights,
            origin,
            targets: Default::default(),
        }
    }

    pub(super) fn settles(&self, state: &State, bound: Verdict) -> Checked<bool> {
        let (referee, rules) = (self.referee, self.referee.game.rules());
        let winner = match bound {
            Verdict::AtLeast(0) => return Ok(true),
            Verdict::Below(0) => return Ok(false),
            _ if !rules.is_win_or_lose() => return self.bounds_targets(state, bound),
            Verdict::AtLeast(2..) => return Ok(false),
            Verdict::Below(2..) => return Ok(true),
            Verdict::AtLeast(1) => Red,
            Verdict::Below(1) => Blue,
        };
        match rules {
            Rules::LastMove => {
                let loser = Some(winner.opponent());
                Ok(referee.mover(state.clock) == loser && referee.moves(state)?.is_empty())
            }
            Rules::AvoiderEnforcer | Rules::AvoiderEnforcerMonotone => match winner {
                Red => self.bounds_targets(state, Verdict::Below(1)),
                Blue => self.bounds_targets(state, Verdict::AtLeast(1)),
            },
            Rules::AvoiderAvoider if referee.has_ended_game(state, Red)? => Ok(winner == Blue),
            Rules::AvoiderAvoider if referee.has_ended_game(state, Blue)? => Ok(winner == Red),
            Rules::AvoiderAvoider => Ok(winner == Blue && self.blue_is_safe(state)?),
            _ if referee.has_ended_game(state, Blue)? => Ok(winner == Blue),
            _ => Ok(self.wins_at_once(state, winner)? || self.bounds_targets(state, bound)?),
        }
    }

    /// Whether no target is left that Blue, who holds none, has the claims to complete.
    fn blue_is_safe(&self, state: &State) -> Checked<bool> {
        let claims = self.claims_left(Blue, state.clock, state.free.len());
        Ok(claims == 0
            || (self.targets_in(Blue, &(&state.blue | &state.free))?)
                .all(|target| (&target & &state.free).len() > claims))
    }

    /// Whether `player` is to move and can complete one of that side's targets.
    fn wins_at_once(&self, state: &State, player: Player) -> Checked<bool> {
        let (referee, held) = (self.referee, self.scored(state, player));
        let is_mover = referee.mover(state.clock) == Some(player);
        if let Some(targets) = referee.targets_of(player).filter(|_| is_mover) {
            let targets = targets.within(&held);
            for cell in referee.moves(state)?.cells.iter() {
                if targets.completes(cell)? {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    /// Whether `bound` holds of the final number of Red's targets.
    fn bounds_targets(&self, state: &State, bound: Verdict) -> Checked<bool> {
        let (Verdict::AtLeast(k) | Verdict::Below(k)) = bound;
        let targets = &self.referee.board.targets;
        let score = targets.count_in(&self.scored(state, Red), k)?;
        Ok(match bound {
            Verdict::AtLeast(_) => score >= k,
            Verdict::Below(_) => score < k && self.reach(state)? < k - score,
        })
    }

    fn counts_union(&self) -> bool {
        matches!(self.referee.game.rules(), Rules::Saturation | Rules::OwnBan)
    }

    /// The cells in which the targets of `player` count.
    fn scored(&self, state: &State, player: Player) -> StatedSet {
        match player {
            Red if self.counts_union() => &state.red | &state.blue,
            Red => state.red.clone(),
            Blue => state.blue.clone(),
        }
    }

    /// The targets of `player` that lie inside `cells`.
    fn targets_in(
        &self,
        player: Player,
        cells: &StatedSet,
    ) -> Checked<impl Iterator<Item = StatedSet> + use<'_>> {
        let (board, known) = (&self.referee.board, &self.targets[player as usize]);
        let usable = || &self.scored(self.origin, player) | &self.origin.free;
        let list = board.list_once(known, self.referee.targets_of(player), usable)?;

        Ok(list.avoiding(&(&board.all - cells)))
    }

    /// The most claims that can still count for `player`, when `cells` cells are in play.
    fn claims_left(&self, player: Player, mut clock: Clock, mut cells: usize) -> usize {
        let mut claims = 0;
        while let Some(mover) = self.referee.mover(clock).filter(|_| cells > 0) {
            let taken = match clock {
                Clock::Turn { due, .. } => cells.min(due as usize),
                Clock::Time(_) => 1,
            };
            cells -= taken;
            if mover == player || self.counts_union() {
                claims += taken;
            }
            clock = self.referee.after_turn(clock);
        }
        claims
    }

    /// The most targets that can still be completed (the reach and potential facts).
    fn reach(&self, state: &State) -> Checked<u64> {
        let open = self.referee.in_play(state, &state.free)?;
        let claims = self.claims_left(Red, state.clock, open.len());
        if claims == 0 {
            return Ok(0);
        }
        let alive = self.targets_in(Red, &(&self.scored(state, Red) | &open))?;
        let (mut sizes, mut shares) = (Vec::new(), vec![0; open.end()]);
        for missing in alive.map(|target| &target & &open) {
            if let size @ 1.. = missing.len()
                && size <= claims
            {
                let share = WHOLE.div_ceil(size as u64);
                missing.iter().for_each(|cell| shares[cell] += share);
                sizes.push(size);
            }
        }
        shares.sort_unstable();
        let shared = shares.iter().rev().take(claims).sum::<u64>() / WHOLE;
        let potential = match self.blue_answers_each_claim(state.clock) {
            true => self.weights.bound(sizes.iter().copied()),
            false => u64::MAX,
        };
        Ok(shared.min(sizes.len() as u64).min(potential))
    }

    /// The cells of the targets that Red has yet to complete, and has the claims for.
    pub(super) fn still_useful(&self, state: &State) -> Checked<StatedSet> {
        let open = self.referee.in_play(state, &state.free)?;
        let claims = self.claims_left(Red, state.clock, open.len());
        let targets = self.targets_in(Red, &(&state.red | &open))?;
        let alive = targets.filter(|target| (1..=claims).contains(&(target & &open).len()));
        Ok(alive.fold(StatedSet::default(), |all, target| &all | &target))
    }

    /// Whether Blue, free to take any cell that Red may, has a whole turn before each single claim of Red's.
    fn blue_answers_each_claim(&self, clock: Clock) -> bool {
        let (referee, game) = (self.referee, &self.referee.game);
        let has_turns = match (clock, game.script()) {
            (Clock::Turn { due, .. }, _) => game.bias().of(Red) == 1 && due == game.bias().of(Blue),
            (Clock::Time(time), Some(script)) => !script.turns[time as usize..]
                .windows(2)
                .any(|pair| pair == [Red; 2]),
            _ => false,
        };
        has_turns
            && (referee.blue_only_blocks()
                || matches!(game.rules(), Rules::MakerMaker | Rules::SharedBan))
            && referee.mover(clock) == Some(Blue)
            && referee.first_moves(clock).is_none()
    }

    /// Whether the idle cell and dominance facts cover the position.
    fn only_targets_matter(&self, state: &State) -> bool {
        let (referee, rules) = (self.referee, self.referee.game.rules());
        (referee.blue_only_blocks() || rules == Rules::MakerMaker || rules.is_avoidance())
            && referee.board.forbidden.is_empty()
            && referee.first_moves(state.clock).is_none()
    }

    /// Visits the targets of both players that are or can be completed.
    fn each_possible(&self, state: &State, mut visit: impl FnMut(&StatedSet)) -> Checked {
        for player in [Red, Blue] {
            let claims = match self.referee.game.rules() {
                Rules::AvoiderEnforcerMonotone => usize::MAX,
                _ => self.claims_left(player, state.clock, state.free.len()),
            };
            for target in self.targets_in(player, &(&self.scored(state, player) | &state.free))? {
                if (&target & &state.free).len() <= claims {
                    visit(&target);
                }
            }
        }
        Ok(())
    }

    /// The idle cells, held or free: those in no target which is or can be completed.
    /// In the games that the fact does not cover there are none.
    pub(super) fn idle(&self, state: &State) -> Checked<StatedSet> {
        if !self.only_targets_matter(state) {
            return Ok(StatedSet::default());
        }
        let mut idle = &(&state.red | &state.blue) | &state.free;
        self.each_possible(state, |target| {
            if target.meets(&idle) {
                idle = &idle - target;
            }
        })?;
        Ok(idle)
    }

    /// The free cells of `others` that no `listed` one is as good a move as (the dominance fact).
    pub(super) fn undominated(
        &self,
        state: &State,
        others: &StatedSet,
        listed: &StatedSet,
    ) -> Checked<StatedSet> {
        if others.is_empty() || !self.only_targets_matter(state) {
            return Ok(others.clone());
        }
        let is_avoidance = self.referee.game.rules().is_avoidance();
        let (lesser, greater) = match is_avoidance {
            true => (listed, others),
            false => (others, listed),
        };
        // For each cell of `lesser`, those of `greater` that are in all its targets.
        let mut companions = vec![greater.clone(); lesser.end()];
        self.each_possible(state, |target| {
            for cell in (target & lesser).iter() {
                companions[cell] = &companions[cell] & target;
            }
        })?;
        Ok(match is_avoidance {
            true => (listed.iter()).fold(others.clone(), |left, cell| &left - &companions[cell]),
            false => (others.iter())
                .filter(|&cell| companions[cell].is_empty())
                .collect(),
        })
    }
}
