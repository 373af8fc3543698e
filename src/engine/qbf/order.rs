//! The order in which a block of a game's formula tries its moves.
//!
//! A cell weighs as much as the live targets through it, and a target weighs less for each cell
//! that it lacks, as in the potential of Erdős and Selfridge. A move is only ever an assumption
//! for the block's SAT solver, whose failure teaches nothing, so no order can change an answer.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::matrix::{Assignment, Level, Matrix};
use crate::error::Halt;
use crate::formula::{Bit, Lit, Play};

pub(super) struct MoveOrder<'a> {
    play: &'a Play,
    /// What each missing cell divides a target's weight by.
    base: f32,
    /// The first turn of each block that has one.
    turns: FxHashMap<Level, usize>,
    /// For the blocks that have had a candidate since they were entered.
    rankings: FxHashMap<Level, Ranking>,
}

struct Ranking {
    /// Red has reached k, and a plan that claims no more holds in more states.
    stops: bool,
    /// Places in `Play::cells`, best first, without those that are refuted.
    cells: Vec<usize>,
}

impl<'a> MoveOrder<'a> {
    pub(super) fn new(play: &'a Play, base: f32, matrix: &Matrix) -> Self {
        let levels = play
            .turns
            .iter()
            .enumerate()
            .rev()
            .filter_map(|(turn, moves)| {
                let lit = moves.claims.iter().flatten().flatten().next()?;
                Some((matrix.level(lit.var()), turn))
            });
        MoveOrder {
            play,
            base,
            turns: levels.collect(),
            rankings: FxHashMap::default(),
        }
    }

    pub(super) fn enter(&mut self, level: Level) {
        self.rankings.remove(&level);
    }

    /// Swaps the block's candidate for the best one that its solver allows, and says if it may
    /// have changed. `propose` makes literals part of the candidate if the solver allows them.
    pub(super) fn improve(
        &mut self,
        level: Level,
        assignment: &mut Assignment,
        mut propose: impl FnMut(&[Lit], &mut Assignment) -> Result<bool, Halt>,
    ) -> Result<bool, Halt> {
        let Some(&turn) = self.turns.get(&level) else {
            return Ok(false);
        };
        let rank = || Ranking::new(self.play, turn, self.base, assignment);
        let ranking = self.rankings.entry(level).or_insert_with(rank);
        let moves = &self.play.turns[turn];
        if ranking.stops && propose(&moves.stop, assignment)? {
            return Ok(true);
        }
        let (mut wishes, mut next) = (Vec::new(), 0);
        for claim in &moves.claims {
            while let Some(&cell) = ranking.cells.get(next) {
                let granted = wishes.len();
                wishes.extend(&claim[cell]);
                let is_met = wishes.iter().all(|&lit| assignment.holds(lit));
                if is_met || propose(&wishes, assignment)? {
                    next += 1;
                    break;
                }
                wishes.truncate(granted);
                match next {
                    0 => drop(ranking.cells.remove(0)),
                    _ => next += 1,
                }
            }
        }
        Ok(!wishes.is_empty())
    }
}

impl Ranking {
    /// For the position that the assignment leads to before this turn.
    fn new(play: &Play, turn: usize, base: f32, assignment: &Assignment) -> Ranking {
        let holds = |bit: &Bit| match *bit {
            Bit::Known(value) => value,
            Bit::Lit(lit) => assignment.holds(lit),
        };
        let mut held = (play.start.each_ref()).map(|bits| bits.iter().map(holds).collect_vec());
        let is_free = |held: &[Vec<bool>; 2], cell: usize| !held[0][cell] && !held[1][cell];
        for moves in &play.turns[..turn] {
            for (lits, &cell) in
                (moves.claims.iter()).flat_map(|claim| claim.iter().zip(&play.cells))
            {
                if is_free(&held, cell) && lits.iter().all(|&lit| assignment.holds(lit)) {
                    held[moves.side][cell] = true;
                }
            }
        }
        let (mut weights, mut score) = (vec![0.0; held[0].len()], 0);
        for (side, targets) in play.targets.iter().enumerate() {
            let is_live = |target: &&Vec<usize>| target.iter().all(|&cell| !held[1 - side][cell]);
            for target in targets.iter().filter(is_live) {
                let missing = target.iter().filter(|&&cell| !held[side][cell]).count();
                score += u64::from(side == 0 && missing == 0);
                let weight = base.powi(-(missing as i32));
                target.iter().for_each(|&cell| weights[cell] += weight);
            }
        }
        let mut cells = (play.cells.iter().positions(|&cell| is_free(&held, cell))).collect_vec();
        cells.sort_by(|&a, &b| weights[play.cells[b]].total_cmp(&weights[play.cells[a]]));
        Ranking {
            stops: play.turns[turn].side == 0 && score >= play.k,
            cells,
        }
    }
}
