//! Telling which positions are the same game.

use crate::game::{CellSet, Model, Position, cells_of};
use crate::graph::{Labeller, Labelling, image, rows_of};
use crate::spec::{Player, Rules};

/// Equal keys belong to positions with the same value.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct PositionKey(Box<[u64]>);

pub(super) struct PositionClasses<'a> {
    model: &'a Model,
    /// The vertices of a graph board, if positions are to be relabelled.
    vertices: Option<usize>,
    /// The pairs of vertices that the host lacks. A relabelling must respect them.
    missing: CellSet,
    cells: usize,
    labeller: Labeller,
}

impl<'a> PositionClasses<'a> {
    /// Identifies equal positions and, on a graph board, isomorphic ones.
    pub(super) fn up_to_symmetry(model: &'a Model) -> Self {
        PositionClasses {
            vertices: model.vertices(),
            ..PositionClasses::labelled(model)
        }
    }

    /// Identifies equal positions only.
    pub(super) fn labelled(model: &'a Model) -> Self {
        let cells = model.game().board().numbered_cells();
        PositionClasses {
            model,
            vertices: None,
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
        let mut words = vec![0; 1 + (layers.len() * cells).div_ceil(64)];
        words[0] = u64::from(turn) << 32 | u64::from(position.left);
        let relabelling = self.label(&layers).map(|labelling| &labelling.canonical);
        for (depth, layer) in layers.iter().enumerate() {
            for cell in cells_of(layer) {
                let moved = relabelling.map_or(cell, |to| image(cell, to));
                let bit = 64 + depth * cells + moved.index();
                words[bit / 64] |= 1 << (bit % 64);
            }
        }
        PositionKey(words.into())
    }

    /// The automorphisms that only permute twins: a lower bound on all of them, and usually close.
    pub(super) fn symmetries(&mut self, position: &Position) -> f64 {
        let layers = self.layers(position);
        self.label(&layers).map_or(1.0, Labelling::twin_swaps)
    }
}
