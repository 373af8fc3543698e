//! What lets a search go on in several processes: the queues between its threads and a transport.
//!
//! A *fact* is a lemma or an entry of a table. It names its whole position, so it is true on any
//! rank that plays the same game, and losing it costs only time. A *notice* says where a thread is
//! at work, and only orders the work. So every queue here may drop what it has no room for.

use std::collections::VecDeque;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::thread;
use std::time::Duration;

use cpu_time::ThreadTime;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::marks::{Crowds, Mark, Seniority};
use crate::budget::{Budget, locked};
use crate::error::Halt;

/// The most bytes that wait to be sent.
const OUTBOX_BYTES: usize = 1 << 20;
/// With this many bytes waiting to be taken in, no more are received.
const INBOX_BYTES: usize = 4 << 20;
/// Every rank takes in the facts of all. So with this many more ranks, a fact must have taken one
/// more position to be sent, which slows the growth of that share of a rank's time.
const RANKS_PER_WORK: usize = 10;
/// How long a rank with nothing to do sleeps before it looks again.
pub(crate) const NAP: Duration = Duration::from_millis(1);

/// What a thread has done about a position.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) enum Notice {
    Started(Mark),
    /// It has gone elsewhere, without an answer.
    Left(Mark),
    Finished(Mark),
}

/// A batch of facts, with the notices that follow them.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Batch {
    /// One after another. Only the engine knows their type.
    #[serde(with = "serde_bytes")]
    facts: Vec<u8>,
    pub(crate) notices: Vec<Notice>,
}

impl Batch {
    pub(crate) fn add(&mut self, fact: &impl Serialize) {
        self.facts = postcard::to_extend(fact, std::mem::take(&mut self.facts))
            .expect("a fact is plain data");
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.facts.is_empty() && self.notices.is_empty()
    }

    fn bytes(&self) -> usize {
        size_of::<Self>() + self.facts.len() + size_of_val(&*self.notices)
    }
}

/// The other ranks, as the threads of one see them.
#[derive(Default)]
pub(crate) struct Peers {
    /// A fact that took fewer positions than this is not sent.
    pub(crate) least_work: u64,
    pub(crate) crowds: Crowds,
    outbox: Mutex<Batch>,
    inbox: Mutex<VecDeque<(Seniority, Batch)>>,
    inbox_bytes: AtomicUsize,
    facts_taken: AtomicU64,
    intake_nanoseconds: AtomicU64,
    is_garbled: AtomicBool,
}

impl std::fmt::Debug for Peers {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Peers").finish_non_exhaustive()
    }
}

impl Peers {
    pub(crate) fn new(ranks: usize) -> Self {
        Self {
            least_work: 1 + ((ranks + RANKS_PER_WORK / 2) / RANKS_PER_WORK) as u64,
            ..Self::default()
        }
    }

    /// Empties `batch` into the outbox, or drops its contents if that is full.
    pub(crate) fn post(&self, batch: &mut Batch) {
        let mut outbox = locked(&self.outbox);
        if outbox.bytes() < OUTBOX_BYTES {
            outbox.facts.append(&mut batch.facts);
            outbox.notices.append(&mut batch.notices);
        } else {
            *batch = Batch::default();
        }
    }

    /// Posts a fact that must not be dropped, once there is room. Only one thread may be posting.
    pub(crate) fn post_blocking(&self, fact: &impl Serialize, budget: &Budget) -> Result<(), Halt> {
        while locked(&self.outbox).bytes() >= OUTBOX_BYTES {
            budget.check()?;
            thread::sleep(NAP);
        }
        locked(&self.outbox).add(fact);
        Ok(())
    }

    /// Shows `learn` the facts of the oldest batch, and gives its notices, which are counted by then.
    pub(crate) fn take_in<F: DeserializeOwned>(
        &self,
        mut learn: impl FnMut(F),
    ) -> Option<Vec<Notice>> {
        if self.inbox_bytes.load(Relaxed) == 0 {
            return None;
        }
        let (sender, batch) = locked(&self.inbox).pop_front()?;
        self.inbox_bytes.fetch_sub(batch.bytes(), Relaxed);
        let (started, mut rest, mut count) = (ThreadTime::now(), &*batch.facts, 0);
        while !rest.is_empty() {
            let Ok((fact, after)) = postcard::take_from_bytes(rest) else {
                self.is_garbled.store(true, Relaxed);
                break;
            };
            learn(fact);
            (rest, count) = (after, count + 1);
        }
        for &notice in &batch.notices {
            match notice {
                Notice::Started(mark) => self.crowds.join(mark, sender),
                Notice::Left(mark) => self.crowds.leave(mark, sender),
                Notice::Finished(mark) => self.crowds.disperse(mark),
            }
        }
        self.facts_taken.fetch_add(count, Relaxed);
        self.intake_nanoseconds
            .fetch_add(started.elapsed().as_nanos() as u64, Relaxed);
        Some(batch.notices)
    }

    /// The batches that wait to be taken in.
    pub(crate) fn waiting(&self) -> usize {
        match self.inbox_bytes.load(Relaxed) {
            0 => 0,
            _ => locked(&self.inbox).len(),
        }
    }

    /// All that the threads have posted since the last call.
    pub(crate) fn collect(&self) -> Batch {
        std::mem::take(&mut locked(&self.outbox))
    }

    pub(crate) fn has_room(&self) -> bool {
        self.inbox_bytes.load(Relaxed) < INBOX_BYTES
    }

    pub(crate) fn deliver(&self, sender: Seniority, batch: Batch) {
        self.inbox_bytes.fetch_add(batch.bytes(), Relaxed);
        locked(&self.inbox).push_back((sender, batch));
    }

    pub(crate) fn facts_taken(&self) -> u64 {
        self.facts_taken.load(Relaxed)
    }

    /// The processor time that taking batches in has cost.
    pub(crate) fn intake(&self) -> Duration {
        Duration::from_nanos(self.intake_nanoseconds.load(Relaxed))
    }

    /// Whether some batch held what is no fact of this engine.
    pub(crate) fn is_garbled(&self) -> bool {
        self.is_garbled.load(Relaxed)
    }
}
