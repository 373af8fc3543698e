//! Each condition on explicit strategies, broken alone.

use super::*;
use crate::bounds::Verdict::{AtLeast, Below};
use crate::certificate::NodeReason::{Same, Settled};
use crate::certificate::{Arena, Branch, Citation, Permutation};
use crate::spec::Player::{Blue, Red};
use crate::{Bias, Rules};

fn cite(node: Id<Node>, images: &[u8]) -> Citation {
    Citation {
        node,
        permutation: Permutation::new(images),
    }
}

fn moves(branches: &[(&str, Option<Id<Node>>)]) -> NodeReason {
    let branch = |&(name, next): &(&str, Option<_>)| Branch {
        cell: set(name).iter().next(),
        next: next.map(|node| cite(node, &[])),
    };
    NodeReason::Moves {
        symmetries: Vec::new(),
        branches: branches.iter().map(branch).collect(),
    }
}

fn symmetries(node: &mut Node) -> &mut Vec<Permutation> {
    match &mut node.reason {
        NodeReason::Moves { symmetries, .. } => symmetries,
        _ => unreachable!(),
    }
}

/// Red takes `a` and then wins with `b` or with `c`. Gives the second node and the first.
fn fork() -> (Trial, Node, Node) {
    let mut trial = Trial::new(listed(3, "ab ac", ""));
    let after = node(
        "a",
        "bc",
        Blue,
        AtLeast(1),
        moves(&[("b", None), ("c", None)]),
    );
    let root = node(
        "",
        "abc",
        Red,
        AtLeast(1),
        moves(&[("a", Some(trial.accepts(&after)))]),
    );
    (trial, after, root)
}

#[test]
fn a_position_must_fit_the_game() {
    let (mut t, after, _) = fork();
    t.breaks(&after, |n| n.state.blue = set("d"), Flaw::OffBoard);
    t.breaks(&after, |n| n.state.blue = set("a"), Flaw::Overlap);
    for clock in [turn(Blue, 0, None), turn(Blue, 2, None), Clock::Time(0)] {
        t.breaks(&after, |n| n.state.clock = clock, Flaw::BadClock);
    }
    Trial::new(listed(3, "ab ac", "").rounds(5)).rejects(after, Flaw::BadClock);
}

#[test]
fn the_start_may_hold_no_forbidden_set() {
    let game = listed(3, "c", "ab").red("a,b").build().unwrap();
    assert_eq!(
        Checker::new(&game, &Budget::default()).err(),
        Some(Flaw::ForbiddenStart)
    );
}

#[test]
fn a_claim_must_be_about_the_start() {
    let (mut t, after, root) = fork();
    let [after, root] = [after, root].map(|node| t.accepts(&node));
    assert_eq!(t.checker.claim(root), Ok(AtLeast(1)));
    assert_eq!(t.checker.claim(after), Err(Flaw::NotTheStart));
    let late = t.accepts(&node("", "abc", Blue, AtLeast(0), Settled));
    assert_eq!(t.checker.claim(late), Err(Flaw::NotTheStart));
}

#[test]
fn the_favoured_side_makes_one_legal_move() {
    let (mut t, after, root) = fork();
    let next = Some(t.accepts(&after));
    t.breaks(&root, |n| n.reason = moves(&[]), Flaw::NotOneMove);
    t.breaks(
        &root,
        |n| n.reason = moves(&[("a", next), ("a", next)]),
        Flaw::NotOneMove,
    );
    t.breaks(
        &root,
        |n| n.reason = moves(&[("d", next)]),
        Flaw::IllegalMove,
    );
    t.breaks(
        &root,
        |n| n.reason = moves(&[("", next)]),
        Flaw::IllegalMove,
    );

    let winning = node("a", "b", Red, AtLeast(1), moves(&[("b", None)]));
    Trial::new(listed(3, "ab", "ac")).accepts(&winning);
    let mut banned = winning;
    banned.state.free = set("bc");
    Trial::new(listed(3, "ab", "ab")).rejects(banned, Flaw::IllegalMove);
}

#[test]
fn every_move_of_the_other_side_is_answered() {
    let (mut t, after, _) = fork();
    t.breaks(
        &after,
        |n| n.reason = moves(&[("b", None)]),
        Flaw::Unanswered(cell("c")),
    );
    t.rejects(node("a", "", Blue, AtLeast(1), moves(&[])), Flaw::GameOver);

    let mut t = Trial::new(listed(2, "ab", "").rules(Rules::AvoiderEnforcerMonotone));
    let mut may_stop = node("", "a", Blue, AtLeast(1), moves(&[("a", None), ("", None)]));
    may_stop.state.clock = turn(Blue, 0, None);
    t.breaks(
        &may_stop,
        |n| n.reason = moves(&[("a", None)]),
        Flaw::UnansweredEnd,
    );
}

