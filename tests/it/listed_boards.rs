//! Published games on boards without symmetry, and games that the first choice of `auto` cannot solve.

use cbsolve::{Engine, Game, GameBuilder, Hypergraph, Rules, Solution, Solver};
use itertools::{Itertools, iproduct};

use crate::run::cbsolve_in;

fn listed(cells: usize, targets: Vec<Vec<usize>>, forbidden: Vec<Vec<usize>>) -> GameBuilder {
    let names = (0..cells).map(|cell| cell.to_string()).collect();
    Game::builder().hypergraph(Hypergraph::new(names, &targets, &forbidden).unwrap())
}

/// The copies of some shapes on a square grid, turned and mirrored.
fn grid(side: i32, shapes: &[&[(i32, i32)]]) -> GameBuilder {
    let places = iproduct!(shapes, [1, -1], [1, -1], [false, true], 0..side, 0..side);
    let copies = places.filter_map(|(shape, across, down, is_turned, left, top)| {
        let cells = shape.iter().map(|&(x, y)| {
            let (x, y) = if is_turned { (y, x) } else { (x, y) };
            let (x, y) = (left + across * x, top + down * y);
            [x, y]
                .iter()
                .all(|z| (0..side).contains(z))
                .then_some((side * y + x) as usize)
        });
        cells.sorted().collect::<Option<Vec<_>>>()
    });
    listed(
        (side * side) as usize,
        copies.unique().collect(),
        Vec::new(),
    )
}

fn certified(game: GameBuilder) -> Solution {
    let folder = tempfile::tempdir().unwrap();
    let (game, path) = (game.build().unwrap(), folder.path().join("proof"));
    let solution = Solver::new().certificate(&path).solve(&game).unwrap();
    assert_eq!(
        Solver::new().verify(path).unwrap().bounds().value(),
        solution.value()
    );
    solution
}

/// OEIS A380597: these shapes draw on every board.
#[test]
fn a_pairing_settles_a_maker_maker_draw() {
    let square: &[_] = &[(0, 0), (0, 1), (1, 0), (1, 1)];
    let tee: &[_] = &[(0, 0), (1, 0), (2, 0), (1, 1), (1, 2)];
    for shape in [square, tee] {
        let solution = certified(grid(6, &[shape]).rules(Rules::MakerMaker));
        assert_eq!(
            (solution.value(), solution.engine()),
            (Some(0), Engine::Cegar)
        );
    }
}

/// OEIS A380597 has 7 as the least side for this shape. The certificate shows that 6 will do.
#[test]
fn the_first_player_makes_the_y_pentomino_on_six_by_six() {
    let shape = [(0, 0), (1, 0), (2, 0), (3, 0), (1, 1)];
    let game = grid(6, &[&shape]).rules(Rules::MakerMaker);
    assert_eq!(certified(game).value(), Some(1));
}

/// The engine that reads the checkpoint plays the game with no bound on rounds.
#[test]
fn a_quick_win_is_kept_in_a_checkpoint() {
    let folder = tempfile::tempdir().unwrap();
    let [checkpoint, proof] = ["checkpoint", "proof"].map(|name| folder.path().join(name));
    let game = Game::builder()
        .n(9)
        .count("hamilton-cycle".parse().unwrap());
    let game = game.rules(Rules::MakerBreaker).build().unwrap();
    let solver = || Solver::new().checkpoint(&checkpoint);
    for solver in [solver(), solver().certificate(&proof)] {
        assert_eq!(solver.solve(&game).unwrap().value(), Some(1));
    }
    let certified = Solver::new().verify(proof).unwrap();
    assert_eq!(certified.bounds().value(), Some(1));
}

#[test]
fn a_win_for_maker_says_nothing_about_maker_maker_or_fewer_rounds() {
    let rows: [&[_]; 2] = [&[(0, 0), (1, 0), (2, 0)], &[(0, 0), (1, 1), (2, 2)]];
    let value = |game| certified(game).value();
    assert_eq!(value(grid(3, &rows)), Some(1));
    assert_eq!(value(grid(3, &rows).rules(Rules::MakerMaker)), Some(0));
    assert_eq!(value(grid(3, &rows).rounds(3)), Some(0));
}

/// Halupczok and Schlage-Puchta, Integers 7 (2007) G02.
#[test]
fn breaker_stops_snaky_on_seven_by_seven() {
    let snaky = [(0, 0), (1, 0), (2, 0), (3, 0), (3, 1), (4, 1)];
    assert_eq!(certified(grid(7, &[&snaky])).value(), Some(0));
}

#[test]
fn breaker_answers_each_number_with_both_neighbours() {
    let game = Game::builder().n(59).equation("30(x-y)=z".parse().unwrap());
    assert_eq!(
        certified(game.bias("1:2".parse().unwrap())).value(),
        Some(0)
    );
}

/// Erdős problem 872, with the value from github.com/walkthroughwonder/erdos-872.
#[test]
fn the_game_on_primitive_sets() {
    let numbers = (2..=30).collect_vec();
    let divides = |&(a, b): &(usize, usize)| numbers[b] % numbers[a] == 0;
    let cells = 0..numbers.len();
    let forbidden = cells.clone().tuple_combinations().filter(divides);
    let game = listed(
        numbers.len(),
        cells.map(|cell| vec![cell]).collect(),
        forbidden.map(|(a, b)| vec![a, b]).collect(),
    );
    assert_eq!(certified(game.rules(Rules::Saturation)).value(), Some(13));
}

#[test]
fn auto_solves_what_only_the_search_can() {
    for game in [
        "-n 12 -H cycles --rules maker-breaker --bias 1:10",
        "-n 40 -H S38",
    ] {
        let folder = tempfile::tempdir().unwrap();
        let run = |arguments: &str| cbsolve_in(folder.path(), arguments).exits(0).json();
        for file in [
            "--certificate proof",
            "--checkpoint saved",
            "--checkpoint saved",
        ] {
            assert_eq!(run(&format!("solve {game} {file} --json"))["value"], 0);
        }
        assert_eq!(run("verify proof --json")["value"], 0);
        assert_eq!(run("verify saved --json")["value"], 0);
    }
}
