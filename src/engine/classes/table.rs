//! Every class met so far, and the links between them.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};

use rustc_hash::FxHashMap;

use super::class::{Built, Class, ClassId, Link, Move};
use super::embedding::Embedder;
use super::group::Group;
use super::layout::Layout;
use super::lemma::Lemma;
use super::room::Room;
use super::shared::{Finding, SharedLemma};
use super::twins::Twins;
use crate::budget::{Budget, PollCounter};
use crate::cells::Mask;
use crate::engine::cegar::arena::Arena;
use crate::engine::cegar::setting::Setting;
use crate::engine::cpu::accelerated;
use crate::engine::order::Rank;
use crate::engine::tuning::CegarTuning;
use crate::error::Halt;
use crate::graph::{Labeller, Relabel, ends};

pub(super) struct ClassTable<const W: usize> {
    pub(super) setting: Setting<W>,
    classes: boxcar::Vec<Class<W>>,
    /// Arenas in canonical labels, reduced or not.
    index: Mutex<FxHashMap<Arena<W>, Link>>,
    /// What other ranks have found about classes that this one has not met, and may never need.
    /// It is locked only under `index`.
    parked: Mutex<FxHashMap<Arena<W>, Vec<Finding<W>>>>,
    /// Roughly the memory taken by classes and lemmas.
    bytes: AtomicUsize,
    /// The part of it that is for tablebases.
    pub(super) room: Room,
    /// How often classes have been forgotten.
    pub(super) forgettings: u64,
    /// Whether it has been saved to a checkpoint. If not, other ranks' milestones are not listed.
    pub(super) is_saved: bool,
}

/// What a thread needs to find new classes and match their lemmas.
pub(super) struct Scratch {
    labeller: Labeller,
    /// The class whose move was last linked. Its other moves tend to follow. Forgetting numbers
    /// the classes anew, so a scratch space that has made moves must not outlast it.
    parent: Option<(ClassId, Layout)>,
    pub(super) embedder: Embedder,
    pub(super) poll: PollCounter,
}

impl Scratch {
    pub(super) fn new(tuning: &CegarTuning, budget: &Budget) -> Self {
        Self {
            labeller: Labeller::default(),
            parent: None,
            embedder: Embedder::new(tuning),
            poll: PollCounter::new(budget),
        }
    }
}

/// Where a move leads.
#[derive(Clone, Copy)]
pub(super) struct Transition<'a, const W: usize> {
    pub(super) class: &'a Class<W>,
    pub(super) relabel: Relabel<W>,
}

pub(super) type Reached<'a, const W: usize> = Result<Transition<'a, W>, Halt>;

impl<const W: usize> Transition<'_, W> {
    /// Those of Blue's cells that matter in the next class, in its labels.
    #[inline(always)]
    pub(super) fn carry(&self, blue: Mask<W>) -> Mask<W> {
        self.relabel.set(blue) & self.class.arena.live
    }

    fn link(&self) -> Link {
        Link {
            class: self.class.id,
            images: self.relabel.images().into(),
        }
    }
}

impl<const W: usize> ClassTable<W> {
    /// An entry of the index, with its share of the empty places.
    const ENTRY_BYTES: usize = 2 * size_of::<(Arena<W>, Link)>();

    pub(super) fn new(setting: Setting<W>, budget: &Budget) -> Self {
        Self {
            setting,
            classes: boxcar::Vec::new(),
            index: Mutex::default(),
            parked: Mutex::default(),
            bytes: AtomicUsize::new(0),
            room: Room::new(budget),
            forgettings: 0,
            is_saved: false,
        }
    }

