//! Identifiers from names that designers chose.

use std::collections::{HashMap, HashSet};

use heck::{ToPascalCase, ToShoutySnakeCase, ToSnakeCase};

use crate::problems::note;
use crate::text::quoted;

/// How the words of an identifier are joined.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Case {
    Snake,
    Pascal,
    Shouty,
}

impl Case {
    /// Only ASCII comes out, because not every console's compiler takes more.
    pub fn of(self, name: &str) -> String {
        let ascii = spelled_out(&deunicode::deunicode_with_tofu(name, " "));
        let has_word = ascii.contains(|c: char| c.is_ascii_alphanumeric());
        let words = if has_word { ascii } else { "unnamed".into() };
        let joined = match self {
            Self::Snake => words.to_snake_case(),
            Self::Pascal => words.to_pascal_case(),
            Self::Shouty => words.to_shouty_snake_case(),
        };
        match (joined.starts_with(|c: char| c.is_ascii_digit()), self) {
            (false, _) => joined,
            (true, Self::Snake) => format!("n{joined}"),
            (true, _) => format!("N{joined}"),
        }
    }

    /// What tells an identifier from one that is taken.
    fn numbered(self, identifier: &str, number: usize) -> String {
        let identifier = identifier.trim_end_matches('_');
        if self == Self::Pascal { format!("{identifier}{number}") } else { format!("{identifier}_{number}") }
    }
}

/// Keeps `A+`, `A` and `A-` apart, and the plural of `IDs` in its word.
fn spelled_out(ascii: &str) -> String {
    let stem = ascii.trim_end().trim_end_matches('-');
    let minuses = " minus".repeat(ascii.trim_end().len() - stem.len());
    let mut text = (stem.replace('+', " plus ").replace('%', " percent ") + &minuses + " ").into_bytes();
    for at in 2..text.len() - 1 {
        let after_acronym = text[at - 2..at].iter().all(u8::is_ascii_uppercase);
        let is_verb = text[at - 1] == b'I' && text[at + 1].is_ascii_uppercase(); // `NPCIsHostile`
        if after_acronym && text[at] == b's' && !text[at + 1].is_ascii_lowercase() && !is_verb {
            text[at] = b'S';
        }
    }
    String::from_utf8_lossy(&text).into()
}

/// Tells the user of names that only a number will tell apart.
pub(super) fn note_twins<'n>(owner: &str, names: impl Iterator<Item = &'n str>, case: Case) {
    let mut first = HashMap::new();
    for name in names {
        let twin = *first.entry(case.of(name)).or_insert(name);
        if twin != name {
            let (twin, name) = (quoted(twin), quoted(name));
            note(format_args!(
                "{owner}: {twin} and {name} give one identifier, so one is numbered: rename it"
            ));
        }
    }
}

/// Identifiers that must differ from each other and from a language's own words.
#[derive(Clone, Debug)]
pub(crate) struct Scope {
    reserved: Vec<&'static str>,
    taken: HashSet<String>,
}

impl Scope {
    /// `reserved` are lists of words separated by white space.
    pub fn new(reserved: &[&'static str]) -> Self {
        Self {
            reserved: reserved.iter().flat_map(|list| list.split_whitespace()).collect(),
            taken: HashSet::new(),
        }
    }

    /// Whether the identifier has been claimed.
    pub fn has(&self, identifier: &str) -> bool {
        self.taken.contains(identifier)
    }

    /// An identifier for `name` that nothing else in the scope has.
    pub fn claim(&mut self, name: &str, case: Case) -> String {
        let mut wanted = case.of(name);
        if self.reserved.contains(&wanted.as_str()) {
            wanted.push('_');
        }
        let mut identifier = wanted.clone();
        for number in 2.. {
            if !self.reserved.contains(&identifier.as_str()) && self.taken.insert(identifier.clone()) {
                break;
            }
            identifier = case.numbered(&wanted, number);
        }
        identifier
    }

    /// [`claim`](Self::claim) for each name.
    pub fn claim_all<S: AsRef<str>>(
        &mut self,
        names: impl IntoIterator<Item = S>,
        case: Case,
    ) -> Vec<String> {
        names.into_iter().map(|name| self.claim(name.as_ref(), case)).collect()
    }

    /// Identifiers for names with their tags or values. Lower numbers choose first, so that a new field or label
    /// does not take the identifier by which a game's code means another.
    pub fn claim_by_age(
        &mut self,
        members: impl Iterator<Item = (impl Ord + Copy, impl AsRef<str>)>,
        case: Case,
    ) -> Vec<String> {
        let mut members: Vec<_> = members.enumerate().collect();
        members.sort_by_key(|(_, (tag, _))| *tag);
        let mut claimed: Vec<_> =
            members.iter().map(|(at, (_, name))| (at, self.claim(name.as_ref(), case))).collect();
        claimed.sort();
        claimed.into_iter().map(|(_, identifier)| identifier).collect()
    }
}

/// The schema's name for a line comment, if the identifier does not show it. It ends in a quote, so it
/// cannot continue the comment on the next line.
pub(super) fn original(name: &str, identifier: &str) -> Option<String> {
    let fold = crate::schema::fold_name;
    (!fold(identifier).ends_with(&fold(name)) || fold(name).is_empty()).then(|| quoted(name))
}
