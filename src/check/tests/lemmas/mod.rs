//! Each condition on arenas, links and lemmas, broken alone.

mod ceilings;
mod relevance;

use super::*;
use crate::certificate::{
    Answer, Arena, Link, Permutation, Plan, PlanReason, Refutation, RefutationReason,
};

fn arena(red: &str, open: &str) -> Arena {
    Arena {
        red: set(red),
        open: set(open),
        rounds: None,
    }
}

fn bounded(red: &str, open: &str, rounds: u32) -> Arena {
    Arena {
        rounds: Some(rounds),
        ..arena(red, open)
    }
}

fn link(from: Id<Arena>, name: &str, to: Id<Arena>) -> Link {
    Link {
        from,
        cell: set(name).iter().next(),
        permutation: Permutation::default(),
        to,
    }
}

fn plan(arena: Id<Arena>, zone: &str, least: u64, reason: PlanReason) -> Plan {
    Plan {
        arena,
        zone: set(zone),
        least,
        reason,
    }
}

fn by_move(link: Id<Link>, plans: &[Id<Plan>]) -> PlanReason {
    let plans = plans.to_vec();
    PlanReason::Move { link, plans }
}

fn refutation(arena: Id<Arena>, core: &str, most: u64, answers: &[Answer]) -> Refutation {
    Refutation {
        arena,
        core: set(core),
        most,
        reason: RefutationReason::Moves(answers.to_vec()),
    }
}

/// On `fork_board`: the arenas before and after Red's claim of `a`, that claim, and the plans
/// that then take `b` and `c`.
fn fork(t: &mut Trial) -> ([Id<Arena>; 2], Id<Link>, [Id<Plan>; 2]) {
    let [start, after] = [arena("", "abc"), arena("a", "bc")].map(|arena| t.accepts(&arena));
    let claim = t.accepts(&link(start, "a", after));
    let plans = ["b", "c"].map(|zone| t.accepts(&plan(after, zone, 1, PlanReason::FreeZone)));
    ([start, after], claim, plans)
}

fn fork_board() -> GameBuilder {
    listed(3, "ab ac", "")
}

#[test]
fn arenas() {
    let mut t = Trial::new(listed(3, "ab", "ac"));
    t.breaks(&arena("a", "b"), |a| a.open = set("d"), OffBoard);
    t.breaks(&arena("a", "b"), |a| a.open = set("ab"), Overlap);
    t.breaks(&arena("a", "b"), |a| a.red = set("ac"), ForbiddenArena);
    for game in [
        fork_board().bias(Bias::new(2, 1).unwrap()),
        fork_board().rules(Rules::SharedBan),
    ] {
        Trial::new(game).rejects(arena("a", "b"), NoLemmas);
    }
}

#[test]
fn a_link_makes_a_legal_move() {
    let mut t = Trial::new(listed(4, "ab", "ac"));

    let [from, spent, to, late, more_red, more_open] = [
        bounded("a", "bc", 1),
        bounded("a", "bc", 0),
        bounded("ab", "", 0),
        bounded("ab", "", 1),
        bounded("abd", "", 0),
        bounded("ab", "d", 0),
    ]
    .map(|arena| t.accepts(&arena));
    let good = link(from, "b", to);
    t.breaks(&good, |l| l.from = spent, NoRound);
    t.breaks(&good, |l| l.cell = Some(cell("c")), IllegalMove);
    t.breaks(&good, |l| l.cell = Some(cell("d")), IllegalMove);
    t.breaks(&good, |l| l.to = late, WrongRounds);
    t.breaks(&good, |l| l.to = more_red, ExtraCell);
    t.breaks(&good, |l| l.to = more_open, ExtraCell);
    let short = Permutation::new(&[0]);
    t.breaks(&good, |l| l.permutation = short, BadPermutation);
}

#[test]
fn a_link_drops_only_what_no_longer_matters() {
    // The target `cd` is not alive, since it completes `acd`. Nor does `e` matter.
    let mut t = Trial::new(listed(6, "ab cd", "acd fb"));
    let [from, to, no_b, no_a] = [
        arena("ae", "bcd"),
        arena("a", "b"),
        arena("a", ""),
        arena("", "b"),
    ]
    .map(|arena| t.accepts(&arena));
    let good = link(from, "", to);
    t.breaks(&good, |l| l.to = no_b, DroppedTarget(cell("b")));
    t.breaks(&good, |l| l.to = no_a, DroppedTarget(cell("a")));
    let [barred, only_f] = [arena("f", "b"), arena("f", "")].map(|arena| t.accepts(&arena));
    let good = link(barred, "", only_f);
    t.breaks(&good, |l| l.to = no_a, DroppedForbidden(cell("f")));
}

