//! `cbsolve job`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use cbsolve::study::Jobs;
use cbsolve::{Halt, Solution};
use itertools::Itertools;
use serde_json::{Value, json};

use super::exit::{Exit, refuse};
use super::grid::numbers;
use super::output::{even_if_unsaved, print, print_json, with_halt};
use super::solver_args::SolverArgs;

const EXAMPLES: &str = "\
Examples:
  cbsolve job work 7
  cbsolve job work 2-9,12
  seq 200 | parallel -j 8 --termseq TERM,60000,KILL,25 cbsolve job --threads 1 --memory-limit 2G work";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES, args_override_self = true)]
pub struct Args {
    /// The folder that `split` wrote
    folder: PathBuf,
    /// The job, counted from 1, or several, as in 2..9 or 2-9,12
    #[arg(value_name = "NUMBERS")]
    numbers: String,
    /// Print one JSON document
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    solver: SolverArgs,
}

fn job_json(number: usize, solution: &Solution) -> Value {
    json!({
        "job": number,
        "value": solution.value(),
        "lower": solution.lower(),
        "upper": solution.upper(),
        "halted": solution.halt(),
        "engine": solution.engine().to_string(),
        "seconds": solution.elapsed().as_secs_f64(),
    })
}

fn job_text(number: usize, solution: &Solution) -> String {
    let bounds = solution.bounds().relate("value");
    with_halt(format!("job {number}: {bounds}"), solution.halt())
}

pub fn run(args: Args) -> Result<Exit> {
    let wanted = numbers(&args.numbers).context("the jobs")?;
    let (jobs, solver) = (Jobs::open(&args.folder)?, args.solver.solver());
    let count = jobs.count();
    if let Some(number) = wanted.iter().find(|&&n| n < 1 || n > count as i64) {
        refuse!("there is no job {number}; they run from 1 to {count}");
    }
    let (mut records, mut halt, mut saved, mut printed) = (Vec::new(), None, Ok(()), Ok(()));
    for number in wanted.into_iter().unique().map(|number| number as usize) {
        let solution;
        (solution, saved) = even_if_unsaved(jobs.run(number, &solver))?;
        match args.json {
            true => records.push(job_json(number, &solution)),
            false => printed = print(job_text(number, &solution)),
        }
        halt = solution.halt().or(halt);
        if halt == Some(Halt::Interrupted) || saved.is_err() || printed.is_err() {
            break;
        }
    }
    if args.json {
        printed = match args.numbers.trim().parse::<usize>() {
            Ok(_) => print_json(records),
            Err(_) => print_json([json!({ "jobs": records, "halted": halt })]),
        };
    }
    saved.and(printed)?;
    Ok(halt.into())
}
