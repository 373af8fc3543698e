//! Cells as edges: adjacency rows, relabelling and twins.

use super::flaw::{Checked, Flaw, require};
use crate::certificate::{CellNumber, Permutation, StatedSet, ones};

/// Bit `v` of row `u` says that `uv` is an edge.
pub(super) type Rows = [u64; 64];

/// The cell that joins two different vertices.
#[inline]
pub(super) fn edge(u: usize, v: usize) -> CellNumber {
    let (low, high) = (u.min(v), u.max(v));
    high * (high - 1) / 2 + low
}

const ENDS: [(u8, u8); 2048] = {
    let (mut ends, mut cell, mut low, mut high) = ([(0, 0); 2048], 0, 0, 1);
    while high < 64 {
        ends[cell] = (low, high);
        (cell, low) = (cell + 1, low + 1);
        if low == high {
            (low, high) = (0, high + 1);
        }
    }
    ends
};

#[inline]
pub(super) fn ends(cell: CellNumber) -> (usize, usize) {
    let table: &'static [_; 2048] = &ENDS;
    let (u, v) = table[cell % 2048];
    (usize::from(u % 64), usize::from(v % 64))
}

/// The first `count` vertices.
pub(super) fn first_vertices(count: usize) -> u64 {
    ((1u128 << count) - 1) as u64
}

#[inline]
pub(super) fn toggle(rows: &mut Rows, (u, v): (usize, usize)) {
    rows[u] ^= 1 << v;
    rows[v] ^= 1 << u;
}

pub(super) fn rows_of(edges: &StatedSet) -> Rows {
    let mut rows = [0; 64];
    edges.iter().for_each(|cell| toggle(&mut rows, ends(cell)));
    rows
}

/// A permutation that is known to be one. No images stand for the identity.
pub(super) struct Relabelling(Permutation);

impl Relabelling {
    /// `vertices` is zero on a board that is not a graph, which leaves only the identity.
    pub(super) fn new(permutation: &Permutation, vertices: usize) -> Checked<Self> {
        let images = permutation.images();
        let in_range = images.iter().filter(|&&v| v < 64);
        let reached = in_range.fold(0, |all, &v| all | 1 << v);
        let is_onto = images.len() == vertices && reached == first_vertices(vertices);
        require(images.is_empty() || is_onto, Flaw::BadPermutation)?;
        Ok(Self(permutation.clone()))
    }

    pub(super) fn inverse(&self) -> Self {
        let (images, mut sources) = (self.0.images(), [0; 64]);
        for (source, &image) in images.iter().enumerate() {
            sources[usize::from(image)] = source as u8;
        }
        Self(Permutation::new(&sources[..images.len()]))
    }

    #[inline]
    pub(super) fn cell(&self, cell: CellNumber) -> CellNumber {
        match (self.0.images(), ends(cell)) {
            ([], _) => cell,
            (images, (u, v)) => edge(images[u].into(), images[v].into()),
        }
    }

    pub(super) fn set(&self, cells: &StatedSet) -> StatedSet {
        match self.0.images() {
            [] => cells.clone(),
            _ => cells.iter().map(|cell| self.cell(cell)).collect(),
        }
    }

    pub(super) fn preserves(&self, sets: &[&StatedSet]) -> bool {
        sets.iter().all(|&set| self.set(set) == *set)
    }
}

/// Two vertices are twins if swapping them preserves each of some sets of edges.
pub(super) struct Twins {
    /// The twins of each vertex, itself included. Empty on a board that is not a graph.
    classes: Vec<u64>,
}

impl Twins {
    pub(super) fn new(sets: &[&StatedSet], vertices: usize) -> Self {
        let mut classes = vec![first_vertices(vertices); vertices];
        for set in sets.iter().filter(|set| vertices > 0 && !set.is_empty()) {
            let rows = rows_of(set);
            // Being twins is an equivalence, so each class is split off by its least vertex.
            let mut unseen = first_vertices(vertices);
            while let Some(u) = ones(unseen).next() {
                let is_twin = |&v: &usize| (rows[u] ^ rows[v]) & !(1 << u | 1 << v) == 0;
                let twins = ones(classes[u] & unseen).filter(is_twin);
                let class = twins.fold(0, |class, v| class | 1 << v);
                ones(class).for_each(|v| classes[v] = class);
                unseen &= !class;
            }
        }
        Self { classes }
    }

    /// The least cell that swaps of twins take `cell` to.
    #[inline]
    pub(super) fn least(&self, cell: CellNumber) -> CellNumber {
        if self.classes.is_empty() {
            return cell;
        }
        let (u, v) = ends(cell);
        let first = self.classes[u].trailing_zeros();
        let second = (self.classes[v] & !(1 << first)).trailing_zeros();
        edge(first as usize, second as usize)
    }

    /// The cells of `cells` whose least twin is not among `kinds`.
    pub(super) fn unlike(&self, cells: &StatedSet, kinds: &StatedSet) -> StatedSet {
        let is_unlike = |&cell: &CellNumber| !kinds.contains(self.least(cell));
        cells.iter().filter(is_unlike).collect()
    }

    /// One cell for each kind in `cells`, a set that the swaps preserve.
    pub(super) fn kinds(&self, cells: &StatedSet) -> impl Iterator<Item = CellNumber> {
        cells.iter().filter(|&cell| self.least(cell) == cell)
    }
}
