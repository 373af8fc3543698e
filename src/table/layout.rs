//! What all of a table's formats share.

use itertools::Itertools;

use super::columns::Keys;
use super::conjecture::{Conjecture, Given, UserFormula, index};
use super::games::Table;
use super::row::TableRow;
use crate::error::{Result, refuse};
use crate::literature::known::{Growth, Known};
use crate::literature::later_results::leading_term;
use crate::report::phrase::Phrase;
use crate::spec::Game;

pub(super) struct Layout<'a> {
    pub(super) table: &'a Table,
    pub(super) keys: Keys,
    /// For play around hubs: the power of n by which the bounds are divided.
    pub(super) power: Option<f64>,
    /// Whether some row has a published constant for that power.
    pub(super) has_constants: bool,
    /// Whether some value stands for a win or a loss.
    pub(super) has_winners: bool,
    /// The headings of the answer and of what it is set beside.
    pub(super) headings: [&'static str; 2],
    pub(super) formula: Option<UserFormula>,
}

impl Table {
    /// If [`fit`](Self::fit) is set: a conjecture for each sequence of these [rows](Self::rows).
    pub fn conjectures(&self, rows: &[TableRow]) -> Result<Vec<Conjecture>> {
        Ok(Layout::new(self, rows)?.conjectures(rows))
    }
}

impl<'a> Layout<'a> {
    /// `rows` are those that the table has given so far.
    pub(super) fn new(table: &'a Table, rows: &[TableRow]) -> Result<Self> {
        if table.entries.is_empty() {
            refuse!("the table has no rows");
        }
        if !(rows.iter().map(TableRow::game)).eq(table.games().take(rows.len())) {
            refuse!("these rows belong to another table");
        }
        let bounded = table.games().filter(|_| table.hubs.is_some());
        let powers = bounded.filter_map(leading_term);
        let powers = Vec::from_iter(powers.map(|(growth, _)| f64::from(growth.power)));
        let published = powers.iter().copied().all_equal_value().ok();
        let power = table.power.or(published).unwrap_or(2.0);
        let is_value = !table.least_n && table.hubs.is_none();
        let keys = Keys::of(table);
        if table.fit {
            index(table, &keys)?;
        }
        Ok(Self {
            table,
            keys,
            formula: UserFormula::of(table)?,
            power: table.hubs.map(|_| power),
            has_constants: powers.contains(&power),
            has_winners: is_value && table.games().any(|game| game.rules().is_win_or_lose()),
            headings: match table.least_n {
                false => ["value", "ex"],
                true => ["least n", "Rado"],
            },
        })
    }

    pub(super) fn formula_at(&self, index: usize, row: &TableRow) -> Option<Given> {
        Some(self.formula.as_ref()?.at(self.table, index, row.bounds()))
    }

    pub(super) fn conjectures(&self, rows: &[TableRow]) -> Vec<Conjecture> {
        match self.table.fit {
            true => Conjecture::all(self.table, &self.keys, rows, &self.quantity()),
            false => Vec::new(),
        }
    }

    /// The published leading term, if it has the table's power.
    pub(super) fn constant(&self, game: &Game) -> Option<(Growth, Known)> {
        leading_term(game).filter(|(growth, _)| Some(growth.power.into()) == self.power)
    }

    /// Who wins, if the row is the value of a win-or-lose game and that is known.
    pub(super) fn outcome(&self, row: &TableRow) -> Option<String> {
        let (rules, value) = (row.game.rules(), row.bounds().value()?);
        (self.has_winners && rules.is_win_or_lose()).then(|| rules.outcome(value == 1))
    }
}

pub(super) fn optional(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

pub(super) fn ratio(row: &TableRow, power: f64) -> f64 {
    row.bounds().lower as f64 / (row.game.n().unwrap_or(1) as f64).powf(power)
}

pub(super) fn ratio_heading(power: f64) -> Phrase {
    match power {
        1.0 => Phrase::marked("$bound/n$"),
        power => Phrase {
            plain: format!("bound/n^{power}"),
            ..Phrase::marked(&format!("$bound/n^({power})$"))
        },
    }
}

/// With four significant digits.
pub(super) fn rounded(number: f64) -> String {
    let magnitude = Some(number.log10().floor()).filter(|_| number > 0.0);
    let decimals = (3.0 - magnitude.unwrap_or(0.0)).max(0.0) as usize;
    format!("{number:.decimals$}")
}
