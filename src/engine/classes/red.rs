//! Red's block (∃): find a move that wins, or refute them all.

use smallvec::SmallVec;

use super::broadening::Breadth;
use super::lemma::{Lemma, Plan, Refutation};
use super::node::{Choice, Node};
use super::refiner::Refiner;
use crate::cells::Mask;
use crate::engine::cegar::hitting::is_unstoppable;
use crate::engine::cpu::accelerated;
use crate::engine::order::{Rank, rough_power};
use crate::engine::parallel::team::Searched;
use crate::engine::weights::{ONE, whole};
use crate::spec::Player;

/// The places in `choices` of one position's moves, from its first, the most promising first.
type Untried = SmallVec<[Rank; 32]>;

/// What stored plans say of a position with Blue to move.
enum Standing<const W: usize> {
    Won(Plan<W>),
    /// They leave her about this many replies.
    Open(usize),
}

impl<'a, const W: usize> Refiner<'a, W> {
    /// Decides a position with Red to move, and learns the answer.
    pub(super) fn red(&mut self, node: Node<'a, W>) -> Searched<Lemma<W>> {
        accelerated!({
            debug_assert!(node.need > 0 && node.blue.is_subset(&node.class.arena.live));
            let (work, from) = (self.thread.work(), self.choices.len());
            self.tick()?;
            self.handle.open(|| node.mark(Player::Red));
            let lemma = match self.find_win(node)? {
                Some(plan) => Lemma::Plan(plan),
                None => Lemma::Refutation(self.refutation_of_all(node, from)?),
            };
            debug_assert!(node.is_settled_by(&lemma, 0));
            self.choices.truncate(from);
            self.has_just_lost = matches!(lemma, Lemma::Refutation(_));
            let work = self.handle.credit(self.thread.work() - work);
            self.learn(node.class, lemma, work);
            self.handle.close();
            Ok(lemma)
        })
    }

    /// The refutation of a position whose moves are on `choices` from `from` on. One that is not
    /// refuted has been left out by a narrow search.
    #[inline(always)]
    fn refutation_of_all(&mut self, node: Node<'a, W>, from: usize) -> Searched<Refutation<W>> {
        let is_proved = |choice: &Choice<W>| {
            choice
                .refuted
                .is_some_and(|why| why.breadth == Breadth::FULL)
        };
        match self.choices[from..].iter().all(is_proved) {
            true => self.shrunk_refutation(node, from),
            false => Ok(Refutation {
                breadth: self.breadth,
                ..node.refutation(node.need - 1)
            }),
        }
    }

    /// Without a win, the moves are left on `choices`, each refuted unless the search is narrow.
    #[inline(always)]
    fn find_win(&mut self, node: Node<'a, W>) -> Searched<Option<Plan<W>>> {
        // 1. One claim may be enough.
        if let Some(plan) = node.finishing_move() {
            return Ok(Some(plan));
        }
        // 2. List a move of each orbit. Positions come in long runs of wins or losses, so the
        //    kind of lemma that settled the last one is looked for first.
        let is_screened = self.has_just_lost && self.breadth == Breadth::FULL;
        let from = self.choices.len();
        if let Some(plan) = self.list_moves(node)? {
            return Ok(Some(plan));
        }
        self.appraise_moves(node, from, is_screened);
        // 3. Stored plans may win after one of the moves.
        let mut untried: Untried = (self.choices[from..].iter().enumerate())
            .filter(|(_, choice)| choice.refuted.is_none())
            .map(|(i, choice)| Rank::new(choice.promise, i))
            .collect();
        if let Some(plan) = self.stored_win(node, from, &mut untried)? {
            return Ok(Some(plan));
        }
        // 4. So may a zone in which Red needs no strategy.
        if let Some(plan) = self.free_zone(node, from, &untried)? {
            return Ok(Some(plan));
        }
        // 5. Search the moves that are left.
        untried.truncate(self.breadth.of(untried.len()));
        self.search_moves(node, from, &untried, is_screened)
    }

    /// Pushes on `choices` one move of each orbit that the potential leaves some hope, unless a
    /// tablebase shows that one of them wins.
    #[inline(always)]
    fn list_moves(&mut self, node: Node<'a, W>) -> Searched<Option<Plan<W>>> {
        let distinct = node.class.group.distinct_moves(node.free(), node.blue);
        for cell in self.hopeful_moves(node, distinct).0.iter() {
            let next = node.after(cell, &self.step(node.class, cell)?);
            if let Some(tablebase) = self.tablebase(next)
                && tablebase.is_won(next.blue)
            {
                let rest = tablebase.plan(next.blue, next.need, self.setting.bias);
                return self.opened_with(node, cell, rest).map(Some);
            }
            self.choices.push(Choice {
                cell,
                promise: 0.0,
                next,
                refuted: None,
            });
        }
        Ok(None)
    }

    /// Refutes each choice from `from` on, if that is quick, or else gives it its promise.
    #[inline(always)]
    fn appraise_moves(&mut self, node: Node<'a, W>, from: usize, is_screened: bool) {
        // Without a bias, a potential weighs them well enough, and more weight makes proofs larger.
        let (bias, tuning) = (self.setting.bias, self.tuning);
        let are_threats_vital = bias > 1 || node.class.potential.is_none();
        let has_ways = bias == 1 && node.class.solitaire.get().is_some();
        for place in from..self.choices.len() {
            let next = self.choices[place].next;
            // Another thread may have added the tablebase since the move was listed.
            self.choices[place].refuted =
                (self.tablebase(next)).and_then(|known| known.refutation(next.blue, next.need));
            if is_screened {
                self.screen(place);
            }
            if self.choices[place].refuted.is_some() {
                continue;
            }
            let (bound, mut promise) = self.appraise(next, node.need - next.need);
            if are_threats_vital {
                // Red gets about one in 1+b of the targets that lack one cell.
                let threats = next.class.gains.unblocked(next.blue) as f32 / (1 + bias) as f32;
                promise *= rough_power(1.0 + threats, tuning.threats_power);
            }
            if has_ways && bound.is_none() {
                promise = self.promise_by_ways(next, node.need - next.need, promise);
            }
            let choice = &mut self.choices[place];
            choice.promise = promise;
            choice.refuted = bound.map(|most| next.refutation(most));
        }
    }

