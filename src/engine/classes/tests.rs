//! The quick ways to find and to solve a class against the plain ones, on boards past the oracle's reach.

use std::sync::Arc;

use rand::rngs::SmallRng;
use rand::seq::{IndexedRandom, IteratorRandom};
use rand::{Rng, SeedableRng};

use super::broadening::Breadth;
use super::class::Class;
use super::driver::Driver;
use super::lemma::Lemma;
use super::node::Question;
use super::table::{ClassTable, Scratch};
use crate::budget::Budget;
use crate::cells::Mask;
use crate::engine::Options;
use crate::engine::cegar::arena::Arena;
use crate::engine::cegar::setting::Setting;
use crate::engine::cegar::targets::Targets;
use crate::engine::tuning::{CegarTuning, Tuning};
use crate::game::Model;
use crate::spec::{Bias, Game};

const PATTERNS: [&str; 14] = [
    "K2", "P3", "P4", "P5", "K3", "K4", "S3", "S4", "C4", "paw", "diamond", "2K2", "2P3", "K2,3",
];

/// All that the search reads of a class's targets, when Blue holds `blue`.
fn facts(
    classes: &ClassTable<1>,
    class: &Class<1>,
    blue: Mask<1>,
) -> impl PartialEq + std::fmt::Debug + use<> {
    let (weights, mut rises) = (&classes.setting.weights, vec![0; 64]);
    let free = class.arena.live - blue;
    let potential = class.potential.as_ref();
    let total = potential.map(|p| p.rises(&class.gains, blue, free, weights, &mut rises));
    (
        class.arena,
        class.solo.targets,
        class.gains.levels().to_vec(),
        total,
        rises,
    )
}

#[test]
fn traced_targets_are_the_listed_ones() {
    let (mut rng, budget) = (SmallRng::seed_from_u64(1), Budget::default());
    let tuning = Tuning::default().cegar;
    for _ in 0..300 {
        let mut pattern = || PATTERNS.choose(&mut rng).unwrap().parse().unwrap();
        let game = Game::builder()
            .count(pattern())
            .count(pattern())
            .forbid(pattern());
        let game = game.n(rng.random_range(5..=10)).build().unwrap();
        let model = Arc::new(Model::new(&game).unwrap());
        let class_tables = [true, false].map(|trace| {
            let tuning = CegarTuning { trace, ..tuning };
            ClassTable::<1>::new(Setting::new(&model, tuning, &budget).unwrap(), &budget)
        });
        assert!(matches!(
            class_tables[0].setting.targets,
            Targets::Traced(_)
        ));
        let mut arena = Arena {
            red: Mask::EMPTY,
            live: model.board().resized(),
            rounds: rng.random_bool(0.2).then(|| rng.random_range(1..6)),
        };
        let mut scratch = Scratch::new(&tuning, &budget);
        loop {
            let classes = class_tables
                .each_ref()
                .map(|classes| classes.enter(arena, &mut scratch).unwrap().class);
            arena = classes[0].arena;
            let blue = arena.live.iter().filter(|_| rng.random_bool(0.2)).collect();
            let [traced, listed] = [0, 1].map(|i| facts(&class_tables[i], classes[i], blue));
            assert_eq!(traced, listed, "{game}");
            let Some(cell) = arena.live.iter().choose(&mut rng) else {
                break;
            };
            (arena.red, arena.live) = (arena.red.with(cell), arena.live.without(cell));
        }
    }
}

#[test]
fn a_move_on_rows_leads_to_the_class_of_the_arena_after_it() {
    let (mut rng, budget) = (SmallRng::seed_from_u64(2), Budget::default());
    let tuning = Tuning::default().cegar;
    for _ in 0..300 {
        let mut pattern = || PATTERNS.choose(&mut rng).unwrap().parse().unwrap();
        let game = Game::builder().count(pattern()).forbid(pattern());
        let game = game.n(rng.random_range(5..=11)).build().unwrap();
        let model = Arc::new(Model::new(&game).unwrap());
        let setting = || Setting::<1>::new(&model, tuning, &budget).unwrap();
        // Without a span, only the targets that are alive tell which red edges are finished.
        let (quick, plain) = (
            ClassTable::new(setting(), &budget),
            ClassTable::new(
                Setting {
                    span: None,
                    ..setting()
                },
                &budget,
            ),
        );
        let start = Arena {
            red: Mask::EMPTY,
            live: model
                .board()
                .iter()
                .filter(|cell| cell % 7 > 0 || rng.random_bool(0.8))
                .collect(),
            rounds: None,
        };
        let mut scratch = Scratch::new(&tuning, &budget);
        let mut class = quick.enter(start, &mut scratch).unwrap().class;
        while let Some(cell) = class.arena.live.iter().choose(&mut rng) {
            let after = Arena {
                red: class.arena.red.with(cell),
                live: class.arena.live.without(cell),
                rounds: None,
            };
            let step = quick.step(class, cell, &mut scratch).unwrap();
            class = step.class;
            assert_eq!(
                class.arena,
                plain.enter(after, &mut scratch).unwrap().class.arena,
                "{game}"
            );
            assert!(class.arena.red.is_subset(&step.relabel.set(after.red)));
            assert!(class.arena.live.is_subset(&step.relabel.set(after.live)));
        }
    }
}

