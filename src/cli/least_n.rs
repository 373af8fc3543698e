//! `cbsolve least-n`.

use std::path::PathBuf;

use anyhow::Result;
use cbsolve::{Game, Scan, Solution, Solver};
use serde_json::json;

use super::exit::Exit;
use super::game_args::{GameOptions, set};
use super::output::{even_if_unsaved, print, print_run};
use super::signals;
use super::solver_args::SolverArgs;

const EXAMPLES: &str = "\
Examples:
  cbsolve least-n --equation \"2(x-y)=3z\"
  cbsolve least-n --progression 3 --json
  cbsolve least-n -H K3 --rules maker-breaker --max-n 10";

pub const SUMMARY: &str = "Find the least n that Red wins, or as Avoider loses";
const DETAILS: &str = "\
It solves n = 1, 2, 3, ... in turn and reports each. In a game with a score, winning means \
scoring at least 1.";

#[derive(clap::Args)]
#[command(about = SUMMARY, long_about = format!("{SUMMARY}\n\n{DETAILS}"), after_help = EXAMPLES)]
pub struct Args {
    /// Give up after this n [default: the largest board]
    #[arg(long, value_name = "N")]
    max_n: Option<usize>,
    /// Also write a proof for every n, for verify to check
    #[arg(long, value_name = "FILE")]
    certificate: Option<PathBuf>,
    /// Print one JSON document
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    game: GameOptions,
    #[command(flatten)]
    solver: SolverArgs,
}

pub fn run(args: Args) -> Result<Exit> {
    let (game, solver) = (args.game.builder()?, args.solver.solver());
    let solver = set(solver, args.certificate, Solver::certificate);
    let (mut rows, mut printed) = (Vec::new(), Ok(()));
    let report = |game: &Game, solution: &Solution| {
        let (n, red_wins) = (game.n().unwrap_or_default(), solution.lower() > 0);
        if args.json {
            rows.push(json!({ "n": n, "red_wins": red_wins }));
        } else if let Err(error) =
            print(format_args!("n = {n}: {}", game.rules().outcome(red_wins)))
        {
            printed = Err(error);
            signals::interrupt().trigger();
        }
    };
    let max_n = args.max_n.unwrap_or(usize::MAX);
    let (scan, saved) = even_if_unsaved(solver.least_n(&game, max_n, report))?;
    let printed = printed.and_then(|()| {
        if args.json {
            let (least_n, searched_to) = (scan.least_n(), scan.searched_to());
            let answer = json!({ "least_n": least_n, "searched_to": searched_to, "rows": rows });
            print_run(answer, scan.game(), scan.solution())
        } else {
            print(format_args!("{}\n{}", summary(&scan), scan.game()))
        }
    });
    saved.and(printed)?;
    Ok(scan.solution().halt().into())
}

/// The least n, and for Avoider what it does not say.
pub fn found_text(game: &Game, n: usize) -> String {
    match game.rules().is_avoidance() {
        true => {
            format!("least n = {n}: Avoider first loses there, and may win again at a larger n")
        }
        false => format!("least n = {n}"),
    }
}

fn summary(scan: &Scan) -> String {
    let found = match (scan.least_n(), scan.searched_to()) {
        (Some(n), _) => found_text(scan.game(), n),
        (None, Some(n)) => format!("no such n up to {n}"),
        (None, None) => "no n is decided".to_owned(),
    };
    match scan.solution().halt() {
        Some(halt) => format!("{found} ({halt})"),
        None => found,
    }
}
