//! Counting the copies of H that an edge would add to Constructor's graph.

use itertools::Itertools;

use super::board::{Edge, SparseBoard, Vertex};
use crate::arithmetic::binomial;
use crate::cells::bits;
use crate::graph::Motif;
use crate::literature::pair::star;

/// An order in which to place the vertices of a connected graph, starting with an edge.
/// For each vertex after those two, it lists the places of its earlier neighbours.
type Plan = Vec<Vec<usize>>;

pub(super) enum CopyCounter {
    Star {
        leaves: usize,
    },
    /// One plan for each edge in each direction.
    Connected {
        plans: Vec<Plan>,
        automorphisms: u64,
    },
}

impl CopyCounter {
    pub(super) fn new(motif: &Motif) -> Self {
        if let Some(leaves) = star(motif) {
            return Self::Star { leaves };
        }
        let arcs = (0..motif.order()).flat_map(|u| bits(motif.rows()[u]).map(move |v| [u, v]));
        let arcs = arcs.collect_vec();
        let plans = arcs.iter().map(|&arc| plan(motif, arc)).collect_vec();
        let lists = (0..motif.order()).map(|v| bits(motif.rows()[v]).collect_vec());
        let lists = lists.collect_vec();
        let onto = |arc: &[usize; 2]| embeddings(&plans[0], &mut arc.to_vec(), &|v| &lists[v]);
        Self::Connected {
            automorphisms: arcs.iter().map(onto).sum(),
            plans,
        }
    }

    /// The copies that `edge`, which Constructor does not hold, would complete.
    pub(super) fn gain(&self, board: &SparseBoard, edge: Edge) -> u64 {
        match self {
            Self::Star { leaves: 1 } => 1,
            Self::Star { leaves } => {
                let centred_at = |v| binomial(board.degree(v), leaves - 1) as u64;
                edge.ends().map(centred_at).iter().sum()
            }
            Self::Connected {
                plans,
                automorphisms,
            } => {
                let mut placed = edge.ends().to_vec();
                let count = |plan: &Plan| embeddings(plan, &mut placed, &|v| board.red(v));
                plans.iter().map(count).sum::<u64>() / automorphisms
            }
        }
    }

    pub(super) fn automorphisms(&self) -> u64 {
        match *self {
            Self::Star { leaves } => (1..=leaves.max(2) as u64).fold(1, u64::saturating_mul),
            Self::Connected { automorphisms, .. } => automorphisms,
        }
    }
}

fn plan(motif: &Motif, arc: [usize; 2]) -> Plan {
    let mut order = arc.to_vec();
    let mut plan = Plan::new();
    while let Some(next) = (order.iter())
        .flat_map(|&v| bits(motif.rows()[v]))
        .find(|v| !order.contains(v))
    {
        let is_neighbour = |v| bits(motif.rows()[next]).contains(v);
        plan.push(order.iter().positions(is_neighbour).collect());
        order.push(next);
    }
    plan
}

fn embeddings<'a>(
    plan: &[Vec<usize>],
    placed: &mut Vec<Vertex>,
    neighbours: &impl Fn(Vertex) -> &'a [Vertex],
) -> u64 {
    let Some((earlier, rest)) = plan.split_first() else {
        return 1;
    };
    let mut count = 0;
    for &v in neighbours(placed[earlier[0]]) {
        let joined = |&i: &usize| neighbours(v).contains(&placed[i]);
        if !placed.contains(&v) && earlier[1..].iter().all(joined) {
            placed.push(v);
            count += embeddings(rest, placed, neighbours);
            placed.pop();
        }
    }
    count
}
