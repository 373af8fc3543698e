//! Picks the engine for a game. Under `auto`, others get time slices beside it.

mod cegar;
#[cfg(test)]
mod cegar_tests;
mod deepening;
mod scheduler;
mod start;

pub(crate) use start::{choose, start};
