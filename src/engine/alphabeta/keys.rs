//! Canonical keys, and one move of each orbit.
//!
//! Copies of a pattern are taken in all of K_n, and a position names its own free cells. So any
//! relabelling of the vertices keeps the value, even on a host.

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::rules::{Mechanics, Node, Tick};
use super::sketch::{LANES, Sketch, sketched};
use crate::bounds::Score;
use crate::cells::{Mask, bits};
use crate::engine::cpu::accelerated;
use crate::graph::{
    IDENTITY, Labeller, MAX_VERTICES, Permutation, Rows, all_vertices, dense_rows_of, ends, image,
};
use crate::spec::Cell;

/// A whole position in canonical labels, so that equal keys have equal values.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) struct Key<const W: usize>([Mask<W>; 2], Tick);

/// A position's key, and the relabelling that leads to it.
#[derive(Clone, Copy)]
pub(super) struct Keyed<const W: usize> {
    pub(super) key: Key<W>,
    pub(super) canonical: Permutation,
    /// The part of the score that the key does not show, since finished or spent cells have left it.
    /// The table's verdicts leave it out.
    pub(super) banked: Score,
    /// See [`Sketch::followers`].
    followers: Option<u64>,
}

/// The classes of twins that have several vertices.
pub(super) struct Twins(SmallVec<[u64; 6]>);

impl Twins {
    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    #[inline]
    pub(super) fn of(&self, v: usize) -> u64 {
        let own = self.0.iter().find(|&class| class >> v & 1 == 1);
        own.copied().unwrap_or(1 << v)
    }
}

pub(super) struct Keyer<const W: usize> {
    labeller: Labeller,
    /// Zero if there is no symmetry to use.
    vertices: usize,
    all: Mask<W>,
    keeps_blue: bool,
    free_is_implied: bool,
    /// The symmetries last found: the classes of twins and the other automorphisms.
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
            free_is_implied: mechanics.implies_free(),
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

    /// The third layer of a position, and whether that is its free cells. The free cells and
    /// those that are gone tell each other, and the fewer cost less.
    #[inline(always)]
    fn third_layer(&self, node: &Node<W>) -> (Mask<W>, bool) {
        let free = node.free();
        let gone = self.all - node.red - node.blue - free;
        match self.free_is_implied {
            true => (Mask::EMPTY, true),
            false if free.len() <= gone.len() => (free, true),
            false => (gone, false),
        }
    }

    #[inline(never)]
    pub(super) fn keyed(&mut self, node: &Node<W>, banked: Score) -> Keyed<W> {
        if self.vertices == 0 {
            return Keyed {
                key: Key([node.red | node.free(), node.blue | node.free()], node.tick),
                canonical: IDENTITY,
                banked,
                followers: None,
            };
        }
        accelerated!({
            let ((third, is_free), none) = (self.third_layer(node), Mask::EMPTY);
            let (sketch, [red, blue, third]) = match (self.keeps_blue, self.free_is_implied) {
                (false, true) => {
                    let (sketch, [red]) = self.label([node.red]);
                    (sketch, [red, none, none])
                }
                (true, false) => self.label([node.red, node.blue, third]),
                (keeps_blue, _) => {
                    let second = if keeps_blue { node.blue } else { third };
                    match self.label([node.red, second]) {
                        (sketch, [red, blue]) if keeps_blue => (sketch, [red, blue, none]),
                        (sketch, [red, third]) => (sketch, [red, none, third]),
                    }
                }
            };
            let free = if is_free {
                third
            } else {
                self.all - red - blue - third
            };
            Keyed {
                key: Key([red | free, blue | free], node.tick),
                canonical: sketch.labels,
                banked,
                followers: sketch.followers,
            }
        })
    }

    /// Labels for the layers, and the layers in those labels.
    #[inline(always)]
    fn label<const L: usize>(&mut self, layers: [Mask<W>; L]) -> (Sketch, [Mask<W>; L]) {
        if W <= 2 && self.vertices <= LANES {
            return sketched(layers, self.vertices);
        }
        let mut rows = [Rows::EMPTY; L];
        for (rows, layer) in rows.iter_mut().zip(&layers) {
            *rows = dense_rows_of(layer, self.vertices);
        }
        let used = rows.each_ref().map(|rows| &rows[..self.vertices]);
        let labelling = self.labeller.label_inline(used);
        let mut followers = 0;
        for &class in &labelling.twins {
            let first = labelling.canonical[class.trailing_zeros() as usize];
            followers |= (all_vertices(class.count_ones() as usize) - 1) << first;
        }
        let sketch = Sketch {
            labels: labelling.canonical,
            followers: labelling.generators.is_empty().then_some(followers),
        };
        (sketch, labelling.relabelled(rows.each_ref()))
    }

    /// Finds the symmetries of a position. Most keys are only looked up, and need none.
    pub(super) fn find_symmetries(&mut self, node: &Node<W>, keyed: &Keyed<W>) {
        self.generators.clear();
        let sketch = Sketch {
            labels: keyed.canonical,
            followers: keyed.followers,
        };
        if self.vertices == 0 || sketch.list_twins(self.vertices, &mut self.twins) {
            return;
        }
        let layers = [node.red, node.blue, self.third_layer(node).0];
        let used = layers.iter().filter(|layer| !layer.is_empty());
        let mut rows: SmallVec<[Rows; 3]> =
            used.map(|set| dense_rows_of(set, self.vertices)).collect();
        rows.resize(rows.len().max(1), Rows::EMPTY);
        let rows: SmallVec<[&[u64]; 3]> = rows.iter().map(|rows| &rows[..self.vertices]).collect();
        let labelling = self.labeller.label(&rows);
        self.twins.clone_from(&labelling.twins);
        self.generators.clone_from(&labelling.generators);
    }

    /// The twins last found.
    pub(super) fn twins(&self) -> Twins {
        let is_several = |class: &u64| !class.is_power_of_two();
        Twins(self.twins.iter().copied().filter(is_several).collect())
    }

    /// One cell from each orbit in `cells`, under the symmetries last found.
    #[inline(never)]
    pub(super) fn one_per_orbit(&self, cells: Mask<W>) -> Mask<W> {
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
        if self.generators.is_empty() {
            return unseen;
        }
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
