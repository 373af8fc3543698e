//! Adjacency lists, as the House of Graphs and nauty's `listg` write them.
//!
//! ```text
//! file = (title* N? list+)+            N is the number of vertices
//! list = vertex ":" vertex*            perhaps in brackets, or over several lines up to a ";"
//! ```
//!
//! A vertex that has had its list starts a new graph, after a gap or once the graph is complete.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::edge_list::EdgeList;
use super::fields::{Row, label, unquoted};
use super::header::PREAMBLE;
use super::label::{is_number, series};
use super::lines::{Found, TextLine, is_gap, masked, words};
use crate::budget::Budget;
use crate::error::{Result, quoted, refuse};

/// The vertex, and the text of its neighbours. `12:30,13:00` and `https://a b` are no lists.
fn list<'a>(line: &TextLine<'a>) -> Option<(&'a str, &'a str)> {
    let text = line.text.trim();
    let mask = text.contains(':').then(|| masked(text))?;
    let (head, rest) = mask.split(':').collect_tuple()?;
    let vertex = text[..head.len()].trim();
    let mut tail = text[head.len() + 1..].trim_matches(is_gap);
    let is_apart = rest.is_empty()
        || rest.starts_with(|c| is_gap(c) || c == '[' || c == '{')
        || is_number(vertex) && words(rest).all(is_number);
    let is_bracketed = match &*rest.trim_matches(is_gap).replace('_', "") {
        "()" => !vertex.starts_with('('),
        brackets => brackets == "[]" || brackets == "{}",
    };
    if is_bracketed {
        tail = &tail[1..tail.len() - 1];
    }
    (is_apart && words(head).count() == 1).then_some((vertex, tail))
}

fn is_numbered(line: &TextLine) -> bool {
    list(line).is_some_and(|(vertex, _)| is_number(unquoted(vertex)))
}

pub(super) fn is_lists(lines: &[TextLine]) -> bool {
    let lists = || lines.iter().filter_map(list);
    lines.iter().filter(|line| is_numbered(line)).count() > 1
        || lines.last().is_some_and(is_numbered)
        || lines.last().and_then(list).is_some()
            && 2 * lists().count() >= lines.len()
            && lists().any(|(_, tail)| !tail.is_empty())
}

pub(super) fn read(lines: &[TextLine], budget: &Budget, found: Found) -> Result<()> {
    // Among lists of numbers, a line of words is a title, even with a colon.
    let numbered = lines.iter().filter(|line| is_numbered(line));
    let mut numbered = numbered.filter_map(list).peekable();
    let are_numbers =
        numbered.peek().is_some() && numbered.all(|(_, tail)| !tail.contains(char::is_alphabetic));
    let (mut block, mut is_below_title, mut rest) = (Lists::default(), false, lines);
    while let Some(line) = rest.split_off_first() {
        budget.check()?;
        let is_foreign = are_numbers && line.starts_with_word();
        let Some((vertex, tail)) = list(line).filter(|_| !is_foreign) else {
            let is_above_list = rest.first().is_some_and(is_numbered);
            let order = line.order().filter(|_| is_above_list);
            let is_head = |word| lines.iter().filter_map(list).any(|list| list.0 == word);
            let is_sentence = || {
                line.number <= PREAMBLE
                    && line.words().count() > 2
                    && !line.words().take(20).any(is_head)
            };
            if order.is_some() {
                std::mem::take(&mut block).finish(found)?;
                block.order = order.map(|order| (line, order));
            } else if !(line.is_title() && (are_numbers || block.lists.is_empty() && is_sentence()))
            {
                return line.refuse(
                    "is not a list of neighbours like the others; write it as in 1: 2 3, or start it with #",
                );
            }
            is_below_title = true;
            continue;
        };
        let mut neighbours = Row::new(line, tail, None).filled().collect_vec();
        // `listg` indents what runs over, and ends each list with a semicolon.
        let runs_over =
            |line: &&TextLine| line.text.starts_with(' ') && line.words().all(is_number);
        let mut overflow = rest.iter().take_while(runs_over);
        let more = overflow.position(|line| line.text.ends_with(';'));
        if let Some(last) = more.filter(|_| !line.text.ends_with(';')) {
            neighbours.extend(rest[..=last].iter().flat_map(TextLine::words));
            rest = &rest[last + 1..];
        }
        if block.heads().any(|head| head == unquoted(vertex)) {
            if !(line.follows_gap || is_below_title || block.one_way().next().is_none()) {
                return line.refuse(
                    "is a second list of its vertex; join the two, or if it starts another graph, \
                     put a blank line above it",
                );
            }
            std::mem::take(&mut block).finish(found)?;
        }
        let added = block.add(line, vertex, &neighbours);
        added.map_err(|e| line.place(e))?;
        is_below_title = false;
    }
    block.finish(found)
}

