//! One game between two programs, and its report.

use std::fmt;
use std::str::FromStr;

use serde::Serialize;

use super::best_response::{Program, check_order};
use super::board::SparseBoard;
use super::opponents::{Greedy, Random};
use super::theorem::{Theorem, follow};
use crate::bounds::{Bounds, Score};
use crate::budget::{PollCounter, halt_of};
use crate::error::{Error, Halt, Result, refuse};
use crate::parse::keyword;
use crate::solve::Solver;
use crate::spec::{Game, Graph, Player, Rules};

/// The board keeps a bit for every edge, and a random Constructor comes to keep four bytes.
const MOST_VERTICES: usize = 10_000;

/// Who plays one side of a [`Duel`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Contestant {
    /// The strategy in the paper's proof.
    #[default]
    Paper,
    /// Claims the edge that would score most for Constructor at once, from a shortlist.
    Greedy,
    /// Claims a uniformly random edge.
    Random,
    /// The best response to the paper's strategy, by trying every move. For small boards.
    Best,
}

impl Contestant {
    const NAMES: [(&str, Self); 4] = [
        ("paper", Self::Paper),
        ("greedy", Self::Greedy),
        ("random", Self::Random),
        ("best", Self::Best),
    ];
}

impl FromStr for Contestant {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        keyword("player", text, &Self::NAMES)
    }
}

/// One Constructor-Blocker game on K_n between two programs, with Constructor first.
///
/// ```
/// use cbsolve::Solver;
/// use cbsolve::study::{Contestant, Duel};
///
/// let duel = Duel::new(100, "P3".parse()?, "P4".parse()?).blocker(Contestant::Greedy);
/// assert!(duel.play(&Solver::new())?.score() >= 2352);
/// # Ok::<(), cbsolve::Error>(())
/// ```
#[derive(Clone, Debug, Serialize)]
#[must_use]
pub struct Duel {
    n: usize,
    count: [Graph; 1],
    forbid: [Graph; 1],
    #[serde(skip)]
    pub(super) contestants: [Contestant; 2],
    seed: u64,
}

enum Agent {
    Paper,
    Greedy(Greedy),
    Random(Random),
    Best,
}

impl Duel {
    /// The paper's two strategies for counting `counted` while avoiding `forbidden`.
    pub fn new(n: usize, counted: Graph, forbidden: Graph) -> Self {
        Self {
            n,
            count: [counted],
            forbid: [forbidden],
            contestants: Default::default(),
            seed: 0,
        }
    }

    /// Who plays Constructor.
    pub fn constructor(mut self, contestant: Contestant) -> Self {
        self.contestants[Player::Red as usize] = contestant;
        self
    }

    /// Who plays Blocker.
    pub fn blocker(mut self, contestant: Contestant) -> Self {
        self.contestants[Player::Blue as usize] = contestant;
        self
    }

    /// The seed of the random players. The default is 0.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    fn check(&self) -> Result<()> {
        if self.n == 0 {
            refuse!("the board is empty; n must be at least 1");
        }
        if self.n > MOST_VERTICES {
            return Err(Error::too_large(format_args!(
                "the board is too large: the limit for strategies is {MOST_VERTICES} vertices"
            )));
        }
        let plays = |contestant| self.contestants.contains(&contestant);
        if plays(Contestant::Best) && !plays(Contestant::Paper) {
            refuse!("best is a response to the paper's strategy; let the other side be paper");
        }
        Ok(())
    }

    /// Plays the game within the solver's limits on time and memory. Reaching one is an error.
    pub fn play(&self, solver: &Solver) -> Result<DuelReport> {
        let report = self.play_or_bound(solver)?;
        report.halt().map_or(Ok(report), |halt| Err(halt.into()))
    }

    /// The same, but after a limit or an interrupt the report has [bounds](DuelReport::bounds).
    pub fn play_or_bound(&self, solver: &Solver) -> Result<DuelReport> {
        self.check()?;
        let budget = solver.budget();
        let theorem = Theorem::find(self.n, &self.count[0], &self.forbid[0])?;
        let mut board = SparseBoard::new(self.n, theorem.forbidden);
        let agent = |side: usize| -> Result<Agent> {
            Ok(match self.contestants[side] {
                Contestant::Paper => Agent::Paper,
                Contestant::Greedy => Agent::Greedy(Greedy::new(&board)),
                Contestant::Random => {
                    Agent::Random(Random::new(&board, self.seed.rotate_left(1) ^ side as u64))
                }
                Contestant::Best => check_order(self.n).map(|()| Agent::Best)?,
            })
        };
        let mut agents = [agent(0)?, agent(1)?];
        let players = [Player::Red, Player::Blue];
        let mut minds = players.map(|player| theorem.mind(player));
        let (mut score, mut fallbacks) = (0, [Vec::new(), Vec::new()]);

        let (poll, mut moves) = (&mut PollCounter::new(&budget), Vec::new());
        let mut guarantee = Bounds::default();
        let mut play = || {
            let mut worst = Vec::new();
            if let Some(side) = self.contestants.iter().position(|&c| c == Contestant::Best) {
                let game = Game::builder()
                    .n(self.n)
                    .count(self.count[0].clone().into());
                let game = game.forbid(self.forbid[0].clone().into()).build()?;
                let paper = Program::paper(self.n, &theorem, players[1 - side]);
                worst = paper.worst_game(&game, &mut guarantee, &budget)?;
            }
            while board.first_legal().is_some() {
                budget.check()?;
                let (side, number) = (board.mover() as usize, board.moves().len() + 1);
                let choice = match &mut agents[side] {
                    Agent::Paper => follow(&mut minds[side], &board).map(|turn| {
                        fallbacks[side]
                            .extend(turn.lacking.map(|reason| Fallback { number, reason }));
                        turn.edge
                    }),
                    Agent::Greedy(greedy) => greedy.choose(&board, &theorem.counter, &budget)?,
                    Agent::Random(random) => random.choose(&board, poll)?,
                    Agent::Best => worst.get(number - 1).copied(),
                };
                let edge = board.allowed(choice)?;
                score += theorem.claim(&mut board, edge, poll)?;
                moves.push(edge.ends());
            }
            Ok(())
        };
        let halt = halt_of(play())?;
        let bounds = Bounds::new(score, halt.is_none().then_some(score)).and(guarantee);
        let score = halt.is_none().then_some(score);

        let [constructor, blocker] = players.map(|player| {
            let (contestant, bound) = (self.contestants[player as usize], theorem.bound(player));
            let meets_bound = match player {
                Player::Red => bounds.reaches(bound),
                Player::Blue => bounds
                    .reaches(bound.saturating_add(1))
                    .map(|is_above| !is_above),
            };
            Side {
                player: contestant,
                bound,
                meets_bound,
                fallbacks: std::mem::take(&mut fallbacks[player as usize]),
            }
        });
        Ok(DuelReport {
            score,
            guarantee: score.filter(|_| self.contestants.contains(&Contestant::Best)),
            stop: halt.map(|halted| Stop {
                halted,
                lower: bounds.lower,
                upper: bounds.upper,
            }),
            theorem: theorem.statement,
            constructor,
            blocker,
            game: self.clone(),
            seconds: budget.elapsed().as_secs_f64(),
            moves,
        })
    }
}

