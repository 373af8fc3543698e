//! Lower bounds from play around hubs.

mod bounder;
mod ladder;
mod reduction;
mod result;

pub(crate) use bounder::Bounder;
pub use result::LowerBound;
