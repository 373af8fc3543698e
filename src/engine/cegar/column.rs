//! Many sets of cells, transposed, so that one vector operation tests a cell in all of them.

use crate::cells::{Mask, bits};

/// The sets of a block. A block is the column of the places in use, and then one column per cell.
pub(crate) const BLOCK: usize = 256;
/// The most cells that [`Column::avoiding`] can count.
pub(crate) const MOST_SLACK: usize = 4;

/// One bit for each set of a block.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub(crate) struct Column([u64; BLOCK / 64]);

impl Column {
    pub(crate) const FULL: Self = Self([u64::MAX; BLOCK / 64]);

    #[inline(always)]
    pub(crate) fn zip(self, other: Self, combine: impl Fn(u64, u64) -> u64) -> Self {
        let mut words = self.0;
        for (word, other) in words.iter_mut().zip(other.0) {
            *word = combine(*word, other);
        }
        Self(words)
    }

    #[inline(always)]
    pub(crate) fn is_empty(&self) -> bool {
        self.0.iter().fold(0, |any, word| any | word) == 0
    }

    #[inline(always)]
    pub(crate) fn len(&self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }

    #[inline(always)]
    pub(crate) fn toggle(&mut self, place: usize) {
        self.0[place % BLOCK / 64] ^= 1 << (place % 64);
    }

    /// The sets of a block with at most `slack` cells in `outside`. Past [`MOST_SLACK`], it gives them all.
    #[inline(always)]
    pub(crate) fn avoiding<const W: usize>(
        block: &[Self],
        outside: &Mask<W>,
        slack: usize,
    ) -> Self {
        let cells = &block[1..];
        let too_many = match slack {
            0 => Self::meeting::<W, 1>(cells, outside),
            1 => Self::meeting::<W, 2>(cells, outside),
            2 => Self::meeting::<W, 3>(cells, outside),
            3 => Self::meeting::<W, 4>(cells, outside),
            4 => Self::meeting::<W, 5>(cells, outside),
            _ => Self::default(),
        };
        block[0].zip(too_many, |a, b| a & !b)
    }

    /// The sets with at least `N` cells in `outside`.
    #[inline(always)]
    fn meeting<const W: usize, const N: usize>(cells: &[Self], outside: &Mask<W>) -> Self {
        let mut more_than = [Self::default(); N];
        for cell in outside.iter() {
            let column = cells[cell];
            for j in (1..N).rev() {
                let raised = more_than[j - 1].zip(column, |a, b| a & b);
                more_than[j] = more_than[j].zip(raised, |a, b| a | b);
            }
            more_than[0] = more_than[0].zip(column, |a, b| a | b);
        }
        more_than[N - 1]
    }

    /// The place of the last set, if there is one.
    #[inline(always)]
    pub(crate) fn last(&self) -> Option<usize> {
        let mut words = 0u32;
        for (index, &word) in self.0.iter().enumerate() {
            words |= u32::from(word != 0) << index;
        }
        let index = words.checked_ilog2()? as usize;
        Some(64 * index + self.0[index].ilog2() as usize)
    }

    /// Calls `visit` with each set's place in the block, the last first, until it returns true.
    #[inline(always)]
    pub(crate) fn any(&self, mut visit: impl FnMut(usize) -> bool) -> bool {
        if self.is_empty() {
            return false;
        }
        for (index, &word) in self.0.iter().enumerate().rev() {
            for bit in bits(word.reverse_bits()) {
                if visit(64 * index + 63 - bit) {
                    return true;
                }
            }
        }
        false
    }
}
