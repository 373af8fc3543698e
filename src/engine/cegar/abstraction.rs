//! Blue's abstraction as an incremental SAT problem.
//!
//! Each cell has two variables, `held` and `claim`. Each plan is a clause, "some
//! cell of its zone is held or claimed", and a counter bounds the claims. A position
//! assumes that its free cells are not held. A model is a candidate reply; if there
//! is none, the failed assumptions are the zone that Red needs.

use crate::budget::Budget;
use crate::cells::Mask;
use crate::error::Halt;
use crate::formula::{ClauseSink, Lit};
use crate::sat::{Backend, Sat};

/// What an abstraction says of a position.
pub(crate) enum Proposal<const W: usize> {
    /// These claims touch every plan.
    Reply(Mask<W>),
    /// No reply does, as long as Blue holds nothing of this zone.
    Unstoppable(Mask<W>),
}

#[derive(Clone, Copy)]
struct CellVariables {
    cell: usize,
    held: Lit,
    claim: Lit,
}

pub(crate) struct SatBlock<const W: usize> {
    sat: Sat,
    /// A cell gets its variables when a plan first uses it.
    variables: Vec<CellVariables>,
    known: Mask<W>,
    /// A sequential counter that grows with `variables`: entry `j` is implied by more than `j` claims.
    counter: Vec<Option<Lit>>,
}

impl<const W: usize> SatBlock<W> {
    pub(crate) fn new(claims: usize) -> Self {
        Self {
            sat: Sat::new(Backend::Varisat),
            variables: Vec::new(),
            known: Mask::EMPTY,
            counter: vec![None; claims],
        }
    }

    fn add_cell(&mut self, cell: usize) {
        let (held, claim) = (self.sat.new_var().positive(), self.sat.new_var().positive());
        self.variables.push(CellVariables { cell, held, claim });
        match self.counter.last() {
            Some(&Some(full)) => self.sat.add_clause(&[!full, !claim]),
            Some(None) => {}
            None => self.sat.add_clause(&[!claim]),
        }
        for j in (0..self.counter.len().min(self.variables.len())).rev() {
            let more = self.sat.new_var().positive();
            if let Some(already) = self.counter[j].replace(more) {
                self.sat.add_clause(&[!already, more]);
            }
            match j.checked_sub(1).and_then(|fewer| self.counter[fewer]) {
                Some(fewer) => self.sat.add_clause(&[!claim, !fewer, more]),
                None => self.sat.add_clause(&[!claim, more]),
            }
        }
    }

    fn add_plan(&mut self, zone: Mask<W>) {
        (zone - self.known)
            .iter()
            .for_each(|cell| self.add_cell(cell));
        self.known |= zone;
        let used = self.variables.iter().filter(|v| zone.contains(v.cell));
        let clause: Vec<Lit> = used.flat_map(|v| [v.held, v.claim]).collect();
        self.sat.add_clause(&clause);
    }

    /// A reply that touches all of `zones`, none of which `blue` touches. A zone
    /// joins the problem only once a candidate has missed it.
    pub(crate) fn propose(
        &mut self,
        blue: Mask<W>,
        zones: impl Iterator<Item = Mask<W>> + Clone,
        budget: &Budget,
    ) -> Result<Proposal<W>, Halt> {
        loop {
            let free = self.variables.iter().filter(|v| !blue.contains(v.cell));
            let assumptions: Vec<Lit> = free.clone().map(|v| !v.held).collect();
            if !self.sat.solve(&assumptions, budget)? {
                let core = self.sat.core(budget)?;
                let failed = free.filter(|v| core.contains(&!v.held));
                return Ok(Proposal::Unstoppable(failed.map(|v| v.cell).collect()));
            }
            let claimed = free.filter(|v| self.sat.value(v.claim));
            let reply = claimed.map(|v| v.cell).collect();
            let missed = zones.clone().filter(|zone| !zone.meets(&reply));
            match missed.min_by_key(Mask::len) {
                Some(missed) => self.add_plan(missed),
                None => return Ok(Proposal::Reply(reply)),
            }
        }
    }
}
