//! What every engine does.

use super::options::Engine;
use crate::bounds::{Score, Verdict};
use crate::budget::Budget;
use crate::certificate::{Id, Node, Step, Writer};
use crate::error::{Result, refuse};
use crate::game::Position;

/// An engine at work on one game. It keeps what it has learned between calls.
pub(crate) trait Decider: Send {
    /// Whether Red can force a final score of `k` or more from `position`. The verdict may
    /// prove more than was asked.
    ///
    /// The game is not over there, `k` is at least 1, and it is exactly 1 in a win-or-lose game.
    /// Running out of budget is an error made from the `Halt`.
    fn decide(&mut self, position: &Position, k: Score, budget: &Budget) -> Result<Verdict>;

    /// Makes the lists that the first question would. A halt loses that work, so a caller that
    /// asks in short time slices calls this first, with its whole budget.
    fn prepare(&mut self, _budget: &Budget) -> Result<()> {
        Ok(())
    }

    /// Whether [`prove`](Self::prove), [`save`](Self::save) and [`restore`](Self::restore) work.
    fn can_prove(&self) -> bool {
        false
    }

    /// Writes the proof of a true verdict, solving again whatever has been forgotten. Gives a
    /// node that states exactly this verdict and the state of `position`.
    ///
    /// The verdict is not evident, so the preconditions of `decide` hold for its score.
    fn prove(
        &mut self,
        _position: &Position,
        _verdict: Verdict,
        _out: &mut Writer,
        _budget: &Budget,
    ) -> Result<Id<Node>> {
        refuse!("this engine gives no certificate")
    }

    /// Adds to a checkpoint what has been learned since the last call, and proves `verdicts`.
    /// `out` is the same each time, and holds the steps that were restored.
    fn save(
        &mut self,
        position: &Position,
        verdicts: &[Verdict],
        out: &mut Writer,
        budget: &Budget,
    ) -> Result<Vec<Id<Node>>> {
        let prove = |&verdict| self.prove(position, verdict, out, budget);
        verdicts.iter().map(prove).collect()
    }

    /// Learns what it can from a checked step of a checkpoint. They come in order, before any question.
    fn restore(&mut self, _number: u32, _step: &Step, _budget: &Budget) -> Result<()> {
        Ok(())
    }

    /// Whether it shares its work with the [`peers`](super::Options::peers).
    fn can_share(&self) -> bool {
        false
    }

    /// Takes in what the peers have sent, while there is no question.
    fn listen(&mut self, _budget: &Budget) -> Result<()> {
        Ok(())
    }

    /// The engine that gave the last verdict, if it is made of several.
    fn engine(&self) -> Option<Engine> {
        None
    }

    /// Named counts of the work done so far.
    fn stats(&self) -> Vec<(&'static str, u64)>;
}
