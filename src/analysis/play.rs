//! A game in progress, with a perfect player at hand for either side.

use std::fmt;

use super::game_state::GameState;
use super::positions::Analysis;
use crate::error::{Result, refuse};
use crate::game::Move;
use crate::report::escape::plain;
use crate::solve::Solver;
use crate::spec::{Game, Player};

/// A game being played move by move. It displays as the board.
///
/// ```
/// use cbsolve::{Game, Solver, study::Match};
///
/// let game = Game::builder().n(5).count("P3".parse()?).forbid("P4".parse()?).build()?;
/// let mut played = Match::new(&Solver::new(), &game)?;
/// played.play("0-1")?;
/// while played.mover().is_some() {
///     played.play_best()?;
/// }
/// assert_eq!(Some(played.score()), Solver::new().solve(&game)?.value());
/// # Ok::<(), cbsolve::Error>(())
/// ```
#[derive(Debug)]
pub struct Match {
    analysis: Analysis,
    now: GameState,
    earlier: Vec<GameState>,
}

impl Match {
    /// The start position of `game`. The solver's limits hold for each later call.
    pub fn new(solver: &Solver, game: &Game) -> Result<Self> {
        let analysis = Analysis::new(solver, game)?;
        Ok(Self {
            now: analysis.start(),
            earlier: Vec::new(),
            analysis,
        })
    }

    /// Whose move it is, unless the game is over.
    pub fn mover(&self) -> Option<Player> {
        self.now.mover()
    }

    /// The result if the game ended here.
    pub fn score(&self) -> u64 {
        self.now.score()
    }

    /// Claims the named cell for the mover, or with `end` ends a turn that may run over.
    /// The error for an illegal move says why, and names the forbidden set that it would complete.
    pub fn play(&mut self, name: &str) -> Result<()> {
        if self.mover().is_none() {
            refuse!("the game is over");
        }
        self.advance(self.now.parse_move(name)?)
    }

    /// Makes an optimal move for the mover, and gives its name.
    pub fn play_best(&mut self) -> Result<String> {
        let Some(step) = self.analysis.best_move(&self.now)? else {
            refuse!("the game is over");
        };
        self.advance(step)?;
        Ok(plain(&self.analysis.move_name(step)))
    }

    /// The final score that each of the mover's choices leads to, as a table to print.
    pub fn hint(&mut self) -> Result<String> {
        let values = self.analysis.move_values(&self.now)?;
        values
            .halt()
            .map_or(Ok(values.to_string()), |halt| Err(halt.into()))
    }

    /// Goes back to before `player`'s last move, and says whether there was one.
    pub fn undo(&mut self, player: Player) -> bool {
        let last = self
            .earlier
            .iter()
            .rposition(|before| before.mover() == Some(player));
        if let Some(index) = last {
            self.now = self.earlier[index].clone();
            self.earlier.truncate(index);
        }
        last.is_some()
    }

    fn advance(&mut self, step: Move) -> Result<()> {
        let next = self.analysis.play(&self.now, step)?;
        self.earlier.push(std::mem::replace(&mut self.now, next));
        Ok(())
    }
}

impl fmt::Display for Match {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.now.fmt(f)
    }
}
