//! The options that choose many games, with ranges and lists.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use anyhow::{Context, Result};
use cbsolve::study::Table;
use cbsolve::{Bias, Game, GameBuilder, Graph, Pattern};
use itertools::{Itertools, chain, iproduct};

use super::exit::refuse;
use super::game_args::{GameOptions, set};

const MOST_ROWS: usize = 100_000;
/// The most vertices and edges in a list of names, and the most patterns in all the rows.
const MOST_PARTS: usize = 2_000_000;
/// The largest boards, where a search for a least n ends.
pub const MOST_NUMBERS: usize = 2048;
const MOST_VERTICES: usize = 64;

// The game options of `solve`, with several of them widened to lists.
#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Game")]
pub struct GridArgs {
    /// The board sizes, such as 4..12 (both ends included) or 4,6,8
    #[arg(short, value_name = "RANGE", allow_hyphen_values = true)]
    n: Option<String>,
    #[command(flatten)]
    options: GameOptions,
    /// Let a letter of the equation run through a range, as in a=1..5; repeat it for more letters
    #[arg(long, value_name = "LETTER=RANGE", requires = "equation")]
    coefficient: Vec<String>,
    /// Give each graph of -H K2,K3 or of a file its own rows, instead of making them a family
    #[arg(long)]
    each: bool,
    /// Leave out the games in which H contains F, or does not fit on the board
    #[arg(long)]
    nontrivial: bool,
    /// Leave out the equations whose coefficients have a common factor
    #[arg(long, requires = "equation")]
    coprime: bool,
}

/// A value for each coefficient.
type Setting = Vec<(char, i64)>;

impl GridArgs {
    /// Whether the board is one that needs a size, and has none.
    pub fn lacks_n(&self) -> bool {
        self.n.is_none() && self.options.host.is_none() && self.options.game.is_empty()
    }

    /// The game, if no option has a range or a list.
    pub fn single(&self) -> Result<Option<Game>> {
        let options = &self.options;
        let mut graphs = chain!(&options.count, &options.forbid, &options.host);
        let has_many_graphs = graphs.any(|text| {
            let is_list =
                text.contains(';') || text.contains("..") || text.starts_with("connected");
            is_list && !Path::new(text).exists() && text.parse::<Graph>().is_err()
        });
        let has_many_rules = chain(&options.rules, &options.first).any(|t| t.contains([',', ';']));
        let has_many_biases = (options.bias.iter()).any(|text| text.parse::<Bias>().is_err());
        let is_survey =
            self.each || self.nontrivial || self.coprime || !self.coefficient.is_empty();
        match self.n.as_ref().map(|n| n.trim().parse()).transpose() {
            Ok(n) if !(has_many_graphs || has_many_rules || has_many_biases || is_survey) => {
                Ok(Some(set(options.builder()?, n, GameBuilder::n).build()?))
            }
            _ => Ok(None),
        }
    }

    /// A row for each combination, with n running fastest. `max_n` stands in for a missing n.
    pub fn table(&self, max_n: Option<usize>) -> Result<Table> {
        self.table_by(GameBuilder::build, max_n)
    }

    /// The games of [`table`](Self::table) for each of the game files, with that file.
    pub fn games(&self) -> Result<Vec<(Game, Option<PathBuf>)>> {
        let files = self.options.game.iter().unique().cloned().map(Some);
        let mut games = Vec::new();
        for file in files.pad_using(1, |_| None) {
            let mut grid = self.clone();
            grid.options.game = Vec::from_iter(file.clone());
            let table = grid.table(None)?;
            games.extend(table.games().map(|game| (game.clone(), file.clone())));
            check_size([games.len()])?;
        }
        Ok(games)
    }

    /// A table with boards that may be large.
    pub fn large_table(&self) -> Result<Table> {
        if self.lacks_n() {
            refuse!("--hubs needs the board sizes, as in -n 10..60");
        }
        self.table_by(GameBuilder::build_large, None)
    }

