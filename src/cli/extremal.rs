//! `cbsolve extremal`.

use anyhow::Result;
use cbsolve::GameBuilder;

use super::exit::Exit;
use super::game_args::{GameOptions, set};
use super::grid::MOST_NUMBERS;
use super::output::print_report;
use super::solver_args::LimitArgs;

const EXAMPLES: &str = "\
For an equation or a progression, leave out -n to get the least n at which every 2-colouring
of 1..n has a target in one colour: the Rado number, or the van der Waerden number.

Examples:
  cbsolve extremal -n 10 -H K2 -F C3 -F C4
  cbsolve extremal --equation \"2(x-y)=3z\"
  cbsolve extremal --progression 4";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Give up on a Rado number past this n
    #[arg(long, value_name = "N", default_value_t = MOST_NUMBERS)]
    #[arg(conflicts_with_all = ["n", "count", "forbid", "host", "game"])]
    max_n: usize,
    /// Print one JSON document
    #[arg(long)]
    json: bool,
    /// Use the edges of K_N, or the numbers 1..N
    #[arg(short, allow_negative_numbers = true, help_heading = "Game")]
    n: Option<usize>,
    #[command(flatten)]
    game: GameOptions,
    #[command(flatten)]
    limits: LimitArgs,
}

pub fn run(args: Args) -> Result<Exit> {
    let (game, solver) = (args.game.builder()?, args.limits.solver());
    let halt = if args.game.is_on_numbers() && args.n.is_none() {
        let rado = solver.rado(&game.n(args.max_n.min(MOST_NUMBERS)).build()?)?;
        print_report(&rado, args.json)?;
        rado.halt()
    } else {
        let extremal = solver.extremal(&set(game, args.n, GameBuilder::n).build()?)?;
        print_report(&extremal, args.json)?;
        extremal.halt()
    };
    Ok(halt.into())
}
