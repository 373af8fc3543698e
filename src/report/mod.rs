//! Output formats: escaping, tables, plots and pictures. Nothing here solves a game.

pub(crate) mod escape;
pub(crate) mod phrase;
pub(crate) mod picture;
pub(crate) mod plot;
mod rate;
pub(crate) mod sheet;
