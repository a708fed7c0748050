//! Checks at the very value where their answer changes.

use tcb_core::format::Encoding;
use tcb_core::{
    ErrorKind, Field, FieldType, File, Key, KeyPart, Layout, LoadOptions, Options, Row, Schema, ValueType,
    load,
};
use tcb_write::{Column, Level, Values};

use crate::support::loaded::{LAYOUTS, Memory, encoded, measured, with_table};
use crate::support::sets;
use crate::support::wire::{counters, file};

const INT: FieldType = FieldType::scalar(ValueType::I32);

#[test]
fn tags_in_order_may_not_repeat() {
    let bytes = file(0, &[1, 2, 2, 3].map(|tag| (tag, 2, Encoding::Raw, Vec::new())));
    let error = File::open(&bytes).unwrap_err();
    assert_eq!((error.kind(), error.tag()), (ErrorKind::DuplicateTag, Some(2)));
}

#[test]
fn five_unfinished_bytes_are_too_long_and_four_are_cut_short() {
    for (length, kind) in [(4, ErrorKind::BlockOverrun), (5, ErrorKind::BadCounter)] {
        let bytes = file(1, &[(1, 2, Encoding::Varint, vec![0x80; length])]);
        let plan = File::open(&bytes).unwrap().column(1).unwrap().measure(&mut []).unwrap();
        assert_eq!(plan.decode(&mut [0i32]).unwrap_err().kind(), kind);
    }
}

#[test]
fn a_byte_numbers_256_strings() {
    let bytes = encoded([Column::new(1, Values::strings((0..256).map(|number| format!("{number:03}"))))]);
    let (file, expected) = (File::open(&bytes).unwrap(), Vec::from_iter(0..=u8::MAX));
    let (mut memory, mut codes) = (Memory::new(1 << 14), [0u8; 256]);
    let plan = file.column(1).unwrap().measure(memory.bytes(1 << 14)).unwrap();
    plan.cursor().read_bytes(ValueType::Code8, &mut codes).unwrap();
    assert_eq!(codes[..], expected);

    let fields = [Field::new(1, "", FieldType::scalar(ValueType::Code8), 0)];
    let options = LoadOptions::new(Layout::Columns);
    let table = load(&file, &Schema::new("", &fields, 1), &mut memory.arena(1 << 14), &options).unwrap();
    assert_eq!(table.as_column::<u8>(1).unwrap(), expected);
}

#[test]
fn fields_out_of_order_may_touch() {
    let bytes = file(0, &[]);
    let fields = [(1, 8), (2, 0), (3, 4)].map(|(tag, offset)| Field::new(tag, "", INT, offset));
    let schema = Schema::new("", &fields, 12);
    assert_eq!(measured(&File::open(&bytes).unwrap(), &schema, &LoadOptions::default()).err(), None);
}

#[test]
fn rows_are_cast_only_in_their_layout_and_size() {
    tcb_core::table! { struct Id { id: i32 = 1 } }
    let bytes = encoded([Column::new(1, Values::I32(vec![7, 8]))]);
    let (file, mut memory) = (File::open(&bytes).unwrap(), Memory::new(1 << 14));
    for (layout, row_size) in LAYOUTS.into_iter().flat_map(|layout| [(layout, 4), (layout, 8)]) {
        let schema = Schema::new("", Id::SCHEMA.fields, row_size);
        let table = load(&file, &schema, &mut memory.arena(1 << 14), &LoadOptions::new(layout)).unwrap();
        let last = table.as_rows::<Id>().map(|rows| rows[1].id);
        assert_eq!(last, ((layout, row_size) == (Layout::Rows, 4)).then_some(8), "{layout:?}, {row_size}");
    }
}

#[test]
fn a_key_counts_up_in_any_encoding_but_only_alone() {
    let ids = Column::new(1, Values::I32(vec![5, 6, 7])).pin(Level::Values, Encoding::Raw);
    let bytes = encoded([ids, Column::new(2, Values::I32(vec![1; 3]))]);
    for layout in LAYOUTS {
        with_table(&bytes, layout, &[Key::unique(&[1]), Key::unique(&[1, 2])], |table| {
            let [alone, pair] = [0, 1].map(|key| table.index(key).unwrap());
            assert_eq!((alone.counts_up_from(), pair.counts_up_from()), (Some(5), None));
            let found = [1, 2].map(|second| pair.find(&[KeyPart::Int(6), KeyPart::Int(second)][..]));
            assert_eq!(found, [Some(1), None]);
        })
        .unwrap();
    }
}

#[test]
fn only_lengths_that_are_stored_apart_have_an_encoding() {
    let mut outcomes = [0; 2];
    for sample in sets::conformance().iter().filter(|sample| sample.name.starts_with("i32_v106")) {
        for column in File::open(&sample.bytes).unwrap().columns() {
            let apart = column.encoding() == Ok(Encoding::Array) && column.fixed_length().is_none();
            assert_eq!(column.measure(&mut []).unwrap().encodings().lengths.is_some(), apart);
            outcomes[usize::from(apart)] += 1;
        }
    }
    assert!(!outcomes.contains(&0));
}

#[test]
fn segments_and_what_is_joined_from_them_share_the_text_limit() {
    // The segment "ab", and an entry that has it twice.
    let block = [counters([1, 0, 2]), b"ab".into(), counters([1, 2, 0, 0, 0])].concat();
    let bytes = file(1, &[(1, 6, Encoding::DictSeg, block)]);
    let refusals = [5, 6].map(|limit| {
        let mut options = Options::default();
        options.limits.text_bytes = limit;
        let column = File::open_with(&bytes, &options).unwrap().column(1).unwrap();
        column.measure(&mut [0; 100]).err().map(|error| error.kind())
    });
    assert_eq!(refusals, [Some(ErrorKind::TextLimit), None]);
}
