//! Column JSON: a table's exact values and types, with floats as their bits.

use std::io::{self, Write};

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;
use serde_json::Value as Json;
use tcb_write::{Cell, Column, ColumnType, Element, Encoding, Table, Value};
use uuid::Uuid;

use crate::cells::Shower;
use crate::schema::Field;
use crate::text::{excerpt, quoted};

/// A table that was read from column JSON.
#[derive(Debug)]
pub struct ColumnJson {
    /// The values.
    pub data: Table,
    /// Each column's tag, type and name. A column with no name is called after its tag.
    pub fields: Vec<Field>,
}

#[derive(Deserialize)]
struct TableEntry {
    rows: usize,
    columns: Vec<ColumnEntry>,
}

#[derive(Deserialize)]
struct ColumnEntry {
    tag: u32,
    name: Option<String>,
    element: String,
    #[serde(default)]
    array: bool,
    #[serde(default)]
    nullable: bool,
    #[serde(default)]
    element_nullable: bool,
    values: Vec<Json>,
}

impl ColumnJson {
    /// Reads `text`. Its `encoding` keys are ignored: the writer chooses again.
    pub fn parse(text: &str) -> Result<Self> {
        let TableEntry { rows, columns } = serde_json::from_str(text).context("bad column JSON")?;
        let mut table = Self { data: Table::new(rows, Vec::new()), fields: Vec::new() };
        for entry in columns {
            let column = entry.to_column(rows).with_context(|| format!("column with tag {}", entry.tag))?;
            let unnamed = Field::unnamed(column.tag, column.column_type());
            table.fields.push(Field { name: entry.name.unwrap_or(unnamed.name.clone()), ..unnamed });
            table.data.columns.push(column);
        }
        Ok(table)
    }
}

impl ColumnEntry {
    fn to_column(&self, rows: usize) -> Result<Column> {
        let element = Element::ALL.iter().copied().find(|element| element.name() == self.element);
        let element = element.with_context(|| format!("{} is not an element", excerpt(&self.element)))?;
        ensure!(self.values.len() == rows, "it has {} values for {rows} rows", self.values.len());
        let column_type = ColumnType::scalar(element)
            .with_array(self.array)
            .with_nullable(self.nullable)
            .with_element_nullable(self.element_nullable);
        let mut column = Column::empty(self.tag, column_type);
        for (json, row) in self.values.iter().zip(1u64..) {
            let pushed = match json {
                Json::Array(all) => {
                    let elements: Option<Vec<_>> = all.iter().map(|json| value(json, element)).collect();
                    elements.map(|elements| column.push_array(&elements))
                }
                single => value(single, element).map(|value| column.push(value)),
            };
            if pushed != Some(Ok(())) {
                let (found, wanted) =
                    (excerpt(&json.to_string()), crate::schema::FieldType::from(column_type));
                let is_float = matches!(element, Element::F32 | Element::F64);
                let hint =
                    if is_float { "; a float is written as its bits, such as \"0x3f800000\"" } else { "" };
                bail!("row {row}: {found} is not {wanted}{hint}");
            }
        }
        Ok(column)
    }
}

/// `None` if `json` is not of this element, and `Some(None)` for null.
fn value(json: &Json, element: Element) -> Option<Option<Value<'_>>> {
    fn bits<const N: usize>(json: &Json) -> Option<[u8; N]> {
        hex::decode(json.as_str()?.strip_prefix("0x")?).ok()?.try_into().ok()
    }
    Some(Some(match element {
        _ if json.is_null() => return Some(None),
        Element::Bool => Value::Bool(json.as_bool()?),
        Element::I64 => Value::I64(json.as_i64()?),
        Element::F32 => Value::F32(f32::from_be_bytes(bits(json)?)),
        Element::F64 => Value::F64(f64::from_be_bytes(bits(json)?)),
        Element::String => Value::String(json.as_str()?),
        Element::Uuid => Value::Uuid(Uuid::try_parse(json.as_str()?).ok()?.to_bytes_le()),
        _ => Value::I32(json.as_i64()?.try_into().ok()?),
    }))
}

/// Writes column JSON a piece at a time, so that no column has to be in memory whole.
pub struct Writer<'o> {
    out: &'o mut dyn Write,
    any_column: bool,
    any_value: bool,
}

impl<'o> Writer<'o> {
    /// Starts a table.
    pub fn new(out: &'o mut dyn Write, rows: usize) -> io::Result<Self> {
        write!(out, "{{\"rows\": {rows}, \"columns\": [")?;
        Ok(Self { out, any_column: false, any_value: false })
    }

    /// Starts the next column.
    pub fn column(
        &mut self,
        tag: u32,
        name: Option<&str>,
        of: ColumnType,
        encoding: Encoding,
    ) -> io::Result<()> {
        let end_last = if std::mem::replace(&mut self.any_column, true) { "]}," } else { "" };
        let name = name.map_or(String::new(), |name| format!(" \"name\": {},", quoted(name)));
        let (element, encoding) = (of.element.name(), encoding.name());
        let ColumnType { array, nullable, element_nullable, .. } = of;
        self.any_value = false;
        write!(
            self.out,
            "{end_last}\n{{\"tag\": {tag},{name} \"element\": \"{element}\", \"array\": {array}, \
             \"nullable\": {nullable}, \"element_nullable\": {element_nullable}, \
             \"encoding\": \"{encoding}\", \"values\": ["
        )
    }

    /// Adds the next row of the column.
    pub fn cell(&mut self, cell: &Cell<'_>) -> io::Result<()> {
        let separator = if std::mem::replace(&mut self.any_value, true) { ", " } else { "" };
        let json = Shower::json_with(cell, |value| match value {
            Value::F32(value) => format!("\"{:#010x}\"", value.to_bits()),
            Value::F64(value) => format!("\"{:#018x}\"", value.to_bits()),
            other => Shower::PLAIN.json(&Cell::One(other)),
        });
        write!(self.out, "{separator}{json}")
    }

    /// Ends the table.
    pub fn finish(self) -> io::Result<()> {
        writeln!(self.out, "{}]}}", if self.any_column { "]}" } else { "\n" })
    }
}
