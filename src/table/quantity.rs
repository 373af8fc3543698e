//! What a table's numbers are, in a word for a terminal and in the paper's notation for LaTeX.

use super::layout::Layout;
use crate::report::phrase::Phrase;
use crate::spec::{Bias, Board, Game, Player, Rules};

fn is_on_empty_clique(game: &Game) -> bool {
    matches!(game.board(), Board::Graph { host: None, .. })
        && game.rounds().is_none()
        && game.start(Player::Red).is_empty()
        && game.start(Player::Blue).is_empty()
}

impl Layout<'_> {
    /// Such as `n,K_{3},F`, where F varies, if each board is an empty K_n.
    fn arguments(&self) -> Option<String> {
        let graphs = |name: &str| match self.keys.fixed(name) {
            Some(key) if key.values[0] == "none" => r"\emptyset".to_owned(),
            Some(key) => key.phrase(0).math(),
            None => name.to_owned(),
        };
        let n = self.keys.fixed("n").map_or("n", |key| &key.values[0]);
        (self.table.games().all(is_on_empty_clique))
            .then(|| format!("{n},{},{}", graphs("H"), graphs("F")))
    }

    /// The answer of each row. Its LaTeX also names a bias or a starter that is not the usual one.
    pub(super) fn quantity(&self) -> Phrase {
        let (table, first) = (self.table, &self.table.entries[0]);
        let rules = self.keys.fixed("rules").map(|_| first.game.rules());
        let g = (self.arguments()).filter(|_| rules == Some(Rules::ConstructorBlocker));
        let k = first.at_least.map_or("1", |_| "K");
        let mut latex = match (g, rules) {
            (Some(g), _) if table.least_n => format!(r"least $n$ with $g({g}) \ge {k}$"),
            _ if table.least_n => "least $n$".to_owned(),
            (Some(g), _) if table.hubs.is_some() => format!("lower bound on $g({g})$"),
            (Some(g), _) => format!("$g({g})$"),
            (None, Some(rules)) => format!("{rules} value"),
            (None, None) => "value".to_owned(),
        };
        let bias = first.game.bias();
        if self.keys.fixed("bias").is_some() && bias != Bias::default() {
            latex += &format!(" at bias {bias}");
        }
        if self.keys.fixed("first").is_some() && first.game.first() == Player::Blue {
            let role = rules.map_or("Blue", |rules| rules.role(Player::Blue));
            latex += &format!(", {role} first");
        }
        let plain = self.power.map_or(self.headings[0], |_| "bound").to_owned();
        Phrase { plain, latex }
    }

    /// The number that the answer is set beside.
    pub(super) fn extremal_quantity(&self) -> Phrase {
        let plain = self.headings[1];
        match self.arguments().filter(|_| !self.table.least_n) {
            Some(arguments) => Phrase::in_math(plain, &format!(r"\mathrm{{ex}}({arguments})")),
            None => plain.into(),
        }
    }
}
