//! The signed list, as `pack`, `sign` and `verify` keep it.

use std::fs;

use crate::support::Scratch;

const KEY: &str = "--mac-key-file mac.hex";

/// Two generations of a signed folder, without the manifests, which anybody can mend.
fn packed() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("mac.hex", "ab".repeat(32));
    scratch.write("other.hex", "cd".repeat(32));
    scratch.write("sheets/Reward.csv", "id,gold\n1,1\n");
    for (folder, gold) in [("old", 100), ("new", 900)] {
        scratch.write("sheets/Price.csv", format!("id,gold\n1,{gold}\n"));
        scratch.ok(&format!("pack sheets -o {folder}/ {KEY}"));
        fs::remove_file(scratch.path(&format!("{folder}/manifest-binary.json"))).unwrap();
    }
    scratch
}

#[test]
fn a_swapped_older_added_or_missing_table_is_refused() {
    for (name, source, cause) in [
        ("Price", Some("new/Reward"), "Price.tcb: the signed list has another file"),
        ("Price", Some("old/Price"), "Price.tcb: the signed list has another file"),
        ("Extra", Some("new/Price"), "Extra.tcb: the signed list lacks"),
        ("Price", None, "it also lists Price, with no file"),
    ] {
        let (scratch, path) = (packed(), format!("new/{name}.tcb"));
        assert!(scratch.ok(&format!("verify new {KEY}")).contains("1 signed list"));
        match source {
            Some(source) => scratch.write(&path, scratch.read(&format!("{source}.tcb"))),
            None => fs::remove_file(scratch.path(&path)).unwrap(),
        }
        scratch.says(1, &format!("verify new {KEY}"), &[cause]);
        scratch.ok(&format!("verify new {KEY} --without-list"));
        if source.is_some() {
            scratch.says(1, &format!("verify {path} {KEY}"), &[cause]);
        }
    }
}

#[test]
fn sign_adds_the_list_that_pack_writes_and_changes_nothing_else() {
    let scratch = packed();
    let before = scratch.files("new");
    fs::remove_file(scratch.path("new/signed-tables.txt")).unwrap();
    scratch.says(1, &format!("verify new {KEY}"), &["signed-tables.txt is missing", "tcb sign"]);
    scratch.says(2, "sign new", &["--mac-key-file"]);
    scratch.says(1, "sign new --mac-key-file other.hex", &["Price.tcb", "another MAC key"]);
    scratch.ok(&format!("sign new {KEY}"));
    assert_eq!(scratch.files("new"), before);
}

#[test]
fn sign_takes_stored_files_without_their_cipher_key_and_refuses_unsigned_ones() {
    let (scratch, key) = (Scratch::with_testdata("sealed"), "--mac-key-file sealed/mac-key.hex");
    scratch.says(1, &format!("sign sealed {key}"), &["plain.tcb", "encrypted.tcb", "not signed"]);
    scratch.write("tables/Item.tcb.bytes", scratch.read("sealed/both.tcb"));
    assert!(scratch.ok(&format!("sign tables {key}")).ends_with(": 1 table\n"));
    assert!(scratch.text("tables/signed-tables.txt").ends_with(" Item\n"));
    scratch.ok(&format!("verify tables {key} --key-file sealed/key.hex"));
}

#[test]
fn packing_one_table_keeps_the_list_and_vouches_for_no_swapped_file() {
    let scratch = packed();
    scratch.write("sheets/Reward.csv", "id,gold\n1,2\n");
    scratch.ok(&format!("pack sheets/Reward.csv -o new/Reward.tcb {KEY}"));
    scratch.ok(&format!("verify new {KEY}"));

    scratch.write("new/Price.tcb", scratch.read("old/Price.tcb"));
    let before = scratch.files("new");
    scratch.says(1, &format!("pack sheets/Reward.csv -o new/ {KEY}"), &["Price.tcb: the signed list has"]);
    assert_eq!(scratch.files("new"), before);

    scratch.ok("pack sheets -o new/ --mac-key-file other.hex");
    scratch.ok("verify new --mac-key-file other.hex");
}
