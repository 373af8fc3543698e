//! One game between two programs, of which either may be the caller's.

use std::sync::Arc;

use super::best_response::edges;
use super::board::{Ban, Edge, SparseBoard};
use super::contestant::Contestant;
use super::copies::CopyCounter;
use super::embedding::Embedder;
use super::opponents::{Greedy, Random};
use super::theorem::{Mind, Theorem};
use crate::bounds::{Bounds, Score};
use crate::budget::{Budget, PollCounter, halt_of};
use crate::error::{Error, Halt, Result, refuse};
use crate::graph::Motif;
use crate::literature::pair::{path, sole_motif, star};
use crate::solve::Solver;
use crate::spec::{Bias, Game, Graph, Pattern, Player};

/// The board keeps a bit for every edge, and a random Constructor comes to keep four bytes.
const MOST_VERTICES: usize = 10_000;
/// The most vertices of H and F outside the paper's games. Embeddings are then counted in 128 bits.
const MOST_PATTERN_VERTICES: usize = 8;
pub(super) const PLAYERS: [Player; 2] = [Player::Red, Player::Blue];

/// What chooses one side's moves.
enum Chooser {
    Caller,
    Proof(Mind),
    Greedy(Greedy),
    Random(Random),
    /// A whole game, of both players' moves.
    Line(Vec<Edge>),
}

