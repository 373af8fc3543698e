//! `cbsolve split`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use cbsolve::AtomicFile;
use cbsolve::study::Jobs;
use serde_json::json;

use super::exit::{Exit, refuse};
use super::grid::GridArgs;
use super::output::{print, print_json, save};
use super::solver_args::LimitArgs;
use super::{memory, slurm};

const EXAMPLES: &str = "\
One game is split into opening positions. With ranges or lists, as `table` takes them, each
cell is a job.

Examples:
  cbsolve split -n 14 -H P4 -F P5 --jobs 200 -o work
  cbsolve split -n 10..18 -H P4,K3 --each -F P5 -o work";

const USUAL_JOBS: u32 = 100;

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The folder for the jobs and their results; every machine must see it
    #[arg(short, long, value_name = "FOLDER")]
    output: PathBuf,
    /// Split one game into at least this many jobs, if it has them [default: 100]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    jobs: Option<u32>,
    /// Only decide whether one game's value is at least K
    #[arg(long, value_name = "K")]
    at_least: Option<u64>,
    /// Print one JSON document
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    grid: GridArgs,
    #[command(flatten)]
    limits: LimitArgs,
}

/// A path as one word of a shell command, which no program takes for an option.
fn shell_word(path: &Path) -> Result<String> {
    let is_like_option = path.to_string_lossy().starts_with('-');
    let path = Path::new(if is_like_option { "./" } else { "" }).join(path);
    match path.to_str().map(shlex::try_quote) {
        Some(Ok(word)) => Ok(word.into_owned()),
        _ => refuse!("the path {} is not valid text", path.display()),
    }
}

/// A command that runs a job on each core of this machine, with the memory shared out among them.
/// When it is stopped, it gives the jobs a minute for their last save, where the default is 350 ms.
fn parallel_line(folder: &str) -> String {
    let cores = std::thread::available_parallelism().map_or(1, |cores| cores.get() as u64);
    let share = |bytes: u64| format!(" --memory-limit {}M", ((bytes / cores) >> 20).max(1));
    let limit = memory::default_limit().map(share).unwrap_or_default();
    format!(
        "parallel -q -j {cores} --termseq TERM,60000,KILL,25 cbsolve job --threads 1{limit} {folder}"
    )
}

pub fn run(args: Args) -> Result<Exit> {
    let solver = args.limits.solver();
    if args.grid.lacks_n() {
        refuse!("the board has no size; give it with -n, as in -n 14 or -n 10..18");
    }
    let table = args.grid.table(None)?;
    let program = std::env::current_exe().context("cannot find the running program")?;
    let absolute = std::path::absolute(&args.output).context("--output")?;
    let [program, absolute, folder] = [&program, &absolute, &args.output].map(|p| shell_word(p));
    let (program, absolute, folder) = (program?, absolute?, folder?);
    let script = args.output.join("slurm.sh");
    let old_script = script.exists().then(|| AtomicFile::create(&script));
    let old_script = old_script.transpose()?;
    let jobs = match table.games().collect::<Vec<_>>()[..] {
        [game] => {
            let count = args.jobs.unwrap_or(USUAL_JOBS) as usize;
            Jobs::split_game(&args.output, game, args.at_least, count, &solver)?
        }
        _ if args.jobs.is_some() || args.at_least.is_some() => refuse!(
            "each cell of a table is one job for its value; leave out --jobs and --at-least"
        ),
        _ => Jobs::split_table(&args.output, &table, &solver)?,
    };
    let count = jobs.count();
    let file = old_script.map_or_else(|| AtomicFile::create(&script), Ok)?;
    save(file, &slurm::script(count, &program, &absolute))?;
    if args.json {
        print_json([json!({ "jobs": count, "folder": args.output, "script": script })])?;
    } else {
        print(format_args!(
            "Jobs written: {count}. Run them with one of\n  \
             sbatch {}\n  \
             seq {count} | {}\n\
             and then\n  \
             cbsolve merge {folder}",
            shell_word(&script)?,
            parallel_line(&folder)
        ))?;
    }
    Ok(Exit::Answered)
}
