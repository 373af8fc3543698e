//! Counting true bits.

use std::collections::VecDeque;

use itertools::Itertools;
use rustsat::encodings::CollectClauses;
use rustsat::encodings::card::{BoundLower, Totalizer};
use rustsat::instances::{BasicVarManager, ManageVars};
use rustsat::types as rs;

use super::recipe::Counter;
use crate::bounds::Score;
use crate::error::{Error, Result};
use crate::formula::{Bit, Circuit, Polarity};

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
            Counter::Totalizer => totalizer(circuit, bits, k)?,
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
    if k == 1 && bits.len() <= PAIRWISE {
        bits.iter()
            .tuple_combinations()
            .for_each(|(&a, &b)| circuit.clause([!a, !b]));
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

/// Bailleux and Boufkhad's totalizer, from RustSAT.
fn totalizer(circuit: &mut Circuit, bits: Vec<Bit>, k: usize) -> Result<Bit> {
    let mut vars = BasicVarManager::default();
    let mut totalizer: Totalizer = bits.iter().map(|_| vars.new_lit()).collect();
    let mut bridge = Bridge {
        circuit,
        bits,
        clauses: 0,
    };
    let encoded = totalizer.encode_lb(k..=k, &mut bridge, &mut vars);
    bridge.circuit.check()?;
    encoded.map_err(Error::failed)?;
    let outputs = totalizer.enforce_lb(k).map_err(Error::failed)?;
    let outputs = outputs.into_iter().map(|lit| bridge.bit(lit)).collect_vec();
    Ok(bridge.circuit.all(Polarity::Positive, outputs))
}

/// Passes RustSAT's clauses on to a circuit.
struct Bridge<'a, 'b> {
    circuit: &'a mut Circuit<'b>,
    /// The bit for each of RustSAT's variables.
    bits: Vec<Bit>,
    clauses: usize,
}

impl Bridge<'_, '_> {
    fn bit(&mut self, lit: rs::Lit) -> Bit {
        while self.bits.len() <= lit.vidx() {
            self.bits.push(self.circuit.helper());
        }
        let bit = self.bits[lit.vidx()];
        if lit.is_pos() { bit } else { !bit }
    }
}

impl CollectClauses for Bridge<'_, '_> {
    fn n_clauses(&self) -> usize {
        self.clauses
    }

    fn extend_clauses<T>(&mut self, clauses: T) -> Result<(), rustsat::OutOfMemory>
    where
        T: IntoIterator<Item = rs::Clause>,
    {
        for clause in clauses {
            let bits = clause.into_iter().map(|lit| self.bit(lit)).collect_vec();
            self.circuit.clause(bits);
            self.clauses += 1;
        }
        // This is the only way to stop RustSAT when the circuit has failed.
        self.circuit
            .check()
            .or(Err(rustsat::OutOfMemory::ExternalApi))
    }
}
