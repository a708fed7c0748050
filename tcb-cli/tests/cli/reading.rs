//! `inspect`, `dump`, `verify`, keys and exit codes.

use std::process::Stdio;

use serde_json::Value;

use crate::support::Scratch;

#[test]
fn column_json_is_that_of_every_conformance_file() {
    let scratch = Scratch::with_testdata("conformance");
    let names = scratch.tables("conformance");
    assert!(names.len() > 50);
    for name in names {
        let mut expected: Value =
            serde_json::from_slice(&scratch.read(&format!("conformance/{name}.json"))).unwrap();
        for column in expected["columns"].as_array_mut().unwrap() {
            column.as_object_mut().unwrap().remove("name");
        }
        let dumped = scratch.ok(&format!("dump conformance/{name}.tcb --format columns"));
        assert!(serde_json::from_str::<Value>(&dumped).unwrap() == expected, "{name}");
    }
    scratch.ok("verify conformance");
}

#[test]
fn every_command_refuses_every_bad_file() {
    let scratch = Scratch::with_testdata("refused");
    let (_, errors) = scratch.run(1, "verify refused");
    assert!(errors.ends_with("error: 79 of 79 tables failed\n"));
    for name in scratch.tables("refused") {
        assert!(errors.contains(&name));
        let cause = if name.starts_with("limit-") { "limit of" } else { &name };
        scratch.says(1, &format!("inspect refused/{name}.tcb"), &[cause]);
        for command in ["dump", "schema"] {
            let (printed, errors) = scratch.run(1, &format!("{command} refused/{name}.tcb"));
            assert!(printed.is_empty() && errors.contains(cause), "{command} {name}: {errors}");
        }
    }
}

