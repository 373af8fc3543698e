//! The engines. Each answers "does Red reach k?", and none imports another.

mod cegar;
mod contest;
mod cpu;
mod decider;
mod deepening;
pub(crate) mod expand;
pub(crate) mod external;
mod forbidden;
pub(crate) mod hubs;
mod marks;
mod options;
mod order;
mod peers;
pub(crate) mod qbf;
mod search;
mod seat;
mod start;
mod team;
mod weights;

pub(crate) use decider::Decider;
pub(crate) use marks::Seniority;
pub(crate) use options::Options;
pub use options::{Abstraction, Engine};
pub(crate) use peers::{NAP, Parcel, Peers};
pub(crate) use start::{choose, start};
