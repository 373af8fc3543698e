//! Edge lists with one edge a row.
//!
//! ```text
//! table  = title* header row+ | title* bare+
//! header = names, of which two are those of an edge's ends: source,target,weight
//! bare   = label label weight?      some weight is a decimal
//! title  = words that are no edge, and name no vertex
//! ```

use itertools::Itertools;

use super::ambiguity::{Edge, EdgeRows};
use super::edge_list::EdgeList;
use super::fields::{Row, label, unquoted};
use super::header::{self, PREAMBLE};
use super::label::is_number;
use super::lines::TextLine;
use crate::budget::Budget;
use crate::error::{Result, refuse};
use crate::spec::Graph;

const NO_EDGE: &str = "is not one edge; give two vertices a line, name the columns in a header \
    such as source,target,weight, write a list of neighbours as 1: 2 3 and a matrix as a square of \
    0s and 1s, or start a remark with #";

/// Such as `1.5` or `1,5`.
fn is_decimal(field: &str) -> bool {
    field.contains(['.', ',']) && is_number(&unquoted(field).replace(',', "."))
}

/// The two ends of a row that has no header. Three whole numbers may be a list of neighbours.
fn bare_ends<'a>(row: &Row<'a>, has_weights: bool) -> Option<[&'a str; 2]> {
    match row.filled().take(4).collect_vec()[..] {
        // An end is missing before the weight, or both are in one field.
        [u, v] if is_decimal(v) && (row.fields.len() > 2 || u.contains(' ')) && !is_decimal(u) => {
            None
        }
        [u, v] => Some([u, v]),
        [u, v, third] if is_decimal(third) || has_weights && is_number(third) => Some([u, v]),
        [u, v, third] if unquoted(third).starts_with('{') => Some([u, v]),
        _ => None,
    }
}

/// Whether a row starts with a word and has not the shape of the `last`, which is an edge.
fn may_be_title(row: &Row, last: &Row) -> bool {
    let is_padded = last.delimiter.is_some_and(|c| row.line.text.ends_with(c));
    let is_phrase = row.line.words().count() > 2 && row.delimiter != last.delimiter;
    let has_colon = row.line.words().any(|word| word.ends_with(':'));
    let is_edge = bare_ends(row, false).is_some()
        || row.filled().count() == 3
            && last.filled().count() == 3
            && row.filled().skip(2).all(is_number);
    row.line.starts_with_word()
        && (!is_edge
            || row.delimiter.is_none() && (is_padded || has_colon)
            || is_phrase && row.delimiter.is_some() && last.is_numeric())
}

pub(super) fn read(rows: &[Row], comments: &[TextLine], budget: &Budget) -> Result<Graph> {
    let is_text = |row: &&Row| !row.is_numeric();
    let top = rows.iter().take(PREAMBLE).take_while(is_text).count();
    let header = (0..top).find_map(|at| Some((at, header::at(rows, at)?)));
    let last = &rows[rows.len() - 1];
    let titles = rows[..top.min(rows.len() - 1)].iter();
    let titles = titles.take_while(|row| may_be_title(row, last));
    let (titles, body) = rows.split_at(header.map_or(titles.count(), |(at, _)| at));
    let body = &body[usize::from(header.is_some())..];
    if body.is_empty() {
        refuse!("the file holds no edges");
    }
    let has_weights = (body.iter()).any(|row| row.filled().nth(2).is_some_and(is_decimal));
    let (mut list, mut edges) = (EdgeList::default(), Vec::new());
    for row @ Row { line, .. } in body {
        budget.check()?;
        let fields = match header.map(|(at, columns)| (&rows[at].fields, columns)) {
            Some((names, _)) if *names == row.fields => {
                return line.refuse("is the header again; give each edge list a file of its own");
            }
            Some((names, _)) if row.fields.len() > names.len() => {
                return line.refuse("has more columns than the header");
            }
            Some((_, columns)) => Some(columns.map(|at| *row.fields.get(at).unwrap_or(&""))),
            None => bare_ends(row, has_weights),
        };
        let Some(fields) = fields.filter(|fields| !fields.map(unquoted).contains(&"")) else {
            return line.refuse(NO_EDGE);
        };
        let mut add = || list.add(&label(fields[0])?, &label(fields[1])?);
        edges.push((row, fields, add().map_err(|e| line.place(e))?));
    }
    let graph = list.finish()?;
    let edge = |(row, fields, ends): (_, _, [usize; 2])| Edge {
        row,
        fields,
        ends: ends.map(|end| list.label(end)),
    };
    EdgeRows::new(edges.into_iter().map(edge).collect(), header.is_some())
        .check(titles, comments)?;
    Ok(graph)
}
