//! Adjacency matrices, as the House of Graphs, nauty, NumPy, pandas and R write them.
//!
//! ```text
//! file   = (title* matrix)+
//! matrix = N? N rows of N entries | N names, then N rows, each perhaps with its name in front
//! ```
//!
//! An entry is 0 or 1, however it is spelled. Brackets and missing spaces do not matter.

use std::iter::{once, repeat};

use itertools::Itertools;

use super::fields::{Row, unquoted};
use super::header::PREAMBLE;
use super::label::{CLOSERS, is_number};
use super::lines::{Found, TextLine, is_gap};
use crate::budget::Budget;
use crate::error::{Result, refuse};
use crate::spec::{Graph, check_order};

/// The rows of a matrix in brackets, such as `[[0, 1, 1], ...]` or `[0 1 1; ...]`.
pub(super) fn bracketed_rows<'a>(
    lines: &'a [TextLine],
    budget: &Budget,
) -> Result<Option<Vec<Row<'a>>>> {
    let is_title = |line: &&TextLine| line.starts_with_word() && !line.text.contains(['[', '{']);
    let lines = &lines[lines.iter().take_while(is_title).count()..];
    // What comes before the bracket may be `A = ` or `array(`.
    let start = lines.first().and_then(|line| line.text.find(['[', '{']));
    let Some(start) = start.filter(|&at| !lines[0].text[..at].contains(char::is_numeric)) else {
        return Ok(None);
    };
    // A row in brackets of its own may run over several lines.
    let openers = lines.iter().flat_map(|line| line.text.matches(['[', '{']));
    let is_nested = openers.count() > 1;
    let (mut rows, mut fields) = (Vec::new(), Vec::new());
    for (line, start) in lines.iter().zip(once(start).chain(repeat(0))) {
        budget.check()?;
        for piece in line.text[start..].split_inclusive([']', '}', ';']) {
            let words = piece.split(|c| is_gap(c) || "[]{})".contains(c));
            fields.extend(words.filter(|word| !word.is_empty()));
            if !fields.is_empty() && (!is_nested || piece.ends_with(CLOSERS)) {
                if fields.len() < 3 || !fields.iter().all(|field| is_number(field)) {
                    return Ok(None);
                }
                rows.push(Row {
                    line,
                    fields: std::mem::take(&mut fields),
                    delimiter: None,
                });
            }
        }
    }
    Ok((fields.is_empty() && rows.len() > 2).then_some(rows))
}

/// The numbers in a row after its first `skipped` fields, if it holds nothing else.
fn entries(row: &Row, skipped: usize) -> Option<Vec<f64>> {
    let fields = row.filled().skip(skipped).map(unquoted).collect_vec();
    let number = |field: &&str| field.parse().ok().filter(|_| is_number(field));
    let bit = |digit| b"01".contains(&digit).then(|| f64::from(digit - b'0'));
    match fields[..] {
        [digits] if digits.bytes().all(|digit| bit(digit).is_some()) => {
            digits.bytes().map(bit).collect()
        }
        _ => fields.iter().map(number).collect(),
    }
}

fn is_binary(entries: &[f64]) -> bool {
    entries.iter().all(|&entry| entry == 0.0 || entry == 1.0)
}

/// The names of the columns and those of the rows, if `rows` open with a matrix that has the former.
fn names<'a>(rows: &[Row<'a>]) -> Option<(Vec<&'a str>, Option<Vec<&'a str>>)> {
    let (top, rest) = rows.split_first()?;
    let names = top.filled().map(unquoted).collect_vec();
    let width = rest.first()?.filled().count();
    [1, 0].into_iter().find_map(|skipped| {
        let may_be_pair = skipped == 1 && names.len() == 2;
        let least = if may_be_pair { 2 } else { 3 };
        let n = width.checked_sub(skipped).filter(|&n| n >= least)?;
        // The column of names may have a name itself.
        let columns = &names[names.len().checked_sub(n).filter(|&more| more <= skipped)?..];
        let fits =
            |row: &&Row| entries(row, skipped).is_some_and(|row| row.len() == n && is_binary(&row));
        let rows = rest.get(..n).filter(|_| columns.iter().all_unique())?;
        let own = rows.iter().flat_map(|row| row.filled().take(1));
        let own = own.map(unquoted).collect_vec();
        let are_short = names.iter().all(|name| name.len() < 3);
        let is_named = match skipped {
            0 => top.delimiter.is_some() || top.is_numeric() || are_short,
            _ => own.iter().all_unique() && (n > 2 || own == columns),
        };
        // A damaged row is refused later, by its line.
        (is_named && 2 * rows.iter().filter(fits).count() > n)
            .then(|| (columns.to_vec(), (skipped == 1).then_some(own)))
    })
}

