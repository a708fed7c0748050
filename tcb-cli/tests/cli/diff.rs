//! `tcb diff`.

use serde_json::Value;

use crate::support::Scratch;

/// A schema of one table `T`, from settings and `TAG NAME TYPE [SETTING]` entries separated by commas.
fn schema(settings: &str, fields: &str) -> String {
    let field = |entry: &str| {
        let words: Vec<_> = entry.split_whitespace().collect();
        let setting = words.get(3).map_or(String::new(), |setting| format!(", {setting} = true"));
        format!("{{ tag = {}, name = '{}', type = '{}'{setting} }}", words[0], words[1], words[2])
    };
    let fields: Vec<_> = fields.split(',').map(field).collect();
    format!(
        "version = 1\n[enums.Kind]\nA = 0\nB = 1\n[tables.T]\n{settings}\nfields = [{}]\n",
        fields.join(", ")
    )
}

fn generations(old: &str, new: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.write("old.toml", old);
    scratch.write("new.toml", new);
    scratch
}

/// What the old game and the new one make of `tag`.
#[track_caller]
fn outcomes(scratch: &Scratch, status: i32, sides: &str, tag: u32) -> String {
    let diff: Value = serde_json::from_str(&scratch.run(status, &format!("diff {sides} --json")).0).unwrap();
    let column = diff["columns"].as_array().unwrap().iter().find(|column| column["tag"] == tag).unwrap();
    ["old_reads_new", "new_reads_old"].map(|game| column[game]["outcome"].as_str().unwrap()).join(" ")
}

#[test]
fn each_change_has_a_verdict_for_each_game() {
    for (old, new, status, expected) in [
        ("2 a i32", "2 a i32", 0, "reads reads"),
        ("2 a i32", "2 b i32", 0, "reads reads"),
        ("2 a i32, 3 b bool", "3 b bool, 2 a i32", 0, "reads reads"),
        ("1 id i32", "1 id i32, 2 a string", 0, "skips zeroes"),
        ("1 id i32", "1 id i32, 2 a string required", 1, "skips refuses"),
        ("1 id i32, 2 a string", "1 id i32", 0, "zeroes skips"),
        ("2 a i32", "2 a i64", 1, "refuses widens"),
        ("2 a f64", "2 a f32", 1, "widens refuses"),
        ("2 a Kind", "2 a i32", 1, "refuses widens"),
        ("2 a i32", "2 a date", 1, "refuses refuses"),
        ("2 a i64", "2 a date", 0, "reads reads"),
        ("2 a i32", "2 a i32?", 1, "refuses refuses"),
        ("2 a i32[]", "2 a i32?[]", 1, "refuses refuses"),
        ("2 a f32[3]", "2 a f32[]", 1, "refuses reads"),
        ("2 a f32[3]", "2 a f32[4]", 1, "refuses refuses"),
        ("2 a i32, 3 b i32", "2 b i32, 3 a i32", 1, "wrong_values wrong_values"),
        ("2 a i32", "2 b i32, 3 a i32", 1, "wrong_values wrong_values"),
        ("2 unit_price i32", "3 UnitPrice i32", 1, "wrong_values wrong_values"),
        ("2 a i32, 3 b i32", "2 b i32", 1, "wrong_values wrong_values"),
        ("2 a date", "2 a duration", 1, "wrong_values wrong_values"),
        ("2 a duration[]", "2 a date[]", 1, "wrong_values wrong_values"),
        ("2 a Kind", "2 a bitset", 1, "wrong_values wrong_values"),
        ("2 a Kind", "2 a date", 1, "refuses refuses"),
    ] {
        let scratch = generations(&schema("", old), &schema("", new));
        assert_eq!(outcomes(&scratch, status, "old.toml new.toml", 2), expected, "{old} to {new}");
    }
}

#[test]
fn only_one_game_can_be_asked_about() {
    let scratch = generations(&schema("", "1 price i32"), &schema("", "1 price i64"));
    let (text, errors) = scratch.run(1, "diff old.toml new.toml");
    assert!(text.contains("i32 to i64  REFUSES             reads, widened"), "{text}");
    assert!(text.ends_with("The old game DOES NOT read the new data.\nThe new game reads the old data.\n"));
    let cause = "T.price (tag 1): the old game refuses the new data: the data has i64, the field is i32";
    assert_eq!(errors, format!("error: {cause}\n"));
    scratch.run(1, "diff old.toml new.toml --only old-game");
    scratch.run(0, "diff old.toml new.toml --only new-game");
}

