//! A part of Constructor's final graph, in counts and in words.

use std::fmt;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

/// What Constructor builds before he starts again on the clean vertices, or stops.
///
/// It displays in words, such as "a double star with 40 and 60 leaves".
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub(crate) enum HubStage {
    /// A graph in which every edge has an end at a hub. The hubs are numbered from 0.
    Hubs {
        /// The edges between hubs.
        edges: Vec<(usize, usize)>,
        /// Sets of hubs, each with the number of other vertices that are joined to exactly those.
        groups: Vec<(Vec<usize>, usize)>,
        /// Its copies of H.
        copies: u64,
    },
    /// Whatever an exact engine plays on a small board.
    Exact {
        /// The board's vertices.
        n: usize,
        /// The copies of H that he is sure of there.
        copies: u64,
    },
    /// One gadget after another, in place of hubs.
    Gadgets {
        /// The most vertices of one.
        n: usize,
        /// The copies of H that he is sure of in all.
        copies: u64,
    },
}

/// `a`, `a and b`, or `a, b and c`.
fn listed(items: impl IntoIterator<Item = impl fmt::Display>) -> String {
    let items = items.into_iter().collect_vec();
    match items.split_last() {
        Some((last, rest @ [_, ..])) => format!("{} and {last}", rest.iter().format(", ")),
        _ => items.iter().join(""),
    }
}

impl fmt::Display for HubStage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (edges, groups) = match self {
            Self::Exact { n, copies } => {
                let noun = if *copies == 1 { "copy" } else { "copies" };
                return write!(
                    f,
                    "a graph with at least {copies} {noun} of H within {n} vertices"
                );
            }
            Self::Gadgets { n, .. } => return write!(f, "gadgets of at most {n} vertices"),
            Self::Hubs { edges, groups, .. } => (edges, groups),
        };
        let has_only_leaves = groups.iter().all(|(hubs, _)| hubs.len() == 1);
        let leaves = groups.iter().map(|(_, size)| *size).sorted().collect_vec();
        let is_at = |g, h| groups.iter().all(|(hubs, _)| hubs[0] == g || hubs[0] == h);
        match (&edges[..], &leaves[..]) {
            _ if !has_only_leaves => {}
            ([_], []) | ([], [1]) => return f.write_str("an edge"),
            ([], [only]) => return write!(f, "a star with {only} leaves"),
            ([], _) => return write!(f, "stars with {} leaves", listed(&leaves)),
            (&[(g, h)], [only]) if is_at(g, h) => {
                return write!(f, "a star with {} leaves", only + 1);
            }
            (&[(g, h)], _) if is_at(g, h) => {
                return write!(f, "a double star with {} leaves", listed(&leaves));
            }
            _ => {}
        }
        let name = |hub: &usize| char::from(b'a' + *hub as u8);
        let between = edges.iter().map(|(g, h)| format!("{}{}", name(g), name(h)));
        let between = match edges.len() {
            0 => None,
            1 => Some(format!("the edge {}", listed(between))),
            _ => Some(format!("the edges {}", between.format(" "))),
        };
        let outer = groups.iter().map(|(hubs, size)| {
            let noun = match (hubs.len(), size) {
                (1, 1) => "leaf",
                (1, _) => "leaves",
                (_, 1) => "vertex",
                _ => "vertices",
            };
            format!("{size} {noun} at {}", hubs.iter().map(name).format("+"))
        });
        write!(f, "hubs with {}", listed(between.into_iter().chain(outer)))
    }
}
