//! Tabbit's `schema-baseline.json`: the names and retired tags of a project's tables.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use tcb_write::{ColumnType, Element};

use crate::output::Kind;
use crate::schema::{Field, Table, fold_name};

/// The name by which a baseline is found in a folder.
pub const FILE_NAME: &str = "schema-baseline.json";

/// How its file is known.
pub const KIND: Kind = Kind::Marked("\"BaselineVersion\"");

const VERSION: u32 = 2;

/// A baseline, with whatever else Tabbit keeps in it.
#[derive(Default, Serialize, Deserialize)]
#[serde(rename_all = "PascalCase")]
pub struct Baseline {
    baseline_version: u32,
    tables: IndexMap<String, IndexMap<u32, Entry>>,
    #[serde(flatten)]
    others: Map<String, Value>,
    #[serde(skip)]
    path: PathBuf,
    #[serde(skip)]
    is_changed: bool,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "PascalCase", default)]
struct Entry {
    name: Option<String>,
    element: u8,
    kind: u8,
    retired: bool,
    #[serde(flatten)]
    others: Map<String, Value>,
}

/// Whether the file is a baseline, whatever it is called.
pub fn is_baseline(path: &Path) -> bool {
    // A struct would also be read from an array, such as a sheet of one row.
    let is_marked = |keys: IndexMap<String, serde::de::IgnoredAny>| keys.contains_key("BaselineVersion");
    path.ends_with(FILE_NAME)
        || (crate::files::extension(path) == "json" && crate::files::read_json(path).is_ok_and(is_marked))
}

/// The tables of the baseline at `path`. It does not know which fields are optional.
pub fn load(path: &Path) -> Result<Vec<Table>> {
    let baseline = Baseline::read(path)?;
    // A deleted table stays in it, with every column retired.
    let live = baseline.tables.iter().filter(|(_, entries)| entries.values().any(|entry| !entry.retired));
    live.filter_map(|(name, _)| baseline.table(name).transpose()).collect()
}

impl Baseline {
    /// The baseline in `folder`, or an empty one.
    pub fn of_folder(folder: &Path) -> Result<Self> {
        let path = folder.join(FILE_NAME);
        if path.exists() {
            Self::read(&path)
        } else {
            Ok(Self { baseline_version: VERSION, path, ..Self::default() })
        }
    }

    fn read(path: &Path) -> Result<Self> {
        let baseline: Self = crate::files::read_json(path)?;
        let version = baseline.baseline_version;
        ensure!(
            version == VERSION,
            "{}: this is a baseline of version {version}, and tcb reads {VERSION}",
            path.display()
        );
        Ok(Self { path: path.into(), ..baseline })
    }

    /// Whether it has a table of exactly this name.
    pub fn has(&self, name: &str) -> bool {
        self.tables.contains_key(name)
    }

    /// The table of exactly this name.
    pub fn table(&self, name: &str) -> Result<Option<Table>> {
        let Some(entries) = self.tables.get(name) else { return Ok(None) };
        let mut table = Table { name: name.into(), ..Table::default() };
        for (&tag, entry) in entries {
            if entry.retired {
                table.retired.push(tag);
                continue;
            }
            let element =
                Element::from_wire(entry.element).filter(|_| entry.kind <= 1).with_context(|| {
                    format!("{}: tag {tag} of {name} has an unknown element or kind", self.path.display())
                })?;
            let unnamed = Field::unnamed(tag, ColumnType::scalar(element).with_array(entry.kind == 1));
            table.fields.push(Field { name: entry.name.clone().unwrap_or(unnamed.name.clone()), ..unnamed });
        }
        Ok(Some(table))
    }

    /// Makes the fields of `table` the columns under `name`, and retires the others.
    pub fn update(&mut self, name: &str, table: &Table) {
        let entries = self.tables.entry(name.into()).or_default();
        let before = entries.clone();
        let tags: HashSet<_> = table.fields.iter().map(|field| field.tag).collect();
        entries.iter_mut().for_each(|(tag, entry)| entry.retired = !tags.contains(tag));
        for field in &table.fields {
            let (entry, stored) = (entries.entry(field.tag).or_default(), field.field_type.column_type());
            (entry.element, entry.kind) = (stored.element as u8, stored.array.into());
            // Tabbit spells names in its own way, and column JSON need not have any.
            let says_no_more = |old: &String| {
                fold_name(old) == fold_name(&field.name) || field.name == Field::name_for(field.tag)
            };
            if !entry.name.as_ref().is_some_and(says_no_more) {
                entry.name = Some(field.name.clone());
            }
        }
        self.is_changed |= *entries != before;
    }

    /// Its file, if an update has changed it.
    pub fn changed_json(&self) -> Result<Option<String>> {
        Ok(self.is_changed.then(|| crate::text::json(self)).transpose()?)
    }
}
