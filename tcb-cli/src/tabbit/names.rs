//! The spelling of a cell in a `:field` row: `pos.x`, `slot[0].id`, `loot[].item`, `*code@4`, `#old@3`.

use crate::schema::{DISCRIMINATOR, Field};
use crate::text::excerpt;

/// Which elements of a list a column gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) enum Index {
    Number(usize),
    /// One for each row of the record.
    Rows,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Name {
    /// The field, then its members.
    pub path: Vec<String>,
    /// The place in `path` of the list that it is in, and the element.
    pub list: Option<(usize, Index)>,
    pub tag: Option<u32>,
    pub is_unique: bool,
}

impl Name {
    /// A memo column or a removed field has no path.
    pub fn parse(text: &str) -> Result<Self, String> {
        let (rest, tag) = text.rsplit_once('@').map_or((text, None), |(rest, tag)| (rest, Some(tag.trim())));
        let number =
            tag.and_then(|tag| tag.parse::<i32>().ok()).filter(|&tag| tag > 0).map(i32::cast_unsigned);
        let mut name = Self { tag: number, is_unique: rest.starts_with('*'), ..Self::default() };
        if rest.starts_with('#') {
            return Ok(name);
        }
        if tag.is_some() && number.is_none() {
            return Err(format!("the tag in {} must be a number from 1", excerpt(text)));
        }
        for part in rest.trim_start_matches('*').split('.') {
            name.push(part.trim()).ok_or_else(|| {
                let examples = "`price`, `pos.x`, `slot[0].id`, `loot[].item` or `grid[0][1]`";
                format!("{} is not a field's name: write one such as {examples}", excerpt(text))
            })?;
        }
        Ok(name)
    }

    fn push(&mut self, part: &str) -> Option<()> {
        let mut pieces = part.split('[');
        let word = pieces.next().map(|word| if word == "$type" { DISCRIMINATOR } else { word.trim() })?;
        let index = |piece: &str| match piece.strip_suffix(']')?.trim() {
            "" => Some(Index::Rows),
            number => number.parse().ok().map(Index::Number),
        };
        let indices = pieces.map(index).collect::<Option<Vec<_>>>()?;
        if !is_identifier(word) || self.path.len() >= Field::MAX_DEPTH {
            return None;
        }
        self.path.push(word.into());
        let element = match indices[..] {
            [] => return Some(()),
            [only] => only,
            // Each inner array is a column of its own.
            [Index::Number(outer), inner @ Index::Number(_)] => {
                self.path.push(outer.to_string());
                inner
            }
            _ => return None,
        };
        self.list.replace((self.path.len() - 1, element)).is_none().then_some(())
    }

    /// The first `parts` of the path, as all their spellings give them.
    pub fn key_of(&self, parts: usize) -> String {
        pascal(&self.path[..parts].join("."))
    }

    pub fn key(&self) -> String {
        self.key_of(self.path.len())
    }

    pub fn index(&self) -> Option<Index> {
        self.list.map(|(_, index)| index)
    }
}

pub(super) fn is_identifier(word: &str) -> bool {
    word.chars().any(|c| c != '_') && word.chars().all(|c| c.is_alphanumeric() || c == '_')
}

/// A dotted name in PascalCase, in which `item_id` and `itemId` are one.
pub(super) fn pascal(name: &str) -> String {
    let mut spelled = String::new();
    for word in name.split_inclusive('.').flat_map(|part| part.split('_')) {
        let mut letters = word.chars();
        spelled.extend(letters.next().into_iter().flat_map(char::to_uppercase).chain(letters));
    }
    spelled
}
