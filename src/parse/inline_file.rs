//! A file whose edges are written as on the command line, perhaps below a title.
//!
//! Two items on every line, as in `(0, 1) (0, 2)`, may be two edges or the ends of one. They are
//! ends if an item recurs or is no edge, since a list of edges has no reason to repeat one.

use itertools::Itertools;

use super::edge_list::EdgeList;
use super::fields::{Row, label, unquoted};
use super::header::PREAMBLE;
use super::inline::InlineEdges;
use super::label::{OPENERS, is_foreign, is_number, is_plain_edge, key};
use super::lines::check_room_for_words;
use crate::budget::Budget;
use crate::error::Result;
use crate::spec::Graph;

/// The graph, or `None` if the file is a table.
pub(super) fn read(rows: &[Row], budget: &Budget) -> Result<Option<Graph>> {
    let is_title = |row: &&Row| {
        let has_edges = row.line.text.contains(OPENERS) || starts_inline(row);
        row.line.starts_with_word() && row.filled().count() != 2 && !has_edges
    };
    let body = &rows[rows.iter().take(PREAMBLE).take_while(is_title).count()..];
    let Some(first) = body.first().filter(|row| starts_inline(row)) else {
        return Ok(None);
    };
    let items = || body.iter().flat_map(Row::filled).map(unquoted);
    let is_pair = |row: &Row| row.filled().count() == 2 && could_be_edge(row);
    let are_pairs = body.iter().all(is_pair);
    let are_plain = items().all(is_plain_edge);
    let are_names = body.len() > 1 && !items().all(|item| item.starts_with(OPENERS));
    if are_pairs && (!items().map(key).all_unique() || are_names && !are_plain) {
        return Ok(None);
    }
    let text = body.iter().map(|row| row.line.text).join("\n");
    check_room_for_words(&text, budget)?;
    let line_of = |piece: &str| {
        let offset = piece.as_ptr().addr() - text.as_ptr().addr();
        body[text[..offset].matches('\n').count()].line
    };
    let edges = match InlineEdges::read(&text) {
        Ok(edges) => edges,
        Err(_) if could_be_edge(first) => return Ok(None),
        Err(error) => return Err(line_of(error.0).place(error.error())),
    };
    if are_pairs && edges.pairs.iter().any(|[u, v]| u == v) {
        return Ok(None);
    } else if are_pairs && !are_plain {
        return first.line.refuse(
            "may be two edges or one; give each edge a line of its own, or if it is one edge \
             between two labels, put the header source,target above it",
        );
    } else if let [_, second, ..] = edges.lists[..] {
        return line_of(second).refuse(
            "holds a further list of edges; write one graph as one list, and several in graph6",
        );
    }
    if let (false, [top, middle @ .., bottom]) = (text.starts_with(['[', '{']), &edges.pairs[..]) {
        for (ends, other) in [(top, bottom), (bottom, top)] {
            if is_foreign(*ends, middle.iter().chain([other]).flatten().copied()) {
                return line_of(ends[0]).refuse(
                    "may be an edge, or a header or a footer; if it is no edge, start it with #, \
                     and otherwise put all the edges between [ and ]",
                );
            }
        }
    }
    let mut list = EdgeList::default();
    for [u, v] in edges.pairs {
        list.add(u, v).map_err(|e| line_of(u).place(e))?;
    }
    list.finish().map(Some)
}

fn is_marked(field: &str) -> bool {
    let item = unquoted(field);
    item.starts_with(OPENERS) || item.contains('-') && !is_number(item)
}

/// Whether the first item is in brackets or has a hyphen, as in `0-1` and `a -- b`.
fn starts_inline(row: &Row) -> bool {
    let mut items = row.filled();
    items.next().is_some_and(is_marked)
        || (items.next()).is_some_and(|next| next.starts_with('-') && !is_number(next))
}

/// Whether the row can be two labels and perhaps a weight.
fn could_be_edge(row: &Row) -> bool {
    let fields = row.filled().take(3).collect_vec();
    let (ends, rest) = fields.split_at_checked(2).unwrap_or((&["-"], &[]));
    ends.iter().all(|end| label(end).is_ok())
        && (rest.iter()).all(|third| !is_marked(third) || unquoted(third).starts_with("{'"))
}
