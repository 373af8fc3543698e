//! Relevance-zone lemmas and their store.

use std::sync::Arc;

use crate::bounds::Score;
use crate::cells::Mask;
use crate::engine::cegar::set_index::SetIndex;
use crate::spec::Cell;

/// With Red to move: if the winner holds all of `needs` and the loser nothing of `zone`,
/// the final score is at least `value` (a plan) or at most `value` (a refutation).
///
/// A lemma may cite lemmas that fit its own position, so looking reasons up again
/// could go round in circles. Each therefore keeps its own.
pub(super) struct Lemma<const W: usize> {
    pub(super) needs: Mask<W>,
    pub(super) zone: Mask<W>,
    pub(super) value: Score,
    pub(super) reason: Reason<W>,
}

pub(super) type Cited<const W: usize> = Arc<Lemma<W>>;

pub(super) enum Reason<const W: usize> {
    /// A plan: after this claim the targets are there, or Blue cannot touch all these plans.
    Move(Option<usize>, Vec<Cited<W>>),
    /// A refutation: no move of Red's touches all these refutations.
    Replies(Vec<Cited<W>>),
    /// A refutation: Blue answers a claim in a pair with the other cell.
    Pairing(Vec<(usize, usize)>),
    /// A refutation by the Erdős-Selfridge potential.
    Potential,
    /// The image of a lemma under an automorphism of the board.
    Image {
        is_plan: bool,
        of: Cited<W>,
        under: Arc<[Cell]>,
    },
}

impl<const W: usize> Lemma<W> {
    #[inline(always)]
    pub(super) fn is_plan(&self) -> bool {
        matches!(
            self.reason,
            Reason::Move(..) | Reason::Image { is_plan: true, .. }
        )
    }

    /// An automorphism takes plays to plays with the same score, so the image of a lemma is one.
    pub(super) fn image(self: &Arc<Self>, under: Arc<[Cell]>) -> Cited<W> {
        Arc::new(Self {
            needs: mapped(self.needs, &under),
            zone: mapped(self.zone, &under),
            value: self.value,
            reason: Reason::Image {
                is_plan: self.is_plan(),
                of: Arc::clone(self),
                under,
            },
        })
    }
}

#[inline(always)]
pub(super) fn mapped<const W: usize>(cells: Mask<W>, to: &[Cell]) -> Mask<W> {
    let mut image = Mask::EMPTY;
    for cell in cells.iter() {
        image.insert(to[cell].index());
    }
    image
}

/// One player's lemmas, indexed by zone.
pub(super) struct Store<const W: usize> {
    index: SetIndex<W, Entry<W>>,
    lemmas: Vec<Cited<W>>,
}

#[derive(Clone, Copy)]
struct Entry<const W: usize> {
    needs: Mask<W>,
    value: Score,
    place: usize,
}

impl<const W: usize> Store<W> {
    /// A lemma with its citations and its entry, roughly.
    const LEMMA_BYTES: usize = 2 * size_of::<Lemma<W>>() + 2 * size_of::<Entry<W>>() + 64;

    pub(super) fn new(cells: usize) -> Self {
        Self {
            index: SetIndex::new(cells),
            lemmas: Vec::new(),
        }
    }

    pub(super) fn bytes(&self) -> usize {
        self.lemmas.len() * Self::LEMMA_BYTES
    }

    #[inline(always)]
    pub(super) fn insert(&mut self, lemma: &Cited<W>) {
        let Lemma {
            needs, zone, value, ..
        } = **lemma;
        let entry = Entry {
            needs,
            value,
            place: self.lemmas.len(),
        };
        self.index.insert(zone, entry, |old| {
            old.value == value && needs.is_subset(&old.needs)
        });
        self.lemmas.push(Arc::clone(lemma));
    }

    /// The lemmas with a good enough value that the `loser` has not touched, and for
    /// which the `winner` lacks at most `slack` cells.
    #[inline(always)]
    pub(super) fn fitting(
        &self,
        winner: Mask<W>,
        loser: Mask<W>,
        slack: usize,
        is_enough: impl Fn(Score) -> bool,
    ) -> Vec<Cited<W>> {
        let mut found = Vec::new();
        self.index.any_avoiding(loser, 0, |_, entry| {
            if (entry.needs - winner).len() <= slack && is_enough(entry.value) {
                found.push(Arc::clone(&self.lemmas[entry.place]));
            }
            false
        });
        found
    }
}
