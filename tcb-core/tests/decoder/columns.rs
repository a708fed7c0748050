//! The column API, on files spelled out here.

use tcb_core::format::Encoding;
use tcb_core::{Error, ErrorKind, File, Options, Plan, Run, Strings};

use crate::support::decoded::{Digest, Digestible, WAYS, Way, digest, measure};
use crate::support::on_every_kernel_set;
use crate::support::wire::{counters, file, strings};

#[rustfmt::skip]
const TYPED_OUT: &[u8] = &[
    0x54, 0x43, 0x42, 0x00, 107, 0, 0, 0, 0, 0,     // signature, version, flags, cipher
    0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0,             // nonce
    0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, // MAC
    0x54, 0x43, 0x42, 0x00, 6, 6,                   // key check, 3 rows, 3 columns
    2, 0x02, 4, 4, 0, 0, 0,                         // tag 1: i32, DELTA_RLE
    4, 0x46, 7, 17, 0, 0, 0,                        // tag 2: string that may be absent, DICT_FRONT
    18, 0x13, 9, 10, 0, 0, 0,                       // tag 9: i64 array, ARRAY
    0xC8, 0x01, 4, 1,                               // 100, then twice -1
    0, 0b101,                                       // RAW bitmap: the middle row is absent
    6, 0, 0, 0, 6, b'a', b'x', b'e', 6, 2, b's',    // "", "axe", "axe" + "s"
    4, 0, 0x82, 0x00,                               // entries 2, 0 and 1, the last in two bytes
    13, 0, 4, 0, 2,                                 // BITPACK elements, RAW lengths 2, 0, 1
    3, 9, 0, 0b01_111_000, 0b1,                     // 3 bits, base -5, RAW bytes: slots 0, 7, 5
];

fn plan(bytes: &[u8], tag: u32) -> Plan<'_> {
    measure(&File::open(bytes).unwrap().column(tag).unwrap(), Way::Whole).unwrap()
}

fn figures<T>(result: Result<T, Error>) -> (ErrorKind, i64, i64) {
    result.err().map(|error| (error.kind(), error.found(), error.expected())).unwrap()
}

#[test]
fn a_file_typed_out_by_the_format() {
    let table = File::open(TYPED_OUT).unwrap();
    assert_eq!((table.version(), table.rows(), table.bytes()), (107, 3, TYPED_OUT));
    assert!(table.columns().map(|column| (column.tag(), column.offset())).eq([(1, 65), (2, 69), (9, 86)]));
    assert!(table.column(3).is_none());
    assert_eq!(plan(TYPED_OUT, 1).decode(&mut [0; 5]).unwrap(), [100, 99, 98]);

    let (names, mut text) = (plan(TYPED_OUT, 2), [0xFF; 34]);
    let needs = names.needs(Strings::Copied);
    assert_eq!((needs.values, needs.offsets, needs.presence, needs.entries, needs.text), (3, 0, 1, 3, 34));
    let dictionary = names.dictionary(Strings::Copied, &mut text, &mut []).unwrap();
    assert_eq!(names.decode_strs(&dictionary, &mut [""; 3]).unwrap(), ["axes", "", "axe"]);
    assert_eq!(names.decode_presence(&mut [0]).unwrap(), [0b101]);
    assert!(text.ends_with(b"\0axe\0axes\0"));

    let arrays = plan(TYPED_OUT, 9);
    assert_eq!(arrays.decode_offsets(&mut [9; 4]).unwrap(), [0, 2, 2, 3]);
    assert_eq!(arrays.decode(&mut [0i64; 3]).unwrap(), [-5, 2, 0]);
    let inside = arrays.encodings();
    assert_eq!((inside.presence, inside.lengths), (None, Some(Encoding::Raw)));
    assert_eq!((inside.values, inside.inner), (Encoding::Bitpack, Some(Encoding::Raw)));
}

#[test]
fn a_small_buffer_or_a_wrong_type_is_told_what_is_needed() {
    let (names, arrays) = (plan(TYPED_OUT, 2), plan(TYPED_OUT, 9));
    assert_eq!(figures(arrays.decode(&mut [0i64; 2])), (ErrorKind::BufferTooSmall, 2, 3));
    assert_eq!(figures(arrays.decode_offsets(&mut [0; 3])), (ErrorKind::BufferTooSmall, 3, 4));
    assert_eq!(figures(names.decode_presence(&mut [])), (ErrorKind::BufferTooSmall, 0, 1));
    assert_eq!(
        figures(names.dictionary(Strings::Copied, &mut [0; 33], &mut [])),
        (ErrorKind::BufferTooSmall, 33, 34)
    );
    assert_eq!(
        arrays.decode(&mut [0i32; 3]).unwrap_err().message(),
        "tag 9: the file has i64[], the field is i32[]"
    );
    assert_eq!(figures(names.decode_strs(&Default::default(), &mut [""; 3])).0, ErrorKind::Misuse);

    let many = file(257, &[(1, 6, Encoding::Raw, strings([""; 257]))]);
    assert_eq!(figures(plan(&many, 1).decode(&mut [0u8; 257])), (ErrorKind::CodeTooNarrow, 257, 256));
    assert!(plan(&many, 1).decode(&mut [0u16; 257]).unwrap().iter().copied().eq(0..257));
}

