//! Each condition on explicit strategies, broken alone.

use super::*;
use crate::Rules::*;
use crate::certificate::NodeReason::{Same, Settled};
use crate::certificate::{Arena, Branch, Citation, Permutation};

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
    let both = moves(&[("b", None), ("c", None)]);
    let after = node("a", "bc", Blue, AtLeast(1), both);
    let claim = moves(&[("a", Some(trial.accepts(&after)))]);
    let root = node("", "abc", Red, AtLeast(1), claim);
    (trial, after, root)
}

#[test]
fn a_position_must_fit_the_game() {
    let (mut t, after, _) = fork();
    t.breaks(&after, |n| n.state.blue = set("d"), OffBoard);
    t.breaks(&after, |n| n.state.blue = set("a"), Overlap);
    for clock in [turn(Blue, 0, None), turn(Blue, 2, None), Clock::Time(0)] {
        t.breaks(&after, |n| n.state.clock = clock, BadClock);
    }
    Trial::new(listed(3, "ab ac", "").rounds(5)).rejects(after, BadClock);
}

#[test]
fn the_start_may_hold_no_forbidden_set() {
    let game = listed(3, "c", "ab").red("a,b").build().unwrap();
    let flaw = Checker::new(&game, &Budget::default()).err();
    assert_eq!(flaw, Some(ForbiddenStart));
}

#[test]
fn a_claim_must_be_about_the_start() {
    let (mut t, after, root) = fork();
    let [after, root] = [after, root].map(|node| t.accepts(&node));
    assert_eq!(t.checker.claim(root), Ok(AtLeast(1)));
    assert_eq!(t.checker.claim(after), Err(NotTheStart));
    let late = t.accepts(&node("", "abc", Blue, AtLeast(0), Settled));
    assert_eq!(t.checker.claim(late), Err(NotTheStart));
}

#[test]
fn the_favoured_side_makes_one_legal_move() {
    let (mut t, after, root) = fork();
    let next = Some(t.accepts(&after));
    t.breaks(&root, with_reason(moves(&[])), NotOneMove);
    let twice = moves(&[("a", next), ("a", next)]);
    t.breaks(&root, with_reason(twice), NotOneMove);
    t.breaks(&root, with_reason(moves(&[("d", next)])), IllegalMove);
    t.breaks(&root, with_reason(moves(&[("", next)])), IllegalMove);

    let winning = node("a", "b", Red, AtLeast(1), moves(&[("b", None)]));
    Trial::new(listed(3, "ab", "ac")).accepts(&winning);
    let mut banned = winning;
    banned.state.free = set("bc");
    Trial::new(listed(3, "ab", "ab")).rejects(banned, IllegalMove);
}

#[test]
fn every_move_of_the_other_side_is_answered() {
    let (mut t, after, _) = fork();
    let only_b = moves(&[("b", None)]);
    t.breaks(&after, with_reason(only_b), Unanswered(cell("c")));
    t.rejects(node("a", "", Blue, AtLeast(1), moves(&[])), GameOver);

    let mut t = Trial::new(listed(2, "ab", "").rules(AvoiderEnforcerMonotone));
    let mut may_stop = node("", "a", Blue, AtLeast(1), moves(&[("a", None), ("", None)]));
    may_stop.state.clock = turn(Blue, 0, None);
    let only_a = moves(&[("a", None)]);
    t.breaks(&may_stop, with_reason(only_a), UnansweredEnd);
}

#[test]
fn an_avoider_wins_only_by_the_others_target() {
    let mut t = Trial::new(listed(3, "a b", "").rules(AvoiderAvoider));
    let mut won = node("", "c", Red, AtLeast(1), Settled);
    won.state.blue = set("b");
    t.breaks(&won, |n| n.state.red = set("a"), Unsettled);
    t.breaks(&won, |n| n.state.blue = set(""), Unsettled);
    // Blue is safe from b only if Red must take it.
    let drawn = node("", "b", Red, Below(1), Settled);
    t.breaks(&drawn, |n| n.state.free = set("bc"), Unsettled);
    let lost = node("", "a", Red, Below(1), moves(&[("a", None)]));
    t.breaks(&lost, |n| n.state.blue = set("b"), GameOver);
}

#[test]
fn a_race_that_is_won_has_no_moves() {
    let mut t = Trial::new(listed(3, "a b", "").rules(MakerMaker));
    let wins = node("", "a", Red, AtLeast(1), moves(&[("a", None)]));
    t.breaks(&wins, |n| n.state.blue = set("b"), GameOver);
    let settled = node("a", "", Red, AtLeast(1), Settled);
    t.breaks(&settled, |n| n.state.blue = set("b"), Unsettled);
}

