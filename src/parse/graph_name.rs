//! Graphs by name.

use itertools::Itertools;

use super::text::{fold, nearest, plain};
use crate::error::{Error, Result, quoted, refuse};
use crate::spec::{FAMILIES, Graph, check_order};

/// Each graph's edges, as pairs of digits.
const SPORADIC: [(&str, &str); 6] = [
    ("triangle", "01 02 12"),
    ("claw", "01 02 03"),
    ("paw", "01 02 12 23"),
    ("diamond", "01 02 12 13 23"),
    ("bowtie", "01 02 12 23 24 34"),
    ("petersen", "01 12 23 34 04 05 16 27 38 49 57 79 69 68 58"),
];

/// The graph that `text` names, or `None` if it does not have the shape of a name.
pub(super) fn parse(text: &str) -> Result<Option<Graph>> {
    let folded = fold(text).replace(['*', '(', ')'], "");
    let name = folded.trim_start_matches(|c: char| c.is_ascii_digit());
    let copies = &folded[..folded.len() - name.len()];
    let word = name.strip_suffix("graph").unwrap_or(name);
    let single = if let Some(&(name, edges)) = SPORADIC.iter().find(|(name, _)| *name == word) {
        let ends = edges.chars().filter_map(|c| Some(c.to_digit(10)? as usize));
        let vertices = ends.clone().max().map_or(0, |last| last + 1);
        Graph::new(vertices, ends.tuples())?.named(name.to_owned())
    } else {
        // `k-4` is an edge, and `K2 3` is not K23.
        let typed = plain(text);
        let is_joined = |digits: &str| digits.is_empty() || typed.contains(digits);
        if typed.contains('-') || !name.split(|c: char| !c.is_ascii_digit()).all(is_joined) {
            return Ok(None);
        }
        match series(name)? {
            Some(graph) => graph,
            None => return Ok(None),
        }
    };
    if copies.is_empty() {
        return Ok(Some(single));
    }
    let (copies, order) = (number(copies), single.vertices());
    check_order(copies.saturating_mul(order))?;
    let edges = (0..copies).cartesian_product(single.edges());
    let edges = edges.map(|(copy, (u, v))| (copy * order + u, copy * order + v));
    let graph = Graph::new(copies * order, edges)?;
    Ok(Some(graph.named(format!("{copies}{single}"))))
}

/// Digits as a number. One that overflows is as good as any other that is too large.
fn number(digits: &str) -> usize {
    digits.parse().unwrap_or(usize::MAX)
}

/// A letter followed by sizes, such as `p5` or `k2,3`.
fn series(name: &str) -> Result<Option<Graph>> {
    let Some((letter, sizes)) = name.split_at_checked(1) else {
        return Ok(None);
    };
    let is_number = |size: &str| !size.is_empty() && size.bytes().all(|b| b.is_ascii_digit());
    if !"kpcsm".contains(letter) || !sizes.split(',').all(is_number) {
        return Ok(None);
    }
    let sizes = sizes.split(',').map(number).collect_vec();
    let add = |sum: usize, &size| sum.saturating_add(size);
    check_order(sizes.iter().fold(sizes.len() - 1, add))?;
    let name = format!("{}{}", letter.to_uppercase(), sizes.iter().join(","));
    let graph = match (letter, &sizes[..]) {
        ("c", &[0..=2]) => refuse!("there is no graph {name}: a cycle has at least 3 vertices"),
        _ if sizes.contains(&0) => refuse!("there is no graph {name}: sizes start at 1"),
        ("k", &[n]) => Graph::new(n, (0..n).tuple_combinations()),
        ("p", &[n]) => Graph::new(n, (0..n).tuple_windows()),
        ("c", &[n]) => Graph::new(n, (0..n).circular_tuple_windows()),
        ("s", &[leaves]) => Graph::new(leaves + 1, (1..=leaves).map(|leaf| (0, leaf))),
        ("m", &[edges]) => Graph::new(2 * edges, (0..2 * edges).tuples()),
        ("k", _) => {
            let parts = sizes.iter().enumerate();
            let part = parts.flat_map(|(i, &size)| vec![i; size]).collect_vec();
            let pairs = (0..part.len()).tuple_combinations();
            Graph::new(part.len(), pairs.filter(|&(u, v)| part[u] != part[v]))
        }
        _ => return Ok(None),
    };
    Ok(Some(graph?.named(name)))
}

/// The name that `text` is most likely a slip for.
fn near_miss(text: &str) -> Option<String> {
    let folded = fold(text);
    if folded == "k4e" {
        return Some("diamond".to_owned());
    }
    let series = [
        ("path", "p"),
        ("cycle", "c"),
        ("star", "s"),
        ("clique", "k"),
        ("matching", "m"),
    ];
    let typed = text.trim().to_lowercase();
    let by_letter = series.iter().find_map(|&(word, letter)| {
        let is_hyphenated = typed.starts_with(&format!("{letter}-"));
        let size = folded.strip_prefix(word).or(folded.strip_suffix(word));
        let size: u16 = size.or(is_hyphenated.then(|| &folded[1..]))?.parse().ok()?;
        Some(format!("{}{size}", letter.to_uppercase()))
    });
    let families = FAMILIES.iter().map(|(name, _)| *name);
    let words = SPORADIC.iter().map(|(name, _)| *name).chain(families);
    by_letter.or_else(|| nearest(text, words).map(str::to_owned))
}

/// The error for a text that is no graph.
pub(super) fn unknown(text: &str) -> Error {
    let is_family = |name: &str| name.len() > 5 && fold(name) == fold(text);
    let hint = match near_miss(text) {
        Some(name) if is_family(&name) => "that is a family, and one graph is needed".into(),
        Some(name) => format!("did you mean {name}?"),
        None if super::graph6::decode(text).is_ok() => "for graph6, put g6: in front".into(),
        None => "give a name (K4, P5, C4, S3, K2,3, M2, 2K3, petersen), an edge list (0-1,1-2), \
                 g6:CODE or the path of a file"
            .into(),
    };
    Error::bad_input(format_args!("unknown graph {}; {hint}", quoted(text)))
}
