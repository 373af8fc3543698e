//! `cbsolve compare`.

use std::fs;
use std::path::Path;

use itertools::Itertools;
use serde_json::{Value, json};

use crate::run::{cbsolve, cbsolve_in};

#[test]
fn every_sound_combination_is_run_at_both_thresholds() {
    let report = cbsolve("compare -n 4..5 -H P3 -F P4 --json")
        .exits(0)
        .json();
    let rows = report["rows"].as_array().unwrap();
    assert_eq!(
        (rows.len(), &report["agree"]),
        (2 * 2 * (3 * 3 + 1), &json!(true))
    );
    for row in rows.iter().filter(|row| row["n"] == 5) {
        let reached = row["at_least"] == 3;
        let proves_nothing = row["encoding"] == "pairing" && row["verdict"] == true;
        assert_eq!(
            row["reached"],
            json!((!proves_nothing).then_some(reached)),
            "{row}"
        );
    }
    let report = cbsolve("compare -n 4 -F K3 --rules last-move --counter adder --json")
        .exits(0)
        .json();
    let encodings = report["rows"]
        .as_array()
        .unwrap()
        .iter()
        .map(|row| &row["encoding"]);
    assert_eq!(encodings.collect_vec(), [&json!("direct"), &json!(null)]);
}

#[test]
fn the_sizes_are_those_of_the_export() {
    let options = "-n 5 -H K3 --at-least 2 --encoding direct --counter adder --break-symmetry 1";
    let row = &cbsolve(&format!("compare {options} --solver builtin --json"))
        .exits(0)
        .json()["rows"][0];
    let file = cbsolve(&format!("export {options}")).exits(0).stdout;
    assert!(file.contains(&format!(
        "\np cnf {} {}\n",
        row["variables"], row["clauses"]
    )));
    let blocks = file.lines().filter(|line| line.starts_with(['a', 'e']));
    assert_eq!(row["alternations"], blocks.count() - 1);
}

#[cfg(unix)]
#[test]
fn a_disagreement_or_a_broken_solver_is_an_error_and_the_table_is_kept() {
    for (solver, cause) in [
        ("sh -c 'exit 20'", "disagreement on whether Red reaches 1"),
        ("false", "gave no answer"),
    ] {
        let run = cbsolve(&format!(
            "compare -n 5 -H K3 --counter adder --solver qbf --solver \"{solver}\""
        ))
        .exits(1);
        assert!(
            run.stderr.contains(cause) && run.stdout.contains(solver),
            "{run:?}"
        );
    }
}

#[cfg(unix)]
#[test]
fn a_solvers_name_stays_text_in_the_csv_and_the_plot() {
    let folder = tempfile::tempdir().unwrap();
    let solver = "sh -c 'exit 10' '<a>,&'";
    let options = "-n 5 -H K3 --at-least 1 --encoding direct --counter adder --format csv -o t.csv --plot p.svg";
    cbsolve_in(
        folder.path(),
        &format!("compare {options} --solver \"{solver}\""),
    )
    .exits(0);
    let mut table = csv::Reader::from_path(folder.path().join("t.csv")).unwrap();
    let headings = table.headers().unwrap().clone();
    let record = table.records().exactly_one().ok().unwrap().unwrap();
    assert!(headings.iter().zip(&record).contains(&("solver", solver)));
    let plot = fs::read_to_string(folder.path().join("p.svg")).unwrap();
    assert!(
        plot.contains("&lt;a&gt;,&amp;") && !plot.contains("<a>"),
        "{plot}"
    );
}

#[test]
fn a_run_that_cannot_finish_is_unknown() {
    let options =
        "-n 12 -H K4 --at-least 30 --encoding corrective --counter adder --time-limit 0.2";
    let report = cbsolve(&format!("compare {options} --json"))
        .exits(0)
        .json();
    assert!(
        report["rows"]
            .as_array()
            .unwrap()
            .iter()
            .all(|row| row["verdict"].is_null())
    );
    assert_eq!(report["rows"][0]["note"], "the time limit was reached");
}

#[test]
fn bad_options_are_refused_before_any_run() {
    for (options, code, cause) in [
        ("-H K4", 2, "-n 4..6"),
        (
            "-n 20 -H K4 -F P9 --bias 2:1 --encoding corrective",
            2,
            "unsound",
        ),
        (
            "-n 20 -H K4 --format latex",
            2,
            "text, csv, json or markdown",
        ),
        ("-n 20 -H K4 --break-symmetry 0..99", 2, "the limit is 32"),
        (
            "-n 20 -H K4 --real-turns=-1",
            2,
            "--real-turns: write whole",
        ),
        (
            "-n 20 -H K4 --solver qbf --preprocessor cat",
            2,
            "--solver builtin",
        ),
        ("-n 20 -H K4 --qcir-solver expand", 2, "reads no file"),
        ("-n 20 -H K4 --totals --format json", 2, "csv or markdown"),
        ("--formulas docs", 2, "no QDIMACS or QCIR file under docs"),
        ("--formulas encodings -n 4", 2, "cannot be used with"),
        ("--formulas encodings --solver expand", 2, "needs a game"),
        ("-n 20 -H K4 --plot missing/p.svg", 1, "cannot write"),
    ] {
        cbsolve(&format!("compare {options}")).fails(code, cause);
    }
}

