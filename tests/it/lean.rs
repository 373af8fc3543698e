//! The programs in `lean/`, against the oracle. `lake build cbcheck minimax` there makes them.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use cbsolve::{Engine, Game, Pattern, Player, Solver};
use itertools::Itertools;
use rand::prelude::*;

use crate::hub_games::HubCase;
use crate::oracle::{self, Edge, Plain, RuleSet, Set};
use crate::random::{BoardKind, Case, Wanted};
use crate::rates;
use crate::run::{Run, cbsolve_in};

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// Runs one of the programs on a file with this content.
fn lean(program: &str, text: impl AsRef<[u8]>) -> Run {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, text).unwrap();
    let mut command = Command::new(root().join("lean/.lake/build/bin").join(program));
    let output = command.arg(file.path()).output();
    output.expect("`lake build` has been run").into()
}

#[track_caller]
fn verdict(text: &str) -> String {
    let printed = lean("cbcheck", text).exits(0).stdout;
    printed.lines().last().unwrap().to_owned()
}

fn unfolded(certificate: impl AsRef<Path>) -> String {
    let mut text = Vec::new();
    Solver::new().unfold(certificate, &mut text).unwrap();
    String::from_utf8(text).unwrap()
}

fn plain_proof(write: impl FnOnce(Solver)) -> String {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("proof");
    write(Solver::new().certificate(&path));
    unfolded(path)
}

fn solved(game: &Game) -> String {
    plain_proof(|solver| drop(solver.solve(game).unwrap()))
}

fn by_command(arguments: &str) -> String {
    let folder = tempfile::tempdir().unwrap();
    cbsolve_in(folder.path(), &format!("{arguments} --certificate proof")).exits(0);
    unfolded(folder.path().join("proof"))
}

/// So many random games that have plain proofs.
fn cases(count: usize, free_cells: usize) -> impl Iterator<Item = Case> {
    cases_under(&[RuleSet::ConstructorBlocker], count, free_cells)
}

fn cases_under(
    rules: &'static [RuleSet],
    count: usize,
    free_cells: usize,
) -> impl Iterator<Item = Case> {
    let wanted = Wanted {
        rules,
        boards: &[BoardKind::Complete, BoardKind::Host],
        free_cells,
        max_red_bias: 1,
    };
    let is_covered = |Case { game, .. }: &Case| {
        let mut patterns = game.counted().iter().chain(game.forbidden());
        game.rounds().is_none() && patterns.all(|pattern| matches!(pattern, Pattern::Graph(_)))
    };
    wanted.cases(0..u64::MAX).filter(is_covered).take(count)
}

#[test]
#[ignore = "needs Lean"]
fn the_definition_agrees_with_the_oracle() {
    let mut values = BTreeSet::new();
    for case in cases(250, 6).filter(|case| case.game.n() <= Some(5)) {
        let (printed, value) = (
            lean("minimax", solved(&case.game)).exits(0).stdout,
            case.value(),
        );
        assert_eq!(printed, format!("value = {value}\n"), "{case}");
        values.insert(value);
    }
    assert!(values.len() > 8, "{values:?}");
}

#[test]
#[ignore = "needs Lean"]
fn proofs_of_random_games_are_accepted_with_the_oracles_value() {
    for case in cases(300, 10) {
        let expected = format!("value = {}", case.value());
        assert_eq!(verdict(&solved(&case.game)), expected, "{case}");
    }
}

#[test]
#[ignore = "needs Lean"]
fn proofs_of_maker_breaker_and_of_either_engine_are_accepted() {
    let mut verdicts = BTreeSet::new();
    for case in cases_under(
        &[RuleSet::MakerBreaker, RuleSet::ConstructorBlocker],
        100,
        10,
    ) {
        let expected = match (case.plain.rules, case.value()) {
            (RuleSet::MakerBreaker, 0) => "Breaker wins".to_owned(),
            (RuleSet::MakerBreaker, _) => "Maker wins".to_owned(),
            (_, value) => format!("value = {value}"),
        };
        for engine in [Engine::Auto, Engine::Search] {
            let text = plain_proof(|solver| drop(solver.engine(engine).solve(&case.game).unwrap()));
            assert_eq!(verdict(&text), expected, "{case}");
        }
        verdicts.insert(expected);
    }
    assert!(verdicts.contains("Maker wins") && verdicts.contains("Breaker wins"));
    let stored = include_str!("../fixtures/plain-proof-v2.txt");
    assert!((lean("cbcheck", stored).exits(0).stdout).contains("\nMaker wins\n"));
    lean("cbcheck", stored.replace("at-least 1", "at-most 0")).exits(1);
}

