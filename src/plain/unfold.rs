//! Checks a certificate, and writes its plain proof.

use std::fs::File;
use std::io::Write;
use std::path::Path;

use itertools::Itertools;

use super::lines::Lines;
use super::unfolder::Unfolder;
use super::{rates, statement};
use crate::bounds::Verdict;
use crate::budget::Budget;
use crate::certificate::{Record, Step, Steps};
use crate::check::{Certified, replay, with_file};
use crate::error::{Error, Result, refuse};
use crate::game::{CopyCount, Model, trivial_bounds};
use crate::solve::Solver;
use crate::spec::Rules;

impl Solver {
    /// Checks a certificate as [`verify`](Self::verify) does, within this solver's limits, and writes its
    /// *plain proof*: the text that `cbcheck`, the checker proved correct in Lean, reads.
    ///
    /// The game must be Constructor-Blocker or Maker-Breaker with fixed graphs, a bias of 1:b and no
    /// bound on rounds. Any other is an error of kind [`BadInput`](crate::ErrorKind::BadInput). A
    /// bound whose proof lists positions is solved again by the engine `cegar`. After an error `out`
    /// may hold part of a proof, so write a file through an [`AtomicFile`](crate::AtomicFile).
    ///
    /// ```
    /// use cbsolve::{Game, Solver};
    ///
    /// # let folder = tempfile::tempdir()?;
    /// # let path = folder.path().join("proof.cert");
    /// let game = Game::builder().n(6).count("P4".parse()?).forbid("P5".parse()?).build()?;
    /// Solver::new().certificate(&path).solve(&game)?;
    ///
    /// let mut text = Vec::new();
    /// assert_eq!(Solver::new().unfold(&path, &mut text)?.bounds().value(), Some(4));
    /// assert!(text.starts_with(b"cbsolve plain proof 1\ngame 6\n"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn unfold(&self, certificate: impl AsRef<Path>, mut out: impl Write) -> Result<Certified> {
        with_file(certificate.as_ref(), |file| unfold(file, &mut out, self))
    }
}

fn bounds(proved: &Certified) -> impl Iterator<Item = Verdict> {
    proved.bounds().beyond(trivial_bounds(proved.game()))
}

/// Whether the number of copies gives the upper bound, however the certificate proves it.
fn is_denied(proved: &Certified, budget: &Budget) -> Result<bool> {
    let game = proved.game();
    let has_upper = bounds(proved).any(|bound| matches!(bound, Verdict::Below(_)));
    Ok(has_upper
        && !game.is_large()
        && CopyCount::deciding(&Model::try_new(game, budget)?).is_some())
}

fn unfold(file: File, out: &mut dyn Write, solver: &Solver) -> Result<Certified> {
    let (budget, mut games) = (&solver.budget(), Vec::<Steps>::new());
    let certified = replay(file, budget, |record| {
        if let Record::Game(game) = &record {
            statement::covers(game)?;
        }
        Steps::push(&mut games, record);
        Ok(())
    })?;
    let proved = certified.games().collect_vec();
    let has_openings = proved.iter().any(|proved| proved.openings() > 0);
    if has_openings && proved.iter().all(|proved| bounds(proved).next().is_none()) {
        refuse!("this is the result of a job, which is about an opening and not a whole game");
    }

    // The games before a bound are the small boards that it restarts on, and become part of it.
    let is_bound = games
        .last()
        .is_some_and(|steps| steps.all.iter().any(Step::is_about_hubs));
    let first = if is_bound { games.len() - 1 } else { 0 };
    let steps = || games[first..].iter().flat_map(|steps| &steps.all);
    let has_maker = (proved.iter()).any(|proved| proved.game().rules() == Rules::MakerBreaker);
    let denied: Vec<bool> =
        (proved.iter().map(|proved| is_denied(proved, budget))).try_collect()?;
    let version = match has_maker || denied.contains(&true) || steps().any(Step::is_about_rates) {
        true => 2,
        false => 1,
    };
    Lines::new(out, budget).line(format_args!("cbsolve plain proof {version}"))?;
    for place in first..games.len() {
        let unfolder = |place: usize| Unfolder::new(&games[place], proved[place], solver);
        let (mut own, mut earlier) = (unfolder(place), (0..place).map(unfolder).collect_vec());
        let lines = &mut Lines::new(out, budget);
        let is_general = proved[place].rate().is_some() && bounds(proved[place]).next().is_none();
        statement::state(proved[place].game(), is_general, lines)?;
        let general = games[place].all.iter().filter(|step| step.is_about_rates());
        general
            .clone()
            .try_for_each(|step| rates::write(step, lines))?;
        let is_open = |&bound: &Verdict| general.clone().all(|step| step.claim() != Some(bound));
        for bound in bounds(proved[place]).filter(is_open) {
            if denied[place] {
                lines.line("denied")?;
                continue;
            }
            let label = own.prove(bound, &mut earlier, lines)?;
            lines.line(match bound {
                Verdict::AtLeast(k) => format!("at-least {k} {label}"),
                Verdict::Below(k) => format!("at-most {} {label}", k - 1),
            })?;
        }
        lines.line("end")?;
    }
    out.flush().map_err(Error::failed)?;
    Ok(certified)
}
