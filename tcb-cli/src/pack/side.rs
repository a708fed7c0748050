//! Keeps the other side's tables and columns out of a folder.

use std::collections::HashSet;

use anyhow::{Context, Result, bail, ensure};
use tcb_core::File;

use super::folder::Folder;
use super::{Job, Packed};
use crate::files;
use crate::limits::Limits;
use crate::problems::Problems;
use crate::schema::{Schema, Side};
use crate::table_file::TableReader;

/// Cuts the tables of the job's side, and takes out and returns the others.
pub(super) fn cut<'a>(job: &Job<'_>, tables: &mut Vec<Packed<'a>>) -> Result<Vec<Packed<'a>>> {
    let Some(side) = job.side else { return Ok(Vec::new()) };
    // A forgotten --schema must not send the server's columns to the game.
    let is_unmarked = |table: &&Packed<'_>| table.loaded.is_none() && !table.has_problems;
    if let Some(table) = tables.iter().find(is_unmarked).filter(|_| job.reading.schema.is_none()) {
        bail!("{}: nothing says which side its columns are for: pass --schema", table.sheet.origin);
    }
    let withheld = tables.extract_if(.., |table| !table.sheet.table.is_on(side)).collect();
    ensure!(!tables.is_empty(), "the inputs hold no table for the {}", side.name());
    for table in tables {
        cut_columns(table, side, job.reading.limits).context(table.sheet.origin.clone())?;
    }
    Ok(withheld)
}

fn cut_columns(table: &mut Packed<'_>, side: Side, limits: Limits) -> Result<()> {
    let foreign = table.sheet.table.fields.iter().filter(|field| !side.has(field.side));
    let foreign: HashSet<_> = foreign.map(|field| field.tag).collect();
    // A table with no bytes has been reported.
    if !foreign.is_empty() && !table.bytes.is_empty() {
        let mut data = tcb_write::Table::decode(&File::open_with(&table.bytes, &limits.loader_options())?)?;
        data.columns.retain(|column| !foreign.contains(&column.tag));
        (table.bytes, table.columns) = (data.encode()?, data.columns.len());
    }
    Ok(())
}

/// Reports each table that stays in the folder and holds what `schema` keeps for the other side.
pub(super) fn check_kept(job: &Job<'_>, schema: &Schema, folder: &Folder<'_>, problems: &mut Problems) {
    let Some(side) = job.side else { return };
    let reader = TableReader::new(None, job.keys.clone(), job.reading.limits);
    for path in &folder.kept {
        let Some(rows) = schema.rows(&files::stem(path)) else { continue };
        let is_foreign = |tag| rows.table.field_by_tag(tag).is_some_and(|field| !side.has(field.side));
        // A file that cannot be read is reported with the rest of the set.
        let holds_foreign = || {
            let file = reader.read(path);
            file.is_ok_and(|file| {
                file.open().is_ok_and(|file| file.columns().any(|column| is_foreign(column.tag())))
            })
        };
        if !rows.table.is_on(side) || holds_foreign() {
            let cause = format!(
                "it holds data that is not for the {}: delete it, or pack its sheet too",
                side.name()
            );
            problems.add(path.display(), cause);
        }
    }
}
