//! The quick rows of the known values. `cargo bench --bench values` runs them all.

use cbsolve::{Game, Solver};

use crate::known::{Row, equation_thresholds, rows};
use crate::run::cbsolve;

fn quick_rows_are_right(file: &str) {
    let quick: Vec<Row> = rows(file).into_iter().filter(|row| row.quick).collect();
    assert!(quick.len() > 20);
    for Row {
        arguments,
        key,
        expected,
        source,
        ..
    } in quick
    {
        let answer = cbsolve(&format!("{arguments} --json")).exits(0).json();
        assert_eq!(answer[key], expected, "{arguments} ({source})");
    }
}

#[test]
fn constructor_blocker() {
    quick_rows_are_right("constructor-blocker");
}

#[test]
fn variants() {
    quick_rows_are_right("variants");
}

#[test]
fn published() {
    quick_rows_are_right("published");
}

#[test]
fn the_threshold_formula_for_three_variable_equations() {
    for (a, b, threshold) in equation_thresholds(15, 6) {
        let game = Game::builder().equation(format!("{a}(x-y)={b}z").parse().unwrap());
        let scan = Solver::new().least_n(&game, 120, |_, _| ()).unwrap();
        assert_eq!(scan.least_n(), Some(threshold), "a = {a}, b = {b}");
    }
}
