//! A game's FlatBuffers schema, and the C++ that tells `cpp/flatbuffers.hpp` about each table.
//!
//! Table 3 is a `File3` of `Row3`s. Names come from numbers, so no name in a game can clash with a keyword.

use std::fmt::{Error, Write};

use tcb_write::{ColumnType, Element};

use crate::game::Game;

pub fn schema(game: &Game) -> Result<String, Error> {
    let mut text = String::from("struct Guid { bytes: [ubyte:16]; }\n");
    for (number, table) in game.tables.iter().enumerate() {
        writeln!(text, "\ntable Row{number} {{")?;
        for (place, column) in table.source.table.columns.iter().enumerate() {
            writeln!(text, "  field{place}: {};", field_type(column.column_type()))?;
            if column.element_presence.is_some() {
                writeln!(text, "  present{place}: [bool];")?;
            }
        }
        writeln!(text, "}}\n\ntable File{number} {{\n  rows: [Row{number}] (required);")?;
        (0..table.keys.len()).try_for_each(|key| writeln!(text, "  order{key}: [uint];"))?;
        writeln!(text, "}}")?;
    }
    Ok(text)
}

fn field_type(of: ColumnType) -> String {
    let element = match of.element {
        Element::Bool => "bool",
        Element::I64 => "long",
        Element::F32 => "float",
        Element::F64 => "double",
        Element::String => "string",
        Element::Uuid => "Guid",
        _ => "int",
    };
    let is_scalar = !of.array && !matches!(of.element, Element::String | Element::Uuid);
    let setting = match (is_scalar, of.nullable) {
        (true, true) => " = null",
        (false, false) => " (required)",
        _ => "",
    };
    if of.array { format!("[{element}]{setting}") } else { format!("{element}{setting}") }
}

pub fn program(game: &Game) -> Result<String, Error> {
    let mut text = String::from("#include \"game_generated.h\"\n#include \"flatbuffers.hpp\"\n");
    for (number, table) in game.tables.iter().enumerate() {
        let mut references = game.tables.iter().flat_map(|table| &table.references);
        let is_target = references.any(|reference| reference.target == number);
        let (id, keys) = (table.id_column(), table.keys.len());
        let orders: String = (0..keys).map(|key| format!("file.order{key}(), ")).collect();
        let checks: String = (table.references.iter())
            .map(|reference| {
                format!("targets[{}].has(row.field{}()) && ", reference.target, reference.column)
            })
            .collect();
        let reads: String = (table.source.table.columns.iter().enumerate())
            .map(|(place, column)| match column.element_presence {
                Some(_) => format!("columns[{place}].feed(row.field{place}(), row.present{place}()); "),
                None => format!("columns[{place}].feed(row.field{place}()); "),
            })
            .collect();
        writeln!(
            text,
            "
struct Table{number} {{
    using File = File{number};
    static constexpr bool is_target = {is_target};
    static auto id(const Row{number}& row) {{ return row.field{id}(); }}
    static std::array<const Order*, {keys}> orders(const File& file) {{ return {{{orders}}}; }}
    static bool is_sound(const Row{number}& row, Target* targets) {{ return {checks}true; }}
    static void read(const Row{number}& row, const Columns& columns) {{ {reads}}}
}};"
        )?;
    }
    let tables: String =
        (0..game.tables.len()).map(|number| format!("describe<Table{number}>(), ")).collect();
    writeln!(text, "\nconst std::vector<Table> tables = {{{tables}}};")?;
    Ok(text)
}
