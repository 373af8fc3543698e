//! A table as text: its head, its lines, and the notes at its foot.

use std::time::Duration;

use itertools::{Itertools, chain};
use serde_json::json;

use super::columns::Keys;
use super::conjecture::Conjecture;
use super::games::Table;
use super::layout::{Layout, optional, ratio, ratio_heading, rounded};
use super::matrix::Crosstab;
use super::records::construction;
use super::row::{TableRow, gravest};
use crate::error::{Error, Halt, Result, refuse};
use crate::literature::known::{Known, Range};
use crate::report::phrase::Phrase;
use crate::report::sheet::{Align, Column, Sheet, TableFormat};

/// Room for an interval such as `120..135`.
const ANSWER_WIDTH: usize = 8;
/// Room for `Red does not win`.
const OUTCOME_WIDTH: usize = 16;
/// Room for `about 120..135 [1] *`.
const KNOWN_WIDTH: usize = 20;

impl Table {
    /// The text of [rows](Self::rows) that this table has given already. Nothing is solved.
    pub fn write(&self, rows: &[TableRow], format: TableFormat) -> Result<String> {
        let (mut printer, mut text) = (Printer::new(self, rows, format)?, String::new());
        text += &printer.head();
        for (index, row) in rows.iter().enumerate() {
            printer.line(index, row, |piece| text += piece);
        }
        Ok(text + &printer.foot(rows))
    }

    /// Prints the same piece by piece, as the `source` gives the rows, and adds those to the empty
    /// list `rows`. If a row fails, the foot comes before the error. Gives what stopped any cell.
    pub fn print<E: From<Error>>(
        &self,
        source: impl Iterator<Item = Result<TableRow>>,
        rows: &mut Vec<TableRow>,
        format: TableFormat,
        mut print: impl FnMut(&str) -> Result<(), E>,
    ) -> Result<Option<Halt>, E> {
        let (mut printer, mut failure) = (Printer::new(self, rows, format)?, None);
        print(&printer.head())?;
        for row in source.map_while(|row| row.map_err(|error| failure = Some(error)).ok()) {
            let mut printed = Ok(());
            printer.line(rows.len(), &row, |piece| {
                if printed.is_ok() {
                    printed = print(piece);
                }
            });
            printed?;
            rows.push(row);
        }
        print(&printer.foot(rows))?;
        Ok(failure.map_or(Ok(halt(rows)), Err)?)
    }
}

fn halt(rows: &[TableRow]) -> Option<Halt> {
    rows.iter().map(TableRow::halt).fold(None, gravest)
}

/// The OEIS takes one sequence, with an index that rises by one from each line to the next.
fn check_sequence(table: &Table, keys: &Keys) -> Result<()> {
    if table.hubs.is_some() {
        refuse!("a b-file lists values, and hubs give only lower bounds");
    }
    let Some((index, _)) = keys.index().filter(|(_, rest)| rest.is_empty()) else {
        refuse!("a b-file is one sequence, so let only n or one coefficient vary");
    };
    let mut steps = index.numbers().into_iter().flatten().tuple_windows();
    if let Some((from, to)) = steps.find(|&(from, to)| from.checked_add(1) != Some(to)) {
        let gap = format!("{} goes from {from} to {to}", index.name);
        refuse!("a b-file needs consecutive indices, and {gap}; give one range");
    }
    Ok(())
}

/// The results cited so far. A row cites one by its place here, from 1.
#[derive(Default)]
struct Citations(Vec<Phrase>);

impl Citations {
    fn mark(&mut self, known: &Known) -> String {
        let citation = known.citation();
        let place = self.0.iter().take_while(|&old| *old != citation).count();
        if place == self.0.len() {
            self.0.push(citation);
        }
        format!("[{}]", place + 1)
    }

    /// The most telling result, and then the references that give no number.
    fn cite(&mut self, results: &[Known]) -> String {
        let cite = |(known, place): (&Known, usize)| match (known.range, known.agrees) {
            (Range::NoNumber, _) => Some(self.mark(known)),
            _ if place > 0 => None,
            (_, Some(false)) => Some(format!("{known} {} *", self.mark(known))),
            _ => Some(format!("{known} {}", self.mark(known))),
        };
        results.iter().zip(0..).filter_map(cite).join(" ")
    }
}

struct Printer<'a> {
    layout: Layout<'a>,
    sheet: Sheet,
    citations: Citations,
    /// Whether a b-file has met a value that is not known.
    has_gap: bool,
    matrix: Option<Crosstab>,
}

