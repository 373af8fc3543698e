//! Many small sets of cells in one allocation.

use itertools::Itertools;

use crate::budget::PollCounter;
use crate::error::Halt;
use crate::spec::{Cell, MAX_CELLS};

/// A sort cannot be stopped, so more sets than this are first split by their leading cells.
const SORTED_AT_ONCE: usize = 1 << 14;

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

    /// Each set once, in increasing order. The cells of each must be sorted.
    pub fn without_repeats(&self, poll: &mut PollCounter) -> Result<Self, Halt> {
        let mut distinct = Self::default();
        // Each group agrees in its first `depth` cells. The least group is on top.
        let mut groups = vec![((0..self.len() as u32).collect_vec(), 0)];
        while let Some((mut group, depth)) = groups.pop() {
            let set = |number: &u32| self.get(*number as usize);
            if group.len() <= SORTED_AT_ONCE {
                group.sort_unstable_by_key(set);
                for cells in group.iter().map(set) {
                    poll.step()?;
                    if distinct.len() == 0 || distinct.get(distinct.len() - 1) != cells {
                        distinct.push(cells.iter().copied());
                    }
                }
                continue;
            }
            let (mut ended, mut by_next) = (None, vec![Vec::new(); MAX_CELLS]);
            for number in group {
                poll.step()?;
                match set(&number).get(depth) {
                    Some(cell) => by_next[cell.index()].push(number),
                    None => ended = Some(number),
                }
            }
            let parts = by_next.into_iter().rev().filter(|part| !part.is_empty());
            let parts = parts.chain(ended.map(|number| vec![number]));
            groups.extend(parts.map(|part| (part, depth + 1)));
        }
        Ok(distinct)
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::budget::Budget;

    #[test]
    fn many_sets_lose_their_repeats_and_come_in_order() {
        let mut sets = Sets::default();
        for bits in (0..100_000usize).map(|i| (i * 7919 % 40_000) << 1 | 1) {
            sets.push((0..18).filter(|i| bits >> i & 1 == 1).map(Cell::new));
        }
        let distinct = sets.without_repeats(&mut PollCounter::new(&Budget::default()));
        assert!(distinct.unwrap().iter().eq(sets.iter().sorted().dedup()));
    }
}
