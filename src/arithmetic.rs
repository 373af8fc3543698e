//! Integer functions that the standard library lacks.

pub(crate) fn gcd(a: i64, b: i64) -> i64 {
    if b == 0 { a.abs() } else { gcd(b, a % b) }
}

/// The binomial coefficient. It saturates, far above the largest score.
#[inline]
pub(crate) fn binomial(n: usize, k: usize) -> u128 {
    let Some(rest) = n.checked_sub(k) else {
        return 0;
    };
    let step = |product: u128, i| Some(product.checked_mul((n - i) as u128)? / (i as u128 + 1));
    (0..k.min(rest)).try_fold(1, step).unwrap_or(u128::MAX)
}