#[test]
fn a_citation_gives_this_bound_for_this_position() {
    let (mut t, after, root) = fork();
    let next = t.accepts(&after);
    t.breaks(&root, |n| n.bound = AtLeast(2), WeakBound);
    t.breaks(&root, |n| n.bound = Below(1), WeakBound);
    let elsewhere = moves(&[("b", Some(next))]);
    t.breaks(&root, with_reason(elsewhere), OtherPosition);
    let same = node("a", "bc", Blue, AtLeast(1), Same(cite(next, &[])));
    t.breaks(&same, with_mover(Red), OtherPosition);
    t.breaks(&same, with_free("b"), OtherPosition);
    t.breaks(&same, with_red(""), OtherPosition);
    let swapped = Same(cite(next, &[0, 2, 1]));
    t.breaks(&same, with_reason(swapped), BadPermutation);

    let arena = t.accepts(&Arena {
        red: set(""),
        open: set(""),
        rounds: None,
    });
    for number in [arena.number(), 1000] {
        let reason = Same(cite(Id::new(number), &[]));
        t.breaks(&same, with_reason(reason), WrongKind);
    }
    let weak = t.accepts(&node("a", "bc", Blue, Below(2), Settled));
    let above = node("a", "bc", Blue, Below(2), Same(cite(weak, &[])));
    t.breaks(&above, |n| n.bound = Below(1), WeakBound);
}

#[test]
fn only_cells_that_no_longer_matter_may_be_dropped() {
    // With something forbidden, those are the illegal ones.
    let mut t = Trial::new(listed(3, "ab ac", "ab"));
    let empty = t.accepts(&node("a", "", Red, Below(1), Settled));
    let same = node("a", "b", Red, Below(1), Same(cite(empty, &[])));
    t.breaks(&same, with_free("bc"), DroppedCell(cell("c")));

    // With nothing forbidden, those in no alive target.
    let mut t = Trial::new(listed(4, "ab", ""));
    let empty = t.accepts(&node("", "", Red, Below(1), Settled));
    let same = node("ac", "d", Red, Below(1), Same(cite(empty, &[])));
    t.breaks(&same, with_free("bd"), DroppedCell(cell("a")));

    // Avoider would miss even an idle cell.
    let mut t = Trial::new(listed(3, "ab", "").rules(AvoiderEnforcer));
    let forced = t.accepts(&node("a", "b", Red, Below(1), moves(&[("b", None)])));
    let same = node("ac", "b", Red, Below(1), Same(cite(forced, &[])));
    let spare = |n: &mut Node| (n.state.red, n.state.free) = (set("a"), set("bc"));
    t.breaks(&same, spare, DroppedCell(cell("c")));
}

#[test]
fn spare_cells_help_only_red_and_only_where_blue_blocks() {
    let game = |rules| listed(4, "ab ad", "cd").rules(rules);
    let wins = node("a", "b", Red, AtLeast(1), moves(&[("b", None)]));
    let loses = node("a", "bc", Blue, Below(1), moves(&[("b", None)]));
    for rules in [ConstructorBlocker, MakerBreaker, SharedBan, OwnBan] {
        let mut t = Trial::new(game(rules));
        let more = node(
            "a",
            "bc",
            Red,
            AtLeast(1),
            Same(cite(t.accepts(&wins), &[])),
        );
        if matches!(rules, SharedBan | OwnBan) {
            t.rejects(more, DroppedCell(cell("c")));
            continue;
        }
        t.breaks(&more, with_free("cd"), OtherPosition);
        let fewer = node("a", "c", Blue, Below(1), Same(cite(t.accepts(&loses), &[])));
        t.breaks(&fewer, with_free("cd"), OtherPosition);
        t.breaks(&fewer, with_red("ab"), OtherPosition);
        t.breaks(&fewer, with_free("bcd"), DroppedCell(cell("d")));
    }
    let mut t = Trial::new(game(SharedBan));
    let fewer = node("a", "c", Blue, Below(1), Same(cite(t.accepts(&loses), &[])));
    t.rejects(fewer, OtherPosition);
}

