//! Extremal graphs on K_n, built a vertex at a time and up to isomorphism.
//!
//! If a graph on m vertices has c copies of H, each on at most h vertices, some vertex lies in at
//! most hc/m of them. Deleting it leaves at least c(m-h)/m copies and no F. So a graph with
//! enough copies ends a chain of graphs that all have enough, and only such chains are followed.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::problem::{BestSet, Problem};
use crate::bounds::Score;
use crate::cells::bits;
use crate::error::Result;
use crate::game::{CellSet, cells_of};
use crate::graph::{Labeller, relabelled_rows, rows_of};
use crate::spec::{Cell, Pattern};

/// The most vertices that the edges of one copy touch.
fn span(problem: &Problem, n: usize) -> usize {
    let touched = |pattern: &Pattern| match pattern {
        Pattern::Graph(graph) => {
            let ends = graph.edges().iter().flat_map(|&(u, v)| [u, v]);
            ends.unique().count()
        }
        _ => n,
    };
    let counted = problem.model.game().counted();
    counted.iter().map(touched).max().unwrap_or(n)
}

/// The fewest copies left when the best vertex of `m` is deleted.
fn after_deleting(count: Score, m: usize, span: usize) -> Score {
    (u128::from(count) * m.saturating_sub(span) as u128).div_ceil(m as u128) as Score
}

/// The most copies on `m` vertices that can shrink to `count` in that way.
fn before_deleting(count: Score, m: usize, span: usize) -> Option<Score> {
    let most = (u128::from(count) * m as u128).checked_div(m.saturating_sub(span) as u128)?;
    most.try_into().ok()
}

/// Solves each order in turn: its value bounds the next, and its graph starts the next.
pub(super) fn solve(problem: &Problem, n: usize, record: &mut BestSet) -> Result<()> {
    let span = span(problem, n);
    let mut best = BestSet::new(CellSet::EMPTY);
    for order in 2..=n {
        best.bounds.upper = before_deleting(best.bounds.lower, order, span);
        let grow = |most: Score, m| before_deleting(most, m, span);
        record.bounds.upper = (order..=n).try_fold(best.bounds.lower, grow);
        if record.is_optimal() {
            break;
        }
        let mut search = Grower {
            problem,
            span,
            order,
            best,
            seen: FxHashSet::default(),
            labeller: Labeller::default(),
        };
        let outcome = search.run();
        best = search.best;
        record.offer(best.set, best.bounds.lower);
        outcome?;
    }
    Ok(())
}

/// A graph on the first vertices of the board.
#[derive(Clone, Copy)]
struct Grown {
    edges: CellSet,
    vertices: usize,
    count: Score,
}

/// The choice of neighbours for a new vertex.
struct Newcomer {
    /// More copies than this, and the new vertex would not be the one to delete.
    most: Option<Score>,
    /// For each old vertex, the edges to its later twins.
    later_twins: Vec<CellSet>,
}

struct Grower<'a> {
    problem: &'a Problem<'a>,
    span: usize,
    order: usize,
    best: BestSet,
    /// The canonical forms of the graphs already extended.
    seen: FxHashSet<Box<[u64]>>,
    labeller: Labeller,
}

impl Grower<'_> {
    fn run(&mut self) -> Result<()> {
        let (edges, count) = (self.best.set, self.best.bounds.lower);
        let cells = self.order * (self.order - 1) / 2;
        self.problem.guess(&(0..cells).collect(), &mut self.best)?;
        for (edges, vertices, count) in [(edges, self.order - 1, count), (CellSet::EMPTY, 1, 0)] {
            self.extend(Grown {
                edges,
                vertices,
                count,
            })?;
        }
        Ok(())
    }

    /// The copies that a graph on this many vertices needs to lead to a new record.
    fn needed(&self, vertices: usize) -> Score {
        let shrink = |count, m| after_deleting(count, m, self.span);
        let larger = (vertices + 1..=self.order).rev();
        larger.fold(self.best.bounds.lower + 1, shrink)
    }

    fn extend(&mut self, graph: Grown) -> Result<()> {
        let new = graph.vertices;
        if new == self.order {
            self.best.offer(graph.edges, graph.count);
            return Ok(());
        }
        let rows = &rows_of(graph.edges)[..new];
        let labelling = self.labeller.label(&[rows]);
        let form = relabelled_rows(rows, &labelling.canonical);
        if !self.seen.insert(form) {
            return Ok(());
        }

        let spoke = |v: usize| Cell::edge(v, new).index();
        let mut step = Newcomer {
            most: before_deleting(graph.count, new + 1, self.span),
            later_twins: vec![CellSet::EMPTY; new],
        };
        for &class in &labelling.twins {
            for v in bits(class) {
                step.later_twins[v] = bits(class).filter(|&w| w > v).map(spoke).collect();
            }
        }
        let (vertices, spokes) = (new + 1, (0..new).map(spoke).collect());
        self.join(Grown { vertices, ..graph }, spokes, &step)
    }

    /// Tries each set of edges from `open` at the newest vertex, larger sets first.
    fn join(&mut self, graph: Grown, open: CellSet, step: &Newcomer) -> Result<()> {
        let mut open = self.problem.allowed(&graph.edges, &open)?;
        loop {
            self.problem.budget.check()?;
            let needed = self.needed(graph.vertices);
            if self.best.is_optimal()
                || step.most.is_some_and(|most| most < needed.max(graph.count))
            {
                return Ok(());
            }
            // Taking every open edge, forbidden together or not, bounds what is left to gain.
            let (mut all, mut reach) = (graph.edges, graph.count);
            for cell in cells_of(&open) {
                if reach < needed {
                    reach += self.problem.gain(&all, cell)?;
                    all.insert(cell.index());
                }
            }
            if reach < needed {
                return Ok(());
            }
            let Some(cell) = cells_of(&open).next() else {
                return self.extend(graph);
            };
            open.remove(cell.index());
            let with = Grown {
                edges: graph.edges.with(cell.index()),
                count: graph.count + self.problem.gain(&graph.edges, cell)?,
                ..graph
            };
            self.join(with, open, step)?;
            // Twins are alike, so it is enough to take them in order.
            open -= step.later_twins[cell.ends().0];
        }
    }
}
