//! One finished row of a table.

use std::path::PathBuf;
use std::time::Duration;

use super::answer::RowAnswer;
use super::games::{Question, Table};
use crate::bounds::Bounds;
use crate::error::{Halt, Result};
use crate::literature::known::{self, Known};
use crate::literature::later_results;
use crate::solve::{LowerBound, Solver};
use crate::spec::Game;

/// What a [`Table`] found out about one of its games.
#[derive(Clone, Debug)]
pub struct TableRow {
    game: Game,
    pub(super) answer: RowAnswer,
    pub(super) known: Vec<Known>,
    pub(super) extremal: Option<Bounds>,
    pub(super) known_extremal: Option<Known>,
}

impl TableRow {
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

    /// Whether a certificate of the bounds was checked.
    pub fn is_verified(&self) -> bool {
        self.answer.verified
    }

    /// The lower bound and how it is reached, if the table is [with hubs](Table::with_hubs).
    pub fn around_hubs(&self) -> Option<&LowerBound> {
        self.answer.around_hubs.as_ref()
    }

    /// The file that proves the bounds, if the table [has a store](Table::stored_in).
    pub fn certificate(&self) -> Option<PathBuf> {
        self.answer.stored.as_ref().map(|row| row.certificate())
    }

    /// The extremal number or the Rado number, if the table has that column.
    pub fn extremal(&self) -> Option<Bounds> {
        self.extremal
    }

    /// The published results that apply, the most telling first, if the table has that column.
    pub fn known(&self) -> &[Known] {
        &self.known
    }

    /// The published extremal or Rado number, if the table has both columns.
    pub fn known_extremal(&self) -> Option<&Known> {
        self.known_extremal.as_ref()
    }
}

impl Table {
    pub(super) fn row(
        &self,
        solver: &Solver,
        game: &Game,
        mut answer: RowAnswer,
    ) -> Result<TableRow> {
        // A row with a certificate shows only what that proves.
        let is_plain = !self.verify && self.store.is_none() && self.hubs.is_none();
        if is_plain && self.question == Question::Value && answer.halt.is_some() {
            let ceiling = solver.ceiling(game, Duration::from_secs_f64(answer.seconds));
            answer.bounds = answer.bounds.and(Bounds::new(0, ceiling));
        }
        let (mut known, known_extremal) = match self.question {
            _ if !self.known => (Vec::new(), None),
            Question::Value => (known::value(game), known::extremal(game)),
            Question::LeastN => (Vec::from_iter(known::threshold(game)), known::rado(game)),
        };
        let is_compared = self.known && self.question == Question::Value;
        if is_compared {
            known.extend(later_results::triangles(game).map(|growth| growth.known));
        }
        let needs_extremal = is_compared
            && self.hubs.is_none()
            && known.is_empty()
            && known::is_bounded_by_extremal(game);
        let mut extremal = None;
        if self.extremal || needs_extremal {
            let (bounds, halt) = match (answer.extremal, self.question) {
                (Some(stored), _) => (Bounds::new(stored, stored), None),
                (_, Question::Value) => solver.extremal(game).map(|ex| (ex.bounds, ex.halt()))?,
                (_, Question::LeastN) => solver.rado(game).map(|r| (r.bounds, r.halt()))?,
            };
            if let (Some(row), None) = (&answer.stored, answer.extremal) {
                row.save_extremal(bounds.value())?;
            }
            if is_compared {
                known.extend(known::value_by_extremal(game, bounds));
            }
            answer.halt = gravest(answer.halt, halt);
            extremal = Some(bounds).filter(|_| self.extremal);
        }
        if is_compared {
            known.extend(later_results::references(game));
        }
        Ok(TableRow {
            game: game.clone(),
            known: known.into_iter().map(|k| k.beside(answer.bounds)).collect(),
            known_extremal: known_extremal.zip(extremal).map(|(k, ex)| k.beside(ex)),
            extremal,
            answer,
        })
    }
}

pub(super) fn gravest(a: Option<Halt>, b: Option<Halt>) -> Option<Halt> {
    b.filter(|&halt| halt == Halt::Interrupted).or(a).or(b)
}
