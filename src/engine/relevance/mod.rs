//! The refinement loop for numbers and listed boards, where lemmas carry across Red's sets.
//!
//! With nothing forbidden and no bound on rounds, an extra cell never hurts either
//! player. So a lemma need not belong to a class. It names the cells that the winner
//! needs and a zone that the loser must not have entered, and holds for every position
//! that fits. Both blocks then refine alike: a move must touch every zone in sight.
//! The zones are the relevance zones of solvers for Hex and Connect6.
//!
//! Where the board has automorphisms, `images` also carries lemmas between isomorphic sets of Red's.

mod canonical;
mod engine;
mod images;
mod lemma;
mod node;
mod pairing;
mod proof;
mod search;
mod stabilisers;

pub(super) use engine::{Relevance, suits};
