//! `tcb schema`.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail};
use tcb_write::Column;

use crate::draft::{Draft, Update};
use crate::keys::KeyArgs;
use crate::limits::Limits;
use crate::output::{Kind, Outputs};
use crate::pack::merge::{Sorter, with_language_columns};
use crate::problems::{Problems, Usage, note};
use crate::schema::{Field, FieldType, Schema, Table};
use crate::sheet::{Source, Typed};
use crate::table_file::{ReadArgs, TableReader};
use crate::text::for_terminal;
use crate::{baseline, files, manifest, progress, sheet, tabbit};

/// Draft a schema from sheets, from tables, or from tables and Tabbit's schema-baseline.json
///
/// Sheets give names and inferred types. Tables give tags and exact types, and take names from a baseline
/// or from a sheet of the same name. Enums, dates and references are left for you to add.
/// Tabbit's marker sheets and .tbs files give a whole schema.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  tcb schema sheets/ -o schema.toml
  tcb schema tables/ schema-baseline.json -o schema.toml
  tcb schema sheets/ --update schema.toml      Add new columns and tables, under fresh tags")]
pub struct Args {
    /// Sheets, tables, a baseline, or folders of them
    #[arg(required = true, value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    /// The file to write [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Replace the file if it exists
    #[arg(long, requires = "output")]
    force: bool,
    /// Add the sheets' new columns and tables to this schema, and change nothing else in it
    #[arg(long, value_name = "SCHEMA", conflicts_with = "output")]
    update: Option<PathBuf>,
    #[command(flatten)]
    limits: Limits,
    #[command(flatten)]
    sheets: sheet::Options,
    #[command(flatten)]
    tabbit: tabbit::Options,
    #[command(flatten)]
    keys: KeyArgs,
}

pub fn run(args: &Args, out: &mut dyn Write) -> Result<()> {
    if let Some(path) = &args.update {
        return update(path, args, out);
    }
    if let Some(path) =
        args.output.as_ref().filter(|path| !args.force && path.metadata().is_ok_and(|old| old.len() > 0))
    {
        bail!(Usage(format!(
            "{} exists and may hold your edits: pass --force to replace it",
            path.display()
        )));
    }
    let reader = ReadArgs { keys: args.keys.clone(), limits: args.limits, ..Default::default() }.reader()?;
    let reading = sheet::Reading { options: &args.sheets, schema: None, table: None, limits: args.limits };
    let sorter = Sorter::new(reading)?;
    let (mut draft, mut problems) = (Draft::default(), Problems::default());
    let (extensions, mut parts) = ([files::TABLE_EXTENSIONS, &[tabbit::EXTENSION]].concat(), Vec::new());
    let mut paths = files::find_sheets(&args.inputs, &extensions, &mut problems).files;
    paths.retain(|path| !path.ends_with(manifest::FILE_NAME));
    let outputs = Outputs::sparing(paths.iter().chain(args.keys.files()));
    let target = args.output.as_ref().map(|path| outputs.claim(path, Kind::Schema)).transpose()?;
    // Sheets name a packed table's columns one by one, so they must then stay apart.
    let finds_lists = !paths.iter().any(|path| files::is_table(path));
    for path in progress::over("reading", paths, |path| path.display().to_string()) {
        let added = if files::is_table(&path) {
            add_file(&mut draft, &path, &reader)
        } else if baseline::is_baseline(&path) {
            baseline::load(&path).map(|tables| draft.add_baseline(tables))
        } else if let Some(declarations) = tabbit::Part::of_declarations(&path) {
            declarations.map(|part| parts.push(part))
        } else {
            each_sheet(&path, &sorter, &mut parts, |source, problems| {
                let typed =
                    if finds_lists { source.into_draft(problems) } else { source.into_typed(None, problems) };
                typed.map_or(Ok(()), |typed| add_sheet(&mut draft, typed))
            })
        };
        problems.keep(added);
    }
    let declared = problems.keep(tabbit::Project::schema(&parts, &args.tabbit)).unwrap_or_default();
    let text = problems.or(draft)?.finish(declared).map_err(anyhow::Error::msg)?.to_string();
    Schema::parse(&text, "the draft")?;
    match target {
        Some(target) => target.write(text.as_bytes()),
        None => Ok(out.write_all(text.as_bytes())?),
    }
}

