//! Canonical keys, and one move of each orbit.
//!
//! Copies of a pattern are taken in all of K_n, and a position names its own free cells. So any
//! relabelling of the vertices keeps the value, even on a host.

use serde::{Deserialize, Serialize};

use super::rules::{Mechanics, Node, Tick};
use super::sketch::{LANES, Sketch, sketched};
use crate::bounds::Score;
use crate::cells::{Mask, bits};
use crate::engine::cpu::accelerated;
use crate::graph::{IDENTITY, Labeller, MAX_VERTICES, Permutation, ends, image};
use crate::spec::Cell;

/// A whole position in canonical labels, so that equal keys have equal values.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) struct Key<const W: usize>([Mask<W>; 2], Tick);

/// A position's key, and the relabelling that leads to it.
pub(super) struct Keyed<const W: usize> {
    pub(super) key: Key<W>,
    pub(super) canonical: Permutation,
    /// The part of the score that the key does not show, since finished cells have been dropped.
    /// The table's verdicts leave it out.
    pub(super) banked: Score,
}

pub(super) struct Keyer<const W: usize> {
    labeller: Labeller,
    /// Zero if there is no symmetry to use.
    vertices: usize,
    all: Mask<W>,
    keeps_blue: bool,
    /// On K_n, the cells held tell which are free, unless some are forgotten.
    free_is_implied: bool,
    rows: [[u64; MAX_VERTICES]; 3],
    /// The layers of the position last keyed, and its sketch until its symmetries are found.
    unexamined: Vec<Mask<W>>,
    sketch: Option<Sketch>,
    /// Those symmetries: the classes of twins and the other automorphisms.
    twins: Vec<u64>,
    pub(super) generators: Vec<Permutation>,
}

impl<const W: usize> Keyer<W> {
    pub(super) fn new(mechanics: &Mechanics<W>, uses_symmetry: bool) -> Self {
        let model = &mechanics.model;
        let vertices = model.vertices().filter(|_| uses_symmetry).unwrap_or(0);
        let pairs = vertices * vertices.saturating_sub(1) / 2;
        let keeps_blue = mechanics.keeps_blue();
        Self {
            labeller: Labeller::default(),
            vertices,
            all: (0..pairs).collect(),
            keeps_blue,
            free_is_implied: model.board().len() == pairs
                && (keeps_blue || mechanics.is_one_graph())
                && !mechanics.rules.is_strong(),
            rows: [[0; MAX_VERTICES]; 3],
            unexamined: Vec::new(),
            sketch: None,
            twins: Vec::new(),
            generators: Vec::new(),
        }
    }

    pub(super) fn vertices(&self) -> usize {
        self.vertices
    }

    #[inline]
    pub(super) fn image(&self, cell: usize, permutation: &Permutation) -> usize {
        match self.vertices {
            0 => cell,
            _ => image(Cell::new(cell), permutation).index(),
        }
    }

    #[inline]
    pub(super) fn relabel(&self, set: Mask<W>, permutation: &Permutation) -> Mask<W> {
        set.iter()
            .map(|cell| self.image(cell, permutation))
            .collect()
    }

    #[inline(never)]
    pub(super) fn keyed(&mut self, node: &Node<W>, banked: Score) -> Keyed<W> {
        let free = node.free();
        if self.vertices == 0 {
            let key = Key([node.red | free, node.blue | free], node.tick);
            return Keyed {
                key,
                canonical: IDENTITY,
                banked,
            };
        }
        // The free cells and those that are gone tell each other, and the fewer cost less.
        let gone = self.all - node.red - node.blue - free;
        let (third, is_free) = match self.free_is_implied {
            true => (Mask::EMPTY, true),
            false if free.len() <= gone.len() => (free, true),
            false => (gone, false),
        };
        let none = Mask::EMPTY;
        let (canonical, [red, blue, third]) = match (self.keeps_blue, self.free_is_implied) {
            (false, true) => {
                let (labels, [red]) = self.label([node.red]);
                (labels, [red, none, none])
            }
            (true, true) => {
                let (labels, [red, blue]) = self.label([node.red, node.blue]);
                (labels, [red, blue, none])
            }
            (false, false) => {
                let (labels, [red, third]) = self.label([node.red, third]);
                (labels, [red, none, third])
            }
            (true, false) => self.label([node.red, node.blue, third]),
        };
        let free = if is_free {
            third
        } else {
            self.all - red - blue - third
        };
        Keyed {
            key: Key([red | free, blue | free], node.tick),
            canonical,
            banked,
        }
    }

    /// Labels for the layers, and the layers in those labels.
    #[inline(always)]
    fn label<const L: usize>(&mut self, layers: [Mask<W>; L]) -> (Permutation, [Mask<W>; L]) {
        if W <= 2 && self.vertices <= LANES {
            self.unexamined.clear();
            self.unexamined.extend(layers);
            let (sketch, relabelled) = accelerated!(sketched(layers, self.vertices));
            return (self.sketch.insert(sketch).labels, relabelled);
        }
        let labels = self.examine(&layers);
        (labels, layers.map(|layer| self.relabel(layer, &labels)))
    }

    /// Finds the symmetries of the position last keyed. Most keys are only looked up, and need none.
    pub(super) fn find_symmetries(&mut self) {
        let Some(sketch) = self.sketch.take() else {
            return;
        };
        self.generators.clear();
        if !sketch.list_twins(self.vertices, &mut self.twins) {
            let layers = std::mem::take(&mut self.unexamined);
            self.examine(&layers);
            self.unexamined = layers;
        }
    }

    /// Finds the symmetries of the layers, and gives canonical labels.
    fn examine(&mut self, layers: &[Mask<W>]) -> Permutation {
        for (rows, layer) in self.rows.iter_mut().zip(layers) {
            rows[..self.vertices].fill(0);
            for (u, v) in layer.iter().map(ends) {
                rows[u] |= 1 << v;
                rows[v] |= 1 << u;
            }
        }
        let rows = self.rows.each_ref().map(|rows| &rows[..self.vertices]);
        let labelling = self.labeller.label(&rows[..layers.len()]);
        self.twins.clone_from(&labelling.twins);
        self.generators.clone_from(&labelling.generators);
        labelling.canonical
    }

    /// One cell from each orbit in `cells`, under the symmetries of the position last keyed.
    #[inline(never)]
    pub(super) fn one_per_orbit(&mut self, cells: Mask<W>) -> Mask<W> {
        self.find_symmetries();
        if self.twins.len() == self.vertices && self.generators.is_empty() {
            return cells;
        }
        let mut class = [0; MAX_VERTICES];
        for &twins in &self.twins {
            bits(twins).for_each(|v| class[v] = twins);
        }
        // Swaps of twins take an edge to the one between the first vertices that will do. The
        // generators keep the order among twins, so they map such edges to one another.
        let is_first = |&cell: &usize| {
            let (u, v) = ends(cell);
            let earlier = |v: usize| class[v] & ((1 << v) - 1);
            earlier(u) == 0 && earlier(v) & !(1 << u) == 0
        };
        let mut unseen: Mask<W> = cells.iter().filter(is_first).collect();
        let mut chosen = Mask::EMPTY;
        while let Some(first) = unseen.first() {
            chosen.insert(first);
            let mut fresh = Mask::only(first);
            while !fresh.is_empty() {
                unseen -= fresh;
                let images = self.generators.iter().map(|g| self.relabel(fresh, g));
                fresh = images.fold(Mask::EMPTY, |all, image| all | image) & unseen;
            }
        }
        chosen
    }
}
