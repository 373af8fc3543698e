//! What a position shows without search, and which of its cells no longer matter.
//!
//! The checker accepts exactly these bounds and reductions, and `docs/certificates.md` proves
//! them: see the Reach, Potential, Idle cell and Dominance facts.

use super::dominance::Dominance;
use super::prospects::{Prospects, Stack};
use super::rules::{Mechanics, Node, list};
use crate::bounds::{Score, Verdict};
use crate::budget::{Budget, PollCounter};
use crate::cells::Mask;
use crate::engine::tuning::SearchTuning;
use crate::engine::weights::ONE;
use crate::error::{Halt, Result};
use crate::graph::edge;
use crate::spec::Player::{self, Blue, Red};
use crate::spec::{Pattern, Rules};

/// A unit that shares equally among up to 16 cells.
const WHOLE: u64 = 720_720;

fn is_forest(pattern: &Pattern) -> bool {
    let Pattern::Graph(graph) = pattern else {
        return false;
    };
    let mut tree = Vec::from_iter(0..graph.vertices());
    graph.edges().iter().all(|&(u, v)| {
        let (kept, merged) = (tree[u], tree[v]);
        (tree.iter_mut().filter(|tree| **tree == merged)).for_each(|tree| *tree = kept);
        kept != merged
    })
}

/// The targets of Red and of Blue, each unless they are too many to list.
pub(super) struct TargetLists<const W: usize>([Option<Vec<Mask<W>>>; 2]);

impl<const W: usize> TargetLists<W> {
    pub(super) fn new(
        mechanics: &Mechanics<W>,
        tuning: SearchTuning,
        budget: &Budget,
    ) -> Result<Self> {
        let (model, limit) = (&mechanics.model, tuning.list_words / W);
        // A forbidden forest keeps a graph sparse, so that few of many targets can be completed
        // together. Their list then costs most of the time, and its bounds cut nothing off.
        let is_sparse = model.game().forbidden().iter().any(is_forest);
        let cells = model.board().len();
        let limit = if is_sparse {
            limit.min(usize::from(tuning.sparse_targets_per_cell) * cells)
        } else {
            limit
        };
        let red = match mechanics.rules {
            Rules::LastMove => Some(Vec::new()),
            _ => list(model, model.targets(), limit, budget)?,
        };
        let blue = list(model, model.blue_targets(), limit, budget)?;
        Ok(Self([red, blue]))
    }

    pub(super) fn more_than(&self, count: usize) -> bool {
        self.0[0].as_ref().is_none_or(|listed| listed.len() > count)
    }
}

#[derive(Clone)]
pub(super) struct Outlook<const W: usize> {
    red: Prospects<W>,
    blue: Prospects<W>,
    /// The most claims that can still count.
    claims: usize,
    /// An idle cell that can be claimed, where targets lose. No move is better.
    pub(super) safe: Option<usize>,
}

impl<const W: usize> Outlook<W> {
    pub(super) fn score(&self) -> Score {
        self.red.finished
    }

    fn of(&self, player: Player) -> &Prospects<W> {
        match player {
            Red => &self.red,
            Blue => &self.blue,
        }
    }
}

pub(super) struct Evaluator<'a, const W: usize> {
    mechanics: &'a Mechanics<W>,
    tuning: SearchTuning,
    red: Stack<'a, W>,
    blue: Stack<'a, W>,
    shares: Vec<u64>,
    dominance: Option<Dominance<W>>,
    /// The edges at each vertex, where both players build one graph.
    stars: Vec<Mask<W>>,
    pub(super) poll: PollCounter,
    /// Whether Red can complete a target or not, but nothing else matters, and nothing is barred.
    has_idle_cells: bool,
    /// Whether Blue may take any cell, and answers each single claim of Red's.
    has_potential: bool,
    /// The outlook on the empty board, which comes before any position.
    pub(super) origin: Outlook<W>,
}

