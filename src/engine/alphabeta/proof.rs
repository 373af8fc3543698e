//! Writes a verdict as an explicit strategy: one node for each position that it meets, up to
//! isomorphism and in canonical labels. What the table has forgotten is searched again.

use super::keys::{Key, Keyed};
use super::outlook::Outlook;
use super::rules::Node;
use super::table::Table;
use super::worker::{Shared, Worker, favours};
use crate::bounds::{Score, Verdict};
use crate::budget::Budget;
use crate::certificate::{self, Branch, Citation, Id, NodeReason, State, Writer};
use crate::error::{Error, Result};
use crate::game::{Move, Position};
use crate::graph::{IDENTITY, Permutation, inverse};
use crate::spec::Cell;

pub(super) fn write<const W: usize>(
    shared: &Shared<W>,
    position: &Position,
    verdict: Verdict,
    out: &mut Writer,
    budget: &Budget,
) -> Result<Id<certificate::Node>> {
    let mut prover = Prover {
        shared,
        worker: Worker::new(shared, budget, None, u64::MAX),
        written: Table::new(shared.tuning.shard_entries),
        verdict,
        out,
        budget,
    };
    let origin = prover.worker.evaluator.origin.clone();
    let node = (shared.mechanics).node(position, &mut prover.worker.evaluator.poll)?;
    let citation = prover.cite(node, &origin, &IDENTITY)?;
    let reason = citation.map_or(NodeReason::Settled, NodeReason::Same);
    let root = shared.mechanics.model.node(position, verdict, reason);
    prover.out.add(root)
}

struct Prover<'a, const W: usize> {
    shared: &'a Shared<W>,
    worker: Worker<'a, W>,
    written: Table<(Key<W>, Score), Id<certificate::Node>>,
    /// The same verdict holds all through the strategy.
    verdict: Verdict,
    out: &'a mut Writer,
    budget: &'a Budget,
}

impl<const W: usize> Prover<'_, W> {
    /// A citation for `node`, unless it is settled. `own` takes the citing node's labels to those
    /// of the search.
    fn cite(
        &mut self,
        mut node: Node<W>,
        before: &Outlook<W>,
        own: &Permutation,
    ) -> Result<Option<Citation>> {
        self.worker.poll()?;
        let (unfilled, mechanics) = (node.red, &self.shared.mechanics);
        mechanics.fill_sure_cells(&mut node, &mut self.worker.witnesses);
        let mut outlook = self.worker.evaluator.evaluate(&node, before)?;
        let k = self.verdict.threshold();
        if let Some(found) = self.worker.evaluator.verdict(&node, &outlook, k) {
            self.agree(found)?;
            if node.red == unfilled {
                return Ok(None);
            }
            let bound = self.bound_at(&node, self.worker.banked(&outlook))?;
            let id = self.out.add(certificate::Node {
                state: self.state(&node, &IDENTITY),
                bound,
                reason: NodeReason::Settled,
            })?;
            let permutation = self.compose(&[own]);
            return Ok(Some(Citation {
                node: id,
                permutation,
            }));
        }
        let keyed = self.worker.keyed(&mut node, &mut outlook);
        let id = match self.written.get(&(keyed.key, keyed.banked)) {
            Some(id) => id,
            None => self.write_node(&node, &outlook, &keyed)?,
        };
        let permutation = self.compose(&[own, &keyed.canonical]);
        Ok(Some(Citation {
            node: id,
            permutation,
        }))
    }

    /// Writes the node of the position last keyed, after those that it cites.
    fn write_node(
        &mut self,
        node: &Node<W>,
        outlook: &Outlook<W>,
        keyed: &Keyed<W>,
    ) -> Result<Id<certificate::Node>> {
        let (mechanics, canonical) = (&self.shared.mechanics, &keyed.canonical);
        let own = inverse(canonical, self.worker.keyer.vertices());
        let (moves, symmetries) = if favours(self.verdict, mechanics.mover(node)) {
            let best = self.best_move(node, outlook, keyed, &own)?;
            (vec![best], Vec::new())
        } else {
            self.worker.keyer.find_symmetries();
            let generators = self.worker.keyer.generators.iter();
            let symmetries = generators
                .map(|g| self.compose(&[&own, g, canonical]))
                .collect();
            (self.worker.moves(node, outlook).collect(), symmetries)
        };
        let (mut branches, before) = (Vec::with_capacity(moves.len()), self.out.steps());
        for step in moves {
            let after = mechanics.play(node, step, &mut self.worker.evaluator.poll)?;
            let next = self.cite(after, outlook, &own)?;
            let cell = self.worker.image(step, canonical);
            branches.push(Branch { cell, next });
        }
        let bound = self.bound_at(node, keyed.banked)?;
        let id = self.out.add(certificate::Node {
            state: self.state(node, canonical),
            bound,
            reason: NodeReason::Moves {
                symmetries,
                branches,
            },
        })?;
        let work = id.number() - before + 1;
        self.written
            .store((keyed.key, keyed.banked), work.into(), self.budget, |_| id);
        Ok(id)
    }

    fn state(&self, node: &Node<W>, labels: &Permutation) -> State {
        let keyer = &self.worker.keyer;
        let [red, blue, free] = [node.red, node.blue, node.free()]
            .map(|set| set.iter().map(|cell| keyer.image(cell, labels)).collect());
        let clock = (self.shared.mechanics.model).clock(node.tick.turn, node.tick.left);
        State {
            red,
            blue,
            free,
            clock,
        }
    }

    /// The verdict, less the targets that were lost with the finished cells.
    fn bound_at(&mut self, node: &Node<W>, banked: Score) -> Result<Verdict> {
        if banked == 0 {
            return Ok(self.verdict);
        }
        let mechanics = &self.shared.mechanics;
        let scored = mechanics.scored(node).resized();
        let poll = &mut self.worker.evaluator.poll;
        let shown = mechanics.model.targets().try_count(&scored, poll)?;
        Ok(self.verdict.at(self.verdict.threshold() + shown - banked))
    }

    fn best_move(
        &mut self,
        node: &Node<W>,
        outlook: &Outlook<W>,
        keyed: &Keyed<W>,
        own: &Permutation,
    ) -> Result<Move> {
        let k = self.verdict.threshold();
        let (found, best) = match self.worker.entry(keyed, k) {
            Some((found, None)) => (found, Some(Move::EndTurn)),
            Some((found, Some(cell))) => {
                let cell = Cell::new(self.worker.keyer.image(cell.into(), own));
                (found, Some(Move::Claim(cell)))
            }
            None => self.worker.expand(node, outlook, keyed, k)?,
        };
        self.agree(found)?;
        best.ok_or_else(|| self.untrue())
    }

    fn agree(&self, found: Verdict) -> Result<()> {
        let is_same_side = std::mem::discriminant(&found) == std::mem::discriminant(&self.verdict);
        is_same_side.then_some(()).ok_or_else(|| self.untrue())
    }

    fn untrue(&self) -> Error {
        Error::failed(format_args!("the search cannot prove {:?}", self.verdict))
    }

    /// The permutations applied one after another.
    fn compose(&self, permutations: &[&Permutation]) -> certificate::Permutation {
        let mut images = IDENTITY;
        let images = &mut images[..self.worker.keyer.vertices()];
        for permutation in permutations {
            images
                .iter_mut()
                .for_each(|v| *v = permutation[usize::from(*v)]);
        }
        certificate::Permutation::new(images)
    }
}
