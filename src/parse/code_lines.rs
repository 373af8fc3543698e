//! One graph a line, in graph6 or sparse6 or by name, perhaps below a title.

use super::lines::{Found, TextLine};
use super::{graph_name, graph6};
use crate::error::Result;
use crate::spec::Graph;

/// The line without the padding and quotes of a spreadsheet, and without the prefix `g6:`.
fn word<'a>(line: &TextLine<'a>) -> &'a str {
    let text = line.text.trim();
    let text = match text {
        ";" => text,
        _ => text.trim_end_matches([',', ';', '\t']).trim_matches('"'),
    };
    text.strip_prefix("g6:").unwrap_or(text)
}

fn graph(line: &TextLine) -> Result<Graph> {
    let text = word(line);
    let graph = graph6::decode(text).or_else(|error| match text.contains(char::is_whitespace) {
        true => Err(error),
        false => graph_name::parse(text)?.ok_or(error),
    });
    graph.map_err(|e| line.place(e))
}

/// Several words, unless they are graphs, or a code that a space has damaged.
fn is_title(line: &TextLine) -> bool {
    let text = word(line);
    let is_graph =
        |word| graph6::decode(word).is_ok() || matches!(graph_name::parse(word), Ok(Some(_)));
    text.contains(' ')
        && line.starts_with_word()
        && graph6::decode(&text.replace(' ', "?")).is_err()
        && !line.words().all(is_graph)
}

/// Whether the file is of this kind, damaged or not: it opens with two graphs, or half of its
/// first lines are codes, or it has only the characters of graph6.
pub(super) fn is_code_lines(lines: &[TextLine]) -> bool {
    let body = &lines[lines.iter().take_while(|line| is_title(line)).count()..];
    let (sample, is_bare) = (&body[..body.len().min(20)], body.len() == lines.len());
    let words = || sample.iter().map(word);
    // A name alone may be an edge list's title.
    let opens_with_graphs = sample.iter().take(2).all(|line| graph(line).is_ok())
        && (is_bare || !words().any(|word| word.contains(' ')));
    let is_whole = |word: &&str| graph6::decode(word).is_ok() || graph6::is_digraph(word);
    let is_half_codes = 2 * words().filter(is_whole).count() >= sample.len()
        && !words().any(|word| word.starts_with(|c: char| c.is_ascii_digit()));
    // Lines such as `a|b` are edges, though their characters are those of graph6.
    let is_barred = sample.len() > 1 && words().all(|word| word.contains('|'));
    let is_code = |word| graph6::is_code(word) || word.starts_with(">>");
    let is_all_code = is_bare && !is_barred && body.iter().map(word).all(is_code);
    !sample.is_empty() && (opens_with_graphs || is_half_codes || is_all_code)
}

pub(super) fn read(lines: &[TextLine], found: Found) -> Result<()> {
    let mut body = lines.iter().skip_while(|line| is_title(line));
    body.try_for_each(|line| found(graph(line)?))
}
