//! The user's formula, beside each row.

use std::fmt;

use itertools::{Itertools, chain};
use num_traits::ToPrimitive;
use serde::{Serialize, Serializer};
use serde_json::json;

use super::expression::{Expression, Number};
use super::reader::read;
use crate::bounds::Bounds;
use crate::error::Result;
use crate::report::phrase::Phrase;
use crate::spec::Player;
use crate::table::games::{Table, TableEntry};

/// What the letters of a formula stand for in a row. A coefficient b comes before Blue's bias.
pub(super) fn letters(table: &Table, entry: &TableEntry) -> Vec<(char, i64)> {
    let n = entry.game.n().filter(|_| !table.least_n);
    let k = entry.at_least.and_then(|k| i64::try_from(k).ok());
    let bias = ('b', entry.game.bias().of(Player::Blue).into());
    let named = chain!(n.map(|n| ('n', n as i64)), k.map(|k| ('K', k)), [bias]);
    let all = entry.coefficients.iter().copied().chain(named);
    all.unique_by(|&(letter, _)| letter).collect()
}

/// Whether a number is the one that `bounds` hold, if they tell.
pub(super) fn agrees(value: &Number, bounds: Bounds) -> Option<bool> {
    match value.to_u64().filter(|_| value.is_integer()) {
        Some(value) if bounds.contains(Bounds::new(value, value)) => bounds.value().map(|_| true),
        _ => Some(false),
    }
}

pub(in crate::table) struct UserFormula {
    text: String,
    expression: Expression,
}

impl UserFormula {
    /// The table's formula, which may use the letters that all its rows have.
    pub fn of(table: &Table) -> Result<Option<Self>> {
        let Some(text) = table.formula.clone() else {
            return Ok(None);
        };
        let all = table.entries.iter().flat_map(|entry| letters(table, entry));
        let counts = all.counts_by(|(letter, _)| letter).into_iter();
        let shared = counts.filter(|&(_, count)| count == table.entries.len());
        let expression = read(
            &text,
            &shared.map(|(letter, _)| letter).sorted().collect_vec(),
        )?;
        Ok(Some(Self { text, expression }))
    }

    /// What it gives for an entry of the table, beside the `bounds` of its row.
    pub fn at(&self, table: &Table, index: usize, bounds: Bounds) -> Given {
        let value = self
            .expression
            .value(&letters(table, &table.entries[index]));
        let agrees = value.as_ref().and_then(|value| agrees(value, bounds));
        Given { value, agrees }
    }

    pub fn phrase(&self) -> Phrase {
        Phrase::in_math(&self.text, &self.expression.latex())
    }
}

/// What the formula gives for one row.
pub(in crate::table) struct Given {
    pub value: Option<Number>,
    pub agrees: Option<bool>,
}

impl Given {
    pub fn height(&self) -> Option<f64> {
        self.value.as_ref()?.to_f64()
    }
}

impl fmt::Display for Given {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.value, self.agrees) {
            (None, _) => f.write_str("undefined"),
            (Some(value), Some(false)) => write!(f, "{value} *"),
            (Some(value), _) => write!(f, "{value}"),
        }
    }
}

impl Serialize for Given {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let value = self.value.as_ref().map(|value| {
            let whole = value.to_i64().filter(|_| value.is_integer());
            whole.map_or_else(|| json!(value.to_string()), |whole| json!(whole))
        });
        json!({ "value": value, "agrees": self.agrees }).serialize(serializer)
    }
}
