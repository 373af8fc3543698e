//! The steps beneath a claim, in order.

use super::hubs::HubPlans;
use super::lemmas::{Labels, Lemmas, by_positions};
use super::lines::{Label, Lines, impossible};
use super::words;
use crate::bounds::Verdict;
use crate::certificate::{NodeReason, Remainder, Step, Steps};
use crate::check::{Certified, HubTerms};
use crate::error::{Result, refuse};

/// Writes steps about one game of a certificate, each at most once.
pub(super) struct Unfolder<'a> {
    steps: &'a Steps,
    proved: &'a Certified,
    labels: Labels,
    /// Each is made for the first step that needs it.
    lemmas: Option<Lemmas<'a>>,
    hubs: Option<HubPlans<'a>>,
}

impl<'a> Unfolder<'a> {
    pub(super) fn new(steps: &'a Steps, proved: &'a Certified) -> Self {
        Self {
            steps,
            proved,
            labels: Labels::default(),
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
        steps
            .iter()
            .rev()
            .try_for_each(|(_, step)| check_kind(step))?;
        for (number, step) in steps {
            if !self.labels.0.contains_key(&number)
                && let Some(label) = self.step(step, earlier, lines)?
            {
                self.labels.0.insert(number, label);
            }
        }
        self.labels.0.get(&root).copied().ok_or_else(impossible)
    }

    fn step(
        &mut self,
        step: &'a Step,
        earlier: &mut [Unfolder<'a>],
        lines: &mut Lines,
    ) -> Result<Option<Label>> {
        let (game, labels) = (self.proved.game(), &self.labels);
        if !step.is_about_hubs() {
            let lemmas = match &mut self.lemmas {
                Some(lemmas) => lemmas,
                none => none.insert(Lemmas::new(self.steps, game, lines.budget)?),
            };
            let label = match step {
                Step::Arena(arena) => {
                    let (red, free) = (words::cells(&arena.red), words::cells(&arena.open));
                    lines.step(format_args!("arena {red} {free}"))
                }
                Step::Link(link) => lemmas.link(link, labels, lines),
                Step::Plan(plan) => lemmas.plan(plan, labels, lines),
                Step::Refutation(refutation) => lemmas.refutation(refutation, labels, lines),
                Step::Ceiling(ceiling) => lemmas.ceiling(ceiling, labels, lines),
                Step::Node(node) => lemmas.position(node, labels, lines),
                _ => Err(impossible()),
            };
            return label.map(Some);
        }
        let hubs = match &mut self.hubs {
            Some(hubs) => hubs,
            none => none.insert(HubPlans::new(self.steps, game, lines.budget)?),
        };
        let label = match *step {
            Step::HubGraph(ref graph) => hubs.graph(graph, lines),
            Step::HubPlan(ref plan) => hubs.plan(plan, labels, lines),
            Step::HubClaim(ref claim) => {
                hubs.start(claim.plan, game.n().unwrap_or(0), labels, lines)
            }
            // A restart that gains nothing cites no plan.
            Step::Remainder(Remainder { least: 0, .. }) => return Ok(None),
            Step::Remainder(Remainder {
                n,
                plan: Some(plan),
                ..
            }) => hubs.start(plan, n as usize, labels, lines),
            Step::Remainder(ref remainder) => borrow(remainder, &hubs.terms, earlier, lines),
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
