//! The potential of Erdős and Selfridge from the number of copies alone, where they are too many
//! to list.
//!
//! A graph with v vertices and e edges has at most n(n-1)…(n-v+1) copies. If Red holds r cells,
//! each lacks at least e - r - 1 after his next claim. Blue then has a whole turn, so she denies him
//! every copy if weights of (1+b)^-(e-r-1) add up to less than 1. Forbidden graphs, a host, Blue's
//! cells and a bound on rounds only take choices from him.

use num_bigint::BigUint;

use super::model::Model;
use super::position::Position;
use crate::graph::{Motif, all_vertices};
use crate::spec::{Pattern, Player, Rules};

/// Up to this many copies are left to the engines, whose proofs a page can play.
const MOST_LISTED: f64 = (1 << 20) as f64;
/// Weights are rounded up to this many binary places, as a certificate's checker rounds them.
const PLACES: u32 = 32;

/// The graphs of H in a game that the bound covers.
pub(crate) struct CopyCount {
    n: usize,
    base: BigUint,
    motifs: Vec<Motif>,
}

impl CopyCount {
    /// There is one if the copies are too many to list, and yet Blue denies them all from the start.
    pub fn deciding(model: &Model) -> Option<Self> {
        let count = Self::new(model)?;
        let per_set = count.motifs.iter().map(fewest_spanning).reduce(f64::min)?;
        let is_long = model.targets().fewest(model.board()) as f64 * per_set > MOST_LISTED;
        (is_long && count.denies(&model.start())).then_some(count)
    }

    fn new(model: &Model) -> Option<Self> {
        let (game, n) = (model.game(), model.vertices()?);
        let is_covered = matches!(
            game.rules(),
            Rules::ConstructorBlocker | Rules::MakerBreaker
        ) && game.bias().of(Player::Red) == 1
            && (game.counted().iter()).all(|pattern| matches!(pattern, Pattern::Graph(_)));
        let motifs = (game.counted().iter()).filter_map(|pattern| Motif::on_board(pattern, n));
        is_covered.then(|| Self {
            n,
            base: BigUint::from(game.bias().of(Player::Blue)) + 1u32,
            motifs: motifs.collect(),
        })
    }

    /// Whether the value of `position` must be 0. That is under Blue's best play, not under any.
    pub fn denies(&self, position: &Position) -> bool {
        let held = position.red.iter().count();
        let weight = |motif: &Motif| {
            let copies: BigUint = (0..motif.order()).map(|i| self.n - i).product();
            let lacking = (motif.degrees().sum::<usize>() / 2).saturating_sub(held + 1);
            let power = self.base.pow(lacking as u32);
            ((copies << PLACES) + &power - 1u32) / power
        };
        self.motifs.iter().map(weight).sum::<BigUint>() < BigUint::from(1u64 << PLACES)
    }
}

/// A lower bound on the copies of `motif` among its own vertices. An automorphism that fixes the
/// vertices before v takes v to one with the same degree and the same neighbours among them.
fn fewest_spanning(motif: &Motif) -> f64 {
    let rows = motif.rows();
    let orbits = (0..rows.len()).map(|v| {
        let look = |row: u64| (row.count_ones(), row & all_vertices(v));
        let alike = rows[v..].iter().filter(|&&row| look(row) == look(rows[v]));
        (rows.len() - v) as f64 / alike.count() as f64
    });
    orbits.product()
}

#[cfg(test)]
mod tests {
    use rand::prelude::*;

    use super::*;
    use crate::bounds::Verdict;
    use crate::budget::Budget;
    use crate::certificate::Writer;
    use crate::check::replay;
    use crate::spec::{Bias, Game};

    fn is_accepted(model: &Model) -> bool {
        let mut out = Writer::unsaved();
        out.game(model.game()).unwrap();
        let node = out.add(model.settled(&model.start(), Verdict::Below(1)));
        out.claim(node.unwrap()).unwrap();
        replay(&out.file_bytes()[..], &Budget::default(), |_| Ok(())).is_ok()
    }

