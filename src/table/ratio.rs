//! A table's bounds divided by a power of n, beside the published constants.

use itertools::Itertools;

use super::games::Table;
use super::row::TableRow;
use crate::literature::leading::{LeadingTerm, leading_term};
use crate::report::phrase::Phrase;
use crate::spec::Game;

/// The power of n by which the bounds of a table are divided.
#[derive(Clone, Copy)]
pub(super) struct Divisor {
    power: f64,
    /// Whether some row has a published constant for this power.
    pub(super) has_constants: bool,
}

impl Divisor {
    /// There is one only for play around hubs.
    pub(super) fn of(table: &Table) -> Option<Self> {
        let _ = table.hubs?;
        let powers = table
            .games()
            .filter_map(leading_term)
            .map(|term| term.power);
        let powers = powers.map(f64::from).collect_vec();
        let published = powers.iter().copied().all_equal_value().ok();
        let power = table.power.or(published).unwrap_or(2.0);
        Some(Self {
            power,
            has_constants: powers.contains(&power),
        })
    }

    pub(super) fn power(self) -> f64 {
        self.power
    }

    pub(super) fn heading(self) -> String {
        match self.power {
            1.0 => "bound/n".to_owned(),
            power => format!("bound/n^{power}"),
        }
    }

    pub(super) fn phrase(self) -> Phrase {
        let raised = self.heading().replace('^', "^(") + if self.power == 1.0 { "" } else { ")" };
        Phrase {
            plain: self.heading(),
            ..Phrase::marked(&format!("${raised}$"))
        }
    }

    pub(super) fn ratio(self, row: &TableRow) -> f64 {
        row.bounds().lower as f64 / (row.game().n().unwrap_or(1) as f64).powf(self.power)
    }

    pub(super) fn constant(self, game: &Game) -> Option<LeadingTerm> {
        leading_term(game).filter(|term| f64::from(term.power) == self.power)
    }
}

/// With four significant digits.
pub(super) fn rounded(number: f64) -> String {
    let magnitude = if number > 0.0 {
        number.log10().floor()
    } else {
        0.0
    };
    format!("{number:.*}", (3.0 - magnitude).max(0.0) as usize)
}

/// `0.2500`, or `0.1633..0.1739`.
pub(super) fn constant_text(term: &LeadingTerm) -> String {
    [term.lower, term.upper]
        .map(rounded)
        .iter()
        .dedup()
        .join("..")
}
