//! The guarantees of the built-in players.
//!
//! The programs break ties by vertex number, which leaves no symmetry to use.

use std::sync::Arc;

use super::board::{Edge, SparseBoard};
use super::contestant::Contestant;
use super::theorem::{Mind, Theorem};
use crate::analysis::game_state::GameState;
use crate::analysis::guarantee::{Guarantee, Line, Policy, Prunings, Recall, Sight, Strategy};
use crate::budget::{Budget, PollCounter};
use crate::error::{Error, Result, refuse};
use crate::game::{Model, Move, Position};
use crate::solve::Solver;
use crate::spec::{Cell, Game, Pattern, Player};

/// No search of a larger board would end.
const MOST_VERTICES: usize = 16;

impl Contestant {
    /// The [guarantee](Solver::guarantee) of this contestant as `player`.
    ///
    /// `Random` plays any game, and is judged by its worst luck. `Best` is no strategy by itself.
    /// The others play only the games of a [duel](Solver::duel).
    pub fn guarantee(self, solver: &Solver, game: &Game, player: Player) -> Result<Guarantee> {
        if self == Self::Best {
            refuse!("best is a response to a strategy; judge paper, sharp, greedy or random");
        }
        if self == Self::Random {
            let any = Strategy::new(player, |now: &GameState| now.legal_moves().to_vec());
            return solver.guarantee(game, any.recall(Recall::Nothing).symmetric(true));
        }
        let (Some(n), [Pattern::Graph(counted)], [Pattern::Graph(forbidden)], Some(_)) =
            (game.n(), game.counted(), game.forbidden(), game.notation())
        else {
            refuse!(
                "{} plays only constructor-blocker on an empty K_n, with one graph counted and \
                 one forbidden, Constructor first, bias 1:1 and no bound on rounds",
                self.name()
            );
        };
        if n > MOST_VERTICES {
            return Err(Error::too_large(format_args!(
                "the best response tries every reply, so its limit is {MOST_VERTICES} vertices"
            )));
        }
        let theorem = Theorem::between(n, [counted, forbidden], [self; 2])?;
        let board = SparseBoard::new(n, theorem.forbidden.clone());
        let program = Program {
            start: theorem.mind(self, player, &board),
            theorem,
            board,
            player,
            budget: Budget::default(),
        };
        solver.judge(game, program, Prunings::default())
    }
}

/// A program on its own board, which follows the line that the search is at.
struct Program {
    theorem: Theorem,
    board: SparseBoard,
    player: Player,
    start: Mind,
    budget: Budget,
}

pub(super) fn edges(line: &[(Player, Move)]) -> impl Iterator<Item = Edge> {
    let cells = line.iter().filter_map(|&(_, step)| step.cell());
    cells.map(|cell| Edge::numbered(cell.index()))
}

impl Policy for Program {
    type Memory = Mind;

    fn sight(&self) -> Sight {
        Sight {
            player: self.player,
            recall: Recall::LastMove,
            is_symmetric: false,
        }
    }

    fn memory(&self) -> Mind {
        self.start.clone()
    }

    fn choose(
        &mut self,
        _: &Arc<Model>,
        _: &Position,
        line: &Line,
        mind: &mut Mind,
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
        let (choice, _) = self.theorem.follow(mind, board, &self.budget)?;
        let edge = board.allowed(choice)?;
        Ok(vec![Move::Claim(Cell::new(edge.index()))])
    }
}
