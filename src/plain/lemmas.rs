//! Unfolds arenas, links, plans, refutations and ceilings.
//!
//! A plain proof has no images: a symmetry is a link from an arena to itself.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::lines::{Label, StepWriter, impossible, spaced};
use super::words::{self, NOTHING};
use crate::bounds::Verdict;
use crate::budget::{Budget, PollCounter};
use crate::cells::bits;
use crate::certificate::{
    Answer, Arena, Ceiling, CeilingReason, Clock, Id, Link, Node, NodeReason, Permutation, Plan,
    PlanReason, Refutation, RefutationReason, StatedSet, Steps,
};
use crate::error::Result;
use crate::game::{CellSet, Model};
use crate::graph::{edge, ends, rows_of, twin_classes, vertices_of};
use crate::spec::{Cell, Game, Player};

pub(super) struct Lemmas<'a> {
    steps: &'a Steps,
    model: Model,
    /// The links from an arena to itself, by their permutations.
    symmetries: FxHashMap<(Id<Arena>, String), Label>,
    /// The refutations by the potential, by their cores and bounds.
    potentials: FxHashMap<(Id<Arena>, StatedSet, u64), Label>,
}

fn mask(cells: &StatedSet) -> CellSet {
    cells.iter().collect()
}

/// The twins of the two sets, among the vertices that have a free edge.
fn twins(red: &StatedSet, free: &StatedSet) -> String {
    let (red, free, mut classes) = (mask(red), mask(free), Vec::new());
    let layers = [&rows_of(red)[..], &rows_of(free)[..]];
    let keep = |class| classes.push(bits(class).collect());
    twin_classes(vertices_of(free), &layers, keep);
    words::twins(classes)
}

fn inverse(permutation: &Permutation) -> String {
    let images = permutation.images();
    words::vertices((0..images.len()).sorted_by_key(|&v| images[v]))
}

impl<'a> Lemmas<'a> {
    pub fn new(steps: &'a Steps, game: &Game, budget: &Budget) -> Result<Self> {
        Ok(Self {
            steps,
            model: Model::try_new(game, budget)?,
            symmetries: FxHashMap::default(),
            potentials: FxHashMap::default(),
        })
    }

    fn gain(&self, link: &Link, budget: &Budget) -> Result<u64> {
        let Some(cell) = link.cell else {
            return Ok(0);
        };
        let red = mask(&self.steps.get(link.from)?.red);
        let poll = &mut PollCounter::new(budget);
        Ok((self.model.targets()).try_count_through(&red, Cell::new(cell), poll)?)
    }

    pub fn link(&self, link: &Link, out: &mut StepWriter) -> Result<Label> {
        let (from, to) = (out.label(link.from)?, out.label(link.to)?);
        let step = words::edges(link.cell.map(ends));
        let images = words::vertices(link.permutation.images().iter().map(|&v| v.into()));
        let gain = self.gain(link, out.budget())?;
        out.step(format!("link {from} {step} {images} {to} {gain}"))
    }

    fn symmetry(&mut self, key: (Id<Arena>, String), out: &mut StepWriter) -> Result<Label> {
        if let Some(&link) = self.symmetries.get(&key) {
            return Ok(link);
        }
        let (arena, images) = (out.label(key.0)?, &key.1);
        let link = out.step(format!("link {arena} {NOTHING} {images} {arena} 0"))?;
        self.symmetries.insert(key, link);
        Ok(link)
    }

    /// The claims that a plan withstands.
    fn claims(&self, mut plan: &'a Plan) -> Result<u32> {
        loop {
            match plan.reason {
                PlanReason::Image { plan: original, .. } => plan = self.steps.get(original)?,
                PlanReason::Waiting { claims, .. } => return Ok(claims),
                _ => return Ok(0),
            }
        }
    }

    /// Smallest zone first, since the checker branches on the first.
    fn plans(&self, plans: &[Id<Plan>], out: &StepWriter) -> Result<String> {
        let size = |&id: &Id<Plan>| self.steps.get(id).map_or(0, |plan| plan.zone.len());
        let plans = plans.iter().copied().sorted_by_key(size);
        (plans.map(|id| out.label(id))).process_results(|all| spaced(all))
    }

    pub fn plan(&mut self, plan: &'a Plan, out: &mut StepWriter) -> Result<Label> {
        let mut by_symmetry = |images, plans: &[Id<Plan>]| -> Result<String> {
            let link = self.symmetry((plan.arena, images), out)?;
            Ok(format!("link {link}{}", self.plans(plans, out)?))
        };
        let reason = match &plan.reason {
            PlanReason::FreeZone => "greedy".to_owned(),
            PlanReason::Image { plan, symmetry } => by_symmetry(inverse(symmetry), &[*plan])?,
            PlanReason::Waiting { plans, .. } => by_symmetry(NOTHING.to_owned(), plans)?,
            PlanReason::Move { link, plans } => {
                format!("link {}{}", out.label(*link)?, self.plans(plans, out)?)
            }
        };
        let (arena, zone) = (out.label(plan.arena)?, words::cells(&plan.zone));
        let (claims, least) = (self.claims(plan)?, plan.least);
        out.step(format!("plan {arena} {zone} {claims} {least} {reason}"))
    }

