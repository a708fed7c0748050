//! A table's fields, found by name in constant time.

use std::collections::HashMap;

use super::{Field, Table, find_name, fold_name};

/// For those who look up every field of one table in another.
pub struct FieldsByName<'t>(HashMap<String, Vec<&'t Field>>);

impl<'t> FieldsByName<'t> {
    /// The fields of `table`.
    pub fn of(table: &'t Table) -> Self {
        let mut alike = HashMap::<_, Vec<_>>::new();
        table.fields.iter().for_each(|field| alike.entry(fold_name(&field.name)).or_default().push(field));
        Self(alike)
    }

    /// What [`Table::field`] gives.
    pub fn get(&self, name: &str) -> Option<&'t Field> {
        let alike = self.0.get(&fold_name(name))?;
        find_name(alike.iter().map(|field| field.name.as_str()), name).map(|index| alike[index])
    }
}
