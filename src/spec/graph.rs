//! Simple graphs with labelled vertices.

use std::fmt;
use std::sync::Arc;

use itertools::Itertools;

use super::limits::check_order;
use crate::error::{Result, quoted, refuse};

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
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Graph {
    /// A text that parses back to this graph.
    pub(super) name: Option<String>,
    /// The rows of a table share these.
    labels: Arc<[String]>,
    edges: Arc<[(usize, usize)]>,
}

impl Graph {
    /// The graph on the vertices `0..vertices` with these edges. A repeated edge counts once.
    pub fn new(vertices: usize, edges: impl IntoIterator<Item = (usize, usize)>) -> Result<Self> {
        check_order(vertices)?;
        Self::labelled((0..vertices).map(|v| v.to_string()).collect(), edges)
    }

    /// The graph with one vertex for each label. An edge gives the places of its ends in `labels`.
    ///
    /// ```
    /// let labels = ["elm", "oak", "fir"].map(String::from).to_vec();
    /// let path = cbsolve::Graph::labelled(labels, [(0, 1), (1, 2)])?;
    /// assert_eq!(path.to_string(), "elm-oak,oak-fir");
    /// # Ok::<(), cbsolve::Error>(())
    /// ```
    pub fn labelled(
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
                let order = labels.len();
                refuse!("the edge {u}-{v} leaves a graph on {order} vertices");
            } else if u == v {
                let u = quoted(&labels[u]);
                refuse!("there is a loop at vertex {u}; graphs must be simple");
            }
        }
        edges.sort_unstable();
        edges.dedup();
        Ok(Self {
            name: None,
            labels: labels.into(),
            edges: edges.into(),
        })
    }

    pub(crate) fn named(mut self, name: String) -> Self {
        self.name = Some(name);
        self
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
    pub(crate) fn weight(&self) -> usize {
        self.labels.len() + self.edges.len()
    }

    /// The graph in graph6, without a prefix or a line end.
    pub fn to_graph6(&self) -> String {
        let n = self.vertices();
        let size = match n {
            0..63 => vec![n],
            _ => vec![63, n >> 12, n >> 6 & 63, n & 63],
        };
        let pairs = (0..n).flat_map(|v| (0..v).map(move |u| (u, v)));
        let chunks = pairs.map(|(u, v)| self.has_edge(u, v)).chunks(6);
        let body = chunks.into_iter().map(|bits| {
            let bits = bits.pad_using(6, |_| false);
            bits.fold(0, |sum, bit| 2 * sum + usize::from(bit))
        });
        let letter = |sextet| char::from(sextet as u8 + 63);
        size.into_iter().chain(body).map(letter).collect()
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
                let name =
                    |&(u, v): &(usize, usize)| format!("{}-{}", self.labels[u], self.labels[v]);
                f.write_str(&self.edges.iter().map(name).join(","))
            }
        }
    }
}

/// Whether `text` can stand in a sentence or a list without being taken for part of it.
pub(super) fn is_word(text: &str) -> bool {
    !text.is_empty() && text.chars().all(|c| c.is_alphanumeric() || c == '_')
}