#[test]
#[ignore = "needs Lean"]
fn the_number_of_copies_is_accepted_up_to_its_bound() {
    let text = by_command("solve -n 40 -H K20");
    assert_eq!(verdict(&text), "value = 0");
    let maker = "solve -n 30 -H K15,15 -H K14 --red 0-1,1-2 --blue 3-4 --rules maker-breaker";
    assert_eq!(verdict(&by_command(maker)), "Breaker wins");

    // K3 has 60 embeddings in K5.
    let triangle = |count: &str, bias: u32, red: &str| {
        format!(
            "cbsolve plain proof 2\ngame 5\nhost complete\ncount {count}\nforbid\nbias {bias}\n\
             first constructor\nred {red}\nblue .\ndenied\nend\n"
        )
    };
    for (bias, red) in [(7, "."), (60, "0-1")] {
        assert_eq!(verdict(&triangle("0-1:2,1-2", bias, red)), "value = 0");
        lean("cbcheck", triangle("0-1:2,1-2", bias - 1, red)).fails(1, "a potential of 1");
    }
    lean("cbcheck", triangle("0-1,0-1,0-1", 60, ".")).fails(1, "an edge twice");
}

/// The game is the tutorial's.
#[test]
#[ignore = "needs Lean"]
fn a_store_is_checked_whole_and_a_certificate_is_sent_to_unfold() {
    let folder = tempfile::tempdir().unwrap();
    let program = root().join("lean/.lake/build/bin/cbcheck");
    let run = |command: &mut Command| Run::from(command.current_dir(&folder).output().unwrap());
    let cbcheck = |path: &str| run(Command::new(&program).arg(path));
    let cbsolve = |line: &str| cbsolve_in(folder.path(), line).exits(0);
    cbsolve("table -n 3..13 -H K3 -F P5 --bias 1:2 --store store");
    cbcheck("store").fails(2, "run `cbsolve unfold store` first");
    cbsolve("unfold store");
    cbsolve("rate -H K3 -F P5 --bias 1:2 --certificate store/rate.cert");
    cbcheck("store/rate.cert").fails(2, "run `cbsolve unfold store/rate.cert");
    assert!(
        cbcheck("store")
            .exits(2)
            .stdout
            .ends_with("Accepted: 11 of 12.\n")
    );
    cbsolve("unfold store");
    let checked = cbcheck("store").exits(0);
    assert!(checked.stdout.ends_with("Accepted: 12 of 12.\n") && checked.stderr.is_empty());
    assert!(checked.stdout.contains("value = 2\n") && checked.stdout.contains("<= 1/5 * n\n"));

    // `script` gives it a terminal.
    let line = format!("'{}' store", program.display());
    let watched = run(Command::new("script").args(["-qec", &line, "/dev/null"])).exits(0);
    assert!(watched.stdout.contains("checking: 50%"));

    fs::write(
        folder.path().join("store/cut.txt"),
        "cbsolve plain proof 1\n",
    )
    .unwrap();
    assert!(
        cbcheck("store")
            .exits(1)
            .stdout
            .ends_with("Accepted: 12 of 13.\n")
    );
}

#[test]
#[ignore = "needs Lean"]
fn proofs_of_random_bounds_are_accepted() {
    let mut texts = String::new();
    for seed in 0..160 {
        // A restart costs a solve of each smaller board, so it is left to the small ones.
        let restart = seed % 2 == 0;
        let case = HubCase::draw(
            seed,
            if restart {
                [7, 7, 6, 6]
            } else {
                [14, 10, 8, 7]
            },
        );
        let (game, mut lower) = (case.choices().build().unwrap(), 0);
        let text =
            plain_proof(|solver| lower = solver.bound(&game, case.hubs, restart).unwrap().lower());
        assert_eq!(verdict(&text), format!("value >= {lower}"), "{case:?}");
        texts += &text;
    }
    for rule in [" restart ", " split ", " score", " wait ", " move "] {
        assert!(texts.contains(rule), "{rule}");
    }
}

