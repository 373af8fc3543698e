//! The guarantee of a Python function, or of a built-in strategy.

use cbsolve::study::{Contestant, GameState, Guarantee, Recall, Strategy};
use cbsolve::{ErrorKind, Move, Player};
use pyo3::exceptions::PyKeyboardInterrupt;
use pyo3::prelude::*;
use serde_json::json;

use crate::error::Result;
use crate::game::Game;
use crate::job::Job;
use crate::state::{MoveCode, State, code, codes, decode};

#[pyclass(frozen, module = "cbsolve._native")]
pub struct Verdict {
    guarantee: Guarantee,
}

#[pymethods]
impl Verdict {
    fn record(&self) -> String {
        let guarantee = &self.guarantee;
        let mut record = json!(guarantee.bounds());
        record["halted"] = json!(guarantee.halt());
        record["game_value"] = json!(guarantee.game_value());
        record["positions"] = json!(guarantee.positions());
        record.to_string()
    }

    fn end(&self) -> Option<State> {
        self.guarantee.end().map(State::from)
    }

    /// The position, the move, the values before and after it, and the better moves.
    fn mistake(&self) -> Option<(State, MoveCode, [u64; 2], Vec<MoveCode>)> {
        let mistake = self.guarantee.mistake()?;
        let (position, step) = ((&mistake.position).into(), code(mistake.step));
        Some((position, step, mistake.values, codes(&mistake.better)))
    }

    fn asymmetry(&self) -> Option<(State, State)> {
        let [one, other] = self.guarantee.asymmetry()?;
        Some((one.into(), other.into()))
    }
}

/// The `referee` is called with a position, on the calling thread, and gives the codes of the
/// strategy's moves. Its method `refuse` raises the exception for an answer that is refused.
#[pyfunction]
pub fn guarantee(
    py: Python,
    job: &Job,
    game: &Game,
    player: &str,
    recall: usize,
    symmetric: bool,
    referee: Py<PyAny>,
) -> Result<Verdict> {
    let recalls = [Recall::Nothing, Recall::LastMove, Recall::History];
    let recall = recalls.get(recall).copied().unwrap_or_default();
    let ask = |py: Python, now: &GameState| -> PyResult<Vec<Move>> {
        let chosen: Vec<MoveCode> = referee.call1(py, (State::from(now),))?.extract(py)?;
        chosen
            .into_iter()
            .map(|step| Ok(decode(now, step)?))
            .collect()
    };
    // Naming no move ends the search: after an interrupt with its bounds, and else with an error.
    let give_up = |py: Python, error: PyErr| {
        match error.is_instance_of::<PyKeyboardInterrupt>(py) {
            true => job.watcher.stop(error),
            false => job.watcher.keep(error),
        }
        Vec::new()
    };
    let answer = |py: Python, now| ask(py, &now).unwrap_or_else(|error| give_up(py, error));
    let player = player.parse()?;
    let outcome = job.run_asking(py, answer, |solver, ask| {
        let choose = |now: &GameState| ask(now.clone()).unwrap_or_default();
        let strategy = Strategy::new(player, choose).recall(recall);
        Ok(solver.guarantee(&game.game, strategy.symmetric(symmetric)))
    })?;
    if let Err(error) = &outcome
        && error.kind() == ErrorKind::BadInput
    {
        referee.call_method1(py, "refuse", (error.to_string(),))?;
    }
    Ok(Verdict {
        guarantee: outcome?,
    })
}

#[pyfunction]
pub fn guarantee_built_in(
    py: Python,
    job: &Job,
    game: &Game,
    player: &str,
    name: &str,
) -> Result<Verdict> {
    let (contestant, player): (Contestant, Player) = (name.parse()?, player.parse()?);
    let guarantee = job.run(py, |solver| {
        Ok(contestant.guarantee(solver, &game.game, player)?)
    })?;
    Ok(Verdict { guarantee })
}
