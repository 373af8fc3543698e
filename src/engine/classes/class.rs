//! A class: what is left of the game once Red's cells are known, up to isomorphism.

use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};
use std::sync::{OnceLock, PoisonError, RwLock, RwLockReadGuard};

use smallvec::SmallVec;

use super::embedding::Frame;
use super::group::Group;
use super::listing::Listing;
use super::potential::{Gains, Potential};
use super::solo::{Solo, Ways};
use super::store::Store;
use super::tablebase::Tablebases;
use super::tally::{Tallies, Tally};
use super::trace::{Ground, trace};

use crate::budget::PollCounter;
use crate::cells::Mask;
use crate::engine::cegar::arena::Arena;
use crate::engine::cegar::setting::Setting;
use crate::engine::cegar::targets::Targets;
use crate::engine::forbidden::HeldGraph;
use crate::engine::parallel::marks::Mark;
use crate::engine::weights::ONE;
use crate::error::Halt;
use crate::graph::{Images, Relabel, dense_rows_of, vertices_of};

/// A checker lists the targets that a potential counts, so it must count no more than these.
const MOST_COUNTED: u64 = 1 << 16;

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub(super) struct ClassId(pub(super) u32);

/// The class that an arena reduces to, and the image of each vertex there.
pub(super) struct Link {
    pub(super) class: ClassId,
    pub(super) images: SmallVec<[Images; 1]>,
}

/// A live cell, standing for all its images under swaps of twins.
pub(super) struct Move {
    pub(super) link: OnceLock<Link>,
    /// Whether some thread has begun on that.
    pub(super) is_taken: AtomicBool,
    /// The targets that it finishes.
    pub(super) gain: u32,
    /// Its share of the class's potential when Blue holds nothing, from 0 to 1.
    pub(super) share: f32,
    /// The bits of its share of Red's ways to the class's `shared_need`.
    pub(super) share_of_ways: AtomicU32,
}

impl Move {
    #[inline(always)]
    pub(super) fn share_of_ways(&self) -> f32 {
        f32::from_bits(self.share_of_ways.load(Relaxed))
    }
}

/// How a class applies its automorphisms to lemmas.
pub(super) enum Symmetry<const W: usize> {
    /// All of them, listed at the first lemma.
    Small(OnceLock<Box<[Relabel<W>]>>),
    Large {
        /// Roughly their number.
        images: f64,
        /// Laid out when it is first wanted, since most classes of a sparse game never embed a lemma.
        frame: OnceLock<Frame>,
        /// Made once the lemmas are many enough to repay it.
        listing: OnceLock<Box<Listing<W>>>,
    },
}

pub(super) struct Class<const W: usize> {
    pub(super) id: ClassId,
    /// Of its arena, so that other ranks have the same. It marks every position at the start of Blue's
    /// turn, since two threads in one class mostly learn the same lemmas, whatever she holds.
    pub(super) mark: Mark,
    /// Every live cell is legal and lies in a target that is alive.
    pub(super) arena: Arena<W>,
    pub(super) store: RwLock<Store<W>>,
    pub(super) solitaire: OnceLock<Box<[Ways]>>,
    /// The need among whose ways its moves have their shares, or 0.
    pub(super) shared_need: AtomicU32,
    pub(super) solo: Solo,
    pub(super) tablebases: Tablebases<W>,
    pub(super) gains: Gains<W>,
    /// Absent where too many targets are alive.
    pub(super) potential: Option<Potential<W>>,
    /// The potential when Blue holds nothing.
    pub(super) full_potential: f32,
    /// The exact part of it that is owed to targets which lack two cells or more, or else too much
    /// to bound anything.
    pub(super) unfinished: u64,
    pub(super) symmetry: Symmetry<W>,
    pub(super) group: Group<W>,
    pub(super) moves: Box<[Move]>,
    /// For each live cell, its place in `moves`.
    pub(super) slots: Box<[u16]>,
}

/// What a canonical arena turns out to be.
#[expect(
    clippy::large_enum_variant,
    reason = "it is taken apart as soon as it is returned"
)]
pub(super) enum Built<const W: usize> {
    Class(Class<W>),
    /// The same game with fewer cells, in the same labels.
    Reduced(Arena<W>),
}

