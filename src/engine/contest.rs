//! What `auto` runs: the engine that suits the game, and *rivals* that each get a little time.
//!
//! No rule tells which games a simpler engine solves at once. So a question that takes the leading
//! engine long is also put to the others, in legs that are a small share of the time spent.

use std::time::Duration;

use rustc_hash::FxHashMap;

use super::decider::Decider;
use super::options::Engine;
use crate::bounds::{Score, Verdict};
use crate::budget::Budget;
use crate::certificate::{Id, Node, Step, Writer};
use crate::error::{Error, ErrorKind, Halt, Result};
use crate::game::Position;

/// What a rival's verdicts are worth.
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

/// When a rival has its legs.
#[derive(Clone, Copy)]
pub(super) struct Pace {
    /// The leader's time on a question before the first leg.
    pub(super) wait: Duration,
    pub(super) leg: Duration,
    /// Each leg, and the wait before it, is longer than the last by this factor.
    pub(super) growth: u32,
}

pub(super) struct Rival {
    engine: Engine,
    /// None once it has failed.
    decider: Option<Box<dyn Decider>>,
    standing: Standing,
    first_pace: Pace,
    /// For the present question: the next leg, and the leader's time at which it is due, if any is.
    pace: Pace,
    due: Option<Duration>,
    /// What it has had of that leg. A caller's own legs may be shorter.
    used: Duration,
}

impl Rival {
    pub(super) fn new(
        engine: Engine,
        decider: Box<dyn Decider>,
        standing: Standing,
        pace: Pace,
    ) -> Self {
        Self {
            engine,
            decider: Some(decider),
            standing,
            first_pace: pace,
            pace,
            due: None,
            used: Duration::ZERO,
        }
    }

    fn start_question(&mut self) {
        (self.pace, self.used) = (self.first_pace, Duration::ZERO);
        self.due = self.decider.is_some().then_some(self.pace.wait);
    }

    /// Gives it one leg. Only the end of `budget` is an error.
    fn run(&mut self, position: &Position, k: Score, budget: &Budget) -> Result<Option<Verdict>> {
        let (Some(decider), Some(due)) = (&mut self.decider, self.due) else {
            return Ok(None);
        };
        let Pace { wait, leg, growth } = self.pace;
        let started = budget.elapsed();
        let outcome = decider.decide(position, k, &budget.leg(leg.saturating_sub(self.used)));
        self.used += budget.elapsed() - started;
        match outcome {
            Ok(verdict) if self.standing.counts(verdict) => return Ok(Some(verdict)),
            Ok(_) => self.due = None,
            Err(error) if is_end_of_leg(&error, budget)? => {
                (self.pace.wait, self.pace.leg) =
                    (wait.saturating_mul(growth), leg.saturating_mul(growth));
                (self.due, self.used) = (Some(due + self.pace.wait), Duration::ZERO);
            }
            Err(_) => (self.decider, self.due) = (None, None),
        }
        Ok(None)
    }
}

/// Fails if it is the whole `budget` that has run out.
fn is_end_of_leg(error: &Error, budget: &Budget) -> Result<bool> {
    budget.check()?;
    Ok(error.halt() == Some(Halt::Time))
}

pub(super) struct Contest {
    engine: Engine,
    leader: Box<dyn Decider>,
    rivals: Vec<Rival>,
    /// The question that is open, and the leader's time on it. It may be asked in many short calls.
    question: Option<(Position, Score)>,
    spent: Duration,
    /// The rival that has given each verdict, since only that one can prove it.
    given: FxHashMap<Position, Vec<(Verdict, usize)>>,
    /// The engine of the last verdict.
    latest: Engine,
}

impl Contest {
    pub(super) fn new(engine: Engine, leader: Box<dyn Decider>, rivals: Vec<Rival>) -> Self {
        Self {
            engine,
            leader,
            rivals,
            question: None,
            spent: Duration::ZERO,
            given: FxHashMap::default(),
            latest: engine,
        }
    }

    /// Has the leader do `work`, or a new leader if the game is too large for this one.
    fn lead<T>(&mut self, mut work: impl FnMut(&mut dyn Decider) -> Result<T>) -> Result<T> {
        let outcome = work(&mut *self.leader);
        if matches!(&outcome, Err(error) if error.kind() == ErrorKind::TooLarge)
            && let Some(rival) = self
                .rivals
                .iter_mut()
                .find(|rival| rival.standing == Standing::Equal)
            && let Some(decider) = rival.decider.take()
        {
            (self.engine, self.leader, rival.due) = (rival.engine, decider, None);
            return work(&mut *self.leader);
        }
        outcome
    }