#[test]
fn only_spent_cells_become_blues_and_their_score_is_kept() {
    let citing = |t: &mut Trial, red, blue, bound| {
        let mut ceded = node(red, "c", Red, Below(2), Settled);
        ceded.state.blue = set(blue);
        node("ab", "c", Red, bound, Same(cite(t.accepts(&ceded), &[])))
    };
    let mut t = Trial::new(listed(4, "ab bc", "ad").rules(SharedBan));
    let [right, low] = [Below(3), Below(2)].map(|bound| citing(&mut t, "b", "a", bound));
    t.accepts(&right);
    t.rejects(low, WeakBound);
    let useful = citing(&mut t, "a", "b", Below(3));
    t.rejects(useful, DroppedCell(cell("b")));

    let mut t = Trial::new(listed(3, "ab", "").rules(OwnBan));
    let owned = citing(&mut t, "b", "a", Below(3));
    t.rejects(owned, OtherPosition);
}

#[test]
fn a_listed_move_stands_only_for_those_that_are_no_better() {
    // Every target through `a` has `b`, and `d` is idle.
    let game = |rules| listed(4, "ab bc", "").rules(rules);
    let listing = |cell| node("", "abcd", Blue, AtLeast(0), moves(&[(cell, None)]));
    for rules in [ConstructorBlocker, MakerBreaker, MakerMaker] {
        let mut t = Trial::new(game(rules));
        t.accepts(&listing("b"));
        t.rejects(listing("a"), Unanswered(cell("b")));
        t.rejects(listing("d"), Unanswered(cell("a")));
    }
    let mut t = Trial::new(game(AvoiderEnforcer));
    t.accepts(&listing("d"));
    t.rejects(listing("a"), Unanswered(cell("c")));
    t.rejects(listing("b"), Unanswered(cell("a")));

    for game in [game(Saturation), listed(4, "ab bc", "bd")] {
        Trial::new(game).rejects(listing("b"), Unanswered(cell("a")));
    }
}

#[test]
fn a_target_counts_while_blue_has_the_claims_for_it() {
    let game = listed(3, "abc", "").rules(MakerMaker);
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
    t.rejects(in_time, DroppedCell(cell("a")));
}

#[test]
fn only_a_win_of_reds_carries_over_to_more_rounds() {
    let game = |rules| listed(2, "ab", "").rules(rules);
    let timed = |mut node: Node, rounds| {
        node.state.clock = turn(Red, 1, rounds);
        node
    };
    let wins = node("a", "b", Red, AtLeast(1), moves(&[("b", None)]));
    let quick = timed(wins, Some(2));
    let late = timed(node("a", "b", Red, Below(1), Settled), Some(0));
    for (game, rounds) in [
        (game(MakerBreaker), None),
        (game(MakerMaker).rounds(5), Some(3)),
    ] {
        let mut t = Trial::new(game);
        let [quick, late] = [&quick, &late].map(|node| cite(t.accepts(node), &[]));
        let same = timed(node("a", "b", Red, AtLeast(1), Same(quick)), rounds);
        for clock in [turn(Red, 1, Some(0)), turn(Blue, 1, rounds)] {
            t.breaks(&same, |n| n.state.clock = clock, OtherPosition);
        }
        let stalled = |n: &mut Node| (n.bound, n.reason) = (Below(1), Same(late));
        t.breaks(&same, stalled, OtherPosition);
    }

    // Avoider wins if the game stops at once, and loses if it goes on.
    let stopped = timed(node("a", "b", Red, AtLeast(1), Settled), Some(0));
    Trial::new(game(AvoiderEnforcer)).rejects(stopped.clone(), BadClock);
    let mut t = Trial::new(game(AvoiderEnforcer).rounds(1));
    let reason = Same(cite(t.accepts(&stopped), &[]));
    let same = node("a", "b", Red, AtLeast(1), reason);
    t.rejects(timed(same, Some(1)), OtherPosition);
}

#[test]
fn symmetries_must_preserve_the_position() {
    // Reversing the path 0-1-2-3 swaps the free edges 02 and 13. With a ban, no move is dominated.
    let mut t = Trial::new(graph(4, "K3").forbid("K4".parse().unwrap()));
    let listing = |red, free, cell| node(red, free, Blue, AtLeast(0), moves(&[(cell, None)]));
    let mut path = listing("01 12 23", "02 13", "02");
    symmetries(&mut path).push(Permutation::new(&[3, 2, 1, 0]));
    t.breaks(&path, |n| symmetries(n).clear(), Unanswered(cell("13")));
    for (images, flaw) in [
        (&[1, 0, 3, 2][..], NoSymmetry),
        (&[3, 2, 1], BadPermutation),
        (&[3, 2, 2, 0], BadPermutation),
        (&[3, 2, 1, 4], BadPermutation),
        (&[3, 2, 1, 200], BadPermutation),
    ] {
        let other = Permutation::new(images);
        t.breaks(&path, |n| symmetries(n)[0] = other, flaw);
    }
    // Twins need no listing, but only they.
    let star = listing("01 02 03", "12 13 23", "12");
    t.breaks(&star, with_red("01 02"), Unanswered(cell("13")));
}

