//! An exact solver for claiming games on graphs and numbers.

mod budget;
mod cells;
mod certificate;
mod check;
mod engine;
mod error;
mod files;
mod formula;
mod game;
mod sat;
mod solve;
mod spec;
mod study;
mod symmetry;

pub use budget::{Interrupt, Progress};
pub use check::{Certified, Proved, Verifier};
pub use engine::{Abstraction, Engine};
pub use error::{Error, ErrorKind, Halt};
pub use files::AtomicFile;
pub use solve::{Scan, Solution, Solver};
pub use spec::{Bias, Equation, Game, GameBuilder, Graph, Hypergraph, Pattern, Player, Rules};

// Unit tests share the oracle and the random games of the integration tests.
#[cfg(test)]
extern crate self as cbsolve;
#[cfg(test)]
#[path = "../tests/it/oracle.rs"]
mod oracle;
#[cfg(test)]
#[path = "../tests/it/random.rs"]
mod random;
