//! Streams long enough for the quick paths, with what those must leave to the plain one.

use tcb_core::format::Encoding;
use tcb_core::{ErrorKind, File, Limits};
use tcb_write::{Column, Level, Table, Values};

use crate::oracle::choices::Choices;
use crate::oracle::{self, tables};
use crate::wire::{counters, file};

fn check(rows: usize, column: Column) {
    let table = Table::new(rows, vec![column]);
    let bytes = table.encode().unwrap();
    tables::check_written(&table, &oracle::open(&bytes, Limits::DEFAULT).unwrap());
    assert!(oracle::check(&bytes, Limits::DEFAULT, &mut Choices::seeded(4)));
}

#[test]
fn a_long_bitmap_in_every_encoding() {
    let mut random = fastrand::Rng::with_seed(1);
    let presence: Vec<_> = (0..3000).map(|row| row == 0 || random.bool()).collect();
    // The values after the bitmap would pass for one more of its runs.
    let values = Values::I32(presence.iter().map(|&present| present.into()).collect());
    let column = Column::new(1, values).with_presence(presence).pin(Level::Values, Encoding::Varint);
    for encoding in Level::Presence.choices(column.column_type()) {
        check(3000, column.clone().pin(Level::Presence, encoding));
    }
}

#[test]
fn long_raw_rows_after_an_empty_one() {
    let lengths: Vec<u32> = (0..300).map(|row| if row == 1 { 0 } else { 70 }).collect();
    let column = Column::new(1, Values::I32(vec![2; 299 * 70])).with_lengths(lengths);
    check(300, column.pin(Level::Array, Encoding::Raw));
}

#[test]
fn a_negative_length_among_many_is_named() {
    for (encoding, run) in [(Encoding::Raw, None), (Encoding::Rle, Some(1))] {
        let lengths = (0..100).flat_map(|row| run.into_iter().chain([-i64::from(row == 50)]));
        let block = [vec![Encoding::Raw as u8, encoding as u8], counters(lengths)].concat();
        let bytes = file(100, &[(1, 0x12, Encoding::Array, block)]);
        let error = File::open(&bytes).unwrap().column(1).unwrap().measure(&mut []).unwrap_err();
        assert_eq!((error.kind(), error.found()), (ErrorKind::NegativeCount, -1));
    }
}
