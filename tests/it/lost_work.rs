//! No answer is lost to a failed write, and no proof to a weaker one.

use std::fs;
use std::path::Path;
use std::process::Stdio;

use cbsolve::{Game, Solver};
use itertools::Itertools;
use serde_json::{Value, json};

use crate::run::{Run, cbsolve_in, command};

/// Its value is 8. Asked about 2 or about 12, the engine search proves just one bound.
const GAME: &str = "-n 6 -H K2 -F K3 --rules saturation";

fn proved(folder: &Path, file: &str) -> Value {
    cbsolve_in(folder, &format!("verify {file} --json"))
        .exits(0)
        .json()
}

fn bounds(json: &Value) -> (u64, Option<u64>) {
    (json["lower"].as_u64().unwrap(), json["upper"].as_u64())
}

/// Runs where no file may hold a byte. The outputs are pipes, which that limit spares.
#[cfg(unix)]
fn with_full_disk(folder: &Path, arguments: &str) -> Run {
    let line = format!("ulimit -f 0; exec \"$0\" {arguments}");
    let mut sh = std::process::Command::new("sh");
    sh.args(["-c", &line, env!("CARGO_BIN_EXE_cbsolve")]);
    sh.current_dir(folder).output().unwrap().into()
}

#[cfg(unix)]
#[test]
fn a_failed_write_prints_the_answer_and_then_the_error() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    for setup in [
        "split -n 6 -H P4 -F P5 --jobs 1 -o work",
        "split -n 6 -H P4 -F P5 --jobs 1 -o done",
        "job done 1",
    ] {
        cbsolve_in(folder, setup).exits(0);
    }
    for (arguments, answer) in [
        ("solve -n 6 -H P4 -F P5 --certificate out", "= 4"),
        (
            "solve -n 6 -H P4 -F P5 --checkpoint out --json",
            "\"lower\"",
        ),
        ("solve -n 24 -H K4 --checkpoint out", ">= "),
        (
            "solve -n 5 -H P4 -F P5 --at-least 3 --drat out",
            "not reached",
        ),
        ("least-n --progression 3 --certificate out", "least n = 5"),
        ("job work 1", "value = 4"),
        ("merge done --certificate out", "= 4"),
        ("table -n 6 -H P4 -F P5 --format b-file -o out", "\n6 4\n"),
        (
            "table -n 6 -H P4 -F P5 --format b-file --plot out",
            "\n6 4\n",
        ),
        ("compare -n 4 -H K3 --solver expand -o out", "false"),
        ("explain -n 6 -H P4 -F P5 --picture out.svg", "= 4"),
    ] {
        let run = with_full_disk(folder, arguments).exits(1);
        assert!(
            run.stdout.contains(answer) && run.stderr.contains("cannot write"),
            "{arguments}: {run:#?}"
        );
        assert_eq!(fs::read_dir(folder).unwrap().count(), 2, "{arguments}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn the_library_keeps_the_answer_of_a_failed_write() {
    let game = Game::builder().n(4).count("K2".parse().unwrap());
    let (game, solver) = (
        game.build().unwrap(),
        Solver::new().certificate("/dev/full"),
    );
    let error = solver.solve(&game).unwrap_err();
    let message = error.to_string();
    assert!(
        message.contains("value = 3") && message.contains("/dev/full"),
        "{message}"
    );
    assert_eq!(
        error.unsaved::<cbsolve::Solution>().unwrap().value(),
        Some(3)
    );
}

#[test]
fn a_rerun_never_weakens_a_certificate() {
    let folder = tempfile::tempdir().unwrap();
    let run = |options: &str| {
        cbsolve_in(
            folder.path(),
            &format!("solve {GAME} --certificate proof --json {options}"),
        )
    };
    let lower = bounds(&run("--at-least 2").exits(0).json());
    let upper = bounds(&run("--at-least 12").exits(0).json());
    assert!(lower.0 > upper.0 && lower.1.is_none() && upper.1.is_some());
    assert_eq!(bounds(&proved(folder.path(), "proof")), (lower.0, upper.1));

    run("").exits(0);
    let whole = fs::read(folder.path().join("proof")).unwrap();
    for options in [
        "--certificate proof --time-limit 0",
        "--certificate proof --at-least 2",
        "--checkpoint proof --time-limit 0",
        "--checkpoint proof",
    ] {
        cbsolve_in(folder.path(), &format!("solve {GAME} {options}"));
        assert_eq!(
            fs::read(folder.path().join("proof")).unwrap(),
            whole,
            "{options}"
        );
    }
    assert_eq!(proved(folder.path(), "proof")["value"], 8);
}

#[test]
fn a_damaged_file_or_another_games_is_replaced() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("proof");
    let run = |game: &str| {
        cbsolve_in(folder.path(), &format!("solve {game} --certificate proof")).exits(0)
    };
    run(GAME);
    let whole = fs::read(&path).unwrap();
    fs::write(&path, &whole[..whole.len() - 5]).unwrap();
    run(&format!("{GAME} --at-least 2"));
    assert!(proved(folder.path(), "proof")["upper"].is_null());
    run("-n 4 -H K2");
    assert_eq!(Solver::new().verify(&path).unwrap().games().count(), 1);
}

