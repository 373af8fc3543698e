//! Leaving out the rows that tell nothing.

use super::games::Table;
use crate::arithmetic::gcd;
use crate::budget::{Budget, PollCounter};
use crate::error::Result;
use crate::game::{Model, cell_set};
use crate::spec::{Cell, Game, Graph, MAX_VERTICES, Pattern, Rules};

/// Whether there are counted graphs, and none can ever count.
fn is_trivial(game: &Game) -> Result<bool> {
    let (Some(n), [_, ..]) = (game.n(), game.counted()) else {
        return Ok(false);
    };
    let (budget, order) = (Budget::default(), n.min(MAX_VERTICES));
    let holds_forbidden = |graph: &Graph| -> Result<bool> {
        // Under own-ban the players may share a copy that neither could hold alone. On a larger
        // board a spanning pattern is another graph.
        let is_fixed = |pattern: &Pattern| n == order || matches!(pattern, Pattern::Graph(_));
        if game.rules() == Rules::OwnBan || graph.vertices() > order {
            return Ok(false);
        }
        let edge = Graph::new(2, [(0, 1)])?;
        let mut board = Game::builder().n(order).count(edge.into());
        (board.forbid).extend(game.forbidden().iter().filter(|f| is_fixed(f)).cloned());
        let model = Model::try_new(&board.build()?, &budget)?;
        let edges = Vec::from_iter(graph.edges().iter().map(|&(u, v)| Cell::edge(u, v)));
        let poll = &mut PollCounter::new(&budget);
        Ok(model.forbidden().try_any_within(&cell_set(&edges), poll)?)
    };
    for pattern in game.counted() {
        match pattern {
            Pattern::Graph(graph) if graph.vertices() > n || holds_forbidden(graph)? => {}
            _ => return Ok(false),
        }
    }
    Ok(true)
}

impl Table {
    /// Leaves out the games in which each counted graph contains a forbidden one, or has more
    /// vertices than the board.
    pub fn nontrivial(mut self) -> Result<Self> {
        for entry in std::mem::take(&mut self.entries) {
            if !is_trivial(&entry.game)? {
                self.entries.push(entry);
            }
        }
        Ok(self)
    }

    /// Leaves out the equations whose coefficients and constant have a common factor.
    pub fn coprime(mut self) -> Self {
        self.entries.retain(|entry| {
            entry.game.equation().is_none_or(|equation| {
                let coefficients = equation.coefficients().iter().copied();
                coefficients.fold(equation.constant(), gcd) == 1
            })
        });
        self
    }
}
