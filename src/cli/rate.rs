//! `cbsolve rate`.

use std::path::PathBuf;

use anyhow::Result;
use cbsolve::study::PictureFormat;
use cbsolve::{AtomicFile, Solver};
use itertools::Itertools;
use serde_json::json;

use super::exit::Exit;
use super::game_args::{GameOptions, set};
use super::output::{even_if_unsaved, print, print_json, save};
use super::solver_args::SolverArgs;

const EXAMPLES: &str = "\
Examples:
  cbsolve rate -H K3 -F P5 --bias 1:2 --explain
  cbsolve rate -H C5 -F P6 --certificate rate.cert --picture rate.tex
  cbsolve rate -H K3 -F S4 --most-vertices 10 --time-limit 60";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Try gadgets and states of up to T vertices, at most 16
    #[arg(
        long,
        value_name = "T",
        default_value_t = 8,
        allow_negative_numbers = true
    )]
    most_vertices: usize,
    /// Also print the gadget's play and Blocker's cases
    #[arg(long)]
    explain: bool,
    /// Draw those in a .svg, .tex or .dot file; repeat it for several
    #[arg(long, value_name = "FILE")]
    picture: Vec<PathBuf>,
    /// Also write a proof of the bounds, for verify to check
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
    let game = args.game.builder()?;
    let open =
        |path| Ok::<_, cbsolve::Error>((PictureFormat::of_path(path)?, AtomicFile::create(path)?));
    let pictures: Vec<_> = args.picture.iter().map(open).try_collect()?;
    let solver = set(args.solver.solver(), args.certificate, Solver::certificate);
    let (rate, saved) = even_if_unsaved(solver.rate(&game, args.most_vertices))?;
    let drawn =
        (pictures.into_iter()).try_for_each(|(format, file)| save(file, &rate.picture(format)));
    let explanation = args.explain.then(|| rate.explanation());
    let printed = match (args.json, explanation) {
        (true, explanation) => print_json([
            json!(rate),
            json!({
                "explanation": explanation,
                "halted": rate.halt(),
                "game": rate.game(),
                "seconds": rate.elapsed().as_secs_f64(),
            }),
        ]),
        (false, Some(why)) if !why.is_empty() => print(format_args!("{rate}\n\n{why}")),
        (false, _) => print(&rate),
    };
    saved.and(drawn).and(printed)?;
    Ok(rate.halt().into())
}
