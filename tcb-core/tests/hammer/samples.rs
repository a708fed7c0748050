//! The project's test files, cut up into small ones.

use std::fs;
use std::path::Path;

use tcb_core::format::header;

use crate::oracle::plain_file::File;

/// A set's tables with their names, in order.
pub fn set(name: &str) -> Vec<(String, Vec<u8>)> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../testdata").join(name);
    let mut tables = Vec::new();
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        let name = path.file_name().unwrap().to_str().unwrap().strip_suffix(".tcb");
        tables.extend(name.map(|name| (name.to_owned(), fs::read(&path).unwrap())));
    }
    assert!(!tables.is_empty());
    tables.sort();
    tables
}

/// Every conformance column as a file of its own, with the name of its table.
pub fn columns() -> Vec<(String, Vec<u8>)> {
    let mut columns = Vec::new();
    for (name, bytes) in set("conformance") {
        columns.extend(File::read(&bytes).unwrap().split().map(|file| (name.clone(), file.write())));
    }
    columns
}

/// What the fuzzers of files start from.
pub fn seeds() -> impl Iterator<Item = Vec<u8>> {
    let whole = ["conformance", "refused", "sealed", "findings"].into_iter().flat_map(set);
    whole.chain(columns()).map(|(_, bytes)| bytes).filter(|bytes| bytes.len() <= 2048)
}

/// The same table, on which a fuzzer makes other choices.
pub fn with_nonce(mut file: Vec<u8>, nonce: u16) -> Vec<u8> {
    file.iter_mut().skip(header::NONCE.start).zip(nonce.to_le_bytes()).for_each(|(to, byte)| *to = byte);
    file
}
