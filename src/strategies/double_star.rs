//! Theorem 1.6: counting P4 while avoiding P5. Constructor builds a double star.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::board::{Advice, Edge, SparseBoard, Vertex};
use super::two_stars::{HUBS, pair_hubs};

/// The number of leaves at one hub that ends Constructor's first stage.
fn first_stage_leaves(n: usize) -> usize {
    (3 * n.saturating_sub(2)).div_ceil(7)
}

/// Constructor joins the hubs and pairs their edges until one has 3/7 of the
/// leaves. Then he takes what he can at the other hub, and last at the first.
#[derive(Clone, PartialEq, Eq, Hash, Default)]
pub(super) struct Constructor {
    /// The hub that ended the first stage.
    leader: Option<Vertex>,
}

impl Constructor {
    pub(super) fn advise(&mut self, board: &SparseBoard) -> Advice {
        if board.last_move().is_none() {
            return Advice::claim(HUBS[0], HUBS[1]);
        }
        let grown = |&hub: &Vertex| board.degree(hub) > first_stage_leaves(board.order());
        self.leader = self.leader.or(HUBS.into_iter().find(grown));
        match self.leader {
            None => pair_hubs(board),
            Some(leader) => board.spoke(1 - leader).or(board.spoke(leader)).into(),
        }
    }
}

/// The proof's count for Constructor, with the rounding that it leaves out.
///
/// After the second stage the other hub has `u0` leaves, and Blocker holds one
/// edge of `u1` vertices and both edges of the rest. She paid for those with at
/// most `u0 + 1` moves, and Constructor gets half of the `u1`.
pub(super) fn constructor_bound(n: usize) -> u64 {
    let first = first_stage_leaves(n);
    let rest = n.saturating_sub(2) - first;
    let score = |u1: usize| {
        let u0 = (2 * rest).saturating_sub(u1 + 1).div_ceil(3);
        let u0 = u0.max(u1.saturating_sub(1));
        (u0 + u1 <= rest).then_some((first + u1.div_ceil(2)) * u0)
    };
    (0..=rest).filter_map(score).min().unwrap_or(0) as u64
}

/// The proof's count for Blocker: its inequality (6) puts n + √n in the place of n.
pub(super) fn blocker_bound(n: usize) -> u64 {
    let stretched = n as f64 + (n as f64).sqrt();
    (4.0 * stretched * stretched / 23.0) as u64
}

/// Blocker keeps large stars apart, and makes every second leaf on the smaller
/// side of a double star cost a vertex.
#[derive(Clone, PartialEq, Eq, Hash, Default)]
pub(super) struct Blocker {
    /// For the middle edge of a double star, the edge that would cut a vertex off from it.
    pending: BTreeMap<Edge, Edge>,
}

impl Blocker {
    pub(super) fn advise(&mut self, board: &SparseBoard, last: Edge) -> Advice {
        if let Some(centre) = board.star_centre(last) {
            let member = (0..board.order())
                .filter(|&v| board.is_star_centre(v) && board.is_free(centre, v))
                .min_by_key(|&v| Reverse(board.degree(v)));
            let between = member.map(|v| Edge::new(centre, v));
            return between.or(board.spoke(centre)).into();
        }
        let mut inner = board.component(last.ends()[0]);
        inner.retain(|&v| board.degree(v) > 1);
        inner.sort_by_key(|&v| board.degree(v));
        let [small, large] = inner[..] else {
            return Advice::Any;
        };
        let middle = Edge::new(small, large);
        if let Some(edge) = self.pending.remove(&middle).filter(|&e| board.allows(e)) {
            return Advice::Claim(edge);
        }
        let open = board.isolated().filter(|&w| board.is_free(small, w));
        let Some(w) = open.min_by_key(|&w| board.is_free(large, w)) else {
            return Advice::Any;
        };
        if board.is_free(large, w) {
            self.pending.insert(middle, Edge::new(large, w));
        }
        Advice::claim(small, w)
    }
}
