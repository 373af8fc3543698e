//! Refuting the expansion, with a proof for a DRAT checker.

use std::io::{self, Write};
use std::sync::Arc;

use super::solution::Solution;
use super::solver::Solver;
use crate::bounds::Verdict;
use crate::budget::halt_of;
use crate::engine::expand::Expand;
use crate::engine::{Decider, Engine};
use crate::error::{Error, Result, refuse};
use crate::game::{Model, trivial_bounds};
use crate::spec::Game;

/// The last line of every refutation, with the end of the line before it.
const EMPTY_CLAUSE: [u8; 3] = *b"\n0\n";

/// Passes a proof on until a write fails, and then lets the search finish without it.
struct DratSink<'a> {
    out: &'a mut dyn Write,
    written: io::Result<()>,
    /// The last bytes so far.
    tail: [u8; 3],
}

impl DratSink<'_> {
    fn send(&mut self, bytes: &[u8]) {
        for &byte in &bytes[bytes.len().saturating_sub(3)..] {
            self.tail = [self.tail[1], self.tail[2], byte];
        }
        if self.written.is_ok() {
            self.written = self.out.write_all(bytes);
        }
    }

    /// Ends a refutation. The SAT solver derives nothing if the clauses conflict as they are read.
    fn finish(mut self) -> Result<()> {
        if self.tail != EMPTY_CLAUSE {
            self.send(&EMPTY_CLAUSE[1..]);
        }
        (self.written.and_then(|()| self.out.flush())).map_err(Error::failed)
    }
}

impl Write for DratSink<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.send(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Solver {
    /// As [`at_least`](Self::at_least) with [`Engine::Expand`]. If Red does not reach `k`, then
    /// `proof` has received a DRAT refutation of the DIMACS export that has the
    /// same recipe. Otherwise what it received is of no use.
    pub fn at_least_with_drat(
        &self,
        game: &Game,
        k: u64,
        mut proof: impl Write,
    ) -> Result<Solution> {
        let engine = self.options.engine;
        if !matches!(engine, Engine::Auto | Engine::Expand) {
            refuse!("only the engine expand writes DRAT proofs, not {engine}");
        }
        let options = self.clone().engine(Engine::Expand).options;
        let budget = self.budget();
        let mut expand = match Model::try_new(game, &budget) {
            Ok(model) => Expand::new(&Arc::new(model), &options)?,
            Err(error) => return Solution::unstarted(error, game, &options, &budget),
        };
        let mut sink = DratSink {
            out: &mut proof,
            written: Ok(()),
            tail: [b'\n'; 3],
        };
        let mut bounds = trivial_bounds(game);
        let reached = expand.decide_with_drat(k, &mut sink, &budget);
        let halt =
            halt_of(reached.map(|reached| bounds = bounds.with(Verdict::plain(reached, k))))?;
        let is_refuted = halt.is_none() && bounds.reaches(k) == Some(false);
        let solution = Solution {
            bounds,
            halt,
            engine: Engine::Expand,
            stats: expand.stats(),
            elapsed: budget.elapsed(),
        };
        solution.unless_unsaved(if is_refuted { sink.finish() } else { Ok(()) })
    }
}
