//! One table from several sheets: `sources` and overlays. What is merged must equal what is packed from one sheet.

use std::collections::BTreeMap;

use crate::support::Scratch;

const SCHEMA: &str = r#"version = 1
[records.Move]
fields = [{ name = "level", type = "u8" }, { name = "name", type = "string" }]
[tables.Zone]
keys = ["id"]
fields = [{ tag = 1, name = "id", type = "i32" }]
[tables.Monster]
keys = ["id", "name"]
fields = [
  { tag = 1, name = "id", type = "i32" },
  { tag = 2, name = "name", type = "string" },
  { tag = 3, name = "hp", type = "i32" },
  { tag = 4, name = "zone", type = "i32?", references = "Zone" },
  { name = "moves", type = "Move[]", tags = { level = 5, name = 6 } },
]
"#;
const HEADINGS: &str = "id,name,hp,zone,moves.level,moves.name\n";
const PACK: &str = "pack base -s schema.toml -o out/";
const PATCH: &str = "pack base -s schema.toml -o out/ --overlay patch";

fn game() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("schema.toml", SCHEMA);
    scratch.write("plain.toml", SCHEMA);
    scratch.write("base/Zone.csv", "id\n1\n2\n");
    scratch.write(
        "base/Monster.csv",
        format!("{HEADINGS}1,Imp,10,1,1;5,Bite;Claw\n2,Ogre,80,2,3,Club\n3,Bat,4,,,\n"),
    );
    scratch
}

fn with_sources() -> Scratch {
    let scratch = game();
    scratch.edit(
        "schema.toml",
        "[tables.Monster]\n",
        "[tables.Monster]\nsources = [\"monster/*.json\", \"dlc/*.csv\"]\n",
    );
    scratch.write(
        "base/monster/Zone.json",
        r#"{"id": 4, "name": "Orc", "hp": 9, "moves": [{"level": 2, "name": "Axe"}]}"#,
    );
    scratch.write(
        "base/monster/more.json",
        "{\"5\": {\"name\": \"Elf\", \"hp\": 7},\n\"6\": {\"id\": 6, \"name\": \"Rat\", \"hp\": 1}}",
    );
    scratch.write("base/dlc/Winter.csv", format!("{HEADINGS}7,Yeti,99,2,,\n"));
    scratch
}

#[track_caller]
fn assert_rows(scratch: &Scratch, rows: &str) {
    scratch.write("whole/Monster.csv", format!("{HEADINGS}{rows}"));
    scratch.ok("pack whole/Monster.csv -s plain.toml -o whole/Monster.tcb");
    let dump = |folder| scratch.ok(&format!("dump {folder}/Monster.tcb -s plain.toml -f json"));
    assert_eq!(dump("out"), dump("whole"));
    assert_eq!(scratch.read("out/Monster.tcb"), scratch.read("whole/Monster.tcb"));
}

#[test]
fn sources_follow_one_another_in_the_order_of_the_schema() {
    let scratch = with_sources();
    scratch.ok(PACK);
    let rows = "1,Imp,10,1,1;5,Bite;Claw\n2,Ogre,80,2,3,Club\n3,Bat,4,,,\n4,Orc,9,,2,Axe\n5,Elf,7,,,\n6,Rat,1,,,\n7,Yeti,99,2,,\n";
    assert_rows(&scratch, rows);
    scratch.ok("pack base/dlc base/monster base/Monster.csv -s schema.toml -o out/");
    assert_rows(&scratch, rows);
    assert!(scratch.ok("schema base --update schema.toml").contains("has every column"));
}

#[test]
fn a_duplicate_names_both_places() {
    let scratch = with_sources();
    scratch.edit("base/dlc/Winter.csv", "7,Yeti", "6,Yeti");
    let other = "is a duplicate of base/monster/more.json, line 2, row 2, key";
    scratch.says(1, PACK, &["base/dlc/Winter.csv, row 2, column A (id): the key `6`", other]);
    scratch.edit("base/dlc/Winter.csv", "6,Yeti", "7,Rat");
    scratch.says(1, PACK, &["base/dlc/Winter.csv, row 2, column B (name): the key `Rat`", other]);
    scratch.edit("base/monster/more.json", "\"id\": 6", "\"id\": 8");
    scratch.says(1, PACK, &["more.json: line 2: the row under `6` has the id `8`"]);
}

