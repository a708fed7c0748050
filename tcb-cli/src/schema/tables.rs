//! A schema's tables, which are found by name in constant time.

use std::collections::HashMap;
use std::ops::{Deref, DerefMut};

use super::{Table, fold_name};

/// Tables in the order in which they were added. They read as a slice, through which no name may be changed.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tables {
    list: Vec<Table>,
    by_folded_name: HashMap<String, Vec<usize>>,
}

impl Tables {
    /// Adds a table at the end.
    pub fn push(&mut self, table: Table) {
        self.by_folded_name.entry(fold_name(&table.name)).or_default().push(self.list.len());
        self.list.push(table);
    }

    /// The tables whose names [fold](fold_name) like `name`.
    pub fn alike(&self, name: &str) -> impl Iterator<Item = &Table> {
        self.places_alike(name).iter().map(|&place| &self.list[place])
    }

    /// The table that is called exactly `name`.
    pub fn exact(&self, name: &str) -> Option<&Table> {
        self.alike(name).find(|table| table.name == name)
    }

    /// The place of the table that [`find_name`](super::find_name) takes `name` to mean.
    pub fn position(&self, name: &str) -> Option<usize> {
        let places = self.places_alike(name);
        let names = places.iter().map(|&place| self.list[place].name.as_str());
        super::find_name(names, name).map(|found| places[found])
    }

    fn places_alike(&self, name: &str) -> &[usize] {
        self.by_folded_name.get(&fold_name(name)).map_or(&[], Vec::as_slice)
    }
}

impl Deref for Tables {
    type Target = [Table];

    fn deref(&self) -> &[Table] {
        &self.list
    }
}

impl DerefMut for Tables {
    fn deref_mut(&mut self) -> &mut [Table] {
        &mut self.list
    }
}

impl<'a> IntoIterator for &'a Tables {
    type Item = &'a Table;
    type IntoIter = std::slice::Iter<'a, Table>;

    fn into_iter(self) -> Self::IntoIter {
        self.list.iter()
    }
}

impl FromIterator<Table> for Tables {
    fn from_iter<I: IntoIterator<Item = Table>>(all: I) -> Self {
        let mut tables = Self::default();
        all.into_iter().for_each(|table| tables.push(table));
        tables
    }
}
