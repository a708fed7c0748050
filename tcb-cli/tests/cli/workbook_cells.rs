//! A workbook's cells give what they show.

use rust_xlsxwriter::{Format, Formula, Table, TableColumn, TableFunction, Workbook, Worksheet, XlsxError};
use tcb_cli::cells::{Figure, Look, Sense};
use tcb_cli::schema::Scalar;
use tcb_write::Element;

use crate::sheet_cases::Case;

fn workbook(fields: &str, fill: impl FnOnce(&mut Worksheet) -> Result<&mut Worksheet, XlsxError>) -> Case {
    let mut workbook = Workbook::new();
    fill(workbook.add_worksheet()).unwrap();
    Case::new("xlsx", workbook.save_to_buffer().unwrap(), fields)
}

/// One number under the heading `v`.
fn number(value: f64, format: &str, field_type: &str) -> Case {
    let fields = if field_type.is_empty() { String::new() } else { format!("v:{field_type}") };
    let format = match format.strip_prefix("built-in ") {
        Some(index) => Format::new().set_num_format_index(index.parse().unwrap()),
        None => Format::new().set_num_format(format),
    };
    workbook(&fields, |sheet| sheet.write(0, 0, "v")?.write_with_format(1, 0, value, &format))
}

#[test]
fn numbers_give_what_they_show() {
    for (value, format, field_type, expected) in [
        (100.0 * 1.1, "General", "i32", "110"),
        (100.0 * 1.1, "General", "", "110"),
        (0.1 + 0.2, "General", "string", "\"0.3\""),
        (0.1 + 0.2, "0.0", "f64", "0.30000000000000004"),
        (123_456_789_012_345.0, "General", "string", "\"123456789012345\""),
        (7.0, "0000", "string", "\"0007\""),
        (7.0, "0000", "", "\"0007\""),
        (7.0, "0000", "i32", "7"),
        (1.005, "0.00", "string", "\"1.01\""),
        (0.15, "0%", "string", "\"15%\""),
        (1.0, "0%", "", "1.0"),
        (5.0, "0\"%\"", "i32", "5"),
        (1200.0, "#,##0", "i32", "1200"),
        (1200.0, "0", "i32[]", "[1200]"),
        (46024.0, "m-d", "string", "\"1-2\""),
        (46024.0, "m\"月\"d\"日\"", "", "\"1月2日\""),
        (46024.0, "built-in 14", "", "\"2026-01-02\""),
        (46024.0, "yyyy-mm-dd", "string", "\"2026-01-02\""),
        (0.0625, "h:mm", "string", "\"1:30\""),
        (1.25, "h:mm:ss", "duration", "\"30:00:00\""),
        (1.0, "mm:ss", "duration", "\"24:00:00\""),
        (70.5, "d hh:mm", "duration", "\"1692:00:00\""),
    ] {
        number(value, format, field_type).gives("", &format!("[{expected}]"));
    }
}

