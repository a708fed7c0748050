//! TCB through the loader with its defaults: every column, strings copied, and a view for each string.

mod read;

use anyhow::Result;
use tcb_core::{
    Arena, ErrorKind, Field, FieldType, File, Kernels, Key, Layout, LoadOptions, Options, PointerWidth,
    Schema, Table,
};

pub use self::read::read_field;
use super::Format;
use crate::set::Source;
use crate::sink::{Sink, by_blocks};

pub struct Tcb {
    files: Vec<Described>,
    layout: Layout,
    options: Options,
    memory: Vec<u8>,
}

/// A file, and what a game would have as a constant about it.
pub struct Described {
    pub bytes: Vec<u8>,
    fields: Vec<Field<'static>>,
    keys: Vec<Key<'static>>,
    row_size: usize,
}

impl Described {
    pub fn new(source: &Source, keys: Vec<Key<'static>>) -> Self {
        let columns = source.table.columns.iter();
        let mut fields: Vec<_> = columns
            .map(|column| Field::new(column.tag, "", FieldType::of(column.column_type()), 0))
            .collect();
        Self {
            bytes: source.file.clone(),
            row_size: Field::lay_out(&mut fields, PointerWidth::NATIVE),
            fields,
            keys,
        }
    }

    pub fn schema(&self) -> Schema<'_> {
        Schema::new("", &self.fields, self.row_size).with_keys(&self.keys)
    }
}

/// Memory for an arena that the tables load into one after another.
pub fn arena_memory(files: &[Described], layout: Layout) -> Result<Vec<u8>> {
    let (mut scratch, mut resident, mut peak) = (Vec::new(), 0, 0);
    for described in files {
        let (file, schema) = (File::open(&described.bytes)?, described.schema());
        let measured = loop {
            match tcb_core::measure(&file, &schema, &mut scratch, &LoadOptions::new(layout)) {
                Err(error) if error.kind() == ErrorKind::ScratchTooSmall => {
                    scratch.resize(2 * scratch.len() + 4096, 0)
                }
                outcome => break outcome?,
            }
        };
        peak = peak.max(resident + measured.peak());
        resident += measured.resident();
    }
    Ok(vec![0; peak + Arena::ALIGN])
}

impl Tcb {
    pub fn new(sources: &[Source], layout: Layout, kernels: Kernels) -> Result<Self> {
        Self::of(sources.iter().map(|source| Described::new(source, Vec::new())).collect(), layout, kernels)
    }

    pub fn of(files: Vec<Described>, layout: Layout, kernels: Kernels) -> Result<Self> {
        let memory = arena_memory(&files, layout)?;
        let mut options = Options::default();
        options.kernels = kernels;
        Ok(Self { files, layout, options, memory })
    }

    pub fn table_count(&self) -> usize {
        self.files.len()
    }

    /// The least arena that the tables load into.
    pub fn peak_bytes(&self) -> usize {
        self.memory.len() - Arena::ALIGN
    }

    pub fn tables(&mut self) -> Result<Vec<Table<'_>>> {
        let mut tables = Vec::new();
        self.load(&mut tables)?;
        Ok(tables)
    }
}

impl Format for Tcb {
    type Loaded<'a> = Table<'a>;

    fn file_bytes(&self) -> usize {
        self.files.iter().map(|file| file.bytes.len()).sum()
    }

    fn load<'a>(&'a mut self, tables: &mut Vec<Table<'a>>) -> Result<()> {
        let mut arena = Arena::new(&mut self.memory);
        for described in &self.files {
            let file = File::open_with(&described.bytes, &self.options)?;
            tables.push(tcb_core::load(
                &file,
                &described.schema(),
                &mut arena,
                &LoadOptions::new(self.layout),
            )?);
        }
        Ok(())
    }

    fn held_bytes(table: &Table) -> usize {
        table.bytes().len()
    }

    fn read(table: &Table, columns: &mut [impl Sink]) {
        if table.layout() == Layout::Rows {
            let fields: Vec<_> = table.fields().collect();
            by_blocks(table.rows(), columns, |column, block, sink| read_field(&fields[column], block, sink));
        } else {
            table.fields().zip(columns).for_each(|(field, sink)| read_field(&field, 0..table.rows(), sink));
        }
    }
}