#[test]
#[ignore = "needs Lean"]
fn larger_proofs_are_accepted() {
    for (arguments, expected) in [
        ("solve -n 11 -H P3 -F P4", "value = 18"),
        ("solve -n 14 -H P3 -F P4", "value = 30"),
        ("solve -n 10 -H P4 -F P5", "value = 12"),
        ("solve -n 8 -H K3", "value = 6"),
        ("solve -n 8 -H K3 -F C4 --abstraction sat", "value = 2"),
        ("solve -n 14 -H P3 -F P4 --bias 1:2", "value = 14"),
        ("solve -n 12 -H P3 -F P4 --bias 1:3", "value = 8"),
        ("solve -n 8 -H P3 -F P4 --bias 1:9", "value = 1"),
        ("solve -n 9 -H P4 -F P5 --at-least 9", "0 <= value <= 8"),
        ("least-n -H K3", "value >= 1"),
        ("bound -n 92 -H P4 -F P5 --hubs 2", "value >= 1371"),
    ] {
        assert_eq!(verdict(&by_command(arguments)), expected, "{arguments}");
    }
}

#[test]
#[ignore = "needs Lean"]
fn stored_files_are_accepted() {
    let fixture = |name| root().join("tests/fixtures").join(name);
    let stored = fs::read_to_string(fixture("plain-proof-v1.txt")).unwrap();
    let printed = lean("cbcheck", &stored).exits(0).stdout;
    let results = printed.lines().filter(|line| line.contains("value"));
    assert_eq!(
        results.collect_vec(),
        ["value = 5", "value = 1", "value >= 6", "value >= 24"]
    );
    // As an editor may save it.
    let saved = format!("\u{feff}{}\r\n", stored.replace('\n', " \r\n"));
    assert_eq!(lean("cbcheck", saved).exits(0).stdout, printed);

    for (name, expected) in [
        ("certificates-v1/lemmas.cert", "value = 1"),
        ("certificates-v1/lemmas-biased.cert", "value = 4"),
    ] {
        assert_eq!(verdict(&unfolded(fixture(name))), expected);
    }
}

#[test]
#[ignore = "needs Lean"]
fn the_example_of_the_manual_is_accepted() {
    let page = include_str!("../../docs/plain-proofs.md");
    let example = page.split("```text\n").nth(1).unwrap().split("```").next();
    assert_eq!(verdict(example.unwrap()), "value = 1");
}

/// A game as a plain proof states it.
#[derive(Clone, Debug)]
struct Statement {
    n: usize,
    host: Vec<Edge>,
    families: [Vec<Vec<Edge>>; 2],
    bias: u32,
    red_first: bool,
    start: [Vec<Edge>; 2],
}

impl Statement {
    fn of(game: &Game) -> Self {
        let (n, ends) = (game.n().unwrap(), |cell| game.cell_ends(cell).unwrap());
        let family = |patterns: &[Pattern]| {
            let graphs = patterns.iter().filter_map(|pattern| match pattern {
                Pattern::Graph(graph) if graph.vertices() <= n => Some(graph.edges().to_vec()),
                _ => None,
            });
            graphs.collect()
        };
        let start = |player| game.start(player).iter().copied().map(ends).collect();
        Self {
            n,
            host: game.cells().map(ends).collect(),
            families: [game.counted(), game.forbidden()].map(family),
            bias: game.bias().of(Player::Blue),
            red_first: game.first() == Player::Red,
            start: [Player::Red, Player::Blue].map(start),
        }
    }

    fn change(&mut self, rng: &mut SmallRng) {
        let toggle = |edges: &mut Vec<Edge>, n: usize, rng: &mut SmallRng| {
            let edge = (0..n).tuple_combinations().choose(rng).unwrap();
            match edges.iter().position(|&other| other == edge) {
                Some(place) => drop(edges.remove(place)),
                None => edges.push(edge),
            }
        };
        let side = rng.random_range(0..2);
        match rng.random_range(0..8) {
            0 => toggle(&mut self.host, self.n, rng),
            1 => toggle(&mut self.start[side], self.n, rng),
            2 => self.bias = rng.random_range(1..=3),
            3 => self.red_first = !self.red_first,
            4 => drop(self.families[side].pop()),
            5 => self.families[side].push(vec![(0, 1), (1, 2), (rng.random_range(0..3), 3)]),
            6 => {
                self.host.push((rng.random_range(0..self.n), self.n));
                self.n += 1;
            }
            _ => {
                if let Some(graph) = self.families[side].choose_mut(rng) {
                    toggle(graph, 4, rng);
                }
            }
        }
    }

