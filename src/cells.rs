//! Fixed-width sets of cells.

use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, Sub, SubAssign};

use serde::{Deserialize, Serialize};
use serde_big_array::BigArray;

/// A set of cells numbered below `64 * W`. `a - b` is the set difference.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug, Serialize, Deserialize)]
#[repr(transparent)]
pub(crate) struct Mask<const W: usize>(#[serde(with = "BigArray")] [u64; W]);

impl<const W: usize> Mask<W> {
    pub(crate) const EMPTY: Self = Self([0; W]);

    #[inline]
    pub(crate) fn only(cell: usize) -> Self {
        Self::EMPTY.with(cell)
    }

    /// The same set in another width, which must hold it.
    #[inline]
    pub(crate) fn resized<const V: usize>(&self) -> Mask<V> {
        debug_assert!(self.0.iter().skip(V).all(|&word| word == 0));
        Mask(std::array::from_fn(|i| self.0.get(i).copied().unwrap_or(0)))
    }

    /// Bit `i` of word `w` stands for cell `64 * w + i`.
    pub(crate) fn words(&self) -> &[u64; W] {
        &self.0
    }

    /// The word that holds `cell`. Every `W` in use is a power of two, so the
    /// remainder costs nothing and spares a bounds check.
    #[inline]
    fn word(cell: usize) -> usize {
        debug_assert!(cell < 64 * W);
        cell / 64 % W
    }

    #[inline]
    pub(crate) fn insert(&mut self, cell: usize) {
        self.0[Self::word(cell)] |= 1 << (cell % 64);
    }

    /// Costs no branch, for a condition that is hard to predict.
    #[inline]
    pub(crate) fn insert_if(&mut self, cell: usize, condition: bool) {
        self.0[Self::word(cell)] |= u64::from(condition) << (cell % 64);
    }

    /// The cells from `start` on, as the bits of a word.
    #[inline(always)]
    pub(crate) fn bits_from(&self, start: usize) -> u64 {
        let word = |at: usize| u128::from(self.0.get(at).copied().unwrap_or(0));
        ((word(start / 64) | word(start / 64 + 1) << 64) >> (start % 64)) as u64
    }

    /// Adds the cell `start + i` for each bit `i`.
    #[inline(always)]
    pub(crate) fn insert_bits(&mut self, start: usize, bits: u64) {
        let both = u128::from(bits) << (start % 64);
        self.0[start / 64 % W] |= both as u64;
        self.0[(start / 64 + 1) % W] |= (both >> 64) as u64;
    }

    /// The cells that `keeps` accepts, or its first error.
    #[inline(always)]
    pub(crate) fn try_filter<E>(
        self,
        mut keeps: impl FnMut(usize) -> Result<bool, E>,
    ) -> Result<Self, E> {
        let mut kept = Self::EMPTY;
        for cell in self.iter() {
            kept.insert_if(cell, keeps(cell)?);
        }
        Ok(kept)
    }

    #[inline]
    pub(crate) fn remove(&mut self, cell: usize) {
        self.0[Self::word(cell)] &= !(1 << (cell % 64));
    }

    #[inline]
    pub(crate) fn toggle(&mut self, cell: usize) {
        self.0[Self::word(cell)] ^= 1 << (cell % 64);
    }

    #[inline]
    pub(crate) fn with(mut self, cell: usize) -> Self {
        self.insert(cell);
        self
    }

    #[inline]
    pub(crate) fn without(mut self, cell: usize) -> Self {
        self.remove(cell);
        self
    }

    #[inline]
    pub(crate) fn contains(&self, cell: usize) -> bool {
        self.0[Self::word(cell)] >> (cell % 64) & 1 != 0
    }

    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.0.iter().fold(0, |any, word| any | word) == 0
    }

    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    #[inline]
    pub(crate) fn is_subset(&self, other: &Self) -> bool {
        (*self - *other).is_empty()
    }

    #[inline]
    pub(crate) fn meets(&self, other: &Self) -> bool {
        !(*self & *other).is_empty()
    }

    /// Whether there are two cells or more.
    #[inline]
    pub(crate) fn has_several(&self) -> bool {
        let (mut crowded, mut used) = (0, 0);
        for word in self.0 {
            crowded |= word & word.wrapping_sub(1);
            used += u32::from(word != 0);
        }
        crowded != 0 || used > 1
    }

    /// How many of its cells are less than `cell`.
    #[inline(always)]
    pub(crate) fn count_below(&self, cell: usize) -> usize {
        let word = Self::word(cell);
        let earlier = self.0[..word].iter().map(|word| word.count_ones());
        (earlier.sum::<u32>() + (self.0[word] & ((1 << (cell % 64)) - 1)).count_ones()) as usize
    }

    /// The least cell.
    #[inline]
    pub(crate) fn first(&self) -> Option<usize> {
        self.iter().next()
    }

    /// One more than the greatest cell, or zero.
    #[inline]
    pub(crate) fn end(&self) -> usize {
        let last = self.0.iter().rposition(|&word| word != 0);
        last.map_or(0, |word| {
            64 * (word + 1) - self.0[word].leading_zeros() as usize
        })
    }

    /// The cells in increasing order.
    #[inline]
    pub(crate) fn iter(&self) -> Cells<W> {
        Cells {
            words: self.0,
            current: self.0[0],
            index: 0,
        }
    }
}

