//! What later releases must keep: commands, options, JSON keys and stored formats.

use cbsolve::Game;
use itertools::Itertools;
use serde_json::{Value, json};

use crate::run::{cbsolve, cbsolve_in};

const GAME: &str = "-H --count -F --forbid --host --equation --distinct --progression --game \
                    --rules --first --bias --red --blue --rounds";
const LIMITS: &str = "--time-limit --memory-limit";
const ENGINE: &str = "--engine --abstraction --solver --threads";
const FORMULA: &str = "--encoding --counter --break-symmetry --real-turns";
const GRID: &str = "-n --coefficient --each --nontrivial --coprime";
const REPORT: &str = "--format --json -o --output --plot";

#[rustfmt::skip]
const COMMANDS: &[(&str, &[&str])] = &[
    ("solve", &["-n --at-least --certificate --checkpoint --drat --mpi --json", GAME, ENGINE, FORMULA, LIMITS]),
    ("verify", &["--formula --edges --json", LIMITS]),
    ("bound", &["-n --hubs --no-restart --certificate --json", GAME, ENGINE, FORMULA, LIMITS]),
    ("rate", &["--most-vertices --explain --picture --certificate --json", GAME, ENGINE, FORMULA, LIMITS]),
    ("least-bias", &["-n --at-least --certificate --json", GAME, ENGINE, FORMULA, LIMITS]),
    ("least-n", &["--at-least --max-n --certificate --json", GAME, ENGINE, FORMULA, LIMITS]),
    ("table", &["--known --extremal --formula --fit --matrix --across --at-least --store --verify --max-n --hubs --no-restart --power", REPORT, GRID, GAME, ENGINE, FORMULA, LIMITS]),
    ("extremal", &["-n --max-n --json", GAME, LIMITS]),
    ("explain", &["-n --picture --json", GAME, ENGINE, FORMULA, LIMITS]),
    ("explore", &["-o --output --json", LIMITS]),
    ("unfold", &["-o --output --json", LIMITS]),
    ("play", &["-n --as", GAME, ENGINE, FORMULA, LIMITS]),
    ("strategy", &["-n -H --count -F --forbid --bias --constructor --blocker --seed --json", LIMITS]),
    ("export", &["--at-least --format -o --output --strategies", GRID, GAME, FORMULA, LIMITS]),
    ("qbf", &["--strategy --json", LIMITS]),
    ("compare", &["--at-least --solver --formulas --qcir-solver --preprocessor --totals", REPORT, GRID, GAME, FORMULA, LIMITS]),
    ("split", &["-o --output --jobs --at-least --json", GRID, GAME, LIMITS]),
    ("job", &["--json", ENGINE, FORMULA, LIMITS]),
    ("merge", &["--certificate --known --extremal --formula --fit --matrix --across", REPORT, LIMITS]),
    ("completions", &[]),
    ("man", &[]),
];

fn help(command: &str) -> String {
    cbsolve(&format!("{command} -h")).exits(0).stdout
}

/// The lines from a heading of the help to the next blank line.
fn section<'a>(help: &'a str, heading: &'a str) -> impl Iterator<Item = &'a str> {
    let below = help
        .lines()
        .skip_while(move |line| *line != heading)
        .skip(1);
    below.take_while(|line| !line.is_empty())
}

fn options(help: &str) -> Vec<&str> {
    let entries = help
        .lines()
        .filter(|line| line.starts_with("  -") || line.starts_with("      --"));
    let names = entries.flat_map(|line| {
        line.split_whitespace()
            .take_while(|word| word.starts_with('-'))
    });
    let names = names
        .map(|name| name.trim_end_matches(','))
        .filter(|name| !["-h", "--help"].contains(name));
    names.sorted().collect()
}

#[test]
fn commands_and_options_are_pinned_and_documented() {
    let overview = help("");
    let listed = section(&overview, "Commands:").filter(|line| !line.starts_with("   "));
    let listed = listed
        .filter_map(|line| line.split_whitespace().next())
        .filter(|&name| name != "help");
    assert_eq!(
        listed.sorted().collect_vec(),
        COMMANDS.iter().map(|pin| pin.0).sorted().collect_vec()
    );

    let manual = [
        include_str!("../../docs/clusters.md"),
        include_str!("../../docs/commands.md"),
        include_str!("../../docs/games.md"),
        include_str!("../../docs/hubs.md"),
        include_str!("../../docs/known-results.md"),
        include_str!("../../docs/rates.md"),
        include_str!("../../docs/tables.md"),
        include_str!("../../encodings/README.md"),
    ]
    .concat();
    for (command, pinned) in COMMANDS {
        let pinned = pinned
            .iter()
            .flat_map(|group| group.split(' '))
            .sorted()
            .collect_vec();
        assert_eq!(options(&help(command)), pinned, "{command}");
        for name in pinned.iter().chain([command]) {
            assert!(
                manual.contains(name),
                "the manual omits {name} of {command}"
            );
        }
    }
}

