//! What a position shows without search, and which of its cells no longer matter.
//!
//! The checker accepts exactly these bounds and reductions, and `docs/certificates.md` proves
//! them: see the Reach, Potential, Idle cell, Spent cell and Dominance facts.

use std::iter::successors;

use super::dominance::Dominance;
use super::prospects::{Prospects, Stack, TargetList};
use super::rules::{Mechanics, Node, list};
use crate::bounds::{Score, Verdict};
use crate::budget::{Budget, PollCounter};
use crate::cells::Mask;
use crate::engine::tuning::SearchTuning;
use crate::engine::weights::ONE;
use crate::error::{Halt, Result};
use crate::spec::Player::{self, Blue, Red};
use crate::spec::Rules;

/// A unit that shares equally among up to 16 cells.
const WHOLE: u64 = 720_720;

/// The targets of Red and of Blue, each unless they are too many to list.
pub(super) struct TargetLists<const W: usize>([Option<TargetList<W>>; 2]);

impl<const W: usize> TargetLists<W> {
    pub(super) fn new(
        mechanics: &Mechanics<W>,
        tuning: SearchTuning,
        budget: &Budget,
    ) -> Result<Self> {
        let (model, limit) = (&mechanics.model, tuning.list_words / W);
        // In a sparse graph few of many targets can be completed together.
        // Their list then costs most of the time, and its bounds cut nothing off.
        let cells = model.board().len();
        let limit = if mechanics.is_sparse() {
            limit.min(usize::from(tuning.sparse_targets_per_cell) * cells)
        } else {
            limit
        };
        let red = match mechanics.rules {
            Rules::LastMove => Some(Vec::new()),
            _ => list(model, model.targets(), limit, budget)?,
        };
        let blue = match mechanics.rules.is_strong() {
            true => list(model, model.blue_targets(), limit, budget)?,
            false => Some(Vec::new()),
        };
        let cells = model.game().board().numbered_cells();
        Ok(Self(
            [red, blue].map(|sets| Some(TargetList::new(sets?, cells))),
        ))
    }

    pub(super) fn has_reds(&self) -> bool {
        self.0[0].is_some()
    }

    pub(super) fn more_than(&self, count: usize) -> bool {
        self.0[0].as_ref().is_none_or(|listed| listed.len() > count)
    }
}

#[derive(Clone)]
pub(super) struct Outlook<const W: usize> {
    red: Prospects<W>,
    /// Only where she has targets.
    blue: Option<Prospects<W>>,
    /// The most claims that can still count.
    claims: usize,
    /// An idle cell that can be claimed, where targets lose. No move is better.
    pub(super) safe: Option<usize>,
}

impl<const W: usize> Outlook<W> {
    pub(super) fn score(&self) -> Score {
        self.red.finished
    }

    fn blue_score(&self) -> Score {
        self.blue.as_ref().map_or(0, |blue| blue.finished)
    }

    /// A guess at Red's targets less Blue's, for ordering moves.
    #[inline(always)]
    pub(super) fn promise(&self) -> i64 {
        let promise = |side: &Prospects<W>| {
            let potential = side.alive.as_ref().map_or(0, |alive| alive.potential);
            (side.finished.min(1 << 28) * ONE + potential) as i64
        };
        promise(&self.red) - self.blue.as_ref().map_or(0, promise)
    }
}

pub(super) struct Evaluator<'a, const W: usize> {
    mechanics: &'a Mechanics<W>,
    tuning: SearchTuning,
    red: Stack<'a, W>,
    blue: Stack<'a, W>,
    shares: Vec<u64>,
    dominance: Option<Dominance<W>>,
    pub(super) poll: PollCounter,
    /// Whether Red can complete a target or not, but nothing else matters, and nothing is barred.
    has_idle_cells: bool,
    /// Whether Blue may take any cell that Red may, and answers each single claim of Red's.
    has_potential: bool,
    /// The outlook on the empty board, which comes before any position.
    pub(super) origin: Outlook<W>,
}

