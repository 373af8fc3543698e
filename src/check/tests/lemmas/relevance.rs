//! Each condition on relevance-zone plans and refutations, broken alone.

use super::*;
use crate::certificate::{RelevancePlan, RelevanceReason, RelevanceRefutation};

fn relevance_plan(
    needs: &str,
    zone: &str,
    name: &str,
    plans: &[Id<RelevancePlan>],
) -> RelevancePlan {
    let (cell, plans) = (set(name).iter().next(), plans.to_vec());
    RelevancePlan {
        needs: set(needs),
        zone: set(zone),
        least: 1,
        cell,
        plans,
    }
}

fn relevance_refutation(core: &str, zone: &str, reason: RelevanceReason) -> RelevanceRefutation {
    RelevanceRefutation {
        core: set(core),
        zone: set(zone),
        most: 0,
        reason,
    }
}

#[test]
fn relevance_plans() {
    let mut t = Trial::new(listed(4, "ab ac", ""));
    let last = relevance_plan("a", "ab", "b", &[]);
    t.breaks(&last, |p| p.zone = set("b"), Flaw::OutsideArena);
    t.breaks(&last, |p| p.zone = set("abe"), Flaw::OutsideArena);
    t.breaks(&last, |p| p.zone = set("a"), Flaw::MoveOutsideZone);
    t.breaks(&last, |p| p.cell = None, Flaw::SmallGain);
    let plans = [last.clone(), relevance_plan("a", "ac", "c", &[])].map(|plan| t.accepts(&plan));
    let first = relevance_plan("", "abcd", "a", &plans);
    t.breaks(&first, |p| p.least = 2, Flaw::WeakBound);
    t.breaks(&first, |p| p.zone = set("ab"), Flaw::NotInside);
    t.breaks(&first, |p| p.cell = Some(cell("d")), Flaw::NotInside);
    t.breaks(&first, |p| p.plans.truncate(1), Flaw::Blockable);

    let wins = node(
        "a",
        "bc",
        Blue,
        AtLeast(1),
        NodeReason::RelevancePlans(plans.to_vec()),
    );
    t.breaks(&wins, |n| n.state.free = set("b"), Flaw::NotInside);
    t.breaks(&wins, |n| n.bound = AtLeast(2), Flaw::WeakBound);
    t.breaks(
        &wins,
        |n| n.reason = NodeReason::RelevancePlans(Vec::new()),
        Flaw::Blockable,
    );

    Trial::new(listed(3, "ab", "ac")).rejects(last.clone(), Flaw::NoRelevanceLemmas);
    Trial::new(fork_board().rules(Rules::MakerMaker)).rejects(last.clone(), Flaw::NoLemmas);
    let mut bounded = Trial::new(fork_board().rounds(1));
    let mut late = node(
        "a",
        "b",
        Red,
        AtLeast(1),
        NodeReason::RelevancePlans(vec![bounded.accepts(&last)]),
    );
    late.state.clock = turn(Red, 1, Some(0));
    bounded.rejects(late, Flaw::NoRelevanceLemmas);
}

#[test]
fn a_cell_has_as_many_partners_as_blue_has_claims() {
    let star = |leaves| RelevanceReason::Pairing((1..=leaves).map(|leaf| (0, leaf)).collect());
    let board = |bias| listed(4, "ab ac", "").bias(Bias::new(1, bias).unwrap());
    let paired = relevance_refutation("", "abcd", star(2));
    Trial::new(board(1)).rejects(paired.clone(), Flaw::BadPairs);
    let mut t = Trial::new(board(2));
    t.breaks(&paired, |r| r.reason = star(3), Flaw::BadPairs);
    t.breaks(&paired, |r| r.reason = star(1), Flaw::Unpaired);
    let twice = RelevanceReason::Pairing(vec![(0, 1), (0, 2), (3, 3)]);
    t.breaks(&paired, |r| r.reason = twice, Flaw::BadPairs);
}

