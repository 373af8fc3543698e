//! What the two engines that use counterexample-guided abstraction refinement share.
//!
//! The loop is that of RAReQS (Janota, Klieber, Marques-Silva and Clarke, *Solving QBF with
//! counterexample guided refinement*, SAT 2012): solve an abstraction, and refine it with the
//! opponent's winning answer. Here the formula is never written out, and a counterexample is a
//! lemma that serves again at other positions.
//!
//! `classes` learns modulo symmetry, and `relevance` serves boards without it.

pub(super) mod abstraction;
pub(super) mod arena;
pub(super) mod column;
pub(super) mod hitting;
pub(super) mod memory;
pub(super) mod outcome;
pub(super) mod set_index;
pub(super) mod setting;
pub(super) mod targets;
