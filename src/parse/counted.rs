//! Edge lists whose header counts the vertices, so that isolated ones are kept.
//!
//! ```text
//! DIMACS, PACE = ("p" format N M, then M lines "e"? U V)+     with 1 <= U, V <= N
//! listg -e     = (title? N M, then M pairs U V)+              with 0 <= U, V < N
//! ```
//!
//! In the first, a line that starts with the word `c` is a comment.

use itertools::Itertools;

use super::lines::{Found, TextLine, is_gap};
use crate::error::{Result, refuse};
use crate::spec::{Graph, check_order};

const DIMACS: [&str; 3] = ["edge", "edges", "col"];
/// The problems of the PACE challenges whose input is a plain graph.
const PACE: [&str; 8] = ["tw", "td", "tdp", "tww", "cep", "ds", "vc", "gr"];

type Pair = (usize, usize);

fn starts_with(line: &TextLine, mark: &str) -> bool {
    let first = line.words().next();
    first.is_some_and(|word| word.eq_ignore_ascii_case(mark))
}

fn two_numbers<'a>(mut words: impl Iterator<Item = &'a str>) -> Option<Pair> {
    Some((words.next()?.parse().ok()?, words.next()?.parse().ok()?))
}

/// The word after `p`, if the line is a header. `p q` and `p tw` are edges.
fn format(line: &TextLine) -> Option<String> {
    let word = line.words().nth(1).filter(|_| starts_with(line, "p"))?;
    let format = word.to_lowercase();
    let is_counted =
        format.starts_with(char::is_alphabetic) && two_numbers(line.words().skip(2)).is_some();
    let is_dimacs =
        DIMACS.contains(&&*format) && !line.text.trim_end_matches(is_gap).contains([',', ';']);
    (is_counted || is_dimacs).then_some(format)
}

fn is_known(format: String) -> bool {
    DIMACS.contains(&&*format) || PACE.contains(&&*format)
}

/// Whether there is a header: of a known format, or of any if only comments stand above it.
pub(super) fn is_dimacs(lines: &[TextLine]) -> bool {
    let first = lines.iter().find(|line| !starts_with(line, "c"));
    first.and_then(format).is_some() || lines.iter().filter_map(format).any(is_known)
}

pub(super) fn read_dimacs(lines: &[TextLine], found: Found) -> Result<()> {
    let is_title = |line: &&TextLine| {
        line.starts_with_word() && !starts_with(line, "e") && format(line).is_none()
    };
    let lines = &lines[lines.iter().take_while(is_title).count()..];
    for block in lines.chunk_by(|_, next| format(next).is_none()) {
        let header = &block[0];
        let counts = match format(header).map(is_known) {
            None => return header.refuse("stands before `p edge` or `p tw`"),
            Some(is_known) => two_numbers(header.words().skip(2)).filter(|_| is_known),
        };
        let Some(counts) = counts else {
            return header
                .refuse("is not the header of a plain graph; write `p edge VERTICES EDGES`");
        };
        let edge = |line| {
            // DIMACS may have a weight after the ends.
            let is_marked = starts_with(line, "e");
            match two_numbers(line.words().skip(is_marked.into())) {
                Some(ends) if is_marked || line.words().count() == 2 => Ok((line, ends)),
                _ => line.refuse("is not `e U V`, `U V` or a comment"),
            }
        };
        let edges = block[1..].iter().filter(|line| !starts_with(line, "c"));
        let edges: Vec<_> = edges.map(edge).try_collect()?;
        // A file with a vertex 0 and no vertex N counts from 0.
        let ends = || edges.iter().flat_map(|&(_, (u, v))| [u, v]);
        let least = usize::from(!ends().contains(&0) || ends().any(|v| v >= counts.0));
        found(graph(header, counts, least, &edges)?)?;
    }
    Ok(())
}

/// `listg` puts two spaces between the edges of a line. Without that or its title, the file could
/// be a plain edge list.
pub(super) fn is_listg(lines: &[TextLine]) -> bool {
    let is_title = |line: &TextLine| line.starts_with_word() && line.order().is_some();
    let has_pairs = |line: &TextLine| {
        (line.text.split("  "))
            .all(|pair| pair.split(' ').count() == 2 && two_numbers(pair.split(' ')).is_some())
    };
    let has_counts = |line: &TextLine| two_numbers(line.words()).is_some_and(|(n, _)| n > 0);
    let is_marked = |line: &TextLine| is_title(line) || line.words().count() > 2;
    let header = lines.iter().find(|line| !is_title(line));
    lines.iter().all(|line| is_title(line) || has_pairs(line))
        && lines.iter().any(is_marked)
        && header.is_some_and(has_counts)
}

pub(super) fn read_listg(lines: &[TextLine], found: Found) -> Result<()> {
    let mut pairs = lines.iter().flat_map(|line| {
        let numbers = line.words().map_while(|word| word.parse().ok());
        numbers.tuples().map(move |pair: Pair| (line, pair))
    });
    while let Some((header, counts)) = pairs.next() {
        let edges = pairs.by_ref().take(counts.1).collect_vec();
        let least = usize::from(edges.iter().any(|&(_, (u, v))| u.max(v) == counts.0));
        found(graph(header, counts, least, &edges)?)?;
    }
    Ok(())
}

/// The graph on `n` vertices from `least` on, whose header has `declared` its number of edges.
fn graph(
    header: &TextLine,
    (n, declared): Pair,
    least: usize,
    edges: &[(&TextLine, Pair)],
) -> Result<Graph> {
    check_order(n).map_err(|e| header.place(e))?;
    let vertices = least..n + least;
    for &(line, (u, v)) in edges {
        if !vertices.contains(&u) || !vertices.contains(&v) {
            return line.refuse(format_args!("leaves the {n} vertices from {least} on"));
        } else if u == v {
            return line.refuse("has a loop; graphs must be simple");
        }
    }
    let pairs = edges.iter().map(|(_, (u, v))| (u - least, v - least));
    let graph = Graph::labelled(vertices.map(|v| v.to_string()).collect(), pairs)?;
    // A file that lists each edge in both directions may count it once or twice.
    let (top, listed) = (header.number, edges.len());
    if declared != listed && declared != graph.edges().len() {
        refuse!("line {top}: the header promises {declared} edges, and {listed} follow");
    }
    Ok(graph)
}
