//! Fields, tables and constants that only the game or only its server may have.

use std::collections::HashSet;

use serde::Deserialize;

use super::{Field, Group, GroupKind, Member, Schema, Table, within};

/// One of the two programs that are built from a schema.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Side {
    /// The game
    Client,
    /// Its server
    Server,
}

impl Side {
    /// Its word in the schema file.
    pub fn name(self) -> &'static str {
        match self {
            Self::Client => "client",
            Self::Server => "server",
        }
    }

    /// Whether it has something that is marked with `only`.
    pub fn has(self, only: Option<Self>) -> bool {
        only.is_none_or(|only| only == self)
    }
}

impl Table {
    /// Whether the side has the table, and any of its fields.
    pub fn is_on(&self, side: Side) -> bool {
        side.has(self.side)
            && (self.fields.is_empty() || self.fields.iter().any(|field| side.has(field.side)))
    }

    /// Removes the other side's fields, and the keys that need them.
    fn cut(&mut self, side: Side) {
        self.fields.retain(|field| side.has(field.side));
        let has_field = |name: &String| self.fields.iter().any(|field| field.name == *name);
        self.keys.retain(|key| key.fields.iter().all(has_field));
        let has_member = |name: &str| self.fields.iter().any(|field| within(&field.name, name).is_some());
        self.groups.retain(|group| has_member(&group.name));
    }
}

impl Schema {
    /// What one side has, or with `None` all. A reference to what it lacks becomes a plain value.
    pub fn for_side(mut self, side: Option<Side>) -> Self {
        let Some(side) = side else { return self };
        let used_by_either = self.types_within(self.used_types());
        self.constants.retain(|_, constant| side.has(constant.side));
        self.tables = self.tables.iter().filter(|table| table.is_on(side)).cloned().collect();
        self.tables.iter_mut().for_each(|table| table.cut(side));
        let targets = self.tables.clone();
        let mut settle = |field: &mut Field| {
            field
                .references
                .take_if(|to| targets.exact(&to.table).is_none_or(|table| table.key_of(to).is_none()));
        };
        for table in self.tables.iter_mut() {
            table.fields.iter_mut().for_each(&mut settle);
            table.groups.iter_mut().for_each(|group| group.each_column(&mut settle));
        }
        let members = self.records.values_mut().flat_map(|record| &mut record.members);
        members.for_each(|member| member.each_column(&mut settle));
        self.drop_types(&used_by_either);
        self
    }

    /// The names of the other side's enums and records tell of its data too. Types that no side uses stay.
    fn drop_types(&mut self, used_by_either: &HashSet<String>) {
        let declared = self.enums.keys().chain(self.bitsets.keys()).chain(self.records.keys());
        let unused = declared.filter(|name| !used_by_either.contains(*name)).cloned();
        let kept = self.types_within(self.used_types().into_iter().chain(unused).collect());
        self.enums.retain(|name, _| kept.contains(name));
        self.enum_widths.retain(|name, _| kept.contains(name));
        self.bitsets.retain(|name, _| kept.contains(name));
        self.records.retain(|name, _| kept.contains(name));
    }

    /// The types that tables and constants name.
    fn used_types(&self) -> Vec<String> {
        let fields = self.tables.iter().flat_map(|table| &table.fields).map(|field| &field.field_type.scalar);
        let scalars = fields.chain(self.constants.values().map(|constant| &constant.scalar));
        let records = self.tables.iter().flat_map(|table| &table.groups).filter_map(Group::record);
        scalars.map(|scalar| scalar.name()).chain(records).map(Into::into).collect()
    }

    /// These types, and all that their members and cases have.
    fn types_within(&self, mut waiting: Vec<String>) -> HashSet<String> {
        let mut found = HashSet::new();
        while let Some(name) = waiting.pop() {
            let record = self.records.get(&name).filter(|_| !found.contains(&name));
            for columns in
                record.iter().flat_map(|record| &record.members).flat_map(|member| self.expand(member))
            {
                waiting.extend(columns.fields.iter().map(|field| field.field_type.scalar.name().into()));
                waiting.extend(columns.groups.iter().filter_map(Group::record).map(Into::into));
            }
            waiting.extend(record.iter().flat_map(|record| record.cases.keys()).cloned());
            found.insert(name);
        }
        found
    }
}

impl Member {
    fn each_column(&mut self, visit: &mut dyn FnMut(&mut Field)) {
        match self {
            Self::Column(field) => visit(field),
            Self::Group(group) => group.each_column(visit),
        }
    }
}

impl Group {
    /// Only a map declares columns of its own.
    fn each_column(&mut self, visit: &mut dyn FnMut(&mut Field)) {
        if let GroupKind::Map(entry) = &mut self.kind {
            entry.iter_mut().for_each(|member| member.each_column(visit));
        }
    }
}
