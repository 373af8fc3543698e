//! A choice of Blue's, written in as few universal variables as it takes.

use crate::formula::{Bit, Circuit, Quantifier};

/// Every assignment names exactly one option, so Blue has no way to cheat.
pub(super) struct Number(Vec<Bit>);

pub(super) fn width(options: usize) -> usize {
    options.next_power_of_two().ilog2() as usize
}

impl Number {
    pub(super) fn new(circuit: &mut Circuit, options: usize, label: &str) -> Number {
        let bit = |bit| circuit.choice(Quantifier::Forall, format_args!("{label}, bit {bit}"));
        Number((0..width(options)).map(bit).collect())
    }

    /// Bits of which one is true unless the number names option `index` of `options`.
    ///
    /// A value past the last option names the one that differs from it in the top bit alone, so
    /// those options ignore that bit.
    pub(super) fn differs(&self, index: usize, options: usize) -> impl Iterator<Item = Bit> {
        let mut bits = width(options);
        if bits > 0 && index | 1 << (bits - 1) >= options {
            bits -= 1;
        }
        let differs =
            move |(place, &bit): (usize, &Bit)| if index >> place & 1 == 1 { !bit } else { bit };
        self.0[..bits].iter().enumerate().map(differs)
    }
}
