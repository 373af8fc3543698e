//! The checker's counting against the oracle's, and mutants of real proofs against its values.

use itertools::Itertools;
use rand::prelude::*;

use super::blow_up::BlowUp;
use super::census::PatternCensus;
use super::plans::HubChecker;
use crate::budget::Budget;
use crate::certificate::{
    HubClaim, HubEdge, HubGraph, HubPlan, HubReason, Id, Permutation, Record, Remainder, Step, ones,
};
use crate::check::effort::Effort;
use crate::check::flaw::{Checked, Flaw};
use crate::check::graph::ends;
use crate::check::{Certified, replay};
use crate::hub_games::HubCase;
use crate::oracle::{Edge, Plain, inside};
use crate::{Game, GameBuilder, Graph, Player, Solver};

#[test]
fn copies_are_those_that_the_oracle_lists() {
    let (effort, mut totals) = (Effort::new(Budget::default()), [0, 0]);
    for seed in 0..400 {
        let case = HubCase::draw(seed, [7; 4]);
        let rng = &mut SmallRng::seed_from_u64(seed);
        let mut edges = case.host();
        edges.retain(|_| rng.random_bool(0.7));
        let (plain, host) = (case.plain(&edges), BlowUp::of(&edges).unwrap());
        let census = PatternCensus::new(&case.choices().build().unwrap()).unwrap();
        let copies = inside(&plain.targets, u64::MAX);
        let found = census.copies(&host, &effort);
        assert_eq!(found, Ok(copies), "{case:?} {edges:?}");
        let is_forbidden = !plain.forbidden.is_empty();
        let found = census.is_forbidden(&host, &effort);
        assert_eq!(found, Ok(is_forbidden), "{case:?} {edges:?}");
        totals[0] += u32::from(copies > 0);
        totals[1] += u32::from(is_forbidden);
    }
    assert!(totals.iter().all(|&total| total > 100), "{totals:?}");
}

/// The smaller games of a certificate, and the steps of its last.
fn decoded(case: &HubCase) -> (Vec<Certified>, Vec<Step>) {
    let folder = tempfile::tempdir().unwrap();
    let (path, game) = (folder.path().join("proof"), case.choices().build().unwrap());
    let solver = Solver::new().certificate(&path);
    let bound = solver.bound(&game, case.hubs, true).unwrap();
    let mut steps = Vec::new();
    let receive = |record| {
        match record {
            Record::Step(step) => steps.push(step),
            _ => steps.clear(),
        }
        Ok(())
    };
    let file = std::fs::File::open(&path).unwrap();
    let certified = replay(file, &Budget::default(), receive);
    let certified = certified.unwrap_or_else(|e| panic!("{e}: {case:?}"));
    assert_eq!(certified.bounds().lower(), bound.lower(), "{case:?}");
    (certified.earlier, steps)
}

/// The poorest position that a plan speaks of, if the oracle can play it.
fn position(case: &HubCase, graph: &HubGraph, plan: &HubPlan) -> Option<Plain> {
    let pairs = |pairs: u32| ones(pairs.into()).map(ends).collect::<Vec<Edge>>();
    let (mut red, mut free, mut next) =
        (pairs(graph.pairs), pairs(plan.pairs), graph.hubs as usize);
    for &(joined, size) in graph.groups.iter().chain(&[(0, 0)]) {
        let batches = plan.batches.iter().filter(|batch| batch.joined == joined);
        let each = batches.flat_map(|batch| (0..batch.count).map(|_| batch.free));
        for (vertex, hubs) in (next..).zip(each) {
            free.extend(ones(hubs.into()).map(|hub| (hub, vertex)));
        }
        let members = next..next + size as usize;
        red.extend(ones(joined.into()).cartesian_product(members));
        next += size as usize;
    }
    free.extend((next..next + plan.clean as usize).tuple_combinations::<Edge>());
    let edges = [&red[..], &free].concat();
    let is_small = free.len() <= 9 && edges.iter().all(|&(_, v)| v < 8);
    (is_small && plan.turn <= 1).then(|| Plain {
        red: (1 << red.len()) - 1,
        red_first: plan.turn == 0,
        ..case.plain(&edges)
    })
}

fn nudge(number: &mut u32, rng: &mut SmallRng) {
    *number = match rng.random_range(0..6) {
        0 => 0,
        1 => number.wrapping_add(1),
        2 => *number ^ 1 << rng.random_range(0..4),
        _ => number.wrapping_sub(1),
    };
}

fn recite<T>(id: &mut Id<T>, here: usize, rng: &mut SmallRng) {
    *id = Id::new(rng.random_range(here.saturating_sub(8)..here) as u32);
}