/// How a [`Duel`] went, beside what the theorem promises. It displays and serializes as the
/// `strategy` command prints it.
#[derive(Clone, Debug, Serialize)]
pub struct DuelReport {
    score: Option<Score>,
    guarantee: Option<Score>,
    #[serde(flatten)]
    stop: Option<Stop>,
    theorem: &'static str,
    constructor: Side,
    blocker: Side,
    game: Duel,
    seconds: f64,
    moves: Vec<[usize; 2]>,
}

/// What is known of the final score of a duel that was stopped.
#[derive(Clone, Copy, Debug, Serialize)]
struct Stop {
    halted: Halt,
    lower: Score,
    upper: Option<Score>,
}

#[derive(Clone, Debug, Serialize)]
struct Side {
    player: Contestant,
    bound: Score,
    meets_bound: Option<bool>,
    fallbacks: Vec<Fallback>,
}

#[derive(Clone, Debug, Serialize)]
struct Fallback {
    #[serde(rename = "move")]
    number: usize,
    reason: &'static str,
}

impl DuelReport {
    /// The copies of H in Constructor's graph at the end or, after a halt, a lower bound on them.
    pub fn score(&self) -> u64 {
        self.bounds().lower
    }

    /// What is proved about the score at the end.
    pub fn bounds(&self) -> Bounds {
        match self.stop {
            Some(stop) => Bounds::new(stop.lower, stop.upper),
            None => Bounds::new(self.score.unwrap_or(0), self.score),
        }
    }

    /// What stopped the duel before its end.
    pub fn halt(&self) -> Option<Halt> {
        self.stop.map(|stop| stop.halted)
    }
}

impl fmt::Display for DuelReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (n, h, forbidden) = (self.game.n, &self.game.count[0], &self.game.forbid[0]);
        let (score, moves) = (self.bounds().relate("score"), self.moves.len());
        match self.halt() {
            Some(halt) => writeln!(f, "{score}, stopped after {moves} moves ({halt})")?,
            None => writeln!(f, "{score} after {moves} moves")?,
        }
        writeln!(
            f,
            "constructor-blocker on K{n}, H = {h}, F = {forbidden}; Constructor first, bias 1:1"
        )?;
        write!(f, "{}, for large n", self.theorem)?;
        for (player, side, sense) in [
            (Player::Red, &self.constructor, "at least"),
            (Player::Blue, &self.blocker, "at most"),
        ] {
            let role = Rules::ConstructorBlocker.role(player);
            write!(f, "\n{role}: {}", Contestant::NAMES[side.player as usize].0)?;
            if side.player == Contestant::Random {
                write!(f, ", seed {}", self.game.seed)?;
            }
            if side.player != Contestant::Paper {
                continue;
            }
            let verdict = match side.meets_bound {
                Some(true) => "met",
                Some(false) => "not met",
                None => "undecided",
            };
            write!(f, "; the proof counts {sense} {}: {verdict}", side.bound)?;
            if let Some(score) = self.guarantee {
                write!(
                    f,
                    "\n  its exact guarantee on this board is {sense} {score}"
                )?;
            }
            if let Some(Fallback { number, reason }) = side.fallbacks.first() {
                write!(
                    f,
                    "\n  n is too small for the proof: at move {number}, {reason}; \
                     it fell back to a legal move ({} in all)",
                    side.fallbacks.len()
                )?;
            }
        }
        Ok(())
    }
}
