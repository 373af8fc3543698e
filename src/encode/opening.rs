//! Symmetry breaking: the first claims choose among positions up to isomorphism.
//!
//! Isomorphic positions have the same value, so a player loses nothing by being offered one claim
//! for each class of the positions within reach, and play goes on from that class's first
//! member. The isomorphisms are those of the whole position, host and start included.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::binary::Number;
use super::classes::PositionClasses;
use super::question::Question;
use super::recipe::Recipe;
use super::schedule::Turn;
use crate::budget::{Budget, PollCounter};
use crate::error::Result;
use crate::formula::{Bit, Circuit, Form, Polarity::Both, Quantifier};
use crate::game::{CellSet, Model, Move, Position, cells_of};
use crate::spec::{Player, Rules};

/// The opening ends early rather than hold more positions than this after one claim.
const WIDTH: usize = 500;
/// Whoever asks for more claims than the default may have this many positions times cells.
const DEEP_AREA: usize = 400_000;

/// One claim.
struct Layer {
    turn: Turn,
    /// For each position before the claim, where in `positions` it can lead.
    children: Vec<Vec<usize>>,
    positions: Vec<Position>,
}

pub(super) struct Opening {
    root: Position,
    layers: Vec<Layer>,
    /// The most positions that a layer may hold, and whether the next would have held more.
    width: usize,
    is_capped: bool,
}

/// Who holds each cell, by its index.
pub(super) struct Holdings {
    pub red: Vec<Bit>,
    pub blue: Vec<Bit>,
}

impl Opening {
    /// Takes up to `claims` claims off the front of `turns`, while there is symmetry to break.
    /// A first claim that the game restricts is always taken, so no encoding need know the rule.
    pub(super) fn take(
        question: &Question,
        claims: u32,
        turns: &mut Vec<Turn>,
        budget: &Budget,
    ) -> Result<Opening> {
        let (model, root) = (question.model, question.position);
        let mut opening = Opening {
            root,
            layers: Vec::new(),
            width: match claims > Recipe::new().opening {
                true => WIDTH.max(DEEP_AREA / model.board().len().max(1)),
                false => WIDTH,
            },
            is_capped: false,
        };
        while let Some(turn) = turns.first_mut() {
            let is_forced = opening.layers.is_empty() && model.first_moves(&root).is_some();
            if !is_forced && opening.layers.len() >= claims as usize {
                break;
            }
            let Some(layer) = opening.next_layer(model, *turn, is_forced, budget)? else {
                break;
            };
            opening.layers.push(layer);
            (turn.quota, turn.free) = (turn.quota - 1, turn.free - 1);
            if turn.quota == 0 && model.rules() != Rules::AvoiderEnforcerMonotone {
                turns.remove(0);
            }
        }
        Ok(opening)
    }

    pub(super) fn claims(&self) -> usize {
        self.layers.len()
    }

    /// Words for the user, if the cap on positions ended the opening.
    pub(super) fn shortfall(&self) -> Option<String> {
        let (claims, width) = (self.claims(), self.width);
        self.is_capped.then(|| {
            format!("symmetry is broken in only {claims} claims, as the next leads to over {width} positions")
        })
    }

    /// The cells that are no longer free, however the opening went.
    pub(super) fn always_taken(&self) -> CellSet {
        let taken = self.leaves().iter().map(Position::union);
        taken.reduce(|a, b| a & b).unwrap_or_default()
    }

    fn leaves(&self) -> &[Position] {
        let root = std::slice::from_ref(&self.root);
        self.layers.last().map_or(root, |layer| &layer.positions)
    }

