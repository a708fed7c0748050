//! `tcb inspect`.

use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;
use tcb_core::{Column, Header, Plan};

use crate::schema::FieldType;
use crate::table_file::{ReadArgs, TableFile};
use crate::text::Align::{Left, Right};
use crate::text::{Grid, counted, for_terminal, grouped};

/// Show a table's header, and each column's type, encodings and size
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  tcb inspect Item.tcb
  tcb inspect Item.tcb --schema schema.toml --key-file key.hex")]
pub struct Args {
    /// The table
    file: PathBuf,
    #[command(flatten)]
    read: ReadArgs,
}

pub fn run(args: &Args, out: &mut dyn Write) -> Result<()> {
    let reader = args.read.reader()?;
    let table = reader.read(&args.file)?;
    let file = table.open()?;
    // What can be shown of a damaged file is shown, and its errors follow.
    let verdict = table.verify().map(drop);
    let size = file.bytes().len();
    let counts = [(file.rows(), "row"), (file.columns().len(), "column"), (size, "byte")];
    let counts = counts.map(|(number, noun)| counted(number, noun)).join(", ");
    let (path, Header { version, .. }) = (args.file.to_string_lossy(), table.header);
    writeln!(out, "{}: version {version}, {counts}, {}\n", for_terminal(&path), envelope(&table))?;

    let named = table.table.is_some();
    let without_name = |index: &usize| named || *index != 1;
    let headings = [
        ("tag", Right),
        ("name", Left),
        ("type", Left),
        ("bytes", Right),
        ("share", Right),
        ("encoding", Left),
    ];
    let mut grid = Grid::new((0..6).filter(without_name).map(|index| headings[index]));
    let mut row = |tag: String, name: String, spelling: String, bytes: usize, chain: String| {
        let share = format!("{:.1}%", bytes as f64 * 100.0 / size as f64);
        let cells = [tag, name, spelling, grouped(bytes as u64), share, chain];
        grid.row((0..6).filter(without_name).map(|index| &cells[index]));
    };
    let mut header = size;
    for column in file.columns() {
        let (tag, bytes) = (column.tag(), column.block().len());
        let chain = tcb_write::measure(&column).map_or("unreadable".into(), |plan| encoding_chain(&plan));
        row(tag.to_string(), name(&table, tag), spelling(&table, &column), bytes, chain);
        header -= bytes;
    }
    row(String::new(), String::new(), "(header)".into(), header, String::new());
    grid.print(out)?;
    verdict
}

/// The values' encodings from the outside in, then those of the column's other streams.
fn encoding_chain(plan: &Plan<'_>) -> String {
    let inside = plan.encodings();
    let outer = plan.column().encoding().ok().filter(|&outer| outer != inside.values);
    let chain: Vec<_> =
        [outer, Some(inside.values), inside.inner].into_iter().flatten().map(|e| e.name()).collect();
    let others = [
        ("lengths", inside.lengths),
        ("presence", inside.presence),
        ("element presence", inside.element_presence),
    ];
    let others =
        others.into_iter().filter_map(|(stream, encoding)| Some(format!(", {stream} {}", encoding?.name())));
    chain.join(" > ") + &others.collect::<String>()
}

fn envelope(table: &TableFile<'_>) -> String {
    let signed = match (table.header.signed, table.authenticated) {
        (false, _) => "not signed",
        (true, true) => "signed (checked)",
        (true, false) => "signed (not checked: no MAC key)",
    };
    format!("{}, {signed}", if table.header.encrypted { "encrypted" } else { "not encrypted" })
}

fn name(table: &TableFile<'_>, tag: u32) -> String {
    let retired = table.table.is_some_and(|schema| schema.retired.contains(&tag));
    table.field(tag).map_or(if retired { "(retired)" } else { "(unknown)" }, |field| &field.name).into()
}

/// The file's type, and before it the field's where that says more.
fn spelling(table: &TableFile<'_>, column: &Column<'_>) -> String {
    let Ok(stored) = FieldType::of_column(column) else { return "unknown".into() };
    match table.field(column.tag()).filter(|field| field.field_type != stored) {
        Some(field) => format!("{} ({stored})", field.field_type),
        None => stored.to_string(),
    }
}