    /// None if it is no game.
    fn value(&self) -> Option<u64> {
        let set = |edges: &Vec<Edge>| {
            let cell = |edge| self.host.iter().position(|other| other == edge);
            edges
                .iter()
                .map(|edge| Some(1 << cell(edge)?))
                .sum::<Option<Set>>()
        };
        let copies = |graph: &Vec<Edge>| {
            let used = graph
                .iter()
                .flat_map(|&(u, v)| [u, v])
                .unique()
                .collect_vec();
            let place = |vertex| used.iter().position(|&v| v == vertex).unwrap();
            let pattern = graph.iter().map(|&(u, v)| (place(u), place(v)));
            oracle::copies(self.n, &self.host, used.len(), &pattern.collect_vec())
        };
        let [targets, forbidden] = (self.families.each_ref())
            .map(|family| family.iter().flat_map(copies).unique().collect());
        let (red, blue) = (set(&self.start[0])?, set(&self.start[1])?);
        let plain = Plain {
            cells: self.host.len(),
            targets,
            forbidden,
            rules: RuleSet::ConstructorBlocker,
            red_first: self.red_first,
            bias: (1, self.bias),
            rounds: None,
            red,
            blue,
            pg: None,
        };
        let has_edges = self
            .families
            .iter()
            .flatten()
            .all(|graph| !graph.is_empty());
        (has_edges && red & blue == 0 && plain.allows(red, blue)).then(|| plain.value())
    }

    fn text(&self) -> String {
        let edges = |edges: &Vec<Edge>| match edges.is_empty() {
            true => ".".to_owned(),
            false => edges.iter().map(|(u, v)| format!("{u}-{v}")).join(","),
        };
        let [count, forbid] = (self.families.each_ref()).map(|all| all.iter().map(edges).join(" "));
        let [red, blue] = self.start.each_ref().map(edges);
        let first = if self.red_first {
            "constructor"
        } else {
            "blocker"
        };
        let (n, host, bias) = (self.n, edges(&self.host), self.bias);
        format!(
            "cbsolve plain proof 1\ngame {n}\nhost {host}\ncount {count}\nforbid {forbid}\n\
             bias {bias}\nfirst {first}\nred {red}\nblue {blue}\n"
        )
    }
}

#[test]
#[ignore = "needs Lean"]
fn a_changed_game_or_claim_is_never_accepted_if_it_is_false() {
    let (mut refused, mut accepted) = (0, 0);
    for case in cases(120, 9) {
        let rng = &mut SmallRng::seed_from_u64(case.seed);
        let is_bare = case.game.host().is_none() && case.plain.red | case.plain.blue == 0;
        let text = match is_bare {
            true => plain_proof(|solver| drop(solver.bound(&case.game, 1, true).unwrap())),
            false => solved(&case.game),
        };
        // One claim at a time, so that the other cannot be the reason for a refusal.
        let (claims, steps): (Vec<_>, Vec<_>) =
            (text.lines().skip(9).filter(|&line| line != "end"))
                .partition(|line| line.starts_with("at-"));
        for claim in claims.iter().cycle().take(24) {
            let (kind, k, step) = claim.split(' ').collect_tuple().unwrap();
            let (mut statement, mut k) = (Statement::of(&case.game), k.parse::<u64>().unwrap());
            match rng.random_range(0..6) {
                0 if kind == "at-least" => k += 1,
                0 => k = k.saturating_sub(1),
                _ => statement.change(rng),
            }
            // Steps that the claim does not need may fail in the changed game, too.
            let needed = steps.iter().take(step.parse().unwrap()).join("\n");
            let run = lean(
                "cbcheck",
                format!("{}{needed}\n{kind} {k} {step}\nend\n", statement.text()),
            );
            let holds = |value| {
                if kind == "at-least" {
                    value >= k
                } else {
                    value <= k
                }
            };
            if statement.value().is_some_and(holds) {
                accepted += usize::from(run.code == Some(0));
            } else {
                run.fails(1, ": line ");
                refused += 1;
            }
        }
    }
    assert!(refused > 500 && accepted > 200, "{refused}, {accepted}");
}

