//! Records, variants, maps, sets, narrow integers, defaults and constants in generated code.

use serde_json::json;

use crate::LAYOUTS;
use crate::compile::Language;
use crate::support::Scratch;

const SCHEMA: &str = include_str!("schemas/shapes.toml");

const READ: &str = "\
mood -128, home Cave, grade Low, at 1.5 -2
level 1: Nap, first, 0.1
level 255: Bite, no note, 0.1
on hit 50%: damage 65535 towards 3, teaches nothing
combo 1%: teach, teaches Nap
combo 2%: flee, teaches nothing
combo 3%: case 9, teaches nothing
drop 0.25, spot 8, in caves, not in forests
defaults 1.5 é Bite Cave
rank 4000000000 is Bite
";

/// Data that lacks the schema's newest fields, and has a case that the schema lacks.
fn packed() -> Scratch {
    let scratch = Scratch::new();
    let kept: Vec<_> = SCHEMA.lines().filter(|line| !line.contains("name = \"later")).collect();
    let other = kept.join("\n").replace(", later = 9", "").replace("Flee = 3", "Flee = 3, Hide = 9");
    scratch.write("other.toml", other + "\n[records.Hide]\nfields = []");
    scratch.write("schema.toml", SCHEMA);
    scratch.write("engine.h", include_str!("programs/engine.h"));
    // Technique 0 would pass for what every other case holds in its place.
    scratch.write("sheets/Technique.csv", "id,name,rank\n0,Nap,1\n7,Bite,4000000000\n");
    scratch.write("sheets/Marker.json", json!([{ "at": { "X": 4, "Y": 5 }, "techniques": [7] }]).to_string());
    let full = json!({
        "mood": -128, "home": "Cave", "grade": "Low", "at": { "X": 1.5, "Y": -2 },
        "growth": { "moves": [{ "level": 1, "technique": 0, "note": "first" }, { "level": 255, "technique": 7 }] },
        "on_hit": { "type": "Damage", "chance": 50, "amount": 65535, "push": { "X": 3, "Y": 0 } },
        "combo": [
            { "type": "Teach", "chance": 1, "technique": 0 }, { "type": "Flee", "chance": 2 }, { "type": "Hide", "chance": 3 },
        ],
        "drops": { "5": 0.5, "9": 0.25 }, "spots": { "den": { "X": 7, "Y": 8 } }, "biomes": ["Cave"],
        "prize": { "type": "Bag", "coins": { "Forest": -300 }, "names": ["a", "b"] },
    });
    let bare = json!({ "mood": 0, "home": "Forest", "grade": "High", "at": { "X": 0, "Y": 0 } });
    scratch.write("sheets/Monster.json", json!([bare, full]).to_string());
    scratch.ok("pack sheets -s other.toml -o tables");
    scratch
}

/// The programs also check that the budget is, to the byte, what loading takes.
fn every_shape_is_read(language: Language) {
    let scratch = packed();
    for layout in LAYOUTS {
        language.generate(&scratch, "schema.toml", "tables", layout);
        scratch.ok(&format!("budget tables -s schema.toml {layout} --header budget.{}", language.header()));
        assert_eq!(language.run(&scratch, "shapes"), READ, "{layout}");
    }
}

#[test]
fn c_reads_every_shape_within_its_budget() {
    every_shape_is_read(Language::C);
}

#[test]
fn cpp_reads_every_shape_within_its_budget() {
    every_shape_is_read(Language::Cpp);
}

#[test]
fn rust_reads_every_shape_within_its_budget() {
    every_shape_is_read(Language::Rust);
}

