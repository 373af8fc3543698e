//! The closed forms of known results. They are shown beside results, and no engine reads them.

use crate::arithmetic::binomial;

/// The stars with `leaves` leaves in a graph on `n` vertices of degree `k`, of which
/// `short` have one edge fewer.
fn stars_in_almost_regular(n: usize, leaves: usize, k: usize, short: usize) -> u64 {
    if leaves == 1 {
        return ((n * k).saturating_sub(short) / 2) as u64;
    }
    let full = binomial(k, leaves).saturating_mul(n.saturating_sub(short) as u128);
    let all = full.saturating_add(binomial(k - 1, leaves).saturating_mul(short as u128));
    all.try_into().unwrap_or(u64::MAX)
}

/// Theorem A: ex(n, S_leaves, S_{k+1}).
pub(crate) fn star_extremal(n: usize, leaves: usize, k: usize) -> u64 {
    stars_in_almost_regular(n, leaves, k, n * k % 2)
}

/// Theorem 1.3: g(n, S_leaves, S_{k+1}).
pub(crate) fn star_game(n: usize, leaves: usize, k: usize) -> u64 {
    stars_in_almost_regular(n, leaves, k, 2 - n * k % 2)
}

/// The two halves of the vertices that are left beside two centres.
pub(crate) fn halves(n: usize) -> [usize; 2] {
    let leaves = n.saturating_sub(2);
    [leaves / 2, leaves.div_ceil(2)]
}

/// Theorem 1.5: g(n, P3, P4).
pub(crate) fn two_stars(n: usize) -> u64 {
    let [small, large] = halves(n);
    (binomial(small, 2) + binomial(large, 2)) as u64
}

/// The limit of g(n, P4, P5) / n².
pub(crate) const DOUBLE_STAR_CONSTANT: f64 = 3.0 - 2.0 * std::f64::consts::SQRT_2;

/// ⌊(3 - 2√2)n²⌋ + 4n, which `constant_upper` in `lean/` proves to be at least g(n, P4, P5).
pub(crate) fn double_stars_at_most(n: usize) -> u64 {
    let square = (n * n) as u64;
    3 * square - ((8 * square * square).isqrt() + 1) + 4 * n as u64
}
