//! Indexes the keys of packed tables and follows their references, with the loader that a game uses.

use anyhow::Result;
use tcb_core::{ErrorKind, Layout, OwnedTable, ReferenceCheck};

use crate::schema::{Field, Table};
use crate::table_file::TableFile;

/// Why a game would refuse a table whose every column decodes.
#[derive(Debug)]
pub struct Fault<'s> {
    /// The table in the game's schema.
    pub table: &'s Table,
    /// The key's first field, or the field that refers.
    pub field: &'s Field,
    /// What is wrong, with rows counted from 1.
    pub cause: String,
}

/// The tables of one game, with only their keys and references in memory.
#[derive(Default)]
pub struct Rehearsal<'s> {
    loaded: Vec<(&'s Table, OwnedTable)>,
    faults: Vec<Fault<'s>>,
}

impl<'s> Rehearsal<'s> {
    /// Loads the file as `table`. Columns of the wrong type are not this check's to report.
    pub fn add(&mut self, file: &TableFile<'_>, table: &'s Table) -> Result<()> {
        let tags = table.key_tags();
        let linked =
            |field: &&Field| field.references.is_some() || tags.iter().any(|key| key.contains(&field.tag));
        let fields = table.fields.iter().filter(linked);
        let fields: Vec<_> =
            fields.map(|field| tcb_core::Field::new(field.tag, "", field.in_memory(), 0)).collect();
        let keys = table.keys_in_memory(&tags);
        let schema = tcb_core::Schema::new("", &fields, 0).with_keys(&keys);
        match OwnedTable::load(&file.open()?, &schema, Layout::Compact) {
            Ok(loaded) => self.loaded.push((table, loaded)),
            Err(error) => {
                let cause = match error.kind() {
                    ErrorKind::DuplicateKey => {
                        format!("rows {} and {} have the same key", error.expected() + 1, error.found() + 1)
                    }
                    ErrorKind::KeyLimit => error.to_string(),
                    ErrorKind::OutOfMemory => return Err(file.explain(error)),
                    _ => return Ok(()),
                };
                let field = error.tag().and_then(|tag| table.field_by_tag(tag));
                self.faults.push(Fault { table, field: field.ok_or_else(|| file.explain(error))?, cause });
            }
        }
        Ok(())
    }

    /// The first fault of each table's keys, and of each reference to a table that was added.
    pub fn faults(mut self) -> Vec<Fault<'s>> {
        for (table, loaded) in &self.loaded {
            for field in &table.fields {
                let cause = self.dangling(loaded, field);
                self.faults.extend(cause.map(|cause| Fault { table, field, cause }));
            }
        }
        self.faults
    }

    fn dangling(&self, from: &OwnedTable, field: &Field) -> Option<String> {
        let reference = field.references.as_ref()?;
        let (target, loaded) = self.loaded.iter().find(|(table, _)| table.name == reference.table)?;
        let key = target.key_of(reference)?;
        let (values, index) = (from.table().field(field.tag)?, loaded.table().index(key)?);
        let outcome = ReferenceCheck::new(&values, &index).finish().err()?;
        Some(format!(
            "row {} refers to a key that {}.{} lacks",
            outcome.found() + 1,
            target.name,
            reference.field
        ))
    }
}