/// Most changes make the step say more, or give it less to go on.
fn mutate(step: &mut Step, here: usize, rng: &mut SmallRng) {
    match (step, rng.random_range(0..12)) {
        (Step::HubGraph(graph), 0) => nudge(&mut graph.hubs, rng),
        (Step::HubGraph(graph), 1..4) => nudge(&mut graph.pairs, rng),
        (Step::HubGraph(graph), kind) => {
            if let Some((joined, size)) = graph.groups.choose_mut(rng) {
                nudge(if kind < 8 { joined } else { size }, rng);
            }
        }
        (Step::HubPlan(plan), 0) => plan.least += 1,
        (Step::HubPlan(plan), 1) => nudge(&mut plan.turn, rng),
        (Step::HubPlan(plan), 2) => nudge(&mut plan.clean, rng),
        (Step::HubPlan(plan), 3) => nudge(&mut plan.pairs, rng),
        (Step::HubPlan(plan), 4) => recite(&mut plan.graph, here, rng),
        (Step::HubPlan(plan), 5) => {
            let doomed = plan.batches.choose(rng).copied();
            plan.batches.retain(|&batch| Some(batch) != doomed);
        }
        (Step::HubPlan(plan), kind @ 6..9) => {
            if let Some(batch) = plan.batches.choose_mut(rng) {
                let numbers = [&mut batch.joined, &mut batch.free, &mut batch.count];
                nudge(numbers[kind - 6], rng);
            }
        }
        (Step::HubPlan(plan), kind) => match (&mut plan.reason, kind) {
            (HubReason::Restart(remainder), _) => recite(remainder, here, rng),
            (HubReason::Move { plan, .. }, 9) => recite(plan, here, rng),
            (HubReason::Move { permutation, .. }, 10) => {
                let mut images = (0..rng.random_range(0..5)).collect_vec();
                images.shuffle(rng);
                *permutation = Permutation::new(&images);
            }
            (HubReason::Move { edge, .. }, _) => {
                let (HubEdge::Pair(number) | HubEdge::Spoke { hub: number, .. }) = edge;
                nudge(number, rng);
            }
            (HubReason::Replies(plans), 9) => _ = plans.pop(),
            (HubReason::Replies(plans), 10) => {
                if let Some(first) = plans.first_mut() {
                    recite(first, here, rng);
                }
            }
            (reason @ HubReason::Replies(_), _) => *reason = HubReason::Copies,
            (reason, _) => *reason = HubReason::Replies(Vec::new()),
        },
        (Step::Remainder(remainder), 0..4) => remainder.least += 1,
        (Step::Remainder(remainder), 4..10) => nudge(&mut remainder.n, rng),
        (Step::Remainder(remainder), _) => remainder.plan = None,
        (Step::HubClaim(claim), 0..6) => claim.least += 1,
        (Step::HubClaim(claim), _) => recite(&mut claim.plan, here, rng),
        _ => {}
    }
}

/// Asserts that an accepted step is true, and tells whether the oracle could judge it.
fn judge(case: &HubCase, steps: &[Step], step: &Step) -> bool {
    let board = |n: usize, red_first| {
        let edges = (0..n).tuple_combinations().collect_vec();
        (n <= 5).then(|| Plain {
            red_first,
            ..case.plain(&edges)
        })
    };
    let (plain, least) = match step {
        Step::HubPlan(plan) => match &steps[plan.graph.number() as usize] {
            Step::HubGraph(graph) => (position(case, graph, plan), plan.least),
            other => panic!("a plan on {other:?} is accepted"),
        },
        Step::Remainder(remainder) => (board(remainder.n as usize, true), remainder.least),
        Step::HubClaim(claim) => (board(case.n, case.first == Player::Red), claim.least),
        _ => return false,
    };
    let Some(plain) = plain else { return false };
    let is_true = plain.allows(plain.red, 0) && plain.value() >= least;
    assert!(is_true, "{step:?} in {case:?}");
    true
}

#[test]
fn no_mutant_of_a_step_is_accepted_and_false() {
    let (mut rejected, mut judged) = (0, 0);
    for seed in 0..150 {
        let case = HubCase::draw(seed, if seed % 3 == 0 { [5; 4] } else { [9, 8, 7, 6] });
        let ((earlier, steps), rng) = (decoded(&case), &mut SmallRng::seed_from_u64(seed));
        let game = case.choices().build().unwrap();
        let mut checker = HubChecker::new(&game, &Budget::default()).unwrap();
        for (here, step) in steps.iter().enumerate() {
            for round in 0..if here > 0 { 30 } else { 0 } {
                let mut mutant = step.clone();
                (0..=round % 2).for_each(|_| mutate(&mut mutant, here, rng));
                match checker.accept(here, &mutant, &earlier) {
                    Ok(_) => judged += u32::from(mutant != *step && judge(&case, &steps, &mutant)),
                    Err(_) => rejected += 1,
                }
            }
            assert!(checker.accept(here, step, &earlier).is_ok());
            judge(&case, &steps, step);
        }
    }
    assert!(rejected > 20_000 && judged > 2000, "{rejected} {judged}");
}

