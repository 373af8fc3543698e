//! The guarantees of the players that a duel offers.

use super::best_response::{Program, check_order};
use super::duel::Contestant;
use super::theorem::Theorem;
use crate::analysis::game_state::GameState;
use crate::analysis::guarantee::{Guarantee, Prunings, Recall, Strategy};
use crate::error::{Result, refuse};
use crate::solve::Solver;
use crate::spec::{Game, Pattern, Player};

impl Contestant {
    /// The [guarantee](Solver::guarantee) of this contestant as `player`.
    ///
    /// `Paper` and `Greedy` play only the games that a [`Duel`](crate::study::Duel) does. `Random`
    /// plays any, and is judged by its worst luck. `Best` is no strategy by itself.
    pub fn guarantee(self, solver: &Solver, game: &Game, player: Player) -> Result<Guarantee> {
        let program = match self {
            Self::Paper => Program::paper,
            Self::Greedy => Program::greedy,
            Self::Random => {
                let any = Strategy::new(player, |now: &GameState| now.legal_moves().to_vec());
                return solver.guarantee(game, any.recall(Recall::Nothing).symmetric(true));
            }
            Self::Best => {
                refuse!("best is a response to a strategy; judge paper, greedy or random")
            }
        };
        let (Some(n), [Pattern::Graph(counted)], [Pattern::Graph(forbidden)], Some(_)) =
            (game.n(), game.counted(), game.forbidden(), game.notation())
        else {
            refuse!(
                "paper and greedy play only constructor-blocker on an empty K_n, with one graph \
                 counted and one forbidden, Constructor first, bias 1:1 and no bound on rounds"
            );
        };
        check_order(n)?;
        let theorem = Theorem::find(n, counted, forbidden)?;
        solver.judge(game, program(n, &theorem, player), Prunings::default())
    }
}
