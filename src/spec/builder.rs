//! Choosing a game, and refusing choices that do not fit together.

use itertools::Itertools;

use super::board::Board;
use super::cell::Cell;
use super::equation::Equation;
use super::game::Game;
use super::graph::Graph;
use super::hypergraph::{Hypergraph, Script};
use super::limits::{MAX_CELLS, MAX_VERTICES};
use super::pattern::{FamilyWeight, Pattern};
use super::rules::{Bias, Player, Rules};
use crate::error::{Error, Result, naming, quoted, refuse};

/// The most moves that a `.pg` game may list. No board has more than half as many cells.
const MAX_TIMES: usize = 2 * MAX_CELLS;

/// Collects the choices that make a [`Game`]. Each method matches a command-line option.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct GameBuilder {
    pub(crate) n: Option<usize>,
    pub(crate) host: Option<Graph>,
    pub(crate) count: Vec<Pattern>,
    pub(crate) forbid: Vec<Pattern>,
    pub(crate) equation: Option<Equation>,
    pub(crate) distinct: bool,
    pub(crate) progression: Option<usize>,
    pub(crate) hypergraph: Option<Hypergraph>,
    pub(crate) rules: Option<Rules>,
    pub(crate) first: Option<Player>,
    pub(crate) bias: Option<Bias>,
    pub(crate) rounds: Option<u32>,
    pub(crate) red: Vec<String>,
    pub(crate) blue: Vec<String>,
}

impl Game {
    /// A builder with nothing chosen.
    pub fn builder() -> GameBuilder {
        GameBuilder::default()
    }
}

/// Gives the cells of a board that an entry of `red` or `blue` stands for.
type Lookup<'a> = &'a dyn Fn(&Board, &str) -> Result<Vec<Cell>>;

impl GameBuilder {
    /// Plays on K_n, or on the numbers `1..=n`.
    pub fn n(self, n: usize) -> Self {
        Self { n: Some(n), ..self }
    }

    /// Plays on this graph's edges instead of K_n.
    pub fn host(mut self, host: Graph) -> Self {
        self.host = Some(host);
        self
    }

    /// Adds to H, the counted family.
    pub fn count(mut self, pattern: Pattern) -> Self {
        self.count.push(pattern);
        self
    }

    /// Adds to F, the forbidden family.
    pub fn forbid(mut self, pattern: Pattern) -> Self {
        self.forbid.push(pattern);
        self
    }

    /// Takes the solution sets of this equation as the targets.
    pub fn equation(mut self, equation: Equation) -> Self {
        self.equation = Some(equation);
        self
    }

    /// Whether the variables of the equation must take different values. By default they need not.
    pub fn distinct(self, distinct: bool) -> Self {
        Self { distinct, ..self }
    }

    /// Takes the arithmetic progressions with this many terms as the targets.
    pub fn progression(mut self, terms: usize) -> Self {
        self.progression = Some(terms);
        self
    }

    /// Plays on a listed board.
    pub fn hypergraph(mut self, hypergraph: Hypergraph) -> Self {
        self.hypergraph = Some(hypergraph);
        self
    }

    /// The default is constructor-blocker on graphs and maker-breaker elsewhere.
    pub fn rules(mut self, rules: Rules) -> Self {
        self.rules = Some(rules);
        self
    }

    /// Who moves first from the start position. The default is Red.
    pub fn first(mut self, first: Player) -> Self {
        self.first = Some(first);
        self
    }

    /// The cells per turn. The default is 1:1.
    pub fn bias(mut self, bias: Bias) -> Self {
        self.bias = Some(bias);
        self
    }

    /// Stops the game after this many of Red's turns.
    pub fn rounds(mut self, rounds: u32) -> Self {
        self.rounds = Some(rounds);
        self
    }

    /// Adds to Red's cells at the start: a list such as `0-1,1-2` or `3,5`.
    pub fn red(mut self, cells: &str) -> Self {
        self.red.push(cells.to_owned());
        self
    }

    /// Adds to Blue's cells at the start.
    pub fn blue(mut self, cells: &str) -> Self {
        self.blue.push(cells.to_owned());
        self
    }