#[test]
fn limits_can_be_lifted() {
    let scratch = Scratch::new();
    scratch.write("t.json", r#"{"rows": 16777217, "columns": []}"#);
    scratch.says(1, "pack t.json -o t.tcb", &["--no-limits"]);
    scratch.says(0, "pack t.json -o t.tcb --no-limits", &["default limits will refuse"]);
    scratch.says(1, "verify t.tcb", &["--no-limits"]);
    assert_eq!(scratch.ok("verify t.tcb --no-limits"), "ok: 1 table, 0 columns, 16,777,217 rows\n");
}

#[test]
fn a_schema_gives_names_labels_and_dates() {
    let scratch = Scratch::with_example();
    let json = scratch.ok("dump tables/Festival.tcb -s schema.toml -f json");
    let row = r#"{"id": 2, "name": "Fête des lucioles", "starts": "2027-06-21T18:30:00", "ends": "2027-06-26", "zone": "marsh", "daily_gifts": [1010, null, 1009, null, 1011]},"#;
    assert_eq!(json.lines().nth(2), Some(row));
    let csv = scratch.ok("dump tables/Monster.tcb -s schema.toml -f csv");
    assert_eq!(csv.lines().nth(3), Some("3,Bog Wisp,marsh,30,7,2.0,Flying|Undead,0:02:00"));
    let plain = scratch.ok("dump tables/Monster.tcb -f csv");
    assert_eq!(plain.lines().nth(3), Some("3,Bog Wisp,marsh,30,7,2.0,3,1200000000"));
    let table = scratch.ok("dump tables/Drop.tcb -s schema.toml");
    assert!(table.starts_with("monster  item  chance  count\n      1  1001    0.05      1\n"), "{table}");
    let report = scratch.ok("inspect tables/Item.tcb -s schema.toml");
    let words = report.split_whitespace().collect::<Vec<_>>().join(" ");
    for part in [
        "version 107, 12 rows, 10 columns, 595 bytes, not encrypted, not signed",
        "4 rarity Rarity (varint) 6 1.0% BITPACK > RAW",
        "10 tags string[] 94 15.8% ARRAY > DICT, lengths RAW",
    ] {
        assert!(words.contains(part), "{report}");
    }
}

#[test]
fn verify_holds_tables_against_the_schema() {
    let scratch = Scratch::with_example();
    assert_eq!(
        scratch.ok("verify tables -s schema.toml"),
        "ok: 7 tables, 51 columns, 103 rows, 1 manifest\n"
    );
    scratch.edit("schema.toml", r#""count", type = "i32""#, r#""count", type = "i64""#);
    scratch.ok("verify tables -s schema.toml");
    scratch.edit("schema.toml", r#""experience", type = "i64""#, r#""experience", type = "i32""#);
    scratch.edit("schema.toml", r#""health", type = "i32""#, r#""health", type = "date""#);
    scratch.edit("schema.toml", "f32[3]", "f32[2]");
    scratch.edit("schema.toml", r#"tag = 2, name = "code""#, r#"tag = 20, name = "code""#);
    let causes = [
        "Level.tcb, field experience (tag 2): the file has i64, the field is i32",
        "field health (tag 3): the file has i32, the field is date",
        "field entrance (tag 4): row 1 does not have 2 elements",
        "field code (tag 20): the file lacks this required field",
        "3 of 7 tables failed",
    ];
    scratch.says(1, "verify tables -s schema.toml", &causes);
}

#[test]
fn text_stays_text() {
    let scratch = Scratch::new();
    scratch.packed("t.json", r#"[{"a": "=cmd|x", "b": -5, "c": "\u001b[2J\u009b"}]"#, "");
    assert_eq!(scratch.ok("dump out.tcb -f csv"), "tag1,tag2,tag3\n'=cmd|x,-5,\x1b[2J\u{9b}\n");
    assert!(scratch.ok("dump out.tcb -f csv --verbatim").contains("\n=cmd|x,"));
    for format in ["table", "json", "columns"] {
        assert!(!scratch.ok(&format!("dump out.tcb -f {format}")).contains(['\x1b', '\u{9b}']));
    }
}

#[test]
fn a_closed_pipe_ends_a_dump_quietly() {
    let scratch = Scratch::new();
    scratch.packed("t.csv", format!("name\n{}", "a long enough name\n".repeat(20_000)), "");
    for format in ["table", "csv", "json", "columns"] {
        let mut command = scratch.command(&format!("dump out.tcb -f {format}"));
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        drop(child.stdout.take());
        let output = child.wait_with_output().unwrap();
        assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()), "{format}");
    }
}

#[test]
fn keys_come_from_files_or_the_environment() {
    let scratch = Scratch::with_testdata("sealed");
    let keys = "--key-file sealed/key.hex --mac-key-file sealed/mac-key.hex";
    let dumped = scratch.ok(&format!("dump sealed/both.tcb -f columns {keys}"));
    assert!(scratch.packed("t.json", dumped, keys) == scratch.read("sealed/both.tcb"));
    assert!(scratch.ok(&format!("inspect sealed/both.tcb {keys}")).contains(", encrypted, signed (checked)"));
    let mut command = scratch.command("pack sealed/table.json -o env.tcb");
    command
        .env("TCB_KEY", scratch.text("sealed/key.hex"))
        .env("TCB_MAC_KEY", scratch.text("sealed/mac-key.hex"));
    assert!(command.output().unwrap().status.success());
    assert!(scratch.read("env.tcb") == scratch.read("sealed/both.tcb"));
    assert_eq!(command.env("TCB_KEY", "").output().unwrap().status.code(), Some(2));

    scratch.says(1, "verify sealed/both.tcb", &["encrypted", "--key-file"]);
    scratch.says(1, "verify sealed/both.tcb --key-file sealed/mac-key.hex", &["another key"]);
    scratch.says(1, "verify sealed/signed.tcb --mac-key-file sealed/key.hex", &["another MAC key"]);
    scratch.says(1, "verify sealed/plain.tcb --mac-key-file sealed/key.hex", &["not signed"]);
    scratch.says(2, "verify sealed --key-file sealed/table.json", &["64 hex digits"]);
    scratch.says(
        2,
        "pack t.json -o t.tcb --key-file sealed/key.hex --mac-key-file sealed/key.hex",
        &["the same"],
    );
    let digits = scratch.text("sealed/key.hex");
    assert!(!scratch.run(2, &format!("verify sealed --key-file {digits}")).1.contains(digits.trim()));
}

#[test]
fn usage_help_and_completions() {
    let scratch = Scratch::new();
    scratch.says(2, "dump", &["<FILE>"]);
    scratch.says(1, "verify missing.tcb", &["cannot read missing.tcb"]);
    scratch.says(1, "verify .", &["no .tcb or .bytes files"]);
    for command in ["", "pack", "schema", "inspect", "dump", "verify", "completions"] {
        assert!(scratch.ok(&format!("{command} --help")).contains("Examples:"), "{command}");
    }
    for shell in ["bash", "zsh", "fish", "powershell"] {
        assert!(scratch.ok(&format!("completions {shell}")).contains("mac-key-file"));
    }
}
