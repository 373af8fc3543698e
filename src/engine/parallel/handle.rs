//! One thread's place in a [`Team`], whether the others are in this process or on other ranks.
//!
//! A lemma from another rank is late by hundreds of positions. Two threads that finish a position
//! together would both take the next one, and so on for ever. So a thread passes over as many
//! moves as there are threads of lower ranks with it.

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::marks::Mark;
use super::peers::{Batch, Notice, Peers};
use super::team::Team;

/// With this many threads of other ranks on a move, it is put off even if it is the first to try.
const THRONG: u8 = 2;

/// The number of a thread's open positions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Depth(usize);

impl Depth {
    pub(crate) const ROOT: Self = Self(0);

    pub(crate) fn next(self) -> Self {
        Self(self.0 + 1)
    }
}

/// Without a team it keeps no path and shares nothing, but may still take facts in.
#[derive(Default)]
pub(crate) struct WorkerHandle<'a> {
    team: Option<&'a Team>,
    peers: Option<&'a Peers>,
    /// The open positions, from the root.
    path: Vec<Mark>,
    /// How many of them were open at the last [`exchange`](Self::exchange).
    lasting: usize,
    /// How many of them the other ranks have been told of.
    announced: usize,
    /// The first of them that another thread was seen to have finished.
    overtaken_at: Option<Depth>,
    batch: Batch,
}

impl<'a> WorkerHandle<'a> {
    pub(crate) fn new(team: Option<&'a Team>, peers: Option<&'a Peers>) -> Self {
        let mut handle = Self::default();
        (handle.team, handle.peers) = (team, peers);
        handle
    }

