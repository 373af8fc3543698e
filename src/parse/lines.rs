//! The lines of a graph file, and its comments.
//!
//! A comment starts with `#`, `%` or `//`, outside quotes and brackets: at the start of a line,
//! between spaces, or after a whole edge. Inside a word, as in `Room#1`, the sign is a letter.

use std::fmt::Display;

use super::graph6;
use super::label::{is_missing_value, is_number};
use crate::budget::Budget;
use crate::error::{Error, Result, quoted};
use crate::spec::Graph;
use crate::text_file::check_room;

const MAX_LINES: usize = 1_000_000;
pub(super) const SIGNS: [&str; 3] = ["#", "%", "//"];
/// What parts fields, besides spaces. The first that a line has does so.
pub(super) const DELIMITERS: [char; 4] = ['\t', ';', '|', ','];

/// Takes each graph of a file as it is read.
pub(super) type Found<'a> = &'a mut dyn FnMut(Graph) -> Result<()>;

/// A line that is not blank.
pub(super) struct TextLine<'a> {
    pub number: usize,
    /// Without the comment at its end.
    pub text: &'a str,
    pub comment: &'a str,
    /// Whether a blank line or a comment stands above it.
    pub follows_gap: bool,
}

impl<'a> TextLine<'a> {
    pub fn place(&self, error: Error) -> Error {
        error.at_line(self.number)
    }

    /// Fails with a remark that goes on from the line's number and text.
    pub fn refuse<T>(&self, remark: impl Display) -> Result<T> {
        let text = quoted(format!("{} {}", self.text, self.comment).trim());
        Err(self.place(Error::bad_input(format_args!("{text} {remark}"))))
    }

    pub fn words(&self) -> impl Iterator<Item = &'a str> + Clone + use<'a> {
        words(self.text)
    }

    /// Whether it starts with a word.
    pub fn starts_with_word(&self) -> bool {
        let first = self.words().next().unwrap_or_default();
        !is_number(first.trim_matches(['"', ':'])) && self.text.contains(char::is_alphabetic)
    }

    /// Whether it reads as a title among numbers. `hub: 1 2` and `hub 1 2` may be neighbours.
    pub fn is_title(&self) -> bool {
        let is_counter = self.text.to_lowercase().starts_with("graph");
        let mut rest = self.words().skip(1).peekable();
        self.starts_with_word() && (is_counter || rest.peek().is_none() || !rest.all(is_number))
    }

    /// The N in nauty's title `Graph 1, order N.`, or in a line that is just `N`.
    pub fn order(&self) -> Option<usize> {
        let title = self.text.strip_prefix("Graph ");
        let order = title.and_then(|title| title.split_once(", order ")?.1.strip_suffix('.'));
        order.unwrap_or(self.text).trim_matches(is_gap).parse().ok()
    }
}

/// The lines with content, and the lines that are comments as a whole.
pub(super) fn split<'a>(text: &'a str, budget: &Budget) -> Result<[Vec<TextLine<'a>>; 2]> {
    let (mut content, mut comments, mut follows_gap) = (Vec::new(), Vec::new(), false);
    for (text, number) in text.lines().zip(1..) {
        check_room_for_words(text, budget)?;
        if number > MAX_LINES {
            return Err(Error::too_large(format_args!(
                "the file has too many lines: the limit is {MAX_LINES}"
            )));
        }
        let (before, comment) = text.split_at(comment_start(text).unwrap_or(text.len()));
        let line = TextLine {
            number,
            text: before.trim_end(),
            comment,
            follows_gap,
        };
        // A spreadsheet pads an empty row with delimiters, and Excel's `sep=;` names them.
        let bare = graph6::strip_header(before.trim());
        let is_blank = !bare.contains(|c: char| !c.is_whitespace() && !",;\"".contains(c))
            || bare.trim_matches(|c| is_gap(c) || c == '"') == "sep=";
        let is_increment = bare == ";"
            && (content.last()).is_some_and(|last: &TextLine| last.text.starts_with(':'));
        follows_gap = is_blank && !is_increment;
        if !follows_gap {
            content.push(line);
        } else if !comment.is_empty() {
            comments.push(line);
        }
    }
    Ok([content, comments])
}

