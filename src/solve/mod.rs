//! Picks an engine and searches for the value.

mod least_n;
mod session;
mod solution;

use std::fmt;
use std::num::NonZeroUsize;
use std::sync::Arc;
use std::time::Duration;

use crate::budget::{Budget, Interrupt, Limits, Progress};
use crate::engine::{Abstraction, Engine, Options};
use crate::error::Result;
use crate::spec::Game;
pub use least_n::Scan;
pub(crate) use session::{Bounds, Goal, Session};
pub use solution::Solution;

/// Solves games exactly. By default it picks the engine, uses one thread and has no limits.
#[derive(Clone, Default)]
#[must_use]
pub struct Solver {
    pub(crate) options: Options,
    pub(crate) limits: Limits,
    leaks: bool,
}

impl Solver {
    /// A solver with the default options.
    pub fn new() -> Self {
        Self::default()
    }

    /// Uses this engine. One that cannot solve a game soundly refuses it.
    pub fn engine(mut self, engine: Engine) -> Self {
        self.options.engine = engine;
        self
    }

    /// Chooses how [`Engine::Cegar`] finds Blue's replies.
    pub fn abstraction(mut self, abstraction: Abstraction) -> Self {
        self.options.abstraction = abstraction;
        self
    }

    /// The command line that [`Engine::External`] runs. It is never given to a shell.
    pub fn external_solver(mut self, command: &str) -> Self {
        self.options.external = Some(command.to_owned());
        self
    }

    /// Uses up to this many threads.
    pub fn threads(mut self, threads: NonZeroUsize) -> Self {
        self.options.threads = threads;
        self
    }

    /// Stops each call after this long.
    pub fn time_limit(mut self, limit: Duration) -> Self {
        self.limits.time = Some(limit);
        self
    }

    /// Keeps the resident memory of the whole process near or below this many bytes.
    pub fn memory_limit(mut self, bytes: u64) -> Self {
        self.limits.memory = Some(bytes);
        self
    }

    /// Stops when `interrupt` is triggered.
    pub fn interrupt(mut self, interrupt: Interrupt) -> Self {
        self.limits.interrupt = interrupt;
        self
    }

    /// Calls `report` a few times a second, from a thread that is solving.
    pub fn on_progress(mut self, report: impl Fn(&Progress) + Send + Sync + 'static) -> Self {
        self.limits.reporter = Some(Arc::new(report));
        self
    }

    /// Never frees the tables of [`solve`](Self::solve) and [`at_least`](Self::at_least). That
    /// saves time in a program that exits straight afterwards.
    pub fn leak_tables(mut self, leak: bool) -> Self {
        self.leaks = leak;
        self
    }

    /// The value of `game`. If a limit or an interrupt stops the work, the solution holds the
    /// bounds proved so far.
    pub fn solve(&self, game: &Game) -> Result<Solution> {
        self.run(game, Goal::Value, &self.budget())
    }

    /// Just enough of the value to tell whether Red [reaches](Solution::reaches) `k`.
    pub fn at_least(&self, game: &Game, k: u64) -> Result<Solution> {
        self.run(game, Goal::Threshold(k), &self.budget())
    }

    /// Starts the clock.
    pub(crate) fn budget(&self) -> Budget {
        Budget::start(self.limits.clone())
    }

    pub(crate) fn run(&self, game: &Game, goal: Goal, budget: &Budget) -> Result<Solution> {
        let mut session = Session::new(game, &self.options)?;
        let solution = session.solve(goal, budget);
        if self.leaks {
            std::mem::forget(session);
        }
        solution
    }
}

impl fmt::Debug for Solver {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Solver")
            .field("options", &self.options)
            .finish_non_exhaustive()
    }
}
