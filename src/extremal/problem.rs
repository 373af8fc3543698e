//! What both searches for an extremal set share.

use std::cell::RefCell;

use itertools::Itertools;
use rand::SeedableRng;
use rand::rngs::SmallRng;
use rand::seq::SliceRandom;

use crate::bounds::{Bounds, Score};
use crate::budget::{Budget, PollCounter};
use crate::error::{Halt, Result};
use crate::game::{CellSet, Model, cells_of};
use crate::spec::Cell;

/// The best set so far, and what is proved about the others.
pub(super) struct BestSet {
    pub(super) set: CellSet,
    pub(super) bounds: Bounds,
}

impl BestSet {
    pub(super) fn new(set: CellSet) -> Self {
        let bounds = Bounds::default();
        Self { set, bounds }
    }
    pub(super) fn offer(&mut self, set: CellSet, count: Score) {
        if count > self.bounds.lower {
            (self.set, self.bounds.lower) = (set, count);
        }
    }

    pub(super) fn is_optimal(&self) -> bool {
        self.bounds.value().is_some()
    }
}

/// Red holds `kept` and may add up to `most` cells of `open`.
pub(super) struct Problem<'a> {
    pub(super) model: &'a Model,
    pub(super) budget: &'a Budget,
    pub(super) poll: RefCell<PollCounter>,
    pub(super) kept: CellSet,
    pub(super) open: CellSet,
    pub(super) most: usize,
}

impl Problem<'_> {
    pub(super) fn count(&self, set: &CellSet) -> Result<Score, Halt> {
        (self.model.targets()).try_count(set, &mut self.poll.borrow_mut())
    }

    /// The cells of `open` that could each join `held`.
    pub(super) fn allowed(&self, held: &CellSet, open: &CellSet) -> Result<CellSet, Halt> {
        open.try_filter(|cell| self.allows(held, Cell::new(cell)))
    }

    fn allows(&self, held: &CellSet, cell: Cell) -> Result<bool, Halt> {
        let poll = &mut self.poll.borrow_mut();
        Ok(!self.model.forbidden().try_completes(held, cell, poll)?)
    }

    /// The targets that `cell` would add to `held`.
    pub(super) fn gain(&self, held: &CellSet, cell: Cell) -> Result<Score, Halt> {
        (self.model.targets()).try_count_through(held, cell, &mut self.poll.borrow_mut())
    }

    /// Fills `open` in a few orders, so that the searches start with a set to beat.
    pub(super) fn guess(&self, open: &CellSet, record: &mut BestSet) -> Result<()> {
        let mut order = cells_of(open).collect_vec();
        let mut rng = SmallRng::seed_from_u64(0);
        for _ in 0..32 {
            let mut set = self.kept;
            for &cell in &order {
                self.budget.check()?;
                if (set - self.kept).len() < self.most && self.allows(&set, cell)? {
                    set.insert(cell.index());
                }
            }
            let count = self.count(&set)?;
            record.offer(set, count);
            if open.is_subset(&set) {
                record.bounds.upper = Some(count);
            }
            if record.is_optimal() {
                break;
            }
            order.shuffle(&mut rng);
        }
        Ok(())
    }
}
