//! Blue's block (∀): the refinement loop.
//!
//! The abstraction proposes a reply that touches every known plan. If Red wins
//! against it all the same, his plan is the counterexample, and refines the
//! abstraction. If no reply is left, the plans together win.
//!
//! A turn of several claims is that loop nested, one claim at each depth. The plans that an inner
//! loop joins are learned as one, which withstands the claims that were left. Its images then serve
//! every like position, where a single loop would list plans until they covered each whole reply.

use super::broadening::Breadth;
use super::class::Symmetry;
use super::lemma::{Lemma, Plan, Refutation};
use super::node::Node;
use super::refiner::{Refiner, StackMark};
use super::twin_swap::untouched_image;
use crate::cells::Mask;
use crate::engine::cegar::abstraction::{Proposal, SatBlock};
use crate::engine::cegar::hitting::hit;
use crate::engine::cpu::accelerated;

use crate::engine::order::Rank;
use crate::engine::parallel::team::{Searched, Stop};
use crate::spec::Player;

/// The most SAT problems that a thread keeps.
const MOST_BLOCKS: usize = 1024;

/// What the abstraction says to the plans so far.
enum Offer<const W: usize> {
    /// These claims touch them all.
    Reply(Mask<W>),
    /// No claims do, so together they make this plan.
    Defeat(Plan<W>),
}

/// How the claims that Blue has left are shared between a block and those inside it.
#[derive(Clone, Copy)]
pub(super) struct Turn {
    pub(super) now: usize,
    pub(super) later: usize,
}

impl Turn {
    pub(super) fn claims(self) -> usize {
        self.now + self.later
    }
}

/// One of Blue's open blocks.
struct Block<'a, const W: usize> {
    node: Node<'a, W>,
    turn: Turn,
    /// Where its run of `plans` begins.
    from: usize,
    /// Where its run of `replies` begins.
    ranked: usize,
    /// The free cells that are in all of its plans.
    common: Mask<W>,
    /// Among threads, the count of the class's lemmas that `plans` is up to date with.
    learned: u32,
}

impl<'a, const W: usize> Refiner<'a, W> {
    /// Whether the SAT solver proposes replies of this many claims.
    #[inline(always)]
    pub(super) fn uses_sat(&self, claims: usize) -> bool {
        !self.context.is_proving && self.tuning.uses_sat(claims)
    }

    #[inline(always)]
    pub(super) fn turn(&self, claims: usize) -> Turn {
        let is_nested = self.tuning.nest_claims
            && self.setting.bias <= self.tuning.most_nested
            && !self.uses_sat(1);
        let now = if is_nested { claims.min(1) } else { claims };
        Turn {
            now,
            later: claims - now,
        }
    }

    /// Whether it is enough to know which cells are in all plans. A proof is shorter for a choice
    /// among all of them.
    #[inline(always)]
    pub(super) fn gathers_few(&self, turn: Turn) -> bool {
        turn.now == 1 && !self.context.is_proving && !self.uses_sat(1)
    }

    /// Pushes on `plans` stored ones that win here and withstand the later claims of `turn`. Gives
    /// the free cells that are in all of them.
    #[inline(always)]
    pub(super) fn gather_plans(&mut self, node: Node<W>, turn: Turn) -> Mask<W> {
        let Node { class, blue, need } = node;
        let (from, mut common) = (self.plans.len(), node.free());
        if self.gathers_few(turn) {
            class.gather_few_plans((blue, need, turn.later), &mut common, &mut self.plans);
        } else {
            class.gather_plans((blue, need, turn.later), usize::MAX, &mut self.plans);
            (self.plans[from..].iter()).for_each(|plan| common &= plan.zone);
        }
        if let Some(listing) = class.listing()
            && !common.is_empty()
        {
            let preimages = &mut self.scratch.embedder.preimages;
            class.gather_images(
                listing,
                (blue, need, turn.later),
                &mut common,
                &mut self.plans,
                preimages,
            );
        }
        common
    }

    /// A stored refutation that Blue completes with her `claims`.
    #[inline(always)]
    pub(super) fn stored_defence(&mut self, node: Node<W>, claims: usize) -> Option<Refutation<W>> {
        let wanted = (node.blue, node.need, claims);
        (node.class).find_refutation(wanted, self.breadth, &mut self.scratch.embedder)
    }

    /// One of those, for her whole turn, that holds in the real game.
    #[inline(always)]
    pub(super) fn proved_defence(&mut self, node: Node<W>) -> Option<Refutation<W>> {
        let wanted = (node.blue, node.need, self.setting.bias);
        (node.class).find_refutation(wanted, Breadth::FULL, &mut self.scratch.embedder)
    }

