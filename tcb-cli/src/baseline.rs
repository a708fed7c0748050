//! Tabbit's `schema-baseline.json`: the names and retired tags of a project's tables.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use indexmap::IndexMap;
use serde::Deserialize;
use tcb_write::{ColumnType, Element};

use crate::schema::{Field, Table};

/// The name by which a baseline is found in a folder.
pub const FILE_NAME: &str = "schema-baseline.json";

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Baseline {
    baseline_version: u32,
    tables: IndexMap<String, IndexMap<u32, Entry>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Entry {
    #[serde(default)]
    name: Option<String>,
    #[serde(default)]
    element: u8,
    #[serde(default)]
    kind: u8,
    #[serde(default)]
    retired: bool,
}

/// Whether the file is a baseline, whatever it is called.
pub fn is_baseline(path: &Path) -> bool {
    #[derive(Deserialize)]
    struct Marked {
        #[serde(rename = "BaselineVersion")]
        _version: serde::de::IgnoredAny,
    }
    path.ends_with(FILE_NAME)
        || (crate::files::extension(path) == "json" && crate::files::read_json::<Marked>(path).is_ok())
}

/// The baseline's tables. It does not know which fields are optional.
pub fn load(path: &Path) -> Result<Vec<Table>> {
    let Baseline { baseline_version: version, tables } = crate::files::read_json(path)?;
    ensure!(version == 2, "{}: this is a baseline of version {version}, and tcb reads 2", path.display());
    let table = |(name, entries): (String, IndexMap<u32, Entry>)| {
        let mut table = Table { name, ..Table::default() };
        for (tag, entry) in entries {
            if entry.retired {
                table.retired.push(tag);
                continue;
            }
            let element =
                Element::from_wire(entry.element).filter(|_| entry.kind <= 1).with_context(|| {
                    format!("{}: tag {tag} of {} has an unknown element or kind", path.display(), table.name)
                })?;
            let unnamed = Field::unnamed(tag, ColumnType::scalar(element).with_array(entry.kind == 1));
            table.fields.push(Field { name: entry.name.unwrap_or(unnamed.name.clone()), ..unnamed });
        }
        Ok(table)
    };
    tables.into_iter().map(table).collect()
}
