//! A C99 header over `tcb.h`.

use std::cell::RefCell;
use std::collections::HashMap;

use anyhow::Result;

use super::blueprint::{Blueprint, Labelled, Reserved};
use super::c_family::{KEYWORDS, PREDEFINED, check_identifiers};
use super::names::{Case, Scope};
use crate::schema::{Layout, Schema};

mod set;
mod table;
mod types;

const RESERVED: Reserved = Reserved { types: &[], members: &[KEYWORDS, PREDEFINED], tables: "" };

/// What `support.h.in` and the set of tables declare, after the prefix.
const OWN_NAMES: &str = "tables load link read_file load_file link_field match optional_ticks HAS_SIZE";

/// C has one scope for everything outside a struct, so every such name comes from here.
struct Header<'s> {
    blueprint: Blueprint<'s>,
    prefix: &'s str,
    scope: RefCell<Scope>,
    names: RefCell<HashMap<(String, String), String>>,
}

impl Header<'_> {
    /// The name of one `part` of what the blueprint calls `owner`, the same each time it is asked for.
    fn name(&self, owner: &str, part: &str) -> String {
        let claim = || {
            format!(
                "{}_{}",
                self.prefix,
                self.scope.borrow_mut().claim(&format!("{owner} {part}"), Case::Snake)
            )
        };
        self.names.borrow_mut().entry((owner.into(), part.into())).or_insert_with(claim).clone()
    }

    fn constants(&self, labelled: &Labelled<'_>) -> Vec<String> {
        let owner = Case::Shouty.of(&labelled.type_name);
        let names =
            labelled.aged().map(|(value, label)| (value, format!("{owner}_{}", Case::Shouty.of(label))));
        let names = self.scope.borrow_mut().claim_by_age(names, Case::Shouty);
        names.iter().map(|name| format!("{}_{name}", self.prefix.to_uppercase())).collect()
    }
}

pub(super) fn sections(schema: &Schema, prefix: &str) -> Result<Vec<String>> {
    check_identifiers([prefix])?;
    let (blueprint, scope) = (Blueprint::new(schema, &RESERVED)?, Scope::new(&[OWN_NAMES]).into());
    let header = Header { blueprint, prefix, scope, names: RefCell::default() };
    let Blueprint { enums, bitsets, tables, .. } = &header.blueprint;
    // The schema's own names go before those that are derived from them.
    let labelled = enums.iter().chain(bitsets).map(|labelled| &labelled.type_name);
    tables.iter().map(|plan| &plan.row.type_name).chain(labelled).for_each(|name| _ = header.name(name, ""));

    // A function that is not named is not linked.
    let load = match [true, false]
        .map(|wanted| schema.tables.iter().any(|table| (table.layout == Layout::Compact) == wanted))
    {
        [true, true] => "(layout == TCB_LAYOUT_COMPACT ? tcb_load_compact : tcb_load)",
        [true, false] => "tcb_load_compact",
        _ => "tcb_load",
    };
    let blanks = [("$prefix", prefix), ("$PREFIX", &prefix.to_uppercase()), ("$load", load)];
    let support = blanks
        .iter()
        .fold(include_str!("support.h.in").into(), |text: String, (blank, word)| text.replace(blank, word));
    let mut sections = vec![support];
    sections.extend(enums.iter().map(|labelled| header.open_enum(labelled)));
    sections.extend(bitsets.iter().map(|labelled| header.bitset(labelled)));
    sections.extend(tables.iter().flat_map(|plan| [header.row(plan), header.table(plan)]));
    sections.push(header.set());
    Ok(sections)
}

/// A function of the header, with a comment unless that is empty.
fn function(comment: &str, signature: String, body: String) -> String {
    let comment = comment.lines().map(|line| format!("// {line}"));
    super::lines(comment.chain([super::block(format!("static inline {signature}"), body)]))
}

fn typedef(name: &str, members: String) -> String {
    format!("{} {name};", super::block(format!("typedef struct {name}"), members))
}
