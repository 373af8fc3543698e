//! Checks the steps about play around hubs.
//!
//! `blow_up` counts copies and `census` applies that to H and F. `offer` says when one position
//! has all that another needs. `plans` has the conditions on each step.

mod blow_up;
mod census;
mod offer;
mod plans;
mod terms;
#[cfg(test)]
mod tests;

pub(super) use plans::HubChecker;
pub(crate) use terms::HubTerms;
