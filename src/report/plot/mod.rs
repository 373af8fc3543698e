//! Line plots, as SVG or TikZ.

mod data;
mod format;
mod svg;
mod tikz;

pub(crate) use data::{Plot, Point, Scale, Series};
pub(crate) use svg::svg_document;
