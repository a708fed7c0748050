//! Keys and references among tables that were packed in separate runs.

use crate::support::Scratch;

const SCHEMA: &str = r#"version = 1
[tables.Item]
keys = ["id"]
fields = [{ tag = 1, name = "id", type = "string" }]
[tables.Drop]
fields = [{ tag = 1, name = "items", type = "string[]", references = "Item" }]
"#;

/// With sound tables in `old` and in `new`.
fn shipped() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("s.toml", SCHEMA);
    scratch.write("sheets/Item.csv", "id\nsword\nshield\n");
    scratch.write("sheets/Drop.csv", "items\nsword\nsword;shield\n");
    for folder in ["old", "new"] {
        scratch.ok(&format!("pack sheets -s s.toml -o {folder}"));
    }
    scratch
}

/// Puts the sheet of items into `new` behind the back of `pack`.
fn copy_in_items(scratch: &Scratch) {
    scratch.write("new/Item.tcb", scratch.packed("Item.csv", scratch.read("sheets/Item.csv"), ""));
    _ = std::fs::remove_file(scratch.path("new/manifest-binary.json"));
}

fn every_check_says(scratch: &Scratch, status: i32, parts: &[&str]) {
    for line in ["verify new -s s.toml", "diff s.toml new --only old-game", "diff old new -s s.toml"] {
        scratch.says(status, line, parts);
    }
}

#[test]
fn a_patch_that_drops_a_referenced_row_is_caught() {
    let scratch = shipped();
    every_check_says(&scratch, 0, &[]);
    scratch.write("sheets/Item.csv", "id\nsword\n");
    std::fs::remove_file(scratch.path("old/manifest-binary.json")).unwrap();
    for output in ["new", "new/Item.tcb", "old/Item.tcb"] {
        let line = format!("pack sheets/Item.csv -s s.toml -o {output}");
        scratch.says(1, &line, &["Drop.tcb, row 2, field items", "no row of Item has the id `shield`"]);
    }
    scratch.write("Drop.csv", "items\nbow\n");
    scratch.says(1, "pack Drop.csv -s s.toml -o new", &["Drop.csv, row 2, column A (items): no row of Item"]);
    scratch.says(0, "pack Drop.csv -s s.toml -o alone/", &["Drop.items is not checked against Item"]);

    copy_in_items(&scratch);
    scratch.says(1, "verify old/Drop.tcb new/Item.tcb -s s.toml", &["no row of Item has the id `shield`"]);
    every_check_says(&scratch, 1, &["items (tag 1)", "row 2", "no row of Item has the id `shield`"]);
    scratch.ok("diff old new -s s.toml --only new-game");
}

#[test]
fn keys_that_a_game_refuses_are_caught() {
    let scratch = shipped();
    scratch.write("sheets/Item.csv", "id\nsword\nshield\nsword\n");
    copy_in_items(&scratch);
    every_check_says(&scratch, 1, &["id (tag 1)", "row 3", "the key `sword` is a duplicate of row 1"]);

    scratch.write("sheets/Item.csv", format!("id\nsword\nshield\n{}\n", "x".repeat(1025)));
    scratch.says(1, "pack sheets -s s.toml -o new", &["row 4", "at most 1024 bytes"]);
    assert!(!scratch.ok("schema sheets/Item.csv").contains("keys"));
    copy_in_items(&scratch);
    every_check_says(&scratch, 1, &["row 3", "at most 1024 bytes"]);
    scratch.ok("verify new -s s.toml --no-limits");
}

#[test]
fn one_run_names_every_row_and_field_that_a_game_refuses() {
    let scratch = shipped();
    scratch.write("Item.csv", "id,weight\nsword,a\nsword,b\naxe,c\naxe,d\n");
    scratch.write("Drop.csv", "items\nbow\naxe;club\n");
    scratch.write("loose.toml", SCHEMA.replace(", references = \"Item\"", ""));
    scratch.ok("pack Drop.csv -s loose.toml -o bad/Drop.tcb");
    scratch.ok("pack Item.csv -o bad/Item.tcb");
    scratch.edit("s.toml", "\"string\" }", "\"string\" }, { tag = 2, name = \"weight\", type = \"i32\" }");
    let causes = [
        "bad/Item.tcb, field weight (tag 2): the file has string, the field is i32",
        "bad/Item.tcb, row 2, field id (tag 1): the key `sword` is a duplicate of row 1",
        "bad/Item.tcb, row 4, field id (tag 1): the key `axe` is a duplicate of row 3",
        "bad/Drop.tcb, row 1, field items (tag 1): no row of Item has the id `bow`",
        "bad/Drop.tcb, row 2, field items (tag 1): no row of Item has the id `club`",
        "2 of 2 tables failed",
    ];
    scratch.says(1, "verify bad -s s.toml", &causes);
}

#[test]
fn a_minus_at_the_end_of_a_label_counts() {
    let scratch = Scratch::new();
    scratch.write(
        "s.toml",
        "version = 1\n[enums.G]\nA = 1\n[tables.t]\nfields = [{ tag = 1, name = 'g', type = 'G' }]",
    );
    scratch.write("t.csv", "g\na\nA-\n");
    scratch.says(1, "pack t.csv -s s.toml -o t.tcb", &["row 3", "`A-`"]);
}
