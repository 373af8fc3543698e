//! `cbsolve table`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use cbsolve::AtomicFile;
use cbsolve::study::{PictureFormat, Table, TableFormat, TableRow};

use super::exit::{Exit, refuse};
use super::grid::{GridArgs, numbers};
use super::output::{note, save, save_or_write, write};
use super::solver_args::SolverArgs;

const EXAMPLES: &str = "\
-H, -F and --host take lists, such as \"P3;K3;C4\", S2..S5 or connected2..4; --bias takes 1:1..3 or
1:1,2:1; --rules and --first take lists with commas.
Without -n, each row is the least n that Red wins, or at which the score reaches --at-least.
--time-limit holds for each cell.

Examples:
  cbsolve table -n 4..10 -H P3 -F P4 --known
  cbsolve table -n 4..20 -H P3 -F P4 --fit
  cbsolve table -n 4..9 -H K2 -F S3 --formula \"floor((2n-1)/2)\"
  cbsolve table -H P3 -F P4 --at-least 1..10
  cbsolve table -n 4..7 -H \"K2;K3\" -F P4..P5 --extremal --format latex
  cbsolve table -n 7 -H connected2..4 -F connected2..4 --nontrivial --matrix --store survey
  cbsolve table -n 4..6 -H K3 --bias 1:1..3 --plot triangles.svg
  cbsolve table -n 20..80 -H P4 -F P5 --hubs 2 --plot constant.svg
  cbsolve table --equation \"a(x-y)=bz\" --coefficient a=1..3 --coefficient b=2..3 --known";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    layout: LayoutArgs,
    /// Certify each row, and check the certificate before printing it
    #[arg(long)]
    verify: bool,
    /// Keep each row and its certificate in this folder, and go on from what is there
    #[arg(long, value_name = "DIR")]
    store: Option<PathBuf>,
    /// Without -n: give up on a row past this n [default: the largest board]
    #[arg(long, value_name = "N", conflicts_with_all = ["n", "host", "game"])]
    max_n: Option<usize>,
    /// Without -n: give each of these scores a row, with the least n that reaches it
    #[arg(long, value_name = "RANGE", conflicts_with_all = ["n", "host", "game", "hubs"])]
    at_least: Option<String>,
    /// Give each row the lower bound of `bound`, from play around C hubs
    #[arg(long, value_name = "C", allow_negative_numbers = true)]
    #[arg(conflicts_with = "max_n")]
    hubs: Option<usize>,
    /// With --hubs: do not start again on the clean vertices
    #[arg(long, requires = "hubs")]
    no_restart: bool,
    /// With --hubs: divide the bound by n to this power [default: the published one, or 2]
    #[arg(long, value_name = "P", allow_negative_numbers = true)]
    #[arg(requires = "hubs")]
    power: Option<f64>,
    #[command(flatten)]
    grid: GridArgs,
    #[command(flatten)]
    solver: SolverArgs,
}

// What a table shows, and where it goes.
#[derive(clap::Args)]
pub struct LayoutArgs {
    /// Add the published formula or bounds with their source, marked where the value differs
    #[arg(long)]
    known: bool,
    /// Add your own formula, such as "floor((n-3)^2/4)", marked where the value differs
    ///
    /// It may use n, the coefficients, the score K and Blue's bias b; + - * / ^ and mod; floor, ceil,
    /// min, max, gcd and the binomial C(n,2); and cases, as in "n if n mod 2 = 0, else n-1".
    #[arg(long, value_name = "EXPR", allow_hyphen_values = true, value_parser = parse_formula)]
    formula: Option<String>,
    /// Seek the simplest formula for the last rows, and print it as a conjecture
    #[arg(long)]
    fit: bool,
    /// Add the extremal number ex(n, H, F), or beside a least n the Rado number
    #[arg(long)]
    extremal: bool,
    /// Lay the values out with the last option that varies across, and the others down
    #[arg(long)]
    matrix: bool,
    /// Make it a matrix with this option across instead, such as H, n or bias
    #[arg(long, value_name = "NAME")]
    across: Option<String>,
    /// One of text, csv, json, markdown, latex and b-file
    #[arg(long, value_name = "NAME", default_value = "text")]
    format: TableFormat,
    /// The same as --format json
    #[arg(long, conflicts_with = "format")]
    json: bool,
    /// Write the table to this file instead
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Also draw the table as a plot: FILE.svg, or FILE.tex for TikZ
    #[arg(long, value_name = "FILE")]
    plot: Option<PathBuf>,
}

