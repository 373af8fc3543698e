//! `cbsolve unfold`. What the checker in Lean makes of its output is tested in `lean.rs`.

use std::fs;

use crate::run::{cbsolve, cbsolve_in};

#[test]
fn a_plain_proof_states_its_game_with_every_edge_and_then_its_claims() {
    let folder = tempfile::tempdir().unwrap();
    let run = |arguments: &str| cbsolve_in(folder.path(), arguments).exits(0);
    let game = "--host K2,3 -H P3 -F C4 -F K9 --bias 1:2 --first blue --red 0-2 --blue 1-4";
    let value = run(&format!("solve {game} --certificate proof --json")).json()["value"].take();
    assert_eq!(run("unfold proof -o text --json").json()["value"], value);

    let text = fs::read_to_string(folder.path().join("text")).unwrap();
    let statement = "cbsolve plain proof 1\ngame 5\nhost 0-2:4,1-2:4\ncount 0-1,1-2\n\
                     forbid 0-1,0-3,1-2,2-3\nbias 2\nfirst blocker\nred 0-2\nblue 1-4\n1 arena ";
    assert!(text.starts_with(statement), "{text}");
    assert!(text.contains(&format!("\nat-most {value} ")) && text.ends_with("\nend\n"));
}

#[test]
fn every_other_game_is_refused_by_name() {
    let folder = tempfile::tempdir().unwrap();
    let run = |arguments: &str| cbsolve_in(folder.path(), arguments);
    for (game, cause) in [
        ("solve -n 4 -H K3 --rules maker-maker", "not maker-maker"),
        ("solve -n 5 -H K3 --bias 2:1", "not 2:1"),
        ("solve -n 5 -H K3 --rounds 3", "no bound on rounds"),
        ("solve -n 5 -H K2 -F odd-cycles", "not odd-cycles"),
        ("solve -n 5 -H hamilton-path", "not hamilton-path"),
        ("bound -n 9 -H K2 -F cycles --hubs 1", "not cycles"),
        ("solve -n 5 --equation x+y=z", "an equation"),
        ("solve -n 5 --progression 3", "progressions"),
    ] {
        run(&format!("{game} --certificate proof")).exits(0);
        run("unfold proof -o text").fails(2, cause);
        fs::remove_file(folder.path().join("proof")).unwrap();
    }
    run("split -n 6 -H P3 -F P4 --jobs 2 -o work").exits(0);
    run("job work 1").exits(0);
    run("unfold work/results/1.cert -o text").fails(2, "the result of a job");
    assert!(!folder.path().join("text").exists());

    let text = folder.path().join("text");
    let listed = format!(
        "unfold tests/fixtures/certificates-v1/pg.cert -o '{}'",
        text.display()
    );
    cbsolve(&listed).fails(2, "a listed board");
}

#[test]
fn a_failure_leaves_the_old_files_whole() {
    let folder = tempfile::tempdir().unwrap();
    let run = |arguments: &str| cbsolve_in(folder.path(), arguments);
    run("solve -n 8 -H P3 -F P4 --certificate proof").exits(0);
    let proof = fs::read(folder.path().join("proof")).unwrap();
    fs::write(folder.path().join("cut"), &proof[..proof.len() - 9]).unwrap();
    fs::write(folder.path().join("old"), "kept").unwrap();

    run("unfold cut -o old").fails(1, "cut: the file is");
    run("unfold old -o text").fails(2, "this is not a certificate");
    run("unfold missing -o old").fails(2, "cannot read missing");
    run("unfold proof -o old --time-limit 0").fails(3, "time limit");
    run("unfold proof -o ./proof").fails(2, "is the same file as the input");
    run("unfold proof -o nowhere/text").fails(1, "cannot write nowhere/text");
    assert_eq!(fs::read(folder.path().join("old")).unwrap(), b"kept");
    assert_eq!(fs::read(folder.path().join("proof")).unwrap(), proof);
}

#[test]
fn a_folder_is_unfolded_as_far_as_it_can_be_and_no_other_file_is_replaced() {
    let folder = tempfile::tempdir().unwrap();
    let run = |arguments: &str| cbsolve_in(folder.path(), arguments);
    run("table -n 4..5 -H K3 --rules maker-breaker --engine search --store store").exits(0);
    let done = run("unfold store -o proofs --json").exits(0);
    assert!(done.stderr.contains("solving again"));
    for (file, value) in done.json()["files"].as_array().unwrap().iter().zip([0, 1]) {
        let text = fs::read_to_string(folder.path().join(file["output"].as_str().unwrap()));
        assert!(
            text.unwrap()
                .starts_with("cbsolve plain proof 2\nrules maker-breaker\ngame ")
        );
        assert_eq!(file["value"], value);
    }

    run("solve -n 4 --progression 3 --certificate store/numbers.cert").exits(0);
    run("solve -n 4 -H K3 --certificate store/notes.cert").exits(0);
    fs::write(folder.path().join("store/notes.txt"), "mine").unwrap();
    for _ in 0..2 {
        let text = run("unfold store").exits(2).stdout;
        assert!(text.contains("Unfolded: 2 of 4.") && text.contains("notes.txt is in the way"));
    }
    assert_eq!(
        fs::read(folder.path().join("store/notes.txt")).unwrap(),
        b"mine"
    );
    run("unfold proofs").fails(2, "no .cert file");
    run("unfold stor").fails(2, "no file or folder stor");
    run("unfold store/notes.cert").fails(2, "as in -o proof.txt");
}
