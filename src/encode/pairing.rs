//! The `pairing` encoding: after a few real turns Blue names a pairing, and Red may then take all
//! he likes except both cells of a pair. It follows Boucher and Villemaire, *Quantified Boolean
//! Solving for Achievement Games* (KI 2021).
//! `encodings/clauses.md` explains it, and numbers its clause families as here.

use itertools::Itertools;

use super::binary::{Number, width};
use super::corrective::CorrectivePlay;
use super::encoder::Encoder;
use super::opening::Holdings;
use crate::error::Result;
use crate::formula::Circuit;
use crate::spec::Cell;

/// About how many literals the pairing takes.
pub(super) fn literals(cells: f64) -> f64 {
    cells * cells * (1.0 + width(cells as usize) as f64)
}

pub(super) fn build(encoder: &Encoder, start: Holdings, circuit: &mut Circuit) -> Result<()> {
    let mut play = CorrectivePlay::new(encoder, start, circuit)?;
    let (board, cells) = (encoder.question.model.game().board(), play.cells.len());
    let partner = |&cell: &Cell| {
        Number::new(
            circuit,
            cells,
            format_args!("partner of {}", board.cell_name(cell)),
        )
    };
    let partners = play.cells.iter().map(partner).collect_vec();
    let claims = play.red_claims(circuit, format_args!("afterwards red claims")); // P1
    for (a, b) in (0..cells).tuple_combinations() {
        let unpaired = partners[a]
            .differs(b, cells)
            .chain(partners[b].differs(a, cells));
        circuit.clause(unpaired.chain([!claims[a], !claims[b]])); // P2
    }
    play.goal(circuit)
}
