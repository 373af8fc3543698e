//! Red's block (∃): find a move that wins, or refute them all.

use smallvec::SmallVec;

use super::atlas::Step;
use super::cpu::accelerated;
use super::hitting::is_unstoppable;
use super::lemma::{Lemma, Plan, Refutation};
use super::potential::{ONE, whole};
use super::search::{Node, Rank, Search, Searched};
use crate::cells::Mask;
use crate::spec::Player;

/// A move that has yet to be searched.
#[derive(Clone, Copy)]
pub(super) struct Choice<'a, const W: usize> {
    pub(super) cell: usize,
    promise: f32,
    /// The position after it, with Blue to move.
    next: Node<'a, W>,
    /// Why it fails, once that is known, in the labels of `next`.
    pub(super) refuted: Option<Refutation<W>>,
}

impl<'a, const W: usize> Node<'a, W> {
    /// The position after Red's claim of `cell`, which does not reach the need.
    #[inline(always)]
    pub(super) fn after(&self, cell: usize, step: &Step<'a, W>) -> Self {
        Node {
            class: step.class,
            blue: step.carry(self.blue),
            need: self.need - self.class.move_at(cell).gain,
        }
    }
}

impl<'a, const W: usize> Search<'a, W> {
    /// Decides a position with Red to move, and learns the answer.
    pub(super) fn red(&mut self, node: Node<'a, W>) -> Searched<Lemma<W>> {
        accelerated(
            #[inline(always)]
            || {
                let (positions, from) = (self.worker.positions, self.choices.len());
                self.tick()?;
                self.open(node, Player::Red);
                let lemma = match self.find_win(node)? {
                    Some(plan) => Lemma::Plan(plan),
                    None => Lemma::Refutation(self.shrunk_refutation(node, from)?),
                };
                self.choices.truncate(from);
                self.has_just_lost = matches!(lemma, Lemma::Refutation(_));
                self.learn(node.class, lemma, self.worker.positions - positions);
                self.close();
                Ok(lemma)
            },
        )
    }

    /// Without a win, the moves that were searched are left on `choices`, each refuted.
    #[inline(always)]
    fn find_win(&mut self, node: Node<'a, W>) -> Searched<Option<Plan<W>>> {
        let (class, atlas) = (node.class, self.shared.atlas);
        let free = node.free();
        for &(gain, level) in class
            .gains
            .levels()
            .iter()
            .take_while(|level| level.0 >= node.need)
        {
            if let Some(cell) = (level & free).first() {
                return Ok(Some(Plan {
                    zone: Mask::only(cell),
                    least: gain,
                    opening: Some(cell as u16),
                }));
            }
        }

        let from = self.choices.len();
        let hopeful = self
            .hopeful_moves(node, class.group.distinct_moves(free, node.blue))
            .0;
        for cell in hopeful.iter() {
            let step = atlas.step(class, cell, &mut self.scout)?;
            let next = node.after(cell, &step);
            let (bound, promise) = self.appraise(next, node.need - next.need);
            let refuted = bound.map(|most| Refutation {
                core: next.blue,
                most,
            });
            self.choices.push(Choice {
                cell,
                promise,
                next,
                refuted,
            });
        }

        // A move that stored lemmas already settle needs no search. Positions come in long
        // runs of wins or losses, so the kind that settled the last one is looked for first.
        let is_screened = self.has_just_lost;
        if is_screened {
            for i in from..self.choices.len() {
                if self.choices[i].refuted.is_none() {
                    self.choices[i].refuted =
                        self.stored_defence(self.choices[i].next, atlas.board.bias);
                }
            }
        }
        let mut untried: SmallVec<[Rank; 32]> = (self.choices[from..].iter().enumerate())
            .filter(|(_, choice)| choice.refuted.is_none())
            .map(|(i, choice)| Rank::new(choice.promise, i))
            .collect();
        untried.sort_unstable();
        for rank in &mut untried {
            let Choice {
                cell,
                next,
                promise,
                ..
            } = self.choices[from + rank.item()];
            match self.known_win(next)? {
                Ok(plan) => return Ok(Some(self.opened_with(node, cell, plan)?)),
                // Few replies left to search make for a small proof.
                Err(replies) => {
                    *rank = Rank::new(
                        promise / (1.0 + replies as f32).sqrt().sqrt().sqrt(),
                        rank.item(),
                    )
                }
            }
        }
        untried.sort_unstable();
        if let Some(plan) = self.free_zone(node, from, &untried)? {
            return Ok(Some(plan));
        }

        let mut has_searched = false;
        for is_last_pass in [false, true] {
            for i in untried.iter().map(|rank| from + rank.item()) {
                let Choice {
                    cell,
                    next,
                    refuted: None,
                    ..
                } = self.choices[i]
                else {
                    continue;
                };
                if has_searched || !is_screened {
                    self.choices[i].refuted = self.stored_defence(next, atlas.board.bias);
                }
                if self.choices[i].refuted.is_some()
                    || has_searched && !is_last_pass && self.is_taken(next, Player::Blue)
                {
                    continue;
                }
                has_searched = true;
                match self.blue(next, atlas.board.bias)? {
                    Lemma::Plan(plan) => return Ok(Some(self.opened_with(node, cell, plan)?)),
                    Lemma::Refutation(refutation) => self.choices[i].refuted = Some(refutation),
                }
            }
        }
        Ok(None)
    }

