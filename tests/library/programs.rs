//! Runs the C++ programs in tests/native, and the examples.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::toolchain::{cpp, program, run};

fn native(name: &str) -> Command {
    let mut compiler = cpp();
    compiler.args(["-pthread", "-Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc"]);
    program(compiler, &format!("tests/native/{name}.cpp"))
}

/// The folders that have a digests.tsv. Those beside the repository are skipped if missing, except in CI.
fn sets() -> Vec<PathBuf> {
    let corpus = Path::new("../shared/corpus");
    let mut sets = vec![PathBuf::from("testdata/conformance")];
    if corpus.exists() {
        sets.extend(["tabbit", "dex", "craft", "shapes"].map(|set| corpus.join(set)));
    } else {
        assert!(std::env::var_os("CI").is_none(), "CI needs ../shared/corpus");
        // Written past the harness, which hides what passing tests print.
        std::io::stderr().write_all(b"skipped: the sets in ../shared/corpus, which is missing\n").unwrap();
    }
    sets
}

#[test]
fn columns_give_the_digests_and_the_refusals() {
    run(native("columns").args(sets()));
}

#[test]
fn bad_arguments_give_a_status() {
    run(&mut native("arguments"));
}
