//! Choosing a game, and what its board is made of.

use std::path::PathBuf;

use cbsolve::{Cell, Equation, GameBuilder, Graph, Hypergraph, InputReader, Pattern, Player};
use pyo3::prelude::*;
use serde_json::{Value, json};

use crate::error::{Result, bad_input};
use crate::memory;

type Edges = Vec<(usize, usize)>;

/// A graph as it is typed, or its labels and edges.
#[derive(FromPyObject)]
enum GraphInput {
    Text(String),
    Listed(Vec<String>, Edges),
}

/// A game file, or the cells, the targets and the forbidden sets.
#[derive(FromPyObject)]
enum BoardInput {
    File(PathBuf),
    Listed(Vec<String>, Vec<Vec<usize>>, Vec<Vec<usize>>),
}

/// The options of a game.
#[pyclass(module = "cbsolve._native")]
pub struct Choices {
    pub builder: GameBuilder,
    input: InputReader,
    /// The arguments that were read as the names of files.
    #[pyo3(get)]
    files: Vec<String>,
}

impl Choices {
    fn set(&mut self, change: impl FnOnce(GameBuilder) -> GameBuilder) {
        self.builder = change(std::mem::take(&mut self.builder));
    }

    fn note(&mut self, graph: &GraphInput) {
        if let GraphInput::Text(text) = graph
            && text.parse::<Pattern>().is_err()
        {
            self.files.push(text.clone());
        }
    }

    fn patterns(&mut self, graph: GraphInput) -> Result<Vec<Pattern>> {
        self.note(&graph);
        Ok(match graph {
            GraphInput::Text(text) => self.input.load_patterns(&text)?,
            // A pattern's labels mean nothing, and by its code a small graph prints by its name.
            GraphInput::Listed(labels, edges) => {
                vec![format!("g6:{}", Graph::labelled(labels, edges)?.to_graph6()).parse()?]
            }
        })
    }
}

#[pymethods]
impl Choices {
    #[new]
    fn new() -> Self {
        let input = memory::default_limit()
            .into_iter()
            .fold(InputReader::new(), InputReader::memory_limit);
        let builder = GameBuilder::default();
        Self {
            builder,
            input,
            files: Vec::new(),
        }
    }

    fn n(&mut self, n: usize) {
        self.set(|game| game.n(n));
    }

    fn count(&mut self, graph: GraphInput) -> Result<()> {
        let patterns = self.patterns(graph)?.into_iter();
        self.set(|game| patterns.fold(game, GameBuilder::count));
        Ok(())
    }

    fn forbid(&mut self, graph: GraphInput) -> Result<()> {
        let patterns = self.patterns(graph)?.into_iter();
        self.set(|game| patterns.fold(game, GameBuilder::forbid));
        Ok(())
    }

    fn host(&mut self, graph: GraphInput) -> Result<()> {
        self.note(&graph);
        let hosts = match graph {
            GraphInput::Text(text) => self.input.load_graphs(&text)?,
            GraphInput::Listed(labels, edges) => vec![Graph::labelled(labels, edges)?],
        };
        let [host] = <[Graph; 1]>::try_from(hosts).map_err(|hosts| {
            bad_input(format_args!(
                "the file holds {} graphs, and a game has one host",
                hosts.len()
            ))
        })?;
        self.set(|game| game.host(host));
        Ok(())
    }

    fn hypergraph(&mut self, board: BoardInput) -> Result<()> {
        let board = match board {
            BoardInput::File(path) => self.input.load_hypergraph(path)?,
            BoardInput::Listed(cells, targets, forbidden) => {
                Hypergraph::new(cells, &targets, &forbidden)?
            }
        };
        self.set(|game| game.hypergraph(board));
        Ok(())
    }

    fn equation(&mut self, text: &str) -> Result<()> {
        Ok(text
            .parse()
            .map(|equation| self.set(|game| game.equation(equation)))?)
    }

    fn distinct(&mut self, distinct: bool) {
        self.set(|game| game.distinct(distinct));
    }

    fn progression(&mut self, terms: usize) {
        self.set(|game| game.progression(terms));
    }

    fn rules(&mut self, text: &str) -> Result<()> {
        Ok(text
            .parse()
            .map(|rules| self.set(|game| game.rules(rules)))?)
    }

