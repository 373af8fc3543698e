//! Chooses a search for the extremal number, and reports what it finds.

use std::fmt;

use serde::Serialize;

use super::problem::{BestSet, Problem};
use super::{by_cells, by_vertices};
use crate::bounds::Bounds;
use crate::budget::{Budget, PollCounter, halt_of};
use crate::error::{Halt, Result};
use crate::game::{Model, cell_set, cells_of};
use crate::literature::known::{self, Known};
use crate::report::escape::list;
use crate::solve::Solver;
use crate::spec::{Board, Cell, Game, Graph, Player, family_name};

/// A largest count of targets in a set of cells with no forbidden subset, and such a set.
/// It displays and serializes as the `extremal` command prints it.
#[derive(Clone, Debug, Serialize)]
pub struct Extremal {
    #[serde(flatten)]
    pub(crate) bounds: Bounds,
    cells: Vec<String>,
    #[serde(skip)]
    set: Vec<Cell>,
    graph6: Option<String>,
    known: Option<Known>,
    halted: Option<Halt>,
    game: Game,
    seconds: f64,
}

impl Extremal {
    /// What is proved about the extremal number.
    pub fn bounds(&self) -> Bounds {
        self.bounds
    }

    /// A set that attains the lower bound, in order.
    pub fn cells(&self) -> &[Cell] {
        &self.set
    }

    /// What stopped the work early.
    pub fn halt(&self) -> Option<Halt> {
        self.halted
    }
}

impl Problem<'_> {
    fn solve(&self, record: &mut BestSet) -> Result<()> {
        record.offer(self.kept, self.count(&self.kept)?);
        self.guess(&self.open, record)?;
        if !record.is_optimal() {
            match self.model.vertices() {
                Some(n) if self.open.len().min(self.most) == n * (n - 1) / 2 => {
                    by_vertices::solve(self, n, record)?;
                }
                _ => by_cells::solve(self, record)?,
            }
        }
        record.bounds.upper = Some(record.bounds.lower);
        Ok(())
    }
}

fn search(game: &Game, record: &mut BestSet, budget: &Budget) -> Result<()> {
    let model = Model::try_new(game, budget)?;
    let [kept, lost] = [Player::Red, Player::Blue].map(|player| cell_set(game.start(player)));
    let claims = |turns: u32| {
        let red_turns = (0..turns).filter(|&turn| model.mover(turn) == Player::Red);
        let quotas = red_turns.filter_map(|turn| model.quota(turn));
        let needed = quotas.take(model.board().len());
        needed.fold(0usize, |sum, quota| sum.saturating_add(quota as usize))
    };
    let problem = Problem {
        model: &model,
        budget,
        poll: PollCounter::new(budget).into(),
        kept,
        open: *model.board() - kept - lost,
        most: model.turn_limit().map_or(usize::MAX, claims),
    };
    problem.solve(record)
}

impl Solver {
    /// The most targets that Red could hold if Blue never moved: ex(n, H, F) on an empty K_n.
    ///
    /// Red keeps his start cells and may not take Blue's. A bound on rounds limits the cells
    /// that he adds. The rule set and the first player make no difference.
    pub fn extremal(&self, game: &Game) -> Result<Extremal> {
        let budget = self.budget();
        let mut record = BestSet::new(cell_set(game.start(Player::Red)));
        let halted = halt_of(search(game, &mut record, &budget))?;

        let BestSet { set, bounds } = record;
        let graph = |n| Graph::new(n, cells_of(&set).map(Cell::ends));
        let is_graph = matches!(game.board(), Board::Graph { .. });
        let graph = game.n().filter(|_| is_graph).map(graph).transpose()?;
        Ok(Extremal {
            bounds,
            cells: cells_of(&set).map(|c| game.board().cell_name(c)).collect(),
            set: cells_of(&set).collect(),
            graph6: graph.as_ref().map(Graph::to_graph6),
            known: known::extremal(game).map(|known| known.beside(bounds)),
            halted,
            game: game.clone(),
            seconds: budget.elapsed().as_secs_f64(),
        })
    }
}

impl fmt::Display for Extremal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let game = &self.game;
        let is_plain = self.graph6.is_some() && game.host().is_none() && known::is_whole_game(game);
        let [h, forbidden] = [game.counted(), game.forbidden()].map(family_name);
        let notation =
            (game.n().filter(|_| is_plain)).map(|n| format!("ex({n}, {h}, {forbidden})"));
        f.write_str(&self.bounds.relate(notation.as_deref().unwrap_or("value")))?;
        if let Some(halt) = self.halted {
            write!(f, " ({halt})")?;
        }
        if notation.is_none() {
            write!(f, "\nwith no opponent in {}", self.game)?;
        }
        let (lower, cells) = (self.bounds.lower, list(&self.cells));
        write!(f, "\n{lower} is attained by {cells}")?;
        if let Some(graph6) = &self.graph6 {
            write!(f, "\ngraph6: {graph6}")?;
        }
        (self.known.iter()).try_for_each(|known| write!(f, "\n{}", known.remark()))
    }
}