    fn model(n: usize, count: &str, bias: u32, red: &str) -> Model {
        let game = Game::builder().n(n).bias(Bias::new(1, bias).unwrap());
        let game = (count.split(' ')).fold(game, |game, name| game.count(name.parse().unwrap()));
        let game = if red.is_empty() { game } else { game.red(red) };
        Model::new(&game.build().unwrap()).unwrap()
    }

    #[test]
    fn small_games_that_the_count_decides_have_the_value_0() {
        let (mut denied, mut scoring) = (0, 0);
        for seed in 0..300 {
            let rng = &mut SmallRng::seed_from_u64(seed);
            let names = ["K2", "P3", "K3", "P4", "C4", "paw", "K4", "C5", "K2,3"];
            let mut pick = |names: &[&'static str]| *names.choose(rng).unwrap();
            let mut game = Game::builder().count(pick(&names).parse().unwrap());
            let red = pick(&["0-1", "0-1,1-2", "0-1,2-3", "0-1,0-2,0-3"]);
            let (other, forbidden) = (pick(&names[2..]), pick(&["K3", "C4", "P5"]));
            if rng.random_ratio(1, 4) {
                game = game.count(other.parse().unwrap());
            }
            if rng.random_ratio(1, 4) {
                game = game.forbid(forbidden.parse().unwrap());
            }
            if rng.random() {
                game = game.red(red);
            }
            let n = if rng.random_ratio(1, 10) { 5 } else { 4 };
            let bias = Bias::new(
                rng.random_range(1..6u32).div_ceil(4),
                rng.random_range(1..7),
            );
            let rules = [Rules::ConstructorBlocker, Rules::MakerBreaker][rng.random_range(0..2)];
            let first = [Player::Red, Player::Blue][rng.random_range(0..2)];
            let game = game.n(n).bias(bias.unwrap()).rules(rules).first(first);
            let game = game.build().unwrap();
            let model = Model::new(&game).unwrap();
            let value = model.minimax(&model.start(), &mut Default::default());
            let denies = CopyCount::new(&model).is_some_and(|count| count.denies(&model.start()));
            let is_accepted = is_accepted(&model);
            assert!(is_accepted || !denies, "{game}");
            assert!(value == 0 || !is_accepted, "{game}");
            denied += usize::from(denies && !model.targets().is_empty());
            scoring += usize::from(value > 0);
        }
        assert!(denied > 20 && scoring > 20, "{denied} {scoring}");
    }

    /// K8 has 0.90 * 2^27 embeddings in K14, and K5 has 0.77 * 3^9 in K9.
    #[test]
    fn the_solver_and_the_checker_stop_at_the_same_bound() {
        for (n, count, bias, red, holds) in [
            (14, "K8", 1, "", true),
            (15, "K8", 1, "", false),
            (14, "K8", 1, "0-1", false),
            (9, "K5 K6 K10", 2, "", true),
            (9, "K5 K3,3", 2, "", false),
            (13, "K6", 2, "0-1", true),
            (14, "K6", 2, "0-1", false),
        ] {
            let model = model(n, count, bias, red);
            let denies = CopyCount::new(&model).unwrap().denies(&model.start());
            assert_eq!([denies, is_accepted(&model)], [holds; 2], "{count} {bias}");
        }
    }

    #[test]
    fn copies_that_can_be_listed_are_left_to_the_engines() {
        for (n, count, is_used) in [
            (6, "K6", false),
            (22, "K20", false),
            (20, "K10,10", false),
            (30, "K15,15", true),
            (40, "K20", true),
            (40, "K11", false),
        ] {
            let deciding = CopyCount::deciding(&model(n, count, 1, ""));
            assert_eq!(deciding.is_some(), is_used, "{n} {count}");
        }
    }
}
