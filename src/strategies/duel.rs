//! One game between two programs, and its report.

use std::fmt;
use std::ops::Not;

use serde::{Serialize, Serializer};
use serde_json::json;

use super::best_response::edges;
use super::board::SparseBoard;
use super::contestant::Contestant;
use super::opponents::Random;
use super::theorem::Theorem;
use crate::bounds::{Bounds, Score};
use crate::budget::{Budget, PollCounter, halt_of};
use crate::error::{Error, Halt, Result, refuse};
use crate::solve::Solver;
use crate::spec::{Game, Graph, Pattern, Player, Rules};

/// The board keeps a bit for every edge, and a random Constructor comes to keep four bytes.
const MOST_VERTICES: usize = 10_000;
const PLAYERS: [Player; 2] = [Player::Red, Player::Blue];

/// How a game between two programs went, beside what the theorem promises. It displays and
/// serializes as the `strategy` command prints it.
#[derive(Clone, Debug)]
pub struct Duel {
    n: usize,
    graphs: [Graph; 2],
    contestants: [Contestant; 2],
    seed: u64,
    theorem: &'static str,
    /// What each side's proof counts.
    counts: [Score; 2],
    /// For each side, the moves for which its proof had none, and why.
    fallbacks: [Vec<(usize, &'static str)>; 2],
    moves: Vec<[usize; 2]>,
    /// What is known of the final score.
    bounds: Bounds,
    halt: Option<Halt>,
    seconds: f64,
}

impl Solver {
    /// Plays one Constructor-Blocker game on K_n, with Constructor first. `graphs` are H and F, and
    /// `seed` is for the random contestants. A limit or an interrupt leaves bounds.
    pub fn duel(
        &self,
        n: usize,
        graphs: [Graph; 2],
        contestants: [Contestant; 2],
        seed: u64,
    ) -> Result<Duel> {
        if n == 0 {
            refuse!("the board is empty; n must be at least 1");
        }
        if n > MOST_VERTICES {
            return Err(Error::too_large(format_args!(
                "the board is too large: the limit for strategies is {MOST_VERTICES} vertices"
            )));
        }
        if contestants.contains(&Contestant::Best) && !contestants.iter().any(|who| who.is_proved())
        {
            refuse!(
                "best is a response to a proof's strategy; let the other side be paper or sharp"
            );
        }
        let budget = self.budget();
        let theorem = Theorem::between(n, graphs.each_ref(), contestants)?;
        let mut duel = Duel {
            n,
            graphs,
            contestants,
            seed,
            theorem: theorem.statement,
            counts: theorem.bounds,
            fallbacks: Default::default(),
            moves: Vec::new(),
            bounds: Bounds::default(),
            halt: None,
            seconds: 0.0,
        };
        duel.halt = halt_of(duel.play(&theorem, self, &budget))?;
        duel.seconds = budget.elapsed().as_secs_f64();
        Ok(duel)
    }
}

impl Duel {
    fn play(&mut self, theorem: &Theorem, solver: &Solver, budget: &Budget) -> Result<()> {
        let (who, poll, mut worst) = (self.contestants, &mut PollCounter::new(budget), Vec::new());
        if let Some(best) = who.iter().position(|&other| other == Contestant::Best) {
            let [counted, forbidden] = self.graphs.clone().map(Pattern::from);
            let game = Game::builder().n(self.n).count(counted).forbid(forbidden);
            let game = game.build_large()?;
            let verdict = who[1 - best].guarantee(solver, &game, PLAYERS[1 - best])?;
            self.bounds = verdict.bounds();
            verdict.halt().map_or(Ok(()), Err)?;
            worst.extend(verdict.end().into_iter().flat_map(|end| edges(end.line())));
        }
        let mut board = SparseBoard::new(self.n, theorem.forbidden);
        let mut minds = [0, 1].map(|side| theorem.mind(who[side], PLAYERS[side], &board));
        let mut dice = [0, 1].map(|side| Random::new(&board, self.seed.rotate_left(1) ^ side));
        let mut score = 0;
        while board.first_legal().is_some() {
            budget.check()?;
            let (side, number) = (board.mover() as usize, board.moves().len() + 1);
            let (choice, lacking) = match who[side] {
                Contestant::Random => (dice[side].choose(&board, poll)?, None),
                Contestant::Best => (worst.get(number - 1).copied(), None),
                _ => theorem.follow(&mut minds[side], &board, budget)?,
            };
            self.fallbacks[side].extend(lacking.map(|reason| (number, reason)));
            let edge = board.allowed(choice)?;
            score += theorem.claim(&mut board, edge, poll)?;
            self.bounds.lower = self.bounds.lower.max(score);
            self.moves.push(edge.ends());
        }
        self.bounds = Bounds::new(score, score);
        Ok(())
    }

    /// What stopped the duel before its end.
    pub fn halt(&self) -> Option<Halt> {
        self.halt
    }

    fn score(&self) -> Option<Score> {
        self.halt.is_none().then_some(self.bounds.lower)
    }

    fn guarantee(&self) -> Option<Score> {
        (self.score()).filter(|_| self.contestants.contains(&Contestant::Best))
    }

    fn meets_count(&self, side: usize) -> Option<bool> {
        let count = self.counts[side];
        match PLAYERS[side] {
            Player::Red => self.bounds.reaches(count),
            Player::Blue => self.bounds.reaches(count.saturating_add(1)).map(Not::not),
        }
    }
}

impl Serialize for Duel {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut json = json!({ "score": self.score(), "guarantee": self.guarantee() });
        if self.halt.is_some() {
            json["halted"] = json!(self.halt);
            (json["lower"], json["upper"]) = (json!(self.bounds.lower), json!(self.bounds.upper));
        }
        json["theorem"] = json!(self.theorem);
        for (side, role) in ["constructor", "blocker"].into_iter().enumerate() {
            let fallback = |(number, reason): &(_, _)| json!({ "move": number, "reason": reason });
            json[role] = json!({
                "player": self.contestants[side].name(),
                "bound": self.counts[side],
                "meets_bound": self.meets_count(side),
                "fallbacks": Vec::from_iter(self.fallbacks[side].iter().map(fallback)),
            });
        }
        let [h, f] = &self.graphs;
        json["game"] = json!({ "n": self.n, "count": [h], "forbid": [f], "seed": self.seed });
        (json["seconds"], json["moves"]) = (json!(self.seconds), json!(self.moves));
        json.serialize(serializer)
    }
}

impl fmt::Display for Duel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (n, [h, forbidden]) = (self.n, &self.graphs);
        let (score, moves) = (self.bounds.relate("score"), self.moves.len());
        match self.halt {
            Some(halt) => writeln!(f, "{score}, stopped after {moves} moves ({halt})")?,
            None => writeln!(f, "{score} after {moves} moves")?,
        }
        write!(f, "constructor-blocker on K{n}, H = {h}, F = {forbidden}")?;
        writeln!(f, "; Constructor first, bias 1:1")?;
        write!(f, "{}, for large n", self.theorem)?;
        for (side, sense) in ["at least", "at most"].into_iter().enumerate() {
            let role = Rules::ConstructorBlocker.role(PLAYERS[side]);
            let (who, count) = (self.contestants[side], self.counts[side]);
            write!(f, "\n{role}: {}", who.name())?;
            if who == Contestant::Random {
                write!(f, ", seed {}", self.seed)?;
            }
            if !who.is_proved() {
                continue;
            }
            let verdict = match self.meets_count(side) {
                Some(true) => "met",
                Some(false) => "not met",
                None => "undecided",
            };
            write!(f, "; the proof counts {sense} {count}: {verdict}")?;
            if let Some(score) = self.guarantee() {
                f.write_str("\n  its exact guarantee on this board is ")?;
                write!(f, "{sense} {score}")?;
            }
            if let fallbacks @ [(number, reason), ..] = &self.fallbacks[side][..] {
                write!(
                    f,
                    "\n  n is too small for the proof: at move {number}, {reason}; \
                     it fell back to a legal move ({} in all)",
                    fallbacks.len()
                )?;
            }
        }
        Ok(())
    }
}
