//! Checks a gadget: from each stage, Red finishes with enough copies for the vertices that he touched.

use super::patterns::{Patterns, follow, order_of};
use crate::certificate::{Density, Gadget, Stage};
use crate::check::blocking::require_unblockable;
use crate::check::flaw::{Checked, Flaw, require};
use crate::check::graph::ends;

pub(super) fn check(gadget: &Gadget, patterns: &Patterns) -> Checked {
    require(gadget.rate.vertices > 0 && gadget.edges > 0, Flaw::ZeroRate)?;
    for (place, stage) in gadget.stages.iter().enumerate() {
        patterns.effort.start_record()?;
        check_stage(stage, &gadget.stages[..place], gadget, patterns)?;
    }
    let starts = (gadget.stages.last()).map_or(gadget.rate.copies == 0, |start| start.order == 0);
    require(starts, Flaw::NotTheStart)
}

fn check_stage(stage: &Stage, earlier: &[Stage], gadget: &Gadget, patterns: &Patterns) -> Checked {
    let order = order_of(stage.order, &[&stage.red, &stage.zone])?;
    let Some(cell) = stage.cell else {
        require(patterns.is_legal(&stage.red)?, Flaw::ForbiddenArena)?;
        let is_sparse = stage.red.len() as u64 <= u64::from(gadget.edges) * order as u64;
        require(is_sparse, Flaw::ManyEdges)?;
        let copies = patterns.copies(&stage.red, false)?;
        let is_rich = order > 0 && Density::new(copies, stage.order) >= gadget.rate;
        return require(is_rich, Flaw::SmallGain);
    };
    let red = stage.red.with(cell);
    let grown = order_of(stage.order.max(ends(cell).1 as u32 + 1), &[&red])?;
    let is_free = |cell| stage.zone.contains(cell) || ends(cell).1 >= order;
    require(is_free(cell) && red != stage.red, Flaw::MoveOutsideZone)?;
    // Each claim of Blue's may cost him a clean vertex.
    let spent = u64::from(patterns.bias) + (grown - order) as u64;
    let mut zones = Vec::new();
    for cited in &stage.next {
        patterns.effort.spend(64)?;
        let (next, back) = follow(cited, earlier, grown)?;
        require(
            next.order as usize == grown && back.set(&next.red) == red,
            Flaw::OtherPosition,
        )?;
        require(
            u64::from(next.spare) + spent <= stage.spare.into(),
            Flaw::FewSpare,
        )?;
        zones.push(back.set(&next.zone));
    }
    require(
        zones.iter().flat_map(|zone| zone.iter()).all(is_free),
        Flaw::NotInside,
    )?;
    require_unblockable(&mut Vec::from_iter(&zones), patterns.bias, &patterns.effort)
}
