//! The options that say how to solve.

use std::num::NonZeroUsize;
use std::time::Duration;

use cbsolve::{Engine, Ranks, Solver};

use super::game_args::set;
use super::recipe_args::RecipeArgs;
use super::{memory, output, signals};

#[derive(clap::Args)]
#[command(next_help_heading = "Solving")]
pub struct SolverArgs {
    /// One of auto, cegar, search, qbf, expand and external
    #[arg(long, value_name = "NAME", default_value = "auto")]
    engine: Engine,
    /// How cegar finds Blue's replies: auto, or sat to always call the SAT solver
    #[arg(long, value_name = "NAME", default_value = "auto", value_parser = ["auto", "sat"])]
    #[arg(ignore_case = true, hide_possible_values = true)]
    abstraction: String,
    /// Set a switch or constant of an engine, such as cegar.shrink=false
    #[arg(long, value_name = "NAME=VALUE", hide = true, value_parser = parse_setting)]
    tune: Vec<String>,
    /// The QBF solver that the engine external runs
    #[arg(long, value_name = "COMMAND")]
    solver: Option<String>,
    /// Use up to N threads [default: all cores]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    #[command(flatten)]
    limits: LimitArgs,
    #[command(flatten)]
    recipe: RecipeArgs,
}

impl SolverArgs {
    pub fn solver(&self) -> Solver {
        self.solver_among(None)
    }

    /// By default, the ranks on a machine share its memory and their cores equally.
    pub fn solver_among(&self, ranks: Option<&Ranks>) -> Solver {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let share = cores / ranks.map_or(1, Ranks::on_these_cores);
        let threads = NonZeroUsize::new(self.threads.map_or(share, usize::from));
        let neighbours = ranks.map_or(1, Ranks::on_this_machine);
        let memory = (self.limits.memory_limit).or_else(|| memory::default_share(neighbours));
        let solver = self.limits.solver().recipe(self.recipe.recipe());
        let is_sat = self.abstraction.eq_ignore_ascii_case("sat");
        let solver = std::iter::once(&format!("cegar.always_sat={is_sat}"))
            .chain(&self.tune)
            .try_fold(solver, |solver, setting| solver.tune(setting))
            .expect("each setting was tried when it was parsed");
        let solver = set(solver, self.solver.as_deref(), Solver::external_solver);
        let solver = set(solver, memory, Solver::memory_limit);
        set(solver, threads, Solver::threads).engine(self.engine)
    }
}

// The limits alone, for commands that have no choice of engine.
#[derive(clap::Args)]
#[command(next_help_heading = "Solving")]
pub struct LimitArgs {
    /// Stop after this many seconds and print what is proved
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds, allow_negative_numbers = true)]
    pub time_limit: Option<Duration>,
    /// Use at most this much memory, such as 512M or 4G [default: 3/4 of the machine's]
    #[arg(long, value_name = "SIZE", value_parser = memory::parse_size)]
    memory_limit: Option<u64>,
}

impl LimitArgs {
    /// A solver with these limits, which shows progress and stops at a signal.
    pub fn solver(&self) -> Solver {
        let solver = Solver::new()
            .interrupt(signals::interrupt())
            .on_note(|text| output::note(text))
            .on_progress(|progress| output::show_progress(progress));
        let solver = set(solver, self.time_limit, Solver::time_limit);
        let memory = self.memory_limit.or_else(memory::default_limit);
        set(solver, memory, Solver::memory_limit)
    }

    /// The same without progress lines, which tell of bounds on a value.
    pub fn quiet_solver(&self) -> Solver {
        self.solver().on_progress(|_| ())
    }
}

fn parse_setting(text: &str) -> Result<String, cbsolve::Error> {
    Solver::new().tune(text).map(|_| text.to_owned())
}

pub fn parse_seconds(text: &str) -> Result<Duration, &'static str> {
    match text.trim().trim_end_matches('s').trim().parse::<f64>() {
        // A limit of more than a century is as good as none, and adding it to a time is safe.
        Ok(seconds) if seconds >= 0.0 => Ok(Duration::from_secs_f64(seconds.min(4e9))),
        _ => Err("write a number of seconds, such as 60 or 0.5"),
    }
}
