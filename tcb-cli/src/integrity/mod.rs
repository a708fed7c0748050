//! Whether a game would load a set of tables. The loader itself is asked, so the command cannot disagree with it.
//!
//! The loader stops at its first error. So that one run reports all, [`Loaded::new`] drops the rule that was broken
//! and loads again, and `rows` then finds every row that breaks it, with the loader's own indexes.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap, HashSet};

use tcb_core::{ErrorKind, File, Layout, Limits, Options, OwnedTable, PointerWidth, ReferenceCheck};
use tcb_write::Value;

mod fault;
mod rows;

pub use fault::{Cause, Fault};

use crate::in_memory::Record;
use crate::problems::note;
use crate::schema::{Field, Schema, Table};

/// Each error costs another load, and a table with this many bad fields is the wrong table.
const MOST_ERRORS: usize = 100;

/// A table after a game has tried to load it.
pub struct Loaded<'s> {
    schema: &'s Schema,
    table: &'s Table,
    /// That of its row set, or none for the plain rows.
    suffix: String,
    /// `table` without the fields and rules that the file broke.
    accepted: Cow<'s, Table>,
    image: Option<OwnedTable>,
    errors: Vec<tcb_core::Error>,
}

impl<'s> Loaded<'s> {
    /// Loads the plain bytes of a file as `table` of `schema`.
    pub fn new(bytes: &[u8], mut options: Options, table: &'s Table, schema: &'s Schema) -> Self {
        let mut loaded = Self {
            schema,
            table,
            suffix: String::new(),
            accepted: Cow::Borrowed(table),
            image: None,
            errors: Vec::new(),
        };
        while loaded.image.is_none() && loaded.errors.len() < MOST_ERRORS {
            match load(bytes, &options, &loaded.accepted) {
                Ok(image) => loaded.image = Some(image),
                Err(error) => {
                    loaded.errors.push(error);
                    if !drop_broken_rule(error, loaded.accepted.to_mut(), &mut options.limits) {
                        break;
                    }
                }
            }
        }
        loaded
    }

    /// Says that the file is the table's row set with this suffix.
    pub fn of_set(self, suffix: &str) -> Self {
        Self { suffix: suffix.into(), ..self }
    }

    /// The name of the table or of its row set.
    pub fn name(&self) -> String {
        format!("{}{}", self.table.name, self.suffix)
    }

