//! Storing a class's lemmas, and finding those that fit a position.
//!
//! Every image of a lemma under the class's automorphisms is a lemma too. With a
//! small group all images are stored, and a lookup is a search for subsets. With a
//! large one each lemma is stored once, as a figure to embed.

use std::sync::PoisonError;

use smallvec::SmallVec;

use super::broadening::Breadth;
use super::class::{Class, Symmetry};
use super::embedding::{Embedder, Frame, QueryFigure};
use super::lemma::{Lemma, Plan, Refutation};
use super::listing::Listing;
use super::store::{Bucket, Store};
use crate::cells::Mask;
use crate::engine::cegar::column::{Column, MOST_SLACK};
use crate::engine::cpu::accelerated;

/// Most classes never have more lemmas than this, and no list of their group would pay.
const FEW_LEMMAS: u32 = 4;

impl<const W: usize> Class<W> {
    /// Adds to `found` at most `most` of the stored plans for `need` that withstand `claims` and that
    /// `blue` does not touch, the latest first. It tries no embedding.
    pub(super) fn gather_plans(
        &self,
        (blue, need, claims): (Mask<W>, u32, usize),
        most: usize,
        found: &mut Vec<Plan<W>>,
    ) {
        accelerated!({
            let end = found.len().saturating_add(most);
            for bucket in self.store().plans_for(need, claims) {
                let is_enough = bucket.sets.any_avoiding(
                    blue,
                    0,
                    #[inline(always)]
                    |zone, opening| {
                        found.push(bucket.plan(zone, opening));
                        found.len() >= end
                    },
                );
                if is_enough {
                    break;
                }
            }
        })
    }

    /// Adds only so many of those plans that they have no more in `common` than all of them.
    pub(super) fn gather_few_plans(
        &self,
        (blue, need, claims): (Mask<W>, u32, usize),
        common: &mut Mask<W>,
        found: &mut Vec<Plan<W>>,
    ) {
        accelerated!({
            for bucket in self.store().plans_for(need, claims) {
                bucket.sets.narrow(
                    blue,
                    common,
                    #[inline(always)]
                    |zone, opening| found.push(bucket.plan(zone, opening)),
                );
            }
        })
    }

    /// With a listed group, adds to `found` the images of such plans that leave fewer cells in `common`.
    pub(super) fn gather_images(
        &self,
        listing: &Listing<W>,
        (blue, need, claims): (Mask<W>, u32, usize),
        common: &mut Mask<W>,
        found: &mut Vec<Plan<W>>,
        preimages: &mut Vec<Column>,
    ) {
        accelerated!({
            let (store, Some(frame)) = (self.store(), self.frame()) else {
                return;
            };
            let outline = frame.outline(&blue);
            preimages.clear();
            for bucket in store.plans_for(need, claims) {
                for (figure, lemma) in bucket.figures.iter().rev() {
                    if outline.may_fit(&figure.outline, 0)
                        && let Lemma::Plan(plan) = lemma
                    {
                        if preimages.is_empty() {
                            listing.preimages(&blue, preimages);
                        }
                        listing.narrow(preimages, plan, common, found);
                        if common.is_empty() {
                            return;
                        }
                    }
                }
            }
        })
    }

    /// With a large group, an image of such a plan, and the place of its figure on its bucket.
    pub(super) fn embed_plan(
        &self,
        blue: Mask<W>,
        need: u32,
        claims: usize,
        embedder: &mut Embedder,
    ) -> Option<(Plan<W>, usize)> {
        accelerated!({
            let store = self.store();
            store.plans_for(need, claims).next()?;
            let frame = self.frame()?;
            let (outline, mut query) = (frame.outline(&blue), None);
            for bucket in store.plans_for(need, claims) {
                for (place, (figure, lemma)) in bucket.figures.iter().enumerate().rev() {
                    if outline.may_fit(&figure.outline, 0)
                        && let Lemma::Plan(plan) = lemma
                    {
                        let query =
                            query.get_or_insert_with(|| frame.figure(&self.group, blue, outline));
                        if let Some(back) = embedder.embed(frame, query, figure, 0) {
                            let to = back.inverse();
                            debug_assert!(
                                self.arena.is_kept_by(&to) && !to.set(plan.zone).meets(&blue)
                            );
                            return Some((plan.relabelled(&to), place));
                        }
                    }
                }
            }
            None
        })
    }

