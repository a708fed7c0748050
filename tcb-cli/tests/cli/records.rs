//! Records, lists of them, variants, maps, sets, defaults and rules, from sheets to tables and back.

use crate::support::Scratch;

const MODEL: &str = include_str!("fixtures/model.toml");

fn scratch() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("s.toml", MODEL);
    scratch
}

/// Every spelling packs to one table, which dumps as the first, and packs again from its CSV.
#[track_caller]
fn assert_alike(table: &str, rows: &[&str], spellings: &[(&str, &str)]) {
    let (scratch, json) = (scratch(), format!("[\n{}\n]\n", rows.join(",\n")));
    let expected = scratch.packed(&format!("{table}.json"), &json, "-s s.toml");
    let dump = |format| scratch.ok(&format!("dump out.tcb -s s.toml --table {table} --format {format}"));
    assert_eq!(dump("json"), json);
    let (csv, columns) = (dump("csv"), dump("columns"));
    scratch.ok(&format!("verify out.tcb -s s.toml --table {table}"));
    for &(extension, text) in spellings.iter().chain(&[("csv", &*csv), ("json", &*columns)]) {
        let packed = scratch.packed(&format!("{table}.{extension}"), text, "-s s.toml --apostrophes trim");
        assert!(packed == expected, "{text}\ngives\n{}", dump("json"));
    }
}

/// Each sheet gets one message, which holds the given text.
#[track_caller]
fn assert_refused(cases: &[(&str, &str, &str)]) {
    let scratch = scratch();
    scratch.write("Technique.csv", "id\n7\n8\n");
    for (name, text, message) in cases {
        scratch.write(name, text);
        let (_, errors) = scratch.run(1, &format!("pack {name} Technique.csv -s s.toml -o out/"));
        let errors: Vec<_> = errors.lines().filter(|line| line.starts_with("error")).collect();
        assert!(errors.len() == 1 && errors[0].contains(message), "{text}\nlacks: {message}\n{errors:#?}");
    }
}

