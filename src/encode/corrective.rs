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
use super::sets::{Sets, avoid};
use crate::error::Result;
use crate::formula::{Bit, Circuit, Form, Moves, Play, Polarity::Both, Quantifier};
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

/// The cells worth claiming. Since Red may pass, those are the free cells of either player's targets.
pub(super) fn useful_cells(encoder: &Encoder, form: Form) -> Vec<Cell> {
    let sets = &encoder.sets;
    let cells = sets.targets.iter().chain(&sets.blue_targets).flatten();
    let wanted: CellSet = cells.map(|cell| cell.index()).collect();
    let taken = match form {
        // What follows a state must not depend on the opening, which no symmetry keeps.
        Form::States => encoder.question.position.union(),
        _ => encoder.opening.always_taken(),
    };
    cells_of(&(wanted - taken)).collect()
}

/// The state between turns. Its bits go by [`Cell::index`].
pub(super) struct CorrectivePlay<'a> {
    encoder: &'a Encoder<'a>,
    pub cells: Vec<Cell>,
    red: Vec<Bit>,
    /// Blue's latest claims.
    recent: Vec<Number>,
    /// Whether none of Blue's earlier claims took the cell.
    open: Vec<Bit>,
    /// Whether Red has not yet stopped the game.
    running: Bit,
    /// Whether he must claim a cell in each turn until he does. That loses him nothing, as passing
    /// never helps, and spares our solver each position at every later turn. With nothing
    /// forbidden the lemma that refutes a claim refutes the pass too, so there he may pass.
    must_claim: bool,
}

impl<'a> CorrectivePlay<'a> {
    /// Plays the encoder's turns.
    pub(super) fn new(
        encoder: &'a Encoder<'a>,
        start: Holdings,
        circuit: &mut Circuit,
    ) -> Result<Self> {
        let has_states = circuit.form() == Form::States;
        let mut play = CorrectivePlay {
            encoder,
            cells: useful_cells(encoder, circuit.form()),
            red: start.red.clone(),
            recent: Vec::new(),
            open: start.blue.iter().map(|&held| !held).collect(),
            running: Bit::TRUE,
            must_claim: has_states
                && !encoder.sets.forbidden.is_empty()
                && !encoder.ends_in_pairing,
        };
        let mut turns = Vec::new();
        for turn in &encoder.turns {
            let moves = match turn.player {
                Player::Red => play.red_turn(circuit, turn),
                Player::Blue => play.blue_turn(circuit, turn),
            };
            turns.extend(moves);
            circuit.check()?;
        }
        if has_states {
            let indices = |cells: &Vec<Cell>| cells.iter().map(|cell| cell.index()).collect_vec();
            let listed = |sets: &Sets| sets.iter().map(indices).collect();
            circuit.describe_play(Play {
                start: [start.red, start.blue],
                targets: [&encoder.sets.targets, &encoder.sets.blue_targets].map(listed),
                k: encoder.question.k,
                cells: indices(&play.cells),
                turns,
            });
        }
        Ok(play)
    }

    /// Like `blue_turn`, it gives the turn's moves under [`Form::States`].
    fn red_turn(&mut self, circuit: &mut Circuit, turn: &Turn) -> Option<Moves> {
        let Turn { quota, number, .. } = *turn;
        let mut goes_on = None;
        if self.must_claim || self.is_race() && !self.recent.is_empty() {
            let running =
                circuit.choice(Quantifier::Exists, format_args!("turn {number} is played"));
            circuit.clause([!running, self.running]); // C8
            (self.running, goes_on) = (running, running.literal());
        }
        let claims = self.red_claims(circuit, &format!("turn {number} red claims"));
        at_most(circuit, &claims, quota); // C5
        if self.must_claim {
            circuit.clause(claims.iter().copied().chain([!self.running]));
        }
        let claims = claims.into_iter().filter_map(Bit::literal);
        (circuit.form() == Form::States).then(|| Moves {
            side: 0,
            claims: vec![
                claims.clone().map(|lit| vec![lit]).collect();
                quota.min(self.cells.len())
            ],
            stop: claims.chain(goes_on).map(|lit| !lit).collect(),
        })
    }

