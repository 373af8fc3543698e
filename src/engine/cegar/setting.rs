//! What stays fixed while the engine works on a game.

use std::sync::Arc;

use super::targets::{TargetList, Targets};
use crate::budget::Budget;
use crate::cells::Mask;
use crate::engine::forbidden::Forbidden;
use crate::engine::tuning::CegarTuning;
use crate::engine::weights::Weights;
use crate::error::{Error, ErrorKind, Result};
use crate::game::{CellSet, Model};
use crate::graph::{Motif, vertices_of};
use crate::spec::{Board, Pattern, Player};

/// The most memory that the list of targets may take.
const MOST_TARGET_BYTES: usize = 1 << 30;
/// A host is relabelled within K_n, so a list must hold all of K_n's targets. Past this
/// many, the host's own are listed and its symmetry goes unused.
const MOST_TARGETS_AROUND_HOST: usize = 100_000;

pub(crate) struct Setting<const W: usize> {
    /// The number of vertices, or 0 if symmetry is not used.
    pub(crate) order: usize,
    /// The cells that Blue claims in a turn.
    pub(crate) bias: usize,
    /// See [`CegarTuning::small_order`].
    pub(crate) is_small_and_biased: bool,
    pub(crate) weights: Weights,
    pub(crate) targets: Targets<W>,
    pub(crate) forbidden: Forbidden,
    /// If targets and forbidden sets are all connected, the most edges between two edges of one.
    /// A red edge that is further than this from every live one is finished.
    pub(crate) span: Option<usize>,
    pub(crate) tuning: CegarTuning,
}

fn span(board: &Board, order: usize) -> Option<usize> {
    let Board::Graph { count, forbid, .. } = board else {
        return None;
    };
    count.iter().chain(forbid).try_fold(0, |span, pattern| {
        let Pattern::Graph(_) = pattern else {
            return None;
        };
        let own = Motif::on_board(pattern, order).map_or(Some(0), |motif| motif.span());
        Some(own?.max(span))
    })
}

/// The targets inside the board.
pub(crate) fn list_targets<const W: usize>(model: &Model, budget: &Budget) -> Result<Vec<Mask<W>>> {
    let limit = MOST_TARGET_BYTES / size_of::<Mask<W>>().max(64);
    list_within(model, model.board(), limit, budget)
}

fn list_within<const W: usize>(
    model: &Model,
    within: &CellSet,
    limit: usize,
    budget: &Budget,
) -> Result<Vec<Mask<W>>> {
    // A list this short is made before it is counted. A longer one is refused without being stored.
    const SHORT: usize = 1 << 16;
    let is_long = model.targets().fewest(within) > SHORT as u64;
    let (mut sets, uncounted) = (Vec::new(), if is_long { 0 } else { SHORT.min(limit) });
    model.targets().try_for_each(within, budget, |target| {
        if sets.len() == uncounted {
            let count = model.targets().count_up_to(within, limit as u64, budget)?;
            sets.reserve_exact(count as usize - sets.len());
        }
        sets.push(target.iter().map(|cell| cell.index()).collect());
        Ok::<(), Error>(())
    })?;
    Ok(sets)
}

impl<const W: usize> Setting<W> {
    pub(crate) fn new(
        model: &Arc<Model>,
        mut tuning: CegarTuning,
        budget: &Budget,
    ) -> Result<Self> {
        let forbidden = Forbidden::new(model);
        let mut order = model.vertices().filter(|_| tuning.symmetry).unwrap_or(0);
        let mut targets = match model.game().board() {
            Board::Graph { count, .. } if order > 0 && tuning.trace && forbidden.is_plain() => {
                Targets::traced(count, order)
            }
            _ => None,
        };
        let complete: CellSet = (0..order * order.saturating_sub(1) / 2).collect();
        let is_complete = complete == *model.board();
        // A complete graph says little about a host, and may be far harder.
        tuning.afresh &= is_complete;
        if targets.is_none() && order > 0 && !is_complete {
            match list_within(model, &complete, MOST_TARGETS_AROUND_HOST, budget) {
                Err(error) if error.kind() == ErrorKind::TooLarge => order = 0,
                listed => targets = Some(Targets::Listed(TargetList::new(listed?, true))),
            }
        }
        let targets = match targets {
            Some(targets) => targets,
            None => Targets::Listed(TargetList::new(list_targets(model, budget)?, order > 0)),
        };
        let bias = model.game().bias().of(Player::Blue) as usize;
        Ok(Self {
            order,
            bias,
            is_small_and_biased: bias > 1 && order <= tuning.small_order,
            weights: Weights::new(bias),
            targets,
            forbidden,
            span: span(model.game().board(), order).filter(|_| tuning.drop_finished),
            tuning,
        })
    }

    /// Whether a tree or a disconnected graph is forbidden.
    pub(crate) fn is_sparse(&self) -> bool {
        let forbidden = &self.forbidden;
        forbidden.keeps_sparse() || forbidden.is_plain() && !forbidden.is_connected()
    }

    /// The ends of `cells`, if symmetry is used.
    pub(crate) fn vertices_of(&self, cells: Mask<W>) -> u64 {
        if self.order > 0 {
            vertices_of(cells)
        } else {
            0
        }
    }
}