#[test]
fn a_race_that_is_won_has_no_moves() {
    let mut t = Trial::new(listed(3, "a b", "").rules(Rules::MakerMaker));
    let wins = node("", "a", Red, AtLeast(1), moves(&[("a", None)]));
    t.breaks(&wins, |n| n.state.blue = set("b"), Flaw::GameOver);
    let settled = node("a", "", Red, AtLeast(1), Settled);
    t.breaks(&settled, |n| n.state.blue = set("b"), Flaw::Unsettled);
}

#[test]
fn a_citation_gives_this_bound_for_this_position() {
    let (mut t, after, root) = fork();
    let next = t.accepts(&after);
    t.breaks(&root, |n| n.bound = AtLeast(2), Flaw::WeakBound);
    t.breaks(&root, |n| n.bound = Below(1), Flaw::WeakBound);
    t.breaks(
        &root,
        |n| n.reason = moves(&[("b", Some(next))]),
        Flaw::OtherPosition,
    );
    let same = node("a", "bc", Blue, AtLeast(1), Same(cite(next, &[])));
    t.breaks(
        &same,
        |n| n.state.clock = turn(Red, 1, None),
        Flaw::OtherPosition,
    );
    t.breaks(&same, |n| n.state.free = set("b"), Flaw::OtherPosition);
    t.breaks(&same, |n| n.state.red = set(""), Flaw::OtherPosition);
    t.breaks(
        &same,
        |n| n.reason = Same(cite(next, &[0, 2, 1])),
        Flaw::BadPermutation,
    );

    let arena = t.accepts(&Arena {
        red: set(""),
        open: set(""),
        rounds: None,
    });
    for number in [arena.number(), 1000] {
        t.breaks(
            &same,
            |n| n.reason = Same(cite(Id::new(number), &[])),
            Flaw::WrongKind,
        );
    }
    let weak = t.accepts(&node("a", "bc", Blue, Below(2), Settled));
    let above = node("a", "bc", Blue, Below(2), Same(cite(weak, &[])));
    t.breaks(&above, |n| n.bound = Below(1), Flaw::WeakBound);
}

#[test]
fn only_cells_that_no_longer_matter_may_be_dropped() {
    // With something forbidden, those are the illegal ones.
    let mut t = Trial::new(listed(3, "ab ac", "ab"));
    let empty = t.accepts(&node("a", "", Red, Below(1), Settled));
    let same = node("a", "b", Red, Below(1), Same(cite(empty, &[])));
    t.breaks(
        &same,
        |n| n.state.free = set("bc"),
        Flaw::DroppedCell(cell("c")),
    );

    // With nothing forbidden, those in no alive target.
    let mut t = Trial::new(listed(4, "ab", ""));
    let empty = t.accepts(&node("", "", Red, Below(1), Settled));
    let same = node("ac", "d", Red, Below(1), Same(cite(empty, &[])));
    t.breaks(
        &same,
        |n| n.state.free = set("bd"),
        Flaw::DroppedCell(cell("a")),
    );

    // Avoider would miss even an idle cell.
    let mut t = Trial::new(listed(3, "ab", "").rules(Rules::AvoiderEnforcer));
    let forced = t.accepts(&node("a", "b", Red, Below(1), moves(&[("b", None)])));
    let same = node("ac", "b", Red, Below(1), Same(cite(forced, &[])));
    let spare = |n: &mut Node| (n.state.red, n.state.free) = (set("a"), set("bc"));
    t.breaks(&same, spare, Flaw::DroppedCell(cell("c")));
}

#[test]
fn a_listed_move_stands_only_for_those_that_are_no_better() {
    // Every target through `a` has `b`, and `d` is idle.
    let game = |rules| listed(4, "ab bc", "").rules(rules);
    let listing = |cell| node("", "abcd", Blue, AtLeast(0), moves(&[(cell, None)]));
    for rules in [
        Rules::ConstructorBlocker,
        Rules::MakerBreaker,
        Rules::MakerMaker,
    ] {
        let mut t = Trial::new(game(rules));
        t.accepts(&listing("b"));
        t.rejects(listing("a"), Flaw::Unanswered(cell("b")));
        t.rejects(listing("d"), Flaw::Unanswered(cell("a")));
    }
    let mut t = Trial::new(game(Rules::AvoiderEnforcer));
    t.accepts(&listing("d"));
    t.rejects(listing("a"), Flaw::Unanswered(cell("c")));
    t.rejects(listing("b"), Flaw::Unanswered(cell("a")));

    for game in [game(Rules::Saturation), listed(4, "ab bc", "bd")] {
        Trial::new(game).rejects(listing("b"), Flaw::Unanswered(cell("a")));
    }
}

