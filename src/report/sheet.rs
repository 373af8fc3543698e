//! Rows of text as a table, a line at a time, so that no row waits for a later one.

use std::str::FromStr;

use itertools::Itertools;

use super::escape::{ascii, csv_record, markdown, plain};
use super::phrase::Phrase;
use crate::error::{Error, Result};
use crate::parse::keyword;

/// The ways to write a table. Parses from its name, such as `csv` or `b-file`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum TableFormat {
    /// Aligned columns for a terminal.
    #[default]
    Text,
    /// One record for each row, with every convention and each bound in a field of its own.
    Csv,
    /// One document with the key `rows`.
    Json,
    /// A pipe table.
    Markdown,
    /// A `tabular` to `\input`. It needs no package.
    Latex,
    /// An OEIS b-file. It ends at the first value that is not known.
    BFile,
}

impl FromStr for TableFormat {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let names = [
            ("text", Self::Text),
            ("csv", Self::Csv),
            ("json", Self::Json),
            ("markdown", Self::Markdown),
            ("latex", Self::Latex),
            ("b-file", Self::BFile),
        ];
        keyword("table format", text, &names)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Align {
    Left,
    Right,
}

pub(crate) struct Column {
    pub heading: Phrase,
    /// In characters, as text. A longer cell pushes the rest of its line aside.
    pub width: usize,
    pub align: Align,
}

impl Column {
    /// A column with room for its heading and for `width` characters.
    pub fn new(heading: impl Into<Phrase>, width: usize, align: Align) -> Self {
        let heading = heading.into();
        Self {
            width: width.max(heading.plain.chars().count()),
            heading,
            align,
        }
    }
}

/// Writes a table's head, lines and foot. It takes plain text, and escapes it.
///
/// JSON has no columns, so it is for the caller to write, and gives nothing here.
pub(crate) struct Sheet {
    pub format: TableFormat,
    pub columns: Vec<Column>,
}

impl Sheet {
    pub fn head(&self, caption: &str) -> String {
        self.head_under(caption, None)
    }

    /// In LaTeX the caption is only a comment, and a `title` stands over all the columns.
    pub fn head_under(&self, caption: &str, title: Option<&Phrase>) -> String {
        let (count, title) = (self.columns.len(), title.map(|title| &title.latex));
        let title = title.map(|title| format!("\\multicolumn{{{count}}}{{c}}{{{title}}} \\\\\n"));
        let headings = self.columns.iter().map(|column| column.heading.clone());
        let headings = self.phrases(&headings.collect_vec());
        let aligned = |left, right| {
            self.columns.iter().map(move |column| match column.align {
                Align::Left => left,
                Align::Right => right,
            })
        };
        match self.format {
            TableFormat::Text => format!("{}\n{headings}", plain(caption)),
            TableFormat::Markdown => {
                let rule = aligned("---", "--:").join("|");
                format!("{}\n\n{headings}|{rule}|\n", markdown(caption))
            }
            TableFormat::Latex => format!(
                "% {}\n\\begin{{tabular}}{{{}}}\n{}\\hline\n{headings}\\hline\n",
                plain(caption),
                aligned("l", "r").join(""),
                title.unwrap_or_default(),
            ),
            TableFormat::BFile => self.note(caption),
            TableFormat::Csv | TableFormat::Json => headings,
        }
    }

    pub fn line(&self, cells: &[String]) -> String {
        let phrases = cells.iter().map(|cell| cell.as_str().into());
        self.phrases(&phrases.collect_vec())
    }

    pub fn phrases(&self, cells: &[Phrase]) -> String {
        let texts = || cells.iter().map(|cell| cell.plain.as_str());
        let escaped = |escape: fn(&str) -> String| texts().map(escape);
        match self.format {
            TableFormat::Text => {
                let pad = |(cell, &Column { width, align, .. })| match align {
                    Align::Left => format!("{cell:width$}"),
                    Align::Right => format!("{cell:>width$}"),
                };
                let line = escaped(plain).zip(&self.columns).map(pad).join("  ");
                format!("{}\n", line.trim_end())
            }
            TableFormat::Markdown => format!("| {} |\n", escaped(markdown).join(" | ")),
            TableFormat::Latex => format!(
                "{} \\\\\n",
                cells.iter().map(|cell| &cell.latex).join(" & ")
            ),
            TableFormat::BFile => format!("{}\n", escaped(ascii).join(" ")),
            TableFormat::Csv => csv_record(texts()),
            TableFormat::Json => String::new(),
        }
    }

    /// A remark outside the rows, in the formats that have a place for one.
    pub fn note(&self, note: impl Into<Phrase>) -> String {
        let Phrase { plain: note, latex } = &note.into();
        match self.format {
            TableFormat::Text => format!("{}\n", plain(note)),
            TableFormat::Markdown => format!("\n{}\n", markdown(note)),
            TableFormat::Latex => format!("\\par{{\\footnotesize {latex}\\par}}\n"),
            TableFormat::BFile => format!("# {}\n", ascii(note)),
            TableFormat::Csv | TableFormat::Json => String::new(),
        }
    }

    pub fn foot(&self, notes: &[Phrase]) -> String {
        let end = match self.format {
            TableFormat::Latex if notes.is_empty() => "\\hline\n\\end{tabular}\n",
            TableFormat::Latex => "\\hline\n\\end{tabular}\n\\par\\smallskip\n",
            _ => "",
        };
        end.to_owned() + &notes.iter().map(|note| self.note(note.clone())).join("")
    }
}
