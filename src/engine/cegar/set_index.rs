//! A list of sets that finds those inside a given set, or nearly so.
//!
//! Past a few dozen, the sets are also kept transposed: a block has one column of
//! bits per cell, with a bit for each of 256 sets. A query then costs one vector
//! operation per cell and block, however wide the sets are.

use crate::cells::{Mask, bits};

/// Up to this many sets, scanning them is as fast as the columns.
const FEW: usize = 24;
const BLOCK: usize = 256;
/// Only this many of the latest blocks are searched for sets to drop. More cost more than they save.
const TIDIED: usize = 4;

/// One bit for each set of a block.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
struct Column([u64; BLOCK / 64]);

impl Column {
    #[inline(always)]
    fn zip(self, other: Self, combine: impl Fn(u64, u64) -> u64) -> Self {
        let mut words = self.0;
        for (word, other) in words.iter_mut().zip(other.0) {
            *word = combine(*word, other);
        }
        Self(words)
    }

    #[inline(always)]
    fn is_empty(&self) -> bool {
        self.0.iter().fold(0, |any, word| any | word) == 0
    }

    /// Calls `visit` with each set's place in the block, the last first, until it returns true.
    #[inline(always)]
    fn any(&self, mut visit: impl FnMut(usize) -> bool) -> bool {
        if self.is_empty() {
            return false;
        }
        for (index, &word) in self.0.iter().enumerate().rev() {
            for bit in bits(word.reverse_bits()) {
                if visit(64 * index + 63 - bit) {
                    return true;
                }
            }
        }
        false
    }
}

/// Sets with a note each.
pub(super) struct SetIndex<const W: usize, Note> {
    entries: Vec<(Mask<W>, Note)>,
    /// For each block, the column of the places in use and then one column per cell.
    columns: Vec<Column>,
    /// The columns of a block.
    width: usize,
    /// Places whose sets have been superseded.
    vacant: Vec<u32>,
}

impl<const W: usize, Note: Copy> SetIndex<W, Note> {
    /// An index for sets of cells below `cells`.
    pub(super) fn new(cells: usize) -> Self {
        Self {
            entries: Vec::new(),
            columns: Vec::new(),
            width: cells + 1,
            vacant: Vec::new(),
        }
    }

    pub(super) fn bytes(&self) -> usize {
        self.entries.capacity() * size_of::<(Mask<W>, Note)>()
            + self.columns.capacity() * size_of::<Column>()
    }

    /// Calls `visit` with each set that has at most `slack` cells in `outside`,
    /// until it returns true.
    #[inline(always)]
    pub(super) fn any_avoiding(
        &self,
        outside: Mask<W>,
        slack: usize,
        mut visit: impl FnMut(Mask<W>, Note) -> bool,
    ) -> bool {
        if self.columns.is_empty() {
            for &(set, note) in self.entries.iter().rev() {
                if (set & outside).len() <= slack && visit(set, note) {
                    return true;
                }
            }
            return false;
        }
        let mut end = self.columns.len();
        let mut first = self.entries.len().next_multiple_of(BLOCK);
        while end > 0 {
            let (block, cells) = (
                self.columns[end - self.width],
                &self.columns[end - self.width + 1..end],
            );
            (end, first) = (end - self.width, first - BLOCK);
            let (mut once, mut twice) = (Column::default(), Column::default());
            let found = match slack {
                0 => {
                    for cell in outside.iter() {
                        once = once.zip(cells[cell], |a, b| a | b);
                    }
                    block.zip(once, |a, b| a & !b)
                }
                1 => {
                    for cell in outside.iter() {
                        twice = twice.zip(once.zip(cells[cell], |a, b| a & b), |a, b| a | b);
                        once = once.zip(cells[cell], |a, b| a | b);
                    }
                    block.zip(twice, |a, b| a & !b)
                }
                2 => {
                    let mut thrice = Column::default();
                    for cell in outside.iter() {
                        thrice = thrice.zip(twice.zip(cells[cell], |a, b| a & b), |a, b| a | b);
                        twice = twice.zip(once.zip(cells[cell], |a, b| a & b), |a, b| a | b);
                        once = once.zip(cells[cell], |a, b| a | b);
                    }
                    block.zip(thrice, |a, b| a & !b)
                }
                _ => block,
            };
            let passes = |place: usize| {
                let (set, note) = self.entries[first + place];
                (set & outside).len() <= slack && visit(set, note)
            };
            if found.any(passes) {
                return true;
            }
        }
        false
    }

