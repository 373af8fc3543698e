//! Many games, one row each.

mod answer;
pub(crate) mod benchmarks;
mod chart;
mod columns;
mod extremal_bound;
mod file_name;
mod format;
pub(crate) mod games;
mod matrix;
mod ratio;
mod records;
mod resume;
pub(crate) mod row;
mod sieve;
mod store;
pub(crate) mod tabulation;
