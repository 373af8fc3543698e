//! Works through the rows of a table.

use std::fmt;

use itertools::Itertools;

use super::answer::RowAnswer;
use super::chart;
use super::columns::Keys;
use super::format::TablePrinter;
use super::games::{Question, Table};
use super::row::{TableRow, gravest};
use super::store::{self, StoredRow};
use crate::budget::halt_of;
use crate::check::Certified;
use crate::error::{Error, Halt, Result, refuse};
use crate::report::sheet::TableFormat;
use crate::solve::{Bounder, Solver};
use crate::spec::Game;

type Source<'a> = Box<dyn Iterator<Item = Result<TableRow>> + 'a>;

impl Table {
    /// Solves the rows one by one. The solver's limits hold for each cell by itself, and a cell
    /// that reaches one has its bounds. An interrupt or an error makes its row the last.
    pub fn rows<'a>(&'a self, solver: &'a Solver) -> impl Iterator<Item = Result<TableRow>> + 'a {
        let mut bounder = self.hubs.map(Bounder::new);
        self.rows_from(solver, move |game| {
            let mut find = |solver: &Solver| match (&mut bounder, self.question) {
                (None, question) => RowAnswer::solved(question, solver, game),
                (Some(bounder), Question::Value) => RowAnswer::bounded(bounder, solver, game),
                (Some(_), _) => refuse!("hubs give lower bounds on values, and no least n"),
            };
            match &self.store {
                Some(folder) => {
                    self.resume(StoredRow::new(folder, self, game)?, solver, game, &mut find)
                }
                None if self.verify => RowAnswer::verified(self.question, solver, game, &mut find),
                None => find(solver),
            }
        })
    }

    fn rows_from<'a>(
        &'a self,
        solver: &'a Solver,
        mut answer: impl FnMut(&Game) -> Result<RowAnswer> + 'a,
    ) -> impl Iterator<Item = Result<TableRow>> + 'a {
        let solve = move |(game, number): (&Game, usize)| {
            let row = answer(game).and_then(|answer| self.row(solver, game, answer));
            row.map_err(|error| error.at(format_args!("row {number}")))
        };
        let goes_on = |row: &Result<TableRow>| {
            row.as_ref()
                .is_ok_and(|row| row.halt() != Some(Halt::Interrupted))
        };
        self.games()
            .zip(1..)
            .map(solve)
            .take_while_inclusive(goes_on)
    }

    /// The same [rows](Self::rows) as text.
    pub fn solve<'a>(&'a self, solver: &'a Solver, format: TableFormat) -> Result<Tabulation<'a>> {
        self.check_hubs(solver, format)?;
        let tabulation = self.tabulate(format, Box::new(self.rows(solver)))?;
        self.store.as_deref().map(store::create).transpose()?;
        Ok(tabulation)
    }

    /// The text of [rows](Self::rows) that this table has given already. Nothing is solved.
    pub fn write<'a>(
        &'a self,
        rows: &'a [TableRow],
        format: TableFormat,
    ) -> Result<Tabulation<'a>> {
        let is_own = |(row, game): (&TableRow, &Game)| row.game() == game;
        if rows.len() > self.entries.len() || !rows.iter().zip(self.games()).all(is_own) {
            refuse!("these rows belong to another table");
        }
        self.check_format(format)?;
        self.tabulate(format, Box::new(rows.iter().cloned().map(Ok)))
    }

    fn check_format(&self, format: TableFormat) -> Result<()> {
        if self.hubs.is_some() && format == TableFormat::BFile {
            refuse!("a b-file lists values, and hubs give only lower bounds");
        }
        Ok(())
    }

    /// A row that hubs do not fit is refused before hours go into the others.
    fn check_hubs(&self, solver: &Solver, format: TableFormat) -> Result<()> {
        let Some(mut bounder) = self.hubs.map(Bounder::new) else {
            return Ok(());
        };
        self.check_format(format)?;
        if let Some(power) = self.power.filter(|power| !(0.0..=16.0).contains(power)) {
            refuse!("the power must be from 0 to 16, and is {power}");
        }
        for (game, number) in self.games().zip(1..) {
            let prepared = bounder.prepare(game, solver, &solver.budget());
            halt_of(prepared).map_err(|error| error.at(format_args!("row {number}")))?;
        }
        Ok(())
    }

    /// The same rows with the bounds that a certificate proves. Only extremal numbers are solved.
    pub(crate) fn of_certified<'a>(
        &'a self,
        certified: &'a Certified,
        solver: &'a Solver,
        format: TableFormat,
    ) -> Result<Tabulation<'a>> {
        if self.question != Question::Value {
            refuse!("jobs give values, and no least n");
        }
        let rows = self.rows_from(solver, |game| Ok(RowAnswer::certified(certified, game)));
        self.tabulate(format, Box::new(rows))
    }

    fn tabulate<'a>(&'a self, format: TableFormat, source: Source<'a>) -> Result<Tabulation<'a>> {
        if self.entries.is_empty() {
            refuse!("the table has no rows");
        }
        let keys = Keys::of(self);
        Ok(Tabulation {
            table: self,
            printer: TablePrinter::new(self, &keys, format)?,
            keys,
            source,
            rows: Vec::new(),
            halt: None,
            stage: Stage::Head,
        })
    }
}