/// The lists of one graph.
#[derive(Default)]
struct Lists<'a> {
    /// The line that states the number of vertices, and that number.
    order: Option<(&'a TextLine<'a>, usize)>,
    edges: EdgeList,
    lists: Vec<(&'a TextLine<'a>, usize, Vec<usize>)>,
    arcs: FxHashSet<[usize; 2]>,
}

impl<'a> Lists<'a> {
    fn add(&mut self, line: &'a TextLine, vertex: &str, neighbours: &[&str]) -> Result<()> {
        let (vertex, mut ends) = (label(vertex)?, Vec::new());
        let own = self.edges.vertex(&vertex)?;
        for &neighbour in neighbours {
            if neighbour.starts_with(['[', '{']) || masked(neighbour).contains(is_gap) {
                refuse!(
                    "{} is not one neighbour; write the list as in 1: 2 3, with odd labels in quotes",
                    quoted(neighbour)
                );
            }
            let arc = self.edges.add(&vertex, &label(neighbour)?)?;
            self.arcs.insert(arc);
            ends.push(arc[1]);
        }
        self.lists.push((line, own, ends));
        Ok(())
    }

    /// The vertices that have a list.
    fn heads(&self) -> impl Iterator<Item = &str> {
        self.lists.iter().map(|list| self.edges.label(list.1))
    }

    /// The lines with a neighbour that does not list them in turn, once for each such neighbour.
    fn one_way(&self) -> impl Iterator<Item = &TextLine<'a>> {
        self.lists.iter().flat_map(move |&(line, u, ref ends)| {
            (ends.iter().unique())
                .filter(move |&&v| !self.arcs.contains(&[v, u]))
                .map(move |_| line)
        })
    }

    /// Whether a neighbour without a list may be no vertex: a mark that a list ends or is empty,
    /// or a vertex with its weight.
    fn is_mark(&self, end: usize) -> bool {
        let label = self.edges.label(end);

        let mut lists = self.lists.iter().map(|list| &list.2);
        let ends_all = lists.len() > 1 && lists.clone().all(|list| list.last() == Some(&end));
        match label.parse::<i64>() {
            Ok(..0) => true,
            Ok(0) => lists.all(|list| !list.contains(&end) || list.last() == Some(&end)),
            // If each edge is listed from its smaller end, the last vertex needs no list.
            Ok(number) => {
                let mut labels = self.arcs.iter().flatten().map(|&v| self.edges.label(v));
                ends_all && !labels.any(|label| label.parse() == Ok(number - 1))
            }
            Err(_) => {
                self.heads().all(is_number)
                    || self
                        .heads()
                        .any(|head| label.split(['(', '[', '=']).next() == Some(head))
                    || ends_all && !self.heads().any(|head| series(head) == series(label))
            }
        }
    }

    fn finish(self, found: Found) -> Result<()> {
        let listed: FxHashSet<usize> = self.lists.iter().map(|list| list.1).collect();
        if let Some((line, order)) = self.order.filter(|&(_, order)| order != listed.len()) {
            return line.refuse(format_args!(
                "promises {order} vertices, and {} have a list",
                listed.len()
            ));
        }
        let Some((first, own, ends)) = self.lists.first() else {
            return Ok(());
        };
        for (line, _, ends) in &self.lists {
            let unlisted = ends.last().filter(|end| !listed.contains(end));
            if let Some(&end) = unlisted.filter(|&&end| self.is_mark(end)) {
                return line.refuse(format_args!(
                    "ends with {}, which may be an end mark or a weight; delete it, or if it is a vertex, give \
                     it a list of its own",
                    quoted(self.edges.label(end))
                ));
            }
        }
        // Lists may give every edge once or every edge twice. A mixture suggests a cut file.
        let is_mixed = self.one_way().count() < self.arcs.len();
        if let Some(line) = self.one_way().next().filter(|_| is_mixed) {
            return line.refuse(
                "has a neighbour that does not list it in turn; list every edge from both ends, or \
                 every edge from one",
            );
        }
        let is_linked = |(_, head, others): &(_, usize, Vec<usize>)| {
            let mut named = others.iter().chain([head]);
            series(self.edges.label(*head)) == series(self.edges.label(*own))
                || named.any(|v| v == own || ends.contains(v))
        };
        if listed.len() > 1 && !ends.is_empty() && !self.lists[1..].iter().any(is_linked) {
            return first.refuse(
                "may be a title or a list of neighbours; if it is a title, start it with #, and \
                 otherwise give its neighbours their lists",
            );
        }
        found(self.edges.finish()?)
    }
}
