//! Limits on time and memory, interruption, and progress reports.
//!
//! No thread watches the clock: long loops call [`Budget::check`], and that call does the rest.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use crate::bounds::Bounds;
use crate::error::{Halt, Result};

/// The time between two looks at the memory in use.
const TICK: Duration = Duration::from_millis(10);
/// The time between two progress reports, and before the first.
pub(crate) const REPORT: Duration = Duration::from_millis(200);

/// A handle that stops running work from another thread or a signal handler.
///
/// Clones share one flag, and it stays set.
#[derive(Clone, Debug, Default)]
pub struct Interrupt(Arc<AtomicBool>);

impl Interrupt {
    /// A handle that has not been triggered.
    pub fn new() -> Self {
        Self::default()
    }

    /// Asks all work that was given this handle to stop.
    pub fn trigger(&self) {
        self.0.store(true, Relaxed);
    }

    /// Whether the handle has been triggered.
    pub fn is_triggered(&self) -> bool {
        self.0.load(Relaxed)
    }
}

/// A snapshot of running work. It displays as one line.
#[derive(Clone, Copy, Debug)]
pub struct Progress {
    bounds: Bounds,
    rate: Option<RateProgress>,
    positions: u64,
    lemmas: u64,
    elapsed: Duration,
}

/// The bounds on a rate as fractions, and the vertices that are being tried.
type RateProgress = ((u32, u32), Option<(u32, u32)>, usize);

impl Progress {
    /// The bounds proved so far.
    pub fn bounds(&self) -> Bounds {
        self.bounds
    }

    /// The time since the work began.
    pub fn elapsed(&self) -> Duration {
        self.elapsed
    }
}

impl std::fmt::Display for Progress {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.rate {
            None => f.write_str(&self.bounds.relate("value"))?,
            Some(((p, q), upper, order)) => {
                let upper = upper.map_or(String::new(), |(p, q)| format!(" <= {p}/{q}"));
                write!(f, "{p}/{q} <= rate{upper}, trying {order} vertices")?;
            }
        }
        for (count, name) in [(self.lemmas, "lemmas"), (self.positions, "positions")] {
            if count > 0 {
                write!(f, ", {count} {name}")?;
            }
        }
        write!(f, ", {:.1} s", self.elapsed.as_secs_f64())
    }
}

pub(crate) type Reporter = Arc<dyn Fn(&Progress) + Send + Sync>;
type Notes = Arc<dyn Fn(&str) + Send + Sync>;

/// What a computation may spend. The default is no limit.
#[derive(Clone, Default)]
pub(crate) struct Limits {
    pub time: Option<Duration>,
    /// Resident bytes of the whole process.
    pub memory: Option<u64>,
    pub interrupt: Interrupt,
    pub reporter: Option<Reporter>,
    pub notes: Option<Notes>,
}

/// [`Limits`] with the clock running. Clones share the clock and the counters.
#[derive(Clone)]
pub(crate) struct Budget {
    meter: Arc<Meter>,
    started: Instant,
    /// Since the start.
    slice_end: Duration,
    /// An interrupt takes effect only after this long.
    grace: Duration,
    /// For work on another game.
    step_budget: Option<StepBudget>,
    cutoff: Option<Interrupt>,
    hook: Option<Arc<dyn Hook>>,
}

/// Something that must be done often while the work goes on, by whichever thread is at hand.
pub(crate) trait Hook: Send + Sync {
    /// Does it, if it is due. It is called very often, and must neither wait nor check `budget`.
    fn run_if_due(&self, budget: &Budget);
}

/// A number of calls of [`Budget::check`], which clones share. Every long loop makes such calls,
/// so they are a rough measure of work, and on one thread they are the same in every run.
#[derive(Clone)]
pub(crate) struct StepBudget(Arc<AtomicU64>);

impl StepBudget {
    pub fn new(checks: u64) -> Self {
        Self(Arc::new(AtomicU64::new(checks)))
    }

    pub fn is_spent(&self) -> bool {
        self.0.load(Relaxed) == 0
    }

    /// Takes one call, unless none is left.
    fn draw(&self) -> Result<u64, Halt> {
        let one_less = |left: u64| left.checked_sub(1);
        (self.0.fetch_update(Relaxed, Relaxed, one_less)).map_err(|_| Halt::Steps)
    }
}

#[derive(Default)]
struct Meter {
    limits: Limits,
    /// Microseconds since the start, as is `next_report`.
    next_tick: AtomicU64,
    next_report: AtomicU64,
    out_of_memory: AtomicBool,
    positions: AtomicU64,
    lemmas: AtomicU64,
    bounds: Mutex<Bounds>,
    rate: Mutex<Option<RateProgress>>,
}

impl Default for Budget {
    fn default() -> Self {
        Self::start(Limits::default())
    }
}

