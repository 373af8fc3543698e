//! Propositional and quantified formulas, and the files that hold them.

mod aig;
mod circuit;
mod file;
mod game_qbf;
mod literal;
mod network;
mod outline;
mod play;
mod qbf;
mod qcir;
mod qdimacs;
mod write;

pub(crate) use aig::{Aig, Wire};
pub(crate) use circuit::{Circuit, Form, Polarity, Source};
pub(crate) use file::{MAX_BYTES, load, parse};
pub(crate) use game_qbf::GameQbf;
pub(crate) use literal::{Bit, ClauseSink, Clauses, Lit, Var};
pub(crate) use outline::{Fingerprint, Fingerprinter, Outline};
pub(crate) use play::{Moves, Play, State};
pub use qbf::Formula;
pub(crate) use qbf::{Cnf, Qbf, Quantifier};
pub(crate) use write::{Census, Size, write_dimacs};
