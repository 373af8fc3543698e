//! MPI as a [`Wire`].

use std::collections::VecDeque;
use std::hash::BuildHasher;
use std::mem::ManuallyDrop;
use std::sync::Arc;

use ::mpi::Threading;
use ::mpi::environment::Universe;
use ::mpi::request::{Request, StaticScope};
use ::mpi::topology::SimpleCommunicator;
use ::mpi::traits::{Communicator, CommunicatorCollectives, Destination, Equivalence, Source};
use rustc_hash::FxBuildHasher;

use super::wire::{Rank, Topology, Wire};
use crate::engine::NAP;
use crate::error::{Error, Result};

/// The most messages, and about the most bytes, on their way to one rank. One copy serves all ranks.
const MOST_MESSAGES: usize = 512;
const MOST_BYTES: usize = 8 << 20;
/// Asking MPI whether a message has arrived is cheap once it has, so this many go unasked.
const UNASKED: usize = 8;

/// A message that MPI is moving. Its buffer is leaked unless MPI is done with it.
struct Transfer<B> {
    /// None once it is done.
    request: ManuallyDrop<Option<Request<'static, [u8]>>>,
    buffer: ManuallyDrop<B>,
}

impl<B> Transfer<B> {
    fn new(request: Request<'static, [u8]>, buffer: B) -> Self {
        Self {
            request: ManuallyDrop::new(Some(request)),
            buffer: ManuallyDrop::new(buffer),
        }
    }

    /// Takes the buffer of the oldest transfer, if that is done.
    fn pop_done(queue: &mut VecDeque<Self>) -> Option<B> {
        let request = &mut *queue.front_mut()?.request;
        *request = request.take().and_then(|request| request.test().err());
        let done = request.is_none().then(|| queue.pop_front())??;
        Some(ManuallyDrop::into_inner(done.buffer))
    }
}

/// The messages that one rank has not yet received.
#[derive(Default)]
struct Backlog {
    transfers: VecDeque<Transfer<Arc<[u8]>>>,
    bytes: usize,
}

impl Backlog {
    /// Lets go of those that have arrived, while there are more than `unasked` or too many bytes.
    fn trim(&mut self, unasked: usize) {
        while (self.transfers.len() > unasked || self.bytes >= MOST_BYTES)
            && let Some(message) = Transfer::pop_done(&mut self.transfers)
        {
            self.bytes -= message.len();
        }
    }
}

pub(super) struct Mpi {
    world: SimpleCommunicator,
    topology: Topology,
    outgoing: Vec<Backlog>,
    /// By sender. A long message comes in parts, and the search does not wait for them.
    incoming: Vec<VecDeque<Transfer<Vec<u8>>>>,
    /// Dropping it ends MPI.
    universe: Option<Universe>,
}

// SAFETY: `start` makes sure that any thread may call MPI, one at a time, and every call takes
// `&mut self`. `Ranks`, which cannot leave the thread that started MPI, is what closes it.
unsafe impl Send for Mpi {}

/// A hash of the set of cores that this process may use, where the system tells.
fn allowed_cores() -> u64 {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let is_mask = |line: &&str| line.starts_with("Cpus_allowed:");
    FxBuildHasher.hash_one(status.lines().find(is_mask))
}

impl Mpi {
    pub(super) fn start() -> Result<Self> {
        // One call at a time is all it takes, but Open MPI before 4.1.7 is unsafe at that level over UCX.
        let Some((universe, threading)) = ::mpi::initialize_with_threading(Threading::Multiple)
        else {
            return Err(Error::failed("a process can start MPI only once"));
        };
        if threading < Threading::Serialized {
            return Err(Error::failed(
                "this MPI library was built without threads; it needs MPI_THREAD_SERIALIZED",
            ));
        }
        let world = universe.world();
        let (machine, cores) = (world.split_shared(0), allowed_cores());
        let mut neighbours = vec![0; machine.size() as usize];
        machine.all_gather_into(&cores, &mut neighbours[..]);
        let topology = Topology {
            own: Rank(world.rank() as usize),
            ranks: world.size() as usize,
            on_machine: neighbours.len(),
            on_cores: neighbours.iter().filter(|&&other| other == cores).count(),
        };
        Ok(Self {
            outgoing: (0..topology.ranks).map(|_| Backlog::default()).collect(),
            incoming: (0..topology.ranks).map(|_| VecDeque::new()).collect(),
            world,
            topology,
            universe: Some(universe),
        })
    }
}

impl Wire for Mpi {
    fn topology(&self) -> Topology {
        self.topology
    }

    /// A synchronous send is done only when it is received, so MPI hoards nothing unseen.
    fn send(&mut self, to: Rank, message: &Arc<[u8]>) {
        // SAFETY: the transfer keeps the bytes alive until the request is done.
        let bytes: &'static [u8] = unsafe { &*Arc::as_ptr(message) };
        let receiver = self.world.process_at_rank(to.0 as i32);
        let request = receiver.immediate_synchronous_send(StaticScope, bytes);
        let backlog = &mut self.outgoing[to.0];
        backlog.bytes += message.len();
        (backlog.transfers).push_back(Transfer::new(request, Arc::clone(message)));
    }

    fn is_congested(&mut self, to: Rank) -> bool {
        let backlog = &mut self.outgoing[to.0];
        backlog.trim(UNASKED);
        backlog.transfers.len() >= MOST_MESSAGES || backlog.bytes >= MOST_BYTES
    }

    fn is_clear(&mut self) -> bool {
        self.outgoing.iter_mut().all(|backlog| {
            backlog.trim(0);
            backlog.transfers.is_empty()
        })
    }

    fn receive(&mut self) -> Option<(Rank, Vec<u8>)> {
        while let Some((message, status)) = self.world.any_process().immediate_matched_probe() {
            let mut buffer = vec![0; status.count(u8::equivalent_datatype()) as usize];
            // SAFETY: the transfer keeps the bytes alive, and unread, until the request is done.
            let bytes =
                unsafe { std::slice::from_raw_parts_mut(buffer.as_mut_ptr(), buffer.len()) };
            let request = message.immediate_matched_receive_into(StaticScope, bytes);
            let sender = status.source_rank() as usize;
            self.incoming[sender].push_back(Transfer::new(request, buffer));
            if let Some(message) = Transfer::pop_done(&mut self.incoming[sender]) {
                return Some((Rank(sender), message));
            }
        }
        (self.incoming.iter_mut().enumerate())
            .find_map(|(sender, queue)| Some((Rank(sender), Transfer::pop_done(queue)?)))
    }

    /// The launcher ends the other ranks when this one exits without ending MPI.
    fn abandon(&mut self) {
        std::mem::forget(self.universe.take());
    }

    fn close(&mut self) {
        // The other ranks would wait for ever for one that has panicked.
        if std::thread::panicking() {
            self.world.abort(1);
        }
        // Rank 0 may have hours of proving to do. MPI_Finalize may spin meanwhile, or time out.
        if let Some(_universe) = self.universe.take() {
            let mut barrier = self.world.immediate_barrier();
            while let Err(pending) = barrier.test() {
                barrier = pending;
                std::thread::sleep(10 * NAP);
            }
        }
    }
}
