//! The words for the loader's layouts, in a schema and on the command line.

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use serde::{Deserialize, Deserializer, de};
use tcb_core::Layout;

/// Each layout with its word and its description.
const WORDS: [(Layout, &str, &str); 3] = [
    (Layout::Rows, "rows", "An array of structs"),
    (Layout::Columns, "columns", "One array a column"),
    (Layout::Compact, "compact", "Packed columns, with any row in constant time"),
];

/// The word for a layout.
pub fn layout_name(layout: Layout) -> &'static str {
    WORDS.iter().find(|entry| entry.0 == layout).expect("every layout has a word").1
}

/// Reads the value of an option that names a layout.
pub fn layout_parser() -> impl TypedValueParser<Value = Layout> {
    let values = WORDS.map(|(_, word, help)| PossibleValue::new(word).help(help));
    PossibleValuesParser::new(values).try_map(|word| named(&word))
}

pub(super) fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Layout, D::Error> {
    named(&String::deserialize(from)?).map_err(de::Error::custom)
}

fn named(word: &str) -> Result<Layout, String> {
    let found = WORDS.iter().find(|entry| entry.1 == word).map(|entry| entry.0);
    found.ok_or_else(|| format!("`{word}` is not a layout: use {}", WORDS.map(|entry| entry.1).join(", ")))
}
