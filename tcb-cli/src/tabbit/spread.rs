//! Splits a cell into the texts of its values: elements, members, and a map's entries.

use super::declarations::{Notation, Struct};
use super::types::{Base, Type};
use super::values::Rules;
use crate::text::{counted, excerpt};

const ABSENT: &str = "-";

/// Takes the place of a field, and what the cell gives it.
pub(super) type Sink<'s> = dyn FnMut(usize, Piece<'_>) + 's;

/// What a cell gives one field.
#[derive(Clone, Copy)]
pub(super) enum Piece<'t> {
    Text(&'t str),
    AbsentValue,
    AbsentArray,
}

impl Rules<'_> {
    /// Hands `sink` each value in `text`, with the place of its field, counted from `first`.
    pub fn spread(&self, of: &Type, text: &str, first: usize, sink: &mut Sink<'_>) -> Result<(), String> {
        let text = text.trim();
        if !of.is_array && !of.is_container() {
            return self.spread_one(of, text, first, sink);
        }
        if text == ABSENT && of.optional {
            (first..first + self.declarations.width(of)).for_each(|field| sink(field, Piece::AbsentArray));
            return Ok(());
        }
        for element in text.split(self.options.array_delimiter).filter(|_| !text.is_empty()).map(str::trim) {
            let Base::Map(entry) = &of.base else {
                self.spread_one(of, element, first, sink)?;
                continue;
            };
            let colon =
                element.match_indices(':').map(|(at, _)| at).find(|&at| !element[..at].ends_with('\\'));
            let colon =
                colon.ok_or_else(|| format!("{} is not an entry: write key:value", excerpt(element)))?;
            for (at, part) in [&element[..colon], &element[colon + 1..]].into_iter().enumerate() {
                self.spread(&entry[at], &part.replace("\\:", ":"), first + at, sink)?;
            }
        }
        Ok(())
    }

    fn spread_one(&self, of: &Type, text: &str, mut first: usize, sink: &mut Sink<'_>) -> Result<(), String> {
        let Some(declared) = self.declarations.struct_of(of) else {
            sink(first, if text == ABSENT { Piece::AbsentValue } else { Piece::Text(text) });
            return Ok(());
        };
        let count = declared.members.len();
        let parts = match &declared.notation {
            // What these mean is up to each member.
            _ if text.is_empty() || text == ABSENT => vec![text.into(); count],
            Notation::Separated(separator) => text.split(separator.as_str()).map(Into::into).collect(),
            Notation::Colour => colour(declared, text)?,
            _ => vector(of, count, text),
        };
        if parts.len() != count {
            return Err(format!("{} has {}, and needs {count}", excerpt(text), counted(parts.len(), "part")));
        }
        for (member, part) in declared.members.iter().zip(parts) {
            self.spread(&member.of, &part, first, sink)?;
            first += self.declarations.width(&member.of);
        }
        Ok(())
    }
}

fn components(text: &str) -> Vec<String> {
    let bare = text.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')).unwrap_or(text);
    bare.split(',').map(Into::into).collect()
}

fn vector(of: &Type, count: usize, text: &str) -> Vec<String> {
    let is = |name: &str| of.base == Base::Named(name.into());
    match text.to_lowercase().as_str() {
        "zero" => vec!["0".into(); count],
        "one" => vec!["1".into(); count],
        "identity" if is("quat") => components("0,0,0,1"),
        "identity" if is("euler") => components("0,0,0"),
        _ => components(text),
    }
}

fn colour(declared: &Struct, text: &str) -> Result<Vec<String>, String> {
    let in_floats = declared.members[0].of == Type::named("float");
    let spell = |byte: u8| if in_floats { (f32::from(byte) / 255.0).to_string() } else { byte.to_string() };
    let not_a_colour =
        || format!("{} is not a colour: write #RRGGBB, #RRGGBBAA or its numbers", excerpt(text));
    let mut parts = match ["#", "0x", "0X"].into_iter().find_map(|prefix| text.strip_prefix(prefix)) {
        Some(digits) => {
            let repeats = if digits.len() <= 4 { 2 } else { 1 };
            let digits: String =
                digits.chars().flat_map(|digit| std::iter::repeat_n(digit, repeats)).collect();
            hex::decode(digits).map_err(|_| not_a_colour())?.into_iter().map(spell).collect()
        }
        None => components(text),
    };
    parts.extend((parts.len() == 3).then(|| spell(u8::MAX)));
    if parts.len() == 4 { Ok(parts) } else { Err(not_a_colour()) }
}