#[test]
#[ignore = "needs Lean"]
fn damage_is_refused_with_its_line() {
    let text = by_command("solve -n 6 -H P3 -F P4");
    let lines = text.lines().collect_vec();
    let with = |number: usize, line: &[u8]| {
        let mut lines = lines.iter().map(|line| line.as_bytes()).collect_vec();
        lines[number - 1] = line;
        lines.join(&b'\n')
    };
    for (number, line, cause) in [
        (1, &b"cbsolve plain proof 3"[..], "the proof has version 3"),
        (1, b"\x89PNG", "expected \"cbsolve\""),
        (2, b"game 99999999999", "99999999999 is too large"),
        (4, b"count 0-0", "\"0-0\" has a loop"),
        (5, b"forbid .", "a pattern has no edge"),
        (6, b"bias 1 2", "the line goes on"),
        (10, b"1 arena . 0-6", "6 is too large"),
        (
            10,
            b"1 arena 0-1,1-2,2-3 .",
            "the red edges hold a forbidden graph",
        ),
        (10, b"1 arena \xff .", ""),
        (11, b"3 arena . .", "expected step 2"),
        (11, b"2 link 1 . 0,0 1 0", "\"0,0\" is not a permutation"),
        (11, b"2 link 1 . . 2 0", "there is no earlier step 2"),
        (11, b"2 plan 1 . 0 1 link 1", "step 1 is not a link"),
        (11, b"2 ceiling 1 0", "the line is cut short"),
    ] {
        lean("cbcheck", with(number, line)).fails(1, &format!("line {number}: {cause}"));
    }
    for kept in 0..lines.len() {
        let run = lean("cbcheck", lines[..kept].join("\n"));
        run.fails(1, "the file is cut short");
    }
}

fn lean_files(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let files = paths.flat_map(|path| match path.is_dir() && !path.ends_with(".lake") {
        true => lean_files(&path),
        false => vec![path],
    });
    files
        .filter(|path| path.extension() == Some("lean".as_ref()))
        .collect()
}

/// `Cbcheck.lean` checks the theorem's axioms. These words could still let the program differ from
/// the function that the theorem is about, or the statement from how it reads.
#[test]
fn the_lean_source_takes_no_shortcut() {
    let banned = "sorry admit axiom native_decide bv_decide unsafe extern implemented_by csimp \
                  partial opaque macro macro_rules elab elab_rules notation infix infixl infixr \
                  prefix postfix syntax run_cmd initialize set_option priority";
    let files = lean_files(&root().join("lean"));
    assert!(files.len() > 20);
    for path in files {
        let source = fs::read_to_string(&path).unwrap();
        let mut words = source.split(|c: char| !c.is_alphanumeric() && c != '_');
        let found = words.find(|&word| banned.split(' ').contains(&word));
        assert_eq!(found, None, "{}", path.display());
    }
}

#[test]
#[ignore = "needs Lean"]
fn rates_are_accepted_for_every_n() {
    for (game, rate) in rates::EXACT {
        let printed = lean("cbcheck", by_command(&format!("rate {game}")))
            .exits(0)
            .stdout;
        let (fraction, is_zero) = (rate.replace('0', "0/1"), rate == "0");
        assert!(
            printed.ends_with(&format!("value <= {fraction} * n\n")),
            "{printed}"
        );
        assert!(
            is_zero || printed.contains(&format!("value >= {fraction} * (n - ")),
            "{printed}"
        );
    }
    for seed in 0..60 {
        let (rate, text) = rates::Draw::new(seed).prove();
        let (printed, (p, q)) = (lean("cbcheck", text).exits(0).stdout, rate.lower());
        let lower = format!(">= {p}/{q} * (n - sqrt({} * n))", rate.error_term());
        assert!(p == 0 || printed.contains(&lower), "{printed}");
        assert!((rate.upper()).is_none_or(|(p, q)| printed.contains(&format!("<= {p}/{q} * n"))));
    }
    let fixture = fs::read(root().join("tests/fixtures/plain-proof-v2.txt")).unwrap();
    assert!(
        lean("cbcheck", fixture)
            .exits(0)
            .stdout
            .ends_with("value <= 1/5 * n\n")
    );
    for (arguments, expected) in [
        ("solve -n 64 -H C4 -F P5", "\nvalue = 0\n"),
        ("solve -n 16 -H K3 -F P5", "\nvalue = 3\n"),
        (
            "bound -n 80 -H K3 -F P5 --bias 1:2 --hubs 1",
            "\nvalue >= 7\n",
        ),
    ] {
        let printed = lean("cbcheck", by_command(arguments)).exits(0).stdout;
        assert!(printed.contains(expected), "{printed}");
    }
}

/// So the checker in Rust lets nothing pass that the theorem does not cover.
#[test]
#[ignore = "needs Lean"]
fn mutated_rates_that_verify_accepts_are_accepted() {
    let (file, mut accepted) = (tempfile::NamedTempFile::new().unwrap(), 0);
    for mutant in ["rate", "rooted", "solve"]
        .into_iter()
        .flat_map(rates::mutants)
    {
        let mut text = Vec::new();
        fs::write(&file, mutant).unwrap();
        if Solver::new().unfold(&file, &mut text).is_ok() {
            lean("cbcheck", text).exits(0);
            accepted += 1;
        }
    }
    assert!(accepted > 20, "{accepted}");
}
