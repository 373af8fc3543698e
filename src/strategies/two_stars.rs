//! Theorem 1.5: counting P3 while avoiding P4. Constructor builds two stars.

use std::cmp::Reverse;

use itertools::Itertools;

use super::board::{Advice, Edge, SparseBoard, Vertex};

/// The centres of Constructor's stars.
pub(super) const HUBS: [Vertex; 2] = [0, 1];

/// Constructor's pairing: each other vertex has two edges to the hubs, and he gets one of them.
pub(super) fn pair_hubs(board: &SparseBoard) -> Advice {
    let loose = |v: Vertex| !HUBS.contains(&v) && board.degree(v) == 0;
    match board.last_move().map(Edge::ends) {
        Some([hub, x]) if HUBS.contains(&hub) && loose(x) => Advice::claim(1 - hub, x),
        _ => (board.isolated().find(|&y| loose(y)))
            .map_or(Advice::Any, |y| Advice::claim(HUBS[0], y)),
    }
}

/// Blocker answers each star at its centre, and breaks off once to keep two
/// unequal stars from covering every vertex.
#[derive(Clone, PartialEq, Eq, Hash, Default)]
pub(super) enum Blocker {
    #[default]
    Waiting,
    /// The proof's second case. Unless Constructor takes `partner` now, Blocker does.
    Balancing { centres: [Vertex; 2], partner: Edge },
    /// Only the basic strategy is left.
    Done,
}

impl Blocker {
    pub(super) fn advise(&mut self, board: &SparseBoard, last: Edge) -> Advice {
        match *self {
            Self::Waiting => match two_big_stars(board) {
                Some([large, small]) if board.degree(large) > board.degree(small) + 3 => {
                    *self = Self::Done;
                    let mut half_blocked = board.isolated().filter(|&x| !board.is_free(large, x));
                    match half_blocked.find(|&x| board.is_free(small, x)) {
                        Some(x) => Advice::claim(small, x),
                        // If she holds both edges of some vertex, that vertex is already lost.
                        None if board.isolated().any(|x| !board.is_free(large, x)) => {
                            basic(board, last)
                        }
                        None => Advice::Stuck("no vertex is left to cut off from both stars"),
                    }
                }
                Some(centres) => self.balance(board, centres, last),
                None => basic(board, last),
            },
            Self::Balancing { centres, partner } if last == partner => {
                self.balance(board, centres, last)
            }
            Self::Balancing { partner, .. } => {
                *self = Self::Done;
                match board.allows(partner) {
                    true => Advice::Claim(partner),
                    false => basic(board, last),
                }
            }
            Self::Done => basic(board, last),
        }
    }

    /// Offers an isolated vertex to the smaller star only.
    fn balance(&mut self, board: &SparseBoard, mut centres: [Vertex; 2], last: Edge) -> Advice {
        centres.sort_by_key(|&v| Reverse(board.degree(v)));
        let [large, small] = centres;
        let Some(y) = board.isolated().find(|&y| board.is_free(large, y)) else {
            *self = Self::Done;
            return basic(board, last);
        };
        let partner = Edge::new(small, y);
        *self = Self::Balancing { centres, partner };
        Advice::claim(large, y)
    }
}

/// The centres, larger first, if Constructor's graph is two stars of three leaves or more.
fn two_big_stars(board: &SparseBoard) -> Option<[Vertex; 2]> {
    let centres = (0..board.order())
        .filter(|&v| board.degree(v) >= 3)
        .sorted_by_key(|&v| Reverse(board.degree(v)))
        .collect_array()?;
    let edges = board.moves().len().div_ceil(2);
    (centres.map(|v| board.degree(v)).iter().sum::<usize>() == edges).then_some(centres)
}

fn basic(board: &SparseBoard, last: Edge) -> Advice {
    let centre = board.star_centre(last).filter(|&v| board.degree(v) >= 2);
    centre.and_then(|v| board.spoke(v)).into()
}
