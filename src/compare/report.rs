//! The rows of a comparison: as a table, as a plot, and checked against each other.

use std::time::Duration;

use itertools::Itertools;
use serde::ser::{Serialize, SerializeMap, Serializer};
use serde_json::{Value, json};

use crate::encode::{Counter, Encoding};
use crate::error::{Error, ErrorKind, Halt, Result, refuse};
use crate::formula::Size;
use crate::report::escape::{csv_record, plain};
use crate::report::picture::PictureFormat;
use crate::report::plot::{Plot, Point, Scale, Series};
use crate::report::sheet::{Align, Column, Sheet, TableFormat};
use crate::spec::Game;

/// A logarithmic axis has no place for zero.
const SHORTEST: Duration = Duration::from_micros(1);

/// The keys of a row that tables show.
const COLUMNS: [&str; 10] = [
    "n",
    "at_least",
    "encoding",
    "counter",
    "solver",
    "variables",
    "clauses",
    "alternations",
    "seconds",
    "verdict",
];

#[derive(Clone, Debug)]
pub(super) struct Row {
    pub game: Game,
    pub k: u64,
    /// The expansion has neither an encoding nor a counter.
    pub encoding: Option<Encoding>,
    pub counter: Option<Counter>,
    pub solver: String,
    pub size: Option<Size>,
    pub time: Duration,
    pub outcome: Result<bool>,
    /// What the default engine says, if it finished.
    pub expected: Option<bool>,
}

impl Row {
    fn verdict(&self) -> Option<bool> {
        self.outcome.as_ref().ok().copied()
    }

    /// What the run proves about the game.
    fn reached(&self) -> Option<bool> {
        self.verdict()
            .filter(|&is_true| !is_true || self.encoding.is_none_or(Encoding::is_exact))
    }

    fn note(&self) -> Option<String> {
        Some(match self.outcome.as_ref().map_err(Error::kind) {
            Ok(_) if self.reached().is_some() => return None,
            Ok(_) => "proves nothing".to_owned(),
            Err(ErrorKind::Halted(halt)) => halt.to_string(),
            Err(ErrorKind::TooLarge) => "too large".to_owned(),
            Err(_) => "the solver failed".to_owned(),
        })
    }

    fn contender(&self) -> String {
        match self.encoding.zip(self.counter) {
            Some((encoding, counter)) => format!("{} on {encoding}, {counter}", self.solver),
            None => self.solver.clone(),
        }
    }

    /// Without the game, which may be too large for a [`Value`].
    fn json(&self) -> Value {
        json!({
            "n": self.game.n(),
            "at_least": self.k,
            "encoding": self.encoding.map(|encoding| encoding.to_string()),
            "counter": self.counter.map(|counter| counter.to_string()),
            "solver": self.solver,
            "variables": self.size.map(|size| size.variables),
            "clauses": self.size.map(|size| size.clauses),
            "alternations": self.size.map(|size| size.alternations),
            "seconds": self.time.as_secs_f64(),
            "verdict": self.verdict(),
            "reached": self.reached(),
            "note": self.note(),
        })
    }

    /// The columns, and then the note.
    fn fields(&self) -> Vec<String> {
        let json = self.json();
        let field = |key: &str| match &json[key] {
            Value::Null if key == "verdict" => "unknown".to_owned(),
            Value::Null => String::new(),
            Value::String(text) => text.clone(),
            _ if key == "seconds" => format!("{:.3}", self.time.as_secs_f64()),
            value => value.to_string(),
        };
        headings().map(field).collect()
    }
}

impl Serialize for Row {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut record = serializer.serialize_map(None)?;
        for (key, value) in self.json().as_object().into_iter().flatten() {
            record.serialize_entry(key, value)?;
        }
        record.serialize_entry("game", &self.game)?;
        record.end()
    }
}

impl Serialize for Comparison {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut record = serializer.serialize_map(None)?;
        record.serialize_entry("rows", &self.rows)?;
        record.serialize_entry("agree", &self.disagreement().is_none())?;
        record.serialize_entry("halted", &self.halt)?;
        record.end()
    }
}

fn headings<'a>() -> impl Iterator<Item = &'a str> {
    COLUMNS.into_iter().chain(["note"])
}

