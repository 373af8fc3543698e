//! An exact solver for claiming games on graphs and numbers.

mod cells;
mod symmetry;
