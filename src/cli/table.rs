//! `cbsolve table`.

use std::path::{Path, PathBuf};

use anyhow::Result;
use cbsolve::AtomicFile;
use cbsolve::study::{Table, TableFormat, TableRow};

use super::exit::{Exit, refuse};
use super::grid::GridArgs;
use super::output::{save, save_or_write, write};
use super::solver_args::SolverArgs;

const EXAMPLES: &str = "\
-H, -F and --host take lists, such as \"P3;K3;C4\", S2..S5 or connected2..4; --bias takes 1:1..3 or
1:1,2:1; --rules and --first take lists with commas.
Without -n, each row is the least n that Red wins. --time-limit holds for each cell.

Examples:
  cbsolve table -n 4..10 -H P3 -F P4 --known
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
    #[arg(long, visible_alias = "formula")]
    known: bool,
    /// Add the extremal number ex(n, H, F), or beside a least n the Rado number
    #[arg(long)]
    extremal: bool,
    /// Lay the values out with the last option that varies across, and the others down
    #[arg(long)]
    matrix: bool,
    /// One of text, csv, json, markdown, latex and b-file
    #[arg(long, value_name = "NAME", default_value = "text")]
    format: TableFormat,
    /// The same as --format json
    #[arg(long, conflicts_with = "format")]
    json: bool,
    /// Write the table to this file instead
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Also draw the table as an SVG plot
    #[arg(long, value_name = "FILE.svg")]
    plot: Option<PathBuf>,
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
        let is_plain = is_plain && !self.matrix;
        self.known || self.extremal || !is_plain || self.output.is_some() || self.plot.is_some()
    }

    pub fn apply(&self, mut table: Table) -> Table {
        (table.known, table.extremal, table.matrix) = (self.known, self.extremal, self.matrix);
        table
    }

    pub fn open(&self) -> Result<Destinations> {
        Destinations::open(self.output.as_deref(), self.plot.as_deref())
    }
}

/// The files of a table, opened before the work.
pub struct Destinations {
    pub output: Option<AtomicFile>,
    pub plot: Option<AtomicFile>,
}

impl Destinations {
    pub fn open(output: Option<&Path>, plot: Option<&Path>) -> Result<Self> {
        if let Some(path) = plot
            && let Some(extension) = path.extension()
            && !extension.eq_ignore_ascii_case("svg")
        {
            refuse!("--plot writes SVG; end {} with .svg", path.display());
        }
        Ok(Self {
            output: output.map(AtomicFile::create).transpose()?,
            plot: plot.map(AtomicFile::create).transpose()?,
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
        let draw = |file| save(file, &table.plot(&rows)?);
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
    let (files, solver) = (args.layout.open()?, args.solver.solver());
    table.prepare(&solver)?;
    files.emit(&table, table.rows(&solver), args.layout.format())
}
