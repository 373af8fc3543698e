//! What the command cannot reach: the board's own shortcuts, and Theorem 2.1 under hostile bans.

use itertools::Itertools;
use rand::rngs::SmallRng;
use rand::{Rng, SeedableRng};

use super::board::{Advice, Ban, Edge, SparseBoard, Vertex};
use super::contestant::Contestant;
use super::opponents::Random;
use super::regular;
use super::theorem::{Mind, Theorem};
use crate::bounds::Score;
use crate::budget::{Budget, PollCounter};
use crate::game::{Model, Move};
use crate::solve::Solver;
use crate::spec::{Cell, Game, Player};

const GAMES: [(&str, &str); 6] = [
    ("P3", "P4"),
    ("P4", "P5"),
    ("K3", "P5"),
    ("K2", "S2"),
    ("S2", "S4"),
    ("P4", "S4"),
];

fn poll() -> PollCounter {
    PollCounter::new(&Budget::default())
}

fn theorem(n: usize, (h, f): (&str, &str)) -> Theorem {
    Theorem::find(n, &h.parse().unwrap(), &f.parse().unwrap()).unwrap()
}

#[test]
fn the_sparse_board_keeps_the_same_rules_as_the_model() {
    for (pair @ (h, f), seed) in GAMES.into_iter().cartesian_product(0..30) {
        let n = 5 + seed as usize % 8;
        let game = Game::builder().n(n).count(h.parse().unwrap());
        let model = Model::new(&game.forbid(f.parse().unwrap()).build().unwrap()).unwrap();
        let theorem = theorem(n, pair);
        let mut board = SparseBoard::new(n, theorem.forbidden.clone());
        let mut players = [seed, !seed].map(|seed| Random::new(&board, seed));
        let (mut position, mut score) = (model.start(), 0);
        while board.first_legal().is_some() {
            let player = &mut players[board.mover() as usize];
            let edge = player.choose(&board, &mut poll()).unwrap().unwrap();
            board.play(edge, &mut poll()).unwrap();
            board.undo();
            score += theorem.claim(&mut board, edge, &mut poll()).unwrap();
            position = model.play(&position, Move::Claim(Cell::new(edge.index())));
            let legal = board.edges().filter(|&edge| board.is_legal(edge));
            let expected = model.legal(&position, Player::Red).map(Cell::index);
            assert!(legal.map(Edge::index).eq(expected), "{pair:?}, seed {seed}");
            assert_eq!(score, model.score(&position), "{pair:?}, seed {seed}");
        }
        assert!(model.is_over(&position));
    }
}

#[test]
fn the_random_player_draws_as_from_a_full_list() {
    let board = SparseBoard::new(120, Ban::Path(4));
    let (mut random, mut rng) = (Random::new(&board, 3), SmallRng::seed_from_u64(3));
    let (mut edges, poll) = (board.edges().collect_vec(), &mut poll());
    while !edges.is_empty() {
        let expected = edges.swap_remove(rng.random_range(..edges.len()));
        assert_eq!(random.choose(&board, poll), Ok(Some(expected)));
    }
    assert_eq!(random.choose(&board, poll), Ok(None));
}

/// The move of a strategy whose proof must not run out.
fn follow(theorem: &Theorem, mind: &mut Mind, board: &SparseBoard) -> Edge {
    let (edge, lacking) = theorem.follow(mind, board, &Budget::default()).unwrap();
    assert!(lacking.is_none() || board.order() < 10);
    board.allowed(edge).unwrap()
}

/// The guarantee of `mind`, with no table and no cut-off.
fn naive_guarantee(theorem: &Theorem, board: &mut SparseBoard, mind: &Mind, side: Player) -> Score {
    let mut mind = mind.clone();
    let choices = if board.first_legal().is_none() {
        return 0;
    } else if board.mover() == side {
        vec![follow(theorem, &mut mind, board)]
    } else {
        board.edges().filter(|&edge| board.allows(edge)).collect()
    };
    let scores = choices.into_iter().map(|edge| {
        let score = theorem.claim(board, edge, &mut poll()).unwrap()
            + naive_guarantee(theorem, board, &mind, side);
        board.undo();
        score
    });
    let (least, most) = scores.minmax().into_option().unwrap();
    if side == Player::Red { least } else { most }
}

/// The greedy player keeps its own notes, and looks two moves back.
#[test]
fn the_guarantees_of_the_programs_are_the_naive_ones() {
    let programs = [(Contestant::Paper, 4..=6), (Contestant::Greedy, 4..=5)];
    let programs = programs.map(|(who, sizes)| sizes.map(move |n| (who, n)));
    let (programs, sides) = (programs.into_iter().flatten(), [Player::Red, Player::Blue]);
    for (pair @ (h, f), side, (who, n)) in itertools::iproduct!(GAMES, sides, programs) {
        let theorem = theorem(n, pair);
        let mut board = SparseBoard::new(n, theorem.forbidden.clone());
        let mind = theorem.mind(who, side, &board);
        let expected = naive_guarantee(&theorem, &mut board, &mind, side);
        let game = Game::builder().n(n).count(h.parse().unwrap());
        let game = game.forbid(f.parse().unwrap()).build().unwrap();
        let verdict = who.guarantee(&Solver::new(), &game, side).unwrap();
        assert_eq!(verdict.bounds().value(), Some(expected), "{game}, {side}");
    }
}

