//! Many small sets of cells in one allocation.

use itertools::Itertools;

use crate::spec::Cell;

#[derive(Default)]
pub(super) struct Sets {
    cells: Vec<Cell>,
    ends: Vec<u32>,
}

impl Sets {
    pub fn push(&mut self, set: impl IntoIterator<Item = Cell>) {
        self.cells.extend(set);
        self.ends.push(self.cells.len() as u32);
    }

    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn get(&self, index: usize) -> &[Cell] {
        let start = index.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.cells[start as usize..self.ends[index] as usize]
    }

    pub fn iter(&self) -> impl Iterator<Item = &[Cell]> {
        (0..self.len()).map(|index| self.get(index))
    }

    /// Each set once. The cells of each must be sorted.
    pub fn without_repeats(&self) -> Self {
        self.iter().sorted_unstable().dedup().collect()
    }
}

impl<'a> FromIterator<&'a [Cell]> for Sets {
    fn from_iter<I: IntoIterator<Item = &'a [Cell]>>(sets: I) -> Self {
        let mut all = Self::default();
        for set in sets {
            all.push(set.iter().copied());
        }
        all
    }
}
