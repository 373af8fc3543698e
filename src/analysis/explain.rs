//! How a game is won: the value of each move, and one optimal line.

use std::fmt;

use serde::Serialize;
use serde_json::Value;

use super::move_values::{MoveValues, best_move, keeps_value};
use crate::bounds::{Bounds, Score};
use crate::budget::{Budget, PollCounter, halt_of};
use crate::error::{Halt, Result};
use crate::game::orbits::move_classes;
use crate::game::{Model, Move, Position, cells_of, trivial_bounds};
use crate::report::escape::{list, plain};
use crate::report::picture::{self, PictureFormat};
use crate::solve::{Goal, Session, Solution, Solver};
use crate::spec::{Cell, Game, Graph, Player, Rules};

#[derive(Clone, Debug, Serialize)]
struct Played {
    player: Player,
    #[serde(rename = "move")]
    name: String,
    /// None if a halt came before that was settled.
    forced: Option<bool>,
    /// The target that the opponent would have completed with this cell.
    blocks: Option<Vec<String>>,
    /// Whether it is forced only together with the moves that are like it.
    #[serde(skip)]
    has_twins: bool,
    #[serde(skip)]
    step: Move,
    #[serde(skip)]
    from: Position,
}

fn cell_names(model: &Model, cells: Vec<Cell>) -> Vec<String> {
    let board = model.game().board();
    cells.into_iter().map(|c| board.cell_name(c)).collect()
}

/// The whole target that decides a win-or-lose game, and who holds it.
#[derive(Clone, Debug, Serialize)]
struct DecidingTarget {
    player: Player,
    cells: Vec<String>,
}

/// What one player holds at the end of the line.
#[derive(Clone, Debug, Serialize)]
struct FinalCells {
    cells: Vec<String>,
    graph6: Option<String>,
}

#[derive(Clone, Debug, Serialize)]
struct Ending {
    red: FinalCells,
    blue: FinalCells,
    target: Option<DecidingTarget>,
}

impl Ending {
    fn of(model: &Model, end: &Position, poll: &mut PollCounter) -> Result<Self> {
        let mut target = None;
        let red = (Player::Red, model.targets());
        let holders = [red, (Player::Blue, model.blue_targets())];
        let racers = match model.rules() {
            rules if rules.is_strong() => 2,
            Rules::LastMove => 0,
            rules => rules.is_win_or_lose().into(),
        };
        for &(player, targets) in &holders[..racers] {
            if let Some(cells) = targets.member_within(end.held(player), poll)? {
                let cells = cell_names(model, cells);
                target.get_or_insert(DecidingTarget { player, cells });
            }
        }
        let holding = |player| -> Result<FinalCells> {
            let cells = cells_of(end.held(player));
            let graph = |n| Graph::new(n, cells.clone().map(Cell::ends)).map(|g| g.to_graph6());
            let graph6 = model.vertices().map(graph).transpose()?;
            let cells = cell_names(model, cells.collect());
            Ok(FinalCells { cells, graph6 })
        };
        let (red, blue) = (holding(Player::Red)?, holding(Player::Blue)?);
        Ok(Self { red, blue, target })
    }
}

/// The value of a position and of each move from it, an optimal line, and where that line ends.
/// It displays and serializes as the `explain` command prints it.
#[derive(Clone, Debug, Serialize)]
pub struct Explanation {
    #[serde(flatten)]
    bounds: Bounds,
    #[serde(flatten)]
    moves: MoveValues,
    line: Vec<Played>,
    /// None if the line was cut short.
    #[serde(rename = "final")]
    ending: Option<Ending>,
    halted: Option<Halt>,
    game: Game,
    engine: String,
    seconds: f64,
    stats: Value,
}

impl Solver {
    /// Explains the start position of `game`. If a limit or an interrupt stops the work, the
    /// explanation holds what was proved so far.
    pub fn explain(&self, game: &Game) -> Result<Explanation> {
        let budget = self.budget();
        let mut explanation = Explanation {
            bounds: trivial_bounds(game),
            moves: MoveValues::unlisted(game.rules()),
            line: Vec::new(),
            ending: None,
            halted: None,
            game: game.clone(),
            engine: String::new(),
            seconds: 0.0,
            stats: Value::Null,
        };
        let run = match Session::new(game, &self.options, &budget) {
            Ok(mut session) => {
                let halt = halt_of(explanation.work(&mut session, &budget))?;
                session.solution(explanation.bounds, halt, &budget)
            }
            Err(error) => Solution::unstarted(error, game, &self.options, &budget)?,
        };
        Ok(Explanation {
            halted: run.halt,
            engine: run.engine.to_string(),
            seconds: run.elapsed.as_secs_f64(),
            stats: Value::from_iter(run.stats),
            ..explanation
        })
    }
}

impl Explanation {
    fn work(&mut self, session: &mut Session, budget: &Budget) -> Result<()> {
        let (model, poll) = (session.model().clone(), &mut PollCounter::new(budget));
        let mut position = model.start();
        self.bounds = session.evident_bounds(&position, budget)?;
        self.moves.list(&model, &position, budget)?;
        session.narrow(&position, &mut self.bounds, Goal::Value, budget)?;
        let value = self.bounds.lower;
        while let Some(step) = best_move(session, &position, value, budget)? {
            let (target, suffices) = block(&model, &position, step, poll)?.unzip();
            self.line.push(Played {
                player: position.mover,
                name: model.move_name(step),
                forced: suffices.filter(|&suffices| suffices),
                blocks: target.map(|target| cell_names(&model, target)),
                has_twins: false,
                step,
                from: position,
            });
            position = model.try_play(&position, step, poll)?;
        }
        self.ending = Some(Ending::of(&model, &position, poll)?);
        self.moves.compute(session, Some(value), budget)?;
        // The last moves are the cheapest, so a limit leaves the fewest open.
        for played in self.line.iter_mut().rev().filter(|p| p.forced.is_none()) {
            let alike = only_best(session, &played.from, played.step, value, budget)?;
            (played.forced, played.has_twins) = (Some(alike.is_some()), alike > Some(1));
        }
        Ok(())
    }

