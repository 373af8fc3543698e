//! `cbsolve merge`.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use cbsolve::study::{Jobs, Merged, TableFormat};
use itertools::Itertools;
use serde_json::{Value, json};

use super::exit::{Exit, Usage};
use super::output::{note, print, print_json};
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

    let mut exit = Exit::Answered;
    match (table, args.layout.format()) {
        (Some(table), format) => {
            exit = files.emit(table.of_merged(&merged, &solver, format)?)?;
            needed_text(&merged).into_iter().for_each(note);
        }
        (None, TableFormat::Json) => print_json([game_json(&jobs, &merged, &certificate)])?,
        (None, _) => print(game_text(&jobs, &merged, &certificate))?,
    }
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
    (proved.lower() >= k || proved.upper()? < k).then_some(proved.lower() >= k)
}

/// The jobs as `sbatch --array` takes them.
fn needed_text(merged: &Merged) -> Option<String> {
    let runs = merged.needed().iter().map(|&job| (job, job));
    let runs = runs.coalesce(|a, b| {
        if a.1 + 1 == b.0 {
            Ok((a.0, b.1))
        } else {
            Err((a, b))
        }
    });
    let mut runs = runs.map(|(first, last)| match first == last {
        true => first.to_string(),
        false => format!("{first}-{last}"),
    });
    (!merged.needed().is_empty()).then(|| format!("jobs that still matter: {}", runs.join(",")))
}

fn game_text(jobs: &Jobs, merged: &Merged, certificate: &Path) -> String {
    let proved = merged.certified().last();
    let mut text = bounds_text(proved.game(), proved.lower(), proved.upper());
    if let (Some(k), Some(is_reached)) = (jobs.at_least(), reached(jobs, merged)) {
        text += &format!(": {k} is {}reached", if is_reached { "" } else { "not " });
    }
    let lines = [
        with_conventions(proved.game(), text),
        format!("certificate: {}", certificate.display()),
    ];
    lines.into_iter().chain(needed_text(merged)).join("\n")
}

fn game_json(jobs: &Jobs, merged: &Merged, certificate: &Path) -> Value {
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
        "certificate": certificate.to_string_lossy(),
        "game": proved.game(),
    })
}
