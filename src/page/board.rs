//! A game's board and rules, as the page reads them.

use itertools::Itertools;
use serde_json::{Value, json};

use crate::budget::Budget;
use crate::error::Result;
use crate::game::Model;
use crate::spec::{Board, Cell, Game, Pattern, Player, family_name};

/// The page searches a graph for copies, but needs a list of the targets among numbers.
const MAX_LISTED_TARGETS: usize = 1 << 21;

pub(super) fn game_data(game: &Game, budget: &Budget) -> Result<Value> {
    let board = game.board();
    let name = |index| game.cell_name(Cell::new(index));
    let sides =
        |of: &dyn Fn(Player) -> Value| json!({ "red": of(Player::Red), "blue": of(Player::Blue) });
    let (labels, targets, forbidden) = match board {
        &Board::Graph { n, .. } => {
            let labels = (0..n).map(|v| board.vertex_name(v)).collect();
            let [counted, forbidden] = [game.counted(), game.forbidden()].map(|f| copies(f, n));
            (labels, counted, forbidden)
        }
        Board::Listed(board) => (Vec::new(), sets(&board.targets), sets(&board.forbidden)),
        Board::Equation { .. } | Board::Progression { .. } => {
            let model = Model::try_new(game, budget)?;
            let targets = (model.targets()).list(model.board(), MAX_LISTED_TARGETS, budget)?;
            (Vec::new(), sets(&targets), sets(&[]))
        }
    };
    let arithmetic = match board {
        Board::Equation { equation, .. } => {
            json!({ "equation": equation.to_string(), "distinct": game.is_distinct() })
        }
        Board::Progression { terms, .. } => json!({ "terms": terms }),
        _ => Value::Null,
    };
    let script = game.script().map(|script| {
        json!({
            "turns": script.turns.iter().map(Player::to_string).collect_vec(),
            "firstMoves": numbers(&script.first_moves),
            "blueTargets": sets(&script.blue_targets),
        })
    });
    Ok(json!({
        "text": game.to_string(),
        "rules": game.rules().to_string(),
        "roles": sides(&|player| game.rules().role(player).into()),
        "bias": sides(&|player| game.bias().of(player).into()),
        "start": sides(&|player| numbers(game.start(player)).into()),
        "first": game.first().to_string(),
        "rounds": game.rounds(),
        "labels": labels,
        "cells": (0..board.numbered_cells()).map(name).collect_vec(),
        "numbers": arithmetic,
        "targets": targets,
        "forbidden": forbidden,
        "script": script,
    }))
}

fn numbers(cells: &[Cell]) -> Vec<usize> {
    cells.iter().map(|cell| cell.index()).collect()
}

fn sets(sets: &[Vec<Cell>]) -> Value {
    json!({ "sets": sets.iter().map(|set| numbers(set)).collect_vec() })
}

/// The patterns that fit among `n` vertices, each by its edges or by the name of its family.
fn copies(patterns: &[Pattern], n: usize) -> Value {
    let path = (1..n).map(|v| (v - 1, v));
    let shape = |pattern: &Pattern| {
        let edges = match pattern {
            Pattern::Graph(graph) if graph.vertices() <= n => graph.edges().to_vec(),
            Pattern::HamiltonPath if n >= 2 => path.clone().collect(),
            Pattern::HamiltonCycle if n >= 3 => path.clone().chain([(0, n - 1)]).collect(),
            Pattern::PerfectMatching if n.is_multiple_of(2) => path.clone().step_by(2).collect(),
            Pattern::SpanningTree | Pattern::Cycles | Pattern::OddCycles => {
                return Some(json!(pattern.to_string()));
            }
            _ => return None,
        };
        Some(json!(edges))
    };
    let shapes = patterns.iter().filter_map(shape).collect_vec();
    json!({ "name": family_name(patterns), "patterns": shapes })
}
