//! Writing down why lemmas hold.
//!
//! The search records no reasons. They are found again here, from the root down, by
//! the lookups that the search makes, so only the lemmas that the root needs are
//! written. A lemma that has been forgotten is simply searched for again.

use super::ceiling::{Fork, Persistence, afresh};
use super::class::Class;
use super::lemma::{Lemma, Plan, Refutation};
use super::node::{Node, Question};
use super::refiner::Refiner;
use super::table::Transition;
use super::written::Written;
use crate::certificate::{
    self as file, Answer, CeilingReason, Id, NodeReason, Onward, Permutation, PlanReason,
    RefutationReason, Step, Writer,
};
use crate::engine::cegar::arena::Arena;
use crate::engine::cegar::outcome::{Outcome, cell_set};
use crate::engine::order::Rank;
use crate::engine::parallel::team::Stop;
use crate::error::{Error, Halt};
use crate::graph::Relabel;

pub(super) enum Failure {
    Stopped(Stop),
    Failed(Error),
}

impl From<Stop> for Failure {
    fn from(stop: Stop) -> Self {
        Self::Stopped(stop)
    }
}

impl From<Halt> for Failure {
    fn from(halt: Halt) -> Self {
        Self::Stopped(halt.into())
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

pub(super) type Proving<T> = Result<T, Failure>;

/// The steps that settle a position with Blue to move.
type Cited = Outcome<Vec<Id<file::Plan>>, Id<file::Refutation>>;

pub(super) fn contradiction() -> Error {
    Error::failed("the engine cegar cannot justify one of its lemmas")
}

pub(super) struct Prover<'p, 'a, const W: usize> {
    pub(super) refiner: &'p mut Refiner<'a, W>,
    pub(super) written: &'p mut Written<W>,
    pub(super) out: &'p mut Writer,
}

fn arena_step<const W: usize>(arena: Arena<W>) -> file::Arena {
    file::Arena {
        red: cell_set(arena.red),
        open: cell_set(arena.live),
        rounds: arena.rounds,
    }
}

impl<'a, const W: usize> Prover<'_, 'a, W> {
    /// Why Red reaches the need of `question`, or why he does not.
    pub(super) fn root(&mut self, question: &Question<W>) -> Proving<NodeReason> {
        let step = self.refiner.enter(question.arena)?;
        let from = self.out.add(arena_step(question.arena))?;
        let link = self.add_link(from, None, &step)?;
        Ok(match self.outcome(question.node(&step), question.claims)? {
            Outcome::RedWins(plans) => NodeReason::Plans { link, plans },
            Outcome::BlueWins(refutation) => NodeReason::Refutation { link, refutation },
        })
    }

    /// Writes a lemma that was learned about `arena`, which is a class's.
    pub(super) fn milestone(&mut self, arena: Arena<W>, lemma: Lemma<W>) -> Proving<()> {
        let classes = self.refiner.context.classes;
        let located = classes.locate(arena, lemma, &mut self.refiner.scratch)?;
        located.map_or(Ok(()), |(class, lemma)| self.write(class, lemma).map(drop))
    }

    fn page(&mut self, class: &Class<W>) -> Proving<usize> {
        let number = class.id.0 as usize;
        if let Some(&Some(page)) = self.written.by_class.get(number) {
            return Ok(page);
        }
        let page = self
            .written
            .page_of(class.arena, || self.out.add(arena_step(class.arena)))?;
        if self.written.by_class.len() <= number {
            self.written.by_class.resize(number + 1, None);
        }
        self.written.by_class[number] = Some(page);
        Ok(page)
    }

    fn add_link(
        &mut self,
        from: Id<file::Arena>,
        cell: Option<usize>,
        step: &Transition<W>,
    ) -> Proving<Id<file::Link>> {
        let page = self.page(step.class)?;
        let to = self.written.pages[page].arena;
        let permutation = Permutation::new(step.relabel.vertices());
        Ok(self.out.add(file::Link {
            from,
            cell,
            permutation,
            to,
        })?)
    }

    fn link(&mut self, page: usize, cell: usize, step: &Transition<W>) -> Proving<Id<file::Link>> {
        if let Some(&link) = self.written.pages[page].links.get(&(cell as u16)) {
            return Ok(link);
        }
        let link = self.add_link(self.written.pages[page].arena, Some(cell), step)?;
        self.written.pages[page].links.insert(cell as u16, link);
        Ok(link)
    }

    /// With Blue to make `claims`, the plans that win or the refutation that she completes.
    fn outcome(&mut self, node: Node<'a, W>, claims: usize) -> Proving<Cited> {
        match self.refiner.stored_defence(node, claims) {
            Some(core) => Ok(Outcome::BlueWins(
                self.lemma(node.class, Lemma::Refutation(core))?,
            )),
            None => self.refined(node, claims),
        }
    }

    /// As `outcome`, where no stored refutation applies.
    fn refined(&mut self, node: Node<'a, W>, claims: usize) -> Proving<Cited> {
        let from = self.refiner.plans.len();
        if let refutation @ Lemma::Refutation(_) = self.refiner.refine(node, claims)? {
            self.refiner.plans.truncate(from);
            return Ok(Outcome::BlueWins(self.lemma(node.class, refutation)?));
        }
        let page = self.page(node.class)?;
        let known = &self.written.pages[page].lemmas;
        // Any plan that the file holds is cheaper than any that it does not.
        let cost = |plan: &Plan<W>| {
            let is_new = !known.contains_key(&Lemma::Plan(*plan).into());
            usize::from(is_new) << 16 | plan.zone.len()
        };
        let claims = self.refiner.turn(claims).now;
        let plans = self.refiner.few_plans(node, from, claims, &cost)?;
        self.refiner.plans.truncate(from);
        let ids = plans
            .into_iter()
            .map(|plan| self.lemma(node.class, Lemma::Plan(plan)));
        Ok(Outcome::RedWins(ids.collect::<Proving<_>>()?))
    }

    fn lemma<T>(&mut self, class: &'a Class<W>, lemma: Lemma<W>) -> Proving<Id<T>> {
        self.write(class, lemma).map(Id::new)
    }

    /// The number of the step that states `lemma`, written now if need be.
    fn write(&mut self, class: &'a Class<W>, lemma: Lemma<W>) -> Proving<u32> {
        let page = self.page(class)?;
        if let Some(&number) = self.written.pages[page].lemmas.get(&lemma.into()) {
            return Ok(number);
        }
        self.refiner.poll_seldom()?;
        let arena = self.written.pages[page].arena;
        let image = self
            .original_of(class, page, lemma)
            .map(|(number, to)| (number, Permutation::new(to.vertices())));
        let is_original = image.is_none();
        let step = match lemma {
            Lemma::Plan(plan) => {
                let reason = match image {
                    Some((number, symmetry)) => PlanReason::Image {
                        plan: Id::new(number),
                        symmetry,
                    },
                    None => self.plan_reason(class, page, plan)?,
                };
                let (zone, least) = (cell_set(plan.zone), plan.least.into());
                Step::Plan(file::Plan {
                    arena,
                    zone,
                    least,
                    reason,
                })
            }
            Lemma::Refutation(refutation) => {
                let reason = match image {
                    Some((number, symmetry)) => RefutationReason::Image {
                        refutation: Id::new(number),
                        symmetry,
                    },
                    None => self.refutation_reason(class, page, refutation)?,
                };
                let (core, most) = (cell_set(refutation.core), refutation.most.into());
                Step::Refutation(file::Refutation {
                    arena,
                    core,
                    most,
                    reason,
                })
            }
        };
        let number = self.out.add(step)?.number();
        let page = &mut self.written.pages[page];
        page.lemmas.insert(lemma.into(), number);
        if is_original && let Some(frame) = class.frame() {
            let figure = class.figure_of(frame, &lemma).stored(frame.order());
            page.originals.push((figure, lemma, number));
        }
        Ok(number)
    }

    /// A written lemma, and an automorphism under which it implies `lemma`.
    fn original_of(
        &mut self,
        class: &Class<W>,
        page: usize,
        lemma: Lemma<W>,
    ) -> Option<(u32, Relabel<W>)> {
        let page = &self.written.pages[page];
        let Some(frame) = class.frame() else {
            let written = |to: &Relabel<W>| {
                let number = page.lemmas.get(&lemma.relabelled(to).into())?;
                Some((*number, to.inverse()))
            };
            return class.listed_automorphisms().iter().find_map(written);
        };
        page.originals.first()?;
        let new = class.figure_of(frame, &lemma);
        let embedder = &mut self.refiner.scratch.embedder;
        page.originals.iter().find_map(|(old, original, number)| {
            let to = match (original, lemma) {
                (Lemma::Plan(a), Lemma::Plan(b))
                    if a.least >= b.least && a.withstands == b.withstands =>
                {
                    embedder.embed_exactly(frame, &new, old)?.inverse()
                }
                (Lemma::Refutation(a), Lemma::Refutation(b)) if a.most <= b.most => {
                    embedder.embed_exactly(frame, old, &new)?
                }
                _ => return None,
            };
            Some((*number, to))
        })
    }

    fn plan_reason(
        &mut self,
        class: &'a Class<W>,
        page: usize,
        plan: Plan<W>,
    ) -> Proving<PlanReason> {
        let node = Node::new(class, class.arena.live - plan.zone, plan.least);
        if plan.withstands > 0 {
            let plans = self.winning_plans(node, plan.withstands.into())?;
            let claims = plan.withstands.into();
            return Ok(PlanReason::Waiting { claims, plans });
        }
        let Some(cell) = plan.opening.map(usize::from) else {
            return Ok(PlanReason::FreeZone);
        };
        let step = self.refiner.step(class, cell)?;
        let link = self.link(page, cell, &step)?;
        let plans = match class.move_at(cell).gain >= plan.least {
            true => Vec::new(),
            false => self.winning_plans(node.after(cell, &step), self.refiner.setting.bias)?,
        };
        Ok(PlanReason::Move { link, plans })
    }

    /// The plans of a position that Red is known to win after Blue's `claims`.
    fn winning_plans(&mut self, node: Node<'a, W>, claims: usize) -> Proving<Vec<Id<file::Plan>>> {
        match self.refined(node, claims)? {
            Outcome::RedWins(plans) => Ok(plans),
            Outcome::BlueWins(_) => Err(contradiction().into()),
        }
    }

    fn refutation_reason(
        &mut self,
        class: &'a Class<W>,
        page: usize,
        refutation: Refutation<W>,
    ) -> Proving<RefutationReason> {
        if class.solo.most() <= refutation.most {
            let (ceiling, _) = self.ceiling(class, refutation.most)?;
            return Ok(RefutationReason::Ceiling(ceiling));
        }
        let node = Node::new(class, refutation.core, refutation.most + 1);
        let distinct = class.group.distinct_moves(node.free(), node.blue);
        let (moves, _) = self.refiner.hopeful_moves(node, distinct);
        let mut answers = Vec::with_capacity(moves.len());
        for cell in moves.iter() {
            if class.move_at(cell).gain >= node.need {
                return Err(contradiction().into());
            }
            let step = self.refiner.step(class, cell)?;
            let next = node.after(cell, &step);
            let refutation = match next.refuted_by_potential(&self.refiner.setting.weights) {
                Some(_) => None,
                None => match self.outcome(next, self.refiner.setting.bias)? {
                    Outcome::BlueWins(refutation) => Some(refutation),
                    Outcome::RedWins(_) => return Err(contradiction().into()),
                },
            };
            let link = self.link(page, cell, &step)?;
            answers.push(Answer { link, refutation });
        }
        Ok(RefutationReason::Moves(answers))
    }

    /// A step that bounds Red's gain alone by `allowed` or less, and its bound.
    fn ceiling(&mut self, class: &'a Class<W>, allowed: u32) -> Proving<(Id<file::Ceiling>, u32)> {
        let page = self.page(class)?;
        if let Some(written) = self.written.pages[page]
            .ceiling
            .filter(|old| old.1 <= allowed)
        {
            return Ok(written);
        }
        self.refiner.poll_seldom()?;
        // The lowest one that is known is written, so that it need not be written again.
        let most = self
            .refiner
            .ceiling(class, allowed + 1, Persistence::ToTheEnd)?;
        let most = most.ok_or_else(contradiction)?;
        let reason = if class.solo.targets <= most {
            CeilingReason::FewTargets
        } else {
            self.fork(class, page, most)?
        };
        let id = self.out.add(file::Ceiling {
            arena: self.written.pages[page].arena,
            most: most.into(),
            reason,
        })?;
        Ok(*self.written.pages[page].ceiling.insert((id, most)))
    }

    fn fork(&mut self, class: &'a Class<W>, page: usize, most: u32) -> Proving<CeilingReason> {
        let fork = Fork::of(class);
        let mut moves = Vec::with_capacity(fork.moves.len());
        for cell in fork.moves.into_iter().map(Rank::item) {
            let step = self.refiner.step(class, cell)?;
            let allowed = most.checked_sub(class.move_at(cell).gain);
            let (ceiling, _) = self.ceiling(step.class, allowed.ok_or_else(contradiction)?)?;
            let link = self.link(page, cell, &step)?;
            moves.push(Onward { link, ceiling });
        }
        let mut rest = None;
        if let Some(mut arena) = fork.rest {
            if let Some(fresh) = afresh(&arena).filter(|_| self.refiner.tuning.afresh)
                && self.refiner.enter(fresh)?.class.solo.most() <= most
            {
                arena = fresh;
            }
            let step = self.refiner.enter(arena)?;
            let (ceiling, _) = self.ceiling(step.class, most)?;
            let from = self.out.add(arena_step(arena))?;
            let link = self.add_link(from, None, &step)?;
            rest = Some(Onward { link, ceiling });
        }
        Ok(CeilingReason::Fork { moves, rest })
    }
}
