//! The order in which Blue tries her replies.

use super::node::Node;
use super::refiner::{Refiner, ThreadState};
use crate::cells::Mask;
use crate::engine::order::Rank;
use crate::engine::parallel::team::Searched;

impl<'a, const W: usize> Refiner<'a, W> {
    /// Pushes `cells` on `replies`, ranked by how much Red would like to claim them. Ties go
    /// to a cell that brings stored refutations near, since they will then settle more.
    #[inline(always)]
    pub(super) fn rank_replies(&mut self, node: Node<'a, W>, cells: Mask<W>) -> Searched<()> {
        let class = node.class;
        if cells.len() <= 1 {
            self.replies
                .extend(cells.iter().map(|cell| Rank::new(0.0, cell)));
            return Ok(());
        }
        let has_solitaire = self.solitaire(class)?.is_some();
        let ThreadState { rises, nearly, .. } = &mut *self.thread;
        if let Some(potential) = &class.potential {
            potential.rises(&class.gains, node.blue, cells, &self.setting.weights, rises);
        }
        class.count_near_cores(node.blue, node.need, cells, nearly);
        // Where Red needs little of the potential, it says little, and his threats matter more.
        let slack = (1.0 - 2.0 * node.need as f32 / class.full_potential).max(0.0);
        let per_threat = self.tuning.threat_bonus * slack;
        for cell in cells.iter() {
            let urgency = match class.potential {
                Some(_) => self.thread.rises[cell] as i64 as f32,
                None => class.move_at(cell).share,
            };
            let ways = if has_solitaire {
                self.ways_through(node, cell)?
            } else {
                1.0
            };
            let nearly = self.thread.nearly[cell] as f32;
            let bonus = self.tuning.core_bonus * nearly / (nearly + self.tuning.half_bonus_cores);
            let threats = per_threat * class.move_at(cell).gain as f32;
            let merit = urgency * ways * (1.0 + bonus) * (1.0 + threats);
            self.replies.push(Rank::new(merit, cell));
        }
        Ok(())
    }
}
