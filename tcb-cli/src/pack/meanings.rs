//! Brings the folder's [`Meanings`] up to date, and keeps tables of two meanings out of one folder.

use std::collections::HashSet;
use std::path::PathBuf;

use anyhow::Result;

use super::folder::Folder;
use super::{Job, Packed};
use crate::diff::{Diff, Generation, Outcome};
use crate::files;
use crate::meanings::Meanings;
use crate::problems::Problems;

/// Those of the tables that stay and of the new `tables`, whose files are `paths`.
pub(super) fn updated(
    job: &Job<'_>,
    tables: &[Packed<'_>],
    paths: &[PathBuf],
    folder: &Folder<'_>,
    problems: &mut Problems,
) -> Result<Meanings> {
    // With no table staying, the file may be damaged or have an earlier key.
    let mut meanings = if folder.kept.is_empty() {
        Meanings::default()
    } else {
        Meanings::of_folder(folder.path, job.keys)?
    };
    let kept: HashSet<_> = folder.kept.iter().map(|path| files::stem(path)).collect();
    let new = paths.iter().zip(tables).map(|(path, table)| (files::stem(path), &table.sheet.table.name));
    // A table whose sheet has errors only seems to stay.
    if !meanings.is_empty() && problems.messages().is_empty() {
        let all = kept.iter().map(|name| (name.clone(), name)).chain(new.clone());
        check_kept(&meanings, &declared(job, all), &kept, problems);
    }
    meanings.retain(&kept);
    meanings.extend(declared(job, new));
    Ok(meanings)
}

/// What the schema says of these files, each given with the name of its table.
fn declared<'a>(job: &Job<'_>, files: impl Iterator<Item = (String, &'a String)>) -> Meanings {
    let mut meanings = Meanings::default();
    let Some(schema) = job.reading.schema else { return meanings };
    for (file, rows) in files.filter_map(|(file, table)| Some((file, schema.rows(table)?))) {
        meanings.add(file, rows.table, schema);
    }
    meanings
}

fn check_kept(before: &Meanings, now: &Meanings, kept: &HashSet<String>, problems: &mut Problems) {
    let diff = Diff::new(&Generation::of_schema(before.schema()), &Generation::of_schema(now.schema()));
    for entry in diff.entries.iter().filter(|entry| kept.contains(&entry.table)) {
        let (table, verdict) = (&entry.table, &entry.new_reads_old);
        if let Some(cause) = verdict.cause().filter(|_| verdict.outcome() == Outcome::WrongValues) {
            problems.add(entry.place(), format_args!("{cause}, or pack {table} too"));
        }
    }
}
