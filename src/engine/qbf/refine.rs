//! Counterexample-guided refinement of one abstraction per quantifier block.
//!
//! Each block's SAT solver proposes a candidate, the blocks inside decide it, and the reason for
//! its failure refines the solver. That loop is RAReQS's (Janota, Klieber, Marques-Silva and
//! Clarke, *Solving QBF with Counterexample Guided Refinement*, SAT 2012), which refines by adding
//! a copy of the formula. Here a refinement is one clause over parts of clauses, as in clausal
//! abstraction (Rabe and Tentrup, *CAQE: A Certifying QBF Solver*, FMCAD 2015; Janota and
//! Marques-Silva, *Solving QBF by Clause Selection*, IJCAI 2015).
//!
//! The recursion is written as a loop over levels, because a formula may have more blocks than a
//! stack has room for.

use rustc_hash::FxHashMap;

use super::exists::Exists;
use super::forall::Forall;
use super::images::{Image, Images};
use super::matrix::{Assignment, Level, Matrix, PartId};
use super::order::MoveOrder;
use super::plan::Planner;
use super::strategy::Record;
use super::symmetry::Symmetry;
use crate::budget::Budget;
use crate::engine::tuning::QbfTuning;
use crate::error::Halt;
use crate::formula::{GameQbf, Lit, Qbf};
use crate::sat::Backend;

pub(crate) struct QbfAnswer {
    pub is_true: bool,
    /// A winning move for the outermost block, or nothing if its owner loses.
    pub witness: Vec<Lit>,
    pub lemmas: u64,
    /// The candidates that the image of a lemma decided.
    pub images: u64,
}

/// A strategy cannot be read off images, since a symmetry does not map clauses to clauses.
pub(super) enum Extra<'a> {
    Nothing,
    Record(&'a mut Record),
    Game(&'a GameQbf, Option<&'a Symmetry>),
}

pub(super) fn solve(
    qbf: &Qbf,
    tuning: QbfTuning,
    backend: Backend,
    extra: Extra,
    budget: &Budget,
) -> Result<QbfAnswer, Halt> {
    let mut matrix = Matrix::new(qbf, budget)?;
    let copies = tuning.look_ahead_copies.saturating_mul(qbf.clauses.len());
    let mut look_ahead = tuning.look_ahead_clauses.min(copies) / matrix.blocks.len();
    let (mut record, mut images, mut order) = (None, FxHashMap::default(), None);
    match extra {
        Extra::Nothing => {}
        Extra::Record(wanted) => record = Some(wanted),
        Extra::Game(game, symmetry) => {
            // Lemmas about states are so short that looking ahead costs more than it saves.
            look_ahead = 0;
            if let Some(symmetry) = symmetry {
                let states = game.states.iter();
                images.extend(states.map(|state| Images::new(state, symmetry, &mut matrix)));
            }
            let play = game.play.as_ref().filter(|_| tuning.order_moves);
            order = play.map(|play| MoveOrder::new(play, tuning.weight_base, &matrix));
        }
    }
    let mut run = Run {
        matrix: &matrix,
        assignment: Assignment::new(qbf.prefix.variables()),
        planner: Planner::new(&matrix),
        exists: Vec::new(),
        forall: Vec::new(),
        images,
        recalled: 0,
        order,
        tuning,
        look_ahead,
        backend,
        record,
        budget,
    };
    let (mut level, mut lemmas) = (0, 0);
    let is_true = loop {
        budget.check()?;
        match run.visit(level)? {
            Next::Inwards => {
                level += 1;
                run.enter(level)?;
            }
            Next::Refined(outer) => {
                level = outer;
                lemmas += 1;
                budget.add_work(0, 1);
            }
            Next::Done(is_true) => break is_true,
        }
    };
    let owner_wins = is_true == matrix.is_existential(0);
    let outermost = matrix.blocks[0].vars.iter().filter(|_| owner_wins);
    let witness = outermost.map(|&var| run.assignment.true_literal(var));
    Ok(QbfAnswer {
        is_true,
        witness: witness.collect(),
        lemmas,
        images: run.recalled,
    })
}

enum Next {
    /// The block has a candidate, for the next block to answer.
    Inwards,
    /// This level has a new lemma, and must choose again.
    Refined(Level),
    Done(bool),
}

struct Run<'a> {
    matrix: &'a Matrix,
    assignment: Assignment,
    planner: Planner<'a>,
    /// The blocks reached so far. They alternate, so level `l` is at `l / 2` in its list.
    exists: Vec<Exists>,
    forall: Vec<Forall>,
    /// For the existential blocks that end in a state of a symmetric game.
    images: FxHashMap<Level, Images<'a>>,
    recalled: u64,
    order: Option<MoveOrder<'a>>,
    tuning: QbfTuning,
    /// The clauses of inner blocks that an existential block may hold.
    look_ahead: usize,
    backend: Backend,
    /// Where a strategy is wanted, every plan and lemma goes here too.
    record: Option<&'a mut Record>,
    budget: &'a Budget,
}

