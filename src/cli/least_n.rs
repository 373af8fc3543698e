//! `cbsolve least-n`.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use anyhow::Result;
use cbsolve::{Game, Solution, Solver};
use serde_json::json;

use super::exit::Exit;
use super::game_args::{GameOptions, set};
use super::output::{even_if_unsaved, print, print_run, with_halt};
use super::signals;
use super::solver_args::SolverArgs;

const EXAMPLES: &str = "\
Examples:
  cbsolve least-n --equation \"2(x-y)=3z\"
  cbsolve least-n -H K3 -F P5 --bias 1:2 --at-least 2
  cbsolve least-n --progression 3 --json
  cbsolve least-n -H K3 --rules maker-breaker --max-n 10";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Find the least n at which the score reaches K
    #[arg(long, value_name = "K", default_value = "1", value_parser = parse_score)]
    at_least: u64,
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

fn parse_score(text: &str) -> Result<u64, &'static str> {
    text.trim()
        .parse()
        .map_err(|_| match text.contains(['.', ',']) {
            true => "this command takes one score; `cbsolve table` without -n takes a range",
            false => "write a whole number, such as 2",
        })
}

pub fn run(args: Args) -> Result<Exit> {
    let (game, solver) = (args.game.builder()?, args.solver.solver());
    let solver = set(solver, args.certificate, Solver::certificate);
    let (mut rows, mut printed) = (Vec::new(), Ok(()));
    let k = args.at_least;
    let report = |game: &Game, solution: &Solution| {
        let (n, red_wins) = (game.n().unwrap_or_default(), solution.lower() >= k);
        let outcome = outcome_text(game, k, red_wins);
        if args.json {
            rows.push(json!({ "n": n, "red_wins": red_wins }));
        } else if let Err(error) = print(format_args!("n = {n}: {outcome}")) {
            printed = Err(error);
            signals::interrupt().trigger();
        }
    };
    let max_n = args.max_n.unwrap_or(usize::MAX);
    let (scan, saved) = even_if_unsaved(solver.least_n_reaching(&game, k, max_n, report))?;
    let (least_n, searched_to, halt) = (scan.least_n(), scan.searched_to(), scan.solution().halt());
    let printed = printed.and_then(|()| {
        if args.json {
            let answer = json!({
                "least_n": least_n,
                "at_least": k,
                "searched_to": searched_to,
                "rows": rows,
            });
            return print_run(answer, scan.game(), scan.solution());
        }
        let found = scan_text(scan.game(), k..=k, least_n, searched_to);
        let found = found.unwrap_or("no n is decided".to_owned());
        print(format_args!("{}\n{}", with_halt(found, halt), scan.game()))
    });
    saved.and(printed)?;
    Ok(halt.into())
}

/// Whether Red reaches `k`, in the words of the rule set.
pub fn outcome_text(game: &Game, k: u64, is_reached: bool) -> String {
    match (k, is_reached) {
        (1, _) => game.rules().outcome(is_reached),
        (_, true) => format!("the score reaches {k}"),
        (_, false) => format!("the score stays below {k}"),
    }
}

/// What a scan has found for these `scores`, unless it decided no n. For Avoider, also what that
/// does not say.
pub fn scan_text(
    game: &Game,
    scores: RangeInclusive<u64>,
    least_n: Option<usize>,
    last: Option<usize>,
) -> Option<String> {
    let score = match scores.into_inner() {
        (1, ..=1) => String::new(),
        (k, most) if most <= k => format!(" for a score of {k}"),
        (k, most) => format!(" for each score from {k} to {most}"),
    };
    let Some(n) = least_n else {
        return last.map(|n| format!("no such n up to {n}{score}"));
    };
    let caveat = match game.rules().is_avoider_enforcer() {
        true => ": Avoider first loses there, and may win again at a larger n",
        false => "",
    };
    Some(format!("least n = {n}{score}{caveat}"))
}
