//! `cbsolve verify`.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::Result;
use cbsolve::study::certificates_in;
use cbsolve::{Bounds, Certified, Equation, ErrorKind, Game, Graph, Pattern};
use itertools::Itertools;
use serde::Serialize;
use serde_json::{Value, json};

use super::exit::{Exit, refuse};
use super::least_bias::bias_text;
use super::least_n::scan_text;
use super::output::{print, print_document, print_json, show_progress};
use super::solve::{bounds_text, with_conventions};
use super::solver_args::LimitArgs;

const EXAMPLES: &str = "\
Examples:
  cbsolve solve -n 9 -H P4 -F P5 --certificate proof.cert
  cbsolve verify proof.cert
  cbsolve verify survey/ other.cert
  cbsolve verify strategy.aag --formula game.qdimacs";

const BAR_WIDTH: u64 = 40;

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Certificates, checkpoints or results of jobs; a folder stands for every .cert file under it
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// Check a strategy in ASCII AIGER against this formula, in QDIMACS or prenex QCIR
    #[arg(long, value_name = "FILE", conflicts_with = "edges")]
    formula: Option<PathBuf>,
    /// Also print the edges of H, F and the host, or an equation's coefficients, as checked
    #[arg(long)]
    edges: bool,
    /// Print one JSON document
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    limits: LimitArgs,
}

pub fn run(args: Args) -> Result<Exit> {
    let is_strategy = |path: &PathBuf| path.extension().is_some_and(|end| end == "aag");
    match (&args.paths[..], &args.formula) {
        ([file], Some(formula)) => strategy(file, formula, &args),
        (_, Some(_)) => refuse!("--formula goes with one strategy"),
        ([file], None) if is_strategy(file) => {
            refuse!("a strategy is checked against its formula; name that with --formula FILE")
        }
        ([file], None) if !file.is_dir() => one(file, &args),
        (paths, None) => many(&certificates(paths)?, &args),
    }
}

fn strategy(file: &Path, formula: &Path, args: &Args) -> Result<Exit> {
    let (solver, started) = (args.limits.quiet_solver(), Instant::now());
    let outcome = solver.verify_strategy(file, formula);
    let seconds = started.elapsed().as_secs_f64();
    match &outcome {
        Ok(verdict) if args.json => {
            print_document(&json!({ "valid": true, "verdict": verdict, "seconds": seconds }))?;
        }
        Ok(verdict) => print(format!("The strategy is valid: the formula is {verdict}."))?,
        Err(error) if args.json && error.kind() == ErrorKind::Failed => {
            let reason = error.command_line_message();
            print_document(
                &json!({ "valid": false, "verdict": null, "reason": reason, "seconds": seconds }),
            )?;
        }
        Err(_) => {}
    }
    outcome?;
    Ok(Exit::Answered)
}

/// Ends a command that has made a file from a certificate: what that proves, and `more` or `advice`.
pub fn print_proved(proved: &Certified, json: bool, more: Value, advice: &str) -> Result<Exit> {
    let (game, bounds) = (proved.game(), proved.bounds());
    match (json, proved.rate()) {
        (true, _) => print_json([proved_json(proved), json!({ "game": game }), more])?,
        (false, Some(_)) => print(proved_text(proved) + "\n" + advice)?,
        (false, None) => print(with_conventions(game, bounds_text(game, bounds)) + "\n" + advice)?,
    }
    Ok(Exit::Answered)
}

/// The outcome, and the seconds that it took.
fn check(file: &Path, args: &Args) -> (Result<Certified, cbsolve::Error>, f64) {
    let size = fs::metadata(file).map_or(0, |file| file.len());
    let (solver, started) = (args.limits.solver(), Instant::now());
    let outcome = solver.verify_with_progress(file, |read| show_progress(bar(read, size)));
    (outcome, started.elapsed().as_secs_f64())
}

fn failure_json(valid: Option<bool>, error: &cbsolve::Error, seconds: f64) -> Value {
    json!({
        "valid": valid,
        "reason": error.command_line_message(),
        "value": null,
        "lower": null,
        "upper": null,
        "game": null,
        "seconds": seconds,
    })
}

/// Whether a file is valid, if a check that ends with this code tells.
fn is_valid(exit: Exit) -> Option<bool> {
    (!matches!(exit, Exit::Limit | Exit::Interrupted)).then_some(exit == Exit::Answered)
}

