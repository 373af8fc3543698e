//! `solve --mpi`: what one rank of many does differently.

use std::io::{self, IsTerminal, Write};
use std::sync::Mutex;
use std::time::Duration;

use cbsolve::{Bounds, Error, Game, Progress, Ranks, Solution, Solver};

use crate::cli::exit;
use crate::cli::game_args::GameArgs;
use crate::cli::output;

/// The longest time between two lines of progress in a log.
const LOG_PERIOD: Duration = Duration::from_secs(60);
/// A shorter run logs nothing.
const LOG_AFTER: Duration = Duration::from_secs(1);

/// Only rank 0 speaks, so another rank that cannot read the game tells it why.
pub fn read_game(ranks: &Ranks, game: &GameArgs) -> anyhow::Result<Game> {
    if !ranks.is_first() {
        output::silence_notes();
    }
    game.game()
        .inspect_err(|error| ranks.decline(exit::message(error)))
}

/// The solution, on rank 0.
pub fn solve(
    ranks: &Ranks,
    solver: &Solver,
    game: &Game,
    at_least: Option<u64>,
) -> Result<Option<Solution>, Error> {
    let solver = match io::stderr().is_terminal() {
        true => solver.clone(),
        false => solver.clone().on_progress(logger()),
    };
    let solution = ranks.solve(&solver, game, at_least)?;
    for stat in solution.iter().flat_map(Solution::stats) {
        match stat {
            ("idle_ranks", 1..) => {
                output::note("only rank 0 searched, since on this board cegar uses one thread")
            }
            ("silent_ranks", count @ 1..) => output::note(format_args!(
                "ranks that stopped answering: {count}; the result holds, but the statistics lack their work"
            )),
            _ => {}
        }
    }
    Ok(solution)
}

/// A launcher gives its ranks no terminal, so progress is a line for each new bound and each minute.
fn logger() -> impl Fn(&Progress) + Send + Sync {
    let last = Mutex::new((Bounds::default(), Duration::ZERO));
    move |progress| {
        let (bounds, now) = (progress.bounds(), progress.elapsed());
        if let Ok(mut last) = last.lock()
            && now >= LOG_AFTER
            && (bounds != last.0 || now >= last.1 + LOG_PERIOD)
        {
            *last = (bounds, now);
            let _ = io::stderr().write_all(format!("{progress}\n").as_bytes());
        }
    }
}
