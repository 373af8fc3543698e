//! The questions about whole games. Each answer is a JSON object.

use std::collections::BTreeMap;
use std::path::PathBuf;

use cbsolve::{AtomicFile, Bounds, GameBuilder, Solution, Solver};
use flate2::{Compression, write::GzEncoder};
use pyo3::prelude::*;
use serde_json::{Value, json};

use crate::error::Result;
use crate::game::Game;
use crate::job::Job;

/// With a solver and a game, the bounds of a search that was stopped get the extremal number.
pub fn solution_record(solution: &Solution, capped: Option<(&Solver, &cbsolve::Game)>) -> Value {
    let capped = capped.filter(|_| solution.halt().is_some());
    let extremal =
        capped.and_then(|(solver, game)| solver.extremal_bound(game, solution.elapsed()));
    json!({
        "lower": solution.lower(),
        "upper": solution.upper().into_iter().chain(extremal).min(),
        "halted": solution.halt(),
        "seconds": solution.elapsed().as_secs_f64(),
        "engine": solution.engine().to_string(),
        "stats": BTreeMap::from_iter(solution.stats()),
    })
}

/// `keeps_proof` says that the bounds must be those of the job's file.
#[pyfunction]
pub fn solve(
    py: Python,
    job: &Job,
    game: &Game,
    at_least: Option<u64>,
    keeps_proof: bool,
) -> Result<String> {
    job.run(py, |solver| {
        let solution = match at_least {
            Some(k) => solver.at_least(&game.game, k)?,
            None => solver.solve(&game.game)?,
        };
        let capped = (!keeps_proof).then_some((solver, &game.game));
        Ok(solution_record(&solution, capped).to_string())
    })
}

#[pyfunction]
pub fn bound(py: Python, job: &Job, game: &Game, hubs: usize, restart: bool) -> Result<String> {
    let bound = job.run(py, |solver| Ok(solver.bound(&game.game, hubs, restart)?))?;
    let record = json!({
        "lower": bound.lower(),
        "upper": null,
        "halted": bound.halt(),
        "seconds": bound.elapsed().as_secs_f64(),
        "construction": bound.construction(),
    });
    Ok(record.to_string())
}

fn scan_record(bounds: Bounds, last: &Solution, game: &cbsolve::Game) -> (String, Game) {
    let mut record = json!(bounds);
    record["halted"] = json!(last.halt());
    record["seconds"] = json!(last.elapsed().as_secs_f64());
    (record.to_string(), game.clone().into())
}

/// The scan ends at the game's own n. It also gives the last game.
#[pyfunction]
pub fn least_n(py: Python, job: &Job, game: &Game, at_least: u64) -> Result<(String, Game)> {
    let (builder, max_n) = (
        GameBuilder::from(&game.game),
        game.game.n().unwrap_or(usize::MAX),
    );
    let scan = job.run(py, |solver| {
        Ok(solver.least_n_reaching(&builder, at_least, max_n, |_, _| ())?)
    })?;
    Ok(scan_record(scan.bounds(), scan.solution(), scan.game()))
}

#[pyfunction]
pub fn least_bias(py: Python, job: &Job, game: &Game, at_least: u64) -> Result<(String, Game)> {
    let scan = job.run(py, |solver| {
        Ok(solver.least_bias(&game.game, at_least, |_, _| ())?)
    })?;
    Ok(scan_record(scan.bounds(), scan.solution(), scan.game()))
}

#[pyfunction]
pub fn extremal(py: Python, job: &Job, game: &Game) -> Result<String> {
    let extremal = job.run(py, |solver| Ok(solver.extremal(&game.game)?))?;
    let mut record = json!(extremal);
    record["cells"] = extremal.cells().iter().map(|cell| cell.index()).collect();
    Ok(record.to_string())
}

#[pyfunction]
pub fn rado(py: Python, job: &Job, game: &Game) -> Result<String> {
    job.run(py, |solver| Ok(json!(solver.rado(&game.game)?).to_string()))
}

#[pyfunction]
pub fn export(
    py: Python,
    job: &Job,
    game: &Game,
    at_least: u64,
    path: PathBuf,
    gzip: bool,
) -> Result<()> {
    job.run(py, |solver| {
        let mut file = AtomicFile::create(path)?;
        if gzip {
            let mut packed = GzEncoder::new(&mut file, Compression::default());
            solver.export(&game.game, at_least, &mut packed)?;
            packed.finish().map_err(PyErr::from)?;
        } else {
            solver.export(&game.game, at_least, &mut file)?;
        }
        Ok(file.commit()?)
    })
}
