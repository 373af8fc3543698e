//! A listed board as its JSON states it, before the names in its sets are looked up.
//!
//! The keys may come in any order and the sets may be millions, so each name is kept once and the
//! sets hold numbers. The caller chooses what may stand for a `Name` and for a `Mover`.

use std::fmt;
use std::marker::PhantomData;

use rustc_hash::FxHashMap;
use serde::de::{SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::cell::Cell;
use super::hypergraph::{CellIndex, Hypergraph, ListedSets, Script, family};
use super::limits::MAX_CELLS;
use super::record::check_version;
use super::rules::Player;
use crate::error::{Result, refuse};

#[derive(Deserialize)]
#[serde(
    deny_unknown_fields,
    expecting = "an object with version, cells and targets",
    bound = "Name: Deserialize<'de> + Into<String>, Mover: Deserialize<'de>"
)]
pub(crate) struct Listing<Name, Mover> {
    version: Option<u32>,
    cells: Vec<Name>,
    targets: NamedSets<Name>,
    forbidden: Option<NamedSets<Name>>,
    pg: Option<ScriptListing<Name, Mover>>,
}

#[derive(Deserialize)]
#[serde(
    deny_unknown_fields,
    bound = "Name: Deserialize<'de> + Into<String>, Mover: Deserialize<'de>"
)]
struct ScriptListing<Name, Mover> {
    turns: Vec<Mover>,
    blue_targets: NamedSets<Name>,
    first_moves: Vec<Name>,
    red: Vec<Name>,
    blue: Vec<Name>,
}

/// Gives the cell for a name that is not spelled as in the list of cells, if there is one.
type Respelling<'a> = &'a dyn Fn(&[String], &str) -> Option<usize>;

impl<Name: Into<String>, Mover: Into<Player>> Listing<Name, Mover> {
    pub fn resolve(self, respelled: Respelling) -> Result<Hypergraph> {
        self.version.map_or(Ok(()), check_version)?;
        let cells: Vec<String> = self.cells.into_iter().map(Name::into).collect();
        let index = CellIndex::new(cells.iter().map(String::as_str))?;
        let cell = |name: &str| {
            (index.get(name)).or_else(|error| respelled(&cells, name).map(Cell::new).ok_or(error))
        };
        let set = |names: Vec<Name>| -> Result<Vec<Cell>> {
            let set = names.into_iter().map(|name| cell(&name.into()));
            let mut set = set.collect::<Result<Vec<_>>>()?;
            set.sort_unstable();
            set.dedup();
            Ok(set)
        };
        let forbidden = self.forbidden.unwrap_or_default();
        let script = match self.pg {
            None => None,
            // A first move on a cell that Red may not claim would break the engines' reasoning.
            Some(_) if !forbidden.sets.is_empty() => {
                refuse!("a game with the key pg can have no forbidden sets")
            }
            Some(script) => Some(Script {
                turns: script.turns.into_iter().map(Mover::into).collect(),
                blue_targets: script.blue_targets.resolve("blue target", &cell)?.0,
                first_moves: set(script.first_moves)?,
                red: set(script.red)?,
                blue: set(script.blue)?,
            }),
        };
        let (targets, repeated) = self.targets.resolve("target", &cell)?;
        Ok(Hypergraph {
            targets,
            repeated,
            forbidden: forbidden.resolve("forbidden set", &cell)?.0,
            script,
            cells,
        })
    }
}

/// Sets of places in `names`.
struct NamedSets<Name> {
    names: Vec<String>,
    sets: Vec<Vec<u16>>,
    spelling: PhantomData<Name>,
}

impl<Name> NamedSets<Name> {
    /// A board with this many spellings of its cells is refused, so later ones need no number.
    const MOST_NAMES: usize = 8 * MAX_CELLS;

    fn resolve(
        self,
        what: &str,
        cell: &dyn Fn(&str) -> Result<Cell>,
    ) -> Result<(ListedSets, Option<Vec<Cell>>)> {
        let cells: Vec<_> = self.names.iter().map(|name| cell(name)).collect();
        let cell = |place: u16| match cells.get(usize::from(place)) {
            Some(cell) => cell.clone(),
            None => refuse!("the sets hold more names than the board has cells"),
        };
        // The items keep their sizes, so the lists are rewritten where they lie.
        let sets = self.sets.into_iter();
        family(what, sets.map(|set| set.into_iter().map(cell).collect()))
    }
}

impl<Name> Default for NamedSets<Name> {
    fn default() -> Self {
        Self {
            names: Vec::new(),
            sets: Vec::new(),
            spelling: PhantomData,
        }
    }
}

impl<'de, Name: Deserialize<'de> + Into<String>> Deserialize<'de> for NamedSets<Name> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(Self::default())
    }
}

impl<'de, Name: Deserialize<'de> + Into<String>> Visitor<'de> for NamedSets<Name> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a list of sets")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut sets: A) -> Result<Self, A::Error> {
        let mut places = FxHashMap::<String, u16>::default();
        while let Some(set) = sets.next_element::<Vec<Name>>()? {
            let mut place = |name: String| {
                places.get(&name).copied().unwrap_or_else(|| {
                    let place = self.names.len() as u16;
                    if self.names.len() < Self::MOST_NAMES {
                        places.insert(name.clone(), place);
                        self.names.push(name);
                    }
                    place
                })
            };
            let mut numbers = Vec::with_capacity(set.len());
            numbers.extend(set.into_iter().map(|name| place(name.into())));
            self.sets.push(numbers);
        }
        Ok(self)
    }
}
