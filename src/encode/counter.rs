//! Counting true bits.

use std::collections::VecDeque;

use itertools::Itertools;

use super::recipe::Counter;
use crate::bounds::Score;
use crate::error::Result;
use crate::formula::{Bit, Circuit, Form, Polarity};

impl Counter {
    /// A bit of positive polarity that says that at least `k` of the bits are true.
    pub(super) fn at_least(
        self,
        circuit: &mut Circuit,
        mut bits: Vec<Bit>,
        k: Score,
    ) -> Result<Bit> {
        let sure = bits.iter().filter(|&&bit| bit == Bit::TRUE).count();
        bits.retain(|bit| matches!(bit, Bit::Lit(_)));
        let k = usize::try_from(k)
            .unwrap_or(usize::MAX)
            .saturating_sub(sure);
        Ok(match self {
            _ if k == 0 || k > bits.len() => Bit::Known(k == 0),
            _ if k == 1 => circuit.any(Polarity::Positive, bits),
            Counter::Totalizer => totalizer(circuit, &bits, k, k)?[k],
            Counter::Sequential => unary(circuit, Polarity::Positive, &bits, k, k)[k],
            Counter::Adder => adder(circuit, bits, k),
        })
    }

    /// About how many literals [`at_least`](Self::at_least) writes.
    pub(super) fn literals(self, bits: f64, k: Score) -> f64 {
        let width = (k as f64).min(bits - k as f64 + 1.0).max(0.0);
        match self {
            _ if k <= 1 || width == 0.0 => bits,
            Counter::Totalizer => 3.0 * bits * (width + 2.0),
            Counter::Sequential => 7.0 * bits * width,
            Counter::Adder => 80.0 * bits,
        }
    }
}

/// Sinz's sequential counter. Entry `j`, for `j` in `low..=high`, says that at least `j` are true.
pub(super) fn unary(
    circuit: &mut Circuit,
    polarity: Polarity,
    bits: &[Bit],
    low: usize,
    high: usize,
) -> Vec<Bit> {
    let mut reached = vec![Bit::FALSE; high + 1];
    reached[0] = Bit::TRUE;
    for (index, &bit) in bits.iter().enumerate() {
        // A count that the remaining bits cannot lift to `low` is of no use.
        let useful = low.saturating_sub(bits.len() - index - 1).max(1);
        for j in (useful..=high.min(index + 1)).rev() {
            let step = circuit.all(polarity, [reached[j - 1], bit]);
            reached[j] = circuit.any(polarity, [reached[j], step]);
        }
    }
    reached
}

/// Demands that at most `k` of the bits be true.
pub(super) fn at_most(circuit: &mut Circuit, bits: &[Bit], k: usize) {
    const PAIRWISE: usize = 32;
    if k == 1 && bits.len() <= PAIRWISE && circuit.form() != Form::Gates {
        let pairs = bits.iter().tuple_combinations();
        circuit.clauses(pairs.map(|(&a, &b)| [!a, !b]), Bit::FALSE);
    } else if k < bits.len() {
        let excess = unary(circuit, Polarity::Negative, bits, k + 1, k + 1)[k + 1];
        circuit.clause([!excess]);
    }
}

/// Sums the bits in binary with full adders (Warners), and compares the sum with `k`.
fn adder(circuit: &mut Circuit, bits: Vec<Bit>, mut k: usize) -> Bit {
    let mut column = VecDeque::from(bits);
    // Whether the digits so far are worth at least those of `k`.
    let mut enough = Bit::TRUE;
    while !column.is_empty() {
        let mut carries = VecDeque::new();
        while column.len() > 1 {
            let [a, b, c] = [(); 3].map(|()| column.pop_front().unwrap_or(Bit::FALSE));
            let (partial, first_carry) = half_adder(circuit, a, b);
            let (sum, second_carry) = half_adder(circuit, partial, c);
            column.push_back(sum);
            carries.push_back(circuit.any(Polarity::Both, [first_carry, second_carry]));
        }
        enough = match k % 2 {
            1 => circuit.all(Polarity::Positive, [column[0], enough]),
            _ => circuit.any(Polarity::Positive, [column[0], enough]),
        };
        (column, k) = (carries, k / 2);
    }
    enough
}

fn half_adder(circuit: &mut Circuit, a: Bit, b: Bit) -> (Bit, Bit) {
    let carry = circuit.all(Polarity::Both, [a, b]);
    let either = circuit.any(Polarity::Both, [a, b]);
    (circuit.all(Polarity::Both, [either, !carry]), carry)
}

/// Bailleux and Boufkhad's totalizer. Entry `j`, for `j` in `low..=high`, has positive polarity and
/// says that at least `j` are true. There are at least `high` bits.
fn totalizer(circuit: &mut Circuit, bits: &[Bit], low: usize, high: usize) -> Result<Vec<Bit>> {
    if let [bit] = *bits {
        return Ok(vec![Bit::TRUE, bit]);
    }
    circuit.check()?;
    let (left, right) = bits.split_at(bits.len() / 2);
    let mut half = |own: &[Bit], other: &[Bit]| {
        totalizer(
            circuit,
            own,
            low.saturating_sub(other.len()).max(1),
            high.min(own.len()),
        )
    };
    let (lefts, rights) = (half(left, right)?, half(right, left)?);
    let mut reached = vec![Bit::TRUE; high + 1];
    for (j, reached) in reached.iter_mut().enumerate().skip(low) {
        // With at most `i` on the left, there must be `j - i` on the right.
        let entry = |half: &[Bit], count: usize| half.get(count).copied().unwrap_or(Bit::FALSE);
        let splits = (j - 1).saturating_sub(right.len())..=left.len().min(j - 1);
        *reached =
            circuit.all_clauses(splits.map(|i| [entry(&lefts, i + 1), entry(&rights, j - i)]));
    }
    Ok(reached)
}