impl<const W: usize> Default for Mask<W> {
    fn default() -> Self {
        Self::EMPTY
    }
}

macro_rules! wordwise {
    ($op:ident $method:ident, $assign:ident $assign_method:ident, $combine:expr) => {
        impl<const W: usize> $assign for Mask<W> {
            #[inline]
            fn $assign_method(&mut self, other: Self) {
                let combine: fn(u64, u64) -> u64 = $combine;
                for i in 0..W {
                    self.0[i] = combine(self.0[i], other.0[i]);
                }
            }
        }

        impl<const W: usize> $op for Mask<W> {
            type Output = Self;

            #[inline]
            fn $method(mut self, other: Self) -> Self {
                self.$assign_method(other);
                self
            }
        }
    };
}

wordwise!(BitAnd bitand, BitAndAssign bitand_assign, |a, b| a & b);
wordwise!(BitOr bitor, BitOrAssign bitor_assign, |a, b| a | b);
wordwise!(Sub sub, SubAssign sub_assign, |a, b| a & !b);

impl<const W: usize> FromIterator<usize> for Mask<W> {
    #[inline]
    fn from_iter<I: IntoIterator<Item = usize>>(cells: I) -> Self {
        cells.into_iter().fold(Self::EMPTY, Self::with)
    }
}

/// The iterator of [`Mask::iter`].
#[derive(Clone)]
pub(crate) struct Cells<const W: usize> {
    words: [u64; W],
    current: u64,
    index: usize,
}

impl<const W: usize> Iterator for Cells<W> {
    type Item = usize;

    #[inline]
    fn next(&mut self) -> Option<usize> {
        while self.current == 0 {
            if self.index + 1 >= W {
                return None;
            }
            self.index += 1;
            self.current = self.words[self.index];
        }
        let bit = self.current.trailing_zeros() as usize;
        self.current &= self.current - 1;
        Some(self.index * 64 + bit)
    }
}

/// The members of a one-word set, such as a row of an adjacency matrix.
#[inline]
pub(crate) fn bits(word: u64) -> Cells<1> {
    Mask([word]).iter()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn set_operations_cross_word_boundaries() {
        let a: Mask<4> = [0, 63, 64, 200].into_iter().collect();
        let b: Mask<4> = [63, 128, 200, 255].into_iter().collect();
        let list = |mask: Mask<4>| mask.iter().collect::<Vec<_>>();
        assert_eq!(list(a & b), [63, 200]);
        assert_eq!(list(a - b), [0, 64]);
        assert_eq!(list(a | b), [0, 63, 64, 128, 200, 255]);
        assert_eq!((b.without(63).first(), b.len()), (Some(128), 4));
        assert!(a.meets(&b) && !a.is_subset(&b) && (a & b).is_subset(&b));
    }
}
