//! Bounds on positions, proved move by move.

use super::flaw::{Checked, Flaw, require};
use super::settled::Judge;
use super::{Checker, facts};
use crate::certificate::{Bound, Branch, CellSet, Citation, Node, NodeReason, Permutation, State};
use crate::spec::Player;

impl Checker {
    pub(super) fn node(&self, node: &Node) -> Checked<facts::Node> {
        let (state, bound) = (self.referee.admit(&node.state)?, node.bound);
        match &node.reason {
            NodeReason::Settled => {
                let settled = Judge::new(&self.referee, &state).settles(&state, bound)?;
                require(settled, Flaw::Unsettled)
            }
            NodeReason::Moves {
                symmetries,
                branches,
            } => self.moves(&state, bound, symmetries, branches),
            NodeReason::Same(citation) => self.cite(&state, bound, citation),
            NodeReason::Plans { link, plans } => self.by_plans(&state, bound, *link, plans),
            NodeReason::Refutation { link, refutation } => {
                self.by_refutation(&state, bound, *link, *refutation)
            }
            NodeReason::WidePlans(plans) => self.by_wide_plans(&state, bound, plans),
            NodeReason::WideRefutation(refutation) => {
                self.by_wide_refutation(&state, bound, *refutation)
            }
        }?;
        Ok(facts::Node { state, bound })
    }

    fn moves(
        &self,
        state: &State,
        bound: Bound,
        symmetries: &[Permutation],
        branches: &[Branch],
    ) -> Checked {
        let moves = self.referee.moves(state)?;
        require(!moves.is_empty(), Flaw::GameOver)?;
        let mut judge = Judge::new(&self.referee, state);
        for Branch { cell, next } in branches {
            self.board().effort.spend(64)?;
            let is_legal = cell.map_or(moves.may_end_turn, |cell| moves.cells.contains(cell));
            require(is_legal, Flaw::IllegalMove)?;
            let after = self.referee.play(state, *cell)?;
            match next {
                Some(citation) => self.cite(&after, bound, citation)?,
                None => require(judge.settles(&after, bound)?, Flaw::Unsettled)?,
            }
        }
        let favoured = match bound {
            Bound::AtLeast(_) => Player::Red,
            Bound::Below(_) => Player::Blue,
        };
        if self.referee.mover(state.clock) == Some(favoured) {
            return require(
                branches.len() == 1 && symmetries.is_empty(),
                Flaw::NotOneMove,
            );
        }
        let ends_turn = branches.iter().any(|branch| branch.cell.is_none());
        require(ends_turn || !moves.may_end_turn, Flaw::UnansweredEnd)?;
        let listed = branches.iter().filter_map(|branch| branch.cell).collect();
        self.cover(state, &(&moves.cells - &listed), &listed, symmetries)
    }

    /// Each cell of `others` must be the image of a `listed` one under symmetries of the position.
    fn cover(
        &self,
        state: &State,
        others: &CellSet,
        listed: &CellSet,
        symmetries: &[Permutation],
    ) -> Checked {
        let sets = [&state.red, &state.blue, &state.free];
        let mut generators = Vec::new();
        for symmetry in symmetries {
            self.board().effort.spend(64 + self.board().all.end())?;
            let generator = self.board().relabelling(symmetry)?;
            require(generator.preserves(&sets), Flaw::NoSymmetry)?;
            generators.push(generator);
        }
        if others.is_empty() {
            return Ok(());
        }
        let twins = self.board().twins(&sets);
        let mut covered: CellSet = listed.iter().map(|cell| twins.least(cell)).collect();
        let mut fresh: Vec<_> = covered.iter().collect();
        while let Some(cell) = fresh.pop() {
            for image in generators.iter().map(|g| twins.least(g.cell(cell))) {
                if !covered.contains(image) {
                    covered.insert(image);
                    fresh.push(image);
                }
            }
        }
        let missed = others
            .iter()
            .find(|&cell| !covered.contains(twins.least(cell)));
        missed.map_or(Ok(()), |cell| Err(Flaw::Unanswered(cell)))
    }

    /// The cited node must give `bound` for `state`.
    fn cite(&self, state: &State, bound: Bound, citation: &Citation) -> Checked {
        let cited = self.facts.get(citation.node)?;
        let implies = match (cited.bound, bound) {
            (Bound::AtLeast(proved), Bound::AtLeast(wanted)) => proved >= wanted,
            (Bound::Below(proved), Bound::Below(wanted)) => proved <= wanted,
            _ => false,
        };
        require(implies, Flaw::WeakBound)?;
        self.same_position(state, &citation.permutation, &cited.state)
    }

    /// `cited` must be `state` relabelled, less some free cells that are out of play (facts 1, 3).
    pub(super) fn same_position(
        &self,
        state: &State,
        permutation: &Permutation,
        cited: &State,
    ) -> Checked {
        let back = self.board().relabelling(permutation)?.inverse();
        let free = back.set(&cited.free);
        let matches = cited.clock == state.clock
            && back.set(&cited.red) == state.red
            && back.set(&cited.blue) == state.blue
            && free.is_subset(&state.free);
        require(matches, Flaw::OtherPosition)?;
        let lost = self.referee.in_play(state, &(&state.free - &free))?;
        let first = lost.iter().next();
        first.map_or(Ok(()), |cell| Err(Flaw::DroppedMove(cell)))
    }
}
