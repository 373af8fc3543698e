//! Strategies, and what their moves may depend on.

use std::hash::Hash;
use std::sync::Arc;

use crate::analysis::game_state::GameState;
use crate::budget::PollCounter;
use crate::error::{Error, Result};
use crate::game::{Model, Move, Position};
use crate::spec::Player;

/// The moves from the start, each with the player who made it.
pub(crate) type Line = Vec<(Player, Move)>;

/// How much of the [line](GameState::line) a [`Strategy`] looks at. The less, the faster it is
/// judged.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Recall {
    /// None of it: the position is enough.
    Nothing,
    /// The last move, whoever made it.
    LastMove,
    /// All of it.
    #[default]
    History,
}

/// All that the search may assume about a strategy.
#[derive(Clone, Copy)]
pub(crate) struct Sight {
    pub player: Player,
    pub recall: Recall,
    pub is_symmetric: bool,
}

/// A strategy as the search sees it. Its moves depend only on its [`Sight`] and its memory.
pub(crate) trait Policy {
    type Memory: Clone + Eq + Hash;

    fn sight(&self) -> Sight;

    /// The memory at the start.
    fn memory(&self) -> Self::Memory;

    /// The legal moves that it may make, in a game that is not over. There is at least one.
    fn choose(
        &mut self,
        model: &Arc<Model>,
        position: &Position,
        line: &Line,
        memory: &mut Self::Memory,
        poll: &mut PollCounter,
    ) -> Result<Vec<Move>>;
}

/// One player's strategy, for [`Solver::guarantee`](crate::Solver::guarantee) to judge.
///
/// Its function is given a position with that player to move, once for each cell of a turn. It
/// names a move or, where any of several will do, all of them, and then the worst counts. It must
/// name the same moves whenever it is asked the same.
#[must_use]
pub struct Strategy<F> {
    sight: Sight,
    choose: F,
}

impl<F: FnMut(&GameState) -> I, I: IntoIterator<Item = Move>> Strategy<F> {
    /// A strategy that may look at everything.
    pub fn new(player: Player, choose: F) -> Self {
        let sight = Sight {
            player,
            recall: Recall::History,
            is_symmetric: false,
        };
        Self { sight, choose }
    }

    /// Declares that it looks at no more of the line than this.
    pub fn recall(mut self, recall: Recall) -> Self {
        self.sight.recall = recall;
        self
    }

    /// Declares that it plays alike in positions that differ only by the names of the vertices.
    /// That is [tried on a sample](crate::study::Guarantee::asymmetry), and otherwise trusted.
    pub fn symmetric(mut self, is_symmetric: bool) -> Self {
        self.sight.is_symmetric = is_symmetric;
        self
    }
}

impl<F: FnMut(&GameState) -> I, I: IntoIterator<Item = Move>> Policy for Strategy<F> {
    type Memory = ();

    fn sight(&self) -> Sight {
        self.sight
    }

    fn memory(&self) {}

    fn choose(
        &mut self,
        model: &Arc<Model>,
        position: &Position,
        line: &Line,
        (): &mut (),
        poll: &mut PollCounter,
    ) -> Result<Vec<Move>> {
        let state = GameState::new(model, *position, line.clone(), poll)?;
        let moves = Vec::from_iter((self.choose)(&state));
        if moves.is_empty() {
            // A strategy may trigger the interrupt and give up, which keeps the bounds.
            poll.check()?;
            return Err(state.blame("the strategy names no move"));
        }
        let blame = |error: Error| match error.halt() {
            Some(_) => error,
            None => state.blame(format_args!("the strategy's move is illegal: {error}")),
        };
        for &step in &moves {
            state.check(step, poll).map_err(blame)?;
        }
        Ok(moves)
    }
}
