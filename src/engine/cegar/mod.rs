//! The main engine: counterexample-guided abstraction refinement. `docs/engine.md` describes it.
//!
//! The loop is that of RAReQS (Janota, Klieber, Marques-Silva and Clarke, *Solving QBF with
//! counterexample guided refinement*, SAT 2012): solve an abstraction, and refine it with the
//! opponent's winning answer. Here the formula is never written out, and a counterexample is a
//! lemma that serves again at other positions.
//!
//! `classes` learns modulo symmetry, and `wide` serves boards without it. They share the rest.

mod abstraction;
mod arena;
mod classes;
mod hitting;
mod memory;
mod outcome;
mod set_index;
mod setting;
mod start;
mod targets;
mod techniques;
#[cfg(test)]
mod tests;
mod wide;

pub(super) use start::{accepts, relaxation, start};
