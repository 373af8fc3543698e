//! Searches among sets that are listed one by one.

use std::ops::ControlFlow::{self, Continue};
use std::sync::{Mutex, OnceLock, PoisonError};

use super::cell_set::CellSet;
use super::sets::Sets;
use super::visitor::{POLL_PERIOD, Visitor};
use crate::spec::Cell;

pub(super) struct SetTable {
    sets: Sets,
    /// The size of the smallest set.
    smallest: usize,
    cells: usize,
    /// For each cell, the sets that hold it. It is built on first use.
    index: OnceLock<Vec<Vec<u32>>>,
    /// Held while the index is built, so that threads do not each build their own.
    indexing: Mutex<()>,
}

impl SetTable {
    pub fn new(sets: Sets, cells: usize) -> Self {
        Self {
            smallest: sets.iter().map(<[Cell]>::len).min().unwrap_or(0),
            sets,
            cells,
            index: OnceLock::new(),
            indexing: Mutex::new(()),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.sets.len() == 0
    }

    /// Visits the sets made of `cell` and cells of `held`.
    pub fn through(&self, held: &CellSet, cell: Cell, visit: &mut Visitor) -> ControlFlow<()> {
        let index = match self.index.get() {
            Some(index) => index,
            None => self.build_index(visit)?,
        };
        let numbers = index[cell.index()].iter().map(|&number| number as usize);
        self.scan(numbers, &held.with(cell.index()), visit)
    }

    /// Visits the sets inside `held`.
    pub fn within(&self, held: &CellSet, visit: &mut Visitor) -> ControlFlow<()> {
        if held.len() < self.smallest {
            return Continue(());
        }
        self.scan(0..self.sets.len(), held, visit)
    }

    fn scan(
        &self,
        numbers: impl Iterator<Item = usize>,
        held: &CellSet,
        visit: &mut Visitor,
    ) -> ControlFlow<()> {
        for (number, step) in numbers.zip(1u32..) {
            let set = self.sets.get(number);
            if set.iter().all(|cell| held.contains(cell.index())) {
                visit(Some(set))?;
            }
            if step.is_multiple_of(POLL_PERIOD) {
                visit(None)?;
            }
        }
        Continue(())
    }

    #[cold]
    fn build_index(&self, visit: &mut Visitor) -> ControlFlow<(), &Vec<Vec<u32>>> {
        let _alone = self.indexing.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(index) = self.index.get() {
            return Continue(index);
        }
        let mut index = vec![Vec::new(); self.cells];
        for (set, number) in self.sets.iter().zip(0u32..) {
            for cell in set {
                index[cell.index()].push(number);
            }
            if (number + 1).is_multiple_of(POLL_PERIOD) {
                visit(None)?;
            }
        }
        Continue(self.index.get_or_init(|| index))
    }
}
