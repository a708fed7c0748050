//! Errors read as sentences.

use std::collections::HashSet;

use tcb_core::format::{ColumnType, Element};
use tcb_core::{Error, ErrorKind, MESSAGE_CAPACITY, Uuid};

#[test]
fn a_message_names_the_place_the_figures_and_the_cure() {
    let mismatch = Error::new(ErrorKind::TypeMismatch, 3, 2).with_tag(3);
    assert_eq!(
        mismatch.message_naming("Item", "price"),
        "Item.price (tag 3): the file has i64, the field is i32"
    );
    assert_eq!(mismatch.message_naming("Item", ""), "Item (tag 3): the file has i64, the field is i32");
    assert_eq!(
        Error::new(ErrorKind::BadIndex, -1, 10).with_tag(7).with_offset(1002).to_string(),
        "tag 7, byte 1002: index -1 is outside a list of 10; the file is damaged, so export it again"
    );
    assert_eq!(Error::new(ErrorKind::BufferTooSmall, 0, 90).message(), "the buffer holds 0; give it 90");
    assert_eq!(tcb_core::File::open(&[]).unwrap_err().message(), "the file is missing or empty");
    assert!(Error::new(ErrorKind::IllegalEncoding, 13, 0).message().starts_with("BITPACK is not legal here"));
    assert!(Error::new(ErrorKind::BadByte, i64::MIN, 0).message().contains(&i64::MIN.to_string()));
}

#[test]
fn every_kind_has_its_own_sentence_and_none_is_cut() {
    let (name, mut seen) = ("이름".repeat(50), HashSet::new());
    // Four integers, as a duplicate key would hold them.
    let longest_key = [[1, 8, 0, 0, 0, 0, 0, 0, 0, 0x80]; 4].as_flattened().try_into().unwrap();
    for (&kind, number) in ErrorKind::ALL.iter().zip(1..) {
        assert_eq!(kind as u8, number);
        let error = Error::new(kind, i64::MIN + 0xD6, i64::MIN + 0xD6)
            .with_tag(u32::MAX)
            .with_offset(u32::MAX as usize)
            .with_key(longest_key);
        let message = error.message_naming(&name, &name);
        assert!(
            message.len() < MESSAGE_CAPACITY
                && message.ends_with(error.message().split_once(": ").unwrap().1),
            "{message}"
        );
        assert!(!message.contains(['{', '}']) && seen.insert(message));
    }
}

#[test]
fn types_and_uuids_print_as_people_write_them() {
    let holes = ColumnType::scalar(Element::F32).with_array(true).with_element_nullable(true);
    assert_eq!(format!("{holes} {}", holes.with_nullable(true)), "f32?[] f32?[]?");
    assert_eq!(Uuid(std::array::from_fn(|at| at as u8)).to_string(), "03020100-0504-0706-0809-0a0b0c0d0e0f");
}