/// A text is taken apart in one go, so its pieces must be known to fit.
pub(super) fn check_room_for_words(text: &str, budget: &Budget) -> Result<()> {
    const BYTES_PER_PIECE: usize = 100;
    let pieces = || text.matches(|c| is_gap(c) || "-([{".contains(c)).count();
    Ok(match text.len() {
        ..10_000 => budget.check(),
        _ => check_room(budget, BYTES_PER_PIECE * pieces()),
    }?)
}

fn comment_start(line: &str) -> Option<usize> {
    let opens = |text: &str| {
        SIGNS.iter().any(|sign| text.starts_with(sign))
            && !words(text).take(1).any(is_missing_value)
    };
    let bare = line.trim_start();
    // A spreadsheet puts a comment with a comma in quotes. Beside other fields it is a label.
    let is_quoted = bare.strip_prefix('"').is_some_and(opens) && words(&masked(line)).count() == 1;
    // nauty's own messages start with `>A` or `>Z`.
    if opens(bare) || is_quoted || bare.starts_with(">A ") || bare.starts_with(">Z ") {
        return Some(0);
    }
    let mask = line.contains(['#', '%', '/']).then(|| masked(line))?;
    // A label has few signs, and each costs a look at the line.
    let signs = mask.match_indices(['#', '%', '/']).take(100);
    signs.map(|(at, _)| at).find(|&at| {
        let (before, rest) = mask.split_at(at);
        let after = rest.trim_start_matches(['#', '%', '/']);
        let stands_apart = after.is_empty() || after.starts_with(char::is_whitespace);
        // As in `Room #1,hall`.
        let is_in_first_label = before.contains(char::is_alphabetic)
            && !before.contains(DELIMITERS)
            && after.contains(DELIMITERS);
        let follows_edge = before.ends_with(char::is_whitespace) && !is_in_first_label
            || before.ends_with(['"', ')', ']', '}']);
        opens(rest) && (follows_edge || before.ends_with(is_gap) && stands_apart)
    })
}

pub(super) fn is_gap(c: char) -> bool {
    c.is_whitespace() || DELIMITERS.contains(&c)
}

pub(super) fn words(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.split(is_gap).filter(|word| !word.is_empty())
}

/// `line` with `_` for each byte inside quotes or brackets, so that what is left is its structure.
/// A quote inside a word, as in `v'`, and a bracket that is not closed are ordinary characters.
pub(super) fn masked(line: &str) -> String {
    let bytes = line.as_bytes();
    let is_edge_of_field = |at: Option<usize>, others: &[u8]| {
        let byte = at.and_then(|at| bytes.get(at));
        byte.is_none_or(|byte| b" \t,;|-:".contains(byte) || others.contains(byte))
    };
    let (mut spans, mut open, mut unclosed) = (Vec::new(), Vec::new(), Vec::new());
    let mut at = 0;
    while let Some(&byte) = bytes.get(at) {
        let mut start = None;
        match byte {
            b'"' | b'\''
                if !unclosed.contains(&byte) && is_edge_of_field(at.checked_sub(1), b"([{\"") =>
            {
                let closes = |&end: &usize| {
                    bytes[end] == byte && (byte == b'"' || is_edge_of_field(Some(end + 1), b")]}"))
                };
                match (at + 1..bytes.len()).find(closes) {
                    Some(end) => (start, at) = (Some(at), end),
                    None => unclosed.push(byte),
                }
            }
            b'(' | b'[' | b'{' => open.push(at),
            b')' | b']' | b'}' => start = open.pop(),
            _ => {}
        }
        if let Some(start) = start {
            spans.truncate(spans.partition_point(|&(inner, _)| inner < start));
            spans.push((start, at));
        }
        at += 1;
    }
    let mut mask = String::with_capacity(line.len());
    for (start, end) in spans {
        mask += &line[mask.len()..=start];
        mask.extend(std::iter::repeat_n('_', end - start - 1));
    }
    mask += &line[mask.len()..];
    mask
}
