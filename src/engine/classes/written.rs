//! What a certificate or a checkpoint holds so far, so that nothing is written twice.

use rustc_hash::FxHashMap;

use super::embedding::StoredFigure;
use super::lemma::Lemma;
use crate::cells::Mask;
use crate::certificate::{self as file, Id};
use crate::engine::cegar::arena::Arena;
use crate::error::Error;

/// What a lemma says, without how.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Statement<const W: usize> {
    Plan(Mask<W>, u32, u16),
    Refutation(Mask<W>, u32),
}

impl<const W: usize> From<Lemma<W>> for Statement<W> {
    fn from(lemma: Lemma<W>) -> Self {
        match lemma {
            Lemma::Plan(plan) => Self::Plan(plan.zone, plan.least, plan.withstands),
            Lemma::Refutation(refutation) => Self::Refutation(refutation.core, refutation.most),
        }
    }
}

/// What the file holds about one arena.
pub(super) struct Page<const W: usize> {
    pub(super) arena: Id<file::Arena>,
    pub(super) links: FxHashMap<u16, Id<file::Link>>,
    /// The number of each lemma's step.
    pub(super) lemmas: FxHashMap<Statement<W>, u32>,
    /// The lowest ceiling, with its bound.
    pub(super) ceiling: Option<(Id<file::Ceiling>, u32)>,
    /// With a large group, the lemmas that are not images of others.
    pub(super) originals: Vec<(StoredFigure, Lemma<W>, u32)>,
}

/// What one file holds so far.
#[derive(Default)]
pub(super) struct Written<const W: usize> {
    pub(super) pages: Vec<Page<W>>,
    by_arena: FxHashMap<Arena<W>, usize>,
    /// A shortcut to `by_arena`, by class number.
    pub(super) by_class: Vec<Option<usize>>,
    forgettings: u64,
}

impl<const W: usize> Written<W> {
    /// Forgetting renumbers the classes, and may link them by other permutations.
    pub(super) fn follow_forgetting(&mut self, forgettings: u64) {
        if std::mem::replace(&mut self.forgettings, forgettings) != forgettings {
            self.by_class.clear();
            self.pages.iter_mut().for_each(|page| page.links.clear());
        }
    }

    pub(super) fn page_of(
        &mut self,
        arena: Arena<W>,
        id: impl FnOnce() -> Result<Id<file::Arena>, Error>,
    ) -> Result<usize, Error> {
        if let Some(&page) = self.by_arena.get(&arena) {
            return Ok(page);
        }
        self.pages.push(Page {
            arena: id()?,
            links: FxHashMap::default(),
            lemmas: FxHashMap::default(),
            ceiling: None,
            originals: Vec::new(),
        });
        self.by_arena.insert(arena, self.pages.len() - 1);
        Ok(self.pages.len() - 1)
    }

    /// Notes that the file already holds `lemma` as step `number`, about `arena` as step `id`.
    pub(super) fn adopt(
        &mut self,
        arena: Arena<W>,
        id: Id<file::Arena>,
        lemma: Lemma<W>,
        number: u32,
    ) -> Result<(), Error> {
        let page = self.page_of(arena, || Ok(id))?;
        if self.pages[page].arena == id {
            self.pages[page].lemmas.insert(lemma.into(), number);
        }
        Ok(())
    }
}
