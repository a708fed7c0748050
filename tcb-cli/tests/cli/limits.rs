//! Files over a limit are refused by every subcommand, in little memory and at once.
#![cfg(target_os = "linux")]

use std::collections::BTreeSet;
use std::process::Command;

use crate::support::Scratch;

/// Each way to hand a table to a subcommand, with `FILE` for the table, and what its refusal says.
const USES: &[(&str, &str)] = &[
    ("inspect FILE", "limit of"),
    ("dump FILE", "limit of"),
    ("dump FILE --format csv", "limit of"),
    ("dump FILE --format json", "limit of"),
    ("dump FILE --format columns", "limit of"),
    ("verify FILE", "limit of"),
    ("schema FILE", "limit of"),
    ("diff FILE FILE", "limit of"),
    ("report FILE", "limit of"),
    ("report FILE --html --sort-by 1", "limit of"),
    ("budget FILE", "limit of"),
    ("budget FILE --schema schema.toml --table Item", "limit of"),
    ("pack FILE -o out.tcb", "not a sheet"),
    ("gen FILE --lang c", "limit-"),
];
const READ_NO_FILES: &[&str] = &["completions", "help"];
const SCHEMA: &str = "version = 1\n[tables.Item]\nfields = [{ tag = 1, name = 'id', type = 'i32' }]\n";

#[test]
fn every_subcommand_is_listed() {
    let help = Scratch::new().ok("--help");
    let section =
        help.lines().skip_while(|&line| line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    let names = section.filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
    let listed =
        USES.iter().filter_map(|(line, _)| line.split(' ').next()).chain(READ_NO_FILES.iter().copied());
    assert_eq!(BTreeSet::from_iter(names.filter(|name| !name.is_empty())), listed.collect());
}

/// The second is one of processor time, which a busy machine does not use up.
#[test]
fn within_256_megabytes_and_a_second() {
    let scratch = Scratch::with_testdata("refused");
    scratch.write("schema.toml", SCHEMA);
    let names: Vec<_> =
        scratch.tables("refused").into_iter().filter(|name| name.starts_with("limit-")).collect();
    assert_eq!(names.len(), 8);
    for (name, (line, cause)) in names.iter().flat_map(|name| USES.iter().map(move |each| (name, each))) {
        let line = line.replace("FILE", &format!("refused/{name}.tcb"));
        let script = format!("ulimit -v 262144 && ulimit -t 1 && exec \"$0\" {line}");
        let mut shell = Command::new("sh");
        shell.args(["-c", &script, env!("CARGO_BIN_EXE_tcb")]).current_dir(scratch.path("")).env_clear();
        let output = shell.output().unwrap();
        let errors = String::from_utf8_lossy(&output.stderr);
        assert!(
            output.status.code() == Some(1) && errors.contains(cause),
            "tcb {line}: {}\n{errors}",
            output.status
        );
    }
}