    /// An answer's link and refutation. One that rests on the potential gets a step of its own.
    fn reply(
        &mut self,
        answer: &Answer,
        whole: &Refutation,
        out: &mut StepWriter,
    ) -> Result<String> {
        let label = out.label(answer.link)?;
        if let Some(refutation) = answer.refutation {
            return Ok(format!("{label} {}", out.label(refutation)?));
        }
        let link = self.steps.get(answer.link)?;
        let images = link.permutation.images();
        let image = |v: usize| images.get(v).map_or(v, |&image| image.into());
        let core = whole.core.iter().map(ends);
        let core: StatedSet = core.map(|(u, v)| edge(image(u), image(v))).collect();
        let core = &core & &self.steps.get(link.to)?.open;
        let most = whole.most - self.gain(link, out.budget())?;
        let key = (link.to, core, most);
        if !self.potentials.contains_key(&key) {
            let (arena, core) = (out.label(link.to)?, words::cells(&key.1));
            let bias = self.model.game().bias().of(Player::Blue);
            let step = format!("refutation {arena} {core} {bias} {most} potential");
            self.potentials.insert(key.clone(), out.step(step)?);
        }
        Ok(format!("{label} {}", self.potentials[&key]))
    }

    pub fn refutation(&mut self, step: &Refutation, out: &mut StepWriter) -> Result<Label> {
        let reason = match &step.reason {
            RefutationReason::Ceiling(ceiling) => return out.label(*ceiling),
            RefutationReason::Image {
                refutation,
                symmetry,
            } => {
                let link = self.symmetry((step.arena, inverse(symmetry)), out)?;
                format!("link {link} {}", out.label(*refutation)?)
            }
            RefutationReason::Moves(answers) => {
                let arena = self.steps.get(step.arena)?;
                let twins = twins(&arena.red, &(&arena.open - &step.core));
                let replies = answers.iter().map(|answer| self.reply(answer, step, out));
                let replies = replies.process_results(|all| spaced(all))?;
                format!("replies {twins}{replies}")
            }
        };
        let (arena, core, most) = (out.label(step.arena)?, words::cells(&step.core), step.most);
        out.step(format!("refutation {arena} {core} 0 {most} {reason}"))
    }

    pub fn ceiling(&self, step: &Ceiling, out: &mut StepWriter) -> Result<Label> {
        let reason = match &step.reason {
            CeilingReason::FewTargets => "few".to_owned(),
            CeilingReason::Fork { moves, rest } => {
                let arena = self.steps.get(step.arena)?;
                let cited = (moves.iter().chain(rest))
                    .flat_map(|onward| [out.label(onward.link), out.label(onward.ceiling)]);
                let cited = cited.process_results(|all| spaced(all))?;
                format!("fork {}{cited}", twins(&arena.red, &arena.open))
            }
        };
        let (arena, most) = (out.label(step.arena)?, step.most);
        out.step(format!("ceiling {arena} {most} {reason}"))
    }

    /// A position becomes a plan or a refutation of the arena that holds it.
    pub fn position(&self, node: &Node, out: &mut StepWriter) -> Result<Label> {
        let Node { state, bound, .. } = node;
        let claims = match state.clock {
            Clock::Turn {
                mover: Player::Blue,
                due,
                ..
            } => due,
            _ => 0,
        };
        let poll = &mut PollCounter::new(out.budget());
        let score = self.model.targets().try_count(&mask(&state.red), poll)?;
        match (&node.reason, *bound) {
            (NodeReason::Plans { link, plans }, Verdict::AtLeast(k)) if k > score => {
                let arena = out.label(self.steps.get(*link)?.from)?;
                let (zone, least) = (words::cells(&state.free), k - score);
                let reason = format!("link {}{}", out.label(*link)?, self.plans(plans, out)?);
                out.step(format!("plan {arena} {zone} {claims} {least} {reason}"))
            }
            (NodeReason::Refutation { link, refutation }, Verdict::Below(k)) => {
                let from = self.steps.get(*link)?.from;
                let core = words::cells(&(&self.steps.get(from)?.open - &state.free));
                let (arena, most) = (out.label(from)?, k - 1 - score);
                let why = format!("link {} {}", out.label(*link)?, out.label(*refutation)?);
                out.step(format!("refutation {arena} {core} {claims} {most} {why}"))
            }
            // The game is over.
            (NodeReason::Settled, Verdict::Below(k)) => {
                let (red, free) = (words::cells(&state.red), words::cells(&state.free));
                let arena = out.step(format!("arena {red} {free}"))?;
                out.step(format!("ceiling {arena} {} few", k - 1 - score))
            }
            (_, Verdict::AtLeast(k)) if k <= score => {
                let red = words::cells(&state.red);
                let arena = out.step(format!("arena {red} {NOTHING}"))?;
                let link = out.step(format!("link {arena} {NOTHING} {NOTHING} {arena} 0"))?;
                out.step(format!("plan {arena} {NOTHING} {claims} 0 link {link}"))
            }
            _ => Err(impossible()),
        }
    }
}
