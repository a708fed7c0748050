//! One cell's text as values of its field: none, one, or an array of them.

use std::borrow::Cow;

use tcb_write::{Element, Value};

use super::headings::sentence;
use crate::cells::{Decimal, Locale, MAY_BE_ROUNDED, Reader, Shower, is_rounded_id, unguarded};
use crate::schema::sheet::{Trim, WideSemicolon};
use crate::schema::{Field, Scalar, Schema, Shape};
use crate::sheet::formats::json;
use crate::sheet::grid::{Cell, Entry};
use crate::sheet::{Options, Sheet};
use crate::text::excerpt;

const LIST_CURE: &str = r#"write a;b;c, or JSON such as ["a", "b"]"#;

#[derive(Clone, Copy)]
pub(super) struct CellReader<'a> {
    reader: Reader<'a>,
    field: &'a Field,
    settings: &'a Options,
    /// A cell holds one entry of the field's array, rather than all of it.
    is_entry: bool,
    is_discriminator: bool,
}

/// The text of one value, and how numbers are spelled in it.
pub(super) struct Spelled<'a>(Cow<'a, str>, Locale);

/// What a cell holds, before any of it is read as its type.
pub(super) enum Content<'a> {
    Blank,
    One(Spelled<'a>),
    Many(Vec<Option<Spelled<'a>>>),
}

/// How a value is left out.
#[derive(Clone, Copy)]
pub(super) enum Blank {
    EmptyCell,
    /// JSON spells an empty string, so a null is never one.
    Null,
}

impl Spelled<'_> {
    pub fn text(&self) -> &str {
        &self.0
    }

    fn into_owned(self) -> Spelled<'static> {
        Spelled(self.0.into_owned().into(), self.1)
    }
}

impl Content<'_> {
    pub fn into_owned(self) -> Content<'static> {
        match self {
            Self::Blank => Content::Blank,
            Self::One(one) => Content::One(one.into_owned()),
            Self::Many(all) => {
                Content::Many(all.into_iter().map(|one| one.map(Spelled::into_owned)).collect())
            }
        }
    }
}

impl<'a> CellReader<'a> {
    pub fn new(field: &'a Field, schema: Option<&'a Schema>, sheet: &Sheet, settings: &'a Options) -> Self {
        let scalar = &field.field_type.scalar;
        let reader =
            Reader { scalar, labels: schema.and_then(|all| all.labels(scalar)), locale: sheet.locale() };
        let is_discriminator = schema.is_some_and(|schema| schema.is_discriminator(field));
        Self { reader, field, settings, is_entry: false, is_discriminator }
    }

    /// The reader of one element of the field's array.
    pub fn of_entry(self) -> Self {
        Self { is_entry: true, ..self }
    }

    pub fn shape(&self) -> Shape {
        if self.is_entry { Shape::Single } else { self.field.field_type.shape }
    }

    pub fn is_optional(&self) -> bool {
        if self.is_entry { self.field.field_type.holes } else { self.field.field_type.optional }
    }

    pub fn is_string(&self) -> bool {
        *self.reader.scalar == Scalar::Plain(Element::String)
    }

