//! One cell as one row of a column: blank, a value, or an array of them.

use std::borrow::Cow;

use tcb_write::{Column, Element, Value};

use super::headings::sentence;
use crate::cells::{Decimal, Locale, MAY_BE_ROUNDED, Reader, is_rounded_id, unguarded};
use crate::schema::sheet::{Trim, WideSemicolon};
use crate::schema::{FieldType, Scalar, Schema, Shape};
use crate::sheet::formats::json;
use crate::sheet::grid::{Cell, Entry};
use crate::sheet::{Options, Sheet};
use crate::text::{counted, excerpt};

const LIST_CURE: &str = r#"write a;b;c, or JSON such as ["a", "b"]"#;

pub(super) struct CellReader<'a> {
    reader: Reader<'a>,
    field_type: &'a FieldType,
    settings: &'a Options,
    /// JSON spells an empty string or array, so a null is never one.
    blank_is_null: bool,
}

/// The text of one value, and how numbers are spelled in it.
struct Spelled<'a>(Cow<'a, str>, Locale);

impl<'a> CellReader<'a> {
    pub fn new(
        field_type: &'a FieldType,
        schema: Option<&'a Schema>,
        sheet: &Sheet,
        settings: &'a Options,
    ) -> Self {
        let scalar = &field_type.scalar;
        let reader =
            Reader { scalar, labels: schema.and_then(|all| all.labels(scalar)), locale: sheet.locale() };
        Self { reader, field_type, settings, blank_is_null: sheet.keys.is_some() }
    }

    pub fn is_string(&self) -> bool {
        self.field_type.scalar == Scalar::Plain(Element::String)
    }

    /// Whether the cell can be read.
    pub fn fits(&self, cell: Option<Cell<'_>>) -> bool {
        self.push(cell, &mut Column::empty(1, self.field_type.column_type())).is_ok()
    }

    /// Appends the cell's row to `column`, or nothing on an error.
    pub fn push(&self, cell: Option<Cell<'_>>, column: &mut Column) -> Result<(), String> {
        let pushed = match (self.unless_blank(cell.map(|cell| cell.entry)), self.field_type.shape) {
            (None, _) if self.field_type.optional => column.push(None),
            (None, _) if self.blank_is_null && cell.is_none() => {
                return Err(self.not_optional("the value is null or missing"));
            }
            (None, Shape::Single) => {
                column.push(Some(self.reader.read("").map_err(|_| self.not_optional("the cell is empty"))?))
            }
            (Some(entry), Shape::Single) => {
                let Spelled(text, locale) = self.spell(entry)?;
                column.push(Some(self.value(&text, locale)?))
            }
            (None, _) => column.push_array(&self.values(&[])?),
            (Some(entry), _) => column.push_array(&self.values(&self.elements(entry)?)?),
        };
        pushed.map_err(|error| error.to_string())
    }

    fn not_optional(&self, cause: &str) -> String {
        format!("{cause}: fill it in, or make the field optional, as {}?", self.field_type)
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
            Entry::List(_) => {
                Err(format!("the cell is an array, but the field is {}: change one", self.field_type))
            }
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

    fn value<'e>(&self, text: &'e str, locale: Locale) -> Result<Value<'e>, String> {
        Reader { locale, ..self.reader }.read(text).map_err(|cause| format!("{} {cause}", excerpt(text)))
    }

    /// A cell of an array is JSON, its elements with semicolons between them, or one number.
    fn elements<'e>(&self, entry: Entry<'e>) -> Result<Vec<Option<Spelled<'e>>>, String> {
        let text = match entry {
            Entry::List(text) => text,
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
                .unless_blank(json::element(value, &mut buffer))
                .map(|entry| self.spell(entry))
                .transpose()?;
            Ok(spelled.map(|Spelled(text, locale)| Spelled(text.into_owned().into(), locale)))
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

    fn values<'e>(&self, elements: &'e [Option<Spelled<'_>>]) -> Result<Vec<Option<Value<'e>>>, String> {
        if matches!(self.field_type.shape, Shape::Fixed(length) if length as usize != elements.len()) {
            let found = counted(elements.len(), "element");
            return Err(format!("the cell has {found}, but the field is {}: correct it", self.field_type));
        }
        let value = |(element, number): (&'e Option<Spelled<'_>>, usize)| match element {
            Some(Spelled(text, locale)) => self.value(text, Locale { in_list: true, ..*locale }).map(Some),
            None if self.field_type.holes => Ok(None),
            None => {
                let with_holes = FieldType { holes: true, ..self.field_type.clone() };
                Err(format!("element {number} is empty: remove it, or make the field {with_holes}"))
            }
        };
        elements.iter().zip(1..).map(value).collect()
    }
}
