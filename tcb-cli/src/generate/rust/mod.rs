//! A Rust module over `tcb-core`.

use anyhow::Result;

use super::blueprint::{Blueprint, Reserved};
use super::lines;
use crate::schema::Schema;

mod set;
mod table;
mod types;

const KEYWORDS: &str = "abstract as async await become box break const continue crate do dyn else enum extern \
    false final fn for gen if impl in let loop macro match mod move mut override priv pub ref return self static \
    struct super trait true try type typeof unsafe unsized use virtual where while yield";

const RESERVED: Reserved = Reserved {
    types: &["Self Option Some None Result Ok Err Iterator AsRef FnMut Tables LoadError Numbered"],
    members: &[KEYWORDS],
    tables: "",
};

/// The blueprint, and for each table the names of its further types.
struct Module<'s> {
    blueprint: Blueprint<'s>,
    table_types: Vec<String>,
    row_types: Vec<String>,
    column_types: Vec<String>,
}

pub(super) fn sections(schema: &Schema) -> Result<Vec<String>> {
    let mut blueprint = Blueprint::new(schema, &RESERVED)?;
    let [table_types, row_types, column_types] =
        ["Table", "Row", "Columns"].map(|s| blueprint.claim_types(s));
    let module = Module { blueprint, table_types, row_types, column_types };

    let mut sections = vec!["use tcb_core as tcb;".into()];
    sections.extend(module.blueprint.enums.iter().map(types::open_enum));
    sections.extend(module.blueprint.bitsets.iter().map(types::bitset));
    for index in 0..schema.tables.len() {
        sections.extend(module.structs(index).into_iter().chain(module.table(index)));
    }
    sections.extend(module.set());
    sections.push(include_str!("support.rs.in").into());
    Ok(sections)
}

fn documented(doc: impl std::fmt::Display, item: String) -> String {
    lines(doc.to_string().lines().map(|line| format!("/// {line}")).chain([item]))
}

/// A game uses few of the methods, and should not be warned of the others.
fn methods_of(head: String, methods: Vec<String>) -> String {
    format!("#[allow(dead_code)]\n{}", super::block(head, super::paragraphs(methods)))
}
