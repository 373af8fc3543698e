//! Theorem 1.7: counting K3 while avoiding P5. Each triangle costs four vertices.

use itertools::Itertools;

use super::board::{Advice, Edge, SparseBoard, Vertex};

/// Constructor builds one small component after another, each inside five untouched vertices.
#[derive(Clone, PartialEq, Eq, Hash, Default)]
pub(super) enum Constructor {
    #[default]
    Looking,
    /// He holds the edge from the first of these vertices to the second.
    Building([Vertex; 5]),
    /// No five vertices are left with all their edges free.
    Done,
}

impl Constructor {
    pub(super) fn advise(&mut self, board: &SparseBoard) -> Advice {
        match *self {
            Self::Looking => {
                let blue_degree = |&v: &Vertex| board.blue(v).len();
                let isolated = board.isolated().sorted_by_key(blue_degree).collect_vec();
                let mut five = [0; 5];
                if find_untouched(board, &isolated, &mut five) {
                    *self = Self::Building(five);
                    return Advice::claim(five[0], five[1]);
                }
                *self = Self::Done;
                if isolated.len().pow(2) >= 25 * board.order() {
                    Advice::Stuck("no five isolated vertices have all their edges free")
                } else {
                    Advice::Any
                }
            }
            Self::Building(five @ [hub, _, ..]) => {
                let leaves = five[1..].iter().filter(|&&v| board.degree(v) > 0);
                if let Some(edge) = free_edge(board, leaves.copied()) {
                    *self = Self::Looking;
                    return Advice::Claim(edge);
                }
                // Blocker's one unforced move spoils at most two of the three spare
                // vertices for each other, so one of them always has all its edges.
                let (used, spare): (Vec<_>, Vec<_>) =
                    five.into_iter().partition(|&v| board.degree(v) > 0);
                let spoiled = |v: Vertex| five.iter().filter(|&&u| !board.is_free(u, v)).count();
                let is_usable = |&v: &Vertex| used.iter().all(|&u| board.is_free(u, v));
                let usable = spare.into_iter().filter(is_usable);
                match usable.min_by_key(|&v| spoiled(v)) {
                    Some(v) => Advice::claim(hub, v),
                    None => Advice::Stuck("the five vertices hold no further leaf"),
                }
            }
            Self::Done => Advice::Any,
        }
    }
}

/// Fills `found` with candidates that have only free edges between them.
fn find_untouched(board: &SparseBoard, candidates: &[Vertex], found: &mut [Vertex]) -> bool {
    let Some((slot, rest)) = found.split_first_mut() else {
        return true;
    };
    candidates.iter().enumerate().any(|(i, &v)| {
        *slot = v;
        let later = candidates[i + 1..].iter().copied();
        let later = later.filter(|&w| board.is_free(v, w)).collect_vec();
        later.len() >= rest.len() && find_untouched(board, &later, rest)
    })
}

fn free_edge(board: &SparseBoard, vertices: impl Iterator<Item = Vertex> + Clone) -> Option<Edge> {
    let mut pairs = vertices.tuple_combinations();
    let (u, v) = pairs.find(|&(u, v)| board.is_free(u, v))?;
    Some(Edge::new(u, v))
}

/// He covers all but 5√n vertices.
pub(super) fn constructor_bound(n: usize) -> u64 {
    ((n as f64 - 5.0 * (n as f64).sqrt()) / 4.0).ceil() as u64
}

/// Blocker answers inside every component of three or four vertices.
pub(super) fn blocker(board: &SparseBoard, last: Edge) -> Advice {
    let component = board.component(last.ends()[0]);
    if component.len() > 4 {
        return Advice::Any;
    }
    free_edge(board, component.into_iter()).into()
}
