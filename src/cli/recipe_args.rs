//! The options that shape a formula.

use cbsolve::{Counter, Encoding, Recipe};

use super::game_args::set;

#[derive(clap::Args)]
#[command(next_help_heading = "Formula")]
pub struct RecipeArgs {
    /// One of direct, corrective and pairing [default: corrective where it is sound, else direct]
    #[arg(long, value_name = "NAME")]
    encoding: Option<Encoding>,
    /// How targets are counted: totalizer, sequential or adder [default: totalizer]
    #[arg(long, value_name = "NAME")]
    counter: Option<Counter>,
    #[command(flatten)]
    depths: DepthArgs,
}

impl RecipeArgs {
    pub fn recipe(&self) -> Recipe {
        let recipe = set(self.depths.recipe(), self.encoding, Recipe::encoding);
        set(recipe, self.counter, Recipe::counter)
    }
}

// The part of a recipe that `compare` does not vary.
#[derive(clap::Args)]
#[command(next_help_heading = "Formula")]
pub struct DepthArgs {
    /// Leave out isomorphic moves in this many first claims; 0 for none [default: 6]
    #[arg(long, value_name = "CLAIMS")]
    break_symmetry: Option<u32>,
    /// Red's turns before Blue names a pairing, in the pairing encoding [default: 2]
    #[arg(long, value_name = "TURNS")]
    real_turns: Option<u32>,
}

impl DepthArgs {
    pub fn recipe(&self) -> Recipe {
        let recipe = set(Recipe::new(), self.break_symmetry, Recipe::break_symmetry);
        set(recipe, self.real_turns, Recipe::real_turns)
    }
}
