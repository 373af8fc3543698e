//! From a game to a formula. The folder `encodings/` explains each encoding.

mod assemble;
mod binary;
mod classes;
mod corrective;
mod counter;
mod direct;
mod encoder;
mod expansion;
mod opening;
mod pairing;
mod question;
mod recipe;
mod schedule;
mod sets;

pub(crate) use encoder::Encoder;
pub(crate) use expansion::expand;
pub(crate) use question::Question;
pub(crate) use recipe::FormulaFormat;
pub use recipe::{Counter, Encoding, Recipe};