    /// Stores an image that `embed_plan` found, since nearby positions will want it too, and
    /// makes its figure the first to be tried. Returns the bytes by which the store grew.
    pub(super) fn keep_image(&self, image: Plan<W>, place: usize) -> usize {
        let mut store = self.store.write().unwrap_or_else(PoisonError::into_inner);
        let bucket = store.bucket_for(&Lemma::Plan(image), self.slots.len());
        let before = bucket.sets.bytes();
        bucket.sets.add(image.zone, image.opening);
        // Another thread may have moved the figure since, which costs only time.
        if place < bucket.figures.len() {
            bucket.figures[place..].rotate_left(1);
        }
        let grown = bucket.sets.bytes() - before;
        store.bytes += grown;
        grown
    }

    /// Counts, for each of `cells`, the stored cores for `need` that hold it and lack at most one
    /// other cell outside `blue`. It tries no embedding.
    #[inline(always)]
    pub(super) fn count_near_cores(
        &self,
        blue: Mask<W>,
        need: u32,
        cells: Mask<W>,
        counts: &mut [u32],
    ) {
        cells.iter().for_each(|cell| counts[cell] = 0);
        for bucket in self.store().refutations_for(need, Breadth::FULL) {
            bucket
                .sets
                .count_near(self.arena.live - blue, cells, counts);
        }
    }

    /// A refutation of `need`, of this `breadth` or more, that has at most `slack` cells outside `blue`.
    pub(super) fn find_refutation(
        &self,
        (blue, need, slack): (Mask<W>, u32, usize),
        breadth: Breadth,
        embedder: &mut Embedder,
    ) -> Option<Refutation<W>> {
        accelerated!({
            let store = self.store();
            let mut found = None;
            for bucket in store.refutations_for(need, breadth) {
                let note = |core, _| found.replace(bucket.refutation(core)).is_none();
                if (bucket.sets).any_avoiding(self.arena.live - blue, slack, note) {
                    return found;
                }
            }
            store.refutations_for(need, breadth).next()?;
            self.embed_refutation(
                &store,
                self.frame()?,
                (blue, need, slack),
                breadth,
                embedder,
            )
        })
    }

    fn embed_refutation(
        &self,
        store: &Store<W>,
        frame: &Frame,
        (blue, need, slack): (Mask<W>, u32, usize),
        breadth: Breadth,
        embedder: &mut Embedder,
    ) -> Option<Refutation<W>> {
        accelerated!({
            let (outline, mut query) = (frame.outline(&blue), None);
            let listing = self.listing().filter(|_| slack <= MOST_SLACK);
            embedder.preimages.clear();
            for bucket in store.refutations_for(need, breadth) {
                for (figure, lemma) in bucket.figures.iter().rev() {
                    if !figure.outline.may_fit(&outline, slack) {
                        continue;
                    }
                    let to = if let Some(listing) = listing {
                        if embedder.preimages.is_empty() {
                            listing.preimages(&(self.arena.live - blue), &mut embedder.preimages);
                        }
                        listing
                            .avoiding(&embedder.preimages, &lemma.set(), slack)
                            .copied()
                    } else {
                        let query =
                            query.get_or_insert_with(|| frame.figure(&self.group, blue, outline));
                        embedder.embed(frame, figure, query, slack)
                    };
                    if let (Some(to), Lemma::Refutation(refutation)) = (to, lemma) {
                        debug_assert!(self.arena.is_kept_by(&to));
                        debug_assert!((to.set(refutation.core) - blue).len() <= slack);
                        return Some(refutation.relabelled(&to));
                    }
                }
            }
            None
        })
    }

    /// The cells that a lemma lets Blue hold, or asks her to, laid out for embedding.
    pub(super) fn figure_of(&self, frame: &Frame, lemma: &Lemma<W>) -> QueryFigure {
        let blue = match lemma {
            Lemma::Plan(plan) => self.arena.live - plan.zone,
            Lemma::Refutation(refutation) => refutation.core,
        };
        frame.figure(&self.group, blue, frame.outline(&blue))
    }

