//! Each switch of `cegar` and `search`, on and off, against the naive minimax. Every verdict is also certified.

use std::sync::Arc;

use itertools::Itertools;
use rand::prelude::*;

use super::cegar::{accepts, relaxation, start};
use super::deepening::Deepening;
use super::start::chosen;
use crate::Solver;
use crate::bounds::{Bounds, Score, Verdict};
use crate::budget::Budget;
use crate::certificate::{Record, Writer};
use crate::check::replay;
use crate::engine::classes::Classes;
use crate::engine::tuning::Tuning;
use crate::engine::{Decider, Engine, Options};
use crate::game::{Model, trivial_bounds};
use crate::oracle::Plain;
use crate::oracle::RuleSet::*;
use crate::random::BoardKind::*;
use crate::random::Wanted;
use crate::spec::{Bias, Game, Hypergraph, Player, Rules};

/// What small games need besides, to reach a technique or its absence.
const MORE_FOR_CEGAR: [&str; 9] = [
    "least_credit=0 rows_due_per_lemma=4000000000 rows_per_lemma=1000000000",
    "least_credit=0 most_tabulated=6 most_ranked=0",
    "most_images=1 most_listed=0",
    "most_images=1 listed_per_lemma=3000",
    "most_images=1 most_listed=0 twin_swaps=false",
    "most_images=1 handicap_after=0 handicap_twins=4",
    "most_weighed=0 biased_most_weighed=0",
    "solitaire_after=0",
    "symmetry=false potential=false",
];
const MORE_FOR_SEARCH: [&str; 5] = [
    "lookahead=true",
    "list_words=0",
    "shard_entries=1",
    "fewest_for_cores=0",
    "fewest_for_cores=0 dead_cells=false shard_entries=1",
];

/// The defaults, each switch that the engine's table has turned off, and `more`.
fn variants(engine: Engine, more: &[&str]) -> Vec<String> {
    let own = (Tuning::NAMES.iter()).filter_map(|name| name.strip_prefix(&format!("{engine}.")));
    let is_switch = |off: &String| Tuning::default().set(&format!("{engine}.{off}")).is_ok();
    let switches = own.map(|name| format!("{name}=false")).filter(is_switch);
    let others = more.iter().chain(&[""]).map(ToString::to_string);
    switches.chain(others).collect()
}

fn options(engine: Engine, threads: usize, settings: &str) -> Options {
    let mut options = Options::default();
    (options.engine, options.threads) = (engine, threads.try_into().unwrap());
    for setting in settings.split_whitespace() {
        options.tuning.set(&format!("{engine}.{setting}")).unwrap();
    }
    options
}

/// Asks for each threshold, and gives the bounds that the checker accepts of the verdicts that `count`.
fn certified(
    model: &Model,
    engine: &mut dyn Decider,
    thresholds: &[Score],
    count: impl Fn(Verdict) -> bool,
) -> Bounds {
    let (start, budget, mut out) = (model.start(), Budget::default(), Writer::unsaved());
    let game = model.game();
    out.game(game).unwrap();
    let is_asked = |&&k: &&Score| k == 1 || !model.rules().is_win_or_lose();
    for &k in thresholds.iter().filter(is_asked) {
        let verdict = engine.decide(&start, k, &budget).unwrap();
        assert!(
            Bounds::default().with(verdict).reaches(k).is_some(),
            "{verdict:?} for {k}"
        );
        if count(verdict) {
            let node = engine.prove(&start, verdict, &mut out, &budget);
            out.claim(node.unwrap_or_else(|e| panic!("{e}: {game}")))
                .unwrap();
        }
    }
    let certified = replay(&out.file_bytes()[..], &Budget::default(), |_| Ok(()));
    certified.unwrap_or_else(|e| panic!("{e}: {game}")).bounds()
}

/// Asks for thresholds around the value, in no order.
fn proves(model: &Model, engine: &mut dyn Decider, value: Score) -> bool {
    let thresholds = [value + 3, 1, value + 1, value.max(1)];
    certified(model, engine, &thresholds, |_| true).value() == Some(value)
}

