//! A game that makes any calls that the header allows, wrong ones too, and checks each answer.
//!
//! Every `unsafe` block here is a call whose pointers are null, misaligned, or have the memory that it states.
#![allow(unsafe_code, clippy::undocumented_unsafe_blocks)]

mod caller;
mod columns;
mod loading;
mod reading;
mod schema;

use std::ptr;

use tcb_core::envelope::{Keys, authenticate, unseal};
use tcb_ffi::*;

use self::caller::{Caller, call, status_of, zeroed};
use crate::oracle::choices::Choices;
use crate::oracle::envelope::{KEY, MAC_KEY};
use crate::oracle::memory::Buffer;
use crate::oracle::{self, Opened};

/// The fuzzer named `abi`.
pub fn play(input: &[u8]) {
    let caller = &mut Caller::new(Choices::from_header(input));
    let (bytes, limits) = (Buffer::of(input), oracle::limits(&mut caller.choices));
    if caller.choices.one_in(16) {
        check_envelope(input, caller);
    }
    let options = tcb_options {
        size: caller.choices.pick(&[0, size_of::<tcb_options>() as u32]),
        row_limit: limits.rows,
        column_limit: limits.columns,
        element_limit: limits.elements,
        text_limit: limits.text_bytes,
        key_limit: limits.key_bytes,
        portable: caller.choices.below(2) as u32,
        skip_mac: 1,
    };
    let (mut file, start) = (zeroed::<tcb_file>(), bytes.as_ptr().cast());
    let other_abi = caller.choices.pick(&[0, tcb_abi_version() - 1, tcb_abi_version() + 1]);
    let refusal =
        unsafe { tcb_file_open(other_abi, start, bytes.len(), ptr::null(), &mut file, ptr::null_mut()) };
    assert_eq!(refusal, TCB_ERROR_ABI_MISMATCH);
    let status = call!(caller, tcb_file_open(TCB_ABI_VERSION, start, bytes.len(), &options, [file], error));
    let opened = oracle::open(&bytes, limits);
    assert_eq!(status == TCB_OK, opened.is_some());
    let Some(opened) = &opened else {
        let mut info = zeroed();
        return assert_eq!(
            call!(caller, tcb_file_describe([file], [info], error)),
            TCB_ERROR_INVALID_ARGUMENT
        );
    };
    check_description(&mut file, opened, caller);
    if caller.choices.one_in(3) {
        columns::play(&mut file, opened, caller)
    } else {
        loading::play(file, opened, caller)
    }
}

fn check_envelope(input: &[u8], caller: &mut Caller) {
    let mut bytes = Buffer::of(input);
    bytes.iter_mut().take(38).skip(10).for_each(|byte| *byte = 0);
    _ = tcb_write::seal(&mut bytes, Some(&KEY), caller.choices.one_in(2).then_some(&MAC_KEY));
    let keys = [&KEY, &MAC_KEY].map(|key| caller.choices.pick(&[Some(key), Some(key), Some(&[3; 32]), None]));
    let [key, mac_key] = keys.map(|key| key.map_or(ptr::null(), |key| key.as_ptr()));
    let (mut twin, start) = (bytes.to_vec(), bytes.as_mut_ptr().cast());
    let expected = keys[1].map_or(TCB_ERROR_NULL_ARGUMENT, |key| status_of(authenticate(&twin, key)));
    assert_eq!(call!(caller, tcb_authenticate(start, twin.len(), mac_key, error)), expected);
    let expected = status_of(unseal(&mut twin, &Keys::new(keys[0], keys[1])));
    assert_eq!(call!(caller, tcb_unseal(start, twin.len(), key, mac_key, error)), expected);
    assert_eq!(*bytes, *twin);
}

fn check_description(file: &mut tcb_file, opened: &Opened, caller: &mut Caller) {
    let (mut info, mut column) = (zeroed::<tcb_file_info>(), zeroed::<tcb_column_info>());
    assert_eq!(call!(caller, tcb_file_describe([*file], [info], error)), TCB_OK);
    assert_eq!((info.rows as usize, info.columns as usize), (opened.rows, opened.columns.len()));
    let index = caller.choices.below(opened.columns.len() + 1);
    let status = call!(caller, tcb_file_describe_column([*file], index as u32, [column], error));
    match opened.columns.get(index) {
        Some((tag, Some(plain))) => {
            assert_eq!((status, column.tag, column.shape), (TCB_OK, *tag, schema::shape(plain.of)))
        }
        Some((_, None)) => {}
        None => assert_eq!(status, TCB_ERROR_INVALID_ARGUMENT),
    }
}
