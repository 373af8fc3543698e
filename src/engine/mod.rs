//! The engines. Each answers "does Red reach k?", and none imports another.
//!
//! `docs/architecture.md` says what each folder is.

mod alphabeta;
mod cegar;
mod classes;
mod cpu;
mod decider;
pub(crate) mod expand;
pub(crate) mod external;
mod forbidden;
pub(crate) mod hubs;
mod options;
mod order;
mod parallel;
mod portfolio;
pub(crate) mod qbf;
pub(crate) mod rates;
mod relevance;
pub(crate) mod tuning;
mod weights;

pub(crate) use decider::Decider;
pub use options::Engine;
pub(crate) use options::Options;
pub(crate) use parallel::marks::Seniority;
pub(crate) use parallel::peers::{Batch, NAP, Peers};
pub(crate) use portfolio::{choose, start};