    /// Stores a lemma that took `work` positions to find, in place of those that it
    /// implies. Returns the bytes by which the store grew.
    pub(super) fn learn(&self, lemma: Lemma<W>, work: u64, embedder: &mut Embedder) -> usize {
        accelerated!({
            debug_assert!(lemma.set().is_subset(&self.arena.live));
            let mut store = self.store.write().unwrap_or_else(PoisonError::into_inner);
            let bytes_before = store.bytes;
            let bucket = store.bucket_for(&lemma, self.slots.len());
            let mut grown = 0usize.wrapping_sub(bucket.sets.bytes());
            let mut images: SmallVec<[(Mask<W>, Option<u16>); 8]> = SmallVec::new();
            images.push((lemma.set(), lemma.opening()));
            for relabel in self.listed_automorphisms() {
                let image = lemma.relabelled(relabel);
                if images.iter().all(|&(set, _)| set != image.set()) {
                    images.push((image.set(), image.opening()));
                }
            }
            // The bucket holds every image of its sets. So if one supersedes none, the rest hardly will.
            for &(set, _) in &images {
                if !bucket.sets.drop_supersets(set, |_| true) {
                    break;
                }
            }
            for &(set, opening) in images.iter().rev() {
                bucket.sets.add(set, opening);
            }
            grown = grown.wrapping_add(bucket.sets.bytes());
            // An empty set is its only image.
            if !lemma.set().is_empty()
                && let Some(frame) = self.frame()
            {
                grown += self.store_figure(bucket, frame, lemma, embedder);
            }
            store.bytes += grown + self.list_group(store.learned, embedder);
            store.work += work;
            store.learned = store.learned.wrapping_add(1);
            store.bytes - bytes_before
        })
    }

    /// Lists a large group if it has so many `lemmas` that this pays. Returns the bytes taken.
    #[inline(always)]
    fn list_group(&self, lemmas: u32, embedder: &Embedder) -> usize {
        let Symmetry::Large {
            images, listing, ..
        } = &self.symmetry
        else {
            return 0;
        };
        let tuning = &embedder.tuning;
        let due = f64::from(lemmas.saturating_sub(FEW_LEMMAS)) * tuning.listed_per_lemma;
        if *images > due.min(tuning.most_listed) || listing.get().is_some() {
            return 0;
        }
        let listed = || Box::new(Listing::new(&self.group, self.arena.live));
        listing.get_or_init(listed).bytes()
    }

    fn store_figure(
        &self,
        bucket: &mut Bucket<W>,
        frame: &Frame,
        lemma: Lemma<W>,
        embedder: &mut Embedder,
    ) -> usize {
        let (new, count) = (self.figure_of(frame, &lemma), bucket.figures.len());
        let mut superseded: SmallVec<[usize; 8]> = SmallVec::new();
        embedder.preimages.clear();
        let first = count.saturating_sub(embedder.tuning.most_tidied);
        accelerated!(
            for (place, (old, weaker)) in bucket.figures.iter().enumerate().skip(first) {
                let may_fit = match lemma {
                    Lemma::Plan(_) => old.outline.may_fit(&new.outline, 0),
                    Lemma::Refutation(_) => new.outline.may_fit(&old.outline, 0),
                };
                let fits = may_fit
                    && match (self.listing(), lemma) {
                        (Some(listing), _) => {
                            if embedder.preimages.is_empty() {
                                listing.preimages(&lemma.set(), &mut embedder.preimages);
                            }
                            let outside = self.arena.live - weaker.set();
                            listing.avoiding(&embedder.preimages, &outside, 0).is_some()
                        }
                        (None, Lemma::Plan(_)) => {
                            embedder.embed::<W>(frame, old, &new, 0).is_some()
                        }
                        (None, _) => embedder.embed::<W>(frame, &new, old, 0).is_some(),
                    };
                if fits {
                    superseded.push(place);
                }
            }
        );
        for &place in superseded.iter().rev() {
            bucket.figures.remove(place);
        }
        let figure = new.stored(frame.order());
        let bytes = figure.bytes() + size_of_val(&lemma);
        bucket.figures.push((figure, lemma));
        bytes * bucket.figures.len().saturating_sub(count)
    }
}
