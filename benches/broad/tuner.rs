//! Tunes constants by simultaneous perturbation (Spall's SPSA), as chess programs do.
//!
//! Each step moves all the constants at random, up or down, and solves one game with those values
//! and one with the opposite moves. The constants then drift towards the faster of the two.

use std::path::Path;

use anyhow::{Context, Result};
use itertools::Itertools;
use rand::prelude::*;

use crate::entries::entries;
use crate::games::{Game, PROGRAM};

/// The factor by which a constant is tried larger and smaller.
const SPREAD: f64 = 1.6;
/// How far its logarithm drifts in a whole round, if one side is always e times as fast.
const DRIFT: f64 = 3.0;

struct Constant<'a> {
    name: &'a str,
    value: f64,
    is_whole: bool,
}

impl<'a> Constant<'a> {
    fn new(name: &'a str) -> Result<Self> {
        let (_, default) = (entries().find(|entry| entry.0 == name))
            .with_context(|| format!("src/engine/tuning.rs has no {name}"))?;
        let value = default.replace('_', "").parse();
        Ok(Self {
            name,
            value: value.with_context(|| format!("{name} is not a number"))?,
            is_whole: !default.contains('.'),
        })
    }

    /// The argument of `--tune` for this multiple of its value.
    fn setting(&self, factor: f64) -> String {
        let digits = if self.is_whole { 0 } else { 3 };
        format!("{}={:.digits$}", self.name, self.value * factor)
    }
}

/// Prints the values after each round. Judge the last on games that were not among `games`.
pub fn tune(games: &[Game], names: &[String], rounds: usize) -> Result<()> {
    let mut constants: Vec<_> = names.iter().map(|name| Constant::new(name)).try_collect()?;
    let (mut rng, mut games) = (SmallRng::seed_from_u64(0), games.iter().collect_vec());
    for round in 1..=rounds {
        let rate = DRIFT / games.len() as f64 / (round as f64).sqrt();
        games.shuffle(&mut rng);
        for game in &games {
            let sign = |_| if rng.random() { 1.0 } else { -1.0 };
            let signs = constants.iter().map(sign).collect_vec();
            let seconds = |side: f64| {
                let moved = constants.iter().zip(&signs);
                let settings =
                    moved.map(|(constant, sign)| constant.setting(SPREAD.powf(side * sign)));
                let options = settings
                    .map(|setting| format!("--tune={setting}"))
                    .collect_vec();
                game.seconds(
                    Path::new(PROGRAM),
                    &options.iter().map(String::as_str).collect_vec(),
                )
            };
            // One game with a heavy tail must not decide.
            let gain = (seconds(-1.0)? / seconds(1.0)?).ln().clamp(-1.0, 1.0);
            for (constant, sign) in constants.iter_mut().zip(signs) {
                constant.value *= (rate * gain * sign).exp();
            }
        }
        let settings = constants.iter().map(|constant| constant.setting(1.0));
        println!("round {round}: {}", settings.format(" "));
    }
    Ok(())
}
