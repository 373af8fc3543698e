//! Positions as certificates state them.

use super::model::Model;
use super::position::Position;
use crate::bounds::Verdict;
use crate::certificate::{Clock, Node, NodeReason, State};

impl Model {
    pub fn state(&self, position: &Position) -> State {
        let [red, blue, free] =
            [position.red, position.blue, self.free(position)].map(|set| set.iter().collect());

        State {
            red,
            blue,
            free,
            clock: self.clock(position.turn, position.left),
        }
    }

    /// The step that states a verdict about the position.
    pub fn node(&self, position: &Position, bound: Verdict, reason: NodeReason) -> Node {
        Node {
            state: self.state(position),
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
        let bias = self.game.bias().of(mover);
        let due = self.quota(turn).map_or(bias, |_| left);
        let remaining = |rounds: u32| rounds.saturating_sub(self.rounds_ended(turn));
        let rounds = self.game.rounds().map(remaining);
        Clock::Turn { mover, due, rounds }
    }
}
