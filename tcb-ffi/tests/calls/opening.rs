//! Opening sealed files with keys, as generated loaders do.
#![allow(unsafe_code)]

use std::collections::BTreeMap;
use std::ffi::CStr;
use std::mem::zeroed;
use std::ptr::{null, null_mut};

use tcb_ffi::*;
use tcb_write::{Column, Table, Values, mac_of, seal, signed_list};

const CIPHER_KEY: [u8; 32] = [1; 32];
const MAC_KEY: [u8; 32] = [2; 32];

fn sealed(price: i32, cipher_key: Option<&[u8; 32]>) -> Vec<u8> {
    let mut file = Table::new(1, vec![Column::new(1, Values::I32(vec![price]))]).encode().unwrap();
    seal(&mut file, cipher_key, Some(&MAC_KEY)).unwrap();
    file
}

/// Opens in the smallest steps, through the pointers that the keys hold.
fn open(keys: &mut tcb_keys, name: &CStr, bytes: &[u8], row_limit: u32) -> tcb_status {
    // SAFETY: zeroes are valid for these structs, and every pointer is to a live value of its type.
    unsafe {
        let options = tcb_options { size: size_of::<tcb_options>() as u32, row_limit, ..zeroed() };
        let (mut opening, mut file) = (zeroed(), zeroed());
        let (begin, step) = (keys.begin.unwrap(), keys.step.unwrap());
        let begun = begin(
            keys,
            name.as_ptr(),
            bytes.as_ptr().cast(),
            bytes.len(),
            &options,
            &mut opening,
            null_mut(),
        );
        assert_eq!(begun, TCB_OK);
        (0..1000)
            .map(|_| step(&mut opening, 0, &mut file, null_mut()))
            .find(|&status| status != TCB_PENDING)
            .unwrap()
    }
}

#[test]
fn only_the_listed_files_open_each_under_its_own_name() {
    let (item, text, older) = (sealed(5, Some(&CIPHER_KEY)), sealed(6, None), sealed(4, Some(&CIPHER_KEY)));
    let macs =
        BTreeMap::from([("Item".into(), mac_of(&item).unwrap()), ("Text".into(), mac_of(&text).unwrap())]);
    let (list, mut buffer) = (signed_list(&macs, &MAC_KEY).unwrap(), vec![0u8; item.len()]);
    // SAFETY: zeroes are valid for the keys, and the buffer and the list outlive them.
    unsafe {
        let keys: &mut tcb_keys = &mut zeroed();
        let (cipher, mac, room) = (CIPHER_KEY.as_ptr(), MAC_KEY.as_ptr(), buffer.as_mut_ptr().cast());
        assert_eq!(tcb_keys_init(TCB_ABI_VERSION, cipher, mac, room, item.len(), keys, null_mut()), TCB_OK);
        assert_ne!(open(keys, c"Item", &item, 0), TCB_OK, "a MAC key requires a list");

        assert_ne!(tcb_keys_use_list(keys, list.as_ptr().cast(), list.len() / 2, null_mut()), TCB_OK);
        assert_eq!(tcb_keys_use_list(keys, list.as_ptr().cast(), list.len(), null_mut()), TCB_OK);
        let turn = keys.turn;
        assert_eq!((open(keys, c"Text", &text, 1), keys.turn), (TCB_OK, turn));
        assert_eq!((open(keys, c"Item", &item, 1), keys.turn), (TCB_OK, turn + 1));
        assert_ne!(open(keys, c"Item", &text, 0), TCB_OK, "it is swapped");
        assert_ne!(open(keys, c"Item", &older, 0), TCB_OK, "it is older");

        assert_eq!(tcb_keys_without_list(keys, null_mut()), TCB_OK);
        assert_eq!(open(keys, c"Item", &older, 0), TCB_OK);
    }
}

#[test]
fn keys_need_the_librarys_header_and_a_list_needs_a_mac_key() {
    // SAFETY: zeroes are valid for the keys, and null is allowed for the rest.
    unsafe {
        let keys: &mut tcb_keys = &mut zeroed();
        let mut init = |abi| tcb_keys_init(abi, null(), null(), null_mut(), 0, keys, null_mut());
        assert_eq!([init(TCB_ABI_VERSION - 1), init(TCB_ABI_VERSION)], [TCB_ERROR_ABI_MISMATCH, TCB_OK]);
        assert_eq!(
            tcb_keys_use_list(keys, c"list".as_ptr().cast(), 4, null_mut()),
            TCB_ERROR_INVALID_ARGUMENT
        );
    }
}