impl Budget {
    pub fn start(limits: Limits) -> Self {
        let meter = Arc::new(Meter {
            limits,
            next_tick: AtomicU64::new(TICK.as_micros() as u64),
            next_report: AtomicU64::new(REPORT.as_micros() as u64),
            ..Meter::default()
        });
        Self {
            meter,
            started: Instant::now(),
            slice_end: Duration::MAX,
            grace: Duration::ZERO,
            step_budget: None,
            cutoff: None,
            hook: None,
        }
    }

    /// Whether the work may go on. It costs one reading of the clock, so a tight loop should
    /// call it every few hundred steps. Once it has failed it keeps failing.
    pub fn check(&self) -> Result<(), Halt> {
        let meter = &*self.meter;
        let elapsed = self.elapsed();
        if meter.limits.interrupt.is_triggered() && elapsed >= self.grace {
            return Err(Halt::Interrupted);
        }
        if meter.limits.time.is_some_and(|limit| elapsed >= limit) {
            return Err(Halt::Time);
        } else if elapsed >= self.slice_end {
            return Err(Halt::SliceEnd);
        }
        if let Some(step_budget) = &self.step_budget {
            step_budget.draw()?;
        }
        if let Some(hook) = &self.hook {
            hook.run_if_due(self);
        }
        if self.cutoff.as_ref().is_some_and(Interrupt::is_triggered) {
            return Err(Halt::Cutoff);
        }
        if is_due(&meter.next_tick, elapsed, TICK) {
            self.tick(elapsed);
        }
        if meter.out_of_memory.load(Relaxed) {
            return Err(Halt::Memory);
        }
        Ok(())
    }

    #[cold]
    fn tick(&self, elapsed: Duration) {
        let meter = &*self.meter;
        if self.memory_left() == Some(0) {
            meter.out_of_memory.store(true, Relaxed);
        }
        if let Some(report) = &meter.limits.reporter
            && is_due(&meter.next_report, elapsed, REPORT)
        {
            let (bounds, rate) = (*locked(&meter.bounds), *locked(&meter.rate));
            report(&Progress {
                bounds,
                rate,
                positions: meter.positions.load(Relaxed),
                lemmas: meter.lemmas.load(Relaxed),
                elapsed,
            });
        }
    }

    /// Tells the user something that is no error.
    pub fn note(&self, text: &str) {
        (self.meter.limits.notes.iter()).for_each(|report| report(text));
    }

    /// This budget, which also halts with [`Halt::SliceEnd`] after `length` from now.
    pub fn slice(&self, length: Duration) -> Self {
        Self {
            slice_end: self.slice_end.min(self.elapsed() + length),
            ..self.clone()
        }
    }

    /// This budget, which also halts with [`Halt::Cutoff`] when `cutoff`, and no earlier one, is triggered.
    pub fn until(&self, cutoff: &Interrupt) -> Self {
        Self {
            cutoff: Some(cutoff.clone()),
            ..self.clone()
        }
    }

    /// This budget, with a hook for its checks and those of its grace periods.
    pub fn with_hook(self, hook: Option<Arc<dyn Hook>>) -> Self {
        Self { hook, ..self }
    }

    /// This budget, for work on another game, whose bounds are not shown. It also halts with
    /// [`Halt::Steps`] when the step budget is spent.
    pub fn aside(&self, step_budget: &StepBudget) -> Self {
        Self {
            step_budget: Some(step_budget.clone()),
            ..self.clone()
        }
    }

    pub fn has_step_budget(&self) -> bool {
        self.step_budget.is_some()
    }

    /// A budget for writing down what this one has paid for, which may follow a halt. It has a
    /// sixth more memory, and neither the time limit nor an interrupt ends it within `grace`.
    pub fn grace_period(&self, grace: Duration) -> Self {
        let more = |bytes: u64| bytes.saturating_add(bytes / 6);
        self.renewed(grace, self.meter.limits.memory.map(more))
    }

    /// What is left of this grace period, for another attempt after the memory limit was reached.
    /// It may use `percent` of the memory that is free under that limit now.
    pub fn retry(&self, percent: u64) -> Self {
        let withheld = self.memory_left().unwrap_or(0) / 100 * (100 - percent);
        let memory = self.meter.limits.memory.map(|bytes| bytes - withheld);
        self.renewed(self.grace.saturating_sub(self.elapsed()), memory)
    }

    fn renewed(&self, grace: Duration, memory: Option<u64>) -> Self {
        let old = &self.meter.limits;
        let limits = Limits {
            time: (old.time).map(|limit| limit.saturating_sub(self.elapsed()).max(grace)),
            memory,
            interrupt: old.interrupt.clone(),
            reporter: None,
            notes: old.notes.clone(),
        };
        Self {
            grace,
            hook: self.hook.clone(),
            ..Self::start(limits)
        }
    }

