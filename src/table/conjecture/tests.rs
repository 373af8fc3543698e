use itertools::Itertools;
use rand::prelude::*;

use super::expression::number;
use super::fit::{Sample, fit};
use super::reader::read;
use crate::bounds::Bounds;

fn value(text: &str, n: i64) -> Option<String> {
    let expression = read(text, &['n', 'a']).unwrap();
    (expression.value(&[('n', n), ('a', 3)])).map(|value| value.to_string())
}

fn settled(values: impl IntoIterator<Item = (i64, u64)>) -> Vec<Sample> {
    Vec::from_iter(values.into_iter().map(|(x, y)| (x, Bounds::new(y, y))))
}

fn sampled(text: &str, xs: impl Iterator<Item = i64>) -> Vec<Sample> {
    settled(xs.map(|x| (x, value(text, x).unwrap().parse().unwrap())))
}

fn found(samples: &[Sample]) -> Option<(String, i64)> {
    fit(samples, 'n').map(|fit| (fit.text, fit.from))
}

#[test]
fn formulas_have_exact_values() {
    for (text, expected) in [
        ("C(floor((n-2)/2),2) + C(ceil((n-2)/2),2)", "16"),
        ("⌊(n − 3)²/4⌋", "16"),
        ("2an - n^{2} + 2**3**2", "457"),
        ("-n^2 + a(n-1)/4", "-227/2"),
        ("(-1)^n + 2^-1", "-1/2"),
        ("afloor(n/2) + an(n-1) + nC(a,2)", "378"),
        ("-n mod 4 + n % 4", "4"),
        ("min(n, 20, a) max(1, gcd(n + 1, 8))", "12"),
        ("1 if n mod 2 = 0, else 2 if n < 11 else 3", "3"),
        ("C(a, n) + binomial(n, -1) + C(n, 9)", "55"),
    ] {
        assert_eq!(value(text, 11).as_deref(), Some(expected), "{text}");
    }
    for text in [
        "1/(n-11)",
        "n mod 0",
        "0^-1",
        "n^(1/2)",
        "9^9^9^9",
        "C(10^18, 10^17)",
    ] {
        assert_eq!(value(text, 11), None, "{text}");
    }
}

#[test]
fn a_formula_that_is_unclear_is_refused_with_its_cause() {
    for (text, cause) in [
        ("1/2n", "write brackets"),
        ("n/2(n-1)", "write brackets"),
        ("n mod 2*n", "go on at '*n'; write brackets"),
        ("0.25n", "as a fraction"),
        ("m + 1", "no letter m; they have n"),
        ("flor(n)", "did you mean floor?"),
        ("sqrt(n)", "unknown function"),
        ("nchoose(2)", "unknown function 'nchoose'"),
        ("floor n/2", "expected '(' at 'n/2'"),
        ("C(n)", "takes two numbers"),
        ("(n + 1", "')' is missing at the end"),
        ("n2", "expected an operator at '2'"),
        ("n if n", "one of =, <"),
        ("", "is missing at the end"),
        ("99999999999999999999", "too large"),
        (&"(".repeat(900), "nested too deeply"),
        (&"n+".repeat(900), "too long"),
    ] {
        let error = read(text, &['n']).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn a_formula_is_found_in_its_shortest_spelling() {
    for text in [
        "7",
        "2n - 1",
        "(n^2 - n)/2",
        "(n + 2)^3",
        "floor((n - 3)/5)",
        "floor((3n - 1)/2)",
        "floor((n - 3)^2/4)",
        "floor(n^2/12)",
        "3floor(n/3)",
        "n + 2floor((n + 1)/4)",
        "n if n mod 2 = 0, else 3n",
    ] {
        assert_eq!(found(&sampled(text, 3..40)), Some((text.to_owned(), 3)));
    }
    let even = fit(&sampled("floor(n^2/4)", (4..30).step_by(2)), 'n').unwrap();
    assert_eq!((even.text.as_str(), even.from, even.step), ("n^2/4", 4, 2));
}

#[test]
fn any_quasi_polynomial_is_found_and_predicts_what_follows() {
    let rng = &mut SmallRng::seed_from_u64(1);
    for _ in 0..40 {
        let (degree, period) = (rng.random_range(0..3), rng.random_range(1..5));
        let periodic = rng.random_range(0..=degree + 1);
        let coefficients = |power| {
            let count = if power < periodic { period } else { 1 };
            Vec::from_iter((0..count).map(|_| rng.random_range(0..9u64)))
        };
        let coefficients = (0..=degree).map(coefficients).collect_vec();
        let at = |x: u64| {
            (coefficients.iter().rev()).fold(0, |sum, c| sum * x + c[x as usize % c.len()])
        };
        let samples = settled((1..40).map(|x| (x as i64, if x < 6 { 999 } else { at(x) })));
        let fit = fit(&samples, 'n').unwrap();
        assert!(fit.from == 6 && fit.rows == 34, "{fit:?}");
        for x in 40..60 {
            assert_eq!(
                fit.expression.value(&[('n', x as i64)]),
                Some(number(at(x)))
            );
        }
    }
}

#[test]
fn nothing_is_found_in_noise() {
    let rng = &mut SmallRng::seed_from_u64(2);
    for _ in 0..100 {
        let rows = rng.random_range(5..60);
        for trend in [0, 1] {
            let noise = (1..=rows).map(|x| (x as i64, trend * x * x + rng.random_range(0..10)));
            assert_eq!(found(&settled(noise)), None);
        }
    }
}

#[test]
fn nothing_is_found_in_too_few_rows() {
    for (text, needed) in [("7", 5), ("2n", 6), ("n^2", 7), ("floor((n - 3)^2/4)", 9)] {
        assert!(found(&sampled(text, 10..10 + needed)).is_some(), "{text}");
        for rows in 0..needed {
            assert_eq!(found(&sampled(text, 10..10 + rows)), None, "{text}");
        }
    }
    // The last step of a staircase is no constant.
    assert_eq!(found(&sampled("floor(n/20)", 0..60)), None);
}

#[test]
fn open_rows_are_passed_over_but_not_contradicted() {
    let with = |more: &[Sample]| found(&[&sampled("2n", 1..9), more].concat());
    let (open, doubled) = ((9, Bounds::new(10, None)), Some(("2n".to_owned(), 1)));
    assert_eq!(with(&[open]), doubled);
    assert_eq!(with(&[open, (10, Bounds::new(20, 20))]), doubled);
    assert_eq!(with(&[open, (10, Bounds::new(21, 21))]), None);
    assert_eq!(with(&[(9, Bounds::new(19, None))]), None);
}