fn agrees(game: &Game, value: Score, engine: Engine, threads: usize, settings: &str) {
    let model = Arc::new(Model::new(game).unwrap());
    if !model.is_over(&model.start()) && (engine == Engine::Search || accepts(&model).is_ok()) {
        let mut decider = chosen(&model, &options(engine, threads, settings)).unwrap();
        assert!(proves(&model, &mut *decider, value), "{settings}: {game}");
    }
}

fn cegar_agrees(game: &Game, value: Score, is_wanted: impl Fn(&&String) -> bool) {
    for settings in variants(Engine::Cegar, &MORE_FOR_CEGAR)
        .iter()
        .filter(is_wanted)
    {
        agrees(game, value, Engine::Cegar, 1, settings);
        agrees(
            game,
            value,
            Engine::Cegar,
            1,
            &format!("{settings} always_sat=true"),
        );
    }
}

#[test]
fn each_switch_of_cegar() {
    let numbers = Wanted {
        boards: &[Equation, Progression, Listed],
        ..Wanted::CEGAR
    };
    for (wanted, seeds) in [(Wanted::CEGAR, 0..400), (numbers, 400..600)] {
        wanted.check(seeds, |case| {
            cegar_agrees(&case.game, case.value(), |_| true)
        });
    }
}

/// Here a class has too many targets while its potential is small, and the potential then grows.
#[test]
fn a_potential_leaves_out_no_target_whichever_limit_is_greater() {
    let [triangle, path] = ["K3", "P6"].map(|name| name.parse().unwrap());
    let game = Game::builder().n(8).count(triangle).forbid(path);
    let settings = "most_weighed=10 most_weighed_if_sparse=600";
    agrees(&game.build().unwrap(), 3, Engine::Cegar, 1, settings);
}

#[test]
fn each_switch_of_search() {
    let variants = variants(Engine::Search, &MORE_FOR_SEARCH);
    Wanted::ANY.check(0..400, |case| {
        let value = case.value();
        for settings in &variants {
            agrees(&case.game, value, Engine::Search, 1, settings);
        }
    });
    Wanted::ANY.check(400..600, |case| {
        agrees(
            &case.game,
            case.value(),
            Engine::Search,
            3,
            "solo_positions=0",
        );
    });
}

/// Sure and finished cells arise only with a ban, and dominated moves and forced blocks only without.
/// All are commonest on listed boards.
#[test]
fn the_switches_of_search_on_the_games_that_need_them() {
    let with_ban = Wanted {
        rules: &[
            Saturation,
            Saturation,
            LastMove,
            LastMove,
            SharedBan,
            OwnBan,
            ConstructorBlocker,
            MakerBreaker,
        ],
        boards: &[Listed, Listed, Complete, Host],
        max_red_bias: 2,
        ..Wanted::ANY
    };
    let without = Wanted {
        rules: &[
            MakerMaker,
            MakerMaker,
            MakerBreaker,
            ConstructorBlocker,
            AvoiderEnforcer,
            AvoiderEnforcerMonotone,
            AvoiderAvoider,
            AvoiderAvoider,
        ],
        boards: &[Listed],
        ..Wanted::ANY
    };
    for (wanted, seeds, variants) in [
        (
            with_ban,
            600..1400,
            ["", "sure_cells=false", "finished_cells=false"],
        ),
        (
            without,
            1400..2900,
            ["", "dominance=false", "threats=false"],
        ),
    ] {
        wanted.check(seeds, |case| {
            let value = case.value();
            for settings in variants {
                agrees(&case.game, value, Engine::Search, 1, settings);
            }
        });
    }
}

fn graph_game(n: usize, count: &str, forbid: &str, blue_bias: u32) -> Game {
    let game = Game::builder().n(n).count(count.parse().unwrap());
    let game = game.forbid(forbid.parse().unwrap());
    game.bias(Bias::new(1, blue_bias).unwrap()).build().unwrap()
}