    /// Checks the choices and makes the game. The caller says how many vertices an empty K_n may
    /// have, and how start cells are read.
    pub(crate) fn build_with(&self, most_vertices: usize, lookup: Lookup) -> Result<Game> {
        let mut board = self.board(most_vertices)?;
        let (rules, first) = self.rules_and_first(&board)?;
        if matches!(&board, Board::Graph { count, .. } if count.is_empty())
            && rules != Rules::LastMove
        {
            return Err(naming!(BadInput, "nothing is counted; name a graph {}",
                "to count, such as K3" => "with -H, as in -H K3"));
        }
        if board.forbids_something() && (rules.is_avoidance() || rules.is_strong()) {
            return Err(
                naming!(BadInput, "nothing may be forbidden under {rules}; leave out {}",
                "the forbidden graphs or sets" => "-F or the forbidden sets"),
            );
        }
        if rules == Rules::LastMove && self.rounds.is_some() {
            return Err(
                naming!(BadInput, "last-move is played to the end; leave out {}",
                "the rounds" => "--rounds"),
            );
        }

        let red = self.start(&board, Player::Red, lookup)?;
        let blue = self.start(&board, Player::Blue, lookup)?;
        if let Some(&cell) = red.iter().find(|cell| blue.contains(cell)) {
            let name = quoted(&board.cell_name(cell));
            refuse!("the start position overlaps: both Red and Blue hold {name}");
        }
        let is_taken = |cell| red.contains(cell) || blue.contains(cell);
        let first_moves = board.script().map_or(&[][..], |script| &script.first_moves);
        if !first_moves.is_empty() && first_moves.iter().all(is_taken) {
            refuse!(
                "every cell in #firstmoves is taken at the start; free one, or delete the section"
            );
        }
        if let Board::Listed(listed) = &mut board
            && let Some(target) = listed.repeated.take().filter(|_| !rules.is_win_or_lose())
        {
            let name = |cell: &Cell| &listed.cells[cell.index()];
            let names = target.iter().map(name).join(", ");
            refuse!(
                "the target {} is listed twice, and {rules} could count it once or twice; list it once",
                quoted(&names)
            );
        }

        Ok(Game {
            board,
            rules,
            first,
            bias: self.bias.unwrap_or_default(),
            rounds: self.rounds,
            red,
            blue,
        })
    }

    fn board(&self, most_vertices: usize) -> Result<Board> {
        let on_graph = self.host.is_some() || !self.count.is_empty() || !self.forbid.is_empty();
        let kinds = [
            (on_graph, "a graph or a host", "-H, -F or --host"),
            (self.equation.is_some(), "an equation", "--equation"),
            (self.progression.is_some(), "a progression", "--progression"),
            (self.hypergraph.is_some(), "a hypergraph", "--game"),
        ];
        let mut chosen = kinds.iter().filter(|(is_chosen, ..)| *is_chosen);
        match (chosen.next(), chosen.next()) {
            (Some(a), Some(b)) => {
                return Err(naming!(BadInput, "{} cannot go with {}; choose one board",
                    b.1 => b.2, a.1 => a.2));
            }
            (None, _) if self.n.is_none() => {
                return Err(naming!(BadInput, "no game is given; {}",
                    "give n and a graph to count, an equation, a progression or a hypergraph"
                        => "try -n 9 -H P4 -F P5, or --equation, --progression or --game"));
            }
            _ => {}
        }
        if self.distinct && self.equation.is_none() {
            return Err(naming!(BadInput, "{} needs {}",
                "distinct" => "--distinct", "an equation" => "--equation"));
        }
        if let Some(equation) = self.equation.clone() {
            Ok(Board::Equation {
                n: self.size(MAX_CELLS, "numbers")?,
                equation,
                distinct: self.distinct,
            })
        } else if let Some(terms) = self.progression {
            if terms == 0 {
                refuse!("a progression needs at least 1 term");
            }
            let n = self.size(MAX_CELLS, "numbers")?;
            Ok(Board::Progression { n, terms })
        } else if let Some(hypergraph) = &self.hypergraph {
            if self.n.is_some() {
                return Err(naming!(BadInput, "{} lists its own cells; leave out {}",
                    "a hypergraph" => "a game file", "n" => "-n"));
            }
            Ok(Board::Listed(hypergraph.clone()))
        } else {
            self.graph_board(most_vertices)
        }
    }

