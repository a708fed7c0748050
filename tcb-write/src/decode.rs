//! From an open file back to owned tables, whole or a batch of rows at a time.

use std::sync::Arc;

use tcb_core::{Cursor, Dictionary, ErrorKind, File, Plan, Result, Strings};

use crate::{Column, ColumnType, Element, Table, Values};

impl Table {
    /// Decodes every column of `file`. What stands under absent rows and elements is kept.
    pub fn decode(file: &File<'_>) -> Result<Self> {
        let columns = file.columns().map(|column| Column::decode(&column));
        Ok(Self::new(file.rows(), columns.collect::<Result<_>>()?))
    }
}

impl Column {
    /// Decodes one column whole.
    pub fn decode(column: &tcb_core::Column<'_>) -> Result<Self> {
        Batches::new(&measure(column)?)?.read(column.rows())
    }
}

/// [`tcb_core::Column::measure`], with its scratch from the heap.
pub fn measure<'f>(column: &tcb_core::Column<'f>) -> Result<Plan<'f>> {
    let (mut measuring, mut scratch) = (column.measuring()?, Vec::new());
    loop {
        match measuring.finish(&mut scratch) {
            Err(error) if error.kind() == ErrorKind::ScratchTooSmall => {
                scratch.resize(error.expected() as usize, 0);
            }
            outcome => return outcome,
        }
    }
}

/// Decodes all of a column and keeps nothing. Its memory is the dictionary's, however many rows there are.
pub fn verify(plan: &Plan<'_>) -> Result<()> {
    fn drain<T: Copy + Default>(mut read: impl FnMut(&mut [T]) -> Result<usize>) -> Result<()> {
        let mut batch = [T::default(); 1024];
        while read(&mut batch)? == batch.len() {}
        Ok(())
    }
    let mut cursor = plan.cursor();
    drain(|batch| cursor.read_presence(batch))?;
    drain(|batch| cursor.read_element_presence(batch))?;
    drain(|batch| cursor.read_lengths(batch))?;
    match plan.column_type().element {
        Element::Bool => drain::<bool>(|batch| cursor.read(batch)),
        Element::F32 | Element::F64 => drain::<f64>(|batch| cursor.read(batch)),
        Element::Uuid => drain::<tcb_core::Uuid>(|batch| cursor.read(batch)),
        Element::String => with_dictionary(plan, |dictionary| {
            let mut cursor = plan.cursor();
            drain::<&str>(|batch| cursor.read_strs(dictionary, batch))
        }),
        _ => drain::<i64>(|batch| cursor.read(batch)),
    }
}

/// The bytes of all of a column's strings, with each repeat counted. It is 0 for other elements.
pub fn text_bytes(plan: &Plan<'_>) -> Result<u64> {
    if plan.column_type().element != Element::String {
        return Ok(0);
    }
    with_dictionary(plan, |dictionary| {
        let (mut cursor, mut batch, mut bytes) = (plan.cursor(), [""; 1024], 0);
        while let count @ 1.. = cursor.read_strs(dictionary, &mut batch)? {
            bytes += batch[..count].iter().map(|text| text.len() as u64).sum::<u64>();
        }
        Ok(bytes)
    })
}

/// The dictionary is empty for RAW strings, which are read straight from the file.
fn with_dictionary<T>(plan: &Plan<'_>, use_it: impl FnOnce(&Dictionary<'_>) -> Result<T>) -> Result<T> {
    let needs = plan.needs(Strings::Streamed);
    let mut memory = vec![0; needs.text];
    let dictionary = plan.dictionary(Strings::Streamed, &mut memory, &mut vec![0; needs.scratch])?;
    use_it(&dictionary)
}

/// Decodes a column as owned batches of rows.
#[derive(Debug)]
pub struct Batches<'f> {
    tag: u32,
    column_type: ColumnType,
    rows_left: usize,
    cursor: Cursor<'f>,
    entries: Vec<Arc<str>>,
}

impl<'f> Batches<'f> {
    /// Starts at the first row of a [measured](measure) column.
    pub fn new(plan: &Plan<'f>) -> Result<Self> {
        Ok(Self {
            tag: plan.column().tag(),
            column_type: plan.column_type(),
            rows_left: plan.column().rows(),
            cursor: plan.cursor(),
            entries: with_dictionary(plan, |dictionary| Ok(dictionary.iter().map(Arc::from).collect()))?,
        })
    }

    /// The next `rows` rows, or all that are left.
    pub fn read(&mut self, rows: usize) -> Result<Column> {
        let rows = rows.min(self.rows_left);
        self.rows_left -= rows;
        let (of, cursor) = (self.column_type, &mut self.cursor);
        let presence = of.nullable.then(|| take(rows, |out| cursor.read_presence(out))).transpose()?;
        let lengths = of.array.then(|| take(rows, |out| cursor.read_lengths(out))).transpose()?;
        let count = lengths.as_ref().map_or(rows, |all| all.iter().map(|&length| length as usize).sum());
        let holes = of.element_nullable.then(|| take(count, |out| cursor.read_element_presence(out)));
        let element_presence = holes.transpose()?;
        Ok(Column { presence, lengths, element_presence, ..Column::new(self.tag, self.values(count)?) })
    }

    fn values(&mut self, count: usize) -> Result<Values> {
        let cursor = &mut self.cursor;
        let mut values = Values::new(self.column_type.element);
        match &mut values {
            Values::Varint(values) | Values::I32(values) => *values = take(count, |out| cursor.read(out))?,
            Values::Bool(values) => *values = take(count, |out| cursor.read(out))?,
            Values::I64(values) => *values = take(count, |out| cursor.read(out))?,
            Values::F32(values) => *values = take(count, |out| cursor.read(out))?,
            Values::F64(values) => *values = take(count, |out| cursor.read(out))?,
            Values::Uuid(values) => {
                values
                    .extend(take::<tcb_core::Uuid>(count, |out| cursor.read(out))?.iter().map(|uuid| uuid.0));
            }
            Values::String(values) if self.entries.is_empty() => {
                let views = take::<&str>(count, |out| cursor.read_strs(&Dictionary::default(), out))?;
                values.extend(views.into_iter().map(Arc::from));
            }
            Values::String(values) => {
                let codes = take::<u32>(count, |out| cursor.read(out))?;
                values.extend(codes.into_iter().map(|code| self.entries[code as usize].clone()));
            }
        }
        Ok(values)
    }
}

fn take<T: Clone + Default>(count: usize, read: impl FnOnce(&mut [T]) -> Result<usize>) -> Result<Vec<T>> {
    let mut items = vec![T::default(); count];
    read(&mut items)?;
    Ok(items)
}
