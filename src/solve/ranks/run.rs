//! The ranks, as a caller sees them.

use std::cell::Cell;
use std::fmt::{self, Display};
use std::marker::PhantomData;
use std::sync::{Arc, Mutex};
use std::thread;

use super::handshake::Handshake;
use super::transport::{SharedWire, Transport};
use super::wire::{Rank, Topology, Wire};
use crate::budget::{Budget, locked};
use crate::engine::{Engine, NAP};
use crate::error::{Halt, Result, refuse};
use crate::solve::session::{Goal, Session};
use crate::solve::solution::Solution;
use crate::solve::solver::Solver;
use crate::spec::Game;

/// This process as one of the ranks that `mpirun` or `srun` has started, to solve one game together.
///
/// Every rank must make one, and call [`solve`](Self::solve) or [`decline`](Self::decline).
/// Dropping it declines, waits for the other ranks and ends MPI, so print the result before that.
/// A process can have only one in its life.
pub struct Ranks {
    wire: SharedWire,
    topology: Topology,
    has_shaken_hands: Cell<bool>,
    /// MPI must end on the thread that started it.
    thread: PhantomData<*const ()>,
}

impl Ranks {
    /// Starts MPI. It fails in a build without the feature `mpi`.
    pub fn join() -> Result<Self> {
        #[cfg(feature = "mpi")]
        return Ok(Self::over(Box::new(super::mpi::Mpi::start()?)));
        #[cfg(not(feature = "mpi"))]
        Err(crate::error::naming!(BadInput,
            "this build has no MPI; build cbsolve with {}",
            "its cargo feature mpi" => "`cargo build --release --features mpi`, or leave out --mpi"))
    }

    #[cfg_attr(not(feature = "mpi"), allow(dead_code))]
    pub(super) fn over(wire: Box<dyn Wire>) -> Self {
        Self {
            topology: wire.topology(),
            wire: Arc::new(Mutex::new(wire)),
            has_shaken_hands: Cell::new(false),
            thread: PhantomData,
        }
    }

    /// Whether this is rank 0, which gets the result and alone reads and writes files.
    pub fn is_first(&self) -> bool {
        self.topology.own == Rank::FIRST
    }

    /// The number of ranks that share this machine's memory, this one included.
    pub fn on_this_machine(&self) -> usize {
        self.topology.on_machine
    }

    /// The number of those that may run on the same cores as this one.
    pub fn on_these_cores(&self) -> usize {
        self.topology.on_cores
    }

    /// As [`Solver::solve`], or with a threshold as [`Solver::at_least`], on all ranks.
    ///
    /// Each rank has its own threads and memory limit. The time limit, the certificate, the
    /// checkpoint and the progress reports are those of rank 0, but a proof is written sooner if
    /// every rank names its file. An interrupt, a memory limit or a failure on any rank stops them all,
    /// as do different games, thresholds, engines or versions.
    ///
    /// Rank 0 gets the solution, whose statistics are sums over the ranks, or else the error.
    /// The others get `Ok(None)` whatever happens.
    pub fn solve(
        &self,
        solver: &Solver,
        game: &Game,
        at_least: Option<u64>,
    ) -> Result<Option<Solution>> {
        let handshake = Handshake::new(game, at_least, solver.options.engine);
        let goal = at_least.map_or(Goal::Value, Goal::Threshold);
        self.solve_on(&handshake, solver, game, goal)
    }

    pub(super) fn solve_on(
        &self,
        handshake: &Handshake,
        solver: &Solver,
        game: &Game,
        goal: Goal,
    ) -> Result<Option<Solution>> {
        if self.has_shaken_hands.replace(true) {
            refuse!("ranks solve only one game");
        }
        let agreed = handshake.agree(&mut **locked(&self.wire));
        let early = match agreed {
            Err(_) if !self.is_first() => return Ok(None),
            agreed => agreed?,
        };
        let transport = Arc::new(Transport::new(&self.wire, early));
        let mut solver = solver.clone();
        solver.options.peers = (self.topology.ranks > 1).then(|| Arc::clone(&transport.peers));
        solver.transport = Some(Arc::clone(&transport));
        if !self.is_first() {
            solver.limits.reporter = None;
            follow(&solver, &transport, game, goal);
            return Ok(None);
        }
        let outcome = shares_work(&solver).and_then(|()| solver.answer(game, goal));
        // It may have ended before it searched.
        transport.finish(None, &mut Vec::new());
        outcome.map(Some)
    }

    /// Tells the other ranks that this one cannot take part. On rank 0, `solve` fails with `reason`.
    pub fn decline(&self, reason: impl Display) {
        if !self.has_shaken_hands.replace(true) {
            _ = Handshake::declining(reason.to_string()).agree(&mut **locked(&self.wire));
        }
    }

    #[cfg(test)]
    pub(super) fn agree_and_die(self, handshake: &Handshake) {
        self.has_shaken_hands.set(true);
        handshake.agree(&mut **locked(&self.wire)).unwrap();
    }
}

impl Drop for Ranks {
    fn drop(&mut self) {
        if !thread::panicking() {
            self.decline("it ended before it had a game");
        }
        locked(&self.wire).close();
    }
}

impl fmt::Debug for Ranks {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Ranks").field(&self.topology).finish()
    }
}

fn shares_work(solver: &Solver) -> Result<()> {
    match (solver.options.engine, &solver.options.external) {
        (Engine::Auto, None) | (Engine::Cegar | Engine::Search, _) => Ok(()),
        _ => refuse!("only the engines cegar and search can share a game among ranks"),
    }
}

/// The part of every rank but the first.
fn follow(solver: &Solver, transport: &Transport, game: &Game, goal: Goal) {
    let (budget, mut stats) = (solver.budget().until(&transport.over), Vec::new());
    let outcome = solver.session(game, &budget).and_then(|mut session| {
        let outcome = help(&mut session, transport, goal, &budget);
        stats = session.stats();
        solver.discard(session, None);
        outcome
    });
    let error = outcome.err().and_then(|own| match own.halt() {
        Some(Halt::Time | Halt::Cutoff) => transport.check().err(),
        _ => Some(own),
    });
    transport.finish(error.as_ref(), &mut stats);
}

fn help(session: &mut Session, transport: &Transport, goal: Goal, budget: &Budget) -> Result<()> {
    if !session.can_share() {
        return Ok(());
    }
    let start = session.model().start();
    let mut bounds = session.evident_bounds(&start, budget)?;
    if goal.is_met(bounds) {
        return Ok(());
    }
    while !transport.has_begun() {
        session.listen(budget)?;
        thread::sleep(NAP);
    }
    session.narrow(&start, &mut bounds, goal, budget)
}
