//! `cbsolve merge`.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use cbsolve::Bounds;
use cbsolve::study::{Jobs, Merged, TableFormat};
use itertools::Itertools;
use serde_json::{Value, json};

use super::exit::{Exit, Usage};
use super::output::{note, print, print_json, then_report};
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

pub const SUMMARY: &str =
    "Check the results of jobs, and join them into one value and one certificate";

#[derive(clap::Args)]
#[command(about = SUMMARY, after_help = EXAMPLES)]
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
        bail!(Usage(
            "these jobs are for one game, so of a table's options only --json applies".into()
        ));
    }
    let files = args.layout.open()?;
    let certificate = (args.certificate).unwrap_or_else(|| args.folder.join("merged.cert"));
    let merged = jobs.merge(&args.results, &certificate, &solver)?;
    for (path, reason) in merged.rejected() {
        note(format_args!("{} is left out: {reason}", path.display()));
    }

    let saved = merged.write_error().is_none().then_some(&*certificate);
    let mut exit = Exit::Answered;
    let printed = match (table, args.layout.format()) {
        (Some(table), format) => {
            let rows = table.certified_rows(merged.certified(), &solver);
            let emitted = files.emit(&table, rows, format);
            needed_text(&jobs, &merged).into_iter().for_each(note);
            emitted.map(|ended| exit = ended)
        }
        (None, TableFormat::Json) => print_json([game_json(&jobs, &merged, saved)]),
        (None, _) => print(game_text(&jobs, &merged, saved)),
    };
    then_report(printed, merged.write_error())?;
    let has_values = merged
        .certified()
        .games()
        .all(|proved| proved.value().is_some());
    let is_answered = has_values || reached(&jobs, &merged).is_some();
    Ok(if is_answered || exit != Exit::Answered {
        exit
    } else {
        Exit::Limit
    })
}

fn reached(jobs: &Jobs, merged: &Merged) -> Option<bool> {
    let (k, proved) = (jobs.at_least()?, merged.certified().last());
    Bounds::new(proved.lower(), proved.upper()).reaches(k)
}

fn needed_text(jobs: &Jobs, merged: &Merged) -> Option<String> {
    let needed = Some(merged.needed()).filter(|needed| !needed.is_empty())?;
    let mut text = format!("jobs that still matter: {}", slurm::ranges(needed));
    if jobs.count() > slurm::MOST_TASKS {
        let tasks = slurm::ranges(&slurm::tasks(needed));
        text += &format!("\nthe tasks of slurm.sh that run them: {tasks}");
    }
    Some(text)
}

fn game_text(jobs: &Jobs, merged: &Merged, certificate: Option<&Path>) -> String {
    let proved = merged.certified().last();
    let mut text = bounds_text(proved.game(), proved.lower(), proved.upper());
    if let (Some(k), Some(is_reached)) = (jobs.at_least(), reached(jobs, merged)) {
        text += &format!(": {k} is {}reached", if is_reached { "" } else { "not " });
    }
    let saved = certificate.map(|path| format!("certificate: {}", path.display()));
    let lines = [
        Some(with_conventions(proved.game(), text)),
        saved,
        needed_text(jobs, merged),
    ];
    lines.into_iter().flatten().join("\n")
}

fn game_json(jobs: &Jobs, merged: &Merged, certificate: Option<&Path>) -> Value {
    let proved = merged.certified().last();
    let rejected = merged.rejected().iter().map(
        |(path, reason)| json!({ "file": path.to_string_lossy(), "reason": reason.to_string() }),
    );
    json!({
        "value": proved.value(),
        "lower": proved.lower(),
        "upper": proved.upper(),
        "at_least": jobs.at_least(),
        "reached": reached(jobs, merged),
        "needed": merged.needed(),
        "rejected": rejected.collect_vec(),
        "certificate": certificate.map(Path::to_string_lossy),
        "game": proved.game(),
    })
}
