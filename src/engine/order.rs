//! Putting moves and lemmas in order.
//!
//! Each sort by a key of its own is compiled again for every width of mask. These sort plain
//! numbers, so they are compiled once.

/// A small number with a merit. Sorting puts the greatest merit first, and then the least item.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Rank(u64);

impl Rank {
    /// The merit is not negative.
    #[inline(always)]
    pub(super) fn new(merit: f32, item: usize) -> Self {
        Self::by_cost(!merit.to_bits(), item)
    }

    #[inline(always)]
    pub(super) fn by_cost(cost: u32, item: usize) -> Self {
        Self(u64::from(cost) << 32 | item as u64)
    }

    /// The item that a sort would put first, of those that `is_wanted`. Where few are ever taken,
    /// this costs less than the sort.
    #[inline(always)]
    pub(super) fn best(ranks: &[Self], is_wanted: impl Fn(usize) -> bool) -> Option<usize> {
        let mut best = u64::MAX;
        for rank in ranks {
            best = best.min(rank.0 | u64::from(is_wanted(rank.item())).wrapping_sub(1));
        }
        (best != u64::MAX).then(|| Self(best).item())
    }

    #[inline(always)]
    pub(super) fn item(self) -> usize {
        self.0 as u32 as usize
    }
}

/// The places of `items`, the cheapest first. Equal ones keep their order.
#[inline]
pub(super) fn cheapest_first<T>(
    items: &[T],
    cost: impl Fn(&T) -> usize,
) -> impl ExactSizeIterator<Item = usize> {
    let mut ranks = Vec::with_capacity(items.len());
    for (place, item) in items.iter().enumerate() {
        ranks.push(Rank::by_cost(cost(item) as u32, place));
    }
    ranks.sort_unstable();
    ranks.into_iter().map(Rank::item)
}

/// About `base` to the power `exponent`, for a positive `base`. The bits of a float are nearly its
/// logarithm.
#[inline(always)]
pub(super) fn rough_power(base: f32, exponent: f32) -> f32 {
    let one = 1.0f32.to_bits() as i32;
    let logarithm = (base.to_bits() as i32 - one) as f32;
    f32::from_bits(((logarithm * exponent) as i32).saturating_add(one).max(0) as u32)
}
