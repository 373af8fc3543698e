//! What a label may be, and when two spellings are one label.

use itertools::Itertools;
use unicode_normalization::UnicodeNormalization;

/// Equal for labels that differ only in Unicode normal form, or in the spaces inside a tuple.
///
/// A label itself keeps its first spelling, which is the one that stored games hold.
pub(super) fn key(label: &str) -> String {
    let composed = match label.is_ascii() {
        true => label.to_owned(),
        false => label.nfc().collect(),
    };
    if !label.starts_with(['(', '[', '{']) {
        return composed;
    }
    let pieces = composed.split_inclusive([',', '(', '[', '{', ')', ']', '}']);
    let tight = |piece: &str| match piece.strip_suffix([',', ')', ']', '}']) {
        Some(item) => [item.trim(), &piece[item.len()..]].concat(),
        None => piece.trim().to_owned(),
    };
    pieces.map(tight).collect()
}

/// The place of the one label that `name` is a spelling of.
pub(super) fn respelled(labels: &[String], name: &str) -> Option<usize> {
    let wanted = key(name);
    let places = labels.iter().positions(|label| key(label) == wanted);
    places.exactly_one().ok()
}

/// The place of the label that is spelled exactly so, or else [`respelled`].
pub(super) fn find(labels: &[String], name: &str) -> Option<usize> {
    let exact = labels.iter().position(|label| label == name);
    exact.or_else(|| respelled(labels, name))
}

pub(super) const OPENERS: [char; 3] = ['(', '[', '{'];
pub(super) const CLOSERS: [char; 3] = [')', ']', '}'];

pub(super) fn is_number(label: &str) -> bool {
    label.starts_with(|c: char| c.is_ascii_digit() || c == '-') && label.parse::<f64>().is_ok()
}

/// What spreadsheets and data frames write in place of a value.
pub(super) fn is_missing_value(label: &str) -> bool {
    let marks = [
        "NaN", "nan", "N/A", "n/a", "#N/A", "#DIV/0!", "#NAME?", "#NUM!", "#REF!", "#VALUE!",
    ];
    marks.contains(&label)
}

/// Equal for the labels of one series: numbers, tuples, letters, or `v1` and `v2`.
pub(super) fn series(label: &str) -> &str {
    match label.chars().exactly_one() {
        _ if is_number(label) => "0",
        _ if label.starts_with(OPENERS) => "(",
        Ok(letter) if letter.is_uppercase() => "A letter",
        Ok(_) => "a letter",
        Err(_) => label.trim_end_matches(|c: char| c.is_ascii_digit()),
    }
}

/// Whether it reads as an edge, as `0-1` and `a-b` do and `node-1` does not.
pub(super) fn is_plain_edge(label: &str) -> bool {
    let ends = label
        .split('-')
        .map(str::trim)
        .filter(|end| !end.is_empty());
    let is_plain = |(u, v)| series(u) == series(v) && (is_number(u) || series(u) != u);
    !label.starts_with(OPENERS) && ends.collect_tuple().is_some_and(is_plain)
}
