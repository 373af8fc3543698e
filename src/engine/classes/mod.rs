//! The engine for games with symmetry or forbidden sets.
//!
//! Positions are grouped into classes by Red's cells alone, and each class learns lemmas about
//! Blue's. Start with `lemma` and `class`, and then read the search in `red` and `blue`.

mod blue;
mod broadening;
mod ceiling;
mod class;

mod driver;
mod embedding;
mod engine;
mod free_zone;
mod group;
mod handicap;
mod joint;
mod layout;
mod lemma;
mod listing;
mod lookup;
mod node;
mod potential;
mod prove;
mod red;
mod refiner;
mod replies;
mod restore;
mod retrograde;
mod room;
mod row;
mod shared;
mod shrink;
mod solitaire;
mod solo;
mod store;
mod table;
mod tablebase;
mod tally;
#[cfg(test)]
mod tests;
mod trace;
mod truth_table;
mod twin_swap;
mod twins;

mod written;

pub(super) use engine::Classes;
