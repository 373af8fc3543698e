//! `cbsolve explore`.

use std::path::PathBuf;

use anyhow::Result;
use cbsolve::AtomicFile;
use serde_json::json;

use super::exit::Exit;
use super::output::save;
use super::solver_args::LimitArgs;
use super::verify::print_proved;

const EXAMPLES: &str = "\
Examples:
  cbsolve solve -n 11 -H P3 -F P4 --certificate proof.cert
  cbsolve explore proof.cert -o page.html";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A certificate or a checkpoint, which is checked first
    certificate: PathBuf,
    /// The page: one HTML file that needs no server or network
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Print one JSON document
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    limits: LimitArgs,
}

pub fn run(args: Args) -> Result<Exit> {
    let file = AtomicFile::create(&args.output)?;
    let page = args.limits.solver().explore(&args.certificate)?;
    save(file, page.html())?;
    let advice = format!("Open {} in a browser.", args.output.display());
    let size = json!({ "bytes": page.html().len() });
    print_proved(page.certified(), args.json, size, &advice)
}
