//! Gadgets and invariants as text. They are the certificate's steps, word for word.

use super::lines::{Lines, spaced};
use super::words::{self, cells};
use crate::certificate::{CellNumber, Cited, Density, Extension, Gadget, Invariant, Step};
use crate::error::Result;
use crate::graph::ends;

/// Any other step writes nothing.
pub(super) fn write(step: &Step, lines: &mut Lines) -> Result<()> {
    match step {
        Step::Gadget(step) if !step.stages.is_empty() => gadget(step, lines),
        Step::Invariant(step) => invariant(step, lines),
        _ => Ok(()),
    }
}

fn cell(cell: CellNumber) -> String {
    words::edges([ends(cell)])
}

fn citation(cited: &Cited) -> String {
    let images = cited.permutation.images().iter().map(|&v| v.into());
    format!("{} {}", words::vertices(images), cited.index + 1)
}

fn list<T>(
    heading: &str,
    items: &[T],
    line: impl Fn(&T) -> String,
    lines: &mut Lines,
) -> Result<()> {
    lines.line(format_args!("{heading} {}", items.len()))?;
    items.iter().try_for_each(|item| lines.line(line(item)))
}

fn gadget(gadget: &Gadget, lines: &mut Lines) -> Result<()> {
    let Density { copies, vertices } = gadget.rate;
    lines.line(format_args!("gadget {copies} {vertices} {}", gadget.edges))?;
    list(
        "stages",
        &gadget.stages,
        |stage| {
            let rule = stage.cell.map_or("score".to_owned(), |step| {
                format!(
                    "move {}{}",
                    cell(step),
                    spaced(stage.next.iter().map(citation))
                )
            });
            let (red, zone) = (cells(&stage.red), cells(&stage.zone));
            format!("{} {red} {zone} {} {rule}", stage.order, stage.spare)
        },
        lines,
    )
}

fn invariant(invariant: &Invariant, lines: &mut Lines) -> Result<()> {
    let (Density { copies, vertices }, large) = (invariant.rate, &invariant.large);
    let scope = if large.rooted { "rooted" } else { "total" };
    lines.line(format_args!(
        "invariant {copies} {vertices} {} {} {scope}",
        large.order, large.most
    ))?;
    list(
        "excluded",
        &large.excluded,
        |graph| {
            let rule = match graph.extension {
                Extension::Grow => "grow".to_owned(),
                Extension::Copy => "copy".to_owned(),
                Extension::Path(ends) => format!("path {}", cell(ends)),
            };
            let cited = spaced(graph.cited.iter().map(citation));
            format!("{} {} {rule}{cited}", graph.order, cells(&graph.edges))
        },
        lines,
    )?;
    list(
        "states",
        &invariant.states,
        |state| {
            format!(
                "{} {} {}",
                state.order,
                cells(&state.red),
                cells(&state.free)
            )
        },
        lines,
    )?;
    list(
        "answers",
        &invariant.cases,
        |case| {
            let (state, other) = (case.state + 1, case.other.map_or(0, |other| other + 1));
            format!(
                "{state} {other} {} {}",
                cell(case.cell),
                citation(&case.next)
            )
        },
        lines,
    )
}
