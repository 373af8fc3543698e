//! The order in which Blue tries her replies.

use super::node::Node;
use super::refiner::Refiner;
use crate::cells::Mask;
use crate::engine::order::{Rank, rough_power};
use crate::engine::parallel::team::Searched;

impl<'a, const W: usize> Refiner<'a, W> {
    /// Pushes `cells` on `replies`, ranked by how much Red would like to claim them. Ties go
    /// to a cell that brings stored refutations near, since they will then settle more.
    #[inline(always)]
    pub(super) fn rank_replies(&mut self, node: Node<'a, W>, cells: Mask<W>) -> Searched<()> {
        let (class, classes) = (node.class, self.context.classes);
        if cells.len() <= 1 {
            self.replies
                .extend(cells.iter().map(|cell| Rank::new(0.0, cell)));
            return Ok(());
        }
        let has_prospects =
            self.setting.bias > 1 && self.setting.order <= self.tuning.most_vertices_for_prospects;
        let has_solitaire = self.solitaire(class)?.is_some();
        class.count_near_cores(node.blue, node.need, cells, &mut self.thread.nearly);
        if let Some(potential) = &class.potential {
            let (weights, rises) = (&self.setting.weights, &mut self.thread.rises);
            potential.rises(&class.gains, node.blue, cells, weights, rises);
        }
        // Where Red needs little of the potential, it says little, and his threats matter more.
        let slack = (1.0 - 2.0 * node.need as f32 / class.full_potential).max(0.0);
        let per_threat = self.tuning.threat_bonus * slack;
        for cell in cells.iter() {
            let urgency = match class.potential {
                Some(_) => self.thread.rises[cell] as i64 as f32,
                None => class.move_at(cell).share,
            };
            let (gain, mut merit) = (class.move_at(cell).gain, urgency);
            // The potential does not see that a claim may bar others. The next class does.
            if has_prospects {
                let next = classes.class_after(class, cell, &mut self.scratch)?;
                let left = (1 + next.arena.live.len()) as f32 * (next.full_potential + gain as f32);
                merit *= rough_power(left, self.tuning.prospects_power);
            }
            if has_solitaire {
                let next = classes.class_after(class, cell, &mut self.scratch)?;
                merit *= next.ways_to(node.need.saturating_sub(gain));
            }
            let nearly = self.thread.nearly[cell] as f32;
            let bonus = self.tuning.core_bonus * nearly / (nearly + self.tuning.half_bonus_cores);
            merit *= (1.0 + bonus) * (1.0 + per_threat * gain as f32);
            self.replies.push(Rank::new(merit, cell));
        }
        Ok(())
    }
}
