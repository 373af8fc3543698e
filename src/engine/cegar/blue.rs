//! Blue's block (∀): the refinement loop.
//!
//! The abstraction proposes a reply that touches every known plan. If Red wins
//! against it all the same, his plan is the counterexample, and refines the
//! abstraction. If no reply is left, the plans together win.

use super::abstraction::{Proposal, SatBlock};
use super::class::Symmetry;
use super::cpu::accelerated;
use super::hitting::{MOST_CLAIMS, few_unstoppable, hit, is_unstoppable};
use super::lemma::{Lemma, Plan, Refutation};
use super::search::{Node, Rank, Search, Searched, Worker};
use crate::cells::Mask;
use crate::engine::Abstraction;
use crate::spec::Player;

/// The most SAT problems that a thread keeps.
const MOST_BLOCKS: usize = 1024;

impl<'a, const W: usize> Search<'a, W> {
    #[inline(always)]
    pub(super) fn uses_sat(&self, claims: usize) -> bool {
        self.shared.abstraction == Some(Abstraction::Sat)
            || self.shared.abstraction.is_some() && claims > MOST_CLAIMS
    }

    /// A stored refutation that Blue completes with his `claims`.
    #[inline(always)]
    pub(super) fn stored_defence(&mut self, node: Node<W>, claims: usize) -> Option<Refutation<W>> {
        node.class
            .find_refutation(node.blue, node.need, claims, &mut self.worker.embedder)
    }

    /// Decides a position in which Blue has `claims` to make. A refutation is one
    /// that he completes with them. A plan holds with him to move, and has no opening.
    pub(super) fn blue(&mut self, node: Node<'a, W>, claims: usize) -> Searched<Lemma<W>> {
        let from = self.plans.len();
        let lemma = self.refine(node, claims);
        self.plans.truncate(from);
        lemma
    }

    /// As `blue`, leaving on `plans` those that a win rests on, unless the SAT solver found it.
    pub(super) fn refine(&mut self, node: Node<'a, W>, claims: usize) -> Searched<Lemma<W>> {
        accelerated(
            #[inline(always)]
            || {
                let (from, ranked) = (self.plans.len(), self.replies.len());
                self.open(node, Player::Blue);
                node.class
                    .gather_plans(node.blue, node.need, &mut self.plans);
                // A reply that misses a plan loses, so cells found useless stay useless.
                let (mut is_first, mut useful) = (true, node.free());
                let lemma = loop {
                    let reply =
                        match self.propose(node, claims, from, ranked, is_first, &mut useful)? {
                            Ok(reply) => reply,
                            Err(plan) => break Lemma::Plan(plan),
                        };
                    let next = Node {
                        blue: node.blue | reply,
                        ..node
                    };
                    let plan =
                        match node
                            .class
                            .embed_plan(next.blue, node.need, &mut self.worker.embedder)
                        {
                            Some(plan) => {
                                self.poll_seldom()?;
                                plan
                            }
                            None => match self.red(next)? {
                                Lemma::Plan(plan) => {
                                    is_first = false;
                                    plan
                                }
                                refutation => break refutation,
                            },
                        };
                    match node.class.symmetry {
                        Symmetry::Small(_) if self.shared.team.is_some() => {
                            // Other threads have been adding plans, and perhaps a refutation.
                            if let Some(refutation) = self.stored_defence(node, claims) {
                                break Lemma::Refutation(refutation);
                            }
                            self.plans.truncate(from);
                            node.class
                                .gather_plans(node.blue, node.need, &mut self.plans);
                        }
                        _ => {
                            self.plans.push(plan);
                            for automorphism in node.class.listed_automorphisms() {
                                let image = plan.relabelled(automorphism);
                                self.plans
                                    .extend((!image.zone.meets(&node.blue)).then_some(image));
                            }
                        }
                    }
                };
                self.replies.truncate(ranked);
                self.close();
                Ok(lemma)
            },
        )
    }

    /// Blue's next candidate against the plans from `from` on, or else the plan that they make together.
    #[inline(always)]
    fn propose(
        &mut self,
        node: Node<'a, W>,
        claims: usize,
        from: usize,
        ranked: usize,
        is_first: bool,
        useful: &mut Mask<W>,
    ) -> Searched<Result<Mask<W>, Plan<W>>> {
        let mut open = node.free();
        let mut reply = None;
        if self.uses_sat(claims) {
            match self.ask_sat(node, claims, from)? {
                Proposal::Reply(cells) => reply = Some(cells),
                Proposal::Unstoppable(zone) => {
                    return Ok(Err(Plan {
                        zone,
                        least: node.need,
                        opening: None,
                    }));
                }
            }
        } else if claims <= 1 && self.plans.len() > from {
            open = self.plans[from..]
                .iter()
                .fold(open, |common, plan| common & plan.zone);
            if open.is_empty() || claims == 0 {
                return Ok(Err(self.joint_plan(node, from, claims)?));
            }
            reply = Some(Mask::EMPTY);
        }
        if self.replies.len() == ranked {
            self.rank_replies(node, open)?;
        }
        let ranking = &self.replies[ranked..];
        let within = |cells: Mask<W>| {
            ranking
                .iter()
                .map(|rank| rank.item())
                .filter(move |&cell| cells.contains(cell))
        };
        let zones = self.plans[from..].iter().map(|plan| plan.zone);
        if reply.is_none() {
            let best = |cells| within(cells).next();
            reply = hit(zones, useful, claims, &best, &mut self.scout.pulse)?;
        }
        let Some(mut reply) = reply else {
            return Ok(Err(self.joint_plan(node, from, claims)?));
        };
        // An extra cell never hurts Blue, so he uses every claim. He leaves alone,
        // if he can, a reply that another thread is searching.
        while reply.len() < claims {
            let is_untaken = |&cell: &usize| {
                is_first
                    || !self.is_taken(
                        Node {
                            blue: node.blue | reply.with(cell),
                            ..node
                        },
                        Player::Red,
                    )
            };
            match within(open - reply)
                .find(is_untaken)
                .or_else(|| within(open - reply).next())
            {
                Some(cell) => reply.insert(cell),
                None => break,
            }
        }
        Ok(Ok(reply))
    }