#[test]
fn a_target_counts_while_blue_has_the_claims_for_it() {
    let game = listed(3, "abc", "").rules(Rules::MakerMaker);
    let mut t = Trial::new(game.bias(Bias::new(1, 2).unwrap()));
    let mut dropping_all = |due| {
        let mut empty = node("", "", Blue, Below(1), Settled);
        empty.state.clock = turn(Blue, due, None);
        let mut same = node("", "bc", Blue, Below(1), Same(cite(t.accepts(&empty), &[])));
        (same.state.blue, same.state.clock) = (set("a"), empty.state.clock);
        same
    };
    let [too_late, in_time] = [1, 2].map(&mut dropping_all);
    t.accepts(&too_late);
    t.rejects(in_time, Flaw::DroppedCell(cell("a")));
}

#[test]
fn only_a_win_of_reds_carries_over_to_more_rounds() {
    let game = |rules| listed(2, "ab", "").rules(rules);
    let timed = |mut node: Node, rounds| {
        node.state.clock = turn(Red, 1, rounds);
        node
    };
    let quick = timed(
        node("a", "b", Red, AtLeast(1), moves(&[("b", None)])),
        Some(2),
    );
    let late = timed(node("a", "b", Red, Below(1), Settled), Some(0));
    for (game, rounds) in [
        (game(Rules::MakerBreaker), None),
        (game(Rules::MakerMaker).rounds(5), Some(3)),
    ] {
        let mut t = Trial::new(game);
        let [quick, late] = [&quick, &late].map(|node| cite(t.accepts(node), &[]));
        let same = timed(node("a", "b", Red, AtLeast(1), Same(quick)), rounds);
        for clock in [turn(Red, 1, Some(0)), turn(Blue, 1, rounds)] {
            t.breaks(&same, |n| n.state.clock = clock, Flaw::OtherPosition);
        }
        let stalled = |n: &mut Node| (n.bound, n.reason) = (Below(1), Same(late));
        t.breaks(&same, stalled, Flaw::OtherPosition);
    }

    // Avoider wins if the game stops at once, and loses if it goes on.
    let stopped = timed(node("a", "b", Red, AtLeast(1), Settled), Some(0));
    Trial::new(game(Rules::AvoiderEnforcer)).rejects(stopped.clone(), Flaw::BadClock);
    let mut t = Trial::new(game(Rules::AvoiderEnforcer).rounds(1));
    let same = node(
        "a",
        "b",
        Red,
        AtLeast(1),
        Same(cite(t.accepts(&stopped), &[])),
    );
    t.rejects(timed(same, Some(1)), Flaw::OtherPosition);
}

#[test]
fn symmetries_must_preserve_the_position() {
    // Reversing the path 0-1-2-3 swaps the free edges 02 and 13. With a ban, no move is dominated.
    let mut t = Trial::new(graph(4, "K3").forbid("K4".parse().unwrap()));
    let mut path = node(
        "01 12 23",
        "02 13",
        Blue,
        AtLeast(0),
        moves(&[("02", None)]),
    );
    symmetries(&mut path).push(Permutation::new(&[3, 2, 1, 0]));
    t.breaks(
        &path,
        |n| symmetries(n).clear(),
        Flaw::Unanswered(cell("13")),
    );
    t.breaks(
        &path,
        |n| symmetries(n)[0] = Permutation::new(&[1, 0, 3, 2]),
        Flaw::NoSymmetry,
    );
    for images in [
        &[3, 2, 1][..],
        &[3, 2, 2, 0],
        &[3, 2, 1, 4],
        &[3, 2, 1, 200],
    ] {
        t.breaks(
            &path,
            |n| symmetries(n)[0] = Permutation::new(images),
            Flaw::BadPermutation,
        );
    }
    // Twins need no listing, but only they.
    let star = node(
        "01 02 03",
        "12 13 23",
        Blue,
        AtLeast(0),
        moves(&[("12", None)]),
    );
    t.breaks(
        &star,
        |n| n.state.red = set("01 02"),
        Flaw::Unanswered(cell("13")),
    );
}

