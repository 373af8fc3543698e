//! Bounds on positions, proved move by move.

use super::checker::Checker;
use super::facts;
use super::flaw::{Checked, Flaw, require, require_none};
use super::settled::Judge;
use crate::bounds::Verdict;
use crate::certificate::{
    Branch, Citation, Clock, Node, NodeReason, Permutation, State, StatedSet,
};
use crate::spec::{Player, Rules};

/// Which of two positions may have free cells in play that the other lacks.
enum Spare {
    None,
    /// The one that cites.
    Here,
    /// The cited one.
    There,
}

impl Checker {
    pub(super) fn node(&self, node: &Node) -> Checked<facts::NodeFact> {
        let (state, bound) = (self.referee.admit(&node.state)?, node.bound);
        let judge = Judge::new(&self.referee, &self.weights, &state);
        match &node.reason {
            NodeReason::Settled if self.referee.settles_by_count(&state, bound)? => Ok(()),
            NodeReason::Settled => require(judge.settles(&state, bound)?, Flaw::Unsettled),
            NodeReason::Moves {
                symmetries,
                branches,
            } => self.moves(&judge, &state, bound, symmetries, branches),
            NodeReason::Same(citation) => self.cite(&judge, &state, bound, citation),
            NodeReason::Plans { link, plans } => self.by_plans(&state, bound, *link, plans),
            NodeReason::Refutation { link, refutation } => {
                self.by_refutation(&state, bound, *link, *refutation)
            }
            NodeReason::RelevancePlans(plans) => self.by_relevance_plans(&state, bound, plans),
            NodeReason::RelevanceRefutation(refutation) => {
                self.by_relevance_refutation(&state, bound, *refutation)
            }
        }?;
        Ok(facts::NodeFact { state, bound })
    }

    fn moves(
        &self,
        judge: &Judge,
        state: &State,
        bound: Verdict,
        symmetries: &[Permutation],
        branches: &[Branch],
    ) -> Checked {
        let moves = self.referee.moves(state)?;
        require(!moves.is_empty(), Flaw::GameOver)?;
        for Branch { cell, next } in branches {
            self.board().effort.spend(64)?;
            let is_legal = cell.map_or(moves.may_end_turn, |cell| moves.cells.contains(cell));
            require(is_legal, Flaw::IllegalMove)?;
            let after = self.referee.play(state, *cell)?;
            match next {
                Some(citation) => self.cite(judge, &after, bound, citation)?,
                None => require(judge.settles(&after, bound)?, Flaw::Unsettled)?,
            }
        }
        let favoured = match bound {
            Verdict::AtLeast(_) => Player::Red,
            Verdict::Below(_) => Player::Blue,
        };
        if self.referee.mover(state.clock) == Some(favoured) {
            let is_one_move = branches.len() == 1 && symmetries.is_empty();
            return require(is_one_move, Flaw::NotOneMove);
        }
        let ends_turn = branches.iter().any(|branch| branch.cell.is_none());
        require(ends_turn || !moves.may_end_turn, Flaw::UnansweredEnd)?;
        let listed = branches.iter().filter_map(|branch| branch.cell).collect();
        let others = self.uncovered(state, &(&moves.cells - &listed), &listed, symmetries)?;
        let unanswered = judge.undominated(state, &others, &listed)?;
        require_none(&unanswered, Flaw::Unanswered)
    }

