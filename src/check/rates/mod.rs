//! Checks the steps that hold for every n. `docs/plain-proofs.md` states the conditions, and
//! `lean/Cbcheck/Rate/` proves that they are enough.

mod gadget;
mod invariant;
mod large;
mod patterns;
mod rate;

pub(crate) use invariant::beside;
pub use rate::Rate;
