//! A list of sets that finds those inside a given set, or nearly so.
//!
//! Past a few dozen, the sets are also kept transposed: a block has one column of
//! bits per cell, with a bit for each of 256 sets. A query then costs one vector
//! operation per cell and block, however wide the sets are.

use super::column::{BLOCK, Column, MOST_SLACK};
use crate::cells::Mask;

/// Up to this many sets, scanning them is as fast as the columns.
const FEW: usize = 24;
/// Only this many of the latest blocks are searched for sets to drop. More cost more than they save.
const TIDIED: usize = 4;

/// Sets with a note each.
pub(crate) struct SetIndex<const W: usize, Note> {
    sets: Vec<Mask<W>>,
    notes: Vec<Note>,
    /// For each block, the column of the places in use and then one column per cell.
    columns: Vec<Column>,
    /// The columns of a block.
    width: usize,
    /// Places whose sets have been superseded.
    vacant: Vec<u32>,
}

impl<const W: usize, Note: Copy> SetIndex<W, Note> {
    /// An index for sets of cells below `cells`.
    pub(crate) fn new(cells: usize) -> Self {
        Self {
            sets: Vec::new(),
            notes: Vec::new(),
            columns: Vec::new(),
            width: cells + 1,
            vacant: Vec::new(),
        }
    }

    pub(crate) fn bytes(&self) -> usize {
        self.sets.capacity() * (size_of::<Mask<W>>() + size_of::<Note>())
            + self.columns.capacity() * size_of::<Column>()
    }

    /// Calls `visit` with each set that has at most `slack` cells in `outside`,
    /// until it returns true.
    #[inline(always)]
    pub(crate) fn any_avoiding(
        &self,
        outside: Mask<W>,
        slack: usize,
        mut visit: impl FnMut(Mask<W>, Note) -> bool,
    ) -> bool {
        if self.columns.is_empty() {
            for (place, &set) in self.sets.iter().enumerate().rev() {
                if (set & outside).len() <= slack && visit(set, self.notes[place]) {
                    return true;
                }
            }
            return false;
        }
        let mut end = self.columns.len();
        let mut first = self.sets.len().next_multiple_of(BLOCK);
        while end > 0 {
            (end, first) = (end - self.width, first - BLOCK);
            let passes = |place: usize| {
                let set = self.sets[first + place];
                (slack <= MOST_SLACK || (set & outside).len() <= slack)
                    && visit(set, self.notes[first + place])
            };
            if Column::avoiding(&self.columns[end..][..self.width], &outside, slack).any(passes) {
                return true;
            }
        }
        false
    }

    /// Calls `visit` with sets that avoid `outside`, until each other such set holds all that they
    /// have in `common`.
    #[inline(always)]
    pub(crate) fn narrow(
        &self,
        outside: Mask<W>,
        common: &mut Mask<W>,
        mut visit: impl FnMut(Mask<W>, Note),
    ) {
        if self.columns.is_empty() {
            for (place, &set) in self.sets.iter().enumerate().rev() {
                if !set.meets(&outside) && !common.is_subset(&set) {
                    *common &= set;
                    visit(set, self.notes[place]);
                }
            }
            return;
        }
        let mut end = self.columns.len();
        let mut first = self.sets.len().next_multiple_of(BLOCK);
        while end > 0 && !common.is_empty() {
            (end, first) = (end - self.width, first - BLOCK);
            let block = &self.columns[end..][..self.width];
            let mut left = Column::avoiding(block, &outside, 0);
            while !left.is_empty() {
                let mut holding = left;
                for cell in common.iter() {
                    holding = holding.zip(block[cell + 1], |a, b| a & b);
                }
                left = left.zip(holding, |a, b| a & !b);
                if let Some(place) = left.last() {
                    *common &= self.sets[first + place];
                    visit(self.sets[first + place], self.notes[first + place]);
                }
            }
        }
    }

    /// Adds to the count of each of `cells` the sets that hold it, and at most two cells of `outside`.
    #[inline(always)]
    pub(crate) fn count_near(&self, outside: Mask<W>, cells: Mask<W>, counts: &mut [u32]) {
        if self.columns.is_empty() {
            self.any_avoiding(
                outside,
                2,
                #[inline(always)]
                |set, _| {
                    (set & cells).iter().for_each(|cell| counts[cell] += 1);
                    false
                },
            );
        }
        let mut start = 0;
        while let Some(block) = self.columns.get(start..start + self.width) {
            let near = Column::avoiding(block, &outside, 2);
            if !near.is_empty() {
                for cell in cells.iter() {
                    counts[cell] += near.zip(block[cell + 1], |a, b| a & b).len();
                }
            }
            start += self.width;
        }
    }

