//! The readers: everything that turns what people type and save into `spec`'s data.
//!
//! They are [`InputReader`], and the `FromStr` and `Deserialize` of its types. The checker uses none.

mod ambiguity;
mod argument;
mod cells;
mod code_lines;
mod coefficients;
mod counted;
mod edge_list;
mod edge_table;
mod equation;
mod fields;
mod foreign;
mod game_file;
mod graph6;
mod graph_file;
mod graph_name;
mod header;
mod inline;
mod inline_file;
mod input;
mod label;
mod lines;
mod matrix;
mod neighbours;
mod pg;
mod record;
mod rules;
mod text;

pub use input::InputReader;
pub(crate) use text::{keyword, plain};