/// These are past the oracle's reach, and have large groups and finished components.
#[test]
fn each_switch_of_cegar_on_larger_boards() {
    let is_wanted = |settings: &&String| !settings.contains("symmetry");
    for (n, count, forbid, bias, value) in [
        (9, "P3", "P4", 1, 10),
        (8, "P4", "P5", 2, 4),
        (9, "P3", "P4", 3, 4),
        (9, "K3", "P5", 1, 2),
        (9, "K2", "S3", 1, 8),
        (7, "K2", "C4", 1, 8),
    ] {
        cegar_agrees(&graph_game(n, count, forbid, bias), value, is_wanted);
    }
}

/// Zones, cores and spent cells show their worth, and would show a flaw, only past the oracle's reach.
#[test]
fn search_agrees_with_its_plain_self_on_larger_boards() {
    let mut rng = SmallRng::seed_from_u64(11);
    for round in 0..48 {
        let count = ["K2", "P3", "P4", "K3", "2K2", "C4"]
            .choose(&mut rng)
            .unwrap();
        let forbid = ["P5", "S3", "S4", "3K2", "K3", "C4", "cycles", "odd-cycles"][round / 6];
        let (rules, bias) = match round % 3 {
            0 => (Rules::SharedBan, (1, rng.random_range(1..=2))),
            _ => (Rules::ConstructorBlocker, (2, rng.random_range(1..=3))),
        };
        let game = Game::builder().n(6).count(count.parse().unwrap());
        let game = game.forbid(forbid.parse().unwrap()).rules(rules);
        let game = game
            .bias(Bias::new(bias.0, bias.1).unwrap())
            .build()
            .unwrap();
        let model = Arc::new(Model::new(&game).unwrap());
        let plain = "zones=false spent_cells=false potential=false";
        let mut search = chosen(&model, &options(Engine::Search, 1, plain)).unwrap();
        let (start, budget) = (model.start(), Budget::default());
        let is_missed = |k: &Score| {
            matches!(
                search.decide(&start, *k, &budget).unwrap(),
                Verdict::Below(_)
            )
        };
        let value = (1..).find(is_missed).unwrap() - 1;
        agrees(&game, value, Engine::Search, 1, "");
        agrees(
            &game,
            value,
            Engine::Search,
            3,
            "solo_positions=0 fewest_for_cores=0",
        );
    }
}

/// Several turns of several claims, and several components, which the oracle's boards lack.
#[test]
fn cegar_agrees_with_search_on_sparse_games() {
    let mut rng = SmallRng::seed_from_u64(3);
    let switches = ["nest", "listed", "handicap", "ceilings", "afresh", "trace"];
    let is_wanted = |s: &&String| s.is_empty() || switches.iter().any(|name| s.contains(name));
    for _ in 0..16 {
        let count = ["K2", "P3", "P4", "K3", "2K2"].choose(&mut rng).unwrap();
        let forbid = ["P4", "P5", "S3", "3K2"].choose(&mut rng).unwrap();
        let game = graph_game(7, count, forbid, rng.random_range(1..=4));
        let solution = Solver::new().engine(Engine::Search).solve(&game).unwrap();
        cegar_agrees(&game, solution.value().unwrap(), is_wanted);
    }
}

#[test]
fn threads_and_forgetting_keep_the_value() {
    let model = Arc::new(Model::new(&graph_game(8, "K2", "C4", 1)).unwrap());
    for (threads, bytes) in [(4, usize::MAX), (1, 600_000), (3, 600_000)] {
        let options = options(Engine::Cegar, threads, "solo_positions=0");
        let mut engine = Classes::<1>::new(&model, &options).cramped(bytes);
        assert!(proves(&model, &mut engine, 10), "{threads}, {bytes}");
        let has_forgotten = !engine.stats().contains(&("forgettings", 0));
        assert_eq!(has_forgotten, bytes < usize::MAX);
    }
}

