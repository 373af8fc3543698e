//! Each use that formulas make of symmetry, and each switch of the engine `qbf`, against the oracle.

use cbsolve::{Bias, Encoding, Engine, Game, Hypergraph, Player, Recipe, Rules, Solver};
use itertools::{Itertools, iproduct};
use rand::prelude::*;

use crate::oracle::{Plain, RuleSet, Set};
use crate::random::{BoardKind, Wanted};
use crate::run::cbsolve;

/// The defaults, each rule turned off, and the constants that small games would not reach.
const SETTINGS: [&str; 6] = [
    "images=true",
    "images=false",
    "order_moves=false",
    "most_shrink_failures=0",
    "embedding_effort=3",
    "leap_lemmas=0",
];

/// Gives the number of candidates that images decided.
fn engine_agrees(game: &Game, value: u64) -> u64 {
    let mut images = 0;
    let direct = Recipe::new().encoding(Encoding::Direct);
    let runs = SETTINGS.map(|setting| (setting, Recipe::new())).into_iter();
    let more = [
        ("most_lemmas=0", Recipe::new()),
        ("images=true", direct.break_symmetry(1)),
    ];
    for (setting, recipe) in runs.chain(more) {
        let solver = Solver::new().engine(Engine::Qbf).recipe(recipe);
        let solver = solver.tune(&format!("qbf.{setting}")).unwrap();
        let solution = solver.solve(game).unwrap();
        let context = serde_json::to_string(game).unwrap();
        assert_eq!(solution.value(), Some(value), "{setting}: {context}");
        let stats = solution.stats().filter(|&(name, _)| name == "images");
        let count: u64 = stats.map(|(_, count)| count).sum();
        assert!(count == 0 || setting != "images=false");
        images += count;
    }
    images
}

/// A board whose sets are closed under a rotation, with a start position that may spoil that.
fn rotating_game(seed: u64) -> (Game, Plain) {
    const RULES: [(Rules, RuleSet, bool); 8] = [
        (Rules::ConstructorBlocker, RuleSet::ConstructorBlocker, true),
        (
            Rules::ConstructorBlocker,
            RuleSet::ConstructorBlocker,
            false,
        ),
        (Rules::MakerMaker, RuleSet::MakerMaker, false),
        (Rules::Saturation, RuleSet::Saturation, true),
        (Rules::SharedBan, RuleSet::SharedBan, true),
        (Rules::OwnBan, RuleSet::OwnBan, true),
        (Rules::AvoiderEnforcer, RuleSet::AvoiderEnforcer, false),
        (Rules::AvoiderAvoider, RuleSet::AvoiderAvoider, false),
    ];
    let rng = &mut SmallRng::seed_from_u64(seed);
    let (rules, rule_set, forbids) = RULES[seed as usize % RULES.len()];
    let (cells, step) = *[(5, 1), (6, 1), (6, 2), (6, 3), (7, 1)]
        .choose(rng)
        .unwrap();
    let mut orbits = |count, least| {
        let mut sets = Vec::new();
        for _ in 0..count {
            let size = rng.random_range(least..=3);
            let set = (0..cells).choose_multiple(rng, size);
            let turned = |by| set.iter().map(|c| (c + by) % cells).sorted().collect_vec();
            sets.extend((0..cells).step_by(step).map(turned));
        }
        sets.into_iter().unique().collect_vec()
    };
    let (targets, forbidden) = (orbits(2, 2), orbits(usize::from(forbids), 3));
    let masks = |sets: &[Vec<usize>]| -> Vec<Set> {
        let mask = |set: &Vec<usize>| set.iter().map(|cell| 1 << cell).sum();
        sets.iter().map(mask).collect()
    };
    let mut bias = || if rng.random_bool(0.2) { 2 } else { 1 };
    let plain = Plain {
        cells,
        targets: masks(&targets),
        forbidden: masks(&forbidden),
        rules: rule_set,
        bias: (bias(), bias()),
        red_first: rng.random(),
        rounds: None,
        red: rng.random_bool(0.2).into(),
        blue: Set::from(rng.random_bool(0.2)) << 4,
        pg: None,
    };
    let names = (0..cells).map(|cell| cell.to_string()).collect();
    let bias: Bias = format!("{}:{}", plain.bias.0, plain.bias.1)
        .parse()
        .unwrap();
    let first = if plain.red_first {
        Player::Red
    } else {
        Player::Blue
    };
    let board = Hypergraph::new(names, &targets, &forbidden).unwrap();
    let mut game = Game::builder()
        .hypergraph(board)
        .rules(rules)
        .bias(bias)
        .first(first);
    if plain.red != 0 {
        game = game.red("0");
    }
    if plain.blue != 0 {
        game = game.blue("4");
    }
    (game.build().unwrap(), plain)
}

