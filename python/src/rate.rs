//! Bounds that hold for every n.

use cbsolve::GameBuilder;
use pyo3::prelude::*;
use serde_json::json;

use crate::error::Result;
use crate::game::Game;
use crate::job::Job;
use crate::state::picture_format;

#[pyclass(frozen, module = "cbsolve._native")]
pub struct Rate(pub cbsolve::Rate);

#[pymethods]
impl Rate {
    fn record(&self) -> String {
        let mut record = json!(self.0);
        record["halted"] = json!(self.0.halt());
        record["seconds"] = json!(self.0.elapsed().as_secs_f64());
        record.to_string()
    }

    fn explanation(&self) -> String {
        self.0.explanation()
    }

    fn picture(&self, format: &str) -> Result<String> {
        Ok(self.0.picture(picture_format(format)?))
    }
}

#[pyfunction]
pub fn rate(py: Python, job: &Job, game: &Game, most_vertices: usize) -> Result<Rate> {
    let game = GameBuilder::from(&game.game);
    job.run(py, |solver| Ok(Rate(solver.rate(&game, most_vertices)?)))
}
