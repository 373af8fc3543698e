//! Picks an engine and searches for the value.

mod aiger;
mod answer;
mod checkpoint;
mod destination;
mod drat;
mod formulas;
mod hubs;
mod least_bias;
mod least_n;
mod proof;
mod ranks;
mod rates;
mod same_game;
mod scan;
mod section;
mod session;
mod solution;
mod solver;
mod thresholds;
mod union;
mod verify;

pub(crate) use destination::Destination;
pub(crate) use hubs::Bounder;
pub use hubs::LowerBound;
pub use least_bias::BiasScan;
pub use least_n::Scan;
pub(crate) use proof::Proof;
pub use ranks::Ranks;
pub(crate) use scan::check_score;
pub(crate) use session::{Goal, Session};
pub use solution::Solution;
pub use solver::Solver;
