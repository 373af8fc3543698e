//! The options that shape a formula.

use anyhow::{Context, Result};
use cbsolve::{Counter, Encoding, Recipe};
use itertools::{Itertools, iproduct};

use super::exit::refuse;
use super::game_args::set;
use super::grid::numbers;

const MOST_DEPTHS: usize = 32;

#[derive(clap::Args)]
#[command(next_help_heading = "Formula")]
pub struct RecipeArgs {
    /// One of direct, corrective and pairing [default: corrective where it is sound, else direct]
    #[arg(long, value_name = "NAME")]
    encoding: Option<Encoding>,
    /// How targets are counted: totalizer, sequential or adder [default: totalizer]
    #[arg(long, value_name = "NAME")]
    counter: Option<Counter>,
    /// Leave out isomorphic moves in this many first claims; 0 for none [default: 6]
    #[arg(long, value_name = "CLAIMS")]
    break_symmetry: Option<u32>,
    /// Red's turns before Blue names a pairing, in the pairing encoding [default: 2]
    #[arg(long, value_name = "TURNS")]
    real_turns: Option<u32>,
}

impl RecipeArgs {
    pub fn recipe(&self) -> Recipe {
        let recipe = set(Recipe::new(), self.break_symmetry, Recipe::break_symmetry);
        let recipe = set(recipe, self.real_turns, Recipe::real_turns);
        let recipe = set(recipe, self.encoding, Recipe::encoding);
        set(recipe, self.counter, Recipe::counter)
    }
}

// The same widened to lists.
#[derive(clap::Args)]
#[command(next_help_heading = "Formula")]
pub struct RecipeLists {
    /// Some of direct, corrective and pairing; a game gets those that are sound for it
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    pub encoding: Vec<Encoding>,
    /// How targets are counted: some of totalizer, sequential and adder
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    pub counter: Vec<Counter>,
    /// Leave out isomorphic moves in this many first claims, such as 0,2 or 0..6 [default: 6]
    #[arg(long, value_name = "CLAIMS")]
    break_symmetry: Vec<String>,
    /// Red's turns before Blue names a pairing, in the pairing encoding, such as 1..3 [default: 2]
    #[arg(long, value_name = "TURNS")]
    real_turns: Vec<String>,
}

impl RecipeLists {
    /// Every combination. An option that is not given keeps its default.
    pub fn recipes(&self) -> Result<Vec<Recipe>> {
        let combinations = iproduct!(
            or_default(&self.encoding),
            or_default(&self.counter),
            or_default(&depths(&self.break_symmetry).context("--break-symmetry")?),
            or_default(&depths(&self.real_turns).context("--real-turns")?)
        );
        let recipe = |(encoding, counter, claims, turns)| {
            let recipe = set(Recipe::new(), encoding, Recipe::encoding);
            let recipe = set(recipe, counter, Recipe::counter);
            let recipe = set(recipe, claims, Recipe::break_symmetry);
            set(recipe, turns, Recipe::real_turns)
        };
        Ok(combinations.map(recipe).collect())
    }
}

fn or_default<T: Copy + Eq + std::hash::Hash>(list: &[T]) -> Vec<Option<T>> {
    let given = list.iter().copied().unique().map(Some);
    given.pad_using(1, |_| None).collect()
}

fn depths(lists: &[String]) -> Result<Vec<u32>> {
    let all: Vec<i64> = lists
        .iter()
        .map(|list| numbers(list))
        .flatten_ok()
        .try_collect()?;
    let Ok(depths) = all
        .into_iter()
        .unique()
        .map(u32::try_from)
        .collect::<Result<Vec<_>, _>>()
    else {
        refuse!("write whole numbers from 0 to {}", u32::MAX);
    };
    if depths.len() > MOST_DEPTHS {
        refuse!("the list is too long: the limit is {MOST_DEPTHS} numbers");
    }
    Ok(depths)
}
