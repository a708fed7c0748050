//! The identifiers of a C header.

use std::collections::HashMap;

use super::c_family::{KEYWORDS, PREDEFINED};
use super::model::{Key, Labelled, Model, Names, Struct, Table};
use super::names::{Case, Scope, original};

/// What the templates declare whatever the schema, after the prefix.
const OWN_NAMES: &str = "tables load link read_file load_file match optional_ticks HAS_SIZE";

/// C's name for each type of the model.
pub(super) type TypeNames = HashMap<String, String>;

/// C has one scope for everything outside a struct, so every such name comes from here. The first to claim a
/// name keeps it, so claims for new things go last.
pub(super) struct Globals<'p> {
    prefix: &'p str,
    scope: Scope,
    pub types: TypeNames,
}

impl<'p> Globals<'p> {
    pub fn new(prefix: &'p str) -> Self {
        Self { prefix, scope: Scope::new(&[OWN_NAMES]), types: TypeNames::new() }
    }

    fn claim(&mut self, owner: &str, part: &str) -> String {
        format!("{}_{}", self.prefix, self.scope.claim(&format!("{owner} {part}"), Case::Snake))
    }

    /// The name of a type, the same each time it is asked for.
    fn type_name(&mut self, in_model: &str) -> String {
        if !self.types.contains_key(in_model) {
            let name = self.claim(in_model, "");
            self.types.insert(in_model.into(), name);
        }
        self.types[in_model].clone()
    }

    pub fn name_all(&mut self, Model { enums, bitsets, constants, records, tables, links, .. }: &mut Model) {
        // The schema's own names go before those that are derived from them.
        for table in tables.iter_mut() {
            table.names.insert("type", self.type_name(&table.type_name));
        }
        for labelled in enums.iter_mut().chain(bitsets) {
            labelled.names.insert("type", self.type_name(&labelled.type_name));
            self.name_constants(labelled);
        }
        for record in records.iter_mut() {
            record.names.insert("type", self.type_name(&record.type_name));
        }
        for constant in constants {
            let name = self.scope.claim(&constant.name, Case::Shouty);
            constant.identifier = format!("{}_{name}", self.prefix.to_uppercase());
        }
        for labelled in enums.iter_mut().filter(|labelled| !labelled.labels.is_empty()) {
            labelled.names.insert("label", self.claim(&labelled.type_name, "label"));
        }
        tables.iter_mut().for_each(|table| self.name_table(table));
        for link in links.iter_mut() {
            let from = &tables[link.table];
            let follow = format!("follow_{}", from.columns[link.column].flat);
            link.names.insert("follow", self.claim(&from.type_name, &follow));
        }
        for link in links {
            let from = &tables[link.table];
            let of = format!("{} of", from.columns[link.column].flat);
            link.names.insert("of", self.claim(&of, &from.type_name));
        }
        self.name_records(records);
        for table in tables {
            for part in ["load_with", "lists", "defaults", "file_name"] {
                table.names.insert(part, self.claim(&table.type_name, part));
            }
            self.name_collections(table);
            for key in table.keys.iter_mut().filter(|key| key.ordered) {
                for part in ["at_most", "at_least", "between"] {
                    key.names.insert(part, self.claim(&table.type_name, &format!("{part} {}", key.words)));
                }
            }
        }
    }

    fn name_records(&mut self, records: &mut [Struct]) {
        let type_names: Vec<_> = records.iter().map(|record| record.type_name.clone()).collect();
        for record in records {
            record.names.insert("view", self.type_name(&record.view_name));
            for part in ["size_check", "layout", "layout_check"] {
                record.names.insert(part, self.claim(&record.type_name, part));
            }
            for case in &mut record.cases {
                let part = format!("as {}", type_names[case.record]);
                case.names.insert("type", self.claim(&record.type_name, &part));
                if record.view_name != record.type_name {
                    case.names.insert("view", self.claim(&record.view_name, &part));
                }
            }
        }
    }

    fn name_collections(&mut self, Table { type_name, lists, columns, .. }: &mut Table) {
        for list in lists.iter_mut() {
            list.names.insert("at", self.claim(type_name, &format!("{} at", list.flat)));
        }
        for column in columns.iter_mut().filter(|column| column.distinct) {
            let flat = column.list.map_or(&column.flat, |list| &lists[list].flat);
            for part in ["contains", "find"] {
                column.names.insert(part, self.claim(type_name, &format!("{flat} {part}")));
            }
        }
    }

    /// What the templates declare whatever the schema, under names that a table may have too.
    pub fn name_own(&mut self) -> Names {
        ["options", "load_with", "choose_file"].map(|part| (part, self.claim("", part))).into()
    }

    fn name_constants(&mut self, labelled: &mut Labelled) {
        let owner = Case::Shouty.of(&labelled.type_name);
        let labels = labelled.labels.iter();
        let aged = labels.map(|label| (label.value, format!("{owner}_{}", Case::Shouty.of(&label.name))));
        let constants = self.scope.claim_by_age(aged, Case::Shouty);
        for (label, constant) in labelled.labels.iter_mut().zip(constants) {
            label.identifier = format!("{}_{constant}", self.prefix.to_uppercase());
            label.remark = original(&label.name, &label.identifier);
        }
    }

    fn name_table(&mut self, table: &mut Table) {
        let owner = &table.type_name;
        for each in &mut table.structs {
            each.names.insert("type", self.type_name(&each.type_name));
            if !each.is_shared {
                each.names.insert("size_check", self.claim(&each.type_name, "size_check"));
            }
        }
        for part in ["fields", "schema", "keys", "table", "open", "load"] {
            if part != "keys" || !table.keys.is_empty() {
                table.names.insert(part, self.claim(owner, part));
            }
        }
        if table.has_packed_arrays {
            for each in &mut table.structs {
                each.names.insert("view", self.type_name(&each.view_name));
            }
        }
        for part in ["row", "get"] {
            table.names.insert(part, self.claim(owner, part));
        }
        for key in &mut table.keys {
            key.names.insert("find", self.claim(owner, &key.lookup()));
            self.name_parameters(key);
        }
        for column in table.columns.iter_mut().filter(|column| column.code) {
            column.names.insert("string_of", self.claim(owner, &format!("string_of_{}", column.flat)));
        }
    }

    fn name_parameters(&self, key: &mut Key) {
        let mut scope = Scope::new(&[KEYWORDS, PREDEFINED, "table parts first last matches"]);
        let mut parameters: Vec<_> = key.parameters.iter_mut().chain(&mut key.bounds).collect();
        for parameter in &mut parameters {
            let name = &parameter.identifier;
            let hides_type =
                [self.prefix, "tcb"].iter().any(|prefix| name.starts_with(&format!("{prefix}_")));
            let wanted = if hides_type { format!("wanted {name}") } else { name.clone() };
            parameter.identifier = scope.claim(&wanted, Case::Snake);
        }
        for parameter in parameters {
            for part in ["size", "double"] {
                let name = scope.claim(&format!("{} {part}", parameter.identifier), Case::Snake);
                parameter.names.insert(part, name);
            }
        }
    }
}
