//! `tcb report`.

use serde_json::{Value, json};
use tcb_write::{Column, Encoding, Level, Table, Values};

use crate::support::{Scratch, with_sets};

fn report(scratch: &Scratch, arguments: &str) -> Value {
    serde_json::from_str(&scratch.ok(&format!("report --json {arguments}"))).unwrap()
}

fn each<'v>(parent: &'v Value, key: &str) -> impl Iterator<Item = &'v Value> + use<'v> {
    parent[key].as_array().unwrap().iter()
}

fn column(report: &Value, tag: u32) -> &Value {
    each(&report["tables"][0], "columns").find(|column| column["tag"] == tag).unwrap()
}

fn with_table(columns: Vec<Column>) -> Scratch {
    let scratch = Scratch::new();
    scratch.write("t.tcb", Table::new(columns[0].rows(), columns).encode().unwrap());
    scratch
}

#[test]
fn the_parts_add_up_to_the_files() {
    let scratch = Scratch::with_testdata("conformance");
    let report = report(&scratch, "conformance");
    let bytes = |part: &Value| part["bytes"].as_u64().unwrap();
    let header = |table: &Value| table["header_bytes"].as_u64().unwrap();
    for table in each(&report, "tables") {
        assert_eq!(bytes(table), scratch.read(table["path"].as_str().unwrap()).len() as u64);
        assert_eq!(bytes(table), header(table) + each(table, "columns").map(bytes).sum::<u64>());
    }
    let parts = each(&report, "tables").map(header).chain(each(&report, "encodings").map(bytes));
    assert_eq!(bytes(&report), parts.sum::<u64>());
    assert!(!scratch.ok("report conformance --html").contains("NaN%"));
}

#[test]
fn a_candidate_is_the_size_of_its_block_bitmap_included() {
    let values = Values::I32((0..400).map(|row| row % 3 * (row / 50)).collect());
    let optional = Column::new(1, values).with_presence((0..400).map(|row| row % 3 != 0).collect());
    let chosen = report(&with_table(vec![optional.clone()]), "t.tcb");
    assert_eq!(column(&chosen, 1)["bitmap_bytes"], 51);
    for encoding in Level::Values.choices(optional.column_type()) {
        let pinned = report(&with_table(vec![optional.clone().pin(Level::Values, encoding)]), "t.tcb");
        let block = json!({"encoding": column(&pinned, 1)["encoding"], "bytes": column(&pinned, 1)["bytes"]});
        assert!(each(column(&chosen, 1), "candidates").any(|candidate| *candidate == block), "{block}");
    }
}

#[test]
fn runs_stop_paying_where_the_report_says() {
    let with_runs = |runs: usize| {
        let status = (0..1000).map(|row| ["new", "paid", "sent"][row * runs / 1000 % 3]);
        report(&with_table(vec![Column::new(1, Values::strings(status))]), "t.tcb")
    };
    for (runs, encoding) in [(3, Encoding::DictRle), (499, Encoding::DictRle), (500, Encoding::Dict)] {
        let report = with_runs(runs);
        let status = column(&report, 1);
        assert_eq!((&status["runs"], &status["encoding"]), (&json!(runs), &json!(encoding.name())));
        assert!((498..=500).contains(&status["rle_break_even_runs"].as_u64().unwrap()), "{status}");
        assert_eq!((&status["distinct"], &status["packed_code_bytes"]), (&json!(3), &json!(250)));
    }
}

#[test]
fn sorting_gains_and_costs_what_pack_then_writes() {
    let scratch = Scratch::new();
    let rows = (0..2000).map(|id| format!("{id},{}\n", ["new", "paid", "sent"][id * id % 7 % 3]));
    scratch.write("t.csv", "id,status\n".to_owned() + &rows.collect::<String>());
    scratch.ok("schema t.csv -o schema.toml");
    scratch.ok("pack t.csv -o t.tcb");
    scratch.ok("pack t.csv -o sorted.tcb --sort-by status");
    let report = report(&scratch, "t.tcb -s schema.toml --sort-by status");
    let change = |part: &Value| part["sorted"]["change"].as_i64().unwrap();
    assert!(change(column(&report, 1)) > 0 && change(column(&report, 2)) < 0);
    let [before, after] = ["t.tcb", "sorted.tcb"].map(|name| scratch.read(name).len() as i64);
    assert_eq!(change(&report["tables"][0]), after - before);
    scratch.says(2, "report t.tcb --sort-by status", &["no table has a column `status`", "--schema"]);
    scratch.says(2, "report t.tcb -o t.tcb", &["is an input"]);
}

#[test]
fn text_from_tables_stays_text() {
    let hostile = "=<b>\"\x1b[2J\u{202e}";
    let scratch = with_table(vec![Column::new(1, Values::strings([hostile; 2]))]);
    let field = r#"{ tag = 1, name = "@\"><script>\u001b", type = "string" }"#;
    scratch.write("schema.toml", format!("version = 1\n[tables.t]\nfields = [{field}]"));
    let output = |format: &str| scratch.ok(&format!("report t.tcb -s schema.toml --sort-by 1 {format}"));
    for format in ["", "--json", "--html"] {
        assert!(!output(format).contains(['\x1b', '\u{202e}']), "{format}");
    }
    let page = output("--html");
    assert!(page.contains("=&lt;b&gt;&quot;") && page.contains("@&quot;&gt;&lt;script&gt;"));
    assert!(!page.contains("<script") && !page.contains("src=") && !page.contains("http:"));
    let sheet = output("--csv");
    assert!(sheet.contains(",\"'@") && sheet.contains(",\"'=<b>"), "{sheet}");
    assert_eq!(column(&report(&scratch, "t.tcb"), 1)["most_common"], json!({"value": hostile, "count": 2}));
}

#[test]
fn the_status_of_orders_would_pack_into_75000_bytes() {
    let Some(scratch) = with_sets(&["shapes"]) else { return };
    let report = report(&scratch, "shapes/orders.tcb");
    let figures = ["distinct", "runs", "rle_break_even_runs", "packed_code_bytes"];
    assert_eq!(figures.map(|figure| column(&report, 2)[figure].clone()), [7, 63_044, 100_000, 75_000]);
}

#[test]
fn the_name_of_the_output_chooses_its_format() {
    let scratch = Scratch::with_example();
    for format in ["html", "json", "csv"] {
        scratch.ok(&format!("report tables -o report.{format}"));
        assert_eq!(
            scratch.text(&format!("report.{format}")),
            scratch.ok(&format!("report tables --{format}"))
        );
    }
}
