//! The question whether a pairing exists.

use crate::cells::{Mask, bits};

pub(super) type Pair = (usize, usize);

/// With more pairs than this inside targets, a search costs more than it is likely to save.
const MOST_PAIRS: usize = 20_000;

pub(super) struct Problem {
    /// The cells of each target in rising order, one target after another, and where each starts.
    cells: Vec<usize>,
    starts: Vec<usize>,
    /// For each cell, a bit for each target that has it.
    columns: Vec<u64>,
    pub(super) words: usize,
    /// The greatest cell.
    pub(super) joker: usize,
    bias: usize,
    claims: usize,
}

impl Problem {
    /// Blue has `claims` now and `bias` in each later turn. None if the problem is too large.
    pub(super) fn new<const W: usize>(
        targets: &[Mask<W>],
        joker: usize,
        (claims, bias): (usize, usize),
    ) -> Option<Self> {
        let pairs = targets
            .iter()
            .map(Mask::len)
            .map(|size| size * size.saturating_sub(1) / 2);
        if pairs.sum::<usize>() > MOST_PAIRS || targets.len() > MOST_PAIRS {
            return None;
        }
        let words = targets.len().div_ceil(64);
        let (mut cells, mut starts, mut columns) =
            (Vec::new(), vec![0], vec![0; (joker + 1) * words]);
        for (place, target) in targets.iter().enumerate() {
            for cell in target.iter().chain((claims > 0).then_some(joker)) {
                cells.push(cell);
                columns[cell * words + place / 64] |= 1 << (place % 64);
            }
            starts.push(cells.len());
        }
        Some(Self {
            cells,
            starts,
            columns,
            words,
            joker,
            bias,
            claims,
        })
    }

    #[inline(always)]
    pub(super) fn target(&self, place: usize) -> &[usize] {
        &self.cells[self.starts[place]..self.starts[place + 1]]
    }

    pub(super) fn targets(&self) -> impl ExactSizeIterator<Item = &[usize]> {
        (0..self.starts.len() - 1).map(|place| self.target(place))
    }

    /// The most partners that a cell may have.
    #[inline(always)]
    pub(super) fn capacity(&self, cell: usize) -> usize {
        if cell == self.joker {
            self.claims
        } else {
            self.bias
        }
    }

    #[inline(always)]
    fn column(&self, cell: usize) -> &[u64] {
        &self.columns[cell * self.words..][..self.words]
    }

    /// The targets that hold a pair, as bits.
    #[inline(always)]
    pub(super) fn served(&self, (a, b): Pair) -> impl Iterator<Item = u64> {
        self.column(a)
            .iter()
            .zip(self.column(b))
            .map(|(a, b)| a & b)
    }

    #[inline(always)]
    pub(super) fn each_served(&self, pair: Pair, mut visit: impl FnMut(usize)) {
        for (index, word) in self.served(pair).enumerate() {
            bits(word).for_each(|bit| visit(64 * index + bit));
        }
    }

    /// Whether counting shows that there is no pairing. A pair that serves c targets does at most
    /// 1/c of the work for each, and a claim does the work of the targets through its cell.
    #[inline(always)]
    pub(super) fn is_hopeless(&self) -> bool {
        let (mut work, mut through) = (0.0, vec![0.0f32; self.joker]);
        for target in self.targets() {
            let cells = &target[..target.len() - usize::from(self.claims > 0)];
            let mut most = 0;
            for (place, &b) in cells.iter().enumerate() {
                for &a in &cells[..place] {
                    let mut serves = 0;
                    for (a, b) in self.column(a).iter().zip(self.column(b)) {
                        serves += (a & b).count_ones();
                    }
                    most = most.max(serves);
                }
            }
            if most == 0 && self.claims == 0 {
                return true;
            }
            let share = 1.0 / most.max(1) as f32;
            work += share;
            cells.iter().for_each(|&cell| through[cell] += share);
        }
        let cells = through.iter().filter(|&&work| work > 0.0).count();
        let claimed = self.claims as f32 * through.iter().copied().fold(0.0, f32::max);
        work - claimed > (cells.saturating_sub(self.claims) * self.bias / 2) as f32 + 0.1
    }
}