/// Seeded games on seven vertices, each with positions in which Blue holds a random third.
fn positions(seed: u64, count: usize) -> impl Iterator<Item = (Arc<Model>, Vec<Mask<1>>)> {
    let mut rng = SmallRng::seed_from_u64(seed);
    (0..count).map(move |_| {
        let pattern =
            |names: &[&str], rng: &mut _| names.choose::<SmallRng>(rng).unwrap().parse().unwrap();
        let game = Game::builder()
            .n(7)
            .count(pattern(&["K2", "P3", "K3", "S3", "C4"], &mut rng));
        let game = game.forbid(pattern(&PATTERNS[2..], &mut rng));
        let game = game.bias(Bias::new(1, rng.random_range(1..=3)).unwrap());
        let model = Arc::new(Model::new(&game.build().unwrap()).unwrap());
        let held = |_| {
            model
                .board()
                .iter()
                .filter(|_| rng.random_bool(0.3))
                .collect()
        };
        let blues = (0..3).map(held).collect();
        (model, blues)
    })
}

/// The values of the positions with Blue to move, and the engine that has found them.
fn values(model: &Arc<Model>, blues: &[Mask<1>], settings: &str) -> (Vec<u32>, Driver<1>) {
    let (mut options, budget) = (Options::default(), Budget::default());
    for setting in settings.split_whitespace() {
        options.tuning.set(&format!("cegar.{setting}")).unwrap();
    }
    let setting = Setting::new(model, options.tuning.cegar, &budget).unwrap();
    let (claims, mut driver) = (setting.bias, Driver::new(setting, &options, &budget));
    let arena = Arena {
        red: Mask::EMPTY,
        live: model.board().resized(),
        rounds: None,
    };
    let value = |&blue: &Mask<1>| {
        let is_missed = |&need: &u32| {
            let question = Question {
                arena,
                blue,
                claims,
                need,
            };
            matches!(
                driver.decide(&question, &budget).unwrap(),
                Lemma::Refutation(_)
            )
        };
        (1..).find(is_missed).unwrap() - 1
    };
    (blues.iter().map(value).collect(), driver)
}

/// The oracle's boards are too small for a tablebase of many rows, or for a listed group.
#[test]
fn tablebases_broadening_and_listed_groups_are_reached_and_keep_the_value() {
    let eager =
        "least_credit=0 rows_due_per_lemma=4000000000 rows_per_lemma=1000000000 most_tabulated=19";
    let (mut rows, mut listed, mut tentative) = (0, 0, 0);
    for (model, blues) in positions(4, 24) {
        let plain = "tablebases=false broadening=false most_listed=0";
        let expected = values(&model, &blues, plain).0;
        for settings in ["", eager, "tablebases=false listed_per_lemma=3000"] {
            let (found, driver) = values(&model, &blues, settings);
            assert_eq!(found, expected, "{settings}: {}", model.game());
            for class in driver.classes.all() {
                let tablebases = (1..40).filter_map(|need| class.tablebases.get(need));
                rows += tablebases
                    .filter(|tablebase| tablebase.cells.len() > 14)
                    .count();
                listed += usize::from(class.listing().is_some());
                let store = class.store();
                let count = |breadth| store.refutations_for(u32::MAX, breadth).count();
                tentative +=
                    count(Breadth::passes(&driver.classes.setting)[0]) - count(Breadth::FULL);
            }
        }
    }
    assert!(
        rows.min(listed).min(tentative) > 10,
        "{rows} {listed} {tentative}"
    );
}