    fn table_by(
        &self,
        build: fn(&GameBuilder) -> Result<Game, cbsolve::Error>,
        max_n: Option<usize>,
    ) -> Result<Table> {
        let options = &self.options;
        let sizes = match &self.n {
            Some(text) => sizes(text).context("-n")?.into_iter().map(Some).collect(),
            None if self.lacks_n() => {
                let largest = match options.is_on_numbers() {
                    true => MOST_NUMBERS,
                    false => MOST_VERTICES,
                };
                vec![Some(max_n.unwrap_or(largest).min(largest))]
            }
            None => vec![None],
        };
        let biases = or_absent(options.bias.as_deref().map(biases)).context("--bias")?;
        let rule_sets = or_absent(options.rules.as_deref().map(keywords)).context("--rules")?;
        let starters = or_absent(options.first.as_deref().map(keywords)).context("--first")?;
        let ranges = parse_each(&self.coefficient, coefficient)?;
        let hosts = (options.host.as_deref().map(names).transpose()).context("--host")?;
        let counted = parse_each(&options.count, names).context("-H")?;
        let forbidden = parse_each(&options.forbid, names).context("-F")?;
        let others = [sizes.len(), biases.len(), rule_sets.len(), starters.len()];
        let others = check_size(others.into_iter().chain(ranges.iter().map(Vec::len)))?;
        let lists = hosts.iter().chain(&counted).chain(&forbidden);
        check_size(lists.map(Vec::len).chain([others]))?;

        // A file may add rows, so they are counted again once it is read.
        let reader = &options.files.reader;
        let load = |names: Vec<String>| {
            let graphs = names.iter().map(|name| reader.load_graphs(name));
            Ok(graphs.flatten_ok().try_collect()?)
        };
        let hosts: Vec<Option<Graph>> = or_absent(hosts.map(load)).context("--host")?;
        let counted = self.families(&counted).context("-H")?;
        let forbidden = self.families(&forbidden).context("-F")?;
        let rows = check_size([others, hosts.len(), counted.len(), forbidden.len()])?;
        check_patterns(&counted, rows)?;
        check_patterns(&forbidden, rows)?;
        let equations = or_absent(options.equation.as_deref().map(|e| equations(e, ranges)))?;

        let fixed = GameOptions {
            count: Vec::new(),
            forbid: Vec::new(),
            host: None,
            equation: None,
            bias: None,
            rules: None,
            first: None,
            ..options.clone()
        };
        let (fixed, mut table) = (fixed.builder()?, Table::default());
        for (equation, host, count, forbid, rules, first, bias, n) in iproduct!(
            &equations, &hosts, &counted, &forbidden, &rule_sets, &starters, &biases, &sizes
        ) {
            let mut game = fixed.clone();
            game = count.iter().cloned().fold(game, GameBuilder::count);
            game = forbid.iter().cloned().fold(game, GameBuilder::forbid);
            game = set(game, host.clone(), GameBuilder::host);
            game = set(game, *rules, GameBuilder::rules);
            game = set(game, *first, GameBuilder::first);
            game = set(game, *bias, GameBuilder::bias);
            game = set(game, *n, GameBuilder::n);
            let (equation, setting) = equation.clone().unzip();
            game = set(game, equation, GameBuilder::equation);
            reader.check_memory()?;
            table.push(build(&game)?, &setting.unwrap_or_default());
        }
        if self.coprime {
            table = table.coprime();
        }
        if self.nontrivial {
            table = table.nontrivial()?;
        }
        if table.games().len() == 0 {
            refuse!("every game is left out, so the table has no rows");
        }
        Ok(table)
    }

    /// The families that take one item from each of the lists.
    fn families(&self, lists: &[Vec<String>]) -> Result<Vec<Vec<Pattern>>> {
        let split = |family: Vec<Pattern>| match self.each && family.len() > 1 {
            true => family.into_iter().map(|pattern| vec![pattern]).collect(),
            false => vec![family],
        };
        let files = &self.options.files;
        let choices = |names: &Vec<String>| {
            let families = names.iter().map(|name| files.patterns_or_none(name));
            families.map_ok(split).flatten_ok().try_collect()
        };
        let lists: Vec<Vec<_>> = lists.iter().map(choices).try_collect()?;
        let rows = check_size(lists.iter().map(Vec::len))?;
        for list in &lists {
            check_patterns(list, rows)?;
        }
        let families = lists.into_iter().multi_cartesian_product();
        Ok(families.map(|parts| parts.concat()).collect())
    }
}

fn equations(template: &str, ranges: Vec<Setting>) -> Result<Vec<(cbsolve::Equation, Setting)>> {
    if template.contains("..") {
        let example = "--equation \"a(x-y)=2z\" --coefficient a=1..5";
        refuse!("write a letter in the equation and give its range apart, as in {example}");
    }
    let equation = |setting: Setting| {
        Ok((
            cbsolve::Equation::with_coefficients(template, &setting)?,
            setting,
        ))
    };
    let settings = ranges.into_iter().multi_cartesian_product();
    settings.map(equation).collect()
}

fn parse_each<T>(texts: &[String], parse: fn(&str) -> Result<T>) -> Result<Vec<T>> {
    texts.iter().map(|text| parse(text)).collect()
}

fn or_absent<T>(list: Option<Result<Vec<T>>>) -> Result<Vec<Option<T>>> {
    Ok(match list {
        Some(list) => list?.into_iter().map(Some).collect(),
        None => vec![None],
    })
}

/// The number of rows that lists of these lengths make.
fn check_size(lengths: impl IntoIterator<Item = usize>) -> Result<usize> {
    let rows = lengths.into_iter().fold(1, usize::saturating_mul);
    check_limit(rows, MOST_ROWS, "rows").map(|()| rows)
}

/// Each of the families stands in an equal share of the rows.
fn check_patterns(families: &[Vec<Pattern>], rows: usize) -> Result<()> {
    let patterns: usize = families.iter().map(Vec::len).sum();
    let in_all_rows = patterns.saturating_mul(rows) / families.len().max(1);
    check_limit(in_all_rows, MOST_PARTS, "graphs in all its rows")
}

