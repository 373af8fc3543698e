//! The two kinds of fact that a class learns about Blue's cells.
//!
//! Both speak of Red's *gain*, the targets that he has yet to finish, with Red to
//! move. A plan holds for every smaller gain and a refutation for every larger one.

use serde::{Deserialize, Serialize};

use super::broadening::Breadth;
use crate::cells::Mask;
use crate::graph::Relabel;

/// Red gains at least `least` if Blue holds no cell of `zone`, even if she first makes the claims
/// that the plan `withstands`.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Plan<const W: usize> {
    pub(super) zone: Mask<W>,
    pub(super) least: u32,
    pub(super) withstands: u16,
    /// Red's move. Without one he waits for those claims or, if there are none, takes the best
    /// cells of the zone as they come.
    pub(super) opening: Option<u16>,
}

/// Red gains at most `most` if Blue holds every cell of `core`.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Refutation<const W: usize> {
    pub(super) core: Mask<W>,
    pub(super) most: u32,
    /// Unless it is full, this holds only against a Red who keeps to so many moves.
    pub(super) breadth: Breadth,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) enum Lemma<const W: usize> {
    Plan(Plan<W>),
    Refutation(Refutation<W>),
}

impl<const W: usize> Plan<W> {
    /// A plan that has to wait for Blue to make `claims`.
    #[inline(always)]
    pub(super) fn waiting(zone: Mask<W>, least: u32, claims: usize) -> Self {
        Self {
            zone,
            least,
            // She cannot claim more cells than there are.
            withstands: claims.min(64 * W) as u16,
            opening: None,
        }
    }

    /// A plan that begins with Red's claim of `cell`.
    #[inline(always)]
    pub(super) fn opening_at(cell: usize, zone: Mask<W>, least: u32) -> Self {
        Self {
            zone,
            least,
            withstands: 0,
            opening: Some(cell as u16),
        }
    }

    #[inline(always)]
    pub(super) fn relabelled(self, relabel: &Relabel<W>) -> Self {
        let opening = self.opening.map(|cell| relabel.cell(cell.into()) as u16);
        Self {
            zone: relabel.set(self.zone),
            opening,
            ..self
        }
    }
}

impl<const W: usize> Refutation<W> {
    /// One that holds against all of Red's moves.
    #[inline(always)]
    pub(super) fn new(core: Mask<W>, most: u32) -> Self {
        Self {
            core,
            most,
            breadth: Breadth::FULL,
        }
    }

    /// One that holds even if Blue never moves.
    pub(super) fn unconditional(most: u32) -> Self {
        Self::new(Mask::EMPTY, most)
    }

    #[inline(always)]
    pub(super) fn relabelled(self, relabel: &Relabel<W>) -> Self {
        Self {
            core: relabel.set(self.core),
            ..self
        }
    }
}

impl<const W: usize> Lemma<W> {
    #[inline(always)]
    pub(super) fn relabelled(self, relabel: &Relabel<W>) -> Self {
        match self {
            Self::Plan(plan) => Self::Plan(plan.relabelled(relabel)),
            Self::Refutation(refutation) => Self::Refutation(refutation.relabelled(relabel)),
        }
    }

    #[inline(always)]
    pub(super) fn opening(&self) -> Option<u16> {
        match self {
            Self::Plan(plan) => plan.opening,
            Self::Refutation(_) => None,
        }
    }

    /// Whether it holds in the real game.
    #[inline(always)]
    pub(super) fn is_proved(&self) -> bool {
        match self {
            Self::Plan(_) => true,
            Self::Refutation(refutation) => refutation.breadth == Breadth::FULL,
        }
    }

    /// The zone or the core.
    #[inline(always)]
    pub(super) fn set(&self) -> Mask<W> {
        match self {
            Self::Plan(plan) => plan.zone,
            Self::Refutation(refutation) => refutation.core,
        }
    }
}