/// A bad file does not keep the others from being checked.
fn many(files: &[PathBuf], args: &Args) -> Result<Exit> {
    let (mut exits, mut records) = (Vec::new(), Vec::new());
    for file in files {
        let (outcome, seconds) = check(file, args);
        let exit = (outcome.as_ref()).map_or_else(|error| error.kind().into(), |_| Exit::Answered);
        exits.push(exit);
        if args.json {
            let mut record = match &outcome {
                Ok(certified) => json!(ValidRecord::new(certified, args.edges, seconds)),
                Err(error) => failure_json(is_valid(exit), error, seconds),
            };
            record["file"] = file.to_string_lossy().into();
            records.push(record);
        } else {
            let printed = print(match &outcome {
                Ok(certified) => {
                    let claims = claims(certified, args.edges).replace('\n', "\n  ");
                    format!("valid: {}\n  {claims}", file.display())
                }
                Err(error) if exit == Exit::Failed => {
                    format!("REJECTED: {}", error.command_line_message())
                }
                Err(error) => format!("NOT CHECKED: {}", error.command_line_message()),
            });
            // The exit code speaks for every file, also when the reader has had enough.
            drop(printed);
        }
        if exit == Exit::Interrupted {
            break;
        }
    }
    let valid = exits.iter().filter(|&&exit| exit == Exit::Answered).count();
    let (gravest, all) = (Exit::gravest(&exits), files.len());
    let printed = match args.json {
        true => print_document(&json!({ "valid": is_valid(gravest), "files": records })),
        false => print(format_args!("Valid certificates: {valid} of {all}.")),
    };
    if gravest == Exit::Answered {
        printed?;
    }
    Ok(gravest)
}

fn one(file: &Path, args: &Args) -> Result<Exit> {
    let (outcome, seconds) = check(file, args);
    match &outcome {
        Ok(certified) if args.json => {
            print_document(&ValidRecord::new(certified, args.edges, seconds))?;
        }
        Ok(certified) => {
            let steps: u64 = certified.games().map(Certified::steps).sum();
            let heading = format!("The certificate is valid. Steps checked: {steps}.\n");
            print(heading + &claims(certified, args.edges))?;
        }
        Err(error) if args.json && error.kind() == ErrorKind::Failed => {
            print_document(&failure_json(Some(false), error, seconds))?;
        }
        Err(_) => {}
    }
    outcome?;
    Ok(Exit::Answered)
}

/// A pipe has no size, and gets no bar.
fn bar(read: u64, size: u64) -> String {
    let Some(percent) = (100 * read.min(size)).checked_div(size) else {
        return format!("checked {} MiB", read >> 20);
    };
    let done = "#".repeat((percent * BAR_WIDTH / 100) as usize);
    format!("[{done:.<width$}] {percent}%", width = BAR_WIDTH as usize)
}

#[derive(Serialize)]
struct ValidRecord<'a> {
    valid: bool,
    #[serde(flatten)]
    last: ProvedRecord<'a>,
    least_n: Option<usize>,
    searched_to: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    least_bias: Option<u32>,
    /// The score that a file of several games asks about.
    #[serde(skip_serializing_if = "Option::is_none")]
    at_least: Option<u64>,
    games: Vec<ProvedRecord<'a>>,
    seconds: f64,
}

impl<'a> ValidRecord<'a> {
    fn new(certified: &'a Certified, with_edges: bool, seconds: f64) -> Self {
        let record = |proved| ProvedRecord::new(proved, with_edges);
        let (least_bias, at_least) = least_bias(certified).unzip();
        let is_scan = certified.games().count() > 1 && certified.searched_to().is_some();
        Self {
            least_bias,
            at_least: at_least.or(is_scan.then(|| certified.scanned_score())),
            valid: true,
            last: record(certified),
            least_n: certified.least_n(),
            searched_to: certified.searched_to(),
            games: certified.games().map(record).collect(),
            seconds,
        }
    }
}

#[derive(Serialize)]
struct ProvedRecord<'a> {
    #[serde(flatten)]
    bounds: Value,
    game: &'a Game,
    steps: u64,
    openings: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    expanded: Option<Value>,
}

impl<'a> ProvedRecord<'a> {
    fn new(proved: &'a Certified, with_edges: bool) -> Self {
        Self {
            bounds: proved_json(proved),
            game: proved.game(),
            steps: proved.steps(),
            openings: proved.openings(),
            expanded: with_edges.then(|| expanded_json(proved.game())),
        }
    }
}

