//! A family of sets of cells: the targets of a game, or its forbidden sets.

use std::ops::ControlFlow::{self, Break, Continue};

use itertools::Itertools;

use super::cell_set::{CellSet, cells_of};
use super::copies::Copies;
use super::set_table::SetTable;
use super::sets::Sets;
use super::visitor::Detail::{self, Cells, Existence};
use super::visitor::{POLL_PERIOD, Visitor};
use crate::bounds::Score;
use crate::budget::{Budget, PollCounter};
use crate::error::{Error, Halt, Result};
use crate::graph::rows_of;
use crate::spec::Cell;

/// Answers questions about its members by local search, so it may have billions of them.
pub(crate) struct Family(Members);

enum Members {
    Copies(Copies),
    Listed(SetTable),
}

impl Family {
    pub(super) fn copies(copies: Copies) -> Self {
        Self(Members::Copies(copies))
    }

    pub(super) fn listed(sets: Sets, cells: usize) -> Self {
        Self(Members::Listed(SetTable::new(sets, cells)))
    }

    /// Whether there is no member at all. On a graph board that means none in K_n.
    pub fn is_empty(&self) -> bool {
        match &self.0 {
            Members::Copies(copies) => copies.is_empty(),
            Members::Listed(table) => table.is_empty(),
        }
    }

    /// Whether `cell`, with cells of `held`, makes a member. `held` may hold `cell` or not.
    pub fn try_completes(
        &self,
        held: &CellSet,
        cell: Cell,
        poll: &mut PollCounter,
    ) -> Result<bool, Halt> {
        Ok(try_count(1, poll, |visit| self.through(held, cell, Existence, visit))? > 0)
    }

    /// A member made of `cell` and cells of `held`, sorted.
    pub fn member_through(
        &self,
        held: &CellSet,
        cell: Cell,
        poll: &mut PollCounter,
    ) -> Result<Option<Vec<Cell>>, Halt> {
        first(poll, |visit| self.through(held, cell, Cells, visit))
    }

    /// The number of members made of `cell` and cells of `held`.
    pub fn try_count_through(
        &self,
        held: &CellSet,
        cell: Cell,
        poll: &mut PollCounter,
    ) -> Result<Score, Halt> {
        if let Members::Copies(copies) = &self.0
            && copies.has_only_motifs()
        {
            poll.step()?;
            return copies.count_through(&rows_of(held.with(cell.index())), cell, poll);
        }
        try_count(Score::MAX, poll, |visit| {
            self.through(held, cell, Existence, visit)
        })
    }

    /// Whether `set` holds a member.
    pub fn try_any_within(&self, set: &CellSet, poll: &mut PollCounter) -> Result<bool, Halt> {
        Ok(try_count(1, poll, |visit| self.within(set, Existence, visit))? > 0)
    }

    /// A member inside `set`, sorted.
    pub fn member_within(
        &self,
        set: &CellSet,
        poll: &mut PollCounter,
    ) -> Result<Option<Vec<Cell>>, Halt> {
        first(poll, |visit| self.within(set, Cells, visit))
    }

    /// Whether a search of `set` ends within `steps`: for one member, or else for all of them.
    pub(super) fn is_searchable(
        &self,
        set: &CellSet,
        one_is_enough: bool,
        mut steps: u32,
        poll: &mut PollCounter,
    ) -> Result<bool, Halt> {
        try_count(Score::MAX, poll, |visit| {
            self.within(set, Cells, &mut |member| {
                visit(member)?;
                steps =
                    steps.saturating_sub(member.map_or(POLL_PERIOD, |cells| cells.len() as u32));
                let is_done = steps == 0 || one_is_enough && member.is_some();
                go_on_if(!is_done)
            })
        })?;
        Ok(steps > 0)
    }

    /// The number of members inside `set`.
    pub fn try_count(&self, set: &CellSet, poll: &mut PollCounter) -> Result<Score, Halt> {
        try_count(Score::MAX, poll, |visit| self.within(set, Existence, visit))
    }

    /// A lower bound on that number, which needs no search.
    pub fn fewest(&self, set: &CellSet) -> Score {
        match &self.0 {
            Members::Copies(copies) => copies.fewest(&rows_of(*set)),
            Members::Listed(_) => 0,
        }
    }