    pub fn shower(&self) -> Shower<'a> {
        Shower { scalar: self.reader.scalar, labels: self.reader.labels }
    }

    /// Whether a row can do without the field.
    pub fn may_be_left_out(&self) -> bool {
        self.takes(Blank::Null)
    }

    fn takes(&self, blank: Blank) -> bool {
        match self.shape() {
            _ if self.is_optional() || self.is_entry || self.field.case.is_some() => true,
            Shape::Single => self.blank(blank).is_ok(),
            shape => shape == Shape::Array,
        }
    }

    /// Whether the cell has the field's type, whatever its rules.
    pub fn fits(&self, cell: Option<Cell<'_>>) -> bool {
        match cell.map_or(Ok(Content::Blank), |cell| self.content(cell.entry)) {
            Err(_) => false,
            Ok(Content::Blank) => self.takes(Blank::EmptyCell),
            Ok(Content::One(text)) => self.unchecked(&text).is_ok(),
            Ok(Content::Many(all)) => {
                let may_have_holes = self.field.field_type.holes || self.field.list.is_some();
                !matches!(self.shape(), Shape::Fixed(length) if length as usize != all.len())
                    && all
                        .iter()
                        .all(|one| one.as_ref().map_or(may_have_holes, |text| self.unchecked(text).is_ok()))
            }
        }
    }

    pub fn content<'e>(&self, entry: Entry<'e>) -> Result<Content<'e>, String> {
        let Some(entry) = self.unless_blank(Some(entry)) else { return Ok(Content::Blank) };
        if self.shape() == Shape::Single {
            return self.spell(entry).map(Content::One);
        }
        let mut elements = self.elements(entry)?;
        elements.iter_mut().flatten().for_each(|Spelled(_, locale)| locale.in_list = true);
        Ok(Content::Many(elements))
    }

    /// One value, which keeps the field's rules.
    pub fn value<'e>(&self, text: &'e Spelled<'_>) -> Result<Value<'e>, String> {
        self.unchecked(text).and_then(|value| self.checked(value))
    }

    /// One value of the field's type.
    pub fn unchecked<'e>(&self, Spelled(text, locale): &'e Spelled<'_>) -> Result<Value<'e>, String> {
        Reader { locale: *locale, ..self.reader }
            .read(text)
            .map_err(|cause| format!("{} {cause}", excerpt(text)))
    }

    fn checked<'e>(&self, value: Value<'e>) -> Result<Value<'e>, String> {
        self.field.check_value(value, self.reader.labels)?;
        match (value, self.reader.labels.filter(|_| self.is_discriminator)) {
            (Value::I32(number), Some(cases))
                if number != 0 && !cases.values().any(|&case| case == number) =>
            {
                Err(format!(
                    "`{number}` is not a case of {}: correct it, or add the case",
                    self.reader.scalar.name()
                ))
            }
            _ => Ok(value),
        }
    }

    /// The single value that a blank stands for, or `None` if that is absence.
    pub fn blank(&self, blank: Blank) -> Result<Option<Value<'a>>, String> {
        let is_flags = matches!(self.reader.scalar, Scalar::Bitset(_));
        let cause = match (&self.field.default, blank) {
            (Some(default), _) => return Ok(Some(default.value())),
            _ if self.is_optional() => return Ok(None),
            _ if self.is_discriminator => return Ok(Some(Value::I32(0))),
            _ if is_flags => return self.checked(Value::I64(0)).map(Some),
            (_, Blank::EmptyCell) if self.is_string() => return self.checked(Value::String("")).map(Some),
            (_, Blank::EmptyCell) => "the cell is empty",
            (_, Blank::Null) => "the value is null or missing",
        };
        match self.field.distinct {
            true => Err(format!("{cause}: fill in the key")),
            false => Err(format!(
                "{cause}: fill it in, give the field a `default`, or make the field optional, as {}?",
                self.field.member_type()
            )),
        }
    }

    /// Spaces are a value only as a string.
    fn unless_blank<'e>(&self, entry: Option<Entry<'e>>) -> Option<Entry<'e>> {
        entry.filter(|&entry| !entry.is_spaces() || (self.is_string() && !self.trims(entry)))
    }

    fn trims(&self, entry: Entry<'_>) -> bool {
        self.settings.spaces == Some(Trim::Trim) && matches!(entry, Entry::Bare(_))
    }

    fn spell<'e>(&self, entry: Entry<'e>) -> Result<Spelled<'e>, String> {
        let locale = self.reader.locale;
        match entry {
            Entry::Bad { text, cause } => Err(sentence(text, cause)),
            Entry::List(text) if text.starts_with('[') && matches!(self.reader.scalar, Scalar::Bitset(_)) => {
                Ok(Spelled(flags(text)?.into(), Locale::MACHINE))
            }
            Entry::List(text) => Err(self.not_plain(text)),
            Entry::Number(text) => Ok(Spelled(text.into(), Locale::MACHINE)),
            Entry::Figure(figure) => Ok(Spelled(
                figure.spell(self.reader.scalar, self.settings.date_text)?.into(),
                Locale::MACHINE,
            )),
            Entry::Bare(text) if self.is_string() && is_rounded_id(text) => {
                Err(format!("{} {MAY_BE_ROUNDED}; if it is meant, put quotes around it", excerpt(text)))
            }
            Entry::Bare(text) | Entry::Quoted(text) | Entry::String(text) => {
                let text = if self.trims(entry) { text.trim() } else { text };
                let may_have_guard = self.is_string() && !matches!(entry, Entry::String(_));
                Ok(Spelled(if may_have_guard { self.without_guard(text)? } else { text }.into(), locale))
            }
        }
    }

    /// `tcb dump` puts an apostrophe before some strings, and so may a designer who means it.
    fn without_guard<'e>(&self, text: &'e str) -> Result<&'e str, String> {
        match (unguarded(text), self.settings.apostrophes) {
            (None, _) | (_, Some(Trim::Keep)) => Ok(text),
            (Some(rest), Some(Trim::Trim)) => Ok(rest),
            (Some(_), None) => {
                let (text, cure) = (excerpt(text), Options::cure("apostrophes", "trim or keep"));
                Err(format!(
                    "the apostrophe of {text} may be a guard that `tcb dump` added, or part of the string: {cure}"
                ))
            }
        }
    }

    fn not_plain(&self, json: &str) -> String {
        let of = self.field.member_type();
        match (json.starts_with('['), self.is_entry || of.shape != Shape::Single) {
            (true, true) => "a list cannot hold a list: put the inner one's entries in a second table".into(),
            (true, false) => format!("the cell is an array, but the field is {of}: change one"),
            (false, _) => {
                format!("an object is not {of}: give the field a record in the schema, as `tcb schema` does")
            }
        }
    }

    /// A cell of an array is JSON, its elements with semicolons between them, or one number.
    fn elements<'e>(&self, entry: Entry<'e>) -> Result<Vec<Option<Spelled<'e>>>, String> {
        let text = match entry {
            Entry::List(text) if text.starts_with('[') => text,
            Entry::Figure(figure) => {
                return figure.check_as_element().and_then(|()| Ok(vec![Some(self.spell(entry)?)]));
            }
            _ => match entry.text() {
                Some(text) => text.trim(),
                None => return Ok(vec![Some(self.spell(entry)?)]),
            },
        };
        if !(text.starts_with('[') && text.ends_with(']')) {
            let element = |part: &'e str| {
                Some(part.trim())
                    .filter(|part| !part.is_empty())
                    .map(|part| Spelled(part.into(), self.reader.locale))
            };
            return Ok(text
                .split(self.separators(text)?)
                .filter(|_| !text.is_empty())
                .map(element)
                .collect());
        }
        let values =
            json::list(text).ok_or_else(|| format!("{} is not an array: {LIST_CURE}", excerpt(text)))?;
        let element = |value| {
            let mut buffer = String::new();
            let spelled = self
                .unless_blank(json::entry(value, &mut buffer))
                .map(|entry| self.spell(entry))
                .transpose()?;
            Ok(spelled.map(Spelled::into_owned))
        };
        values.into_iter().map(element).collect()
    }

    fn separators(&self, text: &str) -> Result<&'static [char], String> {
        const EITHER: &[char] = &[';', '；'];
        let may_hold_comma = match self.reader.scalar {
            Scalar::Plain(Element::F32 | Element::F64) => self.reader.locale.decimal == Some(Decimal::Comma),
            other => self.is_string() || *other == Scalar::Date,
        };
        if !may_hold_comma && text.contains([',', '，']) && !text.contains(EITHER) {
            let is_float = matches!(self.reader.scalar, Scalar::Plain(Element::F32 | Element::F64));
            let for_fraction = if is_float { ", or for a fraction pass --decimal comma" } else { "" };
            return Err(format!(
                "{} is ambiguous, one element or several: {LIST_CURE}{for_fraction}",
                excerpt(text)
            ));
        }
        match self.settings.wide_semicolon {
            Some(WideSemicolon::Text) if self.is_string() => Ok(&[';']),
            None if self.is_string() && text.contains('；') => {
                let cure = Options::cure("wide-semicolon", "separator or text");
                Err(format!(
                    "the full-width `；` in {} may separate elements or be part of one: write `;`, or {cure}",
                    excerpt(text)
                ))
            }
            _ => Ok(EITHER),
        }
    }
}

/// A JSON array of labels and numbers, as a cell spells them.
fn flags(array: &str) -> Result<String, String> {
    let flag = |value| match json::entry(value, &mut String::new()) {
        Some(Entry::String(text) | Entry::Number(text)) => Ok(text.to_owned()),
        _ => Err(format!(r#"{} is not flags: write their labels, as in ["a", "b"]"#, excerpt(array))),
    };
    Ok(json::list(array).into_iter().flatten().map(flag).collect::<Result<Vec<_>, _>>()?.join("|"))
}
