//! The formats of a picture, and drawing in one of them.

use std::path::Path;

use super::panels::{self, Panel};
use super::scene::Scene;
use super::{dot, layout, svg, tikz};
use crate::error::{Result, refuse};
use crate::game::Move;
use crate::spec::{Game, Player};

/// The file formats of a picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PictureFormat {
    /// A standalone image.
    Svg,
    /// A `tikzpicture` to `\input`. It needs only `\usepackage{tikz}`.
    Tikz,
    /// A graph for Graphviz to lay out.
    Dot,
}

impl PictureFormat {
    /// The format that a file name asks for: `.svg`, `.tex` or `.tikz`, and `.dot` or `.gv`.
    pub fn of_path(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let extension = path.extension().unwrap_or_default().to_string_lossy();
        Ok(match extension.to_lowercase().as_str() {
            "svg" => Self::Svg,
            "tex" | "tikz" => Self::Tikz,
            "dot" | "gv" => Self::Dot,
            _ => refuse!(
                "{} names no picture format; end it with .svg, .tex or .dot",
                path.display()
            ),
        })
    }
}

/// The game's start position, and then `line` with its claims numbered.
pub(crate) fn draw(
    game: &Game,
    line: impl Iterator<Item = (Player, Move)>,
    title: &str,
    format: PictureFormat,
) -> String {
    let claims = line.filter_map(|(player, step)| Some((player, step.cell()?)));
    render(&layout::scene(game, &Vec::from_iter(claims), title), format)
}

/// Groups of small graphs, over a title and a caption.
pub(crate) fn draw_panels(
    groups: &[Vec<Panel>],
    title: String,
    caption: String,
    format: PictureFormat,
) -> String {
    render(&panels::scene(groups, title, caption), format)
}

fn render(scene: &Scene, format: PictureFormat) -> String {
    match format {
        PictureFormat::Svg => svg::render(scene),
        PictureFormat::Tikz => tikz::render(scene),
        PictureFormat::Dot => dot::render(scene),
    }
}
