//! The strategies in the proofs of "The Constructor-Blocker Game", and two sharper ones, as programs.
//!
//! They run on their own sparse board, far beyond the sizes that can be solved.

mod best_response;
mod board;
mod contestant;
mod copies;
mod double_star;
mod duel;
mod embedding;
mod opponents;
mod regular;
mod report;
mod sharp;
#[cfg(test)]
mod tests;
mod theorem;
mod triangles;
mod two_stars;

pub use contestant::Contestant;
pub use duel::Duel;