/// The open vertices, those with most blue edges first.
fn besieged(board: &SparseBoard, k: usize) -> Vec<Vertex> {
    let open = (0..board.order()).filter(|&v| board.degree(v) < k);
    open.sorted_by_key(|&v| std::cmp::Reverse(board.blue(v).len()))
        .collect()
}

/// Blocker either walls in one vertex after another or grows a clique, and the bans cut the
/// besieged vertices into groups of C + 1 anew before each move.
#[test]
fn constructor_wins_the_forbidden_neighbourhood_game() {
    for (k, most_bans, n, as_clique) in
        itertools::iproduct!(1..=4, [0, 1, 5], [300, 301], [false, true])
    {
        let case = format!("k = {k}, C = {most_bans}, n = {n}, clique: {as_clique}");
        let mut board = SparseBoard::new(n, Ban::DegreeAbove(k));
        let mut constructor = regular::Constructor::new(k, most_bans);
        loop {
            let order = besieged(&board, k);
            let groups = order.chunks(most_bans + 1);
            let group = |v| groups.clone().find(|g| g.contains(&v)).unwrap().to_vec();
            let edge = match constructor.advise(&board, &group) {
                Advice::Claim(edge) => edge,
                advice => break assert_eq!(advice, Advice::Any, "{case}"),
            };
            let [u, v] = edge.ends();
            assert!(board.is_legal(edge) && !group(u).contains(&v), "{case}");
            board.play(edge, &mut poll()).unwrap();

            let order = besieged(&board, k);
            let free = |&(i, j): &(usize, usize)| board.is_free(order[i], order[j]);
            let mut by_later = (0..order.len()).flat_map(|j| (0..j).map(move |i| (i, j)));
            let pair = match as_clique {
                true => by_later.find(free),
                false => (0..order.len()).tuple_combinations().find(free),
            };
            let Some((i, j)) = pair else { break };
            let edge = Edge::new(order[i], order[j]);
            board.play(edge, &mut poll()).unwrap();
        }
        let short = besieged(&board, k);
        let allowed = match most_bans {
            0 => 2 - n * k % 2,
            _ => 2 + 4 * most_bans,
        };
        assert!(short.len() <= allowed, "{case}: {short:?}");
        assert!(short.iter().all(|&v| board.degree(v) == k - 1), "{case}");
    }
}

/// Constructor grows a few stars in random proportions, feeding each the vertices that Blocker
/// has cut off from the others. In the P5-free game he joins the first two at a random moment.
#[test]
fn blocker_holds_down_constructors_who_build_stars() {
    for (pair, seed) in GAMES[..2].iter().cartesian_product(0..300) {
        let mut rng = SmallRng::seed_from_u64(seed);
        let (n, hubs) = (rng.random_range(60..90), rng.random_range(2..=3));
        let (joins_at, loyalty) = (2 * rng.random_range(0..4), rng.random_range(0.0..1.0));
        let theorem = theorem(n, *pair);
        let mut board = SparseBoard::new(n, theorem.forbidden.clone());
        let mut mind = theorem.mind(Contestant::Paper, Player::Blue, &board);
        let (mut score, mut hub) = (0, 0);
        while let Some(any) = board.first_legal() {
            if !rng.random_bool(loyalty) {
                hub = (hub + 1) % hubs;
            }
            let spoke = |hub: Vertex| {
                let leaves = board.isolated().filter(|&v| v >= hubs);
                let leaves = leaves.filter(|&v| board.is_legal(Edge::new(hub, v)));
                Some(Edge::new(hub, leaves.max_by_key(|&v| board.blue(v).len())?))
            };
            let middle = Some(Edge::new(0, 1)).filter(|&edge| {
                *pair == GAMES[1] && board.moves().len() >= joins_at && board.is_legal(edge)
            });
            let edge = middle.or(spoke(hub)).or((0..hubs).find_map(spoke));
            let edge = edge.unwrap_or(any);
            score += theorem.claim(&mut board, edge, &mut poll()).unwrap();
            if board.first_legal().is_some() {
                let edge = follow(&theorem, &mut mind, &board);
                board.play(edge, &mut poll()).unwrap();
            }
        }
        assert!(score <= theorem.bounds[1], "{pair:?}, seed {seed}");
    }
}

impl Theorem {
    /// Plays a move, and gives the copies that it completes.
    fn claim(
        &self,
        board: &mut SparseBoard,
        edge: Edge,
        poll: &mut PollCounter,
    ) -> Result<u64, crate::Halt> {
        let gain = (board.constructor_moves()).then(|| self.counter.gain(board, edge));
        board.play(edge, poll).map(|()| gain.unwrap_or(0))
    }
}
