//! A table's rows for programs: the fields of CSV and the keys of JSON.

use std::io::{self, BufWriter, Write};

use serde::Serialize;
use serde_json::{Value, json};

use super::games::Table;
use super::layout::{Layout, optional, ratio};
use super::row::TableRow;
use crate::bounds::Bounds;
use crate::error::Result;
use crate::literature::known::Known;
use crate::solve::LowerBound;
use crate::spec::Game;

impl Table {
    /// The names and values of the CSV fields of [rows](Self::rows), not escaped.
    pub fn fields(&self, rows: &[TableRow]) -> Result<Vec<Vec<(String, String)>>> {
        let layout = Layout::new(self, rows)?;
        let fields = |(index, row)| layout.fields(index, row);
        Ok(rows.iter().enumerate().map(fields).collect())
    }
}

pub(super) fn construction(row: &TableRow) -> String {
    optional((row.answer.around_hubs.as_ref()).map(LowerBound::construction))
}

impl Layout<'_> {
    pub(super) fn fields(&self, index: usize, row: &TableRow) -> Vec<(String, String)> {
        let (table, known) = (self.table, row.known.first());
        let mut fields = Vec::from_iter(self.keys.fields(index));
        let mut add = |name: &str, value: String| fields.push((name.to_owned(), value));
        let mut add_bounds = |prefix: &str, value: Option<Bounds>, ends: Option<Bounds>| {
            let (lower, upper) = (ends.map(Bounds::lower), ends.and_then(Bounds::upper));
            let numbers = [value.and_then(Bounds::value), lower, upper];
            for (name, number) in ["value", "lower", "upper"].iter().zip(numbers) {
                add(&format!("{prefix}{name}"), optional(number));
            }
        };
        add_bounds("", Some(row.bounds()), Some(row.bounds()));
        if table.extremal {
            add_bounds("extremal_", row.extremal, row.extremal);
        }
        if table.known {
            let claimed = known.and_then(Known::claimed);
            add_bounds("known_", claimed, known.and_then(Known::proved));
            add("agrees", optional(known.and_then(|known| known.agrees)));
            add("source", optional(known.map(|k| k.citation().plain)));
        }
        if let Some(power) = self.power {
            let limit = self.constant(&row.game).map(|(growth, _)| growth.constant);
            add("power", power.to_string());
            add("ratio", ratio(row, power).to_string());
            add("published_lower", optional(limit));
            add("published_upper", optional(limit));
            add("construction", construction(row));
            add("halted", row.halt().is_some().to_string());
        }
        if table.verify {
            add("verified", row.answer.is_verified.to_string());
        }
        if table.known {
            let terms = known.and_then(Known::leading_terms);
            add("leading_lower", optional(terms.map(Bounds::lower)));
            add("leading_upper", optional(terms.and_then(Bounds::upper)));
        }
        if let Some(given) = self.formula_at(index, row) {
            add("formula_value", optional(given.value.as_ref()));
            add("formula_agrees", optional(given.agrees));
        }
        if self.has_winners {
            add("outcome", optional(self.outcome(row)));
        }
        if table.store.is_some() {
            let path = row.answer.stored.as_ref().map(|row| row.certificate());
            add("certificate", optional(path.as_ref().map(|p| p.display())));
        }
        fields
    }

    /// A row with a listed game is as long as its file, so it is printed in pieces as it is made.
    pub(super) fn print_json(&self, index: usize, row: &TableRow, print: impl FnMut(&str)) {
        /// A listed game would take ten times its file's size as a [`Value`].
        #[derive(Serialize)]
        struct RowRecord<'a> {
            #[serde(flatten)]
            answer: Value,
            game: &'a Game,
            engine: &'a Option<String>,
            seconds: f64,
        }
        let (table, game, answer) = (self.table, &row.game, &row.answer);
        let mut json = json!({
            "n": game.n().filter(|_| !table.least_n),
            "value": answer.bounds.value(),
            "lower": answer.bounds.lower,
            "upper": answer.bounds.upper,
        });
        if table.least_n {
            json["least_n"] = json!(answer.bounds.value());
            if let Some(k) = table.entries[index].at_least {
                json["at_least"] = json!(k);
            }
        } else if game.rules().is_win_or_lose() {
            json["red_wins"] = json!(answer.bounds.reaches(1));
        }
        if let Some(stored) = &answer.stored {
            json["certificate"] = json!(stored.certificate().to_string_lossy());
            json["reused"] = json!(answer.is_reused);
        }
        for (name, number) in &table.entries[index].coefficients {
            json["coefficients"][name.to_string()] = json!(number);
        }
        if table.known {
            json["known"] = json!(row.known);
        }
        if let Some(given) = self.formula_at(index, row) {
            json["formula"] = json!(given);
        }
        if table.extremal {
            json["extremal"] = json!(row.extremal);
            if table.known {
                json["extremal"]["known"] = json!(row.known_extremal);
            }
        }
        if let Some((power, hubs)) = self.power.zip(table.hubs) {
            let bound = answer.around_hubs.as_ref();
            json["hubs"] = json!(hubs);
            json["restart"] = json!(bound.map(LowerBound::restarts));
            json["power"] = json!(power);
            json["ratio"] = json!(ratio(row, power));
            json["published"] = json!(self.constant(game).map(|(growth, known)| json!({
                "power": growth.power,
                "lower": growth.constant,
                "upper": growth.constant,
                "citation": known.citation().plain,
            })));
            json["construction"] = json!(construction(row));
            json["stages"] = json!(bound.map_or(&[][..], |bound| &bound.stages));
        }
        json["verified"] = json!(answer.is_verified);
        json["halted"] = json!(answer.halt);
        let record = RowRecord {
            answer: json,
            game,
            engine: &answer.engine,
            seconds: answer.elapsed.as_secs_f64(),
        };
        let out = BufWriter::new(Pieces(print));
        serde_json::to_writer(out, &record).expect("every key is a string");
    }
}

/// Passes JSON on as text. Neither its writer nor a buffer splits a character.
struct Pieces<F>(F);

impl<F: FnMut(&str)> Write for Pieces<F> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        (self.0)(&String::from_utf8_lossy(bytes));
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
