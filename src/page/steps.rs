//! A certificate's steps, as the page reads them.

use itertools::Itertools;
use serde_json::{Value, json};

use crate::bounds::Verdict;
use crate::certificate::{
    Answer, Branch, Ceiling, CeilingReason, Citation, Clock, Id, Node, NodeReason, Onward, Plan,
    PlanReason, Refutation, RefutationReason, RelevanceReason, RelevanceRefutation, StatedSet,
    Step,
};

/// The step as JSON, and the numbers of the steps that it cites.
pub(super) fn step_data(step: &Step) -> (Value, Vec<u32>) {
    let mut cited = CitedSteps::default();
    (cited.step(step), cited.0)
}

#[derive(Default)]
struct CitedSteps(Vec<u32>);

impl CitedSteps {
    fn id<T>(&mut self, id: Id<T>) -> u32 {
        self.0.push(id.number());
        id.number()
    }

    fn ids<T>(&mut self, ids: &[Id<T>]) -> Vec<u32> {
        ids.iter().map(|&id| self.id(id)).collect()
    }

    fn step(&mut self, step: &Step) -> Value {
        match step {
            Step::Node(node) => self.position(node),
            Step::Arena(arena) => json!({
                "kind": "arena",
                "red": hex(&arena.red),
                "open": hex(&arena.open),
                "rounds": arena.rounds,
            }),
            Step::Link(link) => json!({
                "kind": "link",
                "from": self.id(link.from),
                "cell": link.cell,
                "images": link.permutation.images(),
                "to": self.id(link.to),
            }),
            Step::Plan(plan) => self.plan(plan),
            Step::Refutation(refutation) => self.refutation(refutation),
            Step::RelevancePlan(plan) => json!({
                "kind": "wide plan",
                "needs": hex(&plan.needs),
                "zone": hex(&plan.zone),
                "least": plan.least,
                "cell": plan.cell,
                "plans": self.ids(&plan.plans),
            }),
            Step::RelevanceRefutation(refutation) => self.wide_refutation(refutation),
            Step::Ceiling(ceiling) => self.ceiling(ceiling),
            Step::HubGraph(_) | Step::HubPlan(_) | Step::Remainder(_) | Step::HubClaim(_) => {
                unreachable!("a proof with hubs is refused before its steps are written")
            }
        }
    }

    fn citation(&mut self, citation: &Citation) -> Value {
        json!({ "step": self.id(citation.node), "images": citation.permutation.images() })
    }

    fn position(
        &mut self,
        Node {
            state,
            bound,
            reason,
        }: &Node,
    ) -> Value {
        let reason = match reason {
            NodeReason::Settled => json!({ "by": "settled" }),
            NodeReason::Moves {
                symmetries,
                branches,
            } => {
                let branch = |Branch { cell, next }: &Branch| json!({ "cell": cell, "next": next.as_ref().map(|next| self.citation(next)) });
                let branches = branches.iter().map(branch).collect_vec();
                let symmetries = symmetries.iter().map(|s| s.images()).collect_vec();
                json!({ "by": "moves", "symmetries": symmetries, "branches": branches })
            }
            NodeReason::Same(same) => json!({ "by": "same", "next": self.citation(same) }),
            NodeReason::Plans { link, plans } => {
                json!({ "by": "plans", "link": self.id(*link), "plans": self.ids(plans) })
            }
            NodeReason::Refutation { link, refutation } => {
                json!({ "by": "refutation", "link": self.id(*link), "step": self.id(*refutation) })
            }
            NodeReason::RelevancePlans(plans) => {
                json!({ "by": "wide plans", "plans": self.ids(plans) })
            }
            NodeReason::RelevanceRefutation(step) => {
                json!({ "by": "wide refutation", "step": self.id(*step) })
            }
        };
        let clock = match state.clock {
            Clock::Turn { mover, due, rounds } => {
                json!({ "mover": mover.to_string(), "due": due, "rounds": rounds })
            }
            Clock::Time(time) => json!({ "time": time }),
        };
        let (side, bound) = match *bound {
            Verdict::AtLeast(least) => ("red", least),
            Verdict::Below(k) => ("blue", k.saturating_sub(1)),
        };
        json!({
            "kind": "position",
            "red": hex(&state.red),
            "blue": hex(&state.blue),
            "free": hex(&state.free),
            "clock": clock,
            "side": side,
            "bound": bound,
            "reason": reason,
        })
    }

    fn plan(&mut self, plan: &Plan) -> Value {
        let reason = match &plan.reason {
            PlanReason::Move { link, plans } => {
                json!({ "by": "move", "link": self.id(*link), "plans": self.ids(plans) })
            }
            PlanReason::Waiting { claims, plans } => {
                json!({ "by": "waiting", "claims": claims, "plans": self.ids(plans) })
            }
            PlanReason::FreeZone => json!({ "by": "free zone" }),
            PlanReason::Image { plan, symmetry } => {
                json!({ "by": "image", "step": self.id(*plan), "images": symmetry.images() })
            }
        };
        json!({
            "kind": "plan",
            "arena": self.id(plan.arena),
            "zone": hex(&plan.zone),
            "least": plan.least,
            "reason": reason,
        })
    }

    fn refutation(&mut self, refutation: &Refutation) -> Value {
        let reason = match &refutation.reason {
            RefutationReason::Moves(answers) => {
                let answer = |&Answer { link, refutation }: &Answer| json!({ "link": self.id(link), "step": refutation.map(|id| self.id(id)) });
                json!({ "by": "moves", "answers": answers.iter().map(answer).collect_vec() })
            }
            RefutationReason::Ceiling(step) => json!({ "by": "ceiling", "step": self.id(*step) }),
            RefutationReason::Image {
                refutation,
                symmetry,
            } => {
                json!({ "by": "image", "step": self.id(*refutation), "images": symmetry.images() })
            }
        };
        json!({
            "kind": "refutation",
            "arena": self.id(refutation.arena),
            "core": hex(&refutation.core),
            "most": refutation.most,
            "reason": reason,
        })
    }

    fn ceiling(&mut self, ceiling: &Ceiling) -> Value {
        let reason = match &ceiling.reason {
            CeilingReason::FewTargets => json!({ "by": "few targets" }),
            CeilingReason::Fork { moves, rest } => {
                let mut onward = |&Onward { link, ceiling }: &Onward| json!({ "link": self.id(link), "step": self.id(ceiling) });
                let moves = moves.iter().map(&mut onward).collect_vec();
                json!({ "by": "fork", "moves": moves, "rest": rest.as_ref().map(onward) })
            }
        };
        json!({
            "kind": "ceiling",
            "arena": self.id(ceiling.arena),
            "most": ceiling.most,
            "reason": reason,
        })
    }

    fn wide_refutation(&mut self, refutation: &RelevanceRefutation) -> Value {
        let reason = match &refutation.reason {
            RelevanceReason::Replies(replies) => {
                json!({ "by": "replies", "steps": self.ids(replies) })
            }
            RelevanceReason::Pairing(pairs) => json!({ "by": "pairing", "pairs": pairs }),
            RelevanceReason::Potential => json!({ "by": "potential" }),
        };
        json!({
            "kind": "wide refutation",
            "core": hex(&refutation.core),
            "zone": hex(&refutation.zone),
            "most": refutation.most,
            "reason": reason,
        })
    }
}

/// The number whose bit `i` says whether the set has cell `i`.
fn hex(set: &StatedSet) -> String {
    let words = set.words().iter().rev();
    let digits = words.map(|word| format!("{word:016x}")).join("");
    format!("0x{:0>1}", digits.trim_start_matches('0'))
}
