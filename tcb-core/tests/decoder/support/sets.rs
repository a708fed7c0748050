//! Folders of tables with their expected digests.

use std::collections::BTreeMap;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

pub fn testdata(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../testdata").join(name)
}

pub struct Sample {
    pub name: String,
    pub bytes: Vec<u8>,
    /// By tag.
    pub digests: BTreeMap<u32, u64>,
}

fn samples(folder: &Path) -> Vec<Sample> {
    let listing = fs::read_to_string(folder.join("digests.tsv")).unwrap();
    let mut files = BTreeMap::<_, BTreeMap<_, _>>::new();
    for line in listing.lines().skip(1) {
        let cells: Vec<_> = line.split('\t').collect();
        files
            .entry(cells[0])
            .or_default()
            .insert(cells[2].parse().unwrap(), u64::from_str_radix(cells[9], 16).unwrap());
    }
    assert!(!files.is_empty());
    let read = |name| fs::read(folder.join(name)).unwrap();
    files
        .into_iter()
        .map(|(name, digests)| Sample { name: name.into(), bytes: read(name), digests })
        .collect()
}

pub fn conformance() -> Vec<Sample> {
    samples(&testdata("conformance"))
}

pub fn outside(set: &str) -> Vec<Sample> {
    outside_folder(set).map_or(Vec::new(), |folder| samples(&folder))
}

/// A set that lives beside the repository. Without it the test is skipped, except in CI.
pub fn outside_folder(set: &str) -> Option<PathBuf> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../shared/corpus").join(set);
    if folder.exists() {
        return Some(folder);
    }
    assert!(std::env::var_os("CI").is_none(), "CI needs ../shared/corpus/{set}");
    // Written past the harness, which hides what passing tests print.
    std::io::stderr().write_all(format!("skipped: ../shared/corpus/{set} is missing\n").as_bytes()).unwrap();
    None
}

/// The files that must be refused, by name.
pub fn refused() -> Vec<(String, Vec<u8>)> {
    let paths = fs::read_dir(testdata("refused")).unwrap().map(|entry| entry.unwrap().path());
    let tables = paths.filter(|path| path.extension().is_some_and(|extension| extension == "tcb"));
    tables.map(|path| (path.file_stem().unwrap().to_str().unwrap().into(), fs::read(path).unwrap())).collect()
}
