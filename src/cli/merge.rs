//! `cbsolve merge`.

use std::path::PathBuf;

use anyhow::Result;
use cbsolve::study::{Jobs, TableFormat};
use itertools::Itertools;
use serde_json::json;

use super::exit::{Exit, refuse};
use super::output::{even_if_unsaved, note, print, print_json};
use super::slurm;
use super::solve::{bounds_text, with_conventions};
use super::solver_args::LimitArgs;
use super::table::LayoutArgs;

const EXAMPLES: &str = "\
It exits with 3 while the results give only bounds, and lists the jobs that still matter.
The options of `table` apply when a table was split.

Examples:
  cbsolve merge work --certificate proof.cert
  cbsolve merge work --known --format latex";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The folder that `split` wrote
    folder: PathBuf,
    /// Results kept outside that folder
    #[arg(value_name = "RESULT")]
    results: Vec<PathBuf>,
    /// Where to write the certificate [default: merged.cert in the folder]
    #[arg(long, value_name = "FILE")]
    certificate: Option<PathBuf>,
    #[command(flatten)]
    layout: LayoutArgs,
    #[command(flatten)]
    limits: LimitArgs,
}

pub fn run(args: Args) -> Result<Exit> {
    let (jobs, solver) = (Jobs::open(&args.folder)?, args.limits.solver());
    let table = jobs.table().map(|table| args.layout.apply(table));
    if table.is_none() && args.layout.needs_table() {
        refuse!("these jobs are for one game, so of a table's options only --json applies");
    }
    let files = args.layout.open()?;
    let certificate = (args.certificate).unwrap_or_else(|| args.folder.join("merged.cert"));
    let mut rejected = Vec::new();
    let merged = jobs.merge(&args.results, &certificate, &solver, |path, reason| {
        note(format_args!("{} is left out: {reason}", path.display()));
        rejected.push(json!({ "file": path.to_string_lossy(), "reason": reason.to_string() }));
    });
    let ((merged, needed), saved) = even_if_unsaved(merged)?;

    let (game, bounds) = (merged.game(), merged.bounds());
    let reached = jobs.at_least().and_then(|k| bounds.reaches(k));
    let certificate = saved.is_ok().then(|| certificate.to_string_lossy());
    let mut exit = Exit::Answered;
    let printed = match (table, args.layout.format()) {
        (Some(table), format) => {
            let emitted = files.emit(&table, table.certified_rows(&merged, &solver), format);
            needed_text(&jobs, &needed).into_iter().for_each(note);
            emitted.map(|ended| exit = ended)
        }
        (None, TableFormat::Json) => print_json([
            json!(bounds),
            json!({
                "at_least": jobs.at_least(),
                "reached": reached,
                "needed": needed,
                "rejected": rejected,
                "certificate": certificate,
                "game": game,
            }),
        ]),
        (None, _) => {
            let mut text = bounds_text(game, bounds);
            if let Some((k, is_reached)) = jobs.at_least().zip(reached) {
                text += &format!(": {k} is {}reached", if is_reached { "" } else { "not " });
            }
            let lines = [
                Some(with_conventions(game, text)),
                certificate.map(|path| format!("certificate: {path}")),
                needed_text(&jobs, &needed),
            ];
            print(lines.into_iter().flatten().join("\n"))
        }
    };
    saved.and(printed)?;
    let is_open = reached.is_none() && merged.games().any(|game| game.bounds().value().is_none());
    Ok(match exit {
        Exit::Answered if is_open => Exit::Limit,
        exit => exit,
    })
}

fn needed_text(jobs: &Jobs, needed: &[usize]) -> Option<String> {
    let mut text = format!("jobs that still matter: {}", slurm::ranges(needed));
    if jobs.count() > slurm::MOST_TASKS {
        let tasks = slurm::ranges(&slurm::tasks(needed));
        text += &format!("\nthe tasks of slurm.sh that run them: {tasks}");
    }
    (!needed.is_empty()).then_some(text)
}
