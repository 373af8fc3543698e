//! Unfolds play around hubs, where a certificate counts vertices and a plain proof names them.

mod diagram;
mod matching;
mod plans;

pub(super) use plans::HubPlans;
