//! A picture, laid out but in no format yet.

use crate::spec::Player;

/// How a cell is drawn.
#[derive(Clone, Copy)]
pub(super) struct Claim {
    pub(super) owner: Option<Player>,
    /// Its place in playing order, from 1. Cells of the start position have none.
    pub(super) number: Option<usize>,
}

/// A point in pixels, with y growing downwards.
pub(super) type Pixel = [f64; 2];

/// A vertex of a graph board, or a cell of any other.
pub(super) struct Plate {
    pub(super) name: String,
    pub(super) at: Pixel,
    pub(super) half_width: f64,
    /// None for a vertex.
    pub(super) claim: Option<Claim>,
}

pub(super) struct Chord {
    pub(super) ends: [usize; 2],
    pub(super) claim: Claim,
    pub(super) number_at: Pixel,
}

/// A picture, laid out but in no format yet. Its texts are not escaped.
pub(super) struct Scene {
    pub(super) size: Pixel,
    pub(super) nodes: Vec<Plate>,
    /// Red's come last, to be drawn on top.
    pub(super) links: Vec<Chord>,
    /// The titles of panels, each with the panel's first node and its own place.
    pub(super) headings: Vec<(usize, String, Pixel)>,
    pub(super) title: String,
    /// The game, with every convention.
    pub(super) game: String,
    /// What the game calls Red and Blue.
    pub(super) roles: [&'static str; 2],
}

/// Half the height of a node, and of a move's number.
pub(super) const NODE: f64 = 13.0;
pub(super) const BADGE: f64 = 9.5;
/// From one line of the caption to the next.
pub(super) const LINE: f64 = 18.0;
/// A generous width of one character.
pub(super) const LETTER: f64 = 8.0;

/// Dark red and light blue differ in grey too.
pub(super) fn colour(player: Player) -> &'static str {
    player.select("B2182B", "2B7BBA")
}

/// Where the number of a cell that is not an edge goes.
fn below(node: &Plate) -> Pixel {
    [node.at[0], node.at[1] + NODE + BADGE + 3.0]
}

impl Scene {
    /// The title and the game, in lines that break after a space or a comma.
    pub(super) fn caption(&self) -> Vec<String> {
        let room = (self.size[0] / (LETTER - 1.0)).max(52.0) as usize;
        let mut lines = vec![self.title.clone(), String::new()];
        for piece in self.game.split_inclusive([' ', ',']) {
            let last = lines.len() - 1;
            match lines[last].chars().count() + piece.trim_end().chars().count() > room {
                true if piece != " " => lines.push(piece.to_owned()),
                _ => lines[last] += piece,
            }
        }
        lines
    }

    /// Both in one line.
    pub(super) fn description(&self) -> String {
        format!("{}; {}", self.title, self.game)
    }

    /// Every move's player, number and place.
    pub(super) fn numbers(&self) -> impl Iterator<Item = (Player, usize, Pixel)> {
        let on_links = self.links.iter().map(|link| (link.claim, link.number_at));
        let on_nodes = (self.nodes.iter()).filter_map(|node| Some((node.claim?, below(node))));
        (on_links.chain(on_nodes)).filter_map(|(claim, at)| Some((claim.owner?, claim.number?, at)))
    }
}
