//! Finds the copies of a family of graphs that pass through one edge.

use std::ops::ControlFlow::{self, Continue};
use std::sync::OnceLock;

use super::visitor::{Detail, POLL_PERIOD, Visitor};
use crate::bounds::Score;
use crate::budget::PollCounter;
use crate::cells::bits;
use crate::error::Halt;
use crate::graph::{Anchored, EachCopy, Motif, Rows, all_vertices, edge, ends, neighbours, reach};
use crate::spec::{Cell, Pattern};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Cycles {
    None,
    Odd,
    All,
}

impl Cycles {
    fn includes(self, length: usize) -> bool {
        self == Self::All || self == Self::Odd && length % 2 == 1
    }
}

/// A family of graphs in K_n. No copy belongs to two of its parts.
pub(super) struct Copies {
    /// The vertices of the board.
    all: u64,
    /// Each with its searches, which are planned on first use.
    motifs: Vec<(Motif, OnceLock<Vec<Anchored>>)>,
    cycles: Cycles,
    spanning_trees: bool,
}

impl Copies {
    pub fn new(n: usize, patterns: &[Pattern]) -> Self {
        let cycles = match n {
            3.. if patterns.contains(&Pattern::Cycles) => Cycles::All,
            3.. if patterns.contains(&Pattern::OddCycles) => Cycles::Odd,
            _ => Cycles::None,
        };
        let spanning_trees = n >= 2 && patterns.contains(&Pattern::SpanningTree);
        let motifs = (patterns.iter())
            .filter_map(|pattern| Motif::on_board(pattern, n))
            .filter(|motif| !(motif.is_cycle() && cycles.includes(motif.order())))
            .filter(|motif| !(motif.is_tree() && spanning_trees && motif.order() == n));
        let motifs = Motif::distinct(motifs.collect()).into_iter();
        Self {
            all: all_vertices(n),
            motifs: motifs.map(|motif| (motif, OnceLock::new())).collect(),
            cycles,
            spanning_trees,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.motifs.is_empty() && self.cycles == Cycles::None && !self.spanning_trees
    }

    /// A lower bound on the copies in `rows`, found without a search. Each set of vertices of a
    /// clique spans a copy of any motif of that order, and two sets never span the same one.
    pub fn fewest(&self, rows: &Rows) -> Score {
        let (mut candidates, mut clique) = (self.all, 0);
        while let Some(v) = bits(candidates).max_by_key(|&v| (rows[v] & candidates).count_ones()) {
            candidates &= rows[v];
            clique += 1;
        }
        let subsets = |size| {
            (0..size).fold(1, |count, i| {
                count * u128::saturating_sub(clique, i) / (i + 1)
            })
        };
        let orders = self.motifs.iter().map(|(motif, _)| motif.order() as u128);
        let each = orders.map(|order| subsets(order) as Score);
        each.fold(0, Score::saturating_add)
    }

    /// Whether [`count_through`](Self::count_through) works.
    pub fn has_only_motifs(&self) -> bool {
        self.cycles == Cycles::None && !self.spanning_trees
    }

    /// The number of copies in `rows` that use `edge`, which must be there.
    pub fn count_through(
        &self,
        rows: &Rows,
        edge: Cell,
        poll: &mut PollCounter,
    ) -> Result<Score, Halt> {
        let ((u, v), mut count) = (ends(edge.index()), 0);
        for (motif, searches) in &self.motifs {
            for search in searches.get_or_init(|| motif.anchorings()) {
                count += search.count(rows, (u, v), self.all & !(1 << u | 1 << v), poll)?;
            }
        }
        Ok(count)
    }

    /// Visits the copies in `rows` that use `edge`, which must be there. Unless the visitor
    /// stops it, `rows` ends as it began.
    pub fn through(
        &self,
        rows: &mut Rows,
        edge: Cell,
        detail: Detail,
        visit: &mut Visitor,
    ) -> ControlFlow<()> {
        let (u, v) = edge.ends();
        let mut walk = Walk {
            all: self.all,
            copy: vec![edge],
            steps: 0,
            detail,
            visit,
        };
        let others = self.all & !(1 << u | 1 << v);
        for (motif, searches) in &self.motifs {
            for search in searches.get_or_init(|| motif.anchorings()) {
                search.each_copy(rows, (u, v), others, &mut walk)?;
            }
        }
        if self.cycles != Cycles::None {
            rows.toggle((u, v));
            if self.cycles == Cycles::All || may_join_evenly(&rows[..], u, v) {
                walk.close_cycle(&rows[..], u, v, others, self.cycles)?;
            }
            rows.toggle((u, v));
        }
        if self.spanning_trees && reach(&rows[..], 1, self.all) == self.all {
            walk.grow_tree(rows, self.all & !others)?;
        }
        Continue(())
    }
}

/// Whether a walk of even length joins `u` and `v`. Without one, `uv` closes no odd cycle.
fn may_join_evenly(rows: &[u64], u: usize, v: usize) -> bool {
    let (mut seen, mut frontier) = (1 << u, 1 << u);
    while frontier != 0 {
        frontier = neighbours(rows, neighbours(rows, frontier)) & !seen;
        seen |= frontier;
    }
    seen >> v & 1 == 1
}

/// One search through one edge.
struct Walk<'a, 'b> {
    all: u64,
    /// The edges so far, the given one first.
    copy: Vec<Cell>,
    steps: u32,
    detail: Detail,
    visit: &'a mut Visitor<'b>,
}

impl EachCopy for Walk<'_, '_> {
    fn step(&mut self) -> ControlFlow<()> {
        self.steps = self.steps.wrapping_add(1);
        if self.steps.is_multiple_of(POLL_PERIOD) {
            (self.visit)(None)?;
        }
        Continue(())
    }

