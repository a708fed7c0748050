//! Uncompressed Parquet, read into Arrow columns by the `parquet` crate.

mod arrow;

use std::sync::Arc;

use anyhow::{Context, Result};
use arrow_array::{ArrayRef, RecordBatch, RecordBatchOptions};
use arrow_schema::{Field, Schema, SchemaRef};
use bytes::Bytes;
use parquet::arrow::ArrowWriter;
use parquet::arrow::arrow_reader::{ArrowReaderOptions, ParquetRecordBatchReaderBuilder};
use parquet::arrow::arrow_writer::ArrowWriterOptions;
use parquet::basic::Encoding;
use parquet::file::properties::{EnabledStatistics, WriterProperties, WriterPropertiesBuilder};
use parquet::schema::types::ColumnPath;
use tcb_write::{Column, Element, Table};

use self::arrow::Text;
use super::Format;
use crate::cost;
use crate::set::Source;
use crate::sink::Sink;

pub struct Parquet(Vec<File>);

/// How many batches a table is read in.
#[derive(Clone, Copy, PartialEq)]
pub enum Batches {
    One,
    Fastest,
}

impl Parquet {
    /// Times every way to store each column, and keeps the fastest.
    pub fn fastest(sources: &[Source], batches: Batches) -> Result<Self> {
        sources.iter().map(|source| File::fastest(&source.table, batches)).collect::<Result<_>>().map(Self)
    }

    /// Loads each table as it is asked for.
    pub fn tables(&self) -> impl Iterator<Item = Result<(&Bytes, Vec<RecordBatch>)>> {
        self.0.iter().map(|file| Ok((&file.bytes, file.load()?)))
    }

    /// The writer's own settings, read in one batch.
    pub fn by_default(sources: &[Source]) -> Result<Self> {
        let files = sources.iter().map(|Source { table, .. }| {
            let columns: Vec<_> =
                table.columns.iter().map(|column| (column, arrow::array(column, Text::Offsets))).collect();
            File::write(table.rows, &columns, WriterProperties::builder())
        });
        files.collect::<Result<_>>().map(Self)
    }
}

impl Format for Parquet {
    type Loaded<'a> = (&'a Bytes, Vec<RecordBatch>);

    fn file_bytes(&self) -> usize {
        self.0.iter().map(|file| file.bytes.len()).sum()
    }

    fn load<'a>(&'a mut self, tables: &mut Vec<Self::Loaded<'a>>) -> Result<()> {
        for table in self.tables() {
            tables.push(table?);
        }
        Ok(())
    }

    /// String views point into the file.
    fn held_bytes((file, _): &Self::Loaded<'_>) -> usize {
        if file.is_unique() { 0 } else { file.len() }
    }

    fn read((_, batches): &Self::Loaded<'_>, columns: &mut [impl Sink]) {
        for batch in batches {
            batch.columns().iter().zip(&mut *columns).for_each(|(array, sink)| arrow::read(array, sink));
        }
    }
}

/// How one column is stored and read. With no encoding it has a dictionary.
#[derive(Clone, Copy)]
struct Setting(Option<Encoding>, Text);

impl Setting {
    fn candidates(element: Element) -> Vec<Self> {
        use Encoding::*;
        let (encodings, texts): (&[_], &[_]) = match element {
            Element::Bool => (&[Some(PLAIN), Some(RLE)], &[Text::Offsets]),
            Element::Varint | Element::I32 | Element::I64 => {
                (&[Some(PLAIN), None, Some(DELTA_BINARY_PACKED), Some(BYTE_STREAM_SPLIT)], &[Text::Offsets])
            }
            Element::F32 | Element::F64 => {
                (&[Some(PLAIN), None, Some(BYTE_STREAM_SPLIT), Some(ALP)], &[Text::Offsets])
            }
            Element::String => (
                &[Some(PLAIN), None, Some(DELTA_LENGTH_BYTE_ARRAY), Some(DELTA_BYTE_ARRAY)],
                &[Text::Offsets, Text::Views, Text::Codes],
            ),
            _ => (&[Some(PLAIN), None], &[Text::Offsets]),
        };
        let all = encodings.iter().flat_map(|&encoding| texts.iter().map(move |&text| Self(encoding, text)));
        // Codes without a dictionary in the file would have the reader build one.
        all.filter(|setting| !matches!(setting, Self(Some(_), Text::Codes))).collect()
    }
}

#[derive(Clone)]
struct File {
    bytes: Bytes,
    /// The types to read as, where they differ from those that the reader would pick.
    schema: Option<SchemaRef>,
    batch_size: usize,
}

