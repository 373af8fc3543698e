//! Edges written in a row: `0-1, 1-2`, or as Python prints them, `[(0, 1), (1, 2)]`.
//!
//! ```text
//! list   = edge* | open edge* close          spaces, commas and semicolons part the items
//! edge   = vertex "-" vertex | open vertex vertex attributes? close
//! vertex = word | quoted text | open ... close, which is a tuple
//! ```

use super::edge_list::EdgeList;
use super::label::{CLOSERS, OPENERS};
use super::text::{plain, plain_labels};
use crate::error::{Error, Result, quoted};
use crate::spec::Graph;

const MAX_DEPTH: usize = 32;

/// Whether an argument is meant as an edge list. A lone pair must look like `0-1`, `a-b` or
/// `v1-v2`, or else `K4-e`, `odd-cylces` and the name of a missing file would all be edges.
pub(super) fn is_inline(text: &str) -> bool {
    let text = plain(text);
    let has_marks = text.contains('-') || text.starts_with(['(', '[', '{']);
    if !has_marks || text.contains(['/', '\\', '.']) {
        return false;
    }
    let is_digit = |c: char| c.is_ascii_digit();
    match inline_pairs(&text).as_deref() {
        Ok([(u, v)]) => {
            let are_tuples = u.starts_with(OPENERS) && v.starts_with(OPENERS);
            let is_letter = |end: &str| end.len() == 1 && !end.contains(is_digit);
            let stems = [u, v].map(|end| end.trim_end_matches(is_digit));
            are_tuples
                || is_letter(u) && is_letter(v)
                || stems[0] == stems[1] && !["K", "P", "C", "S", "M"].contains(&stems[0])
        }
        _ => true,
    }
}

pub(super) fn parse_inline(text: &str) -> Result<Graph> {
    let mut list = EdgeList::default();
    for (u, v) in inline_pairs(text)? {
        list.add(&u, &v)?;
    }
    list.finish()
}

pub(super) fn inline_pairs(text: &str) -> Result<Vec<(String, String)>> {
    let text = plain_labels(text);
    let edges = InlineEdges::read(&text).map_err(SyntaxError::error)?;
    let owned = |[u, v]: [&str; 2]| (u.to_owned(), v.to_owned());
    Ok(edges.pairs.into_iter().map(owned).collect())
}

/// The piece of the text that is wrong, and what to say of it.
pub(super) struct SyntaxError<'a>(pub &'a str, &'static str);

impl SyntaxError<'_> {
    pub fn error(self) -> Error {
        Error::bad_input(format_args!("{} {}", quoted(self.0), self.1))
    }
}

const NO_EDGE: &str = "is not an edge; write edges as in 0-1,1-2";
const ARROW: &str = "has an arrow; graphs must be undirected, as in 0-1,1-2";
const NO_VERTEX: &str = "is not a vertex; put a label with a hyphen in quotes";
const UNCLOSED: &str = "starts with a bracket that is not closed";
const UNOPENED: &str = "starts with a bracket that was never opened";

/// Every string is a slice of the text that was read.
#[derive(Default)]
pub(super) struct InlineEdges<'a> {
    pub pairs: Vec<[&'a str; 2]>,
    /// The lists in brackets, if the text is not just one.
    pub lists: Vec<&'a str>,
}

