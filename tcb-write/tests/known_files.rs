//! The writer reproduces files that it did not write.

use std::fs;
use std::path::Path;

use tcb_core::File;
use tcb_write::{Error, Level, Table, seal};

const TESTDATA: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../testdata");

#[test]
fn pins_reproduce_every_conformance_file_of_version_107() {
    let mut compared = 0;
    for entry in fs::read_dir(Path::new(TESTDATA).join("conformance")).unwrap() {
        let path = entry.unwrap().path();
        let name = path.file_name().unwrap().to_str().unwrap();
        if !name.ends_with(".tcb") || name.starts_with("odd_") || name.contains("_v10") {
            continue;
        }
        let bytes = fs::read(&path).unwrap();
        let file = File::open(&bytes).unwrap();
        let mut table = Table::decode(&file).unwrap();
        for (column, stored) in table.columns.iter_mut().zip(file.columns()) {
            let found = tcb_write::measure(&stored).unwrap().encodings();
            let of = column.column_type();
            for (level, encoding) in [
                (Level::Presence, found.presence),
                (Level::ElementPresence, found.element_presence),
                (Level::Array, stored.encoding().ok()),
                (Level::Lengths, found.lengths),
                (Level::Values, Some(found.values)),
                (Level::Whole, found.inner),
                (Level::Packed, found.inner),
            ] {
                if let Some(encoding) = level.choices(of).find(|&legal| Some(legal) == encoding) {
                    *column = column.clone().pin(level, encoding);
                }
            }
        }
        assert!(table.encode().unwrap() == bytes, "{name}");
        compared += 1;
    }
    assert_eq!(compared, 28);
}

#[test]
fn sealing_gives_the_known_files() {
    let read = |name: &str| fs::read(Path::new(TESTDATA).join("sealed").join(name)).unwrap();
    let key = |name| {
        let digits = String::from_utf8(read(name)).unwrap();
        std::array::from_fn(|at| u8::from_str_radix(&digits[2 * at..][..2], 16).unwrap())
    };
    let (cipher, mac) = (&key("key.hex"), &key("mac-key.hex"));
    let plain = Table::decode(&File::open(&read("plain.tcb")).unwrap()).unwrap().encode().unwrap();
    for (name, cipher, mac) in [
        ("plain.tcb", None, None),
        ("encrypted.tcb", Some(cipher), None),
        ("signed.tcb", None, Some(mac)),
        ("both.tcb", Some(cipher), Some(mac)),
    ] {
        let mut file = plain.clone();
        seal(&mut file, cipher, mac).unwrap();
        assert!(file == read(name), "{name}");
    }
    assert_eq!(seal(&mut plain.clone(), Some(mac), Some(mac)), Err(Error::SameKey));
    for mut not_plain in [read("signed.tcb"), read("encrypted.tcb"), Vec::new()] {
        assert_eq!(seal(&mut not_plain, Some(cipher), None), Err(Error::NotPlain));
    }
}
