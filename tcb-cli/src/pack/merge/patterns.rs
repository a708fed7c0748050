//! Which files a table's `sources` mean. A pattern matches the end of a path, so it serves in overlays too.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use glob::{MatchOptions, Pattern};

use crate::output::folder_of;
use crate::problems::Problems;
use crate::schema::{Schema, Table};
use crate::{files, sheet};

/// One entry of a table's `sources`.
pub struct Entry<'s> {
    pub table: &'s Table,
    /// Its place among them.
    pub number: usize,
    pattern: Pattern,
}

/// The entries of all tables, by their last step that has no wildcard, so that a file is held against few.
#[derive(Default)]
pub struct Patterns<'s>(HashMap<&'s str, Vec<Entry<'s>>>);

impl<'s> Patterns<'s> {
    pub fn of(schema: Option<&'s Schema>) -> Result<Self> {
        let mut all = Self::default();
        for table in schema.into_iter().flat_map(|schema| &schema.tables) {
            for (number, text) in table.sources.iter().enumerate() {
                let plain_step =
                    text.rsplit('/').find(|step| !step.contains(['*', '?', '['])).unwrap_or_default();
                let pattern = Pattern::new(&format!("**/{text}"))?;
                all.0.entry(plain_step).or_default().push(Entry { table, number, pattern });
            }
        }
        Ok(all)
    }

    /// The first entry that means the file.
    pub fn entry_for(&self, file: &Path) -> Result<Option<&Entry<'s>>> {
        let entries = self.matching(file);
        let Some(&first) = entries.iter().min_by_key(|entry| entry.number) else { return Ok(None) };
        if let Some(other) = entries.iter().find(|entry| entry.table.name != first.table.name) {
            let (file, first, other) = (file.display(), &first.table.name, &other.table.name);
            bail!("{file}: it is among the `sources` of both {first} and {other}: change one");
        }
        Ok(Some(first))
    }

    /// Reports the sources of `table` that are not among the `read` files, as its rows would be lost.
    pub fn check_all_read(&self, table: &Table, read: &[&Path], problems: &mut Problems) {
        let numbers = |file: &Path| {
            let own = self.matching(file).into_iter().filter(|entry| entry.table.name == table.name);
            own.map(|entry| entry.number).collect::<Vec<_>>()
        };
        let matched: HashSet<_> = read.iter().flat_map(|file| numbers(file)).collect();
        for (_, text) in table.sources.iter().enumerate().filter(|(number, _)| !matched.contains(number)) {
            let cure = "add its folder to the inputs, or correct the schema";
            problems.add(
                format_args!("table {}", table.name),
                format_args!("no input matches its source `{text}`: {cure}"),
            );
        }
        let known: HashSet<_> = read.iter().map(|file| full(file)).collect();
        let folders: BTreeSet<_> = read.iter().map(|file| folder_of(file)).collect();
        let beside =
            folders.into_iter().flat_map(|folder| files::in_folder(folder, sheet::EXTENSIONS)).flatten();
        let mut missed = beside.filter(|file| !known.contains(&full(file)) && !numbers(file).is_empty());
        if let Some(file) = missed.next() {
            let cause =
                format_args!("it is a source of {}, and not among the inputs: pack its folder", table.name);
            problems.add(file.display(), cause);
        }
    }

    fn matching(&self, file: &Path) -> Vec<&Entry<'s>> {
        if self.0.is_empty() {
            return Vec::new();
        }
        let (file, options) =
            (full(file), MatchOptions { require_literal_separator: true, ..MatchOptions::new() });
        let steps: Vec<_> = file.iter().map(|step| step.to_string_lossy()).collect();
        let candidates =
            steps.iter().map(|step| &**step).chain([""]).filter_map(|step| self.0.get(step)).flatten();
        let path = steps.join("/");
        candidates.filter(|entry| entry.pattern.matches_with(&path, options)).collect()
    }
}

pub fn full(file: &Path) -> PathBuf {
    std::path::absolute(file).unwrap_or_else(|_| file.into())
}