fn parse_formula(text: &str) -> Result<String, &'static str> {
    match text.starts_with("--") || ["-n", "-H", "-F", "-o"].contains(&text) {
        true => Err("write a formula, such as n/2; for the published one, write --known"),
        false => Ok(text.to_owned()),
    }
}

impl LayoutArgs {
    pub fn format(&self) -> TableFormat {
        match self.json {
            true => TableFormat::Json,
            false => self.format,
        }
    }

    /// Whether anything is asked for that only a table has.
    pub fn needs_table(&self) -> bool {
        let is_plain = matches!(self.format, TableFormat::Text | TableFormat::Json);
        let is_plain = is_plain && !self.matrix && self.across.is_none();
        let is_plain = is_plain && !self.fit && self.formula.is_none();
        self.known || self.extremal || !is_plain || self.output.is_some() || self.plot.is_some()
    }

    pub fn apply(&self, mut table: Table) -> Table {
        (table.known, table.extremal, table.matrix) = (self.known, self.extremal, self.matrix);
        (table.formula, table.fit) = (self.formula.clone(), self.fit);
        table.across = self.across.clone();
        table
    }

    pub fn open(&self) -> Result<Destinations> {
        Destinations::open(self.output.as_deref(), self.plot.as_deref())
    }
}

/// The files of a table, opened before the work.
pub struct Destinations {
    pub output: Option<AtomicFile>,
    pub plot: Option<(AtomicFile, PictureFormat)>,
}

fn open_plot(path: &Path) -> Result<(AtomicFile, PictureFormat)> {
    let format = match (path.extension(), PictureFormat::of_path(path)) {
        (None, _) => PictureFormat::Svg,
        (_, Ok(format @ (PictureFormat::Svg | PictureFormat::Tikz))) => format,
        _ => refuse!(
            "--plot writes SVG or TikZ; end {} with .svg or .tex",
            path.display()
        ),
    };
    Ok((AtomicFile::create(path)?, format))
}

impl Destinations {
    pub fn open(output: Option<&Path>, plot: Option<&Path>) -> Result<Self> {
        Ok(Self {
            output: output.map(AtomicFile::create).transpose()?,
            plot: plot.map(open_plot).transpose()?,
        })
    }

    /// Works through the rows. A file gets a table that was interrupted, but none that failed.
    /// Rows that do not reach their file are printed.
    pub fn emit(
        self,
        table: &Table,
        source: impl Iterator<Item = Result<TableRow, cbsolve::Error>>,
        format: TableFormat,
    ) -> Result<Exit> {
        let (mut rows, mut whole) = (Vec::new(), String::new());
        let halt = table.print(source, &mut rows, format, |text| {
            match self.output {
                Some(_) => whole += text,
                None => write(text)?,
            }
            anyhow::Ok(())
        });
        if halt.is_err() && !rows.is_empty() {
            drop(write(&whole));
        }
        let (halt, saved) = (halt?, save_or_write(self.output, &whole));
        if format == TableFormat::Csv {
            table.conjectures(&rows)?.into_iter().for_each(note);
        }
        let draw = |(file, format)| save(file, &table.plot(&rows, format)?);
        saved.and(self.plot.map_or(Ok(()), draw))?;
        Ok(halt.into())
    }
}

pub fn run(args: Args) -> Result<Exit> {
    let mut table = args.layout.apply(match args.hubs {
        Some(_) => args.grid.large_table()?,
        None => args.grid.table(args.max_n)?,
    });
    (table.hubs, table.no_restart) = (args.hubs, args.no_restart);
    (table.least_n, table.verify) = (args.grid.lacks_n(), args.verify);
    (table.store, table.power) = (args.store, args.power);
    if let Some(range) = &args.at_least {
        let scores = numbers(range).context("--at-least")?.into_iter();
        table = table.at_least(&Vec::from_iter(scores.map(|k| k.max(0) as u64)))?;
    }
    let (files, solver) = (args.layout.open()?, args.solver.solver());
    table.prepare(&solver)?;
    files.emit(&table, table.rows(&solver), args.layout.format())
}
