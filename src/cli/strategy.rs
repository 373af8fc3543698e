//! `cbsolve strategy`.

use anyhow::{Context, Result};
use cbsolve::Bias;
use cbsolve::study::Contestant;

use super::exit::Exit;
use super::game_args::FileReading;
use super::output::print_report;
use super::solver_args::LimitArgs;

const EXAMPLES: &str = "\
The paper has strategies for H, F = P3, P4; P4, P5; K3, P5; and a tree H with a star F.
A PLAYER is paper, sharp, greedy, random or best. For P4 and P5, sharp plays the strategies that
prove the constant 3 - 2 sqrt(2). On a small board, best finds the exact guarantee of paper or
sharp on the other side. greedy and random play for any connected H and F on up to 8 vertices.

Examples:
  cbsolve strategy -n 2000 -H P4 -F P5
  cbsolve strategy -n 5000 -H P4 -F P5 --constructor sharp --blocker sharp
  cbsolve strategy -n 500 -H S2 -F S4 --blocker random --seed 7
  cbsolve strategy -n 7 -H P3 -F P4 --constructor best";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Play on the edges of K_N
    #[arg(short, allow_negative_numbers = true)]
    n: usize,
    /// The counted graph
    #[arg(short = 'H', long, value_name = "GRAPH")]
    count: String,
    /// The forbidden graph
    #[arg(short = 'F', long, value_name = "GRAPH")]
    forbid: String,
    /// Edges per turn for Constructor and for Blocker. Only greedy and random play with a bias
    #[arg(long, value_name = "A:B", default_value = "1:1")]
    bias: Bias,
    /// Who plays Constructor
    #[arg(long, value_name = "PLAYER", default_value = "paper")]
    constructor: Contestant,
    /// Who plays Blocker
    #[arg(long, value_name = "PLAYER", default_value = "paper")]
    blocker: Contestant,
    /// The seed of the random players
    #[arg(long, value_name = "NUMBER", default_value_t = 0)]
    seed: u64,
    /// Print one JSON document, with every move
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    files: FileReading,
    #[command(flatten)]
    limits: LimitArgs,
}

pub fn run(args: Args) -> Result<Exit> {
    let one_graph = |argument| args.files.one_graph(argument, "a strategy is for one");
    let counted = one_graph(&args.count).context("-H")?;
    let forbidden = one_graph(&args.forbid).context("-F")?;
    let (solver, contestants) = (args.limits.solver(), [args.constructor, args.blocker]);
    let duel = solver.duel(
        args.n,
        [counted, forbidden],
        args.bias,
        contestants.map(Some),
        args.seed,
    )?;
    print_report(&duel, args.json)?;
    Ok(duel.halt().into())
}