fn check_limit(count: usize, limit: usize, unit: &str) -> Result<()> {
    if count > limit {
        refuse!("the table is too large: the limit is {limit} {unit}");
    }
    Ok(())
}

/// `4..12`, `4..=12`, `4-12` or `7`.
fn range(text: &str) -> Result<RangeInclusive<i64>> {
    let text = text.trim().replace('…', "..").replace(['–', '−'], "-");
    let dash = text.rsplit_once('-').filter(|(first, _)| !first.is_empty());
    let (first, last) = text.split_once("..").or(dash).unwrap_or((&text, &text));
    let number = |end: &str| end.trim_start_matches(['.', '=']).trim().parse::<i64>();
    let (Ok(first), Ok(last)) = (number(first), number(last)) else {
        refuse!("{text:?} is not a number or a range such as 4..12");
    };
    if first > last {
        refuse!("the range {text} is empty; write {last}..{first}");
    }
    let span = usize::try_from(last.abs_diff(first)).unwrap_or(usize::MAX);
    check_size([span.saturating_add(1)])?;
    Ok(first..=last)
}

/// Ranges with commas between them.
pub fn numbers(text: &str) -> Result<Vec<i64>> {
    let ranges: Vec<_> = text.split(',').map(range).try_collect()?;
    let numbers = Vec::from_iter(ranges.into_iter().flatten().take(MOST_ROWS + 1));
    check_size([numbers.len()])?;
    Ok(numbers)
}

fn sizes(text: &str) -> Result<Vec<usize>> {
    let sizes: Result<_, _> = numbers(text)?.into_iter().map(usize::try_from).collect();
    sizes.or_else(|_| refuse!("n must be at least 1"))
}

/// Such as `1:1..3` or `1:1,2:1`.
fn biases(text: &str) -> Result<Vec<Bias>> {
    let mut biases = Vec::new();
    for item in text.split(',') {
        match item.split_once(':') {
            Some((red, blue)) if item.contains("..") => {
                for (red, blue) in iproduct!(range(red)?, range(blue)?) {
                    biases.push(format!("{red}:{blue}").parse()?);
                    check_size([biases.len()])?;
                }
            }
            _ => biases.push(item.parse()?),
        }
    }
    Ok(biases)
}

/// Such as `red,blue`.
fn keywords<T: FromStr<Err = cbsolve::Error>>(list: &str) -> Result<Vec<T>> {
    Ok(list.split([',', ';']).map(str::parse).try_collect()?)
}

/// The items of a list such as `P3;K2,3;0-1,1-2` or `S2..S5` or `connected2..4`, or else one file.
fn names(list: &str) -> Result<Vec<String>> {
    if Path::new(list).exists() {
        return Ok(vec![list.to_owned()]);
    }
    let items = list.split(';').map(|item| name_range(item.trim()));
    let names = items.flatten_ok().map(|name| connected(name?)).flatten_ok();
    let names: Vec<String> = names.take(MOST_ROWS + 1).try_collect()?;
    check_size([names.len()])?;
    // A short name may stand for a large graph, so all are weighed before any is kept.
    let mut weight = 0;
    for graph in names.iter().filter_map(|name| name.parse::<Graph>().ok()) {
        weight += graph.vertices() + graph.edges().len();
        check_limit(weight, MOST_PARTS, "vertices and edges in a list")?;
    }
    Ok(names)
}

/// The name or code of each graph that `connected4` stands for, or else the name itself.
fn connected(name: String) -> Result<Vec<String>> {
    let Some(Ok(order)) = name.strip_prefix("connected").map(str::parse) else {
        return Ok(vec![name]);
    };
    let pattern = |graph: Graph| format!("g6:{}", graph.to_graph6()).parse::<Pattern>();
    let patterns = Graph::connected(order)?.into_iter().map(pattern);
    patterns.map(|pattern| Ok(pattern?.to_string())).collect()
}

/// The names in `P3..P5` or `P3..5`, or else the text itself.
fn name_range(text: &str) -> Result<Vec<String>> {
    if let Some((first, last)) = text.split_once("..") {
        let stem = first.trim_end_matches(|c: char| c.is_ascii_digit());
        let first = &first[stem.len()..];
        let last = last.strip_prefix(stem).unwrap_or(last);
        if !first.is_empty() && last.parse::<u64>().is_ok() {
            let numbers = range(&format!("{first}..{last}"))?;
            return Ok(numbers.map(|number| format!("{stem}{number}")).collect());
        }
    }
    Ok(vec![text.to_owned()])
}

fn coefficient(text: &str) -> Result<Vec<(char, i64)>> {
    let parts = text.split_once('=').and_then(|(name, range)| {
        let letter = name.trim().chars().exactly_one().ok();
        Some((letter.filter(|c| c.is_alphabetic() && *c != 'n')?, range))
    });
    let Some((letter, range)) = parts else {
        refuse!(
            "--coefficient {text:?}: write one letter other than n and its range, as in a=1..5"
        );
    };
    let numbers = numbers(range).context("--coefficient")?;
    Ok(numbers.into_iter().map(|number| (letter, number)).collect())
}