#[test]
fn a_plan_by_a_move() {
    let mut t = Trial::new(fork_board());
    let ([start, after], claim, plans) = fork(&mut t);

    let good = plan(start, "abc", 1, by_move(claim, &plans));
    t.breaks(&good, |p| p.zone = set("abcd"), OutsideArena);
    t.breaks(&good, |p| p.zone = set("bc"), MoveOutsideZone);
    t.breaks(&good, |p| p.zone = set("ab"), NotInside);
    t.breaks(&good, |p| p.least = 2, WeakBound);
    t.breaks(&good, |p| p.reason = by_move(claim, &plans[..1]), Blockable);
    t.breaks(&good, |p| p.reason = by_move(claim, &[]), Blockable);
    let (own, stay) = (t.accepts(&good), t.accepts(&link(start, "", start)));
    let mixed = by_move(claim, &[plans[0], own]);
    t.breaks(&good, |p| p.reason = mixed, OtherArena);
    t.breaks(&good, |p| p.reason = by_move(stay, &[own]), WrongLink);
    t.rejects(plan(after, "bc", 1, by_move(claim, &plans)), OtherArena);

    let mut biased = Trial::new(fork_board().bias(Bias::new(1, 2).unwrap()));
    fork(&mut biased);
    biased.rejects(good, Blockable);
}

#[test]
fn a_plan_that_waits() {
    let mut t = Trial::new(listed(4, "ab ac ad", "").bias(Bias::new(1, 2).unwrap()));
    let [start, after] = [arena("", "abcd"), arena("a", "bcd")].map(|arena| t.accepts(&arena));
    let [b, c, d] =
        ["b", "c", "d"].map(|zone| t.accepts(&plan(after, zone, 1, PlanReason::FreeZone)));
    let waits = |claims, plans: &[_]| PlanReason::Waiting {
        claims,
        plans: plans.to_vec(),
    };
    let good = plan(after, "bc", 1, waits(1, &[b, c]));
    t.breaks(&good, |p| p.reason = waits(2, &[b, c]), Blockable);
    t.breaks(&good, |p| p.reason = waits(0, &[]), Blockable);
    t.breaks(&good, |p| p.zone = set("b"), NotInside);
    t.breaks(&good, |p| p.least = 2, WeakBound);
    t.breaks(&good, |p| p.arena = start, OtherArena);

    let pairs = [("bc", [b, c]), ("bd", [b, d]), ("cd", [c, d])];
    let [bc, bd, cd] =
        pairs.map(|(zone, plans)| t.accepts(&plan(after, zone, 1, waits(1, &plans))));
    let image = PlanReason::Image {
        plan: cd,
        symmetry: Permutation::default(),
    };
    let cd = t.accepts(&plan(after, "cd", 1, image));
    let link = t.accepts(&link(start, "a", after));
    let by = |plans: &[_]| by_move(link, plans);
    let good = plan(start, "abcd", 1, by(&[bc, bd, cd]));
    t.breaks(&good, |p| p.reason = by(&[bc, bd]), Blockable);
    // The least patient of the plans counts.
    t.breaks(&good, |p| p.reason = by(&[bc, d]), Blockable);
}

#[test]
fn a_plan_by_a_free_zone() {
    let mut t = Trial::new(listed(4, "a b c d", "cd").rules(Rules::ConstructorBlocker));
    let all = t.accepts(&arena("", "abcd"));
    let short = t.accepts(&bounded("", "abcd", 1));
    let good = plan(all, "abc", 2, PlanReason::FreeZone);
    t.breaks(&good, |p| p.zone = set("acd"), ForbiddenZone);
    t.breaks(&good, |p| p.zone = set("ab"), SmallGain);
    t.breaks(&good, |p| p.arena = short, SmallGain);
}

#[test]
fn images() {
    let mut t = Trial::new(graph(4, "K3"));
    let [path, other] =
        [arena("01 12 23", "02 13"), arena("01 12 23", "02 13 03")].map(|a| t.accepts(&a));
    let original = t.accepts(&plan(path, "02", 1, PlanReason::FreeZone));
    let image = |images: &[u8]| PlanReason::Image {
        plan: original,
        symmetry: Permutation::new(images),
    };
    let good = plan(path, "13", 1, image(&[3, 2, 1, 0]));
    t.breaks(&good, |p| p.reason = image(&[1, 0, 3, 2]), NoSymmetry);
    t.breaks(&good, |p| p.zone = set("02"), NotInside);
    t.breaks(&good, |p| p.least = 2, WeakBound);
    t.breaks(&good, |p| p.arena = other, OtherArena);

    let original = t.accepts(&refutation(path, "02", 1, &[]));
    let reason = RefutationReason::Image {
        refutation: original,
        symmetry: Permutation::new(&[3, 2, 1, 0]),
    };
    let good = Refutation {
        reason,
        ..refutation(path, "13", 1, &[])
    };
    t.breaks(&good, |r| r.most = 0, WeakBound);
    t.breaks(&good, |r| r.core = set("02"), NotInside);
}

