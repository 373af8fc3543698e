//! A table that is solved once and written in any format.

use std::path::PathBuf;

use cbsolve::Hubs;
use cbsolve::study::{self, Question, TableFormat, TableRow, Tabulation};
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
        let table = study::Table::new(if least_n {
            Question::LeastN
        } else {
            Question::Value
        });
        let table = table
            .with_known(known)
            .with_extremal(extremal)
            .verified(verify);
        let table = store.into_iter().fold(table, study::Table::stored_in);
        let hubs = hubs.map(Hubs::new).transpose()?;
        let mut table = hubs.into_iter().fold(table, study::Table::with_hubs);
        games
            .iter()
            .for_each(|game| table.push(game.game.clone(), &[]));
        let rows = Vec::new();
        Ok(Self { table, rows })
    }

    /// The rows that are finished stay, whatever stops the others.
    fn solve(&mut self, py: Python, job: &Job) -> Result<()> {
        job.run(py, |solver| {
            let mut tabulation = self.table.solve(solver, TableFormat::Text)?;
            let outcome = tabulation.try_for_each(|text| text.map(drop));
            self.rows = tabulation.rows().to_vec();
            Ok(outcome?)
        })
    }

    fn fields(&self) -> Result<Vec<Vec<(String, String)>>> {
        Ok(self.written()?.fields())
    }

    fn write(&self, format: &str) -> Result<String> {
        let pieces = self.table.write(&self.rows, format.parse()?)?;
        pieces.map(|piece| Ok(piece?)).collect()
    }

    fn plot(&self) -> Result<String> {
        Ok(self.written()?.plot())
    }
}

impl Table {
    fn written(&self) -> Result<Tabulation<'_>> {
        let mut tabulation = self.table.write(&self.rows, TableFormat::Text)?;
        tabulation.try_for_each(|text| text.map(drop))?;
        Ok(tabulation)
    }
}