#[test]
fn a_scan_keeps_what_earlier_runs_proved_at_each_n() {
    let folder = tempfile::tempdir().unwrap();
    let run = |arguments: &str| {
        cbsolve_in(
            folder.path(),
            &format!("{arguments} -H P3 --certificate proof"),
        );
        proved(folder.path(), "proof")
    };
    run("solve -n 2");
    for arguments in [
        "least-n",
        "least-n --max-n 2",
        "least-n --time-limit 0",
        "solve -n 2",
        "solve -n 3",
        "least-n",
    ] {
        let file = run(arguments);
        assert_eq!(file["least_n"], 3, "{arguments}");
        assert_eq!(file["games"].as_array().unwrap().len(), 3, "{arguments}");
    }
    assert_eq!(proved(folder.path(), "proof")["value"], 1);
}

#[test]
fn runs_at_the_same_time_leave_all_that_any_of_them_proved() {
    for option in ["--certificate", "--checkpoint"].repeat(4) {
        let folder = tempfile::tempdir().unwrap();
        let start = |k| {
            let mut run = command(&format!(
                "solve {GAME} {option} proof --at-least {k} --threads 1"
            ));
            run.current_dir(&folder)
                .stdout(Stdio::null())
                .spawn()
                .unwrap()
        };
        for mut run in [8, 9, 2, 12, 0, 14].map(start) {
            assert!(run.wait().unwrap().success());
        }
        assert_eq!(proved(folder.path(), "proof")["value"], 8, "{option}");
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    }
}

/// A run is at work when a stronger proof arrives at its path.
#[cfg(unix)]
#[test]
fn a_slow_run_does_not_undo_what_arrived_meanwhile() {
    use cbsolve::study::Jobs;
    use cbsolve::{Engine, Interrupt};

    let game = Game::builder().n(24).count("K4".parse().unwrap());
    let game = game.build().unwrap();
    for is_job in [false, true] {
        let folder = tempfile::tempdir().unwrap();
        let jobs = Jobs::split_game(&folder, &game, None, 1, &Solver::new()).unwrap();
        let (path, interrupt) = (folder.path().join("results/1.cert"), Interrupt::new());
        let rival = Solver::new().engine(Engine::Search).certificate(&path);
        let (same_game, stop) = (game.clone(), interrupt.clone());
        let solver = Solver::new().interrupt(interrupt).on_progress(move |_| {
            rival.at_least(&same_game, 100_000).unwrap();
            stop.trigger();
        });
        let solution = match is_job {
            true => jobs.run(1, &solver).unwrap(),
            false => solver.checkpoint(&path).solve(&game).unwrap(),
        };
        let certified = Solver::new().verify(&path).unwrap();
        assert_eq!(certified.bounds().lower(), solution.lower());
        assert!(solution.upper().is_none() && certified.bounds().upper().is_some());
    }
}

