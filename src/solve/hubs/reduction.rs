//! What a game comes to around hubs, or why it does not fit.

use itertools::Itertools;

use crate::engine::hubs::{Edges, HubRules, MAX_HUBS};
use crate::error::{Result, naming, refuse};
use crate::spec::{Bias, Board, Game, Graph, Pattern, Player, Rules};

/// A game without its n and its starter.
///
/// An isolated vertex of a pattern asks only for a large enough board, and the board stays as
/// large when Red turns to a part of it. So that is settled once, and such vertices are dropped.
#[derive(Clone, PartialEq, Eq)]
pub(super) struct Reduction {
    pub rules: HubRules,
    counted: Vec<Pattern>,
    forbidden: Vec<Pattern>,
    bias: Bias,
}

impl Reduction {
    /// Also gives the game's n.
    pub fn new(game: &Game, hubs: usize, restart: bool) -> Result<(Self, usize)> {
        if !(1..=MAX_HUBS).contains(&hubs) {
            refuse!("the number of hubs must be from 1 to {MAX_HUBS}, and is {hubs}");
        }
        let n = check_fit(game)?;
        let (counted, forbidden) = (in_force(game.counted(), n)?, in_force(game.forbidden(), n)?);
        let count = hubs.min(n);
        let rules = HubRules {
            hubs: count,
            counted: graphs(&counted, count),
            forbidden: graphs(&forbidden, count),
            bias: game.bias().of(Player::Blue),
            restarts: restart && forbidden.iter().all(is_connected),
        };
        let reduction = Self {
            rules,
            counted,
            forbidden,
            bias: game.bias(),
        };
        Ok((reduction, n))
    }

    /// The game that Red starts on `n` clean vertices, unless nothing counts in it.
    pub fn remainder(&self, n: usize) -> Result<Option<Game>> {
        if self.counted.is_empty() {
            return Ok(None);
        }
        let mut choices = Game::builder().n(n).bias(self.bias);
        (choices.count, choices.forbid) = (self.counted.clone(), self.forbidden.clone());
        choices.build().map(Some)
    }
}

fn check_fit(game: &Game) -> Result<usize> {
    let Board::Graph { n, host, .. } = game.board() else {
        refuse!("hubs are vertices, and this board is not a graph");
    };
    let (rules, bias) = (game.rules(), game.bias());
    if host.is_some() {
        return Err(naming!(BadInput,
            "hubs need the other vertices to be alike, as on K_n; give {} in place of {}",
            "n" => "-n", "the host" => "--host"));
    } else if rules != Rules::ConstructorBlocker {
        refuse!("hubs are for constructor-blocker, and these rules are {rules}");
    } else if bias.of(Player::Red) > 1 {
        refuse!("hubs are for a bias of 1:b, and this one is {bias}");
    } else if game.rounds().is_some() {
        return Err(naming!(BadInput,
            "play around hubs goes on to the end; leave out {}", "the rounds" => "--rounds"));
    } else if !game.start(Player::Red).is_empty() || !game.start(Player::Blue).is_empty() {
        return Err(naming!(BadInput,
            "hubs need the other vertices to be alike, as on an empty board; leave out {}",
            "the start position" => "--red and --blue"));
    }
    Ok(*n)
}

/// The patterns that fit on `n` vertices, less their isolated vertices.
fn in_force(patterns: &[Pattern], n: usize) -> Result<Vec<Pattern>> {
    let mut kept = Vec::new();
    for pattern in patterns {
        match pattern {
            Pattern::Graph(graph) if graph.vertices() > n => {}
            Pattern::Graph(graph) => kept.push(without_isolated(graph)?.into()),
            Pattern::Cycles | Pattern::OddCycles => kept.push(pattern.clone()),
            _ => refuse!("hubs are for fixed graphs, and {pattern} spans the board"),
        }
    }
    Ok(kept)
}

fn without_isolated(graph: &Graph) -> Result<Graph> {
    let ends = graph.edges().iter().flat_map(|&(u, v)| [u, v]);
    let used = ends.sorted().dedup().collect_vec();
    if used.len() == graph.vertices() {
        return Ok(graph.clone());
    }
    let rank = |vertex| used.partition_point(|&other| other < vertex);
    let edges = graph.edges().iter().map(|&(u, v)| (rank(u), rank(v)));
    Graph::new(used.len(), edges)
}

/// Every other vertex of a cycle around hubs is a hub, so only the short cycles matter.
fn graphs(patterns: &[Pattern], hubs: usize) -> Vec<Edges> {
    let cycle = |length| (0..length).map(|v| (v, (v + 1) % length)).collect();
    let members = |pattern: &Pattern| match pattern {
        Pattern::Graph(graph) => vec![graph.edges().to_vec()],
        Pattern::OddCycles => (3..=2 * hubs).step_by(2).map(cycle).collect(),
        _ => (3..=2 * hubs).map(cycle).collect(),
    };
    patterns.iter().flat_map(members).collect()
}

fn is_connected(pattern: &Pattern) -> bool {
    let Pattern::Graph(graph) = pattern else {
        return true;
    };
    let (mut reached, mut unreached) = (vec![0], (1..graph.vertices()).collect_vec());
    while let Some(u) = reached.pop() {
        reached.extend(unreached.extract_if(.., |&mut v| graph.has_edge(u, v)));
    }
    unreached.is_empty()
}
