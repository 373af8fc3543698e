//! The description of a game, and the oracle that judges the engines.

use cbsolve::Game;
use itertools::Itertools;

use crate::oracle::{self, Plain, RuleSet};
use crate::random::Wanted;

#[test]
fn a_game_survives_its_json_record() {
    for case in Wanted::ANY.cases(0..500) {
        let record = serde_json::to_string(&case.game).unwrap();
        assert_eq!(
            serde_json::from_str::<Game>(&record).unwrap(),
            case.game,
            "{case}"
        );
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
