//! Carries batches and bounds between this rank and the others.
//!
//! It has no thread. As the [`Hook`] of a budget it runs on whichever thread checks that next,
//! and it never waits for another rank until the search is over.

use std::sync::atomic::AtomicU64;
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use cpu_time::{ProcessTime, ThreadTime};

use super::handshake::Early;
use super::message::{Message, Stage, Status, Stop, Summary};
use super::wire::{Rank, Topology, Wire};
use crate::bounds::{Bounds, Score};
use crate::budget::{Budget, Hook, Interrupt, is_due, locked};
use crate::engine::{NAP, Peers, Seniority};
use crate::error::{Error, Halt, Result};

/// The time between two rounds of messages, for each rank. So a rank sends and receives as many
/// messages a second however many there are.
const PERIOD_PER_RANK: Duration = Duration::from_micros(200);

/// How long rank 0 waits for the last messages. Slurm leaves 30 s between TERM and KILL.
const LAST_MESSAGE_TIMEOUT: Duration = Duration::from_secs(if cfg!(test) { 5 } else { 15 });

pub(super) type Stats = Vec<(&'static str, u64)>;

/// A wire that outlives the transports that use it.
pub(super) type SharedWire = Arc<Mutex<Box<dyn Wire>>>;

pub(crate) struct Transport {
    topology: Topology,
    pub(super) peers: Arc<Peers>,
    wire: SharedWire,
    state: Mutex<State>,
    /// Triggered when this rank has no more reason to search.
    pub(super) over: Interrupt,
    period: Duration,
    started: Instant,
    processor: ProcessTime,
    next_round: AtomicU64,
}

/// What this rank knows of them all.
#[derive(Default)]
struct State {
    own: Status,
    /// Its status in the last round.
    told: Status,
    /// By rank. This rank's own entry is unused.
    others: Vec<Peer>,
    /// The sum of their positions, and the part of it that the budget has counted.
    positions: (u64, u64),
    reason: Option<Stop>,
    is_finished: bool,
    /// Triggered when the question at hand is out of date.
    cutoff: Interrupt,
    bytes_sent: u64,
    messages_dropped: u64,
    /// The processor time of the rounds.
    busy: Duration,
}

#[derive(Clone, Default)]
struct Peer {
    status: Status,
    /// Whether the last message to it was left out.
    is_behind: bool,
}

impl Status {
    fn is_done(&self) -> bool {
        matches!(self.stage, Stage::Done(_))
    }
}

impl Transport {
    pub(super) fn new(wire: &SharedWire, early: Early) -> Self {
        let topology = locked(wire).topology();
        let transport = Self {
            topology,
            peers: Arc::new(Peers::new(topology.ranks)),
            wire: Arc::clone(wire),
            state: Mutex::new(State {
                others: vec![Peer::default(); topology.ranks],
                ..State::default()
            }),
            processor: ProcessTime::now(),
            over: Interrupt::new(),
            period: PERIOD_PER_RANK * topology.ranks as u32,
            started: Instant::now(),
            next_round: AtomicU64::new(0),
        };
        for (sender, message) in early {
            transport.read(&mut locked(&transport.state), sender, &message);
        }
        transport
    }

    pub(crate) fn ranks(&self) -> usize {
        self.topology.ranks
    }

    /// Whether rank 0 has passed on all that it started with.
    pub(super) fn has_begun(&self) -> bool {
        locked(&self.state).others[Rank::FIRST.0].status.stage != Stage::Preparing
    }

    /// Tells the others of `bounds`, and tightens them by theirs. Gives what is triggered when
    /// they or rank 0's question change, or when the search is over.
    pub(crate) fn pool(&self, bounds: &mut Bounds) -> Result<Interrupt> {
        let state = &mut *locked(&self.state);
        self.tighten(state, *bounds);
        if state.own.stage == Stage::Preparing {
            state.own.stage = Stage::Searching;
        }
        self.round(state);
        if let Some(failure @ Stop::Failed(_)) = &state.reason {
            return Err(failure.clone().into());
        }
        (*bounds, state.cutoff) = (state.own.bounds, Interrupt::new());
        if self.over.is_triggered() {
            state.cutoff.trigger();
        }
        Ok(state.cutoff.clone())
    }

    /// The threshold to ask about. Each rank has done other work, and would choose another. So all
    /// take that of rank 0, and their `own` only while they wait for its next.
    pub(crate) fn agree_on(&self, own: Score) -> Score {
        let state = &mut *locked(&self.state);
        if self.topology.own == Rank::FIRST {
            state.own.question = Some(own);
            self.round(state);
        }
        let is_open = |&k: &Score| state.own.bounds.reaches(k).is_none();
        (state.others[Rank::FIRST.0].status.question.filter(is_open)).unwrap_or(own)
    }

    /// Fails if another rank has ended the search.
    pub(crate) fn check(&self) -> Result<()> {
        match (&locked(&self.state).reason, self.over.is_triggered()) {
            (Some(reason), _) => Err(reason.clone().into()),
            (None, true) => Err(Halt::Cutoff.into()),
            (None, false) => Ok(()),
        }
    }

    /// Stops the other ranks at once if `error` ends the run, since a last save can take long.
    pub(crate) fn warn(&self, error: &Error) {
        if self.topology.own == Rank::FIRST && Stop::of(error).is_some() {
            self.leave(None, &[]);
        }
    }

    /// Sends this rank's last message, unless it has.
    fn leave(&self, reason: Option<Stop>, stats: &[(&str, u64)]) {
        let state = &mut *locked(&self.state);
        if !state.own.is_done() {
            let stats = stats.iter().map(|&(name, count)| (name.to_owned(), count));
            let stats = stats.collect();
            state.own.stage = Stage::Done(Summary { reason, stats });
            self.round(state);
        }
    }

    /// Leaves the search, for the reason `error` if there is one, and waits until every rank has.
    /// Adds to `stats` those of the exchange, and those of the other ranks. A second call does nothing.
    ///
    /// A launcher may let the run go on after a rank has died. So rank 0, which has a result to
    /// give, does not wait for ever.
    pub(crate) fn finish(&self, error: Option<&Error>, stats: &mut Stats) {
        if std::mem::replace(&mut locked(&self.state).is_finished, true) {
            return;
        }
        stats.extend(self.own_stats());
        self.leave(error.and_then(Stop::of), stats);
        let (state, started) = (&mut *locked(&self.state), Instant::now());
        loop {
            self.receive(state);
            let is_silent = |rank: &Rank| !state.others[rank.0].status.is_done();
            let silent = self.topology.others().filter(is_silent).count();
            if silent == 0 && locked(&self.wire).is_clear() {
                break;
            }
            if self.topology.own == Rank::FIRST && started.elapsed() > LAST_MESSAGE_TIMEOUT {
                stats.push(("silent_ranks", silent as u64));
                locked(&self.wire).abandon();
                break;
            }
            thread::sleep(NAP);
        }
        for other in &state.others {
            if let Stage::Done(summary) = &other.status.stage {
                for (name, count) in &summary.stats {
                    let same = stats.iter_mut().filter(|stat| stat.0 == name);
                    same.for_each(|stat| stat.1 += count);
                }
            }
        }
    }

    fn own_stats(&self) -> [(&'static str, u64); 6] {
        let state = locked(&self.state);
        let micros = |time: Duration| time.as_micros() as u64;
        [
            ("bytes_sent", state.bytes_sent),
            ("messages_dropped", state.messages_dropped),
            ("lemmas_received", self.peers.facts_taken()),
            ("cpu_microseconds", micros(self.processor.elapsed())),
            ("intake_microseconds", micros(self.peers.intake())),
            ("mpi_microseconds", micros(state.busy)),
        ]
    }

    fn round(&self, state: &mut State) {
        let started = ThreadTime::now();
        if !state.told.is_done() {
            self.send(state);
            self.receive(state);
        }
        state.busy += started.elapsed();
    }

    fn send(&self, state: &mut State) {
        let wire = &mut **locked(&self.wire);
        let is_there = |rank: &Rank| !state.others[rank.0].status.is_done();
        // Nothing from a checkpoint is dropped. It waits in the outbox, and the reader with it.
        if state.told.stage == Stage::Preparing
            && !state.own.is_done()
            && (self.topology.others().filter(is_there)).any(|rank| wire.is_congested(rank))
        {
            return;
        }
        let (status, batch) = (state.own.clone(), self.peers.collect());
        let has_changed = !batch.is_empty() || status != state.told;
        if !has_changed && !state.others.iter().any(|other| other.is_behind) {
            return;
        }
        let message = Message { status, batch };
        let bytes = Arc::from(postcard::to_allocvec(&message).expect("a message is plain data"));
        state.told = message.status;
        for rank in self.topology.others() {
            let (other, is_last) = (&mut state.others[rank.0], state.told.is_done());
            let is_wanted = (has_changed || other.is_behind) && !other.status.is_done();
            other.is_behind = is_wanted && !is_last && wire.is_congested(rank);
            if other.is_behind {
                state.messages_dropped += u64::from(has_changed);
            } else if is_wanted || is_last {
                wire.send(rank, &bytes);
                state.bytes_sent += bytes.len() as u64;
            }
        }
    }

    /// A rank that cannot keep up stops receiving, and the others then leave messages out.
    fn receive(&self, state: &mut State) {
        let wire = &mut **locked(&self.wire);
        while (self.peers.has_room() || state.own.is_done())
            && let Some((sender, message)) = wire.receive()
        {
            self.read(state, sender, &message);
        }
        if self.peers.is_garbled() {
            self.fail(state, "a lemma from another rank cannot be read".into());
        }
    }

    fn read(&self, state: &mut State, sender: Rank, message: &[u8]) {
        let Ok(Message { status, batch }) = postcard::from_bytes(message) else {
            // It may have been the sender's last.
            state.others[sender.0].status.stage = Stage::Done(Summary::default());
            return self.fail(state, format!("a message from {sender} cannot be read"));
        };
        if !batch.is_empty() && self.peers.has_room() {
            let seniority = match sender < self.topology.own {
                true => Seniority::Senior,
                false => Seniority::Junior,
            };
            self.peers.deliver(seniority, batch);
        }
        self.tighten(state, status.bounds);
        if let Stage::Done(summary) = &status.stage {
            match summary.reason.clone() {
                _ if sender == Rank::FIRST => self.end(state),
                Some(Stop::Failed(message)) if self.topology.own == Rank::FIRST => {
                    self.fail(state, format!("{sender}: {message}"));
                }
                Some(reason) if self.topology.own == Rank::FIRST => self.stop(state, reason),
                _ => {}
            }
        }
        let known = &mut state.others[sender.0].status;
        if known.question != status.question {
            state.cutoff.trigger();
        }
        state.positions.0 += status.positions.saturating_sub(known.positions);
        *known = status;
    }

    fn tighten(&self, state: &mut State, bounds: Bounds) {
        let known = state.own.bounds;
        if !known.meets(bounds) {
            let clash = format!("the ranks contradict each other: {known} and {bounds}");
            self.fail(state, clash);
        } else if !bounds.contains(known) {
            state.own.bounds = known.and(bounds);
            state.cutoff.trigger();
        }
    }

    fn fail(&self, state: &mut State, cause: String) {
        self.stop(state, Stop::Failed(cause));
    }

    fn stop(&self, state: &mut State, reason: Stop) {
        // A failure is never hidden behind a halt.
        if !matches!(state.reason, Some(Stop::Failed(_))) {
            state.reason = Some(reason);
        }
        self.end(state);
    }

    fn end(&self, state: &State) {
        self.over.trigger();
        state.cutoff.trigger();
    }
}

impl Hook for Transport {
    fn run_if_due(&self, budget: &Budget) {
        if is_due(&self.next_round, self.started.elapsed(), self.period)
            && let Ok(mut state) = self.state.try_lock()
        {
            // Only rank 0 shows progress, so the others count just their own positions.
            if self.topology.own == Rank::FIRST {
                let (all, counted) = state.positions;
                budget.add_work(all - counted, 0);
                state.positions.1 = all;
            } else {
                state.own.positions = state.own.positions.max(budget.positions());
            }
            self.round(&mut state);
        }
    }
}
