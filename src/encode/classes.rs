//! Telling which positions are the same game.

use smallvec::{SmallVec, smallvec};

use crate::game::{CellPermutation, CellSet, Model, Position, cells_of};
use crate::graph::{Labeller, Labelling, image, rows_of};
use crate::spec::{Cell, Player, Rules};

/// Equal keys belong to positions with the same value.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct PositionKey(u64, Words);

type Words = SmallVec<[u64; 2]>;

pub(super) struct PositionClasses<'a> {
    model: &'a Model,
    /// The vertices of a graph board, if positions are to be relabelled.
    vertices: Option<usize>,
    /// Those of any other board, without the identity.
    automorphisms: &'a [CellPermutation],
    /// The pairs of vertices that the host lacks. A relabelling must respect them.
    missing: CellSet,
    cells: usize,
    labeller: Labeller,
}

impl<'a> PositionClasses<'a> {
    /// Identifies isomorphic positions.
    pub(super) fn up_to_symmetry(model: &'a Model) -> Self {
        PositionClasses {
            vertices: model.vertices(),
            automorphisms: &model.automorphisms()[1..],
            ..PositionClasses::labelled(model)
        }
    }

    /// Identifies equal positions only.
    pub(super) fn labelled(model: &'a Model) -> Self {
        let cells = model.game().board().numbered_cells();
        PositionClasses {
            model,
            vertices: None,
            automorphisms: &[],
            missing: (0..cells).collect::<CellSet>() - *model.board(),
            cells,
            labeller: Labeller::default(),
        }
    }

    /// Whether the rules never ask who owns a cell.
    pub(super) fn is_colourless(&self) -> bool {
        matches!(self.model.rules(), Rules::Saturation | Rules::LastMove)
    }

    fn layers(&self, position: &Position) -> Vec<CellSet> {
        let mut layers = match self.is_colourless() {
            true => vec![position.union()],
            false => vec![position.red, position.blue],
        };
        layers.extend((!self.missing.is_empty()).then_some(self.missing));
        layers
    }

    fn label(&mut self, layers: &[CellSet]) -> Option<&Labelling> {
        let n = self.vertices?;
        let matrix = |layer: usize| rows_of(*layers.get(layer).unwrap_or(&CellSet::EMPTY));
        let rows = [0, 1, 2].map(matrix);
        let rows = rows.each_ref().map(|rows| &rows[..n]);
        Some(self.labeller.label(&rows[..layers.len()]))
    }

    pub(super) fn key(&mut self, position: &Position) -> PositionKey {
        let (layers, cells) = (self.layers(position), self.cells);
        // The turn's number matters only in a game that counts turns.
        let turn = match self.model.turn_limit() {
            Some(_) => position.turn,
            None => (position.mover == Player::Red).into(),
        };
        let clock = u64::from(turn) << 32 | u64::from(position.left);
        let held = held_cells(&layers);
        let mut least = match self.label(&layers) {
            Some(labelling) => words(&held, cells, |cell| image(cell, &labelling.canonical)),
            None => words(&held, cells, |cell| cell),
        };
        for to in self.automorphisms {
            least = least.min(words(&held, cells, |cell| to[cell.index()]));
        }
        PositionKey(clock, least)
    }

    /// The position's automorphisms. On a graph only those that permute twins are counted, which
    /// is usually close.
    pub(super) fn symmetries(&mut self, position: &Position) -> f64 {
        let layers = self.layers(position);
        let keeps = |to: &&CellPermutation| {
            let keeps = |layer: &CellSet| layer.iter().all(|c| layer.contains(to[c].index()));
            layers.iter().all(keeps)
        };
        let listed = 1 + self.automorphisms.iter().filter(keeps).count();
        (self.label(&layers)).map_or(listed as f64, Labelling::twin_swaps)
    }

    /// About what a key costs, where one on a small graph costs 1.
    pub(super) fn cost(&self) -> usize {
        1 + self.automorphisms.len() / 16
    }
}

fn held_cells(layers: &[CellSet]) -> Vec<Vec<Cell>> {
    let cells = |layer| cells_of(layer).collect();
    layers.iter().map(cells).collect()
}

/// The layers' images as bits, one layer after another.
fn words(layers: &[Vec<Cell>], cells: usize, image: impl Fn(Cell) -> Cell) -> Words {
    let mut words = smallvec![0; (layers.len() * cells).div_ceil(64)];
    for (depth, layer) in layers.iter().enumerate() {
        for &cell in layer {
            let bit = depth * cells + image(cell).index();
            words[bit / 64] |= 1 << (bit % 64);
        }
    }
    words
}