#[test]
fn each_command_has_examples_a_man_page_and_completions() {
    let completions = cbsolve("completions zsh").exits(0).stdout;
    for (command, _) in COMMANDS {
        let help = help(command);
        let example = format!("cbsolve {command}");
        assert!(
            section(&help, "Examples:").any(|line| line.contains(&example)),
            "{command}"
        );
        let page = cbsolve(&format!("man {command}")).exits(0).stdout;
        assert!(page.contains(&format!(".TH cbsolve-{command} 1")), "{page}");
        assert!(completions.contains(&format!("({command})")));
    }
}

fn keys(object: &Value) -> String {
    object.as_object().unwrap().keys().sorted().join(" ")
}

#[test]
fn json_keys_are_pinned() {
    let folder = tempfile::tempdir().unwrap();
    for (arguments, top, nested) in [
        (
            "solve -n 5 -H K3 --certificate graph",
            "engine game halted lower seconds stats upper value",
            None,
        ),
        (
            "solve -n 5 --progression 3 --at-least 1 --certificate proof",
            "at_least engine game halted lower reached red_wins seconds stats upper value",
            None,
        ),
        (
            "least-n --progression 3",
            "at_least engine game halted least_n rows searched_to seconds stats",
            Some(("/rows/0", "n red_wins")),
        ),
        (
            "least-bias -n 5 --progression 3",
            "at_least engine game halted least_bias lower rows seconds stats upper",
            Some(("/rows/0", "b red_wins")),
        ),
        (
            "table --host S1..S9 -H K2 --fit",
            "fit halted rows seconds",
            Some(("/fit", "formula from rows step variable where")),
        ),
        (
            "verify proof",
            "game games least_n lower openings searched_to seconds steps upper valid value",
            Some(("/games/0", "game lower openings steps upper value")),
        ),
        (
            "explore proof -o page.html",
            "bytes game lower upper value",
            None,
        ),
        (
            "rate -H K3 -F P5",
            "error_term explanation gadget_vertices game halted lower seconds state_vertices states theorem upper value",
            None,
        ),
        ("unfold graph -o plain", "game lower upper value", None),
        (
            "table -n 4..5 -H K3",
            "halted rows seconds",
            Some((
                "/rows/0",
                "engine game halted lower n seconds upper value verified",
            )),
        ),
        (
            "extremal -n 4 -H K2 -F K3",
            "cells game graph6 halted known lower seconds upper value",
            None,
        ),
        (
            "extremal --progression 3",
            "colouring game halted known lower seconds upper value",
            None,
        ),
        (
            "explain -n 5 -H K3",
            "engine final game halted line lower mover moves seconds stats upper value",
            Some(("/moves/0", "equivalent lower move optimal upper value")),
        ),
        (
            "strategy -n 9 -H P3 -F P4",
            "blocker constructor game guarantee moves score seconds theorem",
            None,
        ),
        (
            "compare -n 4 -H K3",
            "agree halted rows",
            Some((
                "/rows/0",
                "alternations at_least break_symmetry build_seconds clauses counter encoding expected file format game n note preprocess_seconds preprocessor reached real_turns repeated seconds solver variables verdict",
            )),
        ),
        (
            "split -n 5 -H K3 --jobs 1 -o work",
            "folder jobs script",
            None,
        ),
        (
            "job work 1",
            "engine halted job lower seconds upper value",
            None,
        ),
        (
            "merge work",
            "at_least certificate game lower needed reached rejected upper value",
            None,
        ),
    ] {
        let answer = cbsolve_in(folder.path(), &format!("{arguments} --json"))
            .exits(0)
            .json();
        assert_eq!(keys(&answer), top, "{arguments}");
        if let Some((pointer, pinned)) = nested {
            assert_eq!(
                keys(answer.pointer(pointer).unwrap()),
                pinned,
                "{arguments}"
            );
        }
    }
}

/// The fixture holds the `game` key of these games, one a line.
#[test]
fn game_records_of_version_1_are_written_and_read() {
    let games = [
        "-n 5 -H P3 -F C3 -F cycles --bias 1:2 --first blue --rounds 2 --red 0-1 --blue 2-3",
        "--host a-b,b-c,c-a -H 0-1,1-2 --rules saturation --red c-a",
        "-n 7 --equation 2(x-y)=3z --distinct --rules avoider-enforcer",
        "-n 5 --progression 3 --red 3",
        "--game examples/rooted-tree.json",
        "--game tests/fixtures/fork.pg",
    ];
    for (game, line) in games
        .iter()
        .zip_eq(include_str!("../fixtures/games-v1.jsonl").lines())
    {
        let record = cbsolve(&format!("solve {game} --json")).exits(0).json()["game"].take();
        assert_eq!(record.to_string(), line);
        assert_eq!(json!(serde_json::from_str::<Game>(line).unwrap()), record);
    }
}
