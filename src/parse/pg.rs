//! The Positional Game Description of Mayer-Eichberger and Saffidine. Black is Red.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::label::{key, respelled};
use super::text::keyword;
use crate::budget::Budget;
use crate::error::{Error, Result, quoted, refuse};
use crate::spec::{Cell, CellIndex, Hypergraph, Player, Script, family};

const SECTIONS: [&str; 9] = [
    "#version",
    "#times",
    "#blackturns",
    "#positions",
    "#blackwins",
    "#whitewins",
    "#blackinitials",
    "#whiteinitials",
    "#firstmoves",
];

/// A line that holds at least one word.
struct SectionLine<'a> {
    section: &'static str,
    number: usize,
    text: &'a str,
}

impl<'a> SectionLine<'a> {
    fn words(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.text.split_whitespace()
    }
}

fn lines<'a>(text: &'a str, budget: &Budget) -> Result<Vec<SectionLine<'a>>> {
    let (mut lines, mut current) = (Vec::new(), None);
    for (line, number) in text.lines().zip(1..) {
        budget.check()?;
        let mut text = line.split('%').next().unwrap_or_default().trim();
        if let Some(header) = text.strip_prefix('#').map(str::trim_start) {
            let split = header.split_once(char::is_whitespace);
            let (name, rest) = split.unwrap_or((header, ""));
            let section = keyword(
                "section",
                &format!("#{name}"),
                &SECTIONS.map(|name| (name, name)),
            );
            current = Some(section.map_err(|e| e.at_line(number))?);
            text = rest;
        }
        match current {
            _ if text.is_empty() => {}
            Some(section) => lines.push(SectionLine {
                section,
                number,
                text,
            }),
            None => refuse!(
                "line {number}: {} stands before any section; a game file is JSON, or .pg with \
                 sections such as #positions and comments after %",
                quoted(text)
            ),
        }
    }
    Ok(lines)
}

pub(super) fn parse(text: &str, budget: &Budget) -> Result<Hypergraph> {
    let lines = lines(text, budget)?;
    let section = |wanted: &'static str| lines.iter().filter(move |line| line.section == wanted);
    let words = |wanted| section(wanted).flat_map(SectionLine::words).unique();

    let index = CellIndex::new(words("#positions"))?;
    let names = words("#positions").map(str::to_owned).collect_vec();
    if section("#positions").next().is_none() {
        refuse!("the file lists no #positions");
    }
    let cell =
        |name: &str| (index.get(name)).or_else(|e| respelled(&names, name).map(Cell::new).ok_or(e));
    let set = |line: &SectionLine| -> Result<Vec<Cell>> {
        let cells: Result<_> = line.words().map(cell).collect();
        cells.map_err(|e| e.at_line(line.number))
    };
    let cells = |wanted| -> Result<Vec<Cell>> {
        let listed = section(wanted).map(set).flatten_ok();
        listed.process_results(|cells| cells.sorted().dedup().collect())
    };

    let (mut times, mut black) = (FxHashSet::default(), FxHashSet::default());
    for line in section("#times") {
        // Each time is one move, so dropping a repeat and keeping it give different games.
        if let Some(time) = line.words().find(|time| !times.insert(key(time))) {
            let (number, time) = (line.number, quoted(time));
            refuse!(
                "line {number}: {time} comes twice in #times; give each move a name of its own"
            );
        }
    }
    for line in section("#blackturns") {
        if let Some(time) = line.words().find(|time| !times.contains(&key(time))) {
            let (number, time) = (line.number, quoted(time));
            refuse!("line {number}: {time} is not among the #times");
        }
        black.extend(line.words().map(key));
    }
    let sets = |wanted| {
        let sets = section(wanted)
            .map(|line| budget.check().map_err(Error::from).and_then(|()| set(line)));
        family(&format!("{wanted} set"), sets).map(|(sets, _)| sets)
    };
    let mover = |time| match black.contains(&key(time)) {
        true => Player::Red,
        false => Player::Blue,
    };

    Ok(Hypergraph {
        cells: names.clone(),
        targets: sets("#blackwins")?,
        repeated: None,
        forbidden: Default::default(),
        script: Some(Script {
            turns: words("#times").map(mover).collect(),
            blue_targets: sets("#whitewins")?,
            first_moves: cells("#firstmoves")?,
            red: cells("#blackinitials")?,
            blue: cells("#whiteinitials")?,
        }),
    })
}
