//! The format that an engine writes for itself: each row's fields in order, little endian, behind zstd.

use anyhow::{Context, Result, ensure};
use bytemuck::Pod;
use tcb_core::Uuid;
use tcb_write::{Cell, Table, Value};
use zstd::bulk::Decompressor;

use super::Format;
use super::structs::{Parser, Structs};
use crate::set::Source;
use crate::sink::Sink;

const LEVEL: i32 = 15;

pub struct ZstdRows {
    files: Vec<(Vec<u8>, Structs)>,
    decompressor: Decompressor<'static>,
    plain: Vec<u8>,
}

impl ZstdRows {
    pub fn new(sources: &[Source]) -> Result<Self> {
        let (mut files, mut longest) = (Vec::new(), 0);
        for Source { table, .. } in sources {
            let plain = write(table);
            longest = plain.len().max(longest);
            files.push((zstd::bulk::compress(&plain, LEVEL)?, Structs::new(table)));
        }
        Ok(Self { files, decompressor: Decompressor::new()?, plain: Vec::with_capacity(longest) })
    }
}

impl Format for ZstdRows {
    type Loaded<'a> = &'a Structs;

    fn file_bytes(&self) -> usize {
        self.files.iter().map(|(file, _)| file.len()).sum()
    }

    fn load<'a>(&'a mut self, tables: &mut Vec<&'a Structs>) -> Result<()> {
        for (file, structs) in &mut self.files {
            self.decompressor.decompress_to_buffer(file, &mut self.plain)?;
            let mut rest = Rest(&self.plain);
            structs.fill(&mut rest)?;
            ensure!(rest.0.is_empty(), "bytes after the last row");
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

fn write(table: &Table) -> Vec<u8> {
    let mut out = (table.rows as u32).to_le_bytes().to_vec();
    let mut columns: Vec<_> =
        table.columns.iter().map(|column| (column.column_type(), column.cells())).collect();
    for _ in 0..table.rows {
        for (of, cell) in columns.iter_mut().filter_map(|(of, cells)| Some((of, cells.next()?))) {
            out.extend(of.nullable.then_some(u8::from(cell != Cell::Absent)));
            match cell {
                Cell::Absent => {}
                Cell::One(value) => write_value(&mut out, value),
                Cell::Many(elements) => {
                    out.extend((elements.iter().len() as u32).to_le_bytes());
                    for element in elements.iter() {
                        out.extend(of.element_nullable.then_some(u8::from(element.is_some())));
                        element.into_iter().for_each(|value| write_value(&mut out, value));
                    }
                }
            }
        }
    }
    out
}

fn write_value(out: &mut Vec<u8>, value: Value) {
    match value {
        Value::Bool(value) => out.push(value.into()),
        Value::I32(value) => out.extend(value.to_le_bytes()),
        Value::I64(value) => out.extend(value.to_le_bytes()),
        Value::F32(value) => out.extend(value.to_le_bytes()),
        Value::F64(value) => out.extend(value.to_le_bytes()),
        Value::Uuid(value) => out.extend(value),
        Value::String(value) => {
            out.extend((value.len() as u32).to_le_bytes());
            out.extend(value.as_bytes());
        }
    }
}

struct Rest<'a>(&'a [u8]);

impl<'a> Rest<'a> {
    #[inline(always)]
    fn bytes(&mut self, count: usize) -> Result<&'a [u8]> {
        self.0.split_off(..count).context("the rows are cut short")
    }

    #[inline(always)]
    fn take<P: Pod>(&mut self) -> Result<P> {
        self.bytes(size_of::<P>()).map(bytemuck::pod_read_unaligned)
    }
}

impl Parser for Rest<'_> {
    fn rows(&mut self) -> Result<usize> {
        self.length()
    }

    fn start_row(&mut self) -> Result<()> {
        Ok(())
    }

    fn start_field(&mut self, _: usize) -> Result<()> {
        Ok(())
    }

    fn present(&mut self) -> Result<bool> {
        self.bool()
    }

    fn length(&mut self) -> Result<usize> {
        Ok(self.take::<u32>()? as usize)
    }

    fn bool(&mut self) -> Result<bool> {
        Ok(self.take::<u8>()? != 0)
    }

    fn i32(&mut self) -> Result<i32> {
        self.take()
    }

    fn i64(&mut self) -> Result<i64> {
        self.take()
    }

    fn f32(&mut self) -> Result<f32> {
        self.take()
    }

    fn f64(&mut self) -> Result<f64> {
        self.take()
    }

    fn uuid(&mut self) -> Result<Uuid> {
        self.take()
    }

    fn str(&mut self) -> Result<&str> {
        let length = self.length()?;
        Ok(std::str::from_utf8(self.bytes(length)?)?)
    }
}
