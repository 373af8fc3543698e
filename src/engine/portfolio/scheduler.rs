//! What `auto` runs: a *leader*, which is the engine that suits the game, and other *members*.
//!
//! No rule tells which games a simpler engine solves at once. So a question that takes the leader
//! long is also put to the members, in time slices that are a small share of the time spent.

use std::time::Duration;

use rustc_hash::FxHashMap;

use crate::bounds::{Score, Verdict};
use crate::budget::Budget;
use crate::certificate::{Id, Node, Step, Writer};
use crate::engine::decider::Decider;
use crate::engine::options::Engine;
use crate::error::{Error, ErrorKind, Halt, Result};
use crate::game::Position;

/// What a member's verdicts are worth.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Standing {
    /// It solves the game itself, and takes the lead if the game is too large for the leader.
    Equal,
    /// It solves a game that is no worse for Red, so only its upper bounds count.
    Relaxed,
    /// It solves a game that is no better for Red, so only its lower bounds count.
    Restricted,
}

impl Standing {
    fn counts(self, verdict: Verdict) -> bool {
        match verdict {
            Verdict::AtLeast(_) => self != Self::Relaxed,
            Verdict::Below(_) => self != Self::Restricted,
        }
    }
}

pub(super) struct Member {
    engine: Engine,
    /// None once it has given up.
    decider: Option<Box<dyn Decider>>,
    standing: Standing,
    /// As in [`PortfolioTuning`](crate::engine::tuning::PortfolioTuning).
    pace: [u16; 3],
    /// For the present question: the time slices that it has had, and the leader's time at which the next is due, if any is.
    slices: u32,
    due: Option<Duration>,
    /// What it has had of that time slice. A caller's own time slices may be shorter.
    used: Duration,
}

impl Member {
    pub(super) fn new(
        engine: Engine,
        decider: Box<dyn Decider>,
        standing: Standing,
        pace: [u16; 3],
    ) -> Self {
        Self {
            engine,
            decider: Some(decider),
            standing,
            pace,
            slices: 0,
            due: None,
            used: Duration::ZERO,
        }
    }

    /// The wait before its next time slice, and the length of that.
    fn next_slice(&self) -> [Duration; 2] {
        let [wait, length, growth] = self.pace;
        let factor = u32::from(growth).saturating_pow(self.slices);
        // The leader must get some time between two slices.
        [wait, length].map(|first| {
            Duration::from_millis((u64::from(first) * u64::from(factor)).max(self.slices.into()))
        })
    }

    fn start_question(&mut self) {
        (self.slices, self.used) = (0, Duration::ZERO);
        self.due = self.decider.is_some().then_some(self.next_slice()[0]);
    }

    /// Gives it one time slice. If the game is too large for it, it leaves the portfolio.
    fn run(&mut self, position: &Position, k: Score, budget: &Budget) -> Result<Option<Verdict>> {
        let slice = self.next_slice()[1];
        let (Some(decider), Some(due)) = (&mut self.decider, self.due) else {
            return Ok(None);
        };

        let started = budget.elapsed();
        let outcome = decider.decide(position, k, &budget.slice(slice.saturating_sub(self.used)));
        self.used += budget.elapsed() - started;
        match outcome {
            Ok(verdict) if self.standing.counts(verdict) => return Ok(Some(verdict)),
            Ok(_) => self.due = None,
            Err(error) if is_end_of_slice(&error, budget)? => {
                self.slices += 1;
                (self.due, self.used) = (Some(due + self.next_slice()[0]), Duration::ZERO);
            }
            Err(error) if error.kind() == ErrorKind::Failed => return Err(error),
            Err(_) => (self.decider, self.due) = (None, None),
        }
        Ok(None)
    }
}

/// Fails if it is the whole `budget` that has run out.
fn is_end_of_slice(error: &Error, budget: &Budget) -> Result<bool> {
    budget.check()?;
    Ok(error.halt() == Some(Halt::SliceEnd))
}

