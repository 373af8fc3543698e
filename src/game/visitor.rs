//! How a search for the members of a family reports them, and how it is stopped.

use std::ops::ControlFlow;

use crate::spec::Cell;

pub(super) const POLL_PERIOD: u32 = 1 << 12;

/// What a visitor wants to know of each member.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Detail {
    Cells,
    /// Only that there is one, so it may be shown just some of the cells. Writing out the edges of
    /// a dense pattern costs far more than finding the copy.
    Existence,
}

/// A search shows its visitor each member once, with the cells in no particular order. Every
/// `POLL_PERIOD` steps it shows `None`, so that a long search without members can be stopped as well.
pub(super) type Visitor<'a> = dyn FnMut(Option<&[Cell]>) -> ControlFlow<()> + 'a;