#[test]
fn a_settled_position_shows_its_bound() {
    let (mut t, _, root) = fork();
    t.breaks(&root, |n| n.reason = Settled, Flaw::Unsettled);
    t.breaks(&root, |n| n.reason = moves(&[("a", None)]), Flaw::Unsettled);
    let won = node("abc", "", Blue, AtLeast(1), Settled);
    for bound in [AtLeast(2), Below(1), Below(0)] {
        t.breaks(&won, |n| n.bound = bound, Flaw::Unsettled);
    }
    let at_once = node("a", "b", Red, AtLeast(1), Settled);
    t.breaks(
        &at_once,
        |n| n.state.clock = turn(Blue, 1, None),
        Flaw::Unsettled,
    );

    // The potential needs Blue to move, with her whole turn.
    let blocked = node("a", "b", Blue, Below(1), Settled);
    t.breaks(
        &blocked,
        |n| n.state.clock = turn(Red, 1, None),
        Flaw::Unsettled,
    );
    let mut t = Trial::new(listed(3, "ab ac", "").bias(Bias::new(1, 2).unwrap()));
    let mut blocked = node("a", "bc", Blue, Below(1), Settled);
    blocked.state.clock = turn(Blue, 2, None);
    t.breaks(
        &blocked,
        |n| n.state.clock = turn(Blue, 1, None),
        Flaw::Unsettled,
    );

    // Red gets two of three cells, so two is the most that the shares allow.
    let mut t = Trial::new(graph(3, "K2"));
    t.breaks(
        &node("", "01 02 12", Red, Below(3), Settled),
        |n| n.bound = Below(2),
        Flaw::Unsettled,
    );

    let mut t = Trial::new(listed(2, "a", "ab").rules(Rules::LastMove));
    let stuck = node("a", "b", Blue, AtLeast(1), Settled);
    t.breaks(&stuck, |n| n.bound = Below(1), Flaw::Unsettled);
    t.breaks(&stuck, |n| n.state.red = set(""), Flaw::Unsettled);
}

#[test]
fn a_finished_cell_is_in_no_open_set_and_takes_its_score_along() {
    let game = |rules| listed(5, "a b cd", "ae bd").rules(rules);
    let mut t = Trial::new(game(Rules::Saturation));
    let rest = t.accepts(&node("", "b", Red, AtLeast(1), moves(&[("b", None)])));
    let few = t.accepts(&node("", "b", Red, Below(2), Settled));
    let same = node("a", "be", Red, AtLeast(2), Same(cite(rest, &[])));
    t.breaks(&same, |n| n.bound = AtLeast(3), Flaw::WeakBound);
    let barred = |n: &mut Node| n.state.red = set("ad");
    t.breaks(&same, barred, Flaw::DroppedCell(cell("d")));
    let above = node("a", "b", Red, Below(3), Same(cite(few, &[])));
    t.breaks(&above, |n| n.bound = Below(2), Flaw::WeakBound);

    let none = t.accepts(&node("", "d", Red, Below(1), Settled));
    let same = node("e", "d", Red, Below(1), Same(cite(none, &[])));
    t.breaks(
        &same,
        |n| n.state.red = set("c"),
        Flaw::DroppedCell(cell("c")),
    );

    let mut t = Trial::new(game(Rules::MakerBreaker));
    let lost = t.accepts(&node("", "", Red, Below(1), Settled));
    let same = node("c", "", Red, Below(1), Same(cite(lost, &[])));
    t.breaks(&same, |n| n.state.red = set("a"), Flaw::OtherPosition);
}

#[test]
fn sure_cells_are_filled_in_pairs_and_only_where_both_build_one_set_in_turn() {
    let game = || listed(5, "", "de").rules(Rules::LastMove);
    let over = node("", "", Red, Below(1), Settled);
    let mut t = Trial::new(game());
    let same = node("", "ab", Red, Below(1), Same(cite(t.accepts(&over), &[])));
    t.breaks(
        &same,
        |n| n.state.free = set("abc"),
        Flaw::DroppedCell(cell("a")),
    );
    t.breaks(
        &same,
        |n| n.state.free = set("de"),
        Flaw::DroppedCell(cell("d")),
    );

    let biased = game().bias(Bias::new(2, 1).unwrap());
    for game in [biased, game().rules(Rules::SharedBan)] {
        let mut t = Trial::new(game);
        t.accepts(&over);
        t.rejects(same.clone(), Flaw::DroppedCell(cell("a")));
    }
    let mut t = Trial::new(game().rules(Rules::Saturation).rounds(1));
    let [mut over, mut same] = [over, same];
    (over.state.clock, same.state.clock) = (turn(Red, 1, Some(1)), turn(Red, 1, Some(1)));
    t.accepts(&over);
    t.rejects(same, Flaw::DroppedCell(cell("a")));
}
