//! Where things go: vertices on a circle in an order with few crossings, and other cells in rows.

use std::f64::consts::TAU;

use itertools::Itertools;

use super::scene::{BADGE, Chord, Claim, LETTER, NODE, Pixel, Plate, Scene};
use crate::spec::{Board, Cell, Game, Player};

const MARGIN: f64 = 16.0;
/// Above this many claimed edges no order of the vertices avoids a tangle, so none is sought.
const MOST_UNTANGLED: usize = 120;

pub(super) fn scene(game: &Game, line: &[(Player, Cell)], title: &str) -> Scene {
    let players = [Player::Red, Player::Blue];
    let claim = |cell: Cell| {
        let played = line.iter().find_position(|&&(_, played)| played == cell);
        let holder = players.into_iter().find(|&p| game.start(p).contains(&cell));
        Claim {
            owner: played.map(|(_, &(player, _))| player).or(holder),
            number: played.map(|(index, _)| index + 1),
        }
    };
    let board = game.board();
    let cells = board.cells().map(|cell| (cell, claim(cell)));
    let (size, nodes, links) = match board {
        // The free edges of K_n go without saying. Those of a host do not.
        Board::Graph { n, host, .. } => {
            let shown = cells.filter(|(_, claim)| claim.owner.is_some() || host.is_some());
            on_circle((0..*n).map(|v| board.vertex_name(v)).collect(), shown)
        }
        _ => {
            let named = cells.map(|(cell, claim)| (board.cell_name(cell), claim));
            in_rows(named.collect())
        }
    };
    Scene {
        size,
        nodes,
        links,
        headings: Vec::new(),
        title: title.to_owned(),
        game: game.to_string(),
        roles: players.map(|player| game.rules().role(player)),
    }
}

fn half_width(name: &str) -> f64 {
    NODE.max(name.chars().count() as f64 * LETTER / 2.0 + 4.0)
}

fn in_rows(cells: Vec<(String, Claim)>) -> (Pixel, Vec<Plate>, Vec<Chord>) {
    let widths = cells.iter().map(|(name, _)| half_width(name));
    let half_width = widths.fold(NODE + 5.0, f64::max);
    let pitch = [2.0 * half_width + 12.0, 2.0 * (NODE + BADGE) + 18.0];
    let fitting = (720.0 / pitch[0]) as usize;
    let columns = fitting.min(cells.len()).clamp(1, 10);
    let rows = cells.len().div_ceil(columns);
    let node = |(i, (name, claim)): (usize, (String, Claim))| Plate {
        name,
        at: [
            MARGIN + ((i % columns) as f64 + 0.5) * pitch[0],
            MARGIN + (i / columns) as f64 * pitch[1] + NODE,
        ],
        half_width,
        claim: Some(claim),
    };
    let width = 2.0 * MARGIN + columns as f64 * pitch[0];
    let nodes = cells.into_iter().enumerate().map(node).collect();
    ([width, MARGIN + rows as f64 * pitch[1]], nodes, Vec::new())
}

fn on_circle(
    names: Vec<String>,
    edges: impl Iterator<Item = (Cell, Claim)>,
) -> (Pixel, Vec<Plate>, Vec<Chord>) {
    let link = |(cell, claim): (Cell, Claim)| Chord {
        ends: cell.ends().into(),
        claim,
        number_at: [0.0; 2],
    };
    let mut links = edges.map(link).collect_vec();
    links.sort_by_key(|link| link.claim.owner.map(Player::opponent));
    let n = names.len();
    let widths = names.iter().map(|name| half_width(name));
    let widest = widths.fold(NODE, f64::max);
    let for_vertices = n as f64 * (2.0 * widest + 50.0) / TAU;
    let for_links = 42.0 * (links.len() as f64).sqrt();
    let radius = for_vertices.max(for_links).max(90.0);
    let centre = [MARGIN + widest + radius, MARGIN + NODE + radius];
    let node = |(name, seat): (String, usize)| {
        let (sin, cos) = (TAU * seat as f64 / n as f64).sin_cos();
        Plate {
            at: [centre[0] + radius * sin, centre[1] - radius * cos],
            half_width: half_width(&name),
            name,
            claim: None,
        }
    };
    let seated = names.into_iter().zip(seats(n, &links));
    let nodes = seated.map(node).collect_vec();
    place_numbers(&nodes, &mut links);
    (centre.map(|half| 2.0 * half), nodes, links)
}