#[test]
fn restored_lemmas_spare_the_search() {
    let progressions = Game::builder().n(12).progression(4).build().unwrap();
    let counted = Game::builder().n(16).progression(3);
    let counted = counted.rules(Rules::ConstructorBlocker).build().unwrap();
    for (game, k) in [
        (graph_game(8, "K2", "C4", 1), 11),
        (graph_game(12, "P3", "P4", 1), 20),
        (graph_game(12, "P4", "P5", 1), 19),
        (graph_game(12, "P3", "P4", 3), 6),
        (progressions, 1),
        (counted.clone(), 6),
        (counted, 7),
    ] {
        let (model, budget) = (Arc::new(Model::new(&game).unwrap()), Budget::default());
        let engine = || start(&model, &Options::default()).unwrap();
        let (mut first, mut second, mut out) = (engine(), engine(), Writer::unsaved());
        let verdict = first.decide(&model.start(), k, &budget).unwrap();
        out.game(&game).unwrap();
        first
            .save(&model.start(), &[verdict], &mut out, &budget)
            .unwrap();

        let mut numbers = 0..;
        let restore = |record| match record {
            Record::Step(step) => second.restore(numbers.next().unwrap(), &step, &budget),
            _ => Ok(()),
        };
        crate::check::replay(&out.file_bytes()[..], &budget, restore).unwrap();
        assert_eq!(second.decide(&model.start(), k, &budget).unwrap(), verdict);
        assert!(first.stats()[0] > ("positions", 0));
        assert_eq!(second.stats()[0], ("positions", 0));
    }
}

/// The targets are the images of a few sets under a random group. Its generators each move blocks of
/// cells, or cells within a block, so that it is seldom all permutations.
fn symmetric_targets(cells: usize, rng: &mut SmallRng) -> Vec<Vec<usize>> {
    let mut names = (0..cells).collect_vec();
    names.shuffle(rng);
    let mut generators = Vec::new();
    let size = rng.random_range(2..=cells);
    for _ in 0..rng.random_range(1..=3) {
        let mut images = names.clone();
        match rng.random_range(0..4) {
            0 => images[..cells / size * size].rotate_left(size),
            1 => images
                .chunks_mut(size)
                .for_each(|block| block.rotate_left(1)),
            2 => images.chunks_mut(size).for_each(<[_]>::reverse),
            _ => images.swap(0, 1),
        }
        let by_name = names.iter().zip(images).sorted();
        generators.push(by_name.map(|(_, image)| image).collect_vec());
    }
    let mut waiting = Vec::new();
    for _ in 0..rng.random_range(1..=4) {
        let size = rng.random_range(2..=4);
        waiting.push((0..cells).choose_multiple(rng, size));
    }
    let mut targets = Vec::new();
    while let Some(mut target) = waiting.pop() {
        target.sort_unstable();
        if !targets.contains(&target) {
            waiting.extend((generators.iter()).map(|to| target.iter().map(|&c| to[c]).collect()));
            targets.push(target);
        }
    }
    targets
}

#[test]
fn images_of_relevance_zone_lemmas_on_symmetric_boards() {
    let (rng, mut images) = (&mut SmallRng::seed_from_u64(5), 0);
    for _ in 0..150 {
        let (cells, bias) = (rng.random_range(7..=10), *[1, 1, 2, 3].choose(rng).unwrap());
        let (targets, red_first) = (symmetric_targets(cells, rng), rng.random());
        let (rules, rule_set) = match rng.random_range(0..4) {
            0 => (Rules::MakerBreaker, MakerBreaker),
            _ => (Rules::ConstructorBlocker, ConstructorBlocker),
        };
        let names = (0..cells).map(|cell| cell.to_string()).collect();
        let game = Game::builder().hypergraph(Hypergraph::new(names, &targets, &[]).unwrap());
        let first = if red_first { Player::Red } else { Player::Blue };
        let game = game
            .rules(rules)
            .first(first)
            .bias(Bias::new(1, bias).unwrap());
        let model = Arc::new(Model::new(&game.build().unwrap()).unwrap());
        let bits = |target: &Vec<usize>| target.iter().fold(0, |all, cell| all | 1 << cell);
        let plain = Plain {
            cells: cells as _,
            targets: targets.iter().map(bits).collect(),
            forbidden: Vec::new(),
            rules: rule_set,
            red_first,
            bias: (1, bias),
            rounds: None,
            red: 0,
            blue: 0,
            pg: None,
        };
        let value = plain.value();
        for settings in [
            "automorphisms=false",
            "relabelling_share=0.001",
            "relabelling_share=1000",
            "relabelling_share=1000 most_relabellings=1 always_sat=true",
            "relabelling_share=1000 most_relabellings=4 potential=false pairing=false",
        ] {
            let settings = format!("automorphisms_after=0 {settings}");
            let mut engine = start(&model, &options(Engine::Cegar, 1, &settings)).unwrap();
            assert!(proves(&model, &mut *engine, value), "{settings}: {plain:?}");
            let found = engine.stats().into_iter().find(|stat| stat.0 == "images");
            images += found.unwrap().1;
        }
    }
    assert!(images > 5000, "{images}");
}