impl<'a, const W: usize> Evaluator<'a, W> {
    pub(super) fn new(
        mechanics: &'a Mechanics<W>,
        targets: &TargetLists<W>,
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
        let has_potential = is_making && red_claims_singly;
        let bias = if has_potential {
            game.bias().of(Blue) as usize
        } else {
            1
        };
        let red = Stack::new(model.targets(), targets.0[0].as_deref(), counts, bias);
        let blue = Stack::new(model.blue_targets(), targets.0[1].as_deref(), counts, bias);
        let has_idle_cells = tuning.idle_cells
            && (is_making || rules.is_avoidance())
            && model.forbidden().is_empty()
            && targets.0.iter().all(Option::is_some);
        // On a graph the moves are thinned out by symmetry instead.
        let has_dominance = has_idle_cells && tuning.dominance && model.vertices().is_none();
        let cells = game.board().numbered_cells();
        let order = model.vertices().filter(|_| mechanics.is_one_graph());
        let vertices = 0..order.unwrap_or(0);
        let star = |v| {
            vertices
                .clone()
                .filter(move |&u| u != v)
                .map(move |u| edge(u, v))
        };
        Self {
            mechanics,
            tuning,
            dominance: has_dominance.then(|| Dominance::new(rules, cells)),
            stars: vertices.clone().map(|v| star(v).collect()).collect(),
            origin: Outlook {
                red: red.origin(),
                blue: blue.origin(),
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
            blue: match mechanics.rules {
                rules if rules.is_strong() => {
                    (self.blue).update(&before.blue, node.blue, free, for_blue, poll)?
                }
                _ => before.blue.clone(),
            },
            claims: claims[Red as usize],
            safe: None,
        })
    }

    /// Drops the idle cells of a position that its outlook does not decide. Under the avoidance
    /// rules the free ones stay, since each is a safe move.
    pub(super) fn reduce(&self, node: &mut Node<W>, outlook: &mut Outlook<W>) {
        if !self.has_idle_cells || self.mechanics.first_moves(node).is_some() {
            return;
        }
        node.red &= outlook.red.relevant;
        node.blue &= outlook.blue.relevant;
        let idle = node.free() - outlook.red.relevant - outlook.blue.relevant;
        if self.mechanics.rules.is_avoidance() {
            outlook.safe = idle.first().filter(|_| self.tuning.dominance);
        } else {
            node.close(idle);
        }
    }

