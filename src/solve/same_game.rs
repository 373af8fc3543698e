//! Whether two games are one game, spelt in two ways.
//!
//! A yes is sure. It allows for other names and labels of graphs, another order in a family, a
//! complete host for K_n, a rearranged or scaled equation, and listed cells that are renamed or
//! reordered.

use itertools::Itertools;

use crate::graph::{Labeller, Motif};
use crate::spec::{Board, Cell, Game, Hypergraph, Pattern, Player};

type Sets = Vec<Vec<usize>>;

pub(super) fn is_same_game(a: &Game, b: &Game) -> bool {
    let conventions = |g: &Game| (g.n(), g.rules(), g.first(), g.bias(), g.rounds());
    if a == b || conventions(a) != conventions(b) {
        return a == b;
    }
    match (a.board(), b.board()) {
        (&Board::Graph { n, .. }, Board::Graph { .. }) => {
            family(a.counted(), n) == family(b.counted(), n)
                && family(a.forbidden(), n) == family(b.forbidden(), n)
                && (a.is_large() || coloured_host(a, n) == coloured_host(b, n))
        }
        (Board::Listed(x), Board::Listed(y)) => {
            let turns = [a, b].map(|game| game.script().map(|script| &script.turns));
            let agree = |by_name| sets(a, x, by_name) == sets(b, y, by_name);
            (x.cells.len(), turns[0]) == (y.cells.len(), turns[1]) && (agree(false) || agree(true))
        }
        _ => {
            let starts = [Player::Red, Player::Blue].map(|side| a.start(side) == b.start(side));
            equation(a).is_some() && equation(a) == equation(b) && starts == [true; 2]
        }
    }
}

/// The members that fit on `n` vertices, in canonical labels. One that is no small graph is
/// known by its text.
fn family(patterns: &[Pattern], n: usize) -> Vec<Result<Vec<u64>, String>> {
    let form = |pattern: &Pattern| match (Motif::on_board(pattern, n), pattern) {
        (Some(motif), _) => Some(Ok(motif.canonical().rows().to_vec())),
        (None, Pattern::Graph(graph)) => (graph.vertices() <= n).then(|| Err(graph.to_graph6())),
        (None, family) => Some(Err(family.to_string())),
    };
    patterns.iter().filter_map(form).sorted().dedup().collect()
}

/// The board's edges, Red's and Blue's, in canonical labels.
fn coloured_host(game: &Game, n: usize) -> [Vec<(u8, u8)>; 3] {
    let board = game.cells().collect_vec();
    let layers = [&board, game.start(Player::Red), game.start(Player::Blue)];
    let rows = layers.map(|cells: &[Cell]| {
        let mut rows = vec![0; n];
        for (u, v) in cells.iter().map(|cell| cell.ends()) {
            (rows[u], rows[v]) = (rows[u] | 1 << v, rows[v] | 1 << u);
        }
        rows
    });
    let rows = rows.each_ref().map(|rows| &rows[..]);
    let to = Labeller::default().label(&rows).canonical;
    let image = |cell: &Cell| {
        let (u, v) = cell.ends();
        (to[u].min(to[v]), to[u].max(to[v]))
    };
    layers.map(|cells| cells.iter().map(image).sorted().collect())
}

/// Everything that a listed game says about its cells, which are numbered as listed or by name.
fn sets(game: &Game, board: &Hypergraph, by_name: bool) -> [Sets; 6] {
    let names = &board.cells;
    let script = board.script.clone().unwrap_or_default();
    let sorted = names.iter().sorted().collect_vec();
    let number = |cell: &Cell| match by_name {
        true => sorted.partition_point(|&name| *name < names[cell.index()]),
        false => cell.index(),
    };
    let families = [
        board.targets.iter().map(Vec::as_slice).collect(),
        board.forbidden.iter().map(Vec::as_slice).collect(),
        script.blue_targets.iter().map(Vec::as_slice).collect(),
        vec![&script.first_moves[..]],
        vec![game.start(Player::Red)],
        vec![game.start(Player::Blue)],
    ];
    let set = |cells: &[Cell]| cells.iter().map(number).sorted().collect();
    families.map(|family| family.into_iter().map(set).sorted().collect())
}

/// The sorted coefficients and the constant in lowest terms, and whether values must differ.
fn equation(game: &Game) -> Option<(Vec<i128>, i128, bool)> {
    let (terms, constant, distinct) = match game.equation() {
        Some(given) => (given.coefficients(), given.constant(), game.is_distinct()),
        None if game.progression() == Some(3) => (&[1, 1, -2][..], 0, true),
        None => return None,
    };
    let constant = i128::from(constant);
    let mut divisor = constant;
    for mut other in terms.iter().map(|&term| i128::from(term)) {
        while other != 0 {
            (divisor, other) = (other, divisor % other);
        }
    }
    let divided = |by: i128| {
        let terms = terms.iter().map(|&term| i128::from(term) / by);
        (terms.sorted().collect(), constant / by, distinct)
    };
    Some(divided(divisor).max(divided(-divisor)))
}