fn claims(certified: &Certified, with_edges: bool) -> String {
    let mut lines = Vec::new();
    for proved in certified.games() {
        lines.push(proved_text(proved));
        if with_edges {
            lines.extend(expanded_text(proved.game()));
        }
    }
    if certified.games().count() > 1 {
        let (least_n, searched_to) = (certified.least_n(), certified.searched_to());
        let is_last = least_n.is_some() && least_n == certified.game().n();
        let most = if is_last {
            certified.bounds().lower()
        } else {
            0
        };
        let scores = certified.scanned_score()..=most;
        lines.extend(scan_text(certified.game(), scores, least_n, searched_to));
    }
    if let Some((b, k)) = least_bias(certified) {
        lines.push(bias_text(Bounds::new(b.into(), u64::from(b)), k));
    }
    lines.join("\n")
}

/// Any upper bound at 1:1 makes 1 a least bias, which is not worth saying.
fn least_bias(certified: &Certified) -> Option<(u32, u64)> {
    certified.least_bias().filter(|&(b, _)| b > 1)
}

/// A file may prove a rate and, once joined with another, bounds on one board too.
pub fn proved_json(proved: &Certified) -> Value {
    match proved.rate() {
        Some(rate) if proved.bounds() == Bounds::default() => json!(rate),
        Some(rate) => {
            let mut both = json!(proved.bounds());
            both["rate"] = json!(rate);
            both
        }
        None => json!(proved.bounds()),
    }
}

fn proved_text(proved: &Certified) -> String {
    let game = proved.game();
    let is_trivial = proved.bounds() == Bounds::new(0, game.rules().is_win_or_lose().then_some(1));
    if let Some(rate) = proved.rate() {
        return match is_trivial {
            true => rate.to_string(),
            false => format!(
                "{rate}\n{}\n  in {game}",
                bounds_text(game, proved.bounds())
            ),
        };
    }
    let bounds = match proved.openings() {
        _ if !is_trivial => bounds_text(game, proved.bounds()),
        0 => "no bound on the value is claimed".to_owned(),
        count => format!("no bound on the value is claimed; bounds on openings: {count}"),
    };
    format!("{bounds}\n  in {game}")
}

/// What the names in the game stand for, as the checker read them.
fn expanded_json(game: &Game) -> Value {
    let graph = |graph: &Graph| json!({ "name": graph.to_string(), "vertices": graph.vertices(), "edges": graph.edges() });
    let pattern = |pattern: &Pattern| match pattern {
        Pattern::Graph(one) => graph(one),
        family => json!({ "name": family, "vertices": null, "edges": null }),
    };
    let equation = |equation: &Equation| json!({ "coefficients": equation.coefficients(), "constant": equation.constant() });
    json!({
        "host": game.host().map(graph),
        "count": game.counted().iter().map(pattern).collect_vec(),
        "forbid": game.forbidden().iter().map(pattern).collect_vec(),
        "equation": game.equation().map(equation),
    })
}

fn expanded_text(game: &Game) -> Vec<String> {
    let graph = |role: &str, graph: &Graph| {
        let edges = graph.edges().iter().map(|(u, v)| format!(" {u}-{v}"));
        let (vertices, edges) = (graph.vertices(), String::from_iter(edges));
        format!("  {role} = {graph}: {vertices} vertices, edges{edges}")
    };
    let mut lines = Vec::from_iter(game.host().map(|host| graph("host", host)));
    for (role, family) in [("H", game.counted()), ("F", game.forbidden())] {
        lines.extend(family.iter().map(|pattern| match pattern {
            Pattern::Graph(one) => graph(role, one),
            family => format!("  {role} = {family}: a family that grows with the board"),
        }));
    }
    lines.extend(game.equation().map(|equation| {
        let (coefficients, constant) = (equation.coefficients(), equation.constant());
        format!("  {equation}: coefficients {coefficients:?}, right side {constant}")
    }));
    lines
}

/// The files among `paths`, and the `.cert` files under the folders among them.
fn certificates(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for path in paths {
        match path.is_dir() {
            true => files.extend(certificates_in(path)?),
            false => files.push(path.clone()),
        }
    }
    Ok(files.into_iter().unique().collect())
}
