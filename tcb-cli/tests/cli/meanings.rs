//! A folder remembers what its tags stood for.

use crate::support::Scratch;

const SCHEMA: &str = r#"version = 1
enums = { Tier = { Low = 0, High = 1 }, Size = { Small = 0, High = 2, Low = 3 } }
tables.Shop = { keys = ["id"], fields = [{ tag = 1, name = "id", type = "i32" }] }
tables.Zone = { keys = ["id"], fields = [{ tag = 1, name = "id", type = "i32" }] }
[tables.Item]
fields = [
  { tag = 1, name = "price", type = "i32" }, { tag = 2, name = "weight", type = "i32" },
  { tag = 3, name = "tier", type = "Tier" },
  { tag = 4, name = "home", type = "i32", references = "Shop" },
  { tag = 5, name = "when", type = "date" },
]
"#;

const CHANGES: [(&str, &str, &str); 5] = [
    (
        r#""price", type = "i32" }, { tag = 2, name = "weight""#,
        r#""weight", type = "i32" }, { tag = 2, name = "price""#,
        "price moved",
    ),
    ("Low = 0, High = 1", "Low = 1, High = 0", "Low was 0 and is 1"),
    (r#"type = "Tier""#, r#"type = "Size""#, "Low was 0 and is 3"),
    (r#"references = "Shop""#, r#"references = "Zone""#, "now refers to Zone.id"),
    (r#""date""#, r#""duration""#, "meant date and now mean duration"),
];

fn shipped(options: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.write("s.toml", SCHEMA);
    scratch.write("key", "ab".repeat(32));
    scratch.write("sheets/Item.csv", "price,weight,tier,home,when\n5,6,High,1,9 ticks\n");
    scratch.write("sheets/Shop.csv", "id\n1\n");
    scratch.write("sheets/Zone.csv", "id\n1\n");
    scratch.ok(&format!("pack sheets -s s.toml -o old/{options}"));
    scratch
}

#[test]
fn diff_of_two_folders_finds_each_change_of_meaning() {
    for (from, to, cause) in CHANGES {
        let scratch = shipped("");
        scratch.ok("diff old s.toml");
        scratch.edit("s.toml", from, to);
        scratch.ok("pack sheets -s s.toml -o new/");
        for sides in ["old new", "old new -s s.toml", "old s.toml", "old/Item.tcb new/Item.tcb"] {
            scratch.says(1, &format!("diff {sides}"), &[cause]);
        }
    }
}

#[test]
fn a_table_does_not_stay_behind_when_its_meaning_changes() {
    for (from, to, cause) in CHANGES {
        let scratch = shipped("");
        scratch.ok("pack sheets/Shop.csv -s s.toml -o old");
        scratch.edit("s.toml", from, to);
        scratch.says(1, "pack sheets/Shop.csv -s s.toml -o old", &["pack Item too", cause]);
        scratch.ok("pack sheets/Item.csv -s s.toml -o old");
        scratch.ok("pack sheets/Shop.csv -s s.toml -o old");
    }
}

#[test]
fn the_names_of_encrypted_tables_are_encrypted() {
    for (options, is_readable) in [("", true), (" --key-file key", false)] {
        let scratch = shipped(options);
        let has_name = |bytes: &Vec<u8>| bytes.windows(6).any(|word| word == b"weight");
        assert_eq!(scratch.files("old").values().any(has_name), is_readable);
        scratch.edit("s.toml", CHANGES[0].0, CHANGES[0].1);
        scratch.says(1, &format!("diff old s.toml{options}"), &[CHANGES[0].2]);
    }
}
