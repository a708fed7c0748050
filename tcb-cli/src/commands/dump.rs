//! `tcb dump`.

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;

use anyhow::Result;
use tcb_core::Plan;
use tcb_write::{Batches, Cell, Element, Value};

use crate::cells::{self, Shower};
use crate::problems::note;
use crate::row_json::{JsonColumn, RowJson};
use crate::schema::{Scalar, Schema};
use crate::table_file::{ReadArgs, TableFile};
use crate::text::{Align, Grid, counted, for_terminal};
use crate::{column_json, expansion};

/// Print a table's values
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  tcb dump Item.tcb --schema schema.toml             With names, labels and dates
  tcb dump Item.tcb --format json | jq '.[0]'
  tcb dump Item.tcb --format columns > Item.json     Exact: `tcb pack` gives the file back")]
pub struct Args {
    /// The table
    file: PathBuf,
    /// How to print it
    #[arg(short, long, default_value = "table")]
    format: Format,
    /// In CSV, put no apostrophe before text that a spreadsheet would run as a formula
    #[arg(long)]
    verbatim: bool,
    #[command(flatten)]
    read: ReadArgs,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// Lined up for reading
    Table,
    /// A row of headings, then a line a row
    Csv,
    /// An array of objects, a line a row
    Json,
    /// Column JSON, with types and with floats as their bits
    Columns,
}

pub fn run(args: &Args, out: &mut dyn Write) -> Result<()> {
    let reader = args.read.reader()?;
    let table = reader.read(&args.file)?;
    // Checked first, so that a bad file never leaves half a table in a pipe.
    let plans = table.verify()?;
    let tags = || plans.iter().map(|plan| plan.column().tag());
    let dump = Dump {
        rows: table.open()?.rows(),
        names: tags().map(|tag| table.column_name(tag)).collect(),
        showers: tags().map(|tag| table.shower(tag)).collect(),
        batch_rows: expansion::rows_in_a_batch(&plans),
        plans: &plans,
    };
    match args.format {
        Format::Table => dump.table(out),
        Format::Csv => dump.csv(&table, args.verbatim, out),
        Format::Json => dump.json(&table, reader.schema.as_ref(), out),
        Format::Columns => dump.columns(&table, out),
    }
}

struct Dump<'a> {
    rows: usize,
    names: Vec<String>,
    showers: Vec<Shower<'a>>,
    batch_rows: usize,
    plans: &'a [Plan<'a>],
}

