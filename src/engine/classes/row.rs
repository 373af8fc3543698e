//! A row of a [truth table](super::truth_table): its entries for all values of the first
//! [`INNER`] variables. Each operation here is a few vector instructions.

/// A row has 2 to this power of entries. That is one line of the cache.
pub(super) const INNER: usize = 9;

/// For each variable that picks a bit of a word, the bits in which it is false.
const WITHOUT: [u64; 6] = [
    0x5555_5555_5555_5555,
    0x3333_3333_3333_3333,
    0x0F0F_0F0F_0F0F_0F0F,
    0x00FF_00FF_00FF_00FF,
    0x0000_FFFF_0000_FFFF,
    0x0000_0000_FFFF_FFFF,
];

#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub(super) struct Row([u64; 8]);

/// Keeps the compiler from vectorising a loop across rows, which are vectors already.
#[inline(always)]
pub(super) fn row_by_row() {
    std::hint::black_box(());
}

impl Row {
    pub(super) const FULL: Self = Self([u64::MAX; 8]);

    #[inline(always)]
    fn of(word: impl Fn(usize) -> u64) -> Self {
        let mut row = [0; 8];
        (0..8).for_each(|i| row[i] = word(i));
        Self(row)
    }

    #[inline(always)]
    pub(super) fn at(&self, address: usize) -> bool {
        self.0[address / 64 % 8] >> (address % 64) & 1 == 1
    }

    #[inline(always)]
    pub(super) fn and(self, other: Self) -> Self {
        Self::of(|i| self.0[i] & other.0[i])
    }

    #[inline(always)]
    pub(super) fn or(self, other: Self) -> Self {
        Self::of(|i| self.0[i] | other.0[i])
    }

    #[inline(always)]
    pub(super) fn differs_from(self, other: Self) -> bool {
        (0..8).fold(0, |any, i| any | self.0[i] ^ other.0[i]) != 0
    }

    /// True wherever `variable` is false. An outer one counts as false.
    #[inline(always)]
    pub(super) fn without(variable: usize) -> Self {
        match variable {
            0..6 => Self([WITHOUT[variable]; 8]),
            _ => Self::of(|i| (i as u64 >> (variable - 6) & 1).wrapping_sub(1)),
        }
    }

    /// Where an inner variable is false, the entries that it has if that is true.
    #[inline(always)]
    pub(super) fn given(self, variable: usize) -> Self {
        let step = 1 << (variable % 6);
        match variable {
            0..6 => {
                Self::of(|i| self.0[i] >> step & WITHOUT[variable] | self.0[i] & !WITHOUT[variable])
            }
            _ => Self::of(|i| self.0[(i | step) % 8]),
        }
    }

    /// True where it stays so with any one more inner variable.
    #[inline(always)]
    pub(super) fn given_any(self) -> Self {
        let three = |v: usize| self.given(v).and(self.given(v + 1)).and(self.given(v + 2));
        three(0).and(three(3)).and(three(6))
    }

    /// Exchanges the inner variable `V` with one that is false in this row and true in `high`.
    #[inline(always)]
    fn exchange<const V: usize>(&mut self, high: &mut Self) {
        let (a, b, step) = (self.0, high.0, 1 << (V % 6));
        if V < 6 {
            let differ = Self::of(|i| (a[i] >> step ^ b[i]) & WITHOUT[V % 6]).0;
            *self = Self::of(|i| a[i] ^ differ[i] << step);
            *high = Self::of(|i| b[i] ^ differ[i]);
        } else {
            *self = Self::of(|i| if i & step == 0 { a[i] } else { b[i ^ step] });
            *high = Self::of(|i| if i & step == 0 { a[i ^ step] } else { b[i] });
        }
    }
}

/// Exchanges an inner variable of `rows` with the one that is the bit `outer` of a row's number.
#[inline(always)]
pub(super) fn exchange(rows: &mut [Row], inner: usize, outer: usize) {
    #[inline(always)]
    fn pairs<const V: usize>(mut rows: &mut [Row], outer: usize) {
        while let Some((low, rest)) = rows.split_at_mut_checked(1 << outer)
            && let Some((high, rest)) = rest.split_at_mut_checked(1 << outer)
        {
            for (low, high) in low.iter_mut().zip(high) {
                low.exchange::<V>(high);
                row_by_row();
            }
            rows = rest;
        }
    }
    match inner {
        0 => pairs::<0>(rows, outer),
        1 => pairs::<1>(rows, outer),
        2 => pairs::<2>(rows, outer),
        3 => pairs::<3>(rows, outer),
        4 => pairs::<4>(rows, outer),
        5 => pairs::<5>(rows, outer),
        6 => pairs::<6>(rows, outer),
        7 => pairs::<7>(rows, outer),
        _ => pairs::<8>(rows, outer),
    }
}
