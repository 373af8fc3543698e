//! Bad input, limits, signals and broken outputs: the documented exit code, and no debris.

use std::fs;
use std::io::Write;

use cbsolve::{AtomicFile, Game, Halt, Interrupt, Solver};
use itertools::Itertools;

use crate::run::cbsolve;

/// No engine finishes this game.
const HARD: &str = "-n 24 -H K4";

#[test]
fn bad_input_exits_2_and_names_the_cause() {
    let dense = (0..30)
        .tuple_combinations()
        .map(|(u, v)| format!("{u}-{v}"))
        .join(",");
    let too_rich = format!("-n 31 -H P12 --red {dense}");
    for (game, cause) in [
        ("", "no game is given"),
        ("-H K3", "give its vertices with -n"),
        ("-n 5 -F K3", "nothing is counted"),
        ("-n 0 -H K3", "at least 1"),
        ("-n 5 -H Q7", "unknown graph 'Q7'"),
        ("-n 5 -H K1", "has no edges"),
        ("-n 5 -H 1-1", "loop"),
        ("-n 65 -H K3", "the limit is 64"),
        ("-n 2049 --progression 3", "the limit is 2048"),
        ("-n 2000 --equation a+b+c+d=e", "too many solutions"),
        (
            "-n 5 -H K3 --red 0-1 --blue 1-0",
            "both Red and Blue hold '0-1'",
        ),
        ("-n 5 -H K3 --red 0-5", "'0-5' is not on the board"),
        ("--host C4 -H K2 --blue 0-2", "'0-2' is not on the board"),
        (
            "-n 5 --progression 3 --red 0",
            "'0' is not on the board, which is 1..5",
        ),
        (
            "-n 5 -H K3 -F P3 --red 0-1,1-2",
            "contains a forbidden set: 0-1,1-2",
        ),
        (
            "-n 5 -H K3 -F P3 --red 0-1 --blue 1-2 --rules saturation",
            "contains a forbidden set",
        ),
        (
            "-n 5 -H K3 -F P3 --blue 0-1,1-2 --rules own-ban",
            "contains a forbidden set",
        ),
        (&too_rich, "too many copies"),
        (
            "-n 5 -H K3 -F P4 --rules maker-maker",
            "nothing may be forbidden",
        ),
        (
            "-n 5 -H K3 -F P4 --rules avoider-enforcer",
            "nothing may be forbidden",
        ),
        (
            "-n 5 -F K3 --rules last-move --rounds 2",
            "leave out --rounds",
        ),
        ("-n 5 -H K3 --rules saturaton", "did you mean saturation?"),
        ("-n 5 -H K3 --bias 0:1", "at least 1"),
        ("-n 5 -H K3 --equation x=y", "choose one board"),
        ("-n 5 -H K3 --distinct", "needs --equation"),
        ("-n 5 --host C4 -H K2", "the host has 4 vertices"),
        (
            "--game tests/fixtures/fork.pg --bias 1:2",
            "leave out --bias",
        ),
        ("--game missing.pg", "cannot read missing.pg"),
        ("-n 5 -H K3 --time-limit -1", "a number of seconds"),
        ("-n 5 -H K3 --memory-limit 512", "give a unit"),
        ("-n 5 -H K3 --threads 0", "--threads"),
    ] {
        cbsolve(&format!("solve {game}")).fails(2, cause);
    }
    cbsolve("least-n --host C4 -H K2").fails(2, "no n to vary");
}

#[test]
fn a_file_past_the_size_limit_is_not_read() {
    let file = tempfile::NamedTempFile::new().unwrap();
    file.as_file().set_len(1 << 30).unwrap();
    cbsolve(&format!("solve --game {:?}", file.path())).fails(2, "limit of 64 MiB");
    cbsolve(&format!("solve -H K2 --host {:?}", file.path())).fails(2, "limit of 16 MiB");
}

#[test]
fn a_limit_exits_3_with_the_bounds_so_far() {
    for (limit, halted) in [
        ("--time-limit 0.1", "time"),
        ("--memory-limit 1M", "memory"),
    ] {
        let answer = cbsolve(&format!("solve {HARD} {limit} --json"))
            .exits(3)
            .json();
        assert_eq!(answer["halted"], halted);
        assert!(
            answer["value"].is_null() && answer["lower"].is_u64(),
            "{answer}"
        );
    }
    let run = cbsolve("solve -n 9 -H P4 -F P5 --red 0-1,1-2,2-3 --time-limit 0").exits(3);
    assert!(
        run.stdout
            .starts_with("value >= 1 (the time limit was reached)\n"),
        "{run:?}"
    );
}

