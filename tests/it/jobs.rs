//! Splitting, running jobs, and merging whatever comes back.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use cbsolve::Solver;
use cbsolve::study::Jobs;
use rand::prelude::*;
use serde_json::json;

use crate::random::Wanted;
use crate::run::{Run, cbsolve_in};

fn result(folder: &Path, number: usize) -> PathBuf {
    folder.join(format!("results/{number}.cert"))
}

fn damage(path: &Path) {
    let mut bytes = fs::read(path).unwrap();
    let middle = bytes.len() / 2;
    bytes[middle] ^= 0x55;
    fs::write(path, bytes).unwrap();
}

/// Some results are missing, some damaged and some filed under another job's name. The bounds
/// must hold, and running just the jobs that still matter must finish the work.
#[test]
fn merging_never_gives_a_wrong_value() {
    let (solver, mut unfinished) = (Solver::new(), 0);
    Wanted::ANY.check(0..150, |case| {
        let (mut rng, value) = (SmallRng::seed_from_u64(case.seed), case.value());
        let folder = tempfile::tempdir().unwrap();
        let (folder, proof) = (folder.path(), folder.path().join("proof.cert"));
        let at_least = rng.random_bool(0.3).then(|| value + rng.random_range(0..2));
        let jobs = Jobs::split_game(
            folder,
            &case.game,
            at_least,
            rng.random_range(1..10),
            &solver,
        )
        .unwrap();
        for number in (1..=jobs.count()).filter(|number| number % 4 != case.seed as usize % 4) {
            jobs.run(number, &solver).unwrap();
            match rng.random_range(0..6) {
                0 => damage(&result(folder, number)),
                1 => drop(fs::copy(result(folder, number), result(folder, number + 1))),
                _ => {}
            }
        }
        let (partial, needed) = jobs.merge(&[], &proof, &solver, |_, _| ()).unwrap();
        let proved = partial.bounds();
        assert!(
            proved.lower() <= value && proved.upper().is_none_or(|u| value <= u),
            "{case}"
        );
        unfinished += usize::from(!needed.is_empty());

        // A copy may have hidden a job's own file, so the results so far are kept aside.
        let kept = folder.join("kept");
        fs::rename(folder.join("results"), &kept).unwrap();
        let kept = Vec::from_iter(
            fs::read_dir(kept)
                .unwrap()
                .map(|entry| entry.unwrap().path()),
        );
        for &number in &needed {
            jobs.run(number, &solver).unwrap();
        }
        let (_, needed) = jobs.merge(&kept, &proof, &solver, |_, _| ()).unwrap();
        assert!(needed.is_empty(), "{case}");
        let certified = Solver::new().verify(&proof).unwrap();
        let proved = certified.bounds();
        match at_least {
            None => assert_eq!(proved.value(), Some(value), "{case}"),
            Some(k) if k <= value => assert!(proved.lower() >= k, "{case}"),
            Some(_) => assert_eq!(proved.upper(), Some(value), "{case}"),
        }
    });
    assert!(unfinished > 30, "{unfinished}");
}

#[test]
fn symmetric_openings_are_one_job() {
    let count = |game: &str, jobs| {
        let folder = tempfile::tempdir().unwrap();
        let run = cbsolve_in(
            folder.path(),
            &format!("split {game} --jobs {jobs} -o work --json"),
        );
        run.exits(0).json()["jobs"].clone()
    };
    // Blocker's first edge meets Constructor's, or it does not.
    assert_eq!(count("-n 9 -H K3", 2), 2);
    assert_eq!(count("-n 9 --progression 3", 2), 9);
    assert_eq!(count("-n 2 -H K2", 50), 1);
}

#[test]
fn deep_openings_with_every_symmetry_merge_to_the_value() {
    for game in [
        "-n 8 -H P4 -F P5",
        "--host petersen -H P3 -F P4 --first blue",
        "-n 6 -H K3 --bias 2:2",
    ] {
        let folder = tempfile::tempdir().unwrap();
        let run = |arguments: &str| cbsolve_in(folder.path(), arguments).exits(0).json();
        run(&format!("split {game} --jobs 40 -o work --json"));
        let jobs = Jobs::open(folder.path().join("work")).unwrap();
        for number in 1..=jobs.count() {
            jobs.run(number, &Solver::new()).unwrap();
        }
        let value = &run(&format!("solve {game} --json"))["value"];
        assert_eq!(&run("merge work --json")["value"], value, "{game}");
        assert_eq!(
            &run("verify work/merged.cert --json")["value"],
            value,
            "{game}"
        );
    }
}