    /// Those of `moves` that leave the potential high enough, and the most that the others allow.
    #[inline(always)]
    pub(super) fn hopeful_moves(&mut self, node: Node<W>, moves: Mask<W>) -> (Mask<W>, u32) {
        let Some(potential) = &node.class.potential else {
            return (moves, 0);
        };
        let (weights, rises) = (&self.shared.atlas.board.weights, &mut self.worker.rises);
        let total = potential.rises(&node.class.gains, node.blue, moves, weights, rises);
        let (mut hopeful, mut most) = (moves, 0);
        if whole(total) < node.need {
            for cell in moves.iter() {
                let bound = whole(total + rises[cell]);
                if bound < node.need {
                    (hopeful, most) = (hopeful.without(cell), most.max(bound));
                }
            }
        }
        (hopeful, most)
    }

    /// For a position just reached by a move of this `gain`: the bound that the potential
    /// gives, if that refutes it, and how promising the move is.
    ///
    /// The best moves leave Blue's cells blocking the least of what remains. They also
    /// lead to the fewest distinct positions.
    #[inline(always)]
    pub(super) fn appraise(&self, next: Node<W>, gain: u32) -> (Option<u32>, f32) {
        let class = next.class;
        let (bound, unblocked) = match &class.potential {
            Some(potential) => {
                let total =
                    potential.total(&class.gains, next.blue, &self.shared.atlas.board.weights);
                let unblocked =
                    total as i64 as f32 / ONE as f32 / class.full_potential.max(f32::MIN_POSITIVE);
                (
                    Some(whole(total)).filter(|&most| most < next.need),
                    unblocked,
                )
            }
            None => (
                None,
                next.blue
                    .iter()
                    .map(|cell| 1.0 - class.move_at(cell).share)
                    .product(),
            ),
        };
        (bound, unblocked * (1.0 + gain as f32))
    }

    /// With Blue to move, a win by stored plans alone, or else roughly how many replies they leave him.
    #[inline(always)]
    fn known_win(&mut self, node: Node<W>) -> Searched<Result<Plan<W>, usize>> {
        let (from, claims) = (self.plans.len(), self.shared.atlas.board.bias);
        node.class
            .gather_plans(node.blue, node.need, &mut self.plans);
        let zones = self.plans[from..].iter().map(|plan| plan.zone);
        let replies = zones
            .clone()
            .fold(node.free(), |common, zone| common & zone);
        let is_won = replies.is_empty()
            && !self.uses_sat(claims)
            && is_unstoppable(zones, node.free(), claims, &mut self.scout.pulse)?;
        let outcome = if is_won {
            Ok(self.joint_plan(node, from, claims)?)
        } else {
            Err(replies.len())
        };
        self.plans.truncate(from);
        Ok(outcome)
    }

    /// The plan that claims `cell` and then relies on `rest`.
    fn opened_with(&mut self, node: Node<W>, cell: usize, rest: Plan<W>) -> Searched<Plan<W>> {
        let step = self.shared.atlas.step(node.class, cell, &mut self.scout)?;
        Ok(Plan {
            zone: step.relabel.inverse().set(rest.zone).with(cell),
            least: rest.least + node.class.move_at(cell).gain,
            opening: Some(cell as u16),
        })
    }

    /// Looks for cells that Red may hold all together and that gain enough one by one.
    ///
    /// Within such a zone no claim is illegal and no gain shrinks. So by always taking
    /// the best cell left, Red gets at least every (1+b)-th in order of gain.
    #[inline(always)]
    fn free_zone(
        &mut self,
        node: Node<W>,
        from: usize,
        best_first: &[Rank],
    ) -> Searched<Option<Plan<W>>> {
        let (board, arena) = (&self.shared.atlas.board, &node.class.arena);
        let (period, rounds) = (
            board.bias + 1,
            arena.rounds.map_or(usize::MAX, |left| left as usize),
        );
        let turns = |cells: usize| cells.div_ceil(period).min(rounds) as u32;
        // What the cells of `open` would add, were all of them legal, to a zone of `count`.
        let at_best = |open: Mask<W>, mut count: usize| {
            let mut sum = 0;
            for &(gain, level) in node.class.gains.levels() {
                let before = count;
                count += (level & open).len();
                sum += gain * (turns(count) - turns(before));
            }
            sum
        };
        let choices = &self.choices[from..];
        let mut open = node.free()
            - choices
                .iter()
                .filter(|c| c.refuted.is_some())
                .map(|c| c.cell)
                .collect();
        if !board.techniques.free_zone || at_best(open, 0) < node.need {
            return Ok(None);
        }
        let mut held = board.forbidden.holding(arena.red);
        let (mut zone, mut least) = (Mask::EMPTY, 0);
        for &(gain, level) in node.class.gains.levels() {
            let ranked = best_first.iter().map(|rank| choices[rank.item()].cell);
            for cell in ranked.chain(level.iter()) {
                if !(level & open).contains(cell) {
                    continue;
                }
                open.remove(cell);
                if zone.is_empty()
                    || !board
                        .forbidden
                        .through(&held, cell, &mut self.scout.pulse)?
                {
                    held.toggle(cell);
                    least += gain * (turns(zone.len() + 1) - turns(zone.len()));
                    zone.insert(cell);
                    if least >= node.need {
                        return Ok(Some(Plan {
                            zone,
                            least,
                            opening: None,
                        }));
                    }
                } else if least + at_best(open, zone.len()) < node.need {
                    return Ok(None);
                }
            }
        }
        Ok(None)
    }
}
