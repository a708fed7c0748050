//! Tells which table each sheet belongs to, and gathers the sheets of those that are merged.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::Result;
use indexmap::IndexMap;

use super::Piece;
use super::patterns::{Patterns, full};
use crate::pack::inputs::is_sheet;
use crate::pack::{Job, Packed};
use crate::problems::Problems;
use crate::schema::{RowSet, fold_name};
use crate::sheet::{self, Reading, Source};
use crate::{files, progress};

/// Reads the files of one run.
pub struct Sorter<'a> {
    reading: Reading<'a>,
    patterns: Patterns<'a>,
    overlays: Vec<Piece>,
    overlay_files: HashSet<PathBuf>,
    /// The tables that the overlays change, as [`Self::table_of`] calls them.
    overlaid: HashSet<String>,
}

impl<'a> Sorter<'a> {
    /// One with no overlays.
    pub fn new(reading: Reading<'a>) -> Result<Self> {
        let (overlays, overlay_files, overlaid) = Default::default();
        Ok(Self { reading, patterns: Patterns::of(reading.schema)?, overlays, overlay_files, overlaid })
    }

    /// A file's sheets. If it is among a table's `sources` they have that table's name, and come with the entry's number.
    pub fn read(&self, path: &Path) -> Result<(Vec<Source>, Option<usize>)> {
        let entry = self.patterns.entry_for(path)?;
        let table = entry.map(|entry| entry.table.name.as_str());
        let reading = Reading { table: self.reading.table.or(table), ..self.reading };
        let mut sources = sheet::read(path, files::read_within(path, reading.limits)?, &reading)?;
        let is_alone = sources.len() == 1;
        for (source, table) in sources.iter_mut().zip(std::iter::repeat(table).map_while(|table| table)) {
            // A file for one row is called like its id, which may be anything. A workbook may hold other tables too.
            let named = self.reading.schema.and_then(|schema| schema.rows(&source.name));
            if named.is_none_or(|rows| is_alone && rows.table.name != table) {
                source.name = table.into();
            }
        }
        Ok((sources, entry.map(|entry| entry.number)))
    }

    /// Reads and keeps the sheets of the overlays, and returns their files.
    pub(in crate::pack) fn read_overlays(
        &mut self,
        overlays: &[PathBuf],
        problems: &mut Problems,
    ) -> Vec<PathBuf> {
        let mut all = Vec::new();
        for (overlay, level) in overlays.iter().zip(1..) {
            let mut found = files::find_sheets(std::slice::from_ref(overlay), &[], problems);
            found.files.retain(|path| is_sheet(path));
            for file in &found.passed_over {
                crate::problems::note(format_args!("skipped {}, which is not .csv or .tsv", file.display()));
            }
            let read = progress::in_parallel(found.files.iter().collect(), |path| self.read(path));
            for (path, read) in found.files.iter().zip(read) {
                let (sources, entry) = problems.keep(read).unwrap_or_default();
                for source in sources {
                    if crate::tabbit::is_marked(&source) {
                        problems.add(
                            &source.origin,
                            "an overlay cannot have markers: give it one row of headings",
                        );
                        continue;
                    }
                    self.overlaid.insert(self.table_of(&source));
                    self.overlays.push(self.piece(source, path, entry, level));
                }
            }
            all.extend(found.files);
        }
        self.overlay_files = all.iter().map(|file| full(file)).collect();
        all
    }

    /// An overlay may lie inside an input's folder.
    pub(in crate::pack) fn is_overlay(&self, file: &Path) -> bool {
        !self.overlay_files.is_empty() && self.overlay_files.contains(&full(file))
    }

    /// Whether the sheet must wait for others.
    pub(in crate::pack) fn is_merged(&self, source: &Source) -> bool {
        self.declared(source).is_some_and(|rows| rows.table.fallback || !rows.table.sources.is_empty())
            || self.overlaid.contains(&self.table_of(source))
    }

    pub(in crate::pack) fn piece(
        &self,
        source: Source,
        file: &Path,
        entry: Option<usize>,
        level: usize,
    ) -> Piece {
        let suffix = self.declared(&source).map(|rows| rows.suffix).unwrap_or_default();
        let name = self.reading.table.map_or(source.name.clone(), Into::into);
        Piece { source: Source { name, ..source }, file: file.into(), suffix, level, entry }
    }

    /// Merges the inputs' `pieces` and the overlays, each table on a core of its own.
    pub(in crate::pack) fn pack(
        mut self,
        job: &Job<'a>,
        pieces: Vec<Piece>,
        problems: &mut Problems,
    ) -> Vec<Packed<'a>> {
        let mut tables = IndexMap::<_, Vec<_>>::new();
        for piece in pieces.into_iter().chain(std::mem::take(&mut self.overlays)) {
            tables.entry(self.table_of(&piece.source)).or_default().push(piece);
        }
        // A file that could not be read has been reported, and is not to be missed as well.
        let is_complete = problems.messages().is_empty();
        let pack = |pieces: Vec<Piece>| {
            let (declared, mut problems) =
                (self.declared(&pieces[0].source).map(|rows| rows.table), Problems::default());
            let inputs: Vec<_> =
                pieces.iter().filter(|piece| piece.level == 0).map(|piece| &*piece.file).collect();
            if let Some(table) = declared.filter(|table| is_complete && !table.sources.is_empty()) {
                self.patterns.check_all_read(table, &inputs, &mut problems);
            }
            if self.reading.schema.is_some() && declared.is_none() {
                // Reading it gives the usual message for a table that the schema lacks.
                pieces
                    .into_iter()
                    .for_each(|piece| _ = piece.source.into_typed(self.reading.schema, &mut problems));
                return (None, problems);
            }
            (super::pack(job, declared, pieces, &mut problems), problems)
        };
        let mut packed = Vec::new();
        for (files, found) in progress::on_all_cores("merging", tables.into_values().collect(), pack) {
            problems.append(found);
            packed.extend(files.into_iter().flatten());
        }
        packed
    }

    fn declared(&self, source: &Source) -> Option<RowSet<'a>> {
        self.reading.schema?.rows(self.reading.table.unwrap_or(&source.name))
    }

    /// The same for all sheets of a table and of its row sets.
    fn table_of(&self, source: &Source) -> String {
        let folded = || fold_name(self.reading.table.unwrap_or(&source.name));
        self.declared(source).map_or_else(folded, |rows| rows.table.name.clone())
    }
}
