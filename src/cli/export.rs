//! `cbsolve export`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use cbsolve::{AtomicFile, Game, Recipe, Solver};
use flate2::{Compression, write::GzEncoder};
use itertools::Itertools;

use super::exit::{Exit, Usage, refuse};
use super::game_args::set;
use super::grid::GridArgs;
use super::output::print;
use super::recipe_args::RecipeLists;
use super::solver_args::LimitArgs;

const EXAMPLES: &str = "\
The encoding is corrective where that is sound and else direct, and the counter is totalizer.

With ranges and lists, or with -o DIR/, it solves each game and writes a benchmark family: the
formulas at the value g and at g+1, and manifest.csv with the expected answers.

Examples:
  cbsolve export -n 6 -H P4 -F P5 --at-least 3 -o game.qdimacs
  cbsolve export -n 5 -F K3 --rules last-move --encoding direct --format qcir
  cbsolve export -n 6 -H P4 -F P5 --at-least 4 --format dimacs -o game.cnf
  cbsolve export -n 4..7 -H \"P3;K3\" -F P5 -o family
  cbsolve export -n 5 -H K3 --encoding direct,corrective --break-symmetry 0,6 --strategies -o family";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The score to ask about [default in a win-or-lose game: 1]
    #[arg(long, value_name = "K", allow_negative_numbers = true)]
    at_least: Option<u64>,
    /// qdimacs, qcir, or dimacs for the expansion to plain SAT [default: qdimacs, or qcir for FILE.qcir]
    #[arg(long, value_name = "NAME")]
    format: Option<String>,
    /// Write to FILE instead of standard output, with gzip for FILE.gz; for a family, its folder
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Put its winner's strategy beside each formula of a family that `qbf` solves in time
    #[arg(long)]
    strategies: bool,
    #[command(flatten)]
    grid: GridArgs,
    #[command(flatten)]
    recipes: RecipeLists,
    #[command(flatten)]
    limits: LimitArgs,
}

pub fn run(args: Args) -> Result<Exit> {
    let names_folder =
        |path: &Path| path.is_dir() || path.to_string_lossy().ends_with(std::path::is_separator);
    let recipes = args.recipes.recipes()?;
    if !args.output.as_deref().is_some_and(names_folder)
        && !args.strategies
        && let [recipe] = recipes[..]
        && let Some(game) = args.grid.single()?
    {
        return one(&game, recipe, args);
    }
    if args.grid.lacks_n() {
        refuse!("the board has no size; give it with -n, as in -n 4..7");
    }
    let table = args.grid.table(None)?;
    let Some(folder) = args.output.filter(|path| path != Path::new("-")) else {
        refuse!(
            "ranges, lists and --strategies make a family of files; name its folder with -o DIR"
        );
    };
    let format = args.format.as_deref().unwrap_or("qdimacs");
    let recipes: Vec<_> = recipes
        .iter()
        .map(|recipe| recipe.format(format))
        .try_collect()?;
    let cores = std::thread::available_parallelism().ok();
    let solver = set(args.limits.solver(), cores, Solver::threads);
    let (formulas, halt) =
        table.export(&solver, &folder, args.at_least, &recipes, args.strategies)?;
    let count = |wanted| formulas.iter().filter(|it| it.expected == wanted).count();
    let [yes, no, open] = [Some(true), Some(false), None].map(count);
    let mut written = format!("Formulas written: {yes} true, {no} false, {open} open.");
    if args.strategies {
        let proved = formulas.iter().filter(|it| it.strategy.is_some()).count();
        written += &format!(" With a strategy: {proved}.");
    }
    let manifest = folder.join("manifest.csv");
    print(written + &format!(" They are listed in {}.", manifest.display()))?;
    Ok(halt.into())
}

fn one(game: &Game, recipe: Recipe, args: Args) -> Result<Exit> {
    let k = args.at_least.or(game.rules().is_win_or_lose().then_some(1));
    let k = k.ok_or_else(|| Usage("say which score to ask about, as in --at-least 3".into()))?;
    let path = args.output.filter(|path| path != Path::new("-"));
    let name = path.as_deref().unwrap_or(Path::new("")).to_string_lossy();
    let (name, other_compressions) = (name.to_lowercase(), [".xz", ".bz2", ".zst", ".zip"]);
    if other_compressions.iter().any(|end| name.ends_with(end)) {
        refuse!("-o compresses only with gzip; end the name with .gz");
    }
    let is_qcir = name.trim_end_matches(".gz").ends_with(".qcir");
    let format = (args.format.as_deref()).unwrap_or(if is_qcir { "qcir" } else { "qdimacs" });
    let recipe = recipe.format(format)?;
    let solver = args.limits.quiet_solver().recipe(recipe);
    if let Some(path) = path {
        let mut file = AtomicFile::create(path)?;
        if name.ends_with(".gz") {
            let mut gzip = GzEncoder::new(&mut file, Compression::default());
            solver.export(game, k, &mut gzip)?;
            gzip.finish()?;
        } else {
            solver.export(game, k, &mut file)?;
        }
        file.commit()?;
    } else {
        let mut out = Stdout(Ok(()));
        let written = solver.export(game, k, &mut out);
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
        self.0.as_ref().map_err(io::Error::kind)?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