impl<'a, const W: usize> Evaluator<'a, W> {
    pub(super) fn new(
        mechanics: &'a Mechanics<W>,
        targets: &'a TargetLists<W>,
        tuning: SearchTuning,
        budget: &Budget,
    ) -> Self {
        let (model, rules) = (&*mechanics.model, mechanics.rules);
        let (game, counts) = (model.game(), !rules.is_win_or_lose());
        let is_making = matches!(
            rules,
            Rules::ConstructorBlocker | Rules::MakerBreaker | Rules::MakerMaker
        );
        let red_claims_singly = game.bias().of(Red) == 1
            && game
                .script()
                .is_none_or(|script| !script.turns.windows(2).any(|t| t == [Red; 2]));
        let has_potential = (is_making || rules == Rules::SharedBan) && red_claims_singly;
        let base = match has_potential {
            true => 1 + u64::from(game.bias().of(Blue)),
            false => 2,
        };
        let weights = successors(Some(ONE), |weight| Some(weight.div_ceil(base))).skip(1);
        let has_idle_cells = tuning.idle_cells
            && (is_making || rules.is_avoidance())
            && model.forbidden().is_empty()
            && targets.0.iter().all(Option::is_some);
        let stack = |family, list: &'a Option<_>| {
            Stack::new(
                family,
                list.as_ref(),
                weights.clone(),
                counts,
                has_idle_cells,
            )
        };
        let red = stack(model.targets(), &targets.0[0]);
        let blue = stack(model.blue_targets(), &targets.0[1]);
        // On a graph the moves are thinned out by symmetry instead.
        let has_dominance = has_idle_cells && tuning.dominance && model.vertices().is_none();
        let cells = game.board().numbered_cells();
        Self {
            mechanics,
            tuning,
            dominance: has_dominance.then(|| Dominance::new(rules, cells)),
            origin: Outlook {
                red: red.origin(),
                blue: rules.is_strong().then(|| blue.origin()),
                claims: 0,
                safe: None,
            },
            red,
            blue,
            shares: vec![0; 64 * W],
            poll: PollCounter::new(budget),
            has_idle_cells,
            has_potential: tuning.potential && has_potential,
        }
    }

    /// The outlook of a position that follows `before`. It is valid until the next call with
    /// `before` or with an earlier outlook.
    #[inline(always)]
    pub(super) fn evaluate(
        &mut self,
        node: &Node<W>,
        before: &Outlook<W>,
    ) -> Result<Outlook<W>, Halt> {
        let (mechanics, free) = (self.mechanics, node.free());
        if mechanics.rules == Rules::LastMove {
            return Ok(before.clone());
        }
        let claims = mechanics.claims_left(node);
        // A monotone Avoider may claim more than he must, and lose by it.
        let is_limited = self.tuning.reach && mechanics.rules != Rules::AvoiderEnforcerMonotone;
        let [for_red, for_blue] = if is_limited { claims } else { [usize::MAX; 2] };
        let (scored, poll) = (mechanics.scored(node), &mut self.poll);
        Ok(Outlook {
            red: self.red.update(&before.red, scored, free, for_red, poll)?,
            blue: match &before.blue {
                Some(blue) => Some(self.update_blue(blue, node, for_blue)?),
                None => None,
            },
            claims: claims[Red as usize],
            safe: None,
        })
    }

    #[inline(never)]
    fn update_blue(
        &mut self,
        before: &Prospects<W>,
        node: &Node<W>,
        claims: usize,
    ) -> Result<Prospects<W>, Halt> {
        (self.blue).update(before, node.blue, node.free(), claims, &mut self.poll)
    }

    /// The cells that would finish a listed target of this player's.
    fn threats(&self, outlook: &Outlook<W>, player: Player) -> Mask<W> {
        match player {
            Red => self.red.threats(&outlook.red),
            Blue => (outlook.blue.as_ref()).map_or(Mask::EMPTY, |blue| self.blue.threats(blue)),
        }
    }

    /// Drops the idle cells of a position that its outlook does not decide. Under the avoidance
    /// rules the free ones stay, since each is a safe move.
    pub(super) fn reduce(&self, node: &mut Node<W>, outlook: &mut Outlook<W>) {
        if !self.has_idle_cells || self.mechanics.first_moves(node).is_some() {
            return;
        }
        let red = self.red.relevant(&outlook.red);
        let blue = (outlook.blue.as_ref()).map_or(Mask::EMPTY, |blue| self.blue.relevant(blue));
        node.red &= red;
        node.blue &= blue;
        let idle = node.free() - red - blue;
        if self.mechanics.rules.is_avoidance() {
            outlook.safe = idle.first().filter(|_| self.tuning.dominance);
        } else {
            node.close(idle);
        }
    }

    /// Gives Blue the cells of Red's that are in no alive target. His targets are listed.
    #[inline(always)]
    pub(super) fn cede_spent_cells(&self, node: &mut Node<W>, outlook: &Outlook<W>) {
        let spent = self.red.unused(&outlook.red, node.red);
        node.red -= spent;
        node.blue |= spent;
    }

    /// The outlook of a position that has more free cells than that of `now`, which stays valid.
    pub(super) fn reopened(
        &mut self,
        node: &Node<W>,
        now: &Outlook<W>,
    ) -> Result<Outlook<W>, Halt> {
        let red = self.red.restart(&self.origin.red, &now.red);
        self.evaluate(node, &Outlook { red, ..now.clone() })
    }

    /// The answer for `k`, if the position shows it. It does whenever the game is over.
    #[inline(always)]
    pub(super) fn verdict(
        &mut self,
        node: &Node<W>,
        outlook: &Outlook<W>,
        k: Score,
    ) -> Option<Verdict> {
        let outcome = |red_wins| Verdict::plain(red_wins, 1);
        let (rules, score) = (self.mechanics.rules, outlook.red.finished);
        if rules == Rules::LastMove {
            return (node.free().is_empty()).then(|| outcome(self.mechanics.mover(node) == Blue));
        } else if rules == Rules::AvoiderAvoider {
            // Red wins only by a target of Blue's, so without one that is alive he cannot.
            let is_hopeless = (outlook.blue.as_ref())
                .and_then(|blue| blue.alive.as_ref())
                .is_some_and(|alive| alive.count == 0);
            let is_over = node.free().is_empty() || node.tick.left == 0;
            return (score + outlook.blue_score() > 0 || is_over || is_hopeless)
                .then(|| outcome(score == 0 && outlook.blue_score() > 0));
        } else if outlook.blue_score() > 0 {
            return Some(outcome(false));
        }
        let targets = match k.saturating_sub(score) {
            0 => Verdict::AtLeast(score),
            wanted => match self.winning_claim(node, outlook) {
                Some(_) => outcome(self.mechanics.mover(node) == Red),
                None => Verdict::Below(score + self.reach(node, outlook, wanted)? + 1),
            },
        };
        let has_target = matches!(targets, Verdict::AtLeast(_));
        Some(match rules.is_win_or_lose() {
            true => outcome(has_target != rules.is_avoidance()),
            false => targets,
        })
    }

    /// A claim that wins the mover the game.
    #[inline(always)]
    pub(super) fn winning_claim(&self, node: &Node<W>, outlook: &Outlook<W>) -> Option<usize> {
        let mechanics = self.mechanics;
        if !self.sees_threats() || node.tick.left == 0 {
            return None;
        }
        (self.threats(outlook, mechanics.mover(node)) & mechanics.choices(node)).first()
    }

    /// A bound below `wanted` on the targets that can still be completed, if there is one.
    #[inline(always)]
    fn reach(&mut self, node: &Node<W>, outlook: &Outlook<W>, wanted: Score) -> Option<Score> {
        let (mechanics, red) = (self.mechanics, &outlook.red);
        if outlook.claims == 0 || node.open(Red).is_empty() && mechanics.rules != Rules::OwnBan {
            return Some(0);
        }
        let Some(alive) = &red.alive else {
            // A search that is stopped gives no bound.
            let usable = || (red.held | node.free()).resized();
            let is_hopeless = self.tuning.reach
                && mechanics.rules.is_win_or_lose()
                && self.red.family.try_any_within(&usable(), &mut self.poll) == Ok(false);
            return is_hopeless.then_some(0);
        };
        let blue_has_turn =
            || mechanics.starts_turn_of(Blue, node) && mechanics.first_moves(node).is_none();
        let (potential, free) = (alive.potential / ONE, node.free());
        if alive.count == 0 && self.tuning.idle_cells {
            Some(0)
        } else if self.has_potential && potential < wanted && blue_has_turn() {
            Some(potential.min(alive.count))
        } else if !self.tuning.reach {
            None
        } else if mechanics.rules == Rules::AvoiderEnforcerMonotone {
            let is_near = |target: Mask<W>| (target & free).len() <= outlook.claims;
            (!self.red.targets(red).any(is_near)).then_some(0)
        } else if outlook.claims == free.len() || wanted == 1 {
            (alive.count < wanted).then_some(alive.count)
        } else if alive.count * (outlook.claims as Score) < wanted * free.len() as Score {
            // Otherwise even cells of average share are enough.
            self.shared_out(free, outlook, wanted)
        } else {
            None
        }
    }

    /// Each alive target shares one unit equally among its missing cells. A target that gets
    /// completed hands its whole unit to the cells claimed.
    #[inline(never)]
    fn shared_out(&mut self, free: Mask<W>, outlook: &Outlook<W>, wanted: Score) -> Option<Score> {
        let (claims, mut targets) = (outlook.claims, 0);
        free.iter().for_each(|cell| self.shares[cell] = 0);
        self.red.targets(&outlook.red).for_each(|target| {
            let missing = target & free;
            let share = u64::from((WHOLE as u32).div_ceil(missing.len() as u32));
            missing.iter().for_each(|cell| self.shares[cell] += share);
            targets += 1;
        });
        let cells = free.len();
        for (place, cell) in free.iter().enumerate() {
            self.shares[place] = self.shares[cell];
        }
        let shares = &mut self.shares[..cells];
        shares.select_nth_unstable(cells - claims);
        let reach = targets.min(shares[cells - claims..].iter().sum::<u64>() / WHOLE);
        (reach < wanted).then_some(reach)
    }

    /// Some of the mover's choices, such that each of the others is no better than one of them.
    pub(super) fn undominated(&mut self, node: &Node<W>, outlook: &Outlook<W>) -> Mask<W> {
        let is_free_to_choose = self.mechanics.first_moves(node).is_none();
        match &mut self.dominance {
            Some(dominance) if is_free_to_choose => {
                let blue = outlook.blue.iter().flat_map(|blue| self.blue.targets(blue));
                dominance.best(node.free(), self.red.targets(&outlook.red).chain(blue))
            }
            _ => self.mechanics.choices(node),
        }
    }

    /// If the mover has one claim before the other wins with one, a cell of such a win. Any other
    /// claim loses, since the mover cannot win at once in a position that is not decided.
    pub(super) fn forced(&self, node: &Node<W>, outlook: &Outlook<W>) -> Option<usize> {
        let mechanics = self.mechanics;
        if !self.sees_threats() || !mechanics.is_answered(node) {
            return None;
        }
        let other = mechanics.mover(node).opponent();
        let threats = self.threats(outlook, other) & node.open(other);
        (threats & mechanics.choices(node)).first()
    }

    fn sees_threats(&self) -> bool {
        self.tuning.threats
            && matches!(
                self.mechanics.rules,
                Rules::MakerBreaker | Rules::MakerMaker
            )
    }
}