/// Steps that fail are passed over, so that later ones are tried as well.
#[test]
fn no_proof_of_another_game_gives_a_false_step() {
    let (mut rejected, mut judged) = (0, 0);
    for seed in 0..150 {
        let case = HubCase::draw(seed, if seed % 2 == 0 { [5; 4] } else { [9, 8, 7, 6] });
        let ((earlier, steps), other) = (decoded(&case), HubCase::draw(seed + 1000, [9; 4]));
        let with = |change: &dyn Fn(&mut HubCase)| {
            let mut changed = case.clone();
            change(&mut changed);
            changed
        };
        for changed in [
            with(&|case| case.n -= 1),
            with(&|case| case.bias += 1),
            with(&|case| case.first = Player::Blue),
            with(&|case| case.counted = other.counted.clone()),
            with(&|case| case.forbidden.extend(other.forbidden.clone())),
            with(&|case| case.forbidden.push("M2".parse().unwrap())),
        ] {
            let game = changed.choices().build().unwrap();
            let mut checker = HubChecker::new(&game, &Budget::default()).unwrap();
            for (here, step) in steps.iter().enumerate() {
                match checker.accept(here, step, &earlier) {
                    Ok(_) => judged += u32::from(judge(&changed, &steps, step)),
                    Err(_) => rejected += 1,
                }
            }
        }
    }
    assert!(rejected > 2000 && judged > 2000, "{rejected} {judged}");
}

fn proved(game: GameBuilder) -> Certified {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("proof");
    let solver = Solver::new().certificate(&path);
    solver.solve(&game.build().unwrap()).unwrap();
    Solver::new().verify(&path).unwrap()
}

fn run(game: GameBuilder, earlier: &[Certified], steps: &[Step]) -> Checked<u64> {
    let mut checker = HubChecker::new(&game.build().unwrap(), &Budget::default())?;
    (steps.iter().enumerate()).try_fold(0, |_, (here, step)| checker.accept(here, step, earlier))
}

fn edges(n: usize) -> GameBuilder {
    Game::builder().n(n).count("K2".parse().unwrap())
}

/// With one hub, Red restarts at once on K4, and claims 3.
fn restart_at_once() -> [Step; 4] {
    let (graph, least) = (Id::new(0), 3);
    let plan = HubPlan {
        graph,
        turn: 0,
        least,
        clean: 4,
        pairs: 0,
        batches: Vec::new(),
        reason: HubReason::Restart(Id::new(1)),
    };
    let empty = HubGraph {
        hubs: 1,
        pairs: 0,
        groups: Vec::new(),
    };
    let remainder = Remainder {
        n: 4,
        least,
        plan: None,
    };
    let claim = HubClaim {
        least,
        plan: Id::new(2),
    };
    [empty.into(), remainder.into(), plan.into(), claim.into()]
}

#[test]
fn a_restart_needs_the_same_game_and_connected_forbidden_graphs() {
    let steps = restart_at_once();
    let verdict = |large, small| run(large, &[proved(small)], &steps);
    assert_eq!(verdict(edges(5), edges(4)), Ok(3));
    assert_eq!(verdict(edges(4), edges(4)), Err(Flaw::NotTheStart));
    let two_edges = |n| edges(n).forbid("M2".parse().unwrap());
    assert_eq!(verdict(two_edges(5), two_edges(4)), Err(Flaw::NoRestart));
    // It forbids every path of two edges on K5, and nothing on K4.
    let padded = |n| edges(n).forbid(Graph::new(5, [(0, 1), (1, 2)]).unwrap().into());
    for (large, small) in [
        (padded(5), padded(4)),
        (edges(5), edges(5)),
        (edges(5), edges(4).first(Player::Blue)),
        (edges(5), edges(4).red("0-1")),
        (edges(5), edges(4).count("P3".parse().unwrap())),
        (edges(5), edges(4).bias("2:1".parse().unwrap())),
        (edges(5).bias("1:2".parse().unwrap()), edges(4)),
    ] {
        assert_eq!(verdict(large, small), Err(Flaw::UnprovedRemainder));
    }
}

#[test]
fn other_games_take_no_steps_about_hubs() {
    for game in [
        edges(5).rounds(1),
        edges(5).blue("0-1"),
        edges(5).red("0-1"),
        edges(5).host("P5".parse().unwrap()),
        edges(5).bias("2:1".parse().unwrap()),
        edges(5).rules("shared-ban".parse().unwrap()),
        edges(5).forbid("spanning-tree".parse().unwrap()),
        Game::builder().n(5).progression(2),
    ] {
        assert_eq!(run(game, &[], &restart_at_once()[..1]), Err(Flaw::NoHubs));
    }
}
