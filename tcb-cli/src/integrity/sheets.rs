//! The faults of tables that come from sheets, at the cells that hold them.

use super::{Cause, Fault, Loaded, faults_of_set};
use crate::problems::{Problems, note};
use crate::schema::Schema;
use crate::sheet::Typed;

/// Reports everything for which a game would refuse these tables.
pub fn check(tables: &[Typed], schema: &Schema, problems: &mut Problems) {
    let had_problems = !problems.messages().is_empty();
    // A table that cannot be encoded is reported when it is packed.
    let loaded = tables.iter().filter_map(|typed| {
        Some((typed, Loaded::new(&typed.data.encode().ok()?, Default::default(), &typed.table, schema)))
    });
    let loaded: Vec<_> = loaded.collect();
    for ((typed, _), faults) in loaded.iter().zip(faults_of_set(loaded.iter().map(|(_, loaded)| loaded))) {
        for fault in faults.iter().filter(|fault| !follows_from_bad_cells(fault, typed, had_problems)) {
            let place = match (fault.row(), fault.field) {
                (Some(row), Some(field)) => typed.place(row, field),
                (_, Some(field)) => format!("{}, column {}", typed.origin, field.name),
                (_, None) => typed.origin.clone(),
            };
            problems.add(place, fault.text(|row| typed.row_number(row)));
        }
    }
    let is_read = |name: &str| tables.iter().any(|typed| typed.table.name == name);
    for table in &schema.tables {
        for (field, to) in table.fields.iter().filter_map(|field| Some((field, field.references.as_ref()?))) {
            if is_read(&table.name) != is_read(&to.table) {
                let unread = if is_read(&table.name) { &to.table } else { &table.name };
                note(format_args!(
                    "{}.{} is not checked against {}, as {unread} was not read in this run: \
                     `tcb verify --schema` checks a folder of tables",
                    table.name, field.name, to.table
                ));
            }
        }
    }
}

/// A cell that could not be read has been reported, and holds a zero that is not the designer's.
fn follows_from_bad_cells(fault: &Fault<'_>, typed: &Typed, had_problems: bool) -> bool {
    let is_bad = |row| fault.field.is_some_and(|field| typed.is_bad(row, field));
    let has_bad_key = |row| {
        let keys = fault
            .table
            .keys
            .iter()
            .filter(|key| fault.field.is_some_and(|field| key.fields[0] == field.name));
        keys.flat_map(|key| &key.fields)
            .filter_map(|name| fault.table.field(name))
            .any(|field| typed.is_bad(row, field))
    };
    match fault.cause {
        Cause::Duplicate { row, first, .. } => has_bad_key(row) || has_bad_key(first),
        Cause::LongKey { row, .. } | Cause::Dangling { row, .. } => is_bad(row),
        Cause::More(_) | Cause::Refused(_) => had_problems,
    }
}
