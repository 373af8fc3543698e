//! Two simple players to try a strategy against. Each can take either side.

use std::cmp::Reverse;

use itertools::Itertools;
use rand::rngs::SmallRng;
use rand::{Rng, SeedableRng};
use rustc_hash::FxHashMap;

use super::board::{Edge, EdgeSet, SparseBoard};
use super::copies::CopyCounter;
use crate::budget::{Budget, PollCounter};
use crate::error::Halt;
use crate::spec::Player;

/// A list of all edges, from which a drawn one is removed by putting the last in its place.
enum Deck {
    /// Only the places that do not hold the edge of their own number. Blocker never needs more,
    /// since nearly every edge that she draws is free.
    Sparse(FxHashMap<u32, Edge>),
    Dense(Vec<[u16; 2]>),
}

/// The list is written out when one place in this many has been changed.
const DENSE_FROM: usize = 256;

/// Claims a uniformly random edge among those allowed.
pub(super) struct Random {
    rng: SmallRng,
    /// Every edge that may be claimed, and some that no longer may.
    untried: Deck,
    left: usize,
}

impl Random {
    pub(super) fn new(board: &SparseBoard, seed: u64) -> Self {
        Self {
            rng: SmallRng::seed_from_u64(seed),
            untried: Deck::Sparse(FxHashMap::default()),
            left: board.order() * (board.order() - 1) / 2,
        }
    }

    pub(super) fn choose(
        &mut self,
        board: &SparseBoard,
        poll: &mut PollCounter,
    ) -> Result<Option<Edge>, Halt> {
        while self.left > 0 {
            poll.step()?;
            self.write_out_if_crowded(board, poll)?;
            let edge = self.draw();
            if board.allows(edge) {
                return Ok(Some(edge));
            }
        }
        Ok(None)
    }

    fn draw(&mut self) -> Edge {
        let drawn = self.rng.random_range(..self.left);
        self.left -= 1;
        match &mut self.untried {
            Deck::Dense(edges) => {
                let [u, v] = edges.swap_remove(drawn);
                Edge::new(u.into(), v.into())
            }
            Deck::Sparse(moved) => {
                let last = moved.remove(&(self.left as u32));
                let last = last.unwrap_or(Edge::numbered(self.left));
                if drawn == self.left {
                    return last;
                }
                (moved.insert(drawn as u32, last)).unwrap_or(Edge::numbered(drawn))
            }
        }
    }

    fn write_out_if_crowded(
        &mut self,
        board: &SparseBoard,
        poll: &mut PollCounter,
    ) -> Result<(), Halt> {
        if let Deck::Sparse(moved) = &self.untried
            && moved.len() > self.left / DENSE_FROM
        {
            let compact = |edge: Edge| edge.ends().map(|v| v as u16);
            let mut edges = Vec::with_capacity(self.left);
            for edge in board.edges().take(self.left) {
                poll.step()?;
                edges.push(compact(edge));
            }
            for (&place, &edge) in moved {
                edges[place as usize] = compact(edge);
            }
            self.untried = Deck::Dense(edges);
        }
        Ok(())
    }
}

/// Claims the edge that would score most for Constructor at once, and of those
/// the one at his busiest vertices. To take linear time it looks only around
/// Constructor's last edge and at his vertices of highest degree.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Greedy {
    /// Edges found closed to Constructor, which they stay.
    closed: EdgeSet,
    /// Vertices at which every edge is closed.
    finished: Vec<bool>,
}

/// How many vertices it looks at in each of those places.
const BREADTH: usize = 3;

impl Greedy {
    pub(super) fn new(board: &SparseBoard) -> Self {
        Self {
            closed: EdgeSet::new(board.order()),
            finished: vec![false; board.order()],
        }
    }

    fn is_open(&mut self, board: &SparseBoard, edge: Edge) -> bool {
        if !self.closed.contains(edge) && !board.is_legal(edge) {
            self.closed.flip(edge);
        }
        !self.closed.contains(edge)
    }

    pub(super) fn choose(
        &mut self,
        board: &SparseBoard,
        counter: &CopyCounter,
        budget: &Budget,
    ) -> Result<Option<Edge>, Halt> {
        let n = board.order();
        let last_red = board.moves_of(Player::Red).next_back();
        let around = |v| board.red(v).iter().copied().take(BREADTH).chain([v]);
        let nearby = last_red.into_iter().flat_map(Edge::ends).flat_map(around);
        let unfinished = |&v: &usize| !self.finished[v];
        let busiest = (0..n).filter(unfinished);
        let busiest = busiest.k_largest_by_key(BREADTH, |&v| (board.degree(v), Reverse(v)));
        let focus = nearby.filter(unfinished).chain(busiest).unique();
        let focus = focus.collect_vec();

        let mut candidates = Vec::from_iter(board.first_legal());
        for (&u, &v) in focus.iter().tuple_combinations() {
            candidates.extend(Some(Edge::new(u, v)).filter(|&edge| self.is_open(board, edge)));
        }
        for &u in &focus {
            // One partner of each degree stands for the others.
            let mut seen = vec![false; n];
            for v in (0..n).filter(|&v| v != u) {
                let (edge, seen) = (Edge::new(u, v), &mut seen[board.degree(v)]);
                if !*seen && !self.finished[v] && self.is_open(board, edge) {
                    *seen = true;
                    candidates.push(edge);
                }
            }
            self.finished[u] = !seen.contains(&true);
        }
        let mut best = None;
        for edge in candidates {
            budget.check()?;
            let busy: usize = edge.ends().map(|v| board.degree(v)).iter().sum();
            best = best.max(Some((counter.gain(board, edge), busy, Reverse(edge))));
        }
        Ok(best.map(|(.., Reverse(edge))| edge))
    }
}
