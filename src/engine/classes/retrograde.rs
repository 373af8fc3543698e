//! Builds [tablebases](super::tablebase) by retrograde analysis, for the classes in which they pay.
//!
//! A tablebase costs twice as much for each live cell, and needs those of all later classes. Nobody
//! knows beforehand how often the search will come back. So each lemma that it learns in a class earns
//! that class some work on tablebases, and where few are learned, none is built.

use std::sync::LazyLock;
use std::sync::atomic::Ordering::Relaxed;

use super::class::Class;
use super::node::Node;
use super::refiner::Refiner;
use super::room::Room;
use super::tablebase::{Chance, Tablebase, Tablebases};
use super::truth_table::{MOST_VARIABLES, TruthTable, rows};
use crate::cells::Mask;
use crate::engine::parallel::team::Searched;

/// What other steps cost, in rows moved: linking a class, starting on a move, and the passes over a
/// finished table for each of its rows.
const LINK_ROWS: u64 = 2000;
const MOVE_ROWS: u64 = 50;
const PASSES: u64 = 4;

/// After a move that reaches the need.
static WON: LazyLock<TruthTable> = LazyLock::new(TruthTable::full);

/// Roughly the rows that it takes to build a tablebase, twice over.
fn rows_due(cells: usize) -> u64 {
    (rows(cells) * cells) as u64
}

impl<'a, const W: usize> Refiner<'a, W> {
    /// The tablebase that is there for a position in which Blue begins her turn. It gives no reasons,
    /// so a proof does without.
    #[inline(always)]
    pub(super) fn tablebase(&self, node: Node<'a, W>) -> Option<&'a Tablebase<W>> {
        (node.class.tablebases.get(node.need)).filter(|_| !self.context.is_proving)
    }

    /// The same, or a new one if the class has earned it.
    #[inline(always)]
    pub(super) fn earned_tablebase(
        &mut self,
        node: Node<'a, W>,
    ) -> Searched<Option<&'a Tablebase<W>>> {
        let Tablebases { credit, due, .. } = &node.class.tablebases;
        let may_build = self.tuning.tablebases && !self.context.is_proving;
        match self.tablebase(node) {
            None if may_build && credit.load(Relaxed) >= due.load(Relaxed) => {
                self.try_tablebase(node)
            }
            known => Ok(known),
        }
    }

