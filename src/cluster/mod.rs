//! Work for a cluster: independent jobs in a folder, and the merging of their results.
//!
//! A result is a certificate about one position. Merging finds each result's place by what it
//! proves and never by its name, so nothing in the folder has to be trusted.

mod jobs;
mod merge;
mod minimax;
mod splice;
mod tree;

pub use jobs::Jobs;