impl<'a> InlineEdges<'a> {
    pub fn read(text: &'a str) -> Result<Self, SyntaxError<'a>> {
        let mut edges = Self::default();
        edges.text(text).map(|()| edges)
    }

    fn text(&mut self, mut text: &'a str) -> Result<(), SyntaxError<'a>> {
        let terms = terms(&mut text, 0)?;
        if !text.is_empty() {
            return Err(SyntaxError(text, UNOPENED));
        }
        match &terms[..] {
            [u, v] if u.is_word() && v.is_word() => self.pair(u, v),
            [whole] if whole.is_list() => match whole.items() {
                [inner]
                    if inner.is_list()
                        && inner.text.starts_with('[')
                        && inner.text[1..].trim_start().starts_with('(') =>
                {
                    self.each(inner.items())
                }
                items => self.each(items),
            },
            _ => terms.iter().try_for_each(|term| {
                if !term.is_list() || term.text.starts_with('(') {
                    return self.edge(term);
                }
                self.lists.push(term.text);
                self.each(term.items())
            }),
        }
    }

    fn each(&mut self, terms: &[Term<'a>]) -> Result<(), SyntaxError<'a>> {
        terms.iter().try_for_each(|term| self.edge(term))
    }

    fn edge(&mut self, term: &Term<'a>) -> Result<(), SyntaxError<'a>> {
        let is_edge = |item: &Term| match item.form {
            TermForm::Joined(_) => true,
            TermForm::Quoted => item.text.contains('-') && !term.text.starts_with('('),
            _ => false,
        };
        let is_attributes = |item: &Term| {
            item.text == "None"
                || item.text == "{}"
                || item.text.starts_with('{') && item.text.contains(':')
        };
        match (&term.form, term.items()) {
            (TermForm::Quoted, _) if !term.is_word() => self.text(term.text),
            (TermForm::Joined(_), [u, v]) => self.pair(u, v),
            (TermForm::Group(_), items @ [_, ..]) if items.iter().all(is_edge) => self.each(items),
            (TermForm::Group(_), [u, v]) => self.pair(u, v),
            (TermForm::Group(_), [u, v, more]) if is_attributes(more) => self.pair(u, v),
            (TermForm::Group(_), [_, _, _, ..]) => Err(SyntaxError(
                term.text,
                "is not an edge, which has two ends; a matrix goes in a file, one row of 0s and 1s \
                 a line",
            )),
            _ => Err(SyntaxError(term.text, NO_EDGE)),
        }
    }

    fn pair(&mut self, u: &Term<'a>, v: &Term<'a>) -> Result<(), SyntaxError<'a>> {
        for end in [u, v] {
            if end.text.is_empty() || matches!(end.form, TermForm::Joined(_)) {
                return Err(SyntaxError(end.text, NO_VERTEX));
            }
        }
        self.pairs.push([u.text, v.text]);
        Ok(())
    }
}

struct Term<'a> {
    /// With its brackets, but without its quotes.
    text: &'a str,
    form: TermForm<'a>,
}

enum TermForm<'a> {
    Word,
    Quoted,
    Group(Vec<Term<'a>>),
    /// Terms with hyphens between them.
    Joined(Vec<Term<'a>>),
}

impl Term<'_> {
    fn items(&self) -> &[Self] {
        match &self.form {
            TermForm::Group(items) | TermForm::Joined(items) => items,
            _ => &[],
        }
    }

    /// Whether it cannot be an edge by itself.
    fn is_word(&self) -> bool {
        match self.form {
            TermForm::Word => true,
            TermForm::Quoted => !self.text.contains('-') && !self.text.starts_with(OPENERS),
            _ => false,
        }
    }

    /// Whether it is in brackets, and so is all that it holds. `[]` is a list of no edges.
    fn is_list(&self) -> bool {
        let is_group = |term: &Self| matches!(term.form, TermForm::Group(_));
        is_group(self) && self.items().iter().all(is_group)
    }
}

fn is_separator(c: char) -> bool {
    c.is_whitespace() || c == ',' || c == ';'
}

/// Takes terms from `rest`, up to its end or a closing bracket.
fn terms<'a>(rest: &mut &'a str, depth: usize) -> Result<Vec<Term<'a>>, SyntaxError<'a>> {
    let mut terms = Vec::new();
    loop {
        *rest = rest.trim_start_matches(is_separator);
        if rest.is_empty() || rest.starts_with(CLOSERS) {
            return Ok(terms);
        }
        let start = *rest;
        let mut term = operand(rest, depth)?;
        let mut joined = Vec::new();
        while let Some(after) = rest.trim_start().strip_prefix('-') {
            *rest = after.strip_prefix('-').unwrap_or(after).trim_start();
            if rest.starts_with('>') || term.text.ends_with('<') {
                return Err(SyntaxError(start, ARROW));
            }
            let next = operand(rest, depth).map_err(|error| match error.1 {
                NO_EDGE => SyntaxError(start, NO_EDGE),
                _ => error,
            })?;
            joined.push(std::mem::replace(&mut term, next));
        }
        if !joined.is_empty() {
            joined.push(term);
            term = Term {
                text: &start[..start.len() - rest.len()],
                form: TermForm::Joined(joined),
            };
        }
        terms.push(term);
    }
}

fn operand<'a>(rest: &mut &'a str, depth: usize) -> Result<Term<'a>, SyntaxError<'a>> {
    let start = *rest;
    let Some(first) = start.chars().next() else {
        return Err(SyntaxError(start, NO_EDGE));
    };
    if let Some(kind) = OPENERS.iter().position(|&opener| opener == first) {
        if depth == MAX_DEPTH {
            return Err(SyntaxError(start, "lies inside too many brackets"));
        }
        *rest = &start[1..];
        let form = TermForm::Group(terms(rest, depth + 1)?);
        *rest = (rest.strip_prefix(CLOSERS[kind])).ok_or(SyntaxError(start, UNCLOSED))?;
        let text = &start[..start.len() - rest.len()];
        return Ok(Term { text, form });
    }
    if let '"' | '\'' = first {
        let (text, after) = (start[1..].split_once(first))
            .ok_or(SyntaxError(start, "starts with a quote that is not closed"))?;
        *rest = after;
        let (text, form) = (text.trim(), TermForm::Quoted);
        return Ok(Term { text, form });
    }
    let is_negative = first == '-' && start[1..].starts_with(|c: char| c.is_ascii_digit());
    let in_word = |c: char| !is_separator(c) && !"()[]{}-".contains(c);
    *rest = start[usize::from(is_negative)..].trim_start_matches(in_word);
    match &start[..start.len() - rest.len()] {
        "" => Err(SyntaxError(start, NO_EDGE)),
        text => Ok(Term {
            text,
            form: TermForm::Word,
        }),
    }
}