impl Dump<'_> {
    /// Calls `print` with each row's number and its cells.
    fn each_row_of_cells(&self, mut print: impl FnMut(usize, &[Cell<'_>]) -> io::Result<()>) -> Result<()> {
        let mut readers = self.plans.iter().map(Batches::new).collect::<Result<Vec<_>, _>>()?;
        for first in (0..self.rows).step_by(self.batch_rows) {
            let batch = readers
                .iter_mut()
                .map(|reader| reader.read(self.batch_rows))
                .collect::<Result<Vec<_>, _>>()?;
            let mut columns: Vec<_> = batch.iter().map(|column| column.cells()).collect();
            for row in first..self.rows.min(first + self.batch_rows) {
                print(row, &columns.iter_mut().filter_map(Iterator::next).collect::<Vec<_>>())?;
            }
        }
        Ok(())
    }

    /// Calls `print` with each row's number and its cells, as `show` gives them.
    fn each_row<T>(
        &self,
        mut show: impl FnMut(&Shower<'_>, &Cell<'_>) -> T,
        mut print: impl FnMut(usize, Vec<T>) -> io::Result<()>,
    ) -> Result<()> {
        self.each_row_of_cells(|row, cells| {
            print(row, self.showers.iter().zip(cells).map(|(shower, cell)| show(shower, cell)).collect())
        })
    }

    fn table(&self, out: &mut dyn Write) -> Result<()> {
        let align = |(plan, shower): (&Plan<'_>, &Shower<'_>)| {
            let of = plan.column_type();
            let words = matches!(of.element, Element::Bool | Element::String | Element::Uuid)
                || matches!(shower.scalar, Scalar::Enum(_) | Scalar::Bitset(_) | Scalar::Date);
            if of.array || words { Align::Left } else { Align::Right }
        };
        let mut grid = Grid::new(self.names.iter().zip(self.plans.iter().zip(&self.showers).map(align)));
        self.each_row(
            |shower, cell| if *cell == Cell::Absent { "null".into() } else { shower.text(cell) },
            |row, cells| {
                grid.row(cells);
                if (row + 1) % self.batch_rows == 0 || grid.is_full() { grid.print(out) } else { Ok(()) }
            },
        )?;
        Ok(grid.print(out)?)
    }

    fn csv(&self, table: &TableFile<'_>, verbatim: bool, out: &mut dyn Write) -> Result<()> {
        let (on_terminal, mut guarded) = (io::stdout().is_terminal(), 0);
        let mut guard = |text: &str, blank_is_lost| {
            let safe = if verbatim { text.into() } else { cells::guarded(text, blank_is_lost) };
            guarded += usize::from(safe.len() != text.len());
            if on_terminal { for_terminal(&safe).into_owned() } else { safe.into_owned() }
        };
        let mut writer = csv::Writer::from_writer(out);
        let mut write = |cells: Vec<String>| {
            writer.write_record(cells).map_err(|error| match error.into_kind() {
                csv::ErrorKind::Io(error) => error,
                other => io::Error::other(format!("{other:?}")),
            })
        };
        write(self.names.iter().map(|name| guard(name, false)).collect())?;
        let show = |shower: &Shower<'_>, cell: &Cell<'_>| {
            let is_text =
                matches!((cell, shower.labels), (Cell::One(Value::String(_)), _) | (Cell::One(_), Some(_)));
            (shower.text(cell), is_text)
        };
        let has_default =
            |plan: &Plan<'_>| table.field(plan.column().tag()).is_some_and(|field| field.default.is_some());
        let empty_is_lost: Vec<_> =
            self.plans.iter().map(|plan| plan.column_type().nullable || has_default(plan)).collect();
        let mut first_empty_row = None;
        self.each_row(show, |row, cells| {
            // `tcb pack` skips a blank row, and takes an empty cell for an absent one or for the default.
            let is_blank = cells.iter().all(|(text, _)| text.trim().is_empty());
            if is_blank && !cells.iter().any(|&(_, is_text)| is_text) {
                first_empty_row.get_or_insert(row + 2);
            }
            let spell = |((text, is_text), &is_lost): ((String, bool), _)| match is_text {
                true => guard(&text, is_blank || (text.is_empty() && is_lost)),
                false => text,
            };
            write(cells.into_iter().zip(&empty_is_lost).map(spell).collect())
        })?;
        writer.flush()?;
        if let Some(row) = first_empty_row {
            note(format_args!(
                "row {row} has no value, and `tcb pack` skips such rows of a CSV file: use --format json"
            ));
        }
        if guarded > 0 {
            let cells = counted(guarded, "cell");
            note(format_args!(
                "{cells} got an apostrophe, so as to stay text: `tcb pack --apostrophes trim` takes it off, \
                 and --verbatim leaves it out"
            ));
        }
        Ok(())
    }

    fn json(&self, table: &TableFile<'_>, schema: Option<&Schema>, out: &mut dyn Write) -> Result<()> {
        let columns = self.plans.iter().zip(&self.names).zip(&self.showers);
        let columns = columns.map(|((plan, name), &shower)| JsonColumn {
            name,
            field: table.field(plan.column().tag()),
            shower,
        });
        let json = RowJson::new(columns.collect(), table.table.zip(schema));
        write!(out, "[")?;
        self.each_row_of_cells(|row, cells| {
            write!(out, "{}\n{}", if row == 0 { "" } else { "," }, json.row(cells))
        })?;
        Ok(writeln!(out, "\n]")?)
    }

    fn columns(&self, table: &TableFile<'_>, out: &mut dyn Write) -> Result<()> {
        let mut writer = column_json::Writer::new(out, self.rows)?;
        for plan in self.plans {
            let tag = plan.column().tag();
            let name = table.field(tag).map(|field| field.name.as_str());
            writer.column(tag, name, plan.column_type(), plan.column().encoding()?)?;
            let mut reader = Batches::new(plan)?;
            for _ in (0..self.rows).step_by(self.batch_rows) {
                reader.read(self.batch_rows)?.cells().try_for_each(|cell| writer.cell(&cell))?;
            }
        }
        Ok(writer.finish()?)
    }
}
