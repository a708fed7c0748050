//! Tabbit's own sheets pack to the files that Tabbit made of them.

use std::collections::BTreeSet;

use crate::support::{Scratch, with_sets};

const MODELS: &str = "tabbit-models";

/// Packs a folder's sheets, with and without the schema drafted from them, and compares `files` with Tabbit's.
#[track_caller]
fn gives(scratch: &Scratch, folder: &str, options: &str, files: &[&str]) {
    let (sheets, schema) = (format!("{MODELS}/{folder}/sheets"), format!("{folder}.toml"));
    let of_draft = if options.contains("--row-set") { "--row-set Season" } else { "" };
    scratch.ok(&format!("schema {sheets} -o {schema} --force {of_draft}"));
    for (number, with_schema) in [String::new(), format!("-s {schema}")].iter().enumerate() {
        let out = format!("out/{folder}{}{number}", options.len());
        scratch.ok(&format!("pack {sheets} -o {out}/ {options} {with_schema}"));
        for file in files {
            let ours = scratch.read(&format!("{out}/{}", file.rsplit('/').next().unwrap()));
            assert!(ours == scratch.read(&format!("{MODELS}/{folder}/{file}")), "{folder}/{file}");
        }
    }
}

#[test]
fn whole_sheets_give_tabbits_bytes() {
    let Some(scratch) = with_sets(&[MODELS]) else { return };
    gives(&scratch, "arrays", "", &["Drop.tcb", "Loot.tcb"]);
    gives(&scratch, "composite-key", "", &["StageReward.tcb"]);
    gives(&scratch, "explicit-tags", "", &["Wire.tcb"]);
    gives(&scratch, "field-variants", "", &["Price.tcb"]);
    gives(&scratch, "multi-row", "", &["Quest.tcb"]);
    gives(&scratch, "records", "", &["Deck.tcb", "Spawn.tcb"]);
    gives(&scratch, "references", "", &["Craft.tcb", "Potion.tcb", "Shop.tcb", "ShopEntry.tcb"]);
    gives(&scratch, "value-types", "", &["Access.tcb", "Marker.tcb", "Sample.tcb"]);
    gives(&scratch, "variants", "", &["Skill.tcb"]);
}

/// Adds the tables that a folder's sheets refer to and lack. Each has every word of the sheets as a key.
fn add_targets(scratch: &Scratch, folder: &str, tables: &[&str]) {
    let sheets = format!("{MODELS}/{folder}/sheets");
    let text = String::from_utf8(scratch.files(&sheets).into_values().flatten().collect()).unwrap();
    let words: BTreeSet<_> = text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').collect();
    let rows: String =
        words.iter().filter(|word| !word.is_empty()).map(|word| format!(",{word}\n")).collect();
    for table in tables {
        scratch.write(
            &format!("{sheets}/{table}.csv"),
            format!(":table {table}\n:field,id\n:type,string\n{rows}"),
        );
    }
}

#[test]
fn so_do_the_others_with_what_they_refer_to() {
    let Some(scratch) = with_sets(&[MODELS]) else { return };
    let add = |file: &str, text: &str| scratch.write(&format!("{MODELS}/{file}"), text);

    add("sides/sheets/more.tbs", "enum SkillType\nvalue none = 0\nvalue fire_ball = 1\nvalue ice_shard = 2");
    gives(&scratch, "sides", "", &["both/Item.tcb"]);
    gives(&scratch, "sides", "--side client", &["client/Item.tcb", "client/ItemCategory.tcb"]);

    add("matrix/sheets/Goods.csv", ":table Goods\n:field,id\n:type,int\n,101\n,102\n,103");
    gives(&scratch, "matrix", "", &["TownPrice.tcb", "TownPriceColumn.tcb"]);

    add_targets(&scratch, "shop-row-sets", &["RewardGroup", "Currency"]);
    let files = ["Shop.bytes", "ShopSlot.bytes", "ShopSlot_Season.bytes"];
    gives(&scratch, "shop-row-sets", "--extension bytes --row-set Season", &files);

    add_targets(&scratch, "game-sheets", &["RewardGroup", "RequirementGroup", "Item", "Stage"]);
    add("game-sheets/sheets/more.tbs", "enum CodexState\nvalue Studied = 3");
    gives(&scratch, "game-sheets", "--extension bytes", &["AdReward.bytes", "RequirementEntry.bytes"]);
}
