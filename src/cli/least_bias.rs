//! `cbsolve least-bias`.

use std::path::PathBuf;

use anyhow::Result;
use cbsolve::{Bounds, Game, Player, Solution, Solver};
use serde_json::json;

use super::exit::Exit;
use super::game_args::{GameArgs, set};
use super::least_n::outcome_text;
use super::output::{even_if_unsaved, print, print_run, with_halt};
use super::signals;
use super::solver_args::SolverArgs;

const EXAMPLES: &str = "\
Examples:
  cbsolve least-bias -n 8 -H K3 --rules maker-breaker
  cbsolve least-bias -n 9 -H P3 -F P4 --at-least 4 --certificate bias.cert";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The score that Blue must keep Red from reaching
    #[arg(long, value_name = "K", default_value_t = 1)]
    at_least: u64,
    /// Also write a proof for each bias that is tried, for verify to check
    #[arg(long, value_name = "FILE")]
    certificate: Option<PathBuf>,
    /// Print one JSON document
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    game: GameArgs,
    #[command(flatten)]
    solver: SolverArgs,
}

pub fn run(args: Args) -> Result<Exit> {
    let (game, k) = (args.game.game()?, args.at_least);
    let solver = set(args.solver.solver(), args.certificate, Solver::certificate);
    let (mut rows, mut printed) = (Vec::new(), Ok(()));
    let report = |game: &Game, solution: &Solution| {
        let (bias, red_wins) = (game.bias(), solution.lower() >= k);
        let outcome = outcome_text(game, k, red_wins);
        if args.json {
            rows.push(json!({ "b": bias.of(Player::Blue), "red_wins": red_wins }));
        } else if let Err(error) = print(format_args!("bias {bias}: {outcome}")) {
            printed = Err(error);
            signals::interrupt().trigger();
        }
    };
    let (scan, saved) = even_if_unsaved(solver.least_bias(&game, k, report))?;
    let (bounds, halt) = (scan.bounds(), scan.solution().halt());
    let printed = printed.and_then(|()| {
        if args.json {
            let answer = json!({
                "least_bias": bounds.value(),
                "lower": bounds.lower(),
                "upper": bounds.upper(),
                "at_least": k,
                "rows": rows,
            });
            return print_run(answer, scan.game(), scan.solution());
        }
        let found = match (bounds.upper(), halt) {
            (None, None) => format!("no such bias: at each, {}", outcome_text(&game, k, true)),
            _ => with_halt(bias_text(bounds, k), halt),
        };
        print(format_args!("{found}\n{}", scan.game()))
    });
    saved.and(printed)?;
    Ok(halt.into())
}

pub fn bias_text(bounds: Bounds, k: u64) -> String {
    match k {
        1 => bounds.relate("least bias"),
        _ => format!("{} for a score below {k}", bounds.relate("least bias")),
    }
}
