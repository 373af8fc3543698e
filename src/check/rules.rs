//! The ten rule sets: the turn order, the legal moves and the end of the game.

use super::board::{CheckedBoard, set_of};
use super::family::Family;
use super::flaw::{Checked, Flaw, require};
use crate::certificate::{CellNumber, Clock, State, StatedSet};
use crate::spec::Player::{self, Blue, Red};
use crate::spec::{Game, Rules};

pub(super) struct Referee {
    pub(super) game: Game,
    pub(super) board: CheckedBoard,
}

/// What the player to move may do. Nothing, once the game is over.
#[derive(Default)]
pub(super) struct Moves {
    pub(super) cells: StatedSet,
    pub(super) may_end_turn: bool,
}

impl Moves {
    pub(super) fn is_empty(&self) -> bool {
        self.cells.is_empty() && !self.may_end_turn
    }
}

impl Referee {
    /// The position at which the game starts.
    pub(super) fn start(&self) -> Checked<State> {
        let [red, blue] = [Red, Blue].map(|player| set_of(self.game.start(player)));
        let free = &self.board.host - &(&red | &blue);
        let clock = match self.game.script() {
            Some(_) => Clock::Time(0),
            None => self.turn_of(self.game.first(), self.game.rounds()),
        };
        let start = self.reduced(State {
            red,
            blue,
            free,
            clock,
        });
        for player in [Red, Blue] {
            if let Some(banned) = self.banned_in(&start, player) {
                let is_forbidden = self.board.forbidden.occurs_in(&banned)?;
                require(!is_forbidden, Flaw::ForbiddenStart)?;
            }
        }
        self.pass_if_stuck(start)
    }

    /// Checks that a stated position makes sense in this game, and reduces it.
    pub(super) fn admit(&self, state: &State) -> Checked<State> {
        self.board
            .check_disjoint(&[&state.red, &state.blue, &state.free])?;
        let fits = match (state.clock, self.game.script()) {
            (Clock::Time(time), Some(script)) => time as usize <= script.turns.len(),
            (Clock::Turn { mover, due, rounds }, None) => {
                let least = u32::from(!self.turns_may_run_over());
                (least..=self.game.bias().of(mover)).contains(&due)
                    && match rounds {
                        Some(_) => self.game.rounds().is_some() || self.allows_haste(),
                        None => self.game.rounds().is_none(),
                    }
            }
            _ => false,
        };
        require(fits, Flaw::BadClock)?;
        Ok(self.reduced(state.clone()))
    }

    /// Forgets what the rule set never looks at: who holds a cell, or which cells Blue holds.
    fn reduced(&self, mut state: State) -> State {
        match self.game.rules() {
            Rules::SharedBan | Rules::OwnBan | Rules::MakerMaker | Rules::AvoiderAvoider => {
                return state;
            }
            Rules::Saturation | Rules::LastMove => state.red = &state.red | &state.blue,
            _ => {}
        }
        state.blue = StatedSet::default();
        state
    }

    /// Whether a position may have a tighter bound on rounds than the game (the haste fact).
    pub(super) fn allows_haste(&self) -> bool {
        matches!(self.game.rules(), Rules::MakerBreaker | Rules::MakerMaker)
    }

    fn turns_may_run_over(&self) -> bool {
        self.game.rules() == Rules::AvoiderEnforcerMonotone
    }

    /// Whether Red builds and Blue only blocks.
    pub(super) fn blue_only_blocks(&self) -> bool {
        let rules = self.game.rules();
        matches!(rules, Rules::ConstructorBlocker | Rules::MakerBreaker)
    }

    fn turn_of(&self, mover: Player, rounds: Option<u32>) -> Clock {
        let due = self.game.bias().of(mover);
        Clock::Turn { mover, due, rounds }
    }

    /// Who is to move, unless time is up.
    pub(super) fn mover(&self, clock: Clock) -> Option<Player> {
        match clock {
            Clock::Turn { mover, rounds, .. } => (rounds != Some(0)).then_some(mover),
            Clock::Time(time) => self.game.script()?.turns.get(time as usize).copied(),
        }
    }

    /// The clock after the current turn, or after the current time of a listed order.
    pub(super) fn after_turn(&self, clock: Clock) -> Clock {
        match clock {
            Clock::Turn {
                mover: Red, rounds, ..
            } => self.turn_of(Blue, rounds.map(|r| r - 1)),
            Clock::Turn { rounds, .. } => self.turn_of(Red, rounds),
            Clock::Time(time) => Clock::Time(time + 1),
        }
    }

