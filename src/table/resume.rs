//! The answer for a row that has a place in a store.

use std::fs;
use std::time::Duration;

use super::answer::{Finder, RowAnswer};
use super::games::{Question, Table};
use super::store::{StoredResult, StoredRow};
use crate::bounds::{Bounds, Score};
use crate::budget::Budget;
use crate::check::Verifier;
use crate::error::{ErrorKind, Result};
use crate::solve::{LowerBound, Solver};
use crate::spec::Game;

impl From<StoredResult> for RowAnswer {
    fn from(stored: StoredResult) -> Self {
        let elapsed = Duration::from_micros(stored.microseconds);
        let recalled = |(restarts, stages)| LowerBound::recalled(stored.lower, stages, restarts);
        Self {
            bounds: Bounds::new(stored.lower, stored.upper),
            engine: stored.engine,
            seconds: elapsed.as_secs_f64(),
            around_hubs: stored.construction.map(recalled),
            extremal: stored.extremal,
            ..Self::default()
        }
    }
}

impl From<&RowAnswer> for StoredResult {
    fn from(answer: &RowAnswer) -> Self {
        let construction = |bound: &LowerBound| (bound.restarts(), bound.stages().to_vec());
        Self {
            lower: answer.bounds.lower,
            upper: answer.bounds.upper,
            finished: answer.halt.is_none(),
            engine: answer.engine.clone(),
            microseconds: (answer.seconds * 1e6) as u64,
            extremal: answer.extremal,
            construction: answer.around_hubs.as_ref().map(construction),
        }
    }
}

impl Table {
    /// The stored answer if it is final, and else what `find` adds to it.
    pub(super) fn resume(
        &self,
        row: StoredRow,
        solver: &Solver,
        game: &Game,
        find: Finder,
    ) -> Result<RowAnswer> {
        let largest = game.n().unwrap_or(0) as Score;
        let is_final = |stored: &StoredResult| match self.question {
            Question::Value => stored.finished,
            Question::LeastN => stored.upper.is_some() || stored.lower > largest,
        };
        let mut answer = match row.load()? {
            Some(stored) if is_final(&stored) => RowAnswer {
                is_reused: true,
                ..stored.into()
            },
            earlier => {
                let found = self.work_on(&row, solver, find)?;
                let answer = joined(earlier.map(RowAnswer::from).unwrap_or_default(), found);
                row.save(&StoredResult::from(&answer))?;
                if answer.halt.is_none() {
                    // One that stays does no harm.
                    let _ = fs::remove_file(row.checkpoint());
                }
                answer
            }
        };
        if self.verify {
            answer = answer.checked(self.question, solver, game, &row.certificate())?;
        }
        if self.question == Question::LeastN && answer.bounds.lower > largest {
            answer.bounds = Bounds::new(largest + 1, None);
        }
        answer.stored = Some(row);
        Ok(answer)
    }

    fn work_on(&self, row: &StoredRow, solver: &Solver, find: Finder) -> Result<RowAnswer> {
        let certifying = (solver.clone().certificate(row.certificate())).defer_write_errors(false);
        if self.hubs.is_some() || self.question != Question::Value {
            return find(&certifying);
        }
        let checkpoint = row.checkpoint();
        let resuming = certifying.checkpoint(&checkpoint);
        let is_damaged = || {
            let budget = Budget::start(solver.limits.clone());
            fs::File::open(&checkpoint).is_ok_and(|file| {
                let checked = Verifier::new().replay(file, &budget, |_| Ok(()));
                checked.is_err_and(|e| matches!(e.kind(), ErrorKind::Failed | ErrorKind::BadInput))
            })
        };
        match find(&resuming) {
            Err(_) if is_damaged() && fs::remove_file(&checkpoint).is_ok() => find(&resuming),
            answer => answer,
        }
    }
}

/// A certificate is never replaced by a weaker one, so it still proves the earlier bounds.
fn joined(earlier: RowAnswer, found: RowAnswer) -> RowAnswer {
    let is_better = found.bounds.lower >= earlier.bounds.lower;
    RowAnswer {
        bounds: found.bounds.and(earlier.bounds),
        seconds: earlier.seconds + found.seconds,
        extremal: earlier.extremal,
        around_hubs: match is_better {
            true => found.around_hubs,
            false => earlier.around_hubs,
        },
        ..found
    }
}
