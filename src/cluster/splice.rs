//! Joins the steps of the results and the opening moves into one proof.

use std::collections::BTreeMap;
use std::fs::File;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::minimax::{Minimax, favoured};
use crate::bounds::{Bounds, Verdict};
use crate::budget::Budget;
use crate::certificate::{self as cert, Citation, Id, NodeReason, Reader, Record};
use crate::error::{Error, Result};

use crate::game::orbits::symmetries;
use crate::graph::Permutation;
use crate::solve::{Goal, Proof};
use crate::spec::{Cell, Player};

pub(super) fn open_result(path: &Path) -> Result<File> {
    File::open(path).map_err(|e| Error::bad_input(format_args!("cannot be read: {e}")))
}

/// Writes one game of the merged certificate.
pub(super) struct Splicer<'a> {
    pub(super) minimax: &'a mut Minimax,
    pub(super) files: &'a [PathBuf],
    pub(super) proof: &'a mut Proof,
    pub(super) budget: &'a Budget,
    /// For each game of a result that has been copied, the new number of its first step.
    pub(super) copied: BTreeMap<(usize, usize), u32>,
    pub(super) proved: FxHashMap<(usize, Player), Id<cert::Node>>,
}

impl Splicer<'_> {
    fn prove(&mut self, id: usize, verdict: Verdict) -> Result<Id<cert::Node>> {
        let key = (id, favoured(verdict));
        if let Some(&step) = self.proved.get(&key) {
            return Ok(step);
        }
        let tree = &self.minimax.tree;
        let step = if tree.is_evident(id, Goal::Threshold(verdict.threshold())) {
            let position = &tree.nodes[id].position;
            self.proof.out.add(tree.model.settled(position, verdict))?
        } else if let Some(&(file, game, step)) = self.minimax.sources.get(&key) {
            Id::new(self.copy(file, game)? + step)
        } else {
            self.prove_by_moves(id, verdict)?
        };
        self.proved.insert(key, step);
        Ok(step)
    }

    fn prove_by_moves(&mut self, id: usize, verdict: Verdict) -> Result<Id<cert::Node>> {
        let (tree, bound) = (&self.minimax.tree, verdict);
        let (model, position) = (tree.model.clone(), tree.nodes[id].position);
        let n = model.vertices().unwrap_or(0);
        let permutation = |images: &Permutation| cert::Permutation::new(&images[..n]);
        let holds =
            |next: usize| self.minimax.bounds[next].with(bound) == self.minimax.bounds[next];
        let is_choice = position.mover == favoured(bound);
        let wanted = (tree.nodes[id].branches.iter())
            .filter(|branch| holds(branch.next))
            .take(if is_choice { 1 } else { usize::MAX })
            .map(|branch| (branch.step, branch.next, permutation(&branch.relabelling)));
        let mut branches = Vec::new();
        for (step, next, permutation) in wanted.collect_vec() {
            let node = self.prove(next, verdict)?;
            branches.push(cert::Branch {
                cell: step.cell().map(Cell::index),
                next: Some(Citation { node, permutation }),
            });
        }
        let symmetries = (!is_choice).then(|| symmetries(&model, &position));
        let symmetries = symmetries.iter().flatten().map(permutation).collect();
        self.proof.out.add(cert::Node {
            state: model.state(&position),
            bound,
            reason: NodeReason::Moves {
                symmetries,
                branches,
            },
        })
    }

    /// Copies all the steps of one game in a result, once.
    fn copy(&mut self, file: usize, game: usize) -> Result<u32> {
        if let Some(&first) = self.copied.get(&(file, game)) {
            return Ok(first);
        }
        let path = &self.files[file];
        let named = |error: Error| error.at(path.display());
        let mut reader = open_result(path).and_then(Reader::new).map_err(named)?;
        let (mut games, mut was, mut first) = (0, 0, 0);
        while let Some(record) = reader.next().map_err(named)? {
            match record {
                Record::Game(_) => games += 1,
                Record::Step(step) if games == game + 1 => {
                    self.budget.check()?;
                    first = self.proof.out.copy(&step, was)? - was;
                    was += 1;
                }
                _ => {}
            }
        }
        self.copied.insert((file, game), first);
        Ok(first)
    }

    pub(super) fn claim_bounds(&mut self) -> Result<()> {
        self.proof.game(self.minimax.tree.model.game())?;
        let Bounds { lower, upper } = self.minimax.bounds[0];
        let upper = upper.map(|upper| Verdict::Below(upper + 1));
        for verdict in upper.into_iter().chain([Verdict::AtLeast(lower)]) {
            let step = self.prove(0, verdict)?;
            self.proof.claim(step, verdict)?;
        }
        Ok(())
    }
}
