//! The columns and notes of a table of games.

use itertools::Itertools;
use serde_json::json;

use super::columns::Keys;
use super::games::{Question, Table};
use super::matrix::Crosstab;
use super::ratio::{Divisor, constant_text, rounded};
use super::records::{construction, csv_fields, json_row, optional, outcome};
use super::row::TableRow;
use crate::error::{Halt, Result, refuse};
use crate::literature::known::{Known, Range};
use crate::literature::leading::LeadingTerm;
use crate::report::phrase::Phrase;
use crate::report::sheet::{Align, Column, Sheet, TableFormat};

/// Room for an interval such as `120..135`.
const ANSWER_WIDTH: usize = 8;
/// Room for `Red does not win`.
const OUTCOME_WIDTH: usize = 16;
/// Room for `about 120..135 [1] *`.
const KNOWN_WIDTH: usize = 20;

pub(super) struct TablePrinter {
    sheet: Sheet,
    /// The results cited so far. A row cites one by its place here, from 1.
    citations: Vec<Phrase>,
    /// Whether a b-file has met a value that is not known.
    has_gap: bool,
    divisor: Option<Divisor>,
    /// Whether some value stands for a win or a loss.
    has_winners: bool,
    /// For a matrix: its layout, and the cells so far.
    matrix: Option<(Crosstab, Vec<Phrase>)>,
}

/// The OEIS takes one sequence, with an index that rises by one from each line to the next.
fn check_sequence(keys: &Keys) -> Result<()> {
    let Some((index, _)) = keys.index().filter(|(_, rest)| rest.is_empty()) else {
        refuse!("a b-file is one sequence, so let only n or one coefficient vary");
    };
    let mut steps = index.numbers().into_iter().flatten().tuple_windows();
    if let Some((from, to)) = steps.find(|&(from, to)| from.checked_add(1) != Some(to)) {
        refuse!(
            "a b-file needs consecutive indices, and {} goes from {from} to {to}; give one range",
            index.name
        );
    }
    Ok(())
}

/// The columns of the formats for people.
fn columns(table: &Table, keys: &Keys, divisor: Option<Divisor>, has_winners: bool) -> Vec<Column> {
    let conventions = keys.shown.iter().map(|key| {
        let widths = key.values.iter().map(|text| text.chars().count().min(40));
        Column::new(key.heading(), widths.max().unwrap_or(0), Align::Right)
    });
    let [answer, beside] = table.question.headings();
    let computed = |heading: &str| {
        Column::new(
            Phrase::marked(&heading.replace("least n", "least $n$")),
            ANSWER_WIDTH,
            Align::Right,
        )
    };
    let known = |heading: &str| Column::new(heading, KNOWN_WIDTH, Align::Left);
    conventions
        .chain([computed(divisor.map_or(answer, |_| "bound"))])
        .chain(has_winners.then(|| Column::new("outcome", OUTCOME_WIDTH, Align::Left)))
        .chain(divisor.map(|d| Column::new(d.phrase(), ANSWER_WIDTH, Align::Right)))
        .chain(
            divisor
                .filter(|divisor| divisor.has_constants)
                .map(|_| known("published")),
        )
        .chain(table.known.then(|| known("known")))
        .chain(table.extremal.then(|| computed(beside)))
        .chain((table.known && table.extremal).then(|| known(&format!("known {beside}"))))
        .chain(divisor.map(|_| known("construction")))
        .collect()
}

impl TablePrinter {
    pub(super) fn new(table: &Table, keys: &Keys, format: TableFormat) -> Result<Self> {
        if format == TableFormat::BFile {
            check_sequence(keys)?;
        }
        let divisor = Divisor::of(table);
        let has_winners = table.question == Question::Value
            && divisor.is_none()
            && table.games().any(|game| game.rules().is_win_or_lose());
        let matrix = table.matrix.then(|| Crosstab::new(table, keys, format));
        let columns = match format {
            TableFormat::Csv => csv_fields(table, keys, divisor, has_winners, 0, None)
                .map(|(name, _)| Column::new(name, 0, Align::Left))
                .collect(),
            _ => columns(table, keys, divisor, has_winners),
        };
        Ok(Self {
            sheet: Sheet { format, columns },
            citations: Vec::new(),
            has_gap: false,
            divisor,
            has_winners,
            matrix: matrix.transpose()?.map(|layout| (layout, Vec::new())),
        })
    }

