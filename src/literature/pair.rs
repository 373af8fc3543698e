//! Recognising patterns by isomorphism, so that P3, S2 and `0-1,0-2` are one graph.

use itertools::Itertools;

use crate::graph::Motif;
use crate::spec::Pattern;

/// The one graph that a family stands for on a board of `n` vertices, if there is one, in
/// canonical labels.
pub(crate) fn sole_motif(family: &[Pattern], n: usize) -> Option<Motif> {
    let motif = |pattern: &Pattern| {
        let Pattern::Graph(graph) = pattern else {
            return None;
        };
        // Isolated vertices can be ignored only where the board has room for them.
        let motif = Motif::of(graph).filter(|motif| graph.vertices() <= n.max(motif.order()))?;
        Some(motif.canonical())
    };
    family.iter().map(motif).all_equal_value().ok()?
}

fn max_degree(motif: &Motif) -> usize {
    motif.degrees().max().unwrap_or(0)
}

/// The number of leaves, if this is a star. An edge is the star with one leaf.
pub(crate) fn star(motif: &Motif) -> Option<usize> {
    let leaves = motif.order() - 1;
    (motif.is_tree() && max_degree(motif) == leaves).then_some(leaves)
}

/// The number of vertices, if this is a path.
pub(crate) fn path(motif: &Motif) -> Option<usize> {
    (motif.is_tree() && max_degree(motif) <= 2).then_some(motif.order())
}

/// The pairs H, F that the paper studies.
#[derive(Clone, PartialEq, Eq, Debug)]
pub(crate) enum Pair {
    /// The star with `leaves` leaves, in a graph of maximum degree `k >= leaves`.
    StarStar {
        leaves: usize,
        k: usize,
    },
    /// Any other tree that fits in a graph of maximum degree `k`.
    TreeStar {
        tree: Motif,
        k: usize,
    },
    P3P4,
    P4P5,
    K3P4,
    K3P5,
}

impl Pair {
    pub(crate) fn of(counted: &Motif, forbidden: &Motif) -> Option<Self> {
        if let Some(k) = star(forbidden).map(|leaves| leaves - 1) {
            let tree = counted.clone();
            let fits = tree.is_tree() && max_degree(&tree) <= k;
            return fits.then(|| match star(&tree) {
                Some(leaves) => Self::StarStar { leaves, k },
                None => Self::TreeStar { tree, k },
            });
        }
        let is_triangle = counted.degrees().eq([2, 2, 2]);
        match (path(counted), path(forbidden)?) {
            (Some(3), 4) => Some(Self::P3P4),
            (Some(4), 5) => Some(Self::P4P5),
            (None, 4) if is_triangle => Some(Self::K3P4),
            (None, 5) if is_triangle => Some(Self::K3P5),
            _ => None,
        }
    }
}
