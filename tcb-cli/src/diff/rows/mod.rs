//! `tcb diff --rows`: pairs the tables of two sides, which `compare` then holds against each other by key.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

mod compare;
mod print;

pub use compare::TableChanges;
pub use print::{print_json, print_text};

use crate::problems::{Problems, Usage};
use crate::schema::{Schema, Table};
use crate::table_file::TableReader;
use crate::text::{counted, excerpt};
use crate::{baseline, files, progress};

/// So many removed keys of one table get a message each.
const MOST_NAMED: usize = 20;

/// How both sides are read.
pub struct Comparison<'a> {
    /// It has no schema, as old tables need not fit the new one.
    pub reader: &'a TableReader,
    /// Names, labels and keys.
    pub schema: Option<&'a Schema>,
}

/// A table's old file and its new one.
type Pair = [Option<PathBuf>; 2];

impl Comparison<'_> {
    /// Two tables, two folders, or a table and the folder that holds its other version.
    pub fn of_paths(&self, old: &Path, new: &Path) -> Result<Vec<TableChanges>> {
        if let Some(other) =
            [old, new].iter().find(|path| matches!(&*files::extension(path), "toml" | "json"))
        {
            bail!(Usage(format!(
                "--rows compares tables or folders of them, and {} has no rows",
                other.display()
            )));
        }
        let mut pairs = BTreeMap::<String, Pair>::new();
        match [old, new].into_iter().rfind(|path| !path.is_dir()) {
            Some(lone) => {
                let name = files::stem(lone);
                let file = |path: &Path| {
                    Ok(if path.is_dir() { tables_of(path)?.remove(&name) } else { Some(path.into()) })
                };
                let [old, new]: [Result<_>; 2] = [old, new].map(file);
                pairs.insert(name, [old?, new?]);
            }
            None => {
                for (side, folder) in [old, new].into_iter().enumerate() {
                    tables_of(folder)?
                        .into_iter()
                        .for_each(|(name, file)| pairs.entry(name).or_default()[side] = Some(file));
                }
            }
        }
        self.of_pairs(pairs, if new.is_dir() { new } else { crate::output::folder_of(new) })
    }

    /// Two versions of the table at `path`, as git gives them. It says /dev/null for one that is not there.
    pub fn of_versions(&self, path: &Path, old: &Path, new: &Path) -> Result<Vec<TableChanges>> {
        let pair = [old, new].map(|file| (file != Path::new("/dev/null")).then(|| file.into()));
        self.of_pairs([(files::stem(path), pair)].into(), crate::output::folder_of(path))
    }

    /// With no schema, the baseline in `folder` gives names.
    fn of_pairs(&self, pairs: BTreeMap<String, Pair>, folder: &Path) -> Result<Vec<TableChanges>> {
        let beside =
            Some(folder.join(baseline::FILE_NAME)).filter(|path| self.schema.is_none() && path.is_file());
        let tables = beside.map(|path| baseline::load(&path)).transpose()?.unwrap_or_default();
        let of_baseline = Schema { tables: tables.into_iter().collect(), ..Schema::default() };
        let compare = |(name, pair): (String, Pair)| {
            let [old, new] = pair.map(|file| file.map(|file| self.decode(&file)).transpose());
            let sides = [old?, new?];
            let schema = self.schema.unwrap_or(&of_baseline);
            let table = declared(schema, name.rsplit('/').next().unwrap_or(&name), &sides);
            TableChanges::new(&name, &sides, (table, schema), self.schema.is_some()).context(name)
        };
        let mut problems = Problems::default();
        let compared = progress::on_all_cores("comparing", pairs.into_iter().collect(), compare);
        let tables: Vec<_> = compared.into_iter().filter_map(|table| problems.keep(table)).collect();
        Ok(problems.or(tables)?)
    }

    fn decode(&self, path: &Path) -> Result<tcb_write::Table> {
        let file = self.reader.read(path)?;
        tcb_write::Table::decode(&file.open()?).map_err(|error| file.explain(error))
    }
}

/// A folder's tables by name, with the way to them where they are in folders below.
fn tables_of(folder: &Path) -> Result<BTreeMap<String, PathBuf>> {
    let mut tables = BTreeMap::new();
    for file in files::find(folder, files::TABLE_EXTENSIONS)? {
        let below = file.strip_prefix(folder).ok().and_then(Path::parent).into_iter().flatten();
        let name: String =
            below.map(|step| format!("{}/", step.display())).chain([files::stem(&file)]).collect();
        ensure!(!tables.contains_key(&name), "{}: another file holds the table {name} too", file.display());
        tables.insert(name, file);
    }
    Ok(tables)
}

/// A table that the schema has dropped may be called like a row set, so its columns must fit too.
fn declared<'s>(schema: &'s Schema, name: &str, sides: &[Option<tcb_write::Table>]) -> Option<&'s Table> {
    let fits = |table: &Table| {
        let mut columns = sides.iter().flatten().flat_map(|side| &side.columns);
        columns.all(|column| {
            table.field_by_tag(column.tag).is_none_or(|field| field.field_type.reads(column.column_type()))
        })
    };
    schema
        .rows(name)
        .or_else(|| schema.rows_or_inferred(name).filter(|rows| fits(rows.table)))
        .map(|rows| rows.table)
}

/// Refuses each removed key that is not `allowed` as `TABLE:KEY` or `TABLE`. A table stands for its row sets too.
pub fn check_removals(tables: &[TableChanges], allowed: &[String]) -> Result<(), Problems> {
    let (allowed, mut problems) =
        (HashSet::<&str>::from_iter(allowed.iter().map(String::as_str)), Problems::default());
    for changes in tables.iter().filter(|changes| !changes.key.is_empty()) {
        let (name, plain) = (&changes.table, &changes.plain_table);
        let is_allowed = |key: &str| {
            [name, plain]
                .iter()
                .any(|table| allowed.contains(table.as_str()) || allowed.contains(&*format!("{table}:{key}")))
        };
        let mut refused = changes.removed.iter().map(|row| &row.key_text).filter(|key| !is_allowed(key));
        for key in refused.by_ref().take(MOST_NAMED) {
            let cure = format!("put it back, or pass --allow-removed {plain}:{key}");
            problems.add(
                name,
                format_args!("the key {} is removed, and a save may hold it: {cure}", excerpt(key)),
            );
        }
        if let rest @ 1.. = refused.count() {
            problems.add(
                name,
                format_args!("and {}: --allow-removed {plain} allows them all", counted(rest, "more key")),
            );
        }
    }
    problems.or(())
}
