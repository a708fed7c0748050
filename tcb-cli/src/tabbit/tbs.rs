//! A `.tbs` file: a declaration a line.

use std::path::Path;

use super::declarations::{Declarations, Enum, Notation, Struct, StructMember};
use super::names::{is_identifier, pascal};
use super::report::Report;
use super::types::{Type, split_options};
use crate::text::excerpt;

/// What the lines that follow belong to.
enum Open {
    Nothing,
    /// A declaration that has been reported.
    Refused,
    Enum(String),
    Struct(String),
}

pub(super) fn read(path: &Path, text: &str, all: &mut Declarations, report: &mut Report) {
    let mut open = Open::Nothing;
    for (index, line) in text.trim_start_matches('\u{feff}').lines().enumerate() {
        let place = format!("{}:{}", path.display(), index + 1);
        let (word, rest) = first_word(without_comment(line));
        let outcome = match (word, &open) {
            ("", _) | ("field" | "value", Open::Refused) => Ok(()),
            ("value", Open::Enum(name)) => value(rest, &mut all.enums[name], &place, report),
            ("field", Open::Struct(name)) => field(rest, &mut all.structs[name], &place),
            ("enum" | "struct" | "abstract", _) => {
                open = Open::Refused;
                declare(word, rest, all, &place, report).map(|declared| open = declared)
            }
            _ => Err(format!(
                "{} cannot stand here: write `enum` with `value` lines, or `struct` with `field` lines",
                excerpt(word)
            )),
        };
        report.check(place, outcome);
    }
}

fn first_word(text: &str) -> (&str, &str) {
    text.trim().split_once(char::is_whitespace).unwrap_or((text.trim(), ""))
}

fn without_comment(line: &str) -> &str {
    let mut is_quoted = false;
    let start = line.char_indices().find(|&(at, c)| {
        is_quoted ^= c == '"';
        !is_quoted && line[at..].starts_with("//")
    });
    start.map_or(line, |(at, _)| &line[..at])
}

fn declare(
    word: &str,
    rest: &str,
    all: &mut Declarations,
    place: &str,
    report: &mut Report,
) -> Result<Open, String> {
    let (head, options) = split_options(rest)?;
    let mut new = Struct { place: place.into(), is_abstract: word == "abstract", ..Struct::default() };
    for (option, value) in options {
        match option.as_str() {
            "sep" if !value.is_empty() => new.notation = Notation::Separated(value),
            "removed" => new.is_removed = true,
            _ => report.unmatched(place, format!("the option {}", excerpt(&option))),
        }
    }
    let name = match (word, &head.split_whitespace().collect::<Vec<_>>()[..]) {
        ("enum" | "struct", &[name]) | ("abstract", &["struct", name]) => name,
        ("struct", &[name, "extends", base]) => {
            new.extends = Some((base.into(), None));
            name
        }
        ("struct", &[name, "extends", base, number]) => {
            let number = number.strip_prefix('@').and_then(|digits| digits.parse().ok()).filter(|&n| n > 0);
            new.extends = Some((base.into(), Some(number.ok_or("a variant's number is written as `@1`")?)));
            name
        }
        _ => return Err("write `enum A`, `struct A`, `abstract struct A` or `struct A extends B @1`".into()),
    };
    all.check_new_name(name)?;
    if word == "enum" {
        all.enums.insert(name.into(), Enum::default());
        return Ok(Open::Enum(name.into()));
    }
    all.structs.insert(name.into(), new);
    Ok(Open::Struct(name.into()))
}

fn value(text: &str, to: &mut Enum, place: &str, report: &mut Report) -> Result<(), String> {
    let (head, options) = split_options(text)?;
    let (label, number) =
        head.split_once('=').ok_or("write a label with its number, as `value Small = 1`")?;
    let number = to.add(label.trim(), number.trim())?;
    for (option, value) in options {
        report.unmatched(place, format!("the option {}", excerpt(&option)));
        to.aliases.extend((option == "alias").then_some((value, number)));
    }
    Ok(())
}

fn field(text: &str, to: &mut Struct, place: &str) -> Result<(), String> {
    let (name, of) = first_word(text);
    if !is_identifier(name) {
        return Err(format!("{} is not a member's name: use letters, digits and `_`", excerpt(name)));
    }
    if to.members.iter().any(|member| pascal(&member.name) == pascal(name)) {
        return Err(format!("the struct has {} twice: rename one", excerpt(name)));
    }
    to.members.push(StructMember { name: name.into(), of: Type::parse(of)?, place: place.into() });
    Ok(())
}
