//! A sheet past a limit is refused with the limit's name, and is read once that is raised.

use std::io::{Cursor, Write};

use rust_xlsxwriter::Workbook;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::sheet_cases::Case;

fn ods(rows: &str) -> Case {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    zip.start_file("content.xml", SimpleFileOptions::default()).unwrap();
    write!(
        zip,
        "<office:body><table:table table:name='t'>{}{rows}</table:table></office:body>",
        row(1, 1, "v")
    )
    .unwrap();
    Case::new("ods", zip.finish().unwrap().into_inner(), "")
}

fn row(down: u32, across: u32, text: &str) -> String {
    let text = if text.is_empty() { String::new() } else { format!("<text:p>{text}</text:p>") };
    format!(
        "<table:table-row table:number-rows-repeated='{down}'>\
         <table:table-cell table:number-columns-repeated='{across}'>{text}</table:table-cell></table:table-row>"
    )
}

#[test]
fn each_limit_is_named_and_can_be_raised() {
    // The blank lines make the sheet larger than its table, which the limit on bytes is also for.
    let csv = Case::csv(format!("id,tags\n1,a;b;c{}", "\n".repeat(85)), "");
    for (option, needed) in [("bytes", 100), ("cells", 6), ("text", 12), ("cell-text", 5), ("columns", 2)] {
        csv.refuses(&format!("--max-{option} {}", needed - 1), &["limit of", &format!("--max-{option}")]);
        csv.gives(&format!("--max-{option} {needed}"), r#"[1,"a;b;c"]"#);
    }
    let deep = Case::new("json", format!("[{}1{}]", r#"{"a":"#.repeat(33), "}".repeat(33)), "");
    deep.refuses("", &["32 levels", "--max-nesting"]).gives("--max-nesting 33", "[1]");
}

#[test]
fn small_files_cannot_expand_to_huge_tables() {
    let headings: Vec<_> = (0..4000).map(|column| format!("c{column}")).collect();
    Case::csv(headings.join(",") + &"\n1".repeat(5000), "").refuses("--delimiter ,", &["--max-blanks"]);
    ods(&row(1_000_000, 16_000, "x")).refuses("", &["--max-cells"]);
    ods(&row(1, 1, "<text:s text:c='4000000000'/>")).refuses("", &["--max-cell-text"]);
    ods(&(row(1_000_000, 16_000, "") + &row(2, 1, "x"))).gives("", r#"["x"] ["x"]"#);

    let mut workbook = Workbook::new();
    workbook.add_worksheet().write_column(0, 0, vec!["x".repeat(30_000); 100]).unwrap();
    let shared = Case::new("xlsx", workbook.save_to_buffer().unwrap(), "");
    shared.refuses("--max-text 1000000", &["row 34", "--max-text"]);
    shared.refuses("--max-bytes 20000", &["unzipped", "--max-bytes"]);
    shared.refuses("--max-cell-text 10000", &["sharedstrings.xml", "--max-cell-text"]);
}

/// calamine would copy the string for each cell before any of them is counted.
#[test]
fn the_shared_strings_of_an_xls_are_counted_first() {
    let record =
        |kind: u16, data: &[u8]| [&kind.to_le_bytes(), &(data.len() as u16).to_le_bytes(), data].concat();
    // A string of one character, then one of 8,000 narrow and 2,000 wide ones, which runs into a second record.
    let strings = [&[0; 8][..], &[1, 0, 0, b'a'], &10_000u16.to_le_bytes(), &[0], &[b'x'; 8000]].concat();
    let cell = record(0xFD, &[0, 0, 0, 0, 0, 0, 1, 0, 0, 0]);
    let stream = [record(0xFC, &strings), record(0x3C, &[1; 4001]), cell.repeat(60_000)].concat();
    let mut file = cfb::CompoundFile::create(Cursor::new(Vec::new())).unwrap();
    file.create_stream("Workbook").unwrap().write_all(&stream).unwrap();
    Case::new("xls", file.into_inner().into_inner(), "").refuses("", &["--max-text"]);
}

#[test]
fn a_column_of_bad_cells_gets_a_thousand_messages() {
    Case::csv(format!("id{}", "\n0.5".repeat(3500)), "id:i32")
        .refuses("", &["row 1001,", "t.csv: and 2,500 more"]);
}
