//! Every connected graph of a small order, for surveys.

use itertools::Itertools;

use super::labeller::Labeller;
use super::rows::{all_vertices, reach};
use crate::error::{Result, refuse};
use crate::spec::Graph;

/// Every set of edges is tried, which takes too long beyond this.
const MOST_VERTICES: usize = 6;

impl Graph {
    /// Each connected graph on 2 to 6 vertices, up to isomorphism, with the fewest edges first.
    pub fn connected(order: usize) -> Result<Vec<Self>> {
        if !(2..=MOST_VERTICES).contains(&order) {
            refuse!(
                "connected graphs are listed on 2 to {MOST_VERTICES} vertices; give others in a file"
            );
        }
        let mut labeller = Labeller::default();
        let graphs = (0..order).tuple_combinations().powerset();
        let connected = graphs.filter_map(|edges| {
            let mut rows = vec![0; order];
            for &(u, v) in &edges {
                rows[u] |= 1 << v;
                rows[v] |= 1 << u;
            }
            let all = all_vertices(order);
            (reach(&rows, 1, all) == all).then_some((rows, edges))
        });
        let classes = connected.unique_by(|(rows, edges)| {
            let to = labeller.label(&[rows]).canonical;
            let image = |&(u, v): &(usize, usize)| (to[u].min(to[v]), to[u].max(to[v]));
            edges.iter().map(image).sorted().collect_vec()
        });
        classes.map(|(_, edges)| Self::new(order, edges)).collect()
    }
}
