//! `tcb report`.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Result, bail};

use crate::output::{Kind, Outputs};
use crate::problems::{Problems, Usage};
use crate::report::{self, Report, TableReport};
use crate::table_file::ReadArgs;
use crate::{files, progress, text};

/// Explain where the bytes of tables go
///
/// Shows bytes by table, column and encoding, what each other encoding would take, and the distinct values
/// and runs that decide between them.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  tcb report tables/ --schema schema.toml
  tcb report tables/ --html -o report.html                     One page, with a treemap
  tcb report orders.tcb --schema schema.toml --sort-by status  What that order gains and costs")]
pub struct Args {
    /// Tables, or folders of them
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Measure again with the rows sorted by this column: a name, TABLE.COLUMN or a tag; repeat to break ties
    #[arg(long, value_name = "COLUMN")]
    sort_by: Vec<String>,
    /// Print JSON
    #[arg(long, group = "format")]
    json: bool,
    /// Print one self-contained page
    #[arg(long, group = "format")]
    html: bool,
    /// Print a line a column, for a spreadsheet
    #[arg(long, group = "format")]
    csv: bool,
    /// The file to write, in the format that its name ends in unless one is given [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    read: ReadArgs,
}

pub fn run(args: &Args, out: &mut dyn Write) -> Result<()> {
    let (reader, mut problems) = (args.read.reader()?, Problems::default());
    let paths = files::find_all(&args.paths, files::TABLE_EXTENSIONS, &mut problems);
    let outputs = Outputs::sparing(paths.iter().chain(args.read.files()));
    let target = args.output.as_ref().map(|path| outputs.claim(path, Kind::Report)).transpose()?;
    let (mut tables, mut unknown) = (Vec::new(), args.sort_by.clone());
    for path in progress::over("measuring", paths, |path| path.display().to_string()) {
        tables.extend(problems.keep(reader.read(&path).and_then(|file| {
            let columns = file.columns()?;
            unknown.retain(|name| columns.column(name).is_none());
            let tags: Vec<_> =
                args.sort_by.iter().filter_map(|name| Some(columns.column(name)?.tag)).collect();
            TableReport::new(&path, &file, &tags)
        })));
    }
    let report = Report::new(problems.or(tables)?);
    if let Some(name) = unknown.first() {
        let cure =
            if reader.schema.is_some() { "" } else { ": files carry no names, so give a tag or --schema" };
        bail!(Usage(format!("--sort-by: no table has a column `{name}`{cure}")));
    }
    let mut bytes = Vec::new();
    let asked =
        [(args.json, "json"), (args.html, "html"), (args.csv, "csv")].into_iter().find(|(flag, _)| *flag);
    let named = args.output.as_deref().map(files::extension).unwrap_or_default();
    match asked.map_or(named.as_str(), |(_, format)| format) {
        "json" => bytes = text::json(&report)?.into(),
        "html" => bytes = report::html::page(&report).into(),
        "csv" => bytes = report::csv(&report)?,
        _ => report::terminal::print(&report, &mut bytes)?,
    }
    match target {
        Some(target) => target.write(&bytes),
        None => Ok(out.write_all(&bytes)?),
    }
}