    pub fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }

    /// The bytes that may still be allocated, if there is a limit. It asks the operating
    /// system, so call it before a table grows and not for each entry.
    pub fn memory_left(&self) -> Option<u64> {
        let limit = self.meter.limits.memory?;
        let used = memory_stats::memory_stats().map_or(0, |stats| stats.physical_mem);
        Some(limit.saturating_sub(used as u64))
    }

    /// Adds to the counts that progress reports show.
    pub fn add_work(&self, positions: u64, lemmas: u64) {
        self.meter.positions.fetch_add(positions, Relaxed);
        self.meter.lemmas.fetch_add(lemmas, Relaxed);
    }

    /// The positions that progress reports show.
    pub fn positions(&self) -> u64 {
        self.meter.positions.load(Relaxed)
    }

    /// Makes progress reports show the search for a rate.
    pub fn show_rate(&self, lower: (u32, u32), upper: Option<(u32, u32)>, order: usize) {
        *locked(&self.meter.rate) = Some((lower, upper, order));
    }

    /// Sets the bounds that progress reports show.
    pub fn show_bounds(&self, bounds: Bounds) {
        if self.step_budget.is_none() {
            *locked(&self.meter.bounds) = bounds;
        }
    }
}

/// A [`Budget`] for loops whose steps cost less than a reading of the clock.
pub(crate) struct PollCounter {
    budget: Budget,
    steps: u32,
}

impl PollCounter {
    /// The steps between two checks.
    const PERIOD: u32 = 1024;

    pub fn new(budget: &Budget) -> Self {
        Self {
            budget: budget.clone(),
            steps: 0,
        }
    }

    /// Counts a step, and now and then checks the budget.
    #[inline(always)]
    pub fn step(&mut self) -> Result<(), Halt> {
        self.steps += 1;
        match self.steps < Self::PERIOD {
            true => Ok(()),
            false => self.check(),
        }
    }

    #[cold]
    pub fn check(&mut self) -> Result<(), Halt> {
        self.steps = 0;
        self.budget.check()
    }
}

/// Hands freed memory back to the system. The limit is on resident memory, where it would still count.
pub(crate) fn release_free_memory() {
    // SAFETY: it has no preconditions.
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    unsafe {
        libc::malloc_trim(0);
    }
}

/// Sets a halt apart from other errors, for work whose partial result is worth showing.
pub(crate) fn halt_of(outcome: Result<()>) -> Result<Option<Halt>> {
    outcome.err().map(|e| e.halt().ok_or(e)).transpose()
}

pub(crate) fn is_out_of_memory(outcome: &Result<()>) -> bool {
    matches!(outcome, Err(error) if error.halt() == Some(Halt::Memory))
}

/// A panic elsewhere is reported there, so a poisoned lock is taken as it is.
pub(crate) fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// True for one caller in each `period`.
pub(crate) fn is_due(next: &AtomicU64, elapsed: Duration, period: Duration) -> bool {
    let (now, due) = (elapsed.as_micros() as u64, next.load(Relaxed));
    let later = now + period.as_micros() as u64;
    now >= due && next.compare_exchange(due, later, Relaxed, Relaxed).is_ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_step_budget_is_shared_and_stops_only_the_work_aside() {
        let (budget, step_budget) = (Budget::default(), StepBudget::new(2));
        assert_eq!(budget.aside(&step_budget).check(), Ok(()));
        let mut poll = PollCounter::new(&budget.aside(&step_budget));
        assert_eq!(poll.step(), Ok(()));
        assert!(!step_budget.is_spent());
        assert!((0..PollCounter::PERIOD).all(|_| poll.step().is_ok()));
        assert!(step_budget.is_spent());
        assert_eq!(poll.check(), Err(Halt::Steps));
        assert_eq!(budget.aside(&step_budget).check(), Err(Halt::Steps));
        assert_eq!(budget.slice(Duration::ZERO).check(), Err(Halt::SliceEnd));
        assert_eq!(budget.check(), Ok(()));
    }

    #[test]
    fn a_grace_period_heeds_the_time_limit_and_an_interrupt_only_after_its_grace() {
        let (hour, interrupt) = (Duration::from_secs(3600), Interrupt::new());
        let limited = |time| {
            let mut limits = Limits::default();
            (limits.time, limits.interrupt) = (time, interrupt.clone());
            Budget::start(limits)
        };
        let without_grace = |time| limited(time).grace_period(Duration::ZERO).check();
        let spent = limited(Some(Duration::ZERO));
        assert_eq!(spent.grace_period(Duration::ZERO).check(), Err(Halt::Time));
        assert_eq!(without_grace(Some(hour)), Ok(()));
        assert_eq!(without_grace(None), Ok(()));
        interrupt.trigger();
        assert_eq!(spent.grace_period(hour).check(), Ok(()));
        assert_eq!(without_grace(None), Err(Halt::Interrupted));
    }
}
