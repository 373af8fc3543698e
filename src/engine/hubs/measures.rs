//! Vectors that are compared in all their entries at once.

use smallvec::SmallVec;

pub(super) const LANES: usize = 8;

/// As many entries as one vector instruction takes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(align(16))]
pub(super) struct Lanes(pub [i16; LANES]);

impl Lanes {
    /// The entries are small, so a difference is negative exactly if the order is wrong.
    #[inline(always)]
    fn is_at_most(self, other: Self) -> bool {
        let gaps: [i16; LANES] = std::array::from_fn(|i| other.0[i].wrapping_sub(self.0[i]));
        gaps.iter().fold(0, |signs, gap| signs | gap) >= 0
    }
}

/// What a position offers Red, in numbers of which more is never worse for him.
pub(super) type Measures = SmallVec<[Lanes; 3]>;

#[inline(always)]
pub(super) fn is_at_most(low: &[Lanes], high: &[Lanes]) -> bool {
    std::iter::zip(low, high).all(|(low, &high)| low.is_at_most(high))
}

#[inline(always)]
pub(super) fn add(sum: &mut [Lanes], times: i16, row: &[Lanes]) {
    for (sum, row) in sum.iter_mut().zip(row) {
        sum.0 = std::array::from_fn(|i| sum.0[i].wrapping_add(times.wrapping_mul(row.0[i])));
    }
}
