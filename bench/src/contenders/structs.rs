//! What the row-by-row formats parse into: an array of structs, with pools for text and elements.
//!
//! The buffers are reused, and strings and arrays are 32-bit spans of the pools, so a load never allocates.
//! A field or element that may be absent starts with a byte that says whether it is present.

use anyhow::Result;
use bytemuck::{Pod, bytes_of, pod_read_unaligned};
use tcb_core::Uuid;
use tcb_write::{ColumnType, Element, Table};

use crate::sink::{Array, Content, Sink, by_blocks, feed_all};

/// A format's values, in the order of the file.
pub trait Parser {
    fn rows(&mut self) -> Result<usize>;
    fn start_row(&mut self) -> Result<()>;
    fn start_field(&mut self, column: usize) -> Result<()>;
    fn present(&mut self) -> Result<bool>;
    fn length(&mut self) -> Result<usize>;
    fn bool(&mut self) -> Result<bool>;
    fn i32(&mut self) -> Result<i32>;
    fn i64(&mut self) -> Result<i64>;
    fn f32(&mut self) -> Result<f32>;
    fn f64(&mut self) -> Result<f64>;
    fn uuid(&mut self) -> Result<Uuid>;
    fn str(&mut self) -> Result<&str>;
}

type Span = [u32; 2];

pub struct Structs {
    /// Each with its offset in a row.
    fields: Vec<(ColumnType, usize)>,
    stride: usize,
    count: usize,
    rows: Vec<u8>,
    elements: Vec<u8>,
    text: String,
}

fn size(element: Element) -> usize {
    match element {
        Element::Varint => 4,
        _ => element.raw_size().unwrap_or(size_of::<Span>()),
    }
}

impl Structs {
    pub fn new(table: &Table) -> Self {
        let mut stride = 0;
        let fields = table.columns.iter().map(|column| {
            let (of, offset) = (column.column_type(), stride);
            stride += usize::from(of.nullable) + if of.array { size_of::<Span>() } else { size(of.element) };
            (of, offset)
        });
        let fields = fields.collect();
        Self { fields, stride, count: 0, rows: Vec::new(), elements: Vec::new(), text: String::new() }
    }

    pub fn bytes(&self) -> usize {
        self.rows.len() + self.elements.len() + self.text.len()
    }

    pub fn fill(&mut self, parser: &mut impl Parser) -> Result<()> {
        let Self { fields, stride, count, rows, elements, text } = self;
        *count = parser.rows()?;
        rows.resize(*count * *stride, 0);
        elements.clear();
        text.clear();
        for row in rows.chunks_exact_mut((*stride).max(1)) {
            parser.start_row()?;
            for (column, &(of, offset)) in fields.iter().enumerate() {
                parser.start_field(column)?;
                let Some(field) = mark(parser, of.nullable, &mut row[offset..])? else { continue };
                if !of.array {
                    parse(parser, of.element, field, text)?;
                    continue;
                }
                let (first, length) = (elements.len(), parser.length()?);
                let step = usize::from(of.element_nullable) + size(of.element);
                put(field, [first as u32, length as u32]);
                elements.resize(first + length * step, 0);
                for element in elements[first..].chunks_exact_mut(step) {
                    if let Some(element) = mark(parser, of.element_nullable, element)? {
                        parse(parser, of.element, element, text)?;
                    }
                }
            }
        }
        Ok(())
    }

    pub fn read(&self, columns: &mut [impl Sink]) {
        by_blocks(self.count, columns, |column, block, sink| {
            let (of, offset) = self.fields[column];
            let fields = block.map(|row| &self.rows[row * self.stride + offset..]);
            match of.element {
                Element::Bool => self.read_as(of, fields, |byte: u8| byte != 0, sink),
                Element::Varint | Element::I32 => self.read_as(of, fields, |value: i32| value, sink),
                Element::I64 => self.read_as(of, fields, |value: i64| value, sink),
                Element::F32 => self.read_as(of, fields, |value: f32| value, sink),
                Element::F64 => self.read_as(of, fields, |value: f64| value, sink),
                Element::Uuid => self.read_as(of, fields, |value: Uuid| value, sink),
                _ => self.read_as(
                    of,
                    fields,
                    |[start, end]: Span| &self.text[start as usize..end as usize],
                    sink,
                ),
            }
        });
    }

    fn read_as<'a, P: Pod, T: Content>(
        &'a self,
        of: ColumnType,
        fields: impl Iterator<Item = &'a [u8]>,
        convert: impl Fn(P) -> T,
        sink: &mut impl Sink,
    ) {
        let value = |bytes| convert(get(bytes));
        let step = usize::from(of.element_nullable) + size_of::<P>();
        let array = |bytes| {
            let [first, length]: Span = get(bytes);
            let elements = self.elements[first as usize..].chunks_exact(step).take(length as usize);
            Array(elements.map(|element| marked(of.element_nullable, element).map(value)))
        };
        match (of.array, of.nullable) {
            (false, false) => feed_all(sink, fields.map(value)),
            (false, true) => feed_all(sink, fields.map(|field| marked(true, field).map(value))),
            (true, _) => feed_all(sink, fields.map(|field| marked(of.nullable, field).map(array))),
        }
    }
}

/// Parses and stores the presence byte if there is one, and returns the place of a value that follows.
#[inline(always)]
fn mark<'o>(parser: &mut impl Parser, optional: bool, out: &'o mut [u8]) -> Result<Option<&'o mut [u8]>> {
    if !optional {
        return Ok(Some(out));
    }
    out[0] = parser.present()?.into();
    Ok((out[0] != 0).then(|| &mut out[1..]))
}

fn marked(optional: bool, bytes: &[u8]) -> Option<&[u8]> {
    if optional { (bytes[0] != 0).then(|| &bytes[1..]) } else { Some(bytes) }
}

#[inline(always)]
fn parse(parser: &mut impl Parser, element: Element, out: &mut [u8], text: &mut String) -> Result<()> {
    match element {
        Element::Bool => put(out, u8::from(parser.bool()?)),
        Element::Varint | Element::I32 => put(out, parser.i32()?),
        Element::I64 => put(out, parser.i64()?),
        Element::F32 => put(out, parser.f32()?),
        Element::F64 => put(out, parser.f64()?),
        Element::Uuid => put(out, parser.uuid()?),
        _ => {
            let start = text.len();
            text.push_str(parser.str()?);
            put(out, [start as u32, text.len() as u32]);
        }
    }
    Ok(())
}

fn put<P: Pod>(out: &mut [u8], value: P) {
    out[..size_of::<P>()].copy_from_slice(bytes_of(&value));
}

fn get<P: Pod>(bytes: &[u8]) -> P {
    pod_read_unaligned(&bytes[..size_of::<P>()])
}
