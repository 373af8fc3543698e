//! The checker's own expansion of a graph's name into edges.

use itertools::Itertools;

use crate::error::{Result, quoted, refuse};
use crate::spec::{Graph, MAX_ORDER};

/// The number of vertices, and the edges.
type Expansion = (usize, Vec<(usize, usize)>);

pub(super) fn named_graph(name: String) -> Result<Graph> {
    let expansion = match name.strip_prefix("g6:") {
        Some(code) => coded(code),
        None => copies(&name),
    };
    let Some((n, edges)) = expansion else {
        let name = quoted(&name);
        refuse!("{name} is not the name of a graph as certificates spell it");
    };
    Ok(Graph::new(n, edges)?.named(name))
}

/// A number from 1 to the largest order, without a sign or leading zeros.
fn size(digits: &str) -> Option<usize> {
    let number = digits.parse::<usize>().ok()?;
    ((1..=MAX_ORDER).contains(&number) && number.to_string() == digits).then_some(number)
}

/// The pairs `u < v` that `is_edge` takes, in the order 01, 02, 12, 03, ...
fn with_edges(n: usize, mut is_edge: impl FnMut(usize, usize) -> bool) -> Option<Expansion> {
    let pairs = (0..n).flat_map(|v| (0..v).map(move |u| (u, v)));
    (n <= MAX_ORDER).then(|| (n, pairs.filter(|&(u, v)| is_edge(u, v)).collect()))
}

fn copies(name: &str) -> Option<Expansion> {
    let (count, name) = name.split_at(name.find(|c: char| !c.is_ascii_digit())?);
    let count = if count.is_empty() { 1 } else { size(count)? };
    let (n, edges) = single(name)?;
    let shifted = |copy| edges.iter().map(move |(u, v)| (copy * n + u, copy * n + v));
    (count * n <= MAX_ORDER).then(|| (count * n, (0..count).flat_map(shifted).collect()))
}

fn single(name: &str) -> Option<Expansion> {
    match name {
        "triangle" => return single("K3"),
        "claw" => return single("S3"),
        "paw" => return with_edges(4, |u, v| v < 3 || u == 2),
        "diamond" => return with_edges(4, |u, v| (u, v) != (0, 3)),
        "bowtie" => return with_edges(5, |u, v| v <= 2 || u >= 2),
        // A pentagon, five spokes and a pentagram.
        "petersen" => {
            return with_edges(10, |u, v| match (u < 5, v < 5) {
                (true, true) => matches!(v - u, 1 | 4),
                (true, false) => v - u == 5,
                _ => matches!(v - u, 2 | 3),
            });
        }
        _ => {}
    }
    let (letter, sizes) = name.split_at_checked(1)?;
    let sizes: Vec<usize> = sizes.split(',').map(size).collect::<Option<_>>()?;
    match (letter, &sizes[..]) {
        ("K", &[n]) => with_edges(n, |_, _| true),
        ("P", &[n]) => with_edges(n, |u, v| v == u + 1),
        ("C", &[n]) if n >= 3 => with_edges(n, |u, v| v == u + 1 || v - u == n - 1),
        ("S", &[leaves]) => with_edges(leaves + 1, |u, _| u == 0),
        ("M", &[edges]) => with_edges(2 * edges, |u, v| u / 2 == v / 2),
        ("K", _) if sizes.iter().sum::<usize>() <= MAX_ORDER => {
            let parts = sizes.iter().enumerate();
            let part = parts.flat_map(|(i, &size)| vec![i; size]).collect_vec();
            with_edges(part.len(), |u, v| part[u] != part[v])
        }
        _ => None,
    }
}

/// graph6, or sparse6 after a colon.
fn coded(code: &str) -> Option<Expansion> {
    let sparse = code.strip_prefix(':');
    let bytes = sparse.unwrap_or(code).as_bytes();
    if !bytes.iter().all(|byte| (63..=126).contains(byte)) {
        return None;
    }
    let end = 6 * bytes.len();
    let bit = |at: usize| usize::from((bytes[at / 6] - 63) >> (5 - at % 6) & 1);
    let number = |from: usize, to: usize| {
        (to <= end).then(|| (from..to).fold(0, |x: usize, at| x.saturating_mul(2) | bit(at)))
    };
    let (from, mut at) = match bytes {
        [126, 126, ..] => (12, 48),
        [126, ..] => (6, 24),
        _ => (0, 6),
    };
    let n = number(from, at).filter(|n| (1..=MAX_ORDER).contains(n))?;
    if sparse.is_none() {
        if (at + n * (n - 1) / 2).next_multiple_of(6) != end {
            return None;
        }
        return with_edges(n, |_, _| {
            at += 1;
            bit(at - 1) == 1
        });
    }
    let width = n.next_power_of_two().ilog2() as usize;
    let (mut current, mut edges) = (0, Vec::new());
    while let Some(other) = number(at + 1, at + 1 + width) {
        current += bit(at);
        at += 1 + width;
        if current >= n {
            break;
        } else if other > current {
            current = other;
        } else if edges.len() > n * n {
            return None;
        } else {
            edges.push((other, current));
        }
    }
    Some((n, edges))
}