#[test]
fn a_finished_checkpoint_is_not_solved_again_for_a_certificate() {
    let folder = tempfile::tempdir().unwrap();
    let run = |options: &str| {
        let solve = format!("solve {GAME} --checkpoint saved --json {options}");
        cbsolve_in(folder.path(), &solve).exits(0).json()
    };
    run("");
    let saved = fs::read(folder.path().join("saved")).unwrap();
    assert_eq!(run("--certificate proof")["value"], 8);
    assert_eq!(fs::read(folder.path().join("proof")).unwrap(), saved);
}

#[test]
fn a_merge_of_fewer_results_keeps_the_earlier_certificate() {
    let folder = tempfile::tempdir().unwrap();
    let run = |arguments| cbsolve_in(folder.path(), arguments);
    for arguments in [
        "split -n 6 -H P4 -F P5 --jobs 1 -o work",
        "job work 1",
        "merge work",
    ] {
        run(arguments).exits(0);
    }
    fs::remove_file(folder.path().join("work/results/1.cert")).unwrap();
    assert_eq!(
        run("merge work --json").exits(3).json()["needed"],
        json!([1])
    );
    assert_eq!(proved(folder.path(), "work/merged.cert")["value"], 4);
}

#[test]
fn a_refutation_of_a_settled_start_is_the_empty_clause() {
    let folder = tempfile::tempdir().unwrap();
    for game in ["-n 2 -H K3 --red 0-1", "-n 3 -H K3", "-n 5 -H K3 -F P4"] {
        cbsolve_in(
            folder.path(),
            &format!("solve {game} --at-least 2 --drat proof"),
        )
        .exits(0);
        let proof = fs::read_to_string(folder.path().join("proof")).unwrap();
        assert_eq!(
            proof.lines().map(str::trim).collect_vec().last(),
            Some(&"0"),
            "{game}"
        );
    }
}

#[test]
fn a_finished_proof_stays_however_its_game_is_spelt() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name, text| fs::write(folder.path().join(name), text).unwrap();
    write(
        "a.json",
        r#"{"version":1,"cells":["a","b","c"],"targets":[["a","b"],["a","c"]]}"#,
    );
    write(
        "b.json",
        r#"{"version":1,"cells":["c","b","a"],"targets":[["c","a"],["b","a"]]}"#,
    );
    write(
        "c.json",
        r#"{"version":1,"cells":["a","b","c"],"targets":[["a","b"],["b"]]}"#,
    );
    for (first, second, is_same) in [
        ("-n 6 -H P4 -F P5", "-n 6 -H g6:Ch -F P5", true),
        ("-n 6 -H P4 -F P5", "--host K6 -H b-d,d-a,a-c -F P5", true),
        ("-n 5 -H P3 -F C4 -F K3", "-n 5 -H S2 -F C3 -F K2,2", true),
        ("-n 5 -H P3 -F C5", "-n 5 -H P3 -F hamilton-cycle", true),
        ("-n 5 -H P3 --red 0-1", "-n 5 -H P3 --red 2-4", true),
        (
            "--host 0-1,1-2,2-3,0-2 -H P3",
            "--host a-b,b-c,c-d,b-d -H P3",
            true,
        ),
        ("-n 7 --equation x+y=z", "-n 7 --equation 2a-2b=2c", true),
        (
            "-n 7 --progression 3",
            "-n 7 --equation x+y=2z --distinct",
            true,
        ),
        ("--game a.json", "--game b.json", true),
        ("--game a.json", "--game c.json", false),
        ("-n 6 -H P4 -F P5", "-n 6 -H S3 -F P5", false),
        ("-n 5 -H P3 --red 0-1", "-n 5 -H P3 --blue 0-1", false),
        ("-n 7 --equation x+y=z", "-n 7 --equation x+y=z+1", false),
    ] {
        let run = |options: &str| {
            cbsolve_in(
                folder.path(),
                &format!("solve {options} --certificate proof"),
            );
            fs::read(folder.path().join("proof")).unwrap()
        };
        let (whole, later) = (run(first), run(&format!("{second} --time-limit 0")));
        assert_eq!(whole == later, is_same, "{second}");
        fs::remove_file(folder.path().join("proof")).unwrap();
    }
}

