//! An exact solver for claiming games on graphs and numbers.

mod budget;
mod cells;
mod error;
mod files;
mod formula;
mod sat;
mod spec;
mod study;
mod symmetry;

pub use budget::{Interrupt, Progress};
pub use error::{Error, ErrorKind, Halt};
pub use files::AtomicFile;
pub use spec::{Bias, Equation, Game, GameBuilder, Graph, Hypergraph, Pattern, Player, Rules};
