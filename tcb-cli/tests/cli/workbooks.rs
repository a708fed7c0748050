//! Excel workbooks.

use rust_xlsxwriter::{ExcelDateTime, Format, Formula, Workbook, Worksheet, XlsxError};

use crate::support::Scratch;

/// Fills in a cell as Excel would have taken the typed text.
fn enter(sheet: &mut Worksheet, row: u32, column: u16, text: &str) -> Result<(), XlsxError> {
    let format = |pattern| Format::new().set_num_format(pattern);
    let clock: Result<Vec<f64>, _> = text.split(':').map(str::parse).collect();
    match (text.parse::<f64>(), text.parse::<bool>(), clock.as_deref()) {
        (Ok(number), ..) => sheet.write(row, column, number),
        (_, Ok(flag), _) => sheet.write(row, column, flag),
        (.., Ok([h, m, s])) => {
            sheet.write_with_format(row, column, (h * 3600.0 + m * 60.0 + s) / 86400.0, &format("[h]:mm:ss"))
        }
        _ if text.starts_with("2027-") => {
            sheet.write_with_format(row, column, &ExcelDateTime::parse_from_str(text)?, &format("mm/dd/yy"))
        }
        _ => sheet.write(row, column, text),
    }
    .map(drop)
}

#[test]
fn a_workbook_gives_the_tables_of_its_sheets() -> Result<(), XlsxError> {
    let scratch = Scratch::with_example();
    let (mut workbook, names) = (Workbook::new(), scratch.tables("tables"));
    workbook.add_worksheet().set_name("# Read me")?.write(0, 0, "Ask before changing prices")?;
    workbook.add_worksheet();
    for name in &names {
        let sheet = workbook.add_worksheet().set_name(name)?;
        sheet.merge_range(0, 1, 0, 3, "Lanternfall", &Format::new())?;
        let text = scratch.read(&format!("sheets/{name}.csv"));
        let records = csv::ReaderBuilder::new().has_headers(false).from_reader(&text[..]).into_records();
        for (record, row) in records.zip(2..) {
            record.unwrap().iter().zip(1..).try_for_each(|(text, column)| enter(sheet, row, column, text))?;
        }
        if name == "Drop" {
            sheet.merge_range(3, 1, 4, 1, "1", &Format::new())?;
            sheet.write(3, 3, Formula::new("=1/20").set_result("0.05"))?;
        }
    }
    scratch.write("game.xlsx", workbook.save_to_buffer()?);
    scratch.ok("pack game.xlsx -s schema.toml -o typed");
    scratch.ok("pack game.xlsx -o inferred");
    scratch.ok("pack sheets -o clean");
    scratch.ok("pack game.xlsx --table zone -o one.tcb");
    assert!(scratch.read("one.tcb") == scratch.read("clean/Zone.tcb"));
    for name in names {
        let read = |folder| scratch.read(&format!("{folder}/{name}.tcb"));
        assert!(read("typed") == read("tables") && read("inferred") == read("clean"), "{name}");
    }
    Ok(())
}

#[test]
fn bad_cells_are_named_with_their_sheet() -> Result<(), XlsxError> {
    let scratch = Scratch::with_example();
    let mut workbook = Workbook::new();
    let sheet = workbook.add_worksheet().set_name("Level")?;
    sheet.write_row(0, 0, ["level", "experience", "health"])?.write_row(
        1,
        0,
        [1.5, 1.234_567_890_123_456_8e18],
    )?;
    sheet.write(1, 2, Formula::new("=1/0").set_result("#DIV/0!"))?.write(1_048_575, 16_383, "stray")?;
    scratch.write("game.xlsx", workbook.save_to_buffer()?);
    let causes = [
        "game.xlsx, sheet Level, row 2, column A (level): `1.5` is not a whole number",
        "column B (experience): `1.2345678901234568e18` may have been rounded",
        "column C (health): the cell shows the error #DIV/0!",
        "row 1048576, column XFD: `stray` is under no heading",
    ];
    scratch.says(1, "pack game.xlsx -s schema.toml -o out", &causes);
    scratch.write("game.xlsx", "level\n1\n");
    scratch.says(1, "pack game.xlsx -o out", &["game.xlsx: cannot read it as a workbook"]);
    Ok(())
}