#[test]
fn numbers_that_may_mean_something_else_are_refused() {
    for (value, format, field_type, cause) in [
        (76_561_198_012_345_600.0, "General", "string", "rounded"),
        (76_561_198_012_345_600.0, "0", "", "rounded"),
        (101_102_103.0, "#,##0", "i32[]", "`101,102,103` is ambiguous"),
        (110.4, "0", "i32", "not a whole number"),
        (1.0, "0%", "i32", "`100%` is not a whole number"),
        (0.5, "# ?/?", "string", "cannot apply"),
        (46024.0, "[$-411]ggge\"年\"m\"月\"", "string", "cannot apply"),
        (46024.0, "built-in 14", "string", "each computer"),
        (46024.0, "built-in 58", "", "does not tell"),
        (46024.0, "m-d", "duration", "not a duration"),
        (1.25, "h:mm:ss", "date", "not a date"),
    ] {
        number(value, format, field_type).refuses("", &["row 2, column A (v)", cause]);
    }
    let date = number(46024.0, "dd.mm.yyyy", "string");
    date.refuses("", &["`02.01.2026` or `2026-01-02`"]).gives("--date-text shown", r#"["02.01.2026"]"#);
    date.gives("--date-text iso", r#"["2026-01-02"]"#);
    assert!(date.scratch.ok("schema t.xlsx").contains("sheet.date_text = \"iso\""));
}

#[test]
fn no_number_format_crashes() {
    let pieces: Vec<_> =
        "0 0 # ? . , % ; \" \\ _ * [ ] [h] [$-409] [>1] $ - / : E+ @ y m d h s .0 AM/PM General b 月 "
            .split(' ')
            .collect();
    let rng = &mut fastrand::Rng::with_seed(1);
    let mut shown = 0;
    for _ in 0..30_000 {
        let repeats = |rng: &mut fastrand::Rng| if rng.u8(..20) == 0 { rng.usize(..30) } else { 1 };
        let code: String =
            (0..rng.usize(1..8)).map(|_| rng.choice(&pieces).unwrap().repeat(repeats(rng))).collect();
        let value = rng
            .choice([0.0, -1.5, 1e-9, 0.999_999_999, 46024.75, 2.9e6, 9.9e14, -9.9e14, 1e300, f64::NAN])
            .unwrap();
        let figure = Figure {
            value,
            sense: rng.choice([Sense::Number, Sense::Since1900]).unwrap(),
            look: Look::Format(&code),
        };
        _ = (figure.guess(), figure.check_as_element());
        shown += usize::from(figure.spell(&Scalar::Plain(Element::String), None).is_ok());
    }
    assert!(shown > 5000, "{shown}");
}

#[test]
fn text_cells_stay_text() {
    let case = workbook("", |sheet| {
        sheet
            .write_row_matrix(0, 0, [["version", "code", "hp"], ["1.1", "12", "5"], ["1.10", "13", ""]])?
            .write(2, 2, 6)
    });
    case.gives_noting(r#"["1.1","12",5] ["1.10","13",6]"#, "`1.1` is stored as text");
}

#[test]
fn formulas_that_were_never_calculated_are_refused() {
    let with_result = |result: Option<&str>| {
        let formula = result.into_iter().fold(Formula::new("=A2*3"), Formula::set_result);
        workbook("", |sheet| sheet.write_row(0, 0, ["base", "hp"])?.write(1, 0, 0)?.write(1, 1, formula))
    };
    with_result(None).refuses("", &["row 2, column B (hp): the formula has no saved result", "save it"]);
    with_result(Some("15")).gives("", "[0,15]");
}

#[test]
fn a_merged_cell_stands_in_each_place_that_it_covers() {
    let plain = &Format::new();
    let texts = workbook("", |sheet| {
        sheet.merge_range(0, 0, 0, 16_383, "Texts", plain)?.write_row(1, 0, ["key", "en", "fr"])?;
        sheet.write_column(2, 0, ["ok", "fine"])?.merge_range(2, 1, 3, 2, "OK", plain)
    });
    texts.gives("", r#"["ok","OK","OK"] ["fine","OK","OK"]"#);
    let section = |title| {
        workbook("key:string hp:i32", move |sheet| {
            sheet
                .write_row(0, 0, ["key", "hp"])?
                .merge_range(1, 0, 1, 1, title, plain)?
                .write(2, 0, "rat")?
                .write(2, 1, 5)
        })
    };
    section("Beasts").refuses("", &["row 2: it is one merged cell"]);
    section("# Beasts").gives("", r#"["rat",5]"#);
    let groups = workbook("", |sheet| {
        sheet.merge_range(0, 0, 0, 1, "en", plain)?.merge_range(0, 2, 0, 3, "fr", plain)?;
        sheet.write_row_matrix(1, 0, [["name", "text", "name", "text"], ["a", "b", "c", "d"]])
    });
    groups.gives("", r#"["a","b","c","d"]"#);
    assert!(groups.scratch.ok("schema t.xlsx").contains("\"fr.text\""));
}

#[test]
fn the_totals_of_an_excel_table_are_not_data() {
    let columns = [
        TableColumn::new().set_header("name").set_total_label("All"),
        TableColumn::new().set_header("weight").set_total_function(TableFunction::Max),
    ];
    let table = Table::new().set_columns(&columns).set_total_row(true);
    let case = workbook("name:string weight:i32", |sheet| {
        sheet.write(2, 1, "axe")?.write(2, 2, 5)?.add_table(1, 1, 3, 2, &table)
    });
    case.gives_noting(r#"["axe",5]"#, "skipped row 4, the totals");
}

#[test]
fn other_formats_give_the_same_table() {
    let fields = "id:i32 name:string stats.hp:i32 stats.mp:i32 born:date rest:duration rare:bool";
    let rows = r#"[1,"Mira  & 검\nof old",110,6,"2025-03-04","30:00:00",true] [2,"007",7,7,"2025-03-04T18:00:00","12:00:00",false]"#;
    for (extension, content) in [
        ("ods", &include_bytes!("fixtures/Unit.ods")[..]),
        ("xls", include_bytes!("fixtures/Unit.xls")),
        ("xlsb", include_bytes!("fixtures/Unit.xlsb")),
    ] {
        Case::new(extension, content, fields).gives("", rows);
        let as_strings = Case::new(extension, content, &fields.replace("hp:i32", "hp:string"));
        match extension {
            "ods" => drop(as_strings.gives("", &rows.replace("110", "\"110\"").replace(",7,7", ",\"7\",7"))),
            _ => drop(as_strings.refuses("", &["row 3, column C (stats.hp)", "does not tell"])),
        }
        Case::new(extension, &content[..content.len() / 2], fields)
            .refuses("", &["cannot read it as a workbook"]);
    }
}
