//! Arguments, printing and exit codes. It uses only the public API.

mod compare;
mod exit;
mod explain;
mod export;
mod extremal;
mod game_args;
mod grid;
mod job;
mod least_n;
mod manual;
mod memory;
mod merge;
mod output;
mod play;
mod qbf;
mod recipe_args;
mod signals;
mod solve;
mod solver_args;
mod split;
mod strategy;
mod table;
mod verify;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use exit::Exit;

/// An exact solver for Constructor-Blocker and other claiming games on graphs and numbers
#[derive(Parser)]
#[command(name = "cbsolve", version, max_term_width = 100, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

const EXAMPLES: &str = "\
Examples:
  cbsolve solve -n 9 -H P4 -F P5
  cbsolve solve --help";

#[derive(Subcommand)]
enum Command {
    Solve(solve::Args),
    Verify(verify::Args),
    LeastN(least_n::Args),
    Table(table::Args),
    Extremal(extremal::Args),
    Explain(explain::Args),
    Play(play::Args),
    Strategy(strategy::Args),
    Export(export::Args),
    Qbf(qbf::Args),
    Compare(compare::Args),
    Split(split::Args),
    Job(job::Args),
    Merge(merge::Args),
    Completions(manual::CompletionsArgs),
    Man(manual::ManArgs),
}

impl Command {
    fn run(self) -> anyhow::Result<Exit> {
        match self {
            Self::Solve(args) => solve::run(args),
            Self::Verify(args) => verify::run(args),
            Self::LeastN(args) => least_n::run(args),
            Self::Completions(args) => manual::completions(args),
            Self::Man(args) => manual::man(args),
            Self::Table(args) => table::run(args),
            Self::Extremal(args) => extremal::run(args),
            Self::Explain(args) => explain::run(args),
            Self::Play(args) => play::run(args),
            Self::Strategy(args) => strategy::run(args),
            Self::Split(args) => split::run(args),
            Self::Job(args) => job::run(args),
            Self::Merge(args) => merge::run(args),
            Self::Export(args) => export::run(args),
            Self::Qbf(args) => qbf::run(args),
            Self::Compare(args) => compare::run(args),
        }
    }
}

pub fn main() -> ExitCode {
    Cli::parse()
        .command
        .run()
        .unwrap_or_else(|error| exit::report(&error))
        .into()
}
