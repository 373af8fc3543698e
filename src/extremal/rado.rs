//! Colouring instead of playing: 2-colour Rado and van der Waerden numbers, by SAT.

use std::fmt;

use itertools::Itertools;
use serde::Serialize;

use crate::bounds::{Bounds, Score};
use crate::budget::{Budget, halt_of};
use crate::error::{Halt, Result, naming, refuse};
use crate::formula::ClauseSink;
use crate::game::Model;
use crate::literature::known::{self, Known};
use crate::report::escape::list;
use crate::sat::{Backend, Sat};
use crate::solve::Solver;
use crate::spec::{Board, Game, GameBuilder};

/// Each solution set becomes two clauses.
const MOST_SETS: usize = 4_000_000;

/// The least n such that every 2-colouring of 1..n has a target in one colour, and a longest
/// colouring without. It displays and serializes as the `extremal` command prints it.
#[derive(Clone, Debug, Serialize)]
pub struct Rado {
    #[serde(flatten)]
    pub(crate) bounds: Bounds,
    colouring: [Vec<usize>; 2],
    known: Option<Known>,
    halted: Option<Halt>,
    game: Game,
    seconds: f64,
}

impl Rado {
    /// What is proved about the number.
    pub fn bounds(&self) -> Bounds {
        self.bounds
    }

    /// Two classes that hold every number below the lower bound, and no target within either.
    pub fn colouring(&self) -> [&[usize]; 2] {
        self.colouring.each_ref().map(Vec::as_slice)
    }

    /// What stopped the work early.
    pub fn halt(&self) -> Option<Halt> {
        self.halted
    }
}

/// Lengthens `colours` until it has `limit` numbers or cannot grow, and says whether it cannot.
fn colour(game: &Game, limit: usize, colours: &mut Vec<bool>, budget: &Budget) -> Result<bool> {
    let mut sat = Sat::new(Backend::STRONGEST);
    let mut is_red = Vec::new();
    while colours.len() < limit {
        // Listing the targets costs the same for any part of a board, so boards come in strides.
        let size = (colours.len() + colours.len() / 2 + 4).min(limit);
        let model = Model::try_new(&GameBuilder::from(game).n(size).build()?, budget)?;
        let targets = model.targets().list(model.board(), MOST_SETS, budget)?;
        let mut by_largest =
            (targets.iter()).into_group_map_by(|set| set.last().map(|c| c.index()));
        for largest in colours.len()..size {
            is_red.push(sat.new_var());
            for set in by_largest.remove(&Some(largest)).unwrap_or_default() {
                for colour in [false, true] {
                    let clause = set.iter().map(|cell| is_red[cell.index()].lit(colour));
                    sat.add_clause(&clause.collect_vec());
                }
            }
            budget.check()?;
            // The colours are interchangeable, so 1 is red.
            if !sat.solve(&[is_red[0].positive()], budget)? {
                return Ok(true);
            }
            *colours = is_red.iter().map(|var| sat.value(var.positive())).collect();
        }
    }
    Ok(false)
}

impl Solver {
    /// The 2-colour Rado number of a game's equation, or the van der Waerden number of its
    /// progressions. The search goes up to the game's n.
    pub fn rado(&self, game: &Game) -> Result<Rado> {
        let (Board::Equation { n, .. } | Board::Progression { n, .. }) = *game.board() else {
            refuse!("only an equation or a progression has a Rado number");
        };
        if !known::is_whole_game(game) {
            return Err(naming!(BadInput,
                "a colouring has no start position or rounds; leave out {}",
                "both" => "--red, --blue and --rounds"));
        }
        let (budget, mut colours, mut is_least) = (self.budget(), Vec::new(), false);
        let outcome = colour(game, n, &mut colours, &budget).map(|found| is_least = found);
        let halted = halt_of(outcome)?;
        let next = colours.len() as Score + 1;
        let bounds = Bounds::new(next, is_least.then_some(next));
        let colours = &colours;
        let class = |colour| (1..=colours.len()).filter(move |n| colours[n - 1] == colour);
        Ok(Rado {
            bounds,
            colouring: [true, false].map(|colour| class(colour).collect()),
            known: known::rado(game).map(|known| known.beside(bounds)),
            halted,
            game: game.clone(),
            seconds: budget.elapsed().as_secs_f64(),
        })
    }
}

impl fmt::Display for Rado {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = match self.game.board() {
            Board::Equation { .. } => "Rado number",
            _ => "van der Waerden number",
        };
        f.write_str(&self.bounds.relate(name))?;
        match (self.halted, self.bounds.upper) {
            (Some(halt), _) => write!(f, " ({halt})")?,
            (None, None) => write!(f, " (the search stopped at n = {})", self.bounds.lower - 1)?,
            (None, Some(_)) => {}
        }
        let board = self.game.board().to_string();
        let targets = board.split_once(", ").map_or(&*board, |(_, rest)| rest);
        write!(f, "\n2 colours, {targets}")?;
        if self.bounds.lower > 1 {
            let [red, blue] = self.colouring.each_ref().map(list);
            let n = self.bounds.lower - 1;
            write!(f, "\n1..{n} has no target in one colour:")?;
            write!(f, "\n  red: {red}\n  blue: {blue}")?;
        }
        (self.known.iter()).try_for_each(|known| write!(f, "\n{}", known.remark()))
    }
}
