//! Files of graphs. The content tells the format, not the name.
//!
//! Each format has a file with its grammar. One rule holds for all: a file with one reading is
//! read in silence, and one whose graph would rest on a guess is refused with the line and the fix.

use itertools::Itertools;

use super::fields::Row;
use super::text::plain_labels;
use super::{
    code_lines, counted, edge_table, foreign, header, inline_file, lines, matrix, neighbours,
};
use crate::budget::Budget;
use crate::error::{Error, Result, refuse};
use crate::spec::Graph;

/// The most vertices and edges in all the graphs of a file.
const MAX_SIZE: usize = 2_000_000;

pub(super) fn parse(text: &str, budget: &Budget) -> Result<Vec<Graph>> {
    let text = plain_labels(text);
    let [lines, comments] = lines::split(&text, budget)?;
    let Some(first) = lines.first() else {
        refuse!("the file holds no graph");
    };
    let top = lines.iter().take(40).map(|line| line.text).join("\n");
    foreign::check(&text, &top).map_err(|e| first.place(e))?;
    let (mut graphs, mut size) = (Vec::new(), 0);
    let found = &mut |graph: Graph| {
        size += graph.weight();
        if size > MAX_SIZE {
            return Err(Error::too_large(format_args!(
                "the file holds too many graphs: the limit is {MAX_SIZE} vertices and edges in all"
            )));
        }
        graphs.push(graph);
        Ok(budget.check()?)
    };
    if counted::is_dimacs(&lines) {
        counted::read_dimacs(&lines, found)?;
    } else if counted::is_listg(&lines) {
        counted::read_listg(&lines, found)?;
    } else if code_lines::is_code_lines(&lines) {
        code_lines::read(&lines, found)?;
    } else if neighbours::is_lists(&lines) {
        neighbours::read(&lines, budget, found)?;
    } else if let Some(rows) = matrix::bracketed_rows(&lines, budget)? {
        matrix::read(&rows, found)?;
    } else {
        let usual = header::delimiter(&lines);
        let rows = lines
            .iter()
            .map(|line| budget.check().map(|()| Row::new(line, line.text, usual)));
        let rows: Vec<Row> = rows.try_collect()?;
        if matrix::is_matrix(&rows) {
            matrix::read(&rows, found)?;
        } else if let Some(graph) = inline_file::read(&rows, budget)? {
            found(graph)?;
        } else {
            found(edge_table::read(&rows, &comments, budget)?)?;
        }
    }
    Ok(graphs)
}
