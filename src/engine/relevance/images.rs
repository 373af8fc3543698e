//! Lemmas filed by the class of Red's cells, so that their images serve isomorphic positions.
//!
//! This is sound whatever the canonical images are. A lemma is filed with an automorphism that takes
//! the red cells that it fits to the class's set. Another position comes with such automorphisms
//! too. One followed by the inverse of the other takes the lemma to a lemma that fits Red's cells
//! there, and Blue's cells are compared in the labels of the class.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::canonical::{Canoniser, Relabellings};
use super::lemma::{Cited, Reason, mapped};
use crate::bounds::Score;
use crate::cells::Mask;
use crate::engine::cpu::accelerated;
use crate::engine::tuning::CegarTuning;
use crate::game::{CellPermutation, Model};
use crate::spec::Cell;

/// Efforts are in units of about a nanosecond. This is what a position takes besides its targets,
const POSITION_EFFORT: usize = 1500;
/// what each target adds,
const TARGET_EFFORT: usize = 20;
/// and what it takes to look a class up or to file a lemma.
const TABLE_EFFORT: usize = 150;

struct Filed<const W: usize> {
    /// A plan's zone or a refutation's core, in the labels of the class.
    cells: Mask<W>,
    value: Score,
    /// The positions that it took.
    work: u64,
    lemma: Cited<W>,
    into_class: CellPermutation,
}

pub(super) struct Images<const W: usize> {
    model: Arc<Model>,
    tuning: CegarTuning,
    /// `None` until they are sought.
    generators: Option<Vec<CellPermutation>>,
    /// `None` also if there are none.
    canoniser: Option<Canoniser<W>>,
    /// By the class's set, and whether they are plans.
    classes: FxHashMap<(Mask<W>, bool), Vec<Filed<W>>>,
    bytes: usize,
    /// For each number of red cells, the effort that is left. Symmetry is not used at a depth that is in
    /// debt, so it costs little where it saves nothing.
    credit: Vec<f64>,
    position_effort: f64,
    /// Whether the automorphisms are known to be more than `gains_first_past`.
    pub(super) are_many: bool,
    pub(super) found: u64,
}

impl<const W: usize> Images<W> {
    pub(super) fn new(model: &Arc<Model>, targets: usize, tuning: CegarTuning) -> Self {
        Self {
            model: Arc::clone(model),
            tuning,
            generators: (!tuning.automorphisms).then(Vec::new),
            canoniser: None,
            classes: FxHashMap::default(),
            bytes: 0,
            credit: vec![0.0; model.board().len() + 1],
            position_effort: (POSITION_EFFORT + TARGET_EFFORT * targets) as f64,
            are_many: false,
            found: 0,
        }
    }

    pub(super) fn bytes(&self) -> usize {
        self.bytes + self.canoniser.as_ref().map_or(0, Canoniser::bytes)
    }

    pub(super) fn forget(&mut self) {
        (self.classes, self.bytes) = (FxHashMap::default(), 0);
        let generators = self.generators.as_ref().filter(|found| !found.is_empty());
        self.canoniser = generators.map(|all| Canoniser::new(all, self.tuning.most_relabellings));
    }

    #[cold]
    fn find_group(&mut self) {
        self.generators = Some(self.model.automorphism_generators());
        self.forget();
        let few = self.tuning.gains_first_past;
        self.are_many = (self.canoniser.as_mut()).is_some_and(|group| !group.is_small(few));
    }

    /// Notes that a search with these red cells took `work` positions, of `total` so far.
    #[inline(always)]
    pub(super) fn earn(&mut self, red: Mask<W>, work: u64, total: u64) {
        let share = f64::from(self.tuning.relabelling_share);
        self.credit[red.len()] += work as f64 * self.position_effort * share;
        if self.generators.is_none() && total >= self.tuning.automorphisms_after {
            self.find_group();
        }
    }

    /// `None` if the board has no symmetry, or if using it has not paid at this depth.
    #[inline(always)]
    pub(super) fn relabellings(&mut self, red: Mask<W>, blue: Mask<W>) -> Option<Relabellings<W>> {
        let canoniser = self.canoniser.as_mut()?;
        let credit = Some(&mut self.credit[red.len()]).filter(|credit| **credit >= 0.0)?;
        let before = canoniser.effort();
        let relabellings = canoniser.relabellings(red, blue);
        *credit -= (canoniser.effort() - before + TABLE_EFFORT) as f64;
        Some(relabellings)
    }