/// In each of these games, work inside a single position can take minutes or more.
#[test]
fn the_time_limit_holds_inside_a_position() {
    for game in [
        "-n 30 -H S10",
        "-n 40 -H K2 -F C38",
        "-n 50 -H K2 -F P25",
        "-n 14 -H K3,5 -F P14",
        "-n 20 -H paw -F perfect-matching",
        "-n 12 -H M2 -F diamond --bias 1:3",
        "-n 40 -F P20 --rules last-move",
        "-n 32 -H spanning-tree -F K3 --rules saturation",
    ] {
        let run = cbsolve(&format!("solve {game} --time-limit 0.7 --json"));
        assert_eq!(run.exits(3).json()["halted"], "time", "{game}");
    }
}

#[test]
fn progress_is_reported_and_an_interrupt_keeps_the_bounds() {
    let game = Game::builder()
        .n(24)
        .count("K4".parse().unwrap())
        .build()
        .unwrap();
    let interrupt = Interrupt::new();
    let solver = Solver::new()
        .interrupt(interrupt.clone())
        .on_progress(move |_| interrupt.trigger());
    let solution = solver.solve(&game).unwrap();
    assert_eq!(
        (solution.halt(), solution.value()),
        (Some(Halt::Interrupted), None)
    );
}

#[test]
fn a_file_is_replaced_whole_or_not_at_all() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("result");
    fs::write(&path, "old").unwrap();
    for (commits, expected) in [(false, "old"), (true, "new")] {
        let mut file = AtomicFile::create(&path).unwrap();
        file.write_all(b"new").and_then(|()| file.flush()).unwrap();
        if commits {
            file.commit().unwrap()
        } else {
            drop(file)
        }
        assert_eq!(fs::read_to_string(&path).unwrap(), expected);
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    }
    assert!(AtomicFile::create(&folder).is_err());
    assert!(AtomicFile::create(path.join("below")).is_err());
}

#[cfg(target_os = "linux")]
mod linux {
    use std::process::{Child, Command, Stdio};
    use std::time::Duration;

    use super::*;
    use crate::run::{Run, command};

    const QUICK: [&str; 7] = [
        "export -n 5 -H K3 --at-least 1",
        "compare -n 4 -H K3",
        "solve -n 5 -H K3",
        "solve -n 5 -H K3 --json",
        "least-n --progression 3",
        "completions bash",
        "man",
    ];

    /// Whether the process has used a tenth of a second, which is past starting up.
    fn is_at_work(child: &Child) -> bool {
        let stat = fs::read_to_string(format!("/proc/{}/stat", child.id())).unwrap();
        let fields = stat.split(' ').collect_vec();
        fields[2] == "Z" || fields[13].parse::<u64>().unwrap() >= 10
    }

    #[test]
    fn a_signal_exits_130_and_leaves_no_temporary_file() {
        let long = [
            format!("solve {HARD}"),
            "solve -n 12 -H K4 --engine qbf".to_owned(),
            "solve -n 8 -H K3 -F P5 --at-least 2 --drat proof".to_owned(),
            "export -n 40 -H K3 --at-least 300 -o formula".to_owned(),
            "least-n -H K6 --rules maker-breaker".to_owned(),
        ];
        for (arguments, signal) in long.iter().cartesian_product(["-INT", "-TERM"]) {
            let folder = tempfile::tempdir().unwrap();
            let mut command = command(arguments);
            command
                .current_dir(&folder)
                .stdout(Stdio::piped())
                .stderr(Stdio::piped());
            let child = command.spawn().unwrap();
            while !is_at_work(&child) {
                std::thread::sleep(Duration::from_millis(10));
            }
            let kill = format!("kill {signal} {}", child.id());
            assert!(
                Command::new("sh")
                    .args(["-c", &kill])
                    .status()
                    .unwrap()
                    .success()
            );
            let run = Run::from(child.wait_with_output().unwrap()).exits(130);
            assert!(
                (run.stdout + &run.stderr).contains("interrupted"),
                "{arguments}"
            );
            for entry in fs::read_dir(&folder).unwrap() {
                assert!(
                    !entry
                        .unwrap()
                        .file_name()
                        .to_string_lossy()
                        .starts_with('.'),
                    "{arguments}"
                );
            }
        }
    }

    #[test]
    fn a_closed_pipe_ends_the_program_quietly() {
        for arguments in QUICK {
            let (reader, writer) = std::io::pipe().unwrap();
            drop(reader);
            let run = Run::from(command(arguments).stdout(writer).output().unwrap()).exits(0);
            assert_eq!(run.stderr, "", "{arguments}");
        }
    }

    #[test]
    fn a_full_standard_output_exits_1() {
        for arguments in QUICK {
            let full = fs::File::options().write(true).open("/dev/full").unwrap();
            Run::from(command(arguments).stdout(full).output().unwrap()).fails(1, "No space left");
        }
    }
}
