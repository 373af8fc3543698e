//! The verdict on a strategy: its guarantee, a worst line, and where that line goes wrong.

use std::time::Duration;

use super::policy::{Line, Policy, Strategy};
use super::search::{Prunings, Search};
use crate::analysis::game_state::GameState;
use crate::analysis::move_values::{best_moves, keeps_value};
use crate::bounds::{Bounds, Score};
use crate::budget::{Budget, halt_of};
use crate::error::{Halt, Result};
use crate::game::{Move, trivial_bounds};
use crate::solve::{Session, Solver};
use crate::spec::Game;

/// The time for finding the mistake in the line of a search that was stopped.
const GRACE: Duration = Duration::from_secs(1);

/// How a strategy fares against an opponent who knows it and plays perfectly.
#[derive(Clone, Debug, Default)]
pub struct Guarantee {
    bounds: Bounds,
    halt: Option<Halt>,
    game_value: Option<Score>,
    end: Option<GameState>,
    mistake: Option<Mistake>,
    asymmetry: Option<[GameState; 2]>,
    positions: u64,
}

/// A move with which a strategy lets the opponent force a score worse than the game's value.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Mistake {
    /// The position before the move.
    pub position: GameState,
    /// The move.
    pub step: Move,
    /// The value of the position before the move, and after it.
    pub values: [u64; 2],
    /// The moves that would have kept the value, in order.
    pub better: Vec<Move>,
}

impl Guarantee {
    /// What is proved about the least that Red's strategy scores, or the most that Blue's concedes.
    /// The ends meet unless the search was stopped.
    pub fn bounds(&self) -> Bounds {
        self.bounds
    }

    /// What stopped the work early: the search, or the look at its line.
    pub fn halt(&self) -> Option<Halt> {
        self.halt
    }

    /// The value of the game, which no guarantee beats, unless the work was stopped first.
    pub fn game_value(&self) -> Option<u64> {
        self.game_value
    }

    /// The end of a worst game, with its [line](GameState::line). After a halt it is the worst so
    /// far, if there is one.
    pub fn end(&self) -> Option<&GameState> {
        self.end.as_ref()
    }

    /// The move of that game that first loses the game's value. A slip that only returns what the
    /// opponent gave away is none. Unless the work was stopped, there is one exactly if the
    /// guarantee differs from the game's value.
    pub fn mistake(&self) -> Option<&Mistake> {
        self.mistake.as_ref()
    }

    /// Two positions of one shape in which a strategy that was declared
    /// [symmetric](Strategy::symmetric) plays differently, if the sample held any.
    ///
    /// The worst game is then still one that the strategy plays, but it may have worse ones. The
    /// score is kept by a strategy that copies its moves in one position of each shape.
    pub fn asymmetry(&self) -> Option<&[GameState; 2]> {
        self.asymmetry.as_ref()
    }

    /// The number of positions that the search visited. It may change between releases.
    pub fn positions(&self) -> u64 {
        self.positions
    }
}

impl Solver {
    /// The exact guarantee of a strategy, under any rules. A limit or an interrupt leaves bounds.
    ///
    /// An illegal move, or none, is an error that names the line which led to it. The strategy is
    /// not asked where no move of its could matter, and is taken to make some legal one there.
    ///
    /// ```
    /// use cbsolve::study::{GameState, Recall, Strategy};
    /// use cbsolve::{Game, Player, Solver};
    ///
    /// let game = Game::builder().n(6).count("P3".parse()?).forbid("P4".parse()?).build()?;
    /// let first = |position: &GameState| [position.legal_moves()[0]];
    /// let strategy = Strategy::new(Player::Blue, first).recall(Recall::Nothing);
    /// let verdict = Solver::new().guarantee(&game, strategy)?;
    /// assert_eq!((verdict.bounds().value(), verdict.game_value()), (Some(10), Some(3)));
    /// assert_eq!(verdict.mistake().unwrap().values[0], 3);
    /// # Ok::<(), cbsolve::Error>(())
    /// ```
    pub fn guarantee<F, I>(&self, game: &Game, strategy: Strategy<F>) -> Result<Guarantee>
    where
        F: FnMut(&GameState) -> I,
        I: IntoIterator<Item = Move>,
    {
        self.judge(game, strategy, Prunings::default())
    }

    pub(crate) fn judge<P: Policy>(
        &self,
        game: &Game,
        policy: P,
        prunings: Prunings,
    ) -> Result<Guarantee> {
        let budget = self.budget();
        let mut verdict = Guarantee {
            bounds: trivial_bounds(game),
            ..Guarantee::default()
        };
        let mut search = match Session::new(game, &self.options, &budget) {
            Ok(session) => Search::new(policy, session, prunings, &budget),
            Err(error) => {
                verdict.halt = halt_of(Err(error))?;
                return Ok(verdict);
            }
        };
        verdict.halt = halt_of(search.run())?;
        search.wind_up(&match verdict.halt {
            Some(_) => budget.grace_period(GRACE).slice(GRACE),
            None => budget,
        });
        verdict.halt = verdict.halt.or(halt_of(search.review(&mut verdict))?);

        // These lines have been played once already, so no limit is needed.
        let start = GameState::start(&search.model, &Budget::default())?;
        let after = |line: &Line| {
            let play = |now: GameState, &(_, step): &_| now.after(step, &Budget::default());
            line.iter().try_fold(start.clone(), play)
        };
        verdict.end = search.line().map(after).transpose()?;
        if let Some([one, other]) = &search.asymmetry {
            verdict.asymmetry = Some([after(one)?, after(other)?]);
        }
        (verdict.bounds, verdict.positions) = (search.bounds(), search.positions);
        Ok(verdict)
    }
}

impl<P: Policy> Search<P> {
    /// Solves the game, plays the worst line again, and finds where it loses the game's value.
    fn review(&mut self, verdict: &mut Guarantee) -> Result<()> {
        let (start, player) = (self.model.start(), self.policy.sight().player);
        let game_value = self.session.value(&start, &self.aside)?;
        verdict.game_value = Some(game_value);
        // A search that was stopped asks the strategy nothing more.
        let may_ask = verdict.halt.is_none();
        // Of lines that are equally bad, show the one in which the opponent gives nothing away.
        if may_ask {
            self.play_out(start, self.policy.memory(), Line::new())?;
        }

        let mut memory = self.policy.memory();
        let mut now = GameState::start(&self.model, &self.aside)?;
        for (mover, step) in self.line().cloned().unwrap_or_default() {
            let (position, next) = (now.position, now.after(step, &self.aside)?);
            if mover == player && may_ask {
                let moves = self.ask(&position, &now.line().to_vec(), &mut memory, true)?;
                if !moves.contains(&step) {
                    let cause = "the strategy gave two answers to one question";
                    return Err(now.blame(format_args!("{cause}, so it has no guarantee")));
                }
            }
            if mover == player && verdict.mistake.is_none() {
                let (session, budget) = (&mut self.session, &self.aside);
                if !keeps_value(session, &position, step, game_value, budget)? {
                    let value = session.value(&position, budget)?;
                    verdict.mistake = Some(Mistake {
                        values: [value, session.value(&next.position, budget)?],
                        better: best_moves(session, &position, value, budget)?,
                        position: now,
                        step,
                    });
                }
            }
            now = next;
        }
        Ok(())
    }
}
