//! The paper's strategies, judged from their lists of moves by a referee of their own.

use std::collections::BTreeSet;

use itertools::Itertools;
use serde_json::Value;

use crate::run::cbsolve;

fn duel(n: usize, h: &str, f: &str, constructor: &str, blocker: &str) -> Value {
    let players = format!("--constructor {constructor} --blocker {blocker}");
    let arguments = format!("strategy -n {n} -H {h} -F {f} {players} --seed {n} --json");
    cbsolve(&arguments).exits(0).json()
}

/// Constructor's graph, after checking that no edge was claimed twice.
fn red_graph(n: usize, report: &Value) -> Vec<Vec<usize>> {
    let moves: Vec<(usize, usize)> = serde_json::from_value(report["moves"].clone()).unwrap();
    assert!(moves.iter().all(|&(u, v)| u < v && v < n) && moves.iter().all_unique());
    let mut graph = vec![Vec::new(); n];
    for &(u, v) in moves.iter().step_by(2) {
        graph[u].push(v);
        graph[v].push(u);
    }
    graph
}

/// The ways to extend `path` to this many vertices, and if it must be `closed`, to a cycle.
fn walks(graph: &[Vec<usize>], path: &mut Vec<usize>, vertices: usize, closed: bool) -> u64 {
    let last = path[path.len() - 1];
    if path.len() == vertices {
        return (!closed || graph[last].contains(&path[0])).into();
    }
    let mut count = 0;
    for &next in &graph[last] {
        if !path.contains(&next) {
            path.push(next);
            count += walks(graph, path, vertices, closed);
            path.pop();
        }
    }
    count
}

fn copies(graph: &[Vec<usize>], name: &str) -> u64 {
    let size: usize = name[1..].parse().unwrap();
    let rooted = |closed| (0..graph.len()).map(move |v| walks(graph, &mut vec![v], size, closed));
    match &name[..1] {
        "S" => graph
            .iter()
            .map(|around| around.iter().combinations(size).count() as u64)
            .sum(),
        "P" => rooted(false).sum::<u64>() / 2,
        _ => rooted(true).sum::<u64>() / 6,
    }
}

/// H, F, n, and the scores that the proofs promise Constructor and Blocker there.
const PROMISES: [(&str, &str, usize, u64, u64); 13] = [
    ("P3", "P4", 200, 9702, 9702),
    ("P3", "P4", 201, 9801, 9801),
    // 8(n-2)²/49 is 6531 at n = 202, and rounding costs O(n). 4n²/23 is 7096.
    ("P4", "P5", 202, 6400, 7096),
    ("K3", "P5", 900, 188, 225),
    ("P2", "S2", 400, 199, 199),
    ("P2", "S4", 401, 601, 601),
    ("S2", "S3", 400, 398, 398),
    ("S2", "S4", 400, 1196, 1196),
    ("S2", "S4", 401, 1201, 1201),
    ("S4", "S5", 400, 398, 398),
    ("S3", "S7", 400, 7980, 7980),
    ("P4", "S4", 600, 2568, 3600),
    ("P5", "S3", 400, 264, 400),
];

#[test]
fn each_strategy_meets_its_bound_against_every_opponent_with_legal_moves() {
    for (h, f, n, at_least, at_most) in PROMISES {
        let others = ["greedy", "random"];
        let pairings = others
            .iter()
            .flat_map(|&other| [("paper", other), (other, "paper")]);
        for (constructor, blocker) in pairings.chain([("paper", "paper")]) {
            let report = duel(n, h, f, constructor, blocker);
            let case = format!("{h}, {f}, n = {n}, {constructor} against {blocker}");
            let graph = red_graph(n, &report);
            let score = copies(&graph, h);
            assert_eq!(
                (copies(&graph, f), &report["score"]),
                (0, &score.into()),
                "{case}"
            );
            for (side, meets) in [
                ("constructor", score >= at_least),
                ("blocker", score <= at_most),
            ] {
                if report[side]["player"] == "paper" {
                    assert!(
                        meets && report[side]["meets_bound"] == true,
                        "{case}: {score}"
                    );
                    assert_eq!(report[side]["fallbacks"], Value::Array(vec![]), "{case}");
                }
            }
        }
    }
}

#[test]
fn the_strategies_meet_on_two_thousand_vertices() {
    let score = |h, f| {
        duel(2000, h, f, "paper", "paper")["score"]
            .as_u64()
            .unwrap()
    };
    assert_eq!(score("S2", "P4"), 999 * 998);
    assert!((651_000..=695_652).contains(&score("P4", "P5")));
    assert!((445..=500).contains(&score("K3", "P5")));
    assert_eq!(score("P3", "claw"), 1998);
}

#[test]
fn the_sharp_strategies_meet_their_counts_against_every_opponent() {
    for other in ["paper", "sharp", "greedy", "random"] {
        for (n, players) in [9, 60, 401]
            .into_iter()
            .cartesian_product([["sharp", other], [other, "sharp"]])
        {
            let report = duel(n, "P4", "P5", players[0], players[1]);
            let graph = red_graph(n, &report);
            let (score, square) = (copies(&graph, "P4"), (n * n) as f64);
            assert_eq!((copies(&graph, "P5"), &report["score"]), (0, &score.into()));
            let limit = (3.0 - 8f64.sqrt()) * square;
            for (side, meets) in [
                ("constructor", score as f64 >= limit - 4.0 * n as f64),
                ("blocker", score as f64 <= limit + 4.0 * n as f64),
            ] {
                let side = &report[side];
                let is_kept =
                    meets && side["meets_bound"] == true && side["fallbacks"][0].is_null();
                assert!(
                    is_kept || side["player"] != "sharp",
                    "{n}, {players:?}: {score}"
                );
            }
        }
    }
}

