//! Rates: the known ones, random ones against exact values and real play, and damaged proofs.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io::{Read, Write};
use std::path::Path;

use cbsolve::{Bias, Engine, Game, GameBuilder, Graph, Player, Rate, Solver};
use flate2::{Compression, read::MultiGzDecoder, write::GzEncoder};
use itertools::Itertools;
use rand::prelude::*;
use serde_json::{Value, json};

use crate::oracle::{self, Edge};
use crate::run::{cbsolve, cbsolve_in};

pub const EXACT: [(&str, &str); 5] = [
    ("-H K3 -F P5", "1/4"),
    ("-H K3 -F P5 --bias 1:2", "1/5"),
    ("-H K3 -F P5 --bias 1:3", "1/6"),
    ("-H C4 -F P5", "0"),
    ("-H C5 -F P6", "1/5"),
];

fn bounds(answer: &Value) -> Value {
    json!([answer["lower"], answer["upper"], answer["value"]])
}

#[test]
fn exact_rates_are_found_verified_and_unfolded() {
    for (game, rate) in EXACT {
        let folder = tempfile::tempdir().unwrap();
        for command in [
            &format!("rate {game} --certificate c"),
            "verify c",
            "unfold c -o t",
        ] {
            let answer = cbsolve_in(folder.path(), &format!("{command} --json"))
                .exits(0)
                .json();
            assert_eq!(
                bounds(&answer),
                json!([rate, rate, rate]),
                "{game}: {command}"
            );
        }
    }
}

