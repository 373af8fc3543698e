//! `cbsolve solve`.

mod ranks;

use std::path::{Path, PathBuf};

use anyhow::Result;
use cbsolve::{AtomicFile, Bounds, Engine, Game, Halt, Ranks, Solution, Solver};
use serde_json::{Value, json};

use super::exit::{Exit, report};
use super::game_args::{GameArgs, set};
use super::output::{even_if_unsaved, note, print, print_run, with_halt};
use super::solver_args::SolverArgs;

const EXAMPLES: &str = "\
Examples:
  cbsolve solve -n 9 -H P4 -F P5
  cbsolve solve -n 9 -H P4 -F P5 --at-least 9 --json
  cbsolve solve -n 6 -F K3 --rules last-move
  cbsolve solve -n 7 --equation \"2(x-y)=3z\" --bias 1:2";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Only decide whether the value is at least K
    #[arg(long, value_name = "K", allow_negative_numbers = true)]
    at_least: Option<u64>,
    /// Also write a proof of the result, for verify to check
    #[arg(long, value_name = "FILE")]
    certificate: Option<PathBuf>,
    /// If K is not reached, also write a DRAT refutation of `export --format dimacs` (engine expand)
    #[arg(long, value_name = "FILE", requires = "at_least")]
    #[arg(conflicts_with_all = ["certificate", "checkpoint"]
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
    if !args.mpi {
        return solve(&args, &args.game.game()?, None);
    }
    // Ending MPI waits for the other ranks, and a launcher may not. So even an error is printed first.
    let ranks = Ranks::join()?;
    let outcome =
        ranks::read_game(&ranks, &args.game).and_then(|game| solve(&args, &game, Some(&ranks)));
    Ok(match ranks.is_first() {
        true => outcome.unwrap_or_else(|error| report(&error)),
        // A launcher would kill rank 0 for any other code, perhaps before it has printed.
        false => Exit::Answered,
    })
}

fn solve(args: &Args, game: &Game, ranks: Option<&Ranks>) -> Result<Exit> {
    let keeps_proof = args.certificate.is_some() || args.checkpoint.is_some();
    let solver = args.solver.solver_among(ranks).leak_tables(true);
    let solver = set(solver, args.certificate.as_ref(), Solver::certificate);
    let solver = set(solver, args.checkpoint.as_ref(), Solver::checkpoint);
    let (solution, saved) = match (ranks, args.at_least, &args.drat) {
        (Some(ranks), at_least, _) => {
            match ranks::solve(ranks, &solver, game, at_least).transpose() {
                Some(outcome) => even_if_unsaved(outcome)?,
                None => return Ok(Exit::Answered),
            }
        }
        (None, Some(k), Some(path)) => at_least_with_drat(&solver, game, k, path)?,
        (None, Some(k), None) => even_if_unsaved(solver.at_least(game, k))?,
        (None, None, _) => even_if_unsaved(solver.solve(game))?,
    };
    let mut answer = Answer {
        game,
        solution: &solution,
        at_least: args.at_least,
        bounds: solution.bounds(),
        extremal_bound: None,
    };
    // After Ctrl-C, mpirun leaves its ranks only a second.
    let leaves_time = |halt| ranks.is_none() || halt != Halt::Interrupted;
    if solution.halt().is_some_and(leaves_time) {
        let bound = solver.extremal_bound(game, solution.elapsed());
        answer.extremal_bound = bound.filter(|&ex| solution.upper().is_none_or(|upper| ex < upper));
    }
    // With a file, the bounds are those that the file proves.
    if answer.extremal_bound.is_some() && !keeps_proof {
        answer.bounds = Bounds::new(solution.lower(), answer.extremal_bound);
    }
    let printed = match args.json {
        true => print_run(answer.json(), game, &solution),
        false => print(answer.text()),
    };
    saved.and(printed)?;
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
    let mut proof = AtomicFile::create(path)?;
    let (solution, saved) = even_if_unsaved(solver.at_least_with_drat(game, k, &mut proof))?;
    if solution.halt().is_some() || solution.reaches(k) != Some(false) {
        note("no DRAT proof was written, since the formula was not refuted");
        return Ok((solution, saved));
    }
    Ok((solution, saved.and_then(|()| Ok(proof.commit()?))))
}

struct Answer<'a> {
    game: &'a Game,
    solution: &'a Solution,
    at_least: Option<u64>,
    bounds: Bounds,
    /// An upper bound from the extremal number, if it beats that of a stopped search.
    extremal_bound: Option<u64>,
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
        if let Some(bound) = self.extremal_bound {
            answer["ceiling"] = bound.into();
        }
        if self.solution.engine() == Engine::External {
            answer["uncertified"] = true.into();
        }
        answer
    }

    fn text(&self) -> String {
        let (name, bounds) = (value_name(self.game), self.bounds);
        let known = bounds_text(self.game, bounds);
        let mut text = match self.at_least.map(|k| (k, bounds.reaches(k))) {
            Some((k, Some(true))) => format!("{name} >= {k}: reached"),
            Some((k, Some(false))) => format!("{name} < {k}: not reached"),
            Some((k, None)) => format!("{known}: whether it reaches {k} is undecided"),
            None => known,
        };
        text = with_halt(text, self.solution.halt());
        if self.solution.engine() == Engine::External {
            text += " (uncertified: the answer of an external solver)";
        }
        text = with_conventions(self.game, text);
        if let Some(bound) = self.extremal_bound {
            text += &format!("\nEven with no opponent the score is at most {bound}.");
            if bounds.upper() != self.extremal_bound {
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
pub fn bounds_text(game: &Game, bounds: Bounds) -> String {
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
