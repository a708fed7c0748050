//! The report as rows of cells: for people in a terminal or a page, and as CSV for a spreadsheet.

use anyhow::Result;

use super::{ColumnReport, Report, TableReport, share, signed};
use crate::text::Align::{self, Left, Right};
use crate::text::{for_spreadsheet, grouped};

pub(super) const CSV_HEADINGS: &str = "table tag column type encoding bytes bitmap_bytes values distinct runs \
    rle_break_even_runs packed_code_bytes most_common most_common_count sorted_bytes";

/// Headings and the rows under them.
pub(super) struct Sheet {
    pub headings: Vec<(&'static str, Align)>,
    pub rows: Vec<Vec<String>>,
}

pub(super) fn tables(report: &Report) -> Sheet {
    let row = |table: &TableReport| {
        let numbers = [table.rows as u64, table.columns.len() as u64, table.bytes].map(grouped);
        [table.name.clone()].into_iter().chain(numbers).chain([share(table.bytes, report.bytes)]).collect()
    };
    Sheet {
        headings: vec![
            ("table", Left),
            ("rows", Right),
            ("columns", Right),
            ("bytes", Right),
            ("share", Right),
        ],
        rows: report.tables.iter().map(row).collect(),
    }
}

pub(super) fn encodings(report: &Report) -> Sheet {
    let row =
        |name: &str, columns, bytes| vec![name.into(), columns, grouped(bytes), share(bytes, report.bytes)];
    let rows = report.encodings.iter().map(|sum| row(sum.encoding, grouped(sum.columns as u64), sum.bytes));
    Sheet {
        headings: vec![("encoding", Left), ("columns", Right), ("bytes", Right), ("share", Right)],
        rows: rows.chain([row("(headers)", String::new(), report.header_bytes())]).collect(),
    }
}

pub(super) fn columns(table: &TableReport) -> Sheet {
    let row = |column: &ColumnReport| {
        vec![
            column.name.clone(),
            column.spelling.clone(),
            column.encoding.clone(),
            grouped(column.bytes),
            share(column.bytes, table.bytes),
            grouped(column.distinct),
            grouped(column.runs),
            column.rle_break_even_runs.map(grouped).unwrap_or_default(),
            grouped(column.packed_code_bytes),
            column.most_common_in_words(),
        ]
    };
    let names = ["column", "type", "encoding"].map(|heading| (heading, Left));
    let numbers =
        ["bytes", "share", "distinct", "runs", "RLE pays below", "packed codes"].map(|h| (h, Right));
    Sheet {
        headings: [&names[..], &numbers, &[("most common", Left)]].concat(),
        rows: table.columns.iter().map(row).collect(),
    }
}

pub(super) fn candidates(table: &TableReport) -> Sheet {
    let row = |column: &ColumnReport| {
        vec![column.name.clone(), grouped(column.bitmap_bytes), column.candidates_in_words()]
    };
    Sheet {
        headings: vec![("column", Left), ("bitmaps", Right), ("candidates, each with the bitmaps", Left)],
        rows: table.columns.iter().map(row).collect(),
    }
}

/// The greatest gain first.
pub(super) fn sorted(table: &TableReport) -> Sheet {
    let mut columns: Vec<_> =
        table.columns.iter().filter_map(|each| Some((each, each.sorted.as_ref()?))).collect();
    columns.sort_by_key(|(_, sorted)| sorted.change);
    let rows = columns.into_iter().map(|(column, sorted)| {
        let [before, after, runs] = [column.candidates[0].bytes, sorted.bytes, sorted.runs].map(grouped);
        vec![column.name.clone(), before, after, signed(sorted.change), runs, sorted.encoding.clone()]
    });
    let numbers = ["bytes", "sorted", "change", "runs"].map(|heading| (heading, Right));
    Sheet {
        headings: [&[("column", Left)], &numbers[..], &[("encoding", Left)]].concat(),
        rows: rows.collect(),
    }
}

/// A line a column.
pub fn csv(report: &Report) -> Result<Vec<u8>> {
    let mut out = csv::Writer::from_writer(Vec::new());
    out.write_record(CSV_HEADINGS.split(' '))?;
    for (table, column) in report.tables.iter().flat_map(|t| t.columns.iter().map(move |column| (t, column)))
    {
        let text = |text: &str| for_spreadsheet(text).into_owned();
        let number = |number: Option<u64>| number.map(|number| number.to_string()).unwrap_or_default();
        let common = column.most_common.as_ref();
        let counts =
            [column.bytes, column.bitmap_bytes, column.values, column.distinct, column.runs].map(Some);
        let cells = [text(&table.name), column.tag.to_string()]
            .into_iter()
            .chain([&column.name, &column.spelling, &column.encoding].map(|cell| text(cell)))
            .chain(counts.map(number))
            .chain([column.rle_break_even_runs, Some(column.packed_code_bytes)].map(number))
            .chain([common.map(|common| text(&common.value)).unwrap_or_default()])
            .chain([common.map(|common| common.count), column.sorted.as_ref().map(|s| s.bytes)].map(number));
        out.write_record(cells)?;
    }
    Ok(out.into_inner()?)
}
