//! Refusing an edge list that could be read in two ways. Nothing here changes the graph.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::fields::{Row, unquoted};
use super::header::end_columns;
use super::label::{is_foreign, is_number, is_plain_edge};
use super::lines::{DELIMITERS, SIGNS, TextLine, masked, words};
use crate::error::Result;

const OR_HEADER: &str = "otherwise put the header source,target above it";

pub(super) struct Edge<'a> {
    pub row: &'a Row<'a>,
    /// The ends as they are written, and as labels.
    pub fields: [&'a str; 2],
    pub ends: [&'a str; 2],
}

impl<'a> Edge<'a> {
    fn is_numeric(&self) -> bool {
        self.ends.into_iter().all(is_number)
    }

    /// The labels that are not in quotes.
    fn bare_fields(&self) -> impl Iterator<Item = &'a str> {
        let is_bare = |&field: &&str| unquoted(field) == field;
        self.fields.into_iter().filter(is_bare)
    }
}

pub(super) struct EdgeRows<'a> {
    /// At least one.
    edges: Vec<Edge<'a>>,
    has_header: bool,
    /// How often each label is mentioned.
    mentions: FxHashMap<&'a str, usize>,
}

impl<'a> EdgeRows<'a> {
    pub fn new(edges: Vec<Edge<'a>>, has_header: bool) -> Self {
        let mut mentions = FxHashMap::default();
        for label in edges.iter().flat_map(|edge| edge.ends) {
            *mentions.entry(label).or_default() += 1;
        }
        Self {
            edges,
            has_header,
            mentions,
        }
    }

    pub fn check(&self, titles: &[Row], comments: &[TextLine]) -> Result<()> {
        titles.iter().try_for_each(|title| self.title(title))?;
        self.comment_signs(comments)?;
        if !self.has_header {
            self.first_row()?;
            self.other_formats()?;
        }
        self.remarks()?;
        self.second_graph()
    }

    fn is_vertex(&self, label: &str) -> bool {
        self.mentions.contains_key(label)
    }

    /// Whether no other row mentions either end.
    fn is_apart(&self, edge: &Edge) -> bool {
        edge.ends.iter().all(|end| self.mentions[end] == 1)
    }

    /// A title names no vertex. Above labels that are words, it must also read as a sentence.
    fn title(&self, title: &Row) -> Result<()> {
        let words = title.line.words().map(unquoted).collect_vec();
        let vertices = Vec::from_iter(words.iter().filter(|word| self.is_vertex(word)));
        let is_parted_alike = title.delimiter == self.edges[0].row.delimiter;
        let is_phrase = |field: &str| field.split(' ').count() > 2;
        let is_sentence = match title.delimiter {
            Some(_) => title.filled().take(1).any(is_phrase),
            None => words.len() > if is_parted_alike { 3 } else { 2 },
        };
        let is_plain =
            self.has_header || title.line.is_title() && self.edges.iter().all(Edge::is_numeric);
        let is_by_chance = |word: &str| is_number(word) || word.len() == 1 && is_sentence;
        if 2 * vertices.len() <= words.len()
            && vertices.iter().all(|word| is_by_chance(word))
            && (is_plain || is_sentence && words.iter().any(|word| word.len() > 3))
        {
            return Ok(());
        }
        title.line.refuse(
            "is not one edge; if it is a title, start it with #, and otherwise give two vertices a \
             line, or write a list of neighbours as 1: 2 3",
        )
    }

    /// The first row may be a header with unknown names, or may count the rest.
    fn first_row(&self) -> Result<()> {
        let (first, rest) = (&self.edges[0], &self.edges[1..]);
        let is_header = is_foreign(first.ends, rest.iter().flat_map(|edge| edge.ends))
            || first.ends.map(str::to_lowercase) == ["source", "target"]
            || end_columns(first.row).is_some() && self.is_apart(first);
        if is_header && !rest.is_empty() {
            return first.row.line.refuse(format_args!(
                "may be a header or an edge; if it is a header, start it with #, and {OR_HEADER}"
            ));
        }
        let [Ok(n), Ok(m)] = first.ends.map(str::parse::<usize>) else {
            return Ok(());
        };
        let unordered = |&Edge { ends: [u, v], .. }: &Edge<'a>| (u.min(v), u.max(v));
        let pairs: FxHashSet<_> = rest.iter().map(unordered).collect();
        let labels: FxHashSet<_> = rest.iter().flat_map(|edge| edge.ends).collect();
        let counts = |n: usize, m: usize| {
            let is_from =
                |low, label: &str| label.parse().is_ok_and(|v: usize| v >= low && v - low < n);
            let fits = |low| labels.iter().all(|label| is_from(low, label));
            // If every other edge is listed both ways round, an edge would be too.
            let is_mirrored = rest.len() == 2 * pairs.len() && !pairs.contains(&unordered(first));
            (m == rest.len() || m == pairs.len() && is_mirrored)
                && (fits(0) || fits(1) || n == labels.len() && !labels.contains(&*n.to_string()))
        };
        if !rest.is_empty() && (counts(n, m) || self.is_apart(first) && counts(m, n)) {
            return first.row.line.refuse(format_args!(
                "may be an edge or the numbers of vertices and edges; if it is no edge, start it \
                 with #, and {OR_HEADER}"
            ));
        }
        Ok(())
    }

