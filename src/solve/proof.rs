//! A proof in the making, which knows what it claims.

use super::section::Section;
use crate::bounds::{Bounds, Verdict};
use crate::certificate::{Id, Node, State, Step, Writer};
use crate::error::Result;
use crate::spec::Game;

pub(crate) struct Proof {
    /// For steps only. Games and claims go through the methods, which keep the sections in step.
    pub out: Writer,
    pub(super) sections: Vec<Section>,
    /// The position that claims are about, unless it is the start.
    pub opening: Option<State>,
}

impl Proof {
    pub fn game(&mut self, game: &Game) -> Result<()> {
        self.sections.push(Section::new(game.clone()));
        self.out.game(game)
    }

    /// States that `node` gives this verdict.
    pub fn claim(&mut self, node: Id<Node>, verdict: Verdict) -> Result<()> {
        self.note(verdict);
        match self.opening {
            None => self.out.claim(node),
            Some(_) => self.out.opening(node),
        }
    }

    /// Adds a gadget or an invariant, with what it claims.
    pub(super) fn for_every_n(&mut self, step: Step) -> Result<()> {
        self.sections
            .last_mut()
            .into_iter()
            .for_each(|section| section.add_step(&step));
        self.out.add(step).map(drop)
    }

    /// Takes note of a claim without writing it.
    pub(super) fn note(&mut self, verdict: Verdict) {
        if let Some(section) = self.sections.last_mut() {
            section.add(self.opening.clone(), verdict);
        }
    }

    /// What is claimed in the current game.
    pub fn bounds(&self) -> Bounds {
        (self.sections.last()).map_or_else(Bounds::default, |section| section.about(&self.opening))
    }
}
