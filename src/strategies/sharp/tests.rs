//! The two proofs' invariants, against opponents that the command does not offer.

use std::collections::HashSet;

use itertools::Itertools;
use rand::prelude::*;

use super::constructor::{BOTH, DoubleStar, Supply};
use super::{Blocker, Constructor};
use crate::budget::{Budget, PollCounter};
use crate::literature::formulas::double_stars_at_most;
use crate::strategies::board::{Advice, Ban, Edge, SparseBoard, Vertex};
use crate::strategies::opponents::Random;

fn play(board: &mut SparseBoard, edge: Option<Edge>) {
    let edge = board.allowed(edge).unwrap();
    (board.play(edge, &mut PollCounter::new(&Budget::default()))).unwrap();
}

fn play_at_random(board: &mut SparseBoard, player: &mut Random) {
    let edge = player.choose(board, &mut PollCounter::new(&Budget::default()));
    play(board, edge.unwrap());
}

fn follow(board: &mut SparseBoard, advice: Advice) {
    match advice {
        Advice::Claim(edge) => play(board, Some(edge)),
        Advice::Any => play(board, board.first_legal()),
        Advice::Stuck(lacking) => panic!("{lacking}"),
    }
}

/// The paths on four vertices, by their middle edges.
fn paths(board: &SparseBoard) -> u64 {
    let through = |edge: Edge| {
        let [u, v] = edge.ends();
        let ends = board.red(u).iter().cartesian_product(board.red(v));
        ends.filter(|&(&a, &b)| a != v && b != u && a != b).count() as u64
    };
    board.moves().step_by(2).map(through).sum()
}

/// Asserts Blocker's invariant after her turn, straight from its definition. `h` is what T was at
/// the last retirement. Gives T, and the slack if there is a dominant double star.
fn check_invariant(
    board: &SparseBoard,
    retired: &[bool],
    h: Option<usize>,
) -> (usize, Option<usize>) {
    let live = (0..board.order()).filter(|&z| !retired[z]).collect_vec();
    let touched = live.iter().filter(|&&z| board.degree(z) > 0).count();
    let leaves = |u: Vertex| live.iter().filter(|&&z| board.red(z) == [u]).count();
    let load = |u: Vertex, v: Vertex| {
        let isolated = live.iter().filter(|&&z| board.degree(z) == 0);
        let open =
            |&z: &Vertex| (4 * board.is_free(z, u) as usize).max(2 * board.is_free(z, v) as usize);
        5 * leaves(u) + 3 * leaves(v) + touched + isolated.map(open).sum::<usize>()
    };
    let hubs = (0..board.order()).map(|u| (u, leaves(u)));
    let mut slack = None;
    for ((u, a), (v, b)) in hubs.filter(|hub| hub.1 > 0).tuple_combinations() {
        if a + b + a.min(b) > touched + 1 && !board.blue(u).contains(&v) {
            assert!(board.red(u).contains(&v), "a dominant pair is free");
            let most = 4 * live.len() + h.unwrap_or(touched) + 2;
            slack = most.checked_sub(load(u, v).min(load(v, u)));
            assert!(slack.is_some(), "the load is too high");
        }
    }
    (touched, slack)
}

/// Constructor feeds a few hubs in random proportions, joins hubs early or late, takes new hubs,
/// and now and then plays anywhere. In one game of four he is the sharp Constructor instead.
#[test]
fn blocker_keeps_her_invariant() {
    let (mut retirements, mut tight) = (0, 0);
    for seed in 0..400 {
        let mut rng = SmallRng::seed_from_u64(seed);
        let n = rng.random_range(8..90);
        let mut board = SparseBoard::new(n, Ban::Path(5));
        let (mut blocker, mut sharp) = (Blocker::new(n), Constructor::new(n));
        let [mut anywhere, mut idle] = [seed, !seed].map(|seed| Random::new(&board, seed));
        let [strays, joins, restarts, switches] =
            [0.2, 1.0, 0.1, 1.0].map(|most| most * rng.random::<f64>().powi(2));
        let (mut hubs, mut hub, mut h) = ((0..rng.random_range(2..5)).collect_vec(), 0, 0);
        while board.first_legal().is_some() {
            if rng.random_bool(switches) {
                hub = rng.random_range(0..hubs.len());
            }
            let spoke = |hub: Vertex| {
                let leaves = board.isolated().filter(|z| !hubs.contains(z));
                let leaves = leaves.filter(|&z| board.is_legal(Edge::new(hub, z)));
                Some(Edge::new(hub, leaves.max_by_key(|&z| board.blue(z).len())?))
            };
            let leaf = spoke(hubs[hub]).or_else(|| hubs.iter().find_map(|&hub| spoke(hub)));
            let pairs = (hubs.iter().tuple_combinations()).map(|(&u, &v)| Edge::new(u, v));
            let middle = pairs.filter(|&edge| board.is_legal(edge)).choose(&mut rng);
            let planned = middle.filter(|_| rng.random_bool(joins)).or(leaf);
            if leaf.is_none() || rng.random_bool(restarts) {
                let fresh = board.isolated().filter(|z| !hubs.contains(z));
                let fresh = fresh.choose(&mut rng);
                hubs.extend(fresh);
            }
            match planned.filter(|_| !rng.random_bool(strays)) {
                _ if seed % 4 == 0 => {
                    let advice = sharp.advise(&board);
                    follow(&mut board, advice);
                }
                Some(edge) => play(&mut board, Some(edge)),
                None => play_at_random(&mut board, &mut anywhere),
            }
            if board.first_legal().is_none() {
                break;
            }
            let (before, advice) = (blocker.clone(), blocker.advise(&board));
            // Where any claim will do, a random one helps her least.
            match advice {
                Advice::Any => play_at_random(&mut board, &mut idle),
                advice => follow(&mut board, advice),
            }
            let retires = before != blocker;
            let (touched, slack) =
                check_invariant(&board, &blocker.retired, (!retires).then_some(h));
            if retires {
                (h, retirements) = (touched, retirements + 1);
            }
            tight += usize::from(slack.is_some_and(|slack| slack <= 2));
        }
        assert!(paths(&board) <= double_stars_at_most(n), "seed {seed}");
    }
    // The two hubs weigh only 1 each, which leaves a slack of 2.
    assert!(retirements > 50 && tight > 50, "{retirements}, {tight}");
}

