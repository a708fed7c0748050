//! Files that Tabbit's encoder wrote come back byte for byte.

use crate::support::{Scratch, with_sets};

fn dump_and_pack(set: &str, expected: usize) {
    let Some(scratch) = with_sets(&[set]) else { return };
    let mut names = scratch.tables(set);
    names.retain(|name| scratch.read(&format!("{set}/{name}.tcb"))[4] == 107);
    assert_eq!(names.len(), expected);
    for name in &names {
        scratch.write(&format!("json/{name}.json"), scratch.ok(&format!("dump {set}/{name}.tcb -f columns")));
    }
    scratch.ok("pack json -o out");
    assert_same(&scratch, &names, set);
}

fn assert_same(scratch: &Scratch, names: &[String], set: &str) {
    for name in names {
        assert!(
            scratch.read(&format!("out/{name}.tcb")) == scratch.read(&format!("{set}/{name}.tcb")),
            "{name}"
        );
    }
}

#[test]
fn tabbit() {
    dump_and_pack("tabbit", 32);
}

#[test]
fn dex() {
    dump_and_pack("dex", 180);
}

#[test]
fn craft() {
    dump_and_pack("craft", 14);
}

#[test]
fn shapes() {
    dump_and_pack("shapes", 4);
}

#[test]
fn published_sheets_give_their_tables() {
    let Some(scratch) = with_sets(&["dex", "sheets"]) else { return };
    // Two of the sheets spell bools as 0 and 1, which only their tables' types can tell.
    scratch.ok("schema sheets dex -o schema.toml");
    scratch.ok("pack sheets -s schema.toml -o out --partial");
    assert_eq!(scratch.tables("out").len(), 7);
    assert_same(&scratch, &scratch.tables("out"), "dex");
    let inferred = scratch.packed("moves.csv", scratch.read("sheets/moves.csv"), "");
    assert!(inferred == scratch.read("dex/moves.tcb"));
}
