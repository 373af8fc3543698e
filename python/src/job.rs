//! Runs long work without the GIL, while the calling thread watches for Ctrl-C and shows progress.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

use cbsolve::{Interrupt, Progress, Recipe, Solver, Verifier};
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

use crate::error::{Result, bad_input};
use crate::memory;

/// The time between two looks for a signal.
const WATCH: Duration = Duration::from_millis(50);
/// As much as the command's main thread has, with room for a build without optimisation.
const STACK_BYTES: usize = 32 << 20;

/// The bounds so far, and a line that tells of them.
type Report = (u64, Option<u64>, String);

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn report_of(progress: &Progress) -> Report {
    (progress.lower(), progress.upper(), progress.to_string())
}

/// The Python side of running work.
pub struct Watcher {
    pub interrupt: Interrupt,
    show: Py<PyAny>,
    /// The first exception of a signal handler or a callback. It has stopped the work.
    raised: Mutex<Option<PyErr>>,
}

impl Watcher {
    pub fn stop(&self, error: PyErr) {
        self.keep(error);
        self.interrupt.trigger();
    }

    /// For an exception that ends the work by itself.
    pub fn keep(&self, error: PyErr) {
        lock(&self.raised).get_or_insert(error);
    }

    fn look(&self, report: Option<Report>) {
        Python::attach(|py| {
            let outcome = py.check_signals().and_then(|()| match report {
                Some(report) => self.show.call1(py, report).map(drop),
                None => Ok(()),
            });
            outcome.unwrap_or_else(|error| self.stop(error));
        });
    }
}

/// The options of one call.
#[pyclass(module = "cbsolve._native")]
pub struct Job {
    solver: Solver,
    verifier: Verifier,
    pub watcher: Arc<Watcher>,
}

impl Job {
    fn set(&mut self, change: impl FnOnce(Solver) -> Solver) {
        self.solver = change(std::mem::take(&mut self.solver));
    }

    /// Runs `work` on a thread of its own. If Python stops it, it still gives what it has.
    pub fn run<T: Send>(
        &self,
        py: Python,
        work: impl FnOnce(&Solver) -> Result<T> + Send,
    ) -> Result<T> {
        self.watch(py, |reports| {
            let show = move |progress: &Progress| *lock(&reports) = Some(report_of(progress));
            work(&self.solver.clone().on_progress(show))
        })
    }

    /// The same for checking a file of this many bytes.
    pub fn check<T: Send>(
        &self,
        py: Python,
        bytes: u64,
        work: impl FnOnce(&Verifier) -> Result<T> + Send,
    ) -> Result<T> {
        self.watch(py, |reports| {
            let show = move |read: u64| {
                let line = format!("checked {}%", 100 * read / bytes.max(read).max(1));
                *lock(&reports) = Some((0, None, line));
            };
            work(&self.verifier.clone().on_progress(show))
        })
    }

    fn watch<T: Send>(
        &self,
        py: Python,
        work: impl FnOnce(Arc<Mutex<Option<Report>>>) -> Result<T> + Send,
    ) -> Result<T> {
        let reports = Arc::new(Mutex::new(None));
        let watch = || {
            thread::scope(|scope| {
                let ((running, ended), shared) = (mpsc::channel::<()>(), Arc::clone(&reports));
                let job = move || {
                    let _running = running;
                    work(shared)
                };
                let builder = thread::Builder::new().stack_size(STACK_BYTES);
                let worker = builder.spawn_scoped(scope, job).map_err(PyErr::from)?;
                while ended.recv_timeout(WATCH) == Err(RecvTimeoutError::Timeout) {
                    let report = lock(&reports).take();
                    self.watcher.look(report);
                }
                let bug =
                    |_| PyRuntimeError::new_err("the solver failed; this is a bug in cbsolve");
                worker.join().map_err(bug)?
            })
        };
        py.detach(watch)
    }

    /// A solver for work that calls Python, and so must stay on the calling thread.
    pub fn solver_here(&self) -> Solver {
        let watcher = Arc::clone(&self.watcher);
        let solver = self.solver.clone().threads(NonZeroUsize::MIN);
        solver.on_progress(move |progress| watcher.look(Some(report_of(progress))))
    }
}

#[derive(FromPyObject)]
enum Size {
    Bytes(u64),
    Text(String),
}

#[pymethods]
impl Job {
    #[new]
    fn new(seconds: Option<f64>, memory: Option<Size>, show: Py<PyAny>) -> Result<Self> {
        let interrupt = Interrupt::new();
        let mut solver = Solver::new().interrupt(interrupt.clone());
        let mut verifier = Verifier::new().interrupt(interrupt.clone());
        if let Some(seconds) = seconds {
            // A century is as good as no limit, and adding it to a time is safe.
            let limit = Duration::try_from_secs_f64(seconds.min(4e9)).map_err(bad_input)?;
            (solver, verifier) = (solver.time_limit(limit), verifier.time_limit(limit));
        }
        let size = memory.map(|size| match size {
            Size::Bytes(bytes) => memory::parse_size(&bytes.to_string()),
            Size::Text(text) => memory::parse_size(&text),
        });
        let size = size
            .transpose()
            .map_err(|cause| bad_input(format_args!("memory_limit: {cause}")))?;
        if let Some(bytes) = size.or_else(memory::default_limit) {
            (solver, verifier) = (solver.memory_limit(bytes), verifier.memory_limit(bytes));
        }
        let raised = Mutex::default();
        Ok(Self {
            solver,
            verifier,
            watcher: Arc::new(Watcher {
                interrupt,
                show,
                raised,
            }),
        })
    }

    fn engine(&mut self, name: &str) -> Result<()> {
        Ok(name
            .parse()
            .map(|engine| self.set(|solver| solver.engine(engine)))?)
    }

    /// All cores, unless a number is given.
    fn threads(&mut self, threads: Option<NonZeroUsize>) {
        let threads = threads.or_else(|| thread::available_parallelism().ok());
        self.set(|solver| threads.into_iter().fold(solver, Solver::threads));
    }

    fn certificate(&mut self, path: PathBuf) {
        self.set(|solver| solver.certificate(path));
    }

    fn checkpoint(&mut self, path: PathBuf) {
        self.set(|solver| solver.checkpoint(path));
    }

    fn recipe(&mut self, encoding: Option<&str>, counter: Option<&str>) -> Result<()> {
        let (encoding, counter) = (encoding.map(str::parse), counter.map(str::parse));
        let recipe = encoding
            .transpose()?
            .into_iter()
            .fold(Recipe::new(), Recipe::encoding);
        let recipe = counter
            .transpose()?
            .into_iter()
            .fold(recipe, Recipe::counter);
        self.set(|solver| solver.recipe(recipe));
        Ok(())
    }

    /// The exception that stopped the work, once.
    fn take_raised(&self) -> Option<PyErr> {
        lock(&self.watcher.raised).take()
    }
}