    fn index(&self) -> MutexGuard<'_, FxHashMap<Arena<W>, Link>> {
        self.index.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn parked(&self) -> MutexGuard<'_, FxHashMap<Arena<W>, Vec<Finding<W>>>> {
        self.parked.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Learns what another rank has found, now or when its class is built. Returns the bytes taken.
    pub(super) fn receive(&self, shared: SharedLemma<W>, embedder: &mut Embedder) -> usize {
        let index = self.index();
        let Some(link) = index.get(&shared.arena) else {
            let mut parked = self.parked();
            let findings = parked.entry(shared.arena).or_default();
            let before = Self::parked_bytes(findings);
            findings.push(shared.finding);
            return Self::parked_bytes(findings) - before;
        };
        let class = &self.classes[link.class.0 as usize];
        drop(index);
        match class.arena == shared.arena {
            true => shared.finding.teach(class, embedder),
            false => 0,
        }
    }

    fn parked_bytes(findings: &Vec<Finding<W>>) -> usize {
        match findings.capacity() {
            0 => 0,
            places => Self::ENTRY_BYTES + places * size_of::<Finding<W>>(),
        }
    }

    /// Teaches a new class what was parked for it. Its lemmas take the place of that memory.
    fn unpark(&self, class: &Class<W>) {
        if let Some(findings) = self.parked().remove(&class.arena) {
            let mut embedder = Embedder::new(&self.setting.tuning);
            for finding in &findings {
                finding.teach(class, &mut embedder);
            }
            // The thread that parked them may not have counted them yet.
            let less = |bytes: usize| Some(bytes.saturating_sub(Self::parked_bytes(&findings)));
            _ = self.bytes.fetch_update(Relaxed, Relaxed, less);
        }
    }

    /// Counts more memory as taken, and gives the total.
    pub(super) fn grow(&self, bytes: usize) -> usize {
        self.bytes.fetch_add(bytes, Relaxed) + bytes
    }

