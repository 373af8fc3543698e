//! Writes a verdict as an explicit strategy: one node for each position that it meets, up to
//! isomorphism and in canonical labels. What the table has forgotten is searched again.

use super::cores::Effort;
use super::keys::{Key, Keyed};
use super::outlook::Outlook;
use super::rules::Node;
use super::table::Table;
use super::worker::{Shared, Worker, cell_of, favours, moves};
use super::zones::Cover;
use crate::bounds::{Score, Verdict};
use crate::budget::Budget;
use crate::cells::Mask;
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
        has_zones: shared.has_zones && matches!(verdict, Verdict::AtLeast(_)),
        out,
        budget,
    };
    let origin = prover.worker.evaluator.origin.clone();
    let node = (shared.mechanics).node(position, &mut prover.worker.evaluator.poll)?;
    let proved = prover.prove(node, &origin)?;
    let reason =
        (prover.citation(&proved, &IDENTITY)).map_or(NodeReason::Settled, NodeReason::Same);
    let root = shared.mechanics.model.node(position, verdict, reason);
    prover.out.add(root)
}

type NodeId = Id<certificate::Node>;

struct Prover<'a, const W: usize> {
    shared: &'a Shared<W>,
    worker: Worker<'a, W>,
    /// Each node with its free cells.
    written: Table<(Key<W>, Score), (NodeId, Mask<W>)>,
    /// The same verdict holds all through the strategy.
    verdict: Verdict,
    /// Whether each node leaves out the free cells that its strategy does not use.
    has_zones: bool,
    out: &'a mut Writer,
    budget: &'a Budget,
}

/// The proof of the verdict in one position, in the labels of the search.
#[derive(Clone, Copy)]
struct Proved<const W: usize> {
    /// A node and the relabelling that leads to it, unless the position is settled.
    node: Option<(NodeId, Permutation)>,
    /// The free cells that it rests on, where there are zones.
    zone: Mask<W>,
}

/// Moves, each with the proof that follows it.
type Branches<const W: usize> = Vec<(Move, Proved<W>)>;

