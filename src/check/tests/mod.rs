//! Tests that work on decoded proofs. Those on files and commands are in `tests/it`.

mod copies;
mod lemmas;
mod mutations;
mod nodes;
mod playing;

use std::fmt::Debug;

use super::checker::Checker;
use super::flaw::Flaw::{self, *};
use crate::bounds::Verdict::{self, AtLeast, Below};
use crate::budget::Budget;
use crate::certificate::{CellNumber, Clock, Id, Node, NodeReason, Record, State, StatedSet, Step};
use crate::spec;
use crate::spec::Player::{self, Blue, Red};
use crate::{Bias, Engine, Game, GameBuilder, Hypergraph, Rules, Solver};

/// Cells named by letters, as in `"abd"`, or edges by pairs of digits, as in `"01 12"`.
fn set(text: &str) -> StatedSet {
    let cells = |word: &str| match *word.as_bytes() {
        [u @ b'0'..=b'9', v] => {
            vec![spec::Cell::edge((u - b'0').into(), (v - b'0').into()).index()]
        }
        _ => word.bytes().map(|letter| (letter - b'a').into()).collect(),
    };
    text.split_whitespace().flat_map(cells).collect()
}

fn cell(text: &str) -> CellNumber {
    set(text).iter().next().unwrap()
}

/// A board whose cells are the first letters, and whose sets are words.
fn listed(cells: u8, targets: &str, forbidden: &str) -> GameBuilder {
    let names = (b'a'..b'a' + cells).map(|letter| char::from(letter).to_string());
    let [targets, forbidden] = [targets, forbidden]
        .map(|words| Vec::from_iter(words.split_whitespace().map(|w| set(w).iter().collect())));
    Game::builder().hypergraph(Hypergraph::new(names.collect(), &targets, &forbidden).unwrap())
}

fn graph(n: usize, count: &str) -> GameBuilder {
    Game::builder().n(n).count(count.parse().unwrap())
}

fn turn(mover: Player, due: u32, rounds: Option<u32>) -> Clock {
    Clock::Turn { mover, due, rounds }
}

/// A node at the start of a turn of one claim, with no Blue cells and no bound on rounds.
fn node(red: &str, free: &str, mover: Player, bound: Verdict, reason: NodeReason) -> Node {
    let (red, blue, free, clock) = (set(red), set(""), set(free), turn(mover, 1, None));
    Node {
        state: State {
            red,
            blue,
            free,
            clock,
        },
        bound,
        reason,
    }
}

fn with_red(cells: &str) -> impl FnOnce(&mut Node) {
    |node| node.state.red = set(cells)
}

fn with_free(cells: &str) -> impl FnOnce(&mut Node) {
    |node| node.state.free = set(cells)
}

/// Starts a turn of one claim, with no bound on rounds.
fn with_mover(mover: Player) -> impl FnOnce(&mut Node) {
    move |node| node.state.clock = turn(mover, 1, None)
}

fn with_reason(reason: NodeReason) -> impl FnOnce(&mut Node) {
    |node| node.reason = reason
}

/// A checker that is fed one step at a time.
struct Trial {
    checker: Checker,
    steps: u32,
}

impl Trial {
    fn new(game: GameBuilder) -> Self {
        let checker = Checker::new(&game.build().unwrap(), &Budget::default()).unwrap();
        Self { checker, steps: 0 }
    }

    #[track_caller]
    fn accepts<T: Into<Step> + Clone + Debug>(&mut self, step: &T) -> Id<T> {
        let verdict = self.checker.accept(&step.clone().into());
        assert_eq!(verdict, Ok(()), "{step:?}");
        self.steps += 1;
        Id::new(self.steps - 1)
    }

    #[track_caller]
    fn rejects(&mut self, step: impl Into<Step>, flaw: Flaw) {
        assert_eq!(self.checker.accept(&step.into()), Err(flaw));
    }

    /// The step is accepted as it is, and rejected for this reason after the change.
    #[track_caller]
    fn breaks<T: Into<Step> + Clone + Debug>(
        &mut self,
        step: &T,
        change: impl FnOnce(&mut T),
        flaw: Flaw,
    ) {
        self.accepts(step);
        let mut broken = step.clone();
        change(&mut broken);
        self.rejects(broken, flaw);
    }
}

/// The steps and the claims of the certificate that an engine writes for a game's value.
fn decoded_proof(game: &Game, engine: Engine) -> (Vec<Step>, Vec<Id<Node>>) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("proof");
    let solver = Solver::new().engine(engine).certificate(&path);
    solver.solve(game).unwrap();
    let (mut steps, mut claims) = (Vec::new(), Vec::new());
    let receive = |record| {
        match record {
            Record::Step(step) => steps.push(step),
            Record::Claim(node) => claims.push(node),
            _ => {}
        }
        Ok(())
    };
    let file = std::fs::File::open(&path).unwrap();
    let replayed = super::replay(file, &Budget::default(), receive);
    replayed.unwrap_or_else(|e| panic!("{e}: {game}"));
    (steps, claims)
}

fn holds(bound: Verdict, value: u64) -> bool {
    match bound {
        AtLeast(k) => value >= k,
        Below(k) => value < k,
    }
}
