//! A schema drafted from Tabbit's sheets loads the files that Tabbit made of them.

use crate::LAYOUTS;
use crate::compile::Language;
use crate::support::with_sets;

const PRINTED: &str = "\
Town Market has 20 of Small Potion, which is Common
Town Market has 5 of Large Potion, which is Rare
Harbour Stall has 1 of Elixir, which is Epic
Elixir from Small Potion, Large Potion, or else Large Potion
Large Potion from Small Potion, or else nothing
Small Potion from Small Potion, Small Potion, or else Elixir
Slash deals 50
Explore gives 30x1 31x2 32x3
bow at -2, tint 128
";

#[test]
fn cpp_loads_tabbits_files_and_follows_their_references() {
    let Some(scratch) = with_sets(&["tabbit-models"]) else { return };
    let folders =
        ["references", "variants", "multi-row", "records", "value-types", "field-variants", "explicit-tags"]
            .map(|name| format!("tabbit-models/{name}"));
    for folder in &folders {
        for table in scratch.tables(folder) {
            scratch.write(&format!("tables/{table}.tcb"), scratch.read(&format!("{folder}/{table}.tcb")));
        }
    }
    scratch.ok(&format!("schema {}/sheets -o schema.toml", folders.join("/sheets ")));
    for layout in LAYOUTS {
        Language::Cpp.generate(&scratch, "schema.toml", "tables", layout);
        assert_eq!(Language::Cpp.run(&scratch, "tabbit"), PRINTED, "{layout}");
    }
}
