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
use crate::plain::lemmas::Labels;
use crate::plain::lines::{Label, Lines, impossible};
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

/// The vertices that give an edge, those that take it, and its hub.
struct Handover {
    givers: Vec<usize>,
    takers: Vec<usize>,
    hub: usize,
}

impl Split {
    fn apply(self, diagram: &mut Diagram) -> Handover {
        let Self {
            joined,
            span,
            count,
        } = self;
        let some = |free| Vec::from_iter(diagram.vertices(Spokes { joined, free }).take(count));
        let (givers, takers, hub) = (some(span), some(0), span.ilog2() as usize);
        for (&giver, &taker) in givers.iter().zip(&takers) {
            diagram.spokes[giver].free &= !(1 << hub);
            diagram.spokes[taker].free = 1 << hub;
        }
        Handover {
            givers,
            takers,
            hub,
        }
    }
}

pub(in crate::plain) struct HubPlans<'a> {
    pub(in crate::plain) terms: HubTerms,
    steps: &'a Steps,
    n: usize,
    bias: u32,
    /// The steps that state a plan after some splits.
    splits: FxHashMap<(Id<HubPlan>, Vec<Split>), Label>,
}

impl<'a> HubPlans<'a> {
    pub(in crate::plain) fn new(steps: &'a Steps, game: &Game, budget: &Budget) -> Result<Self> {
        Ok(Self {
            terms: HubTerms::new(game, budget)?,
            steps,
            n: game.n().unwrap_or_default(),
            bias: game.bias().of(Player::Blue),
            splits: FxHashMap::default(),
        })
    }

    pub(in crate::plain) fn graph(&self, graph: &HubGraph, lines: &mut Lines) -> Result<Label> {
        let red = Diagram::new(graph, 0, &[], self.n).red();
        lines.step(format_args!("arena {red} {NOTHING}"))
    }

    fn diagram(&self, plan: &HubPlan) -> Result<Diagram> {
        Ok(Diagram::new(
            self.steps.get(plan.graph)?,
            plan.pairs,
            &plan.batches,
            self.n,
        ))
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
        labels: &Labels,
        lines: &mut Lines,
    ) -> Result<Label> {
        // Room counts Red's vertices too, so that his moves leave it as it is.
        let used = zone.spokes.iter().filter(|spokes| spokes.joined != 0);
        let room = match plan.clean as usize {
            0 => 0,
            clean => clean + used.count(),
        };
        let (arena, least, hubs, zone) =
            (labels.of(plan.graph)?, plan.least, zone.hubs, zone.zone());
        lines.step(format_args!(
            "hub {arena} {zone} {claims} {least} {hubs} {room} {reason}"
        ))
    }

    /// The plan of an empty K_m that `plan` gives.
    pub(in crate::plain) fn start(
        &self,
        id: Id<HubPlan>,
        m: usize,
        labels: &Labels,
        lines: &mut Lines,
    ) -> Result<Label> {
        let plan = self.steps.get(id)?;
        let (arena, zone) = (
            labels.of(plan.graph)?,
            words::edges((0..m).tuple_combinations()),
        );
        let (claims, least, cited) = (self.claims(plan), plan.least, labels.of(id)?);
        lines.step(format_args!(
            "plan {arena} {zone} {claims} {least} hubs {cited}"
        ))
    }

