//! Moves that are no better than another.
//!
//! Where every alive target through a cell also holds a second cell, a player who wants targets, or
//! wants to block them, does as well to take the second. Where targets lose, both do as well to take
//! the first. See the Dominance fact in `docs/certificates.md`.

use std::hint::select_unpredictable;

use crate::cells::Mask;
use crate::spec::Rules;

pub(super) struct Dominance<const W: usize> {
    /// For each free cell, the free cells that are in all its targets.
    companions: Vec<Mask<W>>,
    rules: Rules,
}

impl<const W: usize> Dominance<W> {
    pub(super) fn new(rules: Rules, cells: usize) -> Self {
        Self {
            companions: vec![Mask::EMPTY; cells],
            rules,
        }
    }

    /// Some of the `free` cells, such that each of the others is no better than one of them.
    /// `alive` has the targets of both players.
    pub(super) fn best(&mut self, free: Mask<W>, alive: impl Iterator<Item = Mask<W>>) -> Mask<W> {
        free.iter().for_each(|cell| self.companions[cell] = free);
        // A cell that is its own only companion needs no more targets.
        let mut undecided = free;
        alive.for_each(|target| {
            for cell in (target & undecided).iter() {
                self.companions[cell] &= target;
                undecided -= select_unpredictable(
                    self.companions[cell].has_several(),
                    Mask::EMPTY,
                    self.companions[cell],
                );
            }
        });
        // The relation is transitive, so a cell may give way to one that later gives way itself.
        let mut kept = free;
        for cell in undecided.iter() {
            let companions = self.companions[cell].without(cell);
            if !self.rules.is_avoidance() {
                if companions.meets(&kept) {
                    kept.remove(cell);
                }
            } else if kept.contains(cell) {
                kept -= companions;
            }
        }
        kept
    }
}
