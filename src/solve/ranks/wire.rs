//! What the ranks need of a transport.

use std::fmt;
use std::sync::Arc;

/// The number of a process.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Rank(pub(super) usize);

impl Rank {
    /// It reads and writes the files, and its result counts.
    pub(super) const FIRST: Self = Self(0);
}

impl fmt::Display for Rank {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "rank {}", self.0)
    }
}

/// One rank's place among the others.
#[derive(Clone, Copy, Debug)]
pub(super) struct Topology {
    pub(super) own: Rank,
    pub(super) ranks: usize,
    /// The ranks on its machine, itself included.
    pub(super) on_machine: usize,
    /// Those of them that are allowed the same cores.
    pub(super) on_cores: usize,
}

impl Topology {
    pub(super) fn others(self) -> impl Iterator<Item = Rank> {
        let all = (0..self.ranks).map(Rank);
        all.filter(move |&rank| rank != self.own)
    }
}

/// Messages between two ranks arrive whole and in order. No call waits for another rank.
pub(super) trait Wire: Send {
    fn topology(&self) -> Topology;

    fn send(&mut self, to: Rank, message: &Arc<[u8]>);

    /// Whether so much has yet to reach this rank that nothing should be added which can be left out.
    fn is_congested(&mut self, to: Rank) -> bool;

    /// Whether all that was sent has been received.
    fn is_clear(&mut self) -> bool;

    fn receive(&mut self) -> Option<(Rank, Vec<u8>)>;

    /// Notes that some rank may be dead, so that `close` must not wait.
    fn abandon(&mut self);

    /// The last call, which may wait. It comes from the thread that made the wire.
    fn close(&mut self);
}
