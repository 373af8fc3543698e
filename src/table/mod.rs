//! Many games, one row each.

mod answer;
mod chart;
mod columns;
pub(crate) mod conjecture;
mod extremal_bound;
pub(crate) mod family;
mod file_name;
mod format;
pub(crate) mod games;
mod layout;
pub(crate) mod manifest;
mod matrix;
mod quantity;
mod records;
pub(crate) mod row;
mod sieve;
mod store;
