//! The choices with which games are solved.

use std::fmt;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::ranks::Transport;
use crate::budget::{Budget, Hook, Interrupt, Limits, Progress};
use crate::engine::{Engine, Options};
use crate::error::Result;

/// Solves games exactly. By default it picks the engine, uses one thread and has no limits.
#[derive(Clone, Default)]
#[must_use]
pub struct Solver {
    pub(crate) options: Options,
    pub(crate) limits: Limits,
    pub(super) certificate: Option<PathBuf>,
    pub(super) checkpoint: Option<PathBuf>,
    pub(super) leaks: bool,
    /// The way to the other ranks, during their one game.
    pub(super) transport: Option<Arc<Transport>>,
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

    /// Sets one of the engines' switches or constants, as in `cegar.shrink=false`. That never
    /// changes a value. The names are for benchmarks, and may change between releases.
    pub fn tune(mut self, setting: &str) -> Result<Self> {
        self.options.tuning.set(setting).map(|()| self)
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

    /// Makes [`solve`](Self::solve), [`at_least`](Self::at_least), [`least_n`](Self::least_n)
    /// and [`least_bias`](Self::least_bias) write a proof of their result, for
    /// [`verify`](Self::verify) to check. After a limit or an interrupt it proves the bounds
    /// reached, within a second plus twice the search's time for each thread; the solution has only
    /// the bounds that were proved by then. A path that cannot be written is an error before any solving.
    /// If a write fails later, the error [holds the result](crate::Error::unsaved).
    ///
    /// A file that already proves more about the same game is kept. If each proves something
    /// that the other does not, the file gets both proofs.
    pub fn certificate(mut self, path: impl AsRef<Path>) -> Self {
        self.certificate = Some(path.as_ref().to_owned());
        self
    }

    /// Makes [`solve`](Self::solve) and [`at_least`](Self::at_least) resume from this file if it
    /// exists, and save to it from time to time and when they end. The file is checked when it is
    /// loaded. One that is damaged or is for another game is an error, and is left as it is.
    pub fn checkpoint(mut self, path: impl AsRef<Path>) -> Self {
        self.checkpoint = Some(path.as_ref().to_owned());
        self
    }

    /// Calls `report` with what the user should know and is no error, such as that a file was renamed.
    pub fn on_note(mut self, report: impl Fn(&str) + Send + Sync + 'static) -> Self {
        self.limits.notes = Some(Arc::new(report));
        self
    }

    /// Never frees an engine's tables. That saves time in a program that solves one game and
    /// exits.
    pub fn leak_tables(mut self, leak: bool) -> Self {
        self.leaks = leak;
        self
    }

    /// A solver with these limits and threads, whose proof at `path` has only the lemmas of `cegar`.
    pub(crate) fn by_lemmas(&self, path: &Path) -> Self {
        let solver = Self::new().engine(Engine::Cegar).certificate(path);
        Self {
            limits: self.limits.clone(),
            ..solver.threads(self.options.threads)
        }
    }

    /// Starts the clock.
    pub(crate) fn budget(&self) -> Budget {
        let hook = self.transport.clone().map(|hook| hook as Arc<dyn Hook>);
        Budget::start(self.limits.clone()).with_hook(hook)
    }

    pub(crate) fn note(&self, text: &str) {
        self.limits.notes.iter().for_each(|report| report(text));
    }

    /// For proving what was found within `search`, even if that has run out. One thread writes the
    /// proof, and it seldom needs as long as all of them searched. But where the search asked a
    /// SAT solver for Blue's replies, the proof tries them in turn, which may never end.
    pub(crate) fn budget_for_proofs(&self, search: &Budget) -> Budget {
        let ranks = self.transport.as_deref().map_or(1, Transport::ranks);
        let threads = self.options.threads.get() * ranks;
        let work = search.elapsed().mul_f64(threads as f64);
        search.grace_period(2 * work + Duration::from_secs(1))
    }
}

impl fmt::Debug for Solver {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Solver").field(&self.options).finish()
    }
}
