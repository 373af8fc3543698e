//! The targets that one player can still complete, kept up to date along a line of play.
//!
//! Targets are taken 64 at a time, a bit for each. A *block* of them has one word for each number
//! of missing cells, so a claim moves bits from each word to the one before. Blocks without an
//! alive target are left behind.

use std::ops::Range;

use super::memo::Memo;
use crate::bounds::Score;
use crate::budget::PollCounter;
use crate::cells::{Mask, bits};
use crate::engine::cpu::accelerated;
use crate::error::Halt;
use crate::game::Family;
use crate::spec::Cell;

/// One player's targets, the smallest first.
pub(super) struct TargetList<const W: usize> {
    sets: Vec<Mask<W>>,
    cells: usize,
    /// For each block and then each cell, the targets that hold it.
    through: Vec<u64>,
}

impl<const W: usize> TargetList<W> {
    pub(super) fn new(mut sets: Vec<Mask<W>>, cells: usize) -> Self {
        sets.sort_by_key(Mask::len);
        let mut through = vec![0; sets.len().div_ceil(64) * cells];
        for (number, set) in sets.iter().enumerate() {
            (set.iter()).for_each(|cell| through[number / 64 * cells + cell] |= 1 << (number % 64));
        }
        Self {
            sets,
            cells,
            through,
        }
    }

    pub(super) fn len(&self) -> usize {
        self.sets.len()
    }

    fn members(&self, block: usize, targets: u64) -> impl Iterator<Item = Mask<W>> {
        bits(targets).map(move |bit| self.sets[64 * block + bit])
    }
}

/// One player's targets in one position.
#[derive(Clone)]
pub(super) struct Prospects<const W: usize> {
    pub(super) held: Mask<W>,
    free: Mask<W>,
    /// The cells of the finished targets, if they are tracked.
    spent: Mask<W>,
    pub(super) finished: Score,
    /// `None` if targets are not listed.
    pub(super) alive: Option<Alive>,
}

/// The alive targets of a position.
#[derive(Clone, Default)]
pub(super) struct Alive {
    /// Where their blocks are in the stack.
    words: Range<usize>,
    pub(super) count: Score,
    /// The sum of their weights.
    pub(super) potential: u64,
}

/// The alive targets in the positions of the current line, each list cut from the last.
#[derive(Default)]
struct Blocks {
    /// Each block as its number with the size of its largest target, and then that many words:
    /// the targets that miss one cell, those that miss two, and so on.
    words: Vec<u64>,
    /// By the number of missing cells, from one.
    weights: Vec<u64>,
    /// The cells that were claimed since the last position, and those that were lost.
    claimed: Vec<usize>,
    closed: Vec<usize>,
    /// The targets that those claims finish, by block.
    finished: Vec<(usize, u64)>,
}

fn head(block: usize, size: usize) -> u64 {
    (block as u64) << 32 | size as u64
}

/// The number and the size of a block.
#[inline(always)]
fn parts(head: u64) -> (usize, usize) {
    ((head >> 32) as usize, head as u32 as usize)
}

