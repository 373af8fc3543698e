//! Large input keeps to the memory limit, and input past a stated limit is refused before it is built.
#![cfg(target_os = "linux")]

use std::process::Stdio;

use itertools::Itertools;
use rand::prelude::*;

use crate::run::{cbsolve, command};

/// The exit code and the peak memory in MiB, with `text` in the file `input`.
fn measure(arguments: &str, text: &str) -> (i32, u64) {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("input"), text).unwrap();
    let mut run = command(arguments);
    let quiet = run
        .current_dir(&folder)
        .stdout(Stdio::null())
        .stderr(Stdio::null());
    let (mut child, mut peak) = (quiet.spawn().unwrap(), 0);
    // The peak that `wait4` gives includes this process's own.
    while child.try_wait().unwrap().is_none() {
        peak = peak.max(peak_kib(child.id()).unwrap_or(0));
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
    (child.wait().unwrap().code().unwrap(), peak >> 10)
}

fn peak_kib(process: u32) -> Option<u64> {
    let status = std::fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    let (_, rest) = status.split_once("VmHWM:")?;
    rest.split_whitespace().next()?.parse().ok()
}

#[track_caller]
fn assert_small(arguments: &str, text: &str, exit: i32) {
    let (code, peak) = measure(arguments, text);
    assert!(
        code == exit && peak < 70,
        "{arguments}: exit code {code}, {peak} MiB"
    );
}

fn listed_game(cells: usize, size: usize, bytes: usize) -> String {
    let mut rng = SmallRng::seed_from_u64(1);
    let cells = (0..cells).map(|cell| format!("\"c{cell}\"")).collect_vec();
    let mut text = format!(
        r#"{{"cells": [{}], "targets": [["c0", "c1"]"#,
        cells.join(",")
    );
    while text.len() < bytes {
        text += &format!(",[{}]", cells.choose_multiple(&mut rng, size).format(","));
    }
    text + "]}"
}

/// Short sets do not fit and long ones do. Either way the game is never held a second time.
#[test]
fn a_large_game_file_keeps_to_the_memory_limit() {
    for (name, size, exit) in [("solve", 3, 3), ("solve", 500, 0), ("table", 500, 0)] {
        let arguments = format!("{name} --game input --memory-limit 60M --json");
        let (code, peak) = measure(&arguments, &listed_game(2000, size, 21_000_000));
        assert!(
            code == exit && (20..70).contains(&peak),
            "exit code {code}, {peak} MiB"
        );
    }
}

#[test]
fn a_comparison_does_not_copy_its_game_for_each_row() {
    let compare = "compare --game input --counter adder --memory-limit 50M --time-limit 0.2";
    for format in ["text", "json"] {
        assert_small(
            &format!("{compare} --format {format}"),
            &listed_game(200, 4, 2_000_000),
            0,
        );
    }
}

#[test]
fn a_table_past_its_limits_is_refused_before_it_is_built() {
    for grid in [
        "-n 5 -H K2..K1000",
        "-H K3 --host K2..K1000",
        "-n 1..64 -H P2..P1000 -F P2..P1000",
        "-n 1..64 -H K1..K100000;K1..K100000",
        "-n 1..2000 --equation ax+by=z --coefficient a=1..300 --coefficient b=1..300",
        "-n 1..64 -H input --bias 1:1..1000",
    ] {
        let grid = format!("table {grid}");
        assert_small(&grid, &"Bw\n".repeat(1000), 2);
    }
    cbsolve("table -n 5 -H K2..K1000").fails(2, "the limit is 2000000 vertices and edges");
    assert_small(&format!("solve -n 5 -H {}K2", "K1000,".repeat(200)), "", 2);
}

#[test]
fn many_blocks_take_little_memory() {
    let prefix = (1..=1000).map(|i| format!("a {} 0\ne {} 0\n", 2 * i - 1, 2 * i));
    let matrix = (1..=1000).map(|i| format!("{} {} 0\n", 2 * i - 1, 2 * i));
    let text = format!("p cnf 2000 1000\n{}", prefix.chain(matrix).join(""));
    assert_small("qbf input", &text, 10);
}

#[test]
fn every_reader_stops_at_the_memory_limit() {
    let gates = (0..500_000).map(|gate| format!("g{gate}=or(a)\n")).join("");
    for (arguments, text) in [
        (
            "qbf",
            format!("p cnf 1 3000000\n{}", "1 0\n".repeat(3_000_000)),
        ),
        ("qbf", format!("exists(a)\noutput(g0)\n{gates}")),
        ("solve -H K2 --host", "0 1\n".repeat(900_000)),
        ("solve -H K2 --host", "0-1,".repeat(3_000_000)),
        ("solve -H K2 --host", "0-1,1-2,2-3\n".repeat(100_000)),
        ("solve -n 5 -H", "Bw\n".repeat(300_000)),
        (
            "solve --game",
            format!("#positions\na\n#blackwins\n{}", "a\n".repeat(5_000_000)),
        ),
    ] {
        assert_small(&format!("{arguments} input --memory-limit 50M"), &text, 3);
    }
}

#[test]
fn an_endless_device_is_no_text() {
    for arguments in [
        "qbf",
        "solve --game",
        "solve -H K2 --host",
        "strategy -n 9 -F P4 -H",
    ] {
        cbsolve(&format!("{arguments} /dev/zero")).fails(2, "not a text file");
    }
}
