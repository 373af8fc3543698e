//! Each pruning rule, on and off, beside a search that has none.

use std::collections::BTreeSet;
use std::hash::BuildHasher;

use itertools::Itertools;
use rustc_hash::FxBuildHasher;

use super::{Guarantee, Prunings, Recall, Strategy};
use crate::game::Move;
use crate::oracle::{Plain, RuleSet, Set, inside};
use crate::random::{BoardKind, Case, Wanted};
use crate::solve::Solver;
use crate::spec::{Game, Player, Rules};
use crate::study::{Analysis, GameState};

const SMALL: Wanted = Wanted {
    free_cells: 7,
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
        let ends = |step: Move| now.game().cell_ends(step.cell()?).map(<[usize; 2]>::from);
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

/// No rule, each rule alone, and all of them.
fn each_switch() -> [Prunings; 5] {
    let never = u64::MAX;
    let switches = [
        (false, false, never),
        (true, false, never),
        (false, true, never),
        (false, false, 0),
        (true, true, 3),
    ];
    switches.map(|(table, reach, solver_after)| Prunings {
        table,
        reach,
        solver_after,
    })
}

fn check_whims(case: &Case, is_symmetric: bool) {
    let analysis = Analysis::new(&Solver::new(), &case.game).unwrap();
    let (value, start) = (case.value(), analysis.start());
    let recall = [Recall::Nothing, Recall::LastMove, Recall::History][case.seed as usize % 3];
    for player in [Player::Red, Player::Blue] {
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
            let context = format!("{case}, {whim:?}, {prunings:?}");
            assert_eq!(found, (Some(expected), expected), "{context}");
            assert_eq!(verdict.game_value(), Some(value), "{case}");
            assert_eq!(verdict.mistake().is_some(), expected != value, "{context}");
            assert!(verdict.asymmetry().is_none(), "{case}, {whim:?}");
        }
    }
}

#[test]
fn every_pruning_keeps_the_guarantee() {
    let mut rules = BTreeSet::new();
    SMALL.check(0..240, |case| {
        rules.insert(case.game.rules().to_string());
        check_whims(case, false);
    });
    assert_eq!(rules.len(), 10);
}

#[test]
fn symmetry_keeps_the_guarantee() {
    let graphs = Wanted {
        boards: &[BoardKind::Complete, BoardKind::Complete, BoardKind::Host],
        ..SMALL
    };
    graphs.check(0..180, |case| check_whims(case, true));
}

/// So the tests above are about rules that do apply.
#[test]
fn each_rule_saves_positions() {
    let game = Game::builder().n(5).count("K3".parse().unwrap());
    let game = game.rules(Rules::MakerBreaker).build().unwrap();
    let positions = |prunings, is_symmetric| {
        let whim = Whim {
            seed: 1,
            player: Player::Blue,
            recall: Recall::Nothing,
            is_symmetric: true,
        };
        let strategy = Strategy::new(Player::Blue, |now: &GameState| whim.moves(now));
        let strategy = strategy.recall(Recall::Nothing).symmetric(is_symmetric);
        let verdict = Solver::new().judge(&game, strategy, prunings);
        verdict.unwrap().positions()
    };
    let [none, table, reach, solver, _] = each_switch();
    let plain = positions(none, false);
    assert!(positions(none, true) < plain && positions(table, false) < plain);
    let both = Prunings {
        reach: true,
        ..solver
    };
    assert!(positions(both, false) < positions(reach, false) && positions(reach, false) < plain);
}

/// A strategy of all the best moves keeps the oracle's value, with no mistake.
#[test]
fn perfect_play_guarantees_the_value() {
    SMALL.check(0..120, |case| {
        let mut analysis = Analysis::new(&Solver::new(), &case.game).unwrap();
        for player in [Player::Red, Player::Blue] {
            let best = Strategy::new(player, |now: &GameState| analysis.best_moves(now).unwrap());
            let best = best.recall(Recall::Nothing).symmetric(true);
            let verdict = Solver::new().guarantee(&case.game, best).unwrap();
            let found = verdict.bounds().value();
            assert_eq!(found, Some(case.value()), "{case}, {player}");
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
        let limit = plain.rounds.map_or(u32::MAX, |rounds| rounds * red as u32);
        let expected = alone(plain, plain.red, limit.min(claims.count() as u32));
        let any = Strategy::new(Player::Blue, |now: &GameState| now.legal_moves().to_vec());
        let any = any.recall(Recall::Nothing).symmetric(true);
        let verdict = Solver::new().guarantee(&case.game, any).unwrap();
        assert_eq!(verdict.bounds().value(), Some(expected), "{case}");
    });
}
