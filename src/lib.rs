//! An exact solver for claiming games on graphs and numbers.
//!
//! Two players take turns to claim the cells of a board. Red wants many whole *targets* and may
//! not complete a *forbidden* set; Blue wants the opposite. In the Constructor-Blocker game the
//! cells are the edges of K_n, the targets are the copies of a graph H, and the forbidden sets
//! are the copies of a graph F. Its value is written g(n, H, F).
//!
//! Describe a game with a [`GameBuilder`] and hand it to a [`Solver`]:
//!
//! ```
//! use cbsolve::{Game, Solver};
//!
//! let game = Game::builder().n(7).count("P4".parse()?).forbid("P5".parse()?).build()?;
//! assert_eq!(Solver::new().solve(&game)?.value(), Some(6));
//! # Ok::<(), cbsolve::Error>(())
//! ```
//!
//! The same solver takes other [`Rules`], and boards made from an [`Equation`] or a
//! [`Hypergraph`]:
//!
//! ```
//! use cbsolve::{Game, Solver};
//!
//! let maker_breaker = Game::builder().equation("2(x-y)=3z".parse()?);
//! let scan = Solver::new().least_n(&maker_breaker, 100, |_, _| ())?;
//! assert_eq!(scan.least_n(), Some(7));
//! # Ok::<(), cbsolve::Error>(())
//! ```
//!
//! # Features
//!
//! `cadical` adds the SAT solver CaDiCaL, which needs a C++ compiler. Without it the crate is pure
//! Rust and gives the same answers.
//!
//! `mpi` lets [`Ranks`] solve one game on many machines. It needs an MPI library and libclang.

#![warn(missing_docs)]

mod analysis;
mod arithmetic;
mod bounds;
mod budget;
mod cells;
mod certificate;
mod check;
mod cluster;
mod compare;
mod encode;
mod engine;
mod error;
mod extremal;
mod files;
mod formula;
mod game;
mod graph;
mod literature;
mod page;
mod parse;
mod plain;
mod report;
mod sat;
mod solve;
mod spec;
mod strategies;
pub mod study;
mod table;
mod text_file;

pub use bounds::Bounds;
pub use budget::{Interrupt, Progress};
pub use check::{Certified, Rate};
pub use encode::{Counter, Encoding, Recipe};
pub use engine::Engine;
pub use error::{Error, ErrorKind, Halt};
pub use files::AtomicFile;
pub use formula::Formula;
pub use game::Move;
pub use parse::InputReader;
pub use solve::{BiasScan, LowerBound, Ranks, Scan, Solution, Solver};
pub use spec::{
    Bias, Cell, Equation, Game, GameBuilder, Graph, Hypergraph, Pattern, Player, Rules,
};

// The Rust examples of the manual are tests.
#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
struct Manual;

// Unit tests share the oracle and the random games of the integration tests.
#[cfg(test)]
extern crate self as cbsolve;
#[cfg(test)]
#[path = "../tests/it/hub_games.rs"]
mod hub_games;
#[cfg(test)]
#[path = "../tests/it/oracle.rs"]
mod oracle;
#[cfg(test)]
#[path = "../tests/it/random.rs"]
mod random;