#[test]
fn the_sharp_strategies_are_judged_exactly_on_small_boards() {
    for n in 4..=7 {
        let value = cbsolve(&format!("solve -n {n} -H P4 -F P5 --json")).json()["value"].as_u64();
        let [red, blue] =
            [["sharp", "best"], ["best", "sharp"]].map(|[c, b]| duel(n, "P4", "P5", c, b));
        let (least, most) = (&red["constructor"]["bound"], &blue["blocker"]["bound"]);
        let [a, b, c, d] = [least, &red["guarantee"], &blue["guarantee"], most].map(Value::as_u64);
        assert!(a.is_some() && [a, b, value, c, d].is_sorted(), "{n}");
    }
}

#[test]
fn exact_guarantees_bracket_the_value() {
    for (h, f, ..) in PROMISES {
        let guarantee = |c, b| duel(6, h, f, c, b)["guarantee"].as_u64().unwrap();
        let solved = cbsolve(&format!("solve -n 6 -H {h} -F {f} --json")).json();
        let bracket = guarantee("paper", "best")..=guarantee("best", "paper");
        assert!(
            bracket.contains(&solved["value"].as_u64().unwrap()),
            "{h}, {f}"
        );
    }
}

#[test]
fn small_boards_give_legal_games_and_say_when_the_proof_runs_out() {
    let mut reasons = BTreeSet::new();
    for ((h, f, ..), n) in PROMISES.into_iter().cartesian_product([1, 2, 3, 5, 8]) {
        let report = duel(n, h, f, "paper", "greedy");
        assert_eq!(copies(&red_graph(n, &report), f), 0);
        let fallbacks = report["constructor"]["fallbacks"].as_array().unwrap();
        reasons.extend(
            fallbacks
                .iter()
                .map(|fallback| fallback["reason"].to_string()),
        );
    }
    assert!(!reasons.is_empty());
    let run = cbsolve("strategy -n 8 -H P5 -F S4").exits(0);
    assert!(
        run.stdout.contains("n is too small for the proof"),
        "{run:?}"
    );
}

#[test]
fn what_cannot_be_played_is_refused() {
    cbsolve("strategy -n 9 -H K3 -F K4").fails(2, "no strategy");
    cbsolve("strategy -n 9 -H K3 -F P5 --blocker sharp").fails(2, "for H = P4 and F = P5");
    cbsolve("strategy -n 9 -H S4 -F S3").fails(2, "no strategy");
    cbsolve("strategy -n 99999999 -H P3 -F P4").fails(2, "limit");
    cbsolve("strategy -n 20 -H P3 -F P4 --blocker best").fails(2, "16 vertices");
    cbsolve("strategy -n 6 -H P3 -F P4 --constructor greedy --blocker best").fails(2, "paper");
}

/// The solver's own rules replay each duel, and the caller plays whichever side has no contestant.
#[test]
fn duels_for_any_graphs_and_bias_keep_the_rules() {
    use cbsolve::study::{Analysis, Contestant};
    use cbsolve::{Game, Graph, Player, Solver};

    let pairs = [
        "K3 P6",
        "P4 C4",
        "paw K4",
        "S3 K3",
        "P5 0-1,0-2,0-3,1-4",
        "C4 S4",
        "P3 P4",
    ];
    let sides = [None, Some(Contestant::Greedy), Some(Contestant::Random)];
    let games = itertools::iproduct!(pairs, ["1:1", "1:2", "3:2"]);
    for ((pair, bias), seed) in games.zip(0..) {
        let (h, f) = pair.split_once(' ').unwrap();
        let (graphs, bias) = (
            [h, f].map(|g| g.parse::<Graph>().unwrap()),
            bias.parse().unwrap(),
        );
        let game = Game::builder()
            .n(9)
            .bias(bias)
            .count(graphs[0].clone().into());
        let game = game.forbid(graphs[1].clone().into()).build().unwrap();
        let who = [sides[seed % 3], sides[seed / 3 % 3]];
        let mut duel = Solver::new()
            .duel(9, graphs, bias, who, seed as u64)
            .unwrap();
        while let Some(mover) = duel.mover() {
            let mut edges = itertools::iproduct!(0..9, 0..9).map(<[_; 2]>::from);
            let edge = edges.find(|&edge| duel.allows(mover, edge).unwrap());
            duel.claim(edge).unwrap();
            assert!(duel.claim(edge).is_err());
        }
        let analysis = Analysis::new(&Solver::new(), &game).unwrap();
        let (mut state, mut reds) = (analysis.start(), Vec::new());
        for [u, v] in duel.moves(None) {
            reds.extend((state.mover() == Some(Player::Red)).then_some([u, v]));
            let step = state.parse_move(&format!("{u}-{v}")).unwrap();
            state = analysis.play(&state, step).unwrap();
        }
        assert_eq!(
            (state.mover(), state.score()),
            (None, duel.score()),
            "{game}"
        );
        assert!(duel.moves(Some(Player::Red)).eq(reds));
    }
    cbsolve("strategy -n 50 -H P3 -F P4 --bias 1:2").fails(2, "choose greedy or random");
    let players = "--constructor greedy --blocker random";
    cbsolve(&format!("strategy -n 50 -H 2K2 -F P4 {players}")).fails(2, "connected graphs");
    let dense = format!("strategy -n 900 -H P8 -F C7 {players} --time-limit 0.2");
    assert!(cbsolve(&dense).exits(3).stdout.starts_with("score >= "));
}
