//! `cbsolve unfold`.

use std::path::PathBuf;

use anyhow::Result;
use serde_json::json;

use super::derived::create_apart;
use super::exit::Exit;
use super::output::{print, print_json};
use super::solve::{bounds_text, with_conventions};
use super::solver_args::LimitArgs;

const EXAMPLES: &str = "\
Examples:
  cbsolve solve -n 11 -H P3 -F P4 --certificate proof.cert
  cbsolve unfold proof.cert -o proof.txt
  cbcheck proof.txt";

pub const SUMMARY: &str = "Write a certificate as a plain proof, for the checker proved in Lean";

#[derive(clap::Args)]
#[command(about = SUMMARY, after_help = EXAMPLES)]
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
    let mut file = create_apart(&args.output, &args.certificate, "plain proof")?;
    // Progress lines tell of a search, and there is none.
    let solver = args.limits.solver().on_progress(|_| ());
    let certified = solver.unfold(&args.certificate, &mut file)?;
    file.commit()?;

    let proved = certified.last();
    let (game, lower, upper) = (proved.game(), proved.lower(), proved.upper());
    if args.json {
        print_json([
            json!({ "value": proved.value(), "lower": lower, "upper": upper, "game": game }),
        ])?;
    } else {
        let bounds = with_conventions(game, bounds_text(game, lower, upper));
        let path = args.output.display();
        print(format_args!("{bounds}\nGive {path} to cbcheck."))?;
    }
    Ok(Exit::Answered)
}
