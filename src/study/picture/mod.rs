//! Pictures of a played game. Line style and shape tell the players apart, so colour is a help
//! and never a need.

mod dot;
mod layout;
mod svg;
mod tikz;

use std::path::Path;

use crate::error::{Result, refuse};
use crate::spec::{Cell, Game, Player};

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

/// How a cell is drawn.
#[derive(Clone, Copy)]
struct Claim {
    owner: Option<Player>,
    /// Its place in playing order, from 1. Cells of the start position have none.
    number: Option<usize>,
}

/// A point in pixels, with y growing downwards.
type Point = [f64; 2];

/// A vertex of a graph board, or a cell of any other.
struct Node {
    name: String,
    at: Point,
    half_width: f64,
    /// None for a vertex.
    claim: Option<Claim>,
}

struct Link {
    ends: [usize; 2],
    claim: Claim,
    number_at: Point,
}

/// A picture, laid out but in no format yet. Its texts are not escaped.
struct Scene {
    size: Point,
    nodes: Vec<Node>,
    /// Red's come last, to be drawn on top.
    links: Vec<Link>,
    title: String,
    /// What the game calls Red and Blue.
    roles: [&'static str; 2],
}

/// Half the height of a node, and of a move's number.
const NODE: f64 = 13.0;
const BADGE: f64 = 9.5;
/// A generous width of one character.
const LETTER: f64 = 8.0;

/// Dark red and light blue differ in grey too.
fn colour(player: Player) -> &'static str {
    match player {
        Player::Red => "B2182B",
        Player::Blue => "2B7BBA",
    }
}

/// The game's start position, and then `line` with its moves numbered.
pub(super) fn draw(
    game: &Game,
    line: &[(Player, Cell)],
    title: &str,
    format: PictureFormat,
) -> String {
    let scene = layout::scene(game, line, title);
    match format {
        PictureFormat::Svg => svg::render(&scene),
        PictureFormat::Tikz => tikz::render(&scene),
        PictureFormat::Dot => dot::render(&scene),
    }
}
