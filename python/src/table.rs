//! A table that is solved once and written in any format.

use std::path::PathBuf;

use cbsolve::study::{self, TableRow};
use pyo3::prelude::*;

use crate::error::Result;
use crate::game::Game;
use crate::job::Job;

#[pyclass(module = "cbsolve._native")]
pub struct Table {
    table: study::Table,
    rows: Vec<TableRow>,
}

#[pymethods]
impl Table {
    #[new]
    fn new(
        games: Vec<PyRef<Game>>,
        least_n: bool,
        known: bool,
        extremal: bool,
        verify: bool,
        store: Option<PathBuf>,
        hubs: Option<usize>,
    ) -> Result<Self> {
        let mut table = study::Table::default();
        (table.least_n, table.known, table.extremal) = (least_n, known, extremal);
        (table.verify, table.store) = (verify, store);
        table.hubs = hubs;
        games
            .iter()
            .for_each(|game| table.push(game.game.clone(), &[]));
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

    fn plot(&self) -> Result<String> {
        Ok(self.table.plot(&self.rows)?)
    }
}
