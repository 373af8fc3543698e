//! Each technique, on and off, against the naive minimax. Every verdict is also certified.

use std::num::NonZeroUsize;
use std::sync::Arc;

use rand::rngs::SmallRng;
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};

use super::cegar::{accepts, relaxation, start, with_techniques};
use crate::bounds::{Score, Verdict};
use crate::budget::Budget;
use crate::certificate::{Record, Writer};
use crate::check::Verifier;
use crate::engine::cegar::techniques::Techniques;
use crate::engine::classes::Classes;
use crate::engine::{Abstraction, Decider, Options};
use crate::game::Model;
use crate::oracle::RuleSet;
use crate::random::{BoardKind, Wanted};
use crate::spec::{Bias, Game, Pattern};
use crate::{Engine, Solver};

type Change = fn(&mut Techniques);

const CHANGES: [(&str, Change); 22] = [
    ("all on", |_| ()),
    ("no symmetry", |t| t.symmetry = false),
    ("images embedded", |t| t.store_images = false),
    ("finished cells kept", |t| t.drop_finished = false),
    ("no potential", |t| t.potential = false),
    ("no free zones", |t| t.free_zone = false),
    ("no shrinking", |t| t.shrink = false),
    ("no solitaires", |t| t.solitaire_after = None),
    ("solitaires at once", |t| t.solitaire_after = Some(0)),
    ("no degree filter", |t| {
        (t.store_images, t.degree_filter) = (false, false)
    }),
    ("replies not narrowed", |t| {
        (t.nest_claims, t.narrow_replies) = (false, false)
    }),
    ("selection not narrowed", |t| {
        (t.nest_claims, t.narrow_selection) = (false, false)
    }),
    ("turns taken whole", |t| t.nest_claims = false),
    ("no dodging", |t| (t.store_images, t.dodge) = (false, false)),
    ("no handicaps", |t| t.handicap_after = None),
    ("handicaps at once", |t| {
        (t.store_images, t.handicap_after, t.handicap_twins) = (false, Some(0), 4)
    }),
    ("no ceilings", |t| t.ceilings = false),
    ("nothing afresh", |t| t.afresh = false),
    ("targets listed", |t| t.trace = false),
    ("no relevance-zone lemmas", |t| t.relevance_lemmas = false),
    ("no pairings", |t| t.pairing = false),
    ("pairings first", |t| {
        (t.symmetry, t.potential) = (false, false)
    }),
];

fn changed(change: Change) -> Techniques {
    let mut techniques = Techniques::ALL;
    change(&mut techniques);
    techniques
}

/// Asks for thresholds around the value, in no order, and has the proofs checked.
fn agrees(model: &Model, engine: &mut dyn Decider, value: Score, what: &str) {
    let (start, budget, mut out) = (model.start(), Budget::default(), Writer::unsaved());
    out.game(model.game()).unwrap();
    let thresholds = match model.rules().is_win_or_lose() {
        true => vec![1],
        false => vec![value + 3, 1, value + 1, value.max(1)],
    };
    for k in thresholds {
        let verdict = engine.decide(&start, k, &budget).unwrap();
        let is_right = match verdict {
            Verdict::AtLeast(j) => k <= j && j <= value,
            Verdict::Below(j) => value < j && j <= k,
        };
        assert!(is_right, "{verdict:?} for {k}, value {value}: {what}");
        let node = engine.prove(&start, verdict, &mut out, &budget);
        out.claim(node.unwrap_or_else(|e| panic!("{e}: {what}")))
            .unwrap();
    }
    let certified = Verifier::new().verify_from(&out.file_bytes()[..]);
    let certified = certified.unwrap_or_else(|e| panic!("{e}: {what}"));
    assert_eq!(certified.bounds().value(), Some(value), "{what}");
}

fn all_changes_agree(game: &Game, value: Score, changes: &[(&str, Change)], what: &str) {
    let model = Arc::new(Model::new(game).unwrap());
    if accepts(&model).is_err() || model.is_over(&model.start()) {
        return;
    }
    for &(name, change) in changes {
        for abstraction in [Abstraction::Auto, Abstraction::Sat] {
            let options = Options {
                abstraction,
                ..Options::default()
            };
            let mut engine = with_techniques(&model, &options, changed(change));
            agrees(
                &model,
                &mut *engine,
                value,
                &format!("{name}, {abstraction:?}, {what}"),
            );
        }
    }
}

#[test]
fn each_technique_on_and_off() {
    let numbers = Wanted {
        boards: &[
            BoardKind::Equation,
            BoardKind::Progression,
            BoardKind::Listed,
        ],
        ..Wanted::CEGAR
    };
    for (wanted, seeds) in [(Wanted::CEGAR, 0..400), (numbers, 400..600)] {
        wanted.check(seeds, |case| {
            all_changes_agree(&case.game, case.value(), &CHANGES, &case.to_string());
        });
    }
}

