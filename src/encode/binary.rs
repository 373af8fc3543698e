//! A player's choice, written in as few variables as it takes.

use crate::formula::{Bit, Circuit, Quantifier};
use crate::spec::Player;

/// Every assignment names exactly one option, so there is no way to cheat.
pub(super) struct Number(Vec<Bit>);

pub(super) fn width(options: usize) -> usize {
    options.next_power_of_two().ilog2() as usize
}

impl Number {
    pub(super) fn new(
        circuit: &mut Circuit,
        player: Player,
        options: usize,
        label: &str,
    ) -> Number {
        let quantifier = player.select(Quantifier::Exists, Quantifier::Forall);
        let bit = |bit| circuit.choice(quantifier, format_args!("{label}, bit {bit}"));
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
