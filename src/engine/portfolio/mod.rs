//! Picks the engine for a game. Under `auto`, others get time slices beside it.

mod cegar;

mod deepening;
mod formula;
mod scheduler;
mod start;
#[cfg(test)]
mod tests;

pub(crate) use start::{choose, start};
