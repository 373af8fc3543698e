//! Checks an invariant: after any move inside a state or between two, Blue gets back to a state.

use itertools::iproduct;
use rustc_hash::FxHashSet;

use super::large;
use super::patterns::{Patterns, follow, order_of};
use crate::certificate::{Case, CellNumber, Component, Density, Invariant, StatedSet};
use crate::check::flaw::{Checked, Flaw, require};
use crate::check::graph::{Rows, edge, ends, rows_of};

/// Gives Blue's claims in each case.
pub(super) fn check(invariant: &Invariant, patterns: &Patterns) -> Checked<Vec<StatedSet>> {
    let Invariant { rate, states, .. } = invariant;
    require(rate.vertices > 0, Flaw::ZeroRate)?;
    require(
        large::check(&invariant.large, patterns)? <= *rate,
        Flaw::ManyCopies,
    )?;
    require(
        states.first().is_some_and(|first| first.order == 1),
        Flaw::NotTheStart,
    )?;
    for state in states {
        patterns.effort.start_record()?;
        require(
            order_of(state.order, &[&state.red, &state.free])? > 0,
            Flaw::OffBoard,
        )?;
        let copies = patterns.copies(&state.red, false)?;
        require(Density::new(copies, state.order) <= *rate, Flaw::ManyCopies)?;
    }
    let (mut replies, mut answered) = (Vec::new(), FxHashSet::default());
    for case in &invariant.cases {
        patterns.effort.start_record()?;
        replies.push(reply(case, states, patterns)?);
        answered.insert((case.state, case.other, case.cell));
    }
    // Only an illegal move needs no case.
    let require_case = |key @ (_, _, cell), red: &Rows| {
        require(
            answered.contains(&key) || patterns.bars(red, cell)?,
            Flaw::Unanswered(cell),
        )
    };
    for (i, state) in (0..).zip(states) {
        patterns.effort.start_record()?;
        patterns.effort.spend(states.len())?;
        let red = rows_of(&state.red);
        (state.free.iter()).try_for_each(|cell| require_case((i, None, cell), &red))?;
        for (j, other) in (0..).zip(states) {
            if state.order + other.order <= invariant.large.order {
                let red = rows_of(&beside(state, other).red);
                between(state, other)
                    .try_for_each(|cell| require_case((i, Some(j), cell), &red))?;
            }
        }
    }
    Ok(replies)
}

fn between(state: &Component, other: &Component) -> impl Iterator<Item = CellNumber> {
    let (first, second) = (state.order as usize, other.order as usize);
    iproduct!(0..first, first..first + second).map(|(u, v)| edge(u, v))
}

/// Two states side by side. Every edge between them may be free.
pub(crate) fn beside(state: &Component, other: &Component) -> Component {
    let shift = |(u, v): (usize, usize)| edge(u + state.order as usize, v + state.order as usize);
    let shifted = |edges: &StatedSet| edges.iter().map(ends).map(shift).collect();
    Component {
        order: state.order + other.order,
        red: &state.red | &shifted(&other.red),
        free: &(&state.free | &shifted(&other.free)) | &between(state, other).collect(),
    }
}

/// What Blue must claim to reach the cited state. An edge that is illegal now stays so.
fn reply(case: &Case, states: &[Component], patterns: &Patterns) -> Checked<StatedSet> {
    let state = |index: u32| states.get(index as usize).ok_or(Flaw::WrongKind);
    let mut before = state(case.state)?.clone();
    if let Some(other) = case.other.map(state).transpose()? {
        order_of(before.order + other.order, &[])?;
        before = beside(&before, other);
    }
    let (red, (next, back)) = (
        before.red.with(case.cell),
        follow(&case.next, states, before.order as usize)?,
    );
    require(
        next.order == before.order && back.set(&next.red) == red,
        Flaw::OtherPosition,
    )?;
    let (rows, mut claims) = (rows_of(&red), StatedSet::default());
    for cell in (&before.free.without(case.cell) - &back.set(&next.free)).iter() {
        if !patterns.bars(&rows, cell)? {
            claims.insert(cell);
        }
    }
    require(claims.len() <= patterns.bias as usize, Flaw::LongReply)?;
    Ok(claims)
}
