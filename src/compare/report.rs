//! The rows of a comparison: as tables, as a plot, and checked against each other.

use std::sync::Arc;
use std::time::Duration;

use itertools::Itertools;
use serde::ser::{Serialize, SerializeMap, Serializer};

use super::row::Row;
use super::tables;
use crate::error::{Error, ErrorKind, Halt, Result, refuse};
use crate::report::escape::plain;
use crate::report::picture::PictureFormat;
use crate::report::plot::{Plot, Point, Scale, Series};
use crate::report::sheet::TableFormat;

/// A logarithmic axis has no place for zero.
const SHORTEST: Duration = Duration::from_micros(1);

/// What an [`Experiment`](super::Experiment) found. It serializes to the JSON of `cbsolve compare`.
#[derive(Clone, Debug, Default)]
pub struct Comparison {
    pub(super) rows: Vec<Row>,
    pub(super) halt: Option<Halt>,
    pub(super) time_limit: Option<Duration>,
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

/// Two neighbours among the claims that contradict each other.
fn conflict(claims: impl Iterator<Item = (bool, String)>) -> Option<String> {
    let ((first, one), (second, other)) = claims.tuple_windows().find(|(a, b)| a.0 != b.0)?;
    Some(format!("{one} says {first}, and {other} says {second}"))
}

impl Comparison {
    /// What ended the comparison early: an interrupt, or a limit while a game was being set up.
    /// Otherwise a limit ends only the run that reaches it.
    pub fn halt(&self) -> Option<Halt> {
        self.halt
    }

    fn disagreement(&self) -> Option<String> {
        let mut questions = self
            .rows
            .chunk_by(|a, b| Arc::ptr_eq(&a.question, &b.question));
        questions.find_map(|rows| {
            let question = &rows[0].question;
            let (topic, referee) = match question.game.as_ref().and(question.k) {
                Some(k) => (format!("whether Red reaches {k} in "), "the default engine"),
                None => (String::new(), "the manifest"),
            };
            let referee = question.expected.map(|truth| (truth, referee.to_owned()));
            let claims = rows
                .iter()
                .filter_map(|row| Some((row.reached()?, row.contender())));
            // A verdict that proves nothing of the game may still be wrong of the formula.
            let of_formula = |rows: &[Row]| {
                let rows = rows.iter().filter(|row| row.fingerprint.is_some());
                conflict(rows.filter_map(|row| Some((row.verdict()?, row.contender()))))
            };
            let conflict = conflict(referee.into_iter().chain(claims)).or_else(|| {
                rows.chunk_by(|a, b| a.choices == b.choices)
                    .find_map(of_formula)
            })?;
            Some(format!(
                "disagreement on {topic}{}: {conflict}",
                question.subject()
            ))
        })
    }

    /// Fails if verdicts disagree, with each other or the known answer, or if a solver broke or a
    /// file could not be read.
    pub fn check(&self) -> Result<()> {
        if let Some(disagreement) = self.disagreement() {
            return Err(Error::failed(plain(&disagreement)));
        }
        self.rows.iter().try_for_each(|row| match &row.run.outcome {
            Err(error) if error.halt().is_none() && error.kind() != ErrorKind::TooLarge => {
                Err(error.clone())
            }
            _ => Ok(()),
        })
    }

    /// The rows as text, CSV or Markdown. The other formats are refused.
    pub fn render(&self, format: TableFormat) -> Result<String> {
        Ok(match format {
            TableFormat::Text | TableFormat::Markdown => {
                tables::text(&self.rows, self.time_limit, format)
            }
            TableFormat::Csv => tables::csv(&self.rows),
            _ => refuse!("a comparison is written as text, csv, json or markdown"),
        })
    }

    /// Only the totals for each kind of formula and each solver, in the same formats.
    pub fn render_totals(&self, format: TableFormat) -> Result<String> {
        Ok(match format {
            TableFormat::Text | TableFormat::Markdown | TableFormat::Csv => {
                tables::totals(&self.rows, self.time_limit, format)
            }
            _ => refuse!("a comparison's totals are written as text, csv or markdown"),
        })
    }

    /// A cactus plot in SVG or TikZ: for each contender, the times of the questions it settled, in order.
    pub fn plot(&self, format: PictureFormat) -> Result<String> {
        let series = |name: String| {
            let is_settled = |row: &&Row| row.contender() == name && row.reached().is_some();
            let times = self
                .rows
                .iter()
                .filter(is_settled)
                .map(|row| row.run.time());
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
            y_label: "CPU seconds".into(),
            y_scale: Scale::Logarithmic,
            series: contenders.map(series).collect(),
        };
        plot.draw(format)
    }
}
