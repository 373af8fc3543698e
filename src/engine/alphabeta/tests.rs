//! Each technique, on and off, against the naive minimax.

use std::num::NonZeroUsize;
use std::sync::Arc;

use itertools::Itertools;
use rand::prelude::*;

use super::engine::tuned;
use super::tuning::Tuning;
use crate::bounds::{Score, Verdict};
use crate::budget::Budget;
use crate::certificate::Writer;
use crate::check::Verifier;
use crate::engine::Options;
use crate::game::Model;
use crate::oracle::{Plain, RuleSet};
use crate::random::{BoardKind, Wanted};
use crate::spec::{Game, Hypergraph, Rules};

type Change = fn(&mut Tuning);

const CHANGES: [(&str, Change); 13] = [
    ("no symmetry", |t| t.symmetry = false),
    ("no bound on reach", |t| t.reach = false),
    ("no potential", |t| t.potential = false),
    ("no threats", |t| t.threats = false),
    ("dead cells kept", |t| t.dead_cells = false),
    ("idle cells kept", |t| t.idle_cells = false),
    ("no dominance", |t| t.dominance = false),
    ("finished cells kept", |t| t.finished_cells = false),
    ("sure cells kept", |t| t.sure_cells = false),
    ("lookahead", |t| t.lookahead = Some(true)),
    ("no lookahead", |t| t.lookahead = Some(false)),
    ("local search", |t| t.list_words = 0),
    ("tiny table", |t| t.shard_entries = 1),
];

/// Asks for thresholds around the value, in no order, and has the proofs checked.
fn agrees(game: &Game, value: Score, tuning: Tuning, threads: usize, name: &str) {
    let (model, budget) = (Arc::new(Model::new(game).unwrap()), Budget::default());
    let start = model.start();
    if model.is_over(&start) {
        return;
    }
    let options = Options {
        threads: NonZeroUsize::new(threads).unwrap(),
        ..Options::default()
    };
    let mut search = tuned(&model, &options, tuning);
    let mut out = Writer::unsaved();
    out.game(game).unwrap();
    let thresholds = match model.rules().is_win_or_lose() {
        true => vec![1],
        false => vec![value + 3, 1, value + 1, value.max(1)],
    };
    for k in thresholds {
        let verdict = search.decide(&start, k, &budget).unwrap();
        let is_right = match verdict {
            Verdict::AtLeast(j) => k <= j && j <= value,
            Verdict::Below(j) => value < j && j <= k,
        };
        assert!(
            is_right,
            "{name}: {verdict:?} for {k}, value {value}, {game}"
        );
        let node = search.prove(&start, verdict, &mut out, &budget).unwrap();
        out.claim(node).unwrap();
    }
    let certified = Verifier::new().verify_from(&out.file_bytes()[..]);
    let certified = certified.unwrap_or_else(|e| panic!("{name}: {e}, {game}"));
    assert_eq!(certified.bounds().value(), Some(value), "{name}: {game}");
}

#[test]
fn each_technique_on_and_off() {
    Wanted::ANY.check(0..400, |case| {
        let value = case.value();
        agrees(&case.game, value, Tuning::default(), 1, "default");
        for (name, change) in CHANGES {
            let mut tuning = Tuning::default();
            change(&mut tuning);
            agrees(&case.game, value, tuning, 1, name);
        }
    });
}

#[test]
fn three_threads_from_the_first_position() {
    let tuning = Tuning {
        solo_positions: 0,
        ..Tuning::default()
    };
    Wanted::ANY.check(400..600, |case| {
        agrees(&case.game, case.value(), tuning, 3, "threads");
    });
}

#[test]
fn a_false_verdict_gets_no_proof() {
    let game = Game::builder().n(5).progression(3).build().unwrap();
    let model = Arc::new(Model::new(&game).unwrap());
    let mut search = tuned(&model, &Options::default(), Tuning::default());
    let (out, budget) = (&mut Writer::unsaved(), &Budget::default());
    let error = search
        .prove(&model.start(), Verdict::Below(1), out, budget)
        .unwrap_err();
    assert!(error.to_string().contains("cannot prove"), "{error}");
}

/// Sure and finished cells arise only with a ban, and mostly on listed boards.
#[test]
fn sure_and_finished_cells_on_and_off() {
    use RuleSet::*;
    let wanted = Wanted {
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
        boards: &[
            BoardKind::Listed,
            BoardKind::Listed,
            BoardKind::Complete,
            BoardKind::Host,
        ],
        max_red_bias: 2,
        ..Wanted::ANY
    };
    wanted.check(600..1400, |case| {
        let value = case.value();
        for (sure_cells, finished_cells) in [(true, true), (true, false), (false, true)] {
            let tuning = Tuning {
                sure_cells,
                finished_cells,
                ..Tuning::default()
            };
            agrees(&case.game, value, tuning, 1, "with a ban");
        }
    });
}

/// Dominated moves and forced blocks arise only with nothing forbidden, and mostly on listed boards.
#[test]
fn dominance_and_threats_on_and_off() {
    use RuleSet::*;
    let wanted = Wanted {
        rules: &[
            MakerMaker,
            MakerMaker,
            MakerBreaker,
            ConstructorBlocker,
            AvoiderEnforcer,
            AvoiderEnforcerMonotone,
        ],
        boards: &[BoardKind::Listed],
        ..Wanted::ANY
    };
    wanted.check(1400..2600, |case| {
        let value = case.value();
        for (dominance, threats) in [(true, true), (true, false), (false, true)] {
            let tuning = Tuning {
                dominance,
                threats,
                ..Tuning::default()
            };
            agrees(&case.game, value, tuning, 1, "on a listed board");
        }
    });
}

/// Every cell scores, so that a score is set aside long before the sure cells end the game.
#[test]
fn a_score_that_is_set_aside_reaches_the_certificate() {
    let rng = &mut SmallRng::seed_from_u64(8);
    for _ in 0..60 {
        let pairs = (0..11).tuple_combinations().choose_multiple(rng, 9);
        let forbidden = pairs.iter().map(|&(a, b)| vec![a, b]).collect_vec();
        let names = (0..11).map(|cell| cell.to_string()).collect();
        let board = Hypergraph::new(
            names,
            &(0..11).map(|cell| vec![cell]).collect_vec(),
            &forbidden,
        );
        let game = Game::builder()
            .hypergraph(board.unwrap())
            .rules(Rules::Saturation);
        let plain = Plain {
            cells: 11,
            targets: (0..11).map(|cell| 1 << cell).collect(),
            forbidden: pairs.iter().map(|(a, b)| 1 << a | 1 << b).collect(),
            rules: RuleSet::Saturation,
            red_first: true,
            bias: (1, 1),
            rounds: None,
            red: 0,
            blue: 0,
            pg: None,
        };
        agrees(
            &game.build().unwrap(),
            plain.value(),
            Tuning::default(),
            1,
            "pairs",
        );
    }
}
