//! The broad suite: games drawn at random, on which every change for speed is judged by the mean.
//!
//! `cargo bench --bench broad -- --help` lists its modes. Times are CPU seconds on one thread.

mod draw;
mod entries;
mod games;
mod tuner;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::{Parser, Subcommand};
use itertools::Itertools;

use entries::entries;
use games::{Game, PROGRAM, geometric_mean, suite};

#[derive(Parser)]
struct Arguments {
    /// Other games than those of suite.tsv, such as `draw` prints
    #[arg(long, global = true)]
    suite: Option<PathBuf>,
    /// Only the games of these groups
    #[arg(long, global = true, value_delimiter = ',')]
    groups: Vec<String>,
    #[command(subcommand)]
    mode: Option<Mode>,
    /// Cargo passes this.
    #[arg(long, global = true, hide = true)]
    bench: bool,
}

#[derive(Subcommand)]
enum Mode {
    /// Time each game, which is the default
    Times,
    /// Give the time of another build of cbsolve as a multiple of this one's
    Versus { program: PathBuf },
    /// Give the time with each setting, such as cegar.shrink=false, as a multiple of that without.
    /// By default each technique is switched off in turn
    Ablation { settings: Vec<String> },
    /// Search for better values of these constants, such as cegar.core_bonus
    Tune {
        #[arg(required = true)]
        names: Vec<String>,
        /// How often to go through the games
        #[arg(long, default_value_t = 10)]
        rounds: usize,
    },
    /// Give the times of certifying and of verifying as multiples of solving
    Proofs,
    /// Print a suite of new games. A new seed gives games that nothing was tuned on
    Draw { seed: u64, count: usize },
}

/// Each group, with the numbers that `measure` gives for its games.
fn by_group<T>(
    games: &[Game],
    mut measure: impl FnMut(&Game) -> Result<T>,
) -> Result<Vec<(&str, Vec<T>)>> {
    let groups = games.chunk_by(|one, other| one.group == other.group);
    groups
        .map(|games| {
            Ok((
                &*games[0].group,
                games.iter().map(&mut measure).try_collect()?,
            ))
        })
        .collect()
}

/// The geometric mean and the range.
fn summary(numbers: &[f64]) -> String {
    let (least, most) = numbers
        .iter()
        .minmax()
        .into_option()
        .unwrap_or((&0.0, &0.0));
    format!("{:.2} ({least:.2} to {most:.2})", geometric_mean(numbers))
}

fn print_groups(title: &str, groups: &[(&str, Vec<f64>)]) {
    let cells = groups
        .iter()
        .map(|(name, numbers)| format!("{name} {}", summary(numbers)));
    println!("{title}: {}", cells.format(", "));
}

fn times(games: &[Game], other: Option<&Path>) -> Result<()> {
    let groups = by_group(games, |game| {
        let own = game.seconds(Path::new(PROGRAM), &[])?;
        let theirs = other
            .map(|program| game.seconds(program, &[]))
            .transpose()?;
        let ratio = theirs.map(|theirs| theirs / own);
        let shown = ratio.map_or_else(String::new, |ratio| format!("{ratio:7.2} x"));
        println!("{own:6.2} s{shown}  {}", game.arguments);
        Ok(ratio.unwrap_or(own))
    })?;
    print_groups("geometric means", &groups);
    Ok(())
}

fn ablation(games: &[Game], mut settings: Vec<String>) -> Result<()> {
    if settings.is_empty() {
        let switches = entries().filter(|(_, default)| *default == "true");
        settings.extend(switches.map(|(name, _)| format!("{name}=false")));
    }
    let seconds = |game: &Game, options: &[&str]| game.seconds(Path::new(PROGRAM), options);
    for setting in settings {
        // The machine's speed drifts, so each ratio is of two runs side by side.
        let groups = by_group(games, |game| {
            Ok(seconds(game, &["--tune", &setting])? / seconds(game, &[])?)
        })?;
        print_groups(&setting, &groups);
    }
    Ok(())
}

fn proofs(games: &[Game]) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("proof.cert");
    let file = path
        .to_str()
        .context("the temporary folder's name is not UTF-8")?;
    let groups = by_group(games, |game| {
        let solving = game.seconds(Path::new(PROGRAM), &[])?;
        let certifying = game.seconds(Path::new(PROGRAM), &["--certificate", file])?;
        let verifying = game.verifying(file)?;
        let megabytes = path.metadata()?.len() as f64 / 1e6;
        Ok([certifying / solving, verifying / solving, megabytes])
    })?;
    for (place, title) in ["solve and certify", "verify", "MB"]
        .into_iter()
        .enumerate()
    {
        let column = |rows: &[[f64; 3]]| rows.iter().map(|row| row[place]).collect();
        let groups = groups.iter().map(|(name, rows)| (*name, column(rows)));
        print_groups(title, &groups.collect_vec());
    }
    Ok(())
}

fn main() -> Result<()> {
    let arguments = Arguments::parse();
    let games = suite(arguments.suite.as_deref(), &arguments.groups)?;
    match arguments.mode.unwrap_or(Mode::Times) {
        Mode::Times => times(&games, None),
        Mode::Versus { program } => times(&games, Some(&program)),
        Mode::Ablation { settings } => ablation(&games, settings),
        Mode::Tune { names, rounds } => tuner::tune(&games, &names, rounds),
        Mode::Proofs => proofs(&games),
        Mode::Draw { seed, count } => draw::print_suite(seed, count),
    }
}
