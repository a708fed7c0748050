//! What the builders of tables and records know of the rest of the schema.

use std::collections::HashMap;

use anyhow::Result;
use indexmap::IndexMap;

use super::{Labelled, Literal, Naming, Target, Type};
use crate::generate::names::{Case, Scope};
use crate::schema::{self, Field, Schema};

pub(super) struct Surroundings<'a> {
    pub schema: &'a Schema,
    pub naming: &'a Naming,
    pub enums: &'a [Labelled],
    pub bitsets: &'a [Labelled],
    /// The type of each table's row, and of each record, by their names.
    pub row_types: &'a IndexMap<&'a str, String>,
    pub record_types: &'a IndexMap<&'a str, String>,
}

impl Surroundings<'_> {
    pub fn scalar(&self, field: &Field) -> Result<Type> {
        Type::of_scalar(&field.field_type.scalar, self.enums, self.bitsets)
    }

    pub fn default(&self, field: &Field) -> Result<Option<Literal>> {
        field.default_in_memory().map(|stated| Ok(Literal::new(self.scalar(field)?, stated))).transpose()
    }

    pub fn target(&self, field: &Field) -> Option<Target> {
        let reference = field.references.as_ref()?;
        let table = self.row_types.get_index_of(reference.table.as_str())?;
        Some(Target { table, key: self.schema.tables[table].key_of(reference)? })
    }

    /// What the field's type leaves unsaid.
    pub fn remarks(&self, field: &Field) -> Result<Vec<String>> {
        let mut remarks = Vec::new();
        if let Type::Bitset(bits) = self.scalar(field)? {
            remarks.push(format!("Bits of `{bits}`."));
        }
        if field.code {
            remarks.push("The code of a string.".into());
        }
        remarks.extend(self.target(field).map(|to| format!("Refers to `{}`.", self.row_types[to.table])));
        Ok(remarks)
    }

    /// The types of the cases that have this member of a variant.
    pub fn cases_with(&self, variant: &schema::Record, member: &str) -> Vec<String> {
        let has_it =
            |case: &&String| self.schema.records[*case].members.iter().any(|own| own.name() == member);
        variant.cases.keys().filter(has_it).map(|case| self.record_types[case.as_str()].clone()).collect()
    }
}

/// The names of all types. Those that derive from another's are the same each time they are asked for.
pub(super) struct TypeNames {
    pub scope: Scope,
    pub derived: HashMap<(String, String), String>,
}

impl TypeNames {
    pub fn derive(&mut self, owner: &str, part: &str) -> String {
        let claim = || self.scope.claim(&format!("{owner} {part}"), Case::Pascal);
        self.derived.entry((owner.into(), part.into())).or_insert_with(claim).clone()
    }
}
