//! `cbsolve compare`.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use cbsolve::study::{Comparison, Experiment, TableFormat};
use cbsolve::{AtomicFile, Counter, Encoding};

use super::exit::{Exit, refuse};
use super::grid::GridArgs;
use super::output::{print_document, save, save_or_write};
use super::recipe_args::RecipeLists;
use super::solver_args::LimitArgs;
use super::table::Destinations;

const EXAMPLES: &str = "\
It tries every encoding and counter, unless some are named. --time-limit holds for each run, and
is 10 seconds unless given. The times shown are CPU times. Any disagreement is an error.

Examples:
  cbsolve compare -n 5 -H P4 -F P5
  cbsolve compare -n 4..6 -H K3 --solver builtin --solver depqbf --plot cactus.svg
  cbsolve compare -n 6 -H P4 -F P5 --encoding corrective --break-symmetry 2..6 --format csv
  cbsolve compare --game boards/*.pg --solver caqe --preprocessor none --preprocessor bloqqer
  cbsolve compare --formulas family --solver depqbf --qcir-solver quabs";

const TIME_LIMIT: Duration = Duration::from_secs(10);

/// The options that mean nothing for ready formulas.
const FOR_GAMES: [&str; 23] = [
    "at_least",
    "encoding",
    "counter",
    "break_symmetry",
    "real_turns",
    "n",
    "count",
    "forbid",
    "host",
    "equation",
    "distinct",
    "progression",
    "game",
    "rules",
    "first",
    "bias",
    "red",
    "blue",
    "rounds",
    "coefficient",
    "each",
    "nontrivial",
    "coprime",
];

fn several(game: clap::Arg) -> clap::Arg {
    game.num_args(1..)
        .help("Read boards from these .pg files or JSON files")
}

#[derive(clap::Args)]
#[command(after_help = EXAMPLES, mut_arg("game", several))]
pub struct Args {
    /// Ask about this score [default: the value, and one more]
    #[arg(long, value_name = "K", allow_negative_numbers = true)]
    at_least: Option<u64>,
    /// Ready formulas in place of games; a folder stands for the QDIMACS and QCIR files under it
    #[arg(long, value_name = "PATH", num_args = 1.., conflicts_with_all = FOR_GAMES)]
    formulas: Vec<PathBuf>,
    /// builtin, the engine qbf or expand, or a command; repeat it for more [default: builtin and expand]
    #[arg(long, value_name = "COMMAND")]
    solver: Vec<String>,
    /// builtin, or a command that is given QCIR; repeat it for more
    #[arg(long, value_name = "COMMAND")]
    qcir_solver: Vec<String>,
    /// A command that prints simpler QDIMACS for the solvers, or none; repeat it for more
    #[arg(long, value_name = "COMMAND")]
    preprocessor: Vec<String>,
    /// One of text, csv, json and markdown
    #[arg(long, value_name = "NAME", default_value = "text")]
    format: TableFormat,
    /// The same as --format json
    #[arg(long, conflicts_with = "format")]
    json: bool,
    /// Show only the totals, without a row for each run
    #[arg(long, conflicts_with = "json")]
    totals: bool,
    /// Write the table to this file instead
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Also draw a cactus plot
    #[arg(long, value_name = "FILE")]
    plot: Option<PathBuf>,
    #[command(flatten)]
    grid: GridArgs,
    #[command(flatten)]
    recipes: RecipeLists,
    #[command(flatten)]
    limits: LimitArgs,
}

pub fn run(mut args: Args) -> Result<Exit> {
    let mut experiment = Experiment::default();
    if !args.formulas.is_empty() {
        experiment.formulas = args.formulas;
    } else if args.grid.lacks_n() {
        refuse!("give the board's size or a range of sizes, as in -n 4..6, or --formulas DIR");
    } else {
        experiment.games = args.grid.games()?;
    }
    if args.recipes.encoding.is_empty() {
        args.recipes.encoding = Encoding::ALL.into();
    }
    if args.recipes.counter.is_empty() {
        args.recipes.counter = Counter::ALL.into();
    }
    (experiment.at_least, experiment.recipes) = (args.at_least, args.recipes.recipes()?);
    (experiment.solvers, experiment.qcir_solvers) = (args.solver, args.qcir_solver);
    experiment.preprocessors = args.preprocessor;
    let is_json = args.json || args.format == TableFormat::Json;
    let render = |report: &Comparison| match args.totals {
        true => report.render_totals(args.format),
        false => report.render(args.format),
    };
    if !is_json || args.totals {
        // An empty comparison finds a format that will be refused, before any time is spent.
        render(&Comparison::default())?;
    }
    let solver = (args.limits.solver()).time_limit(args.limits.time_limit.unwrap_or(TIME_LIMIT));
    let Destinations { output, plot } =
        Destinations::open(args.output.as_deref(), args.plot.as_deref())?;
    let report = experiment.run(&solver)?;
    let saved = match (is_json, output) {
        (true, None) => print_document(&report),
        (true, Some(file)) => {
            save_json(file, &report).inspect_err(|_| drop(print_document(&report)))
        }
        (false, file) => save_or_write(file, &render(&report)?),
    };
    saved.and(plot.map_or(Ok(()), |(file, format)| save(file, &report.plot(format)?)))?;
    report.check()?;
    Ok(report.halt().into())
}

/// Every row holds its game, so the text is written as it is made.
fn save_json(mut file: AtomicFile, report: &Comparison) -> Result<()> {
    serde_json::to_writer_pretty(&mut file, report)?;
    save(file, "\n")
}
