//! Hands each kind of step to the code that checks it.

use super::checker::Checker;
use super::flaw::{Checked, Flaw, require};
use crate::bounds::Verdict;
use crate::certificate::{
    Arena, Automorphism, Ceiling, Id, Link, Node, Plan, Refutation, RelevanceLemma, RelevancePlan,
    RelevanceRefutation, Step,
};

impl Checker {
    /// Adds the step to the facts, if it follows from them.
    pub(super) fn accept(&mut self, step: &Step) -> Checked {
        self.board().effort.start_record()?;
        match step {
            Step::Node(step) => self.facts.push::<Node>(self.node(step)?),
            Step::Arena(step) => self.facts.push::<Arena>(self.arena(step)?),
            Step::Link(step) => self.facts.push::<Link>(self.link(step)?),
            Step::Plan(step) => self.facts.push::<Plan>(self.plan(step)?),
            Step::Refutation(step) => self.facts.push::<Refutation>(self.refutation(step)?),
            Step::Ceiling(step) => self.facts.push::<Ceiling>(self.ceiling(step)?),
            Step::RelevancePlan(step) => {
                self.facts.push::<RelevancePlan>(self.relevance_plan(step)?)
            }
            Step::RelevanceRefutation(step) => self
                .facts
                .push::<RelevanceRefutation>(self.relevance_refutation(step)?),
            Step::Automorphism(step) => self.facts.push::<Automorphism>(self.automorphism(step)?),
            Step::RelevanceImage(step) => {
                let image = self.relevance_image(step)?;
                match step.lemma {
                    RelevanceLemma::Plan(_) => self.facts.push::<RelevancePlan>(image),
                    RelevanceLemma::Refutation(_) => self.facts.push::<RelevanceRefutation>(image),
                }
            }
            // These have a checker of their own, and only keep their numbers here.
            Step::HubGraph(_)
            | Step::HubPlan(_)
            | Step::Remainder(_)
            | Step::HubClaim(_)
            | Step::Gadget(_)
            | Step::Invariant(_) => self.facts.skip(),
        }
        Ok(())
    }

    /// The bound that `node` gives, which must be about the start position.
    pub(super) fn claim(&self, node: Id<Node>) -> Checked<Verdict> {
        let node = self.facts.get(node)?;
        require(node.state == self.start, Flaw::NotTheStart)?;
        Ok(node.bound)
    }
}
