//! `cbsolve bound`.

use std::path::PathBuf;

use anyhow::Result;
use cbsolve::{Bounds, Game, LowerBound, Solver};
use serde_json::json;

use super::exit::Exit;
use super::game_args::{GameArgs, set};
use super::output::{even_if_unsaved, note, print, print_json, with_halt};
use super::solve::{bounds_text, with_conventions};
use super::solver_args::SolverArgs;

const EXAMPLES: &str = "\
Examples:
  cbsolve bound -n 122 -H P4 -F P5 --hubs 2 --certificate proof.cert
  cbsolve bound -n 60 -H P3 -F P4 --bias 1:2 --hubs 2 --no-restart
  cbsolve bound -n 1000 -H P4 -F P5 --hubs 2 --time-limit 60";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The number of hubs, from 1 to 4
    #[arg(long, value_name = "C", allow_negative_numbers = true)]
    hubs: usize,
    /// Do not start again on the clean vertices
    #[arg(long)]
    no_restart: bool,
    /// Also write a proof of the bound, for verify to check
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
    let game = args.game.builder()?.build_large()?;
    let solver = args.solver.solver().leak_tables(true);
    let solver = set(solver, args.certificate, Solver::certificate);
    let (bound, saved) = even_if_unsaved(solver.bound(&game, args.hubs, !args.no_restart))?;
    if !args.no_restart && !bound.restarts() {
        note("a forbidden graph is disconnected, so Constructor does not restart");
    }
    let printed = match args.json {
        true => print_json([json!(bound), json!({ "hubs": args.hubs, "game": game })]),
        false => print(bound_text(&game, &bound)),
    };
    saved.and(printed)?;
    Ok(bound.halt().into())
}

fn bound_text(game: &Game, bound: &LowerBound) -> String {
    let text = bounds_text(game, Bounds::new(bound.lower(), None));
    let text = with_conventions(game, with_halt(text, bound.halt()));
    match &*bound.construction() {
        "" => text,
        parts => format!("{text}\nConstructor builds {parts}, in one line of play."),
    }
}