    fn first(&mut self, text: &str) -> Result<()> {
        Ok(text
            .parse()
            .map(|first| self.set(|game| game.first(first)))?)
    }

    fn bias(&mut self, text: &str) -> Result<()> {
        Ok(text.parse().map(|bias| self.set(|game| game.bias(bias)))?)
    }

    fn rounds(&mut self, rounds: u32) {
        self.set(|game| game.rounds(rounds));
    }

    fn start(&mut self, player: &str, cells: &str) -> Result<()> {
        match player.parse()? {
            Player::Red => self.set(|game| game.red(cells)),
            Player::Blue => self.set(|game| game.blue(cells)),
        }
        Ok(())
    }

    fn build(&self) -> Result<Game> {
        Ok(Game::from(self.builder.build_large()?))
    }
}

#[pyclass(frozen, eq, hash, module = "cbsolve._native")]
#[derive(PartialEq, Hash)]
pub struct Game {
    pub game: cbsolve::Game,
}

impl From<cbsolve::Game> for Game {
    fn from(game: cbsolve::Game) -> Self {
        Self { game }
    }
}

#[pymethods]
impl Game {
    /// Reads what `__getnewargs__` wrote, for pickle.
    #[new]
    fn new(record: &str) -> Result<Self> {
        let mut record: Value = serde_json::from_str(record).map_err(bad_input)?;
        // The record of a board past 64 vertices is read as that of a small one, and then resized.
        let is_bare =
            record["host"].is_null() && record["red"] == json!([]) && record["blue"] == json!([]);
        let n = record["n"].as_u64().filter(|_| is_bare);
        if n.is_some() {
            record["n"] = 1.into();
        }
        let game: cbsolve::Game = serde_json::from_value(record).map_err(bad_input)?;
        Ok(Self::from(match n {
            Some(n) => GameBuilder::from(&game).n(n as usize).build_large()?,
            None => game,
        }))
    }

    fn __getnewargs__(&self) -> (String,) {
        (json!(self.game).to_string(),)
    }

    fn resized(&self, n: usize) -> Result<Self> {
        Ok(GameBuilder::from(&self.game).n(n).build_large()?.into())
    }

    /// This game with another `bias`, `equation`, set of `rules` or player `first`.
    fn varied(&self, keyword: &str, text: &str) -> Result<Self> {
        let game = GameBuilder::from(&self.game);
        let game = match keyword {
            "bias" => game.bias(text.parse()?),
            "equation" => game.equation(text.parse()?),
            "rules" => game.rules(text.parse()?),
            _ => game.first(text.parse()?),
        };
        Ok(game.build_large()?.into())
    }

    fn conventions(&self) -> String {
        self.game.to_string()
    }

    fn notation(&self) -> Option<String> {
        self.game.notation()
    }

    fn n(&self) -> Option<usize> {
        self.game.n()
    }

    fn is_win_or_lose(&self) -> bool {
        self.game.rules().is_win_or_lose()
    }

    fn role(&self, player: &str) -> Result<&'static str> {
        Ok(self.game.rules().role(player.parse()?))
    }

    /// The names of the vertices, if the board is a graph.
    fn vertices(&self) -> Option<Vec<String>> {
        let game = &self.game;
        let is_graph = game.equation().is_none() && game.progression().is_none();
        let n = game.n().filter(|_| is_graph)?;
        Some(match game.host() {
            Some(host) => host.labels().to_vec(),
            None => (0..n).map(|vertex| vertex.to_string()).collect(),
        })
    }

    /// Each cell's index, its name, and on a graph board its ends.
    #[expect(clippy::type_complexity)]
    fn cells(&self) -> Vec<(usize, Option<String>, Option<(usize, usize)>)> {
        let game = &self.game;
        let facts = |cell: Cell| (cell.index(), game.cell_name(cell), game.cell_ends(cell));
        game.cells().map(facts).collect()
    }

    fn cell(&self, name: &str) -> Result<usize> {
        Ok(self.game.cell(name)?.index())
    }
}

/// The equation that these numbers make of the `template`.
#[pyfunction]
pub fn with_coefficients(template: &str, setting: Vec<(char, i64)>) -> Result<String> {
    Ok(Equation::with_coefficients(template, &setting)?.to_string())
}
