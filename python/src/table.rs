//! A table that is solved once and written in any format.

use std::path::PathBuf;

use cbsolve::study::{self, TableFormat, TableRow};
use pyo3::prelude::*;
use serde_json::json;

use crate::error::Result;
use crate::game::Game;
use crate::job::Job;
use crate::state::picture_format;

#[pyclass(module = "cbsolve._native")]
pub struct Table {
    table: study::Table,
    rows: Vec<TableRow>,
}

/// The keywords of `table` that say what it asks and shows.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct Options {
    least_n: bool,
    at_least: Option<Vec<u64>>,
    known: bool,
    extremal: bool,
    verify: bool,
    matrix: bool,
    across: Option<String>,
    formula: Option<String>,
    fit: bool,
    store: Option<PathBuf>,
    hubs: Option<usize>,
}

/// A row's game, with the coefficients that went into its equation.
type Entry<'py> = (PyRef<'py, Game>, Vec<(char, i64)>);

#[pymethods]
impl Table {
    #[new]
    fn new(entries: Vec<Entry>, options: Options) -> Result<Self> {
        let mut table = study::Table::default();
        (table.least_n, table.known) = (options.least_n, options.known);
        (table.extremal, table.verify) = (options.extremal, options.verify);
        (table.matrix, table.across) = (options.matrix, options.across);
        (table.formula, table.fit) = (options.formula, options.fit);
        (table.store, table.hubs) = (options.store, options.hubs);
        for (game, coefficients) in entries {
            table.push(game.game.clone(), &coefficients);
        }
        if let Some(scores) = options.at_least {
            table = table.at_least(&scores)?;
        }
        // A layout that will be refused is found before any time is spent.
        table.write(&[], TableFormat::Text)?;
        let rows = Vec::new();
        Ok(Self { table, rows })
    }

    /// The rows that are finished stay, whatever stops the others.
    fn solve(&mut self, py: Python, job: &Job) -> Result<()> {
        job.run(py, |solver| {
            self.table.prepare(solver)?;
            let mut rows = self.table.rows(solver);
            Ok(rows.try_for_each(|row| row.map(|row| self.rows.push(row)))?)
        })
    }

    fn fields(&self) -> Result<Vec<Vec<(String, String)>>> {
        Ok(self.table.fields(&self.rows)?)
    }

    fn write(&self, format: &str) -> Result<String> {
        Ok(self.table.write(&self.rows, format.parse()?)?)
    }

    fn plot(&self, format: &str) -> Result<String> {
        Ok(self.table.plot(&self.rows, picture_format(format)?)?)
    }

    /// Each as JSON and as text.
    fn conjectures(&self) -> Result<Vec<(String, String)>> {
        let all = self.table.conjectures(&self.rows)?.into_iter();
        Ok(all
            .map(|one| (json!(one).to_string(), one.to_string()))
            .collect())
    }
}