impl Blocks {
    /// Pushes the list that follows `before`. A target may miss at most `longest` cells.
    #[inline(never)]
    fn update(&mut self, before: &Alive, through: &[u64], cells: usize, longest: usize) -> Alive {
        let Range { start, end } = before.words;
        if self.words.len() < 2 * end - start {
            self.words.resize(2 * end - start, 0);
        }
        self.finished.clear();
        let (earlier, later) = self.words.split_at_mut(end);
        let (mut earlier, mut used, mut alive) = (&earlier[start..], 0, Alive::default());
        let (claimed, closed, finished) = (&self.claimed[..], &self.closed[..], &mut self.finished);
        let weights = &self.weights[..];
        accelerated!({
            while let Some(&head) = earlier.first() {
                let (block, size) = parts(head);
                let column = &through[block * cells..][..cells];
                let kept = !closed.iter().fold(0, |dead, &cell| dead | column[cell]);
                // Written out for the usual sizes, so that the words stay in registers.
                macro_rules! advance {
                    ($size:expr, $levels:expr) => {{
                        let (mut done, mut any) = (0, 0);
                        let levels: &mut [u64] = $levels;
                        for j in 0..$size {
                            levels[j] = earlier[1..=$size][j] & kept;
                        }
                        for &cell in claimed {
                            let hit = column[cell];
                            done |= levels[0] & hit;
                            for j in 0..$size {
                                let above = if j + 1 < $size { levels[j + 1] } else { 0 };
                                levels[j] = levels[j] & !hit | above & hit;
                            }
                        }
                        for j in 0..$size {
                            levels[j] = if j < longest { levels[j] } else { 0 };
                            let (count, weight) = (levels[j].count_ones(), weights[..$size][j]);
                            alive.count += u64::from(count);
                            alive.potential += u64::from(count) * weight;
                            any |= levels[j];
                        }
                        (done, any)
                    }};
                    ($size:literal) => {{
                        let mut levels = [0; $size];
                        let outcome = advance!($size, &mut levels);
                        later[used + 1..][..$size].copy_from_slice(&levels);
                        outcome
                    }};
                }
                let (done, any) = match size {
                    1 => advance!(1),
                    2 => advance!(2),
                    3 => advance!(3),
                    4 => advance!(4),
                    5 => advance!(5),
                    _ => advance!(size, &mut later[used + 1..][..size]),
                };
                if done != 0 {
                    finished.push((block, done));
                }
                later[used] = head;
                used += if any != 0 { 1 + size } else { 0 };
                earlier = &earlier[1 + size..];
            }
        });
        alive.words = end..end + used;
        alive
    }

    /// The number and the words of each block.
    #[inline(always)]
    fn of(&self, alive: &Alive) -> impl Iterator<Item = (usize, &[u64])> + use<'_> {
        let mut rest = &self.words[alive.words.clone()];
        std::iter::from_fn(move || {
            let (block, size) = parts(*rest.first()?);
            let levels = &rest[1..=size];
            rest = &rest[1 + size..];
            Some((block, levels))
        })
    }
}

fn any_of(levels: &[u64]) -> u64 {
    levels.iter().fold(0, |any, level| any | level)
}

/// One player's prospects in the positions of the current line.
pub(super) struct Stack<'a, const W: usize> {
    pub(super) family: &'a Family,
    list: Option<&'a TargetList<W>>,
    blocks: Blocks,
    /// Whether more than one finished target makes a difference.
    counts: bool,
    tracks_spent: bool,
    /// Without a list, the targets that a claim completes, by the cells held with it.
    gains: Memo<(Mask<W>, usize), Option<Score>>,
}

impl<'a, const W: usize> Stack<'a, W> {
    /// `weights` are those of targets that miss one cell, two cells, and so on.
    pub(super) fn new(
        family: &'a Family,
        list: Option<&'a TargetList<W>>,
        weights: impl Iterator<Item = u64>,
        counts: bool,
        tracks_spent: bool,
    ) -> Self {
        let sets = list.map_or(&[][..], |list| &list.sets);
        let mut blocks = Blocks {
            weights: weights.take(sets.last().map_or(0, Mask::len)).collect(),
            ..Blocks::default()
        };
        for (block, sets) in sets.chunks(64).enumerate() {
            let (start, size) = (blocks.words.len(), sets[sets.len() - 1].len());
            blocks.words.push(head(block, size));
            blocks.words.resize(start + 1 + size, 0);
            for (bit, set) in sets.iter().enumerate() {
                blocks.words[start + set.len()] |= 1 << bit;
            }
        }
        Self {
            family,
            list,
            blocks,
            counts,
            tracks_spent,
            gains: Memo::default(),
        }
    }

    /// The prospects on the empty board. Call it first.
    pub(super) fn origin(&self) -> Prospects<W> {
        Prospects {
            held: Mask::EMPTY,
            free: (0..self.list.map_or(0, |list| list.cells)).collect(),
            spent: Mask::EMPTY,
            finished: 0,
            alive: self.list.map(|list| Alive {
                words: 0..self.blocks.words.len(),
                count: list.len() as Score,
                potential: 0,
            }),
        }
    }

