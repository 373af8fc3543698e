//! What is counted or forbidden on a graph board.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::graph::{Graph, Record};
use super::graph_name;
use super::text::fold;
use crate::error::{Error, Result};

/// A graph, or a family of graphs that grows with the board.
///
/// A copy is a subgraph, not an induced one, and is counted once per edge set.
/// It parses from anything that a [`Graph`] does, or from a name such as `hamilton-cycle`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(into = "Record", try_from = "Record")]
#[non_exhaustive]
pub enum Pattern {
    /// One graph. Its isolated vertices only ask that the board have enough vertices.
    Graph(Graph),
    /// A cycle through every vertex of the board.
    HamiltonCycle,
    /// A path through every vertex of the board.
    HamiltonPath,
    /// A matching that covers every vertex. A board of odd order has none.
    PerfectMatching,
    /// A tree on every vertex of the board.
    SpanningTree,
    /// A cycle of any length.
    Cycles,
    /// A cycle of odd length.
    OddCycles,
}

pub(super) const FAMILIES: &[(&str, Pattern)] = &[
    ("hamilton-cycle", Pattern::HamiltonCycle),
    ("hamilton-path", Pattern::HamiltonPath),
    ("perfect-matching", Pattern::PerfectMatching),
    ("spanning-tree", Pattern::SpanningTree),
    ("cycles", Pattern::Cycles),
    ("odd-cycles", Pattern::OddCycles),
];

impl Pattern {
    /// The pattern that `argument` spells, the names in a list such as `{C3, C4}`, or else, if
    /// it is a path, the graphs in that file.
    pub fn load(argument: &str) -> Result<Vec<Self>> {
        match Self::names(argument) {
            Some(patterns) => Ok(patterns),
            None => Ok(Graph::load(argument)?
                .into_iter()
                .map(Self::Graph)
                .collect()),
        }
    }

    fn names(list: &str) -> Option<Vec<Self>> {
        // The comma in `K2,3` parts no names.
        let is_size = |piece: &str| fold(piece).chars().all(|c| c.is_ascii_digit());
        let pieces: Vec<&str> = list.split(',').collect();
        let name = |pieces: &[&str]| {
            let name = pieces.join(",");
            Self::family(&name).or_else(|| graph_name::parse(&name).ok()?.map(Self::Graph))
        };
        pieces.chunk_by(|_, next| is_size(next)).map(name).collect()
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

/// The vertices and edges of a family so far.
#[derive(Default)]
pub(super) struct FamilyWeight(usize);

impl FamilyWeight {
    const MOST: usize = 2_000_000;

    pub(super) fn add(&mut self, pattern: &Pattern) -> Result<()> {
        self.0 += match pattern {
            Pattern::Graph(graph) => graph.weight(),
            _ => 1,
        };
        if self.0 > Self::MOST {
            return Err(Error::too_large(format_args!(
                "the family is too large: the limit is {} vertices and edges in all",
                Self::MOST
            )));
        }
        Ok(())
    }
}

impl From<Graph> for Pattern {
    fn from(graph: Graph) -> Self {
        Self::Graph(graph)
    }
}

impl FromStr for Pattern {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::family(text).map_or_else(|| text.parse().map(Self::Graph), Ok)
    }
}

impl fmt::Display for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Self::Graph(graph) = self {
            return graph.fmt(f);
        }
        let mut names = FAMILIES.iter().filter(|(_, family)| family == self);
        names.try_for_each(|(name, _)| f.write_str(name))
    }
}

impl From<Pattern> for Record {
    fn from(pattern: Pattern) -> Self {
        match pattern {
            Pattern::Graph(graph) => graph.into(),
            family => Self::Name(family.to_string()),
        }
    }
}

impl TryFrom<Record> for Pattern {
    type Error = Error;

    fn try_from(record: Record) -> Result<Self> {
        match record {
            Record::Name(name) => name.parse(),
            listed => listed.try_into().map(Self::Graph),
        }
    }
}
