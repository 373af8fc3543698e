//! Questions about any positions of one game, with one engine that remembers its work.

use std::fmt;
use std::num::NonZeroUsize;

use super::game_state::GameState;
use super::move_values::{MoveValues, best_move, best_moves};
use crate::budget::{Budget, Limits, halt_of};
use crate::error::{Result, refuse};
use crate::game::{Move, Position};
use crate::solve::{Goal, Session, Solution, Solver};
use crate::spec::Game;

/// One game and an engine at work on it. All its positions share what the engine has learned.
///
/// The limits hold for each call by itself, and the analysis stays usable after one is reached.
/// It is `Send`. It writes no certificate and keeps no checkpoint.
///
/// ```
/// use cbsolve::{Game, Player, Solver, study::Analysis};
///
/// let game = Game::builder().n(7).count("P4".parse()?).forbid("P5".parse()?).build()?;
/// let mut analysis = Analysis::new(&Solver::new(), &game)?;
/// let start = analysis.start();
/// let next = analysis.play(&start, start.parse_move("0-1")?)?;
/// assert_eq!((next.mover(), next.legal_moves().len()), (Some(Player::Blue), 20));
///
/// let reply = analysis.best_moves(&next)?[0];
/// let answered = analysis.play(&next, reply)?;
/// assert_eq!(analysis.solve(&answered)?.value(), Some(6));
/// # Ok::<(), cbsolve::Error>(())
/// ```
pub struct Analysis {
    limits: Limits,
    session: Session,
    start: GameState,
}

impl Analysis {
    /// Sets `game` up, with the solver's engine, threads and limits.
    pub fn new(solver: &Solver, game: &Game) -> Result<Self> {
        let budget = solver.budget();
        let mut session = Session::new(game, &solver.options, &budget)?;
        session.seek_invariant(&budget);
        Ok(Self {
            limits: solver.limits.clone(),
            start: GameState::start(session.model(), &budget)?,
            session,
        })
    }

    /// Gives later calls this solver's limits on time and memory, its interrupt and its progress
    /// reports. The engine stays, with all that it has learned.
    pub fn set_limits(&mut self, solver: &Solver) {
        self.limits = solver.limits.clone();
    }

    /// Uses up to this many threads from now on. With another number, the engine starts afresh.
    pub fn set_threads(&mut self, threads: NonZeroUsize) -> Result<()> {
        self.session.set_threads(threads)
    }

    /// The start position.
    pub fn start(&self) -> GameState {
        self.start.clone()
    }

    /// The position after a move, and after any pass that it forces. The error for an illegal
    /// move says why, and names the forbidden set that it would complete.
    pub fn play(&self, from: &GameState, step: Move) -> Result<GameState> {
        from.after(step, &self.begin(from)?.1)
    }

    /// The final score under best play. After a limit or an interrupt it holds the bounds proved.
    pub fn solve(&mut self, from: &GameState) -> Result<Solution> {
        let (position, budget) = self.begin(from)?;
        self.session.solve(&position, Goal::Value, &budget)
    }

    /// Just enough of that to tell whether Red [reaches](Solution::reaches) `k`.
    pub fn at_least(&mut self, from: &GameState, k: u64) -> Result<Solution> {
        let (position, budget) = self.begin(from)?;
        self.session.solve(&position, Goal::Threshold(k), &budget)
    }

    /// The final score after each move. After a limit or an interrupt it holds the bounds proved.
    pub fn move_values(&mut self, from: &GameState) -> Result<MoveValues> {
        let (position, budget) = self.begin(from)?;
        let mut values = MoveValues::unlisted(from.game().rules());
        let listed = values.list(self.session.model(), &position, &budget);
        values.halt =
            halt_of(listed.and_then(|()| values.compute(&mut self.session, None, &budget)))?;
        Ok(values)
    }

    /// Every move that keeps the value, in order. A limit or an interrupt is an error.
    pub fn best_moves(&mut self, from: &GameState) -> Result<Vec<Move>> {
        let (position, budget) = self.begin(from)?;
        let value = self.session.value(&position, &budget)?;
        best_moves(&mut self.session, &position, value, &budget)
    }

    /// One of those, at less cost, unless the game is over. It prefers the cells that would
    /// complete most targets, so that a lost game is still defended.
    pub fn best_move(&mut self, from: &GameState) -> Result<Option<Move>> {
        let (position, budget) = self.begin(from)?;
        let value = self.session.value(&position, &budget)?;
        best_move(&mut self.session, &position, value, &budget)
    }

    /// Starts the clock for a call about this position.
    fn begin(&self, state: &GameState) -> Result<(Position, Budget)> {
        if !state.is_of(self.session.model()) {
            refuse!("this position belongs to another game");
        }
        Ok((state.position, Budget::start(self.limits.clone())))
    }
}

impl fmt::Debug for Analysis {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Analysis").field(self.start.game()).finish()
    }
}