/// The targets that are alive in a canonical arena. It `is_spread` if the game is sparse and the
/// group large.
fn tally<'a, const W: usize>(
    setting: &'a Setting<W>,
    arena: &Arena<W>,
    group: &Group<W>,
    is_spread: bool,
    poll: &mut PollCounter,
) -> Result<Tallies<'a>, Halt> {
    let (order, forbidden) = (setting.order, &setting.forbidden);
    let (open, twins) = (arena.red | arena.live, group.twins);
    let mut tallies = Tallies::new(open.end(), setting, is_spread);
    let vertices = setting.vertices_of(open);
    match &setting.targets {
        Targets::Traced(patterns) => {
            let red = dense_rows_of(&arena.red, order);
            let ground = Ground {
                red: &red,
                open: &dense_rows_of(&open, order),
                vertices,
                twins,
                rounds: arena.most_claims(),
                forbidden,
            };
            let mut held = HeldGraph::new(red.clone(), order);
            for placements in patterns {
                trace(&ground, placements, &mut held, &mut tallies, poll)?;
            }
        }
        Targets::Listed(list) => {
            // Twins are interchangeable, so it is enough to look at the first few of each class.
            let admit = |used: u64| {
                (used & !vertices == 0 && twins.are_led_by(used)).then(|| twins.images(used))
            };
            list.alive(arena, forbidden, poll, admit, |target, images| {
                let missing = target - arena.red;
                let tally = tallies.add(missing.len(), images);
                for cell in target.iter() {
                    tallies.by_cell[twins.leading_cell(cell)] += tally;
                }
                match (tallies.wants(missing.len()), images) {
                    (false, _) => {}
                    (true, 1) => tallies.sets.push(missing.iter()),
                    (true, _) => {
                        group.push_twin_images(missing, vertices_of(target), &mut tallies.sets)
                    }
                }
            })?;
        }
    }
    Ok(tallies)
}

impl<const W: usize> Class<W> {
    /// The class of a canonical arena with only legal cells, or else the smaller arena that it reduces to.
    ///
    /// A free cell in no target that is alive is dropped, since claiming it is at best a
    /// pass, and passing never helps Red. A red cell is dropped if it lies in no such
    /// target and in no forbidden set that Red could still complete, since nothing
    /// depends on it any more. So positions that differ only in their finished parts
    /// share one class and its lemmas.
    pub(super) fn build(
        setting: &Setting<W>,
        arena: Arena<W>,
        group: Group<W>,
        poll: &mut PollCounter,
    ) -> Result<Built<W>, Halt> {
        let (forbidden, tuning) = (&setting.forbidden, &setting.tuning);
        debug_assert!(!arena.red.meets(&arena.live));
        debug_assert!(group.generators.iter().all(|to| arena.is_kept_by(to)));
        let images = group.order_on(setting.vertices_of(arena.live));
        let is_spread = forbidden.keeps_sparse() && images > tuning.most_images;
        let tallies = tally(setting, &arena, &group, is_spread, poll)?;
        let twins = group.twins;

        let in_target = |&cell: &usize| tallies.by_cell[twins.leading_cell(cell)].weight > 0.0;
        let leading = group.distinct_moves(arena.live, Mask::EMPTY);
        let mut live = arena.live;
        for cell in leading.iter().filter(|cell| !in_target(cell)) {
            live -= twins.cells_like(cell);
        }
        let mut red = arena.red;
        if tuning.drop_finished && !red.iter().all(|cell| in_target(&cell)) {
            let within = forbidden.holding(red | live);
            for cell in group.distinct_moves(red, Mask::EMPTY).iter() {
                if !in_target(&cell) && !forbidden.through(&within, cell, poll)? {
                    red -= twins.cells_like(cell);
                }
            }
        }
        let reduced = Arena { red, live, ..arena };
        if reduced != arena {
            return Ok(Built::Reduced(reduced));
        }

        let (mut slots, mut gains) = (vec![0; tallies.by_cell.len()], Gains::default());
        let mut moves = Vec::with_capacity(leading.len());
        for cell in leading.iter() {
            let (Tally { finishes, weight }, images) =
                (tallies.by_cell[cell], twins.cells_like(cell));
            let (gain, count) = (finishes / images.len() as u32, images.len() as f32);
            images
                .iter()
                .for_each(|image| slots[image] = moves.len() as u16);
            gains.add(images, gain);
            moves.push(Move {
                link: OnceLock::new(),
                is_taken: AtomicBool::new(false),
                gain,
                share: weight / count / tallies.potential,
                share_of_ways: AtomicU32::new(0),
            });
        }

        let potential = (tuning.potential && tallies.are_few())
            .then(|| Potential::new(&tallies.sets, &setting.weights));
        let symmetry = match images > tuning.most_images {
            true => Symmetry::Large {
                images,
                frame: OnceLock::new(),
                listing: OnceLock::new(),
            },
            false => Symmetry::Small(OnceLock::new()),
        };
        Ok(Built::Class(Self {
            id: ClassId(0),
            mark: Mark::of(arena),
            arena,
            store: RwLock::default(),
            solitaire: OnceLock::new(),
            shared_need: AtomicU32::new(0),
            solo: Solo::new(tallies.alive as u32),
            tablebases: Tablebases::default(),
            gains,
            potential,
            full_potential: tallies.potential,
            unfinished: match tuning.potential && tallies.alive <= MOST_COUNTED {
                true => tallies.unfinished_weight,
                false => ONE * u64::from(u32::MAX),
            },
            symmetry,
            group,
            moves: moves.into(),
            slots: slots.into(),
        }))
    }

