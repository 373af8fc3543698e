//! `cbsolve unfold`.

use std::path::{Path, PathBuf};

use anyhow::Result;
use cbsolve::{AtomicFile, Solver};
use serde_json::json;

use super::exit::{Exit, refuse};
use super::output::{print, print_document};
use super::solver_args::LimitArgs;
use super::verify::{print_proved, proved_json};

const EXAMPLES: &str = "\
Examples:
  cbsolve solve -n 11 -H P3 -F P4 --certificate proof.cert
  cbsolve unfold proof.cert -o proof.txt
  cbcheck proof.txt
  cbsolve unfold survey && cbcheck survey";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A certificate or a checkpoint, which is checked first; or a folder, for every .cert file under it
    certificate: PathBuf,
    /// The plain proof: text, one step a line. For a folder, where each NAME.txt goes [default: there]
    #[arg(short, long, value_name = "PATH")]
    output: Option<PathBuf>,
    /// Print one JSON document
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    limits: LimitArgs,
}

pub fn run(args: Args) -> Result<Exit> {
    let (solver, input) = (args.limits.quiet_solver(), &args.certificate);
    if input.is_dir() {
        return many(
            &solver,
            input,
            args.output.as_ref().unwrap_or(input),
            args.json,
        );
    }
    let Some(output) = args.output else {
        if !input.exists() {
            refuse!("there is no file or folder {}", input.display());
        }
        refuse!("name the plain proof's file, as in -o proof.txt");
    };
    let mut file = AtomicFile::create(&output)?;
    let certified = solver.unfold(input, &mut file)?;
    file.commit()?;
    let advice = format!("Give {} to cbcheck.", output.display());
    print_proved(&certified, args.json, json!({}), &advice)
}

fn many(solver: &Solver, folder: &Path, output: &Path, json: bool) -> Result<Exit> {
    let (mut exits, mut records) = (Vec::new(), Vec::new());
    solver.unfold_folder(folder, output, |certificate, proof, outcome| {
        let (exit, mut record, line) = match outcome {
            Ok(certified) => {
                let mut record = proved_json(&certified);
                record["game"] = json!(certified.game());
                record["output"] = json!(proof.to_string_lossy());
                (
                    Exit::Answered,
                    record,
                    format!("unfolded: {}", proof.display()),
                )
            }
            Err(error) => {
                let reason = error.command_line_message();
                let record = json!({ "output": null, "reason": reason });
                (
                    error.kind().into(),
                    record,
                    format!("NOT UNFOLDED: {reason}"),
                )
            }
        };
        exits.push(exit);
        record["file"] = json!(certificate.to_string_lossy());
        match json {
            true => records.push(record),
            // The work goes on when the reader has had enough.
            false => drop(print(line)),
        }
    })?;
    let done = exits.iter().filter(|&&exit| exit == Exit::Answered).count();
    let (all, output, exit) = (exits.len(), output.display(), Exit::gravest(&exits));
    let printed = match json {
        true => print_document(&json!({ "files": records })),
        false if done == 0 => print(format_args!("Unfolded: 0 of {all}.")),
        false => print(format_args!(
            "Unfolded: {done} of {all}. Give {output} to cbcheck."
        )),
    };
    if exit == Exit::Answered {
        printed?;
    }
    Ok(exit)
}