impl<const W: usize> Prover<'_, W> {
    fn prove(&mut self, mut node: Node<W>, before: &Outlook<W>) -> Result<Proved<W>> {
        self.worker.poll()?;
        let (unfilled, mechanics) = (node.red, &self.shared.mechanics);
        mechanics.fill_sure_cells(&mut node, &mut self.worker.scratch);
        let mut outlook = self.worker.evaluator.evaluate(&node, before)?;
        let k = self.verdict.threshold();
        if let Some(answer) = self.worker.evident(&node, &outlook, k) {
            self.agree(answer.verdict)?;
            let mut proved = Proved {
                node: None,
                zone: answer.zone,
            };
            if node.red != unfilled {
                let bound = self.bound_at(&node, self.worker.banked(&outlook))?;
                let id = self.out.add(certificate::Node {
                    state: self.state(&node, node.free(), &IDENTITY),
                    bound,
                    reason: NodeReason::Settled,
                })?;
                proved.node = Some((id, IDENTITY));
            }
            return Ok(proved);
        }
        if let Verdict::Below(_) = self.verdict
            && let Some((answer, relaxed)) =
                (self.worker).try_cores(&node, &outlook, k, Effort::LookUp)?
        {
            self.agree(answer.verdict)?;
            outlook = self.worker.evaluator.reopened(&relaxed, &outlook)?;
            node = relaxed;
        }
        let keyed = self.worker.keyed(&mut node, &mut outlook);
        let own = inverse(&keyed.canonical, self.worker.keyer.vertices());
        let (id, zone) = match self.written.get(&(keyed.key, keyed.banked)) {
            Some(written) => written,
            None => self.write_node(&node, &outlook, &keyed, &own)?,
        };
        Ok(Proved {
            node: Some((id, keyed.canonical)),
            zone: self.worker.keyer.relabel(zone, &own),
        })
    }

    fn prove_after(
        &mut self,
        node: &Node<W>,
        outlook: &Outlook<W>,
        step: Move,
    ) -> Result<Proved<W>> {
        let after = (self.shared.mechanics).play(node, step, &mut self.worker.scratch)?;
        self.prove(after, outlook)
    }

    /// `own` takes the citing node's labels to those of the search.
    fn citation(&self, proved: &Proved<W>, own: &Permutation) -> Option<Citation> {
        proved.node.map(|(node, labels)| Citation {
            node,
            permutation: self.compose(&[own, &labels]),
        })
    }

    /// Writes the node of a reduced position, after those that it cites. Gives it with its zone.
    fn write_node(
        &mut self,
        node: &Node<W>,
        outlook: &Outlook<W>,
        keyed: &Keyed<W>,
        own: &Permutation,
    ) -> Result<(NodeId, Mask<W>)> {
        let (canonical, before, mut symmetries) = (&keyed.canonical, self.out.steps(), Vec::new());
        let branches = if favours(self.verdict, self.shared.mechanics.mover(node)) {
            let best = self.best_move(node, outlook, keyed, own)?;
            vec![(best, self.prove_after(node, outlook, best)?)]
        } else if self.has_zones {
            self.cover(node, outlook, keyed)?
        } else {
            let cells = self.worker.claims(node, outlook, keyed);
            let generators = self.worker.keyer.generators.iter();
            symmetries.extend(generators.map(|g| self.compose(&[own, g, canonical])));
            let branch = |step| Ok((step, self.prove_after(node, outlook, step)?));
            moves(node, cells).map(branch).collect::<Result<_>>()?
        };
        let (mut free, mut zone) = (node.free(), Mask::EMPTY);
        if self.has_zones {
            let claims: Mask<W> = branches
                .iter()
                .filter_map(|&(step, _)| cell_of(step))
                .collect();
            free = (branches.iter()).fold(claims, |all, (_, proved)| all | proved.zone);
            zone = self.worker.keyer.relabel(free, canonical);
        }
        let branch = |(step, proved): &(Move, Proved<W>)| Branch {
            cell: self.worker.image(*step, canonical),
            next: self.citation(proved, own),
        };
        let branches = branches.iter().map(branch).collect();
        let bound = self.bound_at(node, keyed.banked)?;
        let id = self.out.add(certificate::Node {
            state: self.state(node, free, canonical),
            bound,
            reason: NodeReason::Moves {
                symmetries,
                branches,
            },
        })?;
        let work = id.number() - before + 1;
        (self.written).store((keyed.key, keyed.banked), work.into(), self.budget, |_| {
            (id, zone)
        });
        Ok((id, zone))
    }

    /// An answer to each claim of Blue's in a zone that holds the zones of all those answers.
    fn cover(
        &mut self,
        node: &Node<W>,
        outlook: &Outlook<W>,
        keyed: &Keyed<W>,
    ) -> Result<Branches<W>> {
        let cells = self.worker.claims(node, outlook, keyed);
        let mut cover = Cover::new(node.free(), self.worker.keyer.twins());
        let (mut wins, k): (Vec<Proved<W>>, _) = (Vec::new(), self.verdict.threshold());
        // The claims that the search has answered come first, the smallest zones foremost.
        let mut known = Vec::new();
        for step in moves(node, cells) {
            self.worker.poll()?;
            let mut next = self.worker.play(node, step)?;
            let mut seen = self.worker.evaluator.evaluate(&next, outlook)?;
            if let Ok(answer) = self.worker.known_answer(&mut next, &mut seen, k) {
                known.extend(cell_of(step).map(|cell| (answer.zone.len(), cell)));
            }
        }
        known.sort_unstable();
        let mut known = known.into_iter().map(|(_, cell)| cell);
        while let Some(first) = cover.common.first() {
            let cell = known.find(|&cell| !cover.answers(cell)).unwrap_or(first);
            wins.push(match cover.add_image(cell) {
                Some((place, swaps)) => Proved {
                    node: wins[place].node.map(|(id, labels)| {
                        let back = inverse(&swaps, self.worker.keyer.vertices());
                        (id, back.map(|v| labels[usize::from(v)]))
                    }),
                    zone: cover.zones()[wins.len()],
                },
                None => {
                    let win = self.prove_after(node, outlook, Move::Claim(Cell::new(cell)))?;
                    cover.add(win.zone);
                    win
                }
            });
        }
        let zone = cover.joint(node.free());
        wins.retain(|win| win.zone.is_subset(&zone));
        let branch = |cell| {
            let win = wins.iter().find(|win| !win.zone.contains(cell));
            Ok((
                Move::Claim(Cell::new(cell)),
                *win.ok_or_else(|| self.untrue())?,
            ))
        };
        zone.iter().map(branch).collect()
    }

    fn state(&self, node: &Node<W>, free: Mask<W>, labels: &Permutation) -> State {
        let keyer = &self.worker.keyer;
        let [red, blue, free] = [node.red, node.blue, free]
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
        let known = self.shared.table.get(&keyed.key);
        let stored =
            known.and_then(|known| Some((self.worker.read(&known, keyed, k)?, known.best)));
        let (found, best) = match stored {
            Some((found, None)) if node.tick.left == 0 => (found, Some(Move::EndTurn)),
            Some((found, Some(cell))) => {
                let cell = Cell::new(self.worker.keyer.image(cell.into(), own));
                (found, Some(Move::Claim(cell)))
            }
            _ => self.worker.search_moves(node, outlook, keyed, k)?,
        };
        self.agree(found.verdict)?;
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
