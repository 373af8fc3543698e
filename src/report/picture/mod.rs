//! Pictures of a played game. Line style and shape tell the players apart, so colour is a help
//! and never a need.

mod dot;
mod format;
mod layout;
mod panels;
mod scene;
mod svg;
mod tikz;

pub use format::PictureFormat;
pub(crate) use format::{draw, draw_panels};
pub(crate) use panels::Panel;
