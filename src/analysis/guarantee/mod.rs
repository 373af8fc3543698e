//! The exact guarantee of a strategy: the score when its opponent knows it and plays perfectly.

mod judge;
mod keys;
mod policy;
mod reach;
mod search;
#[cfg(test)]
mod tests;

pub use judge::{Guarantee, Mistake};
pub(crate) use policy::{Line, Policy, Sight};
pub use policy::{Recall, Strategy};
pub(crate) use search::Prunings;
