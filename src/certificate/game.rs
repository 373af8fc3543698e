//! Reads a certificate's game: only in the spelling that is written, and never on a guess.
//!
//! The solver's input goes through `parse`. This is a second reading that shares nothing with it,
//! so a graph or an equation that one of them expands wrongly gives a proof that is rejected.

use std::cell::OnceCell;

use itertools::Itertools;
use rustc_hash::FxHashMap;
use serde::Deserialize;

use super::equation::read_equation;
use super::graph::named_graph;
use crate::error::{Error, Result, quoted, refuse};
use crate::spec::{
    Bias, Board, Cell, FamilyWeight, Game, GameBuilder, Graph, Listing, Pattern, Player, Rules,
    check_version,
};

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a game")]
struct StatedGame {
    version: u32,
    n: Option<usize>,
    host: Option<StatedGraph>,
    count: Option<Vec<StatedGraph>>,
    forbid: Option<Vec<StatedGraph>>,
    equation: Option<String>,
    distinct: Option<bool>,
    progression: Option<usize>,
    hypergraph: Option<Listing<String, StatedPlayer>>,
    rules: Option<String>,
    first: Option<StatedPlayer>,
    bias: Option<String>,
    rounds: Option<u32>,
    red: Vec<String>,
    blue: Vec<String>,
}

