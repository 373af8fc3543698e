//! The `corrective` encoding: Blue's claim is a binary number, a useless one forces nothing, Red
//! may pass, and the goal is tested once. It follows Mayer-Eichberger and Saffidine,
//! *Positional Games and QBF: The Corrective Encoding* (SAT 2020).
//! `encodings/clauses.md` explains it, and numbers its clause families as here.

use itertools::Itertools;

use super::binary::{Number, width};
use super::counter::at_most;
use super::encoder::Encoder;
use super::opening::Holdings;
use super::schedule::Turn;
use super::sets::avoid;
use crate::error::Result;
use crate::formula::{Bit, Circuit, Polarity, Quantifier};
use crate::game::{CellSet, cells_of};
use crate::spec::{Cell, Player};

/// Red's claims are tied straight to this many of Blue's, which solvers like. Older ones are summed
/// up in a variable per cell, so that the formula grows linearly with the turns.
const RECENT: usize = 8;

/// About how many literals a turn takes.
pub(super) fn turn_literals(turn: &Turn, cells: f64) -> f64 {
    let quota = (turn.quota as f64).min(cells);
    let tie = 1.0 + width(cells as usize) as f64;
    match turn.player {
        Player::Red => cells * (11.0 + 5.0 * quota + tie * RECENT as f64 / 2.0),
        Player::Blue => cells * quota * tie,
    }
}

/// The cells worth claiming. Since Red may pass, those are the free cells of targets.
pub(super) fn useful_cells(encoder: &Encoder) -> Vec<Cell> {
    let cells = encoder.sets.targets.iter().flatten();
    let wanted: CellSet = cells.map(|cell| cell.index()).collect();
    cells_of(&(wanted - encoder.opening.always_taken())).collect()
}

/// The state between turns. Its bits go by [`Cell::index`].
pub(super) struct CorrectivePlay<'a> {
    encoder: &'a Encoder<'a>,
    pub cells: Vec<Cell>,
    red: Vec<Bit>,
    /// Blue's latest claims.
    recent: Vec<Number>,
    /// True only if none of Blue's earlier claims named the cell.
    open: Vec<Bit>,
}

impl<'a> CorrectivePlay<'a> {
    /// Plays the encoder's turns.
    pub(super) fn new(
        encoder: &'a Encoder<'a>,
        start: Holdings,
        circuit: &mut Circuit,
    ) -> Result<Self> {
        let mut play = CorrectivePlay {
            encoder,
            cells: useful_cells(encoder),
            red: start.red,
            recent: Vec::new(),
            open: start.blue.into_iter().map(|held| !held).collect(),
        };
        for turn in &encoder.turns {
            let Turn { quota, number, .. } = *turn;
            if turn.player == Player::Red {
                let claims = play.red_claims(circuit, &format!("turn {number} red claims"));
                at_most(circuit, &claims, quota); // C5
            } else {
                let options = play.cells.len();
                for nth in 1..=quota.min(options) {
                    let label = format!("turn {number} blue claim {nth}");
                    play.recent.push(Number::new(circuit, options, &label));
                }
            }
            circuit.check()?;
        }
        Ok(play)
    }

    /// Lets Red claim any free cells. The claims come in the order of `cells`.
    pub(super) fn red_claims(&mut self, circuit: &mut Circuit, label: &str) -> Vec<Bit> {
        if self.recent.len() > RECENT {
            for index in 0..self.cells.len() {
                let open = circuit.helper();
                self.demand_unnamed(circuit, index, open); // C1
                self.open[self.cells[index].index()] = open;
            }
            self.recent.clear();
        }
        let board = self.encoder.question.model.game().board();
        let claim = |&cell: &Cell| {
            let name = board.cell_name(cell);
            circuit.choice(Quantifier::Exists, format_args!("{label} {name}"))
        };
        let claims = self.cells.iter().map(claim).collect_vec();
        for (index, &claim) in claims.iter().enumerate() {
            self.demand_unnamed(circuit, index, claim); // C2
            let red = &mut self.red[self.cells[index].index()];
            circuit.clause([!claim, !*red]); // C3
            *red = circuit.any(Polarity::Both, [*red, claim]); // C4
        }
        claims
    }

    /// Lets `bit` be true only if Blue has never named `cells[index]`.
    fn demand_unnamed(&self, circuit: &mut Circuit, index: usize, bit: Bit) {
        circuit.clause([!bit, self.open[self.cells[index].index()]]);
        for claim in &self.recent {
            circuit.clause(claim.differs(index, self.cells.len()).chain([!bit]));
        }
    }

    pub(super) fn goal(&self, circuit: &mut Circuit) -> Result<()> {
        avoid(circuit, &self.encoder.sets.forbidden, &self.red, Bit::FALSE); // C6
        let reached = self.encoder.reaches_k(circuit, &self.red)?;
        circuit.clause([reached]); // C7
        Ok(())
    }
}