/// Whether the file is of this kind, damaged or not. Two columns are a list of edges.
pub(super) fn is_matrix(rows: &[Row]) -> bool {
    let top = rows.iter().take(2 * PREAMBLE);
    let top = top.filter_map(|row| entries(row, 0));
    let top = top.filter(|entries| entries.len() > 1).collect_vec();
    let wide = top.iter().filter(|entries| entries.len() > 2).count();
    // With weights, three rows of three could pass for edges.
    let is_weighted = (top.len(), wide) == (3, 3)
        && (0..3).all(|u| top[u][u] == 0.0 && (0..u).all(|v| top[u][v] == top[v][u]));
    // `1 10` and `10 11` are edges, and `01` is a row.
    let is_edge = |row: &Row| {
        let is_long = |field: &str| field.len() > 1 && !field.contains('.');
        row.is_numeric() && row.filled().count() == 2 && row.filled().map(unquoted).any(is_long)
    };
    let has_order = starts_with_order(rows) && rows[1].filled().count() != 2;
    is_weighted
        || (wide > 2 || has_order)
            && top.iter().all(|row| is_binary(row))
            && !rows.iter().any(is_edge)
        || (0..rows.len().min(PREAMBLE)).any(|at| names(&rows[at..]).is_some())
}

/// Whether the first row is the number of entries in the second.
fn starts_with_order(rows: &[Row]) -> bool {
    let order = rows[0].line.order();
    order.is_some_and(|n| rows.get(1).and_then(width) == Some(n))
}

/// The number of entries, if it is a row of a matrix, damaged or not.
fn width(row: &Row) -> Option<usize> {
    let numbers = row.filled().filter(|field| is_number(unquoted(field)));
    let is_damaged = 2 * numbers.count() > row.fields.len();
    (entries(row, 0).map(|entries| entries.len())).or(is_damaged.then_some(row.fields.len()))
}

pub(super) fn read(mut rows: &[Row], found: Found) -> Result<()> {
    while let [first, rest @ ..] = rows {
        let (body, columns, own) = match (names(rows), width(first)) {
            (Some((columns, own)), _) => {
                (rest, columns.into_iter().map(String::from).collect(), own)
            }
            (None, Some(n)) if !starts_with_order(rows) => {
                check_order(n).map_err(|e| first.line.place(e))?;
                (rows, (0..n).map(|v| v.to_string()).collect_vec(), None)
            }
            _ => {
                rows = rest;
                continue;
            }
        };
        let (number, n) = (first.line.number, columns.len());
        let Some((matrix, rest)) = body.split_at_checked(n) else {
            let found = body.len();
            refuse!(
                "line {number}: an adjacency matrix with {n} columns needs {n} rows, and has {found}"
            );
        };
        // Rows are matched with columns by name, or by place if no name is shared, as in R's `V1`.
        let column = |name: &&str| columns.iter().position(|column| column == name);
        let places = own.iter().flatten().filter_map(column).collect_vec();
        found(match own {
            None => graph(matrix, columns, 0, &[])?,
            Some(own) if places.is_empty() || places.len() == n => {
                let labels = own.into_iter().map(String::from).collect();
                graph(matrix, labels, 1, &places)?
            }
            Some(_) => {
                refuse!("line {number}: give the rows and columns of the matrix the same names")
            }
        })?;
        rows = rest;
    }
    Ok(())
}

/// `places` has the column of each row's vertex, unless they are in the same order.
fn graph(rows: &[Row], labels: Vec<String>, skipped: usize, places: &[usize]) -> Result<Graph> {
    let n = rows.len();
    let column = |v: usize| *places.get(v).unwrap_or(&v);
    let bits = |row: &Row| match entries(row, skipped) {
        Some(entries) if entries.len() == n && is_binary(&entries) => {
            Ok((0..n).map(|v| entries[column(v)] == 1.0).collect_vec())
        }
        _ => refuse!(
            "line {}: each row of this adjacency matrix must have {n} entries, each 0 or 1",
            row.line.number
        ),
    };
    let matrix: Vec<_> = rows.iter().map(bits).try_collect()?;
    for (u, row) in rows.iter().enumerate() {
        let number = row.line.number;
        if matrix[u][u] {
            refuse!(
                "line {number}: a 1 on the diagonal of the matrix is a loop; graphs must be simple"
            );
        } else if let Some(v) = (0..u).find(|&v| matrix[u][v] != matrix[v][u]) {
            refuse!(
                "line {number}: the matrix is not symmetric in column {}; graphs must be \
                 undirected, so fill in both halves",
                column(v) + 1
            );
        }
    }
    let pairs = (0..n).tuple_combinations();
    Graph::labelled(labels, pairs.filter(|&(u, v)| matrix[u][v]))
}