#[derive(Deserialize)]
#[serde(
    untagged,
    deny_unknown_fields,
    expecting = "a graph's name, or its vertices and edges"
)]
enum StatedGraph {
    Name(String),
    Listed {
        vertices: Vec<String>,
        edges: Vec<(usize, usize)>,
    },
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum StatedPlayer {
    Red,
    Blue,
}

impl From<StatedPlayer> for Player {
    fn from(player: StatedPlayer) -> Self {
        match player {
            StatedPlayer::Red => Self::Red,
            StatedPlayer::Blue => Self::Blue,
        }
    }
}

pub(super) fn read_game(json: &[u8], most_vertices: usize) -> Result<Game> {
    let stated: StatedGame = serde_json::from_slice(json).map_err(Error::failed)?;
    check_version(stated.version)?;
    let hypergraph = stated.hypergraph.map(|board| board.resolve(&|_, _| None));
    let choices = GameBuilder {
        n: stated.n,
        host: stated.host.map(graph).transpose()?,
        count: family(stated.count)?,
        forbid: family(stated.forbid)?,
        equation: stated.equation.as_deref().map(read_equation).transpose()?,
        distinct: stated.distinct.unwrap_or_default(),
        progression: stated.progression,
        hypergraph: hypergraph.transpose()?,
        rules: stated.rules.as_deref().map(rules).transpose()?,
        first: stated.first.map(Player::from),
        bias: stated.bias.as_deref().map(bias).transpose()?,
        rounds: stated.rounds,
        red: stated.red,
        blue: stated.blue,
    };
    let names = OnceCell::new();
    choices.build_with(most_vertices, &|board, name| match names
        .get_or_init(|| cells_by_name(board))
        .get(name)
    {
        Some(cells) if cells.len() == 1 => Ok(cells.clone()),
        _ => refuse!("{} is not the name of one cell", quoted(name)),
    })
}

fn graph(stated: StatedGraph) -> Result<Graph> {
    match stated {
        StatedGraph::Name(name) => named_graph(name),
        StatedGraph::Listed { vertices, edges } => Graph::labelled(vertices, edges),
    }
}

fn family(stated: Option<Vec<StatedGraph>>) -> Result<Vec<Pattern>> {
    let mut weight = FamilyWeight::default();
    let pattern = |stated| {
        let name = match &stated {
            StatedGraph::Name(name) => name.as_str(),
            StatedGraph::Listed { .. } => "",
        };
        let pattern = match name {
            "hamilton-cycle" => Pattern::HamiltonCycle,
            "hamilton-path" => Pattern::HamiltonPath,
            "perfect-matching" => Pattern::PerfectMatching,
            "spanning-tree" => Pattern::SpanningTree,
            "cycles" => Pattern::Cycles,
            "odd-cycles" => Pattern::OddCycles,
            _ => Pattern::Graph(graph(stated)?),
        };
        weight.add(&pattern).map(|()| pattern)
    };
    stated.into_iter().flatten().map(pattern).collect()
}

fn rules(name: &str) -> Result<Rules> {
    match Rules::NAMES.iter().find(|(known, _)| *known == name) {
        Some(&(_, rules)) => Ok(rules),
        None => refuse!("{} is not the name of a rule set", quoted(name)),
    }
}

fn bias(text: &str) -> Result<Bias> {
    match text.split(':').map(str::parse::<u32>).collect_tuple() {
        Some((Ok(red), Ok(blue))) if format!("{red}:{blue}") == text => Bias::new(red, blue),
        _ => refuse!("{} is not a bias", quoted(text)),
    }
}

/// Labels with hyphens can give two edges one name.
fn cells_by_name(board: &Board) -> FxHashMap<String, Vec<Cell>> {
    let pairs = |n| (0..n).flat_map(|v| (0..v).map(move |u| (u, v)));
    let names: Vec<Option<String>> = match board {
        Board::Graph { n, host, .. } => {
            let name = |(u, v)| match host {
                None => Some(format!("{u}-{v}")),
                Some(host) if !host.has_edge(u, v) => None,
                Some(host) => Some(format!("{}-{}", host.labels()[u], host.labels()[v])),
            };
            pairs(*n).map(name).collect()
        }
        Board::Equation { n, .. } | Board::Progression { n, .. } => {
            (1..=*n).map(|x| Some(x.to_string())).collect()
        }
        Board::Listed(board) => board.cells.iter().cloned().map(Some).collect(),
    };
    let mut cells = FxHashMap::<_, Vec<_>>::default();
    for (index, name) in names.into_iter().enumerate() {
        if let Some(name) = name {
            cells.entry(name).or_default().push(Cell::new(index));
        }
    }
    cells
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::Wanted;
    use crate::spec::MAX_VERTICES;

    #[track_caller]
    fn assert_read_alike(game: &Game) {
        let json = serde_json::to_vec(game).unwrap();
        assert_eq!(read_game(&json, MAX_VERTICES).as_ref(), Ok(game));
    }

    #[test]
    fn both_readings_agree_on_random_games() {
        Wanted::ANY.check(0..500, |case| assert_read_alike(&case.game));
    }

    #[test]
    fn both_readings_agree_on_every_kind_of_name() {
        let sizes = "KPCSM".chars().cartesian_product(3..=9);
        let series = sizes.map(|(letter, n)| format!("{letter}{n}"));
        let others =
            "k2 p2 s1 m1 K1,1 k_{2,3} K3,1,2 K1000 triangle claw paw diamond bowtie petersen";
        let singles = Vec::from_iter(series.chain(others.split(' ').map(String::from)));
        let copies = (singles.iter().filter(|name| *name != "K1000"))
            .flat_map(|name| [format!("1{name}"), format!("03{name}")]);
        let rest = "g6:A_ g6:A~ g6:~??Bw g6:~~?????Bw g6:>>graph6<<Cx s6::An g6::BcN g6::Cdv g6::Fa@x^ \
            g6::Ab hamilton-cycle hamilton-path perfect-matching spanning-tree cycles odd-cycles a-b,b-c";
        let rest = rest.split(' ').map(String::from);
        for name in copies.chain(singles.clone()).chain(rest) {
            let pattern = name.parse().unwrap();
            assert_read_alike(&Game::builder().n(4).count(pattern).build().unwrap());
        }
    }

    #[test]
    fn both_readings_agree_on_mutants_of_equations_and_codes() {
        use rand::prelude::*;
        let mut rng = SmallRng::seed_from_u64(1);
        let mut pieces = Vec::from_iter("x y z é x₁ x_{2} 𝑥 0 2 07 + + - - * · ( ) _".split(' '));
        pieces.push(" ");
        let mut read = [0, 0];
        for _ in 0..30_000 {
            let mut side = || {
                (0..rng.random_range(1..6))
                    .map(|_| *pieces.choose(&mut rng).unwrap())
                    .join("")
            };
            if let Ok(equation) = format!("{}={}", side(), side()).parse() {
                assert_read_alike(&Game::builder().n(3).equation(equation).build().unwrap());
                read[0] += 1;
            }
            let body = (0..rng.random_range(0..4))
                .map(|_| rng.random_range('?'..='~'))
                .join("");
            let mark = [":", ""][rng.random_range(0..2)];
            let code = format!("g6:{mark}{}{body}", rng.random_range('@'..='P'));
            if let Ok(host) = code.parse() {
                let game = Game::builder().host(host).count(Pattern::Cycles);
                assert_read_alike(&game.build().unwrap());
                read[1] += 1;
            }
        }
        assert!(read.iter().all(|&count| count > 100), "{read:?}");
    }

    #[test]
    fn only_the_written_spelling_is_read() {
        let graphs = Game::builder().n(5).count("P4".parse().unwrap()).red("0-1");
        let equation = "x+y=z".parse().unwrap();
        let numbers = Game::builder().n(5).equation(equation).red("3");
        for (game, written, others) in [
            (
                &graphs,
                "P4",
                "p4|P_4|P04|P₄| P4|0-1,1-2,2-3|s6::Cdv|cycle|C2",
            ),
            (&graphs, "0-1", "1-0|0 - 1|00-1|0-1,1-2|(0,1)"),
            (&graphs, "constructor-blocker", "Constructor Blocker"),
            (&graphs, "1:1", "1: 1|+1:1|(1:1)"),
            (&numbers, "x+y=z", "x + y = z|x+y==z|x_1+y=z|xy=z"),
            (&numbers, "x+y=z", "x+y=x|x+X=z|x+𝑥=z|x+y=z)"),
            (&numbers, "3", "03|3,4|6"),
        ] {
            for other in others.split('|') {
                assert_refused(game, &format!("\"{written}\""), &format!("\"{other}\""));
            }
        }
        assert_refused(&graphs, r#""first":"red""#, r#""first":"maker""#);
    }

    fn assert_refused(game: &GameBuilder, written: &str, other: &str) {
        let json = serde_json::to_string(&game.build().unwrap()).unwrap();
        let changed = json.replace(written, other);
        let read = read_game(changed.as_bytes(), MAX_VERTICES);
        assert!(read.is_err(), "{changed}");
    }
}
