//! Files of graphs.

use std::path::Path;

use super::edge_list::EdgeList;
use super::{Graph, MAX_FILE_BYTES, graph6};
use crate::error::{Result, refuse};
use crate::files::read_text;

pub(super) fn load(argument: &str) -> Result<Vec<Graph>> {
    match argument.parse() {
        Err(_) if Path::new(argument).exists() => read(Path::new(argument)),
        parsed => parsed.map(|graph| vec![graph]),
    }
}

pub(super) fn read(path: &Path) -> Result<Vec<Graph>> {
    let text = read_text(path, MAX_FILE_BYTES)?;
    if !text.trim().contains([' ', '\t']) {
        return text.split_whitespace().map(graph6::decode).collect();
    }
    let mut list = EdgeList::default();
    for line in text.lines() {
        match line.split_whitespace().collect::<Vec<_>>()[..] {
            [] => {}
            [u, v] => list.add(u, v)?,
            _ => refuse!("{line} is not an edge"),
        }
    }
    Ok(vec![list.finish()?])
}
