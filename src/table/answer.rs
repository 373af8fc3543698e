//! The answer for one row: solved or taken from a store, and perhaps verified.

use std::fs::{self, File};
use std::path::Path;

use super::games::{Table, TableEntry};
use super::store::{Answer, StoredRow};
use crate::bounds::{Bounds, Score};
use crate::check::{Certified, replay};
use crate::error::{Error, ErrorKind, Result, refuse};
use crate::solve::{Bounder, Solver};
use crate::spec::Game;

/// What a certificate proves about the value of `game`, if it speaks of that game.
pub(super) fn certified_bounds(certified: &Certified, game: &Game) -> Option<Bounds> {
    let proved = certified.games().find(|proved| proved.game() == game)?;
    Some(proved.bounds())
}

pub(super) struct RowSolver<'a> {
    pub(super) table: &'a Table,
    pub(super) solver: &'a Solver,
    /// The search around hubs, which rows share.
    pub(super) bounder: Option<Bounder>,
}

impl RowSolver<'_> {
    pub(super) fn answer(&mut self, entry: &TableEntry) -> Result<Answer> {
        let Some(folder) = &self.table.store else {
            if !self.table.verify {
                return self.solve(self.solver, entry);
            }
            let failed = |e| Error::failed(e).at("cannot keep a temporary certificate");
            let folder = tempfile::tempdir().map_err(failed)?;
            let path = folder.path().join("row.cert");
            let answer = self.solve(&self.solver.clone().certificate(&path), entry)?;
            return self.verify(answer, entry, &path);
        };
        let row = StoredRow::new(folder, self.table, entry)?;
        let largest = entry.game.n().unwrap_or(0) as Score;
        let is_final = |stored: &Answer| match self.table.least_n {
            true => stored.bounds.upper.is_some() || stored.bounds.lower > largest,
            false => stored.is_finished,
        };
        let mut answer = match row.load()? {
            Some(stored) if is_final(&stored) => stored,
            earlier => self.resume(&row, earlier.unwrap_or_default(), entry)?,
        };
        if self.table.verify {
            answer = self.verify(answer, entry, &row.certificate())?;
        }
        if self.table.least_n && answer.bounds.lower > largest {
            answer.bounds = Bounds::new(largest + 1, None);
        }
        answer.stored = Some(row);
        Ok(answer)
    }

    fn solve(&mut self, solver: &Solver, entry: &TableEntry) -> Result<Answer> {
        let (game, mut answer) = (&entry.game, Answer::default());
        let (elapsed, engine) = if let Some(bounder) = &mut self.bounder {
            if self.table.least_n {
                refuse!("hubs give lower bounds on values, and no least n");
            }
            let bound = answer.around_hubs.insert(bounder.bound(game, solver)?);
            (answer.bounds.lower, answer.halt) = (bound.lower(), bound.halt());
            (bound.elapsed(), "hubs".into())
        } else {
            let run = if self.table.least_n {
                let (k, max_n) = (entry.score(), game.n().unwrap_or(0));
                let scan = solver.least_n_reaching(&game.into(), k, max_n, |_, _| {})?;
                answer.bounds = scan.bounds();
                scan.solution().clone()
            } else {
                (solver.solve(game)).inspect(|solution| answer.bounds = solution.bounds)?
            };
            answer.halt = run.halt;
            (run.elapsed, run.engine.to_string())
        };
        (answer.elapsed, answer.engine) = (elapsed, Some(engine));
        answer.is_finished = answer.halt.is_none();
        Ok(answer)
    }

    /// Goes on from a row's `earlier` answer and its checkpoint, and stores what comes of it.
    fn resume(&mut self, row: &StoredRow, earlier: Answer, entry: &TableEntry) -> Result<Answer> {
        let checkpoint = row.checkpoint();
        let mut solver = self.solver.clone().certificate(row.certificate());
        if self.bounder.is_none() && !self.table.least_n {
            solver = solver.checkpoint(&checkpoint);
        }
        let is_damaged = || {
            File::open(&checkpoint).is_ok_and(|file| {
                let checked = replay(file, &solver.budget(), |_| Ok(()));
                checked.is_err_and(|e| matches!(e.kind(), ErrorKind::Failed | ErrorKind::BadInput))
            })
        };
        let mut answer = match self.solve(&solver, entry) {
            Err(_) if is_damaged() && fs::remove_file(&checkpoint).is_ok() => {
                self.solve(&solver, entry)?
            }
            answer => answer?,
        };
        // The proof of the earlier bounds is still in the store: in the certificate, or set aside.
        if answer.bounds.lower < earlier.bounds.lower {
            answer.around_hubs = earlier.around_hubs;
        }
        answer.bounds = answer.bounds.and(earlier.bounds);
        answer.elapsed += earlier.elapsed;
        answer.extremal = earlier.extremal;
        row.save(&answer)?;
        if answer.is_finished {
            // One that stays does no harm.
            let _ = fs::remove_file(checkpoint);
        }
        Ok(answer)
    }

    /// The check has the solver's limits afresh. If it is stopped, the row shows no bounds.
    fn verify(&self, mut answer: Answer, entry: &TableEntry, path: &Path) -> Result<Answer> {
        let file = File::open(path).map_err(|e| Error::failed(e).at(path.display()))?;
        let budget = self.solver.checking_budget();
        match replay(file, &budget, |_| Ok(())) {
            Ok(certified) => {
                let proved = match self.table.least_n {
                    false => certified_bounds(&certified, &entry.game),
                    true => (entry.game.is_resized(certified.game()))
                        .then(|| certified.least_n_reaching(entry.score())),
                };
                let (found, proved) = (answer.bounds, proved.unwrap_or_default());
                if !proved.meets(found) || answer.halt.is_none() && !found.contains(proved) {
                    let clash = format!("found {found}, and its certificate proves {proved}");
                    return Err(Error::failed(format_args!("the solver {clash}")));
                }
                (answer.bounds, answer.is_verified) = (proved, true);
            }
            Err(error) => {
                answer.halt = Some(error.halt().ok_or_else(|| error.at(path.display()))?);
                (answer.bounds, answer.around_hubs) = (Bounds::default(), None);
            }
        }
        answer.elapsed += budget.elapsed();
        Ok(answer)
    }
}