#[test]
fn no_source_is_left_out_without_a_word() {
    let scratch = with_sources();
    scratch.says(
        1,
        "pack base/Monster.csv -s schema.toml -o out/",
        &["no input matches its source `dlc/*.csv`"],
    );
    let some = "pack base/dlc base/monster/more.json -s schema.toml -o out/";
    scratch.says(1, some, &["base/monster/Zone.json: it is a source of Monster, and not among the inputs"]);
}

#[test]
fn an_overlay_adds_changes_and_removes() {
    let scratch = game();
    scratch.write("patch/Monster.csv", "id,hp,name,$action\n2,85,,merge\n3,,,remove\n9,30,Wolf,\n");
    assert!(scratch.ok(PATCH).contains("1 added, 1 changed, 1 removed"));
    assert_rows(&scratch, "1,Imp,10,1,1;5,Bite;Claw\n2,Ogre,85,2,3,Club\n9,Wolf,30,,,\n");

    scratch.write(
        "base/later/Monster.json",
        r#"{"1": {"moves": [], "zone": null}, "9": {"moves": [{"level": 4, "name": "Howl"}]}}"#,
    );
    scratch.ok(&format!("{PATCH} --overlay base/later"));
    assert_rows(&scratch, "1,Imp,10,,,\n2,Ogre,85,2,3,Club\n9,Wolf,30,,4,Howl\n");
}

#[test]
fn an_empty_cell_that_may_keep_or_clear_is_asked_about() {
    let scratch = game();
    scratch.write("patch/Monster.csv", "id,hp,zone\n1,11,\n2,,1\n3,5,\n");
    let (_, errors) = scratch.run(1, PATCH);
    assert!(errors.contains("row 2, column C (zone): the empty cell may keep `1` or clear it"), "{errors}");
    assert_eq!(errors.lines().count(), 1, "{errors}");
    scratch.write("patch/Monster.csv", "id,hp,zone,$action\n1,11,,replace\n2,81,,merge\n");
    scratch.ok(PATCH);
    assert_rows(&scratch, "1,Imp,11,,1;5,Bite;Claw\n2,Ogre,81,2,3,Club\n3,Bat,4,,,\n");
}

#[test]
fn a_bad_overlay_is_refused_at_its_cell() {
    let scratch = game();
    for (overlay, message) in [
        (
            "id,hp\n8,5\n",
            "row 2, column A (id): Monster has no row with the key `8`: correct it, or to add the row give name",
        ),
        ("id,hp\n1,5\n1,6\n", "row 3, column A (id): the key `1` is a duplicate of patch/Monster.csv, row 2"),
        ("id,hp\n1,5\n2,much\n", "row 3, column B (hp): `much`"),
        ("id,zone\n2,7\n", "patch/Monster.csv, row 2, column B (zone): no row of Zone has the id `7`"),
        ("id,$action\n8,remove\n", "row 2, column A (id): there is no row with the key `8` to remove"),
        ("id,$action\n1,drop\n", "row 2, column B ($action): `drop` is no action"),
        ("id,hp,$action\n1,,replace\n", "row 2, column B (hp): hp cannot be cleared"),
        ("id,moves.level\n1,2;3\n", "there is no column `moves.name`"),
        (
            "id,moves[1].level,moves[1].name\n1,6,Claw\n",
            "`[1, 5]` has more entries than the sheet has columns",
        ),
        ("hp\n5\n", "there is no column `id`"),
    ] {
        scratch.write("patch/Monster.csv", overlay);
        scratch.says(1, PATCH, &[message]);
    }
    scratch.write("patch/Monster.csv", "id,hp\n1,5\n");
    let alone = "pack base/Zone.csv -s schema.toml -o out/ --overlay patch";
    scratch.says(1, alone, &["it changes Monster, which has no sheet among the inputs"]);
    scratch.write("patch/Zone.csv", "id,$action\n2,remove\n");
    scratch.says(1, PATCH, &["base/Monster.csv, row 3, column D (zone): no row of Zone has the id `2`"]);
    assert!(!scratch.path("out/Monster.tcb").exists());
}

