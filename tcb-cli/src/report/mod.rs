//! Where the bytes of a set of tables go, and what else they could have been.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;
use serde::Serialize;

mod column;
pub mod html;
mod sheet;
pub mod terminal;
mod treemap;

pub use column::{ColumnReport, Sorted};
pub use sheet::csv;

use crate::table_file::TableFile;

/// Tables, encodings and each table's columns stand largest first.
#[derive(Debug, Serialize)]
pub struct Report {
    bytes: u64,
    tables: Vec<TableReport>,
    encodings: Vec<EncodingReport>,
}

/// One file.
#[derive(Debug, Serialize)]
pub struct TableReport {
    name: String,
    path: String,
    rows: usize,
    bytes: u64,
    /// The header and the descriptors: all that is not a column's block.
    header_bytes: u64,
    columns: Vec<ColumnReport>,
    #[serde(skip_serializing_if = "Option::is_none")]
    sorted: Option<SortedTable>,
}

#[derive(Debug, Serialize)]
struct SortedTable {
    by: Vec<String>,
    /// The sum of the columns' changes.
    change: i64,
}

#[derive(Debug, Serialize)]
struct EncodingReport {
    encoding: &'static str,
    columns: usize,
    bytes: u64,
}

impl Report {
    /// Orders the tables and adds them up.
    pub fn new(mut tables: Vec<TableReport>) -> Self {
        tables.sort_by_key(|table| Reverse(table.bytes));
        let mut encodings = BTreeMap::new();
        for column in tables.iter().flat_map(|table| &table.columns) {
            let encoding = column.value_encoding;
            let sum = encodings.entry(encoding).or_insert(EncodingReport { encoding, columns: 0, bytes: 0 });
            sum.columns += 1;
            sum.bytes += column.bytes;
        }
        let mut encodings: Vec<_> = encodings.into_values().collect();
        encodings.sort_by_key(|sum| Reverse(sum.bytes));
        Self { bytes: tables.iter().map(|table| table.bytes).sum(), tables, encodings }
    }

    fn header_bytes(&self) -> u64 {
        self.tables.iter().map(|table| table.header_bytes).sum()
    }
}

impl TableReport {
    /// Measures every column as it is and, if `sort_by` has tags, in the order of those columns.
    pub fn new(path: &Path, file: &TableFile<'_>, sort_by: &[u32]) -> Result<Self> {
        let (plans, open) = (file.verify()?, file.open()?);
        let mut data = tcb_write::Table::decode(&open).map_err(|error| file.explain(error))?;
        let columns = plans.iter().zip(&data.columns).map(|(plan, data)| ColumnReport::new(file, plan, data));
        let mut columns = columns.collect::<Result<Vec<_>>>()?;
        let mut sorted = None;
        if !sort_by.is_empty() {
            data.sort_by(sort_by)?;
            let changes = columns.iter_mut().zip(&data.columns).map(|(column, data)| column.add_sorted(data));
            let by = sort_by.iter().map(|&tag| file.column_name(tag)).collect();
            sorted = Some(SortedTable { by, change: changes.sum::<Result<_>>()? });
        }
        columns.sort_by_key(|column| Reverse(column.bytes));
        let bytes = open.bytes().len() as u64;
        let header_bytes = bytes - columns.iter().map(|column| column.bytes).sum::<u64>();
        let (name, path) = (file.name.clone(), path.display().to_string());
        Ok(Self { name, path, rows: open.rows(), bytes, header_bytes, columns, sorted })
    }

    /// `Sorted by status, the table would take 1,000 bytes (-24).`
    fn sorted_in_words(&self) -> Option<String> {
        let SortedTable { by, change } = self.sorted.as_ref()?;
        let bytes = crate::text::grouped(self.bytes.saturating_add_signed(*change));
        Some(format!(
            "Sorted by {}, the table would take {bytes} bytes ({}).",
            by.join(", "),
            signed(*change)
        ))
    }
}

fn share(part: u64, whole: u64) -> String {
    format!("{:.1}%", part as f64 * 100.0 / whole.max(1) as f64)
}

fn signed(change: i64) -> String {
    let sign = ["-", "", "+"][(change.signum() + 1) as usize];
    format!("{sign}{}", crate::text::grouped(change.unsigned_abs()))
}
