//! Files over a limit are refused by every subcommand, in little memory and at once.
#![cfg(target_os = "linux")]

use std::process::Command;

use crate::support::Scratch;

/// What each subcommand that reads tables is given, with `FILE` for the table.
const READERS: &[&str] = &[
    "inspect FILE",
    "dump FILE",
    "dump FILE --format columns",
    "verify FILE",
    "schema FILE",
    "diff FILE FILE",
    "report FILE",
    "budget FILE",
];
const OTHERS: &[&str] = &["pack", "gen", "completions", "help"];

#[test]
fn every_subcommand_is_listed() {
    let help = Scratch::new().ok("--help");
    let section =
        help.lines().skip_while(|&line| line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    let names: Vec<_> = section.filter_map(|line| line.strip_prefix("  ")?.split(' ').next()).collect();
    assert!(names.contains(&"verify"));
    for name in names.into_iter().filter(|name| !name.is_empty()) {
        assert!(READERS.iter().chain(OTHERS).any(|line| line.split(' ').next() == Some(name)), "{name}");
    }
}

/// The second is one of processor time, which a busy machine does not use up.
#[test]
fn within_256_megabytes_and_a_second() {
    let scratch = Scratch::with_testdata("refused");
    let names: Vec<_> =
        scratch.tables("refused").into_iter().filter(|name| name.starts_with("limit-")).collect();
    assert_eq!(names.len(), 8);
    for (name, line) in names.iter().flat_map(|name| READERS.iter().map(move |line| (name, line))) {
        let line = line.replace("FILE", &format!("refused/{name}.tcb"));
        let script = format!("ulimit -v 262144 && ulimit -t 1 && exec \"$0\" {line}");
        let mut shell = Command::new("sh");
        let output = shell
            .args(["-c", &script, env!("CARGO_BIN_EXE_tcb")])
            .current_dir(scratch.path(""))
            .output()
            .unwrap();
        let errors = String::from_utf8_lossy(&output.stderr);
        assert!(
            output.status.code() == Some(1) && errors.contains("limit of"),
            "tcb {line}: {}\n{errors}",
            output.status
        );
    }
}
