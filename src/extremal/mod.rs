//! The most that Red could score with no opponent: ex(n, H, F) on K_n.

mod by_cells;
mod by_vertices;
mod number;
mod problem;
pub(crate) mod rado;

pub use number::Extremal;