fn graph_game(n: usize, count: &str, forbid: &str, blue_bias: u32) -> Game {
    let pattern = |name: &str| name.parse::<Pattern>().unwrap();
    let game = Game::builder()
        .n(n)
        .count(pattern(count))
        .forbid(pattern(forbid));
    game.bias(Bias::new(1, blue_bias).unwrap()).build().unwrap()
}

/// These are past the oracle's reach, and have large groups and finished components.
#[test]
fn each_technique_on_larger_boards() {
    for (n, count, forbid, bias, value) in [
        (9, "P3", "P4", 1, 10),
        (8, "P4", "P5", 2, 4),
        (9, "P3", "P4", 3, 4),
        (9, "K3", "P5", 1, 2),
        (9, "K2", "S3", 1, 8),
        (7, "K2", "C4", 1, 8),
    ] {
        let with_symmetry = [&CHANGES[..1], &CHANGES[2..19]].concat();
        all_changes_agree(
            &graph_game(n, count, forbid, bias),
            value,
            &with_symmetry,
            &format!("{n} {count} {forbid}"),
        );
    }
}

#[test]
fn threads_and_forgetting_keep_the_value() {
    let model = Arc::new(Model::new(&graph_game(8, "K2", "C4", 1)).unwrap());
    for (threads, bytes) in [(4, usize::MAX), (1, 600_000), (3, 600_000)] {
        let options = Options {
            threads: NonZeroUsize::new(threads).unwrap(),
            ..Options::default()
        };
        let mut engine = Classes::<1>::new(&model, &options, Techniques::ALL).cramped(bytes);
        agrees(
            &model,
            &mut engine,
            10,
            &format!("{threads} threads, {bytes} bytes"),
        );
        let has_forgotten = !engine.stats().contains(&("forgettings", 0));
        assert_eq!(has_forgotten, bytes < usize::MAX);
    }
}

/// Several turns of several claims, and several components, which the oracle's boards lack.
#[test]
fn each_technique_agrees_with_the_search_engine_on_sparse_games() {
    let mut rng = SmallRng::seed_from_u64(3);
    for _ in 0..16 {
        let count = ["K2", "P3", "P4", "K3", "2K2"].choose(&mut rng).unwrap();
        let forbid = ["P4", "P5", "S3", "3K2"].choose(&mut rng).unwrap();
        let game = graph_game(7, count, forbid, rng.random_range(1..=4));
        let solution = Solver::new().engine(Engine::Search).solve(&game).unwrap();
        let changes = [&CHANGES[..1], &CHANGES[12..19]].concat();
        all_changes_agree(
            &game,
            solution.value().unwrap(),
            &changes,
            &game.to_string(),
        );
    }
}

#[test]
fn restored_lemmas_spare_the_search() {
    let progressions = Game::builder().n(12).progression(4).build().unwrap();
    for (game, k) in [
        (graph_game(8, "K2", "C4", 1), 11),
        (graph_game(12, "P3", "P4", 1), 20),
        (graph_game(12, "P4", "P5", 1), 19),
        (graph_game(12, "P3", "P4", 3), 6),
        (progressions, 1),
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

#[test]
fn a_relaxed_upper_bound_is_true_and_certified() {
    let wanted = Wanted {
        rules: &[
            RuleSet::MakerMaker,
            RuleSet::MakerBreaker,
            RuleSet::ConstructorBlocker,
        ],
        boards: &[
            BoardKind::Equation,
            BoardKind::Progression,
            BoardKind::Listed,
            BoardKind::Pg,
        ],
        ..Wanted::CEGAR
    };
    let (budget, mut proved) = (Budget::default(), 0);
    wanted.check(0..1500, |case| {
        let model = Arc::new(Model::new(&case.game).unwrap());
        let Some(mut engine) = relaxation(&model, &Options::default()) else {
            return;
        };
        let (start, value) = (model.start(), case.value());
        for k in [value.max(1), value + 1] {
            let is_asked = !model.is_over(&start) && (k == 1 || !model.rules().is_win_or_lose());
            if is_asked
                && let verdict @ Verdict::Below(j) = engine.decide(&start, k, &budget).unwrap()
            {
                assert!(value < j, "{case}");
                let mut out = Writer::unsaved();
                out.game(&case.game).unwrap();
                let node = engine.prove(&start, verdict, &mut out, &budget).unwrap();
                out.claim(node).unwrap();
                let certified = Verifier::new().verify_from(&out.file_bytes()[..]);
                assert_eq!(certified.unwrap().bounds().upper(), Some(j - 1), "{case}");
                proved += 1;
            }
        }
    });
    assert!(proved > 100, "{proved}");
}