impl Run<'_> {
    fn new_exists(&self, level: Level) -> Result<Exists, Halt> {
        Exists::new(
            self.matrix,
            level,
            self.look_ahead,
            self.backend,
            self.budget,
        )
    }

    /// Empties a solver that its lemmas have made slow, where they can be found again as images.
    /// This happens only as the block is entered, so each stay in it still comes to an end.
    fn enter(&mut self, level: Level) -> Result<(), Halt> {
        let (place, most) = (level / 2, self.tuning.most_lemmas);
        if let Some(order) = &mut self.order {
            order.enter(level);
        }
        if self.matrix.is_existential(level) {
            let is_full = |block: &Exists| block.lemmas > most;
            if self.images.contains_key(&level) && self.exists.get(place).is_some_and(is_full) {
                self.exists[place] = self.new_exists(level)?;
            }
        } else {
            let is_full = |block: &Forall| block.plans > most;
            if !self.images.is_empty() && self.forall.get(place).is_some_and(is_full) {
                self.forall[place] = Forall::new(level, self.backend);
            }
        }
        Ok(())
    }

    fn visit(&mut self, level: Level) -> Result<Next, Halt> {
        match self.matrix.is_existential(level) {
            true => self.visit_exists(level),
            false => self.visit_forall(level),
        }
    }

    fn visit_exists(&mut self, level: Level) -> Result<Next, Halt> {
        let (matrix, budget) = (self.matrix, self.budget);
        if self.exists.len() == level / 2 {
            self.exists.push(self.new_exists(level)?);
        }
        if let Some(clause) = self.exists[level / 2].choose(&mut self.assignment, budget)? {
            let clause = self.shrunk(level, clause)?;
            return Ok(self.refuted(level, clause));
        } else if level + 1 == matrix.blocks.len() {
            return Ok(self.won(level, Vec::new()));
        }
        // An image costs less than a better candidate, so it is sought first.
        let next = self.recall(level);
        if let (Next::Inwards, Some(order)) = (&next, &mut self.order) {
            let block = &mut self.exists[level / 2];
            let propose = |wishes: &[Lit], assignment: &mut Assignment| {
                block.propose(matrix, wishes, assignment, budget)
            };
            if order.improve(level, &mut self.assignment, propose)? {
                return Ok(self.recall(level));
            }
        }
        Ok(next)
    }

    fn visit_forall(&mut self, level: Level) -> Result<Next, Halt> {
        let (matrix, budget) = (self.matrix, self.budget);
        if self.forall.len() == level / 2 {
            self.forall.push(Forall::new(level, self.backend));
        }
        let block = &mut self.forall[level / 2];
        let Some(plan) = block.choose(matrix, &mut self.assignment, budget)? else {
            if let Some(order) = &mut self.order {
                let propose = |wishes: &[Lit], assignment: &mut Assignment| {
                    block.propose(wishes, assignment, budget)
                };
                order.improve(level, &mut self.assignment, propose)?;
            }
            return Ok(Next::Inwards);
        };
        let Some(outer) = level.checked_sub(1) else {
            return Ok(Next::Done(true));
        };
        if let Some(images) = self.images.get_mut(&outer) {
            images.store_plan(&plan, matrix, &self.assignment);
        }
        Ok(self.won(outer, plan))
    }

    /// Decides an existential block's candidate by the image of a lemma, if there is one.
    fn recall(&mut self, level: Level) -> Next {
        let images = self.images.get_mut(&level);
        let image = images.and_then(|images| images.find(&self.assignment));
        self.recalled += u64::from(image.is_some());
        match image {
            None => Next::Inwards,
            Some(Image::Plan(plan)) => self.won(level, plan),
            Some(Image::Clause(clause)) => {
                self.exists[level / 2].learn(self.matrix, &clause);
                Next::Refined(level)
            }
        }
    }

    /// Drops literals from the clause that refutes a block, while images refute each move that
    /// this allows. The block's solver still implies the clause, which then fits more candidates.
    fn shrunk(&mut self, level: Level, mut clause: Vec<Lit>) -> Result<Vec<Lit>, Halt> {
        let Some(images) = self.images.get(&self.matrix.home(&clause)) else {
            return Ok(clause);
        };
        let (mut optional, mut failures) = (clause.clone(), 0);
        optional.retain(|&lit| images.varies_in_class(lit));
        for lit in optional {
            if failures == self.tuning.most_shrink_failures {
                break;
            }
            let mut rest = clause.clone();
            rest.retain(|&other| other != lit);
            if rest.len() < clause.len() {
                match self.refutation_within(level, &rest)? {
                    Some(shorter) => clause = shorter,
                    None => failures += 1,
                }
            }
        }
        Ok(clause)
    }

    fn refutation_within(
        &mut self,
        level: Level,
        clause: &[Lit],
    ) -> Result<Option<Vec<Lit>>, Halt> {
        let block = &mut self.exists[level / 2];
        loop {
            self.budget.check()?;
            let refutation = block.choose_against(clause, &mut self.assignment, self.budget)?;
            let images = self.images.get_mut(&level).filter(|_| refutation.is_none());
            match images.and_then(|images| images.find(&self.assignment)) {
                Some(Image::Clause(image)) => block.learn(self.matrix, &image),
                _ => return Ok(refutation),
            }
        }
    }

    /// An existential block has no move. The clause goes to the last block that could satisfy it.
    fn refuted(&mut self, level: Level, mut clause: Vec<Lit>) -> Next {
        let matrix = self.matrix;
        if let Some(record) = &mut self.record {
            record.lemma(&clause);
        }
        let home = matrix.home(&clause);
        if home == level {
            return Next::Done(false);
        }
        clause.retain(|lit| matrix.level(lit.var()) <= home);
        if let Some(images) = self.images.get_mut(&home) {
            images.store_clause(&clause);
        }
        self.exists[home / 2].learn(matrix, &clause);
        Next::Refined(home)
    }

    /// An existential block's move wins, given the plan. The block before it must try another.
    fn won(&mut self, level: Level, plan: Vec<PartId>) -> Next {
        let Some(outer) = level.checked_sub(1) else {
            return Next::Done(true);
        };
        let plan = self.planner.pass_outwards(level, plan, &self.assignment);
        if let Some(record) = &mut self.record {
            record.plan(level, &plan, &self.planner.pins);
        }
        self.forall[outer / 2].add_plan(self.matrix, &plan);
        Next::Refined(outer)
    }
}
