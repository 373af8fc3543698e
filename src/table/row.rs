//! The rows of a table: each answer, with the extremal number and the known results beside it.

use itertools::Itertools;

use super::answer::{RowSolver, certified_bounds};
use super::extremal_bound::is_bounded;
use super::games::{Table, TableEntry};
use super::store::{Answer, StoredRow};
use crate::bounds::Bounds;
use crate::budget::halt_of;
use crate::check::Certified;
use crate::error::{Halt, Result, refuse};
use crate::literature::known::{self, Known};
use crate::literature::later_results;
use crate::solve::{Bounder, Solver};
use crate::spec::Game;

/// What a [`Table`] found out about one of its games.
#[derive(Clone, Debug)]
pub struct TableRow {
    pub(super) game: Game,
    pub(super) answer: Answer,
    /// The published results that apply, the most telling first.
    pub(super) known: Vec<Known>,
    pub(super) extremal: Option<Bounds>,
    pub(super) known_extremal: Option<Known>,
}

impl TableRow {
    pub(super) fn new(game: &Game, answer: Answer) -> Self {
        Self {
            game: game.clone(),
            answer,
            known: Vec::new(),
            extremal: None,
            known_extremal: None,
        }
    }

    /// The game. In a table of least n, its n is the largest that may be tried.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// What is proved about the value, or about the least n.
    pub fn bounds(&self) -> Bounds {
        self.answer.bounds
    }

    /// What stopped the work on any cell of the row.
    pub fn halt(&self) -> Option<Halt> {
        self.answer.halt
    }
}

impl Table {
    /// Refuses a table that would fail, before hours go into its first rows. It creates the store.
    pub fn prepare(&self, solver: &Solver) -> Result<()> {
        if let Some(power) = self.power.filter(|power| !(0.0..=16.0).contains(power)) {
            refuse!("the power must be from 0 to 16, and is {power}");
        }
        if let Some(mut bounder) = self.bounder() {
            for (game, number) in self.games().zip(1..) {
                let prepared = bounder.prepare(game, solver, &solver.budget());
                halt_of(prepared).map_err(|error| error.at(format_args!("row {number}")))?;
            }
        }
        let Some(folder) = &self.store else {
            return Ok(());
        };
        (self.entries.iter())
            .try_for_each(|entry| StoredRow::new(folder, self, entry)?.check_paths())
    }

    fn bounder(&self) -> Option<Bounder> {
        self.hubs.map(|hubs| Bounder::new(hubs, !self.no_restart))
    }

    /// Solves the rows one by one. The solver's limits hold for each cell by itself, and a cell
    /// that reaches one has its bounds. An interrupt or an error makes its row the last.
    pub fn rows<'a>(&'a self, solver: &'a Solver) -> impl Iterator<Item = Result<TableRow>> + 'a {
        let mut rows = RowSolver {
            table: self,
            solver,
            bounder: self.bounder(),
        };
        self.rows_from(solver, move |entry| rows.answer(entry))
    }

    /// The rows with the values that a certificate proves. Only extremal numbers are solved.
    pub fn certified_rows<'a>(
        &'a self,
        certified: &'a Certified,
        solver: &'a Solver,
    ) -> impl Iterator<Item = Result<TableRow>> + 'a {
        self.rows_from(solver, |entry| {
            let proved = certified_bounds(certified, &entry.game).filter(|_| !self.least_n);
            Ok(Answer {
                bounds: proved.unwrap_or_default(),
                is_verified: proved.is_some(),
                ..Answer::default()
            })
        })
    }

    fn rows_from<'a>(
        &'a self,
        solver: &'a Solver,
        mut answer: impl FnMut(&TableEntry) -> Result<Answer> + 'a,
    ) -> impl Iterator<Item = Result<TableRow>> + 'a {
        let rows = self.entries.iter().zip(1..).map(move |(entry, number)| {
            let row = answer(entry).and_then(|answer| self.row(solver, entry, answer));
            row.map_err(|error| error.at(format_args!("row {number}")))
        });
        rows.take_while_inclusive(|row| {
            (row.as_ref()).is_ok_and(|row| row.halt() != Some(Halt::Interrupted))
        })
    }

    fn row(&self, solver: &Solver, entry: &TableEntry, mut answer: Answer) -> Result<TableRow> {
        let game = &entry.game;
        let (mut known, known_extremal) = match (self.known, self.least_n) {
            (false, _) => (Vec::new(), None),
            (true, false) => (later_results::all_on_value(game), known::extremal(game)),
            (true, true) if entry.score() > 1 => (Vec::new(), known::rado(game)),
            (true, true) => (Vec::from_iter(known::threshold(game)), known::rado(game)),
        };
        let is_compared = self.known && !self.least_n;
        let is_value = self.hubs.is_none() && !self.least_n;
        let cites_extremal =
            is_compared && is_value && known.is_empty() && known::standard_motifs(game).is_some();
        let is_wanted = self.extremal || cites_extremal;
        let mut extremal = answer.extremal.map(|stored| Bounds::new(stored, stored));
        if is_wanted && extremal.is_none() {
            let (bounds, halt) = match self.least_n {
                false => solver.extremal(game).map(|ex| (ex.bounds, ex.halt()))?,
                true => solver.rado(game).map(|rado| (rado.bounds, rado.halt()))?,
            };
            if let Some((row, number)) = answer.stored.as_ref().zip(bounds.value()) {
                row.save_extremal(number)?;
            }
            (extremal, answer.halt) = (Some(bounds), gravest(answer.halt, halt));
        }
        // A verified row shows only what its certificate proves.
        let is_open = answer.bounds.value().is_none() && !self.verify && !answer.is_verified;
        if is_value && is_open && is_bounded(game) {
            let exact = extremal.and_then(Bounds::value);
            let cheap = exact.or_else(|| solver.extremal_bound(game, answer.elapsed));
            let upper = extremal.and_then(Bounds::upper).into_iter().chain(cheap);
            answer.bounds = answer.bounds.and(Bounds::new(0, upper.min()));
        }
        if is_compared {
            let extremal = extremal.filter(|_| is_wanted).unwrap_or_default();
            known.extend(known::value_by_extremal(game, extremal));
            known.extend(later_results::references(game));
        }
        let mut row = TableRow::new(game, answer);
        row.known = known.into_iter().map(|k| k.beside(row.bounds())).collect();
        row.extremal = extremal.filter(|_| self.extremal);
        row.known_extremal = known_extremal.zip(row.extremal).map(|(k, ex)| k.beside(ex));
        Ok(row)
    }
}

pub(super) fn gravest(a: Option<Halt>, b: Option<Halt>) -> Option<Halt> {
    b.filter(|&halt| halt == Halt::Interrupted).or(a).or(b)
}
