//! Boards and rules: what a [`Game`](crate::Game) means.

mod automorphisms;
mod cell_set;
mod copies;
mod copy_count;
mod family;
mod model;
mod numbers;
pub(crate) mod orbits;
mod play;
mod position;
mod set_table;
mod sets;
mod setup;
#[cfg(test)]
mod shorthand;
mod state;
#[cfg(test)]
mod tests;
mod visitor;

pub(crate) use automorphisms::orbit;
pub(crate) use cell_set::{CellSet, cell_set, cells_of};
pub(crate) use copy_count::CopyCount;
pub(crate) use family::Family;
pub(crate) use model::{CellPermutation, Model};
pub(crate) use play::trivial_bounds;
pub use position::Move;
pub(crate) use position::Position;
