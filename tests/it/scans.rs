//! The least n for a score, and the least bias.

use cbsolve::{Bias, GameBuilder, Player, Rules, Solver};
use serde_json::json;

use crate::oracle::Plain;
use crate::random::{BoardKind, Wanted};
use crate::run::{cbsolve, cbsolve_in};

#[test]
fn the_least_bias_is_the_oracles_under_every_rule_set_and_is_certified() {
    let wanted = Wanted {
        boards: &[
            BoardKind::Complete,
            BoardKind::Progression,
            BoardKind::Listed,
        ],
        free_cells: 7,
        ..Wanted::ANY
    };
    let (mut deep, mut skipping) = (0, 0);
    for case in wanted.cases(0..400) {
        let game = GameBuilder::from(&case.game)
            .bias(Bias::default())
            .build()
            .unwrap();
        let value = |b| {
            Plain {
                bias: (1, b),
                ..case.plain.clone()
            }
            .value()
        };
        let k = value(1).max(1);
        let expected = (1..=12).find(|&b| value(b) < k);

        let folder = tempfile::tempdir().unwrap();
        let (path, mut tried) = (folder.path().join("proof"), Vec::new());
        let solver = Solver::new().certificate(&path);
        let scan = solver.least_bias(&game, k, |game, _| tried.push(game.bias().of(Player::Blue)));
        assert_eq!(
            scan.unwrap().bounds().value(),
            expected.map(u64::from),
            "{case}"
        );
        if let Some(b) = expected.filter(|&b| b > 1) {
            let (certified, score) = solver.verify(&path).unwrap().least_bias().unwrap();
            assert!(certified == b && value(b) < score && score <= k, "{case}");
            deep += 1;
        }
        if !tried.iter().copied().eq(1..=tried.len() as u32) {
            use Rules::*;
            assert!(matches!(
                game.rules(),
                ConstructorBlocker | MakerBreaker | MakerMaker
            ));
            skipping += 1;
        }
    }
    assert!(deep > 40 && skipping > 10, "{deep} {skipping}");
}

#[test]
fn a_certificate_with_a_gap_proves_a_least_bias_only_where_claims_never_hurt_blue() {
    let folder = tempfile::tempdir().unwrap();
    let run = |line: &str| cbsolve_in(folder.path(), line).exits(0);
    let game = "-n 12 --equation x=y --rules constructor-blocker --at-least 2";
    let found = run(&format!("least-bias {game} --certificate bias.cert --json")).json();
    let tried = found["rows"]
        .as_array()
        .unwrap()
        .iter()
        .map(|row| &row["b"]);
    assert_eq!(
        json!(Vec::from_iter(tried)),
        json!([1, 2, 4, 8, 13, 11, 10])
    );
    assert_eq!(found["least_bias"], 11);
    assert!(
        run("verify bias.cert")
            .stdout
            .ends_with("least bias = 11 for a score below 2\n")
    );

    // A file of the games at 1:2 and 1:3, where Red wins the first and loses the second.
    for (rules, game, least) in [
        (
            "maker-breaker",
            "-n 7 --equation x=y --first blue --blue 1..4",
            json!(3),
        ),
        ("last-move", "-n 4 --equation x=y", json!(null)),
    ] {
        let folder = tempfile::tempdir().unwrap();
        let run = |line: &str| cbsolve_in(folder.path(), line).exits(0);
        let game = game.replace("1..4", "1,2,3,4");
        run(&format!(
            "split {game} --rules {rules} --bias 1:2,1:3 -o work"
        ));
        run("job work 1");
        run("job work 2");
        run("merge work");
        let verified = run("verify work/merged.cert --json").json();
        assert_eq!(
            [0, 1].map(|i| verified["games"][i]["value"].clone()),
            [1, 0]
        );
        assert_eq!(verified["least_bias"], least);
    }
}

#[test]
fn least_bias_says_when_there_is_none_and_refuses_what_makes_no_sense() {
    assert!(
        cbsolve("least-bias -n 4 -H K2")
            .exits(0)
            .stdout
            .contains("no such bias")
    );
    let stopped = cbsolve("least-bias -n 9 -H K4 --time-limit 0 --json")
        .exits(3)
        .json();
    assert_eq!(
        (&stopped["least_bias"], &stopped["lower"]),
        (&json!(null), &json!(1))
    );
    cbsolve("least-bias -n 4 -H K3 --bias 1:2").fails(2, "leave out --bias");
    cbsolve("least-bias --game tests/fixtures/fork.pg").fails(2, "no bias to vary");
    cbsolve("least-bias -n 4 -H K3 --at-least 0").fails(2, "must be 1 or more");
    cbsolve("least-n --progression 3 --at-least 2").fails(2, "won or lost");
    cbsolve("least-n -H K3 --at-least 1..3").fails(2, "cbsolve table");
}

#[test]
fn the_least_n_for_a_score_is_certified_at_every_smaller_n() {
    let folder = tempfile::tempdir().unwrap();
    let run = |line: &str| cbsolve_in(folder.path(), line).exits(0);
    // The values from n = 1 on are 0, 0, 1, 3, 3, 3, 6, 7.
    let found = run("least-n -H P3 -F P4 --at-least 7 --certificate scan.cert --json");
    assert_eq!(found.json()["least_n"], 8);
    let verified = run("verify scan.cert --json").json();
    assert_eq!(
        (&verified["least_n"], &verified["at_least"]),
        (&json!(8), &json!(7))
    );
    assert_eq!(verified["games"].as_array().unwrap().len(), 8);
    run("least-n -H P3 -F P4 --at-least 7 --max-n 7 --certificate short.cert");
    assert!(
        run("verify short.cert")
            .stdout
            .ends_with("no such n up to 7 for a score of 7\n")
    );

    for is_reused in [false, true] {
        let table = run("table -H P3 -F P4 --at-least 1..7 --store store --verify --json").json();
        let rows = table["rows"].as_array().unwrap();
        assert!(
            rows.iter()
                .map(|row| &row["least_n"])
                .eq(&[3, 4, 4, 7, 7, 7, 8])
        );
        assert!(rows.iter().zip(1..).all(|(row, k)| row["at_least"] == k));
        assert!(
            rows.iter()
                .all(|row| row["verified"] == true && row["reused"] == is_reused)
        );
    }
}
