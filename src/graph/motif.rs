//! Patterns as the searches see them.

use std::iter::successors;

use itertools::Itertools;

use super::anchored::{Anchored, Placement};

use super::labeller::Labeller;
use super::relabel::relabelled_rows;
use super::rows::{all_vertices, neighbours, reach};
use crate::cells::bits;
use crate::spec::{Graph, MAX_VERTICES, Pattern};

/// A graph with 2 to 64 vertices, none of them isolated.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub(crate) struct Motif(Box<[u64]>);

impl Motif {
    /// The one graph that `pattern` stands for on `n` vertices, if it is one and it fits.
    pub fn on_board(pattern: &Pattern, n: usize) -> Option<Self> {
        let edges: Vec<(usize, usize)> = match pattern {
            Pattern::Graph(graph) if graph.vertices() <= n => return Self::of(graph),
            Pattern::HamiltonCycle if n >= 3 => (0..n).circular_tuple_windows().collect(),
            Pattern::HamiltonPath => (0..n).tuple_windows().collect(),
            Pattern::PerfectMatching if n.is_multiple_of(2) => (0..n).tuples().collect(),
            _ => return None,
        };
        Self::from_edges(n, &edges)
    }

    /// The graph without its isolated vertices, unless that leaves none or too many.
    pub fn of(graph: &Graph) -> Option<Self> {
        Self::from_edges(graph.vertices(), graph.edges())
    }

    fn from_edges(vertices: usize, edges: &[(usize, usize)]) -> Option<Self> {
        let mut rank = vec![0; vertices];
        for &(u, v) in edges {
            (rank[u], rank[v]) = (1, 1);
        }
        let order = (rank.iter_mut()).fold(0, |used, rank| used + std::mem::replace(rank, used));
        (2..=MAX_VERTICES).contains(&order).then(|| {
            let mut rows = vec![0; order];
            for &(u, v) in edges {
                rows[rank[u]] |= 1 << rank[v];
                rows[rank[v]] |= 1 << rank[u];
            }
            Self(rows.into())
        })
    }

    /// Bit `v` of row `u` says that `uv` is an edge.
    pub fn rows(&self) -> &[u64] {
        &self.0
    }

    pub fn order(&self) -> usize {
        self.0.len()
    }

    pub fn degrees(&self) -> impl Iterator<Item = usize> {
        self.0.iter().map(|row| row.count_ones() as usize)
    }

    pub fn is_connected(&self) -> bool {
        let all = all_vertices(self.order());
        reach(&self.0, 1, all) == all
    }

    pub fn is_cycle(&self) -> bool {
        self.degrees().all(|degree| degree == 2) && self.is_connected()
    }

    pub fn is_tree(&self) -> bool {
        self.degrees().sum::<usize>() == 2 * (self.order() - 1) && self.is_connected()
    }

    /// The most edges that lie between two of its edges, if it is connected.
    pub fn span(&self) -> Option<usize> {
        let (all, mut span) = (all_vertices(self.order()), 0);
        for (v, &row) in self.0.iter().enumerate() {
            for u in bits(row & all_vertices(v)) {
                let mut balls = successors(Some(1 << u | 1 << v), |&ball| {
                    Some(ball | neighbours(&self.0, ball)).filter(|&wider| wider != ball)
                });
                let touches_all = |ball: u64| neighbours(&self.0, all & !ball) & !ball == 0;
                span = span.max(balls.position(touches_all)?);
            }
        }
        Some(span)
    }

    /// The same graph in labels that isomorphic motifs share.
    pub fn canonical(&self) -> Self {
        let mut labeller = Labeller::default();
        let labelling = labeller.label(&[&self.0]);
        Self(relabelled_rows(&self.0, &labelling.canonical))
    }

    /// The first motif of each isomorphism class, in order.
    pub fn distinct(motifs: Vec<Self>) -> Vec<Self> {
        motifs.into_iter().unique_by(Self::canonical).collect()
    }

    /// The placements of a search for all copies.
    pub fn placements(&self) -> Vec<Placement> {
        Anchored::nowhere(&self.0)
    }

    /// One search for each orbit of directed edges.
    pub fn anchorings(&self) -> Vec<Anchored> {
        Anchored::all_of(&self.0)
    }
}
