//! The checker's own targets, against the naive lists.

use itertools::Itertools;

use super::*;
use crate::oracle;

/// The members that the checker finds on the whole board, as often as it finds each.
fn found(game: GameBuilder) -> Vec<oracle::Set> {
    let checker = Trial::new(game).checker;
    let board = checker.board();
    let list = board.list(Some(&board.targets), &board.host).unwrap();
    let members = list.avoiding(&set(""));
    members.map(|member| member.words()[0]).sorted().collect()
}

fn edges(n: usize) -> Vec<oracle::Edge> {
    (0..n).flat_map(|v| (0..v).map(move |u| (u, v))).collect()
}

#[test]
fn each_copy_of_a_graph_is_found_once() {
    for name in "K2 P5 C4 S4 K4 K2,3 M3 2K3 paw bowtie 0-1,2-3,3-4 g6:D?_".split(' ') {
        let pattern: crate::Graph = name.parse().unwrap();
        for n in 3..=6 {
            let naive = oracle::copies(n, &edges(n), pattern.vertices(), pattern.edges());
            let copies = found(graph(n, name));
            assert_eq!(copies, Vec::from_iter(naive), "{name} in K{n}");
        }
    }
}

#[test]
fn overlapping_families_count_each_edge_set_once() {
    let names = Vec::from_iter(spec::FAMILIES.iter().map(|&(name, _)| name));
    for (n, (first, second)) in (1..=5).cartesian_product(names.iter().cartesian_product(&names)) {
        let naive = [first, second].map(|name| oracle::named_copies(n, &edges(n), name));
        let both = graph(n, first).count(second.parse().unwrap());
        let either = Vec::from_iter(&naive[0] | &naive[1]);
        assert_eq!(found(both), either, "{first}, {second}, K{n}");
    }
}

#[test]
fn solutions_and_progressions() {
    for text in "x+y=2z 3x-3y=2z+1 a+b+c=d+e 2x=8 x+y+z=10 5x=y-2z-2w".split(' ') {
        let equation: crate::Equation = text.parse().unwrap();
        for distinct in [false, true] {
            let naive =
                oracle::solutions(7, equation.coefficients(), equation.constant(), distinct);
            let game = Game::builder().n(7).distinct(distinct);
            let sets = found(game.equation(equation.clone()));
            assert_eq!(sets, Vec::from_iter(naive), "{text}");
        }
    }
    for terms in 1..=5 {
        let naive = Vec::from_iter(oracle::progressions(12, terms));
        assert_eq!(found(Game::builder().n(12).progression(terms)), naive);
    }
}

#[test]
fn a_record_that_asks_for_endless_search_is_given_up() {
    let mut t = Trial::new(graph(40, "hamilton-cycle"));
    t.checker.board().effort.allow(1 << 16);
    let mut all = node("", "", Red, AtLeast(u64::MAX), NodeReason::Settled);
    all.state.red = t.checker.board().all.clone();
    t.rejects(all, TooHard);
}
