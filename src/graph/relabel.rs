//! Permutations of the vertices, and what they do to cells.

use super::rows::{edge, ends};
use crate::cells::{Mask, bits};
use crate::spec::{Cell, MAX_VERTICES};

/// Vertex `v` goes to `permutation[v]`. Entries past the graph's order are unused.
pub(crate) type Permutation = [u8; MAX_VERTICES];

pub(crate) const IDENTITY: Permutation = {
    let mut identity = [0; MAX_VERTICES];
    let mut v = 0;
    while v < MAX_VERTICES {
        identity[v] = v as u8;
        v += 1;
    }
    identity
};

/// The inverse of a permutation of this many vertices.
pub(crate) fn inverse(permutation: &Permutation, vertices: usize) -> Permutation {
    let mut inverse = IDENTITY;
    for (v, &image) in permutation[..vertices].iter().enumerate() {
        inverse[usize::from(image)] = v as u8;
    }
    inverse
}

/// The edge that a permutation makes of `cell`.
#[inline]
pub(crate) fn image(cell: Cell, to: &Permutation) -> Cell {
    let (u, v) = ends(cell.index());
    Cell::new(edge(to[u].into(), to[v].into()))
}

/// The adjacency rows that a permutation makes of `rows`.
pub(crate) fn relabelled_rows(rows: &[u64], to: &Permutation) -> Box<[u64]> {
    let mut moved: Box<[u64]> = vec![0; rows.len()].into();
    for (&row, &place) in rows.iter().zip(to) {
        moved[usize::from(place)] = bits(row).map(|v| 1 << to[v]).sum();
    }
    moved
}

/// The images of sixteen vertices. Each word of a mask needs no more.
pub(crate) type Images = [u8; 16];

/// A permutation of the vertices, and so of the cells, that is no larger than masks of `W` words need.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Relabel<const W: usize> {
    to: [Images; W],
    /// The number of vertices. With 0, as on a board without symmetry, no cell moves.
    order: u8,
}

impl<const W: usize> Relabel<W> {
    #[inline(always)]
    pub(crate) fn from_images(images: &[Images], order: usize) -> Self {
        let mut to = [[0; 16]; W];
        to.iter_mut()
            .zip(images)
            .for_each(|(slot, images)| *slot = *images);
        Self {
            to,
            order: order as u8,
        }
    }

    #[inline]
    pub(crate) fn from_fn(order: usize, image: impl Fn(usize) -> usize) -> Self {
        let mut relabel = Self::from_images(&[], order);
        let slots = relabel.to.as_flattened_mut().iter_mut().take(order);
        slots
            .enumerate()
            .for_each(|(v, slot)| *slot = image(v) as u8);
        relabel
    }

    #[inline]
    pub(crate) fn new(to: &Permutation, order: usize) -> Self {
        Self::from_fn(order, |v| to[v].into())
    }

    pub(crate) fn identity(order: usize) -> Self {
        Self::from_fn(order, |v| v)
    }

    pub(crate) fn images(&self) -> &[Images] {
        &self.to[..usize::from(self.order).div_ceil(16)]
    }

    pub(crate) fn vertices(&self) -> &[u8] {
        &self.to.as_flattened()[..self.order.into()]
    }

    #[inline(always)]
    pub(crate) fn vertex(&self, v: usize) -> usize {
        self.to.as_flattened()[v % (16 * W)].into()
    }

    /// Sets one image. It is for the caller to keep the images that it uses apart.
    #[inline(always)]
    pub(crate) fn send(&mut self, v: usize, image: usize) {
        self.to.as_flattened_mut()[v % (16 * W)] = image as u8;
    }

    /// Exchanges the images of two vertices.
    #[inline(always)]
    pub(crate) fn swap(&mut self, u: usize, v: usize) {
        self.to.as_flattened_mut().swap(u % (16 * W), v % (16 * W));
    }

    #[inline(always)]
    fn edge(&self, cell: usize) -> usize {
        let (u, v) = ends(cell);
        edge(self.vertex(u), self.vertex(v))
    }

    #[inline(always)]
    pub(crate) fn cell(&self, cell: usize) -> usize {
        match self.order {
            0 => cell,
            _ => self.edge(cell),
        }
    }

    #[inline(always)]
    pub(crate) fn set(&self, cells: Mask<W>) -> Mask<W> {
        if self.order == 0 {
            return cells;
        }
        let mut image = Mask::EMPTY;
        for cell in cells.iter() {
            image.insert(self.edge(cell));
        }
        image
    }

    #[inline(always)]
    pub(crate) fn inverse(&self) -> Self {
        let mut back = Self::from_images(&[], self.order.into());
        for v in 0..self.order {
            back.to.as_flattened_mut()[self.vertex(v.into()) % (16 * W)] = v;
        }
        back
    }

    /// This relabelling followed by `next`.
    #[inline]
    pub(crate) fn then(&self, next: &Self) -> Self {
        Self::from_fn(self.order.into(), |v| next.vertex(self.vertex(v)))
    }
}
