//! The order in which Blue tries her replies.

use super::node::Node;
use super::refiner::{Refiner, ThreadState};
use crate::cells::Mask;
use crate::engine::order::Rank;
use crate::engine::parallel::team::Searched;

/// The most by which stored cores that hold a cell raise its merit, as a share. It only breaks ties.
const CORE_BONUS: f32 = 0.1;
/// The number of such cores that earns half of that.
const HALF_BONUS_CORES: f32 = 4.0;
/// What each target that a cell finishes adds to its merit, as a multiple, when Red needs next to
/// nothing of the potential. It falls to zero when he needs half.
const ALARM: f32 = 3.0;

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
            potential.rises(
                &class.gains,
                node.blue,
                cells,
                &self.context.classes.setting.weights,
                rises,
            );
        }
        class.count_near_cores(node.blue, node.need, cells, nearly);
        // Where Red needs little of the potential, it says little, and his threats matter more.
        let alarm = ALARM * (1.0 - 2.0 * node.need as f32 / class.full_potential).max(0.0);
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
            let bonus = CORE_BONUS * nearly / (nearly + HALF_BONUS_CORES);
            self.replies.push(Rank::new(
                urgency * ways * (1.0 + bonus) * (1.0 + alarm * class.move_at(cell).gain as f32),
                cell,
            ));
        }
        Ok(())
    }
}