    /// The other ranks, if this thread searches with them.
    #[inline(always)]
    fn partners(&self) -> Option<&'a Peers> {
        self.team.and(self.peers)
    }

    #[inline(always)]
    pub(crate) fn has_partners(&self) -> bool {
        self.partners().is_some()
    }

    #[inline(always)]
    pub(crate) fn depth(&self) -> Depth {
        Depth(self.path.len())
    }

    /// Whether another thread is searching this position.
    #[inline(always)]
    pub(crate) fn is_taken(&self, mark: impl FnOnce() -> Mark) -> bool {
        self.team.is_some_and(|team| {
            let mark = mark();
            team.is_busy(mark) || self.is_crowded(mark)
        })
    }

    /// Whether so many threads of other ranks are there that one more could only repeat them.
    #[inline(always)]
    pub(crate) fn is_thronged(&self, mark: impl FnOnce() -> Mark) -> bool {
        self.partners().is_some_and(|peers| {
            let crowd = peers.crowds.at(mark());
            crowd.seniors.saturating_add(crowd.juniors) >= THRONG
        })
    }

    fn is_crowded(&self, mark: Mark) -> bool {
        self.peers
            .is_some_and(|peers| !peers.crowds.at(mark).is_empty())
    }

    /// Whether to leave a move to another thread for now. `passed` counts those of the last position
    /// that it opened which it has left to lower ranks that have yet to say that they took them.
    #[inline(always)]
    pub(crate) fn puts_off(&self, mark: impl FnOnce() -> Mark, passed: &mut u8) -> bool {
        if self.is_taken(mark) {
            return true;
        }
        let is_passed = (self.partners().zip(self.path.last()))
            .is_some_and(|(peers, &mark)| *passed < peers.crowds.at(mark).seniors);
        *passed += u8::from(is_passed);
        is_passed
    }

    /// Tells the other threads that this one has begun on a position.
    #[inline(always)]
    pub(crate) fn open(&mut self, mark: impl FnOnce() -> Mark) {
        if let Some(team) = self.team {
            let mark = mark();
            team.start(mark);
            self.path.push(mark);
        }
    }

    /// Whether other ranks may be waiting for the last position that it opened.
    fn is_awaited(&self) -> bool {
        (self.path.last())
            .is_some_and(|&mark| self.announced == self.path.len() || self.is_crowded(mark))
    }

    /// Tells them that it has settled the last position that it opened, and stored the answer.
    #[inline(always)]
    pub(crate) fn close(&mut self) {
        if let (Some(team), Some(&mark)) = (self.team, self.path.last()) {
            team.finish(mark);
            if self.peers.is_some() && self.is_awaited() {
                self.batch.notices.push(Notice::Finished(mark));
            }
            self.shorten(self.path.len() - 1);
        }
    }

    #[inline(always)]
    fn shorten(&mut self, length: usize) {
        self.path.truncate(length);
        (self.lasting, self.announced) = (self.lasting.min(length), self.announced.min(length));
    }

    /// Gives up the positions that it has opened since it was at `depth`.
    pub(crate) fn retreat(&mut self, depth: Depth) {
        let left = self.path.iter().take(self.announced).skip(depth.0);
        (self.batch.notices).extend(left.map(|&mark| Notice::Left(mark)));
        if let Some(team) = self.team {
            (self.path.iter().skip(depth.0)).for_each(|&mark| team.leave(mark));
        }
        self.shorten(depth.0);
        self.overtaken_at = None;
    }

    /// Sends the other ranks a fact, if it took enough `work` to be worth their while.
    #[inline(always)]
    pub(crate) fn share<F: Serialize>(&mut self, work: u64, fact: impl FnOnce() -> F) {
        if (self.partners()).is_some_and(|peers| work >= peers.least_work) {
            self.batch.add(&fact());
        }
    }

    /// The `work` that the answer to the last position that it opened stands for. One that other
    /// ranks wait for must reach them, even if they have left this thread little to do.
    #[inline(always)]
    pub(crate) fn credit(&self, work: u64) -> u64 {
        match self.partners() {
            Some(peers) if self.is_awaited() => work.max(peers.least_work),
            _ => work,
        }
    }

    /// Posts what it has for the other ranks, and shows `learn` the facts that have come from them.
    /// Positions are announced once they have lasted from one call to the next.
    #[inline]
    pub(crate) fn exchange<F: DeserializeOwned>(&mut self, mut learn: impl FnMut(F)) {
        let Some(peers) = self.peers else {
            return;
        };
        let started = self.path[self.announced..self.lasting].iter();
        (self.batch.notices).extend(started.map(|&mark| Notice::Started(mark)));
        (self.announced, self.lasting) = (self.lasting, self.path.len());
        self.post();
        for _ in 0..peers.waiting() {
            for notice in peers.take_in(&mut learn).into_iter().flatten() {
                if let (Some(team), Notice::Finished(mark)) = (self.team, notice) {
                    team.finish(mark);
                }
            }
        }
    }

    fn post(&mut self) {
        if let Some(peers) = self.peers.filter(|_| !self.batch.is_empty()) {
            peers.post(&mut self.batch);
        }
    }

    /// Whether some thread of this process has ended, so that the others should.
    pub(crate) fn is_dismissed(&self) -> bool {
        self.team.is_some_and(Team::is_dismissed)
    }

    /// Whether another thread has finished one of the open positions at `depth` or below.
    pub(crate) fn is_overtaken(&mut self, depth: Depth) -> bool {
        let Some(team) = self.team else {
            return false;
        };
        let is_finished = |&at: &usize| team.is_finished(self.path[at]);
        self.overtaken_at = (depth.0..self.path.len()).find(is_finished).map(Depth);
        self.overtaken_at.is_some()
    }

    /// Whether a thread that was overtaken should go on from the position that it opened at `depth`,
    /// since none above is finished. Starting over would put it back among the others.
    pub(crate) fn resumes_from(&self, depth: Depth) -> bool {
        !self.is_dismissed() && self.overtaken_at >= Some(depth)
    }
}

impl Drop for WorkerHandle<'_> {
    fn drop(&mut self) {
        self.retreat(Depth::ROOT);
        self.post();
    }
}
