//! Each pruning rule, on and off, beside a search that has none.

use std::collections::BTreeSet;
use std::hash::BuildHasher;

use itertools::{Itertools, iproduct};
use rustc_hash::FxBuildHasher;

use super::{Guarantee, Prunings, Recall, Strategy};
use crate::game::Move;
use crate::oracle::{Plain, RuleSet, Set, inside};
use crate::random::{BoardKind, Case, Wanted};
use crate::solve::Solver;
use crate::spec::Player;
use crate::study::{Analysis, GameState};

const SMALL: Wanted = Wanted {
    free_cells: 8,
    ..Wanted::ANY
};

/// A strategy of random choices that depend on just what it declares.
#[derive(Clone, Copy, Debug)]
struct Whim {
    seed: u64,
    player: Player,
    recall: Recall,
    is_symmetric: bool,
}

impl Whim {
    fn moves(self, now: &GameState) -> Vec<Move> {
        let recalled = now.line().iter().rev().take(match self.recall {
            Recall::Nothing => 0,
            Recall::LastMove => 1,
            Recall::History => usize::MAX,
        });
        let recalled = recalled.map(|&(_, step)| step).collect_vec();
        let held = [Player::Red, Player::Blue].map(|player| now.cells(player).collect_vec());
        let ends = |step| match step {
            Move::Claim(cell) => now.game().cell_ends(cell).map(<[usize; 2]>::from),
            Move::EndTurn => None,
        };
        let look = |v: usize| {
            let is_at = |step| ends(step).is_some_and(|ends| ends.contains(&v));
            let degree = |cells: &Vec<_>| cells.iter().filter(|&&c| is_at(Move::Claim(c))).count();
            let past = recalled.iter().map(|&step| is_at(step)).collect_vec();
            FxBuildHasher.hash_one((self.seed, held.each_ref().map(degree), past))
        };
        let liking = |&step: &Move| match ends(step).filter(|_| self.is_symmetric) {
            Some([u, v]) => look(u).wrapping_add(look(v)),
            None if self.is_symmetric && step == Move::EndTurn => self.seed << 62,
            // Few enough values that some moves tie.
            None => FxBuildHasher.hash_one((self.seed, step, &held, &recalled)) % 23,
        };
        now.legal_moves().iter().copied().max_set_by_key(liking)
    }

    fn judge(self, case: &Case, prunings: Prunings) -> Guarantee {
        let strategy = Strategy::new(self.player, |now: &GameState| self.moves(now));
        let strategy = strategy.recall(self.recall).symmetric(self.is_symmetric);
        Solver::new().judge(&case.game, strategy, prunings).unwrap()
    }

    /// The guarantee, from every play.
    fn naive(self, analysis: &Analysis, now: &GameState) -> u64 {
        let moves = match now.mover() {
            None => return now.score(),
            Some(mover) if mover == self.player => self.moves(now),
            Some(_) => now.legal_moves().to_vec(),
        };
        let after = |step| self.naive(analysis, &analysis.play(now, step).unwrap());
        let (least, most) = moves.into_iter().map(after).minmax().into_option().unwrap();
        [least, most][self.player as usize]
    }
}

fn each_switch() -> impl Iterator<Item = Prunings> {
    let switches = iproduct!([false, true], [false, true], [0, 5, u64::MAX]);
    switches.map(|(table, reach, solver_after)| Prunings {
        table,
        reach,
        solver_after,
    })
}

