//! What a position shows without search: its score, and the targets that are still alive.
//!
//! Let each alive target share one unit equally among its missing cells. A target that gets
//! completed hands its whole unit to the cells claimed, so with `c` claims left the score rises
//! by at most the `c` largest totals. The checker accepts exactly this bound.

use std::ops::Range;

use super::Tuning;
use super::rules::{Mechanics, Spot, list, widen};
use crate::budget::Budget;
use crate::cells::Mask;
use crate::engine::Verdict;
use crate::error::Result;
use crate::spec::{Cell, Player, Rules, Score};

/// A unit that shares equally among up to 16 cells.
const WHOLE: u64 = 720_720;
/// The promise of a finished target. It halves with each missing cell.
const FINISHED: i64 = 1 << 30;

/// The targets of Red and of Blue, each unless they are too many to list.
pub(super) struct Targets<const W: usize>([Option<Vec<Mask<W>>>; 2]);

impl<const W: usize> Targets<W> {
    pub(super) fn new(mechanics: &Mechanics<W>, tuning: Tuning, budget: &Budget) -> Result<Self> {
        let (model, limit) = (&mechanics.model, tuning.list_words / W);
        let red = match mechanics.rules {
            Rules::LastMove => Some(Vec::new()),
            _ => list(model, model.targets(), limit, budget)?,
        };
        Ok(Self([
            red,
            list(model, model.blue_targets(), limit, budget)?,
        ]))
    }
}

/// One player's targets in one position.
#[derive(Clone)]
struct Prospects<const W: usize> {
    held: Mask<W>,
    finished: Score,
    /// Where the surveyor keeps the missing cells of the alive ones, if they are listed.
    alive: Option<Range<usize>>,
    promise: i64,
}

#[derive(Clone)]
pub(super) struct Outlook<const W: usize> {
    red: Prospects<W>,
    blue: Prospects<W>,
    /// The most claims that can still count.
    claims: usize,
}

/// Keeps the alive targets of the positions on the current line, each list cut from the last.
pub(super) struct Surveyor<'a, const W: usize> {
    mechanics: &'a Mechanics<W>,
    uses_reach: bool,
    stack: Vec<Mask<W>>,
    shares: Vec<u64>,
    /// The outlook on the empty board, which comes before any position.
    pub(super) origin: Outlook<W>,
}

impl<'a, const W: usize> Surveyor<'a, W> {
    pub(super) fn new(mechanics: &'a Mechanics<W>, targets: &Targets<W>, tuning: Tuning) -> Self {
        let mut stack = Vec::new();
        let [red, blue] = targets.0.each_ref().map(|listed| Prospects {
            held: Mask::EMPTY,
            finished: 0,
            alive: listed.as_ref().map(|listed| {
                stack.extend(listed);
                stack.len() - listed.len()..stack.len()
            }),
            promise: 0,
        });
        Self {
            mechanics,
            uses_reach: tuning.reach,
            stack,
            shares: vec![0; 64 * W],
            origin: Outlook {
                red,
                blue,
                claims: 0,
            },
        }
    }

    /// The outlook of a position that follows `before`. It is valid until the next call with
    /// `before` or with an earlier outlook.
    pub(super) fn survey(&mut self, spot: &Spot<W>, before: &Outlook<W>) -> Outlook<W> {
        let ends = [&before.red, &before.blue].map(|p| p.alive.as_ref().map_or(0, |list| list.end));
        self.stack.truncate(ends[0].max(ends[1]));
        let (mechanics, free) = (self.mechanics, spot.free());
        let claims = match mechanics.rules {
            Rules::LastMove => 0,
            _ => mechanics.claims_left(spot),
        };
        // A monotone Avoider may claim more than he must, and lose by it.
        let longest = match mechanics.rules {
            Rules::AvoiderEnforcerMonotone => usize::MAX,
            _ if self.uses_reach => claims,
            _ => usize::MAX,
        };
        let red = self.update(
            Player::Red,
            &before.red,
            mechanics.scored(spot),
            free,
            longest,
        );
        let blue = self.update(Player::Blue, &before.blue, spot.blue, free, usize::MAX);
        Outlook { red, blue, claims }
    }