    /// Looks for a stored refutation of the choice at this place.
    #[inline(always)]
    fn screen(&mut self, place: usize) {
        if self.choices[place].refuted.is_none() {
            let (next, claims) = (self.choices[place].next, self.setting.bias);
            self.choices[place].refuted = self.stored_defence(next, claims);
        }
    }

    /// A move after which stored plans win. If there is none, `untried` ends in the order in which
    /// to search it.
    #[inline(always)]
    fn stored_win(
        &mut self,
        node: Node<W>,
        from: usize,
        untried: &mut Untried,
    ) -> Searched<Option<Plan<W>>> {
        let power = match self.setting.bias {
            1 if node.class.solitaire.get().is_some() => self.tuning.ways_replies_power,
            1 => self.tuning.replies_power,
            _ => self.tuning.biased_replies_power,
        };
        untried.sort_unstable();
        for rank in untried.iter_mut() {
            let choice = self.choices[from + rank.item()];
            match self.standing(choice.next)? {
                Standing::Won(plan) => return self.opened_with(node, choice.cell, plan).map(Some),
                // Few replies left to search make for a small proof.
                Standing::Open(replies) => {
                    let burden = rough_power(1.0 + replies as f32, power);
                    *rank = Rank::new(choice.promise / burden, rank.item());
                }
            }
        }
        untried.sort_unstable();
        Ok(None)
    }

    /// Searches until a move wins. The first pass leaves out those that another thread is on, but
    /// the best only if Red is likely to lose, so that all must be searched anyway.
    #[inline(always)]
    fn search_moves(
        &mut self,
        node: Node<W>,
        from: usize,
        untried: &[Rank],
        is_screened: bool,
    ) -> Searched<Option<Plan<W>>> {
        let (mut has_searched, mut passed) = (false, 0);
        for is_last_pass in [false, true] {
            for i in untried.iter().map(|rank| from + rank.item()) {
                if has_searched || !is_screened {
                    self.screen(i);
                }
                let Choice { cell, next, .. } = self.choices[i];
                let mark = || next.class.mark;
                let mut may_wait = || {
                    self.handle.is_thronged(mark)
                        || (has_searched || is_screened) && self.handle.puts_off(mark, &mut passed)
                };
                if self.choices[i].refuted.is_some() || !is_last_pass && may_wait() {
                    continue;
                }
                self.choices[i].refuted = self.refuted_alone(next)?;
                if self.choices[i].refuted.is_some() {
                    continue;
                }
                has_searched = true;
                match self.blue(next, self.setting.bias)? {
                    Lemma::Plan(plan) => return self.opened_with(node, cell, plan).map(Some),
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
        let (weights, rises) = (&self.setting.weights, &mut self.thread.rises);
        let total = potential.total(&node.class.gains, node.blue, weights);
        let (mut hopeful, mut most) = (moves, 0);
        if whole(total) < node.need {
            potential.rises(&node.class.gains, node.blue, moves, weights, rises);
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
        // Blue's cells will hardly have brought a potential of 2b times the need below it.
        let is_close = class.full_potential <= 2.0 * self.setting.bias as f32 * next.need as f32;
        let Some(potential) = class.potential.as_ref().filter(|_| is_close) else {
            let mut promise = 1.0 + gain as f32;
            for cell in next.blue.iter() {
                promise *= 1.0 - class.move_at(cell).share;
            }
            return (next.refuted_by_count(&self.setting.weights), promise);
        };
        let total = potential.total(&class.gains, next.blue, &self.setting.weights);
        let full = class.full_potential.max(f32::MIN_POSITIVE);
        let unblocked = total as i64 as f32 / ONE as f32 / full;
        let bound = Some(whole(total)).filter(|&most| most < next.need);
        (bound, unblocked * (1.0 + gain as f32))
    }

    #[inline(always)]
    fn standing(&mut self, node: Node<W>) -> Searched<Standing<W>> {
        let (from, turn) = (self.plans.len(), self.turn(self.setting.bias));
        let replies = self.gather_plans(node, turn);
        let zones = self.plans[from..].iter().map(|plan| plan.zone);
        let is_won = replies.is_empty()
            && !self.uses_sat(turn.now)
            && is_unstoppable(zones, node.free(), turn.now, &mut self.scratch.poll)?;
        let outcome = if is_won {
            Standing::Won(self.joint_plan(node, from, turn)?)
        } else {
            Standing::Open(replies.len())
        };
        self.plans.truncate(from);
        Ok(outcome)
    }

    /// The plan that claims `cell` and then relies on `rest`.
    fn opened_with(&mut self, node: Node<W>, cell: usize, rest: Plan<W>) -> Searched<Plan<W>> {
        let step = self.step(node.class, cell)?;
        let zone = step.relabel.inverse().set(rest.zone).with(cell);
        let least = rest.least + node.class.move_at(cell).gain;
        Ok(Plan::opening_at(cell, zone, least))
    }
}
