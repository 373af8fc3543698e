//! Many sets of cells, packed for scanning.

use super::flaw::{Checked, Flaw, require};
use crate::certificate::StatedSet;

/// The most words in a list: 256 MiB.
const MAX_WORDS: usize = 1 << 25;

pub(super) struct SetList {
    /// The words of each set.
    width: usize,
    words: Vec<u64>,
}

impl SetList {
    /// An empty list for sets of cells numbered below `cells`.
    pub(super) fn new(cells: usize) -> Self {
        Self {
            width: cells.div_ceil(64).max(1),
            words: Vec::new(),
        }
    }

    pub(super) fn push(&mut self, set: &StatedSet) -> Checked {
        let end = self.words.len() + self.width;
        require(end <= MAX_WORDS, Flaw::TooHard)?;
        self.words.extend_from_slice(set.words());
        self.words.resize(end, 0);
        Ok(())
    }

    /// The number of words, which is what a scan costs.
    pub(super) fn size(&self) -> usize {
        self.words.len()
    }

    /// The sets that have no cell in `cells`.
    pub(super) fn avoiding(&self, cells: &StatedSet) -> impl Iterator<Item = StatedSet> + use<'_> {
        let cells = cells.clone();
        let avoids = move |set: &&[u64]| set.iter().zip(cells.words()).all(|(a, b)| a & b == 0);
        (self.words.chunks_exact(self.width).filter(avoids)).map(StatedSet::from_words)
    }
}
