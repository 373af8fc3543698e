//! Each technique, on and off, against the naive minimax.

use super::*;
use crate::certificate::Writer;
use crate::check::Verifier;
use crate::files::AtomicFile;
use crate::random::Wanted;

/// Asks for every threshold around the value, in both directions, and has the proofs checked.
fn agrees(tuning: Tuning, threads: usize, seeds: std::ops::Range<u64>) {
    let (budget, folder) = (Budget::default(), tempfile::tempdir().unwrap());
    let unsaved = AtomicFile::create(folder.path().join("unused")).unwrap();
    for case in Wanted::ANY.cases(seeds) {
        let model = Arc::new(Model::new(&case.game).unwrap());
        let (start, value) = (model.start(), case.value());
        if model.is_over(&start) {
            continue;
        }
        let mut search = tuned(&model, NonZeroUsize::new(threads).unwrap(), tuning);
        let mut out = Writer::beside(&unsaved);
        out.game(&case.game).unwrap();
        let thresholds = match model.rules().is_win_or_lose() {
            true => vec![1],
            false => vec![value + 3, 1, value + 1, value.max(1)],
        };
        for k in thresholds {
            let verdict = search.decide(&start, k, &budget).unwrap();
            match verdict {
                Verdict::AtLeast(j) => assert!(k <= j && j <= value, "{verdict:?}: {case}"),
                Verdict::Below(j) => assert!(value < j && j <= k, "{verdict:?}: {case}"),
            }
            let node = search.prove(&start, verdict, &mut out, &budget).unwrap();
            out.claim(node).unwrap();
        }
        let certified = Verifier::new().verify_from(&out.to_bytes()[..]);
        let certified = certified.unwrap_or_else(|e| panic!("{e}: {case}"));
        assert_eq!(certified.last().value(), Some(value), "{case}");
    }
}

fn changed(change: impl FnOnce(&mut Tuning)) -> Tuning {
    let mut tuning = Tuning::default();
    change(&mut tuning);
    tuning
}

#[test]
fn with_everything_on() {
    agrees(Tuning::default(), 1, 0..1500);
}

#[test]
fn without_symmetry() {
    agrees(changed(|t| t.symmetry = false), 1, 0..300);
}

#[test]
fn without_the_bound_on_reach() {
    agrees(changed(|t| t.reach = false), 1, 0..300);
}

#[test]
fn with_dead_cells_left_to_blue() {
    agrees(changed(|t| t.dead_cells = false), 1, 0..600);
}

#[test]
fn with_lookahead_everywhere_and_nowhere() {
    agrees(changed(|t| t.lookahead = true), 1, 0..300);
    agrees(changed(|t| t.lookahead = false), 1, 0..300);
}

#[test]
fn with_local_search_in_place_of_lists() {
    agrees(changed(|t| t.list_words = 0), 1, 0..500);
}

#[test]
fn with_a_table_that_forgets_almost_everything() {
    agrees(changed(|t| t.shard_entries = 1), 1, 0..300);
}

#[test]
fn with_three_threads_from_the_first_position() {
    agrees(changed(|t| t.solo_positions = 0), 3, 0..300);
}