#[test]
fn the_manuals_rates_are_found() {
    let rows = include_str!("../../docs/rates.md")
        .lines()
        .map(|line| line.split('|').map(str::trim).collect_vec());
    let graphs = |field: &'static str| field.split('`').skip(1).step_by(2);
    let mut count = 0;
    for row in rows.filter(|row| row.len() == 7) {
        for (f, h, bias) in itertools::iproduct!(graphs(row[1]), graphs(row[2]), 1..=3) {
            let rate = Solver::new().rate(&game(&[h], &[f], bias), 8).unwrap();
            assert_eq!(json!(rate)["value"], row[2 + bias as usize], "{rate}");
            count += 1;
        }
    }
    assert!(count > 60);
}

#[test]
fn a_bound_is_never_given_as_the_value() {
    for (game, expected, words) in [
        (
            "-H C4 -H 0-2,2-1,1-3,3-0 -F S4 --most-vertices 4",
            json!(["0", "3/2", null]),
            "not settled",
        ),
        (
            "-H K3 -F P6 --most-vertices 7",
            json!(["3/7", null, null]),
            "any number of them share a vertex",
        ),
        (
            "-H K3 -F S4 --most-vertices 7",
            json!(["2/7", "2/3", null]),
            "not settled",
        ),
        (
            "-H K4 -F P6 --most-vertices 6",
            json!(["0", "1/7", null]),
            "0 <= g(n, K4, P6) <= n/7",
        ),
    ] {
        let answer = cbsolve(&format!("rate {game} --json")).exits(0).json();
        assert_eq!(bounds(&answer), expected, "{game}");
        assert!(
            answer["theorem"].as_str().unwrap().contains(words),
            "{answer}"
        );
    }
    let stopped = cbsolve("rate -H K3 -F S6 --most-vertices 16 --time-limit 0.2 --json");
    let stopped = stopped.exits(3).json();
    assert_eq!(
        (&stopped["halted"], &stopped["value"]),
        (&json!("time"), &Value::Null)
    );
}

#[test]
fn games_that_do_not_fit_are_refused_with_the_reason() {
    for (game, cause) in [
        ("-H 2K2 -F P5", "connected"),
        ("-H K3 -F 2K2", "connected"),
        ("-H K3 -F g6:Cw", "connected"),
        ("-H K3 -F cycles", "fixed graphs"),
        ("-H K3 -F P17", "16 vertices"),
        ("-H K3 -F P5 --host petersen", "--host"),
        ("-H K3 -F P5 --red 0-1", "--red"),
        ("-H K3 -F P5 --rules saturation", "saturation"),
        ("-H K3 -F P5 --bias 2:1", "1:b"),
        ("-H K3 -F P5 --rounds 3", "--rounds"),
        ("-H K3 -F P5 --engine search", "--engine"),
        ("-H K3 -F P5 --most-vertices 17", "from 1 to 16"),
        ("--progression 3", "not a graph"),
    ] {
        cbsolve(&format!("rate {game}")).fails(2, cause);
    }
}

#[test]
fn the_figure_has_a_panel_for_each_case_of_the_text() {
    let folder = tempfile::tempdir().unwrap();
    let pictures = "--picture p.svg --picture p.tex --picture p.dot";
    let run = cbsolve_in(
        folder.path(),
        &format!("rate -H K3 -F P5 --explain {pictures}"),
    );
    let text = run.exits(0).stdout;
    let (cases, ends) = (
        text.matches(", giving s").count(),
        text.matches("done on").count(),
    );
    assert!(cases > 5 && ends > 1 && text.lines().count() < 45, "{text}");
    for name in ["p.svg", "p.tex", "p.dot"] {
        let picture = fs::read_to_string(folder.path().join(name)).unwrap();
        assert_eq!(
            (
                picture.matches(" to s").count(),
                picture.matches("gadget, line").count()
            ),
            (cases, ends)
        );
    }
}

#[test]
fn a_certificate_is_not_replaced_by_a_weaker_one() {
    let folder = tempfile::tempdir().unwrap();
    let run = |command: &str| cbsolve_in(folder.path(), command).exits(0);
    for most in [2, 8, 4] {
        run(&format!(
            "rate -H K3 -F P5 --bias 1:2 --most-vertices {most} --certificate c"
        ));
    }
    assert_eq!(run("verify c --json").json()["value"], "1/5");
    run("solve -n 5 -H K3 -F P5 --bias 1:2 --certificate c");
    let both = run("verify c").stdout;
    assert!(
        both.contains("g/n, is 1/5") && both.contains("value = 0"),
        "{both}"
    );
}

#[test]
fn solve_and_table_take_an_invariant_and_stay_certified() {
    let folder = tempfile::tempdir().unwrap();
    let run = |command: &str| cbsolve_in(folder.path(), &format!("{command} --json"));
    let zero = "solve -n 20 -H C4 -F P5";
    for command in [
        zero,
        &format!("{zero} --certificate c"),
        &format!("{zero} --checkpoint k"),
        &format!("{zero} --checkpoint k --certificate d"),
    ] {
        let answer = run(command).exits(0).json();
        assert_eq!(answer["value"], 0);
        assert_eq!(answer["stats"]["positions"].as_u64().unwrap_or(0), 0);
    }
    for file in ["c", "k", "d"] {
        let answer = run(&format!("verify {file}")).exits(0).json();
        assert_eq!((&answer["value"], &answer["steps"]), (&json!(0), &json!(1)));
    }
    assert_eq!(run("unfold c -o t").exits(0).json()["value"], 0);
    let table = run("table -n 16..17 -H C4 -F P5 --store s --verify")
        .exits(0)
        .json();
    assert_eq!(
        (&table["rows"][1]["value"], &table["rows"][1]["verified"]),
        (&json!(0), &json!(true))
    );

    let asked = run("solve -n 30 -H K3 -F P5 --bias 1:2 --at-least 7 --certificate a");
    assert_eq!(asked.exits(0).json()["upper"], 6);
    assert_eq!(run("verify a").exits(0).json()["upper"], 6);

    // A page plays from positions, so they are found again.
    run("solve -n 16 -H K3 -F S3 --bias 1:2 --certificate p").exits(0);
    assert_eq!(run("verify p").json()["steps"], 1);
    let page = run("explore p -o p.html").exits(0);
    assert!(page.json()["value"] == 0 && page.stderr.contains("rests on an invariant"));
    let small = run("solve -n 16 -H C5 -F P6 --bias 1:2").exits(0).json();
    assert!(
        small["value"] == 0 && small["stats"]["positions"].as_u64().unwrap_or(0) == 0,
        "{small}"
    );
}

#[test]
fn a_rate_and_a_value_of_the_same_graphs_share_a_file() {
    for (n, rate_first) in [(5, true), (6, true), (6, false)] {
        let folder = tempfile::tempdir().unwrap();
        let run = |command: &str| cbsolve_in(folder.path(), command).exits(0);
        let mut commands = ["rate".to_owned(), format!("solve -n {n}")];
        commands.rotate_left(usize::from(!rate_first));
        for command in commands {
            run(&format!("{command} -H K3 -F P5 --certificate r"));
        }
        let text = run("verify r").stdout;
        assert!(
            text.contains("is 1/4") && text.contains(&format!("g({n}, K3, P5) = ")),
            "{text}"
        );
        if n == 5 {
            assert_eq!(run("verify r --json").json()["rate"]["value"], "1/4");
        }
    }
}

#[test]
fn bound_repeats_a_gadget_where_hubs_are_the_wrong_tool() {
    let folder = tempfile::tempdir().unwrap();
    let run = |command: &str| cbsolve_in(folder.path(), command).exits(0);
    let bound = run("bound -n 80 -H K3 -F P5 --bias 1:2 --hubs 1 --certificate c --json");
    assert!(
        bound.stderr.contains("hubs are the wrong tool"),
        "{bound:?}"
    );
    let rate = Solver::new().rate(&game(&["K3"], &["P5"], 2), 8).unwrap();
    assert_eq!(bound.json()["lower"], rate.at(80).lower());
    assert_eq!(
        run("unfold c -o t --json").json()["lower"],
        bound.json()["lower"]
    );
    cbsolve_in(folder.path(), "explore c -o c.html").fails(2, "repeats a gadget");
}

#[test]
fn version_3_is_read() {
    for (file, expected) in [
        ("rate", json!(["1/5", "1/5", "1/5"])),
        ("rooted", json!(["2/7", "2/3", null])),
        ("solve", json!([0, 0, 0])),
    ] {
        let run = cbsolve(&format!(
            "verify tests/fixtures/certificates-v3/{file}.cert --json"
        ));
        assert_eq!(bounds(&run.exits(0).json()), expected);
    }
}

fn game(count: &[&str], forbid: &[&str], bias: u32) -> GameBuilder {
    let game = Game::builder().bias(Bias::new(1, bias).unwrap());
    let game = count
        .iter()
        .fold(game, |game, h| game.count(h.parse().unwrap()));
    forbid
        .iter()
        .fold(game, |game, f| game.forbid(f.parse().unwrap()))
}

/// A random tree with a few more edges.
fn connected(order: usize, chords: usize, rng: &mut SmallRng) -> Graph {
    let mut edges =
        BTreeSet::from_iter((1..order).map(|v| (rng.random_range(v.saturating_sub(3)..v), v)));
    edges.extend(
        (0..order)
            .tuple_combinations::<Edge>()
            .choose_multiple(rng, chords),
    );
    Graph::new(order, edges).unwrap()
}

/// H, F and the bias.
pub struct Draw(Vec<Graph>, Vec<Graph>, u32);

impl Draw {
    pub fn new(seed: u64) -> Self {
        let rng = &mut SmallRng::seed_from_u64(seed);
        let mut family = |orders: [usize; 2], chords: usize| {
            let members = 0..1 + usize::from(rng.random_ratio(1, 3));
            let member = |_| {
                connected(
                    rng.random_range(orders[0]..=orders[1]),
                    rng.random_range(0..=chords),
                    rng,
                )
            };
            members.map(member).collect_vec()
        };
        Self(
            family([2, 4], 4),
            family([4, 6], usize::from(seed.is_multiple_of(4))),
            1 + (seed % 3) as u32,
        )
    }

    fn game(&self) -> GameBuilder {
        let game = self
            .0
            .iter()
            .cloned()
            .fold(game(&[], &[], self.2), |game, h| game.count(h.into()));
        self.1
            .iter()
            .cloned()
            .fold(game, |game, f| game.forbid(f.into()))
    }

    /// The rate, and its plain proof.
    pub fn prove(&self) -> (Rate, String) {
        let folder = tempfile::tempdir().unwrap();
        let (path, mut text) = (folder.path().join("proof"), Vec::new());
        let rate = Solver::new()
            .certificate(&path)
            .rate(&self.game(), 5)
            .unwrap();
        let certified = Solver::new().unfold(path, &mut text).unwrap();
        assert_eq!(certified.rate().unwrap().at(5000), rate.at(5000));
        (rate, String::from_utf8(text).unwrap())
    }
}

#[test]
fn no_bound_contradicts_an_exact_value() {
    let (solver, mut tight) = (Solver::new().engine(Engine::Cegar), 0);
    for seed in 0..150 {
        let (draw, first) = (
            Draw::new(seed),
            [Player::Red, Player::Blue][usize::from(seed % 5 == 0)],
        );
        let rate = draw.prove().0;
        for n in (2..=7).filter(|_| rate.upper().is_some()) {
            let value = solver
                .solve(&draw.game().first(first).n(n).build().unwrap())
                .unwrap()
                .lower();
            let bounds = rate.at(n as u32);
            assert!(
                bounds.lower() <= value && Some(value) <= bounds.upper(),
                "n = {n}: {value}, {rate}"
            );
            tight += usize::from(value > 0 && Some(value) == bounds.upper());
        }
    }
    assert!(tight > 10, "{tight}");
}

fn numbers(word: &str) -> Vec<usize> {
    let ends = |item: &str| item.split(':').map(|v| v.parse().unwrap()).collect_vec();
    let items = word.split(',').filter(|&item| item != ".").map(ends);
    items
        .flat_map(|ends| ends[0]..=ends[ends.len() - 1])
        .collect()
}

fn edges(word: &str) -> Vec<Edge> {
    let stars = word.split(',').filter_map(|item| item.split_once('-'));
    (stars.flat_map(|(u, vs)| {
        numbers(vs)
            .into_iter()
            .map(move |v| (u.parse().unwrap(), v))
    }))
    .collect()
}

/// Plays the gadget of a plain proof over and over on K_n, and gives the edges of each.
fn play(proof: &str, n: usize, bias: u32, is_greedy: bool, rng: &mut SmallRng) -> Vec<Vec<Edge>> {
    let lines = proof
        .lines()
        .skip_while(|line| !line.starts_with("stages"))
        .skip(1);
    let lines = lines.take_while(|line| line.starts_with(|c: char| c.is_ascii_digit()));
    let stages = lines
        .map(|line| line.split(' ').collect_vec())
        .collect_vec();
    let (mut unused, mut taken, mut built) = (Vec::from_iter(0..n), BTreeSet::new(), Vec::new());
    let pair = |u: usize, v: usize| (u.min(v), u.max(v));
    loop {
        let mut stage = stages.last().unwrap();
        let (spare, mut clean) = (stage[3].parse().unwrap(), Vec::new());
        for &v in &unused {
            if clean.len() < spare && clean.iter().all(|&u| !taken.contains(&pair(u, v))) {
                clean.push(v);
            }
        }
        if clean.len() < spare {
            return built;
        }
        let (mut at, mut red) = (Vec::new(), Vec::new());
        while stage[4] == "move" {
            let (u, v) = edges(stage[5])[0];
            while at.len() <= v {
                at.push(clean.remove(0));
            }
            assert!(taken.insert(pair(at[u], at[v])));
            red.push(pair(at[u], at[v]));
            let option = |(images, place): (&&str, &&str)| {
                let images = numbers(images).into_iter().zip(at.clone()).sorted();
                let (next, at) = (
                    &stages[numbers(place)[0] - 1],
                    images.map(|(_, v)| v).collect_vec(),
                );
                (
                    edges(next[2])
                        .into_iter()
                        .map(|(u, v)| pair(at[u], at[v]))
                        .collect_vec(),
                    next,
                    at,
                )
            };
            let mut options = stage[6..].iter().tuples().map(option).collect_vec();
            for _ in 0..bias {
                // The greedy Blocker takes an edge in the most zones, and else spoils a clean vertex.
                let zones = options.iter().flat_map(|option| &option.0).counts();
                let best = zones.into_iter().map(|(&edge, count)| (count, edge)).max();
                let near = at
                    .iter()
                    .chain(&clean)
                    .chain(unused.choose_multiple(rng, 9));
                let near = near.copied().unique().collect_vec();
                let free = near
                    .into_iter()
                    .tuple_combinations()
                    .map(|(u, v)| pair(u, v));
                let mut free = free.filter(|edge| !taken.contains(edge));
                let claim = if is_greedy {
                    best.map(|best| best.1).or_else(|| free.last())
                } else {
                    free.by_ref().choose(rng)
                };
                if let Some((u, v)) = claim {
                    taken.insert((u, v));
                    options.retain(|option| !option.0.contains(&(u, v)));
                    let spoilt = if clean.contains(&u) { u } else { v };
                    clean.retain(|&w| w != spoilt);
                }
            }
            (_, stage, at) = options.swap_remove(0);
        }
        unused.retain(|v| !at.contains(v));
        built.push(red);
    }
}

fn copies(family: &[Graph], edges: &[Edge]) -> usize {
    let ends = edges.iter().flat_map(|&(u, v)| [u, v]).sorted().dedup();
    let names = BTreeMap::from_iter(ends.zip(0..));
    let edges = edges
        .iter()
        .map(|(u, v)| (names[u], names[v]))
        .collect_vec();
    let each = family
        .iter()
        .flat_map(|graph| oracle::copies(names.len(), &edges, graph.vertices(), graph.edges()));
    each.unique().count()
}

#[test]
fn a_gadget_played_out_scores_what_it_promises() {
    let draws = (0..).map(|seed| (seed, Draw::new(seed), Draw::new(seed).prove()));
    for (seed, draw, (rate, proof)) in draws
        .filter(|(_, _, proved)| proved.0.lower().0 > 0)
        .take(6)
    {
        let (n, rng) = (2000, &mut SmallRng::seed_from_u64(seed));
        let ((p, q), promised) = (rate.lower(), rate.at(n as u32).lower());
        let formula =
            f64::from(p) / f64::from(q) * (n as f64 - (rate.error_term() as f64 * n as f64).sqrt());
        assert!(promised as f64 >= formula && formula > 100.0, "{rate}");
        for is_greedy in [false, true] {
            let built = play(&proof, n, draw.2, is_greedy, rng);
            assert!(
                built.iter().all(|gadget| copies(&draw.1, gadget) == 0),
                "{rate}"
            );
            let score: usize = built.iter().map(|gadget| copies(&draw.0, gadget)).sum();
            assert!(score as u64 >= promised, "{score}, {rate}");
        }
    }
}

/// A fixture with one byte of its steps changed, in each of a few ways.
pub fn mutants(name: &str) -> impl Iterator<Item = Vec<u8>> + use<> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR"))
        .join(format!("tests/fixtures/certificates-v3/{name}.cert"));
    let mut bytes = Vec::new();
    MultiGzDecoder::new(fs::File::open(path).unwrap())
        .read_to_end(&mut bytes)
        .unwrap();
    let steps = 21 + bytes[21..].iter().position(|&byte| byte == b'}').unwrap();
    (steps..bytes.len())
        .cartesian_product([1, 255])
        .map(move |(place, change)| {
            let (mut bytes, mut file) = (
                bytes.clone(),
                GzEncoder::new(Vec::new(), Compression::none()),
            );
            bytes[place] = bytes[place].wrapping_add(change);
            file.write_all(&bytes).unwrap();
            file.finish().unwrap()
        })
}

#[test]
fn a_mutated_certificate_never_proves_more() {
    let truth = Solver::new().rate(&game(&["K3"], &["P5"], 2), 8).unwrap();
    let (file, mut accepted, mut rejected) = (tempfile::NamedTempFile::new().unwrap(), 0, 0);
    for mutant in mutants("rate") {
        fs::write(&file, mutant).unwrap();
        let Ok(certified) = Solver::new().verify(&file) else {
            rejected += 1;
            continue;
        };
        let (bounds, true_bounds) = (certified.rate().unwrap().at(1 << 20), truth.at(1 << 20));
        assert!(bounds.lower() <= true_bounds.lower());
        assert!(bounds.upper().is_none() || bounds.upper() >= true_bounds.upper());
        accepted += 1;
    }
    assert!(
        accepted > 0 && rejected > 10 * accepted,
        "{accepted}, {rejected}"
    );
}