#[test]
fn a_variant_changes_as_a_whole_and_a_record_by_members() {
    let scratch = Scratch::new();
    scratch.write(
        "schema.toml",
        r#"version = 1
[records.Place]
fields = [{ name = "x", type = "i32" }, { name = "y", type = "i32" }]
[records.Hit]
fields = [{ name = "damage", type = "i32" }]
[records.Say]
fields = [{ name = "words", type = "string" }]
[variants.Effect]
cases = { Hit = 1, Say = 2 }
[tables.Trap]
keys = [{ fields = ["zone", "slot"] }]
fields = [
  { tag = 1, name = "zone", type = "i32" },
  { tag = 2, name = "slot", type = "i32" },
  { name = "at", type = "Place", tags = { x = 3, y = 4 } },
  { name = "effect", type = "Effect", tags = { type = 5, damage = 6, words = 7 } },
]
"#,
    );
    let headings = "zone,slot,at.x,at.y,effect.type,effect.damage,effect.words\n";
    scratch.write("base/Trap.csv", format!("{headings}1,1,2,3,Hit,9,\n1,2,4,5,Say,,Boo\n"));
    scratch.write(
        "patch/Trap.csv",
        "zone,slot,at.y,effect.type,effect.words,$action\n1,1,,Say,Hi,\n1,2,6,,,merge\n",
    );
    scratch.ok(PATCH);
    let rows = format!("{headings}1,1,2,3,Say,0,Hi\n1,2,4,6,Say,0,Boo\n");
    assert_eq!(scratch.ok("dump out/Trap.tcb -s schema.toml -f csv"), rows);
}

#[test]
fn without_a_schema_the_first_column_is_the_key() {
    let scratch = Scratch::new();
    scratch.write("base/Item.csv", "id,name,price\n1,Axe,5\n2,Bow,7\n");
    scratch.write("patch/item.csv", "id,price\n2,9\n");
    scratch.ok("pack base --overlay patch -o out/");
    assert_eq!(scratch.ok("dump out/Item.tcb -f csv"), "tag1,tag2,tag3\n1,Axe,5\n2,Bow,9\n");
}

#[test]
fn random_overlays_give_what_editing_the_sheet_gives_on_any_number_of_cores() {
    let mut random = fastrand::Rng::with_seed(18);
    for cores in ["1", "2", "5"] {
        let (scratch, mut line) = (game(), PACK.to_owned());
        let mut rows: Vec<(u32, u32)> = (0..20).map(|id| (id, 1)).collect();
        let sheet = |rows: &[(u32, u32)]| {
            rows.iter().map(|(id, hp)| format!("{id},n{id},{hp},,,\n")).collect::<String>()
        };
        scratch.write("base/Monster.csv", HEADINGS.to_owned() + &sheet(&rows));
        for level in 0..4 {
            let mut overlay = String::from("id,name,hp,$action\n");
            for (id, hp) in BTreeMap::from_iter((0..12).map(|_| (random.u32(..30), random.u32(..100)))) {
                overlay += &match rows.iter().position(|row| row.0 == id) {
                    Some(at) if random.bool() => format!("{},,,remove\n", rows.remove(at).0),
                    Some(at) => {
                        rows[at].1 = hp;
                        format!("{id},,{hp},merge\n")
                    }
                    None => {
                        rows.push((id, hp));
                        format!("{id},n{id},{hp},\n")
                    }
                };
            }
            scratch.write(&format!("patch{level}/Monster.csv"), overlay);
            line += &format!(" --overlay patch{level}");
        }
        assert!(scratch.command(&line).env("RAYON_NUM_THREADS", cores).output().unwrap().status.success());
        assert_rows(&scratch, &sheet(&rows));
    }
}
