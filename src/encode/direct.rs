//! The `direct` encoding: a variable per cell and turn, and a player who breaks a rule loses.
//! `encodings/clauses.md` explains it, and numbers its clause families as here.

use rustc_hash::FxHashMap;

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
        if turn.player == Player::Blue {
            play.state(circuit);
        }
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

    /// Lemmas are sorted by the first layer. That is the union where no rule asks who owns a cell.
    fn state(&mut self, circuit: &mut Circuit) {
        let is_shared = matches!(self.rules(), Rules::Saturation | Rules::LastMove);
        let mut layers = [&mut self.held.red[..], &mut self.held.blue, &mut self.union];
        layers.rotate_right(usize::from(is_shared));
        let flags = std::slice::from_mut(&mut self.excused);
        circuit.state(&self.encoder.state_cells(), &mut layers, flags);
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
        let pairs = claims.iter().zip(&before);
        faults.add(circuit, pairs.map(|(&claim, &taken)| [claim, taken])); // D2
        let is_monotone = self.rules() == Rules::AvoiderEnforcerMonotone;
        let open = Vec::from_iter(claims.into_iter().filter(|&claim| claim != Bit::FALSE));
        let most = quota + usize::from(!is_monotone);
        let count = unary(circuit, Both, &open, quota, most);
        if !is_monotone {
            faults.add(circuit, [[count[quota + 1]]]); // D3
        }
        if let Some(held) = self.ban(player) {
            let sets = self.encoder.sets.forbidden.iter();
            faults.add(circuit, sets.map(|set| bits_of(set, held))); // D4
        }
        let could_go_on = self.could_go_on(turn, player.select(Negative, Positive), circuit);
        faults.add(circuit, [[!count[quota], could_go_on]]); // D5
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
        // For each cell, the forbidden sets through it, each without that cell.
        let mut rests: Vec<Vec<Vec<Bit>>> = vec![Vec::new(); self.union.len()];
        if let Some(held) = ban {
            for set in &self.encoder.sets.forbidden {
                for cell in set.iter().filter(|cell| self.may_be_free(cell)) {
                    let others = set.iter().filter(|&other| other != cell);
                    rests[cell.index()].push(others.map(|other| !held[other.index()]).collect());
                }
            }
        }
        // Many forbidden sets share a rest, and then share its gate.
        let (mut gaps, mut legal) = (FxHashMap::default(), Vec::new());
        for cell in cells_of(self.encoder.question.model.board()) {
            let (is_free, rests) = (
                !self.union[cell.index()],
                std::mem::take(&mut rests[cell.index()]),
            );
            legal.push(if polarity == Positive && !rests.is_empty() {
                circuit.all_clauses(rests.into_iter().chain([vec![is_free]]))
            } else {
                let gate = |rest: &Vec<Bit>, circuit: &mut Circuit| {
                    circuit.any(polarity, rest.iter().copied())
                };
                let has_gap = |rest| {
                    *gaps
                        .entry(rest)
                        .or_insert_with_key(|rest| gate(rest, circuit))
                };
                let needs: Vec<Bit> = rests.into_iter().map(has_gap).chain([is_free]).collect();
                circuit.all(polarity, needs)
            });
        }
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
    /// Each is a fault if all its bits are true.
    fn add<F>(&mut self, circuit: &mut Circuit, faults: impl IntoIterator<Item = F>)
    where
        F: IntoIterator<Item = Bit>,
    {
        let (faults, avoided) = (faults.into_iter(), |bits: F| {
            bits.into_iter().map(|bit| !bit)
        });
        match self.player {
            Player::Red => circuit.clauses(faults.map(avoided), self.excused),
            Player::Blue => (self.blues).extend(faults.map(|bits| circuit.all(Positive, bits))),
        }
    }
}
