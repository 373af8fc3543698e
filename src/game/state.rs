//! Positions as certificates state them.

use super::model::Model;
use super::position::Position;
use crate::bounds::Verdict;
use crate::certificate::{Clock, Node, NodeReason, State};

impl Model {
    pub fn state(&self, position: &Position) -> State {
        let [red, blue, free] =
            [position.red, position.blue, self.free(position)].map(|set| set.iter().collect());
        let clock = self.clock(position.turn, position.left);
        State {
            red,
            blue,
            free,
            clock,
        }
    }

    /// The step that states a verdict about the position.
    pub fn node(&self, position: &Position, bound: Verdict, reason: NodeReason) -> Node {
        let state = self.state(position);
        Node {
            state,
            bound,
            reason,
        }
    }

    /// The step that proves a verdict which the position makes evident.
    pub fn settled(&self, position: &Position, bound: Verdict) -> Node {
        self.node(position, bound, NodeReason::Settled)
    }

    /// The clock of a position with this `turn` and `left`.
    pub fn clock(&self, turn: u32, left: u32) -> Clock {
        if let Some(turns) = &self.listed_turns {
            return Clock::Time(turns.iter().take(turn as usize + 1).sum::<u32>() - left);
        }
        let mover = self.mover(turn);
        let due = self
            .quota(turn)
            .map_or(self.game.bias().of(mover), |_| left);
        let ended = self.rounds_ended(turn);
        let rounds = self
            .game
            .rounds()
            .map(|rounds| rounds.saturating_sub(ended));
        Clock::Turn { mover, due, rounds }
    }
}