/// Each vertex's place on the circle: vertices are moved while that lessens the crossings.
/// Red's graph is the one to be read, so its crossings weigh most.
fn seats(n: usize, links: &[Chord]) -> Vec<usize> {
    let weight = |link: &Chord| match link.claim.owner {
        Some(Player::Red) => 6,
        _ => 1,
    };
    let seating = |order: &[usize]| (0..n).sorted_by_key(|&seat| order[seat]).collect_vec();
    let crossings = |order: &[usize]| -> usize {
        let seat = seating(order);
        let chord = |link: &Chord| {
            let [u, v] = link.ends.map(|v| seat[v]);
            (u.min(v), u.max(v), weight(link))
        };
        let chords = links.iter().map(chord).sorted().collect_vec();
        let pairs = chords.iter().tuple_combinations();
        let crossing = pairs.filter(|(a, b)| a.0 < b.0 && b.0 < a.1 && a.1 < b.1);
        crossing.map(|(a, b)| a.2 * b.2).sum()
    };
    let mut order = (0..n).collect_vec();
    let mut improved = links.len() <= MOST_UNTANGLED;
    while std::mem::take(&mut improved) {
        let mut fewest = crossings(&order);
        for (from, to) in (0..n).cartesian_product(0..n) {
            let mut tried = order.clone();
            let vertex = tried.remove(from);
            tried.insert(to, vertex);
            let count = crossings(&tried);
            if count < fewest {
                (order, fewest, improved) = (tried, count, true);
            }
        }
    }
    seating(&order)
}

fn distance(a: Pixel, b: Pixel) -> f64 {
    (a[0] - b[0]).hypot(a[1] - b[1])
}

fn along([a, b]: [Pixel; 2], share: f64) -> Pixel {
    [0, 1].map(|i| a[i] + share * (b[i] - a[i]))
}

fn distance_to_segment(p: Pixel, [a, b]: [Pixel; 2]) -> f64 {
    let dot: f64 = (0..2).map(|i| (p[i] - a[i]) * (b[i] - a[i])).sum();
    let share = (dot / distance(a, b).powi(2)).clamp(0.0, 1.0);
    distance(p, along([a, b], share))
}

/// Puts each number where it is clear of the other numbers, the vertices and the other edges,
/// and among such places nearest the middle of its own.
fn place_numbers(nodes: &[Plate], links: &mut [Chord]) {
    let segment = |link: &Chord| link.ends.map(|v| nodes[v].at);
    let numbered = links.iter().positions(|link| link.claim.number.is_some());
    for i in numbered.collect_vec() {
        let merit = |share: f64| {
            let spot = along(segment(&links[i]), share);
            let others = (links.iter().enumerate()).filter(|&(j, _)| j != i);
            let gaps = others.flat_map(|(_, other)| {
                let from_number = distance(spot, other.number_at) - 2.0 * BADGE;
                let from_edge = distance_to_segment(spot, segment(other)) - BADGE;
                [3.0 * from_number, from_edge]
            });
            let from_node =
                |node: &Plate| 3.0 * (distance(spot, node.at) - node.half_width - BADGE);
            let clearance = gaps.chain(nodes.iter().map(from_node)).fold(8.0, f64::min);
            (clearance - (share - 0.5).abs(), spot)
        };
        let spots = (3..=37).map(|step| merit(f64::from(step) / 40.0));
        if let Some((_, spot)) = spots.max_by(|a, b| a.0.total_cmp(&b.0)) {
            links[i].number_at = spot;
        }
    }
}
