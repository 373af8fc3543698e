//! Positions, and the session that answers about them.

use std::sync::{Mutex, TryLockError};
use std::time::Duration;

use cbsolve::study::{self, GameState, PictureFormat};
use cbsolve::{Cell, ErrorKind, Halt, Move, Player, Solver};
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use serde_json::json;

use crate::error::{Result, bad_input};
use crate::game::Game;
use crate::job::Job;
use crate::questions::solution_record;

/// A move that takes longer than this is made again where Ctrl-C can stop it.
const AT_ONCE: Duration = Duration::from_millis(50);
/// The time between two tries at a session that another thread is using.
const RETRY: Duration = Duration::from_millis(2);

/// A cell's index, or none for the end of a turn.
pub type MoveCode = Option<usize>;

pub fn code(step: Move) -> MoveCode {
    match step {
        Move::Claim(cell) => Some(cell.index()),
        _ => None,
    }
}

pub fn codes(moves: &[Move]) -> Vec<MoveCode> {
    moves.iter().copied().map(code).collect()
}

/// The move of a code, legal or not.
pub fn decode(state: &GameState, wanted: MoveCode) -> Result<Move> {
    let Some(index) = wanted else {
        return Ok(Move::EndTurn);
    };
    let legal = state.legal_moves().iter().copied();
    let mut moves = legal.chain(state.game().cells().map(Move::Claim));
    let found = moves.find(|&step| code(step) == wanted);
    found.ok_or_else(|| bad_input(format_args!("the board has no cell {index}")))
}

#[pyclass(frozen, eq, hash, module = "cbsolve._native")]
#[derive(PartialEq, Hash)]
pub struct State {
    state: GameState,
}

impl From<&GameState> for State {
    fn from(state: &GameState) -> Self {
        let state = state.clone();
        Self { state }
    }
}

#[pymethods]
impl State {
    fn mover(&self) -> Option<&'static str> {
        self.state.mover().map(|player| match player {
            Player::Red => "red",
            Player::Blue => "blue",
        })
    }

    fn legal_moves(&self) -> Vec<MoveCode> {
        codes(self.state.legal_moves())
    }

    fn red(&self) -> Vec<usize> {
        self.state.cells(Player::Red).map(Cell::index).collect()
    }

    fn blue(&self) -> Vec<usize> {
        self.state.cells(Player::Blue).map(Cell::index).collect()
    }

    fn score(&self) -> u64 {
        self.state.score()
    }

    fn line(&self) -> Vec<MoveCode> {
        self.state
            .line()
            .iter()
            .map(|&(_, step)| code(step))
            .collect()
    }

    fn text(&self) -> String {
        self.state.to_string()
    }

    fn picture(&self, format: &str) -> Result<String> {
        Ok(self.state.picture(picture_format(format)?))
    }

    /// The next position, unless it takes long to find.
    fn play_at_once(&self, step: MoveCode) -> Result<Option<Self>> {
        let step = decode(&self.state, step)?;
        match self.state.play(step, &Solver::new().time_limit(AT_ONCE)) {
            Err(error) if error.kind() == ErrorKind::Halted(Halt::Time) => Ok(None),
            next => Ok(Some(Self { state: next? })),
        }
    }

    fn play(&self, py: Python, job: &Job, step: MoveCode) -> Result<Self> {
        let step = decode(&self.state, step)?;
        let state = job.run(py, |solver| Ok(self.state.play(step, solver)?))?;
        Ok(Self { state })
    }
}

#[pyclass(frozen, module = "cbsolve._native")]
pub struct Analysis {
    analysis: Mutex<study::Analysis>,
    start: GameState,
}

impl Analysis {
    /// Threads take turns. One that waits can still be interrupted.
    fn ask<T: Send>(
        &self,
        py: Python,
        job: &Job,
        question: impl FnOnce(&mut study::Analysis, &Solver) -> Result<T> + Send,
    ) -> Result<T> {
        job.run(py, |solver| {
            let mut analysis = loop {
                match self.analysis.try_lock() {
                    Ok(analysis) => break analysis,
                    Err(TryLockError::Poisoned(_)) => Err(PyRuntimeError::new_err(
                        "the solver has failed on this game; make it anew",
                    ))?,
                    Err(_) if job.watcher.interrupt.is_triggered() => {
                        Err(cbsolve::Error::from(Halt::Interrupted))?
                    }
                    Err(_) => std::thread::sleep(RETRY),
                }
            };
            analysis.set_limits(solver);
            (job.threads).map_or(Ok(()), |threads| analysis.set_threads(threads))?;
            question(&mut analysis, solver)
        })
    }
}

#[pymethods]
impl Analysis {
    #[new]
    fn new(py: Python, job: &Job, game: &Game) -> Result<Self> {
        let analysis = job.run(py, |solver| Ok(study::Analysis::new(solver, &game.game)?))?;
        Ok(Self {
            start: analysis.start(),
            analysis: Mutex::new(analysis),
        })
    }

    fn start(&self) -> State {
        State::from(&self.start)
    }

    fn solve(&self, py: Python, job: &Job, state: &State, at_least: Option<u64>) -> Result<String> {
        let from = &state.state;
        self.ask(py, job, |analysis, solver| {
            let solution = match at_least {
                Some(k) => analysis.at_least(from, k)?,
                None => analysis.solve(from)?,
            };
            // No play from any position beats the extremal number.
            Ok(solution_record(&solution, Some((solver, from.game()))).to_string())
        })
    }

    fn best_moves(&self, py: Python, job: &Job, state: &State) -> Result<Vec<MoveCode>> {
        self.ask(py, job, |analysis, _| {
            Ok(codes(&analysis.best_moves(&state.state)?))
        })
    }

    fn move_values(&self, py: Python, job: &Job, state: &State) -> Result<String> {
        let values = self.ask(py, job, |analysis, _| {
            Ok(analysis.move_values(&state.state)?)
        })?;
        let classes = values
            .classes()
            .map(|(moves, bounds)| (codes(moves), bounds));
        let classes = Vec::from_iter(classes);
        Ok(json!({"classes": classes, "halted": values.halt()}).to_string())
    }
}

pub fn picture_format(name: &str) -> Result<PictureFormat> {
    let format = PictureFormat::of_path(format!("picture.{name}"));
    format.map_err(|_| bad_input("format: write svg, tikz or dot"))
}
