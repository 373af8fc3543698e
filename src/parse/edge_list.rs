//! Edges between labels.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::label::{is_missing_value, key};
use crate::error::{Result, quoted, refuse};
use crate::spec::{Graph, check_order};

/// Collects edges between labels. The vertices are the labels that are mentioned.
#[derive(Default)]
pub(super) struct EdgeList {
    /// The vertex of each label's key.
    index: FxHashMap<String, usize>,
    labels: Vec<String>,
    edges: FxHashSet<(usize, usize)>,
}

impl EdgeList {
    /// Gives the ends, for [`label`](Self::label).
    pub fn add(&mut self, u: &str, v: &str) -> Result<[usize; 2]> {
        let edge = (self.vertex(u)?, self.vertex(v)?);
        if edge.0 == edge.1 {
            let u = quoted(u);
            refuse!("there is a loop at vertex {u}; graphs must be simple");
        }
        self.edges.insert(edge);
        Ok(edge.into())
    }

    /// The vertex as it was first spelled.
    pub fn label(&self, vertex: usize) -> &str {
        &self.labels[vertex]
    }

    pub fn vertex(&mut self, label: &str) -> Result<usize> {
        if is_missing_value(label) {
            refuse!("{} marks a missing value, not a vertex", quoted(label));
        }
        // Spreadsheets turn 1 into 1.0, and NumPy into 1.000e+00.
        let is_whole = |x: &f64| label.contains(['.', '+']) && x.fract() == 0.0 && x.abs() < 1e15;
        let whole = label.parse().ok().filter(is_whole).map(|x| x.to_string());
        let label = whole.as_deref().unwrap_or(label);
        let key = key(label);
        if let Some(&vertex) = self.index.get(&key) {
            return Ok(vertex);
        }
        let vertex = self.index.len();
        check_order(vertex + 1)?;
        self.index.insert(key, vertex);
        self.labels.push(label.to_owned());
        Ok(vertex)
    }

    /// Numbers come first, by size, and then words in the order of their first mention.
    pub fn finish(&self) -> Result<Graph> {
        let rank = |label: &str| label.parse().unwrap_or(u64::MAX);
        let sorted = (self.labels.iter().cloned().zip(0usize..))
            .sorted_by_key(|(label, seen)| (rank(label), *seen));
        let (labels, seen): (Vec<_>, Vec<_>) = sorted.unzip();
        let mut spellings = FxHashMap::default();
        for label in &labels {
            if let Some(other) = spellings.insert(likeness(label), label) {
                let (a, b) = (quoted(other), quoted(label));
                refuse!("{a} and {b} may be one vertex or two; spell them alike, or apart");
            }
        }
        let mut place = vec![0; labels.len()];
        for (vertex, seen) in seen.into_iter().enumerate() {
            place[seen] = vertex;
        }
        let edges = self.edges.iter().map(|&(u, v)| (place[u], place[v]));
        Graph::labelled(labels, edges)
    }
}

/// Equal for labels that are probably one vertex: `1`, `01` and `1:`, or `Oslo` and `oslo.`.
/// Short labels such as `a1` and `A1` are different on purpose.
fn likeness(label: &str) -> String {
    let label = &key(label.trim_end_matches([':', '.']));
    match label.parse::<u64>() {
        Ok(number) => number.to_string(),
        Err(_) if label.matches(char::is_alphabetic).count() < 3 => label.to_owned(),
        Err(_) => label.to_lowercase(),
    }
}
