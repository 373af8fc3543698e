//! The options that choose a game.

use std::path::PathBuf;

use anyhow::{Context, Result};
use cbsolve::{Game, GameBuilder, Graph, InputReader, Pattern};

use super::exit::refuse;
use super::memory;

// One game.
#[derive(clap::Args)]
#[command(next_help_heading = "Game")]
pub struct GameArgs {
    /// Play on the edges of K_N, or on the numbers 1..N
    #[arg(short, value_parser = parse_n, allow_negative_numbers = true)]
    n: Option<usize>,
    #[command(flatten)]
    options: GameOptions,
}

fn parse_n(text: &str) -> Result<usize, &'static str> {
    text.trim().parse().map_err(|_| match text.contains("..") {
        true => "this command takes one n; `cbsolve table` takes a range",
        false => "write a whole number within the size limits, such as 9",
    })
}

impl GameArgs {
    pub fn game(&self) -> Result<Game> {
        Ok(self.builder()?.build()?)
    }

    pub fn builder(&self) -> Result<GameBuilder> {
        Ok(set(self.options.builder()?, self.n, GameBuilder::n))
    }
}

// Everything about a game but n, for commands that vary it.
#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Game")]
pub struct GameOptions {
    /// The counted graph; repeat it for a family. P5 has 5 vertices, S3 has 3 leaves
    ///
    /// A GRAPH is a name (K4, P5, C4, S3, K2,3, M2, 2K3, triangle, claw, paw, diamond, bowtie,
    /// petersen), an edge list (0-1,1-2), g6:CODE, - for standard input, or a file with an edge
    /// list, adjacency lists or matrices, graph6, sparse6, DIMACS or PACE.
    /// -H and -F also take hamilton-cycle, hamilton-path, perfect-matching,
    /// spanning-tree, cycles and odd-cycles.
    #[arg(short = 'H', long, value_name = "GRAPH")]
    pub count: Vec<String>,
    /// The forbidden graph; repeat it for a family [default: none]
    #[arg(short = 'F', long, value_name = "GRAPH")]
    pub forbid: Vec<String>,
    /// Play on this graph's edges instead of K_N
    #[arg(long, value_name = "GRAPH")]
    pub host: Option<String>,
    /// The targets are the solutions of this linear equation, such as "2(x-y)=3z"
    #[arg(long, allow_hyphen_values = true)]
    pub equation: Option<String>,
    /// The variables of the equation must take different values
    #[arg(long)]
    pub distinct: bool,
    /// The targets are the K-term arithmetic progressions
    #[arg(long, value_name = "K")]
    pub progression: Option<usize>,
    /// Read the board from a .pg file or a JSON file, or - for standard input
    #[arg(long, value_name = "FILE")]
    pub game: Vec<PathBuf>,
    /// The rule set [default: constructor-blocker on graphs, maker-breaker elsewhere]
    ///
    /// One of constructor-blocker, saturation, shared-ban, own-ban, last-move, maker-breaker,
    /// avoider-enforcer, avoider-enforcer-monotone, maker-maker and avoider-avoider.
    #[arg(long, value_name = "NAME")]
    pub rules: Option<String>,
    /// Who moves next: red (constructor, maker, max, avoider) or blue [default: red]
    #[arg(long, value_name = "PLAYER")]
    pub first: Option<String>,
    /// Cells per turn for Red and for Blue [default: 1:1]
    #[arg(long, value_name = "A:B")]
    pub bias: Option<String>,
    /// Red's cells at the start, such as 0-1,1-2 or 3,5
    #[arg(long, value_name = "CELLS")]
    pub red: Vec<String>,
    /// Blue's cells at the start
    #[arg(long, value_name = "CELLS")]
    pub blue: Vec<String>,
    /// Stop after Red's R-th turn
    #[arg(long, value_name = "R")]
    pub rounds: Option<u32>,
    #[command(flatten)]
    pub files: FileReading,
}

impl GameOptions {
    pub fn is_on_numbers(&self) -> bool {
        self.equation.is_some() || self.progression.is_some()
    }
    pub fn builder(&self) -> Result<GameBuilder> {
        let mut game = Game::builder().distinct(self.distinct);
        for argument in &self.count {
            let family = self.files.reader.load_patterns(argument).context("-H")?;
            game = family.into_iter().fold(game, GameBuilder::count);
        }
        for argument in &self.forbid {
            let family = self.files.patterns_or_none(argument).context("-F")?;
            game = family.into_iter().fold(game, GameBuilder::forbid);
        }
        if let Some(argument) = &self.host {
            let advice = "a game has one host; `cbsolve table` solves each";
            game = game.host(self.files.one_graph(argument, advice).context("--host")?);
        }
        if self.game.len() > 1 {
            refuse!("--game is given more than once; only `cbsolve compare` takes several");
        }
        if let Some(path) = self.game.first() {
            game = game.hypergraph(self.files.reader.load_hypergraph(path)?);
        }
        let equation = self.equation.as_deref().map(str::parse).transpose()?;
        game = set(game, equation, GameBuilder::equation);
        game = set(game, self.progression, GameBuilder::progression);
        let rules = self.rules.as_deref().map(str::parse).transpose();
        game = set(game, rules.context("--rules")?, GameBuilder::rules);
        let first = self.first.as_deref().map(str::parse).transpose();
        game = set(game, first.context("--first")?, GameBuilder::first);
        let bias = self.bias.as_deref().map(str::parse).transpose();
        game = set(game, bias.context("--bias")?, GameBuilder::bias);
        game = set(game, self.rounds, GameBuilder::rounds);
        game = self.red.iter().fold(game, |game, cells| game.red(cells));
        Ok(self.blue.iter().fold(game, |game, cells| game.blue(cells)))
    }
}

/// Reads the files that the options name, within the command's `--memory-limit`.
/// It has no option of its own, and must stand before that one, which clap takes away.
#[derive(Clone)]
pub struct FileReading {
    pub reader: InputReader,
}

impl FileReading {
    pub fn patterns_or_none(&self, argument: &str) -> Result<Vec<Pattern>, cbsolve::Error> {
        match argument.trim().eq_ignore_ascii_case("none") {
            true => Ok(Vec::new()),
            false => self.reader.load_patterns(argument),
        }
    }

    pub fn one_graph(&self, argument: &str, advice: &str) -> Result<Graph> {
        match <[Graph; 1]>::try_from(self.reader.load_graphs(argument)?) {
            Ok([graph]) => Ok(graph),
            Err(all) => refuse!("{argument} holds {} graphs, and {advice}", all.len()),
        }
    }
}

impl clap::FromArgMatches for FileReading {
    fn from_arg_matches(matches: &clap::ArgMatches) -> Result<Self, clap::Error> {
        let memory_limit = matches.try_get_one("memory_limit").ok().flatten().copied();
        let limit = memory_limit.or_else(memory::default_limit);
        let reader = set(InputReader::new(), limit, InputReader::memory_limit);
        Ok(Self { reader })
    }

    fn update_from_arg_matches(&mut self, matches: &clap::ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|files| *self = files)
    }
}

impl clap::Args for FileReading {
    fn augment_args(command: clap::Command) -> clap::Command {
        command
    }

    fn augment_args_for_update(command: clap::Command) -> clap::Command {
        command
    }
}

/// Calls a builder's method if its option was given.
pub fn set<B, T>(builder: B, option: Option<T>, method: impl FnOnce(B, T) -> B) -> B {
    match option {
        Some(value) => method(builder, value),
        None => builder,
    }
}
