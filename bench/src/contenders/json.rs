//! An array of objects, one a row, parsed to simd-json's tape and from there into structs.
//!
//! Tables carry no names, so a key is its column's tag. A uuid is 32 hex digits, and so that every value
//! survives, a float that JSON has no number for is its bits in hex.

use std::io::Write;

use anyhow::{Context, Result, bail, ensure};
use simd_json::{Buffers, Node, StaticNode, Tape};
use tcb_core::Uuid;
use tcb_write::{Cell, Table, Value};

use super::Format;
use super::structs::{Parser, Structs};
use crate::set::Source;
use crate::sink::Sink;

pub struct Json {
    files: Vec<File>,
    buffers: Buffers,
    tape: Tape<'static>,
}

struct File {
    original: Vec<u8>,
    /// The parser unescapes strings in place.
    input: Vec<u8>,
    keys: Vec<String>,
    structs: Structs,
}

impl Json {
    pub fn new(sources: &[Source]) -> Result<Self> {
        let files = sources.iter().map(|Source { table, .. }| {
            let keys = table.columns.iter().map(|column| column.tag.to_string()).collect();
            Ok(File { original: write(table)?, input: Vec::new(), keys, structs: Structs::new(table) })
        });
        Ok(Self { files: files.collect::<Result<_>>()?, buffers: Buffers::default(), tape: Tape::null() })
    }
}

impl Format for Json {
    type Loaded<'a> = &'a Structs;

    fn file_bytes(&self) -> usize {
        self.files.iter().map(|file| file.original.len()).sum()
    }

    fn rewind(&mut self) {
        self.files.iter_mut().for_each(|file| file.input.clone_from(&file.original));
    }

    fn load<'a>(&'a mut self, tables: &mut Vec<&'a Structs>) -> Result<()> {
        for File { input, keys, structs, .. } in &mut self.files {
            let mut tape = std::mem::replace(&mut self.tape, Tape(Vec::new())).reset();
            simd_json::fill_tape(input, &mut self.buffers, &mut tape)?;
            structs.fill(&mut Nodes { rest: &tape.0, keys })?;
            self.tape = tape.reset();
            tables.push(structs);
        }
        Ok(())
    }

    fn held_bytes(table: &&Structs) -> usize {
        table.bytes()
    }

    fn read(table: &&Structs, columns: &mut [impl Sink]) {
        table.read(columns);
    }
}

fn write(table: &Table) -> Result<Vec<u8>> {
    let mut columns: Vec<_> = table.columns.iter().map(|column| (column.tag, column.cells())).collect();
    let mut out = Vec::new();
    write_list(&mut out, *b"[]", 0..table.rows, |out, _| {
        write_list(out, *b"{}", &mut columns, |out, (tag, cells)| {
            write!(out, "\"{tag}\":")?;
            match cells.next() {
                Some(Cell::Many(elements)) => write_list(out, *b"[]", elements.iter(), write_value),
                Some(Cell::One(value)) => write_value(out, Some(value)),
                _ => write_value(out, None),
            }
        })
    })?;
    Ok(out)
}

fn write_list<T>(
    out: &mut Vec<u8>,
    [open, close]: [u8; 2],
    items: impl IntoIterator<Item = T>,
    mut write: impl FnMut(&mut Vec<u8>, T) -> Result<()>,
) -> Result<()> {
    out.push(open);
    for (index, item) in items.into_iter().enumerate() {
        out.extend((index > 0).then_some(b','));
        write(out, item)?;
    }
    out.push(close);
    Ok(())
}

fn write_value(out: &mut Vec<u8>, value: Option<Value>) -> Result<()> {
    match value {
        None => out.extend(b"null"),
        Some(Value::Bool(value)) => write!(out, "{value}")?,
        Some(Value::I32(value)) => write!(out, "{value}")?,
        Some(Value::I64(value)) => write!(out, "{value}")?,
        Some(Value::F32(value)) if value.is_finite() => write!(out, "{value:?}")?,
        Some(Value::F64(value)) if value.is_finite() => write!(out, "{value:?}")?,
        Some(Value::F32(value)) => write!(out, "\"{:x}\"", value.to_bits())?,
        Some(Value::F64(value)) => write!(out, "\"{:x}\"", value.to_bits())?,
        Some(Value::Uuid(value)) => write!(out, "\"{:032x}\"", u128::from_be_bytes(value))?,
        Some(Value::String(value)) => serde_json::to_writer(out, value)?,
    }
    Ok(())
}

struct Nodes<'a> {
    rest: &'a [Node<'a>],
    keys: &'a [String],
}

/// Takes the next node, which must match one of the patterns.
macro_rules! next {
    ($nodes:expr, $($pattern:pat => $value:expr),+) => {
        match *$nodes.rest.split_off_first().context("the rows are cut short")? {
            $($pattern => Ok($value),)+
            _ => bail!("a value of the wrong type"),
        }
    };
}

impl Parser for Nodes<'_> {
    fn rows(&mut self) -> Result<usize> {
        self.length()
    }

    fn start_row(&mut self) -> Result<()> {
        next!(self, Node::Object { len, .. } => ensure!(len == self.keys.len(), "a row lacks a field"))
    }

    #[inline(always)]
    fn start_field(&mut self, column: usize) -> Result<()> {
        next!(self, Node::String(key) => ensure!(key.bytes().eq(self.keys[column].bytes()), "an unknown key"))
    }

    fn present(&mut self) -> Result<bool> {
        let absent = matches!(self.rest.first(), Some(Node::Static(StaticNode::Null)));
        self.rest = &self.rest[absent.into()..];
        Ok(!absent)
    }

    fn length(&mut self) -> Result<usize> {
        next!(self, Node::Array { len, .. } => len)
    }

    fn bool(&mut self) -> Result<bool> {
        next!(self, Node::Static(StaticNode::Bool(value)) => value)
    }

    #[inline(always)]
    fn i32(&mut self) -> Result<i32> {
        Ok(self.i64()?.try_into()?)
    }

    #[inline(always)]
    fn i64(&mut self) -> Result<i64> {
        next!(self, Node::Static(StaticNode::U64(value)) => value.try_into()?, Node::Static(StaticNode::I64(value)) => value)
    }

    fn f32(&mut self) -> Result<f32> {
        next!(self, Node::Static(StaticNode::F64(value)) => value as f32,
            Node::String(bits) => f32::from_bits(u32::from_str_radix(bits, 16)?))
    }

    fn f64(&mut self) -> Result<f64> {
        next!(self, Node::Static(StaticNode::F64(value)) => value,
            Node::String(bits) => f64::from_bits(u64::from_str_radix(bits, 16)?))
    }

    fn uuid(&mut self) -> Result<Uuid> {
        Ok(Uuid(u128::from_str_radix(self.str()?, 16)?.to_be_bytes()))
    }

    fn str(&mut self) -> Result<&str> {
        next!(self, Node::String(string) => string)
    }
}
