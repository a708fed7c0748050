//! A C++17 header over `tcb.hpp`.

use anyhow::Result;
use indoc::formatdoc;

use super::blueprint::{Blueprint, Reserved};
use super::c_family::{KEYWORDS, PREDEFINED, check_identifiers};
use crate::schema::Schema;

mod set;
mod types;

const RESERVED: Reserved =
    Reserved { types: &["Tables Stages"], members: &[KEYWORDS, PREDEFINED], tables: "list" };

pub(super) fn sections(schema: &Schema, namespace: &str) -> Result<Vec<String>> {
    check_identifiers(namespace.split("::"))?;
    let blueprint = Blueprint::new(schema, &RESERVED)?;
    let mut sections = vec![formatdoc! {"
        #pragma once

        #include <tcb.hpp>

        namespace {namespace} {{

        // Sizes are those that `tcb budget` counts with. 32-bit x86 packs eight-byte members closer.
        template <class T> constexpr bool has_size(size_t with_64_bits, size_t with_32_bits) {{
            const size_t expected = sizeof(void*) == 8 ? with_64_bits : with_32_bits;
            return sizeof(T) == expected || (sizeof(tcb::Optional<int64_t>) < 16 && sizeof(T) < expected);
        }}"}];
    sections.extend(blueprint.enums.iter().map(types::open_enum));
    sections.extend(blueprint.bitsets.iter().map(types::bitset));
    sections.extend(blueprint.tables.iter().map(|plan| types::row(&blueprint, plan)));
    sections.extend([set::tables(&blueprint), format!("}}  // namespace {namespace}")]);
    Ok(sections)
}
