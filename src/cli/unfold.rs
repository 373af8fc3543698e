//! `cbsolve unfold`.

use std::path::PathBuf;

use anyhow::Result;
use cbsolve::AtomicFile;
use serde_json::json;

use super::exit::Exit;
use super::solver_args::LimitArgs;
use super::verify::print_proved;

const EXAMPLES: &str = "\
Examples:
  cbsolve solve -n 11 -H P3 -F P4 --certificate proof.cert
  cbsolve unfold proof.cert -o proof.txt
  cbcheck proof.txt";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A certificate or a checkpoint, which is checked first
    certificate: PathBuf,
    /// The plain proof: text, one step a line
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Print one JSON document
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    limits: LimitArgs,
}

pub fn run(args: Args) -> Result<Exit> {
    let mut file = AtomicFile::create(&args.output)?;
    let solver = args.limits.quiet_solver();
    let certified = solver.unfold(&args.certificate, &mut file)?;
    file.commit()?;
    let advice = format!("Give {} to cbcheck.", args.output.display());
    print_proved(&certified, args.json, json!({}), &advice)
}
