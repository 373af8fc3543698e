//! The limit of g(n, H, F) / n for connected H and F, from two finite games.
//!
//! Nothing here is trusted. Each search gives a step of a certificate, which is checked before use.

mod gadget;
mod invariant;
mod large;
mod small;

pub(crate) use gadget::Gadgets;
pub(crate) use invariant::Invariants;
pub(crate) use small::MOST_ORDER;
