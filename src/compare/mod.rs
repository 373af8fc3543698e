//! Encodings against solvers: sizes, times, and whether they all agree.

mod comparison;
mod report;

pub use report::Comparison;
