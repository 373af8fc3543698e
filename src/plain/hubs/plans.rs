//! Unfolds hub plans.
//!
//! Each citation gets its permutation. Where the stand-in fact or the last edge fact treats two
//! vertices as one, a step `split` says which.

use std::fmt::Display;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::diagram::{Bits, Diagram, Spokes, members};
use super::matching::match_group;
use crate::budget::Budget;
use crate::certificate::{Batch, HubEdge, HubGraph, HubPlan, HubReason, Id, Steps};
use crate::check::HubTerms;
use crate::error::Result;
use crate::graph::ends;
use crate::plain::lines::{Label, StepWriter, impossible};
use crate::plain::words::{self, NOTHING};
use crate::spec::{Game, Player};

/// So many vertices of a group hand their edge to a hub over to idle vertices.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Split {
    joined: Bits,
    /// The two hubs that exclude each other. The edges to the second are handed over.
    span: Bits,
    count: usize,
}

impl Split {
    /// The hub whose edges are handed over.
    fn hub(self) -> usize {
        self.span.ilog2() as usize
    }

    /// Gives the vertices that hand an edge over, and those that take it.
    fn apply(self, diagram: &mut Diagram) -> [Vec<usize>; 2] {
        let (joined, count) = (self.joined, self.count);
        let some = |free| Vec::from_iter(diagram.vertices(Spokes { joined, free }).take(count));
        let (givers, takers) = (some(self.span), some(0));
        for (&giver, &taker) in givers.iter().zip(&takers) {
            diagram.spokes[giver].free &= !(1 << self.hub());
            diagram.spokes[taker].free = 1 << self.hub();
        }
        [givers, takers]
    }
}

pub(in crate::plain) struct HubPlans<'a> {
    pub terms: HubTerms,
    steps: &'a Steps,
    n: usize,
    bias: u32,
    /// The steps that state a plan after some splits.
    splits: FxHashMap<(Id<HubPlan>, Vec<Split>), Label>,
}

impl<'a> HubPlans<'a> {
    pub fn new(steps: &'a Steps, game: &Game, budget: &Budget) -> Result<Self> {
        Ok(Self {
            terms: HubTerms::new(game, budget)?,
            steps,
            n: game.n().unwrap_or_default(),
            bias: game.bias().of(Player::Blue),
            splits: FxHashMap::default(),
        })
    }

    pub fn graph(&self, graph: &HubGraph, out: &mut StepWriter) -> Result<Label> {
        let red = Diagram::new(graph, 0, &[], self.n).red();
        out.step(format!("arena {red} {NOTHING}"))
    }

    fn diagram(&self, plan: &HubPlan) -> Result<Diagram> {
        let graph = self.steps.get(plan.graph)?;
        Ok(Diagram::new(graph, plan.pairs, &plan.batches, self.n))
    }

    /// Blue's claims before Red's next.
    fn claims(&self, plan: &HubPlan) -> u32 {
        match plan.turn {
            0 => 0,
            turn => self.bias - turn + 1,
        }
    }

    /// Writes a step with the graph, score and clean vertices of `plan`.
    fn state(
        &self,
        (plan, zone, claims): (&HubPlan, &Diagram, u32),
        reason: impl Display,
        out: &mut StepWriter,
    ) -> Result<Label> {
        // Room counts Red's vertices too, so that his moves leave it as it is.
        let used = zone.spokes.iter().filter(|spokes| spokes.joined != 0);
        let room = match plan.clean as usize {
            0 => 0,
            clean => clean + used.count(),
        };
        let (arena, least) = (out.label(plan.graph)?, plan.least);
        let rest = format!("{claims} {least} {} {room} {reason}", zone.hubs);
        out.step(format!("hub {arena} {} {rest}", zone.zone()))
    }

    /// The plan of an empty K_m that `plan` gives.
    pub fn start(&self, id: Id<HubPlan>, m: usize, out: &mut StepWriter) -> Result<Label> {
        let plan = self.steps.get(id)?;
        let arena = out.label(plan.graph)?;
        let zone = words::edges((0..m).tuple_combinations());
        let (claims, least, cited) = (self.claims(plan), plan.least, out.label(id)?);
        out.step(format!("plan {arena} {zone} {claims} {least} hubs {cited}"))
    }

    pub fn plan(&mut self, plan: &HubPlan, out: &mut StepWriter) -> Result<Label> {
        let diagram = self.diagram(plan)?;
        let reason = match &plan.reason {
            HubReason::Restart(id) if self.steps.get(*id)?.least > 0 => {
                format!("restart {} {}", self.steps.get(*id)?.n, out.label(*id)?)
            }
            HubReason::Copies | HubReason::Restart(_) => return self.scored(plan, out),
            HubReason::Move {
                edge,
                permutation,
                plan: next,
            } => {
                let (hub, v) = match *edge {
                    HubEdge::Pair(pair) => ends(pair as usize),
                    HubEdge::Spoke { batch, hub } => {
                        let Batch { joined, free, .. } = plan.batches[batch as usize];
                        let vertex = diagram.vertices(Spokes { joined, free }).next();
                        (hub as usize, vertex.ok_or_else(impossible)?)
                    }
                };
                let images = permutation.images();
                let image = |hub: usize| images.get(hub).map_or(hub, |&image| image.into());
                let hubs = (0..diagram.hubs).map(image).collect_vec();
                let after = diagram.with_red((hub, v)).renamed(&hubs);
                let cited = self.cite(&after, &hubs, *next, out)?;
                format!("move {hub}-{v} {}", cited.ok_or_else(impossible)?)
            }
            HubReason::Replies(cited) => self.waiting(plan, &diagram, cited, out)?,
        };
        self.state((plan, &diagram, self.claims(plan)), reason, out)
    }

