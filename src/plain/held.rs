//! The accepted steps of one game, and which of them a claim rests on.

use super::lines::impossible;
use crate::bounds::Verdict;
use crate::certificate::{
    Arena, Ceiling, CeilingReason, HubGraph, HubPlan, HubReason, Id, Link, Node, NodeReason, Plan,
    PlanReason, Refutation, RefutationReason, Remainder, Step,
};
use crate::error::{Error, Result, naming, refuse};

#[derive(Default)]
pub(super) struct Held {
    pub(super) steps: Vec<Step>,
    pub(super) claims: Vec<Id<Node>>,
}

/// A kind of step.
pub(super) trait Kind {
    fn of(step: &Step) -> Option<&Self>;
}

macro_rules! kinds {
    ($($kind:ident),*) => {$(
        impl Kind for $kind {
            fn of(step: &Step) -> Option<&Self> {
                match step {
                    Step::$kind(step) => Some(step),
                    _ => None,
                }
            }
        }
    )*};
}

kinds!(
    Node, Arena, Link, Plan, Refutation, Ceiling, HubGraph, HubPlan, Remainder
);

impl Held {
    pub(super) fn get<K: Kind>(&self, id: Id<K>) -> Result<&K> {
        (self.steps.get(id.number() as usize).and_then(K::of)).ok_or_else(impossible)
    }

    /// The step that claims exactly this bound.
    pub(super) fn claim_of(&self, bound: Verdict) -> Result<u32> {
        let by_node = (self.claims.iter())
            .find(|&&claim| self.get(claim).is_ok_and(|node| node.bound == bound));
        let by_hubs = self.steps.iter().position(
            |step| matches!(step, Step::HubClaim(claim) if Verdict::AtLeast(claim.least) == bound),
        );
        let by_hubs = by_hubs.map(|number| number as u32);
        (by_node.map(|claim| claim.number()).or(by_hubs)).ok_or_else(impossible)
    }

    /// The numbers of `root` and the steps that it rests on, in order.
    pub(super) fn beneath(&self, root: u32) -> Result<Vec<u32>> {
        let mut is_needed = vec![false; root as usize + 1];
        is_needed[root as usize] = true;
        for number in (0..is_needed.len()).rev() {
            if is_needed[number] {
                for cited in cited_by(&self.steps[number])? {
                    // A citation that the checker had no need to follow may be anything.
                    if let Some(flag) = is_needed[..number].get_mut(cited as usize) {
                        *flag = true;
                    }
                }
            }
        }
        Ok((0..=root).filter(|&n| is_needed[n as usize]).collect())
    }
}

fn numbers<T>(first: Option<u32>, others: &[Id<T>]) -> Vec<u32> {
    let others = others.iter().map(|id| id.number());
    first.into_iter().chain(others).collect()
}

fn cited_by(step: &Step) -> Result<Vec<u32>> {
    let (subject, cited) = match step {
        Step::Arena(_) | Step::HubGraph(_) => (None, Vec::new()),
        Step::Link(link) => (Some(link.from.number()), vec![link.to.number()]),
        Step::Node(node) => (None, cited_by_node(node)?),
        Step::Plan(plan) => (
            Some(plan.arena.number()),
            match &plan.reason {
                PlanReason::Move { link, plans } => numbers(Some(link.number()), plans),
                PlanReason::FreeZone => Vec::new(),
                PlanReason::Image { plan, .. } => vec![plan.number()],
                PlanReason::Waiting { plans, .. } => numbers(None, plans),
            },
        ),
        Step::Refutation(step) => (
            Some(step.arena.number()),
            match &step.reason {
                RefutationReason::Moves(answers) => (answers.iter())
                    .flat_map(|answer| {
                        numbers(Some(answer.link.number()), answer.refutation.as_slice())
                    })
                    .collect(),
                RefutationReason::Image { refutation, .. } => vec![refutation.number()],
                RefutationReason::Ceiling(ceiling) => vec![ceiling.number()],
            },
        ),
        Step::Ceiling(ceiling) => (
            Some(ceiling.arena.number()),
            match &ceiling.reason {
                CeilingReason::FewTargets => Vec::new(),
                CeilingReason::Fork { moves, rest } => (moves.iter().chain(rest))
                    .flat_map(|onward| [onward.link.number(), onward.ceiling.number()])
                    .collect(),
            },
        ),
        Step::HubPlan(plan) => (
            Some(plan.graph.number()),
            match &plan.reason {
                HubReason::Copies => Vec::new(),
                HubReason::Restart(remainder) => vec![remainder.number()],
                HubReason::Move { plan, .. } => vec![plan.number()],
                HubReason::Replies(plans) => numbers(None, plans),
            },
        ),
        Step::Remainder(remainder) => (None, numbers(None, remainder.plan.as_slice())),
        Step::HubClaim(claim) => (None, vec![claim.plan.number()]),
        Step::RelevancePlan(_) | Step::RelevanceRefutation(_) => return Err(impossible()),
    };
    Ok(subject.into_iter().chain(cited).collect())
}

fn cited_by_node(node: &Node) -> Result<Vec<u32>> {
    match &node.reason {
        NodeReason::Settled => Ok(Vec::new()),
        NodeReason::Plans { link, plans } => Ok(numbers(Some(link.number()), plans)),
        NodeReason::Refutation { link, refutation } => Ok(vec![link.number(), refutation.number()]),
        NodeReason::RelevancePlans(_) | NodeReason::RelevanceRefutation(_) => {
            refuse!("a plain proof has no relevance-zone lemmas")
        }
        NodeReason::Moves { .. } | NodeReason::Same(_) => Err(by_positions()),
    }
}

pub(super) fn by_positions() -> Error {
    naming!(BadInput,
        "this proof lists positions, as those of the engine search and of merged jobs do, and a \
         plain proof does not; solve the game with {}",
        "the engine cegar" => "--engine cegar")
}
