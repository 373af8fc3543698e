//! Text as it is pasted from a paper or typed in a hurry.

use itertools::Itertools;

use crate::error::{Result, quoted, refuse};

/// Replaces typographic characters by the ASCII that they stand for.
pub(crate) fn plain(text: &str) -> String {
    plain_labels(text).replace(['·', '⋅', '×', '∗', '∙'], "*")
}

/// The same but for the signs of multiplication, which may tell two labels apart.
pub(super) fn plain_labels(text: &str) -> String {
    let shift = |c: char, from: char, to: u8| char::from(to + (c as u32 - from as u32) as u8);
    text.chars()
        .filter(|c| !matches!(c, '\u{200B}'..='\u{200F}' | '\u{2060}'..='\u{2063}' | '\u{FEFF}'))
        .map(|c| match c {
            '₀'..='₉' => shift(c, '₀', b'0'),
            '！'..='～' => shift(c, '！', b'!'),
            '𝐴'..='𝑍' => shift(c, '𝐴', b'A'),
            '𝑎'..='𝑧' => shift(c, '𝑎', b'a'),
            '−' | '‐'..='―' => '-',
            '“' | '”' => '"',
            c if c.is_whitespace() && !c.is_ascii() => ' ',
            c => c,
        })
        .collect()
}

/// The form in which names are compared: lower case, without spaces, hyphens or TeX markup.
pub(super) fn fold(text: &str) -> String {
    let kept = |c: &char| !c.is_whitespace() && !"-_{}$".contains(*c);
    plain(text).to_lowercase().chars().filter(kept).collect()
}

/// The name that `text` is most likely a slip for.
pub(super) fn nearest<'a>(text: &str, names: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let typed: String = fold(text).chars().take(40).collect();
    names
        .into_iter()
        .map(|name| (strsim::jaro_winkler(&typed, &fold(name)), name))
        .filter(|&(likeness, _)| likeness > 0.84)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, name)| name)
}

/// Looks a word up in a table of names. The error suggests a near miss, or lists the names.
pub(crate) fn keyword<T: Copy>(what: &str, text: &str, table: &[(&str, T)]) -> Result<T> {
    let typed = fold(text);
    if let Some(&(_, value)) = table.iter().find(|(name, _)| fold(name) == typed) {
        return Ok(value);
    }
    let (mut names, shown) = (table.iter().map(|&(name, _)| name), quoted(text));
    match nearest(text, names.clone()) {
        Some(name) => refuse!("unknown {what} {shown}; did you mean {name}?"),
        None => refuse!("unknown {what} {shown}; choose from {}", names.join(", ")),
    }
}
