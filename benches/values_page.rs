//! Recomputes the tables of `docs/values.md`, with a checked certificate for every entry.

#[expect(
    dead_code,
    reason = "this program takes no filter and reports no memory"
)]
mod support;

use std::fmt::Write as _;
use std::io::Write as _;
use std::path::Path;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use itertools::Itertools;
use serde::Deserialize;
use tempfile::NamedTempFile;

use support::{cbsolve, measure};

/// The page is kept down to this line, and rewritten below it.
const MARKER: &str = "<!-- The rest of this page is generated. -->\n";
const FIRST_N: usize = 4;

/// H, F and the greatest n.
type Range = (&'static str, &'static str, usize);

/// A title, further options and the columns.
type Table = (&'static str, &'static str, &'static [Range]);

/// The greatest coefficient of the equations.
const COEFFICIENTS: usize = 20;

const TABLES: [Table; 8] = [
    (
        "The paper's games",
        "",
        &[
            ("P3", "P4", 56),
            ("P4", "P5", 30),
            ("K3", "P5", 27),
            ("K2", "S3", 35),
            ("S2", "S3", 36),
            ("P4", "S3", 28),
            ("K2", "S4", 10),
            ("S2", "S4", 9),
            ("S3", "S4", 9),
            ("K2", "S5", 8),
        ],
    ),
    (
        "Other forbidden trees",
        "",
        &[
            ("K2", "P4", 34),
            ("K2", "P5", 20),
            ("P3", "P5", 20),
            ("K3", "P6", 15),
            ("P5", "P6", 14),
            ("K3", "S4", 13),
        ],
    ),
    (
        "Forbidden cycles and cliques, or nothing",
        "",
        &[
            ("K2", "K3", 10),
            ("P3", "K3", 9),
            ("C4", "K3", 10),
            ("K2", "C4", 10),
            ("P3", "C4", 9),
            ("K3", "C4", 12),
            ("K2", "C5", 9),
            ("K3", "C5", 10),
            ("K3", "K4", 8),
            ("K3", "none", 9),
            ("C4", "none", 8),
            ("K4", "none", 9),
        ],
    ),
    (
        "The paper's games at bias 1:2",
        "--bias 1:2",
        &[
            ("P3", "P4", 32),
            ("P4", "P5", 19),
            ("K3", "P5", 17),
            ("K2", "S3", 10),
            ("S2", "S3", 10),
            ("K3", "none", 10),
        ],
    ),
    (
        "The paper's games at bias 1:3",
        "--bias 1:3",
        &[
            ("P3", "P4", 22),
            ("P4", "P5", 13),
            ("K3", "P5", 16),
            ("K2", "S3", 9),
            ("S2", "S3", 9),
        ],
    ),
    (
        "Saturation",
        "--rules saturation",
        &[
            ("P3", "P4", 40),
            ("P4", "P5", 26),
            ("K3", "P5", 26),
            ("K2", "S3", 26),
            ("S2", "S4", 14),
        ],
    ),
    (
        "Shared ban",
        "--rules shared-ban",
        &[
            ("P3", "P4", 22),
            ("P4", "P5", 20),
            ("K3", "P5", 20),
            ("K2", "S3", 20),
            ("S2", "S4", 11),
        ],
    ),
    (
        "Own ban",
        "--rules own-ban",
        &[
            ("P3", "P4", 10),
            ("P4", "P5", 8),
            ("K3", "P5", 9),
            ("K2", "S3", 9),
            ("S2", "S4", 7),
        ],
    ),
];

#[derive(Deserialize)]
struct Row {
    n: usize,
    value: u64,
    verified: bool,
    known: Vec<Known>,
}

#[derive(Deserialize)]
struct Known {
    statement: String,
    range: String,
    agrees: Option<bool>,
}

impl Row {
    /// The exact formula that the paper proves for large n, if there is one.
    fn formula(&self) -> Option<&Known> {
        self.known.iter().find(|known| known.range == "large-n")
    }

    fn differs(&self) -> bool {
        self.formula()
            .is_some_and(|formula| formula.agrees == Some(false))
    }
}

struct Column {
    name: String,
    rows: Vec<Row>,
}

fn compute(&(count, forbid, last): &Range, options: &str) -> Result<Column> {
    let table =
        format!("table -n {FIRST_N}..{last} -H {count} -F {forbid} {options} --known --verify");
    let run = measure(&mut cbsolve(&table))?;
    eprintln!("{:7.1} s  {table}", run.seconds);
    let rows: Vec<Row> = serde_json::from_value(run.json()?["rows"].take())
        .with_context(|| format!("`{table}` left a value open"))?;
    let checked = rows.iter().filter(|row| row.verified).map(|row| row.n);
    ensure!(
        checked.eq(FIRST_N..=last),
        "`{table}` did not verify every row"
    );
    let name = format!("{count}, {forbid}");
    Ok(Column { name, rows })
}

fn write_grid(page: &mut String, title: &str, columns: &[Column]) -> Result<()> {
    let names = columns.iter().map(|column| &column.name).join(" | ");
    let rule = "--:|".repeat(columns.len() + 1);
    writeln!(page, "\n## {title}\n\n| n | {names} |\n|{rule}")?;
    let height = columns.iter().map(|column| column.rows.len()).max();
    for i in 0..height.unwrap_or(0) {
        let entry = |column: &Column| match column.rows.get(i) {
            Some(row) if row.differs() => format!("{}\\*", row.value),
            Some(row) => row.value.to_string(),
            None => String::new(),
        };
        let entries = columns.iter().map(entry).join(" | ");
        writeln!(page, "| {} | {entries} |", FIRST_N + i)?;
    }
    Ok(())
}

fn write_formulas(page: &mut String, columns: &[Column]) -> Result<()> {
    writeln!(page, "\n## Where the formulas hold\n")?;
    writeln!(
        page,
        "| H, F | formula | in the computed range |\n|---|---|---|"
    )?;
    for Column { name, rows } in columns {
        let Some((last, formula)) = rows.last().and_then(|row| Some((row.n, row.formula()?)))
        else {
            continue;
        };
        let agreeing = rows.iter().rev().take_while(|row| !row.differs());
        let verdict = match agreeing.last().map(|row| row.n) {
            None => format!("fails at n = {last}, the last computed"),
            Some(from) if from == last => format!("holds at n = {last}, and not at {}", last - 1),
            Some(from) => format!("holds from n = {from} to {last}"),
        };
        writeln!(page, "| {name} | {} | {verdict} |", formula.statement)?;
    }
    Ok(())
}

/// The least n of a(x-y)=bz at bias 1:2. Its certificate covers every smaller n too.
fn least_n(a: usize, b: usize) -> Result<String> {
    if (2..=a).any(|d| a.is_multiple_of(d) && b.is_multiple_of(d)) {
        return Ok(String::new());
    }
    let folder = tempfile::tempdir()?;
    let run = |arguments: &str| measure(cbsolve(arguments).current_dir(&folder))?.json();
    let command =
        format!("least-n --equation {a}(x-y)={b}z --bias 1:2 --max-n 200 --certificate proof");
    let (found, checked) = (
        run(&command)?["least_n"].take(),
        run("verify proof")?["least_n"].take(),
    );
    ensure!(
        found.is_u64() && found == checked,
        "`{command}` was not verified"
    );
    Ok(found.to_string())
}

fn write_equations(page: &mut String) -> Result<()> {
    let (range, started) = (1..=COEFFICIENTS, Instant::now());
    writeln!(page, "\n## Equations at bias 1:2\n")?;
    writeln!(
        page,
        "The least n at which Maker, moving first, wins a(x−y) = bz on 1..n, for coprime a and b.\n"
    )?;
    writeln!(
        page,
        "| a \\ b | {} |\n|{}",
        range.clone().join(" | "),
        "--:|".repeat(COEFFICIENTS + 1)
    )?;
    for a in range.clone() {
        let entries: Vec<_> = range.clone().map(|b| least_n(a, b)).try_collect()?;
        writeln!(page, "| {a} | {} |", entries.join(" | "))?;
    }
    eprintln!("{:7.1} s  the equations", started.elapsed().as_secs_f64());
    Ok(())
}

fn main() -> Result<()> {
    let docs = Path::new(env!("CARGO_MANIFEST_DIR")).join("docs");
    let path = docs.join("values.md");
    let old = std::fs::read_to_string(&path)?;
    let (head, _) = old.split_once(MARKER).context("the page has no marker")?;
    let (mut page, mut all) = (format!("{head}{MARKER}"), Vec::new());
    for (title, options, ranges) in TABLES {
        let columns: Vec<_> = ranges
            .iter()
            .map(|range| compute(range, options))
            .try_collect()?;
        write_grid(&mut page, title, &columns)?;
        all.extend(columns);
    }
    write_formulas(&mut page, &all)?;
    write_equations(&mut page)?;

    let mut file = NamedTempFile::new_in(docs)?;
    file.write_all(page.as_bytes())?;
    file.as_file()
        .set_permissions(path.metadata()?.permissions())?;
    file.persist(path)?;
    Ok(())
}
