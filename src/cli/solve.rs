//! `cbsolve solve`.

mod ranks;

use std::path::{Path, PathBuf};

use anyhow::Result;
use cbsolve::{AtomicFile, Bounds, Engine, Game, Ranks, Solution, Solver};
use serde_json::{Value, json};

use super::exit::Exit;
use super::game_args::{GameArgs, set};
use super::output::{note, print, print_run, then_report};
use super::solver_args::SolverArgs;

const EXAMPLES: &str = "\
Examples:
  cbsolve solve -n 9 -H P4 -F P5
  cbsolve solve -n 9 -H P4 -F P5 --at-least 9 --json
  cbsolve solve -n 6 -F K3 --rules last-move
  cbsolve solve -n 7 --equation \"2(x-y)=3z\" --bias 1:2";

pub const SUMMARY: &str = "Compute the exact value of a game";

#[derive(clap::Args)]
#[command(about = SUMMARY, after_help = EXAMPLES)]
pub struct Args {
    /// Only decide whether the value is at least K
    #[arg(long, value_name = "K", allow_negative_numbers = true)]
    at_least: Option<u64>,
    /// Also write a proof of the result, for verify to check
    #[arg(long, value_name = "FILE")]
    certificate: Option<PathBuf>,
    /// If K is not reached, also write a DRAT refutation of `export --format dimacs` (engine expand)
    #[arg(
        long,
        value_name = "FILE",
        requires = "at_least",
        conflicts_with_all = ["certificate", "checkpoint"]
    )]
    drat: Option<PathBuf>,
    /// Resume from this file if it exists, and save to it from time to time
    #[arg(long, value_name = "FILE")]
    checkpoint: Option<PathBuf>,
    /// Solve together with the other ranks that mpirun or srun has started
    #[arg(long, conflicts_with = "drat")]
    mpi: bool,
    /// Print one JSON document
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    game: GameArgs,
    #[command(flatten)]
    solver: SolverArgs,
}

pub fn run(args: Args) -> Result<Exit> {
    let (ranks, game) = match args.mpi {
        false => (None, args.game.game()?),
        true => match ranks::join(&args.game)? {
            Some((ranks, game)) => (Some(ranks), game),
            None => return Ok(Exit::Answered),
        },
    };
    let keeps_proof = args.certificate.is_some() || args.checkpoint.is_some();
    let neighbours = ranks.as_ref().map_or(1, Ranks::on_this_machine);
    let solver = args.solver.solver_among(neighbours).leak_tables(true);
    let solver = set(solver, args.certificate, Solver::certificate);
    let solver = set(solver, args.checkpoint, Solver::checkpoint);
    let (solution, committed) = match (ranks, args.at_least, args.drat) {
        (Some(ranks), at_least, _) => match ranks::solve(ranks, &solver, &game, at_least)? {
            Some(solution) => (solution, Ok(())),
            // A launcher would kill rank 0 for any other code, perhaps before it has printed.
            None => return Ok(Exit::Answered),
        },
        (None, Some(k), Some(path)) => at_least_with_drat(&solver, &game, k, &path)?,
        (None, Some(k), None) => (solver.at_least(&game, k)?, Ok(())),
        (None, None, _) => (solver.solve(&game)?, Ok(())),
    };
    let mut answer = Answer {
        game: &game,
        solution: &solution,
        at_least: args.at_least,
        bounds: solution.bounds(),
        ceiling: None,
    };
    if solution.halt().is_some() {
        let ceiling = solver.extremal_bound(&game, solution.elapsed());
        answer.ceiling = ceiling.filter(|&ex| solution.upper().is_none_or(|upper| ex < upper));
    }
    // With a file, the bounds are those that the file proves.
    if answer.ceiling.is_some() && !keeps_proof {
        answer.bounds = Bounds::new(solution.lower(), answer.ceiling);
    }
    let printed = match args.json {
        true => print_run(answer.json(), &game, &solution),
        false => print(answer.text()),
    };
    then_report(committed.and(printed), solution.write_error())?;
    Ok(solution.halt().into())
}

/// Gives the solution, and how saving the proof went. Only a whole refutation is worth keeping,
/// so any other outcome leaves `path` as it was.
fn at_least_with_drat(
    solver: &Solver,
    game: &Game,
    k: u64,
    path: &Path,
) -> Result<(Solution, Result<()>)> {
    let (mut proof, mut committed) = (AtomicFile::create(path)?, Ok(()));
    let solution = solver.at_least_with_drat(game, k, &mut proof)?;
    if solution.halt().is_some() || solution.reaches(k) != Some(false) {
        note("no DRAT proof was written, since the formula was not refuted");
    } else if solution.write_error().is_none() {
        committed = proof.commit().map_err(Into::into);
    }
    Ok((solution, committed))
}

struct Answer<'a> {
    game: &'a Game,
    solution: &'a Solution,
    at_least: Option<u64>,
    bounds: Bounds,
    /// An upper bound from the extremal number, if it beats that of a stopped search.
    ceiling: Option<u64>,
}

impl Answer<'_> {
    fn json(&self) -> Value {
        let mut answer = json!(self.bounds);
        if self.game.rules().is_win_or_lose() {
            answer["red_wins"] = self.bounds.reaches(1).into();
        }
        if let Some(k) = self.at_least {
            answer["at_least"] = k.into();
            answer["reached"] = self.bounds.reaches(k).into();
        }
        if let Some(ceiling) = self.ceiling {
            answer["ceiling"] = ceiling.into();
        }
        if self.solution.engine() == Engine::External {
            answer["uncertified"] = true.into();
        }
        answer
    }

    fn text(&self) -> String {
        let (name, bounds) = (value_name(self.game), self.bounds);
        let known = bounds_text(self.game, bounds.lower(), bounds.upper());
        let mut text = match self.at_least.map(|k| (k, bounds.reaches(k))) {
            Some((k, Some(true))) => format!("{name} >= {k}: reached"),
            Some((k, Some(false))) => format!("{name} < {k}: not reached"),
            Some((k, None)) => format!("{known}: whether it reaches {k} is undecided"),
            None => known,
        };
        if let Some(halt) = self.solution.halt() {
            text += &format!(" ({halt})");
        }
        if self.solution.engine() == Engine::External {
            text += " (uncertified: the answer of an external solver)";
        }
        text = with_conventions(self.game, text);
        if let Some(ceiling) = self.ceiling {
            text += &format!("\nEven with no opponent the score is at most {ceiling}.");
            if bounds.upper() != self.ceiling {
                text += " The file does not prove that.";
            }
        }
        text
    }
}

fn value_name(game: &Game) -> String {
    game.notation().unwrap_or_else(|| "value".to_owned())
}

/// Bounds on a game's value in one line, with the winner if it has one.
pub fn bounds_text(game: &Game, lower: u64, upper: Option<u64>) -> String {
    let bounds = Bounds::new(lower, upper);
    let relation = bounds.relate(&value_name(game));
    match bounds.value().filter(|_| game.rules().is_win_or_lose()) {
        Some(value) => format!("{relation}: {}", game.rules().outcome(value == 1)),
        None => relation,
    }
}

/// Adds a line with the conventions, unless the notation g(n, H, F) already states them.
pub fn with_conventions(game: &Game, result: String) -> String {
    match game.notation() {
        Some(_) => result,
        None => format!("{result}\n{game}"),
    }
}
