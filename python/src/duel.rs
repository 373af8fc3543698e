//! A game on a large board, in which Python may make one side's moves or both.

use std::sync::{Mutex, MutexGuard, PoisonError};

use cbsolve::{Pattern, Player, study};
use pyo3::prelude::*;
use pyo3::sync::MutexExt;
use serde_json::json;

use crate::error::{Result, bad_input};
use crate::game::Game;
use crate::job::Job;

type Edge = (usize, usize);

#[pyclass(frozen, module = "cbsolve._native")]
pub struct Duel(Mutex<study::Duel>);

impl Duel {
    fn get(&self, py: Python) -> MutexGuard<'_, study::Duel> {
        (self.0.lock_py_attached(py)).unwrap_or_else(PoisonError::into_inner)
    }
}

#[pymethods]
impl Duel {
    /// Of the `game` only H, F and the bias count, since n may be past the size of any game's board.
    #[new]
    fn new(
        py: Python,
        job: &Job,
        game: &Game,
        n: usize,
        players: [Option<String>; 2],
        seed: u64,
    ) -> Result<Self> {
        let game = &game.game;
        let ([Pattern::Graph(h)], [Pattern::Graph(f)]) = (game.counted(), game.forbidden()) else {
            return Err(bad_input("count and forbid must be one graph each"));
        };
        let [red, blue] = players.map(|name| name.as_deref().map(str::parse).transpose());
        let (graphs, players) = ([h.clone(), f.clone()], [red?, blue?]);
        let duel = job.run(py, |solver| {
            Ok(solver.duel(n, graphs, game.bias(), players, seed)?)
        })?;
        Ok(Self(Mutex::new(duel)))
    }

    fn claim(&self, py: Python, job: &Job, edge: Option<[usize; 2]>) -> Result<()> {
        job.run(py, |_| {
            Ok(self
                .0
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .claim(edge)?)
        })
    }

    fn mover(&self, py: Python) -> Option<String> {
        self.get(py).mover().map(|player| player.to_string())
    }

    /// Whether a limit has stopped a question. The next claim then ends the game.
    fn is_stopped(&self, py: Python) -> bool {
        self.get(py).allows(Player::Blue, [0, 1]).is_err()
    }

    fn score(&self, py: Python) -> u64 {
        self.get(py).score()
    }

    fn moves(&self, py: Python, player: Option<&str>) -> Result<Vec<Edge>> {
        let player = player.map(str::parse).transpose()?;
        Ok(self.get(py).moves(player).map(Edge::from).collect())
    }

    fn last_move(&self, py: Python, player: Option<&str>) -> Result<Option<Edge>> {
        let player = player.map(str::parse).transpose()?;
        Ok(self.get(py).moves(player).next_back().map(Edge::from))
    }

    fn neighbours(&self, py: Python, v: usize, player: &str) -> Result<Option<Vec<usize>>> {
        Ok(self
            .get(py)
            .neighbours(v, player.parse()?)
            .map(<[_]>::to_vec))
    }

    fn degree(&self, py: Python, v: usize, player: &str) -> Result<Option<usize>> {
        Ok(self.get(py).neighbours(v, player.parse()?).map(<[_]>::len))
    }

    fn allows(&self, py: Python, player: &str, edge: [usize; 2]) -> Result<bool> {
        let allows = self.get(py).allows(player.parse()?, edge);
        Ok(allows.map_err(cbsolve::Error::from)?)
    }

    /// As JSON and as text.
    fn report(&self, py: Python) -> (String, String) {
        let duel = self.get(py);
        (json!(*duel).to_string(), duel.to_string())
    }
}
