//! Packs into one folder take turns, and one that is stopped leaves no mix that passes.

use std::process::{Child, Stdio};

use crate::support::Scratch;

const TABLES: usize = 60;

/// With the sheets of two versions in `v1` and `v2`, their tables in `whole1` and `whole2`, and the first in `tables`.
fn two_versions() -> Scratch {
    let scratch = Scratch::new();
    for version in 1..=2 {
        (0..TABLES).for_each(|n| {
            scratch.write(&format!("v{version}/T{n:02}.csv"), format!("id,version\n1,{version}\n"))
        });
        scratch.ok(&format!("pack v{version} -o whole{version}"));
    }
    scratch.copy(&scratch.path("whole1"), "tables");
    scratch
}

fn start(scratch: &Scratch, line: &str) -> Child {
    scratch.command(line).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap()
}

fn new_tables(scratch: &Scratch) -> usize {
    let is_new = |n: &usize| {
        scratch.read(&format!("tables/T{n:02}.tcb")) == scratch.read(&format!("whole2/T{n:02}.tcb"))
    };
    (0..TABLES).filter(is_new).count()
}

fn assert_sound(scratch: &Scratch) {
    scratch.ok("verify tables");
    assert!(scratch.files("tables").keys().eq(scratch.files("whole1").keys()));
}

#[test]
fn packs_at_once_lose_nothing() {
    let scratch = two_versions();
    let packs: Vec<_> = (0..8).map(|n| start(&scratch, &format!("pack v2/T{n:02}.csv -o tables"))).collect();
    assert!(packs.into_iter().all(|pack| pack.wait_with_output().unwrap().status.success()));
    assert_eq!(new_tables(&scratch), 8);
    assert_sound(&scratch);
}

#[test]
fn a_pack_waits_for_its_turn() {
    use std::io::{BufRead, BufReader};
    let scratch = two_versions();
    let lock = std::fs::File::create(scratch.path("tables/.tcb-lock")).unwrap();
    lock.lock().unwrap();
    let mut pack = start(&scratch, "pack v2 -o tables");
    let said = BufReader::new(pack.stderr.take().unwrap()).lines().next().unwrap().unwrap();
    assert!(said.contains("waiting"), "{said}");
    assert_eq!(new_tables(&scratch), 0);
    lock.unlock().unwrap();
    assert!(pack.wait().unwrap().success());
    assert_eq!(new_tables(&scratch), TABLES);
}

#[cfg(unix)]
#[test]
fn ctrl_c_leaves_all_old_or_all_new() {
    use std::os::unix::process::ExitStatusExt;
    let scratch = two_versions();
    let caught = (0..50).any(|_| {
        scratch.copy(&scratch.path("whole1"), "tables");
        let mut pack = start(&scratch, "pack v2 -o tables");
        // The shell is ready before the pack is, so that the signal comes while files are written.
        let script = format!("until [ -e tables/.tcb-leftovers ]; do :; done; kill -INT {}", pack.id());
        let mut shell = std::process::Command::new("sh")
            .args(["-c", &script])
            .current_dir(scratch.path(""))
            .spawn()
            .unwrap();
        let status = pack.wait().unwrap();
        _ = (shell.kill(), shell.wait());
        assert!([0, TABLES].contains(&new_tables(&scratch)));
        assert_sound(&scratch);
        status.signal() == Some(2)
    });
    assert!(caught, "no signal came in time");
}

/// The state is made by hand, since a kill seldom falls between two renames.
#[cfg(unix)]
#[test]
fn after_a_kill_verify_refuses_and_the_next_pack_mends() {
    use md5::{Digest, Md5};
    let scratch = two_versions();
    let hash = |bytes: &[u8]| hex::encode(Md5::digest(bytes));
    let mut journal = Vec::new();
    for (name, is_replaced) in [("T00.tcb", true), ("T01.tcb", false)] {
        let (temporary, new) =
            (format!("tables/.tcb-{}", hash(name.as_bytes())), scratch.read(&format!("whole2/{name}")));
        scratch.write(&format!("{temporary}.old"), scratch.read(&format!("tables/{name}")));
        scratch.write(&if is_replaced { format!("tables/{name}") } else { format!("{temporary}.new") }, &new);
        journal.push(
            serde_json::json!({"name": std::ffi::OsString::from(name), "existed": true, "hash": hash(&new)}),
        );
    }
    scratch.write("tables/.tcb-unfinished", serde_json::to_vec(&journal).unwrap());
    scratch.write("tables/.tcb-lock", "");
    scratch.says(1, "verify tables", &["a pack has not finished"]);
    // Even a pack of another table does not take the mix for sound.
    scratch.says(0, "pack v1/T05.csv -o tables", &["undoing"]);
    assert_eq!(new_tables(&scratch), 0);
    assert_sound(&scratch);
}

#[test]
fn one_core_and_many_give_the_same_bytes_and_messages() {
    let scratch = Scratch::new();
    for n in 0..30 {
        let rows: String = (0..(30 - n) * 40).map(|row| format!("{row},name {row},\n")).collect();
        scratch.write(&format!("good/T{n:02}.csv"), format!("id,name,#notes\n{rows}"));
        scratch.write(&format!("bad/T{n:02}.csv"), format!("id,name,#notes\n{rows}1,\"open"));
    }
    let run = |sheets: &str, threads: &str| {
        _ = std::fs::remove_dir_all(scratch.path("out"));
        let mut command = scratch.command(&format!("pack {sheets} -o out"));
        command.env("RAYON_NUM_THREADS", threads).env("SOURCE_DATE_EPOCH", "0").output().unwrap()
    };
    assert!(run("bad", "1") == run("bad", "8") && !run("bad", "8").status.success());
    let (alone, files) = (run("good", "1"), scratch.files("out"));
    assert!(alone.status.success() && alone == run("good", "8") && files == scratch.files("out"));
}
