//! `cbsolve explore`.

use std::path::PathBuf;

use anyhow::Result;
use serde_json::json;

use super::derived::create_apart;
use super::exit::Exit;
use super::output::{print, print_json, save};
use super::solve::{bounds_text, with_conventions};
use super::solver_args::LimitArgs;

const EXAMPLES: &str = "\
Examples:
  cbsolve solve -n 11 -H P3 -F P4 --certificate proof.cert
  cbsolve explore proof.cert -o page.html";

pub const SUMMARY: &str = "Make a web page in which to read and play a certificate's strategies";

#[derive(clap::Args)]
#[command(about = SUMMARY, after_help = EXAMPLES)]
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
    let file = create_apart(&args.output, &args.certificate, "page")?;
    // Progress lines tell of a search, and there is none.
    let solver = args.limits.solver().on_progress(|_| ());
    let page = solver.explore(&args.certificate)?;
    save(file, page.html())?;

    let proved = page.certified().last();
    let (game, lower, upper) = (proved.game(), proved.lower(), proved.upper());
    if args.json {
        print_json([json!({
            "value": proved.value(),
            "lower": lower,
            "upper": upper,
            "game": game,
            "bytes": page.html().len(),
        })])?;
    } else {
        let bounds = with_conventions(game, bounds_text(game, lower, upper));
        let path = args.output.display();
        print(format_args!("{bounds}\nOpen {path} in a browser."))?;
    }
    Ok(Exit::Answered)
}