    fn copy(&mut self, edges: impl Iterator<Item = (usize, usize)>) -> ControlFlow<()> {
        if self.detail == Detail::Cells {
            edges.for_each(|(u, v)| self.copy.push(Cell::new(edge(u, v))));
        }
        (self.visit)(Some(&self.copy))?;
        self.copy.truncate(1);
        Continue(())
    }
}

impl Walk<'_, '_> {
    /// Extends a path that has come to `at` until it meets `goal`, where it began.
    fn close_cycle(
        &mut self,
        rows: &[u64],
        at: usize,
        goal: usize,
        unused: u64,
        wanted: Cycles,
    ) -> ControlFlow<()> {
        if at == goal {
            if wanted.includes(self.copy.len()) {
                (self.visit)(Some(&self.copy))?;
            }
            return Continue(());
        }
        self.step()?;
        for next in bits(rows[at] & reach(rows, 1 << goal, unused)) {
            self.copy.push(Cell::edge(at, next));
            self.close_cycle(rows, next, goal, unused & !(1 << next), wanted)?;
            self.copy.pop();
        }
        Continue(())
    }

    /// Extends a tree on the vertices `inside`: an edge that leaves it is either used or removed
    /// (Gabow and Myers). The graph stays connected, so every branch ends in a spanning tree.
    fn grow_tree(&mut self, rows: &mut Rows, inside: u64) -> ControlFlow<()> {
        if inside == self.all {
            return (self.visit)(Some(&self.copy));
        }
        let before = &rows.clone();
        let leaving = bits(inside).flat_map(|u| bits(before[u] & !inside).map(move |v| (u, v)));
        for (u, v) in leaving {
            self.copy.push(Cell::edge(u, v));
            self.grow_tree(rows, inside | 1 << v)?;
            self.copy.pop();
            rows.toggle((u, v));
            if reach(&rows[..], inside, self.all) != self.all {
                break;
            }
        }
        rows.clone_from(before);
        Continue(())
    }
}
