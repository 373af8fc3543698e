//! Which games have plain proofs, and how those state them.

use itertools::Itertools;

use super::lines::{Lines, spaced};
use super::words;
use crate::error::{Result, refuse};
use crate::spec::{Board, Game, Pattern, Player, Rules};

/// Refuses, by name, whatever the definition in Lean does not cover.
pub(super) fn covers(game: &Game) -> Result<()> {
    let board = match game.board() {
        Board::Graph { .. } => None,
        Board::Equation { .. } => Some("an equation"),
        Board::Progression { .. } => Some("progressions"),
        Board::Listed(_) => Some("a listed board"),
    };
    if let Some(board) = board {
        refuse!("a plain proof is for a game on a graph, not on {board}");
    }
    let rules = game.rules();
    if !matches!(rules, Rules::ConstructorBlocker | Rules::MakerBreaker) {
        refuse!("a plain proof is for constructor-blocker or maker-breaker, not {rules}");
    }
    if game.bias().of(Player::Red) != 1 {
        refuse!("a plain proof is for a bias of 1:b, not {}", game.bias());
    }
    if game.rounds().is_some() {
        refuse!("a plain proof is for a game with no bound on rounds");
    }
    let mut patterns = game.counted().iter().chain(game.forbidden());
    if let Some(family) = patterns.find(|pattern| !matches!(pattern, Pattern::Graph(_))) {
        refuse!("a plain proof is for fixed graphs H and F, not {family}");
    }
    Ok(())
}

/// A member with more vertices than the board has no copy, and is left out. In the others, isolated
/// vertices then ask for nothing.
fn family(patterns: &[Pattern], n: usize) -> String {
    spaced(patterns.iter().filter_map(|pattern| match pattern {
        Pattern::Graph(graph) if graph.vertices() <= n => Some(words::pattern(graph.edges())),
        _ => None,
    }))
}

/// A game that `is_general` has only steps for every n.
pub(super) fn state(game: &Game, is_general: bool, lines: &mut Lines) -> Result<()> {
    let n = game.n().unwrap_or_default();
    let host = (game.host()).map_or("complete".to_owned(), |host| {
        words::edges(host.edges().iter().copied())
    });
    let first = match game.first() {
        Player::Red => "constructor",
        Player::Blue => "blocker",
    };
    let start = |player| words::edges(game.start(player).iter().map(|cell| cell.ends()));
    if game.rules() == Rules::MakerBreaker {
        lines.line("rules maker-breaker")?;
    }
    let statement = [
        if is_general {
            "game all".to_owned()
        } else {
            format!("game {n}")
        },
        format!("host {host}"),
        format!("count{}", family(game.counted(), n)),
        format!("forbid{}", family(game.forbidden(), n)),
        format!("bias {}", game.bias().of(Player::Blue)),
        format!("first {first}"),
        format!("red {}", start(Player::Red)),
        format!("blue {}", start(Player::Blue)),
    ];
    lines.line(statement.iter().join("\n"))
}