    /// The cells in which `player` may not complete a forbidden set, if the ban binds that side.
    fn banned_in(&self, state: &State, player: Player) -> Option<StatedSet> {
        match (self.game.rules(), player) {
            _ if self.board.forbidden.is_empty() => None,
            (Rules::SharedBan | Rules::Saturation | Rules::LastMove, _) => {
                Some(&state.red | &state.blue)
            }
            (_, Red) => Some(state.red.clone()),
            (Rules::OwnBan, Blue) => Some(state.blue.clone()),
            (_, Blue) => None,
        }
    }

    /// Those of `cells` that `player` could claim without completing a forbidden set.
    fn legal(&self, state: &State, player: Player, cells: &StatedSet) -> Checked<StatedSet> {
        let Some(banned) = self.banned_in(state, player).filter(|_| !cells.is_empty()) else {
            return Ok(cells.clone());
        };
        let (forbidden, mut legal) = (self.board.forbidden.within(&banned), StatedSet::default());
        for cell in cells.iter() {
            if !forbidden.completes(cell)? {
                legal.insert(cell);
            }
        }
        Ok(legal)
    }

    /// Those of `cells` that are still in play: legal for Red, or under own-ban for either player.
    pub(super) fn in_play(&self, state: &State, cells: &StatedSet) -> Checked<StatedSet> {
        let for_red = self.legal(state, Red, cells)?;
        Ok(match self.game.rules() {
            Rules::OwnBan => &for_red | &self.legal(state, Blue, &(cells - &for_red))?,
            _ => for_red,
        })
    }

    /// Blue has targets only in maker-maker and avoider-avoider.
    pub(super) fn targets_of(&self, player: Player) -> Option<&Family> {
        let reds = &self.board.targets;
        match (player, self.game.rules()) {
            (Red, _) => Some(reds),
            (Blue, Rules::MakerMaker) => self.board.blue_targets.as_ref().or(Some(reds)),
            (Blue, Rules::AvoiderAvoider) => Some(reds),
            (Blue, _) => None,
        }
    }

    /// Whether this is a game that either side's target ends, and `player` holds one.
    pub(super) fn has_ended_game(&self, state: &State, player: Player) -> Checked<bool> {
        let held = player.select(&state.red, &state.blue);
        match (self.game.rules(), self.targets_of(player)) {
            (Rules::MakerMaker | Rules::AvoiderAvoider, Some(targets)) => targets.occurs_in(held),
            _ => Ok(false),
        }
    }

    /// The cells that the very first claim of a `.pg` game is held to, if that claim is next.
    pub(super) fn first_moves(&self, clock: Clock) -> Option<StatedSet> {
        let listed = &self.game.script()?.first_moves;
        (clock == Clock::Time(0) && !listed.is_empty()).then(|| set_of(listed))
    }

    pub(super) fn moves(&self, state: &State) -> Checked<Moves> {
        let Some(mover) = self.mover(state.clock) else {
            return Ok(Moves::default());
        };
        if self.has_ended_game(state, Red)? || self.has_ended_game(state, Blue)? {
            return Ok(Moves::default());
        }
        let mut cells = self.legal(state, mover, &state.free)?;
        if let Some(first) = self.first_moves(state.clock) {
            cells = &cells & &first;
        }
        let may_end_turn = !cells.is_empty() && matches!(state.clock, Clock::Turn { due: 0, .. });
        Ok(Moves {
            cells,
            may_end_turn,
        })
    }

    /// The position after a legal claim, or after the turn is ended without one.
    pub(super) fn play(&self, state: &State, cell: Option<CellNumber>) -> Checked<State> {
        let mut next = state.clone();
        next.clock = match (state.clock, cell) {
            (Clock::Turn { mover, due, rounds }, Some(_))
                if due > 1 || self.turns_may_run_over() =>
            {
                let due = due.saturating_sub(1);
                Clock::Turn { mover, due, rounds }
            }
            _ => self.after_turn(state.clock),
        };
        if let Some(cell) = cell {
            next.free = next.free.without(cell);
            match self.mover(state.clock) {
                Some(Red) => next.red.insert(cell),
                _ => next.blue.insert(cell),
            }
        }
        self.pass_if_stuck(self.reduced(next))
    }

    /// Under own-ban a player with no legal cell passes, if the other has one.
    fn pass_if_stuck(&self, mut state: State) -> Checked<State> {
        if let (Rules::OwnBan, Some(mover)) = (self.game.rules(), self.mover(state.clock))
            && self.is_stuck(&state, mover)?
            && !self.is_stuck(&state, mover.opponent())?
        {
            state.clock = self.after_turn(state.clock);
        }
        Ok(state)
    }

    fn is_stuck(&self, state: &State, player: Player) -> Checked<bool> {
        let banned = self.banned_in(state, player).unwrap_or_default();
        let forbidden = self.board.forbidden.within(&banned);
        for cell in state.free.iter() {
            if !forbidden.completes(cell)? {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