impl File {
    fn fastest(table: &Table, batches: Batches) -> Result<Self> {
        let settings = table.columns.iter().map(|column| {
            let candidates = Setting::candidates(column.values.element());
            let files = candidates.iter().map(|&setting| Self::lean(table.rows, &[(column, setting)]));
            Ok((column, candidates[quickest(&files.collect::<Result<Vec<_>>>()?)?]))
        });
        let whole = Self::lean(table.rows, &settings.collect::<Result<Vec<_>>>()?)?;
        if batches == Batches::One {
            return Ok(whole);
        }
        let sizes = [4096, 32768].into_iter().filter(|&size| size < table.rows).chain([whole.batch_size]);
        let mut files: Vec<_> = sizes.map(|batch_size| Self { batch_size, ..whole.clone() }).collect();
        Ok(files.swap_remove(quickest(&files)?))
    }

    /// One row group, one page a column, and no statistics or indexes for the reader to step over.
    fn lean(rows: usize, columns: &[(&Column, Setting)]) -> Result<Self> {
        let mut properties = WriterProperties::builder()
            .set_statistics_enabled(EnabledStatistics::None)
            .set_offset_index_disabled(true)
            .set_max_row_group_row_count(None)
            .set_data_page_row_count_limit(usize::MAX)
            .set_data_page_size_limit(1 << 30)
            .set_dictionary_page_size_limit(1 << 30);
        for (column, Setting(encoding, _)) in columns {
            let mut path = ColumnPath::from(column.tag.to_string());
            if column.lengths.is_some() {
                path.append(vec!["list".into(), Field::LIST_FIELD_DEFAULT_NAME.into()]);
            }
            properties = properties.set_column_dictionary_enabled(path.clone(), encoding.is_none());
            if let Some(encoding) = *encoding {
                properties = properties.set_column_encoding(path, encoding);
            }
        }
        let arrays = |text: fn(Setting) -> Text| -> Vec<_> {
            columns.iter().map(|&(column, setting)| (column, arrow::array(column, text(setting)))).collect()
        };
        let file = Self::write(rows, &arrays(|_| Text::Offsets), properties)?;
        let hinted = columns.iter().any(|(_, setting)| setting.1 != Text::Offsets);
        Ok(Self { schema: hinted.then(|| schema(&arrays(|setting| setting.1))), ..file })
    }

    fn write(
        rows: usize,
        columns: &[(&Column, ArrayRef)],
        properties: WriterPropertiesBuilder,
    ) -> Result<Self> {
        let arrays = columns.iter().map(|(_, array)| array.clone()).collect();
        let counted = RecordBatchOptions::new().with_row_count(Some(rows));
        let batch = RecordBatch::try_new_with_options(schema(columns), arrays, &counted)?;
        let options =
            ArrowWriterOptions::new().with_properties(properties.build()).with_skip_arrow_metadata(true);
        let mut writer = ArrowWriter::try_new_with_options(Vec::new(), batch.schema(), options)?;
        writer.write(&batch)?;
        Ok(Self { bytes: writer.into_inner()?.into(), schema: None, batch_size: rows.max(1) })
    }

    fn load(&self) -> Result<Vec<RecordBatch>> {
        let mut options = ArrowReaderOptions::new().with_skip_arrow_metadata(true);
        if let Some(schema) = &self.schema {
            options = options.with_schema(schema.clone());
        }
        let builder = ParquetRecordBatchReaderBuilder::try_new_with_options(self.bytes.clone(), options)?;
        // Asking for a batch after the last would have the reader set up its buffers once more.
        let batches = (builder.metadata().file_metadata().num_rows() as usize).div_ceil(self.batch_size);
        Ok(builder.with_batch_size(self.batch_size).build()?.take(batches).collect::<Result<_, _>>()?)
    }
}

fn schema(columns: &[(&Column, ArrayRef)]) -> SchemaRef {
    let fields = columns.iter().map(|(column, array)| {
        Field::new(column.tag.to_string(), array.data_type().clone(), column.presence.is_some())
    });
    Arc::new(Schema::new(fields.collect::<Vec<_>>()))
}

fn quickest(files: &[File]) -> Result<usize> {
    let seconds = cost::race(files.len(), Default::default(), |runner| {
        let mut batches = None;
        cost::seconds(|| files[runner].load().map(|loaded| batches = Some(loaded)))
    })?;
    (0..files.len()).min_by(|&a, &b| seconds[a].total_cmp(&seconds[b])).context("no candidates")
}