    /// Decides a position in which Blue has `claims` to make. A plan withstands them. A refutation is
    /// one that she completes with them, or else a tablebase's, which lacks them and must not be stored.
    pub(super) fn blue(&mut self, node: Node<'a, W>, claims: usize) -> Searched<Lemma<W>> {
        let mark = self.stack_mark();
        let mut lemma = self.refine(node, claims);
        if let Err(Stop::Overtaken) = lemma {
            lemma = self.resume(node, claims, mark);
        }
        self.plans.truncate(mark.plans);
        lemma
    }

    /// Takes the position up again, as long as only it or those below it have been overtaken.
    #[cold]
    fn resume(&mut self, node: Node<'a, W>, claims: usize, at: StackMark) -> Searched<Lemma<W>> {
        while self.handle.resumes_from(at.depth) {
            self.rewind(at);
            if let Some(refutation) = self.stored_defence(node, claims) {
                return Ok(Lemma::Refutation(refutation));
            }
            match self.refine(node, claims) {
                Err(Stop::Overtaken) => {}
                outcome => return outcome,
            }
        }
        Err(Stop::Overtaken)
    }

    /// As `blue`, leaving on `plans` those that a win rests on, unless the SAT solver or a tablebase found it.
    pub(super) fn refine(&mut self, node: Node<'a, W>, claims: usize) -> Searched<Lemma<W>> {
        accelerated!({
            let turn = self.turn(claims);
            let mut block = Block {
                node,
                turn,
                from: self.plans.len(),
                ranked: self.replies.len(),
                common: Mask::EMPTY,
                learned: self.context.team.map_or(0, |_| node.class.store().learned),
            };
            self.handle.open(|| match claims == self.setting.bias {
                true => node.class.mark,
                false => node.mark(Player::Blue),
            });
            block.common = self.gather_plans(node, turn);
            let lemma = loop {
                if claims == self.setting.bias
                    && let Some(tablebase) = self.earned_tablebase(node)?
                {
                    break tablebase.lemma(node.blue, node.need, claims);
                }
                // 1. Propose a reply that touches every plan.
                let reply = match self.propose(&mut block)? {
                    Offer::Reply(reply) => reply,
                    Offer::Defeat(plan) => break Lemma::Plan(plan),
                };
                debug_assert!(reply.len() <= turn.now && reply.is_subset(&node.free()));
                let is_touched = |plan: &Plan<W>| plan.zone.meets(&reply);
                debug_assert!(self.plans[block.from..].iter().all(is_touched));
                // 2. Find Red's answer to it.
                let next = node.with_blue(node.blue | reply);
                let plan = match self.image_against(&block, reply) {
                    Some(plan) => {
                        self.poll_seldom()?;
                        plan
                    }
                    None => match self.rest_of_turn(next, turn.later)? {
                        Lemma::Plan(plan) => plan,
                        refutation => break refutation,
                    },
                };
                // 3. Refine the abstraction with it.
                if let Some(refutation) = self.add_counterexample(&mut block, plan) {
                    break Lemma::Refutation(refutation);
                }
            };
            debug_assert!(node.is_settled_by(&lemma, claims));
            self.replies.truncate(block.ranked);
            self.handle.close();
            Ok(lemma)
        })
    }

    /// Whether the plans of a block leave no reply that an image of a stored plan would beat.
    #[inline(always)]
    fn has_all_images(&self, block: &Block<W>) -> bool {
        let class = block.node.class;
        matches!(class.symmetry, Symmetry::Small(_))
            || block.turn.now == 1 && class.listing().is_some()
    }

    /// With a large group, an image of a known plan that wins after the `reply` to `block`.
    #[inline(always)]
    fn image_against(&mut self, block: &Block<W>, reply: Mask<W>) -> Option<Plan<W>> {
        let Node { class, blue, need } = block.node;
        if self.has_all_images(block) {
            return None;
        }
        let (blue, plans) = (blue | reply, &self.plans[block.from..]);
        if let Some(cell) = reply.first()
            && !reply.has_several()
            && self.tuning.twin_swaps
            && let Some(image) = untouched_image(plans, &class.group, cell, blue)
        {
            return Some(image);
        }
        let embedder = &mut self.scratch.embedder;
        let (image, place) = class.embed_plan(blue, need, block.turn.later, embedder)?;
        self.new_bytes += class.keep_image(image, place);
        Some(image)
    }

