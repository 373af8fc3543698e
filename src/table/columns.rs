//! The columns that say which game a row is about.

use itertools::Itertools;

use super::games::{Table, TableEntry};
use crate::report::phrase::Phrase;
use crate::spec::{Board, Pattern, Player, family_name};

/// One convention of a game, with its value in each row.
pub(super) struct KeyColumn {
    pub(super) name: String,
    pub(super) values: Vec<String>,
}

impl KeyColumn {
    pub(super) fn heading(&self) -> Phrase {
        match self.name.chars().count() {
            1 => Phrase::equation(&self.name),
            _ => self.name.as_str().into(),
        }
    }

    pub(super) fn phrase(&self, row: usize) -> Phrase {
        let value = self.values[row].as_str();
        match self.name.as_str() {
            "H" | "F" | "host" => Phrase::graphs(value),
            "equation" => Phrase::equation(value),
            _ => value.into(),
        }
    }

    /// Such as `n = 7`.
    pub(super) fn setting(&self, row: usize) -> Phrase {
        self.heading() + " = " + self.phrase(row)
    }

    pub(super) fn varies(&self) -> bool {
        !self.values.iter().all_equal()
    }

    /// The values, if they are all integers.
    pub(super) fn numbers(&self) -> Option<Vec<i64>> {
        self.values.iter().map(|value| value.parse().ok()).collect()
    }
}

pub(super) struct Keys {
    /// The conventions that differ between rows, and n or the coefficients in any case.
    pub(super) shown: Vec<KeyColumn>,
    /// The conventions that all rows share.
    pub(super) shared: Vec<KeyColumn>,
    has_coefficients: bool,
}

fn conventions(entry: &TableEntry, table: &Table) -> Vec<(String, String)> {
    let game = &entry.game;
    let named = |(name, number): &(char, i64)| (name.to_string(), number.to_string());
    let mut list = entry.coefficients.iter().map(named).collect_vec();
    let mut add = |name: &str, value: String| list.push((name.to_owned(), value));
    let yes_or_no = |truth| if truth { "yes" } else { "no" }.to_owned();
    match game.board() {
        Board::Graph { host, .. } => {
            // A host's labels matter only to a start position.
            let is_empty =
                game.start(Player::Red).is_empty() && game.start(Player::Blue).is_empty();
            match host {
                Some(host) if is_empty => add("host", Pattern::from(host.clone()).to_string()),
                Some(host) => add("host", host.to_string()),
                None => {}
            }
            add("H", family_name(game.counted()));
            add("F", family_name(game.forbidden()));
        }
        Board::Equation { equation, .. } => {
            add("equation", equation.to_string());
            add("distinct", yes_or_no(game.is_distinct()));
        }
        Board::Progression { terms, .. } => add("progression", terms.to_string()),
        Board::Listed(_) => add("board", game.board().to_string()),
    }
    add("rules", game.rules().to_string());
    add("first", game.first().to_string());
    add("bias", game.bias().to_string());
    game.rounds()
        .inspect(|rounds| add("rounds", rounds.to_string()));
    for player in [Player::Red, Player::Blue] {
        let mut names = (game.start(player).iter()).map(|&cell| game.board().cell_name(cell));
        if !game.start(player).is_empty() {
            add(&player.to_string(), names.join(","));
        }
    }
    if let Some(hubs) = table.hubs {
        add("hubs", hubs.to_string());
        add("restart", yes_or_no(!table.no_restart));
    }
    let size = if table.least_n { "max_n" } else { "n" };
    game.n().inspect(|n| add(size, n.to_string()));
    entry.at_least.inspect(|k| add("K", k.to_string()));
    list
}

impl Keys {
    pub(super) fn of(table: &Table) -> Self {
        let rows = table.entries.iter().map(|entry| conventions(entry, table));
        let rows = rows.collect_vec();
        let key = |name: &String| {
            let value = |row: &Vec<(String, String)>| {
                let found = row.iter().find(|(other, _)| other == name);
                found.map(|(_, value)| value.clone()).unwrap_or_default()
            };
            KeyColumn {
                name: name.clone(),
                values: rows.iter().map(value).collect(),
            }
        };
        let names = rows.iter().flatten().map(|(name, _)| name).unique();
        let is_number = |key: &KeyColumn| key.name.chars().count() == 1 && key.numbers().is_some();
        let (shown, shared) = (names.map(key)).partition(|key| is_number(key) || key.varies());
        Self {
            shown,
            shared,
            has_coefficients: (table.entries.iter()).any(|entry| !entry.coefficients.is_empty()),
        }
    }

    /// The convention of this name, if it is the same in every row.
    pub(super) fn fixed(&self, name: &str) -> Option<&KeyColumn> {
        let mut keys = self.shown.iter().chain(&self.shared);
        keys.find(|key| key.name == name && !key.varies())
    }

    /// The name of every convention, with its value in one row.
    pub(super) fn fields(&self, row: usize) -> impl Iterator<Item = (String, String)> {
        let keys = self.shown.iter().chain(&self.shared);
        keys.map(move |key| (key.name.clone(), key.values[row].clone()))
    }

    /// The shared conventions in one line.
    pub(super) fn caption(&self) -> String {
        self.shared
            .iter()
            .map(|key| key.setting(0).plain)
            .join("; ")
    }

    /// The same after the columns that do not vary, for a layout that does not show those.
    pub(super) fn full_caption(&self) -> String {
        let fixed = self.shown.iter().filter(|key| !key.varies());
        let settings = fixed.map(|key| key.setting(0).plain);
        settings.chain([self.caption()]).join("; ")
    }

    /// The columns that tell rows apart.
    pub(super) fn varying(&self) -> Vec<&KeyColumn> {
        let has = |name| self.shown.iter().any(|key| key.name == name);
        // An equation follows from its coefficients, and n from the host.
        let follows = |key: &KeyColumn| match key.name.as_str() {
            "equation" => self.has_coefficients,
            "n" => has("host"),
            _ => false,
        };
        let tells = |key: &&KeyColumn| !follows(key) && key.varies();
        self.shown.iter().filter(tells).collect()
    }

    /// The last column of integers that differ, with the other columns that tell rows apart.
    pub(super) fn index(&self) -> Option<(&KeyColumn, Vec<&KeyColumn>)> {
        let numeric = self.shown.iter().filter(|key| key.numbers().is_some());
        let index = numeric.max_by_key(|key| key.varies())?;
        let mut others = self.varying();
        others.retain(|key| key.name != index.name);
        Some((index, others))
    }
}
