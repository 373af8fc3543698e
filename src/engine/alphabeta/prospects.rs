//! The targets that one player can still complete, kept up to date along a line of play.

use std::ops::Range;

use crate::bounds::Score;
use crate::budget::PollCounter;
use crate::cells::Mask;
use crate::engine::cpu::accelerated;
use crate::engine::weights::Weights;
use crate::error::Halt;
use crate::game::Family;
use crate::spec::Cell;

/// One player's targets in one position.
#[derive(Clone)]
pub(super) struct Prospects<const W: usize> {
    pub(super) held: Mask<W>,
    pub(super) finished: Score,
    /// The cells of the finished targets.
    spent: Mask<W>,
    /// Where the alive ones are in the stack. `None` if targets are not listed, and then the
    /// fields below mean nothing.
    pub(super) alive: Option<Range<usize>>,
    /// The cells of the targets that are finished or alive.
    pub(super) relevant: Mask<W>,
    /// The cells that would finish a target.
    pub(super) threats: Mask<W>,
    /// The weight of the alive targets.
    pub(super) potential: u64,
}

/// One player's alive targets in the positions of the current line, each list cut from the last.
pub(super) struct Stack<'a, const W: usize> {
    pub(super) family: &'a Family,
    targets: Vec<Mask<W>>,
    is_listed: bool,
    /// Whether more than one finished target makes a difference.
    counts: bool,
    weights: Weights,
}

impl<'a, const W: usize> Stack<'a, W> {
    /// Targets are weighed for a Blue with this `bias`.
    pub(super) fn new(
        family: &'a Family,
        listed: Option<&[Mask<W>]>,
        counts: bool,
        bias: usize,
    ) -> Self {
        Self {
            family,
            targets: listed.unwrap_or_default().to_vec(),
            is_listed: listed.is_some(),
            counts,
            weights: Weights::new(bias),
        }
    }

    /// The prospects on the empty board. Call it first.
    pub(super) fn origin(&self) -> Prospects<W> {
        Prospects {
            held: Mask::EMPTY,
            finished: 0,
            spent: Mask::EMPTY,
            alive: self.is_listed.then_some(0..self.targets.len()),
            relevant: Mask::EMPTY,
            threats: Mask::EMPTY,
            potential: 0,
        }
    }

    pub(super) fn get(&self, list: Range<usize>) -> &[Mask<W>] {
        &self.targets[list]
    }

    /// The prospects later than `before`, where a target stays alive if it misses at most
    /// `longest` cells, all of them free. They are valid until the next call with `before` or
    /// with earlier prospects.
    #[inline]
    pub(super) fn update(
        &mut self,
        before: &Prospects<W>,
        held: Mask<W>,
        free: Mask<W>,
        longest: usize,
        poll: &mut PollCounter,
    ) -> Result<Prospects<W>, Halt> {
        let mut now = Prospects {
            held,
            threats: Mask::EMPTY,
            potential: 0,
            ..before.clone()
        };
        let Some(list) = before.alive.clone() else {
            now.finished += self.completed(before.held, held, poll)?;
            return Ok(now);
        };
        if self.targets.len() < list.end + list.len() {
            self.targets.resize(list.end + list.len(), Mask::EMPTY);
        }
        let (earlier, later) = self.targets.split_at_mut(list.end);
        let (earlier, weights) = (&earlier[list.start..], &self.weights);
        let alive = accelerated!({
            // Whether a target stays is hard to predict, so it is written down in any case.
            let mut count = 0;
            for &target in earlier {
                later[count] = target;
                let missing = target - held;
                count += usize::from(missing.is_subset(&free) & (missing.len() <= longest));
            }
            let (mut alive, mut relevant, mut threats, mut potential) =
                (0, Mask::EMPTY, Mask::EMPTY, 0);
            for index in 0..count {
                let target = later[index];
                let missing = target - held;
                let size = missing.len();
                relevant |= target;
                if size == 0 {
                    now.finished += 1;
                    now.spent |= target;
                    continue;
                }
                later[alive] = target;
                alive += 1;
                potential += weights.of(size);
                threats |= if size == 1 { missing } else { Mask::EMPTY };
            }
            (now.relevant, now.threats, now.potential) = (relevant | now.spent, threats, potential);
            alive
        });
        now.alive = Some(list.end..list.end + alive);
        Ok(now)
    }

    /// The targets that the new cells of `held` complete, by local search.
    fn completed(
        &self,
        before: Mask<W>,
        held: Mask<W>,
        poll: &mut PollCounter,
    ) -> Result<Score, Halt> {
        let (mut so_far, mut count) = (before.resized(), 0);
        for cell in (held - before).iter() {
            let (family, claim) = (self.family, Cell::new(cell));
            count += match self.counts {
                true => family.try_count_through(&so_far, claim, poll)?,
                false => family.try_completes(&so_far, claim, poll)?.into(),
            };
            so_far.insert(cell);
        }
        Ok(count)
    }
}