fn add_file(draft: &mut Draft, path: &Path, reader: &TableReader) -> Result<()> {
    let file = reader.read(path)?;
    let mut table = Table { name: file.name.clone(), ..Table::default() };
    let plans = file.verify()?;
    for column in plans.iter().map(|plan| plan.column()) {
        table.fields.push(Field::new(
            column.tag(),
            Field::name_for(column.tag()),
            FieldType::of_column(column)?,
        ));
    }
    let first = plans.first().filter(|_| table.fields[0].can_identify());
    let first = first.map(|plan| Column::decode(plan.column())).transpose()?;
    draft.add_file(table, first.as_ref()).map_err(|cause| anyhow!("{}: {cause}", path.display()))
}

fn add_sheet(draft: &mut Draft, typed: Typed) -> Result<()> {
    print_notes(&typed);
    draft
        .add_sheet(typed.table, typed.data.columns.first())
        .map_err(|cause| anyhow!("{}: {cause}", typed.origin))
}

fn print_notes(typed: &Typed) {
    typed.notes.iter().chain(typed.ambiguities.messages()).for_each(note);
}

/// Calls `add` for each table of a file, and gives the problems of all. A file with markers joins `parts` instead.
fn each_sheet(
    path: &Path,
    sorter: &Sorter<'_>,
    parts: &mut Vec<tabbit::Part>,
    mut add: impl FnMut(Source, &mut Problems) -> Result<()>,
) -> Result<()> {
    let mut problems = Problems::default();
    let (mut sources, _) = sorter.read(path)?;
    parts.extend(tabbit::Part::of_sheets(path, &mut sources));
    for source in sources {
        let added = add(source, &mut problems);
        problems.keep(added);
    }
    Ok(problems.or(())?)
}

fn update(path: &Path, args: &Args, out: &mut dyn Write) -> Result<()> {
    let schema = Schema::load(path)?;
    let mut update = Update::new(&std::fs::read_to_string(path)?, schema.clone())?;
    let reading =
        sheet::Reading { options: &args.sheets, schema: Some(&schema), table: None, limits: args.limits };
    let sorter = Sorter::new(reading)?;
    let (mut new_tables, mut problems) = (Draft::default(), Problems::default());
    let mut paths = files::find_sheets(&args.inputs, &[], &mut problems).files;
    paths.retain(|path| !path.ends_with(manifest::FILE_NAME) && !baseline::is_baseline(path));
    let mut parts = Vec::new();
    let target = Outputs::sparing(&paths).claim(path, Kind::Schema)?;
    for path in progress::over("reading", paths, |path| path.display().to_string()) {
        problems.keep(each_sheet(&path, &sorter, &mut parts, |source, problems| {
            match schema.rows(&source.name).map(|rows| rows.table) {
                Some(table) => {
                    let added =
                        source.into_additions(&with_language_columns(table), problems).inspect(print_notes);
                    added.map_or(Ok(()), |added| update.add_fields(added.table))
                }
                None => source.into_draft(problems).map_or(Ok(()), |typed| add_sheet(&mut new_tables, typed)),
            }
        }));
    }
    if !parts.is_empty() {
        bail!(Usage("marker sheets declare their whole schema: draft it again with -o and --force".into()));
    }
    problems.or(new_tables)?.into_tables().into_iter().try_for_each(|table| update.add_table(table))?;
    let text = update.finish()?;
    if update.changes.is_empty() {
        return Ok(writeln!(out, "the schema has every column of these sheets")?);
    }
    Schema::parse(&text, "the updated schema")?;
    target.write(text.as_bytes())?;
    update.changes.iter().try_for_each(|change| Ok(writeln!(out, "added {}", for_terminal(change))?))
}
