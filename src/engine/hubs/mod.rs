//! Lower bounds on large boards, from Red's best play around a few hubs.
//!
//! If Red claims only edges at the hubs, the other vertices differ only in their edges to them. A
//! position is then Red's graph in counts (`figure`) and a count for each type of vertex
//! (`layout`). The search (`worker`) learns from each position a cone of such counts (`widen`),
//! which it keeps (`bucket`) for every later board and threshold (`driver`).
//!
//! Red may also stop, and start again on the *clean* vertices: those that he has not touched and
//! between which every edge is free. Each claim of Blue's away from the hubs costs him one of
//! them. If every forbidden graph is connected, none can lie across the old and the new part, so
//! he adds whatever that smaller board is known to give (`remainders`).
//!
//! Keeping only the least winning and the greatest losing points of a monotone game is the
//! antichain method for games on ordered states. Here they are found forwards, from one start.

mod bucket;
mod copies;
mod driver;
mod estimate;
mod figure;
mod layout;
mod line;
mod measures;
mod position;
mod proof;
mod remainders;
mod scope;
mod stage;
mod table;
#[cfg(test)]
mod tests;
mod widen;
mod worker;

pub(crate) use copies::Edges;
pub(crate) use driver::{HubEngine, HubRules, Task};
pub(crate) use figure::MAX_HUBS;
pub(crate) use stage::HubStage;
