//! `table --store`: a survey keeps its rows, and goes on from them.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::Stdio;

use itertools::Itertools;
use serde_json::{Value, json};

use crate::run::{cbsolve, cbsolve_in, command};

fn stored(folder: &Path, arguments: &str, code: i32) -> Value {
    let arguments = format!("table {arguments} --store kept --json");
    cbsolve_in(folder, &arguments).exits(code).json()
}

fn column(table: &Value, key: &str) -> Value {
    let rows = table["rows"].as_array().unwrap();
    rows.iter().map(|row| row[key].clone()).collect()
}

fn file(folder: &Path, table: &Value, row: usize, ending: &str) -> PathBuf {
    let certificate = table["rows"][row]["certificate"].as_str().unwrap();
    folder.join(certificate).with_extension(ending)
}

#[test]
fn a_wider_range_goes_on_from_the_rows_that_are_there() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    stored(folder, "-n 5..6 -H P4 -F P5 --extremal", 0);
    let again = stored(folder, "-n 5..6 -H P4 -F P5 --extremal --time-limit 0", 0);
    assert_eq!(column(&again, "reused"), json!([true, true]));

    let wider = stored(folder, "-n 4..7 -H P4 -F P5 --verify", 0);
    let plain = cbsolve("table -n 4..7 -H P4 -F P5 --json").json();
    assert_eq!(column(&wider, "value"), column(&plain, "value"));
    assert_eq!(column(&wider, "reused"), json!([false, true, true, false]));
    assert_eq!(column(&wider, "verified"), json!(vec![true; 4]));

    let other = stored(folder, "-n 6 -H P4 -F P5 --first red,blue", 0);
    assert_eq!(column(&other, "reused"), json!([true, false]));
    let checked = cbsolve_in(folder, "verify kept").exits(0);
    assert!(checked.stdout.ends_with("5 of 5.\n"), "{checked:#?}");
    assert_eq!(fs::read_dir(folder.join("kept")).unwrap().count(), 10);
}

#[test]
fn a_survey_survives_kill() {
    let folder = tempfile::tempdir().unwrap();
    let survey = "-n 6 -H connected2..4 -F connected2..4 --nontrivial";
    for lines in [5, 20] {
        let mut child = command(&format!("table {survey} --store kept"));
        let child = child.current_dir(&folder).stdout(Stdio::piped());
        let mut child = child.spawn().unwrap();
        let mut output = BufReader::new(child.stdout.take().unwrap()).lines();
        assert_eq!(output.by_ref().take(2 + lines).count(), 2 + lines);
        child.kill().unwrap();
        child.wait().unwrap();
    }
    let resumed = stored(folder.path(), survey, 0);
    let plain = cbsolve(&format!("table {survey} --json")).json();
    assert_eq!(column(&resumed, "value"), column(&plain, "value"));
    let reused = column(&resumed, "reused");
    assert!(reused.as_array().unwrap()[..20].iter().all(|r| r == true));
    cbsolve_in(folder.path(), "verify kept").exits(0);
}

