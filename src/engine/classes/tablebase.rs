//! Tablebases: whether Red reaches a need in a class, for every set of cells that Blue could hold.
//!
//! Blue is to move, with a whole turn. Nothing is pruned: Red wins if every reply leaves him a free cell
//! that reaches the need, or leads to a win in the tablebase of the next class.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use smallvec::SmallVec;

use super::lemma::{Lemma, Plan, Refutation};
use super::truth_table::{ABSENT, Tile, TruthTable};
use crate::cells::Mask;

/// By default Red always loses.
#[derive(Default)]
pub(super) struct Tablebase<const W: usize> {
    /// The variables of `wins`, in order. No other cell makes a difference.
    pub(super) cells: Mask<W>,
    pub(super) wins: TruthTable,
}

/// A move of Red's that wins if Blue holds little enough.
pub(super) struct Chance<'a> {
    pub(super) cell: usize,
    /// Whether he wins after it.
    pub(super) wins: &'a TruthTable,
    /// The variables of that, as cells of the class before the move.
    pub(super) cells: SmallVec<[u16; 32]>,
}

impl<const W: usize> Tablebase<W> {
    /// For a class in which Red has these chances, once Blue has made her `claims`. `cells` are all
    /// that they name.
    pub(super) fn new(chances: &[Chance], cells: Mask<W>, claims: usize, tile: &mut Tile) -> Self {
        let (mut wins, mut others) = (TruthTable::blank(cells.len()), 0);
        let variable = |cell: usize| cells.count_below(cell) as u8;
        let mut images = SmallVec::<[u8; 32]>::new();
        for chance in chances {
            images.clear();
            images.extend(chance.cells.iter().map(|&cell| variable(cell.into())));
            others |= wins.add(chance.wins, &images, variable(chance.cell), tile);
        }
        wins.close(others);
        for _ in 0..claims.min(cells.len()) {
            wins.erode();
        }
        if !wins.at(0) {
            return Self::default();
        }

        // Many cells serve only wins that Blue can stop. Each one fewer halves this table, and often
        // those before it.
        let matters = |&cell: &usize| wins.depends_on(variable(cell).into());
        let kept: Mask<W> = cells.iter().filter(matters).collect();
        if kept != cells {
            let image = |cell| match kept.contains(cell) {
                true => kept.count_below(cell) as u8,
                false => ABSENT,
            };
            let whole = std::mem::replace(&mut wins, TruthTable::blank(kept.len()));
            wins.add(
                &whole,
                &Vec::from_iter(cells.iter().map(image)),
                ABSENT,
                tile,
            );
        }
        Self { cells: kept, wins }
    }

    #[inline(always)]
    fn bit(&self, cell: usize) -> u32 {
        1 << self.cells.count_below(cell)
    }

    #[inline(always)]
    fn address(&self, blue: Mask<W>) -> u32 {
        let mut address = 0;
        for cell in (blue & self.cells).iter() {
            address |= self.bit(cell);
        }
        address
    }

    #[inline(always)]
    pub(super) fn is_won(&self, blue: Mask<W>) -> bool {
        self.wins.at(self.address(blue))
    }

    /// Where Red loses, a minimal part of Blue's cells that is enough. It leaves out her reply, so it
    /// is a reason for the position before, and no lemma to store.
    #[inline(always)]
    pub(super) fn refutation(&self, blue: Mask<W>, need: u32) -> Option<Refutation<W>> {
        let (mut address, mut core) = (self.address(blue), Mask::EMPTY);
        if self.wins.at(address) {
            return None;
        }
        for cell in (blue & self.cells).iter() {
            let fewer = address & !self.bit(cell);
            let is_needed = self.wins.at(fewer);
            address = if is_needed { address } else { fewer };
            core.insert_if(cell, is_needed);
        }
        Some(Refutation::new(core, need - 1))
    }

    /// Where he wins, a plan with a minimal zone. It withstands her whole turn of `claims`.
    #[inline(always)]
    pub(super) fn plan(&self, blue: Mask<W>, need: u32, claims: usize) -> Plan<W> {
        let (mut address, mut zone) = (self.address(blue), Mask::EMPTY);
        for cell in (self.cells - blue).iter() {
            let more = address | self.bit(cell);
            let is_needed = !self.wins.at(more);
            address = if is_needed { address } else { more };
            zone.insert_if(cell, is_needed);
        }
        Plan::waiting(zone, need, claims)
    }

    pub(super) fn lemma(&self, blue: Mask<W>, need: u32, claims: usize) -> Lemma<W> {
        match self.refutation(blue, need) {
            Some(refutation) => Lemma::Refutation(refutation),
            None => Lemma::Plan(self.plan(blue, need, claims)),
        }
    }
}

struct Entry<const W: usize> {
    need: u32,
    tablebase: Tablebase<W>,
    next: OnceLock<Box<Self>>,
}

/// The tablebases of one class, in a list that threads read without a lock.
#[derive(Default)]
pub(super) struct Tablebases<const W: usize> {
    first: OnceLock<Box<Entry<W>>>,
    /// The lemmas that the search has had to learn in the class, since the last try at a tablebase.
    pub(super) credit: AtomicU32,
    /// The credit at which to try next.
    pub(super) due: AtomicU32,
}

impl<const W: usize> Tablebases<W> {
    /// What an entry takes beside its table.
    pub(super) const ENTRY_BYTES: usize = size_of::<Entry<W>>();

    #[inline(always)]
    pub(super) fn get(&self, need: u32) -> Option<&Tablebase<W>> {
        let mut entry = self.first.get()?;
        while entry.need != need {
            entry = entry.next.get()?;
        }
        Some(&entry.tablebase)
    }

    /// Counts a lemma. Threads may overwrite each other's counts, which costs only time.
    #[inline(always)]
    pub(super) fn earn(&self) {
        (self.credit).store(self.credit.load(Relaxed).saturating_add(1), Relaxed);
    }

    /// Keeps a tablebase, unless another thread has just added the same.
    pub(super) fn add(&self, need: u32, tablebase: Tablebase<W>) -> &Tablebase<W> {
        let next = OnceLock::new();
        let mut new = Some(Box::new(Entry {
            need,
            tablebase,
            next,
        }));
        let mut last = &self.first;
        loop {
            let entry = last.get_or_init(|| new.take().expect("the loop ends once it is taken"));
            if entry.need == need {
                return &entry.tablebase;
            }
            last = &entry.next;
        }
    }

    pub(super) fn clear(&mut self) {
        self.first.take();
    }
}
