//! Each pruning, on and off, against searches that have none.

use std::collections::HashMap;
use std::num::NonZeroUsize;

use itertools::Itertools;

use super::driver::{HubEngine, HubRules, Task};
use crate::bounds::Score;
use crate::budget::Budget;
use crate::engine::tuning::{HubTuning, Tuning};
use crate::hub_games::HubCase;
use crate::oracle::{Edge, Plain, Set, inside};
use crate::spec::{Graph, Player};

fn usual() -> HubTuning {
    Tuning::default().hubs
}

/// All of them, none, each one off, and each one alone.
fn settings() -> Vec<HubTuning> {
    let with = |bits: u32| HubTuning {
        widening: bits & 1 != 0,
        type_order: bits & 2 != 0,
        exclusion: bits & 4 != 0,
        symmetry: bits & 8 != 0,
        idle_edges: bits & 16 != 0,
        // Idle edges include the dead ones.
        dead_edges: bits & 48 != 0,
        ..usual()
    };
    let singles = (0..6).flat_map(|bit| [1 << bit, 63 ^ 1 << bit]);
    [63, 0, 15].into_iter().chain(singles).map(with).collect()
}

fn engine(case: &HubCase, restarts: bool, tuning: HubTuning, threads: usize) -> HubEngine {
    let edges = |graphs: &[Graph]| {
        let fitting = graphs.iter().filter(|graph| graph.vertices() <= case.n);
        fitting.map(|graph| graph.edges().to_vec()).collect()
    };
    let rules = HubRules {
        hubs: case.hubs.min(case.n),
        counted: edges(&case.counted),
        forbidden: edges(&case.forbidden),
        bias: case.bias,
        restarts,
    };
    let threads = NonZeroUsize::new(threads).unwrap();
    HubEngine::new(&rules, tuning, threads, &Budget::default()).unwrap()
}

fn settle(engine: &mut HubEngine, n: usize, first: Player) -> Score {
    let mut task = Task { n, first, lower: 0 };
    engine.settle(&mut task, &Budget::default()).unwrap();
    let stages = engine.line(&task).unwrap();
    let copies = |stage| serde_json::json!(stage)["copies"].as_u64().unwrap();
    assert!(stages.iter().map(copies).sum::<Score>() >= task.lower);
    task.lower
}

/// The bound of a new engine on one thread.
fn bound(case: &HubCase, restarts: bool, tuning: HubTuning) -> Score {
    settle(&mut engine(case, restarts, tuning, 1), case.n, case.first)
}

#[test]
fn without_restarts_it_is_the_game_on_the_host() {
    let mut scoring = 0;
    for seed in 0..160 {
        let case = HubCase::draw(seed, [8, 7, 5, 5]);
        let value = case.plain(&case.host()).value();
        for tuning in settings() {
            assert_eq!(bound(&case, false, tuning), value, "{case:?} {tuning:?}");
        }
        scoring += u32::from(value > 1);
    }
    assert!(scoring > 60, "{scoring}");
}

/// The game with restarts, edge by edge.
struct Naive<'a> {
    plain: Plain,
    edges: Vec<Edge>,
    hubs: usize,
    /// What each smaller board gives.
    boards: &'a [Score],
    known: HashMap<(Set, Set, usize, u32), Score>,
}

impl Naive<'_> {
    /// `due` is the number of claims that Blue has before Red's next.
    fn value(&mut self, red: Set, blue: Set, clean: usize, due: u32) -> Score {
        if let Some(&value) = self.known.get(&(red, blue, clean, due)) {
            return value;
        }
        let mut value = match due {
            0 => inside(&self.plain.targets, red) + self.boards[clean],
            _ => self.value(red, blue, clean.saturating_sub(1), due - 1),
        };
        for cell in (0..self.edges.len()).filter(|cell| (red | blue) >> cell & 1 == 0) {
            let end = self.edges[cell].1;
            let is_red_at_end = |other: usize| red >> other & 1 != 0 && self.edges[other].1 == end;
            if due > 0 {
                value = value.min(self.value(red, blue | 1 << cell, clean, due - 1));
            } else if self.plain.allows(red | 1 << cell, 0) {
                let is_fresh = end >= self.hubs && !(0..self.edges.len()).any(is_red_at_end);
                let clean = clean.saturating_sub(is_fresh.into());
                value = value.max(self.value(red | 1 << cell, blue, clean, self.plain.bias.1));
            }
        }
        self.known.insert((red, blue, clean, due), value);
        value
    }
}