    /// What is proved about the value of the position.
    pub fn bounds(&self) -> Bounds {
        self.bounds
    }

    /// What each move from the position is worth.
    pub fn moves(&self) -> &MoveValues {
        &self.moves
    }

    /// An optimal line, as far as it was found: each move with the player who makes it.
    pub fn line(&self) -> impl ExactSizeIterator<Item = (Player, Move)> {
        self.line.iter().map(|played| (played.player, played.step))
    }

    /// What stopped the work early.
    pub fn halt(&self) -> Option<Halt> {
        self.halted
    }

    fn headline(&self) -> String {
        let name = self.game.notation();
        let relation = self.bounds.relate(name.as_deref().unwrap_or("value"));
        let rules = self.game.rules();
        match self.bounds.value().filter(|_| rules.is_win_or_lose()) {
            Some(value) => format!("{relation}: {}", rules.outcome(value == 1)),
            None => relation,
        }
    }

    /// The board at the end of the optimal line, with the claims numbered in playing order.
    /// There is none if the work stopped before the line was whole.
    pub fn picture(&self, format: PictureFormat) -> Option<String> {
        self.ending.as_ref()?;
        let title = self.headline();
        Some(picture::draw(&self.game, self.line(), &title, format))
    }
}

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let role = |player| self.game.rules().role(player);
        f.write_str(&self.headline())?;
        if let Some(halt) = self.halted {
            write!(f, " ({halt})")?;
        }
        if self.game.notation().is_none() {
            write!(f, "\n{}", plain(&self.game.to_string()))?;
        }
        write!(f, "\n\n{}", self.moves)?;
        if !self.line.is_empty() {
            f.write_str("\n\nAn optimal line:")?;
        }
        let mut claims = 0;
        for played in &self.line {
            let (role, name) = (role(played.player), plain(&played.name));
            if played.step == Move::EndTurn {
                write!(f, "\n      {role} ends the turn")?;
            } else {
                claims += 1;
                write!(f, "\n{claims:4}. {role:11} {name}")?;
            }
            let symmetry = match played.has_twins {
                true => ", up to symmetry",
                false => "",
            };
            let forced = (played.forced == Some(true)).then(|| format!("forced{symmetry}"));
            let blocks = (played.blocks.iter()).map(|target| format!("blocks {}", list(target)));
            let remarks = Vec::from_iter(forced.into_iter().chain(blocks));
            if !remarks.is_empty() {
                write!(f, "  ({})", remarks.join("; "))?;
            }
        }
        let Some(Ending { red, blue, target }) = &self.ending else {
            return Ok(());
        };
        f.write_str("\n\nAt the end:")?;
        for (player, FinalCells { cells, graph6 }) in [(Player::Red, red), (Player::Blue, blue)] {
            write!(f, "\n  {} holds {}", role(player), list(cells))?;
            if let Some(graph6) = graph6 {
                write!(f, " (g6:{graph6})")?;
            }
        }
        if let Some(DecidingTarget { player, cells }) = target {
            let is_loss = self.game.rules().is_avoidance();
            let verb = if is_loss { "loses" } else { "wins" };
            let (role, cells) = (role(*player), list(cells));
            write!(f, "\n  {role} {verb} with the target {cells}")?;
        }
        Ok(())
    }
}

/// In a game that a whole target wins: the target that the opponent would have completed with the
/// cell of `step`, and whether the mover can stop every such threat in this turn.
fn block(
    model: &Model,
    position: &Position,
    step: Move,
    poll: &mut PollCounter,
) -> Result<Option<(Vec<Cell>, bool)>> {
    let targets = |player| match player {
        Player::Red => model.targets(),
        Player::Blue => model.blue_targets(),
    };
    let (mover, opponent) = (position.mover, position.mover.opponent());
    let can_win = |player| match model.rules() {
        Rules::MakerMaker => true,
        rules => (rules, player) == (Rules::MakerBreaker, Player::Red),
    };
    let Move::Claim(cell) = step else {
        return Ok(None);
    };
    if !can_win(opponent)
        || model.quota(position.turn + 1).is_none()
        || can_win(mover) && targets(mover).try_completes(position.held(mover), cell, poll)?
    {
        return Ok(None);
    }
    let (targets, held) = (targets(opponent), position.held(opponent));
    let threats = (model.try_legal(position, opponent, poll)?)
        .try_filter(|cell| targets.try_completes(held, Cell::new(cell), poll))?;
    if !cells_of(&threats).any(|threat| threat == cell) {
        return Ok(None);
    }
    let suffices = threats.len() <= position.left as usize;
    let target = targets.member_through(held, cell, poll)?;
    Ok(target.map(|target| (target, suffices)))
}

/// If there are other moves and each is worse for the mover: the number of moves that a symmetry
/// makes like `step`, itself included. `value` must be the value of `position`.
fn only_best(
    session: &mut Session,
    position: &Position,
    step: Move,
    value: Score,
    budget: &Budget,
) -> Result<Option<usize>> {
    let classes = move_classes(session.model(), position, &mut PollCounter::new(budget))?;
    let (own, others): (Vec<_>, Vec<_>) = classes.iter().partition(|class| class.contains(&step));
    for other in &others {
        if keeps_value(session, position, other[0], value, budget)? {
            return Ok(None);
        }
    }
    Ok((!others.is_empty()).then(|| own[0].len()))
}
