//! What lets several threads share one search.
//!
//! Every thread searches from the root, over the same lemmas or table. As in Weill's ABDADA
//! (*The ABDADA distributed minimax search algorithm*, 1996), each puts off a move that another
//! is busy with, unless that move is likely to be the only one needed. So they spread out. A thread
//! that finds one of its open positions finished goes back to it.
//! All of this only orders the work, so a clash of marks costs time and nothing else.
//! A thread that also works with other ranks does all this through its `handle`.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::thread;

use super::marks::Mark;
use crate::error::{Error, Halt, Result};

/// A search recurses once per claim. On masks of more words that may not fit an ordinary stack.
const SHALLOW_WORDS: usize = 2;
const SLOTS: usize = 1 << 12;
const FINISHED: u64 = 1;

/// Why a search was abandoned. What it learned stays, so starting again loses little.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stop {
    Halted(Halt),
    /// Lemmas must be forgotten first.
    Crowded,
    /// It has done the work that it was allowed, as when it is worth more threads.
    Outgrown,
    /// Another thread has settled a position above this one, or has stopped.
    Overtaken,
}

impl From<Halt> for Stop {
    fn from(halt: Halt) -> Self {
        Self::Halted(halt)
    }
}

impl From<Stop> for Error {
    fn from(stop: Stop) -> Self {
        match stop {
            Stop::Halted(halt) => halt.into(),
            _ => Self::failed("the search stopped without an answer"),
        }
    }
}

pub(crate) type Searched<T> = Result<T, Stop>;

pub(crate) struct Team {
    slots: Vec<AtomicU64>,
    dismissed: AtomicBool,
}

impl Team {
    fn new() -> Self {
        Self {
            slots: (0..SLOTS).map(|_| AtomicU64::new(0)).collect(),
            dismissed: AtomicBool::new(false),
        }
    }

    #[inline(always)]
    fn slot(&self, mark: Mark) -> &AtomicU64 {
        &self.slots[(mark.0 >> 1) as usize % SLOTS]
    }

    pub(crate) fn start(&self, mark: Mark) {
        self.slot(mark).store(mark.0, Relaxed);
    }

    pub(crate) fn finish(&self, mark: Mark) {
        self.slot(mark).store(mark.0 | FINISHED, Relaxed);
    }

    /// A thread has gone elsewhere without an answer, and must not put off the position on its return.
    pub(crate) fn leave(&self, mark: Mark) {
        _ = (self.slot(mark)).compare_exchange(mark.0, 0, Relaxed, Relaxed);
    }

    pub(crate) fn is_busy(&self, mark: Mark) -> bool {
        self.slot(mark).load(Relaxed) == mark.0
    }

    pub(crate) fn is_finished(&self, mark: Mark) -> bool {
        self.slot(mark).load(Relaxed) == mark.0 | FINISHED
    }

    /// Whether some thread has ended, so that the others should.
    pub(crate) fn is_dismissed(&self) -> bool {
        self.dismissed.load(Relaxed)
    }
}

type Job<'a> = Box<dyn FnOnce() + Send + 'a>;

/// Runs each job on a thread with room for a search on masks of this many words. If the system
/// gives fewer threads, the first jobs run.
fn run_all(words: usize, jobs: Vec<Job>) -> Result<()> {
    thread::scope(|scope| {
        let mut threads = Vec::new();
        for job in jobs {
            let builder = thread::Builder::new().stack_size((32 * words).min(256) << 20);
            match builder.spawn_scoped(scope, job) {
                Ok(thread) => threads.push(thread),
                Err(_) if !threads.is_empty() => break,
                Err(e) => return Err(Error::failed(format_args!("cannot start a thread: {e}"))),
            }
        }
        for thread in threads {
            (thread.join()).unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        }
        Ok(())
    })
}

/// Runs `work`, on a thread of its own unless masks of this many words suit any stack.
pub(crate) fn with_stack<T: Send>(words: usize, work: impl FnOnce() -> T + Send) -> Result<T> {
    let mut result = None;
    let job: Job = Box::new(|| result = Some(work()));
    if words <= SHALLOW_WORDS {
        job();
    } else {
        run_all(words, vec![job])?;
    }
    Ok(result.expect("the first job always runs"))
}

/// Runs `work` for each member, on a thread each. The first to end dismisses the others. Gives
/// an answer if there is one, and else the reason that tells the most.
pub(crate) fn race<M: Send, T: Send>(
    words: usize,
    members: &mut [M],
    work: impl Fn(&Team, &mut M) -> Searched<T> + Sync,
) -> Result<Searched<T>> {
    let (team, work) = (&Team::new(), &work);
    let mut outcomes: Vec<_> = members.iter().map(|_| Err(Stop::Overtaken)).collect();
    let mut jobs: Vec<Job> = Vec::new();
    for (member, outcome) in members.iter_mut().zip(&mut outcomes) {
        jobs.push(Box::new(move || {
            *outcome = work(team, member);
            team.dismissed.store(true, Relaxed);
        }));
    }
    run_all(words, jobs)?;
    let telling = |outcome: &Searched<T>| match outcome {
        Ok(_) => 0,
        Err(Stop::Overtaken) => 2,
        Err(_) => 1,
    };
    let best = outcomes.into_iter().min_by_key(telling);
    Ok(best.unwrap_or(Err(Stop::Overtaken)))
}

/// Runs `lead`, and beside it `work` for each member. The end of `lead` dismisses them.
pub(crate) fn escort<M: Send, T: Send>(
    words: usize,
    lead: impl FnOnce() -> T + Send,
    members: &mut [M],
    work: impl Fn(&Team, &mut M) + Sync,
) -> Result<T> {
    let (team, work, mut result) = (&Team::new(), &work, None);
    let mut jobs: Vec<Job> = vec![Box::new(|| {
        result = Some(lead());
        team.dismissed.store(true, Relaxed);
    })];
    for member in members {
        jobs.push(Box::new(move || work(team, member)));
    }
    run_all(words, jobs)?;
    Ok(result.expect("the first job always runs"))
}