/// Goes through all of Blocker's claims from here on, by what they do to the supply.
fn race(
    star: DoubleStar,
    leaves: [usize; 2],
    supply: Supply,
    seen: &mut HashSet<(DoubleStar, [usize; 2], Supply)>,
) {
    if star.is_whole(leaves) {
        return assert_eq!(leaves[0] * leaves[1], 2 * star.l * (star.l + star.r));
    }
    if !seen.insert((star, leaves, supply)) {
        return;
    }
    // A vertex moves from one part to another, or leaves the supply. The first claim is elsewhere.
    let changes = [(0, Some(0)), (BOTH, Some(0)), (BOTH, Some(1))];
    for (from, to) in changes.into_iter().chain([(0, None), (1, None)]) {
        let (mut star, mut leaves, mut supply) = (star, leaves, supply);
        to.inspect(|&to| supply[to] += 1);
        let Some(less) = supply[from].checked_sub(1) else {
            continue;
        };
        supply[from] = less;
        let (hub, part) = star.reply(leaves, supply).expect("he has a reply");
        assert!(part == hub || part == BOTH);
        (leaves[hub], supply[part]) = (leaves[hub] + 1, supply[part] - 1);
        race(star, leaves, supply, seen);
    }
}

#[test]
fn constructor_finishes_a_double_star_against_every_reply() {
    for m in 5..60 {
        let star = DoubleStar::on(m).unwrap();
        race(star, [0, 0], [0, 0, m], &mut HashSet::new());
    }
}

/// Blocker spends her moves on the vertices that he will leave, as a regular graph or as a clique,
/// or takes edges at his hubs at random.
#[test]
fn constructor_gets_his_count_when_blocker_spoils_the_next_hubs() {
    for (n, style) in (7..400).step_by(13).cartesian_product(0..3) {
        let (mut board, mut constructor) = (SparseBoard::new(n, Ban::Path(5)), Constructor::new(n));
        let (count, mut rng) = (constructor.count(), SmallRng::seed_from_u64(n as u64));
        while let advice @ (Advice::Claim(_) | Advice::Stuck(_)) = constructor.advise(&board) {
            follow(&mut board, advice);
            let left = board.isolated().take(n / 6 + 1).collect_vec();
            let blue_degree = |&v: &Vertex| board.blue(v).len();
            let ends = board.last_move().unwrap().ends();
            let hub = ends.into_iter().max_by_key(|&v| board.degree(v));
            let has_free_edge = |&u: &Vertex| left.iter().any(|&v| board.is_free(u, v));
            let (u, mut partners) = match style {
                0 => (left.iter().copied().min_by_key(blue_degree), left),
                1 => (left.iter().copied().find(has_free_edge), left),
                _ => (hub, board.isolated().choose_multiple(&mut rng, 3)),
            };
            partners.retain(|&v| u.is_some_and(|u| board.is_free(u, v)));
            let partner = partners.into_iter().min_by_key(blue_degree);
            let edge = u.zip(partner).map(|(u, v)| Edge::new(u, v));
            let edge = edge.or(board.edges().find(|&edge| board.allows(edge)));
            play(&mut board, edge);
        }
        assert_eq!(paths(&board), count, "n = {n}, style {style}");
    }
}

#[test]
fn the_two_counts_close_in_on_the_constant() {
    assert!((1..3000).all(|n| Constructor::new(n).count() <= double_stars_at_most(n)));
    assert!(Constructor::new(5000).count() >= 171 * 5000 * 5);
    assert_eq!(double_stars_at_most(5000), 4_289_321 + 20_000);
}
