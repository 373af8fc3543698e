//! What the user asked for, as validated data. It reads no text: that is for `parse`.

mod board;
mod builder;
mod cell;
mod equation;
mod game;
mod graph;
mod hypergraph;
mod limits;
mod listing;
mod pattern;
mod record;
mod rules;
mod usual_name;

pub(crate) use board::Board;
pub use builder::GameBuilder;
pub use cell::Cell;
pub use equation::Equation;
pub use game::Game;
pub use graph::Graph;
pub use hypergraph::Hypergraph;
pub(crate) use hypergraph::{CellIndex, Script, family};
pub(crate) use limits::{
    MAX_CELLS, MAX_COEFFICIENT, MAX_NESTING, MAX_ORDER, MAX_VARIABLES, MAX_VERTICES, check_order,
};
pub(crate) use listing::Listing;
pub use pattern::Pattern;
pub(crate) use pattern::{FAMILIES, FamilyWeight, family_name};
pub(crate) use record::check_version;
pub use rules::{Bias, Player, Rules};
