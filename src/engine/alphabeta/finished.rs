//! Held cells that can no longer matter, on a board that is not a graph.
//!
//! A held cell bars a claim, or helps to score, only through a set that can still be completed. If
//! it is in none, the rest of the game is the same without it: see the Finished cell fact in
//! `docs/certificates.md`. Many orders of play then meet in one position.

use super::rules::{Mechanics, Node, by_cell, list};
use crate::budget::Budget;
use crate::cells::Mask;
use crate::engine::tuning::SearchTuning;
use crate::error::Result;

/// The targets and forbidden sets through each cell.
pub(super) struct Ties<const W: usize>(Vec<Vec<Mask<W>>>);

impl<const W: usize> Ties<W> {
    /// None where the rule is not used. With nothing forbidden the idle cells are dropped instead,
    /// and on a graph a part is seldom finished before the end.
    pub(super) fn new(
        mechanics: &Mechanics<W>,
        tuning: SearchTuning,
        budget: &Budget,
    ) -> Result<Option<Self>> {
        let model = &*mechanics.model;
        if !tuning.finished_cells || model.vertices().is_some() || model.forbidden().is_empty() {
            return Ok(None);
        }
        let list = |family| list::<W>(model, family, tuning.list_words / W, budget);
        let (Some(targets), Some(forbidden)) = (list(model.targets())?, list(model.forbidden())?)
        else {
            return Ok(None);
        };
        let cells = model.game().board().numbered_cells();
        Ok(Some(Self(by_cell([targets, forbidden].concat(), cells))))
    }

    #[inline]
    pub(super) fn drop_finished(&self, node: &mut Node<W>) {
        let (held, free) = (node.red | node.blue, node.free());
        let is_open = |set: &Mask<W>| set.meets(&free) && set.is_subset(&(held | free));
        for cell in held
            .iter()
            .filter(|&cell| !self.0[cell].iter().any(is_open))
        {
            node.red.remove(cell);
            node.blue.remove(cell);
        }
    }
}
