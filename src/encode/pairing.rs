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
use crate::formula::{Bit, Circuit};
use crate::spec::{Cell, Player};

/// About how many literals the pairing takes.
pub(super) fn literals(cells: f64) -> f64 {
    cells * cells * (1.0 + width(cells as usize) as f64)
}

pub(super) fn build(encoder: &Encoder, start: Holdings, circuit: &mut Circuit) -> Result<()> {
    let mut play = CorrectivePlay::new(encoder, start, circuit)?;
    let (board, cells) = (encoder.question.model.game().board(), play.cells.len());
    let partner = |&cell: &Cell| {
        let label = format!("partner of {}", board.cell_name(cell));
        Number::new(circuit, Player::Blue, cells, &label)
    };
    let partners = play.cells.iter().map(partner).collect_vec();
    let claims = play.red_claims(circuit, "afterwards red claims"); // P1
    let not_both = |(a, b): (usize, usize)| {
        let differs = |a: usize, b| partners[a].differs(b, cells);
        let unpaired = differs(a, b).chain(differs(b, a));
        unpaired.chain([!claims[a], !claims[b]])
    };
    circuit.clauses((0..cells).tuple_combinations().map(not_both), Bit::FALSE); // P2
    play.goal(circuit)
}
