//! graph6 and sparse6, the formats of nauty.

use crate::error::{Result, quoted, refuse};
use crate::spec::{Graph, check_order};

const OFFSET: u8 = 63;

/// A line without the optional header.
pub(super) fn strip_header(line: &str) -> &str {
    let headers = [">>graph6<<", ">>sparse6<<"];
    (headers.iter().find_map(|header| line.strip_prefix(header))).unwrap_or(line)
}

/// Whether every character can occur in graph6 or sparse6.
pub(super) fn is_code(text: &str) -> bool {
    let code = strip_header(text);
    let body = code.strip_prefix(':').unwrap_or(code);
    !body.is_empty() && body.bytes().all(|byte| (b'?'..=b'~').contains(&byte))
}

pub(super) fn is_digraph(text: &str) -> bool {
    text.starts_with(">>digraph6<<") || text.strip_prefix('&').is_some_and(is_code)
}

fn is_increment(text: &str) -> bool {
    text == ";" || text.strip_prefix(';').is_some_and(is_code)
}

/// Decodes one graph in either format.
pub(super) fn decode(line: &str) -> Result<Graph> {
    let code = strip_header(line);
    if is_digraph(code) {
        refuse!("this is digraph6, which is not read; convert it with nauty's underlyingg");
    } else if is_increment(code) {
        refuse!("this is incremental sparse6, which is not read; convert it with nauty's copyg -g");
    }
    let graph = match code.strip_prefix(':') {
        Some(rest) => sextets(rest).and_then(|rest| decode_sparse(&rest)),
        None => sextets(code).and_then(|code| decode_dense(&code)),
    };
    let graph = graph.map_err(|e| e.at(format_args!("graph6 {}", quoted(code))))?;
    Ok(graph.named(format!("g6:{code}")))
}

fn sextets(code: &str) -> Result<Vec<u8>> {
    match code.chars().find(|c| !('?'..='~').contains(c)) {
        Some(bad) => refuse!("the character {bad:?} cannot occur in graph6 or sparse6"),
        None => Ok(code.bytes().map(|byte| byte - OFFSET).collect()),
    }
}

fn bits(sextets: &[u8]) -> impl Iterator<Item = bool> {
    (sextets.iter()).flat_map(|sextet| (0..6).rev().map(move |bit| sextet >> bit & 1 == 1))
}

fn number(bits: impl Iterator<Item = bool>) -> usize {
    bits.fold(0, |sum, bit| sum.saturating_mul(2) | usize::from(bit))
}

/// Splits off the number of vertices.
fn order(sextets: &[u8]) -> Result<(usize, &[u8])> {
    let split = match sextets {
        [63, 63, rest @ ..] => rest.split_at_checked(6),
        [63, rest @ ..] => rest.split_at_checked(3),
        _ => sextets.split_at_checked(1),
    };
    let Some((size, rest)) = split else {
        refuse!("the code is cut short");
    };
    let n = number(bits(size));
    check_order(n)?;
    Ok((n, rest))
}

fn decode_dense(sextets: &[u8]) -> Result<Graph> {
    let (n, body) = order(sextets)?;
    let (found, needed) = (body.len(), (n * n.saturating_sub(1) / 2).div_ceil(6));
    if found != needed {
        let is_short = found < needed;
        let fault = if is_short { "cut short" } else { "too long" };
        refuse!("the code is {fault}: {n} vertices need {needed} more characters, not {found}");
    }
    let pairs = (0..n).flat_map(|v| (0..v).map(move |u| (u, v)));
    let edges = pairs.zip(bits(body)).filter(|&(_, is_edge)| is_edge);
    Graph::new(n, edges.map(|(pair, _)| pair))
}

fn decode_sparse(sextets: &[u8]) -> Result<Graph> {
    let (n, body) = order(sextets)?;
    let width = (usize::BITS - n.saturating_sub(1).leading_zeros()) as usize;
    let (mut stream, mut v, mut edges) = (bits(body), 0, Vec::new());
    for _ in 0..6 * body.len() / (width + 1) {
        v += usize::from(stream.next() == Some(true));
        let u = number(stream.by_ref().take(width));
        if v >= n {
            break;
        } else if u > v {
            v = u;
        } else if edges.len() > n * n {
            refuse!("edges are repeated; graphs must be simple");
        } else {
            edges.push((u, v));
        }
    }
    Graph::new(n, edges)
}
