//! `cbsolve explain`.

use std::path::PathBuf;

use anyhow::Result;
use cbsolve::AtomicFile;
use cbsolve::study::PictureFormat;
use itertools::Itertools;

use super::exit::Exit;
use super::game_args::GameArgs;
use super::output::{note, print_report, save};
use super::solver_args::SolverArgs;

const EXAMPLES: &str = "\
Examples:
  cbsolve explain -n 7 -H P4 -F P5 --picture line.svg
  cbsolve explain -n 7 -H P4 -F P5 --red 0-1,0-2 --blue 0-3 --first blocker";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Draw the optimal line as SVG (.svg), TikZ (.tex) or DOT (.dot); repeat it for several
    #[arg(long, value_name = "FILE")]
    picture: Vec<PathBuf>,
    /// Print one JSON document
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    game: GameArgs,
    #[command(flatten)]
    solver: SolverArgs,
}

pub fn run(args: Args) -> Result<Exit> {
    let (game, solver) = (args.game.game()?, args.solver.solver());
    let open =
        |path| Ok::<_, cbsolve::Error>((PictureFormat::of_path(path)?, AtomicFile::create(path)?));
    let pictures: Vec<_> = args.picture.iter().map(open).try_collect()?;
    let explanation = solver.explain(&game)?;
    // The pictures are saved even if nobody reads the text, and the text is shown even if they fail.
    let saved = pictures.into_iter().try_for_each(|(format, file)| {
        match explanation.picture(format) {
            Some(picture) => save(file, &picture)?,
            None => note("no picture is written, since the line is not complete"),
        }
        anyhow::Ok(())
    });
    let printed = print_report(&explanation, args.json);
    saved.and(printed)?;
    Ok(explanation.halt().into())
}
