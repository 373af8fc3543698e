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
mod least_bias;
mod least_n;
mod manual;
mod memory;
mod merge;
mod output;
mod play;
mod qbf;
mod rate;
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
// deferred. A doc comment on a struct of options would then replace the summary here.
#[derive(Subcommand)]
#[command(defer = true)]
enum Command {
    /// Compute the exact value of a game
    Solve(solve::Args),
    /// Check a certificate and state what it proves
    ///
    /// The checker shares no code with the engines. It exits with 1 if the file is wrong, cut or
    /// damaged, and names the first step that fails.
    Verify(verify::Args),
    /// Write a certificate as a plain proof, for the checker proved in Lean
    Unfold(unfold::Args),
    /// Prove a lower bound on a board of up to 1,000 vertices
    ///
    /// Constructor claims only edges at a few hubs, and may then start again on the vertices that
    /// are left clean. What he forces in this way is a lower bound on the value. It is for
    /// constructor-blocker on an empty K_N, with fixed graphs and a bias of 1:B.
    Bound(bound::Args),
    /// Prove bounds for every n on the limit of g(n, H, F)/n
    ///
    /// From below it seeks a gadget, which Constructor builds over and over on fresh vertices. From
    /// above it seeks an invariant, which Blocker keeps by answering inside his components. It is
    /// for constructor-blocker on an empty K_n, with connected graphs and a bias of 1:B.
    Rate(rate::Args),
    /// Find the least n that Red wins, or as Avoider loses
    ///
    /// It solves n = 1, 2, 3, ... in turn and reports each. In a game with a score, winning means
    /// reaching the score of --at-least.
    LeastN(least_n::Args),
    /// Find the least b at which Blue, at the bias 1:b, holds Red below a score
    ///
    /// Under constructor-blocker, maker-breaker and maker-maker more claims never hurt Blue, so it
    /// bisects. Under the other rules it solves b = 1, 2, 3, ... in turn.
    LeastBias(least_bias::Args),
    /// Tabulate the values of many games
    Table(table::Args),
    /// Compute the value with no opponent: ex(n, H, F), or a Rado number
    Extremal(extremal::Args),
    /// Show the value of each move, an optimal line and where it ends
    Explain(explain::Args),
    /// Make a web page in which to read and play a certificate's strategies
    Explore(explore::Args),
    /// Play against the perfect opponent
    Play(play::Args),
    /// Run the strategies from the paper's proofs
    Strategy(strategy::Args),
    /// Write the formula that is true when Red reaches K
    Export(export::Args),
    /// Solve a QDIMACS or QCIR file; the exit code is 10 for true and 20 for false
    Qbf(qbf::Args),
    /// Run encodings against QBF solvers, and report size, time and agreement
    Compare(compare::Args),
    /// Write independent jobs for a cluster, with a Slurm script
    Split(split::Args),
    /// Run some of the jobs that `split` wrote
    Job(job::Args),
    /// Check the results of jobs, and join them into one value and one certificate
    Merge(merge::Args),
    /// Print the completion script for a shell
    Completions(manual::CompletionsArgs),
    /// Print a manual page
    Man(manual::ManArgs),
}

impl Command {
    fn run(self) -> anyhow::Result<Exit> {
        match self {
            Self::Solve(args) => solve::run(args),
            Self::Verify(args) => verify::run(args),
            Self::Unfold(args) => unfold::run(args),
            Self::Bound(args) => bound::run(args),
            Self::Rate(args) => rate::run(args),
            Self::LeastN(args) => least_n::run(args),
            Self::LeastBias(args) => least_bias::run(args),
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
    ExitCode::from(outcome.unwrap_or_else(|error| exit::report(&error)) as u8)
}
