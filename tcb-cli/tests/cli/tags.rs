//! Without a schema, a column keeps its tag from one pack to the next, or the pack stops.

use crate::support::Scratch;

/// Packs `Item.csv`, and returns the table as CSV on one line.
#[track_caller]
fn pack(scratch: &Scratch, output: &str, sheet: &str) -> String {
    scratch.write("Item.csv", sheet.replace(' ', "\n"));
    scratch.ok(&format!("pack Item.csv -o {output}"));
    scratch.ok("dump tables/Item.tcb -f csv").trim().replace('\n', " ")
}

#[test]
fn columns_keep_their_tags_by_name() {
    for output in ["tables/", "tables/Item.tcb"] {
        let scratch = Scratch::new();
        assert_eq!(pack(&scratch, output, "id,price,weight 1,100,3"), "tag1,tag2,tag3 1,100,3");
        scratch.copy(&scratch.path("tables"), "shipped");
        assert_eq!(
            pack(&scratch, output, "id,level,Weight,price 1,9,3,100"),
            "tag1,tag4,tag3,tag2 1,9,3,100"
        );
        scratch.ok("diff shipped tables");
        assert_eq!(pack(&scratch, output, "id,price 1,100"), "tag1,tag2 1,100");
        assert_eq!(pack(&scratch, output, "id,price,rank 1,100,7"), "tag1,tag2,tag5 1,100,7");
    }
}

#[test]
fn what_may_be_a_rename_stops_the_pack() {
    let scratch = Scratch::new();
    pack(&scratch, "tables/", "id,price 1,100");
    scratch.write("Item.csv", "id,cost\n1,100\n");
    scratch.says(1, "pack Item.csv -o tables", &["`price` is gone and `cost` is new"]);
    scratch.edit("tables/schema-baseline.json", "price", "cost");
    assert_eq!(pack(&scratch, "tables/", "id,cost 1,100"), "tag1,tag2 1,100");
    std::fs::remove_file(scratch.path("tables/Item.tcb")).unwrap();
    assert_eq!(pack(&scratch, "tables/", "id,rank 1,7"), "tag1,tag3 1,7");
}

#[test]
fn a_table_with_no_known_names_keeps_its_columns() {
    let scratch = Scratch::new();
    pack(&scratch, "tables/", "id,price 1,100");
    std::fs::remove_file(scratch.path("tables/schema-baseline.json")).unwrap();
    scratch.write("Item.csv", "id,level,price\n1,9,100\n");
    scratch.says(1, "pack Item.csv -o tables", &["has other columns"]);
    assert_eq!(pack(&scratch, "tables/", "id,price 1,120"), "tag1,tag2 1,120");
}

#[test]
fn tags_outlast_the_change_to_a_schema() {
    let scratch = Scratch::new();
    pack(&scratch, "tables/", "id,price 1,100");
    pack(&scratch, "tables/", "id,level,price 1,9,100");
    let before = scratch.read("tables/Item.tcb");
    scratch.ok("schema Item.csv -o s.toml");
    scratch.says(1, "pack Item.csv -s s.toml -o tables", &["`level` has tag 3", "would get 2"]);
    scratch.ok("schema tables --force -o s.toml");
    scratch.ok("pack Item.csv -s s.toml -o tables");
    assert!(scratch.read("tables/Item.tcb") == before);
    scratch.says(1, "pack Item.csv -o tables", &["was packed with a schema"]);
}

#[test]
fn tabbits_baseline_gives_tags_and_keeps_its_other_keys() {
    let scratch = Scratch::new();
    let entries = r#""7": {"Name": "UnitPrice", "Element": 2, "ExplicitTag": true}, "8": {"Name": "Was", "Retired": true}"#;
    scratch.write(
        "tables/schema-baseline.json",
        format!(r#"{{"BaselineVersion": 2, "Note": 1, "Tables": {{"Item": {{{entries}}}}}}}"#),
    );
    assert_eq!(pack(&scratch, "tables/", "id,unit_price 1,100"), "tag9,tag7 1,100");
    let baseline = scratch.text("tables/schema-baseline.json");
    assert!(["UnitPrice", "ExplicitTag", "Note"].iter().all(|word| baseline.contains(word)), "{baseline}");
}
