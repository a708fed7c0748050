//! `tcb pack`.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use tcb_core::File;

use crate::keys::{KeyArgs, Keys};
use crate::limits::Limits;
use crate::manifest::{self, Manifest};
use crate::problems::{Problems, Usage, note};
use crate::schema::{Schema, Table, find_name};
use crate::sheet::{self, Source, Typed};
use crate::text::{Align, Grid, counted, for_terminal};
use crate::{baseline, files, integrity, output, progress};

/// Turn sheets into tables
///
/// Reads CSV, TSV, xlsx (a sheet a table), JSON rows and column JSON. Reports every bad cell, duplicate
/// key and dangling reference in one run, and then writes nothing.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  tcb pack Item.csv -o Item.tcb                        Infer the types, and show them
  tcb pack sheets/ --schema schema.toml -o tables/     A file a table, and a manifest
  tcb pack game.xlsx -o tables/ --key-file key.hex     Encrypt them
  tcb pack orders.csv -o orders.tcb --sort-by status   Longer runs make a smaller file")]
pub struct Args {
    /// Sheets, or folders of them
    #[arg(required = true, value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    /// A file for one table; a folder for several, or if it exists as one or ends in a slash
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// The schema that gives tags, types, keys and references [default: infer the types]
    #[arg(short, long, value_name = "FILE")]
    schema: Option<PathBuf>,
    /// Pack one table: the workbook's sheet of this name, or the only sheet under this name
    #[arg(long, value_name = "NAME")]
    table: Option<String>,
    /// Sort the rows of each table that has this column, or of one as TABLE.COLUMN; repeat to break ties
    #[arg(long, value_name = "COLUMN")]
    sort_by: Vec<String>,
    #[command(flatten)]
    sheets: sheet::Options,
    #[command(flatten)]
    limits: Limits,
    #[command(flatten)]
    keys: KeyArgs,
}

pub fn run(args: &Args, out: &mut dyn Write) -> Result<()> {
    let keys = args.keys.load()?;
    if keys.cipher.is_some() && keys.cipher == keys.mac {
        bail!(Usage(tcb_write::Error::SameKey.to_string()));
    }
    let schema = args.schema.as_deref().map(Schema::load).transpose()?;
    let mut problems = Problems::default();
    let mut paths = files::find_all(&args.inputs, sheet::EXTENSIONS, &mut problems);
    paths.retain(|path| !path.ends_with(manifest::FILE_NAME) && !path.ends_with(baseline::FILE_NAME));
    let mut tables = read_tables(args, &paths, schema.as_ref(), &mut problems)?;
    schema.iter().for_each(|schema| integrity::check(&tables, schema, &mut problems));
    let folder = destination_folder(&args.output, tables.len())?;
    if folder.is_some() {
        check_file_names(&tables, &mut problems);
    }
    problems.or(())?;
    anyhow::ensure!(!tables.is_empty(), "the inputs hold no sheets");
    sort(&mut tables, &args.sort_by)?;

    let mut written = Vec::new();
    for typed in progress::over("encoding", tables.iter().collect(), |typed| typed.table.name.clone()) {
        let path =
            folder.map_or(args.output.clone(), |folder| folder.join(format!("{}.tcb", typed.table.name)));
        output::refuse_overwriting(&path, paths.iter().chain(&args.schema))?;
        written.push((path, encode(typed, &keys).context(typed.origin.clone())?));
    }
    // A single file gets no manifest of its own, but must not outdate the one beside it.
    let beside = folder.unwrap_or(output::folder_of(&args.output));
    let old = Manifest::load(beside).unwrap_or_default();
    if folder.is_some() || old.lists(&args.output) {
        written.push(old.updated(beside, &written)?);
    }
    output::replace(&written)?;
    tables.iter().zip(&written).try_for_each(|(typed, (path, file))| describe(typed, path, file, &keys, out))
}