/// Checks the bounds of a portfolio member that `make` gives, and counts the games with one.
fn member_bounds(
    wanted: Wanted,
    seeds: u64,
    make: impl Fn(&Arc<Model>) -> Option<Box<dyn Decider>>,
    count: fn(Verdict) -> bool,
) -> usize {
    let mut proved = 0;
    wanted.check(0..seeds, |case| {
        let model = Arc::new(Model::new(&case.game).unwrap());
        if let Some(mut member) = make(&model).filter(|_| !model.is_over(&model.start())) {
            let value = case.value();
            let bounds = certified(&model, &mut *member, &[value.max(1), value + 1], count);
            assert!(bounds.contains(Bounds::new(value, value)), "{case}");
            proved += usize::from(bounds != trivial_bounds(&case.game));
        }
    });
    proved
}

#[test]
fn a_relaxed_upper_bound_is_true_and_certified() {
    let wanted = Wanted {
        rules: &[MakerMaker, MakerBreaker, ConstructorBlocker],
        boards: &[Equation, Progression, Listed, Pg],
        ..Wanted::CEGAR
    };
    let relaxed = |model: &_| relaxation(model, &Options::default());
    let proved = member_bounds(wanted, 1500, relaxed, |v| matches!(v, Verdict::Below(_)));
    assert!(proved > 100, "{proved}");
}

/// A small game is over before a member's first time slice, so this one is asked alone.
#[test]
fn a_quick_win_is_a_win_and_has_a_proof() {
    let wanted = Wanted {
        rules: &[MakerBreaker, MakerMaker],
        ..Wanted::ANY
    };
    let quick =
        |model: &_| Some(Box::new(Deepening::new(model, &Options::default(), chosen)?) as _);
    let wins = member_bounds(wanted, 1000, quick, |v| matches!(v, Verdict::AtLeast(_)));
    assert!(wins > 100, "{wins}");
}

#[test]
fn a_false_verdict_gets_no_proof() {
    let game = Game::builder().n(5).progression(3).build().unwrap();
    let model = Arc::new(Model::new(&game).unwrap());
    let mut search = chosen(&model, &options(Engine::Search, 1, "")).unwrap();
    let (out, budget) = (&mut Writer::unsaved(), &Budget::default());
    let outcome = search.prove(&model.start(), Verdict::Below(1), out, budget);
    assert!(outcome.unwrap_err().to_string().contains("cannot prove"));
}

/// Every cell scores, so that a score is set aside long before the sure cells end the game.
#[test]
fn a_score_that_is_set_aside_reaches_the_certificate() {
    let rng = &mut SmallRng::seed_from_u64(8);
    for _ in 0..60 {
        let pairs = (0..11).tuple_combinations().choose_multiple(rng, 9);
        let forbidden = pairs.iter().map(|&(a, b)| vec![a, b]).collect_vec();
        let names = (0..11).map(|cell| cell.to_string()).collect();
        let singles = (0..11).map(|cell| vec![cell]).collect_vec();
        let board = Hypergraph::new(names, &singles, &forbidden).unwrap();
        let game = Game::builder().hypergraph(board).rules(Rules::Saturation);
        let plain = Plain {
            cells: 11,
            targets: (0..11).map(|cell| 1 << cell).collect(),
            forbidden: pairs.iter().map(|(a, b)| 1 << a | 1 << b).collect(),
            rules: Saturation,
            red_first: true,
            bias: (1, 1),
            rounds: None,
            red: 0,
            blue: 0,
            pg: None,
        };
        agrees(&game.build().unwrap(), plain.value(), Engine::Search, 1, "");
    }
}
