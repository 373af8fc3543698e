//! A board for thousands of vertices, on which both graphs stay sparse.

use std::iter::successors;
use std::sync::Arc;

use itertools::Itertools;

use super::embedding::{Embedder, Host, Meter};
use crate::budget::{Budget, PollCounter};
use crate::error::{Error, Halt, Result};
use crate::spec::{Bias, Player};

pub(super) type Vertex = usize;

/// An edge of the complete graph, with its smaller end first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub(super) struct Edge(Vertex, Vertex);

impl Edge {
    pub(super) fn new(u: Vertex, v: Vertex) -> Self {
        Self(u.min(v), u.max(v))
    }

    pub(super) fn ends(self) -> [Vertex; 2] {
        [self.0, self.1]
    }

    /// Edges are numbered 01, 02, 12, 03 and so on.
    pub(super) fn index(self) -> usize {
        self.1 * (self.1 - 1) / 2 + self.0
    }

    pub(super) fn numbered(index: usize) -> Self {
        let high = (8 * index + 1).isqrt().div_ceil(2);
        Self(index - high * (high - 1) / 2, high)
    }

    fn next(self) -> Self {
        match self.0 + 1 < self.1 {
            true => Self(self.0 + 1, self.1),
            false => Self(0, self.1 + 1),
        }
    }
}

/// A bit for each edge of a complete graph.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct EdgeSet(Vec<u64>);

impl EdgeSet {
    pub(super) fn new(n: usize) -> Self {
        Self(vec![0; (n * n.saturating_sub(1) / 2).div_ceil(64)])
    }

    pub(super) fn contains(&self, edge: Edge) -> bool {
        self.0[edge.index() / 64] >> (edge.index() % 64) & 1 == 1
    }

    pub(super) fn flip(&mut self, edge: Edge) {
        self.0[edge.index() / 64] ^= 1 << (edge.index() % 64);
    }
}

/// The graph that Constructor must avoid.
#[derive(Clone, Debug)]
pub(super) enum Ban {
    /// The star with one leaf more than this.
    DegreeAbove(usize),
    /// The path on this many vertices, four or five.
    Path(usize),
    /// Any connected graph.
    Graph(Arc<Embedder>),
}

/// A game in progress. Constructor starts, and the players take turns.
pub(super) struct SparseBoard {
    forbidden: Ban,
    bias: Bias,
    pub(super) meter: Meter,
    claimed: EdgeSet,
    /// Constructor's neighbours of each vertex: first those that are not leaves.
    red: Vec<Vec<Vertex>>,
    blue: Vec<Vec<Vertex>>,
    /// The moves, each with the value that `first_legal` had before it.
    history: Vec<(Edge, Option<Edge>)>,
    first_legal: Option<Edge>,
}

impl SparseBoard {
    pub(super) fn new(n: usize, forbidden: Ban) -> Self {
        Self::biased(n, forbidden, Bias::default(), &Budget::default())
    }

    /// The `budget` is for its searches for copies.
    pub(super) fn biased(n: usize, forbidden: Ban, bias: Bias, budget: &Budget) -> Self {
        let mut board = Self {
            forbidden,
            bias,
            meter: Meter::new(budget),
            claimed: EdgeSet::new(n),
            red: vec![Vec::new(); n],
            blue: vec![Vec::new(); n],
            history: Vec::new(),
            first_legal: None,
        };
        board.first_legal = board.edges().find(|&edge| board.is_legal(edge));
        board
    }

    pub(super) fn order(&self) -> usize {
        self.red.len()
    }

    fn edges_from(&self, first: Edge) -> impl Iterator<Item = Edge> + use<> {
        let n = self.order();
        successors(Some(first), |edge| Some(edge.next())).take_while(move |edge| edge.1 < n)
    }

    pub(super) fn edges(&self) -> impl Iterator<Item = Edge> + use<> {
        self.edges_from(Edge(0, 1))
    }

    pub(super) fn moves(&self) -> impl DoubleEndedIterator<Item = Edge> + ExactSizeIterator {
        self.history.iter().map(|&(edge, _)| edge)
    }

