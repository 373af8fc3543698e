//! Many small graphs in rows, each under a title.

use std::f64::consts::TAU;

use super::scene::{Chord, Claim, NODE, Plate, Scene};
use crate::graph::ends;
use crate::spec::Player;

const COLUMNS: usize = 4;

pub(crate) struct Panel {
    title: String,
    order: usize,
    edges: Vec<(usize, Claim)>,
}

impl Panel {
    /// Each edge is a cell, its owner and its number.
    pub fn new(
        title: String,
        order: u32,
        edges: impl Iterator<Item = (usize, Option<Player>, Option<usize>)>,
    ) -> Self {
        let edges = edges.map(|(cell, owner, number)| (cell, Claim { owner, number }));
        Self {
            title,
            order: order as usize,
            edges: edges.collect(),
        }
    }
}

/// Each group starts a row.
pub(super) fn scene(groups: &[Vec<Panel>], title: String, caption: String) -> Scene {
    let most = groups.iter().flatten().map(|panel| panel.order).max();
    let radius = 10.0 * most.unwrap_or(0).max(5) as f64;
    let (width, height) = (2.0 * (radius + NODE) + 30.0, 2.0 * (radius + NODE) + 44.0);
    let mut scene = Scene {
        size: [width * COLUMNS as f64, 0.0],
        nodes: Vec::new(),
        links: Vec::new(),
        headings: Vec::new(),
        title,
        game: caption,
        roles: ["Constructor", "Blocker"],
    };
    for row in groups.iter().flat_map(|group| group.chunks(COLUMNS)) {
        for (column, panel) in row.iter().enumerate() {
            let (left, top, first) = (width * column as f64, scene.size[1], scene.nodes.len());
            (scene.headings).push((first, panel.title.clone(), [left + 16.0, top + 18.0]));
            scene.nodes.extend((0..panel.order).map(|v| {
                let (sin, cos) = (TAU * v as f64 / panel.order as f64).sin_cos();
                Plate {
                    name: v.to_string(),
                    at: [
                        left + width / 2.0 + radius * sin,
                        top + height / 2.0 + 8.0 - radius * cos,
                    ],
                    half_width: NODE,
                    claim: None,
                }
            }));
            for &(cell, claim) in &panel.edges {
                let (u, v) = ends(cell);
                let (ends, is_side) = (
                    [first + u, first + v],
                    v - u == 1 || v - u + 1 == panel.order,
                );
                // Diagonals cross near their middles.
                let share = if is_side { 0.5 } else { 0.33 };
                let [from, to] = ends.map(|v| scene.nodes[v].at);
                let number_at = [0, 1].map(|axis| from[axis] + share * (to[axis] - from[axis]));
                scene.links.push(Chord {
                    ends,
                    claim,
                    number_at,
                });
            }
        }
        scene.size[1] += height;
    }
    scene
}
