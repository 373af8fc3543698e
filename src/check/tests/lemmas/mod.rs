//! Each condition on arenas, links and lemmas, broken alone.

mod ceilings;
mod relevance;

use super::*;
use crate::bounds::Verdict::{AtLeast, Below};
use crate::certificate::{
    Answer, Arena, Link, Permutation, Plan, PlanReason, Refutation, RefutationReason,
};
use crate::spec::Player::{Blue, Red};
use crate::{Bias, Rules};

fn arena(red: &str, open: &str) -> Arena {
    Arena {
        red: set(red),
        open: set(open),
        rounds: None,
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

fn refutation(arena: Id<Arena>, core: &str, most: u64, answers: &[Answer]) -> Refutation {
    Refutation {
        arena,
        core: set(core),
        most,
        reason: RefutationReason::Moves(answers.to_vec()),
    }
}

/// The targets `ab` and `ac`, with the arenas before and after Red's claim of `a`.
struct Fork {
    t: Trial,
    start: Id<Arena>,
    after: Id<Arena>,
    claim: Id<Link>,
    /// The plans of `after` that take `b` and `c`.
    plans: [Id<Plan>; 2],
}

fn fork(game: GameBuilder) -> Fork {
    let mut t = Trial::new(game);
    let [start, after] = [arena("", "abc"), arena("a", "bc")].map(|arena| t.accepts(&arena));
    let claim = t.accepts(&link(start, "a", after));
    let plans = ["b", "c"].map(|zone| t.accepts(&plan(after, zone, 1, PlanReason::FreeZone)));
    Fork {
        t,
        start,
        after,
        claim,
        plans,
    }
}

fn fork_board() -> GameBuilder {
    listed(3, "ab ac", "")
}

#[test]
fn arenas() {
    let mut t = Trial::new(listed(3, "ab", "ac"));
    t.breaks(&arena("a", "b"), |a| a.open = set("d"), Flaw::OffBoard);
    t.breaks(&arena("a", "b"), |a| a.open = set("ab"), Flaw::Overlap);
    t.breaks(
        &arena("a", "b"),
        |a| a.red = set("ac"),
        Flaw::ForbiddenArena,
    );
    for game in [
        fork_board().bias(Bias::new(2, 1).unwrap()),
        fork_board().rules(Rules::SharedBan),
    ] {
        Trial::new(game).rejects(arena("a", "b"), Flaw::NoLemmas);
    }
}

#[test]
fn a_link_makes_a_legal_move() {
    let mut t = Trial::new(listed(4, "ab", "ac"));
    let bounded = |red, open, rounds| Arena {
        rounds: Some(rounds),
        ..arena(red, open)
    };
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
    t.breaks(&good, |l| l.from = spent, Flaw::NoRound);
    t.breaks(&good, |l| l.cell = Some(cell("c")), Flaw::IllegalMove);
    t.breaks(&good, |l| l.cell = Some(cell("d")), Flaw::IllegalMove);
    t.breaks(&good, |l| l.to = late, Flaw::WrongRounds);
    t.breaks(&good, |l| l.to = more_red, Flaw::ExtraCell);
    t.breaks(&good, |l| l.to = more_open, Flaw::ExtraCell);
    t.breaks(
        &good,
        |l| l.permutation = Permutation::new(&[0]),
        Flaw::BadPermutation,
    );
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
    t.breaks(
        &link(from, "", to),
        |l| l.to = no_b,
        Flaw::DroppedTarget(cell("b")),
    );
    t.breaks(
        &link(from, "", to),
        |l| l.to = no_a,
        Flaw::DroppedTarget(cell("a")),
    );
    let [barred, only_f] = [arena("f", "b"), arena("f", "")].map(|arena| t.accepts(&arena));
    t.breaks(
        &link(barred, "", only_f),
        |l| l.to = no_a,
        Flaw::DroppedForbidden(cell("f")),
    );
}

#[test]
fn a_plan_by_a_move() {
    let Fork {
        mut t,
        start,
        after,
        claim,
        plans,
    } = fork(fork_board());
    let by = |link, plans: &[_]| PlanReason::Move {
        link,
        plans: plans.to_vec(),
    };
    let good = plan(start, "abc", 1, by(claim, &plans));
    t.breaks(&good, |p| p.zone = set("abcd"), Flaw::OutsideArena);
    t.breaks(&good, |p| p.zone = set("bc"), Flaw::MoveOutsideZone);
    t.breaks(&good, |p| p.zone = set("ab"), Flaw::NotInside);
    t.breaks(&good, |p| p.least = 2, Flaw::WeakBound);
    t.breaks(
        &good,
        |p| p.reason = by(claim, &plans[..1]),
        Flaw::Blockable,
    );
    t.breaks(&good, |p| p.reason = by(claim, &[]), Flaw::Blockable);
    let (own, stay) = (t.accepts(&good), t.accepts(&link(start, "", start)));
    t.breaks(
        &good,
        |p| p.reason = by(claim, &[plans[0], own]),
        Flaw::OtherArena,
    );
    t.breaks(&good, |p| p.reason = by(stay, &[own]), Flaw::WrongLink);
    t.rejects(plan(after, "bc", 1, by(claim, &plans)), Flaw::OtherArena);

    let mut biased = fork(fork_board().bias(Bias::new(1, 2).unwrap()));
    biased.t.rejects(good, Flaw::Blockable);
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
    t.breaks(&good, |p| p.reason = waits(2, &[b, c]), Flaw::Blockable);
    t.breaks(&good, |p| p.reason = waits(0, &[]), Flaw::Blockable);
    t.breaks(&good, |p| p.zone = set("b"), Flaw::NotInside);
    t.breaks(&good, |p| p.least = 2, Flaw::WeakBound);
    t.breaks(&good, |p| p.arena = start, Flaw::OtherArena);

    let pairs = [("bc", [b, c]), ("bd", [b, d]), ("cd", [c, d])];
    let [bc, bd, cd] =
        pairs.map(|(zone, plans)| t.accepts(&plan(after, zone, 1, waits(1, &plans))));
    let image = PlanReason::Image {
        plan: cd,
        symmetry: Permutation::default(),
    };
    let (cd, link) = (
        t.accepts(&plan(after, "cd", 1, image)),
        t.accepts(&link(start, "a", after)),
    );
    let by = |plans: &[_]| PlanReason::Move {
        link,
        plans: plans.to_vec(),
    };
    let good = plan(start, "abcd", 1, by(&[bc, bd, cd]));
    t.breaks(&good, |p| p.reason = by(&[bc, bd]), Flaw::Blockable);
    // The least patient of the plans counts.
    t.breaks(&good, |p| p.reason = by(&[bc, d]), Flaw::Blockable);
}

#[test]
fn a_plan_by_a_free_zone() {
    let mut t = Trial::new(listed(4, "a b c d", "cd").rules(Rules::ConstructorBlocker));
    let all = t.accepts(&arena("", "abcd"));
    let short = t.accepts(&Arena {
        rounds: Some(1),
        ..arena("", "abcd")
    });
    let good = plan(all, "abc", 2, PlanReason::FreeZone);
    t.breaks(&good, |p| p.zone = set("acd"), Flaw::ForbiddenZone);
    t.breaks(&good, |p| p.zone = set("ab"), Flaw::SmallGain);
    t.breaks(&good, |p| p.arena = short, Flaw::SmallGain);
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
    t.breaks(&good, |p| p.reason = image(&[1, 0, 3, 2]), Flaw::NoSymmetry);
    t.breaks(&good, |p| p.zone = set("02"), Flaw::NotInside);
    t.breaks(&good, |p| p.least = 2, Flaw::WeakBound);
    t.breaks(&good, |p| p.arena = other, Flaw::OtherArena);

    let original = t.accepts(&refutation(path, "02", 1, &[]));
    let reason = RefutationReason::Image {
        refutation: original,
        symmetry: Permutation::new(&[3, 2, 1, 0]),
    };
    let good = Refutation {
        reason,
        ..refutation(path, "13", 1, &[])
    };
    t.breaks(&good, |r| r.most = 0, Flaw::WeakBound);
    t.breaks(&good, |r| r.core = set("02"), Flaw::NotInside);
}

#[test]
fn a_refutation_by_moves() {
    let Fork {
        mut t,
        start,
        after,
        claim,
        ..
    } = fork(fork_board());
    let [blocked, weak] = [
        refutation(after, "bc", 0, &[]),
        refutation(after, "bc", 1, &[]),
    ]
    .map(|refutation| t.accepts(&refutation));
    let answer = |refutation| {
        [Answer {
            link: claim,
            refutation,
        }]
    };
    let by = |refutation| RefutationReason::Moves(answer(refutation).to_vec());
    let good = refutation(start, "b", 0, &answer(Some(blocked)));
    t.breaks(&good, |r| r.core = set("bd"), Flaw::OutsideArena);
    t.breaks(&good, |r| r.core = set(""), Flaw::LongReply);
    t.breaks(&good, |r| r.reason = by(Some(weak)), Flaw::WeakBound);
    let own = t.accepts(&good);
    t.breaks(&good, |r| r.reason = by(Some(own)), Flaw::OtherArena);
    t.breaks(
        &refutation(start, "b", 0, &answer(None)),
        |r| r.core = set(""),
        Flaw::LargePotential,
    );
    t.breaks(
        &refutation(start, "b", 0, &[]),
        |r| r.core = set(""),
        Flaw::Unanswered(cell("a")),
    );

    // A move that itself gains too much has no answer.
    let done = t.accepts(&arena("ab", "c"));
    let scoring = Answer {
        link: t.accepts(&link(after, "b", done)),
        refutation: None,
    };
    t.breaks(
        &refutation(after, "c", 1, &[scoring]),
        |r| r.most = 0,
        Flaw::WeakBound,
    );
}

#[test]
fn a_position_by_lemmas() {
    let Fork {
        mut t,
        after,
        claim,
        plans,
        ..
    } = fork(fork_board());
    let stay = t.accepts(&link(after, "", after));
    let by = |link, plans: &[_]| NodeReason::Plans {
        link,
        plans: plans.to_vec(),
    };
    let wins = node("a", "bc", Blue, AtLeast(1), by(stay, &plans));
    t.breaks(&wins, |n| n.reason = by(claim, &plans), Flaw::WrongLink);
    t.breaks(&wins, |n| n.reason = by(stay, &plans[..1]), Flaw::Blockable);
    t.breaks(&wins, |n| n.state.free = set("b"), Flaw::NotInside);
    t.breaks(&wins, |n| n.state.red = set(""), Flaw::OtherPosition);
    t.breaks(&wins, |n| n.bound = Below(1), Flaw::WeakBound);
    let two = t.accepts(&arena("abc", ""));
    let full = node(
        "abc",
        "",
        Red,
        AtLeast(1),
        by(t.accepts(&link(two, "", two)), &[]),
    );
    t.breaks(&full, |n| n.bound = AtLeast(2), Flaw::WeakBound);

    let blocked = t.accepts(&refutation(after, "bc", 0, &[]));
    let loses = node(
        "a",
        "b",
        Blue,
        Below(1),
        NodeReason::Refutation {
            link: stay,
            refutation: blocked,
        },
    );
    t.breaks(
        &loses,
        |n| n.state.clock = turn(Red, 1, None),
        Flaw::LongReply,
    );
    t.breaks(&loses, |n| n.state.free = set("bc"), Flaw::LongReply);
    t.breaks(&loses, |n| n.bound = Below(0), Flaw::WeakBound);
    let narrow = t.accepts(&arena("a", "b"));
    let reason = NodeReason::Refutation {
        link: t.accepts(&link(narrow, "", narrow)),
        refutation: t.accepts(&refutation(narrow, "b", 0, &[])),
    };
    t.breaks(
        &Node { reason, ..loses },
        |n| n.state.free = set("bc"),
        Flaw::OtherPosition,
    );

    // An arena with no bound on rounds says nothing of a bounded game.
    let mut bounded = fork(fork_board().rounds(2));
    bounded.t.accepts(&link(after, "", after));
    let mut late = wins;
    late.state.clock = turn(Blue, 1, Some(0));
    bounded.t.rejects(late, Flaw::OtherPosition);
}

#[test]
fn lemmas_need_a_listed_order_to_alternate() {
    for (black, outcome) in [("1 3", Ok(())), ("1 2", Err(Flaw::NoLemmas))] {
        let pg = format!("#times\n1 2 3\n#blackturns\n{black}\n#positions\na b\n#blackwins\na\n");
        let mut t = Trial::new(Game::builder().hypergraph(pg.parse().unwrap()));
        let start = t.accepts(&Arena {
            rounds: Some(2),
            ..arena("", "ab")
        });
        let reason = NodeReason::Plans {
            link: t.accepts(&link(start, "", start)),
            plans: vec![t.accepts(&plan(start, "a", 1, PlanReason::FreeZone))],
        };
        let mut wins = node("", "ab", Red, AtLeast(1), reason);
        wins.state.clock = Clock::Time(0);
        assert_eq!(t.checker.accept(&wins.into()), outcome);
    }
}
