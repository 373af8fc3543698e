//! Storing a class's lemmas, and finding those that fit a position.
//!
//! Every image of a lemma under the class's automorphisms is a lemma too. With a
//! small group all images are stored, and a lookup is a search for subsets. With a
//! large one each lemma is stored once, as a figure to embed.

use std::sync::PoisonError;

use smallvec::SmallVec;

use super::class::Class;
use super::embedding::{Embedder, Frame, QueryFigure};
use super::lemma::{Lemma, Plan, Refutation};
use super::store::{Bucket, Store};
use crate::cells::Mask;
use crate::engine::cpu::accelerated;

impl<const W: usize> Class<W> {
    /// Adds to `found` the stored plans for `need` that withstand `claims` and that `blue` does not
    /// touch. It tries no embedding.
    pub(super) fn gather_plans(
        &self,
        blue: Mask<W>,
        need: u32,
        claims: usize,
        found: &mut Vec<Plan<W>>,
    ) {
        accelerated!({
            for bucket in self.store().plans_for(need, claims) {
                bucket.sets.any_avoiding(blue, 0, |zone, opening| {
                    found.push(Plan {
                        zone,
                        least: bucket.value,
                        withstands: claims as u16,
                        opening,
                    });
                    false
                });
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
        let store = self.store();
        store.plans_for(need, claims).next()?;
        let frame = self.frame()?;
        let (census, mut query) = (frame.census(blue), None);
        let figures = store
            .plans_for(need, claims)
            .flat_map(|bucket| bucket.figures.iter().enumerate().rev());
        figures
            .filter(|(_, (figure, _))| census.excess_over(&figure.census) == 0)
            .find_map(|(place, (figure, lemma))| {
                let Lemma::Plan(plan) = lemma else {
                    return None;
                };
                let query = query.get_or_insert_with(|| frame.figure(&self.group, blue, census));
                let to = embedder.embed(frame, query, figure, 0)?.inverse();
                debug_assert!(self.arena.is_kept_by(&to) && !to.set(plan.zone).meets(&blue));
                Some((plan.relabelled(&to), place))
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
        for bucket in self.store().refutations_for(need) {
            bucket
                .sets
                .count_near(self.arena.live - blue, cells, counts);
        }
    }

    /// A refutation of `need` that has at most `slack` cells outside `blue`.
    pub(super) fn find_refutation(
        &self,
        blue: Mask<W>,
        need: u32,
        slack: usize,
        embedder: &mut Embedder,
    ) -> Option<Refutation<W>> {
        accelerated!({
            let store = self.store();
            let mut found = None;
            for bucket in store.refutations_for(need) {
                let most = bucket.value;
                let note = |core, _| found.replace(Refutation { core, most }).is_none();
                if (bucket.sets).any_avoiding(self.arena.live - blue, slack, note) {
                    return found;
                }
            }
            store.refutations_for(need).next()?;
            self.embed_refutation(&store, self.frame()?, blue, need, slack, embedder)
        })
    }

    fn embed_refutation(
        &self,
        store: &Store<W>,
        frame: &Frame,
        blue: Mask<W>,
        need: u32,
        slack: usize,
        embedder: &mut Embedder,
    ) -> Option<Refutation<W>> {
        let (census, mut query) = (frame.census(blue), None);
        let figures = store
            .refutations_for(need)
            .flat_map(|bucket| bucket.figures.iter().rev());
        figures
            .filter(|(figure, _)| figure.census.excess_over(&census) <= slack)
            .find_map(|(figure, lemma)| {
                let Lemma::Refutation(refutation) = lemma else {
                    return None;
                };
                let query = query.get_or_insert_with(|| frame.figure(&self.group, blue, census));
                let to = embedder.embed(frame, figure, query, slack)?;
                debug_assert!(self.arena.is_kept_by(&to));
                debug_assert!((to.set(refutation.core) - blue).len() <= slack);
                Some(refutation.relabelled(&to))
            })
    }

    /// The cells that a lemma lets Blue hold, or asks her to, laid out for embedding.
    pub(super) fn figure_of(&self, frame: &Frame, lemma: &Lemma<W>) -> QueryFigure {
        let blue = match lemma {
            Lemma::Plan(plan) => self.arena.live - plan.zone,
            Lemma::Refutation(refutation) => refutation.core,
        };
        frame.figure(&self.group, blue, frame.census(blue))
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
            store.bytes += grown;
            store.work += work;
            store.learned = store.learned.wrapping_add(1);
            store.bytes - bytes_before
        })
    }

    fn store_figure(
        &self,
        bucket: &mut Bucket<W>,
        frame: &Frame,
        lemma: Lemma<W>,
        embedder: &mut Embedder,
    ) -> usize {
        let (new, count) = (self.figure_of(frame, &lemma), bucket.figures.len());
        bucket.figures.retain(|(old, _)| match lemma {
            Lemma::Plan(_) => embedder.embed_exactly::<W>(frame, old, &new).is_none(),
            Lemma::Refutation(_) => embedder.embed_exactly::<W>(frame, &new, old).is_none(),
        });
        let figure = new.stored(frame.order());
        let bytes = figure.bytes() + size_of_val(&lemma);
        bucket.figures.push((figure, lemma));
        bytes * bucket.figures.len().saturating_sub(count)
    }
}
