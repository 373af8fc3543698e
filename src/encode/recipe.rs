//! The choices that shape a formula.

use std::fmt;
use std::str::FromStr;

use crate::error::{Error, Result, refuse};
use crate::game::Model;
use crate::parse::keyword;
use crate::spec::{Player, Rules};

/// Parses and displays an enum by a table of names.
macro_rules! named {
    ($type:ident, $what:literal, $($name:literal => $value:ident),*) => {
        impl FromStr for $type {
            type Err = Error;

            fn from_str(text: &str) -> Result<Self> {
                keyword($what, text, &[$(($name, Self::$value)),*])
            }
        }

        impl fmt::Display for $type {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad([$($name),*][*self as usize])
            }
        }
    };
}

/// A way to write "Red reaches k" as a quantified formula.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Encoding {
    /// A variable per cell and turn; a player who breaks a rule loses. Exact for every game.
    Direct,
    /// Blue's claims are binary numbers and Red may pass. Exact where passing never helps Red,
    /// and refused elsewhere.
    Corrective,
    /// A few real turns, then Blue names a pairing. False proves that Red does not reach k, and
    /// true proves nothing.
    Pairing,
}

/// A way to say that Red holds at least k targets.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Counter {
    /// A tree of unary sums.
    #[default]
    Totalizer,
    /// A chain of unary sums.
    Sequential,
    /// A binary sum, whose size does not grow with k.
    Adder,
}

/// A file format for a formula.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum FormulaFormat {
    /// Quantified clauses.
    #[default]
    Qdimacs,
    /// A quantified circuit, in QCIR-G14.
    Qcir,
    /// The universal expansion, for a SAT solver.
    Dimacs,
}

named!(Encoding, "encoding", "direct" => Direct, "corrective" => Corrective, "pairing" => Pairing);
named!(Counter, "counter", "totalizer" => Totalizer, "sequential" => Sequential, "adder" => Adder);
named!(FormulaFormat, "format", "qdimacs" => Qdimacs, "qcir" => Qcir, "dimacs" => Dimacs);

impl Counter {
    /// Every counter.
    pub const ALL: &[Self] = &[Self::Totalizer, Self::Sequential, Self::Adder];
}

impl Encoding {
    /// Every encoding.
    pub const ALL: &[Self] = &[Self::Direct, Self::Corrective, Self::Pairing];

    /// Whether a true formula proves that Red reaches k. A false one always proves that he does not.
    pub(crate) fn is_exact(self) -> bool {
        self != Encoding::Pairing
    }

    /// Refuses a game for which the encoding would be unsound.
    pub(crate) fn accepts(self, model: &Model) -> Result<()> {
        let rules = model.rules();
        let has_long_turns = || {
            let listed = model.game().script().and(model.turn_limit());
            let mut reds =
                (0..listed.unwrap_or(2)).filter(|&turn| model.mover(turn) == Player::Red);
            reds.any(|turn| model.quota(turn) > Some(1))
        };
        let only_blocks = matches!(rules, Rules::ConstructorBlocker | Rules::MakerBreaker);
        let reason = match self {
            Encoding::Direct => return Ok(()),
            // Nothing is forbidden there.
            Encoding::Corrective if rules == Rules::MakerMaker => return Ok(()),
            Encoding::Corrective if !only_blocks => {
                format!("it is for constructor-blocker, maker-breaker and maker-maker, not {rules}")
            }
            _ if !only_blocks => {
                format!("it is for constructor-blocker and maker-breaker, not {rules}")
            }
            Encoding::Corrective if !model.forbidden().is_empty() && has_long_turns() => {
                "it lets Red pass, which can help him when his bias is above 1 and something is forbidden".to_owned()
            }
            Encoding::Pairing if has_long_turns() => {
                "Red can take both cells of a pair when his bias is above 1".to_owned()
            }
            _ => return Ok(()),
        };
        refuse!("the {self} encoding would be unsound here: {reason}; use the direct encoding")
    }
}

/// How a game becomes a formula, for [`Solver::recipe`](crate::Solver::recipe).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub struct Recipe {
    pub(crate) encoding: Option<Encoding>,
    pub(crate) counter: Counter,
    pub(crate) opening: u32,
    pub(crate) real_turns: u32,
    pub(crate) format: FormulaFormat,
}

impl Default for Recipe {
    fn default() -> Self {
        Self {
            encoding: None,
            counter: Counter::default(),
            opening: 6,
            real_turns: 2,
            format: FormulaFormat::default(),
        }
    }
}

impl Recipe {
    /// The defaults: the best exact encoding for the game, with symmetry breaking.
    pub fn new() -> Self {
        Self::default()
    }

    /// Uses this encoding. It refuses a game for which it would be unsound.
    pub fn encoding(mut self, encoding: Encoding) -> Self {
        self.encoding = Some(encoding);
        self
    }

    /// Uses this counter.
    pub fn counter(self, counter: Counter) -> Self {
        Self { counter, ..self }
    }

    /// Offers only one of each class of isomorphic moves in up to this many first claims.
    /// 0 breaks no symmetry.
    pub fn break_symmetry(mut self, claims: u32) -> Self {
        self.opening = claims;
        self
    }

    /// The turns that Red plays under [`Encoding::Pairing`] before Blue names the pairing.
    pub fn real_turns(mut self, turns: u32) -> Self {
        self.real_turns = turns;
        self
    }

    /// Exports in this format: `qdimacs`, which is the default, `qcir`, or `dimacs` for the
    /// universal expansion.
    pub fn format(self, name: &str) -> Result<Self> {
        name.parse().map(|format| Self { format, ..self })
    }

    /// The encoding that was asked for, if it is sound, or else the best exact one.
    pub(crate) fn encoding_for(&self, model: &Model) -> Result<Encoding> {
        match self.encoding {
            Some(encoding) => encoding.accepts(model).map(|()| encoding),
            None if Encoding::Corrective.accepts(model).is_ok() => Ok(Encoding::Corrective),
            None => Ok(Encoding::Direct),
        }
    }

    /// Those of the recipes that are sound for the game, each once and with its encoding named.
    /// If none is, it gives the first refusal.
    pub(crate) fn sound_among(recipes: &[Recipe], model: &Model) -> Result<Vec<Recipe>> {
        let (mut sound, mut refusal) = (Vec::new(), None);
        for recipe in recipes {
            let recipe = match recipe.encoding_for(model) {
                Ok(Encoding::Pairing) => *recipe,
                Ok(exact) => recipe.encoding(exact).real_turns(Recipe::new().real_turns),
                Err(error) => {
                    refusal.get_or_insert(error);
                    continue;
                }
            };
            if !sound.contains(&recipe) {
                sound.push(recipe);
            }
        }
        refusal.filter(|_| sound.is_empty()).map_or(Ok(sound), Err)
    }

    /// The exact encodings have one expansion between them.
    pub(crate) fn can_expand(&self, model: &Model) -> Result<()> {
        if !self.encoding_for(model)?.is_exact() {
            refuse!(
                "the pairing encoding has no expansion, which would list every pairing; use direct or corrective, or keep the quantifiers"
            );
        }
        Ok(())
    }
}
