//! Trying the moves of one position: first all that needs no search, and then the rest in order.

use super::agenda::Child;
use super::keys::Keyed;
use super::outlook::Outlook;
use super::rules::Node;
use super::worker::{Answer, Lookahead, Outcome, Worker, cell_of, favours, moves};
use super::zones::{Cover, Win};
use crate::bounds::{Score, Verdict};
use crate::cells::Mask;
use crate::engine::cpu::accelerated;
use crate::engine::parallel::marks::Mark;
use crate::engine::parallel::team::{Searched, Stop};
use crate::game::Move;
use crate::spec::Cell;
use crate::spec::Player::{self, Blue, Red};

/// Past this, the positions on the agenda are not kept but made again.
const MOST_KEPT_BYTES: usize = 2 << 20;

/// A position whose moves are being tried.
struct Turn<'t, const W: usize> {
    node: &'t Node<W>,
    outlook: &'t Outlook<W>,
    k: Score,
    mover: Player,
    /// The weakest verdict of the moves that have failed.
    failure: Option<Verdict>,
    /// At Blue's turn, if zones are used.
    cover: Option<Cover<W>>,
}

impl<const W: usize> Turn<'_, W> {
    /// Whether the move is known to fail.
    #[inline(always)]
    fn skips(&self, step: Move) -> bool {
        (self.cover.as_ref().zip(cell_of(step))).is_some_and(|(cover, cell)| cover.answers(cell))
    }

    /// Takes in the answer after a move, and gives the outcome if that is now known.
    #[inline(always)]
    fn note(&mut self, step: Move, answer: Answer<W>, has_zones: bool) -> Option<Outcome<W>> {
        if !favours(answer.verdict, self.mover) {
            return self.fail(answer);
        }
        let cell = cell_of(step).filter(|_| has_zones && self.mover == Red);
        let zone = cell.map_or(answer.zone, |cell| answer.zone.with(cell));
        Some((Answer { zone, ..answer }, Some(step)))
    }

    #[inline(always)]
    fn fail(&mut self, Answer { verdict, zone }: Answer<W>) -> Option<Outcome<W>> {
        if (self.cover.as_mut()).is_some_and(|cover| !cover.add(zone)) {
            return None;
        }
        self.failure = Some(match (self.failure, verdict) {
            (Some(Verdict::AtLeast(a)), Verdict::AtLeast(b)) => Verdict::AtLeast(a.min(b)),
            (Some(Verdict::Below(a)), Verdict::Below(b)) => Verdict::Below(a.max(b)),
            _ => verdict,
        });
        (self.cover.as_ref())
            .is_some_and(|cover| cover.common.is_empty())
            .then(|| self.loss())
    }

    /// The outcome once every move has failed.
    fn loss(&self) -> Outcome<W> {
        let zone = match &self.cover {
            Some(cover) if cover.common.is_empty() => cover.joint(self.node.free()),
            Some(_) => self.node.free(),
            None => Mask::EMPTY,
        };
        let verdict = self.failure.expect("a game that is not over has a move");
        (Answer { verdict, zone }, None)
    }
}

/// Returns the outcome, if there is one.
macro_rules! settle {
    ($outcome:expr) => {
        if let Some(outcome) = $outcome {
            return Ok(Some(outcome));
        }
    };
}

type Settled<const W: usize> = Searched<Option<Outcome<W>>>;

