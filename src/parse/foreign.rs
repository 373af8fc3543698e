//! Formats of graphs that are known by sight and not read. As an edge list, each would give
//! another graph.

use crate::error::{Result, refuse};

/// Refuses a file that opens with such a format. `top` is its first lines without comments.
pub(super) fn check(text: &str, top: &str) -> Result<()> {
    let top = top.trim_start().to_lowercase();
    let is_market = |line: &str| line.to_lowercase().contains("%matrixmarket");
    let tight: String = top.split_whitespace().collect();
    let is_gml = ["node[", "edge[", "graph[directed", "graph[]"].map(|mark| tight.contains(mark));
    let first_item = tight.split([',', '}']).next().unwrap_or_default();
    let (name, reader) = if text.lines().take(20).any(is_market) {
        ("Matrix Market", "scipy.io.mmread(FILE)")
    } else if top.starts_with('<') && top.contains("<gexf") {
        ("GEXF", "nx.read_gexf(FILE)")
    } else if top.starts_with("<?xml") || top.starts_with('<') && top.contains("<graph") {
        ("GraphML or other XML", "nx.read_graphml(FILE)")
    } else if opens_block(&top, '[') && is_gml.contains(&true) {
        ("GML", "nx.read_gml(FILE, label=\"id\")")
    } else if opens_block(&top, '{') {
        ("DOT", "nx.nx_pydot.read_dot(FILE)")
    } else if top.lines().any(|line| line.trim().starts_with("*vertices")) {
        ("Pajek", "nx.read_pajek(FILE)")
    } else if top.starts_with("leda.graph") {
        ("LEDA", "nx.read_leda(FILE)")
    } else if first_item.starts_with('{') && first_item.contains(':') {
        refuse!(
            "this is JSON or a dictionary, which is not read; write one edge a line, or one list \
             of neighbours as in 1: 2 3, or give a board with cells and targets as a game file"
        );
    } else {
        return Ok(());
    };
    refuse!(
        "this is {name}, which is not read; convert it to graph6 with NetworkX: \
         nx.write_graph6(nx.Graph({reader}), \"graph.g6\")"
    )
}

/// Whether a line starts with the keyword of a graph, and `bracket` follows after at most a name.
fn opens_block(top: &str, bracket: char) -> bool {
    let Some((before, after)) = top.split_once(bracket) else {
        return false;
    };
    let line = before.trim_end().lines().next_back().unwrap_or_default();
    let line = line.rsplit("*/").next().unwrap_or(line).trim();
    let line = line.strip_prefix("strict ").unwrap_or(line).trim_start();
    let (keyword, name) = line.split_once([' ', '\t', '"']).unwrap_or((line, ""));
    // `graph x {}` and `graph x {'weight': 1}` are edges as NetworkX writes them.
    let is_attributes = after.starts_with(['}', '\'']);
    ["graph", "digraph"].contains(&keyword)
        && !is_attributes
        && (line.ends_with('"') || !name.trim().contains(' '))
}