    fn graph_board(&self, most_vertices: usize) -> Result<Board> {
        if let (Some(n), Some(host)) = (self.n, &self.host)
            && n != host.vertices()
        {
            let order = host.vertices();
            return Err(
                naming!(BadInput, "the host has {order} vertices, not {n}; leave out {}",
                "n" => "-n"),
            );
        }
        for pattern in self.count.iter().chain(&self.forbid) {
            if matches!(pattern, Pattern::Graph(graph) if graph.edges().is_empty()) {
                refuse!("the pattern {pattern} has no edges; a single edge is K2, or P2");
            }
        }
        for family in [&self.count, &self.forbid] {
            let mut weight = FamilyWeight::default();
            family.iter().try_for_each(|pattern| weight.add(pattern))?;
        }
        let n = self.size(most_vertices, "vertices")?;
        if n > MAX_VERTICES && !(self.host.is_none() && self.red.is_empty() && self.blue.is_empty())
        {
            return Err(Error::too_large(format_args!(
                "the board is too large: it has {n} vertices, and with a host or a start position \
                 the limit is {MAX_VERTICES}"
            )));
        }
        Ok(Board::Graph {
            n,
            host: self.host.clone(),
            count: self.count.clone(),
            forbid: self.forbid.clone(),
        })
    }

    fn size(&self, limit: usize, unit: &str) -> Result<usize> {
        match self.n.or(self.host.as_ref().map(Graph::vertices)) {
            None => Err(
                naming!(BadInput, "the board has no size; give its {unit} {}",
                "as n" => "with -n, as in -n 9"),
            ),
            Some(0) => refuse!("the board is empty; n must be at least 1"),
            Some(n) if n > limit => Err(Error::too_large(format_args!(
                "the board is too large: it has {n} {unit}, and the limit is {limit}"
            ))),
            Some(n) => Ok(n),
        }
    }

    fn rules_and_first(&self, board: &Board) -> Result<(Rules, Player)> {
        let Some(script) = board.script() else {
            let usual = match board {
                Board::Graph { .. } => Rules::ConstructorBlocker,
                _ => Rules::MakerBreaker,
            };
            let first = self.first.unwrap_or(Player::Red);
            return Ok((self.rules.unwrap_or(usual), first));
        };
        let options = [
            (self.rules.is_some(), "rules"),
            (self.bias.is_some(), "bias"),
            (self.first.is_some(), "first"),
            (self.rounds.is_some(), "rounds"),
        ];
        if let Some((_, option)) = options.iter().find(|(is_given, _)| *is_given) {
            return Err(naming!(BadInput,
                "a .pg file brings its own rules and turn order; leave out {}{option}",
                "the setting " => "--"));
        }
        if script.turns.len() > MAX_TIMES {
            return Err(Error::too_large(format_args!(
                "the game is too long: it lists {} times, and the limit is {MAX_TIMES}",
                script.turns.len()
            )));
        }
        let rules = match script.blue_targets[..] {
            [] => Rules::MakerBreaker,
            _ => Rules::MakerMaker,
        };
        Ok((rules, script.turns.first().copied().unwrap_or(Player::Red)))
    }

    fn start(&self, board: &Board, player: Player, lookup: Lookup) -> Result<Vec<Cell>> {
        let listed = |script: &Script| player.select(&script.red, &script.blue).clone();
        let mut cells = board.script().map(listed).unwrap_or_default();
        let place = |e: Error| e.at_setting(player, format_args!("--{player}"));
        for list in player.select(&self.red, &self.blue) {
            cells.extend(lookup(board, list).map_err(place)?);
        }
        cells.sort_unstable();
        cells.dedup();
        Ok(cells)
    }
}

impl From<&Game> for GameBuilder {
    /// The choices that make this game, to be varied.
    fn from(game: &Game) -> Self {
        let has_bias = game.script().is_none();
        Self {
            n: game.n(),
            host: game.host().cloned(),
            count: game.counted().to_vec(),
            forbid: game.forbidden().to_vec(),
            equation: game.equation().cloned(),
            distinct: game.is_distinct(),
            progression: game.progression(),
            hypergraph: game.hypergraph().cloned(),
            rules: has_bias.then_some(game.rules),
            first: has_bias.then_some(game.first),
            bias: has_bias.then_some(game.bias),
            rounds: game.rounds,
            red: game.start_names(Player::Red),
            blue: game.start_names(Player::Blue),
        }
    }
}
