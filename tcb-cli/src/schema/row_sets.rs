//! Row sets: further files of rows for one table, such as `Text_de` for `Text`.

use std::collections::HashSet;

use super::check::require;
use super::{Schema, Table, fold_name};

/// The rows that a sheet or a file holds: a table's plain ones, or one of its sets.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RowSet<'s> {
    /// The table in the schema.
    pub table: &'s Table,
    /// What follows the table's name, separator and all. The plain rows have none.
    pub suffix: String,
}

impl RowSet<'_> {
    /// The name of its file, without the extension.
    pub fn name(&self) -> String {
        format!("{}{}", self.table.name, self.suffix)
    }
}

impl Table {
    /// Whether `row_sets` may have this entry.
    pub fn is_set_name(name: &str) -> bool {
        name.starts_with(char::is_alphanumeric)
            && name.chars().all(|c| c.is_alphanumeric() || matches!(c, '_' | '-'))
    }

    /// Its plain rows, and then each set that it declares.
    pub fn all_rows(&self) -> impl Iterator<Item = RowSet<'_>> {
        let suffixes = self.row_sets.iter().map(|set| format!("_{set}"));
        [String::new()].into_iter().chain(suffixes).map(|suffix| RowSet { table: self, suffix })
    }

    /// The key by which rows are merged and compared: the first that is unique and in every row.
    pub fn row_key(&self) -> Option<Vec<&super::Field>> {
        self.keys.iter().filter(|key| key.unique).find_map(|key| {
            let always_there = |field: &&super::Field| {
                field.field_type.shape == super::Shape::Single && !field.field_type.optional
            };
            key.fields.iter().map(|name| self.field(name).filter(always_there)).collect()
        })
    }
}

impl Schema {
    /// The table or the declared set that a sheet or a file of this name holds.
    pub fn rows(&self, name: &str) -> Option<RowSet<'_>> {
        let plain = self.table(name).map(|table| RowSet { table, suffix: String::new() });
        plain.or_else(|| self.declared_sets(name).next())
    }

    /// [`rows`](Self::rows), or else a set of the table with the longest name that `name` starts with.
    pub fn rows_or_inferred(&self, name: &str) -> Option<RowSet<'_>> {
        self.rows(name).or_else(|| self.splits(name).next())
    }

    /// The list of the tables and declared sets that none of `present` stands for, if there are any.
    pub fn lacking(&self, present: impl Iterator<Item = String>) -> Option<String> {
        let present: HashSet<_> = present.filter_map(|name| Some(self.rows(&name)?.name())).collect();
        let names = self.tables.iter().flat_map(Table::all_rows).map(|rows| rows.name());
        let lacking: Vec<_> = names.filter(|name| !present.contains(name)).collect();
        (!lacking.is_empty()).then(|| lacking.join(", "))
    }

    fn declared_sets(&self, name: &str) -> impl Iterator<Item = RowSet<'_>> {
        self.splits(name).filter_map(|split| {
            let wanted = fold_name(&split.suffix);
            split.table.all_rows().skip(1).find(|set| fold_name(&set.suffix) == wanted)
        })
    }

    /// Each way to read `name` as a table's, a separator and more. The longest table's name comes first.
    fn splits(&self, name: &str) -> impl Iterator<Item = RowSet<'_>> {
        let separators = name.rmatch_indices(['_', '-', '.', ' ']).filter(|(at, _)| at + 1 < name.len());
        separators
            .filter_map(|(at, _)| Some(RowSet { table: self.table(&name[..at])?, suffix: name[at..].into() }))
    }
}

/// The rules for a table's `row_sets`, `fallback` and `sources`, given all the tables.
pub(super) fn check(schema: &Schema, table: &Table) -> Result<(), String> {
    let mut seen = HashSet::new();
    for (set, rows) in table.row_sets.iter().zip(table.all_rows().skip(1)) {
        let name = rows.name();
        require(
            Table::is_set_name(set),
            format!("a row set is called like \"de\" or \"pt-BR\", with no `_` in front, and `{set}` is not"),
        )?;
        require(seen.insert(fold_name(set)), format!("the row set `{set}` is listed twice"))?;
        let is_taken = schema.table(&name).is_some()
            || schema.declared_sets(&name).any(|set| set.table.name != table.name);
        require(!is_taken, format!("another table or row set is called like `{name}`: rename one"))?;
    }
    if table.fallback {
        require(!table.row_sets.is_empty(), "`fallback` fills row sets: list them in `row_sets`")?;
        require(table.row_key().is_some(), "`fallback` matches rows by key: give the table a unique one")?;
    }
    table.sources.iter().try_for_each(|source| {
        let is_inside =
            source.split('/').all(|step| !matches!(step, "" | "." | "..")) && !source.contains('\\');
        require(is_inside, format!("write `{source}` as the end of a path, such as \"monster/*.json\""))?;
        glob::Pattern::new(source).map(drop).map_err(|error| format!("in `{source}`, {}", error.msg))
    })
}
