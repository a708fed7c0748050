//! Where the bytes of a set of tables go, and what else they could have been.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;
use serde::Serialize;
use tcb_core::Plan;
use tcb_write::{Column, Table};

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
        // A column at a time: a few bytes each can stand for more than fits in memory together.
        let decode = |plan: &Plan<'_>| Column::decode(plan.column()).map_err(|error| file.explain(error));
        let keys = plans.iter().filter(|plan| sort_by.contains(&plan.column().tag())).map(decode);
        let keys = Table::new(open.rows(), keys.collect::<Result<_>>()?);
        let order = (!sort_by.is_empty()).then(move || keys.order_by(sort_by)).transpose()?;
        let (mut columns, mut change) = (Vec::new(), 0);
        for plan in &plans {
            let mut data = decode(plan)?;
            let mut column = ColumnReport::new(file, plan, &data)?;
            if let Some(order) = &order {
                data.reorder(order);
                change += column.add_sorted(&data)?;
            }
            columns.push(column);
        }
        let by = sort_by.iter().map(|&tag| file.column_name(tag)).collect();
        let sorted = order.map(|_| SortedTable { by, change });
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

/// Whether a file that begins with `start` is a report, in any format.
pub fn is_report(start: &str) -> bool {
    let first = start.lines().next().unwrap_or_default();
    let words: Vec<_> = first.split(' ').collect();
    let keys = start.lines().filter_map(|line| line.trim().strip_prefix('"')?.split('"').next());
    let is_text = first.ends_with(" of them header") || matches!(words[..], [_, "bytes", "in", _, "tables"]);
    let is_json = first == "{" && keys.take(4).eq(["bytes", "tables", "name", "path"]);
    let is_page = first.starts_with("<!DOCTYPE html>") && first.contains("<title>tcb report: ");
    is_text || is_json || is_page || first.split(',').eq(sheet::CSV_HEADINGS.split(' '))
}

fn share(part: u64, whole: u64) -> String {
    format!("{:.1}%", part as f64 * 100.0 / whole.max(1) as f64)
}

fn signed(change: i64) -> String {
    let sign = ["-", "", "+"][(change.signum() + 1) as usize];
    format!("{sign}{}", crate::text::grouped(change.unsigned_abs()))
}
