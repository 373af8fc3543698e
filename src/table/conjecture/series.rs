//! A table's rows as sequences, each with its conjecture.

use std::fmt;

use itertools::Itertools;
use serde::{Serialize, Serializer};
use serde_json::{Map, json};

use super::fit::{Fit, fit};
use super::user_formula::letters;
use crate::bounds::Bounds;
use crate::error::{Result, refuse};
use crate::report::escape::plain;
use crate::report::phrase::Phrase;
use crate::spec::Player;
use crate::table::columns::{KeyColumn, Keys};
use crate::table::games::Table;
use crate::table::row::TableRow;

/// The simplest formula for the last rows of one sequence in a table, if any fits. It is proved for
/// no other row. It displays and serializes as `table --fit` prints it.
#[derive(Clone, Debug)]
pub struct Conjecture {
    fit: Option<Fit>,
    letter: char,
    quantity: Phrase,
    /// What sets this sequence apart from the table's others: each name, value and both in words.
    settings: Vec<(String, String, Phrase)>,
}

/// The letter that a fit is in, and the columns that tell its sequences apart. It is that of the
/// last number that varies. Where only the host does, it is n.
pub(in crate::table) fn index<'a>(
    table: &Table,
    keys: &'a Keys,
) -> Result<(char, Vec<&'a KeyColumn>)> {
    let has_b = keys.shown.iter().any(|key| key.name == "b");
    let is_blues_bias = !has_b
        && table
            .games()
            .map(|game| game.bias().of(Player::Red))
            .all_equal();
    let has_sizes = keys.shown.iter().any(|key| key.name == "n" && key.varies());
    let letter = |key: &KeyColumn| match key.name.as_str() {
        "bias" => is_blues_bias.then_some('b'),
        "host" => has_sizes.then_some('n'),
        name => key.numbers().and(name.chars().exactly_one().ok()),
    };
    let mut others = keys.varying();
    let found =
        (others.iter().enumerate().rev()).find_map(|(place, key)| Some((place, letter(key)?)));
    match found {
        Some((place, letter)) => {
            others.remove(place);
            Ok((letter, others))
        }
        None => refuse!("a fit needs a range of n, of a coefficient, of scores or of Blue's bias"),
    }
}

impl Conjecture {
    /// One for each sequence of the table. `quantity` is what its numbers are.
    pub(in crate::table) fn all(
        table: &Table,
        keys: &Keys,
        rows: &[TableRow],
        quantity: &Phrase,
    ) -> Vec<Self> {
        let Ok((letter, others)) = index(table, keys) else {
            return Vec::new();
        };
        let sample = |&place: &usize| {
            let (row, letters) = (rows.get(place)?, letters(table, &table.entries[place]));
            let (_, x) = letters.into_iter().find(|known| known.0 == letter)?;
            // Around hubs it is the bound that has a formula.
            let lower = row.bounds().lower;
            let is_bound = table.hubs.is_some() && row.halt().is_none();
            Some((
                x,
                if is_bound {
                    Bounds::new(lower, lower)
                } else {
                    row.bounds()
                },
            ))
        };
        let labels = |&place: &usize| others.iter().map(|key| &key.values[place]).collect_vec();
        let sequences = (0..table.entries.len())
            .into_group_map_by(labels)
            .into_values();
        let conjecture = |places: Vec<usize>| {
            let samples = places
                .iter()
                .filter_map(sample)
                .sorted_by_key(|sample| sample.0);
            let setting = |key: &&KeyColumn| {
                (
                    key.name.clone(),
                    key.values[places[0]].clone(),
                    key.setting(places[0]),
                )
            };
            Conjecture {
                fit: fit(&samples.dedup().collect_vec(), letter),
                letter,
                quantity: quantity.clone(),
                settings: others.iter().map(setting).collect(),
            }
        };
        sequences.sorted().map(conjecture).collect()
    }

    /// The formula, as [`Table::formula`] reads it.
    pub fn formula(&self) -> Option<&str> {
        self.fit.as_ref().map(|fit| fit.text.as_str())
    }

    pub(in crate::table) fn phrase(&self) -> Phrase {
        let settings = self.settings.iter().map(|setting| setting.2.clone());
        let place = settings.reduce(|all, next| all + ", " + next);
        let place = place.map_or_else(Phrase::default, |place| Phrase::from(" for ") + place);
        let Some(Fit {
            text,
            expression,
            from,
            step,
            rows,
        }) = &self.fit
        else {
            return Phrase::from("No simple formula fits enough of the last rows") + place + ".";
        };
        let (x, next) = (Phrase::equation(&self.letter.to_string()), from + step);
        let (words, math) = match step {
            1 => (format!(">= {from}"), format!(r"\ge {from}")),
            _ => (
                format!("= {from}, {next}, ..."),
                format!(r"= {from}, {next}, \ldots"),
            ),
        };
        let range = Phrase::in_math(
            &format!("{} {words}", x.plain),
            &format!("{} {math}", x.math()),
        );
        let mut quantity = Phrase::from("the ") + self.quantity.clone();
        if self.quantity.latex.starts_with('$') {
            quantity.latex.clone_from(&self.quantity.latex);
        }
        Phrase::from("Conjecture")
            + place
            + format!(", from {rows} rows: for ")
            + range
            + ", "
            + quantity
            + " is "
            + Phrase::in_math(text, &expression.latex())
            + "."
    }
}

impl fmt::Display for Conjecture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&plain(&self.phrase().plain))
    }
}

impl Serialize for Conjecture {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (fit, settings) = (self.fit.as_ref(), self.settings.iter());
        let record = json!({
            "formula": self.formula(),
            "variable": self.letter,
            "from": fit.map(|fit| fit.from),
            "step": fit.map(|fit| fit.step),
            "rows": fit.map(|fit| fit.rows),
            "where": Map::from_iter(settings.map(|(name, value, _)| (name.clone(), json!(value)))),
        });
        record.serialize(serializer)
    }
}