#[test]
fn a_list_of_records_is_the_same_in_every_spelling() {
    let rows = [
        r#"{"id": 1, "moves": [{"level": 1, "technique": 7, "power": 1.0, "note": "a"}, {"level": 5, "technique": 8, "power": 0.5, "note": null}]}"#,
        r#"{"id": 2, "moves": []}"#,
        r#"{"id": 3, "moves": [{"level": 9, "technique": 7, "power": 1.0, "note": null}]}"#,
    ];
    let spellings = [
        (
            "csv",
            "id,moves[0].level,moves[0].technique,moves[0].note,moves[1].level,moves[1].technique,moves[1].power\n\
             1,1,7,a,5,8,0.5\n2,,,,,,\n3,9,7,,,,\n",
        ),
        (
            "csv",
            "id,Moves[1],,,Moves[2],,\n,Level,Technique,Note,Level,Technique,Power\n1,1,7,a,5,8,0.5\n2\n3,9,7\n",
        ),
        (
            "csv",
            "moves[].level,id,moves[].technique,moves[].power,moves[].note\n1,1,7,,a\n5,,8,0.5,\n,2,,,\n,3,,,\n9,,7,,\n",
        ),
        ("csv", "id,moves.level,moves.technique,moves.power,moves.note\n1,1;5,7;8,;0.5,a;\n2,,,,\n3,9,7,,\n"),
        (
            "csv",
            r##"id,moves
1,"[{""level"":1,""technique"":7,""note"":""a""},{""Level"":5,""technique"":8,""power"":0.5}]"
2,
3,"[{""level"":9,""technique"":7,""#why"":1}]""##,
        ),
        (
            "jsonl",
            r#"{"id":1,"moves":[{"level":1,"technique":7,"note":"a"},{"level":5,"technique":8,"power":0.5}]}
               {"id":2,"moves":null}
               {"moves":[{"technique":7,"level":9,"power":null}],"id":3}"#,
        ),
    ];
    assert_alike("Learner", &rows, &spellings);
    assert_alike("Learner", &[r#"{"id": 1, "moves": []}"#], &[("json", r#"[{"id": 1}]"#)]);
}

#[test]
fn a_variant_has_the_members_of_its_case() {
    let [damage, teach, flee] = [
        r#"{"type": "Damage", "chance": 30, "amount": 50, "pierces": false}"#,
        r#"{"type": "Teach", "chance": 0, "technique": 7}"#,
        r#"{"type": "Flee", "chance": 100}"#,
    ];
    let rows = [damage, teach, flee, "null"].map(|effect| format!(r#"{{"id": 1, "on_hit": {effect}}}"#));
    let sheet = "id,on_hit.$type,on_hit.chance,on_hit.amount,on_hit.technique\n1,Damage,30,50,\n1,teach,0,,7\n1,3,100,0,\n1,,,,\n";
    assert_alike("Skill", &rows.each_ref().map(String::as_str), &[("csv", sheet)]);
    let sheet = "id,steps[].type,steps[].chance,steps[].amount,steps[].technique\n1,Damage,30,50,\n,Teach,0,,7\n,Flee,100,,\n";
    assert_alike(
        "Combo",
        &[&format!(r#"{{"id": 1, "steps": [{damage}, {teach}, {flee}]}}"#)],
        &[("csv", sheet)],
    );
}

#[test]
fn maps_and_sets_keep_their_order() {
    let rows = [
        r#"{"id": 1, "drops": {"11": 0.5, "10": 0.25}, "biomes": ["Cave", "Forest"], "spots": {"a.b": {"x": 1.0, "y": 2.0}}}"#,
        r#"{"id": 2, "drops": {}, "biomes": [], "spots": {}}"#,
    ];
    let spellings = [
        (
            "csv",
            "id,drops,biomes[0],biomes[1],spots.key,spots.value.x,spots.value.y\n1,11:0.5; 10:25%,Cave,1,a.b,1,2\n2\n",
        ),
        (
            "csv",
            "id,drops[].key,drops[].value,biomes[],spots[].key,spots[].value\n1,11,0.5,Cave,,\n,10,0.25,Forest,a.b,\"{\"\"x\"\":1,\"\"y\"\":2}\"\n2\n",
        ),
    ];
    assert_alike("Chest", &rows, &spellings);
}

#[test]
fn a_blank_has_the_default() {
    let rows = [
        r#"{"id": -128, "experience": 4294967295, "speed": 1.5, "size": "M", "home": "Cave", "traits": "Flying|Undead", "at": {"x": 1.0, "y": 2.0}}"#,
        r#"{"id": 127, "experience": 0, "speed": 0.0, "size": "S", "home": "Forest", "traits": "0", "at": {"x": 0.0, "y": 0.0}}"#,
    ];
    let spellings = [
        (
            "csv",
            "id,experience,speed,size,home,traits,Position.x,at.y\n-128,4294967295,,,,Flying|Undead,1,2\n127,0,0,S,Forest,,0,0\n",
        ),
        (
            "json",
            r#"[{"id":-128,"experience":4294967295,"speed":null,"traits":["Flying","Undead"],"position":{"x":1,"y":2}},
                {"id":127,"experience":0,"speed":0,"size":"S","home":1,"traits":[],"at.x":0,"position":{"y":0}}]"#,
        ),
    ];
    assert_alike("Monster", &rows, &spellings);
}

#[test]
fn a_mistake_in_a_list_is_named_at_its_cell() {
    const NUMBERED: &str = "id,moves[0].level,moves[0].technique,moves[1].level,moves[1].technique\n";
    const ROWS: &str = "id,moves[].level,moves[].technique\n";
    let (numbered, rows) = (|row| format!("{NUMBERED}{row}"), |rows| format!("{ROWS}{rows}"));
    assert_refused(&[
        ("Learner.csv", &numbered("1,1,7,0,8"), "row 2, column D (moves[1].level): `0` must be at least `1`"),
        ("Learner.csv", &numbered("1,1,7,256,8"), "column D (moves[1].level): `256` does not fit u8"),
        ("Learner.csv", &numbered("1,1,7,2,"), "column E (moves[1].technique): the cell is empty"),
        (
            "Learner.csv",
            &numbered("1,,,2,7"),
            "column D (moves[1].level): an earlier entry of moves is empty",
        ),
        ("Learner.csv", &numbered("1,1,7,2,9"), "row 2, column E (moves[1].technique): no row of Technique"),
        ("Learner.csv", &rows("1,1,7\n,2,9"), "row 3, column C (moves[].technique): no row of Technique"),
        ("Learner.csv", &rows("1,1,7\n,,8"), "row 3, column B (moves[].level): the cell is empty"),
        (
            "Learner.csv",
            &rows("1,1,7\n,2,8\n1,1,7"),
            "row 4, column A (id): the key `1` is a duplicate of row 2",
        ),
        (
            "Learner.csv",
            "id,moves.level,moves.technique\n1,1;2,7",
            "column C (moves.technique): the cell has 1 element, but another member of moves has 2",
        ),
        ("Learner.csv", "id,moves\n1,7", "`7` is not a list of records"),
        ("Learner.csv", "id,moves\n1,[{", "is not JSON"),
        (
            "Learner.json",
            "[{\"id\":1,\"moves\":[\n{\"level\":1,\"technique\":7},\n{\"technique\":7}]}]",
            "line 3, row 1, key moves: in moves[1].level, the value is null or missing",
        ),
        (
            "Learner.json",
            "[{\"id\":1,\"moves\":[\n{\"level\":1,\n\"technique\":9}]}]",
            "line 3, row 1, key moves: no row of Technique",
        ),
        (
            "Learner.json",
            r#"[{"id":1,"moves":[{"level":1,"technique":7,"pp":1}]}]"#,
            "in moves[0], there is no member `pp`",
        ),
        (
            "Learner.json",
            r#"[{"id":1,"moves":[{"level":1,"level":2,"technique":7}]}]"#,
            "gives this value twice",
        ),
        ("Learner.json", r#"[{"id":1,"moves":[{"level":[1],"technique":7}]}]"#, "a second table"),
    ]);
}

#[test]
fn a_mistake_in_a_variant_a_map_or_a_value_is_named_at_its_cell() {
    let skill = |row| format!("id,on_hit.type,on_hit.chance,on_hit.amount,on_hit.technique\n{row}");
    let chest = |row| format!("id,drops,biomes,spots\n{row}");
    let monster = |row| format!("id,experience,speed,size,traits,at.x,at.y\n{row},0,0");
    assert_refused(&[
        ("Skill.csv", &skill("1,Flee,5,9,"), "column D (on_hit.amount): `9` would be lost"),
        ("Skill.csv", &skill("1,,5,,"), "column C (on_hit.chance): `5` would be lost"),
        ("Skill.csv", &skill("1,Damage,5,,"), "column D (on_hit.amount): the cell is empty"),
        ("Skill.csv", &skill("1,Heal,5,9,"), "`Heal` is not a label of Effect"),
        ("Skill.csv", &skill("1,4,5,9,"), "`4` is not a case of Effect"),
        ("Skill.csv", &skill("1,Teach,5,,9"), "column E (on_hit.technique): no row of Technique"),
        (
            "Chest.csv",
            &chest("1,1:0.5;0x1:1,,"),
            "column B (drops): in drops[1].key, the map has the key `1` twice",
        ),
        ("Chest.csv", &chest("1,1:2,,"), "in drops[0].value, `2.0` must be at most `1.0`"),
        ("Chest.csv", &chest("1,,Cave;2,"), "column C (biomes): the set has `Cave` twice"),
        ("Chest.csv", &chest("1,,3,"), "`3` is not allowed: use `Forest`, `Cave`"),
        ("Chest.json", r#"[{"id":1,"drops":{"1":1,"1":0}}]"#, "the map has the key `1` twice"),
        ("Monster.csv", &monster("128,0,1,S,"), "`128` does not fit i8"),
        ("Monster.csv", &monster("1,-1,1,S,"), "`-1` does not fit u32"),
        ("Monster.csv", &monster("1,0,NaN,S,"), "`NaN` must be at least `0.0`"),
        ("Monster.csv", &monster("1,0,1,XL,"), "`XL` is not allowed: use `S`, `M`"),
        ("Monster.csv", &monster("1,0,1,S,4"), "`0x4` is not allowed"),
    ]);
}

#[test]
fn a_row_that_neither_starts_nor_continues_is_refused() {
    let scratch = Scratch::new();
    scratch.write(
        "s.toml",
        r#"version = 1
        [tables.A]
        fields = [{ tag = 1, name = "id", type = "string" }, { tag = 2, name = "name", type = "string" },
                  { tag = 3, name = "w", type = "i32[]" }]"#,
    );
    scratch.write("A.csv", "id,name,w[]\n,,1\na,b,1\n,c,2\n");
    scratch.says(
        1,
        "pack A.csv -s s.toml -o A.tcb",
        &["row 2: there is no row above", "row 4: it is neither a new row"],
    );
}

#[test]
fn the_entries_of_a_row_that_is_commented_out_do_not_join_the_row_above() {
    let sheet = |comment| format!("id,moves[].level,moves[].technique\n1,1,7\n{comment},2,7\n,3,8\n");
    let scratch = scratch();
    scratch.write("Learner.csv", sheet("#2"));
    scratch.says(
        1,
        "pack Learner.csv -s s.toml -o out.tcb",
        &["row 4: it may go on with row 2, or with row 3"],
    );
    let without = scratch.packed("Learner.csv", "id,moves.level,moves.technique\n1,1;3,7;8", "-s s.toml");
    assert_eq!(scratch.packed("Learner.csv", sheet("#"), "-s s.toml"), without);
}

#[test]
fn an_id_may_be_merged_down_over_its_entries() {
    let mut workbook = rust_xlsxwriter::Workbook::new();
    let sheet = workbook.add_worksheet().set_name("Learner").unwrap();
    sheet.write_row(0, 0, ["id", "moves[].level", "moves[].technique"]).unwrap();
    sheet.merge_range(1, 0, 2, 0, "1", &Default::default()).unwrap();
    sheet.write_row_matrix(1, 1, [[1, 7], [3, 8]]).unwrap();
    let scratch = scratch();
    let plain = scratch.packed("Learner.csv", "id,moves.level,moves.technique\n1,1;3,7;8", "-s s.toml");
    assert_eq!(scratch.packed("book.xlsx", workbook.save_to_buffer().unwrap(), "-s s.toml"), plain);
}

#[test]
fn verify_and_column_json_keep_the_rules_too() {
    let scratch = scratch();
    for (table, columns, message) in [
        ("Learner", &[("2", "i32", "[[1], [0]]")][..], "row 2, {} moves.level{}: `0` must be at least `1`"),
        ("Learner", &[("2", "i32", "[[300], []]")], "row 1, {} moves.level{}: `300` does not fit u8"),
        (
            "Learner",
            &[("2", "i32", "[[], [1]]"), ("3", "i32", "[[], [7, 8]]")],
            "row 2, {} moves.technique{}: it has 2 elements",
        ),
        ("Chest", &[("4", "varint", "[[1], [1, 1]]")], "row 2, {} biomes{}: the set has `Forest` twice"),
        (
            "Combo",
            &[("2", "i32", "[[3, 9], [1]]"), ("4", "i32", "[[0, 0], [0]]")],
            "row 2, {} steps.amount{}: `0` must be",
        ),
    ] {
        let arrays = columns.iter().map(|(tag, element, values)| {
            format!(r#", {{"tag": {tag}, "element": "{element}", "array": true, "values": {values}}}"#)
        });
        let (id, arrays) = (r#"{"tag": 1, "element": "i32", "values": [1, 2]}"#, arrays.collect::<String>());
        scratch.packed("c.json", format!(r#"{{"rows": 2, "columns": [{id}{arrays}]}}"#), "");
        for command in ["verify out.tcb", "pack c.json -o again.tcb"] {
            let parts: Vec<_> = message.split("{}").collect();
            let line = format!("{command} -s s.toml --table {table}");
            scratch.says(1, &line, &parts);
            assert_eq!(scratch.run(1, &line).1.matches(", row ").count(), 1, "{line}");
        }
    }
}

#[test]
fn json_may_leave_out_an_array_or_a_record() {
    let scratch = Scratch::new();
    scratch.write(
        "s.toml",
        r#"version = 1
        [tables.A]
        fields = [{ tag = 1, name = "w[0]", type = "i32" }, { tag = 2, name = "tags", type = "string[]" },
                  { tag = 3, name = "sounds.call", type = "string?" }]"#,
    );
    scratch.packed(
        "A.json",
        r#"[{"w[0]": 1, "sounds": null}, {"w[0]": 2, "tags": null, "sounds": null}]"#,
        "-s s.toml",
    );
    let dumped = scratch.ok("dump out.tcb -s s.toml --table A --format json");
    assert!(dumped.contains(r#"{"w[0]": 2, "tags": [], "sounds.call": null}"#), "{dumped}");
}

#[test]
fn empty_objects_count_as_all_their_members() {
    let scratch = scratch();
    scratch.write("Learner.json", format!(r#"[{{"id": 1, "moves": [{}{{}}]}}]"#, "{},".repeat(40)));
    scratch.says(1, "pack Learner.json -s s.toml -o out.tcb --max-cells 100", &["--max-cells"]);
}

#[test]
fn lists_are_drafted_as_records() {
    let scratch = Scratch::new();
    scratch.write("s/A.json", r#"[{"id":1,"moves":[],"hp":3},{"id":2,"moves":[{"level":1,"at":{"x":0.5}},{"level":2,"at":null}],"hp":4}]"#);
    scratch.write("s/B.csv", "id,moves[].level,moves[].at.x,w[1],w[2]\n1,1,0.5,,3\n,2,,,\n2,,,4,\n");
    scratch.write("s/C.csv", "id,loot[0].item,loot[1].item,more\n1,a,b,\"[{\"\"n\"\":1}]\"\n2,c,,[]\n");
    scratch.ok("schema s -o s.toml");
    let draft = scratch.text("s.toml");
    for line in [
        "[records.At]\nfields = [\n  { name = \"x\", type = \"f64?\" },\n]",
        "[records.MovesEntry]\nfields = [\n  { name = \"level\", type = \"i32\" },\n  { name = \"at\", type = \"At\" },\n]",
        "{ name = \"moves\", type = \"MovesEntry[]\", tags = { level = 2, at.x = 3 } },\n  { tag = 4, name = \"hp\", type = \"i32\" }",
        "{ name = \"moves\", type = \"MovesEntry[]\", tags = { level = 2, at.x = 3 } },\n  { tag = 4, name = \"w\", type = \"i32?[]\" }",
        "{ name = \"loot\", type = \"LootEntry[]\", tags = { item = 2 } },\n  { name = \"more\", type = \"MoreEntry[]\"",
    ] {
        assert!(draft.contains(line), "no {line} in\n{draft}");
    }
    scratch.ok("pack s -s s.toml -o out/");
    assert!(
        scratch
            .ok("dump out/C.tcb -s s.toml -f json")
            .contains(r#"{"id": 2, "loot": [{"item": "c"}], "more": []}"#)
    );

    scratch.write("D.json", r#"[{"id":1,"moves":[{"tags":["a"]}]}]"#);
    scratch.says(
        1,
        "schema D.json",
        &["`moves.tags` is a list inside the list `moves`", "a table of its own"],
    );
    scratch.says(1, "pack s/A.json -o A.tcb", &["as `tcb schema` does"]);
}

#[test]
fn an_update_adds_columns_and_keeps_the_rest() {
    let before = r#"version = 1 # ours

[records.Move]
fields = [{ name = "level", type = "u8" }]

# Monsters.
[tables.A]
retired = [7]
fields = [
    { name = "moves", type = "Move[]", tags = { level = 2 } },
    { tag = 1, name = "id", type = "i32" } # first
]

[[tables.B.fields]]
name = "moves"
type = "Move[]"
tags = { level = 1 }
"#;
    let after = r#"version = 1 # ours

[records.Move]
fields = [{ name = "level", type = "u8" },
  { name = "pp", type = "i32?" },
]

# Monsters.
[tables.A]
retired = [7]
fields = [
    { name = "moves", type = "Move[]", tags = { level = 2, pp = 10 } },
    { tag = 1, name = "id", type = "i32" }, # first
    { tag = 8, name = "hp", type = "i32" },
    { name = "loot", type = "LootEntry[]", tags = { n = 9 } },
]

[[tables.B.fields]]
name = "moves"
type = "Move[]"
tags = { level = 1, pp = 2 }

[records.LootEntry]
fields = [
  { name = "n", type = "i32" },
]

[tables.C]
keys = ["id"]
fields = [
  { tag = 1, name = "id", type = "i32" },
]
"#;
    for line_end in ["\n", "\r\n"] {
        let scratch = Scratch::new();
        scratch.write("s.toml", before.replace('\n', line_end));
        scratch.write(
            "s/A.json",
            r#"[{"hp":3,"ID":1,"Moves":[{"level":1,"pp":5},{"level":2}],"loot":[{"n":1}]}]"#,
        );
        scratch.write("s/B.csv", "moves[0].level\n1\n");
        scratch.write("s/C.csv", "id\n1\n");
        assert!(scratch.ok("schema s --update s.toml").contains("added A.hp: i32, with tag 8"));
        assert_eq!(scratch.text("s.toml"), after.replace('\n', line_end));
        scratch.ok("pack s -s s.toml -o out/");
        assert!(scratch.ok("schema s --update s.toml").contains("has every column"));
    }
}

#[test]
fn diff_knows_defaults_widths_sets_and_lists() {
    let scratch = scratch();
    let list =
        r#"{ name = "moves", type = "Move[]", tags = { level = 2, technique = 3, power = 4, note = 5 } }"#;
    let apart = r#"{ tag = 2, name = "moves.level", type = "u8[]" }, { tag = 4, name = "moves.power", type = "f32[]" }"#;
    for (new, old, verdicts) in [
        (
            r#"{ tag = 3, name = "speed", type = "f32", default = 1.5, min = 0 },"#,
            "",
            "added as f32 skips reads the default",
        ),
        ("default = 1.5", "default = 2", "default 2.0 to 1.5 reads reads"),
        (r#""i8""#, r#""i32""#, "i32 to i8 reads, widened REFUSES"),
        (r#""i8""#, r#""i32", min = 0, max = 99"#, "i32 to i8 reads, widened reads "),
        ("\"u16\"", "\"u8\"", "u8 to u16 REFUSES reads, widened"),
        ("set<Biome>", "Biome[]", "repeats refused reads REFUSES"),
        (list, apart, "moves.level reads REFUSES"),
        ("Teach = 2", "Teach = 4", "labels renumbered WRONG VALUES"),
    ] {
        scratch.write("old.toml", MODEL.replacen(new, old, 1));
        let printed = scratch.command("diff old.toml s.toml").output().unwrap().stdout;
        let printed = String::from_utf8(printed).unwrap().split_whitespace().collect::<Vec<_>>().join(" ");
        assert!(printed.contains(verdicts), "{old}: {printed}");
    }
}
