//! Searching with few of Blue's cells, where she only blocks.
//!
//! More free cells never hurt Red (the Spare cell fact in `docs/certificates.md`). So if he falls
//! short when she holds only a *core* of her cells, he does so in the position itself, and many
//! positions share that core. The core starts empty. Each time that Red wins, it gains the cells
//! of hers that are in the [zone](super::zones) of his win. If there are none, the win stands.

use super::keys::Keyed;
use super::outlook::Outlook;
use super::rules::Node;
use super::worker::{Answer, Worker};
use crate::bounds::Score;
use crate::cells::Mask;
use crate::engine::parallel::team::Searched;
use crate::spec::Player::Blue;

/// Whether a core that the table lacks is searched.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Effort {
    LookUp,
    Search,
}

impl<const W: usize> Worker<'_, W> {
    /// Searches a reduced position that its outlook does not decide, and stores the verdict.
    pub(super) fn expand(
        &mut self,
        node: &Node<W>,
        outlook: &Outlook<W>,
        keyed: &Keyed<W>,
        k: Score,
    ) -> Searched<Answer<W>> {
        let before = self.positions;
        let Some((answer, _)) = self.try_cores(node, outlook, k, Effort::Search)? else {
            return Ok(self.search_moves(node, outlook, keyed, k)?.0);
        };
        self.store(node, keyed, (answer, None), self.positions - before);
        Ok(answer)
    }

    /// The answer, if it holds without some of Blue's cells, and the position without them.
    /// This is tried only at the start of her turn.
    pub(super) fn try_cores(
        &mut self,
        node: &Node<W>,
        outlook: &Outlook<W>,
        k: Score,
        effort: Effort,
    ) -> Searched<Option<(Answer<W>, Node<W>)>> {
        let mechanics = &self.shared.mechanics;
        if !self.shared.has_cores
            || !mechanics.starts_turn_of(Blue, node)
            || node.free().len() < self.shared.tuning.fewest_for_cores
        {
            return Ok(None);
        }
        let legal = mechanics.legal_for_red(node.red, &mut self.scratch)?;
        let (taken, mut core) = (legal - node.free(), Mask::EMPTY);
        while core != taken {
            let relaxed = Node::of_red(node.red, legal - core, node.tick);
            let keyed = self.keyer.keyed(&relaxed, 0);
            let answer = match self.recall(&keyed, k) {
                Some(answer) => answer,
                None if effort == Effort::LookUp => break,
                None => {
                    let seen = self.evaluator.reopened(&relaxed, outlook)?;
                    match self.evident(&relaxed, &seen, k) {
                        Some(answer) => answer,
                        None => self.search_moves(&relaxed, &seen, &keyed, k)?.0,
                    }
                }
            };
            if !answer.zone.meets(&taken) {
                return Ok(Some((answer, relaxed)));
            }
            core |= answer.zone & taken;
        }
        Ok(None)
    }
}
