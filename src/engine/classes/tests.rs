//! The quick ways to find a class against the plain ones, on boards past the oracle's reach.

use std::sync::Arc;

use rand::rngs::SmallRng;
use rand::seq::{IndexedRandom, IteratorRandom};
use rand::{Rng, SeedableRng};

use super::class::Class;
use super::table::{ClassTable, Scratch};
use crate::budget::Budget;
use crate::cells::Mask;
use crate::engine::cegar::arena::Arena;
use crate::engine::cegar::setting::Setting;
use crate::engine::cegar::targets::Targets;
use crate::engine::tuning::{CegarTuning, Tuning};
use crate::game::Model;
use crate::spec::Game;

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
            ClassTable::<1>::new(Setting::new(&model, tuning, &budget).unwrap())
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
            ClassTable::new(setting()),
            ClassTable::new(Setting {
                span: None,
                ..setting()
            }),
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
