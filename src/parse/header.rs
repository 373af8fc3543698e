//! The row of an edge list that names its columns.

use itertools::Itertools;

use super::fields::{Row, unquoted};
use super::label::{is_number, series};
use super::lines::TextLine;
use super::text::fold;

/// Titles and headers are looked for in this many rows.
pub(super) const PREAMBLE: usize = 10;

/// What headers call the two ends of an edge, folded.
const END_NAMES: &str = "source,target source,destination source,dest source,sink src,dst src,dest \
    src,tgt from,to start,end tail,head origin,destination parent,child node1,node2 nodea,nodeb \
    vertex1,vertex2 vertexa,vertexb end1,end2 id1,id2 n1,n2 v1,v2 x1,x2 column1,column2 u,v i,j";

/// The columns of the two ends, if the row has well-known names for them.
pub(super) fn end_columns(row: &Row) -> Option<[usize; 2]> {
    let name = |field: &&str| {
        let name = fold(unquoted(field));
        let stem = name.trim_end_matches("id").trim_end_matches("node");
        stem.to_owned()
    };
    let names = row.fields.iter().map(name).collect_vec();
    let column = |wanted: &str| names.iter().position(|name| name == wanted);
    let mut pairs = END_NAMES.split(' ').filter_map(|pair| pair.split_once(','));
    let known = pairs.find_map(|(u, v)| Some([column(u)?, column(v)?]));
    // `V1,V2,V3` are the columns of a matrix.
    let has_third =
        |&[u, _]: &[usize; 2]| column(&names[u].replace('1', "3")).is_some_and(|third| third != u);
    let is_weighted = names.len() == 3 && names[2] == "weight";
    let known = known.filter(|columns| !has_third(columns));
    known.or(is_weighted.then_some([0, 1]))
}

/// The same for the row at this place, unless it is an edge: `node1 node2` above `node2 node3`.
pub(super) fn at(rows: &[Row], place: usize) -> Option<[usize; 2]> {
    let (columns, names) = (end_columns(&rows[place])?, &rows[place].fields);
    let ends = columns.map(|column| series(unquoted(names[column])));
    let is_other = |row: &&Row| row.fields != *names && row.fields.len() == names.len();
    let others = rows.iter().filter(is_other);
    let mut labels = others.flat_map(|row| columns.map(|column| unquoted(row.fields[column])));
    let has_third_name = names.get(2).is_some_and(|third| !is_number(third));
    (has_third_name || !labels.any(|label| ends.contains(&series(label)))).then_some(columns)
}

/// The header's delimiter. Below it, any other is part of a field.
pub(super) fn delimiter(lines: &[TextLine]) -> Option<char> {
    let top = lines.iter().take(PREAMBLE);
    let mut top = top.map(|line| Row::new(line, line.text, None));
    top.find(|row| end_columns(row).is_some())?.delimiter
}
