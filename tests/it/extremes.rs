//! Every command keeps to its limits on the largest boards and patterns.

use std::fs::File;
use std::path::Path;
use std::process::Stdio;
use std::time::{Duration, Instant};

use rand::prelude::*;

use crate::run::{Run, cbsolve, cbsolve_in, command};

/// A run that ignores its limit on these games takes minutes, or for ever.
const GUARD: Duration = Duration::from_secs(30);

fn extreme_game(rng: &mut SmallRng) -> String {
    let mut pick = |choices: &[&'static str]| *choices.choose(rng).unwrap();
    let bias = pick(&["1:1", "1:40", "30:1", "7:7"]);
    if pick(&["graph", "graph", "numbers"]) == "numbers" {
        let targets = pick(&[
            "--equation x+y=z",
            "--equation a+b+c=d",
            "--progression 3",
            "--progression 40",
        ]);
        let rules = pick(&["maker-breaker", "maker-maker", "avoider-enforcer-monotone"]);
        return format!("-n 2048 {targets} --rules {rules} --bias {bias}");
    }
    let n = pick(&["30", "64"]);
    let count = pick(&[
        "K2",
        "P20",
        "K8",
        "K5,5",
        "spanning-tree",
        "hamilton-cycle",
        "perfect-matching",
    ]);
    let forbid = pick(&[
        "P25",
        "C28",
        "K12",
        "3K5",
        "hamilton-path",
        "perfect-matching",
    ]);
    let rules = pick(&["constructor-blocker", "saturation", "own-ban", "shared-ban"]);
    format!("-n {n} -H {count} -F {forbid} --rules {rules} --bias {bias}")
}

/// Runs under a short time limit, and gives what it wrote to standard error.
fn run_briefly(folder: &Path, arguments: &str) -> (Option<i32>, String) {
    let errors = folder.join("errors");
    let mut child = command(&format!("{arguments} --time-limit 0.1"))
        .current_dir(folder)
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(File::create(&errors).unwrap())
        .spawn()
        .unwrap();
    let started = Instant::now();
    while child.try_wait().unwrap().is_none() && started.elapsed() < GUARD {
        std::thread::sleep(Duration::from_millis(5));
    }
    child.kill().unwrap();
    (
        child.wait().unwrap().code(),
        std::fs::read_to_string(errors).unwrap(),
    )
}

/// Set `CBSOLVE_FUZZ_ROUNDS` for more games.
#[test]
fn every_command_stops_on_extreme_games() {
    let rounds = std::env::var("CBSOLVE_FUZZ_ROUNDS").map_or(4, |rounds| rounds.parse().unwrap());
    let seeded = (0..rounds).map(|seed| extreme_game(&mut SmallRng::seed_from_u64(seed)));
    for game in seeded.chain(["-n 2048 --equation x+y=z --bias 1:40".to_owned()]) {
        let folder = tempfile::tempdir().unwrap();
        let with_game = [
            "solve --certificate proof",
            "solve --checkpoint saved",
            "solve --checkpoint saved --engine search --certificate proof",
            "solve --engine qbf",
            "solve --at-least 1 --drat refutation",
            "explain",
            "play --as blue",
            "table --verify --known --extremal",
            "extremal",
            "export --at-least 1 -o formula",
            "compare --at-least 1 --counter adder --encoding direct",
            "split --jobs 3 -o work",
        ];
        let scan = format!("least-n {}", game.splitn(3, ' ').last().unwrap());
        let others = [&scan, "verify proof", "job work 1", "merge work"].map(String::from);
        for arguments in with_game
            .map(|name| format!("{name} {game}"))
            .iter()
            .chain(&others)
        {
            let (code, errors) = run_briefly(folder.path(), arguments);
            let is_refusal = ["limit", "cannot read work", "unsound"]
                .iter()
                .any(|word| errors.contains(word));
            assert!(
                matches!(code, Some(0 | 3)) || code == Some(2) && is_refusal,
                "{arguments}, in {game}: {code:?}, {errors}"
            );
        }
    }
}

#[test]
fn every_pair_of_players_stops_on_the_largest_board() {
    let (folder, mut rng) = (tempfile::tempdir().unwrap(), SmallRng::seed_from_u64(0));
    let games = ["-H P3 -F P4", "-H P4 -F P5", "-H K3 -F P5", "-H P6 -F S9"];
    let players = ["paper", "greedy", "random"];
    for (constructor, blocker) in itertools::iproduct!(players, players) {
        let game = games.choose(&mut rng).unwrap();
        let duel =
            format!("strategy -n 10000 {game} --constructor {constructor} --blocker {blocker}");
        let (code, errors) = run_briefly(folder.path(), &duel);
        assert!(matches!(code, Some(0 | 3)), "{duel}: {code:?}, {errors}");
    }
}

/// The targets take 270 MB, and the search wants a copy of them for each move of its line.
#[cfg(target_os = "linux")]
#[test]
fn a_copy_of_the_targets_stops_at_the_memory_limit() {
    use wait4::Wait4;

    let mut solve = command("solve -n 2048 --equation x+y=z --bias 1:40 --memory-limit 330M");
    let ended = solve
        .stdout(Stdio::null())
        .spawn()
        .unwrap()
        .wait4()
        .unwrap();
    assert_eq!(ended.status.code(), Some(3));
    assert!(ended.rusage.maxrss < 450 << 20, "{}", ended.rusage.maxrss);
}

#[test]
fn a_limit_that_comes_while_the_targets_are_listed_still_gives_bounds() {
    for name in ["solve", "explain", "extremal"] {
        let run = cbsolve(&format!(
            "{name} -n 2048 --equation x+y=z --time-limit 0 --json"
        ));
        let answer = run.exits(3).json();
        assert!(
            answer["halted"] == "time" && answer["lower"] == 0,
            "{answer}"
        );
    }
}

#[test]
fn a_pattern_with_too_many_copies_is_refused() {
    for name in ["solve --engine cegar", "export --at-least 1"] {
        cbsolve(&format!("{name} -n 40 -H K20")).fails(2, "the limit is");
    }
}

#[test]
fn copies_too_many_to_list_are_denied_by_their_number() {
    let folder = tempfile::tempdir().unwrap();
    let run = |arguments: &str| cbsolve_in(folder.path(), arguments);
    for game in [
        "-n 40 -H K20",
        "-n 30 -H K15,15 -F C5 --red 0-1,1-2 --blue 3-4 --first blue",
        "-n 64 -H K9 -H K30 --bias 1:2 --rules maker-breaker",
    ] {
        for command in [&format!("solve {game} --certificate proof"), "verify proof"] {
            assert_eq!(
                run(&format!("{command} --json")).exits(0).json()["value"],
                0
            );
        }
        run("unfold proof -o text").exits(0);
        let text = std::fs::read_to_string(folder.path().join("text")).unwrap();
        assert!(text.starts_with("cbsolve plain proof 2\n") && text.ends_with("\ndenied\nend\n"));
        run("explore proof -o page").fails(2, "over a million copies");
        std::fs::remove_file(folder.path().join("proof")).unwrap();
    }
    run("solve -n 6 -H K6 --certificate proof").exits(0);
    run("explore proof -o page").exits(0);
    run("unfold proof -o text").exits(0);
}

/// The SAT solver sees at once that Blue's 39 claims do not stop Red. Trying them takes for ever.
#[test]
fn a_proof_that_is_far_harder_than_its_search_ends_with_the_bounds_that_it_proves() {
    let folder = tempfile::tempdir().unwrap();
    let game = "-n 30 -H K2 -F K12 --bias 1:40";
    cbsolve_in(folder.path(), &format!("split {game} --jobs 3 -o work")).exits(0);
    assert_eq!(
        run_briefly(folder.path(), "job work 1 --threads 1").0,
        Some(3)
    );
    // On a slow machine the time may be up before there is anything to save.
    if folder.path().join("work/results/1.cert").exists() {
        cbsolve_in(folder.path(), "verify work/results/1.cert").exits(0);
    }
}

/// The game is refused once its targets have been counted, which nothing may do after the limit.
#[test]
fn a_checkpoint_does_not_list_the_targets_after_the_time_is_up() {
    let folder = tempfile::tempdir().unwrap();
    let solve = "solve -n 30 -H spanning-tree --checkpoint saved --time-limit 0";
    cbsolve_in(folder.path(), solve).exits(3);
    cbsolve_in(folder.path(), "verify saved").exits(0);
}

#[test]
fn a_random_blocker_on_the_largest_board_needs_little_memory() {
    let duel = "strategy -n 10000 -H K2 -F S2";
    cbsolve(&format!("{duel} --blocker random --memory-limit 30M")).exits(0);
    assert!(
        cbsolve(&format!("{duel} --constructor random --memory-limit 30M"))
            .exits(3)
            .stdout
            .contains("memory limit")
    );
}

#[test]
fn slurms_grant_of_memory_is_the_default_limit() {
    for (variables, code) in [
        (&[("SLURM_MEM_PER_NODE", "1")][..], 3),
        (&[("SLURM_MEM_PER_CPU", "1")], 3),
        (
            &[("SLURM_MEM_PER_CPU", "1"), ("SLURM_CPUS_PER_TASK", "900")],
            0,
        ),
        (&[("SLURM_MEM_PER_NODE", "0")], 0),
    ] {
        // Only a limit ends the first, and the second takes long enough to notice one.
        let mut solve = command(match code {
            3 => "solve -n 24 -H K4 --time-limit 60",
            _ => "solve -n 2048 --progression 3 --bias 3:1 --at-least 0",
        });
        let run = Run::from(solve.envs(variables.iter().copied()).output().unwrap()).exits(code);
        assert_eq!(run.stdout.contains("memory limit"), code == 3, "{run:?}");
    }
}

#[test]
fn a_b_file_has_consecutive_indices_and_only_ascii() {
    for sizes in ["4,6", "5,4"] {
        cbsolve(&format!("table -n {sizes} -H K2 --format b-file")).fails(2, "consecutive");
    }
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("Erdős.txt"), "0 1\n1 2\n").unwrap();
    let run = cbsolve_in(folder.path(), "table -n 3..4 -H Erdős.txt --format b-file").exits(0);
    assert!(
        run.stdout.is_ascii() && run.stdout.contains("\n3 1\n"),
        "{run:?}"
    );
}
