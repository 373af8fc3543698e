//! `cbsolve export`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use cbsolve::{AtomicFile, FormulaFormat};

use super::exit::{Exit, Usage};
use super::game_args::GameArgs;
use super::recipe_args::RecipeArgs;
use super::solver_args::LimitArgs;

const EXAMPLES: &str = "\
Examples:
  cbsolve export -n 6 -H P4 -F P5 --at-least 3 -o game.qdimacs
  cbsolve export -n 5 -F K3 --rules last-move --encoding direct --format qcir
  cbsolve export -n 6 -H P4 -F P5 --at-least 4 --format dimacs -o game.cnf";

pub const SUMMARY: &str = "Write the formula that is true when Red reaches K";

#[derive(clap::Args)]
#[command(about = SUMMARY, after_help = EXAMPLES)]
pub struct Args {
    /// The score to ask about [default in a win-or-lose game: 1]
    #[arg(long, value_name = "K", allow_negative_numbers = true)]
    at_least: Option<u64>,
    /// qdimacs, qcir, or dimacs for the expansion to plain SAT [default: qdimacs, or qcir for FILE.qcir]
    #[arg(long, value_name = "NAME")]
    format: Option<FormulaFormat>,
    /// Write to FILE instead of standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    game: GameArgs,
    #[command(flatten)]
    recipe: RecipeArgs,
    #[command(flatten)]
    limits: LimitArgs,
}

pub fn run(args: Args) -> Result<Exit> {
    let game = args.game.game()?;
    let k = args.at_least.or(game.rules().is_win_or_lose().then_some(1));
    let k = k.ok_or_else(|| Usage("say which score to ask about, as in --at-least 3".into()))?;
    let path = args.output.filter(|path| path != Path::new("-"));
    let by_extension = || {
        path.as_ref()?
            .extension()?
            .eq_ignore_ascii_case("qcir")
            .then_some(FormulaFormat::Qcir)
    };
    let format = args.format.or_else(by_extension).unwrap_or_default();
    // Bounds on a value mean nothing here, so there is no progress to show.
    let solver = args
        .limits
        .solver()
        .on_progress(|_| ())
        .recipe(args.recipe.recipe());
    if let Some(path) = path {
        let mut file = AtomicFile::create(path)?;
        solver.export(&game, k, format, &mut file)?;
        file.commit()?;
    } else {
        let mut out = Stdout(Ok(()));
        let written = solver.export(&game, k, format, &mut out);
        out.0.context("cannot write to standard output")?;
        written?;
    }
    Ok(Exit::Answered)
}

/// Keeps the cause of a failed write, so that a closed pipe can be told from a full disk.
struct Stdout(io::Result<()>);

impl Write for Stdout {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let mut out = io::stdout().lock();
        self.0 = out.write_all(bytes).and_then(|()| out.flush());
        self.0
            .as_ref()
            .map(|()| bytes.len())
            .map_err(|e| e.kind().into())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
