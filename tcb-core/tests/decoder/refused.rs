//! Every file that must be refused is, at its stage and for its reason.

use tcb_core::ErrorKind::{self, *};
use tcb_core::File;

use crate::support::decoded::{WAYS, digest};
use crate::support::{on_every_kernel_set, sets};

const AT_OPENING: &[(ErrorKind, &str)] = &[
    (Truncated, "columns_missing empty lengths_wrap short_header truncated"),
    (Signature, "signature"),
    (Version, "version_104 version_108"),
    (Flags, "compressed_flag"),
    (Cipher, "unknown_cipher"),
    (KeyCheck, "plain_key_check"),
    (NegativeCount, "fixed_count_negative negative_columns negative_rows"),
    (BadTag, "tag_zero"),
    (DuplicateTag, "tag_twice"),
    (TrailingBytes, "trailing_byte"),
    (RawTooShort, "raw_rows_exceed_block"),
    (RowLimit, "rows rows_without_columns"),
    (ColumnLimit, "columns"),
];

const IN_THE_COLUMN: &[(ErrorKind, &str)] = &[
    (UnknownElement, "element_8"),
    (UnknownKind, "kind_2"),
    (UnknownEncoding, "encoding_14"),
    (IllegalEncoding, "array_element_encoding array_in_array array_length_encoding array_scalar_encoding"),
    (
        IllegalEncoding,
        "bitpack_inner_5 i32_dict presence_inner_13 scalar_array_encoding string_delta uuid_dict",
    ),
    (IllegalEncoding, "whole_bitpack whole_raw"),
    (IllegalAbsence, "holes_in_scalar"),
    (BlockOverrun, "bitpack_short block_ends_early counter_unfinished dictionary_missing pieces_missing"),
    (BlockOverrun, "elements_counted_as_bytes presence_missing segments_missing string_past_block"),
    (BlockLeftover, "block_has_more"),
    (BadRun, "delta_run_too_long run_negative run_too_long run_zero runs_wrap"),
    (BadIndex, "dictionary_empty index_negative index_run_too_big index_too_big segment_index"),
    (BadSharedLength, "first_entry_shares shares_too_much"),
    (BadWidth, "width_0 width_65"),
    (BadByte, "byte_256 byte_walks_out"),
    (BadCounter, "base_eleven_bytes counter_overflows counter_six_bytes"),
    (NegativeCount, "dictionary_negative negative_length string_negative"),
    (ElementTotal, "element_total"),
    (Utf8, "utf8_across_entries utf8_cut_by_prefix utf8_raw utf8_surrogate"),
    (ElementLimit, "elements lengths_overflow packed_bytes"),
    (TextLimit, "prefixes segments"),
];

fn reason(table: &[(ErrorKind, &str)], name: &str) -> Option<ErrorKind> {
    table.iter().find(|(_, names)| names.split(' ').any(|listed| listed == name)).map(|&(kind, _)| kind)
}

#[test]
fn each_is_refused_at_its_stage_for_its_reason() {
    let files = sets::refused();
    assert_eq!(files.len(), 79);
    for (file_name, bytes) in files {
        let (stage, name) = file_name.split_once('-').unwrap();
        let at_opening = reason(AT_OPENING, name).filter(|_| stage != "column");
        assert_eq!(File::open(&bytes).err().map(|error| error.kind()), at_opening, "{file_name}");
        if at_opening.is_some() {
            continue;
        }
        assert_ne!(stage, "open", "{file_name}");
        let mut errors = Vec::new();
        for file in on_every_kernel_set(&bytes) {
            for (way, strings) in WAYS {
                let refusal = |column| Some((column, digest(&column, way, strings).err()?));
                let (column, error) = file.columns().find_map(refusal).expect(&file_name);
                assert_eq!(Some(error.kind()), reason(IN_THE_COLUMN, name), "{file_name}: {error}");
                assert_eq!(error.tag(), Some(column.tag()), "{file_name}");
                errors.push(error);
            }
        }
        errors.dedup();
        assert_eq!(errors.len(), 1, "{file_name}: the error depends on the way of reading: {errors:?}");
    }
}
