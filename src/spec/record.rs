//! A game in JSON. Reading one goes through the builder, and never opens a file.

use serde::de::{self, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

use super::pattern::FamilyWeight;
use super::{Bias, Equation, Game, GameBuilder, Graph, Hypergraph, Pattern, Player, Rules};
use crate::error::{Error, Result, refuse};

const VERSION: u32 = 1;

/// The keys are named after the command-line options. Those of other boards are left out.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a game")]
pub(super) struct Record {
    version: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    n: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    host: Option<Graph>,
    #[serde(skip_serializing_if = "Option::is_none")]
    count: Option<Family>,
    #[serde(skip_serializing_if = "Option::is_none")]
    forbid: Option<Family>,
    #[serde(skip_serializing_if = "Option::is_none")]
    equation: Option<Equation>,
    #[serde(skip_serializing_if = "Option::is_none")]
    distinct: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    progression: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    hypergraph: Option<Hypergraph>,
    /// Null for a `.pg` game, as are `first` and `bias`: the hypergraph holds its turn order.
    rules: Option<Rules>,
    first: Option<Player>,
    bias: Option<Bias>,
    rounds: Option<u32>,
    red: Vec<String>,
    blue: Vec<String>,
}

/// A short name can stand for a large graph, so a family is weighed while it is read.
#[derive(Default, Serialize)]
struct Family(Vec<Pattern>);

impl<'de> Deserialize<'de> for Family {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(Self::default())
    }
}

impl<'de> Visitor<'de> for Family {
    type Value = Self;

    fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("a list of patterns")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut items: A) -> Result<Self, A::Error> {
        let mut weight = FamilyWeight::default();
        while let Some(pattern) = items.next_element()? {
            weight.add(&pattern).map_err(de::Error::custom)?;
            self.0.push(pattern);
        }
        Ok(self)
    }
}

impl From<Game> for Record {
    fn from(game: Game) -> Self {
        let on_graph = matches!(game.board, super::Board::Graph { .. });
        let choices = GameBuilder::from(&game);
        Self {
            version: VERSION,
            n: choices.n,
            host: choices.host,
            count: on_graph.then_some(Family(choices.count)),
            forbid: on_graph.then_some(Family(choices.forbid)),
            distinct: choices.equation.is_some().then_some(choices.distinct),
            equation: choices.equation,
            progression: choices.progression,
            hypergraph: choices.hypergraph,
            rules: choices.rules,
            first: choices.first,
            bias: choices.bias,
            rounds: choices.rounds,
            red: choices.red,
            blue: choices.blue,
        }
    }
}

impl TryFrom<Record> for Game {
    type Error = Error;

    fn try_from(record: Record) -> Result<Self> {
        let version = record.version;
        if version != VERSION {
            refuse!("the game has version {version}, and this release reads version {VERSION}");
        }
        let choices = GameBuilder {
            n: record.n,
            host: record.host,
            count: record.count.unwrap_or_default().0,
            forbid: record.forbid.unwrap_or_default().0,
            equation: record.equation,
            distinct: record.distinct.unwrap_or_default(),
            progression: record.progression,
            hypergraph: record.hypergraph,
            rules: record.rules,
            first: record.first,
            bias: record.bias,
            rounds: record.rounds,
            red: record.red,
            blue: record.blue,
        };
        choices.build()
    }
}