#[test]
fn with_restarts_it_is_the_game_with_a_count_of_clean_vertices() {
    let mut helped = 0;
    for seed in 0..80 {
        let case = HubCase::draw(seed, [8, 6, 5, 4]);
        let hubs = case.hubs.min(case.n);
        // The floors need not be true, and large ones make restarts matter on so small a board.
        let floors = Vec::from_iter((0..=case.n as Score).map(|n| n * (seed % 4) / 2));
        let mut boards = floors[..hubs].to_vec();
        let naive = |n: usize, boards: &[Score], due| {
            let edges = Vec::from_iter(case.host().into_iter().filter(|&(_, v)| v < n));
            let (plain, known) = (case.plain(&edges), HashMap::new());
            Naive {
                plain,
                edges,
                hubs,
                boards,
                known,
            }
            .value(0, 0, n - hubs, due)
        };
        for (n, &floor) in floors.iter().enumerate().take(case.n).skip(hubs) {
            boards.push(naive(n, &boards, 0).max(floor));
        }
        let due = case.bias * u32::from(case.first == Player::Blue);
        let value = naive(case.n, &boards, due);
        for tuning in settings() {
            let mut engine = engine(&case, true, tuning, 1);
            (1..=case.n - hubs).for_each(|n| engine.raise_floor(n, floors[n]));
            let found = settle(&mut engine, case.n, case.first);
            assert_eq!(found, value, "{case:?} {tuning:?}");
        }
        helped += u32::from(value > bound(&case, false, usual()));
    }
    assert!(helped > 20, "{helped}");
}

#[test]
fn the_prunings_agree_on_boards_beyond_the_oracle() {
    for seed in 0..40 {
        let case = HubCase::draw(seed, [14, 8, 6, 5]);
        let find = |tuning| bound(&case, seed % 2 == 0, tuning);
        assert!(settings().into_iter().map(find).all_equal(), "{case:?}");
    }
}

#[test]
fn cones_from_other_boards_and_threads_change_nothing() {
    for seed in 0..30 {
        let case = HubCase::draw(seed, [30, 11, 7, 6]);
        let mut shared = engine(&case, true, usual(), 3);
        for n in [case.n - 1, case.hubs, case.n, case.hubs + 1] {
            let afresh = settle(&mut engine(&case, true, usual(), 1), n, case.first);
            let found = settle(&mut shared, n, case.first);
            assert_eq!(found, afresh, "{case:?} at {n}");
        }
    }
}

#[test]
fn cones_save_work_on_the_next_board() {
    let case = HubCase {
        n: 31,
        hubs: 2,
        counted: vec!["P4".parse().unwrap()],
        forbidden: vec!["P5".parse().unwrap()],
        bias: 1,
        first: Player::Red,
    };
    let positions = |engine: &mut HubEngine, n| {
        let before = engine.stats()[0].1;
        settle(engine, n, Player::Red);
        engine.stats()[0].1 - before
    };
    let mut shared = engine(&case, true, usual(), 1);
    let afresh = positions(&mut engine(&case, true, usual(), 1), 31);
    positions(&mut shared, 30);
    assert!(3 * positions(&mut shared, 31) < afresh);
    let points = HubTuning {
        widening: false,
        ..usual()
    };
    assert!(afresh < positions(&mut engine(&case, true, points, 1), 31));
}