    /// Drops the recent sets that contain `set` and whose notes it `supersedes`. Says whether there were any.
    #[inline(always)]
    pub(crate) fn drop_supersets(
        &mut self,
        set: Mask<W>,
        supersedes: impl Fn(&Note) -> bool,
    ) -> bool {
        let count = self.sets.len() - self.vacant.len();
        if self.columns.is_empty() {
            let mut kept = 0;
            for place in 0..count {
                let (old, note) = (self.sets[place], self.notes[place]);
                (self.sets[kept], self.notes[kept]) = (old, note);
                kept += usize::from(!(set.is_subset(&old) && supersedes(&note)));
            }
            self.sets.truncate(kept);
            self.notes.truncate(kept);
        }
        for block in (0..self.columns.len() / self.width).rev().take(TIDIED) {
            let columns = &self.columns[block * self.width..][..self.width];
            let mut supersets = columns[0];
            for cell in set.iter() {
                supersets = supersets.zip(columns[cell + 1], |a, b| a & b);
            }
            supersets.any(|place| {
                let place = block * BLOCK + place;
                if supersedes(&self.notes[place]) {
                    self.toggle(place);
                    self.vacant.push(place as u32);
                }
                false
            });
        }
        self.sets.len() - self.vacant.len() < count
    }

    /// Adds a set in place of those that contain it and whose notes it `supersedes`.
    #[inline(always)]
    pub(crate) fn insert(&mut self, set: Mask<W>, note: Note, supersedes: impl Fn(&Note) -> bool) {
        self.drop_supersets(set, supersedes);
        self.add(set, note);
    }

    #[inline(always)]
    pub(crate) fn add(&mut self, set: Mask<W>, note: Note) {
        if self.columns.is_empty() {
            self.sets.push(set);
            self.notes.push(note);
            if self.sets.len() > FEW {
                self.columns = vec![Column::default(); self.width];
                (0..self.sets.len()).for_each(|place| self.toggle(place));
            }
            return;
        }
        let place = self
            .vacant
            .pop()
            .map_or(self.sets.len(), |place| place as usize);
        if place == self.sets.len() {
            if place.is_multiple_of(BLOCK) {
                self.columns
                    .resize(self.columns.len() + self.width, Column::default());
            }
            self.sets.push(set);
            self.notes.push(note);
        }
        (self.sets[place], self.notes[place]) = (set, note);
        self.toggle(place);
    }

    /// Enters the set at `place` into the columns, or takes it out.
    #[inline(always)]
    fn toggle(&mut self, place: usize) {
        let columns = &mut self.columns[place / BLOCK * self.width..];
        columns[0].toggle(place);
        for cell in self.sets[place].iter() {
            columns[cell + 1].toggle(place);
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::rngs::SmallRng;
    use rand::{Rng, SeedableRng};

    use super::*;

    #[test]
    fn queries_match_a_plain_list_across_several_blocks() {
        let mut rng = SmallRng::seed_from_u64(1);
        let mut random =
            |size: usize| -> Mask<2> { (0..size).map(|_| rng.random_range(50..80)).collect() };
        let (mut index, mut plain) = (SetIndex::new(80), Vec::<Mask<2>>::new());
        let mut added = std::collections::HashSet::new();
        for round in 0..3000 {
            let set = random(4 + round % 5);
            index.insert(set, (), |()| true);
            plain.retain(|old| !set.is_subset(old));
            plain.push(set);
            added.insert(set);

            let (outside, slack) = (random(12), round % 6);
            let mut found = Vec::new();
            crate::engine::cpu::accelerated!({
                index.any_avoiding(outside, slack, |set, ()| {
                    found.push(set);
                    false
                })
            });
            let fits = |set: &Mask<2>| (*set & outside).len() <= slack;
            let expected: Vec<_> = plain.iter().copied().filter(fits).collect();
            found.sort();
            if slack == 2 {
                let mut counts = [0; 80];
                index.count_near(outside, outside, &mut counts);
                let holding = |cell| found.iter().filter(|set| set.contains(cell)).count() as u32;
                assert!(outside.iter().all(|cell| counts[cell] == holding(cell)));
            }
            if slack == 0 {
                let all: Mask<2> = (50..80).collect();
                let (mut common, mut visited) = (all, all);
                index.narrow(outside, &mut common, |set, ()| {
                    assert!(fits(&set) && !visited.is_subset(&set));
                    visited &= set;
                });
                assert_eq!(common, found.iter().fold(all, |common, &set| common & set));
                assert_eq!(common, visited);
            }
            assert!(expected.iter().all(|set| found.binary_search(set).is_ok()));
            assert!(found.iter().all(|set| fits(set) && added.contains(set)));
            // Past the tidied blocks, superseded sets may linger.
            assert!(found.len() == expected.len() || index.sets.len() > TIDIED * BLOCK);
        }
        assert!(plain.len() > TIDIED * BLOCK && plain.len() < 3000);
    }
}
