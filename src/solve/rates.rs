//! Searches for a rate, and lends its gadgets and invariants to games on one board.

use std::time::Duration;

use super::solver::Solver;
use crate::budget::{Budget, StepBudget, halt_of};
use crate::certificate::{Density, Gadget, Step};
use crate::check::Rate;
use crate::engine::Engine;
use crate::engine::rates::{Gadgets, Invariants, MOST_ORDER};
use crate::error::{Error, Halt, Result, naming, refuse};
use crate::graph::Motif;
use crate::spec::{Board, Game, GameBuilder, MAX_VERTICES, Pattern, Player, Rules};

/// Smaller boards are solved without an invariant, which would save them little.
const LEAST_BOARD: usize = 16;
/// The largest states and gadgets that are tried for one board.
const CHEAP_ORDER: usize = 7;
/// The [`StepBudget`] of the gadgets for a bound, which is a tenth of a second or so.
const GADGET_EFFORT: u64 = 4000;

impl Solver {
    /// Bounds on g(n, H, F) for every n, where H and F are connected and the bias is 1:b. The n of
    /// `game` and its starter play no part. It tries ever larger gadgets and invariants, until their
    /// rates meet or they pass `most_vertices`, which is at most 16. After a limit or an interrupt it
    /// gives what it has.
    ///
    /// ```
    /// use cbsolve::{Game, Solver};
    ///
    /// let game = Game::builder().count("K3".parse()?).forbid("P5".parse()?);
    /// assert_eq!(Solver::new().rate(&game, 8)?.value(), Some((1, 4)));
    /// # Ok::<(), cbsolve::Error>(())
    /// ```
    pub fn rate(&self, game: &GameBuilder, most_vertices: usize) -> Result<Rate> {
        if self.options.engine != Engine::Auto
            || self.options.external.is_some()
            || self.checkpoint.is_some()
        {
            return Err(
                naming!(BadInput, "the search for a rate has its own engine and keeps no checkpoint; leave out {}",
                "those choices" => "--engine and --solver"),
            );
        } else if !(1..=MOST_ORDER).contains(&most_vertices) {
            return Err(naming!(BadInput, "{} must be from 1 to {MOST_ORDER}",
                "the most vertices" => "--most-vertices"));
        }
        let game = smallest(game)?;
        let (families, certificate, budget) =
            (families(&game)?, self.open_certificate()?, self.budget());
        let mut rate = Rate::unknown(&game);
        let searched = search(&mut rate, &families, most_vertices, &budget);
        (rate.halt, rate.elapsed) = (halt_of(searched)?, budget.elapsed());
        if let Some(mut file) = certificate {
            let gadget = rate.gadget.as_deref().cloned().unwrap_or(Gadget::NONE);
            let invariant =
                (rate.invariant.as_deref()).map(|(invariant, _)| invariant.clone().into());
            file.write(|proof| {
                proof.game(&game)?;
                proof.for_every_n(gadget.into())?;
                invariant.map_or(Ok(()), |step| proof.for_every_n(step))
            });
            let found = format!("rate >= {}", rate.least());
            (file.save(self, &budget)).map_err(|error| error.with_unsaved(rate.clone(), found))?;
        }
        Ok(rate)
    }
}

/// A checked invariant with its claim about `game`, if little work finds one. That work depends on n
/// alone, so every run finds the same. On 40 vertices or fewer it is what a rate of 0 needs.
pub(super) fn cheap_invariant(game: &Game, budget: &Budget) -> Option<Step> {
    let n = game.n().filter(|&n| n >= LEAST_BOARD)?;
    let aside = budget.aside(&StepBudget::new(
        (n.clamp(40, MAX_VERTICES).pow(2) / 4) as u64,
    ));
    let mut search = Invariants::new(&families(game).ok()?, bias(game), &aside);
    let (None, mut best) = (search.sunflower().ok()?, None) else {
        return None;
    };
    // A limit of the user's will stop the engine too.
    _ = (1..=CHEAP_ORDER).try_for_each(|order| search.improve(order, Density::ZERO, &mut best));
    let mut invariant = best?;
    invariant.claim = Some(invariant.rate.floor(n));
    Some(invariant.into()).filter(|step| Rate::unknown(game).adopt(step, budget).is_ok())
}

/// Whether gadgets and invariants can speak of the game.
pub(super) fn has_rate(game: &Game) -> bool {
    families(game).is_ok()
}

/// The checked gadgets that little work finds, if the game has any.
pub(super) fn cheap_gadgets(game: &Game, budget: &Budget) -> Result<Vec<Gadget>> {
    let (Ok(families), mut found) = (families(game), Vec::<Gadget>::new()) else {
        return Ok(Vec::new());
    };
    let aside = budget.aside(&StepBudget::new(GADGET_EFFORT));
    let mut search = Gadgets::new(&families, bias(game), &aside);
    let searched = (2..=CHEAP_ORDER).try_for_each(|order| {
        let best = found.last().map_or(Density::ZERO, |best| best.rate);
        search.improve(order, best, |gadget| {
            Rate::unknown(game).adopt(&gadget.clone().into(), budget)?;
            found.push(gadget);
            Ok(())
        })
    });
    match halt_of(searched)? {
        None | Some(Halt::Steps) => Ok(found),
        Some(halt) => Err(halt.into()),
    }
}

