//! Boards whose cells and sets are listed one by one.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::cell::Cell;
use super::limits::MAX_CELLS;
use super::rules::Player;
use crate::error::{Error, Result, quoted, refuse};

/// Sets of cells, each sorted, not empty, and listed once. There may be millions, so the clones of
/// a game share them.
pub(crate) type ListedSets = Arc<Vec<Vec<Cell>>>;

/// Named cells with listed targets and forbidden sets.
///
/// It parses from the text of a `.pg` file or from JSON.
///
/// ```
/// let json = r#"{"version": 1, "cells": ["a", "b", "c"], "targets": [["a", "b"], ["a", "c"]]}"#;
/// let game = cbsolve::Game::builder().hypergraph(json.parse()?).build()?;
/// assert_eq!(game.rules(), cbsolve::Rules::MakerBreaker);
/// # Ok::<(), cbsolve::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Hypergraph {
    pub(crate) cells: Vec<String>,
    pub(crate) targets: ListedSets,
    pub(crate) forbidden: ListedSets,
    pub(crate) script: Option<Script>,
    /// A target that the input lists more than once. In a game there is none.
    pub(crate) repeated: Option<Vec<Cell>>,
}

/// What a `.pg` file fixes besides the board.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Script {
    /// Who makes each single claim. The game stops after the last.
    pub turns: Vec<Player>,
    /// If Blue completes one of these first, Red does not win.
    pub blue_targets: ListedSets,
    /// Unless this is empty, the very first claim must be one of these.
    pub first_moves: Vec<Cell>,
    /// The file's own start, which `Game::start` includes.
    pub red: Vec<Cell>,
    pub blue: Vec<Cell>,
}

impl Hypergraph {
    /// A board with these cells. Each set lists cells by their place in `cells`, from 0.
    pub fn new(
        cells: Vec<String>,
        targets: &[Vec<usize>],
        forbidden: &[Vec<usize>],
    ) -> Result<Self> {
        CellIndex::new(cells.iter().map(String::as_str))?;
        let cell = |&index: &usize| match cells.get(index) {
            Some(_) => Ok(Cell::new(index)),
            None => refuse!("there is no cell {index} among {}", cells.len()),
        };
        let set = |set: &Vec<usize>| set.iter().map(cell).collect();
        let (targets, repeated) = family("target", targets.iter().map(set))?;
        Ok(Self {
            targets,
            repeated,
            forbidden: family("forbidden set", forbidden.iter().map(set))?.0,
            cells,
            script: None,
        })
    }
}

/// Finds cells by name.
pub(crate) struct CellIndex<'a>(FxHashMap<&'a str, Cell>);

impl<'a> CellIndex<'a> {
    pub fn new(names: impl IntoIterator<Item = &'a str>) -> Result<Self> {
        let mut cells = FxHashMap::default();
        for (index, name) in names.into_iter().enumerate() {
            if index == MAX_CELLS {
                return Err(Error::too_large(format_args!(
                    "the board is too large: the limit is {MAX_CELLS} cells"
                )));
            } else if name.trim().is_empty() {
                refuse!("cell {} has an empty name", index + 1);
            } else if cells.insert(name, Cell::new(index)).is_some() {
                refuse!("the cell {} is listed twice", quoted(name));
            }
        }
        Ok(Self(cells))
    }

    /// The cell with exactly this name.
    pub fn get(&self, name: &str) -> Result<Cell> {
        match self.0.get(name) {
            Some(&cell) => Ok(cell),
            None => refuse!("{} is not among the board's cells", quoted(name)),
        }
    }
}

/// Sorts the sets and drops repeats, of which it also gives the first.
pub(crate) fn family(
    what: &str,
    sets: impl Iterator<Item = Result<Vec<Cell>>>,
) -> Result<(ListedSets, Option<Vec<Cell>>)> {
    let tidy = |(before, set): (usize, Result<Vec<Cell>>)| {
        let number = before + 1;
        let mut set = set.map_err(|e| e.at(format_args!("{what} {number}")))?;
        if set.is_empty() {
            refuse!("{what} {number} is empty");
        }
        set.sort_unstable();
        set.dedup();
        Ok(set)
    };
    let mut family = sets.enumerate().map(tidy).collect::<Result<Vec<_>>>()?;
    family.sort_unstable();
    let twice = family.windows(2).find(|pair| pair[0] == pair[1]);
    let repeated = twice.map(|pair| pair[0].clone());
    family.dedup();
    Ok((Arc::new(family), repeated))
}
