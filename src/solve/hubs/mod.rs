//! Lower bounds from play around hubs.

mod bounder;
mod reduction;
mod result;
mod small_boards;

pub(crate) use bounder::Bounder;
pub use result::LowerBound;
