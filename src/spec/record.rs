//! Writing a game as JSON. The keys are named after the command-line options.
//!
//! `parse` reads it back for users, and `certificate` by itself and strictly for the checker.

use serde::ser::{SerializeMap, SerializeStruct};
use serde::{Serialize, Serializer};

use super::board::Board;
use super::cell::Cell;
use super::equation::Equation;
use super::game::Game;
use super::graph::Graph;
use super::hypergraph::Hypergraph;
use super::pattern::Pattern;
use super::rules::{Bias, Player, Rules};
use crate::error::{Result, refuse};

const VERSION: u32 = 1;

pub(crate) fn check_version(version: u32) -> Result<()> {
    if version != VERSION {
        refuse!("the game has version {version}, and this release reads version {VERSION}");
    }
    Ok(())
}

/// The keys of other boards are left out.
impl Serialize for Game {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut record = serializer.serialize_map(None)?;
        record.serialize_entry("version", &VERSION)?;
        if let Some(n) = self.n() {
            record.serialize_entry("n", &n)?;
        }
        if let Some(host) = self.host() {
            record.serialize_entry("host", host)?;
        }
        match &self.board {
            Board::Graph { count, forbid, .. } => {
                record.serialize_entry("count", count)?;
                record.serialize_entry("forbid", forbid)?;
            }
            Board::Equation { equation, .. } => {
                record.serialize_entry("equation", equation)?;
                record.serialize_entry("distinct", &self.is_distinct())?;
            }
            Board::Progression { terms, .. } => record.serialize_entry("progression", terms)?,
            Board::Listed(hypergraph) => record.serialize_entry("hypergraph", hypergraph)?,
        }
        // These three are null for a `.pg` game, whose hypergraph holds its turn order.
        let has_bias = self.script().is_none();
        record.serialize_entry("rules", &has_bias.then_some(self.rules))?;
        record.serialize_entry("first", &has_bias.then_some(self.first))?;
        record.serialize_entry("bias", &has_bias.then_some(self.bias))?;
        record.serialize_entry("rounds", &self.rounds)?;
        record.serialize_entry("red", &self.start_names(Player::Red))?;
        record.serialize_entry("blue", &self.start_names(Player::Blue))?;
        record.end()
    }
}

/// Its name if it has one, or else its labels and edges.
impl Serialize for Graph {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if let Some(name) = &self.name {
            return serializer.serialize_str(name);
        }
        let mut record = serializer.serialize_struct("Record", 2)?;
        record.serialize_field("vertices", self.labels())?;
        record.serialize_field("edges", self.edges())?;
        record.end()
    }
}

impl Serialize for Pattern {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Graph(graph) => graph.serialize(serializer),
            family => serializer.collect_str(family),
        }
    }
}

/// Sets as the names of their cells, which are written without being copied.
struct ByName<'a, T: ?Sized>(&'a [String], &'a T);

impl Serialize for ByName<'_, [Cell]> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.1.iter().map(|cell| &self.0[cell.index()]))
    }
}

impl Serialize for ByName<'_, [Vec<Cell>]> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.1.iter().map(|set| ByName(self.0, &set[..])))
    }
}

#[derive(Serialize)]
struct HypergraphRecord<'a> {
    version: u32,
    cells: &'a [String],
    targets: ByName<'a, [Vec<Cell>]>,
    forbidden: ByName<'a, [Vec<Cell>]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pg: Option<ScriptRecord<'a>>,
}

#[derive(Serialize)]
struct ScriptRecord<'a> {
    turns: &'a [Player],
    blue_targets: ByName<'a, [Vec<Cell>]>,
    first_moves: ByName<'a, [Cell]>,
    red: ByName<'a, [Cell]>,
    blue: ByName<'a, [Cell]>,
}

impl Serialize for Hypergraph {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let cells = &self.cells;
        let record = HypergraphRecord {
            version: VERSION,
            cells,
            targets: ByName(cells, &self.targets),
            forbidden: ByName(cells, &self.forbidden),
            pg: self.script.as_ref().map(|script| ScriptRecord {
                turns: &script.turns,
                blue_targets: ByName(cells, &script.blue_targets),
                first_moves: ByName(cells, &script.first_moves),
                red: ByName(cells, &script.red),
                blue: ByName(cells, &script.blue),
            }),
        };
        record.serialize(serializer)
    }
}

macro_rules! serialize_as_text {
    ($($type:ty),*) => {$(
        impl Serialize for $type {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_str(self)
            }
        }
    )*};
}

serialize_as_text!(Player, Bias, Rules, Equation);
