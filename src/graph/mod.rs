//! Graphs on at most 64 vertices, as rows of bits: relabelling, twins, canonical labels, and
//! the search for copies of a pattern through a given edge.

mod anchored;
mod connected;
mod labeller;
mod motif;
mod partition;
mod relabel;
mod rows;
mod shape;
#[cfg(test)]
mod tests;
mod tree;
mod twins;

pub(crate) use anchored::{Anchored, Chosen, EachCopy, Placement};
pub(crate) use labeller::{Labeller, Labelling};
pub(crate) use motif::Motif;
pub(crate) use partition::mix;
pub(crate) use relabel::{IDENTITY, Images, Permutation, Relabel, image, inverse, relabelled_rows};
pub(crate) use rows::{
    Rows, all_vertices, dense_rows_of, earlier_neighbours, edge, ends, join_earlier, neighbours,
    reach, rows_of, vertices_of,
};
pub(crate) use shape::Shape;
pub(crate) use twins::twin_classes;

pub(crate) use crate::spec::MAX_VERTICES;