    /// Two fields may hold more than two vertices: `1 [2, 3]`, `a:b c`, `a,b;c,d` or `0-1 2.5`.
    fn other_formats(&self) -> Result<()> {
        let has_key = |end: &str| end.contains([':', '=']) && !end.contains("://");
        let is_list = |edge: &Edge| edge.ends.map(has_key) == [true, false];
        let are_lists = self.edges.iter().all(is_list);
        let has_several = |edge: &&Edge| {
            let [u, v] = edge.ends.map(|end| end.starts_with(['[', '{']));
            let is_several = |field| is_plain_edge(field) || masked(field).contains(DELIMITERS);
            are_lists || u != v || edge.bare_fields().any(is_several)
        };
        self.edges.iter().find(has_several).map_or(Ok(()), |edge| {
            edge.row.line.refuse(
                "may hold more than two vertices; write one edge a line, or a list of neighbours \
                 as 1: 2 3, or if it is one edge, put the header source,target at the top",
            )
        })
    }

    /// A row that is unlike the others may be a remark, a total or an end mark.
    fn remarks(&self) -> Result<()> {
        let count = |test: fn(&Edge) -> bool| self.edges.iter().filter(|edge| test(edge)).count();
        let (rows, last) = (self.edges.len(), &self.edges[self.edges.len() - 1]);
        let are_numbers = 2 * count(|edge| edge.is_numeric()) >= rows;
        let are_delimited = 2 * count(|edge| edge.row.delimiter.is_some()) >= rows;
        let labels = self.mentions.keys();
        let negatives = labels.filter(|end| is_number(end) && end.starts_with('-'));
        let has_end_mark = negatives.eq([&"-1"]) && count(|edge| edge.ends[0] == "-1") == 0;
        let is_new = |field: &str| self.mentions.get(field) == Some(&1) && !is_number(field);
        let is_odd = |edge: &&Edge| {
            let is_unlike = are_numbers || edge.row.delimiter.is_some() != are_delimited;
            (edge.bare_fields())
                .any(|field| is_unlike && is_new(field) || has_end_mark && field == "-1")
        };
        let is_total = ["total", "sum", "count", "edges"].contains(&&*last.ends[0].to_lowercase());
        let earlier = self.edges[..rows - 1].iter().flat_map(|edge| edge.ends);
        let is_footer = is_total && is_new(last.ends[0])
            || !self.has_header
                && !are_delimited
                && last.bare_fields().count() == 2
                && is_foreign(last.ends, earlier);
        if let Some(edge) = self.edges.iter().find(is_odd) {
            return edge.row.line.refuse(
                "is unlike the other edges; if it is no edge, start it with #, and if it is one, \
                 put its labels in quotes",
            );
        } else if is_footer && rows > 1 {
            return last.row.line.refuse(
                "may be an edge or a footer; if it is no edge, start it with #, and if it is one, \
                 move it among the others",
            );
        }
        Ok(())
    }

    /// An edge that comes again below a gap may belong to another graph.
    fn second_graph(&self) -> Result<()> {
        let is_double_spaced = self.edges[1..].iter().all(|edge| edge.row.line.follows_gap);
        let (mut blocks, mut block) = (FxHashMap::default(), 0);
        for edge in &self.edges {
            block += usize::from(edge.row.line.follows_gap && !is_double_spaced);
            if *blocks.entry(edge.ends).or_insert(block) != block {
                return edge.row.line.refuse(
                    "repeats an edge from above a gap; if there are several graphs, give each a \
                     line `p tw VERTICES EDGES`, and otherwise delete the repeat",
                );
            }
        }
        Ok(())
    }

    /// A sign may start a comment or belong to a label: `hall,Room #1`, `a b#old` or `#red,ann`.
    fn comment_signs(&self, comments: &[TextLine]) -> Result<()> {
        let is_uncut = |edge: &&Edge| edge.row.line.comment.is_empty();
        let uncut = self.edges.iter().filter(is_uncut);
        let whole: FxHashSet<&str> = uncut.flat_map(|edge| edge.ends).collect();
        let is_glued = |field: &str| {
            let mut cuts = SIGNS.iter().filter_map(|sign| field.split_once(sign));
            cuts.any(|(end, rest)| {
                self.is_vertex(end.trim()) && rest.starts_with(char::is_alphabetic)
            })
        };
        let is_doubtful = |edge: &&Edge| {
            let (row, line, end) = (edge.row, edge.row.line, edge.fields[1]);
            let remark = line.comment.trim_start_matches(['#', '%', '/']);
            let is_remark = remark.starts_with(' ') && !remark.trim().starts_with(char::is_numeric);
            let may_go_on = row.delimiter.is_some()
                && row.fields.last() == Some(&end)
                && line.text.ends_with(end)
                && end.ends_with(char::is_alphanumeric)
                && !is_number(end);
            !line.comment.is_empty() && may_go_on && !(is_remark && whole.contains(edge.ends[1]))
                || edge.bare_fields().any(is_glued)
        };
        let hides_edge = |line: &&TextLine| {
            words(line.comment).collect_tuple().is_some_and(|(u, v)| {
                let bare = u.trim_start_matches(['#', '%', '/']);
                let is_new = bare.starts_with(char::is_alphanumeric) && !self.is_vertex(bare);
                self.is_vertex(u) || is_new && self.is_vertex(v) && !is_number(v)
            })
        };
        let doubtful = self.edges.iter().filter(is_doubtful);
        let edges = doubtful.map(|edge| edge.row.line);
        let first = edges.chain(comments.iter().filter(hides_edge)).next();
        first.map_or(Ok(()), |line| {
            line.refuse(
                "has a sign that may start a comment or belong to a label; put the label in \
                 quotes, or give the comment a line of its own, with a space after the sign",
            )
        })
    }
}