    pub(super) fn head(&self, keys: &Keys) -> String {
        match self.sheet.format {
            _ if self.matrix.is_some() => String::new(),
            TableFormat::Json => "{\"rows\": [".to_owned(),
            _ => self.sheet.head(&keys.caption()),
        }
    }

    /// The most telling result, and then the references that give no number.
    fn cite(&mut self, results: &[Known]) -> String {
        let is_shown =
            |(place, known): &(usize, &Known)| *place == 0 || known.range == Range::NoNumber;
        let cite = |(_, known): (usize, &Known)| {
            let number = self.number_of(known.citation());
            match (known.range, known.agrees) {
                (Range::NoNumber, _) => format!("[{number}]"),
                (_, Some(false)) => format!("{known} [{number}] *"),
                _ => format!("{known} [{number}]"),
            }
        };
        results
            .iter()
            .enumerate()
            .filter(is_shown)
            .map(cite)
            .join(" ")
    }

    /// The answer, with the known result and the extremal number in brackets.
    fn matrix_cell(&mut self, table: &Table, row: &TableRow) -> String {
        let answer = match self.divisor {
            Some(_) if row.halt().is_some() => format!("{}+", row.bounds().lower),
            Some(_) => row.bounds().lower.to_string(),
            None => outcome(table, row).unwrap_or_else(|| row.bounds().to_string()),
        };
        let extremal = row
            .extremal
            .map(|bounds| format!("{} {bounds}", table.question.headings()[1]));
        let beside = [self.cite(&row.known)].into_iter().chain(extremal);
        match beside.filter(|text| !text.is_empty()).join("; ") {
            beside if beside.is_empty() => answer,
            beside => format!("{answer} ({beside})"),
        }
    }

    fn number_of(&mut self, citation: Phrase) -> usize {
        let cited = self.citations.iter().position(|other| *other == citation);
        1 + cited.unwrap_or_else(|| {
            self.citations.push(citation);
            self.citations.len() - 1
        })
    }

    /// The bound, its ratio to the power of n and, if there is that column, the constants.
    fn bound_cells(&mut self, divisor: Divisor, row: &TableRow) -> Vec<String> {
        let mut cells = vec![row.bounds().lower.to_string(), rounded(divisor.ratio(row))];
        if row.halt().is_some() {
            cells[0].push('+');
        }
        let cite = |term: LeadingTerm| {
            format!(
                "{} [{}]",
                constant_text(&term),
                self.number_of(term.cited.clone())
            )
        };
        let published = divisor.constant(row.game()).map(cite);
        cells.extend(divisor.has_constants.then(|| published.unwrap_or_default()));
        cells
    }

    pub(super) fn fields(
        &self,
        table: &Table,
        keys: &Keys,
        index: usize,
        row: &TableRow,
    ) -> impl Iterator<Item = (String, String)> {
        csv_fields(
            table,
            keys,
            self.divisor,
            self.has_winners,
            index,
            Some(row),
        )
    }

    pub(super) fn row(
        &mut self,
        table: &Table,
        keys: &Keys,
        index: usize,
        row: &TableRow,
    ) -> String {
        if let Some((layout, mut cells)) = self.matrix.take() {
            cells.push(self.matrix_cell(table, row).into());
            self.matrix = Some((layout, cells));
            return String::new();
        }
        let bounds = row.answer.bounds;
        match self.sheet.format {
            TableFormat::Csv => {
                let values = self.fields(table, keys, index, row).map(|(_, value)| value);
                self.sheet.line(&values.collect_vec())
            }
            TableFormat::Json => {
                let comma = if index == 0 { "" } else { "," };
                let mut text = json_row(table, self.divisor, index, row);
                text.insert_str(0, &format!("{comma}\n  "));
                text
            }
            TableFormat::BFile => {
                self.has_gap |= bounds.value().is_none();
                let at = optional(keys.index().map(|(key, _)| &key.values[index]));
                match self.has_gap {
                    true => self.sheet.note(format!("{at} {bounds}")),
                    false => self.sheet.line(&[at, bounds.to_string()]),
                }
            }
            TableFormat::Text | TableFormat::Markdown | TableFormat::Latex => {
                let mut cells = Vec::new();
                match self.divisor {
                    Some(divisor) => cells.extend(self.bound_cells(divisor, row)),
                    None => cells.push(bounds.to_string()),
                }
                cells.extend(self.has_winners.then(|| optional(outcome(table, row))));
                cells.extend(table.known.then(|| self.cite(&row.known)));
                cells.extend(row.extremal.map(|extremal| extremal.to_string()));
                if table.known && table.extremal {
                    cells.push(self.cite(row.known_extremal.as_slice()));
                }
                cells.extend(self.divisor.map(|_| construction(row)));
                let conventions = keys.shown.iter().map(|key| key.phrase(index));
                self.sheet.phrases(
                    &conventions
                        .chain(cells.into_iter().map(Phrase::from))
                        .collect_vec(),
                )
            }
        }
    }