    fn update(
        &mut self,
        player: Player,
        before: &Prospects<W>,
        held: Mask<W>,
        free: Mask<W>,
        longest: usize,
    ) -> Prospects<W> {
        let Some(list) = before.alive.clone() else {
            let finished = before.finished + self.completed(player, before, held);
            return Prospects {
                held,
                finished,
                alive: None,
                promise: finished as i64,
            };
        };
        let (start, mut finished, mut promise) = (self.stack.len(), before.finished, 0);
        for index in list {
            let missing = self.stack[index] - held;
            if missing.is_subset(&free) {
                match missing.len() {
                    0 => finished += 1,
                    size if size <= longest => {
                        self.stack.push(missing);
                        promise += FINISHED >> size.min(30);
                    }
                    _ => {}
                }
            }
        }
        let (alive, promise) = (
            Some(start..self.stack.len()),
            promise + finished as i64 * FINISHED,
        );
        Prospects {
            held,
            finished,
            alive,
            promise,
        }
    }

    /// The targets that the new cells of `held` complete, by local search. One is enough in a
    /// win-or-lose game.
    fn completed(&self, player: Player, before: &Prospects<W>, held: Mask<W>) -> Score {
        let model = &self.mechanics.model;
        let family = match player {
            Player::Red => model.targets(),
            Player::Blue => model.blue_targets(),
        };
        let (mut so_far, mut count) = (widen(before.held), 0);
        for cell in (held - before.held).iter() {
            count += match self.mechanics.rules.is_win_or_lose() {
                true => family.completes(&so_far, Cell::new(cell)).into(),
                false => family.count_through(&so_far, Cell::new(cell)),
            };
            so_far.insert(cell);
        }
        count
    }

    /// The answer for `k`, if the position shows it. It does whenever the game is over.
    pub(super) fn verdict(
        &mut self,
        spot: &Spot<W>,
        outlook: &Outlook<W>,
        k: Score,
    ) -> Option<Verdict> {
        let outcome = |red_wins| {
            if red_wins {
                Verdict::AtLeast(1)
            } else {
                Verdict::Below(1)
            }
        };
        let (rules, score) = (self.mechanics.rules, outlook.red.finished);
        if rules == Rules::LastMove {
            let mover = self.mechanics.mover(spot);
            return spot
                .free()
                .is_empty()
                .then(|| outcome(mover == Player::Blue));
        } else if outlook.blue.finished > 0 {
            return Some(outcome(false));
        }
        let targets = match k.checked_sub(score) {
            None | Some(0) => Verdict::AtLeast(score),
            Some(wanted) => Verdict::Below(score + self.reach(spot, outlook, wanted)? + 1),
        };
        let has_target = matches!(targets, Verdict::AtLeast(_));
        Some(match rules {
            Rules::AvoiderEnforcer | Rules::AvoiderEnforcerMonotone => outcome(!has_target),
            _ if rules.is_win_or_lose() => outcome(has_target),
            _ => targets,
        })
    }

    /// A bound below `wanted` on the targets that can still be completed, if there is one.
    fn reach(&mut self, spot: &Spot<W>, outlook: &Outlook<W>, wanted: Score) -> Option<Score> {
        let (claims, free) = (outlook.claims, spot.free());
        let red_is_out = spot.open(Player::Red).is_empty() && self.mechanics.rules != Rules::OwnBan;
        if claims == 0 || red_is_out {
            return Some(0);
        } else if !self.uses_reach {
            return None;
        }
        let Some(alive) = outlook.red.alive.clone() else {
            let targets = self.mechanics.model.targets();
            let is_hopeless = outlook.red.finished == 0
                && self.mechanics.rules.is_win_or_lose()
                && !targets.any_within(&widen(outlook.red.held | free));
            return is_hopeless.then_some(0);
        };
        let mut targets = 0;
        free.iter().for_each(|cell| self.shares[cell] = 0);
        for missing in &self.stack[alive] {
            let size = missing.len();
            if size <= claims {
                // One such target is enough to keep the bound from falling below 1.
                if wanted == 1 {
                    return None;
                }
                let share = WHOLE.div_ceil(size as u64);
                missing.iter().for_each(|cell| self.shares[cell] += share);
                targets += 1;
            }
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

    /// A guess at how good the position is for `player`, for ordering moves.
    pub(super) fn appeal(&self, spot: &Spot<W>, outlook: &Outlook<W>, player: Player) -> i64 {
        let for_red = match self.mechanics.rules {
            // Nothing hints at the winner, so the smallest game is tried first.
            Rules::LastMove => return -(spot.free().len() as i64),
            Rules::AvoiderEnforcer | Rules::AvoiderEnforcerMonotone => -outlook.red.promise,
            _ => outlook.red.promise - outlook.blue.promise,
        };
        if player == Player::Red {
            for_red
        } else {
            -for_red
        }
    }
}
