//! Checks a certificate, and keeps the steps that its best claims rest on.

use std::fmt::Display;
use std::fs::File;
use std::path::Path;

use itertools::Itertools;
use serde_json::json;

use super::board::game_data;
use super::document::document;
use super::steps::step_data;
use crate::bounds::Verdict;
use crate::budget::{Budget, PollCounter};
use crate::certificate::{Node, NodeReason, Record, Step, Steps};
use crate::check::{Certified, replay, with_file};
use crate::error::{Error, Result, naming, refuse};
use crate::game::{CopyCount, Model};
use crate::literature::known;
use crate::solve::Solver;

#[derive(Clone, Copy)]
struct Capacity {
    /// Of the file, since all are held until it is known which are needed.
    steps: usize,
    /// Of the page's data.
    bytes: usize,
}

const CAPACITY: Capacity = Capacity {
    steps: 1_000_000,
    bytes: 32 << 20,
};

/// One HTML file in which to read and play the strategies of a certificate. It needs no server
/// and no network.
///
/// ```
/// use cbsolve::{Game, Solver};
///
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("proof.cert");
/// let game = Game::builder().n(6).count("P4".parse()?).forbid("P5".parse()?).build()?;
/// Solver::new().certificate(&path).solve(&game)?;
///
/// let page = Solver::new().explore(&path)?;
/// assert_eq!(page.certified().bounds().value(), Some(4));
/// std::fs::write(folder.path().join("page.html"), page.html())?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Page {
    html: String,
    certified: Certified,
}

impl Page {
    /// The whole document.
    pub fn html(&self) -> &str {
        &self.html
    }

    /// What the certificate proves.
    pub fn certified(&self) -> &Certified {
        &self.certified
    }
}

impl Solver {
    /// Checks a certificate as [`verify`](Self::verify) does, within this solver's limits, and makes its
    /// [`Page`]. A proof too large for one is an error of kind
    /// [`TooLarge`](crate::ErrorKind::TooLarge) that gives its size.
    pub fn explore(&self, certificate: impl AsRef<Path>) -> Result<Page> {
        page_of(certificate.as_ref(), CAPACITY, self)
    }
}

fn page_of(path: &Path, capacity: Capacity, solver: &Solver) -> Result<Page> {
    with_file(path, |file| make_page(file, capacity, solver))
}

/// A page cannot play from an invariant, so an engine proves the bounds again without one.
fn solved_again(
    proved: &Certified,
    most: u64,
    capacity: Capacity,
    solver: &Solver,
) -> Result<Page> {
    let folder = tempfile::tempdir().map_err(Error::failed)?;
    let path = folder.path().join("proof.cert");
    solver.note("the upper bound rests on an invariant, which a page cannot play; solving the game without it, which may take long");
    let plain = solver.by_lemmas(&path);
    let solution = match proved.bounds().value() {
        Some(_) => plain.solve(proved.game())?,
        None => plain.at_least(proved.game(), most + 1)?,
    };
    match solution.halt() {
        Some(halt) => Err(halt.into()),
        None => make_page(File::open(path).map_err(Error::failed)?, capacity, solver),
    }
}

fn make_page(file: File, capacity: Capacity, solver: &Solver) -> Result<Page> {
    let budget = &solver.checking_budget();
    let (mut proofs, mut steps) = (Vec::<Steps>::new(), 0);
    let certified = replay(file, budget, |record| {
        steps += usize::from(matches!(record, Record::Step(_)));
        match record {
            Record::Step(step) if step.is_about_hubs() => {
                return Err(naming!(BadInput,
                    "this is a certificate of {}, whose play around hubs a page cannot show",
                    "a bound by hubs" => "`bound --hubs`"));
            }
            Record::Step(step @ Step::Gadget(_)) if step.claim().is_some() => {
                refuse!("this bound repeats a gadget, whose play a page cannot show");
            }
            _ if steps > capacity.steps => proofs.clear(),
            record => Steps::push(&mut proofs, record),
        }
        Ok(())
    })?;
    if steps > capacity.steps {
        let limit = capacity.steps;
        return Err(too_large(format_args!(
            "it has {steps} steps, and the limit is {limit}"
        )));
    }

    if let ([proof], Some(most)) = (&proofs[..], certified.bounds().upper)
        && (certified.bounds().lower == most || proof.claims.is_empty())
        && proof
            .all
            .iter()
            .any(|step| step.claim() == Some(Verdict::Below(most + 1)))
    {
        return solved_again(&certified, most, capacity, solver);
    }

    let claimed = (proofs.iter().zip(certified.games()))
        .filter(|(proof, _)| !proof.claims.is_empty())
        .collect_vec();
    let Some(&(_, last)) = claimed.last() else {
        refuse!("the file claims no bound on the value, so it holds no strategy to show");
    };
    let games = (claimed
        .iter()
        .map(|(proof, proved)| data(proof, proved, budget)))
    .collect::<Result<Vec<_>>>()?;
    let json = format!("[{}]", games.join(","));
    if json.len() > capacity.bytes {
        let (size, limit) = (json.len().div_ceil(1 << 20), capacity.bytes >> 20);
        return Err(too_large(format_args!(
            "with its {steps} steps it takes {size} MiB, and the limit is {limit} MiB"
        )));
    }
    let html = document(&headline(last), &json);
    Ok(Page { html, certified })
}