    /// As `enter`, for an arena that is likely to be a class's own.
    pub(super) fn find(&self, arena: Arena<W>, scratch: &mut Scratch) -> Reached<'_, W> {
        self.known(&arena)
            .map_or_else(|| self.enter(arena, scratch), Ok)
    }

    /// The class of `arena`, with `lemma` in its labels, unless the arena reduces further.
    pub(super) fn locate(
        &self,
        arena: Arena<W>,
        lemma: Lemma<W>,
        scratch: &mut Scratch,
    ) -> Result<Option<(&Class<W>, Lemma<W>)>, Halt> {
        let Transition { class, relabel } = self.find(arena, scratch)?;
        if class.arena == arena {
            return Ok(Some((class, lemma)));
        }
        let is_whole = relabel.set(arena.live) == class.arena.live
            && relabel.set(arena.red) == class.arena.red;
        Ok(is_whole.then(|| (class, lemma.relabelled(&relabel))))
    }

    #[cfg(test)]
    pub(super) fn all(&self) -> impl Iterator<Item = &Class<W>> {
        self.classes.iter().map(|(_, class)| class)
    }

    pub(super) fn class_count(&self) -> usize {
        self.classes.count()
    }

    #[inline(always)]
    fn follow(&self, link: &Link) -> Transition<'_, W> {
        Transition {
            class: &self.classes[link.class.0 as usize],
            relabel: Relabel::from_images(&link.images, self.setting.order),
        }
    }

    /// The class of any arena whose red cells are free of forbidden sets.
    pub(super) fn enter(&self, mut arena: Arena<W>, scratch: &mut Scratch) -> Reached<'_, W> {
        let forbidden = &self.setting.forbidden;
        arena.live = forbidden.legal(arena.red, arena.live, &mut scratch.poll)?;
        self.classify(arena, Twins::default(), scratch)
    }

    /// Where Red's claim of a live cell leads.
    #[inline(always)]
    pub(super) fn step(
        &self,
        class: &Class<W>,
        cell: usize,
        scratch: &mut Scratch,
    ) -> Reached<'_, W> {
        let mut step = self.follow(self.link_of(class, cell, scratch)?);
        class.group.swap_into_lead(cell, &mut step.relabel);
        Ok(step)
    }

    /// The class that `step` gives.
    #[inline(always)]
    pub(super) fn class_after(
        &self,
        class: &Class<W>,
        cell: usize,
        scratch: &mut Scratch,
    ) -> Result<&Class<W>, Halt> {
        let link = self.link_of(class, cell, scratch)?;
        Ok(&self.classes[link.class.0 as usize])
    }

    /// The class that a move leads to, if that is known without any work.
    #[inline(always)]
    pub(super) fn linked_class(&self, step: &Move) -> Option<&Class<W>> {
        let link = step.link.get()?;
        Some(&self.classes[link.class.0 as usize])
    }

    #[inline(always)]
    fn link_of<'c>(
        &self,
        class: &'c Class<W>,
        cell: usize,
        scratch: &mut Scratch,
    ) -> Result<&'c Link, Halt> {
        match class.move_at(cell).link.get() {
            Some(link) => Ok(link),
            None => self.link_in_turn(class, class.group.twins.leading_cell(cell), scratch),
        }
    }

    /// Links a leading cell. While another thread is doing so, it links the other moves of the class,
    /// which both will want next. So threads on one line of play share the building of its classes.
    #[inline(never)]
    fn link_in_turn<'c>(
        &self,
        class: &'c Class<W>,
        cell: usize,
        scratch: &mut Scratch,
    ) -> Result<&'c Link, Halt> {
        if !class.take_orbit(cell) {
            for other in (class.group.distinct_moves(class.arena.live, Mask::EMPTY)).iter() {
                if class.move_at(cell).link.get().is_none() && class.take_orbit(other) {
                    self.link(class, other, scratch)?;
                }
            }
        }
        match class.move_at(cell).link.get() {
            Some(link) => Ok(link),
            None => self.link(class, cell, scratch),
        }
    }

    /// Links a leading cell, and with it the rest of its orbit.
    #[inline(never)]
    fn link<'c>(
        &self,
        class: &'c Class<W>,
        cell: usize,
        scratch: &mut Scratch,
    ) -> Result<&'c Link, Halt> {
        let step = self.make_move(class, cell, scratch)?;
        let link = class.move_at(cell).link.get_or_init(|| step.link());
        let (mut next, mut pending) = (Some((cell, step.relabel)), Vec::new());
        while let Some((cell, relabel)) = next {
            for generator in &class.group.generators {
                let image = generator.cell(cell);
                class.move_at(image).link.get_or_init(|| {
                    let relabel = generator.inverse().then(&relabel);
                    pending.push((image, relabel));
                    Transition { relabel, ..step }.link()
                });
            }
            next = pending.pop();
        }
        Ok(link)
    }

    /// As `enter`, for the arena after Red's claim of a live cell.
    fn make_move(&self, class: &Class<W>, cell: usize, scratch: &mut Scratch) -> Reached<'_, W> {
        let (order, forbidden) = (self.setting.order, &self.setting.forbidden);
        let rounds = class.arena.rounds.map(|left| left - 1);
        if order == 0 || !forbidden.is_plain() {
            let (red, live) = (class.arena.red.with(cell), class.arena.live.without(cell));
            return self.enter(Arena { red, live, rounds }, scratch);
        }
        scratch.parent.take_if(|(id, _)| *id != class.id);
        let twins = class.group.twins;
        let laid_out = || (class.id, Layout::new(&class.arena, twins, order));
        let mut layout = scratch.parent.get_or_insert_with(laid_out).1.clone();
        accelerated!(layout.claim(ends(cell), forbidden, &mut scratch.poll))?;
        self.classify_rows(&mut layout, rounds, scratch)
    }

    /// The class of an arena whose live cells are all legal. `twins` are some of its twins.
    fn classify(&self, arena: Arena<W>, twins: Twins, scratch: &mut Scratch) -> Reached<'_, W> {
        match self.setting.order {
            0 => (self.known(&arena))
                .map_or_else(|| self.build(arena, Group::default(), scratch), Ok),
            order => {
                let mut layout = Layout::new(&arena, twins, order);
                self.classify_rows(&mut layout, arena.rounds, scratch)
            }
        }
    }

    fn classify_rows(
        &self,
        layout: &mut Layout,
        rounds: Option<u32>,
        scratch: &mut Scratch,
    ) -> Reached<'_, W> {
        accelerated!({
            let order = self.setting.order;
            if let Some(span) = self.setting.span {
                layout.drop_remote(span);
            }
            let layers = [&layout.red.rows, &layout.live];
            let labelling = (scratch.labeller).label_pair(
                [&layers[0][..order], &layers[1][..order]],
                layout.twins.followers,
            );
            let ([red, live], canonical) = (labelling.relabelled(layers), labelling.canonical);
            let arena = Arena { red, live, rounds };
            let step = match self.known(&arena) {
                Some(step) => step,
                None => self.build(arena, Group::new(labelling, order), scratch)?,
            };
            Ok(Transition {
                class: step.class,
                relabel: Relabel::from_fn(order, |v| step.relabel.vertex(canonical[v].into())),
            })
        })
    }

    #[inline]
    fn known(&self, arena: &Arena<W>) -> Option<Transition<'_, W>> {
        self.index().get(arena).map(|link| self.follow(link))
    }

    /// The class of a canonical arena that is not yet known.
    #[inline(never)]
    fn build(&self, arena: Arena<W>, group: Group<W>, scratch: &mut Scratch) -> Reached<'_, W> {
        self.grow(Self::ENTRY_BYTES);
        let twins = group.twins;
        match Class::build(&self.setting, arena, group, &mut scratch.poll)? {
            Built::Class(class) => Ok(self.add(class)),
            Built::Reduced(reduced) => {
                let step = self.classify(reduced, twins, scratch)?;
                self.index().insert(arena, step.link());
                Ok(step)
            }
        }
    }

    /// Adds a class, unless another thread has just done so.
    fn add(&self, mut class: Class<W>) -> Transition<'_, W> {
        self.follow(self.index().entry(class.arena).or_insert_with(|| {
            // Classes are added only under this lock, so the count is the next place.
            class.id = ClassId(self.classes.count() as u32);
            self.unpark(&class);
            self.grow(class.bytes() + class.store().bytes);
            let class = &self.classes[self.classes.push(class)];
            let relabel = Relabel::identity(self.setting.order);
            Transition { class, relabel }.link()
        }))
    }

    pub(super) fn drop_tablebases(&mut self) {
        for place in 0..self.classes.count() {
            (self.classes.get_mut(place).into_iter()).for_each(|class| class.tablebases.clear());
        }
        *self.bytes.get_mut() -= self.room.clear();
    }

    /// Keeps, within `bytes`, the classes whose lemmas took the most work for their size.
    pub(super) fn forget_down_to(&mut self, bytes: usize) {
        self.drop_tablebases();
        self.room.shrink_within(bytes);
        let size = |class: &Class<W>| class.bytes() + class.store().bytes + Self::ENTRY_BYTES;
        let worth = |class: &Class<W>| class.store().work as f32 / size(class) as f32;
        let worked = self.classes.iter().filter(|(_, class)| worth(class) > 0.0);
        let mut ranked: Vec<_> = worked
            .map(|(place, class)| Rank::new(worth(class), place))
            .collect();
        ranked.sort_unstable();
        let (mut kept, mut room) = (vec![false; self.classes.count()], bytes);
        for place in ranked.into_iter().map(Rank::item) {
            if let Some(left) = room.checked_sub(size(&self.classes[place])) {
                (kept[place], room) = (true, left);
            }
        }
        self.forgettings += 1;
        (self.index, self.parked) = Default::default();
        self.bytes = AtomicUsize::new(0);
        let classes = std::mem::take(&mut self.classes).into_iter().zip(kept);
        for mut class in classes.filter_map(|(class, kept)| kept.then_some(class)) {
            for step in &mut class.moves {
                step.link.take();
                *step.is_taken.get_mut() = false;
            }
            class.solitaire.take();
            class.tablebases = Default::default();
            self.grow(Self::ENTRY_BYTES);
            self.add(class);
        }
    }
}