    /// Drops the recent sets that contain `set` and whose notes it `supersedes`. Says whether there were any.
    #[inline(always)]
    pub(super) fn drop_supersets(
        &mut self,
        set: Mask<W>,
        supersedes: impl Fn(&Note) -> bool,
    ) -> bool {
        let count = self.entries.len() - self.vacant.len();
        if self.columns.is_empty() {
            self.entries
                .retain(|(old, note)| !(set.is_subset(old) && supersedes(note)));
        }
        for block in (0..self.columns.len() / self.width).rev().take(TIDIED) {
            let columns = &self.columns[block * self.width..][..self.width];
            let mut supersets = columns[0];
            for cell in set.iter() {
                supersets = supersets.zip(columns[cell + 1], |a, b| a & b);
            }
            supersets.any(|place| {
                let place = block * BLOCK + place;
                if supersedes(&self.entries[place].1) {
                    self.toggle(place);
                    self.vacant.push(place as u32);
                }
                false
            });
        }
        self.entries.len() - self.vacant.len() < count
    }

    /// Adds a set in place of those that contain it and whose notes it `supersedes`.
    #[inline(always)]
    pub(super) fn insert(&mut self, set: Mask<W>, note: Note, supersedes: impl Fn(&Note) -> bool) {
        self.drop_supersets(set, supersedes);
        self.add(set, note);
    }

    #[inline(always)]
    pub(super) fn add(&mut self, set: Mask<W>, note: Note) {
        if self.columns.is_empty() {
            self.entries.push((set, note));
            if self.entries.len() > FEW {
                self.columns = vec![Column::default(); self.width];
                (0..self.entries.len()).for_each(|place| self.toggle(place));
            }
            return;
        }
        let place = self
            .vacant
            .pop()
            .map_or(self.entries.len(), |place| place as usize);
        if place == self.entries.len() {
            if place.is_multiple_of(BLOCK) {
                self.columns
                    .resize(self.columns.len() + self.width, Column::default());
            }
            self.entries.push((set, note));
        }
        self.entries[place] = (set, note);
        self.toggle(place);
    }

    /// Enters the set at `place` into the columns, or takes it out.
    #[inline(always)]
    fn toggle(&mut self, place: usize) {
        let columns = &mut self.columns[place / BLOCK * self.width..];
        let (word, bit) = (place % BLOCK / 64, 1 << (place % 64));
        columns[0].0[word] ^= bit;
        for cell in self.entries[place].0.iter() {
            columns[cell + 1].0[word] ^= bit;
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

            let (outside, slack) = (random(12), round % 4);
            let mut found = Vec::new();
            crate::engine::cpu::dispatch(|| {
                index.any_avoiding(outside, slack, |set, ()| {
                    found.push(set);
                    false
                })
            });
            let fits = |set: &Mask<2>| (*set & outside).len() <= slack;
            let expected: Vec<_> = plain.iter().copied().filter(fits).collect();
            found.sort();
            assert!(expected.iter().all(|set| found.binary_search(set).is_ok()));
            assert!(found.iter().all(|set| fits(set) && added.contains(set)));
            // Past the tidied blocks, superseded sets may linger.
            assert!(found.len() == expected.len() || index.entries.len() > TIDIED * BLOCK);
        }
        assert!(plain.len() > TIDIED * BLOCK && plain.len() < 3000);
    }
}
