//! The schema file: what it accepts, what it refuses, and that it prints what it reads.

use tcb_cli::schema::{FieldType, Layout, Reference, Schema};

const EXAMPLE: &str = include_str!("../../examples/data/schema.toml");

#[test]
fn the_example_is_read_and_printed_alike() {
    let schema = Schema::parse(&format!("\u{feff}{}", EXAMPLE.replace('\n', "\r\n")), "s").unwrap();
    let names: Vec<_> = schema.tables.iter().map(|table| table.name.as_str()).collect();
    assert_eq!(names, ["Item", "Zone", "Monster", "Drop", "Festival", "Level"]);
    let zone = Reference { table: "Zone".into(), field: "code".into(), none: false };
    assert_eq!(schema.table("monster").unwrap().field("Zone").unwrap().references, Some(zone));
    assert_eq!(schema.table("Level").unwrap().layout, Layout::Compact);
    assert_eq!(Schema::parse(&schema.to_string(), "s").unwrap(), schema);
}

#[test]
fn awkward_names_survive_printing() {
    let text = r#"version = 1
        [enums."등급 */"]
        "a \"b\"" = -1
        [tables."아이템 1.0"]
        keys = ["a\nb\u007f", { fields = ["k"], hashed = true }]
        fields = [
          { tag = 1, name = "a\nb\u007f", type = "등급 */", heading = "\\" },
          { tag = 2, name = "k", type = "uuid", references = { table = "아이템 1.0", field = "k" } },
        ]"#;
    let schema = Schema::parse(text, "s").unwrap();
    assert_eq!(Schema::parse(&schema.to_string(), "s").unwrap(), schema);
}

const KEYS: &str = r#"version = 1
[tables.A]
keys = [
  "id", "alias",
  { fields = ["weight"], ordered = true },
  { fields = ["boss"], unique = false },
  { fields = ["biomes"], unique = false },
]
fields = [
  { tag = 1, name = "id", type = "i32" },
  { tag = 2, name = "alias", type = "string?" },
  { tag = 3, name = "weight", type = "f32" },
  { tag = 4, name = "boss", type = "bool" },
  { tag = 5, name = "biomes", type = "i32[]" },
  { tag = 6, name = "next", type = "i32", references = { table = "A", none = true } },
  { tag = 7, name = "home", type = "i32", references = { table = "A", field = "biomes" } },
]"#;

#[test]
fn keys_and_references_keep_their_settings() {
    let schema = Schema::parse(KEYS, "s").unwrap();
    assert_eq!(Schema::parse(&schema.to_string(), "s").unwrap(), schema);
    let table = &schema.tables[0];
    let target = |name| {
        let reference = table.field(name).unwrap().references.as_ref().unwrap();
        (table.key_of(reference), reference.none)
    };
    assert_eq!([target("next"), target("home")], [(Some(0), true), (Some(4), false)]);
    let ordered: Vec<_> = table.keys.iter().map(|key| key.ordered).collect();
    assert_eq!(ordered, [false, false, true, false, false]);
}

#[test]
fn keys_that_the_loader_refuses_are_refused() {
    for (right, wrong, cause) in [
        (", ordered = true", "", "needs `ordered = true`"),
        ("ordered = true", "ordered = true, hashed = true", "keeps no order"),
        ("[\"boss\"]", "[\"boss\", \"biomes\"]", "only a key alone"),
        ("field = \"biomes\"", "field = \"next\"", "`next` is not a key of `A`"),
    ] {
        let message = Schema::parse(&KEYS.replacen(right, wrong, 1), "s").unwrap_err().to_string();
        assert!(message.contains(cause), "{wrong}: {message}");
    }
}

#[test]
fn type_spellings_give_their_wire_bytes() {
    for (spelling, wire) in
        [("i32", 0x02), ("date?", 0x43), ("f32[3]", 0x14), ("string?[]", 0x96), ("varint?[2]?", 0xD0)]
    {
        let parsed = FieldType::parse(spelling, &Schema::default()).unwrap();
        assert_eq!((parsed.column_type().to_wire(), parsed.to_string().as_str()), (wire, spelling));
    }
}

#[test]
fn each_mistake_is_named_with_its_line() {
    for (right, wrong, line, cause) in [
        ("version = 1", "version = 2\nnew = 1", 1, "version 2"),
        ("version = 1", "", 1, "no version"),
        ("Boss = 3", "Boss = 64", 17, "bit number"),
        ("Rare = 2", "5 = 2", 5, "reads as a number"),
        ("retired = [5]", "retired = [6]", 31, "tag 6 is retired"),
        ("retired = [5]", "retird = [5]", 25, "unknown field `retird`"),
        ("tag = 11", "tag = 1", 36, "`id` has tag 1 too"),
        ("tag = 11", "tag = 0", 36, "tags go from 1"),
        ("\"Rarity\"", "\"Rareness\"", 30, "not a type"),
        ("f32[3]", "f32[0]", 45, "from 1 to 65535"),
        ("\"id\", \"code\"", "\"id\", \"nope\"", 24, "not a field"),
        ("references = \"Monster\"", "references = \"Beast\"", 66, "not a table"),
        ("references = \"Monster\"", "references = \"Zone\"", 66, "Zone.code is string"),
        ("references = \"Monster\"", "references = \"Drop\"", 66, "needs a unique key"),
        ("\"stats.speed\"", "\"stats\"", 57, "both a field and a record"),
        ("\"uuid\"", "\"uuid\", code = true", 46, "only a string"),
        ("tables.Level", "tables.\"../Level\"", 83, "its file's"),
        ("tables.Level", "tables.item", 83, "only in case"),
    ] {
        let message = Schema::parse(&EXAMPLE.replacen(right, wrong, 1), "s").unwrap_err().to_string();
        assert!(message.starts_with(&format!("s:{line}: ")) && message.contains(cause), "{wrong}: {message}");
    }
}
