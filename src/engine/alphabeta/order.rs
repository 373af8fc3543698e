//! Which moves to try first.

use super::outlook::Outlook;
use super::rules::{Mechanics, Node};
use crate::cells::Mask;
use crate::graph::edge;
use crate::spec::Player::{self, Red};
use crate::spec::Rules;

pub(super) struct Order<const W: usize> {
    rules: Rules,
    is_sparse: bool,
    /// The edges at each vertex, where both players build one graph that is not sparse.
    stars: Vec<Mask<W>>,
}

impl<const W: usize> Order<W> {
    pub(super) fn new(mechanics: &Mechanics<W>) -> Self {
        let is_sparse = mechanics.is_sparse();
        let order = (mechanics.model.vertices()).filter(|_| mechanics.is_one_graph() && !is_sparse);
        let order = order.unwrap_or(0);
        let star = |v| (0..order).filter(|&u| u != v).map(|u| edge(u, v)).collect();
        Self {
            rules: mechanics.rules,
            is_sparse,
            stars: (0..order).map(star).collect(),
        }
    }

    /// The edges at the vertices of greatest degree, if stars are kept. They are tried first:
    /// graphs with one large star are few, so many lines of play meet in them.
    #[inline(always)]
    pub(super) fn busiest(&self, node: &Node<W>) -> Mask<W> {
        let (mut most, mut edges) = (0, Mask::EMPTY);
        for &star in &self.stars {
            let degree = (star & node.red).len();
            if degree > most {
                (most, edges) = (degree, star);
            } else if degree == most {
                edges |= star;
            }
        }
        edges
    }

    /// Moves are tried by rising cost. This one leads from the outlook `before` to `next`.
    #[inline(always)]
    pub(super) fn cost(
        &self,
        mover: Player,
        is_busiest: bool,
        before: &Outlook<W>,
        (next, seen): (&Node<W>, &Outlook<W>),
    ) -> u32 {
        let rise = seen.promise() - before.promise();
        let harm = match self.rules {
            // The cells in their own order fill one component after another.
            Rules::LastMove if self.is_sparse => 0,
            // Nothing hints at the winner, so the smallest game is tried first.
            Rules::LastMove => next.free().len() as i64,
            rules if (mover == Red) == rules.is_avoidance() => rise,
            _ => -rise,
        };
        // The bits of a float keep the order of magnitudes.
        let magnitude = ((harm.abs() as f32).to_bits() >> 1) as i32;
        let cost = (1 << 30) + magnitude * harm.signum() as i32;
        u32::from(!is_busiest) << 31 | cost.cast_unsigned()
    }
}
