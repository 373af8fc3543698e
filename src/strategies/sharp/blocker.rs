//! Blocker attacks only a double star that has most of the leaves.

use itertools::Itertools;

use crate::strategies::board::{Advice, Edge, SparseBoard, Vertex};

/// She forgets the leaves of a double star once it cannot grow. The other vertices are *live*.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(in crate::strategies) struct Blocker {
    pub(super) retired: Vec<bool>,
}

impl Blocker {
    pub fn new(n: usize) -> Self {
        let retired = vec![false; n];
        Self { retired }
    }

    pub fn advise(&mut self, board: &SparseBoard) -> Advice {
        while let Some([a, b]) = self.dominant_pair(board) {
            if board.is_free(a, b) {
                return Advice::claim(a, b);
            }
            if !board.red(a).contains(&b) {
                break;
            }
            let is_lighter = self.load(board, a, b) <= self.load(board, b, a);
            let [u, v] = if is_lighter { [a, b] } else { [b, a] };
            // Either claim lowers the load by 2 or more. One vertex is cut off before the next.
            let half_cut =
                (board.isolated()).find(|&z| !board.is_free(z, u) && board.is_free(z, v));
            if let Some(edge) = half_cut.map(|z| Edge::new(z, v)).or_else(|| board.spoke(u)) {
                return Advice::Claim(edge);
            }
            for &z in board.red(u).iter().chain(board.red(v)) {
                self.retired[z] |= board.degree(z) == 1;
            }
        }
        Advice::Any
    }

    fn live(&self) -> impl Iterator<Item = Vertex> {
        self.retired.iter().positions(|&is_retired| !is_retired)
    }

    /// Two vertices with a and b live leaves are dominant if a + b + min(a, b) > T + 1, where T
    /// live vertices are not isolated. Only the two with most leaves can be.
    fn dominant_pair(&self, board: &SparseBoard) -> Option<[Vertex; 2]> {
        let (mut leaves, mut touched) = (vec![0; board.order()], 0);
        for z in self.live() {
            touched += usize::from(board.degree(z) > 0);
            if let &[hub] = board.red(z) {
                leaves[hub] += 1;
            }
        }
        let hubs = (0..board.order()).filter(|&v| leaves[v] > 0);
        let [most, second] = hubs.k_largest_by_key(2, |&v| leaves[v]).collect_array()?;
        (leaves[most] + 2 * leaves[second] > touched + 1).then_some([second, most])
    }

    /// A move of Constructor's adds at most 2 to this.
    fn load(&self, board: &SparseBoard, u: Vertex, v: Vertex) -> usize {
        let weight = |z: Vertex| match *board.red(z) {
            [hub] if hub == u => 6,
            [hub] if hub == v => 4,
            [_, ..] => 1,
            [] if board.is_free(z, u) => 4,
            [] if board.is_free(z, v) => 2,
            [] => 0,
        };
        self.live().map(weight).sum()
    }
}