#[test]
fn a_weaker_bound_in_another_spelling_does_not_become_the_files_result() {
    let folder = tempfile::tempdir().unwrap();
    let run = |options: &str| {
        cbsolve_in(
            folder.path(),
            &format!("bound -n 36 -F P5 {options} --certificate proof"),
        )
        .exits(0);
        proved(folder.path(), "proof")["lower"].clone()
    };
    assert_eq!(run("-H P4 --hubs 2 --no-restart"), run("-H g6:Ch --hubs 1"));
}

#[test]
fn a_forged_file_does_not_outlast_an_interrupted_run() {
    let folder = tempfile::tempdir().unwrap();
    let (path, interrupt) = (folder.path().join("proof"), cbsolve::Interrupt::new());
    fs::write(&path, include_bytes!("../fixtures/forged.cert")).unwrap();
    interrupt.trigger();
    let game = Game::builder().n(12).count("K2".parse().unwrap());
    let game = game.forbid("C4".parse().unwrap()).build().unwrap();
    let solution = Solver::new()
        .interrupt(interrupt)
        .certificate(&path)
        .solve(&game);
    assert_eq!(
        Solver::new().verify(&path).unwrap().bounds(),
        solution.unwrap().bounds()
    );
}

#[cfg(target_os = "linux")]
#[test]
fn the_bounds_found_are_proved_at_the_memory_limit() {
    let folder = tempfile::tempdir().unwrap();
    for (arguments, least) in [
        ("solve -n 30 --threads 1 --memory-limit 45M", 30),
        (
            "solve -n 30 --threads 1 --memory-limit 45M --checkpoint saved",
            30,
        ),
        (
            "solve -n 30 --threads 1 --memory-limit 35M --checkpoint saved",
            30,
        ),
        ("bound -n 200 --hubs 2 --threads 1 --memory-limit 25M", 3000),
    ] {
        let arguments = format!("{arguments} -H P4 -F P5 --certificate proof --json");
        let found = cbsolve_in(folder.path(), &arguments).exits(3).json();
        assert!(
            found["halted"] == "memory" && bounds(&found).0 >= least,
            "{found}"
        );
        assert_eq!(bounds(&proved(folder.path(), "proof")), bounds(&found));
        fs::remove_file(folder.path().join("proof")).unwrap();
    }
}

#[test]
fn a_killed_job_leaves_bounds_to_merge_and_to_resume_from() {
    let folder = tempfile::tempdir().unwrap();
    let run = |arguments: &str| cbsolve_in(folder.path(), arguments);
    run("split -n 12 -H K2 -F K3 --jobs 2 -o work").exits(0);
    let claims = |file: &Path| {
        let file = Solver::new().verify(file);
        file.map_or(0, |certified| certified.openings())
    };
    for number in [1, 2] {
        let mut job = command(&format!("job work {number} --threads 1"));
        let mut job = job.current_dir(&folder).spawn().unwrap();
        // The first claim is of the edge that Red already holds.
        while claims(&folder.path().join(format!("work/results/{number}.cert"))) < 2 {
            assert!(job.try_wait().unwrap().is_none());
            std::thread::sleep(std::time::Duration::from_millis(50));
        }
        job.kill().unwrap();
        job.wait().unwrap();
    }
    let merged = bounds(&run("merge work --json").exits(3).json()).0;
    assert!(merged > 1, "{merged}");

    // The same jobs for a threshold that the files already reach.
    run(&format!(
        "split -n 12 -H K2 -F K3 --jobs 2 --at-least {merged} -o again"
    ))
    .exits(0);
    fs::remove_dir(folder.path().join("again/results")).unwrap();
    fs::rename(
        folder.path().join("work/results"),
        folder.path().join("again/results"),
    )
    .unwrap();
    let jobs = cbsolve::study::Jobs::open(folder.path().join("again")).unwrap();
    let resumed = jobs.run(1, &Solver::new()).unwrap();
    assert!(resumed.lower() >= merged);
    assert!(
        resumed
            .stats()
            .all(|stat| stat.0 != "positions" || stat.1 == 0),
        "{resumed:?}"
    );
}
