//! A graph or a pattern as it is typed.

use std::str::FromStr;

use super::text::fold;
use super::{graph_name, graph6, inline};
use crate::error::{Error, Result};
use crate::spec::{FAMILIES, FamilyWeight, Graph, Pattern};

impl FromStr for Graph {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let text = text.trim();
        if let Some((prefix, code)) = text.split_once(':')
            && ["g6", "s6"].contains(&prefix.trim().to_lowercase().as_str())
        {
            return graph6::decode(code.trim());
        }
        match graph_name::parse(text)? {
            Some(graph) => Ok(graph),
            None if inline::is_inline(text) => inline::parse_inline(text),
            None => Err(graph_name::unknown(text)),
        }
    }
}

impl Pattern {
    /// The patterns in a list such as `{C3, C4}`, if all are names.
    pub(super) fn names(list: &str) -> Option<Result<Vec<Self>>> {
        // The comma in `K2,3` parts no names.
        let is_size = |piece: &str| fold(piece).chars().all(|c| c.is_ascii_digit());
        let pieces: Vec<&str> = list.split(',').collect();
        let name = |pieces: &[&str]| {
            let name = pieces.join(",");
            Self::family(&name).or_else(|| graph_name::parse(&name).ok()?.map(Self::Graph))
        };
        let mut weight = FamilyWeight::default();
        let mut weighed = |pattern| weight.add(&pattern).map(|()| pattern);
        let names = pieces.chunk_by(|_, next| is_size(next)).map(name);
        let patterns = names.map(|name| name.map(&mut weighed).transpose());
        patterns.collect::<Result<Option<_>>>().transpose()
    }

    fn family(text: &str) -> Option<Self> {
        let singular = |name| {
            fold(name)
                .trim_end_matches('s')
                .replace("hamiltonian", "hamilton")
        };
        let typed = singular(text);
        let found = FAMILIES.iter().find(|(name, _)| singular(name) == typed);
        found.map(|(_, family)| family.clone())
    }
}

impl FromStr for Pattern {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::family(text).map_or_else(|| text.parse().map(Self::Graph), Ok)
    }
}
