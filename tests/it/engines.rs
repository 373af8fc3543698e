//! Values and thresholds from the public API, against the oracle.

use std::num::NonZeroUsize;
use std::ops::Range;

use cbsolve::{Engine, ErrorKind, Solver};
use itertools::Itertools;

use crate::random::{Case, Wanted};
use crate::run::cbsolve;

fn agrees_with_the_oracle(solver: &Solver, wanted: Wanted, seeds: Range<u64>) {
    wanted.check(seeds, |case| {
        let value = case.value();
        let solution = solver
            .solve(&case.game)
            .unwrap_or_else(|e| panic!("{case}: {e}"));
        assert_eq!(solution.value(), Some(value), "{case}");
        // A threshold is asked cold, with nothing learned from the smaller ones.
        let k = (value + case.seed % 4).saturating_sub(1);
        let solution = solver.at_least(&case.game, k).unwrap();
        assert_eq!(solution.reaches(k), Some(value >= k), "{case}, k = {k}");
        let upper = solution.upper().unwrap_or(u64::MAX);
        assert!(
            (solution.lower()..=upper).contains(&value),
            "{case}, k = {k}: {solution:?}"
        );
    });
}

#[test]
fn cegar_agrees_with_the_oracle() {
    agrees_with_the_oracle(&Solver::new().engine(Engine::Cegar), Wanted::CEGAR, 0..1000);
}

#[test]
fn cegar_through_the_sat_solver_agrees_with_the_oracle() {
    let solver = Solver::new()
        .engine(Engine::Cegar)
        .tune("cegar.always_sat=true")
        .unwrap();
    agrees_with_the_oracle(&solver, Wanted::CEGAR, 1000..1600);
}

#[test]
fn search_agrees_with_the_oracle() {
    agrees_with_the_oracle(
        &Solver::new().engine(Engine::Search),
        Wanted::ANY,
        2000..3000,
    );
}

#[test]
fn auto_on_several_threads_agrees_with_the_oracle() {
    let solver = Solver::new().threads(NonZeroUsize::new(3).unwrap());
    agrees_with_the_oracle(&solver, Wanted::ANY, 3000..3500);
}

#[test]
fn cegar_is_right_or_refuses_on_any_game() {
    let mut refused = 0;
    Wanted::ANY.check(4000..4600, |case| {
        match Solver::new().engine(Engine::Cegar).solve(&case.game) {
            Ok(solution) => assert_eq!(solution.value(), Some(case.value()), "{case}"),
            Err(error) => {
                assert_eq!(error.kind(), ErrorKind::BadInput, "{case}");
                assert!(error.to_string().contains("cegar"), "{case}: {error}");
                refused += 1;
            }
        }
    });
    assert!((1..600).contains(&refused));
}

/// Each tempting shortcut named here gives another value.
#[test]
fn shortcuts_that_are_unsound_are_not_taken() {
    const BOTH: &[&str] = &["search", "cegar", "cegar --abstraction sat"];
    for (shortcut, game, engines, value) in [
        (
            "Red may pass at bias 2",
            "-n 4 -H K3 -F P4 --bias 2:1",
            &["search", "auto"][..],
            0,
        ),
        (
            "it is Maker-Breaker on the F-free sets",
            "-n 5 -H K3 -F P4",
            BOTH,
            0,
        ),
        (
            "an extra cell never hurts",
            "-n 5 -H K3 -F paw --red 0-1,1-2",
            BOTH,
            1,
        ),
        (
            "an extra cell never hurts",
            "-n 5 -H K3 -F paw --red 0-1,1-2,2-3,3-4",
            BOTH,
            0,
        ),
        (
            "cells in no target can go",
            "-n 1 --equation x=1 --rules avoider-enforcer",
            &["search"],
            0,
        ),
        (
            "cells in no target can go",
            "-n 2 --equation x=1 --rules avoider-enforcer",
            &["search"],
            1,
        ),
        (
            "winning is monotone in n",
            "-n 2 -H perfect-matching --rules maker-breaker",
            BOTH,
            1,
        ),
        (
            "winning is monotone in n",
            "-n 4 -H perfect-matching --rules maker-breaker",
            BOTH,
            0,
        ),
    ] {
        for engine in engines {
            let run = cbsolve(&format!("solve {game} --engine {engine} --json")).exits(0);
            assert_eq!(
                run.json()["value"],
                value,
                "{engine} assumes that {shortcut}"
            );
        }
    }
}

#[test]
fn counting_the_images_of_63_twins_does_not_overflow() {
    let star = (1..64).map(|leaf| format!("0-{leaf}")).join(",");
    let run = cbsolve(&format!(
        "solve -n 64 -H {star},1-2 --red {star} --rules maker-breaker --engine cegar --json"
    ));
    assert_eq!(run.exits(0).json()["value"], 1);
}

#[test]
fn hosts_that_need_wide_and_narrow_labellings_are_solved() {
    for engine in ["cegar", "search"] {
        let run = cbsolve(&format!(
            "solve --host 5C7 -H P3 -F P4 --rounds 3 --engine {engine} --json"
        ));
        assert_eq!(run.exits(0).json()["value"], 1, "{engine}");
    }
}

#[test]
fn a_failing_game_is_shrunk() {
    let mut fails = |case: &Case| case.value() >= 1;
    let large = |case: &Case| case.plain.cells >= 10 && case.value() >= 1;
    for case in Wanted::CEGAR.cases(0..60).filter(large) {
        let small = Wanted::CEGAR.shrink(case, &mut fails);
        assert!(fails(&small) && small.plain.cells <= 6, "{small}");
    }
}

/// The same host twice. A search that misses automorphisms finds more classes in the second.
#[test]
fn classes_of_moves_do_not_depend_on_the_labels_of_the_host() {
    for host in ["g6:GVQGZC", "g6:GKMJM_"] {
        let run = cbsolve(&format!("explain --host {host} -H K2 --rounds 1 --json"));
        assert_eq!(run.exits(0).json()["moves"].as_array().unwrap().len(), 5);
    }
}

/// On one thread the work is the same in every run and every build. A change that is not meant
/// to alter the search must keep these counts. One that is writes the new ones here.
#[test]
#[ignore = "slow without --release"]
fn the_speed_suite_searches_its_recorded_positions() {
    let suite = include_str!("../../benches/yardstick/suite.tsv");
    let (mut found, mut recorded) = (Vec::new(), Vec::new());
    for row in suite.lines().skip(1) {
        let (n, count, forbid, value, positions) = row.split('\t').collect_tuple().unwrap();
        let run = cbsolve(&format!(
            "solve -n {n} -H {count} -F {forbid} --threads 1 --json"
        ));
        let answer = run.exits(0).json();
        found.push(format!(
            "{} {}",
            answer["value"], answer["stats"]["positions"]
        ));
        recorded.push(format!("{value} {positions}"));
    }
    assert_eq!(found, recorded);
}

#[test]
fn tuning_changes_the_work_and_not_the_value() {
    let solve = |more: &str| cbsolve(&format!("solve -n 7 -H K2 -F C4 --threads 1 --json {more}"));
    let [usual, tuned] = ["", "--tune cegar.shrink=false"].map(|more| solve(more).exits(0).json());
    assert_eq!((&usual["value"], &tuned["value"]), (&8.into(), &8.into()));
    assert_ne!(usual["stats"]["positions"], tuned["stats"]["positions"]);
    solve("--tune shrink=false").fails(2, "cegar.shrink");
    solve("--tune cegar.shrink=3").fails(2, "expected a boolean");
}