fn read_tables(
    args: &Args,
    paths: &[PathBuf],
    schema: Option<&Schema>,
    problems: &mut Problems,
) -> Result<Vec<Typed>> {
    let mut tables = Vec::new();
    let reading =
        sheet::Reading { options: &args.sheets, schema, table: args.table.as_deref(), limits: args.limits };
    for path in progress::over("reading", paths.to_vec(), |path| path.display().to_string()) {
        let sources = files::read(&path).and_then(|bytes| sheet::read(&path, bytes, &reading));
        let mut sources = problems.keep(sources).unwrap_or_default();
        if let Some(chosen) =
            args.table.as_ref().and_then(|name| find_name(sources.iter().map(|s| s.name.as_str()), name))
        {
            sources = vec![sources.swap_remove(chosen)];
        }
        if args.table.is_some() && (paths.len() > 1 || sources.len() > 1) {
            bail!(Usage("--table needs one input, with one sheet or a sheet of that name".into()));
        }
        for source in sources {
            let source = Source { name: args.table.clone().unwrap_or(source.name), ..source };
            if let Some(mut typed) = source.into_typed(schema, problems) {
                typed.notes.iter().for_each(note);
                problems.keep(std::mem::take(&mut typed.ambiguities).or(()));
                tables.push(typed);
            }
        }
    }
    Ok(tables)
}

fn destination_folder(output: &Path, tables: usize) -> Result<Option<&Path>, Usage> {
    if output.is_dir() || output.to_string_lossy().ends_with(std::path::is_separator) {
        return Ok(Some(output));
    }
    // A slip such as `-o *.csv` must not cost a designer a sheet.
    let extension = files::extension(output);
    if matches!(extension.as_str(), "toml" | "txt") || sheet::EXTENSIONS.contains(&extension.as_str()) {
        return Err(Usage(format!(
            "{} is named like an input: give -o a .tcb file or a folder",
            output.display()
        )));
    }
    if tables > 1 && (output.exists() || files::is_table(output)) {
        return Err(Usage(format!(
            "the inputs hold {tables} tables: give -o a folder, not {}",
            output.display()
        )));
    }
    Ok((tables > 1).then_some(output))
}

fn check_file_names(tables: &[Typed], problems: &mut Problems) {
    for (index, Typed { table, origin, .. }) in tables.iter().enumerate() {
        let same_file = |other: &&Typed| other.table.name.to_lowercase() == table.name.to_lowercase();
        if let Err(cause) = Table::check_name(&table.name) {
            problems.add(origin, cause);
        } else if let Some(other) = tables[..index].iter().find(same_file) {
            problems.add(
                origin,
                format_args!("table {} also comes from {}: rename one", table.name, other.origin),
            );
        }
    }
}

fn sort(tables: &mut [Typed], columns: &[String]) -> Result<()> {
    if let Some(unknown) =
        columns.iter().find(|name| tables.iter().all(|typed| typed.table.column(name).is_none()))
    {
        bail!(Usage(format!("--sort-by: no table has a column `{unknown}`")));
    }
    for typed in tables {
        let tags: Vec<_> =
            columns.iter().filter_map(|column| Some(typed.table.column(column)?.tag)).collect();
        if !tags.is_empty() {
            typed.data.sort_by(&tags).context(typed.origin.clone())?;
        }
    }
    Ok(())
}

fn encode(typed: &Typed, keys: &Keys) -> Result<Vec<u8>> {
    let mut file = typed.data.encode()?;
    let measured =
        File::open(&file).and_then(|open| open.columns().try_for_each(|c| tcb_write::measure(&c).map(drop)));
    if let Err(error) = measured {
        note(format_args!(
            "{}: a reader with the default limits will refuse the table: {error}",
            typed.origin
        ));
    }
    tcb_write::seal(&mut file, keys.cipher.as_ref(), keys.mac.as_ref())?;
    Ok(file)
}

fn describe(typed: &Typed, path: &Path, file: &[u8], keys: &Keys, out: &mut dyn Write) -> Result<()> {
    let counts = [(typed.data.rows, "row"), (typed.data.columns.len(), "column"), (file.len(), "byte")];
    let mut facts = counts.map(|(number, noun)| counted(number, noun)).to_vec();
    facts
        .extend(keys.cipher.map(|_| "encrypted".into()).into_iter().chain(keys.mac.map(|_| "signed".into())));
    writeln!(out, "{}: {}", for_terminal(&path.to_string_lossy()), facts.join(", "))?;
    if typed.inferred {
        let mut grid =
            Grid::new([("  tag", Align::Right), ("name", Align::Left), ("inferred type", Align::Left)]);
        for field in &typed.table.fields {
            grid.row([field.tag.to_string(), field.name.clone(), field.field_type.to_string()]);
        }
        grid.print(out)?;
    }
    Ok(())
}
