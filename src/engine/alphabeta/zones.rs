//! The free cells that Red's wins rest on, where Blue only blocks.
//!
//! A *zone* of a win is a set of free cells with which Red would win even if there were no others.
//! More free cells never hurt him (the Spare cell fact in `docs/certificates.md`), so the win holds
//! against every claim outside it. Blue need only try the cells that are in all zones so far.

use smallvec::SmallVec;

use super::keys::Twins;
use super::memo::Memo;
use super::rules::Tick;
use crate::bounds::Score;
use crate::cells::{Mask, bits};
use crate::graph::{IDENTITY, Permutation, edge, ends, image};
use crate::spec::Cell;

/// The zones of Red's wins against the claims that Blue has tried in one position.
pub(super) struct Cover<const W: usize> {
    zones: SmallVec<[Mask<W>; 4]>,
    /// The free cells that are in all of them.
    pub(super) common: Mask<W>,
    twins: Twins,
}

impl<const W: usize> Cover<W> {
    pub(super) fn new(free: Mask<W>, twins: Twins) -> Self {
        Self {
            zones: SmallVec::new(),
            common: free,
            twins,
        }
    }

    /// Adds a zone, unless it answers no claim that was open. Says whether it did.
    #[inline(always)]
    pub(super) fn add(&mut self, zone: Mask<W>) -> bool {
        let is_new = !self.common.is_subset(&zone);
        if is_new {
            self.common &= zone;
            self.zones.push(zone);
        }
        is_new
    }

    /// Whether the claim of `cell` is answered by a zone, or by an image of one.
    #[inline(always)]
    pub(super) fn answers(&self, cell: usize) -> bool {
        !self.common.contains(cell) || !self.zones.is_empty() && self.answered_twin(cell).is_some()
    }

    /// The ends of an edge outside some zone, which are twins of the ends of `cell` in their order.
    #[inline]
    fn answered_twin(&self, cell: usize) -> Option<(usize, usize)> {
        if self.twins.is_empty() {
            return None;
        }
        let (u, v) = ends(cell);
        let others = self.twins.of(v);
        bits(self.twins.of(u)).find_map(|a| {
            let mut others = bits(others & !(1 << a));
            Some((a, others.find(|&b| !self.common.contains(edge(a, b)))?))
        })
    }

    /// Adds an image without `cell` of some zone. Gives the place of that zone, and the swaps.
    pub(super) fn add_image(&mut self, cell: usize) -> Option<(usize, Permutation)> {
        let ((a, b), (u, v)) = (self.answered_twin(cell)?, ends(cell));
        let place = (self.zones.iter()).position(|zone| !zone.contains(edge(a, b)))?;
        let mut swaps = IDENTITY;
        swaps.swap(a, u);
        let source = usize::from(swaps[v]);
        swaps.swap(b, source);
        let moved = |cell| image(Cell::new(cell), &swaps).index();
        let is_new = self.add(self.zones[place].iter().map(moved).collect());
        debug_assert!(is_new && !self.common.contains(cell));
        Some((place, swaps))
    }

    /// The zones in the order in which they were added.
    pub(super) fn zones(&self) -> &[Mask<W>] {
        &self.zones
    }

    /// The zone of the whole position, once no cell is in all: that of some which have none in common.
    pub(super) fn joint(&self, free: Mask<W>) -> Mask<W> {
        debug_assert!(self.common.is_empty());
        let (mut joint, mut common) = (Mask::EMPTY, free);
        while !common.is_empty() {
            // The fewest new cells for each claim that it answers.
            let cost = |zone: &&Mask<W>| match (common - **zone).len() {
                0 => usize::MAX,
                answered => 64 * ((**zone - joint).len() + (common & **zone).len()) + 63 / answered,
            };
            let zone = *(self.zones.iter().min_by_key(cost)).expect("some zone lacks each cell");
            (joint, common) = (joint | zone, common & zone);
        }
        joint
    }
}

/// The wins that are kept for one set of Red's cells.
const KEPT: usize = 8;

/// What Red gains in a zone.
#[derive(Clone, Copy, Default)]
pub(super) struct Win<const W: usize> {
    pub(super) zone: Mask<W>,
    pub(super) gain: Score,
}

/// The latest wins by Red's cells and the clock. Blue's other claims lead to the same cells of his
/// again and again, in positions that no key identifies.
#[derive(Default)]
pub(super) struct RecentWins<const W: usize>(Memo<(Mask<W>, Tick), [Win<W>; KEPT]>);

impl<const W: usize> RecentWins<W> {
    #[inline(always)]
    pub(super) fn add(&mut self, red: Mask<W>, tick: Tick, win: Win<W>) {
        let wins = self.0.entry((red, tick));
        let is_worse = |old: &Win<W>| old.gain <= win.gain && win.zone.is_subset(&old.zone);
        let last = wins.iter().position(is_worse).unwrap_or(KEPT - 1);
        wins.copy_within(..last, 1);
        wins[0] = win;
    }

    /// Those that gain `need`, which is not zero, with cells of `free`.
    #[inline(always)]
    pub(super) fn within(
        &self,
        red: Mask<W>,
        tick: Tick,
        free: Mask<W>,
        need: Score,
    ) -> impl Iterator<Item = &Win<W>> {
        let wins = self.0.get(&(red, tick)).map_or(&[][..], |wins| wins);
        (wins.iter()).filter(move |win| win.gain >= need && win.zone.is_subset(&free))
    }
}