    /// The answer for `k`, if the position shows it. It does whenever the game is over.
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
            let is_hopeless = outlook.blue.alive.as_ref().is_some_and(|a| a.is_empty());
            let is_over = node.free().is_empty() || node.tick.left == 0;
            return (score + outlook.blue.finished > 0 || is_over || is_hopeless)
                .then(|| outcome(score == 0 && outlook.blue.finished > 0));
        } else if outlook.blue.finished > 0 {
            return Some(outcome(false));
        }
        let targets = match k.saturating_sub(score) {
            0 => Verdict::AtLeast(score),
            wanted => match self.wins_at_once(node, outlook) {
                Some(winner) => outcome(winner == Red),
                None => Verdict::Below(score + self.reach(node, outlook, wanted)? + 1),
            },
        };
        let has_target = matches!(targets, Verdict::AtLeast(_));
        Some(match rules.is_win_or_lose() {
            true => outcome(has_target != rules.is_avoidance()),
            false => targets,
        })
    }

    /// The mover, if one claim wins him the game.
    fn wins_at_once(&self, node: &Node<W>, outlook: &Outlook<W>) -> Option<Player> {
        let mechanics = self.mechanics;
        if !self.sees_threats() {
            return None;
        }
        let mover = mechanics.mover(node);
        let threats = outlook.of(mover).threats;
        (node.tick.left > 0 && threats.meets(&mechanics.choices(node))).then_some(mover)
    }

    /// A bound below `wanted` on the targets that can still be completed, if there is one.
    fn reach(&mut self, node: &Node<W>, outlook: &Outlook<W>, wanted: Score) -> Option<Score> {
        let (mechanics, red) = (self.mechanics, &outlook.red);
        if outlook.claims == 0 || node.open(Red).is_empty() && mechanics.rules != Rules::OwnBan {
            return Some(0);
        }
        let Some(alive) = red.alive.clone() else {
            // A search that is stopped gives no bound.
            let usable = || (red.held | node.free()).resized();
            let is_hopeless = self.tuning.reach
                && mechanics.rules.is_win_or_lose()
                && self.red.family.try_any_within(&usable(), &mut self.poll) == Ok(false);
            return is_hopeless.then_some(0);
        };
        let blue_has_turn = mechanics.mover(node) == Blue
            && node.tick.left >= mechanics.model.game().bias().of(Blue)
            && mechanics.first_moves(node).is_none();
        if alive.is_empty() && self.tuning.idle_cells {
            Some(0)
        } else if self.has_potential && blue_has_turn && red.potential / ONE < wanted {
            Some(red.potential / ONE)
        } else if self.tuning.reach {
            self.shared_out(node.free(), outlook, alive, wanted)
        } else {
            None
        }
    }

    /// Each alive target shares one unit equally among its missing cells. A target that gets
    /// completed hands its whole unit to the cells claimed.
    fn shared_out(
        &mut self,
        free: Mask<W>,
        outlook: &Outlook<W>,
        alive: std::ops::Range<usize>,
        wanted: Score,
    ) -> Option<Score> {
        let (claims, mut targets) = (outlook.claims, 0);
        let missing = self.red.get(alive).iter().map(|&target| target & free);
        let mut missing = missing.filter(|missing| missing.len() <= claims);
        // One such target is enough to keep the bound from falling below 1.
        if wanted == 1 {
            return missing.next().is_none().then_some(0);
        }
        free.iter().for_each(|cell| self.shares[cell] = 0);
        for missing in missing {
            let share = WHOLE.div_ceil(missing.len() as u64);
            missing.iter().for_each(|cell| self.shares[cell] += share);
            targets += 1;
        }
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
        match (&mut self.dominance, &outlook.red.alive, &outlook.blue.alive) {
            (Some(dominance), Some(red), Some(blue)) if is_free_to_choose => {
                let alive = [self.red.get(red.clone()), self.blue.get(blue.clone())];
                dominance.best(node.free(), alive)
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
        let threats = outlook.of(other).threats & node.open(other);
        (threats & mechanics.choices(node)).first()
    }

    fn sees_threats(&self) -> bool {
        self.tuning.threats
            && matches!(
                self.mechanics.rules,
                Rules::MakerBreaker | Rules::MakerMaker
            )
    }

    /// Where both players build one graph, the edges at its vertices of greatest degree. They are
    /// tried first: graphs with one large star are few, so many lines of play meet in them.
    pub(super) fn busiest(&self, node: &Node<W>) -> Mask<W> {
        let (mut most, mut edges) = (0, Mask::EMPTY);
        for &star in &self.stars {
            let degree = (star & node.red).len();
            if degree > most {
                (most, edges) = (degree, star);
            } else if degree == most {
                edges |= star;
            }
        }
        edges
    }

    /// A guess at how good the position is for `player`, for ordering moves.
    pub(super) fn appeal(&self, node: &Node<W>, outlook: &Outlook<W>, player: Player) -> i64 {
        let promise =
            |side: &Prospects<W>| (side.finished.min(1 << 28) * ONE + side.potential) as i64;
        let for_red = match self.mechanics.rules {
            // Nothing hints at the winner, so the smallest game is tried first.
            Rules::LastMove => return -(node.free().len() as i64),
            rules if rules.is_avoidance() => promise(&outlook.blue) - promise(&outlook.red),
            _ => promise(&outlook.red) - promise(&outlook.blue),
        };
        if player == Red { for_red } else { -for_red }
    }
}