#[test]
fn relevance_refutations_hold_in_shorter_games_but_not_in_others() {
    let paired = relevance_refutation("", "ab", RelevanceReason::Pairing(vec![(0, 1)]));
    let board = || listed(3, "ab", "");
    for (game, rounds) in [
        (board().rules(Rules::MakerMaker), None),
        (board().rounds(2), Some(2)),
    ] {
        let mut t = Trial::new(game);
        let mut loses = node(
            "",
            "abc",
            Red,
            Below(1),
            NodeReason::RelevanceRefutation(t.accepts(&paired)),
        );
        loses.state.clock = turn(Red, 1, rounds);
        t.breaks(
            &loses,
            |n| (n.state.red, n.state.free) = (set("a"), set("bc")),
            Flaw::NotInside,
        );
    }
    let doubled = board()
        .rules(Rules::MakerMaker)
        .bias(Bias::new(2, 1).unwrap());
    for game in [
        doubled,
        board().rules(Rules::AvoiderEnforcer),
        board().rules(Rules::OwnBan),
    ] {
        Trial::new(game).rejects(paired.clone(), Flaw::NoLemmas);
    }
}

#[test]
fn relevance_refutations() {
    let mut t = Trial::new(listed(3, "ab", ""));
    let pairs = |pairs: &[(CellNumber, CellNumber)]| RelevanceReason::Pairing(pairs.to_vec());
    let paired = relevance_refutation("", "ab", pairs(&[(0, 1)]));
    t.breaks(&paired, |r| r.zone = set("a"), Flaw::BadPairs);
    t.breaks(&paired, |r| r.reason = pairs(&[(0, 0)]), Flaw::BadPairs);
    t.breaks(
        &paired,
        |r| r.reason = pairs(&[(0, 1), (1, 0)]),
        Flaw::BadPairs,
    );
    t.breaks(&paired, |r| r.reason = pairs(&[]), Flaw::Unpaired);
    t.breaks(
        &relevance_refutation("", "ab", RelevanceReason::Potential),
        |r| r.zone = set("a"),
        Flaw::LargePotential,
    );

    let taken = |t: &mut Trial, core| {
        t.accepts(&relevance_refutation(
            core,
            core,
            RelevanceReason::Potential,
        ))
    };
    let [a, b, both] = ["a", "b", "ab"].map(|core| taken(&mut t, core));
    let weak = t.accepts(&RelevanceRefutation {
        most: 1,
        ..relevance_refutation("", "", RelevanceReason::Potential)
    });
    let by = |replies: &[_]| RelevanceReason::Replies(replies.to_vec());
    let replies = relevance_refutation("", "ab", by(&[a, b]));
    t.breaks(&replies, |r| r.reason = by(&[a]), Flaw::Escapable);
    t.breaks(&replies, |r| r.reason = by(&[a, b, both]), Flaw::LongReply);
    t.breaks(&replies, |r| r.reason = by(&[weak]), Flaw::WeakBound);
    t.breaks(&replies, |r| r.zone = set("a"), Flaw::NotInside);
    t.rejects(relevance_refutation("", "", by(&[])), Flaw::Escapable);

    let loses = node("a", "b", Blue, Below(1), NodeReason::RelevanceRefutation(b));
    t.breaks(
        &loses,
        |n| n.state.clock = turn(Red, 1, None),
        Flaw::LongReply,
    );
    t.breaks(
        &loses,
        |n| n.reason = NodeReason::RelevanceRefutation(a),
        Flaw::NotInside,
    );
    t.breaks(&loses, |n| n.bound = AtLeast(1), Flaw::WeakBound);

    // Relevance-zone lemmas know only the targets inside the host.
    let mut t = Trial::new(graph(3, "K3").host("P3".parse().unwrap()));
    let none = NodeReason::RelevanceRefutation(taken(&mut t, ""));
    let hosted = node("01 12", "", Red, Below(1), none);
    t.breaks(&hosted, |n| n.state.free = set("02"), Flaw::OffBoard);
}
