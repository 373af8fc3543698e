//! Simple graphs with labelled vertices.

use std::fmt;
use std::path::Path;
use std::str::FromStr;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::text::is_word;
use super::{edge_list, graph_file, graph_name, graph6};
use crate::error::{Error, Result, quoted, refuse};

/// The most vertices in a graph. A pattern may be larger than any board.
pub(super) const MAX_ORDER: usize = 1000;

/// A simple graph.
///
/// It parses from a name (`K4`, `P5`, `C4`, `S3`, `K2,3`, `M2`, `2K3`, `petersen`), from an edge
/// list (`0-1,1-2`) or from `g6:` followed by graph6 or sparse6. `P5` has five vertices and `S3`
/// has three leaves.
///
/// ```
/// let path: cbsolve::Graph = "P_4".parse()?;
/// assert_eq!(path.edges(), [(0, 1), (1, 2), (2, 3)]);
/// assert_eq!(path.to_string(), "P4");
/// # Ok::<(), cbsolve::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(into = "Record", try_from = "Record")]
pub struct Graph {
    /// A text that parses back to this graph.
    name: Option<String>,
    labels: Vec<String>,
    edges: Vec<(usize, usize)>,
}

impl Graph {
    /// The graph on the vertices `0..vertices` with these edges. A repeated edge counts once.
    pub fn new(vertices: usize, edges: impl IntoIterator<Item = (usize, usize)>) -> Result<Self> {
        check_order(vertices)?;
        Self::labelled((0..vertices).map(|v| v.to_string()).collect(), edges)
    }

    pub(super) fn labelled(
        labels: Vec<String>,
        edges: impl IntoIterator<Item = (usize, usize)>,
    ) -> Result<Self> {
        check_order(labels.len())?;
        if let Some(label) = labels.iter().duplicates().next() {
            refuse!("two vertices are called {}", quoted(label));
        }
        let mut edges = (edges.into_iter().map(|(u, v)| (u.min(v), u.max(v)))).collect_vec();
        for &(u, v) in &edges {
            if v >= labels.len() {
                refuse!(
                    "the edge {u}-{v} leaves a graph on {} vertices",
                    labels.len()
                );
            } else if u == v {
                refuse!(
                    "there is a loop at vertex {}; graphs must be simple",
                    quoted(&labels[u])
                );
            }
        }
        edges.sort_unstable();
        edges.dedup();
        Ok(Self {
            name: None,
            labels,
            edges,
        })
    }

    pub(super) fn named(self, name: String) -> Self {
        Self {
            name: Some(name),
            ..self
        }
    }

    /// Every graph in a file that holds an edge list, DIMACS, graph6 or sparse6.
    pub fn read(path: impl AsRef<Path>) -> Result<Vec<Self>> {
        graph_file::read(path.as_ref())
    }

    /// The graph that `argument` spells or else, if it is a path, the graphs in that file.
    pub fn load(argument: &str) -> Result<Vec<Self>> {
        graph_file::load(argument)
    }

    /// The number of vertices, isolated ones included.
    pub fn vertices(&self) -> usize {
        self.labels.len()
    }

    /// The edges `(u, v)` with `u < v`, sorted. Vertices are numbered from 0.
    pub fn edges(&self) -> &[(usize, usize)] {
        &self.edges
    }

    /// What the input called each vertex.
    pub fn labels(&self) -> &[String] {
        &self.labels
    }

    pub(crate) fn has_edge(&self, u: usize, v: usize) -> bool {
        self.edges.binary_search(&(u.min(v), u.max(v))).is_ok()
    }

    /// Vertices and edges together, as a measure of the memory that it takes.
    pub(super) fn weight(&self) -> usize {
        self.labels.len() + self.edges.len()
    }

    /// The graph in graph6, without a prefix or a line end.
    pub fn to_graph6(&self) -> String {
        graph6::encode(self)
    }
}

pub(super) fn check_order(vertices: usize) -> Result<()> {
    if vertices > MAX_ORDER {
        return Err(Error::too_large(format_args!(
            "the graph is too large: the limit is {MAX_ORDER} vertices"
        )));
    }
    Ok(())
}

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
            None if edge_list::is_inline(text) => edge_list::parse_inline(text),
            None => Err(graph_name::unknown(text)),
        }
    }
}

impl fmt::Display for Graph {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mentioned = self.edges.iter().flat_map(|&(u, v)| [u, v]).unique();
        // A label such as `1,1-2` would make the list read as another graph.
        let is_listable = || {
            self.edges.len() <= 15
                && mentioned.count() == self.vertices().max(1)
                && self.labels.iter().all(|label| is_word(label))
        };
        match &self.name {
            Some(name) => f.write_str(name),
            None if !is_listable() => write!(f, "g6:{}", self.to_graph6()),
            None => {
                let edges = self.edges.iter().format_with(",", |&(u, v), write| {
                    write(&format_args!("{}-{}", self.labels[u], self.labels[v]))
                });
                write!(f, "{edges}")
            }
        }
    }
}

/// A graph in JSON: its name if it has one, or else its labels and edges.
#[derive(Serialize, Deserialize)]
#[serde(untagged, expecting = "a graph's name, or its vertices and edges")]
pub(super) enum Record {
    Name(String),
    Listed {
        vertices: Vec<String>,
        edges: Vec<(usize, usize)>,
    },
}

impl From<Graph> for Record {
    fn from(
        Graph {
            name,
            labels: vertices,
            edges,
        }: Graph,
    ) -> Self {
        name.map_or(Self::Listed { vertices, edges }, Self::Name)
    }
}

impl TryFrom<Record> for Graph {
    type Error = Error;

    fn try_from(record: Record) -> Result<Self> {
        match record {
            Record::Name(name) => name.parse(),
            Record::Listed { vertices, edges } => Self::labelled(vertices, edges),
        }
    }
}
