//! A group of some thousands of automorphisms, listed so that 256 of them are tried at once.
//!
//! That is too many to store each image of a lemma. So it is the position whose images are made, and
//! each lemma is tested against them all. Unlike a search for an embedding, this misses no match.

use std::ops::Range;

use super::group::Group;
use super::lemma::Plan;
use crate::cells::Mask;
use crate::engine::cegar::column::{BLOCK, Column};
use crate::graph::{Relabel, vertices_of};

pub(super) struct Listing<const W: usize> {
    /// The last block is filled up with repeats.
    elements: Box<[Relabel<W>]>,
    /// For each cell, where its orbit is in `sources`.
    orbits: Box<[Range<usize>]>,
    sources: Box<[u16]>,
    /// For each block and each place in `sources`, the elements that take that cell to the one
    /// whose orbit it is.
    columns: Box<[Column]>,
}

impl<const W: usize> Listing<W> {
    pub(super) fn new(group: &Group<W>, live: Mask<W>) -> Self {
        let elements = group.elements(vertices_of(live));
        let (blocks, cells) = (elements.len().div_ceil(BLOCK), live.end());
        let (mut orbits, mut sources) = (vec![0..0; cells], Vec::new());
        let (mut orbit_of, mut ranks) = (vec![Mask::<W>::EMPTY; cells], vec![0; cells]);
        for cell in live.iter() {
            if orbit_of[cell].is_empty() {
                let orbit: Mask<W> = elements.iter().map(|to| to.cell(cell)).collect();
                for (rank, other) in orbit.iter().enumerate() {
                    (orbit_of[other], ranks[other]) = (orbit, rank);
                }
            }
            let start = sources.len();
            sources.extend(orbit_of[cell].iter().map(|source| source as u16));
            orbits[cell] = start..sources.len();
        }
        let mut columns = vec![Column::default(); blocks * sources.len()];
        for (place, to) in elements.iter().cycle().take(blocks * BLOCK).enumerate() {
            let block = &mut columns[place / BLOCK * sources.len()..];
            for cell in live.iter() {
                block[orbits[to.cell(cell)].start + ranks[cell]].toggle(place);
            }
        }
        Self {
            elements,
            orbits: orbits.into(),
            sources: sources.into(),
            columns: columns.into(),
        }
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&*self.elements) + size_of_val(&*self.columns)
    }

    /// The columns of each block.
    #[inline(always)]
    fn width(&self) -> usize {
        self.orbits.len() + 1
    }

    #[inline(always)]
    fn element(&self, block: usize, place: usize) -> &Relabel<W> {
        &self.elements[(block * BLOCK + place) % self.elements.len()]
    }

    /// Fills `blocks` with a set for each element: the cells that it takes into `set`.
    #[inline(always)]
    pub(super) fn preimages(&self, set: &Mask<W>, blocks: &mut Vec<Column>) {
        blocks.clear();
        for columns in self.columns.chunks_exact(self.sources.len()) {
            let start = blocks.len();
            blocks.resize(start + self.width(), Column::default());
            blocks[start] = Column::FULL;
            let block = &mut blocks[start + 1..];
            for cell in set.iter() {
                let orbit = self.orbits[cell].clone();
                for (&source, &column) in self.sources[orbit.clone()].iter().zip(&columns[orbit]) {
                    let sum = &mut block[usize::from(source)];
                    *sum = sum.zip(column, |a, b| a | b);
                }
            }
        }
    }

    /// An element that takes at most `slack` cells of `set` into the set with these `preimages`.
    #[inline(always)]
    pub(super) fn avoiding(
        &self,
        preimages: &[Column],
        set: &Mask<W>,
        slack: usize,
    ) -> Option<&Relabel<W>> {
        for (block, columns) in preimages.chunks_exact(self.width()).enumerate() {
            if let Some(place) = Column::avoiding(columns, set, slack).last() {
                return Some(self.element(block, place));
            }
        }
        None
    }

    /// Adds to `found` images of `plan` that avoid the set with these `preimages`, until each other
    /// such image holds all that they have in `common`.
    #[inline(always)]
    pub(super) fn narrow(
        &self,
        preimages: &[Column],
        plan: &Plan<W>,
        common: &mut Mask<W>,
        found: &mut Vec<Plan<W>>,
    ) {
        for (block, columns) in preimages.chunks_exact(self.width()).enumerate() {
            let untouched = Column::avoiding(columns, &plan.zone, 0);
            let mut untried = if untouched.is_empty() {
                Mask::EMPTY
            } else {
                *common
            };
            while let Some(cell) = untried.first() {
                let covering = self.covering(block, &plan.zone, cell);
                if let Some(place) = untouched.zip(covering, |a, b| a & !b).last() {
                    let image = plan.relabelled(self.element(block, place));
                    *common &= image.zone;
                    found.push(image);
                }
                untried = untried.without(cell) & *common;
            }
        }
    }

    /// The elements of a block that take some cell of `set` to `cell`.
    #[inline(always)]
    fn covering(&self, block: usize, set: &Mask<W>, cell: usize) -> Column {
        let (columns, mut sum) = (
            &self.columns[block * self.sources.len()..],
            Column::default(),
        );
        for place in self.orbits[cell].clone() {
            let all = u64::from(set.contains(self.sources[place].into())).wrapping_neg();
            sum = sum.zip(columns[place], |a, b| a | b & all);
        }
        sum
    }
}