fn bias(game: &Game) -> u32 {
    game.bias().of(Player::Blue)
}

/// Whatever it keeps in `rate` has been checked.
fn search(rate: &mut Rate, families: &[Vec<Motif>; 2], most: usize, budget: &Budget) -> Result<()> {
    let mut gadgets = Gadgets::new(families, bias(rate.game()), budget);
    let mut invariants = Invariants::new(families, bias(rate.game()), budget);
    let sunflower = invariants.sunflower()?;
    rate.obstacle = sunflower.map(|shared| {
        let shared = if shared == 1 { "a vertex".to_owned() } else { format!("{shared} vertices") };
        format!("it needs large components to have few copies, but F lets any number of them share {shared}")
    });
    // What is found just before a limit is still worth its check.
    let (mut best, checking) = (None, budget.grace_period(Duration::MAX));
    for order in 1..=most {
        let show = |rate: &Rate| budget.show_rate(rate.lower(), rate.upper(), order);
        show(rate);
        gadgets.improve(order, rate.least(), |gadget| {
            rate.adopt(&gadget.into(), &checking)?;
            show(rate);
            Ok(())
        })?;
        if sunflower.is_some() {
            continue;
        }
        let improved = invariants.improve(order, rate.least(), &mut best);
        if let Some(best) = best.as_ref().filter(|best| Some(best.rate) != rate.most()) {
            rate.adopt(&best.clone().into(), &checking)?;
        }
        improved?;
        if rate.value().is_some() {
            return Ok(());
        }
    }
    if rate.most().is_none() && sunflower.is_none() {
        rate.obstacle = Some(format!(
            "the search for a limit on the copies in components of more than {most} vertices grew too large"
        ));
    }
    Ok(())
}

/// The game on the smallest board that holds H and F.
fn smallest(game: &GameBuilder) -> Result<Game> {
    if game.host.is_some() {
        return Err(
            naming!(BadInput, "a rate is about K_n for every n; leave out {}", "the host" => "--host"),
        );
    } else if game.equation.is_some() || game.progression.is_some() || game.hypergraph.is_some() {
        refuse!("a rate is about K_n for every n, and this board is not a graph");
    } else if !game.red.is_empty() || !game.blue.is_empty() {
        return Err(
            naming!(BadInput, "a rate is about an empty board; leave out {}",
            "the start position" => "--red and --blue"),
        );
    }
    let orders = (game.count.iter().chain(&game.forbid)).map(|pattern| Ok(motif(pattern)?.order()));
    let n = orders.collect::<Result<Vec<_>>>()?.into_iter().max();
    game.clone().n(n.unwrap_or(2)).first(Player::Red).build()
}

fn motif(pattern: &Pattern) -> Result<Motif> {
    let Pattern::Graph(graph) = pattern else {
        refuse!("a rate needs fixed graphs, and {pattern} grows with the board");
    };
    if graph.vertices() > MOST_ORDER {
        return Err(Error::too_large(format_args!(
            "{pattern} is too large for a rate: the limit is {MOST_ORDER} vertices"
        )));
    }
    match Motif::of(graph) {
        Some(motif) if motif.order() == graph.vertices() && motif.is_connected() => Ok(motif),
        _ => refuse!(
            "a rate is found one component at a time, so it needs connected graphs, and {pattern} is not"
        ),
    }
}

/// H and F, or why gadgets and invariants do not fit the game.
fn families(game: &Game) -> Result<[Vec<Motif>; 2]> {
    let is_empty = game.start(Player::Red).is_empty() && game.start(Player::Blue).is_empty();
    if !matches!(game.board(), Board::Graph { host: None, .. }) || !is_empty {
        refuse!("a rate is about an empty K_n");
    } else if game.rules() != Rules::ConstructorBlocker {
        refuse!(
            "a rate is for constructor-blocker, and these rules are {}",
            game.rules()
        );
    } else if game.bias().of(Player::Red) > 1 {
        refuse!(
            "Blocker answers one edge at a time, so a rate needs a bias of 1:b, and this one is {}",
            game.bias()
        );
    } else if game.rounds().is_some() {
        return Err(
            naming!(BadInput, "a rate is about play to the end; leave out {}", "the rounds" => "--rounds"),
        );
    }
    let family = |patterns: &[Pattern]| patterns.iter().map(motif).collect::<Result<_>>();
    Ok([family(game.counted())?, family(game.forbidden())?])
}
