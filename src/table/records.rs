//! A table's rows for programs: the fields of CSV and the keys of JSON.

use itertools::Itertools;
use serde::Serialize;
use serde_json::{Value, json};

use super::columns::Keys;
use super::games::{Question, Table};
use super::ratio::Divisor;
use super::row::TableRow;
use crate::bounds::Bounds;
use crate::literature::known::Known;
use crate::solve::LowerBound;
use crate::spec::Game;

pub(super) fn optional(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

fn bound_fields(bounds: Option<Bounds>) -> [String; 3] {
    let parts = [
        Bounds::value,
        |b: Bounds| Some(b.lower),
        |b: Bounds| b.upper,
    ];
    parts.map(|part| optional(bounds.and_then(part)))
}

/// The names of a record's fields with their values. Without a row only the names mean anything.
pub(super) fn csv_fields(
    table: &Table,
    keys: &Keys,
    divisor: Option<Divisor>,
    has_winners: bool,
    index: usize,
    row: Option<&TableRow>,
) -> impl Iterator<Item = (String, String)> {
    let conventions = keys.shown.iter().chain(&keys.shared);
    let mut fields =
        (conventions.map(|key| (key.name.clone(), key.values[index].clone()))).collect_vec();
    let mut add_bounds = |prefix: &str, bounds| {
        let names = ["value", "lower", "upper"].map(|name| format!("{prefix}{name}"));
        fields.extend(names.into_iter().zip(bound_fields(bounds)));
    };
    add_bounds("", row.map(|row| row.answer.bounds));
    let known = row.and_then(|row| row.known.first());
    if table.extremal {
        add_bounds("extremal_", row.and_then(|row| row.extremal));
    }
    if table.known {
        add_bounds("known_", known.and_then(Known::claimed_bounds));
        fields.push(("agrees".to_owned(), optional(known.and_then(|k| k.agrees))));
        fields.push((
            "source".to_owned(),
            optional(known.map(|k| k.citation().plain)),
        ));
    }
    if let Some(divisor) = divisor {
        let constant = row.and_then(|row| divisor.constant(row.game()));
        let added = [
            ("power", divisor.power().to_string()),
            ("ratio", optional(row.map(|row| divisor.ratio(row)))),
            (
                "published_lower",
                optional(constant.as_ref().map(|term| term.lower)),
            ),
            ("published_upper", optional(constant.map(|term| term.upper))),
            ("construction", optional(row.map(construction))),
            ("halted", optional(row.map(|row| row.halt().is_some()))),
        ];
        fields.extend(added.map(|(name, value)| (name.to_owned(), value)));
    }
    if table.verify {
        fields.push((
            "verified".to_owned(),
            optional(row.map(|row| row.answer.verified)),
        ));
    }
    if table.known {
        let [_, lower, upper] = bound_fields(known.and_then(Known::leading_terms));
        fields.push(("leading_lower".to_owned(), lower));
        fields.push(("leading_upper".to_owned(), upper));
    }
    if has_winners {
        let outcome = row.and_then(|row| outcome(table, row));
        fields.push(("outcome".to_owned(), optional(outcome)));
    }
    if table.store.is_some() {
        let path = row.and_then(TableRow::certificate);
        fields.push((
            "certificate".to_owned(),
            optional(path.as_ref().map(|p| p.display())),
        ));
    }
    fields.into_iter()
}

/// Who wins, if the row is the value of a win-or-lose game and that is known.
pub(super) fn outcome(table: &Table, row: &TableRow) -> Option<String> {
    let rules = row.game().rules();
    let is_asked = table.question == Question::Value && rules.is_win_or_lose();
    let value = row.bounds().value().filter(|_| is_asked)?;
    Some(rules.outcome(value == 1))
}

pub(super) fn construction(row: &TableRow) -> String {
    optional(row.around_hubs().map(LowerBound::construction))
}

pub(super) fn json_row(
    table: &Table,
    divisor: Option<Divisor>,
    index: usize,
    row: &TableRow,
) -> String {
    /// A listed game would take ten times its file's size as a [`Value`].
    #[derive(Serialize)]
    struct RowRecord<'a> {
        #[serde(flatten)]
        answer: Value,
        game: &'a Game,
        engine: Value,
        seconds: Value,
    }
    let (entry, answer) = (&table.entries[index], &row.answer);
    let mut json = json!({
        "n": entry.game.n().filter(|_| table.question == Question::Value),
        "value": answer.bounds.value(),
        "lower": answer.bounds.lower,
        "upper": answer.bounds.upper,
    });
    if table.question == Question::LeastN {
        json["least_n"] = json!(answer.bounds.value());
    } else if entry.game.rules().is_win_or_lose() {
        json["red_wins"] = json!(answer.bounds.reaches(1));
    }
    if let Some(path) = row.certificate() {
        json["certificate"] = json!(path.to_string_lossy());
        json["reused"] = json!(answer.is_reused);
    }
    for (name, number) in &entry.coefficients {
        json["coefficients"][name.to_string()] = json!(number);
    }
    if table.known {
        json["known"] = json!(row.known);
    }
    if table.extremal {
        json["extremal"] = json!(row.extremal);
        if table.known {
            json["extremal"]["known"] = json!(row.known_extremal);
        }
    }
    if let Some((divisor, hubs)) = divisor.zip(table.hubs) {
        json["hubs"] = json!(hubs.count());
        json["restart"] = json!(row.around_hubs().map(LowerBound::restarts));
        json["power"] = json!(divisor.power());
        json["ratio"] = json!(divisor.ratio(row));
        json["published"] = json!(divisor.constant(row.game()));
        json["construction"] = json!(construction(row));
        json["stages"] = json!(row.around_hubs().map_or(&[][..], LowerBound::stages));
    }
    json["verified"] = json!(answer.verified);
    json["halted"] = json!(answer.halt);
    let record = RowRecord {
        answer: json,
        game: &entry.game,
        engine: json!(answer.engine),
        seconds: json!(answer.seconds),
    };
    serde_json::to_string(&record).expect("every key is a string")
}
