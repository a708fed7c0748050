//! A command replaces only a file of the kind that it writes, and never an input or a key.

use crate::support::Scratch;

/// Each way to write a file, with a name for it.
const WRITERS: &[(&str, &str)] = &[
    ("pack sheets/Level.csv -s schema.toml -o", "own.tcb"),
    ("schema sheets --force -o", "own.toml"),
    ("gen schema.toml --lang c -o", "own.h"),
    ("budget tables --header", "budget.h"),
    ("report tables -o", "report.txt"),
    ("report tables/Item.tcb -o", "report.log"),
    ("report tables -o", "report.csv"),
    ("report tables -o", "report.json"),
    ("report tables -o", "report.html"),
];

#[test]
fn a_command_replaces_only_its_own_kind_of_file() {
    let scratch = Scratch::with_example();
    scratch.write("key.hex", "ab".repeat(32));
    scratch.write("Cargo.toml", "[package]\nversion = \"0.1.0\"\n");
    scratch.write("rows.json", "{\n  \"bytes\": 1,\n  \"tables\": []\n}\n");
    WRITERS.iter().for_each(|(line, own)| _ = scratch.ok(&format!("{line} {own}")));
    let command = |line: &'static str| line.split(' ').next();
    for (line, _) in WRITERS {
        let others = WRITERS.iter().map(|&(writer, own)| (own, command(writer) == command(line)));
        let foreign =
            ["sheets/Item.csv", "key.hex", "Cargo.toml", "rows.json", "tables/manifest-binary.json"];
        for (file, is_own) in others.chain(foreign.map(|file| (file, false))) {
            // Under a name that says nothing, so that the content decides.
            scratch.write("target.bin", scratch.read(file));
            scratch.run(if is_own { 0 } else { 2 }, &format!("{line} target.bin"));
            assert!(is_own || scratch.read("target.bin") == scratch.read(file), "{line} replaced {file}");
        }
    }
}

#[test]
fn a_folder_spares_what_is_only_named_like_a_table() {
    let scratch = Scratch::with_example();
    scratch.write("tables/Item.tcb", "id,name\n1,sword\n");
    scratch.says(2, "pack sheets -s schema.toml -o tables", &["tables/Item.tcb is not a table"]);
    assert_eq!(scratch.text("tables/Item.tcb"), "id,name\n1,sword\n");
}

#[test]
fn an_input_is_spared_even_if_it_looks_like_the_output() {
    let scratch = Scratch::with_example();
    let notice = scratch
        .ok("gen schema.toml --lang c")
        .lines()
        .map(|line| format!("# {line}\n"))
        .take(5)
        .collect::<String>();
    scratch.write("schema.toml", notice + &scratch.text("schema.toml"));
    scratch.says(2, "gen schema.toml --lang c -o ./sheets/../schema.toml", &["is an input"]);
}

#[test]
fn a_schema_that_an_edit_has_broken_can_be_drafted_anew() {
    let scratch = Scratch::with_example();
    scratch.edit("schema.toml", "fields = [", "fields = [[");
    scratch.ok("schema sheets --force -o schema.toml");
}

#[cfg(unix)]
#[test]
fn a_link_and_permissions_outlast_a_write() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let scratch = Scratch::with_example();
    scratch.ok("report tables/Item.tcb -o far/report.csv");
    std::fs::set_permissions(scratch.path("far/report.csv"), PermissionsExt::from_mode(0o640)).unwrap();
    symlink("far/report.csv", scratch.path("link.csv")).unwrap();
    scratch.ok("report tables -o link.csv");
    assert!(scratch.path("link.csv").is_symlink() && scratch.text("far/report.csv").contains("Monster"));
    assert_eq!(scratch.path("far/report.csv").metadata().unwrap().permissions().mode() & 0o777, 0o640);
    assert_eq!(scratch.files("far").len(), 1);
}

/// util-linux's `script` gives the command a terminal.
#[cfg(target_os = "linux")]
#[test]
fn no_output_steers_a_terminal() {
    let scratch = Scratch::new();
    let row = r#"{"a\u001b[31m": "\u001b[31m\u009b31m\u202e"}"#;
    scratch.write("t.json", format!("[{row}, {row}]"));
    scratch.ok("schema t.json -o s.toml");
    scratch.ok("pack t.json -s s.toml -o t.tcb");
    let formats = ["table", "csv", "csv --verbatim", "json", "columns"]
        .map(|format| format!("dump t.tcb -s s.toml -f {format}"));
    let reports = ["", "--csv", "--json", "--html"].map(|format| format!("report t.tcb -s s.toml {format}"));
    let others = ["pack t.json -o u.tcb", "schema t.json", "inspect t.tcb -s s.toml"].map(String::from);
    for line in formats.iter().chain(&reports).chain(&others) {
        let mut script = std::process::Command::new("script");
        script.args(["-qec", &format!("\"$TCB\" {line}"), "/dev/null"]).current_dir(scratch.path(""));
        let output = script.env("TCB", env!("CARGO_BIN_EXE_tcb")).env("TERM", "dumb").output().unwrap();
        let shown = String::from_utf8(output.stdout).unwrap();
        assert!(output.status.success() && shown.contains("[31m"), "{line}: {shown}");
        assert!(!shown.contains(['\x1b', '\u{9b}', '\u{202e}']), "{line}: {shown:?}");
    }
}
