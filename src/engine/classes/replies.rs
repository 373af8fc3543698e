//! The order in which Blue tries her replies.

use super::blue::Turn;
use super::class::Move;
use super::node::Node;
use super::refiner::Refiner;
use crate::cells::Mask;
use crate::engine::order::{Rank, rough_power};
use crate::engine::parallel::team::Searched;

impl<'a, const W: usize> Refiner<'a, W> {
    /// Pushes `cells` on `replies`, ranked by how much Red would like to claim them. Ties go
    /// to a cell that brings stored refutations near, since they will then settle more.
    ///
    /// Of many cells it ranks one of each orbit. The rest can wait, since images of a plan answer them.
    #[inline(always)]
    pub(super) fn rank_replies(
        &mut self,
        node: Node<'a, W>,
        mut cells: Mask<W>,
        turn: Turn,
    ) -> Searched<()> {
        let (class, classes) = (node.class, self.context.classes);
        if turn.now == 1 && cells.len() > self.tuning.most_ranked {
            cells = class.group.distinct_moves(cells, node.blue);
        }
        if cells.len() <= 1 {
            self.replies
                .extend(cells.iter().map(|cell| Rank::new(0.0, cell)));
            return Ok(());
        }
        let looks_ahead = self.setting.is_small_and_biased;
        let has_ways = self.solitaire(class)?.is_some();
        if has_ways {
            self.share_out_ways(node);
        }
        let ways_power = match self.setting.bias {
            1 => self.tuning.ways_power,
            _ => self.tuning.biased_ways_power,
        };
        // A core that lacks no more than she has claims would have settled the position.
        let has_near_cores = turn.claims() == 1;
        if has_near_cores {
            class.count_near_cores(node.blue, node.need, cells, &mut self.thread.nearly);
        }
        if let Some(potential) = &class.potential {
            let (weights, rises) = (&self.setting.weights, &mut self.thread.rises);
            potential.rises(&class.gains, node.blue, cells, weights, rises);
        }
        // Where Red needs little of the potential, it says little, and his threats matter more.
        let slack = (1.0 - 2.0 * node.need as f32 / class.full_potential).max(0.0);
        let per_threat = self.tuning.threat_bonus * slack;
        for cell in cells.iter() {
            let Move { gain, share, .. } = *class.move_at(cell);
            let rise = self.thread.rises[cell] as i64 as f32;
            let mut merit = match class.potential {
                None => share,
                Some(_) if self.setting.bias == 1 || self.setting.forbidden.is_empty() => rise,
                // Here the potential is a poor guide, and the share does not depend on her cells.
                // So her many claims come out more alike.
                Some(_) => rise * share,
            };
            // The potential does not see that a claim may bar others. The next class does.
            if looks_ahead {
                let next = classes.class_after(class, cell, &mut self.scratch)?;
                let left = (1 + next.arena.live.len()) as f32 * (next.full_potential + gain as f32);
                merit *= rough_power(left, self.tuning.look_ahead_power);
            }
            if has_ways {
                merit *= rough_power(class.move_at(cell).share_of_ways(), ways_power);
            }
            let nearly = if has_near_cores {
                self.thread.nearly[cell] as f32
            } else {
                0.0
            };
            let bonus = self.tuning.core_bonus * nearly / (nearly + self.tuning.half_bonus_cores);
            merit *= (1.0 + bonus) * (1.0 + per_threat * gain as f32);
            self.replies.push(Rank::new(merit, cell));
        }
        Ok(())
    }
}
