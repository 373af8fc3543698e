//! How a duel went, beside what the theorem promises.

use std::fmt;
use std::ops::Not;

use serde::{Serialize, Serializer};
use serde_json::json;

use super::contestant::Contestant;
use super::duel::{Duel, PLAYERS};
use crate::bounds::Score;
use crate::spec::{Player, Rules};

impl Duel {
    fn final_score(&self) -> Option<Score> {
        self.bounds.value().filter(|_| self.halt.is_none())
    }

    fn guarantee(&self) -> Option<Score> {
        (self.final_score()).filter(|_| self.contestants.contains(&Some(Contestant::Best)))
    }

    fn name(&self, side: usize) -> &'static str {
        self.contestants[side].map_or("yours", Contestant::name)
    }

    /// What a side's proof counts.
    fn count(&self, side: usize) -> Option<Score> {
        Some(self.theorem.as_ref()?.bounds[side])
    }

    fn meets_count(&self, side: usize) -> Option<bool> {
        let count = self.count(side)?;
        match PLAYERS[side] {
            Player::Red => self.bounds.reaches(count),
            Player::Blue => self.bounds.reaches(count.saturating_add(1)).map(Not::not),
        }
    }
}

impl Serialize for Duel {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut json = json!({ "score": self.final_score(), "guarantee": self.guarantee() });
        if self.halt.is_some() {
            json["halted"] = json!(self.halt);
            (json["lower"], json["upper"]) = (json!(self.bounds.lower), json!(self.bounds.upper));
        }
        json["theorem"] = json!(self.theorem.as_ref().map(|theorem| theorem.statement));
        for (side, role) in ["constructor", "blocker"].into_iter().enumerate() {
            let fallback = |(number, reason): &(_, _)| json!({ "move": number, "reason": reason });
            json[role] = json!({
                "player": self.name(side),
                "bound": self.count(side),
                "meets_bound": self.meets_count(side),
                "fallbacks": Vec::from_iter(self.fallbacks[side].iter().map(fallback)),
            });
        }
        let [h, f] = &self.graphs;
        let (n, bias) = (self.board.order(), self.bias.to_string());
        json["game"] =
            json!({ "n": n, "count": [h], "forbid": [f], "bias": bias, "seed": self.seed });
        (json["seconds"], json["moves"]) = (
            json!(self.seconds),
            self.moves(None).map(|ends| json!(ends)).collect(),
        );
        json.serialize(serializer)
    }
}

impl fmt::Display for Duel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (n, [h, forbidden]) = (self.board.order(), &self.graphs);
        let (score, moves) = (self.bounds.relate("score"), self.board.moves().len());
        match self.halt {
            Some(halt) => writeln!(f, "{score}, stopped after {moves} moves ({halt})")?,
            None => writeln!(f, "{score} after {moves} moves")?,
        }
        write!(f, "constructor-blocker on K{n}, H = {h}, F = {forbidden}")?;
        write!(f, "; Constructor first, bias {}", self.bias)?;
        if let Some(theorem) = &self.theorem {
            write!(f, "\n{}, for large n", theorem.statement)?;
        }
        for (side, sense) in ["at least", "at most"].into_iter().enumerate() {
            let role = Rules::ConstructorBlocker.role(PLAYERS[side]);
            let who = self.contestants[side];
            write!(f, "\n{role}: {}", self.name(side))?;
            if who == Some(Contestant::Random) {
                write!(f, ", seed {}", self.seed)?;
            }
            let Some(count) = self
                .count(side)
                .filter(|_| who.is_some_and(Contestant::is_proved))
            else {
                continue;
            };
            let verdict = match self.meets_count(side) {
                Some(true) => "met",
                Some(false) => "not met",
                None => "undecided",
            };
            write!(f, "; the proof counts {sense} {count}: {verdict}")?;
            if let Some(score) = self.guarantee() {
                f.write_str("\n  its exact guarantee on this board is ")?;
                write!(f, "{sense} {score}")?;
            }
            if let fallbacks @ [(number, reason), ..] = &self.fallbacks[side][..] {
                write!(
                    f,
                    "\n  n is too small for the proof: at move {number}, {reason}; \
                     it fell back to a legal move ({} in all)",
                    fallbacks.len()
                )?;
            }
        }
        Ok(())
    }
}

impl fmt::Debug for Duel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
