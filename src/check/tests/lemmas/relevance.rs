//! Each condition on relevance-zone plans and refutations, broken alone.

use super::*;
use crate::certificate::RelevanceReason::{self, Pairing, Potential, Replies};
use crate::certificate::{
    Automorphism, RelevanceImage, RelevanceLemma, RelevancePlan, RelevanceRefutation,
};

fn relevance_plan(
    needs: &str,
    zone: &str,
    name: &str,
    plans: &[Id<RelevancePlan>],
) -> RelevancePlan {
    RelevancePlan {
        needs: set(needs),
        zone: set(zone),
        least: 1,
        cell: set(name).iter().next(),
        plans: plans.to_vec(),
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
    t.breaks(&last, |p| p.zone = set("b"), OutsideArena);
    t.breaks(&last, |p| p.zone = set("abe"), OutsideArena);
    t.breaks(&last, |p| p.zone = set("a"), MoveOutsideZone);
    t.breaks(&last, |p| p.cell = None, SmallGain);
    let plans = [last.clone(), relevance_plan("a", "ac", "c", &[])].map(|plan| t.accepts(&plan));
    let first = relevance_plan("", "abcd", "a", &plans);
    t.breaks(&first, |p| p.least = 2, WeakBound);
    t.breaks(&first, |p| p.zone = set("ab"), NotInside);
    t.breaks(&first, |p| p.cell = Some(cell("d")), NotInside);
    t.breaks(&first, |p| p.plans.truncate(1), Blockable);

    let by = NodeReason::RelevancePlans;
    let wins = node("a", "bc", Blue, AtLeast(1), by(plans.to_vec()));
    t.breaks(&wins, with_free("b"), NotInside);
    t.breaks(&wins, |n| n.bound = AtLeast(2), WeakBound);
    t.breaks(&wins, with_reason(by(Vec::new())), Blockable);

    Trial::new(listed(3, "ab", "ac")).rejects(last.clone(), NoRelevanceLemmas);
    Trial::new(fork_board().rules(Rules::MakerMaker)).rejects(last.clone(), NoLemmas);
    let mut bounded = Trial::new(fork_board().rounds(1));
    let mut late = node("a", "b", Red, AtLeast(1), by(vec![bounded.accepts(&last)]));
    late.state.clock = turn(Red, 1, Some(0));
    bounded.rejects(late, NoRelevanceLemmas);
}

#[test]
fn a_cell_has_as_many_partners_as_blue_has_claims() {
    let star = |leaves| Pairing((1..=leaves).map(|leaf| (0, leaf)).collect());
    let board = |bias| listed(4, "ab ac", "").bias(Bias::new(1, bias).unwrap());
    let paired = relevance_refutation("", "abcd", star(2));
    Trial::new(board(1)).rejects(paired.clone(), BadPairs);
    let mut t = Trial::new(board(2));
    t.breaks(&paired, |r| r.reason = star(3), BadPairs);
    t.breaks(&paired, |r| r.reason = star(1), Unpaired);
    let twice = Pairing(vec![(0, 1), (0, 2), (3, 3)]);
    t.breaks(&paired, |r| r.reason = twice, BadPairs);
}

#[test]
fn relevance_refutations_hold_in_shorter_games_but_not_in_others() {
    let paired = relevance_refutation("", "ab", Pairing(vec![(0, 1)]));
    let board = || listed(3, "ab", "");
    for (game, rounds) in [
        (board().rules(Rules::MakerMaker), None),
        (board().rounds(2), Some(2)),
    ] {
        let mut t = Trial::new(game);
        let reason = NodeReason::RelevanceRefutation(t.accepts(&paired));
        let mut loses = node("", "abc", Red, Below(1), reason);
        loses.state.clock = turn(Red, 1, rounds);
        let touched = |n: &mut Node| (n.state.red, n.state.free) = (set("a"), set("bc"));
        t.breaks(&loses, touched, NotInside);
    }
    let doubled = board().bias(Bias::new(2, 1).unwrap());
    let others = [Rules::AvoiderEnforcer, Rules::OwnBan].map(|rules| board().rules(rules));
    for game in others.into_iter().chain([doubled.rules(Rules::MakerMaker)]) {
        Trial::new(game).rejects(paired.clone(), NoLemmas);
    }
}

#[test]
fn relevance_refutations() {
    let mut t = Trial::new(listed(3, "ab", ""));
    let pairs = |pairs: &[(CellNumber, CellNumber)]| Pairing(pairs.to_vec());
    let paired = relevance_refutation("", "ab", pairs(&[(0, 1)]));
    t.breaks(&paired, |r| r.zone = set("a"), BadPairs);
    t.breaks(&paired, |r| r.reason = pairs(&[(0, 0)]), BadPairs);
    t.breaks(&paired, |r| r.reason = pairs(&[(0, 1), (1, 0)]), BadPairs);
    t.breaks(&paired, |r| r.reason = pairs(&[]), Unpaired);
    let light = relevance_refutation("", "ab", Potential);
    t.breaks(&light, |r| r.zone = set("a"), LargePotential);

    let taken = |t: &mut Trial, core| t.accepts(&relevance_refutation(core, core, Potential));
    let [a, b, both] = ["a", "b", "ab"].map(|core| taken(&mut t, core));
    let weak = t.accepts(&RelevanceRefutation {
        most: 1,
        ..relevance_refutation("", "", Potential)
    });
    let by = |replies: &[_]| Replies(replies.to_vec());
    let replies = relevance_refutation("", "ab", by(&[a, b]));
    t.breaks(&replies, |r| r.reason = by(&[a]), Escapable);
    t.breaks(&replies, |r| r.reason = by(&[a, b, both]), LongReply);
    t.breaks(&replies, |r| r.reason = by(&[weak]), WeakBound);
    t.breaks(&replies, |r| r.zone = set("a"), NotInside);
    t.rejects(relevance_refutation("", "", by(&[])), Escapable);

    let loses = node("a", "b", Blue, Below(1), NodeReason::RelevanceRefutation(b));
    t.breaks(&loses, with_mover(Red), LongReply);
    let other = NodeReason::RelevanceRefutation(a);
    t.breaks(&loses, with_reason(other), NotInside);
    t.breaks(&loses, |n| n.bound = AtLeast(1), WeakBound);

    // Relevance-zone lemmas know only the targets inside the host.
    let mut t = Trial::new(graph(3, "K3").host("P3".parse().unwrap()));
    let none = NodeReason::RelevanceRefutation(taken(&mut t, ""));
    let hosted = node("01 12", "", Red, Below(1), none);
    t.breaks(&hosted, with_free("02"), OffBoard);
}

fn automorphism(images: &[CellNumber]) -> Automorphism {
    let images = images.to_vec();
    Automorphism { images }
}

#[test]
fn an_automorphism_keeps_the_board_and_the_targets() {
    let mut t = Trial::new(listed(5, "ab ac", ""));
    t.accepts(&automorphism(&[0, 2, 1, 4, 3]));
    for forged in [
        &[][..],
        &[0, 2, 1],
        &[0, 2, 1, 3, 4, 5],
        &[0, 2, 1, 3, 5],
        &[0, 2, 1, 3, 3],
        &[0, 1, 1, 3, 4],
        &[1, 0, 2, 3, 4],
        &[0, 1, 3, 2, 4],
    ] {
        t.rejects(automorphism(forged), NoAutomorphism);
    }
    // No target lies in this host, so only the host can fail to be kept.
    let mut t = Trial::new(graph(3, "K3").host("0-1,0-2".parse().unwrap()));
    t.accepts(&automorphism(&[1, 0, 2]));
    t.rejects(automorphism(&[0, 2, 1]), NoAutomorphism);
}

#[test]
fn an_image_is_a_lemma_of_the_same_kind_about_the_mapped_cells() {
    let mut t = Trial::new(listed(3, "ab bc ac", ""));
    let automorphism = t.accepts(&automorphism(&[1, 2, 0]));
    let image = |lemma| RelevanceImage {
        lemma,
        automorphism,
    };
    let plan = t.accepts(&relevance_plan("a", "ab", "b", &[]));
    let core = t.accepts(&relevance_refutation("a", "abc", Pairing(vec![(1, 2)])));
    let [next_plan, next_core] = [RelevanceLemma::Plan(plan), RelevanceLemma::Refutation(core)]
        .map(|lemma| t.accepts(&image(lemma)).number());

    let by = |number| NodeReason::RelevancePlans(vec![Id::new(number)]);
    let wins = node("b", "c", Red, AtLeast(1), by(next_plan));
    t.breaks(&wins, with_free("a"), NotInside);
    t.breaks(&wins, with_red("a"), NotInside);
    t.breaks(&wins, |n| n.bound = AtLeast(2), WeakBound);
    t.breaks(&wins, with_reason(by(next_core)), WrongKind);
    let by = |number| NodeReason::RelevanceRefutation(Id::new(number));
    let loses = node("", "ac", Red, Below(1), by(next_core));
    t.breaks(&loses, with_free("bc"), LongReply);
    t.breaks(&loses, with_reason(by(next_plan)), WrongKind);

    let again = image(RelevanceLemma::Plan(Id::new(next_plan)));
    let refutation = RelevanceLemma::Plan(Id::new(next_core));
    t.breaks(&again, |i| i.lemma = refutation, WrongKind);
    t.breaks(&again, |i| i.automorphism = Id::new(next_plan), WrongKind);
}