#[test]
fn a_settled_position_shows_its_bound() {
    let (mut t, _, root) = fork();
    t.breaks(&root, with_reason(Settled), Unsettled);
    t.breaks(&root, with_reason(moves(&[("a", None)])), Unsettled);
    let won = node("abc", "", Blue, AtLeast(1), Settled);
    for bound in [AtLeast(2), Below(1), Below(0)] {
        t.breaks(&won, |n| n.bound = bound, Unsettled);
    }
    let at_once = node("a", "b", Red, AtLeast(1), Settled);
    t.breaks(&at_once, with_mover(Blue), Unsettled);

    // The potential needs Blue to move, with her whole turn.
    let blocked = node("a", "b", Blue, Below(1), Settled);
    t.breaks(&blocked, with_mover(Red), Unsettled);
    let mut t = Trial::new(listed(3, "ab ac", "").bias(Bias::new(1, 2).unwrap()));
    let mut blocked = node("a", "bc", Blue, Below(1), Settled);
    blocked.state.clock = turn(Blue, 2, None);
    t.breaks(&blocked, with_mover(Blue), Unsettled);

    // Red gets two of three cells, so two is the most that the shares allow.
    let mut t = Trial::new(graph(3, "K2"));
    let two = node("", "01 02 12", Red, Below(3), Settled);
    t.breaks(&two, |n| n.bound = Below(2), Unsettled);

    let mut t = Trial::new(listed(2, "a", "ab").rules(LastMove));
    let stuck = node("a", "b", Blue, AtLeast(1), Settled);
    t.breaks(&stuck, |n| n.bound = Below(1), Unsettled);
    t.breaks(&stuck, with_red(""), Unsettled);
}

#[test]
fn a_finished_cell_is_in_no_open_set_and_takes_its_score_along() {
    let game = |rules| listed(5, "a b cd", "ae bd").rules(rules);
    let mut t = Trial::new(game(Saturation));
    let rest = t.accepts(&node("", "b", Red, AtLeast(1), moves(&[("b", None)])));
    let few = t.accepts(&node("", "b", Red, Below(2), Settled));
    let same = node("a", "be", Red, AtLeast(2), Same(cite(rest, &[])));
    t.breaks(&same, |n| n.bound = AtLeast(3), WeakBound);
    t.breaks(&same, with_red("ad"), DroppedCell(cell("d")));
    let above = node("a", "b", Red, Below(3), Same(cite(few, &[])));
    t.breaks(&above, |n| n.bound = Below(2), WeakBound);

    let none = t.accepts(&node("", "d", Red, Below(1), Settled));
    let same = node("e", "d", Red, Below(1), Same(cite(none, &[])));
    t.breaks(&same, with_red("c"), DroppedCell(cell("c")));

    let mut t = Trial::new(game(MakerBreaker));
    let lost = t.accepts(&node("", "", Red, Below(1), Settled));
    let same = node("c", "", Red, Below(1), Same(cite(lost, &[])));
    t.breaks(&same, with_red("a"), OtherPosition);
}

#[test]
fn sure_cells_are_filled_in_pairs_and_only_where_both_build_one_set_in_turn() {
    let game = || listed(5, "", "de").rules(LastMove);
    let over = node("", "", Red, Below(1), Settled);
    let mut t = Trial::new(game());
    let same = node("", "ab", Red, Below(1), Same(cite(t.accepts(&over), &[])));
    t.breaks(&same, with_free("abc"), DroppedCell(cell("a")));
    t.breaks(&same, with_free("de"), DroppedCell(cell("d")));

    let biased = game().bias(Bias::new(2, 1).unwrap());
    for game in [biased, game().rules(SharedBan)] {
        let mut t = Trial::new(game);
        t.accepts(&over);
        t.rejects(same.clone(), DroppedCell(cell("a")));
    }
    let mut t = Trial::new(game().rules(Saturation).rounds(1));
    let [mut over, mut same] = [over, same];
    (over.state.clock, same.state.clock) = (turn(Red, 1, Some(1)), turn(Red, 1, Some(1)));
    t.accepts(&over);
    t.rejects(same, DroppedCell(cell("a")));
}
