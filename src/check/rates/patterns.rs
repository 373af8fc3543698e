//! H and F for every n, and their copies in graphs of up to 64 vertices.

use rustc_hash::FxHashSet;

use crate::budget::Budget;
use crate::certificate::{CellNumber, Cited, StatedSet, ones};
use crate::check::effort::Effort;
use crate::check::flaw::{Checked, Flaw, require};
use crate::check::graph::{Relabelling, Rows, ends, first_vertices, rows_of, toggle};
use crate::check::shape::Sought;
use crate::spec::{Board, Game, Graph, Pattern, Player, Rules};

pub(super) struct Patterns<'a> {
    pub graphs: Vec<&'a Graph>,
    pub bias: u32,
    pub effort: Effort,
    counted: Vec<Sought>,
    forbidden: Vec<Sought>,
}

/// A connected graph with an edge, so it has no isolated vertex.
fn connected(pattern: &Pattern, n: usize) -> Checked<&Graph> {
    let Pattern::Graph(graph) = pattern else {
        return Err(Flaw::NoRate);
    };
    require((2..=n.min(64)).contains(&graph.vertices()), Flaw::NoRate)?;
    let mut rows = [0; 64];
    graph
        .edges()
        .iter()
        .for_each(|&ends| toggle(&mut rows, ends));
    let wider = |seen: u64, _| ones(seen).fold(seen, |seen, v| seen | rows[v]);
    let reached = (0..graph.vertices()).fold(1, wider);
    require(reached == first_vertices(graph.vertices()), Flaw::NoRate)?;
    Ok(graph)
}

/// `order` as a number of vertices, which must hold all of `sets`.
pub(super) fn order_of(order: u32, sets: &[&StatedSet]) -> Checked<usize> {
    let order = order as usize;
    let fits = |set: &&StatedSet| set.end() <= order * order.saturating_sub(1) / 2;
    require(order <= 64 && sets.iter().all(fits), Flaw::OffBoard)?;
    Ok(order)
}

/// The cited item, and the way from its labels to the citing ones, among `order` vertices.
pub(super) fn follow<'a, T>(
    cited: &Cited,
    items: &'a [T],
    order: usize,
) -> Checked<(&'a T, Relabelling)> {
    let item = items.get(cited.index as usize).ok_or(Flaw::WrongKind)?;
    Ok((item, Relabelling::new(&cited.permutation, order)?.inverse()))
}

impl<'a> Patterns<'a> {
    pub fn new(game: &'a Game, budget: &Budget) -> Checked<Self> {
        let Board::Graph { n, host: None, .. } = game.board() else {
            return Err(Flaw::NoRate);
        };
        let is_plain = game.rules() == Rules::ConstructorBlocker
            && game.bias().of(Player::Red) == 1
            && game.rounds().is_none()
            && game.start(Player::Red).is_empty()
            && game.start(Player::Blue).is_empty();
        require(is_plain, Flaw::NoRate)?;
        let effort = Effort::new(budget.clone());
        let sought = |family: &[Pattern]| -> Checked<Vec<Sought>> {
            let one = |pattern| {
                connected(pattern, *n)?;
                Sought::new(pattern, 64, &effort)?.ok_or(Flaw::NoRate)
            };
            family.iter().map(one).collect()
        };
        let graphs = game.counted().iter().map(|pattern| connected(pattern, *n));
        Ok(Self {
            graphs: graphs.collect::<Checked<_>>()?,
            bias: game.bias().of(Player::Blue),
            counted: sought(game.counted())?,
            forbidden: sought(game.forbidden())?,
            effort,
        })
    }

    /// Whether `cell`, which may be in `rows` or not, is in a forbidden graph with edges of `rows`.
    pub fn bars(&self, rows: &Rows, cell: CellNumber) -> Checked<bool> {
        self.effort.spend(16)?;
        for sought in &self.forbidden {
            if sought.any_through((rows, 64), ends(cell), &self.effort, &mut |_| Ok(true))? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    pub fn is_legal(&self, edges: &StatedSet) -> Checked<bool> {
        let rows = rows_of(edges);
        for cell in edges.iter() {
            if self.bars(&rows, cell)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The copies in `edges`, or if `rooted` only those through vertex 0.
    pub fn copies(&self, edges: &StatedSet, rooted: bool) -> Checked<u32> {
        let (mut rows, mut count) = (rows_of(edges), 0u32);
        for (u, v) in edges.iter().map(ends).filter(|&(u, _)| !rooted || u == 0) {
            let mut through = FxHashSet::default();
            for sought in &self.counted {
                sought.any_through((&rows, 64), (u, v), &self.effort, &mut |copy| {
                    through.insert(copy.clone());
                    self.effort.spend(256).map(|()| false)
                })?;
            }
            toggle(&mut rows, (u, v));
            count += through.len() as u32;
        }
        Ok(count)
    }
}
