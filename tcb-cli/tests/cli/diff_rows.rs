//! `tcb diff --rows`.

use std::process::Command;

use serde_json::{Value, json};

use crate::support::Scratch;

const SCHEMA: &str = r#"version = 1
[enums.Rarity]
Common = 0
Rare = 1
[tables.Item]
keys = ["id"]
fields = [{ tag = 1, name = "id", type = "i32" }, { tag = 2, name = "rarity", type = "Rarity" }, { tag = 3, name = "price", type = "i32" }]
[tables.Tip]
fields = [{ tag = 1, name = "text", type = "string" }]
"#;
const DIFF: &str = "diff --rows old new -s schema.toml";
const ITEM_LINES: &str = "Item: 1 added, 1 removed, 1 changed, 1 unchanged
- id 2: rarity \"Common\", price 7
+ id 4: rarity \"Rare\", price 1
~ id 3: rarity \"Common\" -> \"Rare\", price 9 -> 12
";

fn versions() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("schema.toml", SCHEMA);
    scratch.write("sheets/Tip.csv", "text\nRun\nRun\nHide\n");
    scratch.write("sheets/Item.csv", "id,rarity,price\n1,Common,5\n2,Common,7\n3,Common,9\n");
    scratch.ok("pack sheets -s schema.toml -o old/");
    scratch.write("sheets/Item.csv", "id,rarity,price\n1,Common,5\n3,Rare,12\n4,Rare,1\n");
    scratch.ok("pack sheets -s schema.toml -o new/");
    scratch
}

#[test]
fn rows_are_listed_by_key_and_a_removed_key_fails_unless_allowed() {
    let scratch = versions();
    let (listed, errors) = scratch.run(1, DIFF);
    assert_eq!(listed, format!("{ITEM_LINES}1 table unchanged.\n"));
    assert!(
        errors.contains("Item: the key `2` is removed") && errors.contains("--allow-removed Item:2"),
        "{errors}"
    );
    for (status, allowed) in [(0, "Item:2"), (0, "Item"), (1, "Item:3"), (1, "Tip")] {
        scratch.run(status, &format!("{DIFF} --allow-removed {allowed}"));
    }
    let all: Value = serde_json::from_str(&scratch.run(1, &format!("{DIFF} --json")).0).unwrap();
    let changed = json!([{"key": {"id": 3}, "old": {"rarity": "Common", "price": 9}, "new": {"rarity": "Rare", "price": 12}}]);
    assert_eq!(all["tables"][0]["changed"], changed);
    assert_eq!(all["tables"][0]["removed"][0]["key"], json!({"id": 2}));
    assert!(scratch.run(1, "diff --rows old/Item.tcb new").0.contains("~ tag1 3: tag2 0 -> 1, tag3 9 -> 12"));
    std::fs::remove_file(scratch.path("new/Item.tcb")).unwrap();
    scratch.says(1, DIFF, &["the key `1` is removed", "the key `3` is removed"]);
}

#[test]
fn widening_changes_no_row_and_rows_without_a_key_are_compared_whole() {
    let scratch = versions();
    scratch.edit("schema.toml", "\"id\", type = \"i32\"", "\"id\", type = \"i64\"");
    scratch.write("sheets/Tip.csv", "text\nHide\nRun\n");
    scratch.ok("pack sheets -s schema.toml -o wide/");
    let listed = "Tip: 0 added, 1 removed, 0 changed, 2 unchanged, in another order\n- text \"Run\"\n1 table unchanged.\n";
    assert_eq!(scratch.ok("diff --rows new wide -s schema.toml"), listed);
}

#[test]
fn it_serves_as_the_diff_of_git() {
    let scratch = versions();
    let driver =
        format!("diff.tcb.command='{}' diff --rows --git --schema schema.toml", env!("CARGO_BIN_EXE_tcb"));
    let git = |line: &str| {
        let mut git = Command::new("git");
        git.args(["-c", &driver]).args(line.split(' ')).current_dir(scratch.path(""));
        // Under a hook, these would lead to the repository that is being tested.
        let output = git
            .env_remove("GIT_DIR")
            .env_remove("GIT_INDEX_FILE")
            .env_remove("GIT_WORK_TREE")
            .output()
            .unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    };
    scratch.write(".gitattributes", "*.tcb diff=tcb\n");
    git("init -q");
    git("add old/Item.tcb");
    assert!(git("diff --cached").starts_with("Item: 3 added, 0 removed"));
    scratch.write("old/Item.tcb", scratch.read("new/Item.tcb"));
    assert_eq!(git("diff"), ITEM_LINES);
}
