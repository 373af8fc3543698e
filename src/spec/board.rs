//! The four kinds of board.

use std::fmt;

use super::cell::Cell;
use super::equation::Equation;
use super::graph::Graph;
use super::hypergraph::{Hypergraph, Script};
use super::limits::MAX_VERTICES;
use super::pattern::{Pattern, family_name};

/// The cells, the targets and the forbidden sets.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Board {
    /// The edges of K_n, or of a host on `n` vertices.
    Graph {
        n: usize,
        host: Option<Graph>,
        count: Vec<Pattern>,
        forbid: Vec<Pattern>,
    },
    Equation {
        n: usize,
        equation: Equation,
        distinct: bool,
    },
    Progression {
        n: usize,
        terms: usize,
    },
    Listed(Hypergraph),
}

impl Board {
    /// How many cell numbers there are, a host's missing edges included. A large board has none.
    pub fn numbered_cells(&self) -> usize {
        match self {
            Self::Graph { n, .. } if *n > MAX_VERTICES => 0,
            Self::Graph { n, .. } => n * n.saturating_sub(1) / 2,
            Self::Equation { n, .. } | Self::Progression { n, .. } => *n,
            Self::Listed(board) => board.cells.len(),
        }
    }

    /// The cells that exist, in order.
    pub fn cells(&self) -> impl Iterator<Item = Cell> {
        let numbered = (0..self.numbered_cells()).map(Cell::new);
        numbered.filter(|&cell| self.has(cell))
    }

    /// Whether the cell exists on this board.
    pub fn has(&self, cell: Cell) -> bool {
        let (u, v) = cell.ends();
        cell.index() < self.numbered_cells()
            && !matches!(self, Self::Graph { host: Some(host), .. } if !host.has_edge(u, v))
    }

    /// What the user calls a vertex of a graph board.
    pub fn vertex_name(&self, vertex: usize) -> String {
        match self {
            Self::Graph {
                host: Some(host), ..
            } => host.labels()[vertex].clone(),
            _ => vertex.to_string(),
        }
    }

    /// What the user calls a cell: `0-1`, `7`, or its name in the file.
    pub fn cell_name(&self, cell: Cell) -> String {
        match self {
            Self::Graph { .. } => {
                let (u, v) = cell.ends();
                format!("{}-{}", self.vertex_name(u), self.vertex_name(v))
            }
            Self::Equation { .. } | Self::Progression { .. } => (cell.index() + 1).to_string(),
            Self::Listed(board) => board.cells[cell.index()].clone(),
        }
    }

    pub(super) fn forbids_something(&self) -> bool {
        match self {
            Self::Graph { forbid, .. } => !forbid.is_empty(),
            Self::Listed(board) => !board.forbidden.is_empty(),
            _ => false,
        }
    }

    pub(super) fn script(&self) -> Option<&Script> {
        match self {
            Self::Listed(board) => board.script.as_ref(),
            _ => None,
        }
    }
}

impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Graph {
                n,
                host,
                count,
                forbid,
            } => {
                match host {
                    Some(host) => write!(f, "the host {host}")?,
                    None => write!(f, "K{n}")?,
                }
                if !count.is_empty() {
                    write!(f, ", H = {}", family_name(count))?;
                }
                write!(f, ", F = {}", family_name(forbid))
            }
            Self::Equation {
                n,
                equation,
                distinct,
            } => match distinct {
                true => write!(f, "1..{n}, {equation}, distinct values"),
                false => write!(f, "1..{n}, {equation}, values may repeat"),
            },
            Self::Progression { n, terms } => write!(f, "1..{n}, {terms}-term progressions"),
            Self::Listed(board) => write!(
                f,
                "a listed board (cells: {}, targets: {}, forbidden: {})",
                board.cells.len(),
                board.targets.len(),
                board.forbidden.len()
            ),
        }
    }
}
