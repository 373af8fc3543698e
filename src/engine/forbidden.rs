//! Finding forbidden sets through a given cell.

use std::sync::Arc;

use crate::budget::PollCounter;
use crate::cells::{Mask, bits};
use crate::error::Halt;
use crate::game::Model;
use crate::graph::{
    Motif, Rows, Shape, all_vertices, dense_rows_of, earlier_neighbours, ends, join_earlier, reach,
    twin_classes,
};
use crate::spec::{Board, Cell, Pattern};

/// The forbidden sets of a game.
pub(super) struct Forbidden {
    order: usize,
    /// The engine asks about plain graphs so often that it keeps their rows at hand.
    patterns: Vec<Shape>,
    is_connected: bool,
    keeps_sparse: bool,
    /// Any other family is left to the model.
    model: Option<Arc<Model>>,
}

/// A graph as the search for plain patterns wants it.
#[derive(Clone)]
pub(super) struct HeldGraph {
    pub(super) rows: Rows,
    /// The vertices with two neighbours or more.
    inner: u64,
}

impl HeldGraph {
    #[inline]
    pub(super) fn new(rows: Rows, order: usize) -> Self {
        let is_inner = |v: usize| u64::from(rows[v] & rows[v].wrapping_sub(1) != 0) << v;
        let inner = (0..order).map(is_inner).sum();
        Self { rows, inner }
    }

    /// Adds an edge that is absent, or removes one that is present.
    #[inline]
    pub(super) fn toggle(&mut self, (u, v): (usize, usize)) {
        self.rows.toggle((u, v));
        let is_inner = |w: usize| u64::from(self.rows[w] & self.rows[w].wrapping_sub(1) != 0) << w;
        self.inner = self.inner & !(1 << u | 1 << v) | is_inner(u) | is_inner(v);
    }
}

/// A set of cells in both of the forms that [`Forbidden`] searches.
pub(super) struct Holding<const W: usize> {
    cells: Mask<W>,
    pub(super) graph: HeldGraph,
}

impl<const W: usize> Holding<W> {
    /// Adds a cell that is absent, or removes one that is present.
    #[inline]
    pub(super) fn toggle(&mut self, cell: usize) {
        self.cells.toggle(cell);
        self.graph.toggle(ends(cell));
    }

    /// Becomes another set, which costs little if the two are alike.
    #[inline(always)]
    pub(super) fn change_to(&mut self, cells: Mask<W>) {
        let differences = (self.cells - cells) | (cells - self.cells);
        differences.iter().for_each(|cell| self.toggle(cell));
    }
}

