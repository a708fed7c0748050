//! `tcb schema`.

use crate::support::Scratch;

#[test]
fn a_draft_from_sheets_packs_them_as_inference_does() {
    let scratch = Scratch::with_example();
    scratch.write("sheets/Odd.csv", "No.,hp,hp.max,\"say \"\"hi\"\"\"\n1,2,3,4\n");
    scratch.write("sheets/~$Odd.xlsx", "Excel's lock file");
    scratch.write("sheets/# ideas.csv", "idea\nmore moths\n");
    scratch.ok("schema sheets -o draft.toml");
    let draft = scratch.text("draft.toml");
    assert!(
        draft.contains("[tables.Item]\nkeys = [\"id\"]\n") && draft.contains("[tables.Drop]\nfields"),
        "{draft}"
    );
    scratch.ok("pack sheets -s draft.toml -o drafted");
    scratch.ok("pack sheets -o inferred");
    assert_eq!(scratch.tables("drafted").len(), 8);
    for name in scratch.tables("drafted") {
        assert!(
            scratch.read(&format!("drafted/{name}.tcb")) == scratch.read(&format!("inferred/{name}.tcb"))
        );
    }
    scratch.says(2, "schema sheets -o schema.toml", &["--force"]);
}

#[test]
fn a_baseline_names_the_columns_of_tables() {
    let scratch = Scratch::with_example();
    let baseline = r#"{"BaselineVersion": 2, "Other": 1, "Tables": {"Festival": {
        "1": {"Name": "Id", "Element": 2, "Kind": 0, "Retired": false, "ExplicitTag": false},
        "4": {"Name": "When.Ends", "Element": 3, "Kind": 0, "Retired": false},
        "6": {"Name": "Gifts", "Element": 2, "Kind": 1, "Retired": false},
        "9": {"Name": "Banner", "Element": 6, "Kind": 0, "Retired": true}}}}"#;
    scratch.write("tables/schema-baseline.json", format!("\u{feff}{baseline}"));
    let expected = r#"
[tables.Festival]
keys = ["Id"]
retired = [9]
fields = [
  { tag = 1, name = "Id", type = "i32" },
  { tag = 2, name = "tag2", type = "string" },
  { tag = 3, name = "tag3", type = "i64" },
  { tag = 4, name = "When.Ends", type = "i64?" },
  { tag = 5, name = "tag5", type = "string?" },
  { tag = 6, name = "Gifts", type = "i32?[]" },
]
"#;
    scratch.says(0, "schema tables -o draft.toml", &["the baseline has no table Item"]);
    assert!(scratch.text("draft.toml").contains(expected));
    scratch.ok("verify tables -s draft.toml");
}

#[test]
fn a_draft_reads_every_conformance_file() {
    let scratch = Scratch::with_testdata("conformance");
    let files: Vec<_> =
        scratch.tables("conformance").iter().map(|name| format!("conformance/{name}.tcb")).collect();
    scratch.ok(&format!("schema {} -o draft.toml", files.join(" ")));
    assert!(scratch.text("draft.toml").contains("\"f32[3]\""));
    scratch.ok("verify conformance -s draft.toml");
}

#[test]
fn names_nest_only_so_deep() {
    let (scratch, [deepest, deeper]) = (Scratch::new(), [31, 100_000].map(|dots| "a.".repeat(dots) + "a"));
    scratch.write("Deep.csv", format!("{deepest},b.{deeper}\n1,2\n"));
    scratch.ok("schema Deep.csv -o draft.toml");
    assert!(scratch.text("draft.toml").contains("name = \"b_a_a_"));
    scratch.ok("gen draft.toml --lang c");
    for name in [format!("a.{deepest}"), deeper] {
        let fields = format!("fields = [{{ tag = 1, name = '{name}', type = 'i32' }}]");
        scratch.write("deep.toml", format!("version = 1\n[tables.Deep]\n{fields}\n"));
        scratch.says(1, "gen deep.toml --lang c", &["at most 32 dotted parts"]);
    }
}
