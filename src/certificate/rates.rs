//! The steps that hold for every n: gadgets and invariants. `docs/rates.md` explains both.
//!
//! Each is a whole proof. Its graphs are on the first `order` vertices, whatever the board.

use std::cmp::Ordering;
use std::fmt;

use super::permutation::Permutation;
use super::set::{CellNumber, StatedSet};

/// Copies for each vertex. The checker refuses a denominator of 0.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Density {
    pub copies: u32,
    pub vertices: u32,
}

impl Density {
    pub const ZERO: Self = Self {
        copies: 0,
        vertices: 1,
    };

    /// In lowest terms.
    pub fn new(copies: u32, vertices: u32) -> Self {
        let (mut common, mut rest) = (vertices, copies);
        while rest > 0 {
            (common, rest) = (rest, common % rest);
        }
        Self {
            copies: copies / common,
            vertices: vertices / common,
        }
    }

    pub fn reduced(self) -> Self {
        Self::new(self.copies, self.vertices)
    }

    /// The most copies that `n` vertices may have.
    pub fn floor(self, n: usize) -> u64 {
        u64::from(self.copies) * n as u64 / u64::from(self.vertices)
    }
}

impl Ord for Density {
    fn cmp(&self, other: &Self) -> Ordering {
        let cross = |a: &Self, b: &Self| u64::from(a.copies) * u64::from(b.vertices);
        cross(self, other).cmp(&cross(other, self))
    }
}

impl PartialOrd for Density {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Density {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Density {}

impl From<Density> for (u32, u32) {
    fn from(density: Density) -> Self {
        (density.copies, density.vertices)
    }
}

impl fmt::Display for Density {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.vertices {
            1 => write!(f, "{}", self.copies),
            vertices => write!(f, "{}/{vertices}", self.copies),
        }
    }
}

/// An item of a list, counted from 0, and the way from the citing labels to its own.
#[derive(Clone, PartialEq, Debug)]
pub(crate) struct Cited {
    pub permutation: Permutation,
    pub index: u32,
}

/// Red's strategy on fresh vertices, which ends with at least `rate` copies for each that he touched.
#[derive(Clone, PartialEq, Debug)]
pub(crate) struct Gadget {
    pub rate: Density,
    /// It ends with at most this many edges a vertex.
    pub edges: u32,
    /// Each cites earlier ones, and the last is the start. A rate of 0 needs none.
    pub stages: Vec<Stage>,
    /// The lower bound for the game's own board. With none, the step is stated for every n.
    pub claim: Option<u64>,
}

/// A position of a gadget, with Red to move.
#[derive(Clone, PartialEq, Debug)]
pub(crate) struct Stage {
    pub order: u32,
    pub red: StatedSet,
    /// The free edges between touched vertices that he needs.
    pub zone: StatedSet,
    /// The clean vertices that he needs.
    pub spare: u32,
    /// None if he has finished.
    pub cell: Option<CellNumber>,
    pub next: Vec<Cited>,
}

/// Blue's strategy, which keeps each component of Red's to at most `rate` copies a vertex.
#[derive(Clone, PartialEq, Debug)]
pub(crate) struct Invariant {
    pub rate: Density,
    pub large: Large,
    /// The first is the single vertex.
    pub states: Vec<Component>,
    pub cases: Vec<Case>,
    /// The upper bound for the game's own board. With none, the step is stated for every n.
    pub claim: Option<u64>,
}

/// A connected legal graph on more than `order` vertices has at most `most` copies: in all or, if
/// `rooted`, through any one vertex.
#[derive(Clone, PartialEq, Debug)]
pub(crate) struct Large {
    pub order: u32,
    pub most: u32,
    pub rooted: bool,
    /// Each cites earlier ones, and the last has no edge.
    pub excluded: Vec<Excluded>,
}

/// A graph that no counterexample to a [`Large`] holds, with vertex 0 as the root if it has one.
#[derive(Clone, PartialEq, Debug)]
pub(crate) struct Excluded {
    pub order: u32,
    pub edges: StatedSet,
    pub extension: Extension,
    pub cited: Vec<Cited>,
}

/// What a counterexample would hold besides.
#[derive(Clone, Copy, PartialEq, Debug)]
pub(crate) enum Extension {
    /// An edge to a new vertex.
    Grow,
    /// Another copy.
    Copy,
    /// A path between the ends of this cell.
    Path(CellNumber),
}

/// A component of Red's, with the edges inside it that he might yet claim.
#[derive(Clone, PartialEq, Debug)]
pub(crate) struct Component {
    pub order: u32,
    pub red: StatedSet,
    pub free: StatedSet,
}

/// A move inside a state, or from it to an `other` whose vertices are numbered after its own, and
/// the state that Blue's reply leads to.
#[derive(Clone, PartialEq, Debug)]
pub(crate) struct Case {
    pub state: u32,
    pub other: Option<u32>,
    pub cell: CellNumber,
    pub next: Cited,
}

impl Gadget {
    pub const NONE: Self = Self {
        rate: Density::ZERO,
        edges: 1,
        stages: Vec::new(),
        claim: None,
    };

    /// The k of Turán's theorem: he needs more than this many clean vertices.
    fn most_clean(&self) -> u128 {
        (self.stages.last()).map_or(0, |start| start.spare.saturating_sub(1).into())
    }

    /// The C of the bound rate · (n − √(Cn)).
    pub fn error_term(&self, bias: u32) -> u128 {
        2 * self.most_clean() * u128::from(bias) * u128::from(self.edges)
    }

    /// What it gives on `n` vertices. While m of them are unused, Blue has at most
    /// b + b · edges · (n − m) edges, so he goes on if m² > 2k times that + km.
    pub fn bound(&self, n: usize, bias: u32) -> u64 {
        let (n, k, b) = (n as u128, self.most_clean(), u128::from(bias));
        let is_stuck =
            |&m: &u128| m * m <= 2 * k * (b + b * u128::from(self.edges) * (n - m)) + k * m;
        let used = n + 1 - (0..=n).take_while(is_stuck).count() as u128;
        (used as u64 * u64::from(self.rate.copies)).div_ceil(self.rate.vertices.into())
    }
}
