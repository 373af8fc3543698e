//! The paper's strategies and the greedy one, as the search for a guarantee sees them.
//!
//! They break ties by vertex number, which leaves no symmetry to use.

use std::sync::Arc;

use super::board::{Edge, SparseBoard};
use super::opponents::Greedy;
use super::theorem::{Mind, Theorem, follow};
use crate::analysis::guarantee::{Line, Policy, Prunings, Recall, Search, Sight};
use crate::bounds::Bounds;
use crate::budget::{Budget, PollCounter};
use crate::engine::Options;
use crate::error::{Error, Result};
use crate::game::{Model, Move, Position};
use crate::solve::Session;
use crate::spec::{Cell, Game, Player};

/// No search of a larger board would end.
const MOST_VERTICES: usize = 16;

/// All that a program's next move depends on, beside the two graphs and the last move.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Memory {
    Paper(Mind),
    /// As Constructor it looks around its own last edge.
    Greedy(Box<Greedy>, Option<Edge>),
}

/// A program on its own board, which follows the line that the search is at.
pub(super) struct Program<'a> {
    theorem: &'a Theorem,
    board: SparseBoard,
    player: Player,
    start: Memory,
    budget: Budget,
}

fn edges(line: &Line) -> impl Iterator<Item = Edge> + Clone {
    line.iter().filter_map(|&(_, step)| match step {
        Move::Claim(cell) => Some(Edge::numbered(cell.index())),
        Move::EndTurn => None,
    })
}

pub(super) fn check_order(n: usize) -> Result<()> {
    if n > MOST_VERTICES {
        return Err(Error::too_large(format_args!(
            "the best response tries every reply, so its limit is {MOST_VERTICES} vertices"
        )));
    }
    Ok(())
}

impl<'a> Program<'a> {
    pub(super) fn paper(n: usize, theorem: &'a Theorem, player: Player) -> Self {
        Self {
            theorem,
            board: SparseBoard::new(n, theorem.forbidden),
            player,
            start: Memory::Paper(theorem.mind(player)),
            budget: Budget::default(),
        }
    }

    pub(super) fn greedy(n: usize, theorem: &'a Theorem, player: Player) -> Self {
        let mut program = Self::paper(n, theorem, player);
        program.start = Memory::Greedy(Box::new(Greedy::new(&program.board)), None);
        program
    }

    /// Every move of a game that is worst for the program. `bounds` get what is proved about its
    /// score, also after a halt.
    pub(super) fn worst_game(
        self,
        game: &Game,
        bounds: &mut Bounds,
        budget: &Budget,
    ) -> Result<Vec<Edge>> {
        let session = Session::new(game, &Options::default(), budget)?;
        let mut search = Search::new(self, session, Prunings::default(), budget);
        let outcome = search.run();
        *bounds = search.bounds();
        outcome.map(|()| search.line().into_iter().flat_map(edges).collect())
    }
}

impl Policy for Program<'_> {
    type Memory = Memory;

    fn sight(&self) -> Sight {
        Sight {
            player: self.player,
            recall: Recall::LastMove,
            is_symmetric: false,
        }
    }

    fn memory(&self) -> Memory {
        self.start.clone()
    }

    fn choose(
        &mut self,
        _: &Arc<Model>,
        _: &Position,
        line: &Line,
        memory: &mut Memory,
        poll: &mut PollCounter,
    ) -> Result<Vec<Move>> {
        let board = &mut self.board;
        let shared = (board.moves().zip(edges(line)))
            .take_while(|(a, b)| a == b)
            .count();
        while board.moves().len() > shared {
            board.undo();
        }
        (edges(line).skip(shared)).try_for_each(|edge| board.play(edge, poll))?;
        let choice = match memory {
            Memory::Paper(mind) => follow(mind, board).map(|decision| decision.edge),
            Memory::Greedy(greedy, own) => {
                let choice = greedy.choose(board, &self.theorem.counter, &self.budget)?;
                *own = choice.filter(|_| self.player == Player::Red);
                choice
            }
        };
        let edge = board.allowed(choice)?;
        Ok(vec![Move::Claim(Cell::new(edge.index()))])
    }
}
