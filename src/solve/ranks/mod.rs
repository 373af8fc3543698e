//! One game on many processes.
//!
//! Every rank searches the whole game, as the threads of one process do, and asks the questions that
//! the bounds of all of them leave. `handshake` makes sure that they mean the same game, and
//! `transport` carries their lemmas and bounds over a `wire`. Rank 0 alone touches files.

mod handshake;
mod message;
#[cfg(feature = "mpi")]
mod mpi;
mod run;
#[cfg(test)]
mod tests;
mod transport;
mod wire;

pub use run::Ranks;
pub(super) use transport::Transport;