    fn notes(&self, table: &Table, rows: &[TableRow]) -> Vec<Phrase> {
        let mut notes = Vec::new();
        let shown = rows
            .iter()
            .flat_map(|row| row.known.first().into_iter().chain(&row.known_extremal));
        if shown.clone().any(|known| known.range == Range::Asymptotic) {
            notes.push("about: a leading term, which is no bound at this $n$.".to_owned());
        }
        if shown.clone().any(|known| known.agrees == Some(false)) {
            notes.push("* The computed number differs.".to_owned());
        }
        if table.hubs.is_some() {
            notes.push("Each bound is a lower bound on the value.".to_owned());
            if rows.iter().any(|row| row.halt().is_some()) {
                notes.push("+ The search was stopped, and more time may give more.".to_owned());
            }
        }
        let value = |row: &TableRow| table.hubs.is_none().then_some(row.answer.bounds);
        let mut computed = rows
            .iter()
            .flat_map(|row| row.extremal.into_iter().chain(value(row)));
        if computed.any(|bounds| bounds.value().is_none()) {
            notes.push(
                "a..b is the proved interval, with both ends; a.. has no upper bound.".to_owned(),
            );
        }
        let rules = table
            .games()
            .map(|game| game.rules())
            .unique()
            .collect_vec();
        if table.question == Question::LeastN && rules.iter().any(|rules| rules.is_avoidance()) {
            notes.push(
                "Avoider first loses at the least $n$, and may win again at a larger one."
                    .to_owned(),
            );
        }
        if self.has_winners && self.sheet.format == TableFormat::BFile {
            notes.push(format!(
                "1: {}; 0: {}.",
                rules[0].outcome(true),
                rules[0].outcome(false)
            ));
        }
        if self
            .matrix
            .as_ref()
            .is_some_and(|(layout, _)| layout.has_gaps())
        {
            notes.push("A dot is a game that was left out.".to_owned());
        }
        if rows.len() < table.entries.len() {
            notes.push(format!(
                "Stopped after {} of {} rows.",
                rows.len(),
                table.entries.len()
            ));
        }
        if !rows.is_empty() && rows.iter().all(|row| row.answer.verified) {
            notes.push("The certificate of every row was checked.".to_owned());
        }
        let cited = self.citations.iter().zip(1..);
        let cited = cited.map(|(text, i)| Phrase::from(format!("[{i}] ")) + text.clone());
        cited
            .chain(notes.iter().map(|note| Phrase::marked(note)))
            .collect()
    }

    pub(super) fn foot(
        &self,
        table: &Table,
        keys: &Keys,
        rows: &[TableRow],
        halt: Option<Halt>,
    ) -> String {
        if let Some((layout, cells)) = &self.matrix {
            let caption = keys.full_caption();
            let caption = match (self.divisor, table.question) {
                (Some(_), _) => format!("lower bound; {caption}"),
                (None, question) => format!("{}; {caption}", question.headings()[0]),
            };
            return layout.write(self.sheet.format, &caption, cells, &self.notes(table, rows));
        }
        match self.sheet.format {
            TableFormat::Json => {
                let seconds = rows.iter().fold(0.0, |sum, row| sum + row.answer.seconds);
                format!(
                    "\n], \"halted\": {}, \"seconds\": {}}}\n",
                    json!(halt),
                    json!(seconds)
                )
            }
            _ => self.sheet.foot(&self.notes(table, rows)),
        }
    }
}
