//! Cells as edges, and sets of cells as adjacency rows.

use std::ops::{Deref, DerefMut};

use crate::cells::{Mask, bits};
use crate::spec::{Cell, MAX_CELLS, MAX_VERTICES};

/// An adjacency matrix, one word per vertex.
#[derive(Clone)]
pub(crate) struct Rows([u64; MAX_VERTICES]);

impl Rows {
    pub(crate) const EMPTY: Self = Self([0; MAX_VERTICES]);

    #[inline]
    pub(crate) fn toggle(&mut self, (u, v): (usize, usize)) {
        self.0[u] ^= 1 << v;
        self.0[v] ^= 1 << u;
    }
}

impl Deref for Rows {
    type Target = [u64; MAX_VERTICES];

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl DerefMut for Rows {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.0
    }
}

const EDGES: usize = MAX_VERTICES * (MAX_VERTICES - 1) / 2;

/// [`Cell::ends`] as a table.
static ENDS: [(u8, u8); MAX_CELLS] = {
    let (mut ends, mut cell) = ([(0, 0); MAX_CELLS], 0);
    while cell < EDGES {
        let (u, v) = Cell::new(cell).ends();
        ends[cell] = (u as u8, v as u8);
        cell += 1;
    }
    ends
};

/// [`Cell::edge`] as a table.
static CELL: [[u16; MAX_VERTICES]; MAX_VERTICES] = {
    let mut table = [[0; MAX_VERTICES]; MAX_VERTICES];
    let mut cell = 0;
    while cell < EDGES {
        let (u, v) = ENDS[cell];
        table[u as usize][v as usize] = cell as u16;
        table[v as usize][u as usize] = cell as u16;
        cell += 1;
    }
    table
};

/// The ends of an edge, the smaller first. The remainders here and below spare bounds checks.
#[inline]
pub(crate) fn ends(cell: usize) -> (usize, usize) {
    let (u, v) = ENDS[cell % MAX_CELLS];
    (u as usize % MAX_VERTICES, v as usize % MAX_VERTICES)
}

#[inline]
pub(crate) fn edge(u: usize, v: usize) -> usize {
    CELL[u % MAX_VERTICES][v % MAX_VERTICES] as usize
}

#[inline]
pub(crate) fn rows_of<const W: usize>(edges: Mask<W>) -> Rows {
    let mut rows = Rows::EMPTY;
    edges.iter().for_each(|cell| rows.toggle(ends(cell)));
    rows
}

/// The same as `rows_of` on this many vertices, and faster if the edges are many.
#[inline]
pub(crate) fn dense_rows_of<const W: usize>(edges: &Mask<W>, order: usize) -> Rows {
    if edges.len() <= 2 * order {
        return rows_of(*edges);
    }
    let mut rows = Rows::EMPTY;
    for (v, row) in rows.iter_mut().enumerate().take(order) {
        *row = earlier_neighbours(edges, v);
    }
    mirror(&mut rows, order.next_power_of_two());
    rows
}

/// Adds its transpose to the square of this side, a power of two, by swapping ever smaller blocks.
fn mirror(rows: &mut Rows, side: usize) {
    let mut turned = rows.clone();
    let (mut half, mut low) = (side / 2, all_vertices(side / 2));
    while half > 0 {
        for block in turned[..side].chunks_exact_mut(2 * half) {
            let (upper, lower) = block.split_at_mut(half);
            for (a, b) in upper.iter_mut().zip(lower) {
                let differ = (*a >> half ^ *b) & low;
                (*a, *b) = (*a ^ differ << half, *b ^ differ);
            }
        }
        half /= 2;
        low ^= low << half;
    }
    (rows[..side].iter_mut().zip(&turned[..side])).for_each(|(row, column)| *row |= column);
}

/// The cell of the edge from vertex 0 to `v`. Those from the other vertices below `v` follow it.
#[inline(always)]
fn first_cell(v: usize) -> usize {
    v * v.saturating_sub(1) / 2
}

/// The vertices below `v` that `edges` join to it.
#[inline(always)]
pub(crate) fn earlier_neighbours<const W: usize>(edges: &Mask<W>, v: usize) -> u64 {
    edges.bits_from(first_cell(v)) & ((1 << v) - 1)
}

/// Joins `v` to those of `others` that are below it.
#[inline(always)]
pub(crate) fn join_earlier<const W: usize>(edges: &mut Mask<W>, v: usize, others: u64) {
    edges.insert_bits(first_cell(v), others & ((1 << v) - 1));
}

/// The set of the first `order` vertices.
#[inline]
pub(crate) fn all_vertices(order: usize) -> u64 {
    u64::MAX.checked_shr(64 - order as u32).unwrap_or(0)
}

pub(crate) fn vertices_of<const W: usize>(edges: Mask<W>) -> u64 {
    let last = edges.end().checked_sub(1);
    let order = last.map_or(0, |last| ends(last).1 + 1);
    (1..order).fold(0, |all, v| {
        let earlier = earlier_neighbours(&edges, v);
        all | earlier | u64::from(earlier != 0) << v
    })
}

pub(crate) fn neighbours(rows: &[u64], vertices: u64) -> u64 {
    bits(vertices).fold(0, |all, v| all | rows[v])
}

/// The vertices of `from`, and those that they reach by walking inside `open`.
pub(crate) fn reach(rows: &[u64], from: u64, open: u64) -> u64 {
    let (mut seen, mut frontier) = (from, from);
    while frontier != 0 {
        frontier = neighbours(rows, frontier) & open & !seen;
        seen |= frontier;
    }
    seen
}
