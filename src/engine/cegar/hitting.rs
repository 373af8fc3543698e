//! Blue's abstraction on bit sets: a few cells that touch every zone.
//!
//! Blue's reply must touch every plan, or the untouched one still wins. With a
//! single claim that means lying in their intersection, so no SAT call is needed.
//! Two or three claims branch on the smallest zone.

use crate::budget::Pulse;
use crate::cells::Mask;
use crate::error::Halt;

/// With more claims than this in a turn, the SAT solver is faster than branching.
pub(super) const MOST_CLAIMS: usize = 3;

/// At most `claims` cells of `open` that touch all of `zones`.
/// `best` picks the cell of a set to try first. Cells that are in no answer may be taken out
/// of `open`, so that the next call, with more zones, does not try them again.
#[inline(always)]
pub(super) fn hit<const W: usize>(
    zones: impl Iterator<Item = Mask<W>> + Clone,
    open: &mut Mask<W>,
    claims: usize,
    best: &impl Fn(Mask<W>) -> Option<usize>,
    pulse: &mut Pulse,
) -> Result<Option<Mask<W>>, Halt> {
    Ok(match (zones.clone().next(), claims) {
        (None, _) => Some(Mask::EMPTY),
        (_, 0) => None,
        (_, 1) => best(zones.fold(*open, |common, zone| common & zone)).map(Mask::only),
        _ => branch(&zones.collect::<Vec<_>>(), open, claims, best, pulse)?,
    })
}

/// As `hit`, for two claims or more.
fn branch<const W: usize>(
    zones: &[Mask<W>],
    open: &mut Mask<W>,
    claims: usize,
    best: &impl Fn(Mask<W>) -> Option<usize>,
    pulse: &mut Pulse,
) -> Result<Option<Mask<W>>, Halt> {
    let Some(mut options) = zones.iter().map(|&zone| zone & *open).min_by_key(Mask::len) else {
        return Ok(Some(Mask::EMPTY));
    };
    let mut left = Vec::new();
    while let Some(cell) = best(options) {
        pulse.step()?;
        let mut others = open.without(cell);
        let mut untouched = zones.iter().filter(|zone| !zone.contains(cell)).peekable();
        let rest = if claims == 2 && untouched.peek().is_some() {
            let common = untouched.try_fold(others, |common, &zone| {
                Some(common & zone).filter(|common| !common.is_empty())
            });
            common.and_then(best).map(Mask::only)
        } else {
            left.clear();
            left.extend(untouched);
            branch(&left, &mut others, claims - 1, best, pulse)?
        };
        if let Some(rest) = rest {
            return Ok(Some(rest.with(cell)));
        }
        options.remove(cell);
        open.remove(cell);
    }
    Ok(None)
}

/// Whether no `claims` cells of `open` touch all of `zones`.
#[inline(always)]
pub(super) fn is_unstoppable<const W: usize>(
    zones: impl Iterator<Item = Mask<W>> + Clone,
    mut open: Mask<W>,
    claims: usize,
    pulse: &mut Pulse,
) -> Result<bool, Halt> {
    Ok(hit(
        zones,
        &mut open,
        claims,
        &|cells: Mask<W>| cells.first(),
        pulse,
    )?
    .is_none())
}

/// Moves to the front a few of `items` whose zones no `claims` cells of `open` touch
/// all of, and counts them. That must be so of all the items. Earlier ones are preferred.
pub(super) fn few_unstoppable<const W: usize, T>(
    items: &mut [T],
    zone: impl Fn(&T) -> Mask<W>,
    open: Mask<W>,
    claims: usize,
    pulse: &mut Pulse,
) -> Result<usize, Halt> {
    let (mut count, mut useful) = (0, open);
    while let Some(reply) = hit(
        items[..count].iter().map(&zone),
        &mut useful,
        claims,
        &|cells: Mask<W>| cells.first(),
        pulse,
    )? {
        let Some(escape) = items[count..]
            .iter()
            .position(|item| !zone(item).meets(&reply))
        else {
            return Ok(items.len());
        };
        items[count..=count + escape].rotate_right(1);
        count += 1;
    }
    for i in (0..count).rev() {
        let others = items[..i].iter().chain(&items[i + 1..count]);
        // A reply that touches the others cannot touch this one too.
        if is_unstoppable(others.map(&zone), open - zone(&items[i]), claims, pulse)? {
            items[i..count].rotate_left(1);
            count -= 1;
        }
    }
    Ok(count)
}
