//! The Rust side of `calls.py`: the same calls, each with the median of its seconds.

use std::hint::black_box;
use std::time::Instant;

use cbsolve::study::{Analysis, GameState, Recall, Strategy};
use cbsolve::{Error, Game, Player, Solver};

fn game(n: usize, count: &str, forbid: &str) -> Result<Game, Error> {
    let counted = Game::builder().n(n).count(count.parse()?);
    counted.forbid(forbid.parse()?).build()
}

fn time<T>(
    name: &str,
    runs: usize,
    mut call: impl FnMut() -> Result<T, Error>,
) -> Result<(), Error> {
    let mut seconds = Vec::new();
    for _ in 0..runs {
        let started = Instant::now();
        black_box(call()?);
        seconds.push(started.elapsed().as_secs_f64());
    }
    seconds.sort_by(f64::total_cmp);
    println!("{name}\t{}", seconds[runs / 2]);
    Ok(())
}

fn main() -> Result<(), Error> {
    let (solver, large, small) = (Solver::new(), game(12, "P4", "P5")?, game(7, "P3", "P4")?);
    let mut analysis = Analysis::new(&solver, &large)?;
    let start = analysis.start();
    let step = start.parse_move("0-1")?;
    let next = analysis.play(&start, step)?;
    time("solve afresh", 21, || solver.solve(&large))?;
    time("solve again", 1001, || analysis.solve(&start))?;
    time("best_moves again", 1001, || analysis.best_moves(&next))?;
    time("play", 1001, || analysis.play(&start, step))?;
    time("guarantee", 21, || {
        let last = |now: &GameState| now.legal_moves().last().copied();
        solver.guarantee(
            &small,
            Strategy::new(Player::Red, last).recall(Recall::Nothing),
        )
    })
}