#[test]
fn a_row_whose_files_are_damaged_or_edited_is_solved_again() {
    let folder = tempfile::tempdir().unwrap();
    let (folder, games) = (folder.path(), "-n 3..8 -H P4 -F P5");
    let first = stored(folder, games, 0);
    let file = |row, ending| file(folder, &first, row, ending);
    let mut record: Value = serde_json::from_slice(&fs::read(file(0, "json")).unwrap()).unwrap();
    (record["result"]["lower"], record["result"]["upper"]) = (json!(9), json!(9));
    fs::write(file(0, "json"), record.to_string()).unwrap();
    fs::write(file(1, "json"), "{").unwrap();
    fs::write(file(1, "checkpoint"), "no proof").unwrap();
    fs::remove_file(file(2, "cert")).unwrap();
    for ending in ["cert", "json"] {
        fs::copy(file(5, ending), file(3, ending)).unwrap();
    }
    fs::write(file(4, "cert"), "no proof").unwrap();

    let second = stored(folder, &format!("{games} --verify"), 0);
    assert_eq!(column(&second, "value"), column(&first, "value"));
    let reused = json!([false, false, false, false, false, true]);
    assert_eq!(column(&second, "reused"), reused);

    fs::write(file(0, "json"), r#"{"version": 2}"#).unwrap();
    let run = cbsolve_in(folder, &format!("table {games} --store kept")).exits(2);
    assert!(run.stderr.contains("has version 2"), "{run:#?}");
    fs::write(folder.join("plain"), "").unwrap();
    cbsolve_in(folder, &format!("table {games} --store plain")).fails(1, "cannot create");
}

#[test]
fn the_proof_of_another_game_verifies_no_row() {
    for (own, other) in [
        ("--equation x+y=3z", "--equation x-y=z"),
        ("-n 6 -H P4 -F P5", "-n 6 -H P3 -F P4"),
    ] {
        let folder = tempfile::tempdir().unwrap();
        let folder = folder.path();
        let tables = [own, other].map(|game| stored(folder, game, 0));
        let read = |table, ending| fs::read(file(folder, &tables[table], 0, ending)).unwrap();
        let [mut record, foreign]: [Value; 2] =
            [0, 1].map(|table| serde_json::from_slice(&read(table, "json")).unwrap());
        record["result"] = foreign["result"].clone();
        let (sealed, proof) = (json!([record["asked"], record["result"]]), read(1, "cert"));
        let bytes = sealed.to_string().into_bytes().into_iter();
        let seal = (bytes.chain(proof.clone())).fold(0xcbf2_9ce4_8422_2325_u64, |hash, byte| {
            (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
        });
        record["seal"] = json!(format!("{seal:016x}"));
        fs::write(file(folder, &tables[0], 0, "cert"), proof).unwrap();
        fs::write(file(folder, &tables[0], 0, "json"), record.to_string()).unwrap();
        let run = cbsolve_in(folder, &format!("table {own} --store kept --verify")).exits(1);
        assert!(run.stderr.contains("its certificate proves"), "{run:#?}");
        assert!(run.stdout.contains("Stopped after 0 of 1 rows"), "{run:#?}");
    }
}

#[test]
fn a_stopped_row_keeps_its_bounds_and_is_taken_up_again() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    let first = stored(folder, "-n 14 -H K3 -F K4 --time-limit 0.5", 3);
    assert!(file(folder, &first, 0, "checkpoint").exists());
    let second = stored(folder, "-n 14 -H K3 -F K4 --time-limit 0", 3);
    assert_eq!(column(&second, "lower"), column(&first, "lower"));
    let checked = cbsolve_in(folder, "verify kept --json").exits(0).json();
    assert_eq!(checked["files"][0]["lower"], first["rows"][0]["lower"]);

    stored(folder, "-n 6 -H P4 -F P5 --time-limit 0", 3);
    assert_eq!(stored(folder, "-n 6 -H P4 -F P5", 0)["rows"][0]["value"], 4);
}

#[test]
fn a_stopped_row_is_bounded_by_its_extremal_number() {
    let folder = tempfile::tempdir().unwrap();
    let row =
        |options| stored(folder.path(), &format!("-n 20 -H K3 {options}"), 3)["rows"][0].take();
    let first = row("--extremal --time-limit 0.5");
    assert_eq!([&first["upper"], &first["extremal"]["value"]], [1140, 1140]);
    assert_eq!(row("--time-limit 0")["upper"], 1140);
}

#[test]
fn a_least_n_is_kept_whatever_the_largest_n() {
    let folder = tempfile::tempdir().unwrap();
    let scan = |max_n| {
        let games = "--equation x-y=bz --coefficient b=2,4 --verify";
        let table = stored(folder.path(), &format!("{games} --max-n {max_n}"), 0);
        json!(["value", "lower", "reused"].map(|key| column(&table, key)))
    };
    assert_eq!(scan(6), json!([[5, null], [5, 7], [false, false]]));
    assert_eq!(scan(20), json!([[5, 9], [5, 9], [true, false]]));
    assert_eq!(scan(6), json!([[5, null], [5, 7], [true, true]]));
}

#[test]
fn bounds_around_hubs_are_kept_apart_from_values() {
    let folder = tempfile::tempdir().unwrap();
    let games = "-n 9,20 -H P4 -F P5 --hubs 2";
    let plain = cbsolve(&format!("table {games} --json")).exits(0).json();
    stored(folder.path(), games, 0);
    let again = stored(folder.path(), &format!("{games} --verify"), 0);
    assert_eq!(column(&again, "reused"), json!([true, true]));
    for key in ["lower", "construction", "stages", "restart"] {
        assert_eq!(column(&again, key), column(&plain, key));
    }
    let exact = stored(folder.path(), "-n 9 -H P4 -F P5", 0);
    assert_eq!(exact["rows"][0]["value"], 8);
}

#[test]
fn a_store_of_version_1_is_read() {
    let folder = tempfile::tempdir().unwrap();
    let fixture = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/store-v1");
    fs::create_dir(folder.path().join("kept")).unwrap();
    for entry in fs::read_dir(fixture).unwrap().map(Result::unwrap) {
        let copy = folder.path().join("kept").join(entry.file_name());
        fs::copy(entry.path(), copy).unwrap();
    }
    let rows = [
        "-n 6 -H P4 -F P5",
        "--equation x-y=2z",
        "-n 8 -H P3 -F P4 --hubs 1 --no-restart",
    ]
    .map(|game| stored(folder.path(), &format!("{game} --verify"), 0)["rows"][0].take());
    assert!(rows.iter().all(|row| row["reused"] == true), "{rows:?}");
    assert_eq!(
        rows.iter().map(|row| &row["lower"]).collect_vec(),
        [4, 5, 6]
    );
}
