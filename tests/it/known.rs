//! Reads the known values in `tests/values/`. The benchmark `values` shares this file.

use serde::Deserialize;

/// `cbsolve ARGUMENTS --json` must give `expected` under `key`.
#[derive(Deserialize)]
pub struct Row {
    pub arguments: String,
    pub key: String,
    pub expected: u64,
    pub source: String,
    /// Whether it is fast enough to be a test.
    pub quick: bool,
}

pub fn rows(file: &str) -> Vec<Row> {
    let path = format!("{}/tests/values/{file}.tsv", env!("CARGO_MANIFEST_DIR"));
    let mut table = csv::ReaderBuilder::new()
        .delimiter(b'\t')
        .quoting(false)
        .from_path(path)
        .unwrap();
    table.deserialize().map(Result::unwrap).collect()
}

/// Coprime `a` and `b` with the least n at which Maker wins a(x-y)=bz, by the formula of
/// Ichikawa, doi:10.5281/zenodo.24073982.
pub fn equation_thresholds(max_a: usize, max_b: usize) -> Vec<(usize, usize, usize)> {
    let pairs = (1..=max_a).flat_map(|a| (2..=max_b).map(move |b| (a, b)));
    let threshold = |a, b| match a {
        _ if a <= 2 * b => 2 * b + 1,
        _ if a == 2 * b + 1 => 2 * b + 2,
        _ => a,
    };
    let coprime = pairs.filter(|&(a, b)| (2..=b).all(|d| a % d != 0 || b % d != 0));
    coprime.map(|(a, b)| (a, b, threshold(a, b))).collect()
}