    /// The rival that has shown `verdict` or more.
    fn rival_for(
        &mut self,
        position: &Position,
        verdict: Verdict,
    ) -> Option<&mut Box<dyn Decider>> {
        let implies = |given| match (given, verdict) {
            (Verdict::AtLeast(given), Verdict::AtLeast(k)) => given >= k,
            (Verdict::Below(given), Verdict::Below(k)) => given <= k,
            _ => false,
        };
        let &(_, place) = self
            .given
            .get(position)?
            .iter()
            .find(|given| implies(given.0))?;
        self.rivals[place].decider.as_mut()
    }
}

impl Decider for Contest {
    fn decide(&mut self, position: &Position, k: Score, budget: &Budget) -> Result<Verdict> {
        // Work that is rationed must be the same in every run, and legs go by the clock.
        if budget.is_rationed() {
            return self.lead(|leader| leader.decide(position, k, budget));
        }
        if self.question.replace((*position, k)) != Some((*position, k)) {
            self.spent = Duration::ZERO;
            self.rivals.iter_mut().for_each(Rival::start_question);
        }
        loop {
            for (place, rival) in self.rivals.iter_mut().enumerate() {
                if rival.due.is_some_and(|due| due <= self.spent)
                    && let Some(verdict) = rival.run(position, k, budget)?
                {
                    self.given
                        .entry(*position)
                        .or_default()
                        .push((verdict, place));
                    (self.latest, self.question) = (rival.engine, None);
                    return Ok(verdict);
                }
            }
            // A halt would lose the leader's lists.
            self.prepare(budget)?;
            let (started, next) = (
                budget.elapsed(),
                self.rivals.iter().filter_map(|rival| rival.due).min(),
            );
            let leg = next.map_or_else(
                || budget.clone(),
                |due| budget.leg(due.saturating_sub(self.spent)),
            );
            let outcome = self.lead(|leader| leader.decide(position, k, &leg));
            self.spent += budget.elapsed() - started;
            match outcome {
                Err(error) if next.is_some() && is_end_of_leg(&error, budget)? => {}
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
        match self.rival_for(position, verdict) {
            Some(rival) => rival.prove(position, verdict, out, budget),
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
            .filter(|&verdict| self.rival_for(position, verdict).is_none())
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
        let rivals = self
            .rivals
            .iter()
            .filter_map(|rival| rival.decider.as_ref());
        for (name, count) in rivals
            .flat_map(|rival| rival.stats())
            .filter(|stat| stat.1 > 0)
        {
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

    /// Gives its verdict at once, or without one works until it is stopped.
    struct Dummy(Option<Verdict>);

    impl Decider for Dummy {
        fn decide(&mut self, _: &Position, _: Score, budget: &Budget) -> Result<Verdict> {
            loop {
                match self.0 {
                    Some(verdict) => return Ok(verdict),
                    None => budget.check()?,
                }
            }
        }

        fn stats(&self) -> Vec<(&'static str, u64)> {
            Vec::new()
        }
    }

    /// The rival goes first, and each call is a tenth as long as its leg.
    fn in_short_calls(leader: Dummy, rival: Dummy, standing: Standing) -> Option<Verdict> {
        let game = Game::builder().n(3).progression(2).build().unwrap();
        let (start, budget) = (Model::new(&game).unwrap().start(), Budget::default());
        let leg = Duration::from_millis(20);
        let pace = Pace {
            wait: Duration::ZERO,
            leg,
            growth: 2,
        };
        let rival = Rival::new(Engine::Search, Box::new(rival), standing, pace);
        let mut contest = Contest::new(Engine::Cegar, Box::new(leader), vec![rival]);
        (0..100).find_map(|_| contest.decide(&start, 1, &budget.leg(leg / 10)).ok())
    }

    #[test]
    fn a_leg_that_is_longer_than_the_callers_still_ends() {
        let verdict = Some(Verdict::Below(1));
        assert_eq!(
            in_short_calls(Dummy(verdict), Dummy(None), Standing::Equal),
            verdict
        );
    }

    #[test]
    fn only_the_upper_bounds_of_a_relaxation_count() {
        let [wins, loses] = [Verdict::AtLeast(1), Verdict::Below(1)].map(Some);
        assert_eq!(
            in_short_calls(Dummy(loses), Dummy(wins), Standing::Relaxed),
            loses
        );
        assert_eq!(
            in_short_calls(Dummy(None), Dummy(loses), Standing::Relaxed),
            loses
        );
        assert_eq!(
            in_short_calls(Dummy(None), Dummy(wins), Standing::Equal),
            wins
        );
    }
}
