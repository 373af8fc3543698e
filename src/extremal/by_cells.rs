//! Extremal sets on any board, by Russian doll search: the best sets within ever longer
//! tails of the cells bound the search in the next.

use super::problem::{BestSet, Problem};
use crate::bounds::Score;
use crate::error::Result;
use crate::game::{CellSet, cells_of};
use crate::spec::Cell;

struct DollSearch<'a> {
    problem: &'a Problem<'a>,
    record: &'a mut BestSet,
    /// For each cell passed, the best count with no earlier cell.
    dolls: Vec<Score>,
    /// The best count in the current tail.
    best: Score,
}

pub(super) fn solve(problem: &Problem, record: &mut BestSet) -> Result<()> {
    let open = problem.allowed(&problem.kept, &problem.open)?;
    record.bounds.upper = Some(problem.count(&(problem.kept | open))?);
    let mut search = DollSearch {
        problem,
        record,
        dolls: vec![0; problem.model.game().board().numbered_cells()],
        best: problem.count(&problem.kept)?,
    };
    let mut tail = CellSet::EMPTY;
    for cell in (0..search.dolls.len()).rev().filter(|&c| open.contains(c)) {
        if problem.most > 0 {
            search.grow(problem.kept.with(cell), &tail)?;
        }
        search.dolls[cell] = search.best;
        tail.insert(cell);
    }
    Ok(())
}

impl DollSearch<'_> {
    fn grow(&mut self, held: CellSet, open: &CellSet) -> Result<()> {
        let problem = self.problem;
        let count = problem.count(&held)?;
        self.best = self.best.max(count);
        self.record.offer(held, count);
        if (held - problem.kept).len() == problem.most {
            return Ok(());
        }
        let mut open = problem.allowed(&held, open)?;
        for cell in cells_of(&open).map(Cell::index) {
            problem.budget.check()?;
            // A target either uses a cell chosen so far, or lies in a tail already solved.
            let in_tail = problem.count(&(problem.kept | open))?;
            let through_chosen = problem.count(&(held | open))? - in_tail;
            let reach = through_chosen + in_tail.min(self.dolls[cell]);
            if reach <= self.best || self.record.is_optimal() {
                break;
            }
            open.remove(cell);
            self.grow(held.with(cell), &open)?;
        }
        Ok(())
    }
}
