//! A comparison's rows as tables: one for each game, one for the ready formulas, and the totals.

use std::sync::Arc;
use std::time::Duration;

use itertools::{Itertools, chain};
use serde_json::Value;

use super::row::Row;
use crate::error::Halt;
use crate::report::escape::csv_record;
use crate::report::sheet::{Align, Column, Sheet, TableFormat};

/// The keys of a row that tables show.
const COLUMNS: [&str; 19] = [
    "file",
    "n",
    "at_least",
    "encoding",
    "counter",
    "break_symmetry",
    "real_turns",
    "format",
    "preprocessor",
    "solver",
    "variables",
    "clauses",
    "alternations",
    "build_seconds",
    "preprocess_seconds",
    "seconds",
    "expected",
    "verdict",
    "note",
];

/// Those that tell the lines of the totals apart.
const CHOICES: [&str; 4] = ["encoding", "counter", "break_symmetry", "real_turns"];

fn fields(row: &Row, keys: &[&str]) -> Vec<String> {
    let json = row.json();
    let field = |&key: &&str| match &json[key] {
        Value::Null if matches!(key, "verdict" | "expected") => "unknown".to_owned(),
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        Value::Number(time) if time.is_f64() => format!("{:.3}", time.as_f64().unwrap_or(0.0)),
        value => value.to_string(),
    };
    keys.iter().map(field).collect()
}

pub(super) fn csv(rows: &[Row]) -> String {
    let record = |row: &Row| {
        let game = row.question.game.as_ref().map(ToString::to_string);
        csv_record(chain(fields(row, &COLUMNS), [game.unwrap_or_default()]))
    };
    csv_record(chain(COLUMNS, ["game"])) + &rows.iter().map(record).join("")
}

pub(super) fn text(rows: &[Row], time_limit: Option<Duration>, format: TableFormat) -> String {
    let caption = |row: &Row| match row.question.game {
        Some(_) => row.question.subject(),
        None => "Ready formulas".to_owned(),
    };
    let details = |rows: &[Row]| {
        let is_shown = |key: &&str| match *key {
            "file" => rows[0].question.game.is_none(),
            "format" => rows.iter().any(|row| row.format == Some("qcir")),
            _ => true,
        };
        let keys = COLUMNS.into_iter().filter(is_shown).collect_vec();
        let lines = rows.iter().map(|row| fields(row, &keys)).collect_vec();
        table(&caption(&rows[0]), &keys, &lines, format)
    };
    let tables = rows.chunk_by(|a, b| caption(a) == caption(b)).map(details);
    let mut questions = rows.iter().map(|row| Arc::as_ptr(&row.question));
    let totals = (!questions.all_equal()).then(|| totals(rows, time_limit, format));
    tables.chain(totals).join("\n")
}

/// A line for each way to write the formulas, with their largest size, and two columns for each
/// solver.
pub(super) fn totals(rows: &[Row], time_limit: Option<Duration>, format: TableFormat) -> String {
    let tools = rows.iter().map(Row::tools).unique().collect_vec();
    let groups = rows
        .iter()
        .into_group_map_by(|row| (row.choices, row.tools()));
    let time = |row: &&Row| match (&row.run.outcome, time_limit) {
        (Err(error), Some(limit)) if error.halt() == Some(Halt::Time) => limit,
        _ => row.run.time(),
    };
    let line = |row: &Row| {
        let sums = |tools: &String| match groups.get(&(row.choices, tools.clone())) {
            None => Default::default(),
            Some(rows) => {
                let settled = rows.iter().filter(|row| row.reached().is_some()).count();
                let seconds = rows.iter().map(time).sum::<Duration>().as_secs_f64();
                [
                    format!("{settled} of {}", rows.len()),
                    format!("{seconds:.2}"),
                ]
            }
        };
        let alike = rows.iter().filter(|other| other.choices == row.choices);
        let unchanged = alike.filter(|other| other.preprocessor.is_none());
        let sizes = unchanged.filter_map(|other| other.run.size);
        let clauses = sizes.map(|size| size.clauses).max();
        let clauses = clauses.map(|most| most.to_string()).unwrap_or_default();
        let sums = tools.iter().flat_map(sums);
        chain!(fields(row, &CHOICES), [clauses], sums).collect_vec()
    };
    let lines = rows
        .iter()
        .unique_by(|row| row.choices)
        .map(line)
        .collect_vec();
    let pair = |tools: &String| match format {
        TableFormat::Csv => [tools.clone(), format!("{tools} seconds")],
        _ => [tools.clone(), "seconds".to_owned()],
    };
    let pairs = tools.iter().flat_map(pair).collect_vec();
    let headings = chain!(CHOICES, ["most_clauses"], pairs.iter().map(String::as_str));
    let caption =
        "Questions settled, and CPU seconds in all. A run that timed out counts as the limit.";
    table(caption, &headings.collect_vec(), &lines, format)
}

/// Leaves out the columns that are empty.
fn table(caption: &str, headings: &[&str], lines: &[Vec<String>], format: TableFormat) -> String {
    let width = |index: usize| lines.iter().map(|line| line[index].chars().count()).max();
    let shown = (0..headings.len()).filter(|&index| width(index) > Some(0));
    let shown = shown.collect_vec();
    let column = |&index: &usize| match headings[index] {
        "note" => Column::new("note", 0, Align::Left),
        "file" => Column::new("file", width(index).unwrap_or(0), Align::Left),
        heading => Column::new(heading, width(index).unwrap_or(0), Align::Right),
    };
    let columns = shown.iter().map(column).collect();
    let sheet = Sheet { format, columns };
    let line =
        |line: &Vec<String>| sheet.line(&shown.iter().map(|&i| line[i].clone()).collect_vec());
    sheet.head(caption) + &lines.iter().map(line).join("")
}