/// A table with every type as a member of a list, in a map and as a default, and a row for it. The defaults'
/// lines have `later`.
fn every_type() -> (String, String) {
    let scalars = [
        ("bool", "true"),
        ("i8", "-1"),
        ("u16", "1"),
        ("u32", "1"),
        ("i64", "1"),
        ("f32", "1"),
        ("string", "\"a\""),
        ("uuid", "\"00000000-0000-0000-0000-000000000001\""),
        ("date", "\"2030-01-01\""),
        ("varint", "1"),
        ("Small", "\"Least\""),
    ];
    let (mut records, mut fields, mut cells) = (String::new(), String::new(), Vec::new());
    for ((of, value), n) in scalars.into_iter().zip(1..) {
        let key = if of == "f32" { "i32" } else { of };
        records += &format!(
            "[records.Of{n}]\nfields = [{{ name = 'a', type = '{of}' }}, {{ name = 'b', type = '{of}?' }}]\n"
        );
        fields += &format!(
            "{{ name = 'list{n}', type = 'Of{n}[]', tags = {{ a = {n}1, b = {n}2 }} }},
            {{ name = 'map{n}', type = 'map<{key}, {of}?>', tags = {{ key = {n}3, value = {n}4 }} }},
            {{ name = 'set{n}', type = 'set<{key}>', tag = {n}5 }},
            {{ name = 'later{n}', type = '{of}', tag = {n}6, default = {value} }},\n"
        );
        let quoted = value.trim_matches('"');
        cells.push(format!(
            r#""list{n}": [{{"a": {value}, "b": {value}}}], "map{n}": {{"{quoted}": {value}}}, "set{n}": [{value}]"#
        ));
    }
    (format!("{records}[tables.Every]\nfields = [\n{fields}]\n"), format!("[{{{}}}]", cells.join(", ")))
}

fn awkward_shapes_load(language: Language) {
    let (scratch, (every_field, every_cell)) = (Scratch::new(), every_type());
    let schema = include_str!("schemas/awkward_shapes.toml").to_owned() + &every_field;
    let earlier: Vec<_> = schema.lines().filter(|line| !line.contains("later")).collect();
    scratch.write("earlier.toml", earlier.join("\n"));
    scratch.write("schema.toml", &schema);
    scratch.write("sheets/Every.json", every_cell);
    let options =
        json!([{ "element": "a", "key": 1, "table": [{ "type": "Unknown", "at": 1 }], "out": { "1": 2 } }]);
    scratch.write("sheets/Options.json", options.to_string());
    scratch.ok("pack sheets -s earlier.toml -o tables");
    for layout in LAYOUTS {
        language.generate(&scratch, "schema.toml", "tables", layout);
        scratch.ok(&format!("budget tables -s schema.toml {layout} --header budget.{}", language.header()));
        assert_eq!(language.run(&scratch, "budgeted"), "1 rows\n", "{layout}");
    }
}

#[test]
fn c_takes_awkward_names_and_every_type_in_every_shape() {
    awkward_shapes_load(Language::C);
}

#[test]
fn cpp_takes_awkward_names_and_every_type_in_every_shape() {
    awkward_shapes_load(Language::Cpp);
}

#[test]
fn rust_takes_awkward_names_and_every_type_in_every_shape() {
    awkward_shapes_load(Language::Rust);
}

fn other_engine_structs_are_refused(language: Language) {
    let scratch = Scratch::new();
    scratch.write("schema.toml", SCHEMA);
    language.generate(&scratch, "schema.toml", "tables", "");
    let errors = |members: &str| {
        scratch.write("engine.h", format!("struct engine_vec2 {{ {members} }};"));
        language.errors(&scratch, &format!("#include \"tables.{}\"", language.header()))
    };
    assert_eq!(errors("float X, Y;"), "");
    for members in ["float Y, X;", "float X, Y, Z;", "float X; int Y;", "double X, Y;", "float x, y;"] {
        assert_ne!(errors(members), "", "{members}");
    }
}

#[test]
fn c_refuses_an_engine_struct_of_another_layout() {
    other_engine_structs_are_refused(Language::C);
}