fn rows(folder: &Path, options: &str, code: i32) -> Vec<Value> {
    let run = cbsolve_in(folder, &format!("compare {options} --json"));
    serde_json::from_value(run.exits(code).json()["rows"].take()).unwrap()
}

fn column(rows: &[Value], key: &str) -> Value {
    rows.iter().map(|row| row[key].clone()).collect()
}

const ONE: &str = "-n 5 -H K3 --at-least 1 --encoding corrective --counter adder";

#[cfg(unix)]
#[test]
fn identical_formulas_are_run_once() {
    // At k = 1 there is nothing to count, so the counters give one formula.
    let folder = tempfile::tempdir().unwrap();
    let solver = "sh -c 'echo >> calls; exit 10'";
    let options = format!("{ONE},totalizer --break-symmetry 0,2 --solver \"{solver}\"");
    let rows = rows(folder.path(), &options, 0);
    assert_eq!(column(&rows, "break_symmetry"), json!([0, 2, 0, 2]));
    assert_eq!(column(&rows, "repeated"), json!([false, false, true, true]));
    assert_eq!(column(&rows, "expected"), json!(vec![true; 4]));
    assert_ne!(rows[0]["clauses"], rows[1]["clauses"]);
    assert_eq!(fs::read(folder.path().join("calls")).unwrap().len(), 2);
}

#[cfg(unix)]
#[test]
fn a_solver_that_sleeps_takes_no_cpu_time() {
    let solvers = "--solver \"sh -c 'sleep 1; exit 10'\" \
        --solver \"sh -c 'i=0; while [ $i -lt 20000 ]; do i=$((i+1)); done; exit 10'\"";
    let rows = rows(Path::new("."), &format!("{ONE} {solvers}"), 0);
    let seconds = |row: usize, key: &str| rows[row][key].as_f64().unwrap();
    assert!(seconds(0, "seconds") < 1.0 && seconds(1, "seconds") > 0.0);
    assert!(seconds(0, "build_seconds") > 0.0);
}

#[test]
fn the_totals_add_up_the_rows() {
    let options = "-n 4..5 -H P3 -F P4 --encoding pairing --counter adder --real-turns 0 \
        --break-symmetry 0,2 --solver builtin";
    let found = rows(Path::new("."), options, 0);
    let run = cbsolve(&format!("compare {options} --totals --format csv")).exits(0);
    let lines = run.stdout.lines().collect_vec();
    let headings =
        "encoding,counter,break_symmetry,real_turns,most_clauses,builtin,builtin seconds";
    assert_eq!((lines.len(), lines[0]), (3, headings));
    for (depth, line) in [0, 2].into_iter().zip(&lines[1..]) {
        let rows = found.iter().filter(|row| row["break_symmetry"] == depth);
        let settled = rows.clone().filter(|row| !row["reached"].is_null()).count();
        let most = rows
            .filter_map(|row| row["clauses"].as_u64())
            .max()
            .unwrap();
        let start = format!("pairing,adder,{depth},0,{most},{settled} of 4,");
        assert!(line.starts_with(&start), "{line}");
    }
}

#[test]
fn qbf_is_the_engine_and_builtin_is_its_solver_on_the_file() {
    let game = "-n 4 -H P3 -F P4 --at-least 3 --encoding pairing --counter adder --real-turns 0";
    let rows = rows(
        Path::new("."),
        &format!("{game} --solver builtin --solver qbf --rounds 2"),
        0,
    );
    assert_eq!(column(&rows, "solver"), json!(["builtin", "qbf"]));
    // After a true pairing formula, the engine goes on to an exact one.
    assert_eq!(column(&rows, "verdict"), json!([true, false]));
    assert_eq!(column(&rows, "reached"), json!([null, false]));
}

