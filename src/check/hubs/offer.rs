//! The free edges that a plan counts on, and when one such offer is as good as another.

use std::sync::LazyLock;

use itertools::Itertools;

use crate::certificate::{Batch, ones};
use crate::check::flaw::Checked;

pub(super) const MAX_HUBS: u32 = 4;

/// For each number of hubs, the families of non-empty sets of them that hold every superset of a
/// member. Bit `s` stands for the set `s`.
static UPWARD: LazyLock<Vec<Vec<u32>>> = LazyLock::new(|| {
    let families = |hubs: u32| {
        let is_closed = |&family: &u32| {
            ones(family.into()).all(|set| (0..hubs).all(|hub| family >> (set | 1 << hub) & 1 != 0))
        };
        (2..1 << (1 << hubs)).step_by(2).filter(is_closed).collect()
    };
    (0..=MAX_HUBS).map(families).collect()
});

#[derive(Clone)]
pub(super) struct HubOffer {
    pub(super) clean: u32,
    pub(super) pairs: u32,
    pub(super) batches: Vec<Batch>,
}

/// Tells whether no vertex that is joined to the first set of hubs may be joined to both of the
/// second.
pub(super) type Excludes<'a> = &'a dyn Fn(u32, u32) -> Checked<bool>;

impl HubOffer {
    pub(super) fn without_pair(&self, pair: usize) -> Self {
        let mut after = self.clone();
        after.pairs &= !(1 << pair);
        after
    }

    /// One vertex of the batch at `place` loses its free edge to `hub`, and is joined to `joined`.
    pub(super) fn without_spoke(&self, place: usize, hub: usize, joined: u32) -> Self {
        let mut after = self.clone();
        after.batches[place].count -= 1;
        after.batches.push(Batch {
            joined,
            free: self.batches[place].free & !(1 << hub),
            count: 1,
        });
        after
    }

    /// The vertices joined to `joined` whose free edges are as wanted.
    fn vertices(&self, joined: u32, is_wanted: impl Fn(u32) -> bool) -> u32 {
        let batches = self.batches.iter();
        let wanted = batches.filter(|batch| batch.joined == joined && is_wanted(batch.free));
        wanted.map(|batch| batch.count).sum()
    }

    /// Whether Red can play here as he would with `needs`, by the stand-in fact.
    pub(super) fn serves(&self, needs: &Self, hubs: u32, excludes: Excludes) -> Checked<bool> {
        if self.clean < needs.clean || needs.pairs & !self.pairs != 0 {
            return Ok(false);
        }
        for joined in needs.batches.iter().map(|batch| batch.joined).dedup() {
            let has_enough = |family: u32| {
                let is_member = |free| family >> free & 1 != 0;
                self.vertices(joined, is_member) >= needs.vertices(joined, is_member)
            };
            if UPWARD[hubs as usize].iter().copied().all(has_enough) {
                continue;
            }
            let batches = needs.batches.iter().filter(|batch| batch.joined == joined);
            let span = batches.fold(0, |span, batch| span | batch.free);
            let reaches = |hubs: u32| {
                let meets = |free| free & hubs != 0;
                self.vertices(joined, meets) >= needs.vertices(joined, meets)
            };
            let can_split = span.count_ones() == 2
                && reaches(span)
                && ones(span.into()).all(|hub| reaches(1 << hub))
                && excludes(joined, span)?;
            if !can_split {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