    /// Prospects that come before any with the cells held `now`, and lie past those in the stack.
    pub(super) fn restart(&mut self, origin: &Prospects<W>, now: &Prospects<W>) -> Prospects<W> {
        let mut copy = origin.clone();
        let (Some(all), Some(alive)) = (&mut copy.alive, &now.alive) else {
            return now.clone();
        };
        let (words, start) = (&mut self.blocks.words, alive.words.end);
        words.truncate(start);
        words.extend_from_within(all.words.clone());
        all.words = start..words.len();
        copy
    }

    /// The prospects later than `before`, where a target stays alive if it misses at most
    /// `longest` cells, all of them free. They are valid until the next call with `before` or
    /// with earlier prospects.
    #[inline(always)]
    pub(super) fn update(
        &mut self,
        before: &Prospects<W>,
        held: Mask<W>,
        free: Mask<W>,
        longest: usize,
        poll: &mut PollCounter,
    ) -> Result<Prospects<W>, Halt> {
        let (mut finished, mut spent, mut alive) = (before.finished, before.spent, None);
        if let (Some(list), Some(earlier)) = (self.list, &before.alive) {
            let blocks = &mut self.blocks;
            blocks.claimed.clear();
            (held - before.held)
                .iter()
                .for_each(|cell| blocks.claimed.push(cell));
            blocks.closed.clear();
            (before.free - free - held)
                .iter()
                .for_each(|cell| blocks.closed.push(cell));
            alive = Some(blocks.update(earlier, &list.through, list.cells, longest));
            for &(block, targets) in &blocks.finished {
                finished += Score::from(targets.count_ones());
                if self.tracks_spent {
                    list.members(block, targets).for_each(|set| spent |= set);
                }
            }
        } else {
            let mut so_far = before.held;
            for cell in (held - before.held).iter() {
                finished += self.gain(so_far, cell, poll)?;
                so_far.insert(cell);
            }
        }
        Ok(Prospects {
            held,
            free,
            spent,
            finished,
            alive,
        })
    }

    /// The targets that `cell` completes with `held`, by local search.
    fn gain(&mut self, held: Mask<W>, cell: usize, poll: &mut PollCounter) -> Result<Score, Halt> {
        let (family, claim) = (self.family, Cell::new(cell));
        Ok(match self.gains.entry((held, cell)) {
            Some(gain) => *gain,
            none if self.counts => {
                *none.insert(family.try_count_through(&held.resized(), claim, poll)?)
            }
            none => *none.insert(family.try_completes(&held.resized(), claim, poll)?.into()),
        })
    }

    /// The alive targets, or none if they are not listed.
    #[inline(always)]
    pub(super) fn targets(&self, now: &Prospects<W>) -> impl Iterator<Item = Mask<W>> {
        self.picked(now, any_of)
    }

    /// The cells that would finish a listed target.
    #[inline]
    pub(super) fn threats(&self, now: &Prospects<W>) -> Mask<W> {
        let nearly = self.picked(now, |levels| levels[0]);
        nearly.fold(Mask::EMPTY, |all, set| all | set) & now.free
    }

    #[inline(always)]
    fn picked(
        &self,
        now: &Prospects<W>,
        pick: impl Fn(&[u64]) -> u64,
    ) -> impl Iterator<Item = Mask<W>> {
        let blocks = self.blocks.of(&now.alive.clone().unwrap_or_default());
        let blocks = blocks.filter_map(|block| self.list.zip(Some(block)));
        blocks.flat_map(move |(list, (block, levels))| list.members(block, pick(levels)))
    }

    /// The cells of the listed targets that are finished or alive.
    pub(super) fn relevant(&self, now: &Prospects<W>) -> Mask<W> {
        let all = now.held | now.free;
        all - self.unused(now, all - now.spent)
    }

    /// Those of `idle` that are in no listed target which is alive.
    #[inline(always)]
    pub(super) fn unused(&self, now: &Prospects<W>, mut idle: Mask<W>) -> Mask<W> {
        let (Some(list), Some(alive)) = (self.list, &now.alive) else {
            return idle;
        };
        for (block, levels) in self.blocks.of(alive) {
            let (column, targets) = (&list.through[block * list.cells..], any_of(levels));
            let mut used = Mask::EMPTY;
            (idle.iter()).for_each(|cell| used.insert_if(cell, column[cell] & targets != 0));
            idle -= used;
            if idle.is_empty() {
                break;
            }
        }
        idle
    }
}