    /// The cells of `others` that no symmetry of the position takes a `listed` one to.
    fn uncovered(
        &self,
        state: &State,
        others: &StatedSet,
        listed: &StatedSet,
        symmetries: &[Permutation],
    ) -> Checked<StatedSet> {
        let sets = [&state.red, &state.blue, &state.free];
        let mut generators = Vec::new();
        for symmetry in symmetries {
            self.board().effort.spend(64 + self.board().all.end())?;
            let generator = self.board().relabelling(symmetry)?;
            require(generator.preserves(&sets), Flaw::NoSymmetry)?;
            generators.push(generator);
        }
        if others.is_empty() {
            return Ok(StatedSet::default());
        }
        let twins = self.board().twins(&sets);
        let mut covered: StatedSet = listed.iter().map(|cell| twins.least(cell)).collect();
        let mut fresh: Vec<_> = covered.iter().collect();
        while let Some(cell) = fresh.pop() {
            for image in generators.iter().map(|g| twins.least(g.cell(cell))) {
                if !covered.contains(image) {
                    covered.insert(image);
                    fresh.push(image);
                }
            }
        }
        Ok(twins.unlike(others, &covered))
    }

    /// The cited node must give `bound` for `state`.
    fn cite(&self, judge: &Judge, state: &State, bound: Verdict, citation: &Citation) -> Checked {
        let cited = self.facts.get(citation.node)?;
        require(self.keeps_time(state.clock, cited), Flaw::OtherPosition)?;
        let back = self.board().relabelling(&citation.permutation)?.inverse();
        let other = &cited.state;
        let [red, blue, free] = [&other.red, &other.blue, &other.free].map(|set| back.set(set));
        let clock = state.clock;
        let other = State {
            red,
            blue,
            free,
            clock,
        };
        let banked = match self.spare_cells(state, &other, bound)? {
            Spare::None => self.same_position(judge, state, &other)?,
            Spare::Here => {
                let fewer = State {
                    free: other.free.clone(),
                    ..state.clone()
                };
                self.same_position(judge, &fewer, &other)?
            }
            Spare::There => 0,
        };
        let implies = match (cited.bound, bound) {
            (Verdict::AtLeast(proved), Verdict::AtLeast(wanted)) => {
                proved.saturating_add(banked) >= wanted
            }
            (Verdict::Below(proved), Verdict::Below(wanted)) => {
                proved.saturating_add(banked) <= wanted
            }
            _ => false,
        };
        require(implies, Flaw::WeakBound)
    }

    /// Whether `cited` has this clock, or is a win for Red with fewer rounds (the haste fact).
    fn keeps_time(&self, clock: Clock, cited: &facts::NodeFact) -> bool {
        match (clock, cited.state.clock) {
            (own, other) if own == other => true,
            (Clock::Turn { rounds: own, .. }, Clock::Turn { mover, due, rounds }) => {
                let is_shorter = rounds.is_some_and(|fewer| own.is_none_or(|own| fewer < own));
                let rounds = own;
                let is_same_turn = clock == Clock::Turn { mover, due, rounds };
                let is_win = matches!(cited.bound, Verdict::AtLeast(_));
                self.referee.allows_haste() && is_win && is_same_turn && is_shorter
            }
            _ => false,
        }
    }

    /// The spare cell fact: Red's win holds with more free cells, and Blue's with fewer.
    fn spare_cells(&self, state: &State, cited: &State, bound: Verdict) -> Checked<Spare> {
        let applies = self.referee.blue_only_blocks() && self.referee.game.script().is_none();
        Ok(match (bound, cited.free.is_subset(&state.free)) {
            (Verdict::AtLeast(_), true) if applies => Spare::Here,
            (Verdict::Below(_), false) if applies => {
                let in_play = self.referee.in_play(state, &(&state.free - &cited.free))?;
                let is_same = cited.red == state.red && in_play.is_empty();
                require(is_same, Flaw::OtherPosition)?;
                Spare::There
            }
            _ => Spare::None,
        })
    }

