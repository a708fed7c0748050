//! One cell as one row of a column: blank, a value, or an array of them.

use tcb_write::{Column, Element, Value};

use super::{Entry, json};
use crate::cells::Reader;
use crate::schema::{FieldType, Scalar, Shape};
use crate::text::{counted, excerpt};

pub(super) struct CellReader<'a> {
    pub reader: Reader<'a>,
    pub field_type: &'a FieldType,
    /// JSON spells an empty string or array, so a null is never one.
    pub blank_is_null: bool,
}

impl CellReader<'_> {
    /// Appends the cell's row to `column`, or nothing on an error.
    pub fn push(&self, entry: Option<&Entry>, column: &mut Column) -> Result<(), String> {
        let pushed = match (self.unless_blank(entry), self.field_type.shape) {
            (None, _) if self.field_type.optional => column.push(None),
            (None, _) if self.blank_is_null && entry.is_none() => {
                return Err(self.not_optional("the value is null or missing"));
            }
            (entry, Shape::Single) => column.push(Some(self.value(entry)?)),
            (None, _) => column.push_array(&self.elements(&[])?),
            (Some(Entry::List(elements)), _) => column.push_array(&self.elements(elements)?),
            (Some(Entry::Bad(cause)), _) => return Err(cause.clone()),
            (Some(single @ Entry::Number(_)), _) => {
                column.push_array(&self.elements(&[Some(single.clone())])?)
            }
            (Some(Entry::Text(text) | Entry::String(text)), _) => {
                return self.push(Some(&self.split(text.trim())?), column);
            }
        };
        pushed.map_err(|error| error.to_string())
    }

    fn not_optional(&self, cause: &str) -> String {
        format!("{cause}: fill it in, or make the field optional, as {}?", self.field_type)
    }

    fn is_string(&self) -> bool {
        self.field_type.scalar == Scalar::Plain(Element::String)
    }

    /// Spaces are a value only as a string.
    fn unless_blank<'e>(&self, entry: Option<&'e Entry>) -> Option<&'e Entry> {
        entry.filter(|entry| self.is_string() || entry.text().is_none_or(|text| !text.trim().is_empty()))
    }

    /// A cell of an array is JSON, or its elements with semicolons between them.
    fn split(&self, text: &str) -> Result<Entry, String> {
        const CURE: &str = r#"write a;b;c, or JSON such as ["a", "b"]"#;
        if text.starts_with('[') && text.ends_with(']') {
            return json::list(text).ok_or_else(|| format!("{} is not an array: {CURE}", excerpt(text)));
        }
        if !self.is_string()
            && self.reader.locale.decimal.is_none()
            && text.contains(',')
            && !text.contains(';')
        {
            let cure = format!("{CURE}, or pass --decimal");
            return Err(format!("{} is ambiguous, one element or several: {cure}", excerpt(text)));
        }
        let element =
            |part: &str| Some(part.trim()).filter(|part| !part.is_empty()).map(|p| Entry::Text(p.into()));
        Ok(Entry::List(text.split(';').filter(|_| !text.is_empty()).map(element).collect()))
    }

    fn elements<'e>(&self, entries: &'e [Option<Entry>]) -> Result<Vec<Option<Value<'e>>>, String> {
        if matches!(self.field_type.shape, Shape::Fixed(length) if length as usize != entries.len()) {
            let found = counted(entries.len(), "element");
            return Err(format!("the cell has {found}, but the field is {}: correct it", self.field_type));
        }
        let element = |(entry, number): (&'e Option<Entry>, usize)| match self.unless_blank(entry.as_ref()) {
            None if self.field_type.holes => Ok(None),
            None => {
                let with_holes = FieldType { holes: true, ..self.field_type.clone() };
                Err(format!("element {number} is empty: remove it, or make the field {with_holes}"))
            }
            entry => self.value(entry).map(Some),
        };
        entries.iter().zip(1..).map(element).collect()
    }

    fn value<'e>(&self, entry: Option<&'e Entry>) -> Result<Value<'e>, String> {
        let field_type = self.field_type;
        match entry {
            None => self.reader.read("").map_err(|_| self.not_optional("the cell is empty")),
            Some(Entry::Bad(cause)) => Err(cause.clone()),
            Some(Entry::List(_)) => {
                Err(format!("the cell is an array, but the field is {field_type}: change one"))
            }
            Some(entry @ (Entry::Text(text) | Entry::Number(text) | Entry::String(text))) => {
                let reader = Reader { locale: entry.locale(self.reader.locale), ..self.reader };
                reader.read(text).map_err(|cause| format!("{} {cause}", excerpt(text)))
            }
        }
    }
}
