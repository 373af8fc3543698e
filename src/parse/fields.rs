//! The fields of a line: tabs, semicolons, bars or commas part them, or else spaces.

use std::borrow::Cow;

use itertools::Itertools;

use super::label::{CLOSERS, OPENERS, is_number};
use super::lines::{DELIMITERS, TextLine, is_gap, masked, words};
use crate::error::{Result, quoted, refuse};

/// A line and its fields.
pub(super) struct Row<'a> {
    pub line: &'a TextLine<'a>,
    /// As written, with their quotes. Empty fields keep their places, except at the end.
    pub fields: Vec<&'a str>,
    /// `None` if spaces part the fields.
    pub delimiter: Option<char>,
}

impl<'a> Row<'a> {
    /// Splits `text`, which is the line or a part of it, at the `usual` delimiter if it has that.
    pub fn new(line: &'a TextLine<'a>, text: &'a str, usual: Option<char>) -> Self {
        let mask = masked(text);
        let mask = without_attributes(mask.trim_end_matches(is_gap));
        let inner = mask.trim_start_matches(is_gap);
        let mut candidates = usual.into_iter().chain(DELIMITERS);
        let delimiter = candidates.find(|&c| inner.contains(c));
        let (mut fields, mut start) = (Vec::with_capacity(2), 0);
        let is_cut = |c| delimiter.map_or(is_gap(c), |delimiter| c == delimiter);
        for (end, cut) in mask.match_indices(is_cut).chain([(mask.len(), "")]) {
            let field = text[start..end].trim_matches(is_gap);
            if delimiter.is_some() || !field.is_empty() {
                fields.push(field);
            }
            start = end + cut.len();
        }
        Self {
            line,
            fields,
            delimiter,
        }
    }

    /// The fields that are not empty.
    pub fn filled(&self) -> impl Iterator<Item = &'a str> + Clone {
        (self.fields.iter().copied()).filter(|field| !unquoted(field).is_empty())
    }

    /// Whether it starts with two numbers, or is one.
    pub fn is_numeric(&self) -> bool {
        self.filled().take(2).map(unquoted).all(is_number)
    }
}

/// NetworkX writes each edge's attributes after it, as `{}` or `{'weight': 2}`.
fn without_attributes(mask: &str) -> &str {
    let unclosed = mask.strip_suffix('}');
    match unclosed.and_then(|open| open.rsplit_once('{')) {
        Some((edge, _)) if words(edge).count() > 1 && edge.ends_with(is_gap) => {
            edge.trim_end_matches(is_gap)
        }
        _ => mask,
    }
}

pub(super) fn unquoted(field: &str) -> &str {
    let inner = |(open, close): (char, char)| field.strip_prefix(open)?.strip_suffix(close);
    let quotes = [('"', '"'), ('\'', '\''), ('‘', '’')];
    quotes.into_iter().find_map(inner).map_or(field, str::trim)
}

/// The label in a field: text in quotes, a tuple, or words. Anything else is the syntax of some
/// other format, and must not become a vertex.
pub(super) fn label(field: &str) -> Result<Cow<'_, str>> {
    if field.bytes().all(|byte| byte.is_ascii_alphanumeric())
        && !["NA", "None", "none", "null", "NULL"].contains(&field)
    {
        return Ok(field.into());
    }
    let (inner, mask) = (unquoted(field), masked(field));
    let marks = mask.replace('_', "");
    if inner != field && (field.starts_with('‘') || marks.chars().all(|c| "\"'".contains(c))) {
        return Ok(inner.replace("\"\"", "\"").into());
    }
    let is_tuple = ["()", "[]", "{}"].contains(&&*marks);
    let joiners = ["\"", "->", "--", "<-", ": "];
    let is_words = !mask.starts_with(|c| OPENERS.contains(&c) || "'‘`".contains(c))
        && mask.matches(OPENERS).count() == mask.matches(CLOSERS).count()
        && mask.contains('<') == mask.contains('>')
        && !field.chars().all(|c| c.is_ascii_punctuation())
        && !joiners.iter().any(|mark| mask.contains(mark))
        && !mask.ends_with(':');
    let is_several = mask.contains(' ')
        && (words(&mask)).all(|word| is_number(word) || word.chars().exactly_one().is_ok());
    if field.bytes().all(|byte| byte.is_ascii_alphabetic()) {
        let field = quoted(field);
        refuse!("{field} may mark a missing value; if it is a vertex, put it in quotes");
    } else if field.starts_with('"') && !field[1..].contains('"') {
        refuse!("a quote is not closed on its line");
    } else if !is_tuple && (!is_words || is_several) {
        refuse!(
            "{} is not a vertex; write one edge a line, as in 1 2, or one list of neighbours, as \
             in 1: 2 3, and put odd labels in double quotes",
            quoted(field)
        );
    }
    Ok(field.into())
}