pub(super) struct Portfolio {
    engine: Engine,
    leader: Box<dyn Decider>,
    members: Vec<Member>,
    /// The question that is open, and the leader's time on it. It may be asked in many short calls.
    question: Option<(Position, Score)>,
    spent: Duration,
    /// The member that has given each verdict, since only that one can prove it.
    given: FxHashMap<Position, Vec<(Verdict, usize)>>,
    /// The engine of the last verdict.
    latest: Engine,
}

impl Portfolio {
    pub(super) fn new(engine: Engine, leader: Box<dyn Decider>, members: Vec<Member>) -> Self {
        Self {
            engine,
            leader,
            members,
            question: None,
            spent: Duration::ZERO,
            given: FxHashMap::default(),
            latest: engine,
        }
    }

    /// Has the leader do `work`, or a new leader if the game is too large for this one.
    fn lead<T>(&mut self, mut work: impl FnMut(&mut dyn Decider) -> Result<T>) -> Result<T> {
        let outcome = work(&mut *self.leader);
        let is_equal = |member: &&mut Member| member.standing == Standing::Equal;
        if matches!(&outcome, Err(error) if error.kind() == ErrorKind::TooLarge)
            && let Some(member) = self.members.iter_mut().find(is_equal)
            && let Some(decider) = member.decider.take()
        {
            (self.engine, self.leader, member.due) = (member.engine, decider, None);
            return work(&mut *self.leader);
        }
        outcome
    }

    /// The member that has shown `verdict` or more.
    fn member_for(
        &mut self,
        position: &Position,
        verdict: Verdict,
    ) -> Option<&mut Box<dyn Decider>> {
        let implies = |given| match (given, verdict) {
            (Verdict::AtLeast(given), Verdict::AtLeast(k)) => given >= k,
            (Verdict::Below(given), Verdict::Below(k)) => given <= k,
            _ => false,
        };
        let given = self.given.get(position)?;
        let &(_, place) = given.iter().find(|given| implies(given.0))?;
        self.members[place].decider.as_mut()
    }
}

impl Decider for Portfolio {
    fn decide(&mut self, position: &Position, k: Score, budget: &Budget) -> Result<Verdict> {
        // Work on a step budget must be the same in every run, and time slices go by the clock.
        if budget.has_step_budget() {
            return self.lead(|leader| leader.decide(position, k, budget));
        }
        if self.question.replace((*position, k)) != Some((*position, k)) {
            self.spent = Duration::ZERO;
            self.members.iter_mut().for_each(Member::start_question);
        }
        loop {
            for (place, member) in self.members.iter_mut().enumerate() {
                if member.due.is_some_and(|due| due <= self.spent)
                    && let Some(verdict) = member.run(position, k, budget)?
                {
                    let given = self.given.entry(*position).or_default();
                    given.push((verdict, place));
                    (self.latest, self.question) = (member.engine, None);
                    return Ok(verdict);
                }
            }
            // A halt would lose the leader's lists.
            self.prepare(budget)?;
            let started = budget.elapsed();
            let next = self.members.iter().filter_map(|member| member.due).min();
            let slice = next.map_or_else(
                || budget.clone(),
                |due| budget.slice(due.saturating_sub(self.spent)),
            );
            let outcome = self.lead(|leader| leader.decide(position, k, &slice));
            self.spent += budget.elapsed() - started;
            match outcome {
                Err(error) if next.is_some() && is_end_of_slice(&error, budget)? => {}
                outcome => {
                    self.latest = self.engine;
                    return outcome;
                }
            }
        }
    }

    fn engine(&self) -> Option<Engine> {
        Some(self.latest)
    }

    fn prepare(&mut self, budget: &Budget) -> Result<()> {
        self.lead(|leader| leader.prepare(budget))
    }

    fn can_prove(&self) -> bool {
        self.leader.can_prove()
    }

