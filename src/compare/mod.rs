//! Encodings against solvers: sizes, times, and whether they all agree.

mod contender;
mod experiment;
mod instance;
mod ready;
mod report;
mod row;
mod tables;

pub use experiment::Experiment;
pub use report::Comparison;