fn too_large(size: impl Display) -> Error {
    Error::too_large(format_args!("the proof is too large for a page: {size}"))
}

fn headline(proved: &Certified) -> String {
    let name = proved.game().notation();
    proved.bounds().relate(name.as_deref().unwrap_or("value"))
}

/// Whether the upper bound that `step` claims may rest on the number of copies. To play from that,
/// a page would have to weigh them all.
fn rests_on_count(step: Option<&Step>, proved: &Certified, budget: &Budget) -> Result<bool> {
    let Some(Step::Node(Node { reason, .. })) = step else {
        return Ok(false);
    };
    if let NodeReason::Refutation { .. } | NodeReason::RelevanceRefutation(_) = reason {
        return Ok(false);
    }
    let model = Model::try_new(proved.game(), budget)?;
    Ok(CopyCount::deciding(&model).is_some()
        && !model.try_is_over(&model.start(), &mut PollCounter::new(budget))?)
}

fn data(steps: &Steps, proved: &Certified, budget: &Budget) -> Result<String> {
    let red = steps.claim_of(Verdict::AtLeast(proved.bounds().lower));
    let blue = (proved.bounds().upper).and_then(|most| steps.claim_of(Verdict::Below(most + 1)));
    let claim = blue.and_then(|number| steps.all.get(number as usize));
    if rests_on_count(claim, proved, budget)? {
        return Err(too_large("Blocker's strategy weighs over a million copies"));
    }
    let known = known::value(proved.game()).into_iter().map(|known| {
        let known = known.beside(proved.bounds());
        let stated = known.claimed().or(known.leading_terms());
        let gives = stated.map(|bounds| (bounds.lower, bounds.upper));
        json!({ "result": known, "gives": gives, "latex": known.citation().latex })
    });
    let about = json!({
        "notation": proved.game().notation(),
        "lower": proved.bounds().lower,
        "upper": proved.bounds().upper,
        "claims": { "red": red, "blue": blue },
        "known": known.collect_vec(),
        "formulaGraph": known::counted_graph(proved.game()),
        "game": game_data(proved.game(), budget)?,
    });

    // The steps go straight to text, since a tree of them all would be many times larger.
    let mut texts = Vec::new();
    for (number, step) in steps.beneath(red.into_iter().chain(blue)) {
        budget.check()?;
        texts.push(format!("\"{number}\":{}", step_data(step)));
    }
    let steps = texts.join(",\n");
    Ok(format!("{{\"about\":{about},\"steps\":{{\n{steps}}}}}"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::error::ErrorKind;

    #[test]
    fn a_proof_past_either_limit_is_refused_with_its_size() {
        let path = Path::new("tests/fixtures/certificates-v1/lemmas.cert");
        let page = |steps, bytes| page_of(path, Capacity { steps, bytes }, &Solver::new());
        let steps = page(10_000, 1 << 20).unwrap().certified.steps() as usize;
        assert!(page(steps, 1 << 20).is_ok());
        for (error, size) in [
            (page(steps - 1, 1 << 20), format!("it has {steps} steps")),
            (page(steps, 100), format!("{steps} steps it takes 1 MiB")),
        ] {
            let error = error.unwrap_err();
            assert_eq!(error.kind(), ErrorKind::TooLarge);
            assert!(error.to_string().contains(&size), "{error}");
        }
    }
}