#[test]
fn cpp_refuses_an_engine_struct_of_another_layout() {
    other_engine_structs_are_refused(Language::Cpp);
}

#[test]
fn cpp_follows_references_from_records() {
    let scratch = Scratch::new();
    scratch.write("schema.toml", include_str!("schemas/records.toml"));
    scratch.write("box.hpp", "namespace engine { struct Box { float Size[2]; int Item; }; }");
    scratch.write("sheets/Item.csv", "id,name\n0,nil\n7,gem\n");
    let boxed = json!({
        "gifts": [{ "count": 1, "prize": 0 }, { "count": 1, "prize": 7 }], "notes": [{ "about": "gem" }],
        "case": { "type": "Box", "as": true, "Size": [1, 2], "Item": 0 },
    });
    let inner = json!({ "type": "Gift", "count": 1, "prize": 0 });
    let wrapped = json!({ "case": { "type": "Wrapped", "as": false, "inner": inner } });
    scratch.write("sheets/New.json", json!([boxed, wrapped]).to_string());
    scratch.write("sheets/Old.csv", "gifts.count,gifts.prize\n1,7\n");
    scratch.ok("pack sheets -s schema.toml -o tables");
    scratch.write("earlier/Old.tcb", scratch.packed("Old.json", r#"[{"count": [1]}]"#, ""));
    for layout in LAYOUTS {
        Language::Cpp.generate(&scratch, "schema.toml", "tables", layout);
        let expected = "box 0 0 -1\ninner 0 -1\nnote 7\ngifts 0 7\nold -1 -1\nnew 0 7";
        assert_eq!(Language::Cpp.run(&scratch, "records"), expected, "{layout}");
    }
}

/// Each mistake is one statement, and the control has the right way to write each.
#[test]
fn in_cpp_nothing_points_into_a_temporary_record() {
    let scratch = Scratch::new();
    scratch.write("schema.toml", SCHEMA);
    scratch.write("engine.h", include_str!("programs/engine.h"));
    Language::Cpp.generate(&scratch, "schema.toml", "tables", "--layout columns");
    let errors = |body: &str| {
        let head = "#include \"tables.hpp\"\nusing namespace game; template <class T> void use(const T&);";
        Language::Cpp.errors(&scratch, &format!("{head} void play(const MonsterView& monster) {{ {body} }}"))
    };
    let control = "
        for (const auto& name : (*monster.prize.as<Bag>()).names) use(name);
        use((*monster.spots.find(\"den\")).X), use((*monster.combo.begin()).chance);
        use(monster.on_hit.as<Flee>()), use(monster.biomes.contains(Biome::Cave)), use(monster.drops.find(1));";
    assert_eq!(errors(control), "");
    let mistakes = [
        ("for (const auto& name : monster.prize.as<Bag>()->names) use(name);", "deleted"),
        ("use(monster.spots.find(\"den\")->X);", "deleted"),
        ("use(monster.combo.begin()->chance);", "temporary copy"),
        ("monster.on_hit.as<Bag>();", "no such case"),
        ("use(monster.biomes.contains(Grade::High));", "not of the type"),
        ("use(monster.drops.find(1.5));", "not of the type"),
    ];
    for (mistake, complaint) in mistakes {
        assert!(errors(mistake).contains(complaint), "{mistake}");
    }
}

#[test]
fn in_rust_only_a_match_reads_a_case() {
    let scratch = Scratch::new();
    scratch.write("schema.toml", SCHEMA);
    Language::Rust.generate(&scratch, "schema.toml", "tables", "");
    let errors = |member: &str| {
        let engine = "#![allow(warnings)] mod tables; struct EngineVec2 { X: f32, Y: f32 }";
        Language::Rust
            .errors(&scratch, &format!("{engine} fn read(effect: tables::Effect) {{ effect.{member}; }}"))
    };
    assert_eq!(errors("chance"), "");
    assert!(errors("amount").contains("is private"));
}