/// Encodings and solvers, run on some games. It serializes to the JSON of `cbsolve compare`.
#[derive(Clone, Debug, Default)]
pub struct Comparison {
    pub(super) rows: Vec<Row>,
    pub(super) halt: Option<Halt>,
}

impl Comparison {
    /// What ended the comparison early: an interrupt, or a limit while a game was being set up.
    /// Otherwise a limit ends only the run that reaches it.
    pub fn halt(&self) -> Option<Halt> {
        self.halt
    }

    fn disagreement(&self) -> Option<String> {
        let mut questions = self.rows.chunk_by(|a, b| a.k == b.k && a.game == b.game);
        questions.find_map(|rows| {
            let referee = rows[0].expected.map(|reached| (reached, "the default engine".to_owned()));
            let claims = rows.iter().filter_map(|row| Some((row.reached()?, row.contender())));
            let mut pairs = referee.into_iter().chain(claims).tuple_windows();
            let ((first, one), (second, other)) = pairs.find(|(a, b)| a.0 != b.0)?;
            let Row { game, k, .. } = &rows[0];
            Some(format!("disagreement on whether Red reaches {k} in {game}: {one} says {first}, and {other} says {second}"))
        })
    }

    /// Fails if two verdicts disagree, with each other or the default engine, or a solver broke.
    pub fn check(&self) -> Result<()> {
        if let Some(disagreement) = self.disagreement() {
            return Err(Error::failed(plain(&disagreement)));
        }
        self.rows.iter().try_for_each(|row| match &row.outcome {
            Err(error) if error.halt().is_none() && error.kind() != ErrorKind::TooLarge => {
                Err(error.clone())
            }
            _ => Ok(()),
        })
    }

    /// The rows as text, CSV or Markdown. The other formats are refused.
    pub fn render(&self, format: TableFormat) -> Result<String> {
        let games = || self.rows.chunk_by(|a, b| a.game == b.game);
        Ok(match format {
            TableFormat::Text | TableFormat::Markdown => {
                games().map(|rows| table(rows, format)).join("\n")
            }
            TableFormat::Csv => {
                let record =
                    |row: &Row| csv_record(row.fields().into_iter().chain([row.game.to_string()]));
                csv_record(headings().chain(["game"])) + &self.rows.iter().map(record).join("")
            }
            _ => refuse!("a comparison is written as text, csv, json or markdown"),
        })
    }

    /// A cactus plot in SVG or TikZ: for each contender, the times of the questions it settled, in order.
    pub fn plot(&self, format: PictureFormat) -> Result<String> {
        let series = |name: String| {
            let is_settled = |row: &&Row| row.contender() == name && row.reached().is_some();
            let times = self.rows.iter().filter(is_settled).map(|row| row.time);
            let seconds = times.sorted().map(|time| time.max(SHORTEST).as_secs_f64());
            let point = |(nth, seconds): (u32, f64)| Point::exact(nth.into(), seconds);
            let points = (1..).zip(seconds).map(point).collect();
            Series {
                name: name.into(),
                points,
            }
        };
        let contenders = self.rows.iter().map(Row::contender).unique();
        let plot = Plot {
            x_names: Vec::new(),
            title: "Time to settle each question, fastest first".to_owned(),
            x_label: "questions settled".into(),
            y_label: "seconds".into(),
            y_scale: Scale::Logarithmic,
            series: contenders.map(series).collect(),
        };
        plot.draw(format)
    }
}

/// The rows of one game, under its name.
fn table(rows: &[Row], format: TableFormat) -> String {
    let lines = rows.iter().map(Row::fields).collect_vec();
    let column = |(index, heading): (usize, &str)| {
        let widths = lines.iter().map(|line| line[index].chars().count());
        match heading {
            "note" => Column::new(heading, 0, Align::Left),
            _ => Column::new(heading, widths.max().unwrap_or(0), Align::Right),
        }
    };
    let columns = headings().enumerate().map(column).collect();
    let sheet = Sheet { format, columns };
    sheet.head(&rows[0].game.to_string()) + &lines.iter().map(|line| sheet.line(line)).join("")
}
