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

/// What labels such as `v1` and `v2` have in common.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Series<'a> {
    Number,
    Tuple,
    Letter { is_upper: bool },
    Numbered(&'a str),
    Word(&'a str),
}

pub(super) fn series(label: &str) -> Series<'_> {
    let stem = label.trim_end_matches(|c: char| c.is_ascii_digit());
    match label.chars().exactly_one().map(char::is_uppercase) {
        _ if is_number(label) => Series::Number,
        _ if label.starts_with(OPENERS) => Series::Tuple,
        Ok(is_upper) => Series::Letter { is_upper },
        Err(_) if stem != label => Series::Numbered(stem),
        Err(_) => Series::Word(label),
    }
}

/// Whether an edge stands apart from the `others`, and has an end of a series that they lack.
/// Letters must also be near theirs in the alphabet, as `x y` is not near `a b`.
pub(super) fn is_foreign<'a>(
    ends: [&str; 2],
    others: impl Iterator<Item = &'a str> + Clone,
) -> bool {
    let initial = |label: &str| label.chars().next().map_or(0, u32::from);
    let is_akin = |end: &str, other: &str| match series(end) {
        own if own != series(other) => false,
        Series::Letter { .. } => initial(end).abs_diff(initial(other)) < 5,
        _ => true,
    };
    !others.clone().any(|other| ends.contains(&other))
        && !(ends.iter()).all(|end| others.clone().any(|other| is_akin(end, other)))
}

/// Whether it reads as an edge, as `0-1` and `a-b` do and `node-1` does not.
pub(super) fn is_plain_edge(label: &str) -> bool {
    let pieces = label.split('-').map(str::trim);
    let ends = pieces.filter(|end| !end.is_empty());
    let is_plain = |(u, v)| {
        series(u) == series(v) && matches!(series(u), Series::Number | Series::Letter { .. })
    };
    !label.starts_with(OPENERS) && ends.collect_tuple().is_some_and(is_plain)
}
