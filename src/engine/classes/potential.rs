//! The [potential](crate::engine::weights) of the targets that are alive in a class.

use std::ops::Range;

use smallvec::SmallVec;

use crate::cells::Mask;
use crate::engine::order::cheapest_first;
use crate::engine::weights::{ONE, Weights};

/// The cells that finish targets by themselves, grouped by how many, the most first.
#[derive(Default)]
pub(super) struct Gains<const W: usize>(SmallVec<[(u32, Mask<W>); 1]>);

impl<const W: usize> Gains<W> {
    pub(super) fn add(&mut self, cells: Mask<W>, gain: u32) {
        match self.0.binary_search_by(|level| gain.cmp(&level.0)) {
            _ if gain == 0 => {}
            Ok(at) => self.0[at].1 |= cells,
            Err(at) => self.0.insert(at, (gain, cells)),
        }
    }

    #[inline(always)]
    pub(super) fn levels(&self) -> &[(u32, Mask<W>)] {
        &self.0
    }

    /// The targets that lack one cell, and not one of `blue`.
    #[inline(always)]
    pub(super) fn unblocked(&self, blue: Mask<W>) -> u64 {
        let mut targets = 0;
        for &(gain, level) in self.levels() {
            targets += u64::from(gain) * (level - blue).len() as u64;
        }
        targets
    }
}

/// Sets of cells, one after another.
#[derive(Default)]
pub(super) struct Sets {
    cells: Vec<u16>,
    spans: Vec<Range<usize>>,
}

impl Sets {
    #[inline]
    pub(super) fn push(&mut self, cells: impl Iterator<Item = usize>) {
        let start = self.cells.len();
        cells.for_each(|cell| self.cells.push(cell as u16));
        self.spans.push(start..self.cells.len());
    }
}

const LANES: usize = 4;

/// One bit for each target of a block.
type Column = [u64; LANES];

/// Up to 64 targets of one size in each lane.
#[derive(Default)]
struct Block {
    targets: Column,
    weights: [u32; LANES],
    /// What a target's weight gains when Red claims one of its cells.
    rises: [u32; LANES],
}

#[inline(always)]
fn weigh(targets: Column, weights: [u32; LANES]) -> u64 {
    let mut total = 0;
    for lane in 0..LANES {
        total += u64::from(targets[lane].count_ones()) * u64::from(weights[lane]);
    }
    total
}

/// The targets alive in a class that lack two cells or more, listed by the cells that they lack.
pub(super) struct Potential<const W: usize> {
    cells: Mask<W>,
    /// For each word of `cells`, how many come before it.
    before: [u16; W],
    blocks: SmallVec<[Block; 1]>,
    /// For each of `cells`, a column for each block.
    columns: Box<[Column]>,
}

impl<const W: usize> Potential<W> {
    pub(super) fn new(sets: &Sets, weights: &Weights) -> Self {
        let (mut blocks, mut places) = (SmallVec::<[Block; 1]>::new(), Vec::new());
        let (mut place, mut size) = (0usize, 0);
        for span in cheapest_first(&sets.spans, Range::len).map(|set| &sets.spans[set]) {
            if std::mem::replace(&mut size, span.len()) != size {
                place = place.next_multiple_of(64);
            }
            blocks.resize_with(place / 64 / LANES + 1, Block::default);
            let (block, lane) = (&mut blocks[place / 64 / LANES], place / 64 % LANES);
            block.targets[lane] |= 1 << (place % 64);
            // Two missing cells bring both below a whole target's weight.
            block.weights[lane] = weights.of(size) as u32;
            block.rises[lane] = (weights.of(size - 1) - weights.of(size)) as u32;
            places.push((span, place));
            place += 1;
        }
        let cells: Mask<W> = sets.cells.iter().map(|&cell| usize::from(cell)).collect();
        let mut before = [0; W];
        for word in 1..W {
            before[word] = before[word - 1] + cells.words()[word - 1].count_ones() as u16;
        }
        let columns = vec![[0; LANES]; cells.len() * blocks.len()].into();
        let mut potential = Self {
            cells,
            before,
            blocks,
            columns,
        };
        for (span, place) in places {
            for &cell in &sets.cells[span.clone()] {
                let column = potential.first_column(cell.into()) + place / 64 / LANES;
                potential.columns[column][place / 64 % LANES] |= 1 << (place % 64);
            }
        }
        potential
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&*self.columns)
    }

    #[inline(always)]
    fn first_column(&self, cell: usize) -> usize {
        let word = cell / 64 % W;
        let earlier = self.cells.words()[word] & ((1 << (cell % 64)) - 1);
        (usize::from(self.before[word]) + earlier.count_ones() as usize) * self.blocks.len()
    }

    /// The targets of a block that `blue` does not touch.
    #[inline(always)]
    fn untouched(&self, block: usize, blue: Mask<W>) -> Column {
        let mut targets = self.blocks[block].targets;
        for cell in (blue & self.cells).iter() {
            let column = &self.columns[self.first_column(cell) + block];
            (0..LANES).for_each(|lane| targets[lane] &= !column[lane]);
        }
        targets
    }

    #[inline(always)]
    pub(super) fn total(&self, gains: &Gains<W>, blue: Mask<W>, weights: &Weights) -> u64 {
        let mut total = gains.unblocked(blue) * weights.of(1);
        for (number, block) in self.blocks.iter().enumerate() {
            total += weigh(self.untouched(number, blue), block.weights);
        }
        total
    }

    /// The total, and in `rises` how much it grows when Red claims each of `cells`.
    #[inline(always)]
    pub(super) fn rises(
        &self,
        gains: &Gains<W>,
        blue: Mask<W>,
        cells: Mask<W>,
        weights: &Weights,
        rises: &mut [u64],
    ) -> u64 {
        let (mut total, mut idle) = (gains.unblocked(blue) * weights.of(1), cells);
        for &(gain, level) in gains.levels() {
            for cell in (level & cells).iter() {
                rises[cell] = u64::from(gain) * (ONE - weights.of(1));
            }
            idle -= level;
        }
        for cell in idle.iter() {
            rises[cell] = 0;
        }
        for (number, block) in self.blocks.iter().enumerate() {
            let untouched = self.untouched(number, blue);
            total += weigh(untouched, block.weights);
            for cell in (cells & self.cells).iter() {
                let mut through = self.columns[self.first_column(cell) + number];
                (0..LANES).for_each(|lane| through[lane] &= untouched[lane]);
                rises[cell] += weigh(through, block.rises);
            }
        }
        total
    }
}
