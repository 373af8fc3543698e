//! Theorem 2.1: building an almost k-regular graph while some edges are banned.
//!
//! In the paper's forbidden-neighbourhood game each vertex may, before every
//! move, be barred from up to C others. With C = 0 this is the star-star game.
//! Barring the vertices nearby keeps cycles long, which wins the tree-star game.

use std::cmp::Reverse;

use itertools::Itertools;

use super::board::{Advice, Edge, SparseBoard, Vertex};

/// The vertices that a vertex may not be joined to on this move. The relation is symmetric.
pub(super) type Bans<'a> = &'a dyn Fn(Vertex) -> Vec<Vertex>;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Phase {
    /// Lemma 2.2: raise every degree to k - 1, and fill the vertices that Blocker besieges.
    Levelling,
    /// Phases 2 and 3: match the open vertices that have most claimed edges among them.
    Thinning,
    /// Lemmas 2.4 and 2.5: match an end of each edge that Blocker claims.
    Matching,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Constructor {
    k: usize,
    /// The paper's C.
    most_bans: usize,
    phase: Phase,
}

/// How many vertices the theorem allows to end with degree k - 1.
pub(super) fn most_short(most_bans: usize) -> usize {
    most_bans.saturating_mul(4).saturating_add(2)
}

impl Constructor {
    pub(super) fn new(k: usize, most_bans: usize) -> Self {
        Self {
            k,
            most_bans,
            phase: Phase::Levelling,
        }
    }

    pub(super) fn advise(&mut self, board: &SparseBoard, bans: Bans) -> Advice {
        let open = (0..board.order()).filter(|&v| board.degree(v) < self.k);
        let open = open.collect_vec();
        if self.phase == Phase::Levelling {
            match self.level(board, &open, bans) {
                Some(advice) => return advice,
                None => self.phase = Phase::Thinning,
            }
        }
        match self.matching_edge(board, &open, bans) {
            Some(edge) => Advice::Claim(edge),
            None if open.len() <= most_short(self.most_bans) => Advice::Any,
            None => Advice::Stuck("no two vertices of degree k-1 can be joined"),
        }
    }

    /// The number of claimed edges that makes a vertex dangerous. The paper's
    /// n/(200k²) serves only where n is in the millions: below that it would
    /// call every vertex dangerous, so the threshold is kept above √n.
    fn danger(&self, n: usize) -> usize {
        (n / (200 * self.k * self.k)).max(self.k + n.isqrt())
    }

    /// The move of Lemma 2.2, or nothing once its goal is reached.
    fn level(&self, board: &SparseBoard, open: &[Vertex], bans: Bans) -> Option<Advice> {
        let claimed = |v: Vertex| board.degree(v) + board.blue(v).len();
        let urgency = |&v: &Vertex| (board.degree(v), Reverse(claimed(v)));
        let threshold = self.danger(board.order());
        let dangerous = open.iter().copied().filter(|&v| claimed(v) >= threshold);
        let is_low = |&v: &Vertex| board.degree(v) + 1 < self.k;
        let low = open.iter().copied().filter(is_low);
        let mut waiting = dangerous
            .sorted_by_key(|&v| Reverse(claimed(v)))
            .chain(low.sorted_by_key(urgency));
        let v = waiting.next()?;
        Some(match partners(board, open, bans, v).min_by_key(urgency) {
            Some(partner) => Advice::claim(v, partner),
            None => Advice::Stuck("a vertex that needs an edge has none left"),
        })
    }

    fn matching_edge(&mut self, board: &SparseBoard, open: &[Vertex], bans: Bans) -> Option<Edge> {
        // A vertex's load is its number of claimed edges to other open vertices.
        let is_open = |v: Vertex| board.degree(v) < self.k;
        let mut load = vec![0; board.order()];
        for &v in open {
            let neighbours = board.red(v).iter().chain(board.blue(v));
            load[v] = neighbours.filter(|&&w| is_open(w)).count();
        }
        let last = board.last_move().map(Edge::ends);
        let last = last.filter(|ends| ends.iter().all(|&v| is_open(v)));
        let just_hit = |v: Vertex| last.is_some_and(|ends| ends.contains(&v));

        // Both lemmas let Blocker start, so they speak of the graph before her last move.
        let before = || open.iter().map(|&v| load[v] - usize::from(just_hit(v)));
        let touched = before().filter(|&load| load > 0).count();
        let harmless = if self.most_bans == 0 { 1 } else { 3 };
        if self.most_bans.saturating_add(2 * touched) <= open.len()
            || before().all(|load| load <= harmless)
        {
            self.phase = Phase::Matching;
        }

        let answering = self.phase == Phase::Matching;
        let by_priority = |&v: &Vertex| Reverse((answering && just_hit(v), load[v]));
        let total: usize = load.iter().sum();
        let mut first = None;
        for x in open.iter().copied().sorted_by_key(by_priority) {
            let Some(y) = partners(board, open, bans, x).min_by_key(|&y| Reverse(load[y])) else {
                continue;
            };
            // Lemma 2.3: some pair carries at least twice the mean load.
            if answering || (load[x] + load[y]) * open.len() >= 2 * total {
                return Some(Edge::new(x, y));
            }
            first = first.or(Some(Edge::new(x, y)));
        }
        first
    }
}

/// The open vertices that `v` may be joined to.
fn partners(
    board: &SparseBoard,
    open: &[Vertex],
    bans: Bans,
    v: Vertex,
) -> impl Iterator<Item = Vertex> {
    let mut banned = vec![false; board.order()];
    for w in bans(v) {
        banned[w] = true;
    }
    let allowed = move |&w: &Vertex| !banned[w] && board.is_free(v, w);
    open.iter().copied().filter(allowed)
}

/// Blocker's part, from the remark before Theorem 1.3: she takes the edge that
/// would leave fewer than two vertices short of degree k.
pub(super) fn blocker(board: &SparseBoard, k: usize) -> Advice {
    let open = (0..board.order()).filter(|&v| board.degree(v) < k);
    let mut open = open.take(4).collect_vec();
    open.sort_by_key(|&v| Reverse(board.degree(v)));
    match open[..] {
        [x, y] | [x, y, _] if board.is_free(x, y) => Advice::claim(x, y),
        _ => Advice::Any,
    }
}
