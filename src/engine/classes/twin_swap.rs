//! Moving a plan out of the way of Blue's latest claim.
//!
//! Where a class has many twins, a plan that she has just touched mostly has an image that differs
//! by one swap. Trying those costs far less than a search for an embedding.

use super::group::Group;
use super::lemma::Plan;
use crate::cells::{Mask, bits};
use crate::graph::{edge, ends, rows_of};

/// An image of one of `plans` that `blue` does not touch. She touches them only in `cell`.
#[inline(always)]
pub(super) fn untouched_image<const W: usize>(
    plans: &[Plan<W>],
    group: &Group<W>,
    cell: usize,
    blue: Mask<W>,
) -> Option<Plan<W>> {
    let (a, b) = ends(cell);
    let others = |end: usize| group.twins.of(end) & !(1 << a | 1 << b);
    if plans.is_empty() || others(a) | others(b) == 0 {
        return None;
    }
    let rows = rows_of(blue);
    for plan in plans.iter().rev() {
        // Whether Blue's edges at `u` would miss the zone if they were at `w`.
        let fits =
            |u: usize, w: usize| bits(rows[u] & !(1 << w)).all(|x| !plan.zone.contains(edge(w, x)));
        for (u, v) in [(a, b), (b, a)] {
            for w in bits(others(u)) {
                if !plan.zone.contains(edge(w, v)) && fits(u, w) && fits(w, u) {
                    let image = swapped(plan, u, w, group.vertices());
                    debug_assert!(!image.zone.meets(&blue));
                    return Some(image);
                }
            }
        }
    }
    None
}

#[inline]
fn swapped<const W: usize>(plan: &Plan<W>, u: usize, w: usize, vertices: u64) -> Plan<W> {
    let mut image = *plan;
    for x in bits(vertices & !(1 << u | 1 << w)) {
        let (one, other) = (edge(u, x), edge(w, x));
        if plan.zone.contains(one) != plan.zone.contains(other) {
            image.zone.toggle(one);
            image.zone.toggle(other);
        }
        match plan.opening.map(usize::from) {
            Some(cell) if cell == one => image.opening = Some(other as u16),
            Some(cell) if cell == other => image.opening = Some(one as u16),
            _ => {}
        }
    }
    image
}
