//! Carries batches and bounds between this rank and the others.
//!
//! It has no thread. As the [`Hook`] of a budget it runs on whichever thread checks that next,
//! and it never waits for another rank until the search is over.

use std::sync::atomic::AtomicU64;
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use cpu_time::{ProcessTime, ThreadTime};

use super::message::{Farewell, Message, Stage, Status, Trouble};
use super::terms::Early;
use super::wire::{Rank, Roster, Wire};
use crate::bounds::Bounds;
use crate::budget::{Budget, Hook, Interrupt, is_due, locked};
use crate::engine::{Batch, NAP, Peers, Seniority};
use crate::error::{Error, Halt, Result};

/// The time between two rounds of messages, for each rank. So a rank sends and receives as many
/// messages a second however many there are.
const PERIOD_PER_RANK: Duration = Duration::from_micros(200);

/// How long rank 0 waits for the last messages. Slurm leaves 30 s between TERM and KILL.
const PATIENCE: Duration = Duration::from_secs(if cfg!(test) { 5 } else { 15 });

pub(super) type Stats = Vec<(&'static str, u64)>;

/// A wire that outlives the transports that use it.
pub(super) type SharedWire = Arc<Mutex<Box<dyn Wire>>>;

pub(crate) struct Transport {
    roster: Roster,
    peers: Arc<Peers>,
    wire: SharedWire,
    book: Mutex<Book>,
    /// Triggered when this rank has no more reason to search.
    over: Interrupt,
    period: Duration,
    started: Instant,
    next_round: AtomicU64,
}

/// What this rank knows of them all.
struct Book {
    own: Status,
    /// Its status in the last round.
    told: Status,
    /// By rank. This rank's own entry is unused.
    others: Vec<Correspondent>,
    /// The sum of their positions, and the part of it that the budget has counted.
    positions: (u64, u64),
    trouble: Option<Trouble>,
    is_disbanded: bool,
    /// Triggered when the question at hand is out of date.
    cutoff: Interrupt,
    bytes_sent: u64,
    messages_dropped: u64,
    /// The processor time of the rounds.
    busy: Duration,
    processor: ProcessTime,
}

#[derive(Clone, Default)]
struct Correspondent {
    status: Status,
    /// Whether the last message to it was left out.
    is_behind: bool,
}

impl Status {
    fn is_gone(&self) -> bool {
        matches!(self.stage, Stage::Gone(_))
    }
}

impl Transport {
    pub(super) fn new(wire: &SharedWire, early: Early) -> Self {
        let roster = locked(wire).roster();
        let transport = Self {
            roster,
            peers: Arc::new(Peers::new(roster.ranks)),
            wire: Arc::clone(wire),
            book: Mutex::new(Book {
                own: Status::default(),
                told: Status::default(),
                others: vec![Correspondent::default(); roster.ranks],
                positions: (0, 0),
                trouble: None,
                is_disbanded: false,
                cutoff: Interrupt::new(),
                bytes_sent: 0,
                messages_dropped: 0,
                busy: Duration::ZERO,
                processor: ProcessTime::now(),
            }),
            over: Interrupt::new(),
            period: PERIOD_PER_RANK * roster.ranks as u32,
            started: Instant::now(),
            next_round: AtomicU64::new(0),
        };
        for (sender, message) in early {
            transport.read(&mut locked(&transport.book), sender, &message);
        }
        transport
    }

    pub(super) fn peers(&self) -> &Arc<Peers> {
        &self.peers
    }

    pub(super) fn over(&self) -> &Interrupt {
        &self.over
    }

    pub(crate) fn ranks(&self) -> usize {
        self.roster.ranks
    }

    /// Whether rank 0 has passed on all that it started with.
    pub(super) fn has_begun(&self) -> bool {
        locked(&self.book).others[Rank::FIRST.0].status.stage != Stage::Preparing
    }

    /// Tells the others of `bounds`, and tightens them by theirs. Gives what is triggered when
    /// they change again, or when the search is over.
    pub(crate) fn pool(&self, bounds: &mut Bounds) -> Result<Interrupt> {
        let book = &mut *locked(&self.book);
        self.tighten(book, *bounds);
        if book.own.stage == Stage::Preparing {
            book.own.stage = Stage::Searching;
        }
        self.round(book);
        if let Some(failure @ Trouble::Failed(_)) = &book.trouble {
            return Err(failure.clone().into());
        }
        (*bounds, book.cutoff) = (book.own.bounds, Interrupt::new());
        if self.over.is_triggered() {
            book.cutoff.trigger();
        }
        Ok(book.cutoff.clone())
    }

    /// Fails if another rank has ended the search.
    pub(crate) fn check(&self) -> Result<()> {
        match (&locked(&self.book).trouble, self.over.is_triggered()) {
            (Some(trouble), _) => Err(trouble.clone().into()),
            (None, true) => Err(Halt::Cutoff.into()),
            (None, false) => Ok(()),
        }
    }

    /// Stops the other ranks at once if `error` ends the run, since a last save can take long.
    pub(crate) fn warn(&self, error: &Error) {
        if self.roster.own == Rank::FIRST && Trouble::of(error).is_some() {
            self.leave(None, &[]);
        }
    }

    /// Sends this rank's last message, unless it has.
    fn leave(&self, trouble: Option<Trouble>, stats: &[(&str, u64)]) {
        let book = &mut *locked(&self.book);
        if !book.own.is_gone() {
            let stats = stats.iter().map(|&(name, count)| (name.to_owned(), count));
            let stats = stats.collect();
            book.own.stage = Stage::Gone(Farewell { trouble, stats });
            self.round(book);
        }
    }

    /// Leaves the search, for the reason `error` if there is one, and waits until every rank has.
    /// Adds to `stats` those of the exchange, and those of the other ranks. A second call does nothing.
    ///
    /// A launcher may let the run go on after a rank has died. So rank 0, which has a result to
    /// give, does not wait for ever.
    pub(crate) fn disband(&self, error: Option<&Error>, stats: &mut Stats) {
        if std::mem::replace(&mut locked(&self.book).is_disbanded, true) {
            return;
        }
        stats.extend(self.own_stats());
        self.leave(error.and_then(Trouble::of), stats);
        let (book, started) = (&mut *locked(&self.book), Instant::now());
        loop {
            self.receive(book);
            let is_silent = |rank: &Rank| !book.others[rank.0].status.is_gone();
            let silent = self.roster.others().filter(is_silent).count();
            if silent == 0 && locked(&self.wire).is_clear() {
                break;
            }
            if self.roster.own == Rank::FIRST && started.elapsed() > PATIENCE {
                stats.push(("silent_ranks", silent as u64));
                locked(&self.wire).abandon();
                break;
            }
            thread::sleep(NAP);
        }
        for other in &book.others {
            if let Stage::Gone(farewell) = &other.status.stage {
                for (name, count) in &farewell.stats {
                    let same = stats.iter_mut().filter(|stat| stat.0 == name);
                    same.for_each(|stat| stat.1 += count);
                }
            }
        }
    }

    fn own_stats(&self) -> [(&'static str, u64); 6] {
        let (book, micros) = (locked(&self.book), |time: Duration| time.as_micros() as u64);
        [
            ("bytes_sent", book.bytes_sent),
            ("messages_dropped", book.messages_dropped),
            ("lemmas_received", self.peers.facts_taken()),
            ("cpu_microseconds", micros(book.processor.elapsed())),
            ("intake_microseconds", micros(self.peers.intake())),
            ("mpi_microseconds", micros(book.busy)),
        ]
    }

    fn round(&self, book: &mut Book) {
        let started = ThreadTime::now();
        if !book.told.is_gone() {
            self.send(book);
            self.receive(book);
        }
        book.busy += started.elapsed();
    }

    fn send(&self, book: &mut Book) {
        let wire = &mut **locked(&self.wire);
        let is_there = |rank: &Rank| !book.others[rank.0].status.is_gone();
        // Nothing from a checkpoint is dropped. It waits in the outbox, and the reader with it.
        if book.told.stage == Stage::Preparing
            && !book.own.is_gone()
            && (self.roster.others().filter(is_there)).any(|rank| wire.is_clogged(rank))
        {
            return;
        }
        let (status, batch) = (book.own.clone(), self.peers.collect());
        let has_changed = !batch.is_empty() || status != book.told;
        if !has_changed && !book.others.iter().any(|other| other.is_behind) {
            return;
        }
        let message = Message { status, batch };
        let bytes = Arc::from(postcard::to_allocvec(&message).expect("a message is plain data"));
        book.told = message.status;
        for rank in self.roster.others() {
            let (other, is_last) = (&mut book.others[rank.0], book.told.is_gone());
            let is_wanted = (has_changed || other.is_behind) && !other.status.is_gone();
            other.is_behind = is_wanted && !is_last && wire.is_clogged(rank);
            if other.is_behind {
                book.messages_dropped += u64::from(has_changed);
            } else if is_wanted || is_last {
                wire.send(rank, &bytes);
                book.bytes_sent += bytes.len() as u64;
            }
        }
    }

    /// A rank that cannot keep up stops receiving, and the others then leave messages out.
    fn receive(&self, book: &mut Book) {
        let wire = &mut **locked(&self.wire);
        while (self.peers.has_room() || book.own.is_gone())
            && let Some((sender, message)) = wire.receive()
        {
            self.read(book, sender, &message);
        }
        if self.peers.is_garbled() {
            self.stop(
                book,
                Trouble::Failed("a lemma from another rank cannot be read".into()),
            );
        }
    }

    fn read(&self, book: &mut Book, sender: Rank, message: &[u8]) {
        let Ok(Message { status, batch }) = postcard::from_bytes(message) else {
            // It may have been the sender's last.
            book.others[sender.0].status.stage = Stage::Gone(Farewell::default());
            return self.stop(
                book,
                Trouble::Failed(format!("a message from {sender} cannot be read")),
            );
        };
        self.deliver(sender, batch);
        self.tighten(book, status.bounds);
        if let Stage::Gone(farewell) = &status.stage {
            match farewell.trouble.clone() {
                _ if sender == Rank::FIRST => self.end(book),
                Some(Trouble::Failed(message)) if self.roster.own == Rank::FIRST => {
                    self.stop(book, Trouble::Failed(format!("{sender}: {message}")));
                }
                Some(trouble) if self.roster.own == Rank::FIRST => self.stop(book, trouble),
                _ => {}
            }
        }
        let known = &mut book.others[sender.0].status;
        book.positions.0 += status.positions.saturating_sub(known.positions);
        *known = status;
    }

    fn deliver(&self, sender: Rank, batch: Batch) {
        let seniority = match sender < self.roster.own {
            true => Seniority::Senior,
            false => Seniority::Junior,
        };
        if !batch.is_empty() && self.peers.has_room() {
            self.peers.deliver(seniority, batch);
        }
    }

    fn tighten(&self, book: &mut Book, bounds: Bounds) {
        let known = book.own.bounds;
        if !known.meets(bounds) {
            let clash = format!("the ranks contradict each other: {known} and {bounds}");
            self.stop(book, Trouble::Failed(clash));
        } else if !bounds.contains(known) {
            book.own.bounds = known.and(bounds);
            book.cutoff.trigger();
        }
    }

    fn stop(&self, book: &mut Book, trouble: Trouble) {
        // A failure is never hidden behind a halt.
        if !matches!(book.trouble, Some(Trouble::Failed(_))) {
            book.trouble = Some(trouble);
        }
        self.end(book);
    }

    fn end(&self, book: &Book) {
        self.over.trigger();
        book.cutoff.trigger();
    }
}

impl Hook for Transport {
    fn run_if_due(&self, budget: &Budget) {
        if is_due(&self.next_round, self.started.elapsed(), self.period)
            && let Ok(mut book) = self.book.try_lock()
        {
            // Only rank 0 shows progress, so the others count just their own positions.
            if self.roster.own == Rank::FIRST {
                let (all, counted) = book.positions;
                budget.add_work(all - counted, 0);
                book.positions.1 = all;
            } else {
                book.own.positions = book.own.positions.max(budget.positions());
            }
            self.round(&mut book);
        }
    }
}