impl Forbidden {
    pub(super) fn new(model: &Arc<Model>) -> Self {
        let order = model.vertices().unwrap_or(0);
        let cycles = |pattern: &Pattern| match pattern {
            Pattern::Cycles => Some(Shape::AnyCycle),
            Pattern::OddCycles => Some(Shape::OddCycle),
            _ => None,
        };
        let is_graph =
            |pattern: &Pattern| matches!(pattern, Pattern::Graph(_)) || cycles(pattern).is_some();
        let graphs = match model.game().board() {
            _ if model.forbidden().is_empty() => Some(&[][..]),
            Board::Graph { forbid, .. } if forbid.iter().all(is_graph) => Some(&forbid[..]),
            _ => None,
        };
        let fitting =
            (graphs.into_iter().flatten()).filter_map(|graph| Motif::on_board(graph, order));
        let motifs: Vec<_> = fitting.collect();
        let cycles = graphs.into_iter().flatten().filter_map(cycles);
        Self {
            order,
            patterns: motifs.iter().map(Shape::of).chain(cycles).collect(),
            is_connected: graphs.is_some() && motifs.iter().all(Motif::is_connected),
            keeps_sparse: motifs.iter().any(Motif::is_tree),
            model: graphs.is_none().then(|| Arc::clone(model)),
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.patterns.is_empty() && self.model.is_none()
    }

    #[inline]
    pub(super) fn holding<const W: usize>(&self, cells: Mask<W>) -> Holding<W> {
        let rows = if self.patterns.is_empty() {
            Rows::EMPTY
        } else {
            dense_rows_of(&cells, self.order)
        };
        Holding {
            cells,
            graph: HeldGraph::new(rows, self.order),
        }
    }

    /// Whether the forbidden sets are the copies of some graphs, or cycles.
    pub(super) fn is_plain(&self) -> bool {
        self.model.is_none()
    }

    /// Whether they are plain, and each of those graphs is connected.
    pub(super) fn is_connected(&self) -> bool {
        self.is_connected
    }

    /// Whether a tree is forbidden, so that Red's edges are few beside the board's.
    pub(super) fn keeps_sparse(&self) -> bool {
        self.keeps_sparse
    }

    /// Whether `held` and `cell` together contain a forbidden set through `cell`.
    #[inline]
    pub(super) fn through<const W: usize>(
        &self,
        held: &Holding<W>,
        cell: usize,
        poll: &mut PollCounter,
    ) -> Result<bool, Halt> {
        if let Some(model) = &self.model {
            return model
                .forbidden()
                .try_completes(&held.cells.resized(), Cell::new(cell), poll);
        }
        self.through_edge(&held.graph, ends(cell), poll)
    }

    /// The same where they are plain.
    #[inline(always)]
    pub(super) fn through_edge(
        &self,
        held: &HeldGraph,
        (u, v): (usize, usize),
        poll: &mut PollCounter,
    ) -> Result<bool, Halt> {
        let others = all_vertices(self.order) & !(1 << u | 1 << v);
        for pattern in &self.patterns {
            if pattern.has_copy(&held.rows, held.inner, (u, v), others, poll)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Whether `held` stays free of forbidden sets when `more` joins it, given
    /// that it does when any one cell of `more` joins it.
    pub(super) fn allows_all<const W: usize>(
        &self,
        held: &mut Holding<W>,
        more: Mask<W>,
        poll: &mut PollCounter,
    ) -> Result<bool, Halt> {
        let (mut added, mut cells) = (Mask::<W>::EMPTY, more.iter());
        let mut last = cells.next();
        let mut allowed = Ok(true);
        while let (Ok(true), Some(cell)) = (allowed, cells.next()) {
            if let Some(previous) = last.replace(cell) {
                held.toggle(previous);
                added.insert(previous);
            }
            allowed = self.through(held, cell, poll).map(|found| !found);
        }
        added.iter().for_each(|cell| held.toggle(cell));
        allowed
    }

    /// The cells of `open` that may join `red`.
    pub(super) fn legal<const W: usize>(
        &self,
        red: Mask<W>,
        open: Mask<W>,
        poll: &mut PollCounter,
    ) -> Result<Mask<W>, Halt> {
        if self.is_empty() {
            return Ok(open);
        }
        let held = self.holding(red);
        if self.model.is_some() {
            return open.try_filter(|cell| Ok(!self.through(&held, cell, poll)?));
        }
        Ok(open - self.tested(&held.graph, open, u64::MAX, poll)?)
    }

    /// Whether [`barred`](Self::barred) needs no test of each cell.
    pub(super) fn bars_directly(&self) -> bool {
        self.is_plain() && self.patterns.iter().all(Shape::can_bar)
    }

    /// The cells of `open` that may not join `held`, though they could before `cell` did.
    #[inline(always)]
    pub(super) fn barred<const W: usize>(
        &self,
        held: &Holding<W>,
        cell: usize,
        open: Mask<W>,
        poll: &mut PollCounter,
    ) -> Result<Mask<W>, Halt> {
        if !self.is_plain() {
            return open.try_filter(|cell| self.through(held, cell, poll));
        }
        let (rows, (u, v)) = (&held.graph.rows, ends(cell));
        if self.bars_directly() {
            let others = all_vertices(self.order) & !(1 << u | 1 << v);
            let mut barred = Mask::EMPTY;
            for pattern in &self.patterns {
                pattern.bar(rows, (u, v), others, &mut barred);
            }
            return Ok(barred & open);
        }
        // Such a cell completes a copy through the new one. If that is connected, they share a component.
        let near = match self.is_connected {
            true => reach(&rows[..], 1 << u, u64::MAX),
            false => u64::MAX,
        };
        self.tested(&held.graph, open, near, poll)
    }

    /// The edges of `open` that may not join `held`, among those with an end in `near`.
    /// Edges that join the same two classes of twins share one verdict.
    #[inline(always)]
    fn tested<const W: usize>(
        &self,
        held: &HeldGraph,
        open: Mask<W>,
        near: u64,
        poll: &mut PollCounter,
    ) -> Result<Mask<W>, Halt> {
        let mut twins = Rows::EMPTY;
        twin_classes(all_vertices(self.order), &[&held.rows[..]], |class| {
            bits(class).for_each(|v| twins[v] = class);
        });
        let (mut tested, mut failed, mut barred) = (Rows::EMPTY, Rows::EMPTY, Mask::EMPTY);
        for v in 1..self.order {
            let wanted = if near >> v & 1 == 1 { u64::MAX } else { near };
            let row = earlier_neighbours(&open, v) & wanted;
            let leader = twins[v].trailing_zeros() as usize;
            while let Some(u) = bits(row & !tested[leader]).next() {
                let other = twins[u].trailing_zeros() as usize;
                tested[leader] |= twins[u];
                tested[other] |= twins[v];
                if self.through_edge(held, (u, v), poll)? {
                    failed[leader] |= twins[u];
                    failed[other] |= twins[v];
                }
            }
            join_earlier(&mut barred, v, row & failed[leader]);
        }
        Ok(barred)
    }
}

#[cfg(test)]
mod tests {
    use rand::prelude::*;

    use super::*;
    use crate::budget::Budget;
    use crate::spec::Game;

    #[test]
    fn the_cells_that_a_claim_bars_are_those_that_the_model_finds_illegal() {
        let mut rng = SmallRng::seed_from_u64(2);
        let poll = &mut PollCounter::new(&Budget::default());
        for names in "cycles odd-cycles K3 C4 C5 C6 S4 M3 P5 2P3 K4 odd-cycles,S4".split(' ') {
            let game = Game::builder().n(9).count("K2".parse().unwrap());
            let game =
                (names.split(',')).fold(game, |game, name| game.forbid(name.parse().unwrap()));
            let model = Arc::new(Model::new(&game.build().unwrap()).unwrap());
            let (forbidden, board) = (Forbidden::new(&model), model.board().resized::<1>());
            let completing = |held: Mask<1>, poll: &mut _| {
                let completes = |cell| {
                    (model.forbidden()).try_completes(&held.resized(), Cell::new(cell), poll)
                };
                (board - held).try_filter(completes).unwrap()
            };
            for _ in 0..20 {
                let (mut held, mut open) = (Mask::EMPTY, board);
                while let Some(cell) = open.iter().choose(&mut rng) {
                    (held, open) = (held.with(cell), open.without(cell));
                    open -= (forbidden.barred(&forbidden.holding(held), cell, open, poll)).unwrap();
                    assert!(open == board - held - completing(held, poll), "{names}");
                    assert!(
                        open == forbidden.legal(held, board - held, poll).unwrap(),
                        "{names}"
                    );
                }
                // The main engine also asks about graphs that hold a forbidden set.
                let held: Mask<1> = board.iter().filter(|_| rng.random_bool(0.25)).collect();
                let legal = forbidden.legal(held, board - held, poll).unwrap();
                assert!(legal == board - held - completing(held, poll), "{names}");
            }
        }
    }
}
