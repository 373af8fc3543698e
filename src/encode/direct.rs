//! The `direct` encoding: a variable per cell and turn, and a player who breaks a rule loses.
//! `encodings/clauses.md` explains it, and numbers its clause families as here.

use super::counter::unary;
use super::encoder::Encoder;
use super::opening::Holdings;
use super::schedule::Turn;
use super::sets::{Bulk, Families, avoid, bits_of, indicators};
use crate::error::Result;
use crate::formula::Polarity::{self, Both, Negative, Positive};
use crate::formula::{Bit, Circuit, Quantifier};
use crate::game::cells_of;
use crate::spec::{Cell, Player, Rules};

/// About how many literals a turn takes.
pub(super) fn turn_literals(turn: &Turn, cells: f64, bulk: &Families<Bulk>) -> f64 {
    let blue_wins = turn.player.select(0.0, bulk.blue_targets.cells * 3.0);
    cells * (30.0 + 14.0 * turn.quota as f64)
        + 2.0 * (bulk.forbidden.squares + bulk.forbidden.cells)
        + blue_wins
}

pub(super) fn build(encoder: &Encoder, start: Holdings, circuit: &mut Circuit) -> Result<()> {
    let union = either(circuit, &start.red, &start.blue);
    let mut play = DirectPlay {
        encoder,
        held: start,
        union,
        excused: Bit::FALSE,
    };
    // The opening may end with the claim that completes a target.
    play.whole_targets(Player::Red, circuit);
    play.whole_targets(Player::Blue, circuit);
    for turn in &encoder.turns {
        play.turn(turn, circuit);
        circuit.check()?;
    }
    play.goal(circuit)
}

fn either(circuit: &mut Circuit, first: &[Bit], second: &[Bit]) -> Vec<Bit> {
    let pairs = first.iter().zip(second);
    pairs.map(|(&a, &b)| circuit.any(Both, [a, b])).collect()
}

struct DirectPlay<'a> {
    encoder: &'a Encoder<'a>,
    held: Holdings,
    union: Vec<Bit>,
    /// Blue has broken a rule, so nothing more is asked of Red.
    excused: Bit,
}

