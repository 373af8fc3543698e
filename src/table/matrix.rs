//! A table laid out with one option across and the others down.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::columns::{KeyColumn, Keys};
use super::games::Table;
use crate::error::{Result, refuse};
use crate::parse::keyword;
use crate::report::phrase::Phrase;
use crate::report::sheet::{Align, Column, Sheet, TableFormat};

pub(super) struct Crosstab {
    /// The headings of the options that run down.
    corner: Vec<Phrase>,
    /// The option that runs across.
    across: Phrase,
    headings: Vec<Phrase>,
    /// Each line's labels, and for each heading the table's row that belongs there.
    lines: Vec<(Vec<Phrase>, Vec<Option<usize>>)>,
}

/// A row for each value of `key`, in an order that suits every line. Lines may have gaps, so a
/// value that is new goes before the next one of its line.
fn order(key: &KeyColumn, lines: &[Vec<usize>]) -> Vec<usize> {
    let mut order: Vec<usize> = Vec::new();
    for line in lines {
        let mut place = order.len();
        for &row in line.iter().rev() {
            match order.iter().position(|&r| key.values[r] == key.values[row]) {
                Some(found) => place = found,
                None => order.insert(place, row),
            }
        }
    }
    if let Some(numbers) = key.numbers() {
        order.sort_by_key(|&row| numbers[row]);
    }
    order
}

impl Crosstab {
    const MOST_COLUMNS: usize = 200;

    pub(super) fn new(table: &Table, keys: &Keys, format: TableFormat) -> Result<Self> {
        if matches!(format, TableFormat::Json | TableFormat::BFile) {
            refuse!("a matrix is written as text, csv, markdown or latex");
        }
        let mut varying = keys.varying();
        if let Some(name) = table.across.as_deref().filter(|_| varying.len() > 1) {
            // The letters K and k, or H and h, may be two columns.
            let names = Vec::from_iter(varying.iter().map(|key| key.name.as_str()).zip(0..));
            let place = match names.iter().find(|(known, _)| *known == name) {
                Some(&(_, place)) => place,
                None => keyword("varying option", name, &names)?,
            };
            varying[place..].rotate_left(1);
        }
        let Some((across, down @ [_, ..])) = varying.split_last() else {
            refuse!("a matrix needs two options that vary, such as H and F");
        };
        if across.values.iter().unique().count() > Self::MOST_COLUMNS {
            let (name, most) = (&across.name, Self::MOST_COLUMNS);
            refuse!("{name} has too many values for a matrix: the limit is {most} columns");
        }
        let labels = |&row: &usize| down.iter().map(|key| &key.values[row]).collect_vec();
        let groups = (0..table.entries.len()).into_group_map_by(labels);
        let groups = groups.into_values().sorted().collect_vec();
        let order = order(across, &groups);
        let mut lines = Vec::new();
        for rows in groups {
            let mut cells = FxHashMap::default();
            for &row in &rows {
                let first = *cells.entry(&across.values[row]).or_insert(row);
                if table.entries[first].game != table.entries[row].game {
                    let (first, row) = (first + 1, row + 1);
                    refuse!("the games of rows {first} and {row} have one name, and so one cell");
                }
            }
            let cells = order.iter().map(|&r| cells.get(&across.values[r]).copied());
            let labels = down.iter().map(|key| key.phrase(rows[0]));
            lines.push((labels.collect(), cells.collect()));
        }
        Ok(Self {
            corner: down.iter().map(|key| key.heading()).collect(),
            across: across.heading(),
            headings: order.iter().map(|&row| across.phrase(row)).collect(),
            lines,
        })
    }

    /// Whether some combination is no row of the table.
    pub(super) fn has_gaps(&self) -> bool {
        self.lines.iter().any(|(_, rows)| rows.contains(&None))
    }

    /// The whole document. `cells` has a text for each row that was reached.
    pub(super) fn write(
        &self,
        format: TableFormat,
        caption: &str,
        quantity: &Phrase,
        cells: &[Phrase],
        notes: &[Phrase],
    ) -> String {
        let cell = |row: &Option<usize>| match row {
            Some(row) => cells.get(*row).cloned().unwrap_or_else(|| "?".into()),
            None if format == TableFormat::Csv => Phrase::default(),
            None => ".".into(),
        };
        let line = |(labels, rows): &(Vec<Phrase>, Vec<_>)| {
            Vec::from_iter(labels.iter().cloned().chain(rows.iter().map(cell)))
        };
        let lines = self.lines.iter().map(line).collect_vec();
        let mut headings = [&self.corner[..], &self.headings].concat();
        let last = self.corner.len() - 1;
        headings[last] = headings[last].clone() + r" \ " + self.across.clone();
        let column = |(place, heading): (usize, Phrase)| {
            let widths = lines.iter().map(|line| line[place].plain.chars().count());
            let align = match place <= last {
                true => Align::Left,
                false => Align::Right,
            };
            Column::new(heading, widths.max().unwrap_or(0).min(40), align)
        };
        let columns = headings.into_iter().enumerate().map(column).collect();
        let sheet = Sheet { format, columns };
        let body = lines.iter().map(|line| sheet.phrases(line)).join("");
        sheet.head_under(caption, Some(quantity)) + &body + &sheet.foot(notes)
    }
}