    /// The number itself, or an error of kind `TooLarge` as soon as it must be above `limit`.
    pub fn count_up_to(&self, set: &CellSet, limit: Score, budget: &Budget) -> Result<Score> {
        let mut count = self.fewest(set);
        if count <= limit {
            let poll = &mut PollCounter::new(budget);
            count = try_count(limit.saturating_add(1), poll, |visit| {
                self.within(set, Existence, visit)
            })?;
        }
        if count > limit {
            return Err(Error::too_large(format_args!(
                "the game has too many targets or forbidden sets to list: the limit is {limit}"
            )));
        }
        Ok(count)
    }

    /// The members inside `set`, each sorted. Past `limit` it refuses before storing any.
    pub fn list(&self, set: &CellSet, limit: usize, budget: &Budget) -> Result<Vec<Vec<Cell>>> {
        let count = self.count_up_to(set, limit as Score, budget)?;
        let mut members = Vec::with_capacity(count as usize);
        self.try_for_each(set, budget, |member| {
            members.push(sorted(member));
            Ok(())
        })?;
        Ok(members)
    }

    /// Shows each member inside `set`, with its cells in no particular order.
    pub fn try_for_each(
        &self,
        set: &CellSet,
        budget: &Budget,
        mut visit: impl FnMut(&[Cell]) -> Result<()>,
    ) -> Result<()> {
        let (mut outcome, mut calls) = (Ok(()), 0u32);
        let _ = self.within(set, Cells, &mut |member| {
            calls = calls.wrapping_add(1);
            outcome = member.map_or(Ok(()), &mut visit);
            if outcome.is_ok() && (member.is_none() || calls.is_multiple_of(1024)) {
                outcome = budget.check().map_err(Error::from);
            }
            go_on_if(outcome.is_ok())
        });
        outcome
    }

    fn through(
        &self,
        held: &CellSet,
        cell: Cell,
        detail: Detail,
        visit: &mut Visitor,
    ) -> ControlFlow<()> {
        match &self.0 {
            _ if self.is_empty() => Continue(()),
            Members::Copies(copies) => {
                let mut rows = rows_of(held.with(cell.index()));
                copies.through(&mut rows, cell, detail, visit)
            }
            Members::Listed(table) => table.through(held, cell, visit),
        }
    }

    fn within(&self, set: &CellSet, detail: Detail, visit: &mut Visitor) -> ControlFlow<()> {
        match &self.0 {
            _ if self.is_empty() => Continue(()),
            // Each copy is found through its first edge, which is then taken away.
            Members::Copies(copies) => {
                let mut rows = rows_of(*set);
                cells_of(set).try_for_each(|edge| {
                    copies.through(&mut rows, edge, detail, visit)?;
                    rows.toggle(edge.ends());
                    Continue(())
                })
            }
            Members::Listed(table) => table.within(set, visit),
        }
    }
}

fn go_on_if(condition: bool) -> ControlFlow<()> {
    if condition { Continue(()) } else { Break(()) }
}

fn sorted(member: &[Cell]) -> Vec<Cell> {
    member.iter().copied().sorted_unstable().collect()
}

fn first(
    poll: &mut PollCounter,
    search: impl FnOnce(&mut Visitor) -> ControlFlow<()>,
) -> Result<Option<Vec<Cell>>, Halt> {
    let mut found = None;
    try_count(1, poll, |visit| {
        search(&mut |member| {
            found = member.map(sorted);
            visit(member)
        })
    })?;
    Ok(found)
}

/// Counts the members that a search shows, up to `enough`.
fn try_count(
    enough: Score,
    poll: &mut PollCounter,
    search: impl FnOnce(&mut Visitor) -> ControlFlow<()>,
) -> Result<Score, Halt> {
    let (mut count, mut outcome) = (0, poll.step());
    outcome?;
    let _ = search(&mut |member| {
        count += Score::from(member.is_some());
        outcome = match member {
            Some(_) => poll.step(),
            None => poll.check(),
        };
        go_on_if(outcome.is_ok() && count < enough)
    });
    outcome.map(|()| count)
}