impl DirectPlay<'_> {
    fn rules(&self) -> Rules {
        self.encoder.question.model.rules()
    }

    fn may_be_free(&self, cell: &Cell) -> bool {
        self.union[cell.index()] != Bit::TRUE
    }

    /// The cells that the player must keep free of forbidden sets.
    fn ban(&self, player: Player) -> Option<&[Bit]> {
        match (self.rules(), player) {
            _ if self.encoder.sets.forbidden.is_empty() => None,
            (Rules::Saturation | Rules::SharedBan | Rules::LastMove, _) => Some(&self.union),
            (Rules::OwnBan, Player::Blue) => Some(&self.held.blue),
            (_, Player::Red) => Some(&self.held.red),
            (_, Player::Blue) => None,
        }
    }

    fn turn(&mut self, turn: &Turn, circuit: &mut Circuit) {
        let Turn { player, quota, .. } = *turn;
        let claims = self.claims(turn, circuit);
        // D1
        let now = either(circuit, &self.union, &claims);
        let before = std::mem::replace(&mut self.union, now);
        let own = player.select(&mut self.held.red, &mut self.held.blue);
        *own = either(circuit, own, &claims);

        let mut faults = Faults {
            player,
            excused: self.excused,
            blues: vec![self.excused],
        };
        for (&claim, &taken) in claims.iter().zip(&before) {
            faults.add(circuit, [claim, taken]); // D2
        }
        let is_monotone = self.rules() == Rules::AvoiderEnforcerMonotone;
        let open = Vec::from_iter(claims.into_iter().filter(|&claim| claim != Bit::FALSE));
        let most = quota + usize::from(!is_monotone);
        let count = unary(circuit, Both, &open, quota, most);
        if !is_monotone {
            faults.add(circuit, [count[quota + 1]]); // D3
        }
        if let Some(held) = self.ban(player) {
            for set in &self.encoder.sets.forbidden {
                faults.add(circuit, bits_of(set, held)); // D4
            }
        }
        let could_go_on = self.could_go_on(turn, player.select(Negative, Positive), circuit);
        faults.add(circuit, [!count[quota], could_go_on]); // D5
        self.excused = circuit.any(Positive, faults.blues); // D6

        self.whole_targets(player, circuit);
    }

    /// What follows at once, in a strong game, if `player` now holds a whole target.
    fn whole_targets(&mut self, player: Player, circuit: &mut Circuit) {
        let sets = &self.encoder.sets;
        if self.rules() == Rules::AvoiderAvoider {
            // D9
            if player == Player::Red {
                return avoid(circuit, &sets.targets, &self.held.red, self.excused);
            }
            let blue_loses = indicators(circuit, &sets.blue_targets, &self.held.blue);
            self.excused = circuit.any(Positive, blue_loses.into_iter().chain([self.excused]));
        } else if player == Player::Blue && !sets.blue_targets.is_empty() {
            let red_wins = indicators(circuit, &sets.targets, &self.held.red);
            let too_late = circuit.any(Positive, red_wins.into_iter().chain([self.excused]));
            avoid(circuit, &sets.blue_targets, &self.held.blue, too_late); // D7
        }
    }

    fn claims(&self, turn: &Turn, circuit: &mut Circuit) -> Vec<Bit> {
        let Turn { player, number, .. } = *turn;
        let model = self.encoder.question.model;
        let quantifier = player.select(Quantifier::Exists, Quantifier::Forall);
        let mut claims = vec![Bit::FALSE; self.union.len()];
        for cell in cells_of(model.board()).filter(|cell| self.may_be_free(cell)) {
            let name = model.game().board().cell_name(cell);
            let label = format!("turn {number} {player} claims {name}");
            claims[cell.index()] = circuit.choice(quantifier, label);
        }
        claims
    }

    /// Whether a turn that has fallen short is the mover's fault.
    fn could_go_on(&self, turn: &Turn, polarity: Polarity, circuit: &mut Circuit) -> Bit {
        let ban = self.ban(turn.player);
        // Earlier turns took at most their quotas, unless the rules are monotone.
        let has_room = turn.quota <= turn.free && self.rules() != Rules::AvoiderEnforcerMonotone;
        if self.rules() == Rules::LastMove || has_room && ban.is_none() {
            return Bit::TRUE;
        }
        let mut needs: Vec<Vec<Bit>> = self.union.iter().map(|&taken| vec![!taken]).collect();
        if let Some(held) = ban {
            for set in &self.encoder.sets.forbidden {
                for cell in set.iter().filter(|cell| self.may_be_free(cell)) {
                    let others = set.iter().filter(|&other| other != cell);
                    let has_gap = circuit.any(polarity, others.map(|other| !held[other.index()]));
                    needs[cell.index()].push(has_gap);
                }
            }
        }
        let cells = self.encoder.question.model.board().iter();
        let legal: Vec<Bit> = cells
            .map(|cell| circuit.all(polarity, needs[cell].drain(..)))
            .collect();
        circuit.any(polarity, legal)
    }

    /// D8
    fn goal(&self, circuit: &mut Circuit) -> Result<()> {
        let (encoder, targets) = (self.encoder, &self.encoder.sets.targets);
        let reached = match self.rules() {
            Rules::AvoiderEnforcer | Rules::AvoiderEnforcerMonotone => {
                avoid(circuit, targets, &self.held.red, self.excused);
                return Ok(());
            }
            Rules::LastMove | Rules::AvoiderAvoider => Bit::FALSE,
            Rules::Saturation | Rules::OwnBan => encoder.reaches_k(circuit, &self.union)?,
            _ => encoder.reaches_k(circuit, &self.held.red)?,
        };
        circuit.clause([self.excused, reached]);
        Ok(())
    }
}

/// The ways to break the rules in one turn. Red must avoid them, and Blue's excuse Red.
struct Faults {
    player: Player,
    excused: Bit,
    blues: Vec<Bit>,
}

impl Faults {
    /// It is a fault for all of `bits` to be true.
    fn add(&mut self, circuit: &mut Circuit, bits: impl IntoIterator<Item = Bit>) {
        match self.player {
            Player::Red => circuit.clause(bits.into_iter().map(|bit| !bit).chain([self.excused])),
            Player::Blue => self.blues.push(circuit.all(Positive, bits)),
        }
    }
}