    /// A graph that has its copies keeps them through each of Blue's claims.
    fn scored(&self, plan: &HubPlan, out: &mut StepWriter) -> Result<Label> {
        let bare = HubPlan {
            clean: 0,
            pairs: 0,
            batches: Vec::new(),
            ..plan.clone()
        };
        let diagram = self.diagram(&bare)?;
        let mut label = self.state((&bare, &diagram, 0), "score", out)?;
        for claims in 1..=self.claims(plan) {
            let reason = format!("wait {NOTHING} {NOTHING} {label}");
            label = self.state((&bare, &diagram, claims), reason, out)?;
        }
        Ok(label)
    }

    fn waiting(
        &mut self,
        plan: &HubPlan,
        diagram: &Diagram,
        cited: &[Id<HubPlan>],
        out: &mut StepWriter,
    ) -> Result<String> {
        let (batches, hubs) = (diagram.batches(), (0..diagram.hubs).collect_vec());
        let steps = self.steps;
        let mut cite = |offer: &Diagram, clean: u32, out: &mut StepWriter| {
            let fitting =
                (cited.iter()).filter(|&&id| steps.get(id).is_ok_and(|next| next.clean <= clean));
            let mut citations = fitting.map(|&id| self.cite(offer, &hubs, id, out));
            citations.find_map(Result::transpose).transpose()
        };
        let elsewhere = cite(diagram, plan.clean.saturating_sub(1), out)?;
        let spokes = batches.iter().flat_map(|batch| {
            members(diagram.spokes[batch[0]].free).map(move |hub| (hub, batch[0]))
        });
        let mut answers = Vec::new();
        for claim in members(diagram.free_pairs).map(ends).chain(spokes) {
            answers.push((claim, cite(&diagram.without(claim), plan.clean, out)?));
        }

        let (twins, elsewhere) = (words::twins(batches), elsewhere.ok_or_else(impossible)?);
        let mut reason = format!("wait {twins} {elsewhere}");
        for &((hub, v), ref answer) in &answers {
            let answer = match answer {
                Some(answer) => answer.clone(),
                None => {
                    // By the last edge fact, the vertex with no other edge stands in.
                    let only = Spokes {
                        free: 1 << hub,
                        ..diagram.spokes[v]
                    };
                    let taker = diagram.vertices(only).next().ok_or_else(impossible)?;
                    let answer = answers.iter().find(|(claim, _)| *claim == (hub, taker));
                    let answer = answer.and_then(|(_, cited)| cited.as_ref());
                    let answer = answer.ok_or_else(impossible)?;
                    let before = diagram.without((hub, taker)).zone();
                    let split = format!("split {hub} {v} {taker} {before} {answer}");
                    let after = (plan, &diagram.without((hub, v)), self.claims(plan) - 1);
                    format!("{NOTHING} {}", self.state(after, split, out)?)
                }
            };
            reason += &format!(" {hub}-{v} {answer}");
        }
        Ok(reason)
    }

    /// The permutation and the step by which `offer` serves a plan, if it does. Its hubs have been
    /// renamed to `hubs`.
    fn cite(
        &mut self,
        offer: &Diagram,
        hubs: &[usize],
        id: Id<HubPlan>,
        out: &mut StepWriter,
    ) -> Result<Option<String>> {
        let plan = self.steps.get(id)?;
        let (graph, mut needs) = (self.steps.get(plan.graph)?, self.diagram(plan)?);
        if needs.free_pairs & !offer.free_pairs != 0 {
            return Ok(None);
        }
        let mut images = hubs.iter().copied().chain(hubs.len()..self.n).collect_vec();
        let mut splits = Vec::new();
        for joined in graph.groups.iter().map(|group| group.0).chain([0]) {
            if match_group(offer, &needs, joined, &mut images) {
                continue;
            }
            let batches = plan.batches.iter().filter(|batch| batch.joined == joined);
            let span = batches.fold(0, |span, batch| span | batch.free);
            if span.count_ones() != 2 || !self.terms.excludes(graph, joined, span)? {
                return Ok(None);
            }
            let with_both = |diagram: &Diagram| {
                let has_both =
                    |spokes: &&Spokes| spokes.joined == joined && spokes.free & span == span;
                diagram.spokes.iter().filter(has_both).count()
            };
            let count = with_both(&needs).saturating_sub(with_both(offer));
            let split = Split {
                joined,
                span,
                count,
            };
            split.apply(&mut needs);
            if !match_group(offer, &needs, joined, &mut images) {
                return Ok(None);
            }
            splits.push(split);
        }
        let label = self.split(id, splits, out)?;
        Ok(Some(format!("{} {label}", words::vertices(images))))
    }

    fn split(
        &mut self,
        id: Id<HubPlan>,
        splits: Vec<Split>,
        out: &mut StepWriter,
    ) -> Result<Label> {
        let key = (id, splits);
        if let Some(&label) = self.splits.get(&key) {
            return Ok(label);
        }
        let plan = self.steps.get(id)?;
        let (mut label, mut diagram) = (out.label(id)?, self.diagram(plan)?);
        for split in &key.1 {
            let before = diagram.zone();
            let ([givers, takers], hub) =
                (split.apply(&mut diagram).map(words::vertices), split.hub());
            let reason = format!("split {hub} {givers} {takers} {before} {NOTHING} {label}");
            label = self.state((plan, &diagram, self.claims(plan)), reason, out)?;
        }
        self.splits.insert(key, label);
        Ok(label)
    }
}