enum Stage {
    Head,
    Rows,
    /// The foot is out, and this error is still to be reported.
    Done(Option<Error>),
}

/// A table being solved. It yields its text piece by piece: the head, each row as it is
/// finished, and the foot. If a row fails, the foot comes before the error.
pub struct Tabulation<'a> {
    table: &'a Table,
    keys: Keys,
    printer: TablePrinter,
    source: Source<'a>,
    rows: Vec<TableRow>,
    halt: Option<Halt>,
    stage: Stage,
}

impl Tabulation<'_> {
    /// What stopped any cell so far.
    pub fn halt(&self) -> Option<Halt> {
        self.halt
    }

    /// The rows so far.
    pub fn rows(&self) -> &[TableRow] {
        &self.rows
    }

    /// The rows so far with the names and values of their CSV fields, not escaped.
    pub fn fields(&self) -> Vec<Vec<(String, String)>> {
        let fields = |(index, row)| {
            self.printer
                .fields(self.table, &self.keys, index, row)
                .collect()
        };
        self.rows.iter().enumerate().map(fields).collect()
    }

    /// The rows so far as an SVG plot, with one line for each choice of the other columns.
    pub fn plot(&self) -> String {
        chart::plot(self.table, &self.keys, &self.rows).to_svg()
    }

    fn next_row(&mut self) -> Result<Option<String>> {
        let index = self.rows.len();
        let Some(row) = self.source.next().transpose()? else {
            return Ok(None);
        };
        self.halt = gravest(self.halt, row.answer.halt);
        let text = self.printer.row(self.table, &self.keys, index, &row);
        self.rows.push(row);
        Ok(Some(text))
    }
}

impl Iterator for Tabulation<'_> {
    type Item = Result<String>;

    fn next(&mut self) -> Option<Result<String>> {
        match &mut self.stage {
            Stage::Head => {
                self.stage = Stage::Rows;
                Some(Ok(self.printer.head(&self.keys)))
            }
            Stage::Rows => Some(Ok(match self.next_row() {
                Ok(Some(text)) => text,
                end => {
                    self.stage = Stage::Done(end.err());
                    self.printer
                        .foot(self.table, &self.keys, &self.rows, self.halt)
                }
            })),
            Stage::Done(error) => error.take().map(Err),
        }
    }
}

impl fmt::Debug for Tabulation<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Tabulation");
        fields.field("rows", &self.rows.len());
        fields.finish_non_exhaustive()
    }
}
