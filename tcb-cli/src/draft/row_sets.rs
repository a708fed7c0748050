//! Finds the row sets among drafted tables: `Text_de` is one of `Text` if it has the same columns.

use std::collections::HashSet;

use indexmap::IndexMap;

use crate::problems::note;
use crate::schema::{Table, fold_name};

/// Takes the sets out of `tables`, and lists each with its table. A name that the baseline has is always a table.
pub(super) fn declare(tables: &mut IndexMap<String, Table>, baseline: &[Table]) {
    let known: HashSet<_> = baseline.iter().map(|table| fold_name(&table.name)).collect();
    let candidates = tables.iter().filter(|(_, table)| !known.contains(&fold_name(&table.name)));
    let sets: Vec<_> =
        candidates.filter_map(|(key, table)| Some((key.clone(), split(table, tables)?))).collect();
    for (key, (plain, set)) in &sets {
        let (name, table) = (&tables[key].name, &tables[plain].name);
        note(format_args!("{name} has the columns of {table}, and is taken for a row set of it"));
        tables[plain].row_sets.push(set.clone());
    }
    let sets: HashSet<_> = sets.into_iter().map(|(key, _)| key).collect();
    tables.retain(|key, _| !sets.contains(key));
}

/// Whether one of `tables` lists the set whose name in lowercase is `key`.
pub(super) fn is_set_among(tables: &IndexMap<String, Table>, key: &str) -> bool {
    let mut plain = key.match_indices('_').filter_map(|(at, _)| tables.get(&key[..at]));
    plain.any(|table| table.all_rows().any(|rows| rows.name().to_lowercase() == key))
}

/// The key of the table with the shortest name that `set` can be a set of, and the rest of its own name.
fn split(set: &Table, tables: &IndexMap<String, Table>) -> Option<(String, String)> {
    set.name.match_indices('_').find_map(|(at, _)| {
        let (key, rest) = (set.name[..at].to_lowercase(), &set.name[at + 1..]);
        (Table::is_set_name(rest) && tables.get(&key)?.fields == set.fields).then(|| (key, rest.into()))
    })
}