#[test]
fn a_table_is_split_into_its_cells() {
    let folder = tempfile::tempdir().unwrap();
    let run = |arguments: &str| cbsolve_in(folder.path(), arguments);
    run("split -n 5..7 -H P4 -F P5 -o work").exits(0);
    run("job work 1").exits(0);
    run("job work 2").exits(0);
    let partial = run("merge work --format b-file").exits(3);
    assert!(
        partial.stdout.contains("\n5 2\n6 4\n# 7 0..\n") && partial.stderr.contains("matter: 3\n"),
        "{partial:?}"
    );
    run("job work 3").exits(0);
    assert!(
        run("merge work --format b-file")
            .exits(0)
            .stdout
            .contains("\n6 4\n7 6\n")
    );
    assert_eq!(
        run("verify work/merged.cert --json").exits(0).json()["value"],
        6
    );
}

#[test]
fn a_result_is_never_replaced_by_a_weaker_one() {
    let folder = tempfile::tempdir().unwrap();
    let run = |arguments: &str| cbsolve_in(folder.path(), arguments);
    run("split -n 7 -H P4 -F P5 --jobs 1 -o work").exits(0);
    run("job work 1 --time-limit 0").exits(3);
    assert_eq!(
        run("merge work --json").exits(3).json()["needed"],
        json!([1])
    );
    run("job work 1").exits(0);
    run("job work 1 --time-limit 0");
    assert_eq!(run("merge work --json").exits(0).json()["value"], 6);
}

#[test]
fn results_of_another_game_are_left_out() {
    let folder = tempfile::tempdir().unwrap();
    let run = |arguments: &str| cbsolve_in(folder.path(), arguments);
    run("split -n 6 -H P4 -F P5 --jobs 1 -o work").exits(0);
    run("solve -n 6 -H P3 -F P5 --certificate work/results/1.cert").exits(0);
    let merged = run("merge work work/jobs.json no-such-file --json")
        .exits(3)
        .json();
    assert_eq!(
        (
            &merged["lower"],
            merged["rejected"].as_array().unwrap().len()
        ),
        (&json!(0), 3)
    );
}

#[test]
fn bad_requests_are_refused() {
    let folder = tempfile::tempdir().unwrap();
    let run = |arguments: &str| cbsolve_in(folder.path(), arguments);
    run("split -n 6 -H K3 --jobs 2 -o work").exits(0);
    run("split -n 6 -H K3 --jobs 2 -o work").exits(0);
    run("split -n 7 -H K3 -o work").fails(2, "other jobs");
    run("split -n 6 -H K3 -o work/jobs.json/x").fails(1, "cannot create");
    run("split -H K3 -o other").fails(2, "-n");
    run("split -n 5..6 -H K3 --jobs 3 -o other").fails(2, "--jobs");
    run("job work 0").fails(2, "from 1 to 2");
    run("job work 3").fails(2, "from 1 to 2");
    run("merge nowhere").fails(2, "cannot read");
    run("merge work --format csv").fails(2, "one game");
    run("merge work --certificate no/such/folder").fails(1, "cannot write");
    let list = folder.path().join("work/jobs.json");
    let text = fs::read_to_string(&list).unwrap();
    for (old, new, cause) in [
        (
            "\"version\": 1,\n  \"table",
            "\"version\": 2,\n  \"table",
            "version 2",
        ),
        ("\"0-2\"", "\"0-1\"", "illegal"),
        ("\"row\": 0", "\"row\": 1", "damaged"),
        ("]", "", "not a list of jobs"),
    ] {
        fs::write(&list, text.replace(old, new)).unwrap();
        run("merge work").fails(2, cause);
    }
}

#[test]
fn jobs_of_version_one_still_run_and_merge() {
    let fixture = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/jobs-v1");
    let folder = tempfile::tempdir().unwrap();
    fs::copy(fixture.join("jobs.json"), folder.path().join("jobs.json")).unwrap();
    let jobs = Jobs::open(&folder).unwrap();
    for number in 2..=jobs.count() {
        jobs.run(number, &Solver::new()).unwrap();
    }
    let (merged, _) = jobs
        .merge(
            &[fixture.join("1.cert")],
            &folder.path().join("proof"),
            &Solver::new(),
            |_, reason| panic!("{reason}"),
        )
        .unwrap();
    assert_eq!(merged.bounds().value(), Some(4));
}

/// Runs a shell command with the binary on the path.
fn shell(folder: &Path, line: &str) -> Run {
    let programs = Path::new(env!("CARGO_BIN_EXE_cbsolve")).parent().unwrap();
    let path = format!("{}:{}", programs.display(), std::env::var("PATH").unwrap());
    let mut sh = Command::new("sh");
    sh.args(["-c", line])
        .env("PATH", path)
        .env("HOME", folder)
        .current_dir(folder);
    sh.output().unwrap().into()
}

