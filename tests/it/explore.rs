//! `cbsolve explore`. What the page does in a browser is tested in `page/tests/`.

use std::fs;

use itertools::Itertools;
use serde_json::Value;
use tempfile::TempDir;

use crate::run::cbsolve_in;

fn solved(game: &str) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    cbsolve_in(folder.path(), &format!("solve {game} --certificate proof")).exits(0);
    folder
}

fn page(folder: &TempDir) -> String {
    cbsolve_in(folder.path(), "explore proof -o page.html").exits(0);
    fs::read_to_string(folder.path().join("page.html")).unwrap()
}

fn data(page: &str) -> Value {
    let (_, rest) = page.split_once("type=\"application/json\">").unwrap();
    serde_json::from_str(rest.split_once("</script>").unwrap().0).unwrap()
}

#[test]
fn the_page_is_one_file_with_both_claims_and_the_formula() {
    let page = page(&solved("-n 11 -H P3 -F P4"));
    assert!(page.contains("<title>g(11, P3, P4) = 18</title>"));
    for outside in ["src=", "url(", "\nimport ", "fetch("] {
        assert!(!page.contains(outside), "{outside}");
    }
    let proof = &data(&page)[0];
    for side in ["red", "blue"] {
        let claim = &proof["steps"][proof["about"]["claims"][side].to_string()];
        assert_eq!(
            (&claim["side"], &claim["bound"]),
            (&side.into(), &18.into())
        );
    }
    let formula = &proof["about"]["known"][0];
    assert_eq!(formula["gives"], serde_json::json!([16, 16]));
    assert_eq!(formula["result"]["agrees"], false);
}

#[test]
fn labels_cannot_end_the_data_or_fill_the_frame() {
    let (folder, names) = (TempDir::new().unwrap(), ["</script><!--", "@@script@@"]);
    let board = serde_json::json!({ "version": 1, "cells": names, "targets": [names] });
    fs::write(folder.path().join("g.json"), board.to_string()).unwrap();
    cbsolve_in(folder.path(), "solve --game g.json --certificate proof").exits(0);
    let page = page(&folder);
    assert_eq!(page.matches("</script>").count(), 2);
    assert_eq!(data(&page)[0]["about"]["game"]["cells"], board["cells"]);
}

#[test]
fn a_refusal_leaves_the_old_files_as_they_were() {
    let folder = solved("-n 6 -H P4 -F P5");
    let (path, run) = (
        |name| folder.path().join(name),
        |arguments| cbsolve_in(folder.path(), arguments),
    );
    let proof = fs::read(path("proof")).unwrap();
    fs::write(path("cut"), &proof[..proof.len() - 9]).unwrap();
    fs::write(path("old"), "old").unwrap();
    run("split -n 6 -H P4 -F P5 --jobs 2 -o work").exits(0);
    run("job work 1").exits(0);
    run("bound -n 12 -H P4 -F P5 --hubs 2 --certificate work/hubs").exits(0);

    run("explore cut -o old").fails(1, "cut: the file is");
    run("explore old -o page").fails(2, "this is not a certificate");
    run("explore missing -o old").fails(2, "cannot read missing");
    run("explore work/results/1.cert -o old").fails(2, "claims no bound");
    run("explore work/hubs -o old").fails(2, "a certificate of `bound --hubs`");
    run("explore proof -o ./proof").fails(2, "is the same file as the input");
    run("explore proof -o nowhere/page").fails(1, "cannot write nowhere/page");
    assert_eq!(fs::read(path("proof")).unwrap(), proof);
    assert_eq!(fs::read_to_string(path("old")).unwrap(), "old");
    let files = fs::read_dir(folder.path()).unwrap();
    let names = files.map(|file| file.unwrap().file_name()).sorted();
    assert_eq!(names.collect_vec(), ["cut", "old", "proof", "work"]);
}
