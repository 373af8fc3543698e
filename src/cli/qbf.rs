//! `cbsolve qbf`.

use std::path::PathBuf;

use anyhow::Result;
use cbsolve::{ErrorKind, Formula};
use serde_json::json;

use super::exit::Exit;
use super::game_args::FileReading;
use super::output::{print, print_json};
use super::solver_args::LimitArgs;

const EXAMPLES: &str = "\
Examples:
  cbsolve qbf formula.qdimacs --time-limit 60
  cbsolve qbf circuit.qcir.gz
  cbsolve export -n 6 -H P4 -F P5 --at-least 3 | cbsolve qbf -";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The formula, which may be compressed with gzip, or - for standard input
    file: PathBuf,
    /// Print one JSON document
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    files: FileReading,
    #[command(flatten)]
    limits: LimitArgs,
}

pub fn run(args: Args) -> Result<Exit> {
    let formula = args.files.reader.load_formula(&args.file)?;
    let solver = args.limits.quiet_solver();
    let (answer, halt) = match solver.solve_formula(&formula) {
        Ok(answer) => (Some(answer), None),
        Err(error) => match error.kind() {
            ErrorKind::Halted(halt) => (None, Some(halt)),
            _ => return Err(error.into()),
        },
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
