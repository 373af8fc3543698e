//! The twins of a class: vertices that can be swapped.

use crate::cells::{Mask, bits};
use crate::graph::{all_vertices, edge, ends, join_earlier};

/// In canonical labels twins are consecutive.
#[derive(Clone, Copy, Default)]
pub(super) struct Twins {
    /// The vertices that are twins of the vertex before them.
    pub(super) followers: u64,
}

impl Twins {
    /// The least twin of `v`.
    #[inline]
    pub(super) fn leader(self, v: usize) -> usize {
        (!self.followers & all_vertices(v + 1)).ilog2() as usize
    }

    /// The twins of `v`, itself included.
    #[inline]
    pub(super) fn of(self, v: usize) -> u64 {
        let leader = self.leader(v);
        all_vertices(1 + (self.followers >> leader >> 1).trailing_ones() as usize) << leader
    }

    /// Whether a set of vertices takes the first few of each class of twins.
    #[inline]
    pub(super) fn are_led_by(self, vertices: u64) -> bool {
        (vertices & self.followers) >> 1 & !vertices == 0
    }

    /// The number of sets that swaps of twins make of `vertices`, which takes leading twins.
    pub(super) fn images(self, vertices: u64) -> u64 {
        let among_twins = vertices & (self.followers | self.followers >> 1);
        // Each quotient counts sets of 64 vertices, so it fits in a word. `images * left` may not.
        bits(among_twins).fold(1, |images, v| {
            let (taken, size) = (v - self.leader(v), self.of(v).count_ones() as usize);
            let (left, count) = ((size - taken) as u64, taken as u64 + 1);
            images / count * left + images % count * left / count
        })
    }

    /// The least cell that swaps of twins make of `cell`.
    #[inline]
    pub(super) fn leading_cell(self, cell: usize) -> usize {
        if self.followers == 0 {
            return cell;
        }
        let (u, v) = ends(cell);
        let (a, b) = (self.leader(u), self.leader(v));
        edge(a, b + usize::from(a == b))
    }

    /// The cells that swaps of twins make of `cell`.
    pub(super) fn cells_like<const W: usize>(self, cell: usize) -> Mask<W> {
        if self.followers == 0 {
            return Mask::only(cell);
        }
        let ((u, v), mut cells) = (ends(cell), Mask::EMPTY);
        bits(self.of(v)).for_each(|v| join_earlier(&mut cells, v, self.of(u)));
        cells
    }
}