#[cfg(unix)]
#[test]
fn solvers_get_qcir_or_what_a_preprocessor_prints() {
    let folder = tempfile::tempdir().unwrap();
    let script = |name: &str, text: &str| fs::write(folder.path().join(name), text).unwrap();
    script(
        "circuit",
        "case $1 in *.qcir) grep -q '^output(' $1 && exit 10;; esac",
    );
    script(
        "shrink",
        "echo >> calls; grep -q '^p cnf' $1 && printf 'p cnf 1 1\\n1 0\\n'; rm $1",
    );
    script("decide", "exit 10");
    script("cut", "head -n -1 $1");
    let tools = "--solver builtin --solver \"sh decide\" --qcir-solver \"sh circuit\" \
        --preprocessor \"sh shrink\" --preprocessor \"sh decide\" --preprocessor none";
    let found = rows(folder.path(), &format!("{ONE} {tools}"), 0);
    assert_eq!(column(&found, "verdict"), json!(vec![true; 7]));
    assert_eq!(found[6]["format"], "qcir");
    assert_eq!(column(&found[..4], "clauses"), json!([1, 1, null, null]));
    let is_timed = found.iter().map(|row| row["preprocess_seconds"].is_f64());
    assert_eq!(
        is_timed.collect_vec(),
        [true, true, true, true, false, false, false]
    );
    assert_eq!(fs::read(folder.path().join("calls")).unwrap().len(), 1);

    for (preprocessor, cause) in [
        ("sh cut", "printed no formula"),
        ("false", "preprocessor 'false'"),
    ] {
        let run = cbsolve_in(
            folder.path(),
            &format!("compare {ONE} --preprocessor '{preprocessor}'"),
        );
        assert!(run.exits(1).stderr.contains(cause), "{preprocessor}");
    }
}

#[test]
fn several_game_files_each_get_the_encodings_that_are_sound() {
    let files = ["examples/rooted-tree.json", "tests/fixtures/fork.pg"];
    let options = format!(
        "--game {} --counter adder --solver builtin",
        files.join(" ")
    );
    let found = rows(Path::new("."), &format!("{options} --encoding direct"), 0);
    assert!(
        found
            .iter()
            .map(|row| &row["file"])
            .dedup()
            .eq(&files.map(Value::from))
    );
    assert_eq!(column(&found, "verdict"), column(&found, "expected"));
    let options = "-n 4 -H K3 -F P4 --bias 1:1,2:1 --at-least 1 --counter adder --solver builtin";
    let found = rows(
        Path::new("."),
        &format!("{options} --encoding corrective,direct"),
        0,
    );
    assert_eq!(
        column(&found, "encoding"),
        json!(["corrective", "direct", "direct"])
    );
    cbsolve(&format!("solve --game {}", files.join(" --game "))).fails(2, "more than once");
}

#[test]
fn ready_formulas_are_checked_against_their_manifest() {
    let folder = tempfile::tempdir().unwrap();
    let (root, manifest) = (folder.path(), folder.path().join("f/manifest.csv"));
    for format in ["qdimacs", "qcir"] {
        cbsolve_in(
            root,
            &format!("export -n 4 -H P3 -F P4 --format {format} -o f/"),
        )
        .exits(0);
    }
    fs::write(root.join("f/z.cnf"), "p cnf 1 1\r\n1 0\r\n").unwrap();
    let found = rows(root, "--formulas f --solver qbf", 0);
    assert_eq!(
        column(&found, "expected"),
        json!([true, true, false, false, null])
    );
    assert_eq!(
        column(&found, "verdict"),
        json!([true, true, false, false, true])
    );
    assert_eq!(column(&found[..2], "format"), json!(["qcir", "qdimacs"]));
    let totals = cbsolve_in(root, "compare --formulas f --format markdown")
        .exits(0)
        .stdout;
    let most = found.iter().filter_map(|row| row["clauses"].as_u64()).max();
    let line = format!(
        "| corrective | totalizer | 6 | {} | 2 of 2 |",
        most.unwrap()
    );
    assert!(totals.contains(&line), "{totals}");

    let listed = fs::read_to_string(&manifest).unwrap();
    cbsolve_in(root, "compare --formulas f -o f/manifest.csv").fails(2, "the same file");
    assert_eq!(fs::read_to_string(&manifest).unwrap(), listed);
    fs::write(&manifest, "expected,file\nFALSE,z.cnf\n").unwrap();
    let run = cbsolve_in(root, "compare --formulas f/z.cnf").exits(1);
    assert!(
        run.stderr
            .contains("the manifest says false, and builtin says true"),
        "{run:?}"
    );
    fs::write(&manifest, "expected,file\nperhaps,z.cnf\n").unwrap();
    cbsolve_in(root, "compare --formulas f").fails(2, "write true, false or nothing");

    fs::write(&manifest, listed).unwrap();
    cbsolve_in(root, "compare --formulas f/z.cnf --qcir-solver quabs").fails(2, "no solver reads");
    fs::write(root.join("f/z.cnf"), "p cnf 1 2\n1 0\n").unwrap();
    let found = rows(root, "--formulas f", 2);
    assert_eq!(column(&found[3..], "note"), json!([null, "unreadable"]));
}
