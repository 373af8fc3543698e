//! Blue's abstraction on bit sets: a few cells that touch every zone.
//!
//! Blue's reply must touch every plan, or the untouched one still wins. With a
//! single claim that means lying in their intersection, so no SAT call is needed.
//! Two or three claims branch on the smallest zone.

use crate::budget::PollCounter;
use crate::cells::Mask;
use crate::engine::order::cheapest_first;
use crate::error::Halt;

/// At most `claims` cells of `open` that touch all of `zones`.
/// `best` picks the cell of a set to try first.
#[inline(always)]
pub(crate) fn hit<const W: usize>(
    zones: impl Iterator<Item = Mask<W>> + Clone,
    open: Mask<W>,
    claims: usize,
    best: &impl Fn(Mask<W>) -> Option<usize>,
    poll: &mut PollCounter,
) -> Result<Option<Mask<W>>, Halt> {
    Ok(match (zones.clone().next(), claims) {
        (None, _) => Some(Mask::EMPTY),
        (_, 0) => None,
        (_, 1) => best(zones.fold(open, |common, zone| common & zone)).map(Mask::only),
        _ => branch(&zones.collect::<Vec<_>>(), open, claims, best, poll)?,
    })
}

/// As `hit`, for two claims or more.
fn branch<const W: usize>(
    zones: &[Mask<W>],
    mut open: Mask<W>,
    claims: usize,
    best: &dyn Fn(Mask<W>) -> Option<usize>,
    poll: &mut PollCounter,
) -> Result<Option<Mask<W>>, Halt> {
    let Some(mut options) = zones.iter().map(|&zone| zone & open).min_by_key(Mask::len) else {
        return Ok(Some(Mask::EMPTY));
    };
    let mut left = Vec::new();
    while let Some(cell) = best(options) {
        poll.step()?;
        let others = open.without(cell);
        let mut untouched = zones.iter().filter(|zone| !zone.contains(cell)).peekable();
        let rest = if claims == 2 && untouched.peek().is_some() {
            let common = untouched.try_fold(others, |common, &zone| {
                Some(common & zone).filter(|common| !common.is_empty())
            });
            common.and_then(best).map(Mask::only)
        } else {
            left.clear();
            left.extend(untouched);
            branch(&left, others, claims - 1, best, poll)?
        };
        if let Some(rest) = rest {
            return Ok(Some(rest.with(cell)));
        }
        options.remove(cell);
        open.remove(cell);
    }
    Ok(None)
}

#[inline(always)]
fn least<const W: usize>(cells: Mask<W>) -> Option<usize> {
    cells.first()
}

/// Whether no `claims` cells of `open` touch all of `zones`.
#[inline(always)]
pub(crate) fn is_unstoppable<const W: usize>(
    zones: impl Iterator<Item = Mask<W>> + Clone,
    open: Mask<W>,
    claims: usize,
    poll: &mut PollCounter,
) -> Result<bool, Halt> {
    Ok(hit(zones, open, claims, &least, poll)?.is_none())
}

/// A few of `items` whose zones no `claims` cells of `open` touch all of. That must be so of all
/// the items. Those that `cost` less are preferred.
#[inline]
pub(crate) fn few_unstoppable<const W: usize, T: Clone>(
    items: &[T],
    zone: impl Fn(&T) -> Mask<W>,
    cost: impl Fn(&T) -> usize,
    (open, claims): (Mask<W>, usize),
    poll: &mut PollCounter,
) -> Result<Vec<T>, Halt> {
    let ranked = cheapest_first(items, cost).map(|place| (zone(&items[place]), place));
    let mut zones: Vec<_> = ranked.collect();
    let count = select(&mut zones, open, claims, poll)?;
    let chosen = zones[..count].iter();
    Ok(chosen.map(|&(_, place)| items[place].clone()).collect())
}

/// Moves the chosen zones to the front, and counts them.
fn select<const W: usize>(
    zones: &mut [(Mask<W>, usize)],
    open: Mask<W>,
    claims: usize,
    poll: &mut PollCounter,
) -> Result<usize, Halt> {
    let zone = |item: &(Mask<W>, usize)| item.0;
    let mut count = 0;
    while let Some(reply) = hit(zones[..count].iter().map(zone), open, claims, &least, poll)? {
        let escape = zones[count..].iter().position(|item| !item.0.meets(&reply));
        debug_assert!(escape.is_some(), "one reply touches every zone");
        let Some(escape) = escape else {
            return Ok(zones.len());
        };
        (count..count + escape)
            .rev()
            .for_each(|i| zones.swap(i, i + 1));
        count += 1;
    }
    for i in (0..count).rev() {
        let others = zones[..i].iter().chain(&zones[i + 1..count]);
        if is_unstoppable(others.map(zone), open, claims, poll)? {
            zones.copy_within(i + 1..count, i);
            count -= 1;
        }
    }
    Ok(count)
}