#[test]
fn a_refutation_by_moves() {
    let mut t = Trial::new(fork_board());
    let ([start, after], claim, _) = fork(&mut t);
    let [blocked, weak] = [0, 1].map(|most| t.accepts(&refutation(after, "bc", most, &[])));
    let answer = |refutation| Answer {
        link: claim,
        refutation,
    };
    let by = |refutation| RefutationReason::Moves(vec![answer(refutation)]);
    let good = refutation(start, "b", 0, &[answer(Some(blocked))]);
    t.breaks(&good, |r| r.core = set("bd"), OutsideArena);
    t.breaks(&good, |r| r.core = set(""), LongReply);
    t.breaks(&good, |r| r.reason = by(Some(weak)), WeakBound);
    let own = t.accepts(&good);
    t.breaks(&good, |r| r.reason = by(Some(own)), OtherArena);
    let by_potential = refutation(start, "b", 0, &[answer(None)]);
    t.breaks(&by_potential, |r| r.core = set(""), LargePotential);
    let unlisted = refutation(start, "b", 0, &[]);
    t.breaks(&unlisted, |r| r.core = set(""), Unanswered(cell("a")));

    // A move that itself gains too much has no answer.
    let done = t.accepts(&arena("ab", "c"));
    let scoring = Answer {
        link: t.accepts(&link(after, "b", done)),
        refutation: None,
    };
    let gains_one = refutation(after, "c", 1, &[scoring]);
    t.breaks(&gains_one, |r| r.most = 0, WeakBound);
}

#[test]
fn a_position_by_lemmas() {
    let mut t = Trial::new(fork_board());
    let ([_, after], claim, plans) = fork(&mut t);
    let stay = t.accepts(&link(after, "", after));
    let by = |link, plans: &[_]| NodeReason::Plans {
        link,
        plans: plans.to_vec(),
    };
    let wins = node("a", "bc", Blue, AtLeast(1), by(stay, &plans));
    t.breaks(&wins, with_reason(by(claim, &plans)), WrongLink);
    t.breaks(&wins, with_reason(by(stay, &plans[..1])), Blockable);
    t.breaks(&wins, with_free("b"), NotInside);
    t.breaks(&wins, with_red(""), OtherPosition);
    t.breaks(&wins, |n| n.bound = Below(1), WeakBound);
    let two = t.accepts(&arena("abc", ""));
    let no_plans = by(t.accepts(&link(two, "", two)), &[]);
    let full = node("abc", "", Red, AtLeast(1), no_plans);
    t.breaks(&full, |n| n.bound = AtLeast(2), WeakBound);

    let blocked = t.accepts(&refutation(after, "bc", 0, &[]));
    let reason = NodeReason::Refutation {
        link: stay,
        refutation: blocked,
    };
    let loses = node("a", "b", Blue, Below(1), reason);
    t.breaks(&loses, with_mover(Red), LongReply);
    t.breaks(&loses, with_free("bc"), LongReply);
    t.breaks(&loses, |n| n.bound = Below(0), WeakBound);
    let narrow = t.accepts(&arena("a", "b"));
    let reason = NodeReason::Refutation {
        link: t.accepts(&link(narrow, "", narrow)),
        refutation: t.accepts(&refutation(narrow, "b", 0, &[])),
    };
    t.breaks(&Node { reason, ..loses }, with_free("bc"), OtherPosition);

    // An arena with no bound on rounds says nothing of a bounded game.
    let mut bounded = Trial::new(fork_board().rounds(2));
    fork(&mut bounded);
    bounded.accepts(&link(after, "", after));
    let mut late = wins;
    late.state.clock = turn(Blue, 1, Some(0));
    bounded.rejects(late, OtherPosition);
}

#[test]
fn lemmas_need_a_listed_order_to_alternate() {
    for (black, outcome) in [("1 3", Ok(())), ("1 2", Err(NoLemmas))] {
        let pg = format!("#times\n1 2 3\n#blackturns\n{black}\n#positions\na b\n#blackwins\na\n");
        let mut t = Trial::new(Game::builder().hypergraph(pg.parse().unwrap()));
        let start = t.accepts(&bounded("", "ab", 2));
        let reason = NodeReason::Plans {
            link: t.accepts(&link(start, "", start)),
            plans: vec![t.accepts(&plan(start, "a", 1, PlanReason::FreeZone))],
        };
        let mut wins = node("", "ab", Red, AtLeast(1), reason);
        wins.state.clock = Clock::Time(0);
        assert_eq!(t.checker.accept(&wins.into()), outcome);
    }
}
