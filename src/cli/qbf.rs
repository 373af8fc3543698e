//! `cbsolve qbf`.

use std::path::{Path, PathBuf};

use anyhow::Result;
use cbsolve::{Error, ErrorKind, Formula};
use serde_json::json;

use super::exit::{Exit, refuse};
use super::game_args::FileReading;
use super::output::{even_if_unsaved, print, print_json};
use super::solver_args::LimitArgs;

const EXAMPLES: &str = "\
Examples:
  cbsolve qbf formula.qdimacs --time-limit 60
  cbsolve qbf circuit.qcir.gz --strategy circuit.aag
  cbsolve export -n 6 -H P4 -F P5 --at-least 3 | cbsolve qbf -";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The formula, which may be compressed with gzip, or - for standard input
    file: PathBuf,
    /// Write the winner's strategy in ASCII AIGER, for `verify --formula`
    #[arg(long, value_name = "FILE.aag")]
    strategy: Option<PathBuf>,
    /// Print one JSON document
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    files: FileReading,
    #[command(flatten)]
    limits: LimitArgs,
}

pub fn run(args: Args) -> Result<Exit> {
    if args.strategy.as_deref() == Some(Path::new("-")) {
        refuse!("the answer goes to standard output; give --strategy a file");
    }
    let formula = args.files.reader.load_formula(&args.file)?;
    let solver = args.limits.quiet_solver();
    let outcome = match &args.strategy {
        Some(path) => solver.solve_formula_with_strategy(&formula, path),
        None => solver.solve_formula(&formula),
    };
    let (answer, halt, saved) = match outcome.as_ref().map_err(Error::kind) {
        Err(ErrorKind::Halted(halt)) => (None, Some(halt), Ok(())),
        _ => even_if_unsaved(outcome).map(|(answer, saved)| (Some(answer), None, saved))?,
    };
    let (is_true, assignment) = answer.unzip();
    let (variables, clauses) = (formula.variables, formula.clauses);
    if args.json {
        let answer = json!({
            "verdict": is_true,
            "assignment": assignment,
            "variables": variables,
            "clauses": clauses,
            "halted": halt,
        });
        let names = formula.names.map(|names| json!({ "names": names }));
        print_json([answer].into_iter().chain(names))?;
    } else {
        let mut text = halt.map(|halt| format!("c {halt}\n")).unwrap_or_default();
        let verdict = is_true.map_or(-1, i8::from);
        text += &format!("s cnf {verdict} {variables} {clauses}");
        for lit in assignment.unwrap_or_default() {
            text += &format!("\nV {} 0", literal(&formula, lit));
        }
        print(text)?;
    }
    saved?;
    Ok(match is_true {
        Some(true) => Exit::True,
        Some(false) => Exit::False,
        None => halt.into(),
    })
}

/// The literal as the file writes it.
fn literal(formula: &Formula, lit: i32) -> String {
    let Some(names) = &formula.names else {
        return lit.to_string();
    };
    let sign = if lit < 0 { "-" } else { "" };
    format!("{sign}{}", names[lit.unsigned_abs() as usize - 1])
}