#[test]
fn each_switch_of_qbf_on_random_games() {
    let graphs = Wanted {
        boards: &[BoardKind::Complete, BoardKind::Host],
        ..Wanted::CEGAR
    };
    let mut images = 0;
    let any = Wanted {
        free_cells: 7,
        ..Wanted::ANY
    };
    for (wanted, seeds) in [(any, 0..50), (graphs, 50..70)] {
        wanted.check(seeds, |case| {
            images += engine_agrees(&case.game, case.value())
        });
    }
    assert!(images > 200, "{images}");
}

#[test]
fn each_switch_of_qbf_on_boards_that_rotate() {
    let games = (0..24).map(rotating_game);
    let images: u64 = (games.map(|(game, plain)| engine_agrees(&game, plain.value()))).sum();
    assert!(images > 200, "{images}");
}

#[test]
fn openings_and_expansions_keep_the_value_on_boards_that_rotate() {
    let mut shortened = 0;
    for ((game, plain), claims) in iproduct!((100..132).map(rotating_game), [0, 6]) {
        let (value, solver) = (plain.value(), Solver::new());
        let solver = solver.recipe(Recipe::new().break_symmetry(claims));
        let expanded = solver.clone().engine(Engine::Expand).solve(&game).unwrap();
        assert_eq!(expanded.value(), Some(value), "{game}");
        for k in [value, value + 1] {
            let mut file = Vec::new();
            solver.export(&game, k, &mut file).unwrap();
            let text = String::from_utf8(file).unwrap();
            shortened += u32::from(!text.contains("symmetry broken in 0 claims"));
            let (is_true, _) = solver.solve_formula(&text.parse().unwrap()).unwrap();
            assert_eq!(is_true, k == value, "{claims} claims, k = {k}: {game}");
        }
    }
    assert!(shortened > 10, "{shortened}");
}

/// The one first move is taken in every play, but its images are free.
#[test]
fn a_forced_first_move_is_no_part_of_a_lemma() {
    let folder = tempfile::tempdir().unwrap();
    for seed in 0..40 {
        let (rng, path) = (
            &mut SmallRng::seed_from_u64(seed),
            folder.path().join("game.pg"),
        );
        let shapes = [(); 2].map(|()| (0..8).choose_multiple(rng, 3));
        let turned = |(shape, by): (&Vec<u32>, u32)| {
            let cells = shape.iter().map(|cell| (cell + by) % 8).sorted();
            cells.map(|cell| format!("c{cell}")).join(" ")
        };
        let sets = iproduct!(&shapes, 0..8).map(turned).unique().join("\n");
        let white_wins = if seed % 2 == 0 { &sets } else { "" };
        let text = format!(
            "#version\n1.0\n#times\nt1 t2 t3 t4 t5 t6 t7\n#blackturns\nt1 t3 t5 t7\n#positions\n\
             c0 c1 c2 c3 c4 c5 c6 c7\n#blackwins\n{sets}\n#whitewins\n{white_wins}\n#firstmoves\nc0\n"
        );
        std::fs::write(&path, text).unwrap();
        let value = |engine| {
            let run = cbsolve(&format!(
                "solve --game {} --engine {engine} --json",
                path.display()
            ));
            run.exits(0).json()["value"].take()
        };
        assert_eq!(value("qbf"), value("search"), "seed {seed}");
    }
}

#[test]
fn a_cap_on_the_opening_is_told_and_a_deeper_one_lifts_it() {
    let export = |claims| {
        cbsolve(&format!(
            "export -n 7 -H K3 --at-least 2 --break-symmetry {claims}"
        ))
        .exits(0)
    };
    let capped = cbsolve("export -n 9 -H K3 --at-least 1 --rounds 5").exits(0);
    for text in [&capped.stderr, &capped.stdout] {
        assert!(
            text.contains("symmetry is broken in only 5 claims"),
            "{text}"
        );
    }
    let deep = export(7);
    assert!(deep.stdout.contains("symmetry broken in 7 claims"));
    assert_eq!(deep.stderr, "");
    assert_eq!(export(4).stderr, "");
}
