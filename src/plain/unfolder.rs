//! The steps beneath a claim, in order.

use rustc_hash::FxHashMap;

use super::hubs::HubPlans;
use super::lemmas::{Lemmas, by_positions};
use super::lines::{Label, Lines, StepWriter, impossible};
use super::words;
use crate::bounds::Verdict;
use crate::certificate::{NodeReason, Remainder, Step, Steps};
use crate::check::{Certified, HubTerms};
use crate::error::{Result, refuse};

/// Writes steps about one game of a certificate, each at most once.
pub(super) struct Unfolder<'a> {
    steps: &'a Steps,
    proved: &'a Certified,
    labels: FxHashMap<u32, Label>,
    /// Each is made for the first step that needs it.
    lemmas: Option<Lemmas<'a>>,
    hubs: Option<HubPlans<'a>>,
}

impl<'a> Unfolder<'a> {
    pub(super) fn new(steps: &'a Steps, proved: &'a Certified) -> Self {
        Self {
            steps,
            proved,
            labels: FxHashMap::default(),
            lemmas: None,
            hubs: None,
        }
    }

    /// The plan or refutation of the start position that gives this bound.
    ///
    /// A restart may rest on one of the `earlier` games. That is played on the first vertices of
    /// this one, with the same graphs in force, so its steps hold here as they stand.
    pub(super) fn prove(
        &mut self,
        bound: Verdict,
        earlier: &mut [Unfolder<'a>],
        lines: &mut Lines,
    ) -> Result<Label> {
        let root = self.steps.claim_of(bound).ok_or_else(impossible)?;
        let steps = self.steps.beneath([root]);
        (steps.iter().rev()).try_for_each(|(_, step)| check_kind(step))?;
        for (number, step) in steps {
            if !self.labels.contains_key(&number)
                && let Some(label) = self.step(step, earlier, lines)?
            {
                self.labels.insert(number, label);
            }
        }
        self.labels.get(&root).copied().ok_or_else(impossible)
    }

    fn step(
        &mut self,
        step: &'a Step,
        earlier: &mut [Unfolder<'a>],
        lines: &mut Lines,
    ) -> Result<Option<Label>> {
        let (game, labels) = (self.proved.game(), &self.labels);
        let out = &mut StepWriter { lines, labels };
        if !step.is_about_hubs() {
            let lemmas = match &mut self.lemmas {
                Some(lemmas) => lemmas,
                none => none.insert(Lemmas::new(self.steps, game, out.budget())?),
            };
            let label = match step {
                Step::Arena(arena) => {
                    let (red, free) = (words::cells(&arena.red), words::cells(&arena.open));
                    out.step(format!("arena {red} {free}"))
                }
                Step::Link(link) => lemmas.link(link, out),
                Step::Plan(plan) => lemmas.plan(plan, out),
                Step::Refutation(refutation) => lemmas.refutation(refutation, out),
                Step::Ceiling(ceiling) => lemmas.ceiling(ceiling, out),
                Step::Node(node) => lemmas.position(node, out),
                _ => Err(impossible()),
            };
            return label.map(Some);
        }
        let hubs = match &mut self.hubs {
            Some(hubs) => hubs,
            none => none.insert(HubPlans::new(self.steps, game, out.budget())?),
        };
        let label = match *step {
            Step::HubGraph(ref graph) => hubs.graph(graph, out),
            Step::HubPlan(ref plan) => hubs.plan(plan, out),
            Step::HubClaim(ref claim) => hubs.start(claim.plan, game.n().unwrap_or(0), out),
            // A restart that gains nothing cites no plan.
            Step::Remainder(Remainder { least: 0, .. }) => return Ok(None),
            Step::Remainder(ref remainder) => match remainder.plan {
                Some(plan) => hubs.start(plan, remainder.n as usize, out),
                None => borrow(remainder, &hubs.terms, earlier, lines),
            },
            _ => Err(impossible()),
        };
        label.map(Some)
    }
}

/// Refuses a step that has no plain form.
fn check_kind(step: &Step) -> Result<()> {
    use NodeReason::{Moves, RelevancePlans, RelevanceRefutation, Same};
    match step {
        Step::Node(node) if matches!(node.reason, Moves { .. } | Same(_)) => Err(by_positions()),
        Step::Node(node) if matches!(node.reason, RelevancePlans(_) | RelevanceRefutation(_)) => {
            refuse!("a plain proof has no relevance-zone lemmas")
        }
        _ => Ok(()),
    }
}

/// The plan of the earlier game that a remainder rests on.
fn borrow<'a>(
    remainder: &Remainder,
    terms: &HubTerms,
    earlier: &mut [Unfolder<'a>],
    lines: &mut Lines,
) -> Result<Label> {
    let place = earlier.iter().position(|Unfolder { proved, .. }| {
        proved.bounds().lower >= remainder.least
            && terms.is_remainder(proved.game(), remainder.n as usize)
    });
    let (before, rest) = earlier.split_at_mut(place.ok_or_else(impossible)?);
    let small = &mut rest[0];
    small.prove(Verdict::AtLeast(small.proved.bounds().lower), before, lines)
}
