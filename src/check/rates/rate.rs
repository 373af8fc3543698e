//! What accepted gadgets and invariants prove.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use serde::{Serialize, Serializer};
use serde_json::json;

use super::patterns::Patterns;
use super::{gadget, invariant};
use crate::bounds::Bounds;
use crate::budget::Budget;
use crate::certificate::{Density, Gadget, Invariant, StatedSet, Step};
use crate::check::flaw::{Checked, Flaw, require};
use crate::error::{Error, Halt, Result};
use crate::spec::{Game, Player, family_name};

/// Checked bounds on g(n, H, F) that hold for every n, whoever starts. Where they meet, they give
/// the *rate*, the limit of g(n, H, F) / n. A fraction is its numerator and its denominator.
///
/// It displays as a theorem, and serializes as the JSON of `rate`.
#[derive(Clone, Debug)]
pub struct Rate {
    game: Game,
    pub(crate) gadget: Option<Arc<Gadget>>,
    /// With Blue's claims in each of its cases.
    pub(crate) invariant: Option<Arc<(Invariant, Vec<StatedSet>)>>,
    /// Why the search found no invariant.
    pub(crate) obstacle: Option<String>,
    pub(crate) halt: Option<Halt>,
    pub(crate) elapsed: Duration,
}

impl Rate {
    pub(crate) fn unknown(game: &Game) -> Self {
        Self {
            game: game.clone(),
            gadget: None,
            invariant: None,
            obstacle: None,
            halt: None,
            elapsed: Duration::ZERO,
        }
    }

    /// Checks a gadget or an invariant with its claim, and keeps it unless an earlier one is better.
    pub(in crate::check) fn accept(&mut self, step: &Step, budget: &Budget) -> Checked {
        let (patterns, n) = (
            Patterns::new(&self.game, budget)?,
            self.game.n().unwrap_or(0),
        );
        match step {
            Step::Gadget(step) => {
                gadget::check(step, &patterns)?;
                let is_exact = step.claim.is_none_or(|k| k == step.bound(n, patterns.bias));
                require(is_exact, Flaw::WrongClaim)?;
                if step.rate.copies > 0 && step.rate >= self.least() {
                    self.gadget = Some(Arc::new(step.clone()));
                }
            }
            Step::Invariant(step) => {
                let replies = invariant::check(step, &patterns)?;
                require(
                    step.claim.is_none_or(|k| k == step.rate.floor(n)),
                    Flaw::WrongClaim,
                )?;
                if self.most().is_none_or(|most| step.rate < most) {
                    self.invariant = Some(Arc::new((step.clone(), replies)));
                }
            }
            _ => return Err(Flaw::WrongKind),
        }
        Ok(())
    }

    /// The same for a step that a search has just made.
    pub(crate) fn adopt(&mut self, step: &Step, budget: &Budget) -> Result<()> {
        self.accept(step, budget).map_err(|flaw| match flaw {
            Flaw::Halted(halt) => halt.into(),
            Flaw::TooHard => Error::too_large(format_args!("the proof is too large: {flaw}")),
            _ => Error::failed(format_args!(
                "the search's proof is rejected: {flaw}; this is a bug in cbsolve"
            )),
        })
    }

    pub(crate) fn least(&self) -> Density {
        (self.gadget.as_ref()).map_or(Density::ZERO, |gadget| gadget.rate.reduced())
    }

    pub(crate) fn most(&self) -> Option<Density> {
        (self.invariant.as_ref()).map(|invariant| invariant.0.rate.reduced())
    }

    fn exact(&self) -> Option<Density> {
        self.most().filter(|&most| most == self.least())
    }

    fn bias(&self) -> u32 {
        self.game.bias().of(Player::Blue)
    }

    /// The game, on the smallest board that holds H and F.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// The c of the bound g ≥ c(n − √(Cn)).
    pub fn lower(&self) -> (u32, u32) {
        self.least().into()
    }

    /// The C of that bound.
    pub fn error_term(&self) -> u128 {
        (self.gadget.as_ref()).map_or(0, |gadget| gadget.error_term(self.bias()))
    }

    /// The c of the bound g ≤ cn, if one is proved.
    pub fn upper(&self) -> Option<(u32, u32)> {
        self.most().map(Into::into)
    }

    /// The rate, if the two meet.
    pub fn value(&self) -> Option<(u32, u32)> {
        self.exact().map(Into::into)
    }

    /// The bounds on `n` vertices. The lower one is a little better than the formula.
    pub fn at(&self, n: u32) -> Bounds {
        let lower =
            (self.gadget.as_ref()).map_or(0, |gadget| gadget.bound(n as usize, self.bias()));
        Bounds::new(lower, self.most().map(|most| most.floor(n as usize)))
    }

    /// What stopped the search before the bounds met or all sizes were tried.
    pub fn halt(&self) -> Option<Halt> {
        self.halt
    }

    /// The wall-clock time that the search took.
    pub fn elapsed(&self) -> Duration {
        self.elapsed
    }

    /// Such as `g(n, K3, P5)`.
    pub(crate) fn notation(&self) -> String {
        let [count, forbid] = [self.game.counted(), self.game.forbidden()].map(family_name);
        format!("g(n, {count}, {forbid})")
    }
}

/// `rate` times `x`, such as `n/4` or `2(n - 1)/5`.
fn times(rate: Density, x: &str) -> String {
    match rate.into() {
        (0, _) => "0".to_owned(),
        (1, 1) => x.trim_start_matches('(').replace("))", ")"),
        (1, q) => format!("{x}/{q}"),
        (p, 1) => format!("{p}{x}"),
        (p, q) => format!("{p}{x}/{q}"),
    }
}

impl fmt::Display for Rate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (g, least, bias) = (self.notation(), self.least(), self.game.bias());
        let lower = times(least, &format!("(n - sqrt({}n))", self.error_term()));
        write!(f, "For every n, at bias {bias} and whoever starts,\n  ")?;
        match self.most() {
            None => write!(f, "{g} >= {lower}.\nNo upper bound is proved")?,
            Some(Density { copies: 0, .. }) => write!(f, "{g} = 0.\nSo the rate is 0")?,
            Some(most) => {
                writeln!(f, "{lower} <= {g} <= {}.", times(most, "n"))?;
                match most == least {
                    true => write!(f, "So the rate, the limit of g/n, is {most}")?,
                    false => write!(
                        f,
                        "The rate is not settled: its bounds are {least} and {most}"
                    )?,
                }
            }
        }
        (self.obstacle.iter()).try_for_each(|obstacle| write!(f, ":\n  {obstacle}"))?;
        f.write_str(".")?;
        (self.halt.iter()).try_for_each(|halt| write!(f, "\nThe search was stopped ({halt})."))
    }
}

impl Serialize for Rate {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let text = |rate: Density| rate.to_string();
        let orders = self.gadget.iter().flat_map(|gadget| &gadget.stages);
        let invariant = self.invariant.as_deref().map(|(invariant, _)| invariant);
        let record = json!({
            "value": self.exact().map(text),
            "lower": text(self.least()),
            "upper": self.most().map(text),
            "error_term": u64::try_from(self.error_term()).ok(),
            "theorem": self.to_string(),
            "gadget_vertices": orders.map(|stage| stage.order).max(),
            "state_vertices": invariant.map(|invariant| invariant.large.order),
            "states": invariant.map(|invariant| invariant.states.len()),
        });
        record.serialize(serializer)
    }
}
