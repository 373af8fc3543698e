//! Targets and forbidden sets. All questions come down to one: which members pass through a
//! given cell and otherwise lie in a given set?

use std::rc::Rc;

use smallvec::SmallVec;

use super::effort::Effort;
use super::flaw::Checked;
use super::graph::{Rows, ends, rows_of, toggle};
use super::shape::{Sought, Visit};
use crate::certificate::{CellNumber, StatedSet};
use crate::spec::Pattern;

/// The cells of a listed set, in order.
pub(super) type Member = SmallVec<[u16; 8]>;

pub(super) struct Family {
    members: Members,
    effort: Rc<Effort>,
}

enum Members {
    /// The sets, and for each cell the places of those that hold it.
    Listed(Vec<Member>, Vec<Vec<u32>>),
    /// The copies of some patterns among this many vertices.
    Copies(Vec<Sought>, usize),
}

/// A set of cells, made ready for searches of a family's members in it.
#[derive(Clone)]
pub(super) struct Within<'a> {
    family: &'a Family,
    cells: StatedSet,
    rows: Rows,
}

impl Family {
    /// The sets differ, and their cells are below `cells`.
    pub(super) fn listed(sets: Vec<Member>, cells: usize, effort: &Rc<Effort>) -> Self {
        let mut through = vec![Vec::new(); cells];
        for (place, set) in sets.iter().enumerate() {
            set.iter()
                .for_each(|cell| through[usize::from(*cell)].push(place as u32));
        }
        let (members, effort) = (Members::Listed(sets, through), effort.clone());
        Self { members, effort }
    }

    pub(super) fn copies(patterns: &[Pattern], n: usize, effort: &Rc<Effort>) -> Checked<Self> {
        let shape = |pattern| Sought::new(pattern, n, effort).transpose();
        let shapes = patterns.iter().filter_map(shape).collect::<Checked<_>>()?;
        let (members, effort) = (Members::Copies(shapes, n), effort.clone());
        Ok(Self { members, effort })
    }

    pub(super) fn is_empty(&self) -> bool {
        match &self.members {
            Members::Listed(sets, _) => sets.is_empty(),
            Members::Copies(shapes, _) => shapes.is_empty(),
        }
    }

    pub(super) fn within(&self, cells: &StatedSet) -> Within<'_> {
        let rows = match &self.members {
            Members::Copies(shapes, _) if !shapes.is_empty() => rows_of(cells),
            _ => [0; 64],
        };
        Within {
            family: self,
            cells: cells.clone(),
            rows,
        }
    }

    /// Whether a member lies inside `cells`.
    pub(super) fn occurs_in(&self, cells: &StatedSet) -> Checked<bool> {
        Ok(!self.is_empty() && self.count_in(cells, 1)? > 0)
    }

    /// The number of members inside `cells`, or `enough` if that is less.
    pub(super) fn count_in(&self, cells: &StatedSet, enough: u64) -> Checked<u64> {
        let mut count = 0;
        self.within(&StatedSet::default())
            .any_new(cells, &mut |_| {
                count += 1;
                Ok(count >= enough)
            })?;
        Ok(count.min(enough))
    }
}

impl Within<'_> {
    /// Shows `visit` each member through `cell` whose other cells are in the set, once.
    pub(super) fn any_through(&self, cell: CellNumber, visit: Visit) -> Checked<bool> {
        let effort = &*self.family.effort;
        match &self.family.members {
            Members::Listed(sets, through) => {
                effort.spend(through[cell].len())?;
                let is_held = |other| other == cell || self.cells.contains(other);
                for set in through[cell].iter().map(|&place| &sets[place as usize]) {
                    let cells = set.iter().map(|&cell| CellNumber::from(cell));
                    if cells.clone().all(is_held) && visit(&cells.collect())? {
                        return Ok(true);
                    }
                }
            }
            Members::Copies(shapes, n) => {
                for (place, shape) in shapes.iter().enumerate() {
                    // An edge set that is a copy of several patterns belongs to the first.
                    let mut if_new = |copy: &StatedSet| {
                        effort.spend(8)?;
                        for earlier in &shapes[..place] {
                            let (graph, same) = (&rows_of(copy), &mut |c: &_| Ok(c == copy));
                            if earlier.any_through((graph, *n), ends(cell), effort, same)? {
                                return Ok(false);
                            }
                        }
                        visit(copy)
                    };
                    if shape.any_through((&self.rows, *n), ends(cell), effort, &mut if_new)? {
                        return Ok(true);
                    }
                }
            }
        }
        Ok(false)
    }

    /// Whether `cell` would complete a member.
    pub(super) fn completes(&self, cell: CellNumber) -> Checked<bool> {
        self.any_through(cell, &mut |_| Ok(true))
    }

    /// How many members `cell` would complete.
    pub(super) fn count_through(&self, cell: CellNumber) -> Checked<u64> {
        let mut count = 0;
        self.any_through(cell, &mut |_| {
            count += 1;
            Ok(false)
        })?;
        Ok(count)
    }

    /// Shows `visit` each member that adding the cells of `more` completes, once.
    pub(super) fn any_new(&mut self, more: &StatedSet, visit: Visit) -> Checked<bool> {
        let added = more - &self.cells;
        let (mut found, mut tried) = (false, 0);
        let before = self.cells.clone();
        for cell in added.iter() {
            found = self.any_through(cell, visit)?;
            if found {
                break;
            }
            self.cells.insert(cell);
            toggle(&mut self.rows, ends(cell));
            tried += 1;
        }
        for cell in added.iter().take(tried) {
            toggle(&mut self.rows, ends(cell));
        }
        self.cells = before;
        Ok(found)
    }

    /// Whether adding all of `more` completes no member.
    pub(super) fn admits(&mut self, more: &StatedSet) -> Checked<bool> {
        Ok(self.family.is_empty() || !self.any_new(more, &mut |_| Ok(true))?)
    }
}
