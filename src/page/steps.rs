//! A certificate's steps, as the page reads them.

use itertools::Itertools;
use serde_json::{Value, json};

use crate::bounds::Verdict;
use crate::certificate::{
    Answer, Branch, Ceiling, CeilingReason, Citation, Clock, Node, NodeReason, Onward, Plan,
    PlanReason, Refutation, RefutationReason, RelevanceReason, RelevanceRefutation, StatedSet,
    Step,
};

pub(super) fn step_data(step: &Step) -> Value {
    match step {
        Step::Node(node) => position(node),
        Step::Arena(arena) => json!({
            "kind": "arena",
            "red": hex(&arena.red),
            "open": hex(&arena.open),
            "rounds": arena.rounds,
        }),
        Step::Link(link) => json!({
            "kind": "link",
            "from": link.from,
            "cell": link.cell,
            "images": link.permutation.images(),
            "to": link.to,
        }),
        Step::Plan(step) => plan(step),
        Step::Refutation(step) => refutation(step),
        Step::RelevancePlan(plan) => json!({
            "kind": "relevance plan",
            "needs": hex(&plan.needs),
            "zone": hex(&plan.zone),
            "least": plan.least,
            "cell": plan.cell,
            "plans": plan.plans,
        }),
        Step::RelevanceRefutation(refutation) => relevance_refutation(refutation),
        Step::Automorphism(step) => json!({ "kind": "automorphism", "images": step.images }),
        Step::RelevanceImage(image) => json!({
            "kind": "relevance image",
            "step": image.lemma.number(),
            "automorphism": image.automorphism,
        }),
        Step::Ceiling(step) => ceiling(step),
        // No position rests on these.
        Step::HubGraph(_)
        | Step::HubPlan(_)
        | Step::Remainder(_)
        | Step::HubClaim(_)
        | Step::Gadget(_)
        | Step::Invariant(_) => Value::Null,
    }
}

fn citation(citation: &Citation) -> Value {
    json!({ "step": citation.node, "images": citation.permutation.images() })
}

fn position(node: &Node) -> Value {
    let state = &node.state;
    let reason = match &node.reason {
        NodeReason::Settled => json!({ "by": "settled" }),
        NodeReason::Moves {
            symmetries,
            branches,
        } => {
            let branch = |Branch { cell, next }: &Branch| json!({ "cell": cell, "next": next.as_ref().map(citation) });
            let branches = branches.iter().map(branch).collect_vec();
            let symmetries = symmetries.iter().map(|s| s.images()).collect_vec();
            json!({ "by": "moves", "symmetries": symmetries, "branches": branches })
        }
        NodeReason::Same(same) => json!({ "by": "same", "next": citation(same) }),
        NodeReason::Plans { link, plans } => {
            json!({ "by": "plans", "link": link, "plans": plans })
        }
        NodeReason::Refutation { link, refutation } => {
            json!({ "by": "refutation", "link": link, "step": refutation })
        }
        NodeReason::RelevancePlans(plans) => json!({ "by": "relevance plans", "plans": plans }),
        NodeReason::RelevanceRefutation(step) => {
            json!({ "by": "relevance refutation", "step": step })
        }
    };
    let clock = match state.clock {
        Clock::Turn { mover, due, rounds } => {
            json!({ "mover": mover.to_string(), "due": due, "rounds": rounds })
        }
        Clock::Time(time) => json!({ "time": time }),
    };
    let (side, bound) = match node.bound {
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

fn plan(plan: &Plan) -> Value {
    let reason = match &plan.reason {
        PlanReason::Move { link, plans } => json!({ "by": "move", "link": link, "plans": plans }),
        PlanReason::Waiting { claims, plans } => {
            json!({ "by": "waiting", "claims": claims, "plans": plans })
        }
        PlanReason::FreeZone => json!({ "by": "free zone" }),
        PlanReason::Image { plan, symmetry } => {
            json!({ "by": "image", "step": plan, "images": symmetry.images() })
        }
    };
    json!({
        "kind": "plan",
        "arena": plan.arena,
        "zone": hex(&plan.zone),
        "least": plan.least,
        "reason": reason,
    })
}

fn refutation(refutation: &Refutation) -> Value {
    let reason = match &refutation.reason {
        RefutationReason::Moves(answers) => {
            let answer = |one: &Answer| json!({ "link": one.link, "step": one.refutation });
            json!({ "by": "moves", "answers": answers.iter().map(answer).collect_vec() })
        }
        RefutationReason::Ceiling(step) => json!({ "by": "ceiling", "step": step }),
        RefutationReason::Image {
            refutation,
            symmetry,
        } => json!({ "by": "image", "step": refutation, "images": symmetry.images() }),
    };
    json!({
        "kind": "refutation",
        "arena": refutation.arena,
        "core": hex(&refutation.core),
        "most": refutation.most,
        "reason": reason,
    })
}

fn ceiling(ceiling: &Ceiling) -> Value {
    let reason = match &ceiling.reason {
        CeilingReason::FewTargets => json!({ "by": "few targets" }),
        CeilingReason::Fork { moves, rest } => {
            let onward = |next: &Onward| json!({ "link": next.link, "step": next.ceiling });
            let moves = moves.iter().map(onward).collect_vec();
            json!({ "by": "fork", "moves": moves, "rest": rest.as_ref().map(onward) })
        }
    };
    json!({
        "kind": "ceiling",
        "arena": ceiling.arena,
        "most": ceiling.most,
        "reason": reason,
    })
}

fn relevance_refutation(refutation: &RelevanceRefutation) -> Value {
    let reason = match &refutation.reason {
        RelevanceReason::Replies(replies) => json!({ "by": "replies", "steps": replies }),
        RelevanceReason::Pairing(pairs) => json!({ "by": "pairing", "pairs": pairs }),
        RelevanceReason::Potential => json!({ "by": "potential" }),
    };
    json!({
        "kind": "relevance refutation",
        "core": hex(&refutation.core),
        "zone": hex(&refutation.zone),
        "most": refutation.most,
        "reason": reason,
    })
}

/// The number whose bit `i` says whether the set has cell `i`.
fn hex(set: &StatedSet) -> String {
    let words = set.words().iter().rev();
    let digits = words.map(|word| format!("{word:016x}")).join("");
    format!("0x{:0>1}", digits.trim_start_matches('0'))
}