    #[inline(never)]
    fn try_tablebase(&mut self, node: Node<'a, W>) -> Searched<Option<&'a Tablebase<W>>> {
        let (Node { class, need, .. }, tuning) = (node, self.tuning);
        let Tablebases { credit, due, .. } = &class.tablebases;
        let earned = credit.load(Relaxed);
        let mut price = tuning.least_credit;
        if earned >= price {
            let cells = self.likely_cells(class, need);
            price = match self.may_tabulate(cells) {
                true => {
                    let rows = (rows_due(cells) as u32).saturating_mul(self.setting.bias as u32);
                    price.saturating_add(rows / tuning.rows_due_per_lemma.max(1))
                }
                false => u32::MAX,
            };
        }
        if earned < price {
            // The price falls as more moves are found to lose, so it is asked again.
            due.store(
                price.min(earned.saturating_mul(2).max(tuning.least_credit)),
                Relaxed,
            );
            return Ok(None);
        }
        // With the credit gone, no other thread starts on the same.
        credit.store(0, Relaxed);
        due.store(earned.saturating_add(earned / 2), Relaxed);
        let mut allowed = (u64::from(earned) + 1).saturating_mul(tuning.rows_per_lemma);
        let tablebase = self.tabulate(class, need, &mut allowed)?;
        if tablebase.is_some() {
            // A class that was busy at this need will be so at the next, and keeps most of its credit.
            credit.store(earned - earned / 4, Relaxed);
            due.store(0, Relaxed);
        }
        Ok(tablebase)
    }

    fn may_tabulate(&self, cells: usize) -> bool {
        cells <= self.tuning.most_tabulated.min(MOST_VARIABLES)
            && self.context.classes.room.fits(cells)
    }

    /// Roughly the cells that a tablebase will have: those after which Red is not known to lose.
    fn likely_cells(&self, class: &'a Class<W>, need: u32) -> usize {
        let has_hope = |&cell: &usize| {
            let step = class.move_at(cell);
            let left = need.saturating_sub(step.gain);
            let next = self.context.classes.linked_class(step).filter(|_| left > 0);
            next.is_none_or(|next| {
                let alone = next.solitaire.get().map(|ways| ways.len() as u32 - 1);
                let is_lost = |known: &Tablebase<W>| known.cells.is_empty();
                alone.unwrap_or(next.solo.most()) >= left
                    && !next.tablebases.get(left).is_some_and(is_lost)
            })
        };
        class.arena.live.iter().filter(has_hope).count()
    }

    /// Gives up once it has spent the rows that are `allowed`. What it has built by then stays.
    #[inline(never)]
    fn tabulate(
        &mut self,
        class: &'a Class<W>,
        need: u32,
        allowed: &mut u64,
    ) -> Searched<Option<&'a Tablebase<W>>> {
        if let Some(tablebase) = class.tablebases.get(need) {
            return Ok(Some(tablebase));
        }
        self.poll_seldom()?;
        let (mut chances, mut cells) = (Vec::new(), Mask::EMPTY);
        for cell in self
            .moves_with_hope(Node::new(class, Mask::EMPTY, need))
            .iter()
        {
            if *allowed == 0 {
                return Ok(None);
            }
            let (gain, mut chance) = (
                class.move_at(cell).gain,
                Chance {
                    cell,
                    wins: &WON,
                    cells: Default::default(),
                },
            );
            if gain < need {
                if class.move_at(cell).link.get().is_none() {
                    *allowed = allowed.saturating_sub(LINK_ROWS);
                }
                let step = self.step(class, cell)?;
                let Some(after) = self.tabulate(step.class, need - gain, allowed)? else {
                    return Ok(None);
                };
                if after.cells.is_empty() {
                    continue;
                }
                let back = step.relabel.inverse();
                chance.wins = &after.wins;
                (chance.cells).extend(after.cells.iter().map(|cell| back.cell(cell) as u16));
            }
            cells.insert(cell);
            chance
                .cells
                .iter()
                .for_each(|&cell| cells.insert(cell.into()));
            chances.push(chance);
            if !self.may_tabulate(cells.len()) || rows_due(cells.len()) / 4 > *allowed {
                return Ok(None);
            }
        }

        let mut tablebase = Tablebase::default();
        // Blue can take them all if they are too few.
        if chances.len() > self.setting.bias {
            if !Room::is_at_hand(cells.len(), self.context.budget) {
                return Ok(None);
            }
            let tile = self.thread.tile.get_or_insert_default();
            let before = tile.moved;
            tablebase = Tablebase::new(&chances, cells, self.setting.bias, tile);
            let overhead = MOVE_ROWS * chances.len() as u64 + PASSES * rows(cells.len()) as u64;
            *allowed = allowed.saturating_sub(tile.moved - before + overhead);
        }
        let (classes, bytes) = (
            self.context.classes,
            tablebase.wins.bytes() + Tablebases::<W>::ENTRY_BYTES,
        );
        classes.grow(bytes);
        classes.room.take(bytes);
        let tablebase = class.tablebases.add(need, tablebase);
        if bytes >= Room::LARGE {
            self.poll()?;
        }
        Ok(Some(tablebase))
    }

    /// Red's moves, but for those that are known to fail although Blue holds nothing before her turn.
    fn moves_with_hope(&mut self, node: Node<'a, W>) -> Mask<W> {
        let is_lost = node.class.solo.most() < node.need
            || node.refuted_by_count(&self.setting.weights).is_some()
            || self.proved_defence(node).is_some();
        match is_lost {
            true => Mask::EMPTY,
            false => self.hopeful_moves(node, node.free()).0,
        }
    }
}