    /// `cited` must be `state` less cells that no longer matter (the dead cell fact). Gives the
    /// amount by which the value of `state` is greater.
    fn same_position(&self, judge: &Judge, state: &State, cited: &State) -> Checked<u64> {
        require(cited.free.is_subset(&state.free), Flaw::OtherPosition)?;
        let spent = &cited.blue & &state.red;
        if !spent.is_empty() {
            let ceded = State {
                red: &state.red - &spent,
                blue: &state.blue | &spent,
                ..state.clone()
            };
            let banked = self.ceded(judge, state, &spent)?;
            return Ok(banked.saturating_add(self.same_position(judge, &ceded, cited)?));
        }
        let State {
            red, blue, free, ..
        } = cited;
        let in_play = self.referee.in_play(state, &(&state.free - free))?;
        let is_banned = !self.board().forbidden.is_empty();
        let mut whole = state.red.clone();
        if is_banned && !in_play.is_empty() {
            self.fills(state, free, &in_play)?;
            whole = &whole | &in_play;
        }
        let is_inside = red.is_subset(&whole) && blue.is_subset(&state.blue);
        require(is_inside, Flaw::OtherPosition)?;
        let dropped = &(&whole - red) | &(&state.blue - blue);
        if is_banned {
            return self.banked([&whole, &state.blue], &dropped, free);
        }
        // The idle cell fact.
        let dropped = &dropped | &in_play;
        if self.referee.game.rules().is_avoidance() {
            require_none(&in_play, Flaw::DroppedCell)?;
        }
        if !dropped.is_empty() {
            require_none(&(&dropped - &judge.idle(state)?), Flaw::DroppedCell)?;
        }
        Ok(0)
    }

    /// Red's cells of `spent` may count as Blue's (the spent cell fact). Gives the score that goes
    /// with them.
    fn ceded(&self, judge: &Judge, state: &State, spent: &StatedSet) -> Checked<u64> {
        let applies = self.referee.game.rules() == Rules::SharedBan;
        require(applies, Flaw::OtherPosition)?;
        require_none(&(spent & &judge.still_useful(state)?), Flaw::DroppedCell)?;
        let [all, kept] = [&state.red, &(&state.red - spent)]
            .map(|set| self.board().targets.count_in(set, u64::MAX));
        Ok(all? - kept?)
    }

    /// The cells of `filled` may count as held, when those of `free` are the others in play (the
    /// sure cell fact).
    fn fills(&self, state: &State, free: &StatedSet, filled: &StatedSet) -> Checked {
        let game = &self.referee.game;
        let applies = matches!(game.rules(), Rules::Saturation | Rules::LastMove)
            && [Player::Red, Player::Blue].map(|player| game.bias().of(player)) == [1, 1]
            && game.rounds().is_none()
            && filled.len().is_multiple_of(2);
        let reachable = &(&state.red | free) | filled;
        let forbidden = self.board().forbidden.within(&(reachable));
        for cell in filled.iter() {
            let is_sure = applies && !forbidden.completes(cell)?;
            require(is_sure, Flaw::DroppedCell(cell))?;
        }
        Ok(())
    }

    /// The held cells of `dropped` must be in no set that a cell of `free` could help to complete
    /// (the finished cell fact). Gives the score that goes with them.
    fn banked(
        &self,
        [red, blue]: [&StatedSet; 2],
        dropped: &StatedSet,
        free: &StatedSet,
    ) -> Checked<u64> {
        let (board, rules, held) = (self.board(), self.referee.game.rules(), red | blue);
        if dropped.is_empty() {
            return Ok(0);
        }
        for family in [&board.targets, &board.forbidden] {
            let sets = family.within(&(&held | free));
            for cell in dropped.iter() {
                let is_open = sets.any_through(cell, &mut |set| Ok(set.meets(free)))?;
                require(!is_open, Flaw::DroppedCell(cell))?;
            }
        }
        let scored = if rules == Rules::OwnBan { &held } else { red };
        let [all, kept] =
            [scored, &(scored - dropped)].map(|set| board.targets.count_in(set, u64::MAX));
        match (rules, all? - kept?) {
            (Rules::LastMove, _) => Ok(0),
            (Rules::MakerBreaker, 1..) => Err(Flaw::OtherPosition),
            (_, banked) => Ok(banked),
        }
    }
}