    pub(super) fn last_move(&self) -> Option<Edge> {
        self.moves().next_back()
    }

    pub(super) fn constructor_moves(&self) -> bool {
        self.mover() == Player::Red
    }

    pub(super) fn mover(&self) -> Player {
        self.mover_at(self.history.len())
    }

    /// Who makes the move that comes after this many.
    fn mover_at(&self, moves: usize) -> Player {
        let [red, blue] = [Player::Red, Player::Blue].map(|player| u64::from(self.bias.of(player)));
        [Player::Red, Player::Blue][usize::from(moves as u64 % (red + blue) >= red)]
    }

    /// One player's edges, in playing order.
    pub(super) fn moves_of(&self, player: Player) -> impl DoubleEndedIterator<Item = Edge> {
        let own =
            (self.history.iter().enumerate()).filter(move |&(at, _)| self.mover_at(at) == player);
        own.map(|(_, &(edge, _))| edge)
    }

    /// Constructor's graph.
    pub(super) fn host(&self) -> Host<'_> {
        let (lists, meter) = (&self.red, &self.meter);
        Host { lists, meter }
    }

    /// The first edge that Constructor could claim. Without one the score is final.
    pub(super) fn first_legal(&self) -> Option<Edge> {
        self.first_legal
    }

    pub(super) fn red(&self, v: Vertex) -> &[Vertex] {
        &self.red[v]
    }

    pub(super) fn blue(&self, v: Vertex) -> &[Vertex] {
        &self.blue[v]
    }

    /// The degree in Constructor's graph.
    pub(super) fn degree(&self, v: Vertex) -> usize {
        self.red[v].len()
    }

    /// The vertices that are isolated in Constructor's graph.
    pub(super) fn isolated(&self) -> impl Iterator<Item = Vertex> {
        (0..self.order()).filter(|&v| self.degree(v) == 0)
    }

    pub(super) fn is_free(&self, u: Vertex, v: Vertex) -> bool {
        u != v && !self.claimed.contains(Edge::new(u, v))
    }

    /// Whether Constructor could claim the edge.
    pub(super) fn is_legal(&self, edge: Edge) -> bool {
        let Edge(u, v) = edge;
        self.is_free(u, v)
            && match self.forbidden {
                Ban::DegreeAbove(k) => self.degree(u) < k && self.degree(v) < k,
                Ban::Graph(ref graph) => !graph.completes(self.host(), [u, v]),
                Ban::Path(vertices) => {
                    let mut path = [u, v, 0, 0, 0];
                    let more = vertices - 2;
                    !(0..=more).any(|at_v| self.extends(&mut path, 2, [v, u], [at_v, more - at_v]))
                }
            }
    }

    /// Whether `path[..len]` can grow by `more[i]` vertices at `ends[i]`.
    fn extends(
        &self,
        path: &mut [Vertex],
        len: usize,
        ends: [Vertex; 2],
        more: [usize; 2],
    ) -> bool {
        let Some(side) = more.iter().position(|&steps| steps > 0) else {
            return true;
        };
        for &next in &self.red[ends[side]] {
            if path[..len].contains(&next) {
                continue;
            }
            let (mut ends, mut more) = (ends, more);
            (path[len], ends[side]) = (next, next);
            more[side] -= 1;
            if self.extends(path, len + 1, ends, more) {
                return true;
            }
            // Only leaves follow, and one leaf is as good as another.
            if self.degree(next) == 1 {
                break;
            }
        }
        false
    }

    /// Whether the player to move may claim the edge.
    pub(super) fn allows(&self, edge: Edge) -> bool {
        match self.mover() {
            Player::Red => self.is_legal(edge),
            Player::Blue => self.is_free(edge.0, edge.1),
        }
    }

    /// A program's choice, which must be a move that the board allows.
    pub(super) fn allowed(&self, choice: Option<Edge>) -> Result<Edge> {
        let number = self.history.len() + 1;
        let bug = || format!("move {number} is illegal; this is a bug in cbsolve");
        (choice.filter(|&edge| self.allows(edge))).ok_or_else(|| Error::failed(bug()))
    }

    pub(super) fn play(&mut self, edge: Edge, poll: &mut PollCounter) -> Result<(), Halt> {
        debug_assert!(self.allows(edge));
        let red = self.constructor_moves();
        let graph = if red { &mut self.red } else { &mut self.blue };
        graph[edge.0].push(edge.1);
        graph[edge.1].push(edge.0);
        if red {
            self.put_leaves_last(edge);
        }
        self.claimed.flip(edge);
        self.history.push((edge, self.first_legal));
        // An edge never becomes legal again, so a whole game scans the board once.
        let Some(first) = self.first_legal.take() else {
            return Ok(());
        };
        for edge in self.edges_from(first) {
            poll.step()?;
            if self.is_legal(edge) {
                self.first_legal = Some(edge);
                break;
            }
        }
        Ok(())
    }

    pub(super) fn undo(&mut self) {
        let Some((edge, first_legal)) = self.history.pop() else {
            return;
        };
        self.first_legal = first_legal;
        self.claimed.flip(edge);
        let red = self.constructor_moves();
        let graph = if red { &mut self.red } else { &mut self.blue };
        graph[edge.0].retain(|&v| v != edge.1);
        graph[edge.1].retain(|&v| v != edge.0);
        if red {
            self.put_leaves_last(edge);
        }
    }

    /// Restores the order of `red` after `edge` has come or gone.
    fn put_leaves_last(&mut self, edge: Edge) {
        let mut stale = edge.ends().to_vec();
        for end in edge.ends().into_iter().filter(|&end| self.degree(end) <= 2) {
            stale.extend(&self.red[end]);
        }
        for v in stale {
            let mut neighbours = std::mem::take(&mut self.red[v]);
            neighbours.sort_by_key(|&w| (self.degree(w) == 1, w));
            self.red[v] = neighbours;
        }
    }

    /// The vertices within `radius` of `centre` in Constructor's graph, nearest first.
    pub(super) fn ball(&self, centre: Vertex, radius: usize) -> Vec<Vertex> {
        let mut seen = vec![false; self.order()];
        seen[centre] = true;
        let (mut ball, mut done) = (vec![centre], 0);
        for _ in 0..radius {
            let shell = done..ball.len();
            if shell.is_empty() {
                break;
            }
            done = shell.end;
            for i in shell {
                for &next in &self.red[ball[i]] {
                    if !std::mem::replace(&mut seen[next], true) {
                        ball.push(next);
                    }
                }
            }
        }
        ball
    }

    /// The component of `v` in Constructor's graph, in increasing order.
    pub(super) fn component(&self, v: Vertex) -> Vec<Vertex> {
        self.ball(v, self.order()).into_iter().sorted().collect()
    }

    /// Whether `v` is the centre of a star component. An edge is centred at its smaller end.
    pub(super) fn is_star_centre(&self, v: Vertex) -> bool {
        match self.red[v][..] {
            [] => false,
            [only] => self.degree(only) == 1 && v < only,
            [first, ..] => self.degree(first) == 1,
        }
    }

    /// The centre of the star component that holds the red `edge`, if it lies in one.
    pub(super) fn star_centre(&self, edge: Edge) -> Option<Vertex> {
        edge.ends().into_iter().find(|&v| self.is_star_centre(v))
    }

    /// A free edge from `v` to an isolated vertex.
    pub(super) fn spoke(&self, v: Vertex) -> Option<Edge> {
        let leaf = self.isolated().find(|&w| self.is_free(v, w))?;
        Some(Edge::new(v, leaf))
    }
}

/// What a proof tells a player to do.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(super) enum Advice {
    Claim(Edge),
    /// The proof allows any move.
    Any,
    /// The proof's move does not exist, because n is too small. The text says what was missing.
    Stuck(&'static str),
}

impl Advice {
    pub(super) fn claim(u: Vertex, v: Vertex) -> Self {
        Self::Claim(Edge::new(u, v))
    }
}

impl From<Option<Edge>> for Advice {
    fn from(edge: Option<Edge>) -> Self {
        edge.map_or(Self::Any, Self::Claim)
    }
}