    fn prove(
        &mut self,
        position: &Position,
        verdict: Verdict,
        out: &mut Writer,
        budget: &Budget,
    ) -> Result<Id<Node>> {
        match self.member_for(position, verdict) {
            Some(member) => member.prove(position, verdict, out, budget),
            None => self.lead(|leader| leader.prove(position, verdict, out, budget)),
        }
    }

    fn save(
        &mut self,
        position: &Position,
        verdicts: &[Verdict],
        out: &mut Writer,
        budget: &Budget,
    ) -> Result<Vec<Id<Node>>> {
        let own = verdicts.iter().copied();
        let own: Vec<_> = own
            .filter(|&verdict| self.member_for(position, verdict).is_none())
            .collect();
        let saved = self.lead(|leader| leader.save(position, &own, out, budget))?;
        let node = |&verdict: &Verdict| match own.iter().position(|&other| other == verdict) {
            Some(place) => Ok(saved[place]),
            None => self.prove(position, verdict, out, budget),
        };
        verdicts.iter().map(node).collect()
    }

    fn restore(&mut self, number: u32, step: &Step, budget: &Budget) -> Result<()> {
        self.lead(|leader| leader.restore(number, step, budget))
    }

    fn stats(&self) -> Vec<(&'static str, u64)> {
        let mut stats = self.leader.stats();
        let members = self.members.iter().flat_map(|member| &member.decider);
        let counts = members.flat_map(|member| member.stats());
        for (name, count) in counts.filter(|stat| stat.1 > 0) {
            match stats.iter_mut().find(|stat| stat.0 == name) {
                Some(stat) => stat.1 += count,
                None => stats.push((name, count)),
            }
        }
        stats
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Model;
    use crate::spec::Game;

    /// Gives its answer at once, or without one works until it is stopped.
    struct Dummy(Option<Result<Verdict>>);

    impl Decider for Dummy {
        fn decide(&mut self, _: &Position, _: Score, budget: &Budget) -> Result<Verdict> {
            while self.0.is_none() {
                budget.check()?;
            }
            self.0.clone().unwrap()
        }

        fn stats(&self) -> Vec<(&'static str, u64)> {
            Vec::new()
        }
    }

    /// The member goes first, and each call is a tenth as long as its time slice.
    fn ask(leader: Dummy, member: Dummy, standing: Standing) -> Option<Result<Verdict>> {
        let game = Game::builder().n(3).progression(2).build().unwrap();
        let (start, budget) = (Model::new(&game).unwrap().start(), Budget::default());
        let member = Member::new(Engine::Search, Box::new(member), standing, [0, 20, 2]);
        let mut portfolio = Portfolio::new(Engine::Cegar, Box::new(leader), vec![member]);
        let call = |_| portfolio.decide(&start, 1, &budget.slice(Duration::from_millis(2)));
        (0..100)
            .map(call)
            .find(|answer| !answer.as_ref().is_err_and(|e| e.halt().is_some()))
    }

    #[test]
    fn what_a_member_says_counts_by_its_standing() {
        use Standing::*;
        let [wins, loses] = &[Verdict::AtLeast(1), Verdict::Below(1)].map(|v| Some(Ok(v)));
        let [broken, too_large] = &[Error::failed(""), Error::too_large("")].map(|e| Some(Err(e)));
        for (leader, member, standing, expected) in [
            // A slice that is longer than the caller's still ends.
            (loses, &None, Equal, loses),
            (&None, wins, Equal, wins),
            (loses, wins, Relaxed, loses),
            (&None, loses, Relaxed, loses),
            (wins, loses, Restricted, wins),
            (wins, too_large, Equal, wins),
            (wins, broken, Equal, broken),
        ] {
            let answer = ask(Dummy(leader.clone()), Dummy(member.clone()), standing);
            assert_eq!(answer, *expected);
        }
    }
}
