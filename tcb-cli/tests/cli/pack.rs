//! What `pack` writes, and what it leaves alone.

use serde_json::{Value, json};

use crate::support::Scratch;

const PACK: &str = "pack sheets -s schema.toml -o tables";
const MANIFEST: &str = "tables/manifest-binary.json";

#[test]
fn the_example_tables_are_those_of_their_sheets() {
    let scratch = Scratch::with_example();
    let before = scratch.files("tables");
    scratch.ok(PACK);
    assert!(scratch.files("tables") == before, "pack examples/data again");
}

#[test]
fn dumped_rows_pack_to_the_same_tables() {
    let scratch = Scratch::with_example();
    for (format, extension) in [("csv", "csv"), ("json", "json"), ("columns", "json")] {
        let names = scratch.tables("tables");
        for name in &names {
            let dumped = scratch.ok(&format!("dump tables/{name}.tcb -s schema.toml -f {format}"));
            scratch.write(&format!("{format}/{name}.{extension}"), dumped);
        }
        scratch.ok(&format!("pack {format} -s schema.toml -o {format}.out"));
        for name in &names {
            assert!(
                scratch.read(&format!("{format}.out/{name}.tcb"))
                    == scratch.read(&format!("tables/{name}.tcb"))
            );
        }
    }
}

#[test]
fn one_run_reports_everything_and_writes_nothing() {
    let scratch = Scratch::with_example();
    scratch.edit("sheets/Level.csv", "1,0,40", "1,0,41");
    scratch.edit("sheets/Item.csv", "Common,Hand,12,", "Epic,Hand,twelve,");
    scratch.edit("sheets/Item.csv", "1012,key_belfry", "\n1012,oil");
    scratch.edit("sheets/Drop.csv", "1,1008", "1,1001");
    scratch.edit("sheets/Monster.csv", "Bog Wisp,marsh", "Bog Wisp,swamp");
    scratch.edit("sheets/Festival.csv", "1008;1008;1005", "1008;77");
    scratch.edit("sheets/Zone.csv", "0;0;0", "0;0");
    let before = scratch.files("tables");
    let causes = [
        "sheets/Item.csv, row 2, column D (rarity): `Epic` is not a label of Rarity",
        "sheets/Item.csv, row 2, column F (price): `twelve` is not a whole number",
        "sheets/Item.csv, row 14, column B (code): the key `oil` is a duplicate of row 9",
        "sheets/Drop.csv, row 3, column A (monster): the key `1`, `1001` is a duplicate of row 2",
        "sheets/Monster.csv, row 4, column C (zone): no row of Zone has the code `swamp`",
        "sheets/Festival.csv, row 4, column F (daily_gifts): no row of Item has the id `77`",
        "sheets/Zone.csv, row 2, column D (entrance): the cell has 2 elements, but the field is f32[3]",
        "7 problems in all",
    ];
    scratch.says(1, PACK, &causes);
    assert!(scratch.files("tables") == before);
}

#[test]
fn a_file_that_cannot_be_written_leaves_the_others_untouched() {
    let scratch = Scratch::with_example();
    scratch.edit("sheets/Drop.csv", "0.05", "0.06");
    std::fs::remove_file(scratch.path("tables/Zone.tcb")).unwrap();
    std::fs::create_dir(scratch.path("tables/Zone.tcb")).unwrap();
    let before = scratch.files("tables");
    scratch.says(1, PACK, &["cannot write", "Zone.tcb"]);
    assert!(scratch.files("tables") == before);
}

