//! The description of a game, and the oracle that judges the engines.

use cbsolve::{Game, GameBuilder};
use itertools::Itertools;

use crate::oracle::{self, Plain, RuleSet};
use crate::random::Wanted;

#[test]
fn a_game_survives_its_json_record() {
    Wanted::ANY.check(0..500, |case| {
        let record = serde_json::to_string(&case.game).unwrap();
        assert_eq!(
            serde_json::from_str::<Game>(&record).unwrap(),
            case.game,
            "{case}"
        );
    });
}

#[test]
fn a_game_is_rebuilt_from_its_choices() {
    Wanted::ANY.check(0..500, |case| {
        let game = &case.game;
        assert_eq!(GameBuilder::from(game).build().as_ref(), Ok(game), "{case}");
        for cell in game.cells() {
            assert_eq!(game.cell(&game.cell_name(cell).unwrap()), Ok(cell));
            let ends = game.cell_ends(cell);
            let label = |v: usize| {
                game.host()
                    .map_or(v.to_string(), |host| host.labels()[v].clone())
            };
            assert!(
                ends.is_none_or(
                    |(u, v)| game.cell(&format!("{}-{}", label(v), label(u))) == Ok(cell)
                )
            );
        }
    });
}

#[test]
fn only_the_command_line_is_told_of_options() {
    let edges = || Game::builder().count("K2".parse().unwrap());
    for (choices, option) in [
        (Game::builder(), "--equation"),
        (edges(), "-n"),
        (edges().n(4).distinct(true), "--distinct"),
        (edges().n(4).progression(3), "--progression"),
    ] {
        let error = choices.build().unwrap_err();
        assert!(!error.to_string().contains(" -"), "{error}");
        assert!(error.command_line_message().contains(option), "{error}");
    }
}

/// H is the triangle and F the path on four vertices.
#[test]
fn the_oracle_gives_values_that_other_programs_found() {
    let value = |n, rules, bias| {
        let edges = (0..n).tuple_combinations().collect_vec();
        let plain = Plain {
            cells: edges.len(),
            targets: Vec::from_iter(oracle::copies(n, &edges, 3, &[(0, 1), (1, 2), (0, 2)])),
            forbidden: Vec::from_iter(oracle::copies(n, &edges, 4, &[(0, 1), (1, 2), (2, 3)])),
            rules,
            red_first: true,
            bias,
            rounds: None,
            red: 0,
            blue: 0,
            pg: None,
        };
        plain.value()
    };
    assert_eq!(value(5, RuleSet::ConstructorBlocker, (1, 1)), 0);
    assert_eq!(value(4, RuleSet::ConstructorBlocker, (2, 1)), 0);
    assert_eq!(value(5, RuleSet::ConstructorBlocker, (2, 1)), 1);
    assert_eq!(value(5, RuleSet::Saturation, (1, 1)), 1);
    assert_eq!(value(5, RuleSet::SharedBan, (1, 1)), 0);
    assert_eq!(value(4, RuleSet::OwnBan, (1, 1)), 4);
    assert_eq!(value(5, RuleSet::OwnBan, (1, 1)), 2);
}

fn from_record(keys: &str) -> Result<Game, String> {
    let record = format!(r#"{{"version": 1, "red": [], "blue": [], {keys}}}"#);
    serde_json::from_str(&record).map_err(|error| error.to_string())
}

fn scripted(forbidden: &str, turns: &str) -> Result<Game, String> {
    from_record(&format!(
        r#""hypergraph": {{"cells": ["a", "b", "c"], "targets": [["b", "c"]], "forbidden": {forbidden},
        "pg": {{"turns": [{turns}], "blue_targets": [], "first_moves": ["a"], "red": [], "blue": []}}}}"#
    ))
}

#[test]
fn a_listed_turn_order_has_no_forbidden_sets_and_a_bounded_length() {
    let turns = r#""blue", "red", "red""#;
    scripted("[]", turns).unwrap();
    let error = scripted(r#"[["a"]]"#, turns).unwrap_err();
    assert!(error.contains("no forbidden sets"), "{error}");
    let error = scripted("[]", &[turns; 2000].join(",")).unwrap_err();
    assert!(error.contains("6000 times"), "{error}");
}

#[test]
fn a_short_record_cannot_name_a_huge_family() {
    let names = [r#""K1000""#; 1000].join(",");
    let error = from_record(&format!(r#""n": 3, "count": [{names}]"#)).unwrap_err();
    assert!(error.contains("family is too large"), "{error}");
}

#[test]
fn labels_cannot_make_a_game_read_as_another() {
    let edge = r#"{"vertices": ["0", "1,1-2,0-2"], "edges": [[0, 1]]}"#;
    let game = from_record(&format!(r#""n": 3, "count": [{edge}]"#)).unwrap();
    assert_eq!(game.notation().unwrap(), "g(3, K2, none)");

    let record = r#"{"version": 1, "red": ["a; b"], "blue": [],
        "hypergraph": {"cells": ["a; b", "c"], "targets": [["c"]]}}"#;
    let game: Game = serde_json::from_str(record).unwrap();
    assert!(
        game.to_string().ends_with(r#"starts with "a; b""#),
        "{game}"
    );
}
