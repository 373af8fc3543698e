//! Extremal and Rado numbers.

use cbsolve::{Game, Graph, Solver};
use itertools::Itertools;

use crate::oracle::{self, Set, inside};
use crate::random::Wanted;
use crate::run::cbsolve;

#[test]
fn extremal_numbers_are_those_of_brute_force() {
    Wanted::ANY.check(0..600, |case| {
        if case.plain.pg.is_some() {
            return;
        }
        let plain = &case.plain;
        let free = ((1 << plain.cells) - 1) & !plain.red & !plain.blue;
        let most = plain
            .rounds
            .map_or(u32::MAX, |rounds| rounds * plain.bias.0);
        let subsets =
            std::iter::successors(Some(free), |&set: &Set| Some(set.checked_sub(1)? & free));
        let allowed =
            |set: Set| (set & free).count_ones() <= most && inside(&plain.forbidden, set) == 0;
        let sets = subsets
            .map(|set| set | plain.red)
            .filter(|&set| allowed(set));
        let expected = sets.map(|set| inside(&plain.targets, set)).max();

        let found = Solver::new().extremal(&case.game).unwrap();
        assert_eq!(found.bounds().value(), expected, "{case}");
        let cells = &serde_json::to_value(found).unwrap()["cells"];
        let held = case
            .names
            .iter()
            .positions(|name| cells.as_array().unwrap().contains(&name.as_str().into()));
        let set = held.map(|cell| 1 << cell).sum();
        assert!(
            allowed(set) && Some(inside(&plain.targets, set)) == expected,
            "{case}"
        );
    });
}

/// K_n is searched a vertex at a time. A bound on rounds that is never reached changes no value,
/// and sends the same question to the search by cells.
#[test]
fn both_searches_agree_on_complete_graphs() {
    let counted = [
        "K2",
        "P3",
        "K3",
        "M2",
        "P4",
        "C4",
        "cycles",
        "perfect-matching",
    ];
    let forbidden = [
        "K3",
        "C4",
        "P5",
        "S3",
        "paw",
        "M3",
        "odd-cycles",
        "hamilton-path",
    ];
    for (h, f) in counted.into_iter().cartesian_product(forbidden) {
        let game = Game::builder()
            .n(6)
            .count(h.parse().unwrap())
            .forbid(f.parse().unwrap());
        let [whole, bounded] = [game.clone(), game.rounds(14)].map(|game| {
            Solver::new()
                .extremal(&game.build().unwrap())
                .unwrap()
                .bounds()
                .value()
        });
        assert_eq!(whole, bounded, "{h}, {f}");
    }
}

/// The values are OEIS A006855 and A006856, and Lidický and Pfender, arXiv 1712.08869.
#[test]
fn published_extremal_numbers() {
    let check = |n: usize, rest: &str, expected: u64| {
        let json = cbsolve(&format!("extremal -n {n} {rest} --json"))
            .exits(0)
            .json();
        assert_eq!(json["value"], expected, "{n} {rest}");
        format!("g6:{}", json["graph6"].as_str().unwrap())
            .parse::<Graph>()
            .unwrap()
    };
    let square = [(0, 1), (1, 2), (2, 3), (0, 3)];
    for (n, expected) in (4..).zip([4, 6, 7, 9, 11, 13, 16, 18, 21]) {
        let graph = check(n, "-H K2 -F C4", expected);
        assert_eq!(
            (graph.vertices(), graph.edges().len() as u64),
            (n, expected)
        );
        assert!(oracle::copies(n, graph.edges(), 4, &square).is_empty());
    }
    for (n, expected) in (4..).zip([3, 5, 6, 8, 10, 12, 15, 16, 18]) {
        check(n, "-H K2 -F C3 -F C4", expected);
    }
    check(9, "-H C5 -F K3", 16);
}

#[test]
fn the_formulas_for_extremal_numbers_are_recognised() {
    for game in [
        "-n 9 -H P3 -F claw",
        "-n 9 -H S2 -F S4",
        "-n 9 -H P2 -F S4",
        "-n 9 -H S2 -F P4",
        "-n 16 -H P4 -F P5",
    ] {
        let json = cbsolve(&format!("extremal {game} --json")).json();
        assert_eq!(json["known"]["agrees"], true, "{game}");
    }
    let json = cbsolve("extremal -n 8 -H C3 -F P5 --json").json();
    assert_eq!(json["known"]["range"], "asymptotic");
}

#[test]
fn rado_numbers_come_with_a_colouring() {
    for (a, b) in [(2, 3), (3, 4), (2, 5), (4, 7)] {
        let json = cbsolve(&format!("extremal --equation {a}(x-y)={b}z --json"))
            .exits(0)
            .json();
        let n = b * b + b + 1;
        assert_eq!(
            (&json["value"], &json["known"]["agrees"]),
            (&n.into(), &true.into())
        );
        let classes: [Vec<i64>; 2] = serde_json::from_value(json["colouring"].clone()).unwrap();
        assert!(classes.concat().into_iter().sorted().eq(1..n));
        for class in &classes {
            assert!(
                itertools::iproduct!(class, class, class).all(|(x, y, z)| a * (x - y) != b * z)
            );
        }
    }
    let value = |rest| cbsolve(&format!("extremal {rest} --json")).exits(0).json()["value"].clone();
    assert_eq!(value("--equation x+y=z"), 5);
    assert_eq!(value("--progression 3"), 9);
    assert!(value("--equation x=2y --max-n 50").is_null());
}

/// With a = 1 the colouring of 1..10 with 3..8 in one colour beats the published b²+b+1 = 7.
#[test]
fn a_published_formula_never_replaces_the_computation() {
    let json = cbsolve("extremal --equation x-y=2z --json").json();
    assert_eq!(
        (&json["value"], &json["known"]["agrees"]),
        (&11.into(), &false.into())
    );
}

#[test]
fn running_out_of_time_leaves_bounds() {
    let json = cbsolve("extremal -n 50 -H K2 -F C4 --time-limit 0.2 --json")
        .exits(3)
        .json();
    assert!(json["value"].is_null() && json["halted"] == "time");
    assert_eq!(json["cells"].as_array().unwrap().len(), json["lower"]);
}
