//! The answer for one row: solved or taken from a store, and perhaps verified.

use std::fs::{self, File};
use std::path::Path;

use super::games::Table;
use super::store::{Answer, StoredRow};
use crate::bounds::{Bounds, Score};
use crate::check::{Certified, replay};
use crate::error::{Error, ErrorKind, Result, refuse};
use crate::solve::{Bounder, Solver};
use crate::spec::Game;

/// What a scan shows about the least n.
fn least_n(found: Option<usize>, searched_to: Option<usize>) -> Bounds {
    let lower = found.unwrap_or(searched_to.unwrap_or(0) + 1);
    Bounds::new(lower as Score, found.map(|n| n as Score))
}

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
    pub(super) fn answer(&mut self, game: &Game) -> Result<Answer> {
        let Some(folder) = &self.table.store else {
            if !self.table.verify {
                return self.solve(self.solver, game);
            }
            let failed = |e| Error::failed(e).at("cannot keep a temporary certificate");
            let folder = tempfile::tempdir().map_err(failed)?;
            let path = folder.path().join("row.cert");
            let answer = self.solve(&self.solver.clone().certificate(&path), game)?;
            return self.verify(answer, game, &path);
        };
        let row = StoredRow::new(folder, self.table, game)?;
        let largest = game.n().unwrap_or(0) as Score;
        let is_final = |stored: &Answer| match self.table.least_n {
            true => stored.bounds.upper.is_some() || stored.bounds.lower > largest,
            false => stored.is_finished,
        };
        let mut answer = match row.load()? {
            Some(stored) if is_final(&stored) => stored,
            earlier => self.resume(&row, earlier.unwrap_or_default(), game)?,
        };
        if self.table.verify {
            answer = self.verify(answer, game, &row.certificate())?;
        }
        if self.table.least_n && answer.bounds.lower > largest {
            answer.bounds = Bounds::new(largest + 1, None);
        }
        answer.stored = Some(row);
        Ok(answer)
    }

    fn solve(&mut self, solver: &Solver, game: &Game) -> Result<Answer> {
        let mut answer = Answer::default();
        let (elapsed, engine) = if let Some(bounder) = &mut self.bounder {
            if self.table.least_n {
                refuse!("hubs give lower bounds on values, and no least n");
            }
            let bound = answer.around_hubs.insert(bounder.bound(game, solver)?);
            (answer.bounds.lower, answer.halt) = (bound.lower(), bound.halt());
            (bound.elapsed(), "hubs".into())
        } else {
            let run = if self.table.least_n {
                let scan = solver.least_n(&game.into(), game.n().unwrap_or(0), |_, _| {})?;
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
    fn resume(&mut self, row: &StoredRow, earlier: Answer, game: &Game) -> Result<Answer> {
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
        let mut answer = match self.solve(&solver, game) {
            Err(_) if is_damaged() && fs::remove_file(&checkpoint).is_ok() => {
                self.solve(&solver, game)?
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
    fn verify(&self, mut answer: Answer, game: &Game, path: &Path) -> Result<Answer> {
        let file = File::open(path).map_err(|e| Error::failed(e).at(path.display()))?;
        let budget = self.solver.checking_budget();
        match replay(file, &budget, |_| Ok(())) {
            Ok(certified) => {
                let proved = match self.table.least_n {
                    false => certified_bounds(&certified, game),
                    true => (game.is_resized(certified.game()))
                        .then(|| least_n(certified.least_n(), certified.searched_to())),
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