    #[inline(always)]
    pub(super) fn store(&self) -> RwLockReadGuard<'_, Store<W>> {
        self.store.read().unwrap_or_else(PoisonError::into_inner)
    }

    #[inline(always)]
    pub(super) fn move_at(&self, cell: usize) -> &Move {
        debug_assert!(self.arena.live.contains(cell));
        &self.moves[self.slots[cell] as usize]
    }

    /// Notes that this thread will link the orbit of a live cell, unless another has begun on it.
    pub(super) fn take_orbit(&self, cell: usize) -> bool {
        let take = |cell: usize| !self.move_at(cell).is_taken.swap(true, Relaxed);
        if !take(cell) {
            return false;
        }
        let mut pending = SmallVec::<[usize; 16]>::from_slice(&[cell]);
        while let Some(cell) = pending.pop() {
            let images = self.group.generators.iter().map(|to| to.cell(cell));
            let is_free = |&image: &usize| !self.move_at(image).is_taken.load(Relaxed);
            pending.extend(images.filter(is_free).filter(|&image| take(image)));
        }
        true
    }

    /// The automorphisms other than the identity, if they are few enough to list.
    #[inline(always)]
    pub(super) fn listed_automorphisms(&self) -> &[Relabel<W>] {
        match &self.symmetry {
            Symmetry::Small(listed) if !self.group.is_trivial() => {
                &listed.get_or_init(|| self.group.elements(vertices_of(self.arena.live)))[1..]
            }
            _ => &[],
        }
    }

    /// What it takes to embed lemmas, if the group is large.
    #[inline]
    pub(super) fn frame(&self) -> Option<&Frame> {
        let Symmetry::Large { frame, .. } = &self.symmetry else {
            return None;
        };
        Some(frame.get_or_init(|| Frame::new(&self.group, &self.arena)))
    }

    #[inline(always)]
    pub(super) fn listing(&self) -> Option<&Listing<W>> {
        match &self.symmetry {
            Symmetry::Large { listing, .. } => listing.get().map(|listing| &**listing),
            Symmetry::Small(_) => None,
        }
    }

    /// Roughly the memory that it takes, lemmas aside.
    pub(super) fn bytes(&self) -> usize {
        let frame = match &self.symmetry {
            Symmetry::Large { frame, .. } => frame.get().map_or(0, Frame::bytes),
            Symmetry::Small(_) => 0,
        };
        let potential = self.potential.as_ref().map_or(0, Potential::bytes);
        let moves = size_of_val(&*self.moves) + size_of_val(&*self.slots);
        let solitaire = self.solitaire.get().map_or(0, |ways| size_of_val(&**ways));
        let generators = size_of_val(&*self.group.generators);
        size_of_val(self) + generators + frame + potential + moves + solitaire
    }
}