impl<'a> Printer<'a> {
    fn new(table: &'a Table, rows: &[TableRow], format: TableFormat) -> Result<Self> {
        let layout = Layout::new(table, rows)?;
        if format == TableFormat::BFile {
            check_sequence(table, &layout.keys)?;
        }
        let matrix = (table.matrix || table.across.is_some())
            .then(|| Crosstab::new(table, &layout.keys, format));
        let blank = TableRow::new(&table.entries[0].game, Default::default());
        let mut columns = Vec::new();
        if format == TableFormat::Csv {
            let names = layout.fields(0, &blank).into_iter();
            columns.extend(names.map(|(name, _)| Column::new(name, 0, Align::Left)));
        } else {
            for key in &layout.keys.shown {
                let width = key.values.iter().map(|text| text.chars().count()).max();
                let width = width.unwrap_or(0).min(40);
                columns.push(Column::new(key.heading(), width, Align::Right));
            }
            let cells = cells(&layout, 0, &blank, &mut Citations::default());
            columns.extend(cells.into_iter().map(|(column, _)| column));
        }
        Ok(Self {
            layout,
            sheet: Sheet { format, columns },
            citations: Citations::default(),
            has_gap: false,
            matrix: matrix.transpose()?,
        })
    }

    fn head(&self) -> String {
        match self.sheet.format {
            _ if self.matrix.is_some() => String::new(),
            TableFormat::Json => "{\"rows\": [".to_owned(),
            _ => self.sheet.head(&self.layout.keys.caption()),
        }
    }

    fn line(&mut self, index: usize, row: &TableRow, mut print: impl FnMut(&str)) {
        let (layout, sheet, bounds) = (&self.layout, &self.sheet, row.bounds());
        let text = match sheet.format {
            _ if self.matrix.is_some() => String::new(),
            TableFormat::Csv => {
                let fields = layout.fields(index, row).into_iter();
                sheet.line(&fields.map(|(_, value)| value).collect_vec())
            }
            TableFormat::Json => {
                print(if index == 0 { "\n  " } else { ",\n  " });
                return layout.print_json(index, row, print);
            }
            TableFormat::BFile => {
                self.has_gap |= bounds.value().is_none();
                let at = optional(layout.keys.index().map(|(key, _)| &key.values[index]));
                match self.has_gap {
                    true => sheet.note(format!("{at} {bounds}")),
                    false => sheet.line(&[at, bounds.to_string()]),
                }
            }
            TableFormat::Text | TableFormat::Markdown | TableFormat::Latex => {
                let keys = layout.keys.shown.iter().map(|key| key.phrase(index));
                let cells = cells(layout, index, row, &mut self.citations).into_iter();
                let cells = cells.map(|(_, text)| Phrase::with_intervals(&text));
                sheet.phrases(&keys.chain(cells).collect_vec())
            }
        };
        print(&text);
    }

    /// The answer, with the known result, the formula and the extremal number in brackets.
    fn matrix_cell(&mut self, index: usize, row: &TableRow) -> Phrase {
        let layout = &self.layout;
        let answer = layout.outcome(row).unwrap_or_else(|| answer(layout, row));
        let extremal = (row.extremal).map(|bounds| format!("{} {bounds}", layout.headings[1]));
        let known = Some(self.citations.cite(&row.known)).filter(|text| !text.is_empty());
        let formula = (layout.formula_at(index, row)).map(|given| format!("formula {given}"));
        let beside = chain!(known, formula, extremal).map(|text| Phrase::with_intervals(&text));
        let answer = Phrase::with_intervals(&answer);
        match beside.reduce(|all, next| all + "; " + next) {
            Some(beside) => answer + " (" + beside + ")",
            None => answer,
        }
    }

    fn notes(&self, rows: &[TableRow]) -> Vec<Phrase> {
        let (table, cited) = (self.layout.table, self.citations.0.iter().zip(1..));
        let cited = cited.map(|(text, i)| Phrase::from(format!("[{i}] ")) + text.clone());
        let mut notes = cited.collect_vec();
        let layout = &self.layout;
        notes.extend(
            (layout.formula.iter()).map(|given| Phrase::from("formula: ") + given.phrase()),
        );
        let mut given = (rows.iter().enumerate()).filter_map(|(i, row)| layout.formula_at(i, row));
        let formula_differs = given.any(|given| given.agrees == Some(false));
        let mut note = |text: &str| notes.push(Phrase::marked(text));
        let shown =
            (rows.iter()).flat_map(|row| row.known.iter().take(1).chain(&row.known_extremal));
        if shown.clone().any(|known| known.range == Range::Asymptotic) {
            note("about: a leading term, which is no bound at this $n$.");
        }
        if formula_differs || shown.clone().any(|known| known.agrees == Some(false)) {
            note("* The computed number differs.");
        }
        if table.hubs.is_some() {
            note("Each bound is a lower bound on the value.");
            if halt(rows).is_some() {
                note("+ The search was stopped, and more time may give more.");
            }
        }
        let values = rows.iter().filter(|_| table.hubs.is_none());
        let extremal = rows.iter().filter_map(|row| row.extremal);
        if (values.map(TableRow::bounds).chain(extremal)).any(|ends| ends.value().is_none()) {
            note(match self.sheet.format {
                TableFormat::Latex => "An interval holds a number that is not settled.",
                _ => "a..b is the proved interval, with both ends; a.. has no upper bound.",
            });
        }
        if table.least_n && table.games().any(|game| game.rules().is_avoider_enforcer()) {
            note("Avoider first loses at the least $n$, and may win again at a larger one.");
        }
        if self.layout.has_winners && self.sheet.format == TableFormat::BFile {
            let [one, zero] = [true, false].map(|won| table.entries[0].game.rules().outcome(won));
            note(&format!("1: {one}; 0: {zero}."));
        }
        if self.matrix.as_ref().is_some_and(Crosstab::has_gaps) {
            note("A dot is a game that was left out.");
        }
        let (done, all) = (rows.len(), table.entries.len());
        if done < all {
            note(&format!("Stopped after {done} of {all} rows."));
        }
        if done > 0 && rows.iter().all(|row| row.answer.is_verified) {
            note("The certificate of every row was checked.");
        }
        notes.extend(layout.conjectures(rows).iter().map(Conjecture::phrase));
        notes
    }

