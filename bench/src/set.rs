//! The tables that are measured together, both as files and as plain values.

use std::fs;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use tcb_core::{Cursor, File, Plan, Strings, Uuid, Value};
use tcb_write::{Column, Element, Table, Values};

pub struct Set {
    pub name: String,
    pub sources: Vec<Source>,
}

#[derive(Clone)]
pub struct Source {
    pub name: String,
    pub file: Vec<u8>,
    pub table: Table,
}

impl Set {
    /// Every `.tcb` file in `folder`.
    pub fn read(folder: &Path) -> Result<Self> {
        let entries = fs::read_dir(folder).with_context(|| format!("cannot list {}", folder.display()))?;
        let mut paths = entries.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
        paths.retain(|path| path.extension().is_some_and(|extension| extension == "tcb"));
        paths.sort();
        ensure!(!paths.is_empty(), "{} has no .tcb files", folder.display());
        let sources = paths.iter().map(|path| Source::read(path).with_context(|| path.display().to_string()));
        Ok(Self { name: stem(&folder.canonicalize()?), sources: sources.collect::<Result<_>>()? })
    }

    pub fn rows(&self) -> usize {
        self.sources.iter().map(|source| source.table.rows).sum()
    }
}

impl Source {
    pub fn encode(name: impl Into<String>, rows: usize, columns: Vec<Column>) -> Result<Self> {
        let table = Table::new(rows, columns);
        Ok(Self { name: name.into(), file: table.encode()?, table })
    }

    fn read(path: &Path) -> Result<Self> {
        let bytes = fs::read(path)?;
        let file = File::open(&bytes)?;
        let columns = file.columns().map(|column| decode(&column)).collect::<Result<_>>()?;
        Ok(Self { name: stem(path), table: Table::new(file.rows(), columns), file: bytes })
    }
}

fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

/// Goes through the column API, so that the loader is checked against something other than itself.
fn decode(column: &tcb_core::Column) -> Result<Column> {
    let plan = &column.measure(&mut vec![0; 8 * column.block().len() + 64])?;
    let (of, rows) = (plan.column_type(), column.rows());
    let values = match of.element {
        Element::Varint => Values::Varint(values(plan)?),
        Element::Bool => Values::Bool(values(plan)?),
        Element::I32 => Values::I32(values(plan)?),
        Element::I64 => Values::I64(values(plan)?),
        Element::F32 => Values::F32(values(plan)?),
        Element::F64 => Values::F64(values(plan)?),
        Element::Uuid => Values::Uuid(values::<Uuid>(plan)?.into_iter().map(|uuid| uuid.0).collect()),
        _ => Values::String(strings(plan)?),
    };
    let elements = values.len();
    let mut decoded = Column::new(column.tag(), values);
    decoded.lengths = of.array.then(|| read(plan, rows, Cursor::read_lengths)).transpose()?;
    decoded.presence = of.nullable.then(|| read(plan, rows, Cursor::read_presence)).transpose()?;
    decoded.element_presence =
        of.element_nullable.then(|| read(plan, elements, Cursor::read_element_presence)).transpose()?;
    Ok(decoded)
}

fn read<'f, T: Clone + Default>(
    plan: &Plan<'f>,
    count: usize,
    stream: fn(&mut Cursor<'f>, &mut [T]) -> tcb_core::Result<usize>,
) -> Result<Vec<T>> {
    let mut all = vec![T::default(); count];
    stream(&mut plan.cursor(), &mut all)?;
    Ok(all)
}

fn values<T: Value>(plan: &Plan) -> Result<Vec<T>> {
    read(plan, plan.cursor().values_left(), Cursor::read)
}

fn strings(plan: &Plan) -> Result<Vec<Arc<str>>> {
    let needs = plan.needs(Strings::Copied);
    let mut text = vec![0; needs.text];
    let dictionary = plan.dictionary(Strings::Copied, &mut text, &mut vec![0; needs.scratch])?;
    let mut strings = vec![Arc::from(""); needs.values];
    plan.decode_strs(&dictionary, &mut strings)?;
    Ok(strings)
}