fn check_whims(case: &Case, symmetries: &[bool]) {
    let analysis = Analysis::new(&Solver::new(), &case.game).unwrap();
    let (value, start) = (case.value(), analysis.start());
    let recalls = [Recall::Nothing, Recall::LastMove, Recall::History];
    for (player, recall, &is_symmetric) in
        iproduct!([Player::Red, Player::Blue], recalls, symmetries)
    {
        let whim = Whim {
            seed: case.seed,
            player,
            recall,
            is_symmetric,
        };
        let expected = whim.naive(&analysis, &start);
        for prunings in each_switch() {
            let verdict = whim.judge(case, prunings);
            let found = (verdict.bounds().value(), verdict.end().unwrap().score());
            assert_eq!(
                found,
                (Some(expected), expected),
                "{case}, {whim:?}, {prunings:?}"
            );
            assert_eq!(verdict.game_value(), Some(value), "{case}");
            assert_eq!(
                verdict.mistake().is_some(),
                expected != value,
                "{case}, {whim:?}"
            );
            assert!(verdict.asymmetry().is_none(), "{case}, {whim:?}");
        }
    }
}

#[test]
fn every_pruning_keeps_the_guarantee() {
    let mut rules = BTreeSet::new();
    SMALL.check(0..150, |case| {
        rules.insert(case.game.rules().to_string());
        check_whims(case, &[false]);
    });
    assert_eq!(rules.len(), 9);
}

#[test]
fn symmetry_keeps_the_guarantee() {
    let graphs = Wanted {
        boards: &[BoardKind::Complete, BoardKind::Complete, BoardKind::Host],
        ..SMALL
    };
    graphs.check(0..150, |case| check_whims(case, &[true]));
}

/// A strategy of all the best moves keeps the oracle's value, with no mistake.
#[test]
fn perfect_play_guarantees_the_value() {
    Wanted::ANY.check(0..120, |case| {
        let mut analysis = Analysis::new(&Solver::new(), &case.game).unwrap();
        let switches = each_switch().filter(|prunings| prunings.table);
        for (player, prunings) in iproduct!([Player::Red, Player::Blue], switches.collect_vec()) {
            let best = Strategy::new(player, |now: &GameState| analysis.best_moves(now).unwrap());
            let best = best.recall(Recall::Nothing).symmetric(true);
            let verdict = Solver::new().judge(&case.game, best, prunings).unwrap();
            assert_eq!(
                verdict.bounds().value(),
                Some(case.value()),
                "{case}, {player}"
            );
            assert!(verdict.mistake().is_none() && verdict.asymmetry().is_none());
        }
    });
}

/// The most that Red scores with `claims` more cells and no opponent, by the oracle's lists.
fn alone(plain: &Plain, red: Set, claims: u32) -> u64 {
    let free = (0..plain.cells).map(|cell| 1 << cell);
    let next = free.filter(|cell| claims > 0 && (red | plain.blue) & cell == 0);
    let legal = next.filter(|cell| plain.allows(red | cell, plain.blue));
    let scores = legal.map(|cell| alone(plain, red | cell, claims - 1));
    scores.max().unwrap_or(inside(&plain.targets, red))
}

/// A Blocker who may take any cell concedes what Red could score alone, if enough cells are left.
#[test]
fn a_blocker_who_may_do_anything_concedes_the_most() {
    let wanted = Wanted {
        rules: &[RuleSet::ConstructorBlocker],
        boards: &[BoardKind::Complete, BoardKind::Host, BoardKind::Listed],
        ..SMALL
    };
    wanted.check(0..100, |case| {
        let plain = &case.plain;
        let free = plain.cells - (plain.red | plain.blue).count_ones() as usize;
        let (red, blue) = (plain.bias.0 as usize, plain.bias.1 as usize);
        let skipped = if plain.red_first { 0 } else { blue };
        let claims = (0..free.saturating_sub(skipped)).filter(|time| time % (red + blue) < red);
        let limit = plain
            .rounds
            .map_or(u32::MAX, |rounds| rounds * plain.bias.0);
        let expected = alone(plain, plain.red, limit.min(claims.count() as u32));
        let any = Strategy::new(Player::Blue, |now: &GameState| now.legal_moves().to_vec());
        let any = any.recall(Recall::Nothing).symmetric(true);
        let verdict = Solver::new().guarantee(&case.game, any).unwrap();
        assert_eq!(verdict.bounds().value(), Some(expected), "{case}");
    });
}