/// A game of Constructor-Blocker on a large K_n, beside what the theorem promises. It displays and
/// serializes as the `strategy` command prints it.
///
/// ```
/// use cbsolve::study::Contestant;
///
/// let (graphs, sides) = (["K2".parse()?, "P3".parse()?], [None, Some(Contestant::Greedy)]);
/// let mut duel = cbsolve::Solver::new().duel(100, graphs, "1:2".parse()?, sides, 0)?;
/// while duel.mover().is_some() {
///     duel.claim(None)?;
/// }
/// assert_eq!(duel.score(), 49);
/// # Ok::<(), cbsolve::Error>(())
/// ```
pub struct Duel {
    pub(super) graphs: [Graph; 2],
    pub(super) bias: Bias,
    pub(super) contestants: [Option<Contestant>; 2],
    pub(super) seed: u64,
    /// If the paper has one for this game.
    pub(super) theorem: Option<Theorem>,
    /// For each side, the moves for which its proof had none, and why.
    pub(super) fallbacks: [Vec<(usize, &'static str)>; 2],
    pub(super) board: SparseBoard,
    /// What is known of the final score.
    pub(super) bounds: Bounds,
    pub(super) halt: Option<Halt>,
    pub(super) seconds: f64,
    counter: CopyCounter,
    choosers: [Chooser; 2],
    score: Score,
    budget: Budget,
}

/// The theorem is needed by a contestant that plays a proof, and otherwise only shown.
fn theorem(
    n: usize,
    graphs: &[Graph; 2],
    bias: Bias,
    sides: [Option<Contestant>; 2],
) -> Result<Option<Theorem>> {
    let who = sides.map(|side| side.unwrap_or(Contestant::Random));
    let proved = who.iter().find(|who| who.is_proved());
    let theorem = || Theorem::between(n, graphs.each_ref(), who);
    match (proved, bias == Bias::default()) {
        (None, _) if who.contains(&Contestant::Best) => {
            refuse!(
                "best is a response to a proof's strategy; let the other side be paper or sharp"
            )
        }
        (Some(who), false) => refuse!(
            "{} plays a proof for the bias 1:1; at {bias} choose greedy or random for each built-in side",
            who.name()
        ),
        (Some(_), true) => theorem().map(Some),
        (None, true) => Ok(theorem().ok()),
        (None, false) => Ok(None),
    }
}

fn motif(graph: &Graph, n: usize, most_vertices: usize) -> Result<Motif> {
    match sole_motif(&[graph.clone().into()], n).filter(Motif::is_connected) {
        Some(motif) if motif.order() <= most_vertices => Ok(motif),
        _ => refuse!(
            "strategies play for connected graphs on up to {most_vertices} vertices, not {graph}"
        ),
    }
}

fn ban(forbidden: &Motif) -> Ban {
    match (star(forbidden), path(forbidden)) {
        (Some(leaves), _) => Ban::DegreeAbove(leaves - 1),
        (_, Some(vertices @ 4..=5)) => Ban::Path(vertices),
        _ => Ban::Graph(Arc::new(Embedder::new(forbidden))),
    }
}

impl Solver {
    /// Plays one Constructor-Blocker game on K_n, with Constructor first. `graphs` are H and F, and
    /// `seed` is for the random contestants. A limit or an interrupt leaves bounds.
    ///
    /// A side with no contestant is the caller's. The game then waits for each [`Duel::claim`].
    pub fn duel(
        &self,
        n: usize,
        graphs: [Graph; 2],
        bias: Bias,
        contestants: [Option<Contestant>; 2],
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
        let (budget, theorem) = (self.budget(), theorem(n, &graphs, bias, contestants)?);
        let most = theorem
            .as_ref()
            .map_or(MOST_PATTERN_VERTICES, |_| usize::MAX);
        let (counted, forbidden) = (motif(&graphs[0], n, most)?, motif(&graphs[1], n, most)?);
        let board = SparseBoard::biased(n, ban(&forbidden), bias, &budget);
        let chooser = |side: usize| match (contestants[side], &theorem) {
            (None, _) => Chooser::Caller,
            (Some(Contestant::Greedy), _) => Chooser::Greedy(Greedy::new(&board)),
            (Some(Contestant::Random), _) => {
                Chooser::Random(Random::new(&board, seed.rotate_left(1) ^ side as u64))
            }
            (Some(Contestant::Best), _) | (_, None) => Chooser::Line(Vec::new()),
            (Some(who), Some(theorem)) => Chooser::Proof(theorem.mind(who, PLAYERS[side], &board)),
        };
        let mut duel = Duel {
            choosers: [0, 1].map(chooser),
            graphs,
            bias,
            contestants,
            seed,
            theorem,
            fallbacks: Default::default(),
            board,
            bounds: Bounds::default(),
            halt: None,
            seconds: 0.0,
            counter: CopyCounter::new(&counted),
            score: 0,
            budget,
        };
        duel.work(|duel| duel.find_best_response(self))?;
        Ok(duel)
    }
}

impl Duel {
    /// Does `first`, and then plays on until the caller is to move.
    fn work(&mut self, first: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        self.halt = halt_of(first(self).and_then(|()| self.play_on()))?;
        self.seconds = self.budget.elapsed().as_secs_f64();
        Ok(())
    }

    fn find_best_response(&mut self, solver: &Solver) -> Result<()> {
        let (best, other) = match self.contestants {
            [Some(Contestant::Best), Some(other)] => (0, other),
            [Some(other), Some(Contestant::Best)] => (1, other),
            _ => return Ok(()),
        };
        let [counted, forbidden] = self.graphs.clone().map(Pattern::from);
        let game = Game::builder().n(self.board.order());
        let game = game.count(counted).forbid(forbidden).build_large()?;
        let verdict = other.guarantee(solver, &game, PLAYERS[1 - best])?;
        self.bounds = verdict.bounds();
        verdict.halt().map_or(Ok(()), Err)?;
        let worst = verdict.end().into_iter().flat_map(|end| edges(end.line()));
        self.choosers[best] = Chooser::Line(worst.collect());
        Ok(())
    }

    fn play_on(&mut self) -> Result<()> {
        let poll = &mut PollCounter::new(&self.budget);
        while self.board.first_legal().is_some() {
            let (board, budget) = (&self.board, &self.budget);
            budget.check()?;
            let (side, number) = (board.mover() as usize, board.moves().len() + 1);
            let choice = match (&mut self.choosers[side], &self.theorem) {
                (Chooser::Greedy(greedy), _) => greedy.choose(board, &self.counter, budget)?,
                (Chooser::Random(random), _) => random.choose(board, poll)?,
                (Chooser::Line(line), _) => line.get(number - 1).copied(),
                (Chooser::Proof(mind), Some(theorem)) => {
                    let (choice, lacking) = theorem.follow(mind, board, budget)?;
                    self.fallbacks[side].extend(lacking.map(|reason| (number, reason)));
                    choice
                }
                _ => return Ok(()),
            };
            self.play(board.allowed(choice)?, poll)?;
        }
        self.bounds = Bounds::new(self.score, self.score);
        Ok(())
    }

    fn play(&mut self, edge: Edge, poll: &mut PollCounter) -> Result<()> {
        let board = &mut self.board;
        let gain = (board.constructor_moves()).then(|| self.counter.gain(board, edge));
        board.meter.status()?;
        let score = self.score.saturating_add(gain.unwrap_or(0));
        if score == Score::MAX {
            return Err(Error::too_large("the score is too large for 64 bits"));
        }
        (self.score, self.bounds.lower) = (score, self.bounds.lower.max(score));
        Ok(board.play(edge, poll).and(board.meter.status())?)
    }

    fn edge(&self, [u, v]: [usize; 2]) -> Result<Edge> {
        let n = self.board.order();
        if u == v || u.max(v) >= n {
            refuse!(
                "{u}-{v} is no edge of K{n}, whose vertices are 0 to {}",
                n - 1
            );
        }
        Ok(Edge::new(u, v))
    }

    /// Makes the caller's move, and the contestant's replies. With no edge it takes the first that
    /// Constructor could claim. An illegal move is an error, and changes nothing.
    pub fn claim(&mut self, ends: Option<[usize; 2]>) -> Result<()> {
        let (Some(mover), Some(first)) = (self.mover(), self.board.first_legal()) else {
            refuse!("the game is over");
        };
        let edge = ends.map_or(Ok(first), |ends| self.edge(ends))?;
        let [u, v] = edge.ends();
        if !self.board.is_free(u, v) {
            refuse!("{u}-{v} is taken");
        } else if mover == Player::Red && !self.board.is_legal(edge) {
            refuse!("{u}-{v} would complete a copy of {}", self.graphs[1]);
        }
        self.work(|duel| {
            duel.budget.check()?;
            duel.play(edge, &mut PollCounter::new(&duel.budget))
        })
    }

    /// The side that the caller must move for, unless the game is over or was stopped.
    pub fn mover(&self) -> Option<Player> {
        (self.halt.is_none() && self.board.first_legal().is_some()).then(|| self.board.mover())
    }

    /// The copies of H that Constructor has so far.
    pub fn score(&self) -> u64 {
        self.score
    }

    /// The edges so far in playing order: one player's, or both players'.
    pub fn moves(&self, player: Option<Player>) -> impl DoubleEndedIterator<Item = [usize; 2]> {
        let moves = match player {
            Some(player) => itertools::Either::Left(self.board.moves_of(player)),
            None => itertools::Either::Right(self.board.moves()),
        };
        moves.map(Edge::ends)
    }

    /// The vertices that this player has joined to `v`, in no fixed order, if `v` is on the board.
    pub fn neighbours(&self, v: usize, player: Player) -> Option<&[usize]> {
        (v < self.board.order()).then(|| player.select(self.board.red(v), self.board.blue(v)))
    }

    /// Whether `player` could claim this edge now. A limit may stop the search for F.
    pub fn allows(&self, player: Player, ends: [usize; 2]) -> Result<bool, Halt> {
        let is_allowed = self.edge(ends).is_ok_and(|edge| match player {
            Player::Red => self.board.is_legal(edge),
            Player::Blue => self.board.is_free(ends[0], ends[1]),
        });
        self.board.meter.status().map(|()| is_allowed)
    }

    /// What stopped the duel before its end.
    pub fn halt(&self) -> Option<Halt> {
        self.halt
    }
}
