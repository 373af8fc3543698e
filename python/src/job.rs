//! Runs long work without the GIL, while the calling thread watches for Ctrl-C and shows progress.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use cbsolve::{Interrupt, Progress, Recipe, Solver};
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

use crate::error::{Result, bad_input};
use crate::memory;

/// The time between two looks for a signal.
const WATCH: Duration = Duration::from_millis(50);
/// How long to wait for another thread before sleeping. Waking takes longer than most strategies do.
const AWAKE: Duration = Duration::from_micros(200);
/// As much as the command's main thread has, with room for a build without optimisation.
const STACK_BYTES: usize = 32 << 20;

/// The bounds so far, and a line that tells of them.
type Report = (u64, Option<u64>, String);

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn receive<T>(from: &Receiver<T>, limit: Duration) -> std::result::Result<T, RecvTimeoutError> {
    let started = Instant::now();
    while started.elapsed() < AWAKE {
        match from.recv_timeout(Duration::ZERO) {
            Err(RecvTimeoutError::Timeout) => thread::yield_now(),
            received => return received,
        }
    }
    from.recv_timeout(limit)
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
    pub watcher: Watcher,
    /// If the caller has given a number.
    pub threads: Option<NonZeroUsize>,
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
        self.run_asking(py, |_, ()| (), |solver, _| work(solver))
    }

    /// The same for work that has questions for Python. They are answered on the calling thread,
    /// since only that may be told of a signal.
    pub fn run_asking<Q: Send, A: Send, T: Send>(
        &self,
        py: Python,
        answer: impl Fn(Python, Q) -> A + Send,
        work: impl FnOnce(&Solver, &dyn Fn(Q) -> Option<A>) -> Result<T> + Send,
    ) -> Result<T> {
        self.watch(py, answer, |reports, ask| {
            let show = move |now: &Progress| {
                let bounds = now.bounds();
                *lock(&reports) = Some((bounds.lower(), bounds.upper(), now.to_string()));
            };
            work(&self.solver.clone().on_progress(show), ask)
        })
    }

    /// The same for checking a file of this many bytes.
    pub fn check<T: Send>(
        &self,
        py: Python,
        bytes: u64,
        work: impl FnOnce(&Solver, &dyn Fn(u64)) -> Result<T> + Send,
    ) -> Result<T> {
        let answer = |_: Python, ()| ();
        self.watch(py, answer, |reports, _| {
            let show = move |read: u64| {
                let line = format!("checked {}%", 100 * read / bytes.max(read).max(1));
                *lock(&reports) = Some((0, None, line));
            };
            work(&self.solver, &show)
        })
    }

    fn watch<Q: Send, A: Send, T: Send>(
        &self,
        py: Python,
        answer: impl Fn(Python, Q) -> A + Send,
        work: impl FnOnce(Arc<Mutex<Option<Report>>>, &dyn Fn(Q) -> Option<A>) -> Result<T> + Send,
    ) -> Result<T> {
        let reports = Arc::new(Mutex::new(None));
        let watch = move || {
            thread::scope(|scope| {
                let ((asker, questions), (answerer, answers)) = (mpsc::channel(), mpsc::channel());
                let shared = Arc::clone(&reports);
                let job = move || {
                    work(shared, &|question| {
                        asker.send(question).ok()?;
                        receive(&answers, Duration::MAX).ok()
                    })
                };
                let builder = thread::Builder::new().stack_size(STACK_BYTES);
                let worker = builder.spawn_scoped(scope, job).map_err(PyErr::from)?;
                let mut looked = Instant::now();
                loop {
                    match receive(&questions, WATCH) {
                        Ok(asked) => drop(answerer.send(Python::attach(|py| answer(py, asked)))),
                        Err(RecvTimeoutError::Timeout) => {}
                        Err(RecvTimeoutError::Disconnected) => break,
                    }
                    if looked.elapsed() >= WATCH {
                        let report = lock(&reports).take();
                        self.watcher.look(report);
                        looked = Instant::now();
                    }
                }
                let bug =
                    |_| PyRuntimeError::new_err("the solver failed; this is a bug in cbsolve");
                worker.join().map_err(bug)?
            })
        };
        py.detach(watch)
    }
}

/// Has the process end by SIGINT once the interpreter has shut down, as it does after a
/// `KeyboardInterrupt`. A shell then stops the script or loop that started it.
#[pyfunction]
pub fn exit_as_interrupted() {
    extern "C" fn end() {
        _ = signal_hook::low_level::emulate_default_handler(signal_hook::consts::SIGINT);
    }
    // SAFETY: this thread is attached to the interpreter, and `end` does not use that.
    unsafe { pyo3::ffi::Py_AtExit(Some(end)) };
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
        if let Some(seconds) = seconds {
            // A century is as good as no limit, and adding it to a time is safe.
            let limit = Duration::try_from_secs_f64(seconds.min(4e9)).map_err(bad_input)?;
            solver = solver.time_limit(limit);
        }
        let size = memory.map(|size| match size {
            Size::Bytes(bytes) => memory::parse_size(&bytes.to_string()),
            Size::Text(text) => memory::parse_size(&text),
        });
        let size = size
            .transpose()
            .map_err(|cause| bad_input(format_args!("memory_limit: {cause}")))?;
        if let Some(bytes) = size.or_else(memory::default_limit) {
            solver = solver.memory_limit(bytes);
        }
        let raised = Mutex::default();
        Ok(Self {
            solver,
            threads: None,
            watcher: Watcher {
                interrupt,
                show,
                raised,
            },
        })
    }

    fn engine(&mut self, name: &str) -> Result<()> {
        Ok(name
            .parse()
            .map(|engine| self.set(|solver| solver.engine(engine)))?)
    }

    /// All cores, unless a number is given.
    fn threads(&mut self, threads: Option<NonZeroUsize>) {
        self.threads = threads;
        let threads = threads.or_else(|| thread::available_parallelism().ok());
        self.set(|solver| threads.into_iter().fold(solver, Solver::threads));
    }

    fn certificate(&mut self, path: PathBuf) {
        self.set(|solver| solver.certificate(path));
    }

    fn checkpoint(&mut self, path: PathBuf) {
        self.set(|solver| solver.checkpoint(path));
    }

    fn recipe(
        &mut self,
        format: &str,
        encoding: Option<&str>,
        counter: Option<&str>,
    ) -> Result<()> {
        let (encoding, counter) = (encoding.map(str::parse), counter.map(str::parse));
        let recipe = encoding
            .transpose()?
            .into_iter()
            .fold(Recipe::new().format(format)?, Recipe::encoding);
        let recipe = counter
            .transpose()?
            .into_iter()
            .fold(recipe, Recipe::counter);
        self.set(|solver| solver.recipe(recipe));
        Ok(())
    }

    /// Stops the work for an exception that Python has met between two calls.
    fn stop(&self, error: Bound<PyAny>) {
        self.watcher.stop(PyErr::from_value(error));
    }

    /// The exception that stopped the work, once.
    fn take_raised(&self) -> Option<PyErr> {
        lock(&self.watcher.raised).take()
    }
}
