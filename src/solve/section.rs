//! What a file of proofs claims, game by game. Nothing here checks the claims.

use std::fs::File;
use std::io::Seek;

use rustc_hash::FxHashMap;

use super::same_game::is_same_game;
use crate::bounds::{Bounds, Verdict};
use crate::certificate::{Density, Invariant, Reader, Record, State, Step};
use crate::error::{Error, Result};
use crate::game::trivial_bounds;
use crate::spec::{Game, GameBuilder};

/// The claims about one game.
pub(super) struct Section {
    pub game: Game,
    /// By position, where `None` is the start.
    claims: FxHashMap<Option<State>, Bounds>,
    /// The bounds on its rate, if they are stated.
    rate: Option<(Density, Option<Density>)>,
}

impl Section {
    pub fn new(game: Game) -> Self {
        let claims = FxHashMap::default();
        Self {
            game,
            claims,
            rate: None,
        }
    }

    pub fn add(&mut self, about: Option<State>, verdict: Verdict) {
        let bounds = self.about(&about).with(verdict);
        self.claims.insert(about, bounds);
    }

    /// Adds what a step claims by itself.
    pub fn add_step(&mut self, step: &Step) {
        let (least, most) = self.rate.unwrap_or((Density::ZERO, None));
        match (step.claim(), step) {
            (Some(verdict), _) => self.add(None, verdict),
            (_, Step::Gadget(gadget)) => self.rate = Some((least.max(gadget.rate), most)),
            (_, Step::Invariant(Invariant { rate, .. })) => {
                self.rate = Some((least, Some(most.map_or(*rate, |most| most.min(*rate)))))
            }
            _ => {}
        }
    }

    pub fn about(&self, position: &Option<State>) -> Bounds {
        (self.claims.get(position).copied()).unwrap_or_else(|| trivial_bounds(&self.game))
    }

    pub fn is_empty(&self) -> bool {
        self.claims.is_empty() && self.rate.is_none()
    }

    pub fn is_about_same_game(&self, other: &Self) -> bool {
        is_same_game(&self.game, &other.game)
    }

    /// Whether one of the two states a rate, which speaks of the other's game too.
    pub fn shares_rate(&self, other: &Self) -> bool {
        let on_this_board = || {
            let game = GameBuilder::from(&other.game).n(self.game.n()?);
            game.first(self.game.first()).build().ok()
        };
        self.rate.or(other.rate).is_some()
            && on_this_board().is_some_and(|game| is_same_game(&self.game, &game))
    }

    /// Each claim of `other`, beside what this claims there. In another spelling of the game, only
    /// the start is known to be the same position.
    fn beside(&self, other: &Self) -> impl Iterator<Item = (Bounds, Bounds)> {
        let claims = other.claims.iter();
        claims.map(|(position, &theirs)| match position {
            Some(_) if self.game != other.game => (trivial_bounds(&self.game), theirs),
            _ => (self.about(position), theirs),
        })
    }

    /// Whether this claims all that `other` does, about the same game.
    pub fn covers(&self, other: &Self) -> bool {
        let has_rate = |(least, most): (Density, Option<Density>)| {
            let is_below = |ours: Option<Density>| most.is_none() || ours.is_some() && ours <= most;
            (self.rate).is_some_and(|ours| ours.0 >= least && is_below(ours.1))
        };
        self.is_about_same_game(other)
            && other.rate.is_none_or(has_rate)
            && self
                .beside(other)
                .all(|(ours, theirs)| theirs.contains(ours))
    }

    /// They must be about the same game.
    pub fn contradicts(&self, other: &Self) -> bool {
        self.beside(other).any(|(ours, theirs)| !ours.meets(theirs))
    }
}

/// The file's bytes from their beginning.
pub(super) fn rewound(mut file: &File) -> Result<&File> {
    file.rewind().map(|()| file).map_err(Error::failed)
}

/// The sections of a file, and the number of steps in its last.
///
/// A claim comes after the step that it cites, so the file is read twice rather than remembered.
pub(super) fn read_sections(file: &File) -> Result<(Vec<Section>, u32)> {
    let mut reader = Reader::new(rewound(file)?)?;
    // For each cited step, by game and number, whether it is claimed to be about the start.
    let (mut sections, mut cited) = (Vec::new(), FxHashMap::<_, bool>::default());
    while let Some(record) = reader.next()? {
        match record {
            Record::Game(game) => sections.push(Section::new(*game)),
            Record::Claim(node) => {
                *cited.entry((sections.len(), node.number())).or_default() = true
            }
            Record::Opening(node) => _ = cited.entry((sections.len(), node.number())).or_default(),
            Record::Step(step) => sections
                .last_mut()
                .into_iter()
                .for_each(|section| section.add_step(&step)),
        }
    }
    let (mut reader, mut games, mut steps) = (Reader::new(rewound(file)?)?, 0, 0);
    while let Some(record) = reader.next()? {
        match record {
            Record::Game(_) => (games, steps) = (games + 1, 0),
            Record::Step(step) => {
                if let (Step::Node(node), Some(&is_start)) = (step, cited.get(&(games, steps)))
                    && let Some(section) = sections.get_mut(games.wrapping_sub(1))
                {
                    section.add((!is_start).then_some(node.state), node.bound);
                }
                steps += 1;
            }
            Record::Claim(_) | Record::Opening(_) => {}
        }
    }
    Ok((sections, steps))
}