    fn blue_turn(&mut self, circuit: &mut Circuit, turn: &Turn) -> Option<Moves> {
        let layers = &mut [&mut self.red[..], &mut self.open];
        let flags = std::slice::from_mut(&mut self.running);
        circuit.state(&self.encoder.state_cells(), layers, flags);
        let (options, earlier) = (self.cells.len(), self.recent.len());
        for nth in 1..=turn.quota.min(options) {
            let label = format!("turn {} blue claim {nth}", turn.number);
            (self.recent).push(Number::new(circuit, Player::Blue, options, &label));
        }
        let naming = |number: &Number| {
            let lits = |index| {
                number
                    .differs(index, options)
                    .filter_map(|bit| (!bit).literal())
                    .collect()
            };
            (0..options).map(lits).collect()
        };
        (circuit.form() == Form::States).then(|| Moves {
            side: 1,
            claims: self.recent[earlier..].iter().map(naming).collect(),
            stop: Vec::new(),
        })
    }

    /// Whether Blue has targets too. Then Red may stop, which voids her last turn and all after it.
    fn is_race(&self) -> bool {
        !self.encoder.sets.blue_targets.is_empty()
    }

    /// C1. In a race it matters which cells Blue really gets, and those are not Red's.
    fn sum_up(&mut self, circuit: &mut Circuit) {
        let recent = std::mem::take(&mut self.recent);
        for (index, cell) in self.cells.iter().enumerate() {
            let is_reds = if self.is_race() {
                self.red[cell.index()]
            } else {
                Bit::FALSE
            };
            let is_void = if self.is_race() {
                !self.running
            } else {
                Bit::FALSE
            };
            let spares = |claim: &Number| {
                let differs = claim.differs(index, self.cells.len());
                circuit.any(Both, differs.chain([is_reds, is_void]))
            };
            let mut spared = recent.iter().map(spares).collect_vec();
            spared.push(self.open[cell.index()]);
            self.open[cell.index()] = circuit.all(Both, spared);
        }
    }

    /// Lets Red claim any free cells. The claims come in the order of `cells`.
    pub(super) fn red_claims(&mut self, circuit: &mut Circuit, label: &str) -> Vec<Bit> {
        if self.recent.len() > RECENT || self.is_race() || circuit.form() != Form::Clauses {
            self.sum_up(circuit);
        }
        let board = self.encoder.question.model.game().board();
        let claim = |&cell: &Cell| {
            let name = board.cell_name(cell);
            circuit.choice(Quantifier::Exists, format_args!("{label} {name}"))
        };
        let claims = self.cells.iter().map(claim).collect_vec();
        let mut demands = Vec::new();
        for (index, &claim) in claims.iter().enumerate() {
            let cell = self.cells[index].index();
            demands.push(vec![!claim, self.open[cell]]); // C2
            let unnamed = |number: &Number| {
                number
                    .differs(index, claims.len())
                    .chain([!claim])
                    .collect()
            };
            demands.extend(self.recent.iter().map(unnamed));
            // Claiming a cell again is a pass. A plan that does not mind that holds in more states.
            if circuit.form() != Form::States || self.must_claim {
                demands.push(vec![!claim, !self.red[cell]]); // C3
            }
            demands.push(vec![!claim, self.running]); // C8
        }
        circuit.clauses(demands, Bit::FALSE);
        for (cell, &claim) in self.cells.iter().zip(&claims) {
            let red = &mut self.red[cell.index()];
            *red = circuit.any(Both, [*red, claim]); // C4
        }
        claims
    }

    pub(super) fn goal(&self, circuit: &mut Circuit) -> Result<()> {
        avoid(circuit, &self.encoder.sets.forbidden, &self.red, Bit::FALSE); // C6
        let reached = self.encoder.reaches_k(circuit, &self.red)?;
        circuit.clause([reached]); // C7
        let blue = self.open.iter().map(|&open| !open).collect_vec();
        avoid(circuit, &self.encoder.sets.blue_targets, &blue, Bit::FALSE); // C9
        Ok(())
    }
}