#[test]
fn a_retired_tag_that_comes_back_always_fails() {
    let scratch = generations(&schema("retired = [2]", "1 id i32"), &schema("", "1 id i32, 2 a i32"));
    scratch.write("T.csv", "id,a\n1,5\n");
    scratch.ok("pack T.csv -s new.toml -o new/");
    scratch.write("T.csv", "id\n1\n");
    scratch.ok("pack T.csv -s old.toml -o old/");
    for sides in ["old.toml new.toml", "old.toml new", "old new -s old.toml"] {
        for only in ["", "--only old-game", "--only new-game"] {
            scratch.says(1, &format!("diff {sides} {only}"), &["(tag 2): the tag was retired"]);
        }
    }
    let entries = r#""1": {"Name": "Id", "Element": 2}, "2": {"Name": "Was", "Retired": true}"#;
    scratch.write(
        "old/schema-baseline.json",
        format!(r#"{{"BaselineVersion": 2, "Tables": {{"T": {{{entries}}}}}}}"#),
    );
    scratch.says(1, "diff old new", &["the tag was retired"]);
    scratch.says(1, "diff old/schema-baseline.json new.toml", &["the tag was retired"]);
}

#[test]
fn risks_are_noted_without_failing() {
    for (old, new, note) in [
        (schema("", "1 id i32, 2 a i32"), schema("", "1 id i32"), "add 2 to `retired`"),
        (schema("retired = [2]", "1 id i32"), schema("", "1 id i32"), "tag 2 is no longer in `retired`"),
        (
            schema("", "1 id i32"),
            schema("keys = ['id']", "1 id i32"),
            "(id) need not be unique in the old data",
        ),
        (schema("", "1 a i64"), schema("", "1 a duration"), "meant i64 and now mean duration"),
        (schema("", "1 a i32, 2 a2 i32"), schema("retired = [1]", "2 a i32"), "check that this is a rename"),
    ] {
        generations(&old, &new).says(0, "diff old.toml new.toml", &[note]);
    }
}

#[test]
fn labels_may_be_added_but_not_renumbered() {
    let old = schema("", "1 kind Kind");
    generations(&old, &old.replace("B = 1", "B = 1\nC = 2")).ok("diff old.toml new.toml");
    let scratch = generations(&old, &old.replace("B = 1", "C = 1\nB = 2"));
    scratch.says(1, "diff old.toml new.toml", &["B was 1 and is 2"]);
}

#[test]
fn a_field_that_moves_fails_even_if_its_tag_is_retired() {
    let scratch = generations(&schema("", "1 price i32"), &schema("retired = [1]", "2 price i32"));
    scratch.says(1, "diff old.toml new.toml --only new-game", &["price moved from this tag to 2"]);
}

#[test]
fn an_enum_may_be_renamed_but_not_exchanged() {
    let old = schema("", "1 kind Kind");
    let renamed = old.replace("Kind", "Sort");
    generations(&old, &renamed).ok("diff old.toml new.toml");
    let scratch = generations(&old, &renamed.replace("A = 0\nB = 1", "Hand = 0\nBody = 1"));
    scratch.says(1, "diff old.toml new.toml --only new-game", &["meant Kind and now mean Sort"]);
}

#[test]
fn a_reference_keeps_its_table_and_key() {
    let target = |name| {
        let fields = "{ tag = 1, name = 'id', type = 'i32' }, { tag = 2, name = 'code', type = 'i32' }";
        format!("[tables.{name}]\nkeys = ['id', 'code']\nfields = [{fields}]\n")
    };
    let referring = |to: &str| {
        let field = format!("{{ tag = 1, name = 'to', type = 'i32', references = {to} }}");
        format!("version = 1\n{}{}[tables.T]\nfields = [{field}]\n", target("A"), target("B"))
    };
    let old = referring("'A'");
    generations(&old, &old.replace("'id'", "'number'")).ok("diff old.toml new.toml");
    for (to, name) in [("'B'", "B.id"), ("{ table = 'A', field = 'code' }", "A.code")] {
        let cause = format!("referred to A.id and now refers to {name}");
        generations(&old, &referring(to)).says(1, "diff old.toml new.toml --only old-game", &[&cause]);
    }
}

#[test]
fn folders_are_judged_by_what_they_hold() {
    let scratch = Scratch::with_example();
    assert!(scratch.ok("diff schema.toml tables").starts_with("51 columns unchanged."));
    scratch.copy(&scratch.path("tables"), "new");
    std::fs::remove_file(scratch.path("new/Zone.tcb")).unwrap();
    scratch.says(
        1,
        "diff tables new",
        &["Zone: the old game refuses the new data: the data has no such table"],
    );
    scratch.ok("diff new tables --only old-game");
    scratch.ok("diff schema.toml new/Item.tcb");

    scratch.write("longer.toml", scratch.text("schema.toml").replace("f32[3]", "f32[4]"));
    scratch.says(1, "diff longer.toml tables", &["Zone.entrance (tag 4)", "only arrays of 4"]);
    scratch.write("new/Item.tcb", &scratch.read("tables/Item.tcb")[..100]);
    scratch.says(1, "diff tables new", &["Item.tcb"]);
}