    fn foot(mut self, rows: &[TableRow]) -> String {
        let in_matrix = if self.matrix.is_some() { rows } else { &[] };
        let cells = Vec::from_iter(
            (in_matrix.iter().enumerate()).map(|(index, row)| self.matrix_cell(index, row)),
        );
        let layout = &self.layout;
        if let Some(matrix) = &self.matrix {
            let subject = layout.power.map_or(layout.headings[0], |_| "lower bound");
            let caption = format!("{subject}; {}", layout.keys.full_caption());
            matrix.write(
                self.sheet.format,
                &caption,
                &layout.quantity(),
                &cells,
                &self.notes(rows),
            )
        } else if self.sheet.format == TableFormat::Json {
            let elapsed: Duration = rows.iter().map(|row| row.answer.elapsed).sum();
            let (halt, seconds) = (json!(halt(rows)), json!(elapsed.as_secs_f64()));
            let fits = match &layout.conjectures(rows)[..] {
                [] => String::new(),
                [only] => format!("\"fit\": {}, ", json!(only.formula().map(|_| only))),
                several => format!("\"fit\": null, \"fits\": {}, ", json!(several)),
            };
            format!("\n], {fits}\"halted\": {halt}, \"seconds\": {seconds}}}\n")
        } else {
            self.sheet.foot(&self.notes(rows))
        }
    }
}

fn answer(layout: &Layout, row: &TableRow) -> String {
    match (layout.power, row.halt()) {
        (None, _) => row.bounds().to_string(),
        (Some(_), None) => row.bounds().lower.to_string(),
        (Some(_), Some(_)) => format!("{}+", row.bounds().lower),
    }
}

/// What the formats for people show after the game's conventions, each with its column.
fn cells(
    layout: &Layout,
    index: usize,
    row: &TableRow,
    citations: &mut Citations,
) -> Vec<(Column, String)> {
    let number = |heading: Phrase| Column::new(heading, ANSWER_WIDTH, Align::Right);
    let words = |heading: &str| Column::new(heading, KNOWN_WIDTH, Align::Left);
    let (table, beside) = (layout.table, layout.headings[1]);
    // Only the first call, for a blank row, needs the headings.
    let heading = |make: fn(&Layout) -> Phrase| {
        if index == 0 {
            make(layout)
        } else {
            Phrase::default()
        }
    };
    let mut cells = vec![(
        number(heading(|layout| layout.quantity())),
        answer(layout, row),
    )];
    if layout.has_winners {
        let column = Column::new("outcome", OUTCOME_WIDTH, Align::Left);
        cells.push((column, optional(layout.outcome(row))));
    }
    if let Some(power) = layout.power {
        cells.push((number(ratio_heading(power)), rounded(ratio(row, power))));
    }
    if layout.has_constants {
        let limit = layout.constant(&row.game).map(|(growth, known)| {
            format!("{} {}", rounded(growth.constant), citations.mark(&known))
        });
        cells.push((words("limit"), optional(limit)));
    }
    if table.known {
        cells.push((words("known"), citations.cite(&row.known)));
    }
    if let Some(given) = layout.formula_at(index, row) {
        let column = Column::new("formula", ANSWER_WIDTH, Align::Left);
        cells.push((column, given.to_string()));
    }
    if table.extremal {
        cells.push((
            number(heading(|layout| layout.extremal_quantity())),
            optional(row.extremal),
        ));
    }
    if table.known && table.extremal {
        let known = citations.cite(row.known_extremal.as_slice());
        cells.push((words(&format!("known {beside}")), known));
    }
    if layout.power.is_some() {
        cells.push((words("construction"), construction(row)));
    }
    cells
}