    /// The table as the schema has it.
    pub fn table(&self) -> &'s Table {
        self.table
    }

    /// What is wrong with the table on its own.
    pub fn faults(&self) -> Vec<Fault<'s>> {
        let mut faults = Vec::new();
        for &error in &self.errors {
            faults.extend(self.or_refusal(
                error,
                match error.kind() {
                    ErrorKind::DuplicateKey => rows::duplicates(self),
                    ErrorKind::KeyLimit => rows::long_keys(self, error.expected() as usize),
                    _ => Vec::new(),
                },
            ));
        }
        faults
    }

    /// The values of `field` that name no row of `target`.
    fn dangling(&self, field: &'s Field, target: &Self) -> Option<Vec<Fault<'s>>> {
        let reference = field.references.as_ref()?;
        // A field or key that did not load has been reported with its own table.
        let values = self.image.as_ref()?.table().field(field.tag)?;
        let index = target.image.as_ref()?.table().index(target.accepted.key_of(reference)?)?;
        let error = ReferenceCheck::new(&values, &index).allowing_none(reference.none).finish().err()?;
        Some(
            self.or_refusal(error, rows::dangling(self, field, (reference, &target.name()), &values, &index)),
        )
    }

    /// The rows behind an error, or else the error itself, so that none is lost.
    fn or_refusal(&self, error: tcb_core::Error, rows: Vec<Fault<'s>>) -> Vec<Fault<'s>> {
        let field = error.tag().and_then(|tag| self.table.field_by_tag(tag));
        if rows.is_empty() {
            vec![Fault {
                table: self.table,
                suffix: self.suffix.clone(),
                field,
                cause: Cause::Refused(error),
            }]
        } else {
            rows
        }
    }
}

/// For each table of one game, its own faults and then those of its references to the others.
pub fn faults_of_set<'a, 's: 'a>(set: impl Iterator<Item = &'a Loaded<'s>> + Clone) -> Vec<Vec<Fault<'s>>> {
    let mut tables = HashMap::<&str, RowSets<'_, '_>>::new();
    set.clone()
        .for_each(|loaded| _ = tables.entry(&loaded.table.name).or_default().insert(&loaded.suffix, loaded));
    set.map(|loaded| {
        let (mut faults, own) = (loaded.faults(), &tables[loaded.table.name.as_str()]);
        for field in &loaded.table.fields {
            let Some(target) = field.references.as_ref().and_then(|to| tables.get(to.table.as_str())) else {
                continue;
            };
            // A key that no set has is one mistake, not one for each language.
            let mut targets = loaded_with(loaded, own, target).into_iter();
            faults.extend(targets.find_map(|target| loaded.dangling(field, target)).unwrap_or_default());
        }
        faults
    })
    .collect()
}

/// One table's files by their suffixes.
type RowSets<'a, 's> = BTreeMap<&'a str, &'a Loaded<'s>>;

/// The files of a `target` table that a game loads together with `loaded`, which is one of `own`.
fn loaded_with<'a, 's>(
    loaded: &Loaded<'_>,
    own: &RowSets<'_, '_>,
    target: &RowSets<'a, 's>,
) -> Vec<&'a Loaded<'s>> {
    if loaded.suffix.is_empty() {
        // The plain rows also serve under each suffix for which their table has no set.
        let served = target.iter().filter(|(suffix, _)| suffix.is_empty() || !own.contains_key(*suffix));
        served.map(|(_, &file)| file).collect()
    } else {
        target.get(loaded.suffix.as_str()).or(target.get("")).copied().into_iter().collect()
    }
}

/// Tells the user of each reference to a table that is not in the set.
pub fn note_unchecked<'a, 's: 'a>(set: impl Iterator<Item = &'a Loaded<'s>> + Clone) {
    let names: HashSet<_> = set.clone().map(|loaded| &loaded.table.name).collect();
    for Loaded { table, .. } in set.filter(|loaded| loaded.suffix.is_empty()) {
        for (field, to) in table.fields.iter().filter_map(|field| Some((field, field.references.as_ref()?))) {
            if !names.contains(&to.table) {
                note(format_args!(
                    "{}.{} is not checked against {}, which is not here",
                    table.name, field.name, to.table
                ));
            }
        }
    }
}

/// Whether a game with the default limits takes the value as a key.
pub fn fits_key(value: Value<'_>) -> bool {
    !matches!(value, Value::String(text) if text.len() > Limits::DEFAULT.key_bytes as usize)
}

/// Every layout refuses the same data, and the compact one takes the least memory.
fn load(bytes: &[u8], options: &Options, table: &Table) -> tcb_core::Result<OwnedTable> {
    let (row, tags) = (Record::of(table).place(PointerWidth::NATIVE), table.key_tags());
    let keys = table.keys_in_memory(&tags);
    let schema = tcb_core::Schema::new(&table.name, &row.fields, row.size).with_keys(&keys);
    OwnedTable::load(&File::open_with(bytes, options)?, &schema, Layout::Compact)
}

/// Lets the next load get past `error`. Returns false if there is nothing to drop.
fn drop_broken_rule(error: tcb_core::Error, table: &mut Table, limits: &mut Limits) -> bool {
    match error.kind() {
        ErrorKind::DuplicateKey => table.keys.iter_mut().for_each(|key| key.unique = false),
        ErrorKind::KeyLimit => limits.key_bytes = Limits::CEILING,
        _ => {
            let Some(place) = table.fields.iter().position(|field| Some(field.tag) == error.tag()) else {
                return false;
            };
            let field = table.fields.remove(place);
            table.keys.retain(|key| !key.fields.contains(&field.name));
        }
    }
    true
}