#[test]
fn a_hundred_thousand_rows_of_three_strings_hold_three_strings() {
    let block = [counters([3]), strings(["red", "green", "blue"]), counters([60_000, 2, 39_999, 0, 1, 1])];
    let bytes = file(100_000, &[(1, 6, Encoding::DictRle, block.concat())]);
    let plan = plan(&bytes, 1);
    assert_eq!((plan.needs(Strings::Copied).text, plan.needs(Strings::Borrowed).text), (24 + 15, 24));
    let mut spans = [0; 24];
    let dictionary = plan.dictionary(Strings::Borrowed, &mut spans, &mut []).unwrap();
    assert!(dictionary.iter().all(|text| bytes.as_ptr_range().contains(&text.as_ptr())));
    let mut cursor = plan.cursor();
    cursor.read(&mut [0u8; 10]).unwrap();
    let runs = std::iter::from_fn(|| cursor.read_run::<u8>().unwrap());
    assert!(runs.eq([(2, 59_990), (0, 39_999), (1, 1)].map(|(value, length)| Run { value, length })));
}

#[test]
fn an_error_is_at_the_first_bad_value_and_stays() {
    let indexes = (0..5000).map(|row| if row == 3000 { 5 } else { i64::from(row > 3000) * 9 });
    let bytes =
        file(5000, &[(4, 3, Encoding::Dict, [counters([1]), vec![0; 8], counters(indexes)].concat())]);
    let (plan, mut out) = (plan(&bytes, 4), vec![0i64; 5000]);
    let expected =
        Error::new(ErrorKind::BadIndex, 5, 1).with_tag(4).with_offset(plan.column().offset() + 9 + 3000);
    let mut cursor = plan.cursor();
    assert_eq!([cursor.read(&mut out), cursor.read(&mut out)], [Err(expected); 2]);
    assert_eq!(cursor.values_left(), 2000);
}

#[test]
fn each_limit_allows_its_figure_and_refuses_one_more() {
    type Setting = fn(&mut Options) -> &mut u32;
    let cases: [(Setting, u32, ErrorKind); 4] = [
        (|options| &mut options.limits.rows, 3, ErrorKind::RowLimit),
        (|options| &mut options.limits.columns, 3, ErrorKind::ColumnLimit),
        (|options| &mut options.limits.elements, 3, ErrorKind::ElementLimit),
        (|options| &mut options.limits.text_bytes, 7, ErrorKind::TextLimit),
    ];
    for (setting, enough, kind) in cases {
        let read = |limit| {
            let mut options = Options::default();
            *setting(&mut options) = limit;
            File::open_with(TYPED_OUT, &options)?
                .columns()
                .try_for_each(|column| column.measure(&mut []).map(drop))
        };
        assert_eq!((read(enough), read(u32::MAX)), (Ok(()), Ok(())));
        assert_eq!(figures(read(enough - 1)), (kind, enough.into(), i64::from(enough) - 1));
    }
}

#[test]
fn a_tag_used_twice_is_found_wherever_it_stands() {
    let column = |tag| (tag, 2, Encoding::Raw, Vec::new());
    let mut columns: Vec<_> = (1..=300).rev().map(column).collect();
    assert_eq!(File::open(&file(0, &columns)).unwrap().columns().len(), 300);
    for (first, second) in [(0, 1), (0, 299), (127, 128), (128, 256), (298, 299)] {
        let kept = std::mem::replace(&mut columns[second], column(300 - first));
        let error = File::open(&file(0, &columns)).unwrap_err();
        assert_eq!((error.kind(), error.tag()), (ErrorKind::DuplicateTag, Some(300 - first)));
        columns[second] = kept;
    }
}

/// Strings far longer than one step copies, with characters across every cut.
#[test]
fn long_strings_are_expanded_and_checked_in_pieces() {
    let long = "a한😀".repeat(5000);
    let pair = [format!("b{long}"), format!("b{long}{long}")];
    let mut expected = Digest::default();
    pair.iter().for_each(|text| text.as_str().add_to(&mut expected));
    let indexes = counters([0, 1]);
    let front =
        [counters([2, 0]), strings([&pair[0]]), counters([pair[0].len() as i64]), strings([&long])].concat();
    let segments = [counters([2, 0]), strings(["b"]), counters([0]), strings([&long])].concat();
    for (encoding, block) in [
        (Encoding::Raw, strings(&pair)),
        (Encoding::DictFront, [front, indexes.clone()].concat()),
        (Encoding::DictSeg, [segments, counters([2, 2, 0, 1, 3, 0, 1, 1]), indexes].concat()),
    ] {
        let good = file(2, &[(1, 6, encoding, block)]);
        let mut bad = good.clone();
        bad[30_000] = 0xFF;
        for (way, strings) in WAYS {
            let read =
                |bytes| on_every_kernel_set(bytes).map(|file| digest(&file.column(1).unwrap(), way, strings));
            assert_eq!(read(&good), [Ok(expected.0); 2]);
            assert_eq!(read(&bad).map(figures), [(ErrorKind::Utf8, 0, 0); 2]);
        }
    }
}

/// Enough entries for the bulk path, from segments that are each half a character.
#[test]
fn joined_strings_are_checked_whole_when_their_segments_are_not_text() {
    let read = |last: [i64; 3]| {
        let halves = [counters([2, 0]), strings([[0xC3]]), counters([0]), strings([[0xA9]])].concat();
        let entries =
            counters([200].into_iter().chain([2, 0, 1].repeat(99)).chain(last).chain([2, 0, 1].repeat(100)));
        let bytes = file(1, &[(1, 6, Encoding::DictSeg, [halves, entries, counters([0])].concat())]);
        let outcomes = on_every_kernel_set(&bytes)
            .map(|file| digest(&file.column(1).unwrap(), Way::Whole, Strings::Copied));
        outcomes.map(|outcome| outcome.err().map(|error| (error.kind(), error.found())))
    };
    assert_eq!((read([2, 0, 1]), read([2, 1, 0])), ([None; 2], [Some((ErrorKind::Utf8, 99)); 2]));
}
