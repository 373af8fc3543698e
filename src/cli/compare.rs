//! `cbsolve compare`.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use cbsolve::study::{Comparison, TableFormat};
use cbsolve::{AtomicFile, Counter, Encoding};
use itertools::Itertools;

use super::exit::{Exit, refuse};
use super::grid::GridArgs;
use super::output::{print_document, save, save_or_write};
use super::recipe_args::DepthArgs;
use super::solver_args::LimitArgs;
use super::table::Destinations;

const EXAMPLES: &str = "\
--time-limit holds for each run, and is 10 seconds unless given. Any disagreement is an error.

Examples:
  cbsolve compare -n 5 -H P4 -F P5
  cbsolve compare -n 4..6 -H K3 --solver qbf --solver depqbf --plot cactus.svg
  cbsolve compare -n 6 -H P4 -F P5 --at-least 5 --encoding corrective --format csv";

const TIME_LIMIT: Duration = Duration::from_secs(10);

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Ask about this score [default: the value, and one more]
    #[arg(long, value_name = "K", allow_negative_numbers = true)]
    at_least: Option<u64>,
    /// Some of direct, corrective and pairing [default: all that are sound]
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    encoding: Vec<Encoding>,
    /// Some of totalizer, sequential and adder [default: all]
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    counter: Vec<Counter>,
    /// qbf, expand, or an outside solver's command; repeat it for more [default: qbf and expand]
    #[arg(long, value_name = "COMMAND")]
    solver: Vec<String>,
    /// One of text, csv, json and markdown
    #[arg(long, value_name = "NAME", default_value = "text")]
    format: TableFormat,
    /// The same as --format json
    #[arg(long, conflicts_with = "format")]
    json: bool,
    /// Write the table to this file instead
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Also draw a cactus plot
    #[arg(long, value_name = "FILE")]
    plot: Option<PathBuf>,
    #[command(flatten)]
    grid: GridArgs,
    #[command(flatten)]
    depths: DepthArgs,
    #[command(flatten)]
    limits: LimitArgs,
}

pub fn run(args: Args) -> Result<Exit> {
    if args.grid.lacks_n() {
        refuse!("give the board's size or a range of sizes, as in -n 4..6");
    }
    let games = args.grid.table(None)?;
    let is_json = args.json || args.format == TableFormat::Json;
    if !is_json {
        // An empty comparison finds a format that will be refused, before any time is spent.
        Comparison::default().render(args.format)?;
    }
    let solver = (args.limits.solver().recipe(args.depths.recipe()))
        .time_limit(args.limits.time_limit.unwrap_or(TIME_LIMIT));
    let Destinations { output, plot } =
        Destinations::open(args.output.as_deref(), args.plot.as_deref())?;
    let games = games.games().collect_vec();
    let names = args.solver.iter().map(String::as_str).collect_vec();
    let (encodings, counters) = (&args.encoding, &args.counter);
    let report = Comparison::run(&solver, &games, args.at_least, encodings, counters, &names)?;
    let saved = match (is_json, output) {
        (true, None) => print_document(&report),
        (true, Some(file)) => {
            save_json(file, &report).inspect_err(|_| drop(print_document(&report)))
        }
        (false, file) => save_or_write(file, &report.render(args.format)?),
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
