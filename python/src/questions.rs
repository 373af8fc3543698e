//! The questions about whole games. Each answer is a JSON object.

use std::collections::BTreeMap;
use std::path::PathBuf;

use cbsolve::{AtomicFile, ErrorKind, GameBuilder, Pattern, Solution, Solver};
use flate2::{Compression, write::GzEncoder};
use pyo3::prelude::*;
use serde_json::{Value, json};

use crate::error::{Result, bad_input};
use crate::game::Game;
use crate::job::Job;
use crate::rate::Rate;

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

/// The scan ends at the game's own n.
#[pyfunction]
pub fn least_n(py: Python, job: &Job, game: &Game) -> Result<String> {
    let (builder, max_n) = (
        GameBuilder::from(&game.game),
        game.game.n().unwrap_or(usize::MAX),
    );
    let scan = job.run(py, |solver| {
        Ok(solver.least_n(&builder, max_n, |_, _| ())?)
    })?;
    let mut record = json!(scan.bounds());
    record["halted"] = json!(scan.solution().halt());
    record["seconds"] = json!(scan.solution().elapsed().as_secs_f64());
    Ok(record.to_string())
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

/// Of the `game` only H and F count, since n may be past the size of any game's board.
#[pyfunction]
pub fn duel(
    py: Python,
    job: &Job,
    game: &Game,
    n: usize,
    players: [String; 2],
    seed: u64,
) -> Result<(String, String)> {
    let ([Pattern::Graph(h)], [Pattern::Graph(f)]) = (game.game.counted(), game.game.forbidden())
    else {
        return Err(bad_input("count and forbid must be one graph each"));
    };
    let players = [players[0].parse()?, players[1].parse()?];
    let duel = job.run(py, |solver| {
        Ok(solver.duel(n, [h.clone(), f.clone()], players, seed)?)
    })?;
    Ok((json!(duel).to_string(), duel.to_string()))
}

/// The last game of the file, and what is proved.
#[pyfunction]
pub fn verify(py: Python, job: &Job, path: PathBuf) -> Result<(Game, String, Option<Rate>)> {
    let bytes = path.metadata().map_or(0, |file| file.len());
    let certified = job.check(py, bytes, |solver, show| {
        let checked = solver.verify_with_progress(&path, show);
        checked.map_err(|error| match error.kind() {
            ErrorKind::Failed => bad_input(format_args!("the certificate is rejected: {error}")),
            _ => error.into(),
        })
    })?;
    let record = json!({
        "lower": certified.bounds().lower(),
        "upper": certified.bounds().upper(),
        "steps": certified.games().map(|game| game.steps()).sum::<u64>(),
        "least_n": certified.least_n(),
    });
    let rate = certified.rate().cloned().map(Rate);
    Ok((certified.game().clone().into(), record.to_string(), rate))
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