    /// The lemma fits the red cells that `here` is about.
    pub(super) fn file(&mut self, here: &Relabellings<W>, lemma: &Cited<W>, work: u64) {
        let (into_class, is_plan) = (here.get(0), lemma.is_plan());
        let filed = Filed {
            cells: mapped(if is_plan { lemma.zone } else { lemma.needs }, into_class),
            value: lemma.value,
            work,
            lemma: Arc::clone(lemma),
            into_class: into_class.into(),
        };
        self.bytes += 4 * size_of::<Filed<W>>() + size_of_val(into_class);
        self.credit[here.red.len()] -= (TABLE_EFFORT + into_class.len()) as f64;
        let class = self.classes.entry((here.red, is_plan));
        class.or_insert_with(|| Vec::with_capacity(1)).push(filed);
    }

    /// Files a lemma of a checkpoint, which does not say where it was found. A costly one has a wide
    /// zone, so that position is nearly the one in which the loser holds all the rest of the `board`.
    pub(super) fn restore(&mut self, lemma: &Cited<W>, board: Mask<W>) {
        if matches!(lemma.reason, Reason::Image { .. }) {
            return;
        }
        if self.generators.is_none() {
            self.find_group();
        }
        let (red, blue) = match lemma.is_plan() {
            true => (lemma.needs, board - lemma.zone),
            false => (board - lemma.zone, lemma.needs),
        };
        self.credit[red.len()] += self.position_effort;
        if let Some(here) = self.relabellings(red, blue) {
            self.file(&here, lemma, 1);
        }
    }

    /// A plan for `k` that Blue's `reply` leaves untouched, and the positions that it saves.
    pub(super) fn plan(
        &mut self,
        here: &Relabellings<W>,
        reply: Mask<W>,
        k: Score,
    ) -> Option<(Cited<W>, u64)> {
        let after = |(place, &blue): (usize, &Mask<W>)| blue | mapped(reply, here.get(place));
        let blues: Vec<_> = here.blues.iter().enumerate().map(after).collect();
        let fits = |zone: Mask<W>, blue: Mask<W>| !zone.meets(&blue);
        accelerated!(self.smallest((here, true), &blues, |least| least >= k, fits))
    }

    /// A refutation of `k` that Blue completes with her `claims`, and the positions that it saves.
    pub(super) fn refutation(
        &mut self,
        here: &Relabellings<W>,
        claims: usize,
        k: Score,
    ) -> Option<(Cited<W>, u64)> {
        let fits = |core: Mask<W>, blue: Mask<W>| (core - blue).len() <= claims;
        accelerated!(self.smallest((here, false), &here.blues, |most| most < k, fits))
    }

    /// The image of the smallest lemma of the class that fits one of `blues`.
    #[inline(always)]
    fn smallest(
        &mut self,
        (here, is_plan): (&Relabellings<W>, bool),
        blues: &[Mask<W>],
        is_enough: impl Fn(Score) -> bool,
        fits: impl Fn(Mask<W>, Mask<W>) -> bool,
    ) -> Option<(Cited<W>, u64)> {
        let credit = &mut self.credit[here.red.len()];
        let class = self.classes.get(&(here.red, is_plan))?;
        *credit -= (class.len() * (1 + blues.len())) as f64;
        let (mut size, mut best) = (usize::MAX, None);
        for filed in class {
            if is_enough(filed.value)
                && filed.cells.len() < size
                && let Some(place) = blues.iter().position(|&blue| fits(filed.cells, blue))
            {
                (size, best) = (filed.cells.len(), Some((filed, place)));
            }
        }
        let (filed, place) = best?;
        let mut back = here.get(place).to_vec();
        for (cell, label) in here.get(place).iter().enumerate() {
            back[label.index()] = Cell::new(cell);
        }
        let under = filed.into_class.iter().map(|label| back[label.index()]);
        *credit += filed.work as f64 * self.position_effort;
        self.found += 1;
        self.bytes += size_of_val(&back[..]);
        Some((filed.lemma.image(under.collect()), filed.work))
    }
}