#[cfg(unix)]
#[test]
fn the_slurm_script_keeps_a_folder_name_as_text() {
    let folder = tempfile::tempdir().unwrap();
    let name = "it's $(touch x) `touch y` \"%j\"\n#SBATCH --array=9";
    let run = |command: &str| {
        cbsolve_in(
            folder.path(),
            &format!("{command} {}", shlex::try_quote(name).unwrap()),
        )
    };
    run("split -n 6 -H P4 -F P5 --jobs 2 -o").exits(0);
    shell(
        folder.path(),
        "SLURM_ARRAY_TASK_ID=1 sh */slurm.sh --threads 2",
    )
    .exits(0);
    shell(
        folder.path(),
        "SLURM_ARRAY_TASK_ID=1 CBSOLVE_OFFSET=1 sh */slurm.sh",
    )
    .exits(0);
    assert_eq!(run("merge --json").exits(0).json()["value"], 4);
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}

#[cfg(unix)]
#[test]
fn many_jobs_fit_slurms_default_array_and_parallel_shares_the_memory() {
    let folder = tempfile::tempdir().unwrap();
    let run = |arguments: &str| cbsolve_in(folder.path(), arguments);
    let advice = run("split -n 34 --progression 3 --jobs 1100 -o work").exits(0);
    assert!(advice.stdout.contains(" --memory-limit "), "{advice:?}");
    let script = fs::read_to_string(folder.path().join("work/slurm.sh")).unwrap();
    assert!(script.contains("\n#SBATCH --array=1-1000\n"));
    let jobs_of = |task: &str| {
        let line = format!(
            "CBSOLVE=echo SLURM_ARRAY_TASK_ID={task} sh work/slurm.sh | awk '{{ print $(NF - 2) }}'"
        );
        shell(folder.path(), &line).exits(0).stdout
    };
    assert_eq!(jobs_of("7"), "7\n1007\n");
    assert_eq!(jobs_of("1000"), "1000\n");
    assert_eq!(jobs_of("7 CBSOLVE_OFFSET=1000"), "1007\n");
    assert!(
        run("merge work")
            .exits(3)
            .stdout
            .ends_with("that run them: 1-1000\n")
    );

    // TERM reaches the job at work, which has time to save, and no further job starts.
    let job = "trap 'sleep 0.1; echo saved $3; exit' TERM; kill -TERM $PPID; while :; do sleep 0.05; done";
    fs::write(folder.path().join("job"), format!("#!/bin/sh\n{job}")).unwrap();
    let line = "chmod +x job; CBSOLVE=./job SLURM_ARRAY_TASK_ID=7 sh work/slurm.sh";
    assert_eq!(shell(folder.path(), line).exits(130).stdout, "saved 7\n");
}

#[test]
fn a_game_that_stands_twice_in_a_table_is_one_job() {
    let folder = tempfile::tempdir().unwrap();
    let run = |arguments: &str| cbsolve_in(folder.path(), arguments).exits(0).json();
    assert_eq!(run("split -n 1,6,6 -H P4 -F P5 -o work --json")["jobs"], 2);
    run("job work 2 --json");
    assert_eq!(run("merge work --json")["rows"][2]["value"], 4);
}

#[test]
#[ignore = "needs GNU parallel"]
fn gnu_parallel_runs_the_jobs_and_merge_survives_a_lost_and_a_damaged_result() {
    let folder = tempfile::tempdir().unwrap();
    let run = |arguments: &str| cbsolve_in(folder.path(), arguments);
    let advice = run("split -n 8..9 -H P4;K3 -F P5 -o table").exits(0).stdout
        + &run("split -n 9 -H P4 -F P5 --jobs 2 -o 'my work'")
            .exits(0)
            .stdout;
    for line in advice.lines().filter(|line| line.contains("parallel")) {
        shell(folder.path(), line).exits(0);
    }
    run("merge table").exits(0);
    let work = folder.path().join("my work");
    fs::remove_file(result(&work, 1)).unwrap();
    damage(&result(&work, 2));
    let partial = run("merge 'my work' --json").exits(3).json();
    assert!(
        partial["value"].is_null() && partial["rejected"][0]["file"] == "my work/results/2.cert"
    );
    assert_eq!(partial["needed"], json!([1, 2]));

    shell(folder.path(), "parallel -q cbsolve job 'my work' ::: 1 2").exits(0);
    assert_eq!(run("merge 'my work' --json").exits(0).json()["value"], 8);
    assert_eq!(
        run("verify 'my work/merged.cert' --json").exits(0).json()["value"],
        8
    );
}
