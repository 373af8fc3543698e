//! How a plain proof spells lists of vertices and of edges.

use std::fmt::{self, Display};

use itertools::Itertools;

use crate::certificate::StatedSet;
use crate::graph::ends;

/// An empty list, the identity, or no move.
pub(super) const NOTHING: &str = ".";

/// Rising neighbours in a list, from the first to the last.
struct Run(usize, usize);

impl Display for Run {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self(first, last) if first == last => write!(f, "{first}"),
            Self(first, last) => write!(f, "{first}:{last}"),
        }
    }
}

fn runs(vertices: impl Iterator<Item = usize>) -> impl Iterator<Item = Run> {
    let join = |run: Run, next: Run| match next.0 == run.1 + 1 {
        true => Ok(Run(run.0, next.1)),
        false => Err((run, next)),
    };
    vertices.map(|v| Run(v, v)).coalesce(join)
}

fn list(mut items: impl Iterator<Item = impl Display>, separator: &str) -> String {
    match items.join(separator) {
        text if text.is_empty() => NOTHING.to_owned(),
        text => text,
    }
}

/// A list of vertices in the order given, such as a permutation.
pub(super) fn vertices(vertices: impl IntoIterator<Item = usize>) -> String {
    list(runs(vertices.into_iter()), ",")
}

pub(super) fn edges(edges: impl IntoIterator<Item = (usize, usize)>) -> String {
    let sorted = edges.into_iter().map(|(u, v)| (u.min(v), u.max(v)));
    let sorted = sorted.sorted().collect_vec();
    let stars = sorted.chunk_by(|a, b| a.0 == b.0).flat_map(|star| {
        runs(star.iter().map(|edge| edge.1)).map(|run| format!("{}-{run}", star[0].0))
    });
    list(stars, ",")
}

pub(super) fn cells(cells: &StatedSet) -> String {
    edges(cells.iter().map(ends))
}

/// A pattern, with each edge in full.
pub(super) fn pattern(edges: &[(usize, usize)]) -> String {
    edges.iter().map(|(u, v)| format!("{u}-{v}")).join(",")
}

/// Classes of twins. One of a single vertex says nothing, and is left out.
pub(super) fn twins(classes: impl IntoIterator<Item = Vec<usize>>) -> String {
    let classes = classes.into_iter().filter(|class| class.len() > 1);
    list(classes.map(vertices), "/")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn runs_are_joined_and_nothing_is_a_dot() {
        assert_eq!(vertices([2, 3, 4, 0, 1, 6]), "2:4,0:1,6");
        assert_eq!(edges([(3, 0), (0, 2), (1, 4), (0, 5)]), "0-2:3,0-5,1-4");
        assert_eq!(twins([vec![0], vec![1, 2], vec![3, 5]]), "1:2/3,5");
        assert_eq!([vertices([]), edges([]), twins([vec![7]])], ["."; 3]);
    }
}