    /// Decides a position with `claims` of Blue's left, perhaps none, and learns a plan for it.
    #[inline(always)]
    pub(super) fn rest_of_turn(&mut self, node: Node<'a, W>, claims: usize) -> Searched<Lemma<W>> {
        if let Symmetry::Large { .. } = node.class.symmetry
            && let Some(plan) = self.handicapped_plan(node, claims)?
        {
            return Ok(Lemma::Plan(plan));
        }
        if claims == 0 {
            return self.red(node);
        }
        self.poll_seldom()?;
        let work = self.thread.work();
        let lemma = self.blue(node, claims)?;
        if let Lemma::Plan(_) = lemma {
            self.learn(node.class, lemma, self.thread.work() - work);
        }
        Ok(lemma)
    }

    /// Adds a plan, which is stored by now, and its images to those of `block`. Gives a
    /// refutation if another thread has found one meanwhile.
    #[inline(always)]
    fn add_counterexample(&mut self, block: &mut Block<W>, plan: Plan<W>) -> Option<Refutation<W>> {
        let node = block.node;
        if self.context.team.is_some() && self.has_all_images(block) {
            let before = std::mem::replace(&mut block.learned, node.class.store().learned);
            // Other threads may have added lemmas beside this one.
            if block.learned != before.wrapping_add(1) {
                self.plans.truncate(block.from);
                block.common = self.gather_plans(node, block.turn);
                self.plans.push(plan);
                block.common &= plan.zone;
                return self.stored_defence(node, block.turn.claims());
            }
        }
        self.plans.push(plan);
        block.common &= plan.zone;
        if let Some(listing) = node.class.listing()
            && !block.common.is_empty()
        {
            let preimages = &mut self.scratch.embedder.preimages;
            accelerated!({
                listing.preimages(&node.blue, preimages);
                listing.narrow(preimages, &plan, &mut block.common, &mut self.plans);
            });
        }
        for automorphism in node.class.listed_automorphisms() {
            let image = plan.relabelled(automorphism);
            if !image.zone.meets(&node.blue) {
                self.plans.push(image);
                block.common &= image.zone;
            }
        }
        None
    }

    #[inline(always)]
    fn propose(&mut self, block: &mut Block<'a, W>) -> Searched<Offer<W>> {
        let (node, turn, from) = (block.node, block.turn, block.from);
        let claims = turn.now;
        let mut open = node.free();
        let mut reply = None;
        if self.uses_sat(claims) {
            match self.ask_sat(node, claims, from)? {
                Proposal::Reply(cells) => reply = Some(cells),
                Proposal::Unstoppable(zone) => {
                    return Ok(Offer::Defeat(Plan::waiting(zone, node.need, claims)));
                }
            }
        } else if claims <= 1 && self.plans.len() > from {
            open = block.common;
            if open.is_empty() || claims == 0 {
                return Ok(Offer::Defeat(self.joint_plan(node, from, turn)?));
            }
            reply = Some(Mask::EMPTY);
        }
        if self.replies.len() == block.ranked {
            self.rank_replies(node, open, turn)?;
        }
        let ranking = &self.replies[block.ranked..];
        let best = |cells: Mask<W>| {
            Rank::best(ranking, |cell| cells.contains(cell)).or_else(|| cells.first())
        };
        let zones = self.plans[from..].iter().map(|plan| plan.zone);
        if reply.is_none() {
            let poll = &mut self.scratch.poll;
            reply = hit(zones, open, claims, &best, poll)?;
        }
        let Some(mut reply) = reply else {
            return Ok(Offer::Defeat(self.joint_plan(node, from, turn)?));
        };
        // An extra cell never hurts Blue, so she uses every claim. She leaves alone,
        // if she can, a reply that another thread is searching.
        let mover = match turn.later {
            0 => Player::Red,
            _ => Player::Blue,
        };
        while reply.len() < claims {
            let mark = |cell| node.with_blue(node.blue | reply.with(cell)).mark(mover);
            let is_taken = |&cell: &usize| self.handle.is_taken(|| mark(cell));
            let mut untried = open - reply;
            let first = best(untried);
            let mut choice = first;
            while let Some(cell) = choice.filter(is_taken) {
                untried.remove(cell);
                choice = best(untried);
            }
            match choice.or(first) {
                Some(cell) => reply.insert(cell),
                None => break,
            }
        }
        Ok(Offer::Reply(reply))
    }

    #[inline(never)]
    fn ask_sat(&mut self, node: Node<W>, claims: usize, from: usize) -> Searched<Proposal<W>> {
        if self.blocks.len() >= MOST_BLOCKS {
            self.blocks.clear();
        }
        self.thread.sat_calls += 1;
        let claims = claims.min(node.class.arena.live.len());
        let block = self
            .blocks
            .entry((node.class.id, node.need, claims))
            .or_insert_with(|| SatBlock::new(claims));
        let zones = self.plans[from..].iter().map(|plan| plan.zone);
        Ok(block.propose(node.blue, zones, self.context.budget)?)
    }
}
