//! Maker-Breaker on the vertices of a full rooted tree, with root-to-leaf paths as targets.
//!
//! Maker wins exactly when each vertex has more children than Breaker claims in a turn.

use std::iter::successors;

use cbsolve::{Bias, Error, Game, Hypergraph, Solver};

/// Vertices are numbered level by level, so the parent of `v` is `(v - 1) / children`.
fn tree(children: usize, height: u32) -> Result<Hypergraph, Error> {
    let inner: usize = (0..height).map(|level| children.pow(level)).sum();
    let vertices = inner + children.pow(height);
    let path = |leaf| successors(Some(leaf), |v: &usize| Some(v.checked_sub(1)? / children));
    let paths: Vec<Vec<usize>> = (inner..vertices).map(|leaf| path(leaf).collect()).collect();
    Hypergraph::new(
        (0..vertices).map(|v| format!("v{v}")).collect(),
        &paths,
        &[],
    )
}

fn main() -> Result<(), Error> {
    for (children, breaker) in [(2, 1), (2, 2), (3, 2), (3, 3)] {
        let bias = Bias::new(1, breaker)?;
        let game = Game::builder()
            .hypergraph(tree(children, 2)?)
            .bias(bias)
            .build()?;
        let maker_wins = Solver::new().solve(&game)?.value() == Some(1);
        let winner = if maker_wins { "Maker" } else { "Breaker" };
        println!("{children} children, bias {bias}: {winner} wins");
    }
    Ok(())
}
