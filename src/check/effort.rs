//! A cap on the search that one record may cause, so that checking time grows only with the file.

use std::cell::Cell;

use super::flaw::{Checked, Flaw, require};
use crate::budget::Budget;

/// Each unit is a few nanoseconds, so this is some seconds.
const PER_RECORD: u64 = 1 << 30;
/// The units between two looks at the clock, the memory and the interrupt.
const POLL: u64 = 1 << 14;

pub(super) struct Effort {
    budget: Budget,
    spent: Cell<u64>,
    next_poll: Cell<u64>,
    limit: Cell<u64>,
    per_record: Cell<u64>,
}

impl Effort {
    pub(super) fn new(budget: Budget) -> Self {
        Self {
            budget,
            spent: Cell::new(0),
            next_poll: Cell::new(0),
            limit: Cell::new(PER_RECORD),
            per_record: Cell::new(PER_RECORD),
        }
    }

    #[cfg(test)]
    pub(super) fn allow(&self, per_record: u64) {
        self.per_record.set(per_record);
    }

    pub(super) fn start_record(&self) -> Checked {
        self.limit.set(self.spent.get() + self.per_record.get());
        self.spend(64)
    }

    #[inline]
    pub(super) fn spend(&self, units: usize) -> Checked {
        self.spent.set(self.spent.get() + units as u64);
        let is_due = self.spent.get() >= self.next_poll.get();
        if is_due { self.poll() } else { Ok(()) }
    }

    #[cold]
    fn poll(&self) -> Checked {
        self.next_poll.set(self.spent.get() + POLL);
        self.budget.check()?;
        require(self.spent.get() <= self.limit.get(), Flaw::TooHard)
    }
}