impl<const W: usize> Worker<'_, W> {
    pub(super) fn try_moves(
        &mut self,
        node: &Node<W>,
        outlook: &Outlook<W>,
        keyed: &Keyed<W>,
        k: Score,
    ) -> Searched<Outcome<W>> {
        let (mover, height) = (self.shared.mechanics.mover(node), self.agenda.height());
        let mut cells = self.claims(node, outlook, keyed);
        if let Some(cell) = self.evaluator.forced(node, outlook) {
            cells = Mask::only(cell);
        }
        let has_cover = self.shared.has_zones && mover == Blue;
        let turn = &mut Turn {
            node,
            outlook,
            k,
            mover,
            failure: None,
            cover: has_cover.then(|| Cover::new(node.free(), self.keyer.twins())),
        };
        if let Some(outcome) = self.list_children(turn, cells, height)? {
            return Ok(outcome);
        }
        if let Some(outcome) = self.search_children(turn, height)? {
            return Ok(outcome);
        }
        Ok(self.finish_cover(turn)?.unwrap_or_else(|| turn.loss()))
    }

    /// Settles the moves that need no search, and puts the others on the agenda.
    #[inline(never)]
    fn list_children(
        &mut self,
        turn: &mut Turn<W>,
        cells: Mask<W>,
        height: (usize, usize),
    ) -> Settled<W> {
        accelerated!({
            settle!(self.reuse_wins(turn));
            settle!(self.make_children(turn, cells)?);
            settle!(self.evaluate_children(turn, height.1)?);
            self.agenda.sort(height);
            if self.shared.lookahead == Lookahead::Last {
                settle!(self.look_up_children(turn, height.0)?);
            }
            Ok(None)
        })
    }

    /// Answers Blue's claims with recent wins.
    #[inline(always)]
    fn reuse_wins(&self, turn: &mut Turn<W>) -> Option<Outcome<W>> {
        turn.cover.as_ref()?;
        let (node, score) = (turn.node, turn.outlook.score());
        let tick = self.shared.mechanics.after_claim(node.tick);
        let mut wins = (self.recent).within(node.red, tick, node.free(), turn.k - score);
        wins.find_map(|win| turn.fail(win.answer(score)))
    }

    /// Makes each move, but leaves the cells that it bars for later.
    #[inline(always)]
    fn make_children(&mut self, turn: &mut Turn<W>, cells: Mask<W>) -> Settled<W> {
        for step in moves(turn.node, cells) {
            self.poll()?;
            if turn.skips(step) {
                continue;
            }
            let node = self.shared.mechanics.begin(turn.node, step);
            let mut keyed = None;
            if self.shared.lookahead == Lookahead::First {
                let keyed = keyed.insert(self.keyer.keyed(&node, 0));
                if let Some(answer) = self.recall(keyed, turn.k) {
                    settle!(turn.note(step, answer, false));
                    continue;
                }
            }
            self.agenda.children.push(Child {
                step,
                node,
                keyed,
                score: 0,
                cost: 0,
            });
        }
        Ok(None)
    }

    /// Finishes the children from `first` on, and keeps those that stay open.
    #[inline(always)]
    fn evaluate_children(&mut self, turn: &mut Turn<W>, first: usize) -> Settled<W> {
        let (mechanics, k, mut kept) = (&self.shared.mechanics, turn.k, first);
        let busiest = self.order.busiest(turn.node);
        for place in first..self.agenda.children.len() {
            self.poll()?;
            let child = &mut self.agenda.children[place];
            let (step, begun) = (child.step, (child.node.red, child.node.tick));
            if turn.skips(step) {
                continue;
            }
            mechanics.finish(&mut child.node, turn.mover, step, &mut self.scratch)?;
            mechanics.fill_sure_cells(&mut child.node, &mut self.scratch);
            let is_stale = child.keyed.is_some() && begun != (child.node.red, child.node.tick);
            let mut node = child.node;
            let mut seen = self.evaluator.evaluate(&node, turn.outlook)?;
            let score = seen.score();
            let mut answer = self.evident(&node, &seen, k);
            if answer.is_none() && self.shared.has_zones && turn.mover == Red {
                let mut wins = (self.recent).within(node.red, node.tick, node.free(), k - score);
                answer = wins.next().map(|win| win.answer(score));
            }
            let is_busiest = cell_of(step).is_some_and(|cell| busiest.contains(cell));
            let cost = (self.order).cost(turn.mover, is_busiest, turn.outlook, (&node, &seen));
            if answer.is_none() && (is_stale || self.shared.lookahead == Lookahead::WithEvaluation)
            {
                let keyed = self.keyed(&mut node, &mut seen);
                answer = self.recall(&keyed, k);
                self.agenda.children[place].keyed = Some(keyed);
            }
            if let Some(answer) = answer {
                settle!(turn.note(step, answer, self.shared.has_zones));
                continue;
            }
            let child = &mut self.agenda.children[place];
            child.score = score;
            child.cost = cost;
            if kept < place {
                self.agenda.children.copy_within(place..=place, kept);
            }
            kept += 1;
        }
        self.agenda.children.truncate(kept);
        Ok(None)
    }

    /// Looks up the moves from `start` on, and keeps those that stay open.
    #[inline(always)]
    fn look_up_children(&mut self, turn: &mut Turn<W>, start: usize) -> Settled<W> {
        let mut kept = start;
        for place in start..self.agenda.moves.len() {
            self.poll()?;
            let (rank, step) = self.agenda.moves[place];
            if turn.skips(step) {
                continue;
            }
            let child = &mut self.agenda.children[rank.item()];
            let (node, score) = (child.node, child.score);
            let keyed = *child.keyed.insert(self.keyer.keyed(&node, 0));
            match self.recall(&keyed, turn.k) {
                Some(answer) => settle!(self.learn(turn, step, (&node, score), answer)),
                None => {
                    self.agenda.moves[kept] = (rank, step);
                    kept += 1;
                }
            }
        }
        self.agenda.moves.truncate(kept);
        Ok(None)
    }

    /// As [`Turn::note`], and remembers a win of Red's. `score` is that of `next`.
    #[inline(always)]
    fn learn(
        &mut self,
        turn: &mut Turn<W>,
        step: Move,
        (next, score): (&Node<W>, Score),
        answer: Answer<W>,
    ) -> Option<Outcome<W>> {
        if let Verdict::AtLeast(least) = answer.verdict
            && self.shared.has_zones
            && self.shared.tuning.recent_wins
        {
            let (zone, gain) = (answer.zone, least.saturating_sub(score));
            self.recent.add(next.red, next.tick, Win { zone, gain });
        }
        turn.note(step, answer, self.shared.has_zones)
    }

    /// Searches the agenda above this height. A move that another thread is on waits for a second round.
    fn search_children(
        &mut self,
        turn: &mut Turn<W>,
        (start, first): (usize, usize),
    ) -> Settled<W> {
        let are_kept = size_of_val(&self.agenda.children[..]) <= MOST_KEPT_BYTES;
        if !are_kept {
            self.agenda.children.truncate(first);
        }
        let (mut place, first_round) = (start, start + 1..self.agenda.moves.len());
        let (depth, mut passed) = (self.handle.depth(), 0);
        while let Some(&(rank, step)) = self.agenda.moves.get(place) {
            let may_wait = first_round.contains(&place);
            place += 1;
            if turn.skips(step) {
                continue;
            }
            let (mut next, keyed) = match are_kept {
                true => {
                    let child = &self.agenda.children[rank.item()];
                    (child.node, child.keyed)
                }
                false => (self.play(turn.node, step)?, None),
            };
            let mut seen = self.evaluator.evaluate(&next, turn.outlook)?;
            self.reduce(&mut next, &mut seen);
            let keyed = keyed.unwrap_or_else(|| self.keyer.keyed(&next, self.banked(&seen)));
            let answer = match self.recall(&keyed, turn.k) {
                Some(answer) => answer,
                None if may_wait && self.handle.puts_off(|| Mark::of(keyed.key), &mut passed) => {
                    self.agenda.moves.push((rank, step));
                    continue;
                }
                None => match self.expand(&next, &seen, &keyed, turn.k) {
                    Err(Stop::Overtaken) if self.handle.resumes_from(depth) => {
                        self.handle.retreat(depth);
                        place -= 1;
                        continue;
                    }
                    outcome => outcome?,
                },
            };
            settle!(self.learn(turn, step, (&next, seen.score()), answer));
        }
        Ok(None)
    }

    /// Every claim of Blue's has failed, but some only as the image of another or as no better than
    /// it. This finds zones that answer those too, if that needs no search.
    fn finish_cover(&mut self, turn: &mut Turn<W>) -> Settled<W> {
        while let Some(cover) = &mut turn.cover
            && let Some(cell) = cover.common.first()
        {
            self.poll()?;
            if cover.add_image(cell).is_none() {
                let mut next = self.play(turn.node, Move::Claim(Cell::new(cell)))?;
                let mut seen = self.evaluator.evaluate(&next, turn.outlook)?;
                let Ok(answer) = self.known_answer(&mut next, &mut seen, turn.k) else {
                    break;
                };
                debug_assert!(favours(answer.verdict, Red) && !answer.zone.contains(cell));
                settle!(turn.fail(answer));
            }
        }
        Ok(None)
    }
}

impl<const W: usize> Win<W> {
    /// The win in a position with this score.
    #[inline(always)]
    fn answer(&self, score: Score) -> Answer<W> {
        Answer {
            verdict: Verdict::AtLeast(score + self.gain),
            zone: self.zone,
        }
    }
}
