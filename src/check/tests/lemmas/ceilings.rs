//! Each condition on ceilings, broken alone.

use super::*;
use crate::certificate::{Ceiling, CeilingReason, Onward};

fn few(arena: Id<Arena>, most: u64) -> Ceiling {
    Ceiling {
        arena,
        most,
        reason: CeilingReason::FewTargets,
    }
}

#[test]
fn ceilings() {
    // Red may hold `a` or `b`, and `c`.
    let mut t = Trial::new(listed(3, "a b c", "ab").rules(Rules::ConstructorBlocker));
    let [all, a, bc, c] = [("", "abc"), ("a", "c"), ("", "bc"), ("", "c")]
        .map(|(red, open)| t.accepts(&arena(red, open)));

    t.breaks(&few(all, 3), |c| c.most = 2, WeakBound);
    let onward = |(from, cell, to, most)| Onward {
        link: t.accepts(&link(from, cell, to)),
        ceiling: t.accepts(&few(to, most)),
    };
    let [claim, loose, rest, too_little, too_much] = [
        (all, "a", a, 1),
        (all, "a", a, 2),
        (bc, "", bc, 2),
        (c, "", c, 1),
        (all, "", all, 3),
    ]
    .map(onward);
    let fork = |claim: &Onward, rest: Option<&Onward>| CeilingReason::Fork {
        moves: vec![claim.clone()],
        rest: rest.cloned(),
    };
    let good = Ceiling {
        arena: all,
        most: 2,
        reason: fork(&claim, Some(&rest)),
    };
    let elsewhere = Onward {
        ceiling: too_little.ceiling,
        ..rest
    };
    for (reason, flaw) in [
        (fork(&loose, Some(&rest)), WeakBound),
        (fork(&claim, None), Unanswered(cell("b"))),
        (fork(&claim, Some(&too_little)), OtherArena),
        (fork(&claim, Some(&too_much)), WeakBound),
        (fork(&claim, Some(&claim)), WrongLink),
        (fork(&claim, Some(&elsewhere)), OtherArena),
    ] {
        t.breaks(&good, |c| c.reason = reason, flaw);
    }
    let reason = RefutationReason::Ceiling(t.accepts(&good));
    let good = Refutation {
        reason,
        ..refutation(all, "", 2, &[])
    };
    t.breaks(&good, |r| r.most = 1, WeakBound);
    t.breaks(&good, |r| r.arena = bc, OtherArena);
}

#[test]
fn a_ceiling_may_take_back_cells_that_red_has_time_to_claim_again() {
    let mut t = Trial::new(listed(3, "ab", "bc").rules(Rules::ConstructorBlocker));
    let mut from = |other: Arena, most| {
        let arena = t.accepts(&other);
        let ceiling = t.accepts(&few(arena, most));
        let link = t.accepts(&link(arena, "", arena));
        CeilingReason::Fork {
            moves: Vec::new(),
            rest: Some(Onward { link, ceiling }),
        }
    };

    let reason = from(arena("", "ab"), 1);
    let unsound =
        [bounded("", "ab", 1), arena("", "b"), arena("ac", "b")].map(|other| from(other, 0));
    let good = Ceiling {
        arena: t.accepts(&bounded("a", "b", 1)),
        most: 1,
        reason,
    };
    for reason in unsound {
        t.breaks(&good, |c| (c.most, c.reason) = (0, reason), OtherArena);
    }
}
