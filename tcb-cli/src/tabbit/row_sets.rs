//! Tables that are further sets of another's rows. Each is read as a table of its own, and then joins that one.

use std::collections::HashMap;

use tcb_write::Column;

use super::Options;
use super::layout::Layout;
use super::names::pascal;
use super::report::Report;
use crate::schema::{Schema, Table};
use crate::sheet::Typed;

/// The table of which `name` is a set, and that set.
fn split<'a>(name: &'a str, schema: &Schema, options: &'a Options) -> Option<(&'a str, &'a str)> {
    options.row_sets.iter().find_map(|set| {
        let plain = name.strip_suffix(set.as_str())?.strip_suffix('_')?;
        schema.tables.exact(plain).map(|_| (plain, set.as_str()))
    })
}

/// Gives each set the tags of its table, and makes what any set lacks optional in that table.
pub(super) fn align(schema: &mut Schema, layouts: &[Layout<'_>], options: &Options, report: &mut Report) {
    for layout in layouts {
        let Some((plain, _)) = split(&layout.name, schema, options) else { continue };
        let places = schema.tables.position(plain).zip(schema.tables.position(&layout.name));
        if let Some(Ok([plain, set])) =
            places.map(|(plain, set)| schema.tables.get_disjoint_mut([plain, set]))
        {
            report.check(&layout.entity.place, align_set(plain, set));
        }
    }
}

fn align_set(plain: &mut Table, set: &mut Table) -> Result<(), String> {
    let mut own: HashMap<_, _> = set.fields.iter_mut().map(|field| (pascal(&field.name), field)).collect();
    for field in &mut plain.fields {
        let is_key = plain.keys.iter().any(|key| key.fields.contains(&field.name));
        let Some(twin) = own.remove(&pascal(&field.name)) else {
            if is_key || field.name.contains('.') || field.distinct {
                return Err(format!("the row set lacks `{}`, which cannot be absent: add it", field.name));
            }
            field.field_type.optional = true;
            continue;
        };
        field.field_type.optional |= twin.field_type.optional;
        let stored = |of: &crate::schema::FieldType| of.column_type().with_nullable(false);
        if stored(&twin.field_type) != stored(&field.field_type) || twin.side != field.side {
            return Err(format!(
                "`{}` has another type or side in {}: give both the same",
                twin.name, plain.name
            ));
        }
        twin.tag = field.tag;
    }
    set.retired.clear();
    match own.values().map(|field| &field.name).min() {
        Some(name) => Err(format!("{} lacks `{name}`: add it there", plain.name)),
        None => Ok(()),
    }
}

/// The schema in which the sets are no longer tables.
pub(super) fn joined(apart: &Schema, options: &Options) -> Schema {
    let set_of = |table: &'_ Table| {
        split(&table.name, apart, options).map(|(plain, set)| (plain.to_owned(), set.to_owned()))
    };
    let tables = apart.tables.iter().filter(|table| set_of(table).is_none()).cloned().collect();
    let mut schema = Schema { tables, ..apart.clone() };
    for (table, (plain, set)) in apart.tables.iter().filter_map(|table| Some((table, set_of(table)?))) {
        schema
            .tables
            .position(&plain)
            .into_iter()
            .for_each(|plain| schema.tables[plain].row_sets.push(set.clone()));
        // These were made for its lists.
        let made = table
            .groups
            .iter()
            .filter_map(|group| group.record().filter(|name| name.starts_with(&table.name)));
        made.for_each(|name| _ = schema.records.shift_remove(name));
    }
    schema
}

/// Gives a set all the columns of its table, in the order of `tags`.
pub(super) fn complete(set: &mut Typed, plain: &Table, tags: &[u32]) {
    let mut own: HashMap<_, _> = set.data.columns.drain(..).map(|column| (column.tag, column)).collect();
    for field in tags.iter().filter_map(|&tag| plain.field_by_tag(tag)) {
        let mut column = own.remove(&field.tag).unwrap_or_else(|| {
            let mut absent = Column::empty(field.tag, field.field_type.column_type());
            (0..set.data.rows).for_each(|_| absent.push_zero());
            absent.with_presence(vec![false; set.data.rows])
        });
        if field.field_type.optional {
            column.presence.get_or_insert_with(|| vec![true; set.data.rows]);
        }
        set.data.columns.push(column);
    }
    set.table = Table { name: set.table.name.clone(), ..plain.clone() };
}