#[test]
fn the_manifest_is_tabbits() {
    let scratch = Scratch::new();
    scratch.write("A.json", r#"{"rows": 0, "columns": []}"#);
    scratch.write("B.json", r#"{"rows": 1, "columns": []}"#);
    let mut command = scratch.command("pack B.json A.json -o tables");
    assert!(command.env("SOURCE_DATE_EPOCH", "86400").output().unwrap().status.success());
    let date = "1970-01-02T00:00:00Z";
    let expected = json!({"LastUpdatedDate": date, "MasterHash": "9cf131deb2efed4f8d99c2b3b981e3b6", "TotalSize": 88, "Items": [
        {"Name": "A.tcb", "Size": 44, "Hash": "7038ee74df28458a464e7488d6f40ef0", "LastUpdatedDate": date},
        {"Name": "B.tcb", "Size": 44, "Hash": "49059dd88fd4fe98f1d791cb4df1c9bf", "LastUpdatedDate": date},
    ]});
    assert_eq!(serde_json::from_slice::<Value>(&scratch.read(MANIFEST)).unwrap(), expected);
}

#[test]
fn verify_checks_the_manifest() {
    for (from, to, cause) in [
        ("\"Size\": 211", "\"Size\": 212", "Drop.tcb is 211 bytes"),
        ("\"Hash\": \"", "\"Hash\": \"0", "with MD5"),
        ("\"MasterHash\": \"", "\"MasterHash\": \"0", "MasterHash is not"),
        ("\"TotalSize\": ", "\"TotalSize\": 1", "TotalSize is not"),
        ("Drop.tcb", "Gone.tcb", "cannot read tables/Gone.tcb"),
        ("Drop.tcb", "../schema.toml", "not a name inside the folder"),
        ("{", "", "manifest-binary.json"),
    ] {
        let scratch = Scratch::with_example();
        scratch.edit(MANIFEST, from, to);
        scratch.says(1, "verify tables", &[cause, "1 of 1 manifest failed"]);
    }
}

#[test]
fn packing_one_table_keeps_the_manifest_true() {
    let scratch = Scratch::with_example();
    std::fs::rename(scratch.path("tables/Zone.tcb"), scratch.path("tables/Zone.bytes")).unwrap();
    for (output, chance) in [("tables", "0.051"), ("tables/Drop.tcb", "0.052")] {
        scratch.edit("sheets/Drop.csv", "0.05", chance);
        scratch.ok(&format!("pack sheets/Drop.csv -s schema.toml -o {output}"));
        assert_eq!(
            scratch.run(0, "verify tables"),
            ("ok: 7 tables, 51 columns, 103 rows, 1 manifest\n".into(), "".into())
        );
    }
    scratch.edit("sheets/Zone.csv", "0;0;0", "0;0;1");
    scratch.ok(PACK);
    assert!(scratch.read("tables/Zone.bytes") == scratch.read("tables/Zone.tcb"));
    scratch.ok("verify tables");
    scratch.write("tables/Stray.tcb", scratch.read("tables/Zone.tcb"));
    scratch.says(1, "verify tables", &["it does not list tables/Stray.tcb"]);
}

#[test]
fn rows_are_sorted_only_when_asked() {
    let scratch = Scratch::new();
    for (options, rows) in [
        ("", "b,10 a,9 b,2"),
        ("--sort-by Kind", "a,9 b,10 b,2"),
        ("--sort-by t.kind --sort-by n", "a,9 b,2 b,10"),
    ] {
        scratch.packed("t.csv", "kind,n\nb,10\na,9\nb,2\n", options);
        assert_eq!(scratch.ok("dump out.tcb -f csv").lines().skip(1).collect::<Vec<_>>().join(" "), rows);
    }
    scratch.says(2, "pack t.csv -o out.tcb --sort-by size", &["no table has a column `size`"]);
}

#[test]
fn sorted_rows_are_named_by_their_place_in_the_sheet() {
    let scratch = Scratch::new();
    scratch.write("t.csv", "id,rank\n1,3\n2,2\n3,1\n");
    scratch.ok("schema t.csv -o s.toml");
    scratch.write("t.csv", "id,rank\n1,3\n1,4\n3,1\n");
    scratch.says(
        1,
        "pack t.csv -s s.toml -o t.tcb --sort-by rank",
        &["row 3, column A (id): the key `1` is a duplicate of row 2"],
    );
}

#[test]
fn outputs_never_collide_or_escape() {
    let scratch = Scratch::with_example();
    scratch.says(2, "pack sheets -o all.tcb", &["give -o a folder"]);
    scratch.says(2, "pack -o sheets/Drop.csv sheets/Item.csv", &["named like an input"]);
    scratch.write("item.tsv", "id\n1\n");
    scratch.says(1, "pack sheets item.tsv -o out", &["also comes from sheets/Item.csv"]);
    scratch.write("t.json", r#"{"../up": [{"id": 1}], "b": []}"#);
    scratch.says(1, "pack t.json -o out", &["a table's name is its file's"]);
    assert!(!scratch.path("out").exists());
}