    pub(in crate::plain) fn plan(
        &mut self,
        plan: &HubPlan,
        labels: &Labels,
        lines: &mut Lines,
    ) -> Result<Label> {
        let diagram = self.diagram(plan)?;
        let reason = match &plan.reason {
            HubReason::Restart(id) if self.steps.get(*id)?.least > 0 => {
                format!("restart {} {}", self.steps.get(*id)?.n, labels.of(*id)?)
            }
            HubReason::Copies | HubReason::Restart(_) => return self.scored(plan, labels, lines),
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
                let image = |hub: usize| {
                    permutation
                        .images()
                        .get(hub)
                        .map_or(hub, |&image| image.into())
                };
                let hubs = (0..diagram.hubs).map(image).collect_vec();
                let after = diagram.with_red((hub, v)).renamed(&hubs);
                let cited = self.cite(&after, &hubs, *next, labels, lines)?;
                format!("move {hub}-{v} {}", cited.ok_or_else(impossible)?)
            }
            HubReason::Replies(cited) => self.waiting(plan, &diagram, cited, labels, lines)?,
        };
        self.state((plan, &diagram, self.claims(plan)), reason, labels, lines)
    }

    /// A graph that has its copies keeps them through each of Blue's claims.
    fn scored(&self, plan: &HubPlan, labels: &Labels, lines: &mut Lines) -> Result<Label> {
        let bare = HubPlan {
            clean: 0,
            pairs: 0,
            batches: Vec::new(),
            ..plan.clone()
        };
        let diagram = self.diagram(&bare)?;
        let mut label = self.state((&bare, &diagram, 0), "score", labels, lines)?;
        for claims in 1..=self.claims(plan) {
            let reason = format!("wait {NOTHING} {NOTHING} {label}");
            label = self.state((&bare, &diagram, claims), reason, labels, lines)?;
        }
        Ok(label)
    }

    fn waiting(
        &mut self,
        plan: &HubPlan,
        diagram: &Diagram,
        cited: &[Id<HubPlan>],
        labels: &Labels,
        lines: &mut Lines,
    ) -> Result<String> {
        let (batches, hubs) = (diagram.batches(), (0..diagram.hubs).collect_vec());
        let steps = self.steps;
        let mut cite = |offer: &Diagram, clean: u32, lines: &mut Lines| {
            let fitting =
                (cited.iter()).filter(|&&id| steps.get(id).is_ok_and(|next| next.clean <= clean));
            let mut citations = fitting.map(|&id| self.cite(offer, &hubs, id, labels, lines));
            citations.find_map(Result::transpose).transpose()
        };
        let elsewhere = cite(diagram, plan.clean.saturating_sub(1), lines)?;
        let spokes = batches.iter().flat_map(|batch| {
            members(diagram.spokes[batch[0]].free).map(move |hub| (hub, batch[0]))
        });
        let mut answers = Vec::new();
        for claim in members(diagram.free_pairs).map(ends).chain(spokes) {
            answers.push((claim, cite(&diagram.without(claim), plan.clean, lines)?));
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
                    let answer = answer
                        .and_then(|(_, cited)| cited.as_ref())
                        .ok_or_else(impossible)?;
                    let before = diagram.without((hub, taker)).zone();
                    let split = format!("split {hub} {v} {taker} {before} {answer}");
                    let after = (plan, &diagram.without((hub, v)), self.claims(plan) - 1);
                    format!("{NOTHING} {}", self.state(after, split, labels, lines)?)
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
        labels: &Labels,
        lines: &mut Lines,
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
        let label = self.split(id, splits, labels, lines)?;
        Ok(Some(format!("{} {label}", words::vertices(images))))
    }

    fn split(
        &mut self,
        id: Id<HubPlan>,
        splits: Vec<Split>,
        labels: &Labels,
        lines: &mut Lines,
    ) -> Result<Label> {
        let key = (id, splits);
        if let Some(&label) = self.splits.get(&key) {
            return Ok(label);
        }
        let plan = self.steps.get(id)?;
        let (mut label, mut diagram) = (labels.of(id)?, self.diagram(plan)?);
        for split in &key.1 {
            let before = diagram.zone();
            let Handover {
                givers,
                takers,
                hub,
            } = split.apply(&mut diagram);
            let (givers, takers) = (words::vertices(givers), words::vertices(takers));
            let reason = format!("split {hub} {givers} {takers} {before} {NOTHING} {label}");
            label = self.state((plan, &diagram, self.claims(plan)), reason, labels, lines)?;
        }
        self.splits.insert(key, label);
        Ok(label)
    }
}
