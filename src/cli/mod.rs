//! Arguments, printing and exit codes. It uses only the public API.

mod bound;
mod compare;
mod exit;
mod explain;
mod explore;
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
mod slurm;
mod solve;
mod solver_args;
mod split;
mod strategy;
mod table;
mod unfold;
mod verify;
mod verify_many;

use std::process::ExitCode;

use cbsolve::AtomicFile;
use clap::{CommandFactory, Parser, Subcommand};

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

// Building the options of every command would take longer than solving a small game, so it is
// deferred. A summary is needed before that, for `--help`, and again after, since flattening resets it.
#[derive(Subcommand)]
#[command(defer = true)]
enum Command {
    #[command(about = solve::SUMMARY)]
    Solve(solve::Args),
    #[command(about = verify::SUMMARY)]
    Verify(verify::Args),
    #[command(about = unfold::SUMMARY)]
    Unfold(unfold::Args),
    #[command(about = bound::SUMMARY)]
    Bound(bound::Args),
    #[command(about = least_n::SUMMARY)]
    LeastN(least_n::Args),
    #[command(about = table::SUMMARY)]
    Table(table::Args),
    #[command(about = extremal::SUMMARY)]
    Extremal(extremal::Args),
    #[command(about = explain::SUMMARY)]
    Explain(explain::Args),
    #[command(about = explore::SUMMARY)]
    Explore(explore::Args),
    #[command(about = play::SUMMARY)]
    Play(play::Args),
    #[command(about = strategy::SUMMARY)]
    Strategy(strategy::Args),
    #[command(about = export::SUMMARY)]
    Export(export::Args),
    #[command(about = qbf::SUMMARY)]
    Qbf(qbf::Args),
    #[command(about = compare::SUMMARY)]
    Compare(compare::Args),
    #[command(about = split::SUMMARY)]
    Split(split::Args),
    #[command(about = job::SUMMARY)]
    Job(job::Args),
    #[command(about = merge::SUMMARY)]
    Merge(merge::Args),
    #[command(about = manual::COMPLETIONS_SUMMARY)]
    Completions(manual::CompletionsArgs),
    #[command(about = manual::MAN_SUMMARY)]
    Man(manual::ManArgs),
}

impl Command {
    fn run(self) -> anyhow::Result<Exit> {
        match self {
            Self::Solve(args) => solve::run(args),
            Self::Verify(args) => verify::run(args),
            Self::Unfold(args) => unfold::run(args),
            Self::Bound(args) => bound::run(args),
            Self::LeastN(args) => least_n::run(args),
            Self::Completions(args) => manual::completions(args, Cli::command()),
            Self::Man(args) => manual::man(args, Cli::command()),
            Self::Table(args) => table::run(args),
            Self::Extremal(args) => extremal::run(args),
            Self::Explain(args) => explain::run(args),
            Self::Explore(args) => explore::run(args),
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
    AtomicFile::protect_inputs();
    let outcome = Cli::parse().command.run();
    outcome.unwrap_or_else(|error| exit::report(&error)).into()
}