    #[inline(never)]
    fn ask_sat(&mut self, node: Node<W>, claims: usize, from: usize) -> Searched<Proposal<W>> {
        if self.blocks.len() >= MOST_BLOCKS {
            self.blocks.clear();
        }
        self.worker.sat_calls += 1;
        let claims = claims.min(node.class.arena.live.len());
        let block = self
            .blocks
            .entry((node.class.id, node.need, claims))
            .or_insert_with(|| SatBlock::new(claims));
        Ok(block.propose(
            node.blue,
            self.plans[from..].iter().map(|plan| plan.zone),
            self.shared.budget,
        )?)
    }

    /// Pushes `cells` on `replies`, those that Red would most like to claim first. Ties go
    /// to a cell that brings stored refutations near, since they will then settle more.
    #[inline(always)]
    fn rank_replies(&mut self, node: Node<'a, W>, cells: Mask<W>) -> Searched<()> {
        let (class, from) = (node.class, self.replies.len());
        if cells.len() <= 1 {
            self.replies
                .extend(cells.iter().map(|cell| Rank::new(0.0, cell)));
            return Ok(());
        }
        let is_surveyed = self.survey(class)?.is_some();
        let Worker { rises, nearly, .. } = &mut *self.worker;
        if let Some(potential) = &class.potential {
            potential.rises(
                &class.gains,
                node.blue,
                cells,
                &self.shared.atlas.board.weights,
                rises,
            );
        }
        cells.iter().for_each(|cell| nearly[cell] = 0.0);
        class.near_refutations(node.blue, node.need, |core| {
            (core & cells).iter().for_each(|cell| nearly[cell] += 1.0)
        });
        // Where Red needs little of the potential, it says little, and his threats matter more.
        let alarm = 3.0 * (1.0 - 2.0 * node.need as f32 / class.full_potential).max(0.0);
        for cell in cells.iter() {
            let urgency = match class.potential {
                Some(_) => self.worker.rises[cell] as i64 as f32,
                None => class.move_at(cell).share,
            };
            let ways = if is_surveyed {
                self.ways_through(node, cell)?
            } else {
                1.0
            };
            let nearly = self.worker.nearly[cell];
            let bonus = 0.1 * nearly / (nearly + 4.0);
            self.replies.push(Rank::new(
                urgency * ways * (1.0 + bonus) * (1.0 + alarm * class.move_at(cell).gain as f32),
                cell,
            ));
        }
        self.replies[from..].sort_unstable();
        Ok(())
    }

    /// The zone that Red needs for the plans from `from` on, which Blue cannot all
    /// touch. Cells are given up, with their plans, while that stays so.
    #[inline(always)]
    pub(super) fn joint_plan(
        &mut self,
        node: Node<W>,
        from: usize,
        claims: usize,
    ) -> Searched<Plan<W>> {
        let union = |plans: &[Plan<W>]| plans.iter().fold(Mask::EMPTY, |all, plan| all | plan.zone);
        if claims > 1 {
            // Testing cell by cell would cost too much.
            self.plans[from..].sort_unstable_by_key(|plan| plan.zone.len());
            let count = few_unstoppable(
                &mut self.plans[from..],
                |plan| plan.zone,
                node.free(),
                claims,
                &mut self.scout.pulse,
            )?;
            self.plans.truncate(from + count);
        }
        let mut zone = union(&self.plans[from..]);
        let mut untried = if self.shared.atlas.board.techniques.shrink && claims <= 1 {
            zone
        } else {
            Mask::EMPTY
        };
        while let Some(cell) = untried.first() {
            let others = self.plans[from..]
                .iter()
                .filter(|plan| !plan.zone.contains(cell));
            if is_unstoppable(
                others.map(|plan| plan.zone),
                zone,
                claims,
                &mut self.scout.pulse,
            )? {
                self.plans
                    .extract_if(from.., |plan| plan.zone.contains(cell))
                    .for_each(drop);
                zone = union(&self.plans[from..]);
            }
            untried = untried.without(cell) & zone;
        }
        let least = self.plans[from..].iter().map(|plan| plan.least).min();
        Ok(Plan {
            zone,
            least: least.unwrap_or(node.need),
            opening: None,
        })
    }
}
