//! `tcb budget`.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use serde_json::{Map, Value, json};
use tcb_core::PointerWidth;

use crate::budget::{Budget, Bytes, Figures, LAYOUTS, TableBudget, header};
use crate::output::{Kind, Outputs, Target};
use crate::problems::{Problems, note};
use crate::schema::{Layout, layout_name, layout_parser};
use crate::table_file::ReadArgs;
use crate::text::{self, Align, Grid, grouped};
use crate::{files, progress};

/// Say how much memory tables take in each layout, to the byte
///
/// Resident bytes stay after loading, strings copied. The peak is the smallest arena in which loading
/// succeeds. With no schema every column is counted, and no index.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  tcb budget tables/ --schema schema.toml
  tcb budget tables/ --layout compact --max 3500000           Fail the build past a limit
  tcb budget tables/ --schema schema.toml --header budget.h   Size a static arena")]
pub struct Args {
    /// Tables, or folders of them
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The bits of a pointer on the target
    #[arg(long, value_name = "BITS", default_value = "64", value_parser = ["32", "64"])]
    pointer_width: String,
    /// The layout of every table, for --max and --header [default: each table's in the schema, or rows]
    #[arg(long, value_parser = layout_parser())]
    layout: Option<Layout>,
    /// Exit with 1 if an arena of this many bytes cannot load the tables
    #[arg(long, value_name = "BYTES", value_parser = |text: &str| text.replace([',', '_'], "").parse::<u64>())]
    max: Option<u64>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Also write the figures as constants: for Rust if FILE ends in .rs, and otherwise for C and C++
    #[arg(long, value_name = "FILE")]
    header: Option<PathBuf>,
    /// Words to put before the name of each constant
    #[arg(long, value_name = "NAME", requires = "header")]
    prefix: Option<String>,
    #[command(flatten)]
    read: ReadArgs,
}

pub fn run(args: &Args, out: &mut dyn Write) -> Result<()> {
    let pointer = if args.pointer_width == "32" { PointerWidth::Bits32 } else { PointerWidth::Bits64 };
    let (reader, mut problems) = (args.read.reader()?, Problems::default());
    let paths = files::find_all(&args.paths, files::TABLE_EXTENSIONS, &mut problems);
    let outputs = Outputs::sparing(paths.iter().chain(args.read.files()));
    let header =
        args.header.as_ref().map(|path| outputs.claim(path, Kind::Marked(header::NOTICE))).transpose()?;
    let measure = |path: PathBuf| TableBudget::new(&reader.read(&path)?, args.layout, pointer);
    let measured = progress::over("measuring", paths, |path| path.display().to_string());
    let tables: Vec<_> = measured.filter_map(|path| problems.keep(measure(path))).collect();
    let mut tables = TableBudget::largest_choices(problems.or(tables)?);
    if let Some(schema) = &reader.schema {
        // Generated code loads in the schema's order, and the peak depends on the order.
        tables.sort_by_cached_key(|table| schema.tables.position(&table.name));
        let lacking = schema.lacking(tables.iter().flat_map(TableBudget::files));
        if let Some(names) = lacking.filter(|_| args.paths.iter().any(|path| path.is_dir())) {
            let cause = format!("not counted, for want of a file: {names}");
            let is_binding = args.max.is_some() || args.header.is_some();
            ensure!(!is_binding, "{cause}. To budget only some tables, name their files");
            note(cause);
        }
    }
    let budget = Budget::new(tables);
    let printed = if args.json { print_json(&budget, pointer, out) } else { print_text(&budget, out) };
    let (peak, max) = (budget.total.chosen.peak, args.max.unwrap_or(u64::MAX));
    ensure!(
        peak <= max,
        "the tables need an arena of {} bytes, {} over --max",
        grouped(peak),
        grouped(peak - max)
    );
    header.into_iter().try_for_each(|target| write_header(target, &budget, args, pointer))?;
    printed
}

fn write_header(target: Target, budget: &Budget, args: &Args, pointer: PointerWidth) -> Result<()> {
    let spell = if files::extension(target.path()) == "rs" { header::rust } else { header::c };
    target.write(spell(budget, args.prefix.as_deref().unwrap_or_default(), pointer).as_bytes())
}

fn print_json(budget: &Budget, pointer: PointerWidth, out: &mut dyn Write) -> Result<()> {
    let object = |figures: &Figures, others: Vec<(&str, Value)>| {
        let named =
            LAYOUTS.map(layout_name).into_iter().zip(figures.layouts).chain([("chosen", figures.chosen)]);
        let by_layout = |of: fn(Bytes) -> u64| -> Map<_, _> {
            named.clone().map(|(name, bytes)| (name.into(), of(bytes).into())).collect()
        };
        let peaks =
            [("peak", by_layout(|bytes| bytes.peak)), ("peak_with_file", by_layout(|b| b.peak_with_file))];
        let rest = others
            .into_iter()
            .chain([("file", figures.file.into())])
            .chain(peaks.map(|(k, v)| (k, v.into())));
        let mut object = by_layout(|bytes| bytes.resident);
        object.extend(rest.map(|(key, value)| (key.into(), value)));
        object
    };
    let tables = budget.tables.iter();
    let tables = tables.map(|table| {
        object(
            &table.figures,
            vec![
                ("name", json!(table.name)),
                ("files", json!(table.files().collect::<Vec<_>>())),
                ("layout", json!(layout_name(table.layout))),
            ],
        )
    });
    let total = object(&budget.total, vec![("tables", budget.tables.len().into())]);
    let all =
        json!({"pointer_width": pointer as u8 * 8, "tables": tables.collect::<Vec<_>>(), "total": total});
    Ok(out.write_all(text::json(&all)?.as_bytes())?)
}

fn print_text(budget: &Budget, out: &mut dyn Write) -> Result<()> {
    let numbers =
        ["file"].into_iter().chain(LAYOUTS.into_iter().flat_map(|each| [layout_name(each), "peak", "+file"]));
    let numbers = numbers.map(|heading| (heading, Align::Right));
    let mut grid =
        Grid::new([("table", Align::Left)].into_iter().chain(numbers).chain([("chosen", Align::Left)]));
    let cells = |name: &str, figures: &Figures, layout: &str| {
        let numbers =
            figures.layouts.iter().flat_map(|bytes| [bytes.resident, bytes.peak, bytes.peak_with_file]);
        let numbers = [figures.file].into_iter().chain(numbers).map(grouped);
        [name.into()].into_iter().chain(numbers).chain([layout.into()]).collect::<Vec<_>>()
    };
    budget
        .tables
        .iter()
        .for_each(|table| grid.row(cells(&table.name, &table.figures, layout_name(table.layout))));
    grid.row(cells("total", &budget.total, ""));
    grid.print(out)?;
    for table in budget.tables.iter().filter(|table| table.files().count() > 1) {
        let line =
            format!("{} counts the largest of {}.", table.name, table.files().collect::<Vec<_>>().join(", "));
        writeln!(out, "{}", text::for_terminal(&line))?;
    }
    let Bytes { resident, peak, peak_with_file } = budget.total.chosen;
    let [resident, peak, with_file] = [resident, peak, peak_with_file].map(grouped);
    writeln!(
        out,
        "\nAs chosen: {resident} bytes resident, in an arena of {peak} ({with_file} with a file's buffer)."
    )?;
    Ok(())
}