    fn next_layer(
        &mut self,
        model: &Model,
        turn: Turn,
        is_forced: bool,
        budget: &Budget,
    ) -> Result<Option<Layer>> {
        let mut classes = PositionClasses::up_to_symmetry(model);
        let mut layer = Layer {
            turn,
            children: Vec::new(),
            positions: Vec::new(),
        };
        let (mut places, mut is_symmetric) = (FxHashMap::default(), false);
        let poll = &mut PollCounter::new(budget);
        for parent in self.leaves() {
            let moves = model.try_moves(parent, poll)?;
            // A game that has ended, or a turn that was passed or may end, needs the full rules.
            let is_in_step = parent.turn + 1 == self.root.turn + turn.number && turn.quota > 0;
            if moves.is_empty() || moves.contains(&Move::EndTurn) || !is_in_step {
                return Ok(None);
            }
            let mut children = Vec::new();
            for &step in &moves {
                budget.check()?;
                let child = model.try_play(parent, step, poll)?;
                children.push(*places.entry(classes.key(&child)).or_insert_with(|| {
                    layer.positions.push(child);
                    layer.positions.len() - 1
                }));
                if layer.positions.len() > self.width && !is_forced {
                    self.is_capped = true;
                    return Ok(None);
                }
            }
            let children = children.into_iter().unique().collect_vec();
            is_symmetric |= children.len() < moves.len();
            layer.children.push(children);
        }
        Ok((is_symmetric || is_forced).then_some(layer))
    }

    /// The clause families O1 to O3 of `encodings/clauses.md`.
    pub(super) fn build(&self, model: &Model, circuit: &mut Circuit) -> Holdings {
        let mut reached = vec![Bit::TRUE];
        for layer in &self.layers {
            reached = layer.build(model, &reached, circuit);
        }
        let mut holdings = |player| {
            let cell = |cell| {
                let leaves = self.leaves().iter();
                let holds = leaves.map(|leaf| leaf.held(player).contains(cell));
                if let Ok(always) = holds.clone().all_equal_value() {
                    return Bit::Known(always);
                }
                if circuit.form() == Form::Gates {
                    let holding = reached.iter().zip(holds).filter(|&(_, holds)| holds);
                    return circuit.any(Both, holding.map(|(&leaf, _)| leaf));
                }
                let bit = circuit.helper();
                for (&leaf, holds) in reached.iter().zip(holds) {
                    circuit.clause([!leaf, if holds { bit } else { !bit }]); // O3
                }
                bit
            };
            let cells = model.game().board().numbered_cells();
            (0..cells).map(cell).collect()
        };
        Holdings {
            red: holdings(Player::Red),
            blue: holdings(Player::Blue),
        }
    }
}

impl Layer {
    fn build(&self, model: &Model, parents: &[Bit], circuit: &mut Circuit) -> Vec<Bit> {
        if self.positions.len() == 1 {
            return vec![Bit::TRUE];
        }
        let Turn { player, number, .. } = self.turn;
        let widest = self.children.iter().map(Vec::len).max().unwrap_or(1);
        let is_circuit = circuit.form() == Form::Gates;
        let pick = (player == Player::Blue || is_circuit).then(|| {
            Number::new(
                circuit,
                player,
                widest,
                &format!("turn {number} {player} picks"),
            )
        });
        let board = model.game().board();
        let labels = self.positions.iter().map(|position| {
            let [red, blue] = [position.red, position.blue]
                .map(|held| cells_of(&held).map(|cell| board.cell_name(cell)).join(","));
            format!("turn {number} reaches red {red} blue {blue}")
        });
        if let Some(pick) = pick.as_ref().filter(|_| is_circuit) {
            let reached = self.gates(parents, pick, circuit);
            reached
                .iter()
                .zip(labels)
                .for_each(|(&bit, label)| circuit.label(bit, label));
            return reached;
        }
        let reached = labels
            .map(|label| circuit.choice(Quantifier::Exists, label))
            .collect_vec();
        for (&parent, children) in parents.iter().zip(&self.children) {
            let Some(pick) = &pick else {
                let options = children.iter().map(|&child| reached[child]);
                circuit.clause(options.chain([!parent])); // O1
                continue;
            };
            for (index, &child) in children.iter().enumerate() {
                let other = pick.differs(index, children.len());
                circuit.clause(other.chain([!parent, reached[child]])); // O2
            }
        }
        reached
    }

    /// Exactly one parent is true, and so exactly one of these is.
    fn gates(&self, parents: &[Bit], pick: &Number, circuit: &mut Circuit) -> Vec<Bit> {
        let mut ways = vec![Vec::new(); self.positions.len()];
        for (&parent, children) in parents.iter().zip(&self.children) {
            for (index, &child) in children.iter().enumerate() {
                let named = pick.differs(index, children.len()).map(|bit| !bit);
                ways[child].push(circuit.all(Both, named.chain([parent])));
            }
        }
        ways.into_iter()
            .map(|ways| circuit.any(Both, ways))
            .collect()
    }
}
