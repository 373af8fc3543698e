//! The model against the naive oracle.

use std::collections::{BTreeSet, HashMap};

use itertools::Itertools;

use super::*;

use crate::budget::Budget;
use crate::oracle::{self, Set};
use crate::random::Wanted;
use crate::spec::{Cell, Game, Graph};

/// The members as the oracle writes them, sorted, with any repeats kept.
fn listing(model: &Model, family: &Family, bit: impl Fn(Cell) -> usize) -> Vec<Set> {
    let members = family.list(model.board(), 1 << 20, &Budget::default());
    let set = |member: &Vec<Cell>| member.iter().map(|&cell| 1 << bit(cell)).sum();
    members.unwrap().iter().map(set).sorted().collect()
}

fn model(builder: crate::GameBuilder) -> Model {
    Model::new(&builder.build().unwrap()).unwrap()
}

#[test]
fn families_and_rules_agree_with_the_oracle() {
    let small = Wanted {
        free_cells: 7,
        ..Wanted::ANY
    };
    small.check(0..1500, |case| {
        let model = Model::new(&case.game).unwrap();
        let bit = |cell| {
            let name = case.game.board().cell_name(cell);
            case.names.iter().position(|other| *other == name).unwrap()
        };
        let targets = listing(&model, model.targets(), bit);
        assert_eq!(targets, case.plain.targets, "{case}");
        let forbidden = listing(&model, model.forbidden(), bit);
        assert_eq!(forbidden, case.plain.forbidden, "{case}");
        let count = model.targets().count(model.board());
        assert_eq!(count, case.plain.targets.len() as u64, "{case}");
        assert!(model.targets().fewest(model.board()) <= count, "{case}");
        let value = model.minimax(&model.start(), &mut HashMap::new());
        assert_eq!(value, case.value(), "{case}");
    });
}

#[test]
fn every_pattern_on_five_vertices_is_found_once_per_copy() {
    let board = (0..15).map(|cell| Cell::new(cell).ends()).collect_vec();
    for pattern in board[..10].iter().copied().powerset().skip(1) {
        let graph = Graph::new(5, pattern.clone()).unwrap();
        let model = model(Game::builder().n(6).count(graph.into()));
        let expected = Vec::from_iter(oracle::copies(6, &board, 5, &pattern));
        let found = listing(&model, model.targets(), Cell::index);
        assert_eq!(found, expected, "{pattern:?}");
    }
}

/// Each count is the number of embeddings over the order of the automorphism group.
#[test]
fn symmetric_patterns_are_counted_once_per_copy() {
    let triangle_and_square = "0-1,1-2,2-0,3-4,4-5,5-6,6-3";
    for (n, pattern, copies) in [
        (10, "petersen", 30240),
        (9, "3K3", 280),
        (8, "K4,4", 35),
        (8, "2C4", 315),
        (7, triangle_and_square, 105),
        (12, "perfect-matching", 10395),
        (8, "hamilton-cycle", 2520),
        (7, "spanning-tree", 16807),
        (64, "K64", 1),
        (64, "S62", 64 * 63),
    ] {
        let model = model(Game::builder().n(n).count(pattern.parse().unwrap()));
        assert_eq!(model.targets().count(model.board()), copies, "{pattern}");
    }
}

/// A search would notice that its time is up, so the refusal comes from none.
#[test]
fn too_many_copies_of_a_large_pattern_are_refused_without_a_search() {
    let spent = Budget::start(crate::budget::Limits {
        time: Some(std::time::Duration::ZERO),
        ..Default::default()
    });
    let model = model(Game::builder().n(40).count("K20".parse().unwrap()));
    assert_eq!(model.targets().fewest(model.board()), 137_846_528_820);
    for set in [*model.board(), (5..780).collect()] {
        let count = model.targets().count_up_to(&set, 1 << 24, &spent);
        assert_eq!(count.unwrap_err().kind(), crate::ErrorKind::TooLarge);
    }
}

#[test]
fn equations_in_many_variables_agree_with_trying_every_assignment() {
    let equations: [(&[i64], i64); 6] = [
        (&[1, 1, 1, 1, 1, -1], 0),
        (&[1, 1, 1, -1, -1, -1], 1),
        (&[6, 4, -10, 15, -3, 2], 7),
        (&[-2, -2, -2, 3, 3, 5], -3),
        (&[7, 7, 7, 7, 7, 7], 147),
        (&[-4], -12),
    ];
    let cases = equations.into_iter().cartesian_product([false, true]);
    for ((coefficients, constant), distinct) in cases {
        let term = |(i, c)| format!("{c:+}x{i}");
        let terms = coefficients.iter().enumerate().map(term).join("");
        let equation = format!("{terms}={constant}").parse().unwrap();
        let model = model(Game::builder().n(7).equation(equation).distinct(distinct));
        let found = BTreeSet::from_iter(listing(&model, model.targets(), Cell::index));
        let expected = oracle::solutions(7, coefficients, constant, distinct);
        assert_eq!(found, expected, "{terms}");
    }
}
