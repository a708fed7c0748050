//! Keeps each column at its tag from one pack to the next where no schema does, by the names in the folder's baseline.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use tcb_core::File;

use super::sources::Sources;
use super::{Job, Packed};
use crate::baseline::{Baseline, FILE_NAME};
use crate::output::folder_of;
use crate::problems::Problems;
use crate::schema::{FieldsByName, Table};
use crate::table_file::TableReader;
use crate::{files, progress};

/// Gives inferred columns their tags, and brings `baseline` up to date. `paths` are the files of `tables`.
pub(super) fn keep(
    job: &Job<'_>,
    tables: &mut [Packed<'_>],
    paths: &[PathBuf],
    sources: &Sources,
    baseline: &mut Baseline,
    problems: &mut Problems,
) {
    let mut sound: Vec<_> = tables.iter_mut().zip(paths).filter(|(table, _)| !table.has_problems).collect();
    let settle = |(table, path): &mut (&mut Packed<'_>, &PathBuf)| {
        let settled = match (baseline.table(&files::stem(path))?, table.sheet.inferred) {
            (_, true) if path.exists() && sources.had_schema(path) => {
                bail!("{} was packed with a schema: give --schema, or delete the table", path.display())
            }
            (Some(known), true) => by_name(&table.sheet.table, &known, path)
                .and_then(|tags| table.retag(&tags, job.reading.limits)),
            (Some(known), false) => check_declared(&table.sheet.table, &known, path),
            (None, true) if path.exists() => check_same_columns(job, table, path),
            (None, _) => Ok(()),
        };
        settled.context(table.sheet.origin.clone())
    };
    for outcome in progress::in_parallel(sound.iter_mut().collect(), settle) {
        problems.keep(outcome);
    }
    for (table, path) in sound {
        let name = files::stem(path);
        if table.sheet.inferred || baseline.has(&name) {
            baseline.update(&name, &table.sheet.table);
        }
    }
}

/// For each field of `new`, the tag that its name had, or else one that was never used.
fn by_name(new: &Table, known: &Table, path: &Path) -> Result<Vec<u32>> {
    let (before, now) = (FieldsByName::of(known), FieldsByName::of(new));
    // A name counts only if each side takes it for the other, as two new names may fold like one old one.
    let twin = |name: &str| {
        before.get(name).filter(|old| now.get(&old.name).is_some_and(|field| field.name == name))
    };
    let kept: HashSet<_> = new.fields.iter().filter_map(|field| Some(twin(&field.name)?.tag)).collect();
    if kept.is_empty() && !path.exists() {
        // It is another table under the same name.
        return Ok(new.fields.iter().map(|field| field.tag).collect());
    }
    let gone = known.fields.iter().find(|field| !kept.contains(&field.tag));
    let added = new.fields.iter().find(|field| twin(&field.name).is_none());
    if let Some((gone, added)) = gone.zip(added).filter(|_| path.exists()) {
        bail!(
            "column `{}` is gone and `{}` is new: if it was renamed, change its name in {}; if not, delete {}",
            gone.name,
            added.name,
            folder_of(path).join(FILE_NAME).display(),
            path.display(),
        );
    }
    let used = known.fields.iter().map(|field| field.tag).chain(known.retired.iter().copied());
    let mut last = used.max().unwrap_or(0);
    let mut unused = || {
        last = last.saturating_add(1);
        last
    };
    Ok(new.fields.iter().map(|field| twin(&field.name).map_or_else(&mut unused, |old| old.tag)).collect())
}

/// A schema that was drafted from the sheet numbers its columns from the left, and the table may not.
fn check_declared(declared: &Table, known: &Table, path: &Path) -> Result<()> {
    let before = FieldsByName::of(known);
    for field in declared.fields.iter().filter(|_| path.exists()) {
        let Some(old) = before.get(&field.name) else { continue };
        ensure!(
            old.tag == field.tag || declared.retired.contains(&old.tag),
            "`{}` has tag {} in {}, and would get {}: keep its tag, or delete the table",
            field.name,
            old.tag,
            path.display(),
            field.tag,
        );
    }
    Ok(())
}

/// Nothing names the columns of the file at `path`, so only their types can show that none has moved.
fn check_same_columns(job: &Job<'_>, new: &Packed<'_>, path: &Path) -> Result<()> {
    let columns =
        |file: File<'_>| Vec::from_iter(file.columns().map(|column| (column.tag(), column.column_type())));
    let reader = TableReader::new(None, job.keys.cipher_only(), job.reading.limits);
    // No game reads a damaged table, so it has no tags to keep.
    let Ok(old) = reader.read(path).and_then(|old| Ok(columns(old.open()?))) else { return Ok(()) };
    ensure!(
        old == columns(File::open_with(&new.bytes, &job.reading.limits.loader_options())?),
        "{} has other columns, and no {FILE_NAME} says which is which: give --schema, or delete the table",
        path.display(),
    );
    Ok(())
}
