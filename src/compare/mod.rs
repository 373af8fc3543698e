//! Encodings against solvers: sizes, times, and whether they all agree.

mod comparison;
mod report;

pub use comparison::Comparison;
pub use report::ComparisonReport;
